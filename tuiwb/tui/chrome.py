"""What surrounds a pane: the tabs above it, the keys below it, and its help."""

from collections.abc import Sequence

from textual.binding import Binding

from tuiwb.render.document import GAP, Document, Grid, Heading, Line, Paragraph, Span, Text, key
from tuiwb.render.media.terminal import cut, line, width_of
from tuiwb.scene.scene import PaneName

PANES: dict[PaneName, str] = {
    "data": "DataPane",
    "bayes": "BayesPane",
    "text": "TextPane",
    "ascent": "AscentPane",
    "evaluate": "EvaluatePane",
    "lessons": "LessonsPane",
}

_KEY_NAMES = {
    "left": "←",
    "right": "→",
    "up": "↑",
    "down": "↓",
    "escape": "Esc",
    "pageup": "PgUp",
    "pagedown": "PgDn",
    "question_mark": "?",
    "slash": "/",
    "plus": "+",
    "minus": "-",
    "equals_sign": "=",
    "left_square_bracket": "[",
    "right_square_bracket": "]",
}


def key_name(binding: Binding) -> str:
    plain = binding.key if len(binding.key) == 1 else binding.key.title()
    return binding.key_display or _KEY_NAMES.get(binding.key, plain)


def tabs(current: PaneName, about: str, width: int) -> Line:
    """The panes with their keys, and on the right what is open."""
    shown: list[Span] = []
    for number, name in enumerate(PANES, start=2):
        pick, label = f"key:f{number}", f"F{number} " if width >= 110 else f"{number - 1} "
        if name == current:
            shown += [Span(f"[{name.title()}]", "bold accent cursor", pick=pick), Span("  ")]
        else:
            shown += [Span(label, "dim", pick=pick), Span(name.title(), pick=pick), Span("  ")]
    room = width - width_of(shown)
    alone = about.partition(": predict ")[0]
    wordings = (about, about.replace(": predict ", ": ", 1))
    about = next((each for each in wordings if width_of(line(each)) <= room), alone)
    right = cut(line(Span(about, "bold", pick="key:ctrl+o")), room)
    return [*shown, Span(" " * (width - width_of(shown) - width_of(right))), *right]


def footer(bindings: Sequence[Binding], badge: Text, width: int) -> Line:
    """As many of the keys that work now as fit, and always the key to the rest."""
    shown: list[Span] = []
    ending = [*line(badge), Span("  " if badge else ""), key("F1", "f1"), Span(" help", pick="key:f1")]
    for binding in bindings:
        name = key(key_name(binding), binding.key)
        entry = [name, Span(f" {binding.description}", pick=name.pick), Span("  " if width < 110 else "   ")]
        if width_of([*shown, *entry, *ending]) <= width:
            shown += entry
    return [*shown, Span(" " * (width - width_of([*shown, *ending]))), *ending]


def help_page(about: Sequence[str], here: Sequence[Binding], everywhere: Sequence[Binding]) -> Document:
    def keys(bindings: Sequence[Binding]) -> Grid:
        names: dict[str, dict[str, None]] = {}
        for binding in bindings:
            names.setdefault(binding.tooltip, {})[key_name(binding)] = None
        return Grid([], [[Span("  ".join(each), "key"), does] for does, each in names.items()], "lw")

    paragraphs = [block for text in about for block in (Paragraph(text), GAP)]
    return [*paragraphs, Heading("Keys here"), keys(here), GAP, Heading("Keys everywhere"), keys(everywhere)]

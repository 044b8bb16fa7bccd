"""One step of the working as a screenful: the ledger so far, a sentence, and the arithmetic."""

from tuiwb.core.explanation import Counted, Density, Weighted
from tuiwb.render.details import details
from tuiwb.render.document import GAP, Block, Document, Paragraph, Span, key
from tuiwb.render.ledger import Ledger
from tuiwb.render.sentences import sentence
from tuiwb.render.steps import Working
from tuiwb.render.terminal import layout

_LEDGER_FRAME = 4  # its header, its rule and its two results
_LEAST_PLOT, _MOST_PLOT = 6, 14


def step_heading(working: Working, position: int) -> Span:
    return Span(
        f"Step {position + 1} of {len(working.steps)}: {working.title(working.steps[position])}. ",
        "bold accent",
    )


def step_screen(working: Working, position: int, width: int, height: int) -> Document:
    explanation, step = working.explanation, working.steps[position]
    terms, classes = len(working.steps) - 4, len(explanation.classes)
    has_curves = any(isinstance(term.operands, Density) for term in explanation.terms)

    # The ledger has the same rows at every step, so that nothing jumps: what the fullest step leaves.
    plot = max(_LEAST_PLOT, height // 4) if has_curves else 2
    fullest = 1 + (3 if width < 120 else 2) + classes + plot
    ledger = Ledger(working, position, width, min(terms, max(height - _LEDGER_FRAME - fullest, 3)))

    prompt = (
        [" Press ", key("→", "right"), " to begin, or ", key("d"), " for other data."]
        if position == 0
        else []
    )
    blocks: list[Block] = [*ledger.document(), GAP]
    blocks += [Paragraph([step_heading(working, position), sentence(working, step), *prompt])]
    if (
        step.kind == "term"
        and ledger.has_formulas
        and isinstance(working.term(step).operands, Counted | Weighted)
    ):
        return blocks
    spare = height - len(layout(blocks, width)) - classes
    gap = [GAP] if spare > (_LEAST_PLOT if step.kind == "term" and has_curves else 1) else []
    return [
        *blocks,
        *gap,
        *details(working, step, width, min(max(spare - len(gap), _LEAST_PLOT - 1), _MOST_PLOT)),
    ]

"""What results are turned into: a few kinds of block, which every screen, command and export can show.

Text in a document is never markup. Each writer escapes it for its own medium.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple


class Span(NamedTuple):
    """Text in one style."""

    text: str
    style: str = ""  # any of: bold dim key good bad warn accent cursor underline class0 ... class9
    latex: str = ""  # the same as a formula; never made from users' text
    pick: str = ""  # what a click on it means; "key:m" presses m, and "view('file')" goes to a view


Text = str | Span | Sequence[str | Span]
Line = Sequence[Span]


@dataclass(frozen=True)
class Heading:
    text: Text


@dataclass(frozen=True)
class Paragraph:
    """Text that is wrapped to the width."""

    text: Text = ""


@dataclass(frozen=True)
class Grid:
    """A table. One that is too wide goes on below, with its first column repeated."""

    header: Sequence[Text]  # empty for none
    rows: Sequence[Sequence[Text]]
    align: str = "lr"  # per column: l left, r right, w left and wrapped. The last letter repeats.


@dataclass(frozen=True)
class Picture:
    """Lines that are shown as they are: a plot or a bar chart."""

    lines: Sequence[Text]


@dataclass(frozen=True)
class Beside:
    """Two documents side by side where the medium allows it."""

    left: "Document"
    right: "Document"
    left_width: int


Block = Heading | Paragraph | Grid | Picture | Beside
Document = Sequence[Block]

GAP = Paragraph()
GLYPHS = "ox+*#@%&$~"


def spans(text: Text) -> list[Span]:
    """Any text as a list of spans."""
    parts = [text] if isinstance(text, str | Span) else text
    return [Span(part) if isinstance(part, str) else part for part in parts]


def class_style(position: int) -> str:
    """A class keeps one colour everywhere."""
    return f"class{position % len(GLYPHS)}"


def class_glyph(position: int) -> str:
    """A class keeps one glyph everywhere too, so that nothing depends on colour alone."""
    return GLYPHS[position % len(GLYPHS)]


def class_label(classes: Sequence[str], position: int) -> Span:
    return Span(f"{class_glyph(position)} {classes[position]}", f"bold {class_style(position)}")


def key(name: str, press: str = "") -> Span:
    """The name of a key within a sentence. A click presses it."""
    return Span(name, "key", pick=f"key:{press or name}")


def notes(sentences: Sequence[str]) -> Document:
    """What was left out, skipped or assumed."""
    return (
        [GAP, *(Paragraph([Span("Note: ", "warn"), sentence]) for sentence in sentences)] if sentences else []
    )

"""Plots for LaTeX. Dots, lines and blocks are drawn as rules, so that no special font is needed."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from rich.cells import cell_len

from tuiwb.render.document import Line, Picture, Span
from tuiwb.render.media.latex_text import colour_of, escape
from tuiwb.render.media.terminal import line, width_of

_WIDE, _HIGH = 2, 4  # a cell, in the picture's units
_LINES_A_PAGE = 40
_PIECE = re.compile(r"([^ -~])\1*|[!-~]+")
_SHADES = {"░": 15, "▒": 35, "▓": 60}


class _Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float


_ARMS = {
    "LEFT": _Box(0, 1.9, 1.1, 0.2),
    "RIGHT": _Box(0.9, 1.9, 1.1, 0.2),
    "UP": _Box(0.9, 2, 0.2, 2),
    "DOWN": _Box(0.9, 0, 0.2, 2),
    "HORIZONTAL": _Box(0, 1.9, 2, 0.2),
    "VERTICAL": _Box(0.9, 0, 0.2, 4),
}
_DASHES = {"HORIZONTAL": _Box(0.5, 1.9, 1, 0.2), "VERTICAL": _Box(0.9, 1, 0.2, 2)}
_BRAILLE = ((0, 3), (0, 2), (0, 1), (1, 3), (1, 2), (1, 1), (0, 0), (1, 0))  # where each bit's dot is


def picture(drawn: Picture) -> str:
    lines = [line(each) for each in drawn.lines]
    width = max(map(width_of, lines), default=0)
    pages = (lines[at : at + _LINES_A_PAGE] for at in range(0, len(lines), _LINES_A_PAGE))
    return "\n\n".join(_page(page, width) for page in pages) if width else ""


def _page(lines: Sequence[Line], width: int) -> str:
    marks: list[str] = []
    for row, spans in enumerate(reversed(lines)):
        column = 0
        for span in spans:
            marks += _marks(span, column, row * _HIGH)
            column += cell_len(span.text)
    size = f"({width * _WIDE},{len(lines) * _HIGH})"
    return "%\n".join([rf"\fit{{\ttfamily\begin{{picture}}{size}", *marks, r"\end{picture}}"])


def _marks(span: Span, column: int, y: int) -> Iterator[str]:
    colour = colour_of(span) or "black"
    for piece in _PIECE.finditer(span.text):
        x, sign = (column + cell_len(span.text[: piece.start()])) * _WIDE, piece[1]
        if not sign:
            yield rf"\ink{{{colour}}}({x},{y + 1}){{{escape(piece[0])}}}"
        elif (boxes := _boxes(sign)) is None:
            for at in range(len(piece[0])):
                yield rf"\ink{{{colour}}}({x + at * cell_len(sign) * _WIDE},{y + 1}){{{escape(sign)}}}"
        else:
            shade = f"{colour}!{_SHADES[sign]}" if sign in _SHADES else colour
            for box in (each for one in boxes for each in _repeated(one, len(piece[0]))):
                yield rf"\blot{{{shade}}}({x + box.x:g},{y + box.y:g})({box.width:g},{box.height:g})"


def _repeated(box: _Box, times: int) -> list[_Box]:
    if box.width == _WIDE:
        return [box._replace(width=_WIDE * times)]
    return [box._replace(x=box.x + _WIDE * at) for at in range(times)]


@cache
def _boxes(sign: str) -> tuple[_Box, ...] | None:
    """The shape of a drawing character, or None for a letter."""
    name, code = unicodedata.name(sign, ""), ord(sign)
    if name.startswith("BRAILLE"):
        return tuple(
            _Box(x + 0.2, y + 0.2, 0.6, 0.6) for bit, (x, y) in enumerate(_BRAILLE) if code >> bit & 1
        )
    if name.startswith("BOX DRAWINGS"):
        arms = _DASHES if "DASH" in name else _ARMS
        return tuple(arms[word] for word in name.split() if word in arms) or None
    if sign in _SHADES or "▁" <= sign <= "█":
        return (_Box(0, 0, _WIDE, _HIGH * min(code - 0x2580, 8) / 8),)
    if "▉" <= sign <= "▏":
        return (_Box(0, 0, _WIDE * (0x2590 - code) / 8, _HIGH),)
    return {"▀": (_Box(0, 2, 2, 2),), "▐": (_Box(1, 0, 1, 4),)}.get(sign)

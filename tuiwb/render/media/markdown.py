"""Documents as GitHub-flavoured Markdown, with formulas between dollar signs."""

import re
from collections.abc import Iterator, Sequence

from tuiwb.render.document import Beside, Document, Grid, Heading, Paragraph, Picture, Span, Text
from tuiwb.render.media.terminal import TO_ASCII, line

_SIGNS = "\\`*_[]<>|$&#~^{}@"
# Besides the signs: what would make a bare address a link, or :name: an emoji.
_MARKUP = re.compile(rf"[{re.escape(_SIGNS)}]|:(?=\S)|(?<=www)\.", re.IGNORECASE)
_OPENS_A_BLOCK = re.compile(r"^(\d+(?=[.)](?: |$))|(?=[-+=]))")
# --ascii turns these into signs after the escaping, so they are written by number.
_SIGNS_TO_BE = {code: f"&#{code};" for code, plain in TO_ASCII.items() if plain in "<|*"}


def escape(text: str) -> str:
    r"""
    >>> print(escape("[a](b) <i> $5 | c_d"))
    \[a\](b) \<i\> \$5 \| c\_d
    """
    return _MARKUP.sub(r"\\\g<0>", text).translate(_SIGNS_TO_BE)


def as_markdown(document: Document) -> str:
    return "\n\n".join(filter(None, _blocks(document, titled=False)))


def _blocks(document: Document, titled: bool = True) -> Iterator[str]:
    for block in document:
        match block:
            case Heading(text):
                yield f"{'##' if titled else '#'} {_inline(text, bold=False)}"
                titled = True
            case Paragraph(text):
                yield _OPENS_A_BLOCK.sub(r"\1\\", written) if (written := _inline(text)) else ""
            case Picture(rows):
                drawn = "\n".join("".join(span.text for span in line(row)).rstrip() for row in rows)
                fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", drawn))])
                yield f"{fence}text\n{drawn}\n{fence}"
            case Grid():
                yield _table(block)
            case Beside(left, right):
                yield from _blocks([*left, *right])


def _inline(text: Text, bold: bool = True) -> str:
    runs: list[Span] = []  # neighbours are escaped together, since markup could straddle them
    for span in line(text):
        is_formula = "\\frac" in span.latex or "^" in span.latex
        run = Span(span.text, "bold" * (bold and "bold" in span.style), span.latex * is_formula)
        if runs and not is_formula and runs[-1][1:] == run[1:]:
            runs[-1] = run._replace(text=runs[-1].text + run.text)
        elif run.text:
            runs.append(run)
    edges = [" ", *(run.text for run in runs), " "]
    return "".join(_run(run, edges[at][-1], edges[at + 2][0]) for at, run in enumerate(runs)).strip()


def _run(run: Span, before: str, after: str) -> str:
    if run.latex:
        return "$" + run.latex.replace("|", r"\vert ") + "$"
    text, words = escape(run.text), escape(run.text.strip())
    apart = " " in (before, text[0]) and " " in (after, text[-1])  # or the stars might show
    return text.replace(words, f"**{words}**", 1) if run.style and words and apart else text


def _table(grid: Grid) -> str:
    columns = max(map(len, (grid.header, *grid.rows)))

    def row(cells: Sequence[str]) -> str:
        return "| " + " | ".join([*cells, *[""] * (columns - len(cells))]) + " |"

    aligns = ["--:" if align == "r" else ":--" for align in grid.align.ljust(columns, grid.align[-1])]
    header = [_inline(cell, bold=False) for cell in grid.header]
    rows = [header, aligns[:columns], *([_inline(cell) for cell in each] for each in grid.rows)]
    return "\n".join(map(row, rows)) if columns else ""

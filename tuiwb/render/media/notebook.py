"""A document as HTML, for a notebook. All text is escaped."""

from collections.abc import Sequence
from html import escape

from tuiwb.render.document import Beside, Block, Document, Grid, Heading, Paragraph, Picture, Text
from tuiwb.render.media.terminal import line


def as_html(document: Document) -> str:
    """
    >>> print(as_html([Paragraph("a <b> & $c$")]))
    <div class="tex2jax_ignore mathjax_ignore"><p>a &lt;b&gt; &amp; $c$</p></div>
    """
    # These classes keep a notebook from taking users' dollar signs for mathematics.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(map(_block, document))}</div>'


def _block(block: Block) -> str:
    match block:
        case Heading(text):
            return f"<h4>{_text(text)}</h4>"
        case Paragraph(text):
            return f"<p>{_text(text)}</p>" if text else ""
        case Picture(lines):
            return '<pre style="line-height: 1.1">' + "\n".join(map(_text, lines)) + "</pre>"
        case Grid(header, rows, align):
            head = f"<thead>{_row('th', header, align)}</thead>" if header else ""
            return f"<table>{head}<tbody>{''.join(_row('td', row, align) for row in rows)}</tbody></table>"
        case Beside(left, right):
            return "".join(map(_block, [*left, *right]))


def _row(tag: str, cells: Sequence[Text], align: str) -> str:
    sides = ("right" if letter == "r" else "left" for letter in align.ljust(len(cells), align[-1]))
    parts = (
        f'<{tag} style="text-align: {side}">{_text(cell)}</{tag}>'
        for cell, side in zip(cells, sides, strict=False)
    )
    return f"<tr>{''.join(parts)}</tr>"


def _text(text: Text) -> str:
    return "".join(
        f"<b>{escape(span.text)}</b>" if "bold" in span.style else escape(span.text) for span in line(text)
    )

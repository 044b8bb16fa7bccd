"""Markdown is read back with a parser; LaTeX is held to the commands that it may use."""

import re

import pytest
from markdown_it import MarkdownIt

from tuiwb.render.document import Beside, Grid, Heading, Paragraph, Picture, Span
from tuiwb.render.media.export import export
from tuiwb.render.media.terminal import TO_ASCII
from tuiwb.render.numbers import figure

HOSTILE = [
    "[x](y) ![z](y) <b>a</b> <!-- &amp;",
    "*a* __b__ `c` ~~d~~ $e$ \\",
    "a | b \\| c",
    "# not a heading #",
    "1. not a list",
    "2) nor this",
    "- nor this",
    "+ nor this",
    "> no quote",
    "---",
    "===",
    "```",
    r"\input{x} \end{document} ^^5c % & ~ #1",
    "颜色 😀",
]


def parsed(markdown):
    return MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(markdown)


def body(document):
    return export(document, "latex").partition(r"\begin{document}")[2]


@pytest.mark.parametrize("text", HOSTILE)
def test_markdown_gives_back_the_text_as_it_was(text):
    tokens = parsed(export([Heading(text), Paragraph(text), Grid([text], [[text]])], "markdown"))
    inlines = [token.children for token in tokens if token.type == "inline"]
    assert [[(each.type, each.content) for each in children] for children in inlines] == [
        [("text", text)]
    ] * 4
    assert [token.tag for token in tokens if token.level == 0 and token.nesting == 1] == ["h1", "p", "table"]


def test_markdown_makes_no_link_maths_or_tag_of_text():
    written = export([Paragraph("$x$ http://a.invalid www.a.invalid ‹b› │")], "markdown").translate(TO_ASCII)
    assert written == r"\$x\$ http\://a.invalid www\.a.invalid &#8249;b> &#9474;"


def test_markdown_keeps_formulas_and_plots():
    plot = Picture(["```", " ⣀⠤⠒ *"])
    written = export([Paragraph(["p = ", figure("1.5e-9")]), Beside([plot], [], 10)], "markdown")
    assert written.startswith(r"p = $1.5 \times 10^{-9}$")
    assert [token.content for token in parsed(written) if token.type == "fence"] == ["```\n ⣀⠤⠒ *\n"]


@pytest.mark.parametrize("text", [*HOSTILE, "↑ █ ‹ \x1b"])
def test_latex_obeys_none_of_the_text(text):
    written = body([Paragraph(text)]).translate(TO_ASCII).replace(r"\end{document}", "", 1)
    written = re.sub(
        r"\\ifdefined.*\\fi|\\(text\w+\{\}|[{}$&#_%]|(ensuremath|glyph|rule)(\{[^{}]*\})+)|\{[*[]?\}",
        "",
        written,
    )
    assert not re.search(r"[\\{}$&#_%^~]", written)


def test_latex_declares_each_character_beyond_ascii():
    written = export([Paragraph("颜 😀 é")], "latex")
    assert written.startswith("% !TEX program = xelatex") and written.endswith(r"\end{document}")
    assert re.findall(r"^\\uni\{(\w+)\}", written, re.MULTILINE) == ["00E9", "989C", "1F600"]


def test_a_wide_table_is_split_to_fit_and_repeats_its_head():
    grid = Grid(
        ["name", *(f"class {at}" for at in range(30))],
        [["row", *(f"0.{at:04}" for at in range(30))], *[[""]] * 12],
    )
    written = body([grid])
    shapes = re.findall(r"\\begin\{longtable\}(.*)", written)
    assert 1 < len(shapes) == written.count(r"\endhead") == written.count("name &")
    for shape in shapes:  # the text is 17 cm, or 48.4 em, wide, and columns are 1 em apart
        assert sum(float(width) + 1 for width in re.findall(r"[\d.]+", shape)) - 1 <= 48.4
    assert all(written.count(f"0.{at:04}") == 1 for at in range(30))


def test_a_short_table_stays_whole_and_with_the_line_that_leads_to_it():
    written = body([Paragraph("Divide:"), Grid(["a"], [["1"], ["2"]])])
    assert "Divide:\\par\\nopagebreak\n\n\\begin{tabular}" in written and "longtable" not in written


def test_a_very_long_word_can_break_on_the_page_and_in_the_file():
    assert max(map(len, body([Paragraph("w" * 5000 + " word" * 5000)]).splitlines())) < 200


def test_a_plot_is_drawn_with_rules():
    written = body([Picture([[Span("⠁⢀", "class1"), "──7"]])])
    assert written.isascii()
    assert re.findall(r"\\blot\{(\w+)\}\((.*?)\)", written) == [
        ("class1", "0.2,3.2"),
        ("class1", "3.2,0.2"),
        ("black", "4,1.9"),
    ]

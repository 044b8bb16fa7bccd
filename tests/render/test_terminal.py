import random

from rich.cells import cell_len

from tuiwb.render.document import Beside, Grid, Paragraph, Span
from tuiwb.render.media.terminal import TO_ASCII, as_text


def test_a_paragraph_breaks_at_spaces_and_keeps_a_word_of_two_styles_whole():
    text = as_text([Paragraph(["one two ", Span("thr", "bold"), "ee, four"])], 12)
    assert text == "one two\nthree, four"


def test_a_wide_grid_goes_on_below_with_its_first_column():
    grid = Grid(["", "first", "second"], [["row", "0.1234", "0.5678"]])
    assert as_text([grid], 14).splitlines() == [
        "      first",
        "row  0.1234",
        "",
        "     second",
        "row  0.5678",
    ]


def test_columns_line_up_by_cells_not_characters():
    assert as_text([Grid([], [["诗经", "1"], ["abcd", "2"], ["😀", "3"]])]) == "诗经  1\nabcd  2\n😀    3"


def test_no_line_is_too_wide_and_none_holds_a_control_character():
    chance = random.Random(0)

    def text():
        return "".join(chance.choices("ab  诗😀\x1b\n\x9b\u202e[/]", k=chance.randrange(60)))

    for _ in range(200):
        width = chance.randrange(20, 90)
        grid = Grid([text() for _ in "abc"], [[text() for _ in "abc"]], chance.choice(["lr", "lw", "wwr"]))
        for line in as_text(
            [Paragraph(text()), grid, Beside([grid], [Paragraph(text())], width // 2)], width
        ).split("\n"):
            assert cell_len(line) <= width
            assert line.isprintable()


def test_colour_is_the_only_escape_that_is_written():
    assert as_text([Paragraph(Span("\x1b[2J", "bad"))], colour=True) == "\x1b[31m\\x1b[2J\x1b[0m"


def test_ascii_takes_the_same_room():
    assert all(
        cell_len(chr(drawn)) == len(plain) == 1 and plain.isascii() for drawn, plain in TO_ASCII.items()
    )

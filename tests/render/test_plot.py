import numpy as np

from tuiwb.render.media.terminal import TO_ASCII, as_text, layout, width_of
from tuiwb.render.plot import Curve, Points, Rule, plot


def drawn(marks, width=23, height=7, **options):
    return as_text([plot(marks, width, height, ascii=True, **options)]).translate(TO_ASCII).splitlines()


def test_points_stand_at_their_ticks_and_keep_their_styles():
    marks = [Points([0, 10], [0, 4], "class0", "o"), Points(5, 2, "class1", "x")]
    assert drawn(marks) == [
        "4+                    o",
        " |",
        "2+          x",
        " |",
        "0+o",
        " ++---------+---------+",
        "  0         5        10",
    ]
    spans = [span for line in plot(marks, 23, 7).lines for span in line]
    assert {span.text: span.style for span in spans if span.text in "ox"} == {"o": "class0", "x": "class1"}


def test_a_line_is_clipped_and_breaks_at_a_gap():
    limits = {"x_limits": (0, 1), "y_limits": (0, 1), "y_ticks": False}
    assert drawn([Curve([-1e300, 1e300], [0.5, 0.5])], **limits)[2] == "|" + "*" * 22
    assert drawn([Curve([0, 0.2, np.nan, 0.8, 1], [0.5] * 5)], **limits)[2] == "|*****            *****"


def test_whatever_the_numbers_the_size_is_as_asked():
    many = np.random.default_rng(0).normal(size=100_000)
    for x in ([], [3], [np.nan, np.inf], [-1e308, 1e308], [0, 5e-324], many + 1.7e9, many * 1e-150):
        picture = plot([Curve(x, x), Points(x, x), Rule(y=0)], 40, 9, x_label="长" * 30, y_label="y")
        assert len(layout([picture], 100)) == 9 and max(map(width_of, picture.lines)) == 40

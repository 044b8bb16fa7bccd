"""Where a table starts among the first rows of a file, and whether it starts with names."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

from tuiwb.data.values import TARGET_NAMES, is_date, is_missing_number, key, number

Cells = list[str]
Shape = Literal["missing", "number", "date", "sign", "word", "sentence"]

_ROWS_JUDGED = 50
_LONGEST_PREAMBLE = 40


class Expected(NamedTuple):
    """What is known of a second file from the first, each as its `key`."""

    names: frozenset[str] = frozenset()
    values: frozenset[str] = frozenset()
    text_alone: bool = False  # whether a line may be one message, commas and all
    decimal_alone: bool = False  # or one number with a decimal comma


@lru_cache(maxsize=1024)
def _short_shape(cell: str) -> Shape:
    if is_missing_number(cell):
        return "missing"
    if number(cell) is not None:
        return "number"
    if is_date(cell):
        return "date"
    # Chinese puts no spaces between words, which are about three characters long.
    if cell.count(" ") + sum(character >= "\u3040" for character in cell) // 3 >= 2:
        return "sentence"
    return "word" if any(map(str.isalnum, cell)) else "sign"


def shape(cell: str) -> Shape:
    return _short_shape(cell[:100])


def filled(cells: Cells) -> int:
    return len(cells) - cells.count("")


class _Below:
    """The cells under one cell of a row that may be a header."""

    def __init__(self, rows: Sequence[Cells], at: int) -> None:
        self._rows, self._at = rows, at

    def __contains__(self, cell: str) -> bool:
        return any(row[self._at] == cell for row in self._rows)

    @cached_property
    def shape(self) -> Shape:
        shapes = Counter(shape(row[self._at]) for row in self._rows[:_ROWS_JUDGED])
        del shapes["missing"]
        return shapes.most_common(1)[0][0] if shapes else "missing"


def _pairs(row: Cells, rest: Sequence[Cells]) -> list[tuple[str, _Below]]:
    alike = [other for other in rest if len(other) >= len(row)]
    return [(cell, _Below(alike, at)) for at, cell in enumerate(row) if cell]


def _misfits(cell: str, below: _Below) -> bool:
    return shape(cell) in ("sign", "word", "sentence") and below.shape in ("number", "date")


def is_header(row: Cells, rest: Sequence[Cells], expected: Expected) -> bool:
    """Whether a row names the columns of the rows below it."""
    pairs = _pairs(row, rest)
    if expected.names:
        keys = {key(cell) for cell, _ in pairs if shape(cell) != "number"}
        if keys & (expected.names | expected.values):
            return bool(keys & expected.names - expected.values)
    if any(_misfits(cell, below) for cell, below in pairs):
        return True
    numbers = [cell for cell, _ in pairs if shape(cell) == "number"]
    others = [(cell, below) for cell, below in pairs if shape(cell) != "number"]
    if any(cell in below for cell, below in others):
        return False
    if len(numbers) > 1 + bool(others) and numbers == list(map(str, range(len(numbers)))):  # as pandas writes
        return True
    if any(key(cell) in TARGET_NAMES for cell, _ in others):
        return True
    if any(below.shape == "number" or cell in below for cell, below in pairs) or (numbers and not rest):
        return False
    # A survey's questions are sentences too, but stand side by side above short answers.
    sentences = [below.shape for cell, below in pairs if shape(cell) == "sentence"]
    return not sentences or (len(row) > 1 and not {"sentence", "missing"} & set(sentences))


def is_heading(row: Cells, rest: Sequence[Cells]) -> bool:
    """Whether a row is surely no data: it has words above numbers, no numbers, and nothing that recurs."""
    pairs = _pairs(row, rest)
    return (
        len(rest) > 1
        and not any(shape(cell) in ("number", "date") for cell, _ in pairs)
        and any(_misfits(cell, below) for cell, below in pairs)
        and not any(cell in below for cell, below in pairs)
    )


def is_units(row: Cells, rest: Sequence[Cells]) -> bool:
    """Whether a row under the header gives units, or a survey's kinds of answer beside a blank ID."""
    labels = (pair[0] for pair in _pairs(row, rest) if not _misfits(*pair) and shape(pair[0]) != "missing")
    return is_heading(row, rest) and (not row[0] or all(label[0] in "([（" for label in labels))


def belongs(row: Cells, rest: Sequence[Cells]) -> bool:
    """Whether a row is like those below it: one of its cells recurs, or it begins as they do."""
    pairs = _pairs(row, rest)
    telling = ("number", "date", "word", "sentence") if len(pairs) == 1 and len(row) > 1 else ("number",)
    return any(cell in below for cell, below in pairs) or any(
        shape(cell) == below.shape in telling for cell, below in pairs[:1]
    )


def table_start(rows: Sequence[Cells], expected: Expected) -> int:
    """How many rows stand above the table: blank ones, titles, and whatever else a clear header follows."""
    if not (full := [row for row in rows if filled(row) > 1]):
        # In one column a title looks like any row, unless a blank one and a known name follow it.
        places = range(1, min(len(rows), _LONGEST_PREAMBLE))
        named = (at for at in places if key("".join(rows[at])) in expected.names and not any(rows[at - 1]))
        return next(named, 0)
    width = Counter(map(len, full)).most_common(1)[0][0]
    start = next(at for at, row in enumerate(rows) if row is full[-1] or not _is_title(row, width))
    later = range(start + 1, min(start + _LONGEST_PREAMBLE, len(rows)))
    return next((at for at in later if _ends_preamble(rows, start, at, width)), start)


def _ends_preamble(rows: Sequence[Cells], start: int, at: int, width: int) -> bool:
    """Whether a row is a header that a blank row, or its width, sets apart from all that stands above it."""
    row, above = rows[at], rows[start:at]
    after_blank = not any(above[-1])
    if len(row) != width or not (after_blank or all(len(other) != width for other in above)):
        return False
    rest = [other for other in rows[at + 1 : at + 1000] if any(other)]
    fuller_by = filled(row) - max(map(filled, above))
    if after_blank and fuller_by > 0:
        return bool(rest) and is_header(row, rest, Expected())
    if filled(row) < 2 or any(belongs(other, rest) for other in above if filled(other) > 1):
        return False
    return (fuller_by == 0 or all(len(other) != width for other in above if any(other))) and is_heading(
        row, rest
    )


def _is_title(row: Cells, width: int) -> bool:
    if filled(row) != 1:
        return not any(row) or (row[0].startswith("#") and len(row) != width)
    return len(row) != width or bool(row[0]) or width > 2  # ",x" is the header that pandas gives one column

"""Accounts for every row of a text file or worksheet: as a title, header, data, footnote or error."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, dropwhile, islice
from typing import NamedTuple

from tuiwb.core.errors import InputError, counted, listing, shorten
from tuiwb.data.formats.grid import Grid, frame_of
from tuiwb.data.formats.header import (
    Cells,
    Expected,
    filled,
    is_header,
    is_heading,
    is_units,
    shape,
    table_start,
)
from tuiwb.data.limits import check_width

_RULE = re.compile(r"[:+]?[-=]{3}[-=:+| ]*")  # under the header of a Markdown or printed table
_HEAD_ROWS = 500
_TOTALS = ("total", "totals", "grand total", "合计", "总计")


class Row(NamedTuple):
    line: int
    cells: Cells  # without spaces around them


class Layout:
    """Found from the first rows of a file, and then applied to all of them."""

    def __init__(
        self, head: Sequence[Row], header: bool | None, expected: Expected, unit: str = "line"
    ) -> None:
        self.notes: list[str] = []
        self._unit = unit
        self._held: list[Row] = []  # blank rows and possible footnotes, until it is known what follows them
        self._repeats: list[Row] = []

        check_width(max((len(row.cells) for row in head), default=0))
        start = table_start([row.cells for row in head])
        self._skip(head[:start], "above the table")
        rows = [row for row in head[start:] if any(row.cells)]
        if not rows:
            raise InputError("It is empty: there are no cells to read.")
        if len(rows) > 1 and _RULE.fullmatch("".join(rows[1].cells)):
            del rows[1]
        self._first, body = rows[0], rows[1:]
        self.header: Cells | None = None
        if is_header(rows[0].cells, _cells(body), expected) if header is None else header:
            body = self._take_header(body)
            self.header = _fitted(self._first.cells, _cells(body))
        else:
            body = rows
        self.width = len(self.header or self._first.cells)
        self._top = body[0].line if body else head[-1].line + 1
        self._has_total = sum(_is_total(row.cells[0]) for row in body) < 2  # or else that is a mere value
        sure = (cells for cells in _cells(body[:200]) if not self._may_be_footnote(cells))
        self._shapes = {shape(cells[0]) for cells in sure if not self._is_odd(cells)}  # of the first column

    def _take_header(self, body: list[Row]) -> list[Row]:
        """Of two rows of headings, such as groups and names or names and units, the fuller is the header."""
        if not body or len(body[0].cells) != len(self._first.cells) or body[0].cells == self._first.cells:
            return body
        second, rest = body[0], _cells(body[1:])
        names, other_names = (len(set(row.cells) - {""}) for row in (self._first, second))
        if other_names > names and is_heading(second.cells, rest):
            self._first, second = second, self._first
        elif not is_units(second.cells, rest):
            return body
        self._skip([second], "as a second row of headings")
        return body[1:]

    def data(self, rows: Iterable[Row]) -> Iterator[Cells]:
        """The cells of the data rows among the next rows of the file."""
        for row in rows:
            if row.line < self._top:
                continue
            if self._may_be_footnote(row.cells) or (self._held and self._is_prose(row.cells)):
                self._held.append(row)
            elif row.cells == self.header:
                self._repeats.append(row)
            else:
                if self._held:
                    yield from self._release(len(self._held))
                yield self._checked(row)

    def can_end_with(self, cells: Cells) -> bool:
        """Whether full rows, of which these cells are the last, are sure to be data without `data`."""
        return not self._held and not self._may_be_footnote(cells)

    def finish(self) -> list[Cells]:
        """The data rows that were held back, now that nothing follows."""
        count = next((at for at, row in enumerate(self._held) if not self._fits(row.cells)), len(self._held))
        rest = self._release(count)
        self._skip(self._repeats, "as repeating the header")
        self._skip(self._held, "below the table")
        return rest

    def _may_be_footnote(self, cells: Cells) -> bool:
        if self.width == 1:
            return not any(cells)
        return not any(cells[1:]) or (self._has_total and _is_total(cells[0]))

    def _is_odd(self, cells: Cells) -> bool:
        return len(cells) != self.width or ":" in cells[0]

    def _is_prose(self, cells: Cells) -> bool:
        """Whether a row may be a remark that holds the separator, such as `Source: Smith, 2020`."""
        return self._is_odd(cells) and shape(cells[0]) in ("word", "sentence") and not self._fits(cells)

    def _fits(self, cells: Cells) -> bool:
        if not any(cells) or (self._has_total and _is_total(cells[0])):
            return False
        its = shape(cells[0])
        if its == "missing" or not self._shapes or (its == "word" and "sentence" in self._shapes):
            return True
        return its in self._shapes

    def _release(self, count: int) -> list[Cells]:
        rows, self._held = self._held[:count], self._held[count:]
        return [self._checked(row) for row in rows if any(row.cells)]

    def _checked(self, row: Row) -> Cells:
        if len(row.cells) == self.width:
            return row.cells
        cure = "Quote a cell that holds the separator" if len(row.cells) > self.width else "Mend the row"
        raise InputError(
            f"The row on line {row.line} has {counted(len(row.cells), 'cell')} "
            f"({shorten(' | '.join(row.cells), 60)}), but line {self._first.line} has {self.width}. "
            f"{cure}, remove a line that is no part of the table, or name another --separator."
        )

    def _skip(self, rows: Sequence[Row], why: str) -> None:
        quoted = [
            f'{self._unit} {row.line} ("{shorten(" ".join(filter(None, row.cells)), 50)}")'
            for row in rows
            if filled(row.cells)
        ]
        if quoted:
            self.notes.append(f"Skipped {why}: {listing(quoted, most=3)}.")


def laid_out(rows: Iterable[Row], header: bool | None, expected: Expected) -> Grid:
    """The table among rows that come already cut into cells."""
    rest = dropwhile(lambda row: not any(row.cells), rows)
    head = list(islice(rest, _HEAD_ROWS))
    layout = Layout(head, header, expected, unit="row")
    cells = frame_of(layout.data(chain(head, rest)), layout.width)
    return Grid(layout.header, cells.vstack(frame_of(layout.finish(), layout.width)), {}, layout.notes)


def _cells(rows: Sequence[Row]) -> list[Cells]:
    return [row.cells for row in rows]


def _is_total(cell: str) -> bool:
    return cell[:16].lower().rstrip(":") in _TOTALS


def _fitted(header: Cells, body: Sequence[Cells]) -> Cells:
    """The header, made as wide as the rows if they all differ from it in a way that hides nothing."""
    rows = [row for row in body if filled(row) > 1]
    widths = set(map(len, rows))
    if len(widths) != 1 or (width := widths.pop()) == len(header):
        return header
    if not any(header[width:]) and not any(
        any(row[len(header) :]) for row in rows
    ):  # a separator ends the line
        return (header + [""] * width)[:width]
    firsts = [row[0] for row in rows]
    numbered = firsts == [str(at + 1) for at in range(len(rows))]
    named = len(set(firsts)) == len(rows) >= 20 and all(shape(cell) != "number" for cell in firsts)
    # R writes no name above its row names.
    return ["", *header] if width == len(header) + 1 and len(rows) > 2 and (numbered or named) else header

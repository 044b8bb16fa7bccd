"""A sheet of an Excel or OpenDocument workbook."""

import zipfile
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import BinaryIO

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetVisibleEnum,
)

from tuiwb.core.errors import InputError, listing, shorten
from tuiwb.data.grid import Grid, frame_of, text_of
from tuiwb.data.header import Expected
from tuiwb.data.layout import Layout, Row
from tuiwb.data.limits import check_size, check_width
from tuiwb.data.options import Reading, find

_HEAD_ROWS = 500


def read_workbook(file: BinaryIO, reading: Reading, expected: Expected, progress: Callable[[], None]) -> Grid:
    try:
        if zipfile.is_zipfile(file):
            check_size(sum(part.file_size for part in zipfile.ZipFile(file).infolist()))
        file.seek(0)
        book = CalamineWorkbook.from_filelike(file)
        names = book.sheet_names
        shown = [
            each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible
        ] or names
        choices = shown if reading.sheet is None else [find("sheet", reading.sheet, names)]
        sheet = _first_table(map(book.get_sheet_by_name, choices))
    except PasswordError:
        raise InputError("The workbook is locked with a password. Save a copy without one.") from None
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(
            f"It is a broken workbook, or another kind of archive ({shorten(str(error))}). "
            "Unpack it, or save it again as .xlsx or CSV."
        ) from None
    if sheet is None:
        raise InputError(f"The sheet is empty. The sheets, for --sheet, are {listing(names)}.")
    check_width(sheet.width)

    def numbered() -> Iterator[Row]:
        values: Iterable[Iterable[object]] = sheet.iter_rows(preserve_errors=True)
        for line, cells in enumerate(values, 1):
            if line % 1000 == 0:
                progress()
            yield Row(line, [cell.value if isinstance(cell, CellError) else text_of(cell) for cell in cells])

    rows = numbered()
    head = list(islice(rows, (sheet.start or (0, 0))[0] + _HEAD_ROWS))
    layout = Layout(head, reading.header, expected, unit="row")
    cells = frame_of(layout.data(chain(head, rows)), layout.width)
    cells = cells.vstack(frame_of(layout.finish(), layout.width))
    if reading.sheet is None and (others := [name for name in shown if name != sheet.name]):
        layout.notes.append(
            f'The sheet "{sheet.name}" is read. For another ({listing(others)}), use --sheet.'
        )
    return Grid(layout.header, cells, {"format": "workbook", "sheet": sheet.name}, layout.notes)


def _first_table(sheets: Iterable[CalamineSheet]) -> CalamineSheet | None:
    """Passes over an empty sheet or a cover of one column, if a later sheet has more."""
    first = None
    for sheet in sheets:
        if min(sheet.width, sheet.height) > 1:
            return sheet
        first = first or (sheet if sheet.start else None)
    return first

"""A file's cells, before anything is decided about what they mean."""

from dataclasses import dataclass, replace
from pathlib import Path

import polars as pl

from tuiwb.core.errors import unknown
from tuiwb.data.catalogue import Entry, catalogue
from tuiwb.data.options import Reading


@dataclass(frozen=True, eq=False)
class Sheet:
    name: str
    cells: pl.DataFrame  # in file order; String or Float64 columns, null where blank
    notes: tuple[str, ...] = ()
    entry: Entry | None = None

    def cell(self, row: int, column: str) -> str:
        """One cell as text, blank as "". Rows count from 0."""
        return str(self.cells[row, column] or "")

    def as_text(self) -> "Sheet":
        """The same sheet with String columns alone, ready to be edited."""
        return replace(self, cells=self.cells.cast(pl.String))


def read(source: str, reading: Reading = Reading()) -> Sheet:
    if Path(source).is_file():
        return read_text(Path(source).read_text(), Path(source).name, reading)
    if source not in catalogue():
        raise unknown("file or built-in dataset", source, catalogue())
    entry = catalogue()[source]
    return replace(read_text(entry.path.read_text(), source, reading), entry=entry)


def read_text(text: str, name: str, reading: Reading = Reading()) -> Sheet:
    first = text.partition("\n")[0]
    header = first[0] not in "-0123456789"
    cells = pl.read_csv(text.encode(), infer_schema=False, separator=max(",\t;", key=first.count), has_header=header)
    if not header:
        cells.columns = [f"x{at + 1}" for at in range(cells.width)]
    return Sheet(name, cells)

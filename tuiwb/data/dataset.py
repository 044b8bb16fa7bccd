"""A sheet, its schema and its table."""

from dataclasses import dataclass

import polars as pl

from tuiwb.core.errors import InputError
from tuiwb.core.table import Table
from tuiwb.data.catalogue import Entry
from tuiwb.data.options import Query, Reading
from tuiwb.data.schema import Column, Role, Schema
from tuiwb.data.sheet import Sheet, read


@dataclass(frozen=True, eq=False)
class Dataset:
    sheet: Sheet
    schema: Schema
    table: Table
    notes: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return self.sheet.name

    @property
    def entry(self) -> Entry | None:
        return self.sheet.entry

    def query(self, query: Query) -> Table:
        if query.row is not None:
            if not 1 <= query.row <= len(self.table):
                raise InputError(f"There is no row {query.row}. The rows are 1 to {len(self.table)}.")
            return self.table.take(slice(query.row - 1, query.row))
        text = {} if query.text is None else {self.table.names("text")[0]: query.text}
        return self.schema.query(dict(query.values) | text)


def interpret(sheet: Sheet, reading: Reading = Reading()) -> Dataset:
    kinds = dict(sheet.entry.reading.kinds if sheet.entry else ()) | dict(reading.kinds)

    def role(cells: pl.Series) -> Role:
        if cells.name == (reading.target or sheet.cells.columns[-1]):
            return "target"
        if cells.name in reading.ignore:
            return "ignored"
        if cells.name in kinds:
            return kinds[cells.name]
        if cells.cast(pl.Float64, strict=False).null_count() == cells.null_count():
            return "number"
        return "text" if cells.str.contains("[ ，]").any() else "category"

    schema = Schema(tuple(Column(cells.name, role(cells)) for cells in sheet.cells))
    return Dataset(sheet, schema, schema.table(sheet.cells))


def open_data(source: str, reading: Reading = Reading()) -> Dataset:
    return interpret(read(source, reading), reading)


def open_with(schema: Schema, source: str, reading: Reading = Reading(), need_target: bool = False) -> Dataset:
    sheet = read(source, reading)
    schema = Schema(tuple(column for column in schema.columns if column.name in sheet.cells.columns))
    return Dataset(sheet, schema, schema.table(sheet.cells))

"""Every guess about what a file's cells mean."""

from collections.abc import Mapping
from typing import Literal

import numpy as np
import polars as pl
from msgspec import Struct

from tuiwb.core.errors import InputError, unknown
from tuiwb.core.table import MISSING, Table, sort_names
from tuiwb.core.words import Documents

Role = Literal["number", "category", "text", "weight", "ignored", "target"]


class Column(Struct, frozen=True, omit_defaults=True):
    name: str
    role: Role
    reason: str = ""  # why it is left out
    decimal: Literal[".", ","] = "."
    values: tuple[str, ...] = ()  # of a category or the target, as spelt in training


class Schema(Struct, frozen=True, omit_defaults=True):
    columns: tuple[Column, ...]

    @property
    def target(self) -> str | None:
        return next((column.name for column in self.columns if column.role == "target"), None)

    def query(self, values: Mapping[str, object]) -> Table:
        names = [column.name for column in self.columns]
        for name in values:
            if name not in names:
                raise unknown("column", name, names)
        row = {name: [None if values.get(name) in (None, "") else str(values[name])] for name in names}
        return self.table(pl.DataFrame(row, schema=dict.fromkeys(names, pl.String)))

    def table(self, cells: pl.DataFrame) -> Table:
        def named(role: str) -> list[str]:
            return [column.name for column in self.columns if column.role == role]

        def coded(name: str):  # type: ignore[no-untyped-def]
            levels = sort_names(cells[name].drop_nulls().unique())
            return levels, cells[name].cast(pl.Enum(levels)).to_physical().cast(pl.Int32).fill_null(MISSING).to_numpy()

        try:
            numbers = np.array([cells[name].cast(pl.Float64).to_numpy() for name in named("number")])
        except pl.exceptions.PolarsError as error:
            raise InputError(str(error)) from None
        categories = [coded(name) for name in named("category")]
        classes, labels = coded(self.target) if self.target else ((), None)
        return Table(
            {c.name: c.role for c in self.columns if c.role in ("number", "category", "text")},  # type: ignore[misc]
            numbers.reshape(-1, len(cells)).T,
            np.array([codes for _, codes in categories], np.int32).reshape(-1, len(cells)).T,
            tuple(levels for levels, _ in categories),
            tuple(Documents(cells[name]) for name in named("text")),
            self.target or "",
            classes,
            labels,
        )

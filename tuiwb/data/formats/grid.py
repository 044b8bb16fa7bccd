"""What the reader of any format hands back, and how rows of cells become it."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Literal, TypeVar

import polars as pl

from tuiwb.core.settings import Kind
from tuiwb.data.values import NA

T = TypeVar("T")
Declared = Kind | Literal["date", "identifier"]

_CELLS_A_BATCH = 500_000


@dataclass(frozen=True)
class Grid:
    header: Sequence[str] | None
    cells: pl.DataFrame  # columns named by position; null where blank; String, or Float64 with NaN for NA
    how: Mapping[str, str]
    notes: Sequence[str] = ()
    declared: Mapping[int, Declared] = field(default_factory=dict)  # what the format says a column holds


def batches(rows: Iterable[T], width: int) -> Iterator[list[T]]:
    """Rows in lists of a bounded size, since a cell takes far more memory in Python than in a frame."""
    rest = iter(rows)
    while batch := list(islice(rest, _CELLS_A_BATCH // max(width, 1))):
        yield batch


def frame_of(rows: Iterable[Sequence[str]], width: int) -> pl.DataFrame:
    """Rows of `width` cells as a frame of text."""
    parts = [_frame(zip(*batch, strict=True)) for batch in batches(rows, width)]
    return pl.concat(parts) if parts else _frame([()] * width)


def _frame(columns: Iterable[Sequence[str]]) -> pl.DataFrame:
    return pl.DataFrame(
        [
            pl.Series(str(at), [cell or None for cell in cells] if "" in cells else cells, pl.String)
            for at, cells in enumerate(columns)
        ]
    )


def as_text(cells: pl.Series) -> pl.Series:
    """A column as text, if it was parsed as numbers."""
    if cells.dtype == pl.String:
        return cells
    return cells.cast(pl.String).str.strip_suffix(".0").str.replace("NaN", NA, literal=True)


def text_of(value: object) -> str:
    """A typed value as it would stand in a cell."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return NA if math.isnan(value) else str(value).removesuffix(".0")
    return "" if value is None else str(value).strip()

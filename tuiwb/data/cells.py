"""One column's cells, as numbers or as distinct values. A rule sees each distinct text once."""

import math
from collections import Counter
from collections.abc import Iterator
from functools import cached_property, lru_cache

import numpy as np
import polars as pl

from tuiwb.core.progress import report
from tuiwb.core.table import MISSING, Floats, Ints
from tuiwb.data.formats.grid import as_text
from tuiwb.data.values import NA, Thousands, is_missing_number, number, use_of

_SAMPLE = 1000
_PRICE = r"^\$?[1-9][0-9]{0,2}(,[0-9]{3})*(\.[0-9]+)?$"  # common enough to be worth a faster way


class Cells:
    def __init__(self, series: pl.Series) -> None:
        self.series, self.name = series, series.name
        self.is_parsed = series.dtype != pl.String
        self.filled = len(series) - series.null_count()
        self._parsed: dict[Thousands, tuple[Floats, Counter[str]]] = {}

    @cached_property
    def sample(self) -> Counter[str]:
        """Some filled cells from all along the column, with their counts: all of them, in a short one."""
        present = self.series.drop_nulls() if self.series.has_nulls() else self.series
        if len(present) > _SAMPLE:
            present = present.gather(_sampled(len(present)))
        return Counter(as_text(present).to_list())

    @cached_property
    def coded(self) -> tuple[list[str], Ints]:
        """The distinct texts, and each row's position among them or MISSING."""
        return _coded(self.series)

    @cached_property
    def counts(self) -> dict[str, int]:
        texts, codes = self.coded
        return dict(zip(texts, np.bincount(codes + 1, minlength=1)[1:].tolist(), strict=True))

    @cached_property
    def is_plain(self) -> bool:
        """Whether every filled cell is a number as a program writes it."""
        parts = () if self.is_parsed else (self.series.head(10), self.series)
        return all(part.cast(pl.Float64, strict=False).null_count() == part.null_count() for part in parts)

    def uses(self, mark: str) -> set[str]:
        """What a comma or point does in the numbers, looking no further than the first that is decimal."""
        found: set[str] = set()
        if self.is_parsed or (mark == "," and self.is_plain):
            return found
        for text in self._holding(mark):
            found.add(use_of(mark, text) or "")
            if "decimal" in found:
                break
        return found - {""}

    def _holding(self, mark: str) -> Iterator[str]:
        yield from self.series.head(10).drop_nulls()  # which nearly always settles it
        # Only the pattern of digits and marks matters, and a column has few of those.
        holding = self.series.filter(self.series.str.contains(mark, literal=True))
        yield from holding.str.replace_many(list("23456789"), ["1"]).unique()

    def numbers(self, thousands: Thousands) -> Floats:
        """Each row's number: NaN where there is none, and infinite where it overflowed."""
        return self.series.to_numpy() if self.is_parsed else self._parse(thousands)[0]

    def write_numbers(self, place: Floats, thousands: Thousands) -> None:
        """The same, without first joining the blocks that the column was read in."""
        parts = self.series.get_chunks() if self.is_parsed else []
        np.concatenate([part.to_numpy() for part in parts] or [self.numbers(thousands)], out=place)

    def non_numbers(self, thousands: Thousands) -> Counter[str]:
        """The filled cells that hold no number, missing marks among them."""
        if self.is_parsed:
            return +Counter({NA: int(self.series.is_nan().sum()) if math.isnan(self.series.sum()) else 0})
        return self._parse(thousands)[1]

    def words(self, thousands: Thousands) -> Counter[str]:
        """The cells that are neither numbers nor missing."""
        others = {} if self.is_parsed else self.non_numbers(thousands)
        return Counter({text: count for text, count in others.items() if not is_missing_number(text)})

    def _parse(self, thousands: Thousands) -> tuple[Floats, Counter[str]]:
        if thousands not in self._parsed:
            # polars takes the cells that are plainly numbers, and `number` whatever it leaves.
            plain = self.series
            if thousands == ".":
                plain = plain.str.replace(".", "?", literal=True)
            if thousands != "," and not self.is_plain:
                plain = plain.str.replace(",", ".", literal=True)
            if thousands == "," and not self.is_plain and plain.head(10).str.contains(_PRICE).any():
                plain = plain.str.replace_many(["$", ","], [""]).zip_with(plain.str.contains(_PRICE), plain)
            values = plain.cast(pl.Float64, strict=False).to_numpy(writable=True)
            others: Counter[str] = Counter()
            if np.count_nonzero(left := np.isnan(values)) > self.series.null_count():
                texts, codes = _coded(self.series.filter(left))
                found = np.array([*_numbers(texts, thousands), math.nan])
                values[left] = found[codes]
                counts = np.bincount(codes + 1)[1:]
                others.update({texts[at]: int(counts[at]) for at in np.flatnonzero(np.isnan(found[:-1]))})
            self._parsed[thousands] = values, others
        return self._parsed[thousands]


@lru_cache(maxsize=16)
def _sampled(rows: int) -> pl.Series:
    return pl.Series(np.sort(np.random.default_rng(0).choice(rows, _SAMPLE, replace=False)), dtype=pl.UInt32)


def _numbers(texts: list[str], thousands: Thousands) -> Iterator[float]:
    for at, text in enumerate(texts):
        if at % 50_000 == 49_999:
            report("Reading the numbers", at / len(texts))
        yield math.nan if (value := number(text, thousands)) is None else value


def _coded(series: pl.Series) -> tuple[list[str], Ints]:
    if series.dtype != pl.String:
        distinct = series.drop_nulls().unique().sort()
        texts, codes = as_text(distinct).to_list(), np.searchsorted(distinct.to_numpy(), series.to_numpy())
        return texts, np.where(series.is_null().to_numpy(), MISSING, codes) if series.has_nulls() else codes
    distinct = series.drop_nulls().unique(maintain_order=True)
    positions = series.cast(pl.Enum(distinct)).to_physical().cast(pl.Int32)
    return distinct.to_list(), (positions.fill_null(MISSING) if series.has_nulls() else positions).to_numpy()

"""What a user can say about data: how to read it, and what to ask of it."""

from typing import Literal

from msgspec import Struct

from tuiwb.core.settings import Kind


class Reading(Struct, frozen=True, forbid_unknown_fields=True):
    """Whatever is left at its default is guessed. A column is its name or, failing that, its position from 1."""

    target: str | None = None
    ignore: tuple[str, ...] = ()
    kinds: tuple[tuple[str, Kind], ...] = ()
    weight: str | None = None
    encoding: str | None = None
    separator: str | None = None
    decimal: Literal[".", ","] | None = None
    header: bool | None = None
    sheet: str | None = None
    keep_case: bool = False


class Query(Struct, frozen=True, forbid_unknown_fields=True):
    """A row of the data, counted from 1; or typed values, where a column that is not set is missing."""

    row: int | None = None
    values: tuple[tuple[str, str], ...] = ()
    text: str | None = None  # the value of the text column

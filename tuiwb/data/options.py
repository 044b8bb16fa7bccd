"""What a user can say about data: how to read it, and what to ask of it."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from tuiwb.core.errors import unknown
from tuiwb.core.settings import Kind
from tuiwb.data.values import Thousands, key


class Reading(Struct, frozen=True, forbid_unknown_fields=True):
    """Whatever is left at its default is guessed. A column is its name or its position from 1."""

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

    @property
    def thousands(self) -> Thousands:
        """The mark that `decimal` leaves for grouping thousands."""
        return "." if self.decimal == "," else ","


GUESSED = Reading()


class Query(Struct, frozen=True, forbid_unknown_fields=True):
    """A row of the data, counted from 1; or typed values, where a column that is not set is missing."""

    row: int | None = None
    values: tuple[tuple[str, str], ...] = ()
    text: str | None = None  # the value of the text column


def find(what: str, given: str, names: Sequence[str]) -> str:
    """The column or sheet that a user means: by its name, in any letter case, or by its position from 1.

    >>> find("column", "AGE", ["age", "sex"]), find("column", "2", ["age", "sex"])
    ('age', 'sex')
    """
    if given in names:
        return given
    wanted = key(given)
    if len(alike := [name for name in names if key(name) == wanted]) == 1:
        return alike[0]
    if wanted.isdecimal() and len(wanted) < 10 and 1 <= int(wanted) <= len(names):
        return names[int(wanted) - 1]
    raise unknown(what, given, names)

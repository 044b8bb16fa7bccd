"""The one error that bad input raises."""

from collections.abc import Iterable
from difflib import get_close_matches

NO_MEMORY = "There is not enough memory for this. Try fewer rows or columns."


class InputError(ValueError):
    """A file, value or option cannot be used. The message says why, and what to do."""


def unknown(what: str, name: str, known: Iterable[str]) -> InputError:
    """The error for a name that does not exist, with the nearest one that does.

    >>> print(unknown("column", "petal_lenght", ["petal_length", "species"]))
    There is no column "petal_lenght". Did you mean "petal_length"?
    """
    spellings = {other.casefold(): other for other in known}
    name = shorten(name)
    if nearest := get_close_matches(name.casefold(), spellings, n=1):
        return InputError(f'There is no {what} "{name}". Did you mean "{shorten(spellings[nearest[0]])}"?')
    choices = f" Choose from {listing(spellings.values(), most=16)}." if spellings else ""
    return InputError(f'There is no {what} "{name}".{choices}')


def shorten(text: str, most: int = 80) -> str:
    """Users' text, cut to a length that fits in a sentence."""
    return text if len(text) <= most else text[: most - 3] + "..."


def listing(names: Iterable[object], most: int = 6) -> str:
    """Names for a sentence.

    >>> listing("abcd", most=2)
    'a, b and 2 more'
    """
    every = list(names)
    shown = ", ".join(shorten(str(name)) for name in every[:most])
    return shown if len(every) <= most else f"{shown} and {len(every) - most:,} more"


def counted(count: float, noun: str, plural: str = "") -> str:
    """A count and its noun.

    >>> counted(1, "row"), counted(1200, "class", "classes")
    ('1 row', '1,200 classes')
    """
    return f"{count:,.10g} {noun if count == 1 else plural or noun + 's'}"

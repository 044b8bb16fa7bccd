"""From bytes to text."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO, TextIO

from tuiwb.core.errors import InputError, shorten

_STRETCH = 2**20


def find_encoding(file: BinaryIO) -> str | None:
    """The encoding of a file, or None if it is not text."""
    # ASCII reads alike in every encoding, so chardet is shown the first stretch that holds anything else.
    while stretch := file.read(_STRETCH) + file.readline(_STRETCH):
        if not stretch.isascii() or b"\0" in stretch:
            from chardet import EncodingEra, detect

            era = EncodingEra.MODERN_WEB
            return detect(stretch, max_bytes=len(stretch) + 1, encoding_era=era, prefer_superset=True)[
                "encoding"
            ]
    return "utf-8"


@contextmanager
def decoded(file: BinaryIO, encoding: str) -> Iterator[TextIO]:
    """A file as text from its start, with every kind of line end as a newline."""
    file.seek(0)
    try:
        text = io.TextIOWrapper(file, encoding)
    except (LookupError, ValueError):
        raise InputError(f'There is no encoding "{shorten(encoding)}". Try utf-8, cp1252 or gbk.') from None
    try:
        yield text
    except UnicodeError as error:
        raise InputError(
            f"{_place(file, error)} is not {encoding} text. Name its --encoding, or save it as UTF-8."
        ) from None
    finally:
        text.detach()


def _place(file: BinaryIO, error: UnicodeError) -> str:
    if not isinstance(error, UnicodeDecodeError):
        return "It"
    offset = file.tell() - len(error.object) + error.start
    file.seek(0)
    breaks = sum(file.read(min(_STRETCH, offset - at)).count(b"\n") for at in range(0, offset, _STRETCH))
    return f"Line {breaks + 1}"

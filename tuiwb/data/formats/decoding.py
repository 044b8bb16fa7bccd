"""From bytes to text."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO, TextIO

from tuiwb.core.errors import InputError, shorten

_STRETCH = 2**20


def find_encoding(file: BinaryIO) -> str | None:
    """The encoding of a file, or None if it is not text."""
    if not (sample := _sample(file)):
        return "utf-8"
    from chardet import EncodingEra, detect

    found = detect(
        sample, max_bytes=len(sample) + 1, encoding_era=EncodingEra.MODERN_WEB, prefer_superset=True
    )
    return found["encoding"]


def _sample(file: BinaryIO) -> bytes:
    """What to judge by: the first stretch that is not plain ASCII, which reads alike in every encoding."""
    while stretch := file.read(_STRETCH) + file.readline(_STRETCH):
        if b"\0" in stretch:  # UTF-16 or binary, which cannot be cut at single bytes
            return stretch
        if not stretch.isascii():
            # chardet knows prose. Numbers, and a few categories repeated down a table, mislead it.
            cells = dict.fromkeys(re.split(rb"[,;\t\n]", stretch))
            return b"\n".join(cell for cell in cells if cell.strip(b"0123456789.+- \r"))
    return b""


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

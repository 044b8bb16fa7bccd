"""What a visitor's terminal can show, judged from what its SSH client sends."""

import codecs
from collections.abc import Mapping

from msgspec import Struct

LOCALE = ("LC_ALL", "LC_CTYPE", "LANG")  # the first that is set decides
COLOUR = ("COLORTERM", "NO_COLOR")

_CLEAR = b"\x1b[0m\x1b[H\x1b[2J"
# The other screen, no cursor, no wrapping, marked pastes, and clicks and drags of the mouse.
ENTER = b"\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?2004h\x1b[?1000h\x1b[?1002h\x1b[?1006h" + _CLEAR
LEAVE = _CLEAR + b"\x1b[?1006l\x1b[?1002l\x1b[?1000l\x1b[?2004l\x1b[?7h\x1b[?25h\x1b[?1049l"

# Those in which a byte below 128 that starts a character means what it does in ASCII.
_ENCODINGS = ("utf-8", "iso8859", "cp125", "koi8", "gb", "big5", "euc", "shift_jis")


class Terminal(Struct, frozen=True):
    encoding: str = "utf-8"
    environment: dict[str, str] = {}  # from which Textual chooses its colours

    @property
    def ascii(self) -> bool:
        return self.encoding != "utf-8"

    @property
    def coloured(self) -> bool:
        return "NO_COLOR" not in self.environment


def terminal_of(kind: str, sent: Mapping[str, str], ascii: bool = False) -> Terminal:
    """The terminal with this TERM and these variables.

    >>> [terminal_of("xterm", sent).encoding for sent in ({}, {"LANG": "C"}, {"LANG": "zh_CN.GBK"})]
    ['utf-8', 'ascii', 'gbk']
    """
    environment = {"TERM": kind} | {name: sent[name] for name in COLOUR if sent.get(name)}
    monochrome = kind.startswith("vt") and not kind.startswith("vte")
    if monochrome:
        environment["NO_COLOR"] = "1"
    # The Linux console reads UTF-8, but its font lacks most of it.
    encoding = "ascii" if ascii or monochrome or kind.startswith("linux") else _encoding_of(sent)
    return Terminal(encoding, {name: value for name, value in environment.items() if value.isprintable()})


def _encoding_of(sent: Mapping[str, str]) -> str:
    # Many clients send no locale at all, and nearly all of them run in a UTF-8 terminal.
    locale = next((sent[name] for name in LOCALE if sent.get(name)), "UTF-8")
    try:
        name = codecs.lookup(locale.partition("@")[0].rpartition(".")[2]).name
    except (LookupError, ValueError):
        return "ascii"
    return name if name.startswith(_ENCODINGS) and not name.endswith("sig") else "ascii"

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tuiwb.serve.canvas import Canvas
from tuiwb.serve.keyboard import Keyboard, TooLong
from tuiwb.serve.terminal import terminal_of


def painted(text, **options):
    canvas = Canvas(20, 2, **options)
    canvas.write(text)
    return canvas


def test_a_frame_holds_only_the_cells_that_changed():
    canvas = painted("\x1b[2;1H\x1b[1mstep 10 of 50\x1b[0m")
    canvas.frame()
    for step in 11, 12, 13:
        canvas.write(f"\x1b[2;1H\x1b[1mstep {step} of 50\x1b[0m\x1b[1;1H")
    assert canvas.frame() == b"\x1b[2;7H\x1b[0;1m3\x1b[1;1H"
    canvas.write("\x1b[2;1H\x1b[1mstep\x1b[0m")
    assert canvas.frame() == b""


@settings(max_examples=60, deadline=None)
@given(st.lists(st.tuples(st.integers(1, 12), st.text("ab 中文", max_size=4), st.booleans()), max_size=12))
def test_the_frames_add_up_to_the_screen(writes):
    near, far = Canvas(20, 1), Canvas(20, 1)
    for column, text, send in [*writes, (1, "", True)]:
        near.write(f"\x1b[1;{column}H{text}")
        if send:
            far.write(near.frame().decode())
    assert far.text == near.text


@pytest.mark.parametrize(
    ("encoding", "shown"), [("ascii", "a?????b"), ("gbk", "a中文?b"), ("cp1252", "a????ñb")]
)
def test_what_a_terminal_lacks_is_replaced_at_the_same_width(encoding, shown):
    assert shown.encode(encoding) in painted("a中文ñb", encoding=encoding).frame()


def test_links_and_clipboard_writes_are_not_passed_on():
    frame = painted("\x1b]52;c;aGk=\x07\x1b]8;id=1;file:///x\x1b\\link\x1b]8;;\x1b\\\x07").frame()
    assert b"link" in frame
    assert b"]" not in frame and b"\x07" not in frame


@pytest.mark.parametrize(
    ("sent", "encoding"),
    [
        ({"LANG": "en_GB.utf8"}, "utf-8"),
        ({"LC_CTYPE": "UTF-8", "LANG": "C"}, "utf-8"),
        ({"LC_ALL": "POSIX", "LANG": "C.UTF-8"}, "ascii"),
        ({"LANG": "de_DE.ISO-8859-15@euro"}, "iso8859-15"),
        ({"LANG": "x.utf-16"}, "ascii"),
        ({"LANG": "x.hex"}, "ascii"),
        ({"LANG": "\0"}, "ascii"),
    ],
)
def test_the_encoding_follows_the_locale(sent, encoding):
    assert terminal_of("xterm", sent).encoding == encoding


@pytest.mark.parametrize("chunk", [1, 3, 7, 50, 1000])
@pytest.mark.parametrize("length", [20, 21, 33, 200])
def test_a_paste_is_taken_or_refused_whole_however_it_arrives(chunk, length):
    keyboard, data = Keyboard("utf-8", 20), f"\x1b[200~{'中' * length}\x1b[201~z".encode()
    paste, key = (
        event for at in range(0, len(data), chunk) for event in keyboard.feed(data[at : at + chunk])
    )
    assert paste.text == "中" * 20 if length == 20 else isinstance(paste, TooLong)
    assert key.key == "z"


def test_a_window_size_cannot_be_typed():
    assert Keyboard("utf-8", 100).feed(b"\x1b[48;9999;9999;1;1t") == []

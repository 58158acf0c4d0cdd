"""The standard streams: output that cannot take every character, and input of any size."""

import codecs
import io
import os
import sys
import unicodedata
from functools import cached_property
from typing import Any

from games.core.errors import Refusal

LONGEST_LINE = 10_000
_CHUNK = 1_000_000
_ENDLESS = 1_000 * _CHUNK
_UTF_16 = codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE

# One letter for one, so that columns stay in line.
_STAND_INS = dict(zip("♠♥♦♣·•−–—→←▸…“”’✓✗×", 'SHDC-*---><>.""\'+xx', strict=True))


def _stand_in(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    letter = error.object[error.start]
    bare = unicodedata.normalize("NFKD", letter).encode("ascii", "ignore").decode()
    return _STAND_INS.get(letter) or bare[:1] or "?", error.start + 1


class _Piped:
    """Piped input, which is UTF-8 on every system unless a byte order mark says UTF-16. Nothing
    is read until it is asked for, since it may never come."""

    def __init__(self, stream: io.TextIOWrapper) -> None:
        self._stream = stream

    def __getattr__(self, name: str) -> Any:
        return getattr(self._text if name.startswith("read") else self._stream, name)

    @cached_property
    def _text(self) -> io.TextIOWrapper:
        data = self._stream.buffer
        wide = isinstance(data, io.BufferedReader) and data.peek().startswith(_UTF_16)
        self._stream.reconfigure(encoding="utf-16" if wide else "utf-8-sig", errors="replace")
        return self._stream


def prepare_streams(ascii_only: bool) -> None:
    codecs.register_error("stand-in", _stand_in)
    # Windows' console takes UTF-8, but its pipes and files would get a code page of 256 letters.
    usual = "utf-8" if os.name == "nt" and not os.environ.get("PYTHONIOENCODING") else None
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="ascii" if ascii_only else usual, errors="stand-in")
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
        if not sys.stdin.isatty():
            sys.stdin = _Piped(sys.stdin)


def read_line() -> str:
    """The next piped line, or "" at the end. One that is too long is never held whole: it
    comes cut short, but still too long, and the rest of it is passed over."""
    line = rest = sys.stdin.readline(LONGEST_LINE + len("\r\n")) if sys.stdin else ""
    passed = 0
    while len(line) > LONGEST_LINE and rest and not rest.endswith("\n"):
        rest = sys.stdin.readline(_CHUNK)
        passed += len(rest)
        if passed > _ENDLESS:
            raise Refusal("The input has a line without an end. Check what is being piped in.")
    return line


def check_length(line: str) -> None:
    """Refuse a line that `read_line` may have cut short."""
    if len(line.removesuffix("\n").removesuffix("\r")) > LONGEST_LINE:
        raise Refusal(f"A command can have at most {LONGEST_LINE:,} characters.")


def command_line() -> list[str]:
    """The command line. Where the locale is ASCII, a terminal still sends names as UTF-8."""
    if sys.getfilesystemencoding() != "ascii":
        return sys.argv[1:]
    # A file's name must stay as the system gave it.
    return [
        word
        if os.path.exists(word) or os.sep in word
        else os.fsencode(word).decode(errors="replace")
        for word in sys.argv[1:]
    ]

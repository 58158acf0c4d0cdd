"""The standard streams: output that cannot take every character, and input of any size."""

import codecs
import io
import os
import sys
import unicodedata

from games.core.errors import Refusal

_CHUNK = 1_000_000
_ENDLESS = 1_000 * _CHUNK

# One letter for one, so that columns stay in line.
_STAND_INS = dict(zip("♠♥♦♣·•−–—→←▸…“”’✓✗×", 'SHDC-*---><>.""\'+xx', strict=True))


def _stand_in(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    letter = error.object[error.start]
    bare = unicodedata.normalize("NFKD", letter).encode("ascii", "ignore").decode()
    return _STAND_INS.get(letter) or bare[:1] or "?", error.start + 1


def prepare_streams(ascii_only: bool) -> None:
    codecs.register_error("stand-in", _stand_in)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="ascii" if ascii_only else None, errors="stand-in")
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")


def read_line(longest: int) -> str:
    """The next piped line, or "" at the end. One that is over `longest` is never held whole: it
    comes cut short, but still too long, and the rest of it is passed over."""
    line = rest = sys.stdin.readline(longest + len("\r\n")) if sys.stdin else ""
    passed = 0
    while len(line) > longest and rest and not rest.endswith("\n"):
        rest = sys.stdin.readline(_CHUNK)
        passed += len(rest)
        if passed > _ENDLESS:
            raise Refusal("The input has a line without an end. Check what is being piped in.")
    return line


def arguments() -> list[str]:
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

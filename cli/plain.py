"""Output for terminals and pipes that cannot take every character."""

import codecs
import io
import sys
import unicodedata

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

"""Splitting a typed line into a command's arguments."""

import re

from games.core.errors import Unreadable

# An apostrophe opens a quotation only at the start of a word, so that O'Brien needs no quotes.
_WORD = re.compile(r"""(?:--[\w-]+=)?(?:"(?:[^"]|"")*"|“[^”]*”|'.*?'(?!\S))|\S+""")


def split(line: str, unfinished: bool = False) -> list[str]:
    """The words of a line, less a leading `casekeeper`. Backslashes mean nothing, so that Windows
    paths work. An `unfinished` line may end inside quotes."""
    words = []
    for found in _WORD.finditer(line):
        flag = named[0] if (named := re.match(r"--[\w-]+=", found[0])) else ""
        word = found[0].removeprefix(flag)
        if len(word) > 1 and word[0] + word[-1] in ('""', "“”", "''"):
            word = word[1:-1].replace('""', '"')
        elif word[:1] in ('"', "“"):
            if not unfinished:
                raise Unreadable("A quotation mark is not closed. Close it, and try again.")
            words.append(line[found.start() + len(flag) + 1 :])
            break
        elif found[0] == "#":
            break
        words.append(flag + word)
    return words[1:] if words[:1] == ["casekeeper"] else words


def as_word(text: str) -> str:
    """Text as `split` will read it back whole."""
    return '"' + text.replace('"', '""') + '"' if re.search(r"""\s|^["“'#]""", text) else text

"""Names of several words, typed without quotes."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from cli.host import Host
from games.core.errors import Refusal
from games.core.names import name_key


def with_names_joined(host: Host, words: list[str]) -> list[str]:
    """A command's words, with those that spell one person's name made one: `Cy Mary Jo 20` has
    two names. If Mary and Jo are in the book too, they are two unless the host says otherwise."""
    if all(a.startswith("-") or b.startswith("-") for a, b in pairwise(words)):
        return words
    try:
        names = _everyone(replace(host, place=_named_place(words) or host.place))
    except Refusal:
        # The command will say what is wrong with the book, if it needs one.
        return words
    known, spaced = set(map(name_key, names)), {name_key(name) for name in names if " " in name}
    longest = max((len(name.split()) for name in names), default=1)

    def is_one(run: Sequence[str]) -> bool:
        if name_key(" ".join(run).removesuffix(",")) not in spaced:
            return False
        if not all(name_key(word.removesuffix(",")) in known for word in run):
            return True
        return host.can_ask and "--json" not in words and _one_person(host, run)

    return _joined(words, longest, is_one)


def with_newcomers_joined(host: Host, words: Sequence[str]) -> list[str]:
    """Words in a row that name nobody may be one newcomer or several, so the host is asked."""
    known, names = set(map(name_key, _everyone(host))), []
    for strange, group in groupby(words, lambda w: name_key(w) not in known and "," not in w):
        run = list(group)
        one = strange and run[1:] and host.can_ask and _one_person(host, run)
        names += [" ".join(run)] if one else run
    return names


def _one_person(host: Host, words: Sequence[str]) -> bool:
    return host.confirm(f"Is {' '.join(words)} one person?", default=None)


def _everyone(host: Host) -> list[str]:
    return [name for person in host.book().players() for name in (person.name, *person.also)]


def _named_place(words: Sequence[str]) -> str | None:
    """What a --book among the words says, since they have not been parsed yet."""
    places = [value for flag, value in pairwise(words) if flag == "--book"]
    places += [word.removeprefix("--book=") for word in words if word.startswith("--book=")]
    return places[-1] if places else None


def _joined(words: list[str], longest: int, is_one: Callable[[Sequence[str]], bool]) -> list[str]:
    joined, start = [], 0
    while start < len(words):
        ends = range(min(len(words), start + longest), start + 1, -1)
        end = next((end for end in ends if is_one(words[start:end])), start + 1)
        joined.append(" ".join(words[start:end]))
        start = end
    return joined

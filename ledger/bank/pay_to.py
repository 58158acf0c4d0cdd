"""How people like to be paid: in words, or by a link."""

import re
from pathlib import Path

from msgspec import Struct

from games.core.errors import Refusal
from games.core.names import printable
from ledger.bank.club import Club
from ledger.store import pay_to as stored
from ledger.store.store import Store

LONGEST = 300
AMOUNT = "{amount}"
# With nothing before its site's name, since https://bank.example@other.example leads to the other.
_LINK = r"(?ai)https://([a-z0-9-]+(?:\.[a-z0-9-]+)+)(?::\d+)?(?:[/?#][^\s\\]*)?"
_LINK_LIKE = r"(?i)\b(?:[a-z][a-z0-9+-]*://|javascript:|data:\w+/)\S*"


class PayTo(Struct):
    """`text` is a link if it has a `site`, and otherwise only words."""

    text: str
    site: str | None


def set_pay_to(store: Store, name: str, text: str) -> list[Path]:
    """Say how someone likes to be paid. No text erases it, under every name merged into theirs.

    Once that is saved, the automatic backups are changed to match. This gives any that could not
    be, so inside a transaction the list stays empty until the transaction ends.
    """
    from ledger.store.backup import update_automatic

    club, text = store.get(Club), printable(" ".join(text.split()))
    player, texts = club.find(name), _texts(store)
    _check(text)
    if text:
        texts[player] = text
    else:
        texts = {p: how for p, how in texts.items() if p in club.people and club.main(p) != player}
    failed: list[Path] = []
    store.pending_pay_to = texts
    store.after_saving.append(lambda: failed.extend(update_automatic(store)))
    return failed


def _texts(store: Store) -> dict[int, str]:
    """Each player's text, saved or not."""
    pending = store.pending_pay_to
    return stored.load(store.database) if pending is None else dict(pending)


def _check(text: str) -> None:
    if len(text) > LONGEST:
        raise Refusal(f"That can have at most {LONGEST} characters. Shorten it.")
    links = re.findall(_LINK_LIKE, text)
    if not all(re.fullmatch(_LINK, link) for link in links):
        raise Refusal(
            "A link must be https:// and then a site's name, such as "
            f"https://pay.example/ann/{AMOUNT}. Give one like that, or say it in words."
        )
    if re.search("[{}]", "".join(links).replace(AMOUNT, "")):
        raise Refusal(f"Only {AMOUNT} is filled in. Write it exactly so, or leave it out.")


def ways_to_pay(store: Store) -> dict[str, str]:
    """Everyone's text as it was given. After a merge, that of the name that was kept counts."""
    club = store.get(Club)
    texts = {p: how for p, how in _texts(store).items() if p in club.people}
    in_order = sorted(texts, key=lambda player: (club.main(player) == player, player))
    return {club.name(player): printable(texts[player]) for player in in_order}


def how_to_pay(store: Store, name: str | None, amount: int) -> PayTo | None:
    """How to pay someone this amount, if they have said."""
    club = store.get(Club)
    if not (text := name and ways_to_pay(store).get(club.name(club.find(name)))):
        return None
    link = re.fullmatch(_LINK, text)
    return PayTo(text.replace(AMOUNT, club.currency.plain(amount)), link and link[1].lower())

"""The phones' part in a shuffle: all commit, all are shown the commitments, and then all reveal."""

import asyncio
import secrets
from collections.abc import Callable, Collection
from contextlib import suppress
from typing import Annotated, Any

from msgspec import Meta, Struct

from games.core.cards import JOKER, PACK, UNKNOWN, Cards
from games.core.deal import Opening, without
from games.core.errors import Refusal
from games.core.referee import blank
from games.core.shuffle import Pledge, Secrets, commitment
from ledger import Book, Look

# Seconds that each of the two steps waits for a phone.
PATIENCE = 1.5
Hex = Annotated[str, Meta(pattern=r"^[0-9a-f]{64}\Z")]


class Part(Struct):
    """A phone's commitment or, in the second step, its secret. `round` is the host's commitment."""

    round: Hex
    step: str
    value: Hex


def cut(opening: Opening, seat: int) -> dict[str, Any]:
    """What the pack is made of, and where in it a seat's cards begin (`at`) and all the hands
    end (`rest`)."""
    deal = blank(opening)
    pack, before = deal.game.pack(len(opening.names)), deal.seats[: deal.seats.index(seat)]
    at = sum(deal.game.hand_size(opening, other) for other in before)
    rest = sum(deal.game.hand_size(opening, each) for each in deal.seats)
    short = {"without": missing} if (missing := without(PACK, pack)) else {}
    return {"packs": pack.count("AS"), "jokers": JOKER in pack, "at": at, "rest": rest, **short}


class SharedShuffle:
    def __init__(self, table: int, opening: Opening, names: Collection[str]) -> None:
        self._table, self._opening = table, opening
        self._secret = secrets.token_hex(32)
        self.commitment = commitment(self._secret)
        self._seats = {name: seat for seat, name in enumerate(opening.names) if name in names}
        self._step = ""
        self._due: set[str] = set()
        self._parts: dict[str, dict[str, str]] = {"commit": {}, "reveal": {}}
        self._complete = asyncio.Event()

    async def run(self, tell: Callable[[str, dict[str, Any]], None]) -> Secrets:
        promised, shown = self._parts["commit"], self._parts["reveal"]

        async def ask(step: str, seats: dict[str, int], **news: Any) -> None:
            self._step, self._due = step, set(seats)
            self._complete.clear()
            for name, seat in seats.items():
                mine = {"seat": seat, "table": self._table, "cut": cut(self._opening, seat)}
                tell(name, {"round": self.commitment, "step": step, **mine, **news})
            with suppress(TimeoutError):
                await asyncio.wait_for(self._complete.wait(), PATIENCE if seats else 0)
            self._step = ""

        await ask("commit", self._seats)
        seats = {name: seat for name, seat in self._seats.items() if name in promised}
        await ask("reveal", seats, pledges=[Pledge(seats[name], promised[name]) for name in seats])
        pledges = (Pledge(seats[name], promised[name], shown.get(name, "")) for name in seats)
        return Secrets(self._secret, tuple(pledges))

    def hear(self, name: str, part: Part) -> None:
        if part.step != self._step or name not in self._due:
            raise Refusal("The shuffle is not waiting for that.")
        if part.step == "reveal" and commitment(part.value) != self._parts["commit"][name]:
            raise Refusal("That is not the secret that this phone committed to.")
        self._parts[part.step][name] = part.value
        self._due.remove(name)
        if not self._due:
            self._complete.set()


def cards_seen(look: Look, seat: int) -> dict[str, Cards]:
    """What a seat has been dealt or shown, for its phone to find in the pack afterwards.

    `cards` are those that it saw of its first hand or, in a game that deals no hands, all that
    have been turned up. `later` are all that were dealt after the hands, unknown if it did not see.
    """
    opening, top = look.view().opening, look.off_the_top(seat)
    place = cut(opening, seat)
    if not place["rest"]:
        return {"cards": top, "later": ()}
    hand = top[place["at"] :][: look.game.hand_size(opening, seat)]
    return {"cards": () if UNKNOWN in hand else hand, "later": top[place["rest"] :]}


def proof(book: Book, hand: int, name: str) -> dict[str, Any]:
    """What a phone needs to check a finished hand's shuffle, or word that it is still `sealed`."""
    replay = book.replay(hand)
    if replay.sealed and not replay.live:
        return {"sealed": True}
    if not replay.secrets or name not in replay.steps[0].deal.names:
        raise Refusal(f"Hand {hand} has no shuffle for this phone to check, or not yet.")
    steps = book.replay(hand, all_cards=True).steps if replay.private else replay.steps
    first, last = steps[0].deal, steps[-1].deal
    seat = first.names.index(name)
    dealt = [card for zone, cards in first.known.items() if zone.seat == seat for card in cards]
    turned = [card for cards in last.view(seat).zones.values() for card in cards if card != UNKNOWN]
    return {
        "secrets": replay.secrets,
        "names": first.names,
        "cut": cut(first.opening, seat),
        "cards": dealt or turned,
    }

"""The state of one deal: where every card lies, where every chip is, and who may see what."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from itertools import chain
from typing import TYPE_CHECKING, Any, Generic, Literal, NamedTuple, TypeAlias, TypeVar

from msgspec import Struct, field
from msgspec.structs import replace

from games.core.cards import JOKER, UNKNOWN, Card, Cards, rank, show, suit
from games.core.errors import Refusal
from games.core.house import Rules
from games.core.shuffle import Secrets

if TYPE_CHECKING:
    from games.core.events import DealEnded
    from games.core.game import Game
    from games.core.moves import RevokeProved

S = TypeVar("S")
Antes: TypeAlias = Literal["all", "dealer", "none"]

# In place of a seat: whoever speaks the table's lines, a spectator, the chips in the middle.
NOBODY = POT = -1


class Zone(NamedTuple):
    """A place where cards lie. Only its owner sees a hand, and nobody sees any other kind of
    zone unless the game lists it as open."""

    kind: str
    seat: int = NOBODY
    slot: int = 0


STOCK = Zone("stock")


@cache
def hand_of(seat: int) -> Zone:
    return Zone("hand", seat)


def shown_of(seat: int) -> Zone:
    return Zone("shown", seat)


class Shift(NamedTuple):
    """Cards going from one zone to the end of another. Within one zone, they become known."""

    source: Zone
    target: Zone
    cards: Cards


class Payment(NamedTuple):
    """Chips going from one seat, or the pot, to another. `why` goes in the chip history."""

    payer: int
    payee: int
    chips: int
    why: str


class Carried(Struct, frozen=True, omit_defaults=True):
    """What a game keeps from one deal for the next, under the names that it declares: a number
    for the table, or one for each seat. A seat's follows its player, and a newcomer's is 0."""

    table: dict[str, int] = {}
    seats: dict[str, tuple[int, ...]] = {}


NOTHING_CARRIED = Carried()


class Opening(Struct, frozen=True, omit_defaults=True):
    """All that a deal needs from the deals before it, so that it can be replayed alone."""

    game: str
    names: tuple[str, ...]
    rules: Rules
    dealer: int
    cards: Literal["dealt", "real", "file"]
    scores: tuple[int, ...]
    # A default from a factory is stored all the same, as the format requires of these.
    pot: int = field(default_factory=int)
    antes: Antes = field(default_factory=lambda: "all")
    stacks: tuple[int, ...] | None = None
    version: int = field(default_factory=lambda: 1)
    # Whose chips are staked, where that is not as the cards suggest.
    chips: Literal["", "real", "book", "tournament"] = ""
    # What the players call the game, if not by its title.
    called: str = ""
    carried: Carried = NOTHING_CARRIED

    @property
    def real_chips(self) -> bool:
        """Whether chips lie on the table, so that the book's stacks may be stale."""
        return (self.chips or self.cards) == "real"

    @property
    def in_tournament(self) -> bool:
        """Whether the chips are not money, and a seat that cannot pay the ante pays what it has."""
        return self.chips == "tournament"

    def carried_by(self, name: str) -> tuple[int, ...]:
        """Each seat's number of this name, from the deals before."""
        return self.carried.seats.get(name) or (0,) * len(self.names)


class Deal(Struct, Generic[S], frozen=True):
    """A deal at one moment. `state` is the game's own part, and holds only what is public."""

    game: Game[S]
    opening: Opening
    state: S
    zones: dict[Zone, Cards]
    net: tuple[int, ...]
    pot: int
    scores: tuple[int, ...]
    # What each seat would have if this deal had moved no chips. A file has no stacks.
    brought: tuple[int, ...] | None
    # For each zone that was dealt to, the cards that are known to have been dealt to it.
    known: dict[Zone, Cards] = {}
    secrets: Secrets | None = None
    shuffles: int = 0
    dispute: RevokeProved | None = None
    winners: tuple[int, ...] = ()
    ended: DealEnded | None = None

    @property
    def names(self) -> tuple[str, ...]:
        return self.opening.names

    @property
    def rules(self) -> Rules:
        return self.opening.rules

    @property
    def dealer(self) -> int:
        return self.opening.dealer

    @property
    def dealt(self) -> bool:
        """Whether the program deals. Otherwise cards are learnt from the lines."""
        return self.opening.cards == "dealt"

    @property
    def seats(self) -> tuple[int, ...]:
        """Every seat, clockwise from the dealer's left."""
        return _clockwise(len(self.net), self.opening.dealer)

    def after(self, seat: int) -> tuple[int, ...]:
        """Every seat, clockwise from the left of this one, which comes last."""
        return _clockwise(len(self.net), seat)

    def left_of(self, seat: int) -> int:
        return (seat + 1) % len(self.net)

    def cards(self, zone: Zone) -> Cards:
        return self.zones.get(zone, ())

    def hand(self, seat: int) -> Cards:
        return self.zones.get(hand_of(seat), ())

    def stack(self, seat: int) -> int | None:
        """What a seat has to play with. Fixed stakes leave out chips bought during the deal."""
        if self.brought is None:
            return None
        brought, first = self.brought[seat], self.opening.stacks
        if first and first[seat] != brought and self.game.stakes.fixed:
            brought = first[seat] if self.opening.real_chips else min(brought, first[seat])
        stack = brought + self.net[seat]
        return stack if stack > 0 else 0

    def afford(self, seat: int, chips: int) -> int:
        """As much of this as the seat can pay. With real chips the book's stack may be stale,
        so it sets no limit."""
        stack = self.stack(seat)
        return chips if stack is None or chips <= stack or self.opening.real_chips else stack

    def but(self, **changes: Any) -> Deal[S]:
        """This deal with changes to the game's own state."""
        return replace(self, state=replace(self.state, **changes))  # type: ignore[type-var]

    def unseen(self) -> Cards:
        """The cards that are not known to lie anywhere."""
        pack = self.game.pack(len(self.net))
        return without(pack, (card for cards in self.zones.values() for card in cards))

    def can_see(self, viewer: int, zone: Zone) -> bool:
        return zone.kind in self.game.open_zones or zone == ("hand", viewer, 0)

    def view(self, viewer: int) -> Deal[S]:
        """The deal as one seat, or NOBODY, knows it. Faces and computer players get only this."""
        zones = {
            zone: cards if self.can_see(viewer, zone) else (UNKNOWN,) * len(cards)
            for zone, cards in self.zones.items()
        }
        return replace(self, zones=zones, known=dict.fromkeys(self.known, ()), secrets=None)

    def require(self, zone: Zone, cards: Cards) -> None:
        """Refuse unless these cards lie in the zone, or may be among its unknown ones."""
        lying = self.zones.get(zone, ())
        if lying[: len(cards)] == cards or (len(cards) == 1 and cards[0] in lying):
            return
        there = list(lying)
        seen: list[Card] = []
        for card in cards:
            if card in there:
                there.remove(card)
            elif card == UNKNOWN and there:
                there.pop()
            elif UNKNOWN in there:
                seen = seen or list(chain.from_iterable(self.zones.values()))
                self._require_unseen(card, seen)
                there.remove(UNKNOWN)
                seen.append(card)
            elif zone.kind == "hand":
                raise Refusal(f"{self.names[zone.seat]} does not hold the {show(card)}.")
            else:
                raise Refusal(f"The {show(card)} is not in the {zone.kind}.")

    def _require_unseen(self, card: Card, seen: list[Card]) -> None:
        pack = self.game.pack(len(self.net))
        # Nearly always it is a plain card, and neither it nor its bare rank has shown.
        if card in pack and card not in seen and card[:-1] + "?" not in seen:
            return
        if suit(card) != "?" and card not in pack:
            raise Refusal(f"This game's pack has no {show(card)}.")
        if suit(card) != "?" and seen.count(card) >= pack.count(card):
            raise Refusal(f"The {show(card)} has been seen already, and the pack has no other.")
        alike = [rank(other) for other in seen].count(rank(card))
        if card != JOKER and alike >= 4 * pack.count("AS"):
            raise Refusal(f"Every {rank(card)} in the pack has been seen already.")

    def shifted(self, shift: Shift) -> Deal[S]:
        source, target, cards = shift
        zones = self.zones.copy()
        lying = zones.get(source, ())
        if lying[: len(cards)] == cards:
            zones[source] = lying[len(cards) :]
            zones[target] = zones.get(target, ()) + cards
            return replace(self, zones=zones)
        there, known = list(lying), self.known
        for card in cards:
            if card in there:
                there.remove(card)
                continue
            if card == UNKNOWN:
                # Nobody saw which card left, so none of the rest is sure any more.
                if source in known:
                    known = known | {source: without(known[source], there)}
                there = [UNKNOWN] * len(there)
            elif source in known:
                known = known | {source: (*known[source], card)}
            there.remove(UNKNOWN)
        zones[source] = tuple(there)
        zones[target] = zones.get(target, ()) + cards
        return replace(self, zones=zones, known=known)

    def paid(self, payment: Payment) -> Deal[S]:
        # The pot goes last, where its index of -1 finds it.
        chips = [*self.net, self.pot]
        chips[payment.payer] -= payment.chips
        chips[payment.payee] += payment.chips
        pot = chips.pop()
        return replace(self, net=tuple(chips), pot=pot)


@cache
def _clockwise(count: int, seat: int) -> tuple[int, ...]:
    return (*range(seat + 1, count), *range(seat + 1))


def without(cards: Iterable[Card], taken: Iterable[Card]) -> Cards:
    """The cards, less one copy of each taken card that is among them."""
    left = list(cards)
    for card in taken:
        if card in left:
            left.remove(card)
    return tuple(left)


def bumped(numbers: tuple[int, ...], seat: int, by: int = 1) -> tuple[int, ...]:
    return (*numbers[:seat], numbers[seat] + by, *numbers[seat + 1 :])

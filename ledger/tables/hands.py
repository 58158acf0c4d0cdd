"""The stream of one hand, which opens with all that is needed to replay it alone."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from msgspec import field
from msgspec.structs import astuple, replace

from games.core.deal import Carried, Deal, Opening, Payment
from games.core.errors import NewerRules
from games.core.events import Event
from games.core.facts import Fact
from games.core.hand import Hand, TakenBack
from games.core.house import only_numbers
from games.core.referee import carried_on
from ledger.bank.club import Club
from ledger.bank.seats import Handover
from ledger.store.aggregate import Aggregate
from ledger.store.errors import Newer
from ledger.store.store import Store
from ledger.tables.shortfalls import BookedHand


class HandOpened(Fact, frozen=True):
    """`players` sit in the opening's seats. `previous` is the table's hand before this one.
    A `tournament`'s hand has the blinds of the moment `at`, in milliseconds since 1970."""

    topic = "hand.opened/1"
    table: int
    night: int
    players: tuple[int, ...]
    opening: Opening
    handover: Handover = field(name="standing")
    previous: int = 0
    tournament: int = 0
    at: int = 0

    def versioned(self) -> "HandOpened":
        """This event under the lowest version of its topic that has the fields in use."""
        if self.tournament or self.at:
            return HandOpened3(*astuple(self))
        later = self.opening.chips or self.opening.called or self.handover.carries
        later = later or not only_numbers(self.opening.rules)
        return (HandOpened2 if later else HandOpened)(*astuple(self))


class HandOpened2(HandOpened, frozen=True):
    topic = "hand.opened/2"


class HandOpened3(HandOpened, frozen=True):
    topic = "hand.opened/3"


class ShortfallCovered(Fact, frozen=True):
    """Unrecorded play made up what a stack lacked for the standing event at `step`; or, if the
    chips are negative, had it back when that event was undone."""

    topic = "hand.shortfall-covered/1"
    step: int
    player: int
    chips: int


class HandState(Aggregate):
    kind = "hand"

    opened: HandOpened = None  # type: ignore[assignment]
    hand: BookedHand = None  # type: ignore[assignment]
    # The stream version of each standing event, and what the latest event paid.
    versions: list[int] = []
    payments: Sequence[Payment] = ()
    # By step and player, the chips topped up and the stream version that last added to them.
    top_ups: dict[tuple[int, int], tuple[int, int]] = {}
    # The top-ups that a misdeal has returned, and whether the latest event was an undo.
    returned: tuple[ShortfallCovered, ...] = ()
    undoing: bool = False

    def apply(self, event: Fact) -> None:
        match event:
            case Event():
                self.payments = self.hand.add(event)
                self.undoing = isinstance(event, TakenBack)
                if isinstance(event, TakenBack):
                    del self.versions[event.keep :]
                    self.returned = ()
                else:
                    self.versions.append(self.version + 1)
            case HandOpened(opening=opening):
                try:
                    self.opened, self.hand = event, BookedHand(opening)
                except NewerRules as newer:
                    raise Newer(f"hand {self.number} follows {newer.what}") from None
            case ShortfallCovered():
                self._top_up(event)

    def _top_up(self, event: ShortfallCovered) -> None:
        key, chips = (event.step, event.player), event.chips
        before, version = self.top_ups.pop(key, (0, 0))
        if before + chips:
            self.top_ups[key] = before + chips, self.version + 1 if chips > 0 else version
        if chips < 0 and self.deal.ended:
            self.returned += (event,)
        # What an undo needs is no new stake, so the table is not told of it.
        if chips > 0 and not self.undoing and self.deal.opening.real_chips:
            self.hand.note_short(self.opened.players.index(event.player), chips)

    @property
    def deal(self) -> Deal[Any]:
        return self.hand.deal

    @property
    def taken_back(self) -> bool:
        return bool(self.hand.taken_back) and not self.hand.events

    @property
    def live(self) -> bool:
        return not (self.deal.ended or self.taken_back)

    def handover(self) -> Handover:
        """What this hand, now that it is over, leaves to the next."""
        deal, players, before = self.deal, self.opened.players, self.opened.handover
        if not deal.ended:
            return before
        stakes = Counter(before.stakes)
        stakes.subtract(dict(zip(players, deal.net, strict=True)))
        scores = (
            {} if deal.winners else before.scores | dict(zip(players, deal.scores, strict=True))
        )
        dealer = players[deal.ended.dealer]
        carried = carried_on(deal)
        paid_in = dict(+stakes) if deal.pot else {}
        by_player = _by_player(carried, players, before)
        return Handover(dealer, deal.ended.antes, scores, paid_in, carried.table, by_player)


def _by_player(
    carried: Carried, players: Sequence[int], before: Handover
) -> dict[str, dict[int, int]]:
    """What is carried for each player. Those who were away keep theirs, and no 0 is kept."""
    kept = {}
    for name in {**before.players, **carried.seats}:
        now = dict(zip(players, carried.seats.get(name, (0,) * len(players)), strict=True))
        kept[name] = {p: n for p, n in (before.players.get(name, {}) | now).items() if n}
    return {name: numbers for name, numbers in kept.items() if numbers}


def named(store: Store, state: HandState) -> Hand:
    """The hand under the names that its players have now."""
    club = store.get(Club)
    names = tuple(club.name(player) for player in state.opened.players)
    if names != state.hand.opening.names:
        old, state.hand = state.hand, BookedHand(replace(state.hand.opening, names=names))
        state.hand.taken_back = old.taken_back
        for event in old.events:
            state.hand.add(event)
        state.hand.short = old.short
    return state.hand


def find_hand(store: Store, number: int) -> HandState:
    state = store.find(HandState, number, "`hands` lists them.")
    named(store, state)
    return state

"""A hand as it can be shown afterwards: what was recorded, and what was ruled or remembered."""

import datetime
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass

from msgspec.structs import replace

from games.core.cards import Card, show
from games.core.deal import NOBODY
from games.core.errors import Refusal
from games.core.events import Move
from games.core.hand import Hand, Step
from games.core.hindsight import hands_known, proving_card
from games.core.house import Rules
from games.core.moves import RevokeProved, SpoilNamed, WinnerNamed
from games.core.names import counted, listed
from games.core.referee import decide, read
from games.core.shuffle import Secrets
from games.core.shuffle_events import ShuffleCommitted
from games.handfile.judging import Verdict, judge
from games.handfile.writing import write
from ledger.bank.club import Club
from ledger.bank.corrections import EntryLine, entry_line
from ledger.bank.entries import ChipsRuled, HandRuled, Recalled
from ledger.bank.entry_state import EntryState, entry_state
from ledger.bank.night_state import Night
from ledger.bank.posting import Entry
from ledger.bank.seats import TableState
from ledger.store.store import Store
from ledger.tables.hands import HandState, find_hand
from ledger.tables.outcomes import LIVE, TAKEN_BACK, HandResult, hand_result
from ledger.tables.privacy import is_sealed, viewer_of


@dataclass(frozen=True)
class Recollection:
    entry: EntryLine
    text: str
    verdict: Verdict
    state: EntryState


@dataclass(frozen=True)
class Flag:
    """A step to point out: a revoke, or the line that proved one, with the card that proves it."""

    step: int
    what: str
    card: Card | None


@dataclass(frozen=True)
class Replay:
    """`steps` and `file` hold only what `ledger.tables.privacy` lets the viewer see."""

    hand: int
    night: int
    table: int
    date: datetime.date
    time: str
    live: bool
    seeded: bool
    viewer: str | None
    steps: list[Step]
    file: str
    # What the record lacks, in sentences.
    gaps: list[str]
    commitment: str | None
    secrets: Secrets | None
    rulings: list[EntryLine]
    recollections: list[Recollection]
    result: HandResult
    flags: list[Flag]
    # The house rules that the game had when this hand was played.
    rules: Rules
    # Whether the secret is still withheld, and whether folded cards are left out.
    sealed: bool = False
    private: bool = False

    @property
    def disputed(self) -> bool:
        return bool(self.rulings or self.recollections or self.flags)


def replay(
    store: Store, hand: int, name: str | None = None, *, asker: str = "", all_cards: bool = False
) -> Replay:
    """A hand step by step: all of it, or what one player knew.

    Where folded cards stay private, it has only those that were shown and those of the `asker`,
    whom the caller vouches for. `name` and `all_cards` add more only once the night has closed.
    """
    club, state = store.get(Club), find_hand(store, hand)
    played, night = state.hand, store.get(Night, state.opened.night)
    seat = None if name is None else seat_of(club, state, name)
    names = played.opening.names
    viewer = viewer_of(
        store, state, seat, names.index(asker) if asker in names else None, all_cards
    )
    sealed = is_sealed(store, state)
    private = played.deal.game.keeps_folded_cards and viewer is not None
    gaps, whole = _gaps(state), seat is None and not state.live
    if private and not state.live:
        gaps.append("Cards that were not shown stay private.")
        if seat not in (None, viewer):
            gaps.append("One player's view can be shown once the night has closed.")
            seat = None
    marks = sorted(mark for mark in night.timeline if isinstance(mark, int))
    about = {n: e for n in marks if getattr(e := store.get(Entry, n).made, "hand", 0) == hand}
    rulings = [n for n, e in about.items() if isinstance(e, HandRuled | ChipsRuled)]
    deal = state.deal
    outcome = deal.ended.outcome if deal.ended else LIVE if state.live else TAKEN_BACK
    return Replay(
        hand=hand,
        night=night.number,
        table=state.opened.table,
        date=night.opened.date,
        time=store.stamp(state).time,
        live=state.live,
        seeded=store.get(TableState, state.opened.table).opened.seeded,
        viewer=None if seat is None else names[seat],
        steps=played.steps(viewer),
        file=write(played, viewer),
        gaps=gaps,
        commitment=next(
            (e.commitment for e in played.events if isinstance(e, ShuffleCommitted)), None
        ),
        secrets=deal.secrets if whole and not sealed else None,
        result=hand_result(
            store,
            dict(zip(deal.names, deal.net, strict=True)),
            outcome,
            rulings,
            state.opened.tournament,
        ),
        rules=state.opened.opening.rules,
        flags=list(_revokes(played)),
        rulings=[entry_line(store, n) for n in rulings],
        recollections=[
            Recollection(
                entry_line(store, n),
                _face_up(e.text, played) if private else e.text,
                judge(e.text, played.opening.version),
                entry_state(store, n),
            )
            for n, e in about.items()
            if isinstance(e, Recalled) and whole
        ],
        sealed=sealed,
        private=private,
    )


def _face_up(file: str, recorded: Hand) -> str:
    """A recollection as far as it is legal, with only the cards that it says were shown."""
    deals: list[Hand] = []
    judge(file, recorded.opening.version, keep=deals)
    if recorded.deal.dealt:
        # A file turns up every known hand at a showdown, even one that the program mucked.
        deals = [Hand.of(d.opening, (e for e in d.events if not e.stand_in())) for d in deals]
    return "".join(write(deal, NOBODY) for deal in deals)


def seat_of(club: Club, state: HandState, name: str) -> int:
    players = [club.main(player) for player in state.opened.players]
    if (player := club.find(name)) not in players:
        those = listed(state.hand.opening.names)
        raise Refusal(f"{club.name(player)} was not in hand {state.number}. It was {those}.")
    return players.index(player)


def _revokes(hand: Hand) -> Iterator[Flag]:
    moves = [place for place, event in enumerate(hand.events) if isinstance(event, Move)]
    for place, event in enumerate(hand.events):
        if not isinstance(event, RevokeProved):
            continue
        deal = hand.deals[place]
        try:
            run = decide(deal, replace(read(deal.game, deal.names, event.said), seat=event.seat))
        except Refusal:
            continue
        story, known = hand.events[:place] + run.events, hands_known(run.deal)
        for step in event.steps:
            found = proving_card(hand.opening, story, known, step)
            card = found[1] if found else None
            held = f": {deal.names[found[0]]} held the {show(found[1])}" if found else ""
            yield Flag(bisect_right(moves, step), f"Revoke{held}", card)
            if step == event.steps[0]:
                proved = f"The {show(card)} proves the revoke" if card else "The revoke is proved"
                yield Flag(bisect_right(moves, place), proved, card)


def _gaps(state: HandState) -> list[str]:
    deal, events = state.deal, state.hand.events
    if state.taken_back:
        lines = listed(f"`{undone.line}`" for undone in state.hand.taken_back)
        return [f"Every move of this hand was taken back, so it moved no chips: {lines}."]
    if state.live:
        return ["This hand is still in play, so only what lies face up is shown."]
    if deal.dealt:
        return []
    moves = [event for event in events if isinstance(event, Move)]
    named = isinstance(moves[-1], WinnerNamed | SpoilNamed)
    if named and len(moves) == 1:
        return ["Real cards. Only the result was recorded: no card is known."]
    gaps = ["The play was recorded only in part, and then the result."] if named else []
    unseen = [
        f"{counted(size - len(known), 'card')} of {deal.names[seat]}'s"
        for seat, known in hands_known(deal).items()
        if deal.hand(seat) and len(known) < (size := deal.game.hand_size(deal.opening, seat))
    ]
    gaps += [f"Never recorded: {listed(unseen)}."] if unseen else []
    return ["Real cards, as the host recorded them.", *gaps]

"""Deciding a dispute. A ruling moves results and balances, never stacks, so no count erases it."""

from collections import Counter
from collections.abc import Sequence

from games.core.errors import Refusal
from games.core.events import PotWon
from games.core.names import listed
from games.core.shares import apportion, share
from games.handfile.reading import BadLine, decode, read_file
from ledger.bank.club import Club
from ledger.bank.entries import ChipsRuled, HandRuled, Recalled
from ledger.bank.lookup import clean_note
from ledger.bank.posting import enter
from ledger.money import whole
from ledger.store.store import Store
from ledger.tables.hands import HandState, find_hand
from ledger.tables.replays import seat_of


def _finished(store: Store, hand: int) -> HandState:
    state = find_hand(store, hand)
    if state.live:
        raise Refusal(f"Hand {hand} is still in play. Finish it, or void it with `misdeal`.")
    if state.taken_back:
        raise Refusal(f"Every line of hand {hand} was taken back. `hands` lists those that stand.")
    return state


def _no_pot(hand: int) -> Refusal:
    return Refusal(f"Nobody took a pot in hand {hand}, so rule with --move FROM TO CHIPS.")


def award(store: Store, hand: int, names: Sequence[str], why: str) -> None:
    state, club = _finished(store, hand), store.get(Club)
    players = state.opened.players
    seats = {seat_of(club, state, name) for name in names}
    won = [event for event in state.hand.events if isinstance(event, PotWon)]
    if not (won and seats):
        raise _no_pot(hand) if seats else Refusal("Name who is awarded the hand.")
    winners = [players[seat] for seat in state.deal.seats if seat in seats]
    changes = Counter(share(sum(event.chips for event in won), winners))
    for event in won:
        changes[players[event.seat]] -= event.chips
    _rule(store, state, winners, changes, why)


def void(store: Store, hand: int, why: str) -> None:
    """Everyone gets back what the hand cost them. A carried pot that it emptied goes back as paid
    in. A pot that rides on keeps its chips, so all bear equally what it gained or lost."""
    state = _finished(store, hand)
    deal, players = state.deal, state.opened.players
    if deal.pot:
        growth = deal.pot - deal.opening.pot
        parts = share(abs(growth), [players[seat] for seat in deal.seats])
        changes = Counter({player: -n if growth > 0 else n for player, n in parts.items()})
    else:
        changes = Counter(apportion(deal.opening.pot, state.opened.standing.stakes))
    changes.subtract(dict(zip(players, deal.net, strict=True)))
    if not any(deal.net) or (deal.pot and not any(changes.values())):
        raise Refusal(
            f"Voiding hand {hand} would move no chips, so rule with --move FROM TO CHIPS."
        )
    _rule(store, state, [], changes, why)


def _rule(
    store: Store, state: HandState, winners: list[int], changes: Counter[int], why: str
) -> None:
    moved = {player: chips for player, chips in changes.items() if chips}
    why = clean_note(why, needed=True)
    enter(store, HandRuled(state.opened.night, state.number, tuple(winners), moved, why), "last")


def move(store: Store, hand: int, giver: str, taker: str, chips: int, why: str) -> None:
    night = _finished(store, hand).opened.night
    source, target = store.get(Club).find_all([giver, taker])
    why = clean_note(why, needed=True)
    enter(store, ChipsRuled(night, hand, source, target, whole(chips, "A ruling's chips"), why))


def recall(store: Store, hand: int, file: bytes, note: str) -> None:
    """Attach remembered cards to a hand. They stay apart from the record, and move nothing."""
    state, club, text = _finished(store, hand), store.get(Club), decode(file)
    real = state.hand.opening
    try:
        opening, _ = read_file(text, real.version)
    except BadLine as bad:
        raise Refusal(
            f"Line {bad.number}: {bad.refusal}" if bad.number else str(bad.refusal)
        ) from None
    players = [club.main(club.known_as(name) or 0) for name in opening.names]
    if opening.game != real.game or sorted(players) != sorted(map(club.main, state.opened.players)):
        raise Refusal(
            f"Hand {hand} was {real.game} with {listed(real.names)}, and this file is not. "
            f"`replay {hand} --file` prints one to start from."
        )
    if opening.version != real.version:
        raise Refusal(
            f"Hand {hand} was played by version {real.version} of the rules, and this file says "
            f"{opening.version}. Take out its `version` line."
        )
    enter(store, Recalled(state.opened.night, hand, text, clean_note(note)))

"""The entries of an ordinary night. Chips are whole numbers, and money is in its smallest unit."""

from collections.abc import Sequence

from games.core.errors import Refusal
from ledger import accounts
from ledger.bank.club import Club
from ledger.bank.corrections import saved_in
from ledger.bank.entries import (
    BoughtIn,
    CashedOut,
    CashedOutAsOne,
    Counted,
    CountedAsOne,
    Gave,
    Lent,
    Spent,
    TookOff,
    Wording,
)
from ledger.bank.entries.tournaments import Joined
from ledger.bank.lookup import clean_note, company, night_to_enter, people_of
from ledger.bank.night_state import Night
from ledger.bank.posting import Entry, enter, run_through, standing_entries
from ledger.bank.seats import at_tournaments, stand_up
from ledger.money import whole
from ledger.reasons import Reason
from ledger.store.store import Store


def buy_in(
    store: Store,
    names: str | Sequence[str] | None,
    chips: int | None = None,
    *,
    cash: bool = False,
    night: int | None = None,
    forgotten: bool = False,
) -> None:
    """Sell chips, by default the night's usual buy-in. None for `names` is everyone present.
    `forgotten` chips were handed over before the last count, so the stack stays as it is."""
    club, tonight = store.get(Club), night_to_enter(store, night)
    chips = whole(tonight.opened.buy_in if chips is None else chips, "A buy-in")
    if names is None:
        away = run_through(store, tonight)[0].away if tonight.open else {}
        # On a first night that named nobody, "everyone" can only mean everyone in the book.
        named = [*tonight.opened.regulars, *company(club, tonight)]
        present = people_of(club, named or list(club.people))
        players = [p for p in present if p not in away and not club.people[p].retired]
    else:
        players = club.find_all(names)
    if not players:
        raise Refusal("Nobody is at this night yet. Name who buys in.")
    for player in players:
        _check_may_buy(club, tonight, player)
        had = tonight.stack(player)
        gone = forgotten and player in run_through(store, tonight)[0].away
        bought = BoughtIn(tonight.number, _as_entered(club, tonight, player)[0], chips, cash)
        enter(store, bought, None if tonight.open else "first")
        if gone and tonight.open:
            leave(store, tonight, club.name(player), 0, cash=False)
        elif forgotten and tonight.open:
            count(store, club.name(player), had)


def _check_may_buy(club: Club, night: Night, player: int) -> None:
    if club.people[player].retired and night.open:
        raise Refusal(f"{club.name(player)} has retired. `player add` brings them back.")


def leave(store: Store, tonight: Night, name: str, chips: int | None, cash: bool) -> None:
    """Cash out someone who is going home, with the chips counted or else with their stack."""
    club = store.get(Club)
    # What a closed night forgot may be that someone came back, and left a second time.
    player = _still_there(store, tonight, name) if tonight.open else club.find(name)
    if chips is None and not tonight.open:
        raise Refusal(f"Night {tonight.number} is closed, so say how many chips {name} left with.")
    if chips is None and player not in people_of(club, tonight.players):
        raise Refusal(f"{club.name(player)} has no chips tonight. `buy-in` sells some.")
    taken = tonight.stack(player) if chips is None else whole(chips, "A cash-out", least=0)
    if tonight.open and player not in at_tournaments(store):
        stand_up(store, player)
    instead = 0 if tonight.open else sum(_left_at_closing(store, tonight, player).values())
    paid = max(0, min(_owed(store, tonight, player, taken, instead), club.box)) if cash else 0
    player, *others = _stacks_of(store, tonight, player)
    fields = tonight.number, player, taken, chips is not None, paid
    entry = CashedOutAsOne(*fields, others=tuple(others)) if others else CashedOut(*fields)
    enter(store, entry, None if tonight.open else "before-closing")


def take_off(store: Store, night: Night, name: str, chips: int | None, cash: bool) -> None:
    """Cash some of the chips of someone who plays on."""
    club = store.get(Club)
    player = _still_there(store, night, name) if night.open else club.find(name)
    if chips is None:
        raise Refusal(f"Say how many chips {club.name(player)} takes off the table.")
    _check_has(club, night, player, whole(chips, "A cash-out"), "take off")
    paid = max(0, min(_owed(store, night, player, chips), club.box)) if cash else 0
    enter(store, TookOff(night.number, _as_entered(club, night, player)[0], chips, paid))


def _check_has(club: Club, night: Night, player: int, chips: int, verb: str) -> None:
    if chips > night.stack(player) and night.open:
        raise Refusal(
            f"{club.name(player)} has only {night.stack(player):,}, so cannot {verb} {chips:,}. "
            "`buy-in` sells more, and `count` corrects a stack that is out of date."
        )


def _as_entered(club: Club, night: Night, player: int) -> list[int]:
    """The numbers that a night has someone under: in a closed night, those from before a merge."""
    then = [] if night.open else [p for p in night.players if club.main(p) == player]
    return then or [player]


def _left_at_closing(store: Store, night: Night, player: int) -> dict[int, int]:
    """The stacks that someone was cashed out at when a night closed, under each of their names."""
    closing = (t for t in run_through(store, night)[1] if t.why is Reason.CLOSING)
    stacks = {accounts.parts(t.source)[1]: t.amount for t in closing}
    return {p: chips for p, chips in stacks.items() if store.get(Club).main(p) == player}


def _stacks_of(store: Store, night: Night, player: int) -> list[int]:
    """The stacks that a count of this person replaces: one, unless names have been merged since."""
    left = {} if night.open else _left_at_closing(store, night, player)
    return list(left) or _as_entered(store.get(Club), night, player)[:1]


def _owed(store: Store, night: Night, player: int, taken: int, instead: int = 0) -> int:
    """What a night leaves someone owed once they have cashed these chips. On a closed night, the
    chips may take the place of others."""
    club = store.get(Club)
    now = club.by_player(club.money)[player]
    if not night.open:
        return min(taken * night.value, now + (taken - instead) * night.value)
    unpaid = club.by_player(club.money_tonight)[player]
    since = now - club.by_player(club.money_before)[player]
    # Tonight's payments go against older debts first, which the median of these three gives.
    return sorted((unpaid, since, now))[1] + taken * night.value


def count(store: Store, name: str, chips: int, *, night: int | None = None) -> None:
    """Record a count of real chips. What it differs from the stack by is unrecorded play."""
    tonight = night_to_enter(store, night)
    player, *others = _stacks_of(store, tonight, _still_there(store, tonight, name))
    fields = tonight.number, player, whole(chips, "A count", least=0)
    entry = CountedAsOne(*fields, others=tuple(others)) if others else Counted(*fields)
    enter(store, entry, None if tonight.open else "before-closing")


def departure(store: Store, night: Night, cash_out: int) -> int:
    """The cash-out with which someone really left. A buy-in that is remembered after they have gone
    comes with a cash-out of nothing, which only says that they took no more."""
    club, entries = store.get(Club), dict(standing_entries(store, night))
    leavers = {n: club.main(e.player) for n, e in entries.items() if isinstance(e, CashedOut)}
    for number in reversed(leavers):
        if number <= cash_out and leavers[number] == leavers.get(cash_out):
            after_buy_in = isinstance(store.get(Entry, max(number - 1, 1)).made, BoughtIn)
            together = after_buy_in and saved_in(store, number - 1) == saved_in(store, number)
            if not together or getattr(entries[number], "chips", 0) > 0:
                return number
    return cash_out


def _still_there(store: Store, night: Night, name: str) -> int:
    """Find a player, and refuse one who has cashed out."""
    club = store.get(Club)
    player = club.find(name)
    if night.stack(player) or (not night.open and _left_at_closing(store, night, player)):
        return player
    away = run_through(store, night)[0].away
    if left := max(away.get(p, 0) for p in _as_entered(club, night, player)):
        left = departure(store, night, left)
        cashed = dict(standing_entries(store, night))[left]
        back = ", and `buy-in` brings them back" if night.open else ""
        raise Refusal(
            f"{club.name(player)} has left already (entry {left}: "
            f"{cashed.tell(Wording(club, night.value))}). `fix {left} CHIPS` corrects that{back}."
        )
    return player


def give(
    store: Store, giver: str, taker: str, chips: int, *, note: str = "", night: int | None = None
) -> None:
    """Move chips from one stack to another: a side bet, or the pot of some other game."""
    club, tonight = store.get(Club), night_to_enter(store, night)
    source, target = club.find_all([giver, taker])
    _check_has(club, tonight, source, whole(chips, "A gift"), "give")
    enter(store, Gave(tonight.number, source, target, chips, clean_note(note)))


def lend(
    store: Store, giver: str, taker: str, chips: int, *, note: str = "", night: int | None = None
) -> None:
    """Move chips and the debt for them, as if the giver cashed them and the taker bought them."""
    club, tonight = store.get(Club), night_to_enter(store, night)
    both = club.find_all([giver, taker])
    source, target = (_as_entered(club, tonight, player)[0] for player in both)
    _check_has(club, tonight, source, whole(chips, "A loan"), "lend")
    _check_may_buy(club, tonight, target)
    enter(store, Lent(tonight.number, source, target, chips, clean_note(note)))


def everyone(store: Store, night: Night) -> list[int]:
    """The night's players, and those who came only for a tournament."""
    club, entries = store.get(Club), standing_entries(store, night)
    entrants = [made.player for _, made in entries if isinstance(made, Joined)]
    return company(club, night, entrants)


def expense(
    store: Store,
    name: str,
    amount: int,
    *,
    among: Sequence[str] = (),
    note: str = "",
    night: int | None = None,
) -> None:
    """Share what someone paid for among those named, or else all of the night's players."""
    club, tonight = store.get(Club), night_to_enter(store, night)
    player = club.find(name)
    sharers = club.find_all(among) or everyone(store, tonight)
    if not sharers:
        raise Refusal("Nobody is at this night yet. Name who shares it, with --for.")
    club.currency.checked(amount, "An expense")
    enter(store, Spent(tonight.number, player, amount, tuple(sharers), clean_note(note)))

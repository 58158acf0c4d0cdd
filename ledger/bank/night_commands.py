"""Opening and closing nights."""

import datetime
import re
from collections.abc import Mapping, Sequence

from msgspec import Struct

from games.core.errors import Refusal
from games.core.names import listed, name_key
from games.core.shares import share
from ledger.accounts import UNRECORDED
from ledger.bank import pots
from ledger.bank.club import Club, CurrencyChosen, NightTurned
from ledger.bank.entries import Released, Wording
from ledger.bank.lookup import buyers, company, find_night, night_to_enter, people_of
from ledger.bank.night_state import ColoursSet, Night, NightClosed, NightOpened
from ledger.bank.people import AddedPlayer, add_players
from ledger.bank.posting import enter, post_chips, run_through
from ledger.bank.pots import PotFate
from ledger.bank.seats import end_tables, tables_of
from ledger.bank.tally import Tally
from ledger.bank.teller import everyone
from ledger.money import Currency, whole
from ledger.store.store import Store


class OpenedNight(Struct):
    night: int
    date: datetime.date
    chip: int
    currency: str
    buy_in: int
    colours: dict[str, int]
    players: list[str]
    welcomes: list[AddedPlayer]


class CannotClose(Refusal):
    """Closing needs to be told more. The fields say what about."""

    def __init__(self, message: str, uncounted: list[str], pot: int, difference: int) -> None:
        super().__init__(message)
        self.uncounted = uncounted
        self.pot = pot
        self.difference = difference


def open_night(
    store: Store,
    names: Sequence[str] = (),
    *,
    chip: int | None = None,
    currency: str | None = None,
    buy_in: int | None = None,
    date: datetime.date | None = None,
    colours: Mapping[str, int] | None = None,
) -> OpenedNight:
    """Open a night. `chip` is a chip's worth in money. What is left out is as last time."""
    club = store.get(Club)
    if club.open:
        raise Refusal(f"Night {club.night} is still open. `night close` ends it.")
    if currency:
        _choose_currency(store, Currency.named(currency))
    last = store.get(Night, club.night) if club.night else Night(0)
    value = last.value if chip is None else chip
    club.currency.checked_chip(value)
    buy_in = whole((last.opened.buy_in or 100) if buy_in is None else buy_in, "A buy-in")
    welcomes = add_players(store, names)
    named = people_of(club, [club.find(welcome.name) for welcome in welcomes])
    regulars = [] if named else [p for p in everyone(store, last) if not club.people[p].retired]
    night, date = store.new(Night), date or store.clock().date()
    store.record(night, NightOpened(date, value, buy_in, tuple(named), tuple(regulars)))
    store.record(club, NightTurned(night.number, True))
    if colours or last.colours:
        set_colours(store, colours or last.colours)
    players = [club.name(player) for player in named or regulars]
    return OpenedNight(
        night.number, date, value, club.code, buy_in, night.colours, players, welcomes
    )


def _choose_currency(store: Store, currency: Currency) -> None:
    club = store.get(Club)
    if currency == club.currency:
        return
    if club.money_has_moved:
        raise Refusal(
            f"This book is kept in {club.code}. For {currency.code}, start another with --book."
        )
    store.record(club, CurrencyChosen(currency.code))


def set_colours(store: Store, colours: Mapping[str, int]) -> None:
    """Say how many chips each colour stands for, so that stacks can be counted by colour."""
    for colour, chips in colours.items():
        if not re.fullmatch(r"[^\W\d_]{1,20}", colour):
            raise Refusal(f"A colour is one word of letters, such as red, not {colour!r}.")
        whole(chips, f"The worth of {colour}")
    store.record(night_to_enter(store), ColoursSet({name_key(c): n for c, n in colours.items()}))


def close_night(
    store: Store,
    *,
    pot: PotFate | None = None,
    difference: str | None = None,
    as_booked: bool = False,
) -> None:
    """Cash out those who are left. `difference` is hold, share or someone's name."""
    club = store.get(Club)
    if not club.open:
        raise Refusal("No night is open. `night resolve` gives out what a closed one left over.")
    night = store.get(Night, club.night)
    _check_ready(store, night, pot, difference, as_booked)
    end_tables(store)
    tally = Tally(night.number, night.chips)
    store.record(night, NightClosed())
    post_chips(store, night, tally.make(tally.close()))
    store.record(club, NightTurned(night.number, False))
    _resolve(store, night, pot, difference)


def _check_ready(
    store: Store, night: Night, fate: PotFate | None, difference: str | None, as_booked: bool
) -> None:
    club = store.get(Club)
    say, tally = Wording(club, night.value), run_through(store, night)[0]
    tables = tables_of(store, night)
    problems = [table.unfinished() for table in tables if table.live]
    playing = bool(problems)
    uncounted = [
        club.name(player)
        for player in company(club, night)
        if tally.real and not as_booked and (night.bought(player) or night.stack(player))
        if player not in tally.counted and player not in tally.away
    ]
    if uncounted:
        problems.append(
            f"Not yet counted: {listed(uncounted)}. Use `count` or `cash-out` with a number, "
            "or --as-booked to take the stacks as they stand."
        )
    pot = 0 if fate else sum(night.pot(table.number) for table in tables if not table.live)
    if pot:
        problems.append(f"The pot still holds {say.chips(pot)}. Use --pot carry, refund or split.")
    gap = 0 if difference else night.difference
    if gap:
        problems.append(
            f"The count is {say.chips(abs(gap))} {'short' if gap > 0 else 'over'}"
            f"{' so far' if uncounted else ''}. Use --difference hold, share or a NAME."
        )
    message = "\n".join([f"Night {night.number} cannot close yet.", *(f"- {p}" for p in problems)])
    if problems:
        raise Refusal(message) if playing else CannotClose(message, uncounted, pot, gap)


def resolve_night(
    store: Store, night: int, *, pot: PotFate | None = None, difference: str | None = None
) -> None:
    """Release the pot or the difference that a closed night left held."""
    closed = find_night(store, night)
    if closed.open:
        raise Refusal(f"Night {night} is still open. `night close` takes the same choices.")
    say = Wording(store.get(Club), closed.value)
    held: list[tuple[str | None, str]] = []
    if pots.left_by(store, closed):
        held.append((pot, "a pot (--pot refund or split)"))
    if closed.difference:
        gap = f"{say.chips(abs(closed.difference))} {'short' if closed.difference > 0 else 'over'}"
        held.append((difference, f"a difference of {gap} (--difference share or a NAME)"))
    if not any(choice for choice, _ in held):
        raise Refusal(f"Night {night} holds {listed(what for _, what in held) or 'nothing'}.")
    _resolve(store, closed, pot, difference)


def _resolve(store: Store, night: Night, pot: PotFate | None, difference: str | None) -> None:
    club = store.get(Club)
    if pot not in (None, "carry", "refund", "split"):
        raise Refusal(f"A pot can be carried, refunded or split: say one of those, not {pot!r}.")
    if pot:
        pots.settle_pots(store, night, pot)
    if difference is None or name_key(difference) == "hold":
        return
    everyone = buyers(club, night) or people_of(club, night.players)
    among = everyone if name_key(difference) == "share" else [club.find(difference)]
    if night.difference:
        enter(store, Released(night.number, UNRECORDED, share(night.difference, among)))

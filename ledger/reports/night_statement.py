"""The one statement of a night, which the summary, the page and the phones all draw.

It is worked out from the night's entries and transfers, and loads no read model. A new kind of
entry shows in it as it is: by its own sentence, and its money by the `why` of its transfers.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from ledger import accounts
from ledger.accounts import Kind
from ledger.bank.club import Club, MoneyMoved, PlayerAliased
from ledger.bank.entries import BoughtIn, Corrected, Lent, Paid, Spent
from ledger.bank.entry_state import EntryState, entry_state
from ledger.bank.lookup import find_night
from ledger.bank.night_money import NightMoney, money_of_night
from ledger.bank.night_state import Night
from ledger.bank.posting import Entry, root_of, run_through, standing_entries
from ledger.bank.settlement import PaymentDue, Settlement, settle, settle_night
from ledger.bank.status import PlayerStatus, Status, status
from ledger.reasons import Reason, read_why
from ledger.reports.changes import Change, changes_among
from ledger.store.store import Store
from ledger.tournaments.views import TournamentStatus, tournaments

# `result` is part of the night's result, `night` is the rest of its money, and `other` leads on
# from there to the balance.
ItemPart = Literal["result", "night", "other"]
CARDS = "cards"
# What chips are worth as they are bought, passed on and cashed. It adds up to the result at cards.
_CHIPS = {Reason.BUY_IN, Reason.CASH_OUT, Reason.CLOSING, Reason.GIVE, Reason.MERGE}
_CHIPS |= {Reason.LENT, Reason.BORROWED}
_RESULT = {Reason.RULING, Reason.DIFFERENCE_SHARE, Reason.POT_SHARE}
_WORDS = {Reason.RULING: "rulings", Reason.CASH_PAID_OUT: "cash taken out"}


class Item(Struct):
    """Money. An `amount` adds to what is owed to the player."""

    part: ItemPart
    what: str
    amount: int


class PlayerStatement(Struct):
    """From cards to payment. `items` add up to `balance`, which is what this player is owed over
    all nights, and those that are not `other` to `tonight`. `net` is what `chips.result` is worth,
    and `buy_ins` are chips, bought or borrowed.
    Someone who only paid or shared an expense has not `played`.
    `tournaments` is what they won or lost in those, if they entered one."""

    name: str
    played: bool
    chips: PlayerStatus
    buy_ins: list[int]
    net: int
    items: list[Item]
    tonight: int
    balance: int
    # Whether they have cashed out for good, and whether their stack is known from a count.
    left: bool = False
    counted: bool = False
    tournaments: int | None = None

    @property
    def won(self) -> int:
        """Money won at cards and in tournaments together."""
        return self.net + (self.tournaments or 0)


class NightStatement(Struct):
    """`players` has the biggest winner first. `in_chips` is false for an imported night, whose
    units are only money. `entries` are as they now stand, and `payments` are those among them that
    settle up. `debts` are this night's alone, before any payment, and `plan` settles all nights as
    of `time`. Unless it is `final`, chips are in play, so that the plan should not be paid yet.
    `due` is what can be paid now: the final plan, or else what those who have left settle with
    the box."""

    night: Status
    in_chips: bool
    players: list[PlayerStatement]
    entries: list[EntryState]
    payments: list[EntryState]
    changes: list[Change]
    debts: Settlement
    plan: Settlement
    final: bool
    time: str
    tournaments: list[TournamentStatus]
    due: list[PaymentDue]

    def changes_in_brief(self) -> list[str]:
        """A line for each change that stands. Of one that was itself fixed, the fix says it all."""
        standing = (c for c in self.changes if c.stands and (c.kind == "fix" or not c.was))
        return ["Late entry: " * (c.kind == "late entry") + c.what for c in standing]


def night_statement(store: Store, night: int | None = None) -> NightStatement:
    """The whole story of a night, from cards to payment: that one, or else tonight or the last."""
    found = find_night(store, night)
    figures, money, plan = status(store, found.number), money_of_night(store, found), settle(store)
    numbers = _entries(store, found, money)
    made = {
        n: entry for n in numbers if not isinstance(entry := store.get(Entry, n).made, Corrected)
    }
    entries = [entry_state(store, number) for number in made]
    payments = [state for state in entries if isinstance(made[state.entry], Paid)]
    held = [each for each in tournaments(store, found.number) if each.stage != "cancelled"]
    entrants = [name for each in held for name in each.players]
    players = _players(store, found, figures, money, [each.entry for each in payments], entrants)
    for player in players:
        own = [(each.open, each.players[n]) for each in held if (n := player.name) in each.players]
        player.tournaments = sum(-p.paid if live else p.net for live, p in own) if own else None
    if held:
        players.sort(key=lambda player: -player.won)
    final = not (found.open or plan.in_play)
    return NightStatement(
        night=figures,
        in_chips=not (figures.imported and figures.chip),
        players=players,
        entries=entries,
        payments=payments,
        changes=list(changes_among(store, numbers, found.number)),
        debts=settle_night(store, found, money),
        plan=plan,
        final=final,
        time=store.clock().isoformat("T", "seconds"),
        tournaments=held,
        due=plan.payments if final else _due_early(store, found, players, held),
    )


def _due_early(
    store: Store, night: Night, players: list[PlayerStatement], held: list[TournamentStatus]
) -> list[PaymentDue]:
    """What those who have left can settle with the box now. Anyone in a running tournament waits,
    since they may yet be paid a prize or a bounty."""
    waiting = {name for each in held if each.open for name in each.players}
    gone = {player.name for player in players if player.left and night.open} - waiting
    payments = settle(store, "box").payments if gone else []
    return [due for due in payments if (due.payer or due.payee) in gone]


def _entries(store: Store, night: Night, money: NightMoney) -> list[int]:
    """The night's own entries, payments made before the next night, later merges of its players,
    and the corrections of all these."""
    everything = range(1, store.count(Entry) + 1)

    def before(position: int) -> int:
        return bisect_left(everything, position, key=lambda n: store.stamp(Entry(n)).position)

    between = everything[before(money.span.start) : before(money.span.stop)]
    numbers = {mark for mark in night.timeline if isinstance(mark, int)}
    loose = (store.get(Entry, number) for number in between)
    roots = [e for e in loose if not (list(e.made.nights) or isinstance(e.made, Corrected))]
    for position, event in money.later:
        if isinstance(event, PlayerAliased) and {event.player, event.into} & set(night.players):
            roots.append(root_of(store, store.get(Entry, before(position))))
    for root in roots:
        numbers |= {root.number, *(correction.by for correction in root.corrections)}
    return sorted(numbers)


def _players(
    store: Store,
    night: Night,
    figures: Status,
    money: NightMoney,
    payments: list[int],
    entrants: list[str],
) -> list[PlayerStatement]:
    club, value = store.get(Club), night.value
    sums: dict[str, Counter[tuple[ItemPart, str]]] = {name: Counter() for name in figures.players}
    for name, line in figures.players.items():
        sums[name]["result", CARDS] = line.stack * value
        sums[name]["night", "chips still in play"] = -line.stack * value
    for player, part, what, amount in _amounts(store, money.moves, payments):
        sums.setdefault(club.name(player), Counter())[part, what] += amount
    # A free tournament moves no money.
    sums |= {name: Counter() for name in entrants if name not in sums}
    buy_ins: dict[str, list[int]] = {}
    for _, entry in standing_entries(store, night):
        if isinstance(entry, BoughtIn):
            buy_ins.setdefault(club.name(entry.player), []).append(entry.chips)
        elif isinstance(entry, Lent):
            buy_ins.setdefault(club.name(entry.taker), []).append(entry.chips)
    balances = {club.name(player): n for player, n in club.by_player(club.money).items()}
    rest = "earlier nights" if night.number == club.night else "other nights"
    tally = run_through(store, night)[0]
    away, counted = (
        {club.name(p) for p in each if club.main(p) == p} for each in (tally.away, tally.counted)
    )
    players = []
    for name, amounts in sums.items():
        amounts["other", rest] += balances[name] - amounts.total()
        items = [Item(part, what, amount) for (part, what), amount in amounts.items() if amount]
        # Earlier debts are told before the payments that settle them.
        items.sort(
            key=lambda item: (item.part != "result", item.part == "other", item.what != rest)
        )
        line, played = figures.players.get(name, PlayerStatus()), name in figures.players
        own = sum(item.amount for item in items if item.part != "other")
        if played or name in entrants or any(item.what != rest for item in items):
            story = line, buy_ins.get(name, []), line.result * value, items, own, balances[name]
            players.append(PlayerStatement(name, played, *story, name in away, name in counted))
    return sorted(players, key=lambda player: (not player.played, -player.chips.result))


def _amounts(
    store: Store, moves: list[MoneyMoved], payments: list[int]
) -> Iterator[tuple[int, ItemPart, str, int]]:
    """Each player's side of the night's transfers and of these payments."""
    club = store.get(Club)
    for moved in moves:
        part, what = _label(store, moved)
        for account, amount in ((moved.source, -moved.amount), (moved.target, moved.amount)):
            kind, player = accounts.parts(account)
            if kind is Kind.BALANCE:
                yield player, part, what, amount
    for number in payments:
        if isinstance(paid := store.get(Entry, number).standing(), Paid):
            payer, payee = (club.name(p) if p else "the box" for p in (paid.payer, paid.payee))
            if paid.payer:
                yield paid.payer, "other", f"paid to {payee}", paid.amount
            if paid.payee:
                yield paid.payee, "other", f"had from {payer}", -paid.amount


def _label(store: Store, moved: MoneyMoved) -> tuple[ItemPart, str]:
    reason, corrects, words = read_why(moved.why)
    if reason in _CHIPS:
        return "result", CARDS
    if reason is Reason.EXPENSE:
        spent = store.get(Entry, corrects or moved.entry).made
        assert isinstance(spent, Spent)
        return "night", spent.note or f"{store.get(Club).name(spent.player)}'s expense"
    # Less than a chip's worth, left from a carried pot, is in no result.
    result = reason in _RESULT and moved.entry
    return "result" if result else "night", _WORDS.get(reason, words)

"""Booking entries and transfers.

A night's accounts are what its timeline adds up to. An entry that goes last just takes one more
step. A correction or a forgotten entry changes the past, so the timeline is run before and after
and the difference is posted: that is why a count absorbs a mistake that was made before it.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from msgspec.structs import replace

from games.core.errors import Refusal
from games.core.facts import Fact
from ledger import accounts
from ledger.accounts import UNRECORDED, Account, Kind, Transfer
from ledger.bank.club import Club, MoneyMoved
from ledger.bank.entries import (
    BoughtIn,
    CashedOut,
    Corrected,
    CorrectionNoted,
    Entered,
    Imported,
)
from ledger.bank.lookup import check_not_cancelled
from ledger.bank.night_state import ChipsMoved, EntryBooked, Night, Place, Play
from ledger.bank.tally import Tally
from ledger.reasons import Reason
from ledger.store.aggregate import Aggregate
from ledger.store.store import Store

# The timeline keeps what play did to each stack, but not at which table.
_ANY_POT = accounts.pot(0)


class Entry(Aggregate):
    """An entry as it was made, and its corrections."""

    kind = "entry"
    # They are small, and a correction goes through all of its night's.
    remembered = 10_000

    made: Entered = Entered(0)
    corrections: list[CorrectionNoted] = []

    def apply(self, event: Fact) -> None:
        if isinstance(event, CorrectionNoted):
            self.corrections.append(event)
        else:
            assert isinstance(event, Entered)
            self.made = event

    def voided(self) -> dict[int, int]:
        """Which of this entry and its corrections are void, and by which entry."""
        void: dict[int, int] = {}
        for correction in reversed(self.corrections):
            if correction.amount is None and correction.by not in void:
                void[correction.entry] = correction.by
        return void

    def standing(self) -> Entered | None:
        """The entry as its corrections leave it."""
        if not self.corrections:
            return self.made
        void = self.voided()
        if self.number in void:
            return None
        fixes = [c.amount for c in self.corrections if c.amount is not None and c.by not in void]
        return self.made.fixed(fixes[-1]) if fixes else self.made

    def before(self, number: int) -> Entered | None:
        """How this stood just before another entry was made."""
        known = [correction for correction in self.corrections if correction.by < number]
        return replace(self, corrections=known).standing() if self.number < number else None


def root_of(store: Store, entry: Entry) -> Entry:
    return store.get(Entry, entry.made.root) if isinstance(entry.made, Corrected) else entry


def standing_entries(store: Store, night: Night) -> Iterator[tuple[int, Entered]]:
    for mark in night.timeline:
        if isinstance(mark, int) and (entry := store.get(Entry, mark).standing()):
            yield mark, entry


def run_through(store: Store, night: Night) -> tuple[Tally, list[Transfer]]:
    """Where the night's timeline leads, and the transfers that its entries make on the way."""
    tally = Tally(night.number)
    return tally, [transfer for _, made in walk(store, night, tally) for transfer in made]


def walk(
    store: Store, night: Night, tally: Tally
) -> Iterator[tuple[int | Play | None, list[Transfer]]]:
    """Take a tally along the timeline, giving each mark with the transfers that it now makes."""
    entries = {mark: store.get(Entry, mark) for mark in night.timeline if isinstance(mark, int)}
    too_late = _changed_too_late(night, list(entries.values()))
    for mark in night.timeline:
        made = []
        if isinstance(mark, Play):
            for top_up in mark.top_ups if night.drops_needless_top_ups else ():
                made += tally.make(tally.reconsider(top_up))
            tally.make(
                Transfer(_ANY_POT, accounts.stack(p), n, Reason.PLAY) for p, n in mark.net.items()
            )
            tally.real |= bool(mark.real)
            tally.counted -= set(mark.real)
            for player in (*mark.net, *mark.real):
                tally.arrive(player)
        elif mark is None:
            made += tally.make(tally.close())
        else:
            if entry := entries[mark].standing():
                tally.entry = mark
                made += tally.make(entry.chip_transfers(tally))
            if mark in too_late:
                made += tally.make(too_late[mark])
        yield mark, made


def _changed_too_late(night: Night, entries: list[Entry]) -> dict[int, list[Transfer]]:
    """By entry, the transfers that make unrecorded play of whatever a buy-in has changed by since
    its buyer left or the night closed. What they left with stays as it was."""
    left: dict[int, int] = {}
    changes = {}
    for entry in reversed(entries):
        if isinstance(entry.made, CashedOut) and entry.standing():
            left[entry.made.player] = entry.number
        elif isinstance(entry.made, BoughtIn):
            player = entry.made.player
            since = left.get(player, night.closed_before)
            if since and (entry.corrections or entry.number >= since):
                now, then = entry.standing(), entry.before(since)
                gap = getattr(now, "chips", 0) - getattr(then, "chips", 0)
                stack = accounts.stack(player)
                changes[entry.number] = [Transfer(stack, UNRECORDED, gap, Reason.UNRECORDED_PLAY)]
    return changes


def net_transfers(
    before: Iterable[Transfer], after: Iterable[Transfer], prefix: str = ""
) -> list[Transfer]:
    """The transfers that turn the one lot into the other, each with `prefix` before its `why`."""
    net: Counter[tuple[Account, Account, str]] = Counter()
    for sign, transfers in ((-1, before), (1, after)):
        for source, target, amount, why in transfers:
            if source < target:
                net[source, target, why] += sign * amount
            elif source > target:
                net[target, source, why] -= sign * amount
    return [Transfer(s, t, n, prefix + why).forwards() for (s, t, why), n in net.items() if n]


@contextmanager
def rewriting(store: Store, nights: Iterable[int], entry: int, prefix: str = "") -> Iterator[None]:
    """Post whatever the changes made inside do to these nights."""
    before = {n: run_through(store, store.get(Night, n))[1] for n in nights}
    yield
    for number, old in before.items():
        night = store.get(Night, number)
        changes = net_transfers(old, run_through(store, night)[1], prefix)
        # Chips come into a stack before any leave it, so that its history never dips below zero.
        changes.sort(key=lambda t: _is_stack(t.source) - _is_stack(t.target))
        post_chips(store, night, changes, entry=entry)
        if any(night.pot(table) < 0 for table in night.tables):
            raise Refusal("That pot has been given out again since. Void the later entry first.")


def _is_stack(account: Account) -> bool:
    return accounts.kind_of(account) is Kind.STACK


def post_chips(
    store: Store, night: Night, transfers: Iterable[Transfer], entry: int = 0, hand: int = 0
) -> None:
    """Move chips, and with them the money that they are worth. In a night that was imported as
    paid, whatever that would put into or take out of the night's money was settled at the time."""
    own, paid = accounts.night_money(night.number), was_paid(store, night)
    settled: list[Transfer] = []
    for source, target, chips, why in transfers:
        store.record(night, ChipsMoved(source, target, chips, why, hand, entry))
        if night.value and not hand:
            payer, payee = (accounts.money_account(end, night.number) for end in (source, target))
            worth = chips * night.value
            post_money(store, [Transfer(payer, payee, worth, why)], night.number, entry)
            if paid and own in (payer, payee):
                settled.append(Transfer(payee, payer, worth, Reason.ALREADY_PAID))
    post_money(store, net_transfers((), settled), night.number, entry)


def was_paid(store: Store, night: Night) -> bool:
    """Whether a night was imported as paid, and so has nothing to do with today's box."""
    made = store.get(Entry, night.opened.imported).made if night.opened.imported else None
    return isinstance(made, Imported) and made.settled


def post_money(store: Store, transfers: Iterable[Transfer], night: int, entry: int = 0) -> None:
    club = store.get(Club)
    for transfer in transfers:
        if transfer.amount and transfer.source != transfer.target:
            store.record(club, MoneyMoved(*transfer.forwards(), night, entry))


def chip_value(store: Store, entered: Entered) -> int:
    return next((store.get(Night, night).value for night in entered.nights), 0)


def enter(store: Store, entered: Entered, place: Place | None = None) -> int:
    """Book an entry and give its number. With a `place`, it may depend on the whole night."""
    check_not_cancelled(store, entered.night)
    cash = list(entered.cash_transfers(chip_value(store, entered)))
    boxed = any(t.amount and accounts.BOX in (t.source, t.target) for t in cash)
    if boxed and entered.night and was_paid(store, store.get(Night, entered.night)):
        raise Refusal(
            f"Night {entered.night} was imported as paid, so it has no part in today's box. "
            "Leave out --cash."
        )
    entry = store.new(Entry)
    store.record(entry, entered)
    for number in entered.nights:
        night = store.get(Night, number)
        if place is None and night.open:
            tally = Tally(number, night.chips)
            store.record(night, EntryBooked(entry.number))
            post_chips(store, night, tally.make(entered.chip_transfers(tally)), entry.number)
        else:
            booked = EntryBooked(entry.number, "last" if night.open else place or "last")
            with rewriting(store, [number], entry.number):
                store.record(night, booked)
    post_money(store, cash, entered.night, entry.number)
    return entry.number

"""Who pays whom, over all nights or for one."""

from collections import Counter

from msgspec import Struct, field

from games.core.errors import Refusal
from games.core.names import name_key
from ledger import accounts
from ledger.accounts import THE_BOX, Balances, Kind
from ledger.bank.club import Club, PlanKept
from ledger.bank.entries import Paid
from ledger.bank.fewest_payments import Debt, fewest
from ledger.bank.lookup import find_night
from ledger.bank.night_money import NightMoney, money_of_night
from ledger.bank.night_state import Night
from ledger.bank.posting import Entry, enter
from ledger.store.store import Store

# Money that is nobody's yet.
_KEPT = Kind.NIGHT, Kind.CARRIED, Kind.PRIZE_POOL


class PaymentDue(Struct):
    """A payment to make. None is the cash box."""

    payer: str | None = field(name="from")
    payee: str | None = field(name="to")
    amount: int


class Settlement(Struct):
    """Money. A balance is what is owed to that person, and balances + held + in_play = box.
    `waiting` is what the payments leave owed, because more chips were cashed than were bought.
    `remainders` are the balances that rounded payments leave. `reopened` are the tournaments
    that a correction has left running while no night is open."""

    currency: str
    balances: dict[str, int]
    box: int
    held: int
    in_play: int
    payments: list[PaymentDue]
    fewest: bool
    waiting: dict[str, int] = {}
    remainders: dict[str, int] = {}
    reopened: list[int] = []


def _parties(club: Club, money: Balances) -> dict[int, int]:
    balances = {player: owed for player, owed in club.by_player(money).items() if owed}
    total = sum(balances.values())
    return balances | {THE_BOX: -total} if total else balances


def _rounded(parties: dict[int, int], unit: int) -> dict[int, int]:
    """As much of each balance as can be settled in multiples, with nobody paying or getting more
    than is due. What the other side cannot match is spread over those who would wait for least."""
    whole = {
        who: abs(owed) // unit * (unit if owed > 0 else -unit) for who, owed in parties.items()
    }
    while extra := sum(whole.values()):
        side = (who for who in whole if whole[who] * extra > 0)
        whole[min(side, key=lambda p: abs(parties[p] - whole[p]))] -= unit if extra > 0 else -unit
    return {who: owed for who, owed in whole.items() if owed}


def _plan(club: Club, parties: dict[int, int]) -> tuple[list[Debt], bool]:
    """The plan that people have begun to pay, if it still settles everything; else a new one."""
    settles: Counter[int] = Counter()
    for payer, payee, amount in club.plan:
        settles.update({payer: -amount, payee: amount})
    payments, exact = fewest(parties)
    if {who: amount for who, amount in settles.items() if amount} == parties:
        return list(club.plan), exact and len(club.plan) == len(payments)
    return payments, exact


def _affordable(payments: list[Debt], cash: int) -> tuple[list[Debt], dict[int, int]]:
    """Cut the box's payments, the largest first, to the cash that it has or is about to be paid.
    Gives the payments that are left, and who must wait for how much."""
    short = sum(n * ((payer == THE_BOX) - (payee == THE_BOX)) for payer, payee, n in payments)
    short -= max(cash, 0)
    waiting: dict[int, int] = {}
    for payer, payee, amount in sorted(payments, key=lambda payment: -payment[2]):
        if payer == THE_BOX and short > 0:
            waiting[payee] = min(short, amount)
            short -= amount
    cut = ((a, b, n - waiting.get(b, 0) * (a == THE_BOX)) for a, b, n in payments)
    return [payment for payment in cut if payment[2]], waiting


def _party(club: Club, name: str | None) -> int:
    return THE_BOX if name is None or name_key(name) == "box" else club.find(name)


def settle(
    store: Store,
    via: str | None = None,
    only: str | None = None,
    *,
    night: int | None = None,
    round_to: int = 1,
) -> Settlement:
    """The balances, and the payments that would settle them: all through `via`, `only` one
    person's, and in multiples of `round_to`. A `night`'s own debts take no account of payments."""
    club = store.get(Club)
    club.currency.checked(round_to, "The amount to round to")
    if night is None:
        return _settle(club, club.money, club.night if club.open else 0, via, only, round_to)
    found = find_night(store, night)
    return settle_night(store, found, money_of_night(store, found), via, only, round_to)


def settle_night(
    store: Store,
    night: Night,
    money: NightMoney,
    via: str | None = None,
    only: str | None = None,
    unit: int = 1,
) -> Settlement:
    club = store.get(Club)
    plan = _settle(club, money.balances(), night.number if night.open else 0, via, only, unit)
    there = {club.name(player) for player in night.players}
    plan.balances = {name: n for name, n in plan.balances.items() if n or name in there}
    return plan


def _settle(
    club: Club, money: Balances, open_night: int, via: str | None, only: str | None, unit: int
) -> Settlement:
    owed = _parties(club, money)
    parties, box = _rounded(owed, unit), -money.get(accounts.BOX, 0)
    if only and open_night:
        # The others' figures are not final, so an early leaver settles with the box.
        via = via or "box"
    if via is None:
        payments, exact = _plan(club, parties)
    else:
        banker, exact = _party(club, via), False
        others = sorted((n, who) for who, n in parties.items() if who != banker)
        payments = [(who, banker, -n) if n < 0 else (banker, who, n) for n, who in others]
    # A pot that was carried into a night brought its cash from an earlier one.
    cash = box - min(money.get(accounts.CARRIED, 0), 0)
    payments, waiting = _affordable(payments, cash // unit * unit)
    left = {who: n - parties.get(who, 0) for who, n in owed.items() if who != THE_BOX}
    if only:
        player = club.find(only)
        payments = [payment for payment in payments if player in payment[:2]]
        waiting, left = ({p: n for p, n in each.items() if p == player} for each in (waiting, left))
    balances = club.by_player(money)
    in_play = money.get(accounts.night_money(open_night), 0)
    in_play += sum(accounts.of_kind(money, Kind.PRIZE_POOL).values())

    def name(who: int) -> str | None:
        return club.name(who) if who else None

    return Settlement(
        currency=club.code,
        balances={club.name(p): n for p, n in balances.items() if n or not club.people[p].retired},
        box=box,
        held=sum(n for a, n in money.items() if accounts.kind_of(a) in _KEPT) - in_play,
        in_play=in_play,
        payments=[PaymentDue(name(payer), name(payee), n) for payer, payee, n in payments],
        fewest=exact,
        waiting={club.name(who): amount for who, amount in waiting.items()},
        remainders={club.name(who): amount for who, amount in left.items() if amount},
        reopened=[] if club.open else sorted(club.prize_pools),
    )


def paid(store: Store, payer: str, payee: str) -> int:
    """All that one side has ever paid the other, in the payments that stand."""
    club = store.get(Club)
    ends = _party(club, payer), _party(club, payee)
    return sum(
        made.amount
        for number, _ in store.search(Paid, Entry)
        if isinstance(made := store.get(Entry, number).standing(), Paid)
        if (club.main(made.payer), club.main(made.payee)) == ends
    )


def pay_all(store: Store, via: str | None = None, *, round_to: int = 1) -> None:
    """Record every payment of the plan that `settle` gives."""
    club = store.get(Club)
    # What the box is paid comes first, so that it never pays what it does not have.
    for due in sorted(settle(store, via, round_to=round_to).payments, key=lambda d: not d.payer):
        payer, payee = (club.find(name) if name else THE_BOX for name in (due.payer, due.payee))
        enter(store, Paid(0, payer, payee, due.amount))


def pay(store: Store, payer: str | None, payee: str | None, amount: int) -> None:
    """Record a payment, whole or in part. The cash box is `box` or, as in a `PaymentDue`, None."""
    club = store.get(Club)
    ends = _party(club, payer), _party(club, payee)
    if ends[0] == ends[1]:
        raise Refusal("A payment needs two different sides. Say who paid, and then whom.")
    club.currency.checked(amount, "A payment")
    plan = {
        (source, target): due for source, target, due in _plan(club, _parties(club, club.money))[0]
    }
    enter(store, Paid(0, *ends, amount))
    if plan.get(ends, 0) >= amount:
        plan[ends] -= amount
        store.record(club, PlanKept(tuple((*line, due) for line, due in plan.items() if due)))

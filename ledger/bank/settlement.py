"""Who pays whom, over all nights."""

from collections import Counter

from msgspec import Struct, field

from games.core.errors import Refusal
from games.core.names import name_key
from ledger import accounts
from ledger.accounts import THE_BOX, Kind
from ledger.bank.club import Club, PlanKept
from ledger.bank.entries import Paid
from ledger.bank.fewest_payments import Payment, fewest
from ledger.bank.posting import enter
from ledger.store.store import Store


class PaymentDue(Struct):
    """A payment to make. None is the cash box."""

    payer: str | None = field(name="from")
    payee: str | None = field(name="to")
    amount: int


class Settlement(Struct):
    """Money. A balance is what is owed to that person, and balances + held + in_play = box.
    `waiting` is what the payments leave owed, because more chips were cashed than were bought."""

    currency: str
    balances: dict[str, int]
    box: int
    held: int
    in_play: int
    payments: list[PaymentDue]
    fewest: bool
    waiting: dict[str, int] = {}


def _parties(club: Club) -> dict[int, int]:
    balances = {player: owed for player, owed in club.by_player(club.money).items() if owed}
    total = sum(balances.values())
    return balances | {THE_BOX: -total} if total else balances


def _plan(club: Club) -> tuple[list[Payment], bool]:
    """The plan that people have begun to pay, if it still settles everything; else a new one."""
    parties = _parties(club)
    settles: Counter[int] = Counter()
    for payer, payee, amount in club.plan:
        settles.update({payer: -amount, payee: amount})
    payments, exact = fewest(parties)
    if {who: amount for who, amount in settles.items() if amount} == parties:
        return list(club.plan), exact and len(club.plan) == len(payments)
    return payments, exact


def _affordable(payments: list[Payment], cash: int) -> tuple[list[Payment], dict[int, int]]:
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


def _party(club: Club, name: str) -> int:
    return THE_BOX if name_key(name) == "box" else club.find(name)


def settle(store: Store, via: str | None = None, only: str | None = None) -> Settlement:
    """The balances, and the payments that would settle them: all through `via`, and `only` one
    person's, if those are given."""
    club = store.get(Club)
    if only and club.open:
        # The others' figures are not final, so an early leaver settles with the box.
        via = via or "box"
    if via is None:
        payments, exact = _plan(club)
    else:
        banker, exact = _party(club, via), False
        others = sorted((owed, who) for who, owed in _parties(club).items() if who != banker)
        payments = [(who, banker, -n) if n < 0 else (banker, who, n) for n, who in others]
    payments, waiting = _affordable(payments, club.box)
    if only:
        player = club.find(only)
        payments = [payment for payment in payments if player in payment[:2]]
        waiting = {who: amount for who, amount in waiting.items() if who == player}
    balances = club.by_player(club.money)
    in_play = club.money.get(accounts.night_money(club.night), 0) if club.open else 0
    kept = sum(
        n for a, n in club.money.items() if accounts.kind_of(a) in (Kind.NIGHT, Kind.CARRIED)
    )

    def name(who: int) -> str | None:
        return club.name(who) if who else None

    return Settlement(
        currency=club.code,
        balances={club.name(p): n for p, n in balances.items() if n or not club.people[p].retired},
        box=club.box,
        held=kept - in_play,
        in_play=in_play,
        payments=[
            PaymentDue(name(payer), name(payee), amount) for payer, payee, amount in payments
        ],
        fewest=exact,
        waiting={club.name(who): amount for who, amount in waiting.items()},
    )


def pay(store: Store, payer: str, payee: str, amount: int) -> None:
    """Record a payment, whole or in part. `box` names the cash box."""
    club = store.get(Club)
    ends = _party(club, payer), _party(club, payee)
    if ends[0] == ends[1]:
        raise Refusal("A payment needs two different sides. Say who paid, and then whom.")
    club.currency.checked(amount, "A payment")
    plan = {(source, target): due for source, target, due in _plan(club)[0]}
    enter(store, Paid(0, *ends, amount))
    if plan.get(ends, 0) >= amount:
        plan[ends] -= amount
        store.record(club, PlanKept(tuple((*line, due) for line, due in plan.items() if due)))

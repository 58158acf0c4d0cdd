"""The statement of a night, put into words for the phones and the television."""

from functools import lru_cache
from typing import Any

from cli.web import offers
from cli.web.requests import Requests
from games.core.names import counted
from ledger import Book, NightStatement, PaymentDue, PlayerStatement

ENTRIES = 300


@lru_cache(maxsize=1)
def _statement(book: Book, _position: int) -> NightStatement | None:
    """The night's statement, which is kept because every phone asks after every change."""
    return book.night_statement() if book.nights(1) else None


def tonight(
    book: Book, name: str = "", hosting: bool = False, requests: Requests | None = None
) -> dict[str, Any]:
    """What the Tonight tab shows to the phone with that seat, and to the host's."""
    if not (statement := _statement(book, book.position)):
        return {"night": None}
    night, show = statement.night, book.currency.show
    present = [p for p in statement.players if p.played or p.tournaments is not None]
    here = {*night.players, *(p.name for p in present)}
    absent = [p.name for p in book.players() if not (p.retired or p.name in here)]
    return {
        "night": night.night,
        "date": f"{night.date:%A} {night.date.day} {night.date:%B}",
        "open": night.open,
        "inChips": statement.in_chips,
        "facts": _facts(book, statement),
        "players": [_player(book, statement, p, hosting) for p in present],
        "payments": _payments(book, statement, name, hosting),
        "final": statement.final,
        "waits": [
            f"{who} waits for {show(amount)}: more chips were cashed than were bought."
            for who, amount in statement.plan.waiting.items()
            if statement.final
        ],
        "paid": [each.what for each in statement.payments if each.stands],
        "changes": [] if night.open else statement.changes_in_brief()[::-1],
        "entries": statement.entries[: -ENTRIES - 1 : -1],
        "earlier": max(0, len(statement.entries) - ENTRIES),
        "offers": list(offers.for_night(book, statement))
        if hosting
        else list(offers.for_player(book, statement, name, hosting) if name else ()),
        "absent": [
            {"name": who, "offers": list(offers.for_player(book, statement, who, hosting))}
            for who in (absent if hosting and night.open else ())
        ],
        "hosting": hosting,
        "requests": [
            {"id": each.id, "what": each.what, "fate": each.fate, "why": each.why}
            for each in (requests.waiting() if hosting else requests.recent(name))
        ]
        if requests
        else [],
    }


def _facts(book: Book, statement: NightStatement) -> list[str]:
    night, plan, show = statement.night, statement.plan, book.currency.show
    gap = f"{counted(abs(night.difference), 'chip')} {'short' if night.difference > 0 else 'over'}"
    facts = {
        f"A chip is {show(night.chip)}": night.chip and statement.in_chips,
        f"{show(plan.in_play)} in play": plan.in_play,
        f"{show(plan.box)} in the box": plan.box,
        f"{night.pots:,} in the pot": night.pots,
        f"The count is {gap}{' so far' * night.open}": night.difference,
    }
    return [fact for fact, holds in facts.items() if holds]


def _player(
    book: Book, statement: NightStatement, player: PlayerStatement, hosting: bool
) -> dict[str, Any]:
    night, line = statement.night, player.chips
    return {
        "name": player.name,
        "chips": line,
        "buyIns": player.buy_ins,
        "ruled": line.ruled,
        "left": player.left or not night.open,
        "counted": player.counted,
        "net": book.currency.show(player.net, signed=True) if night.chip else "",
        "won": book.currency.show(player.won, signed=True),
        "tournament": None
        if player.tournaments is None
        else book.currency.show(player.tournaments, signed=True),
        "offers": list(offers.for_player(book, statement, player.name, True)) if hosting else [],
    }


def _payments(
    book: Book, statement: NightStatement, name: str, hosting: bool
) -> list[dict[str, Any]]:
    def payment(due: PaymentDue) -> dict[str, Any]:
        offered = hosting or due.payer == name
        return {
            "from": due.payer,
            "to": due.payee,
            "amount": book.currency.show(due.amount),
            "how": book.how_to_pay(due.payee, due.amount),
            "offer": offers.for_payment(book, due, hosting) if offered else None,
        }

    own_first = sorted(statement.due, key=lambda d: (d.payer != name, d.payee != name))
    return list(map(payment, own_first))


def own_story(book: Book, name: str) -> dict[str, Any]:
    """For the Chips tab: the steps from someone's cards to what they pay or get."""
    if not (statement := _statement(book, book.position)):
        return {"steps": [], "payments": []}
    items = [item for player in statement.players if player.name == name for item in player.items]
    return {
        "steps": [(item.what, book.currency.show(item.amount, signed=True)) for item in items],
        "payments": [
            due
            for due in _payments(book, statement, name, False)
            if name in (due["from"], due["to"])
        ],
    }

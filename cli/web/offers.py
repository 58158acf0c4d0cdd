"""Which actions a phone is offered just now."""

from collections.abc import Iterator

from msgspec.structs import replace

from cli.web.actions import Action, BuyIn, CashOut, Chips, Close, Count, Offer, Pay, Undo
from games.core.names import counted
from ledger import Book, NightStatement, PaymentDue, PlayerStatus, Status


def _answers(book: Book, answers: dict[str, Action]) -> list[tuple[str, Action]]:
    return [(label, action.offered(book)) for label, action in answers.items()]


def for_chips(book: Book, statement: NightStatement, name: str, hosting: bool) -> Iterator[Offer]:
    """What the host can enter for someone, or else what they can ask for themselves."""
    night = statement.night
    if not night.open:
        return
    line, number = night.players.get(name, PlayerStatus()), night.night
    worth = f"A chip is {book.currency.show(night.chip)}." * bool(night.chip)
    buy = BuyIn(name=name, night=number)
    ways: dict[str, Action] = {"For cash": replace(buy, cash=True), "On credit": buy}
    label, question = ("Buy in", f"{name} buys") if hosting else ("Ask for chips", "Ask for")
    ways = ways if night.chip else {label: buy}
    yield Offer(label, question, _answers(book, ways), night.buy_in, worth)
    left = any(player.left for player in statement.players if player.name == name)
    if left or not (line.bought or line.stack):
        return
    booked = f"The book has {line.stack:,}."
    label, question = ("Count", f"{name} has") if hosting else ("Give my count", "I have")
    ways = {"Enter the count" if hosting else "Send to the host": Count(name=name, night=number)}
    yield Offer(label, question, _answers(book, ways), line.stack, booked)
    if hosting:
        leave = CashOut(name=name, night=number)
        ways = {"Pay from the box": replace(leave, cash=True)} if book.box > 0 else {}
        ways["Cash out"] = leave
        yield Offer("Cash out", f"{name} leaves with", _answers(book, ways), line.stack, booked)


def for_payment(book: Book, due: PaymentDue, hosting: bool) -> Offer:
    pay = Pay(name=due.payer or "box", to=due.payee or "box", amount=due.amount)
    what = f"paid {due.payee or 'the box'} {book.currency.show(due.amount)}?"
    if hosting:
        question = f"Has {due.payer or 'the box'} {what}"
        return Offer("Mark as paid", question, _answers(book, {"Yes, book it": pay}))
    return Offer("I have paid", f"Have you {what}", _answers(book, {"Yes, tell the host": pay}))


def for_night(book: Book, night: Status) -> Iterator[Offer]:
    """What the host can do that concerns no one player."""
    if last := book.last_command():
        told = "; ".join(line.what for line in last[:3])
        more = f"; and {len(last) - 3} more" * (len(last) > 3)
        answers = _answers(book, {"Undo it": Undo()})
        yield Offer("Undo", "Undo the last entry?", answers, note=f"{told}{more}.")
    if not night.open:
        return
    close, notes = Close(night=night.night), ["Everyone is cashed out at the stack shown."]
    ways: dict[str, Action] = {"Close the night": close}
    if gap := night.difference:
        notes += [f"The count is {counted(abs(gap), 'chip')} {'short' if gap > 0 else 'over'}."]
        ways = {
            "Hold the difference": replace(close, difference="hold"),
            "Share the difference": replace(close, difference="share"),
        }
    notes += [f"The pot of {night.pots:,} is carried to the next night."] * bool(night.pots)
    question = f"Close night {night.night}?"
    yield Offer("Close the night", question, _answers(book, ways), note=" ".join(notes))


def may_ask(book: Book, statement: NightStatement, name: str, action: Action) -> bool:
    """Whether this is among a player's own offers, whatever number they typed."""
    owed = [due for due in statement.plan.payments if due.payer == name and statement.final]
    offers = [
        *for_chips(book, statement, name, hosting=False),
        *(for_payment(book, due, hosting=False) for due in owed),
    ]
    blank = replace(action, chips=0, typed=False) if isinstance(action, Chips) else action
    return any(blank == offered for offer in offers for _, offered in offer.answers)

"""Which actions a phone is offered just now."""

from collections.abc import Iterator

from msgspec.structs import replace

from cli.web.actions import (
    Action,
    BuyIn,
    CashOut,
    Close,
    Count,
    Keypad,
    KnockOut,
    MoveClock,
    Offer,
    Pay,
    Rebuy,
    Undo,
)
from games.core.names import counted
from ledger import Book, NightStatement, PaymentDue, PlayerStatus, TournamentStatus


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
    yield Offer(label, question, _answers(book, ways), Keypad("chips", night.buy_in), worth)
    left = any(player.left for player in statement.players if player.name == name)
    if left or not (line.bought or line.stack):
        return
    stack, booked = Keypad("chips", line.stack), f"The book has {line.stack:,}."
    label, question = ("Count", f"{name} has") if hosting else ("Give my count", "I have")
    ways = {"Enter the count" if hosting else "Send to the host": Count(name=name, night=number)}
    yield Offer(label, question, _answers(book, ways), stack, booked)
    if hosting:
        leave = CashOut(name=name, night=number)
        ways = {"Pay from the box": replace(leave, cash=True)} if book.box > 0 else {}
        ways["Cash out"] = leave
        yield Offer("Cash out", f"{name} leaves with", _answers(book, ways), stack, booked)


def for_player(book: Book, statement: NightStatement, name: str, hosting: bool) -> Iterator[Offer]:
    """Their chips, and paying the box as they go, before anything is due."""
    yield from for_chips(book, statement, name, hosting)
    balance = statement.plan.balances.get(name, 0)
    if balance < 0 and not (statement.final or any(due.payer == name for due in statement.due)):
        yield for_payment(book, PaymentDue(name, None, -balance), hosting)


def for_payment(book: Book, due: PaymentDue, hosting: bool) -> Offer:
    pay = Pay(name=due.payer or "box", to=due.payee or "box", amount=due.amount)
    currency, what = book.currency, f"paid {due.payee or 'the box'}"
    keypad = Keypad("amount", due.amount, currency.code, currency.places)
    note = f"{currency.show(due.amount)} is owed. For a part of it, type the amount."
    label, who, yes = (
        ("Mark as paid", f"Has {due.payer or 'the box'}", "Yes, book it")
        if hosting
        else ("I have paid", "Have you", "Yes, tell the host")
    )
    return Offer(label, f"{who} {what}?", _answers(book, {yes: pay}), keypad, note)


def _undo(book: Book) -> Iterator[Offer]:
    if last := book.last_command():
        told = "; ".join(line.what for line in last[:3])
        more = f"; and {len(last) - 3} more" * (len(last) > 3)
        answers = _answers(book, {"Undo it": Undo()})
        yield Offer("Undo", "Undo the last entry?", answers, note=f"{told}{more}.")


def for_clock(book: Book, held: TournamentStatus) -> Iterator[Offer]:
    """What the host can do to a tournament's clock. An offer with no question takes one tap."""
    if held.open:
        clock, start = held.clock, MoveClock(tournament=held.tournament, move="start")
        label = "Pause" if not clock.paused else "Resume" if clock.started else "Start"
        switch = start if clock.paused else replace(start, move="pause")
        yield Offer(label, "", _answers(book, {label: switch}))
        ways: dict[str, Action] = {"Go back": replace(start, move="back")}
        ways |= {"Next level": replace(start, move="next")} if clock.next else {}
        yield Offer("Level", "Change the level?", _answers(book, ways))
    yield from _undo(book)


def for_entrant(book: Book, held: TournamentStatus, name: str) -> Iterator[Offer]:
    """What the host can enter for someone in a tournament."""
    player, last = held.players[name], held.terms.rebuys_until
    if not held.open:
        return
    if not player.place:
        # Every answer rests on the same figures, which are slow to find for each.
        out = KnockOut(name=name, tournament=held.tournament).offered(book)
        beside = (n for n, other in held.players.items() if other.table == player.table)
        answers: list[tuple[str, Action]] = [(n, replace(out, by=n)) for n in beside if n != name]
        yield Offer("Out", f"Who knocked {name} out?", [*answers, ("Nobody", out)])
    elif last is None or held.level <= last:
        rebuy = Rebuy(name=name, tournament=held.tournament)
        ways: dict[str, Action] = {"For cash": replace(rebuy, cash=True), "On credit": rebuy}
        price = book.currency.show(held.terms.price)
        yield Offer("Rebuy", f"{name} rebuys for {price}", _answers(book, ways))


def for_night(book: Book, statement: NightStatement) -> Iterator[Offer]:
    """What the host can do that concerns no one player."""
    yield from _undo(book)
    night = statement.night
    if not night.open:
        return
    playing = any(table.hand for table in night.tables)
    if playing or any(held.open for held in statement.tournaments):
        why = "A hand is in play." if playing else "The tournament is still running."
        yield Offer("Close the night", "Not yet", [], note=f"{why} Finish it first.")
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
    offers = [
        *for_player(book, statement, name, hosting=False),
        *(for_payment(book, due, hosting=False) for due in statement.due if due.payer == name),
    ]
    return any(
        action.blank() == offered.blank() for offer in offers for _, offered in offer.answers
    )

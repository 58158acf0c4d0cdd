"""The parts of the page that are about results and money."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from cli.web.page.markup import Html, note, person, signed, tag
from cli.wording import chips_compare, payments_wait, room_time
from games.core.names import counted
from ledger import (
    Change,
    Currency,
    EntryState,
    NightStatement,
    PlayerStatement,
    Settlement,
    Standing,
)

MOST_ENTRIES = 200
# A name, what they won, that in chips if it can be said, and a detail.
_Row = tuple[str, int, int | None, str]


def season_results(players: Mapping[str, Standing], currency: Currency | None) -> Iterator[Html]:
    """Everyone's results over all nights: in money or, with no currency, in chips."""
    alike = chips_compare(players)

    def row(name: str, own: Standing) -> _Row:
        won = own.net if currency else own.chips
        return name, won, own.chips if alike else None, counted(own.nights, "night")

    return _ranking([row(*each) for each in players.items()], currency)


def night_results(statement: NightStatement) -> Iterator[Html]:
    night = statement.night
    currency = Currency(night.currency) if night.chip else None

    def row(player: PlayerStatement) -> _Row:
        line, size = player.chips, player.net if currency else player.chips.result
        if currency and not statement.in_chips:
            return player.name, size, None, f"in for {currency.show(night.worth(line.bought))}"
        bought = " + ".join(f"{chips:,}" for chips in player.buy_ins or [line.bought])
        held = [f"cashed {line.cashed:,}"] * bool(line.cashed or not night.open)
        held += [f"has {line.stack:,}"] * bool(line.stack or not held)
        return player.name, size, line.result, " · ".join([f"bought {bought}", *held])

    yield from _ranking([row(player) for player in statement.players if player.played], currency)
    if night.pots:
        yield note(f"{'In' if night.open else 'Left in'} the pot: {counted(night.pots, 'chip')}.")
    if (gap := night.difference) and night.open:
        yield note("The book has not seen all the play. Results are sure once everyone is counted.")
    elif gap:
        size = counted(abs(gap), "chip")
        if currency and not statement.in_chips:
            size = currency.show(night.worth(abs(gap)))
        yield note(f"The count is {size} {'short' if gap > 0 else 'over'}.")


def _ranking(rows: Sequence[_Row], currency: Currency | None) -> Iterator[Html]:
    most = max((abs(won) for _, won, _, _ in rows), default=0) or 1

    def row(name: str, won: int, chips: int | None, detail: str) -> Html:
        who = tag("span.who", tag("b", person(name)), tag("small", detail))
        bar = tag(f"i.{'up' if won > 0 else 'down'}", style=f"width:{50 * abs(won) / most:.1f}%")
        figure = signed(won, currency.show(won, signed=True) if currency else None)
        below = [tag("small", signed(chips), " chips")] if currency and chips is not None else []
        return tag("li", who, tag("span.bar", bar), tag("strong", figure, below))

    if not rows:
        yield note("Nobody has played yet.")
        return
    yield tag("ol.results.panel", (row(*each) for each in rows))
    if not currency:
        yield note("In chips, which were not played for money.")


def night_payments(statement: NightStatement) -> Iterator[Html]:
    """The night's own debts, what has been paid, and the plan for all nights if that differs."""
    if statement.night.open:
        yield note("Payments are worked out when the night closes.")
    else:
        yield from _plan(statement.debts, "This night left no debts.")
    alone = statement.final and statement.plan.payments == statement.debts.payments
    if not (alone or statement.night.open):
        yield note("This night alone, before any payment.")
    if paid := [payment for payment in statement.payments if payment.stands]:
        yield tag("h3", "Paid so far")
        yield tag("ul.entries.panel", map(entry_row, paid))
    if statement.final and not alone:
        yield tag("h3", "Still to pay, over all nights")
        yield from all_payments(statement.plan, statement.time)


def all_payments(plan: Settlement, time: str) -> Iterator[Html]:
    if plan.in_play:
        yield note(payments_wait(plan.reopened))
        return
    yield from _plan(plan, "Nobody owes anything.")
    yield note(f"As of {room_time(time)}, counting every night, expense and payment.")


def _plan(plan: Settlement, if_none: str) -> Iterator[Html]:
    show = Currency(plan.currency).show

    def row(payer: str, payee: str, amount: int) -> Html:
        who = tag("span", tag("b", person(payer)), " pays ", tag("b", person(payee)))
        return tag("li", who, tag("strong", show(amount)))

    rows = [
        row(due.payer or "The box", due.payee or "the box", due.amount) for due in plan.payments
    ]
    yield tag("ul.payments.panel", rows) if rows else note(if_none)
    for name, amount in plan.waiting.items():
        yield note(person(name), f" waits for {show(amount)}, which the box does not have.")
    if plan.held > 0:
        yield note(f"{show(plan.held)} stays in the box, for a pot or a difference.")


def accounts(statement: NightStatement) -> list[Html]:
    """For each player, the way from cards to payment."""
    show = Currency(statement.night.currency).show

    def row(kind: str, what: str, amount: int) -> Html:
        return tag(kind, tag("span", what), signed(amount, show(amount, signed=True)))

    def account(player: PlayerStatement) -> Html:
        own = [row("div", i.what, i.amount) for i in player.items if i.part != "other"]
        other = [row("div", i.what, i.amount) for i in player.items if i.part == "other"]
        if other and statement.final:
            own += [row("div.sum", "this night", player.tonight), *other]
        due = player.balance if statement.final else player.tonight
        end = f"{'gets' if due > 0 else 'owes'} {show(abs(due))}" if due else "square"
        return tag("li", tag("div", tag("b", person(player.name)), tag("strong", end)), own)

    if statement.night.open or not any(player.items for player in statement.players):
        return []
    return [tag("ul.accounts.panel", map(account, statement.players))]


def entry_row(entry: EntryState | Change, *more: str, about: str = "") -> Html:
    """An entry as it stands, struck through if it does not, and what it read before."""
    line = " · ".join(
        filter(None, [about, f"entry {entry.entry}", room_time(entry.time), entry.fate])
    )
    return tag(
        "li",
        tag("small", line[0].upper() + line[1:]),
        tag("span" if entry.stands else "s", entry.what),
        more,
        [tag("small", "Was: ", tag("s", entry.was))] if entry.was else [],
    )


def changes(found: Sequence[Change], hands: Collection[int], nights: bool) -> Iterator[Html]:
    """With `nights`, each says which night it changed."""

    def row(change: Change) -> Html:
        link = [" ", tag("a", "Replay", href=f"#hand-{change.hand}")] * (change.hand in hands)
        night = f" · night {change.night}" if nights and change.night else ""
        return entry_row(change, *link, about=change.kind + night)

    if not found:
        yield note("Nothing. Every entry stands as it was made.")
        return
    yield tag("ul.entries.panel", map(row, found[-MOST_ENTRIES:]))
    if len(found) > MOST_ENTRIES:
        yield note(f"The latest {MOST_ENTRIES} of {len(found):,}.")


def entries(found: Sequence[EntryState]) -> Html:
    rows = tag("ul.entries.panel", map(entry_row, found))
    return tag("details.night", tag("summary", f"All {len(found):,}, each with its time"), rows)

"""A night in plain text, to paste into the group's chat, where columns would not line up."""

from cli.terminal.screens.money import payments
from cli.terminal.screens.status import chip_value, chips_worth, difference, night_title
from cli.wording import ordinal, payments_wait
from games.core.names import counted
from ledger import Currency, Item, NightStatement, PlayerStatement, TournamentStatus

MOST_CHANGES = 5
RECEIPT = "Keep the receipt below. With it, `casekeeper audit` shows if the book was rewritten."


def summary(statement: NightStatement, receipt: str) -> list[str]:
    night = statement.night
    about = chip_value(night.chip, night.currency) if statement.in_chips else "imported"
    title = [f"{night_title(night)} ({about})"]
    title += ["The night is still open. Results so far:"] * night.open
    players = [line for player in statement.players for line in _player(statement, player)]
    pot = f"{'In' if night.open else 'Left in'} the pot: {chips_worth(night.pots, night)}."
    left = [pot] * bool(night.pots) + [difference(night)] * bool(night.difference)
    places = [_places(tournament) for tournament in statement.tournaments]
    parts = (
        title,
        places,
        players,
        left,
        _changes(statement),
        _settling(statement),
        [RECEIPT, receipt],
    )
    return [line for part in parts if part for line in ("", *part)][1:]


def _places(tournament: TournamentStatus) -> str:
    pool, players = Currency(tournament.clock.currency).show(tournament.pool), tournament.players
    places = ", ".join(f"{ordinal(p.place or 0)} {name}" for name, p in players.items())
    result = "still running" if tournament.open else places
    return f"Tournament {tournament.tournament}, for {pool}: {result}."


def _itemised(items: list[Item], currency: Currency) -> str:
    return ", ".join(f"{item.what} {currency.show(item.amount, signed=True)}" for item in items)


def _player(statement: NightStatement, player: PlayerStatement) -> list[str]:
    """Their result and, if more than that decides what they pay or get, how it leads there."""
    currency, chips = Currency(statement.night.currency), player.chips.result
    net = currency.show(player.net, signed=True)
    worth = f" ({net})" if statement.night.chip else ""
    result = f"{chips:+,}{worth}" if statement.in_chips else net
    lines = [f"{player.name} {result if chips else 'even' if player.played else 'did not play'}"]
    parts = [item for item in player.items if item.part == "result"]
    if any(item.amount != player.net for item in parts):
        lines[0] += f": {_itemised(parts, currency)}"
    if player.tournaments is not None:
        cash = f"{lines[0]}; " if chips or player.chips.bought else f"{player.name} "
        where = "tournaments" if statement.tournaments[1:] else "the tournament"
        lines = [f"{cash}{currency.show(player.tournaments, signed=True)} in {where}"]
    rest = [item for item in player.items if item.part != "result"]
    if rest and statement.final:
        due = f"{'gets' if player.balance > 0 else 'owes'} {currency.show(abs(player.balance))}"
        lines.append(f"  {_itemised(rest, currency)}, so {due if player.balance else 'is square'}")
    return lines


def _changes(statement: NightStatement) -> list[str]:
    standing = statement.changes_in_brief()
    lines = [f"- {change}" for change in standing[-MOST_CHANGES:]]
    if more := len(standing) - len(lines):
        lines.append(f"- and {counted(more, 'earlier change')}")
    return lines and ["Changes to the book:", *lines]


def _settling(statement: NightStatement) -> list[str]:
    night, plan = statement.night, statement.plan
    if not statement.final:
        # Balances leave out the chips in play, so a plan made of them would be wrong.
        money = night.chip or any(plan.balances.values())
        return [payments_wait(plan.reopened)] if money else []
    lines = ["Nobody owes anything."] if night.chip else []
    if due := payments(plan):
        lines = ["To settle up, over all nights:", *due]
        lines += [] if plan.fewest else ["(These may not be the fewest payments.)"]
    if plan.held > 0:
        lines.append(f"{Currency(plan.currency).show(plan.held)} stays in the box.")
    return lines

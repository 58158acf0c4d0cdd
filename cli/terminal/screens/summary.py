"""A night in plain text, to paste into the group's chat, where columns would not line up."""

from cli.terminal.screens.money import payments
from cli.terminal.screens.status import chip_value, chips_worth, difference, night_title
from ledger import Currency, Settlement, Status


def summary(night: Status, plan: Settlement, receipt: str) -> list[str]:
    show = Currency(night.currency).show
    lines = [f"{night_title(night)} ({chip_value(night.chip, night.currency)})"]
    lines += ["The night is still open. Results so far:", ""] if night.open else [""]
    for name, line in sorted(night.players.items(), key=lambda pair: -pair[1].result):
        worth = f" ({show(line.result * night.chip, signed=True)})" if night.chip else ""
        lines.append(f"{name} {line.result:+,}{worth}" if line.result else f"{name} even")
    left = (
        [f"{'In' if night.open else 'Left in'} the pot: {chips_worth(night.pots, night)}."]
        if night.pots
        else []
    )
    left += [difference(night)] if night.difference else []
    lines += ["", *left] if left else []
    if night.open or plan.in_play:
        # Balances leave out the chips in play, so a plan made of them would be wrong.
        money = night.chip or any(plan.balances.values())
        lines += ["", "Payments are worked out when the open night closes."] if money else []
    else:
        lines += _settling(night, plan)
    return [*lines, "", receipt]


def _settling(night: Status, plan: Settlement) -> list[str]:
    lines = []
    if due := payments(plan):
        lines += ["", "To settle up, over all nights:", *due]
        lines += [] if plan.fewest else ["(These may not be the fewest payments.)"]
    elif night.chip:
        lines += ["", "Nobody owes anything."]
    if plan.held > 0:
        lines.append(f"{Currency(plan.currency).show(plan.held)} stays in the box.")
    return lines

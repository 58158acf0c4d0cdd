"""The questions that closing a night asks, and the search for missing chips."""

from typing import cast, get_args

import click

from cli.commands.arguments import counted_chips
from cli.commands.names import with_names_joined
from cli.host import Host
from cli.running import run_command
from cli.terminal.console.lines import as_word, split
from cli.terminal.screens.lists import listing, signed
from cli.terminal.screens.status import chips_worth
from games.core.errors import Refusal
from games.core.names import name_key
from ledger import Cause, Discrepancy, PotFate

# What can be typed at the question about a difference. The first kind changes nothing.
_LOOKING = "entries", "history", "hands", "status"
_MENDING = "buy-in", "cash-out", "count", "fix", "void", "undo"


def ask_counts(host: Host, names: list[str]) -> bool:
    """Count each stack, and say whether any was taken as it stands."""
    host.say(
        "Count the chips. Enter takes a stack as the book has it; Ctrl-C leaves the night open."
    )
    skipped = False
    for name in names:
        while answer := host.ask(f"{name} ({host.book().status().players[name].stack:,} booked):"):
            if run_command(["count", "--", name, *answer.split()], host.within()) == 0:
                break
        skipped |= not answer
    return skipped


def ask_pot(host: Host, chips: int) -> PotFate:
    held, answer = chips_worth(chips, host.book().status()), ""
    while answer not in get_args(PotFate):
        answer = host.ask(f"The pot holds {held}. carry, refund or split?", "carry").lower()
    return cast(PotFate, answer)


def show_discrepancy(host: Host) -> Discrepancy:
    found = host.book().discrepancy()
    gap = chips_worth(abs(found.difference), host.book().status())
    host.say("", f"The count is {gap} {'short' if found.difference > 0 else 'over'}.", style="bold")
    rows = [(each.name, each.booked, each.counted, signed(each.gap)) for each in found.players]
    host.draw(listing(["Player", ">Booked", ">Counted", ">Gap"], rows), "")
    if found.causes:
        host.say("Likely causes:")
        for number, cause in enumerate(found.causes, 1):
            host.say(f"{number:3}. {cause.what}")
            if cause.remedy:
                host.say(f"     {_way(host, number, cause)}", style="cyan")
        host.say("")
    else:
        host.say("No single slip explains it. Count again, starting with the largest stack.", "")
    return found


def _way(host: Host, number: int, cause: Cause) -> str:
    """How to put a cause right: at the question if there will be one, and else by a command."""
    if host.can_ask:
        return f"If so, type {number} to put it right."
    ways = {
        "buy-in": f"buy-in {as_word(cause.player or '')} {cause.chips} --forgotten",
        "void": f"void {cause.entry}",
        "fix": f"fix {cause.entry} {cause.chips}",
    }
    return f"If so, `{ways[str(cause.remedy)]}` puts it right."


def ask_difference(host: Host) -> str | None:
    """What becomes of the difference; or None once something has been put right."""
    found, position = show_discrepancy(host), host.book().position
    widest = max(found.players, key=lambda each: abs(each.gap), default=None)
    example = f", as in `{widest.name} {max(widest.booked, 0)}`" if widest else ""
    ways = (
        f"To count again, type a name and the chips{example}.",
        "`entries`, `fix`, `void` and `buy-in` work here too.",
        "To close as it is: `share` it, name who bears it, or `hold` it for later.",
    )
    host.say(*ways)
    while host.book().position == position:
        answer = host.ask("What now?", "hold")
        if answer.lower() in ("help", "?"):
            host.say(*ways, "Ctrl-C leaves the night open.")
            continue
        try:
            if bearer := _obey(host, found, split(answer) or [answer]):
                return bearer
        except Refusal as refusal:
            host.say(str(refusal), style="red")
    return None


def _obey(host: Host, found: Discrepancy, words: list[str]) -> str | None:
    """Do as one answer says, and give the bearer of the difference if it names one."""
    first, *rest = with_names_joined(host, words)
    word = name_key(first)
    if word in ("hold", "share") and not rest:
        return word
    if word.isdecimal() and not rest:
        causes = {str(number): cause for number, cause in enumerate(found.causes, 1)}
        if word not in causes:
            raise Refusal(f"There is no cause {first}. For a recount, begin with the name.")
        _remedy(host, found, causes[word])
    elif word == "count" and rest[1:]:
        _recount(host, found, host.player(rest[0]), rest[1:])
    elif word in (*_LOOKING, *_MENDING):
        # Nobody buys chips now, so a buy-in is one that the count has in it already.
        run_command([word, *["--forgotten"] * (word == "buy-in"), *rest], host.within())
    elif rest:
        _recount(host, found, host.player(first), rest)
    else:
        return host.player(first)
    return None


def _remedy(host: Host, found: Discrepancy, cause: Cause) -> None:
    why = "--why=found at the closing count"
    if cause.remedy == "buy-in" and cause.player:
        paid = host.book().status().chip and host.confirm("Was it paid in cash?", default=False)
        flags = ["--forgotten", *["--cash"] * bool(paid)]
        run_command(["buy-in", *flags, "--", cause.player, str(cause.chips)], host.within())
    elif cause.remedy == "void":
        run_command(["void", str(cause.entry), why], host.within())
    elif cause.remedy == "fix":
        run_command(["fix", str(cause.entry), str(cause.chips), why], host.within())
    elif cause.player:
        if answer := host.ask(f"{cause.player} has:"):
            _recount(host, found, cause.player, answer.split())
    else:
        raise Refusal("Count again, then type the name and what is there.")


def _recount(host: Host, found: Discrepancy, name: str, words: list[str]) -> None:
    """Someone who has left has no stack to count, so their cash-out is fixed instead."""
    left_by = next((each.left_by for each in found.players if each.name == name), None)
    if not left_by:
        run_command(["count", "--", name, *words], host.within())
        return
    try:
        chips = counted_chips(host, words, host.book().status())
    except click.UsageError as error:
        raise Refusal(error.message) from None
    run_command(["fix", str(left_by), str(chips), "--why=counted again"], host.within())

"""Asking what people remember of a hand, and then what to do about it."""

from cli.commands.names import with_names_joined
from cli.host import Host
from cli.running import run_command
from cli.terminal.console.lines import split
from cli.terminal.screens.rules import lines_of
from cli.wording import gains
from games.core.errors import Refusal
from games.core.names import listed, quoted
from ledger import Recalling

RECENT = 12


def ask_memories(host: Host, hand: int) -> Recalling:
    """Take a line at a time, on top of what was recorded, until the host has no more."""
    book = host.book()
    recorded = memory = book.recalling(hand)
    _introduce(host, hand, memory)
    while answer := host.ask(
        f"{memory.awaits[:1].upper()}{memory.awaits[1:]}>" if memory.awaits else ">"
    ):
        if answer.lower() in ("done", "quit"):
            break
        if answer.lower() in ("help", "?"):
            host.draw(lines_of(book.replay(hand).steps[0].deal.game))
        elif answer.lower() == "undo":
            host.say(
                f"Left out: {memory.lines[-1]}" if memory.lines else "Nothing is left to undo."
            )
            memory = book.recalling(hand, memory.lines[:-1])
            _say_verdict(host, memory)
        else:
            memory = _add(host, hand, memory, answer)
    if memory.lines == recorded.lines:
        raise Refusal(f"Nothing was added, so nothing was kept. `ruling {hand}` decides a hand.")
    return memory


def _introduce(host: Host, hand: int, memory: Recalling) -> None:
    names = list(memory.verdict.chips)
    host.say(f"Hand {hand}, with {listed(names)}. What do people remember?", style="bold")
    if memory.lines:
        more = ["…"] * (len(memory.lines) > RECENT)
        host.say("Recorded so far:", *(f"  {line}" for line in (*more, *memory.lines[-RECENT:])))
    host.say(
        f"Type each move in turn, or someone's cards, as in `{quoted(names[0])}: holds AS 7H`.",
        "`undo` drops the last one, `help` lists this game's moves, and Enter finishes.",
        style="dim",
    )
    _say_verdict(host, memory)


def _add(host: Host, hand: int, memory: Recalling, line: str) -> Recalling:
    longer = host.book().recalling(hand, [*memory.lines, line])
    if longer.verdict.verdict == "unreadable":
        host.say(longer.verdict.reason or "", style="red")
        return memory
    _say_verdict(host, longer)
    return longer


def _say_verdict(host: Host, memory: Recalling) -> None:
    verdict = memory.verdict
    if memory.faulty:
        host.say(f"`{memory.faulty}` breaks the rules. {verdict.reason}", style="red")
        host.say("If that is what happened, Enter finishes. If not, `undo`.", style="dim")
    elif memory.ended:
        same = "which is not how it stands" if memory.differs else "as it stands in the book"
        host.say(f"The hand is over: {gains(verdict.chips)}, {same}.", style="green")


def offer_ruling(host: Host, hand: int, memory: Recalling, entry: int) -> None:
    if memory.differs and memory.winners:
        host.say(f"As remembered, the pot belongs to {listed(memory.winners)}.")
    while answer := host.ask("Rule on it now? Name who gets the pot, `void` the hand, or Enter:"):
        if answer.lower() in ("n", "no"):
            break
        try:
            words = with_names_joined(host, split(answer))
        except Refusal as refusal:
            host.say(str(refusal), style="red")
            continue
        flags = ["--void"] if answer.lower() == "void" else [f"--award={name}" for name in words]
        why = f"--why=as remembered in entry {entry}"
        if run_command(["ruling", str(hand), *flags, why], host.within()) == 0:
            return
    host.say(f"No chips have moved. `ruling {hand}` decides it.", style="dim")

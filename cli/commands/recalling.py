"""Asking what people remember of a hand, and then what to do about it."""

from cli.commands.names import with_names_joined
from cli.host import Host
from cli.running import run_command
from cli.terminal.console.lines import split
from cli.terminal.screens.rules import lines_of
from games.core.errors import Refusal
from games.core.names import listed, quoted
from ledger import Recalling

RECENT = 12


def ask_memories(host: Host, hand: int) -> Recalling:
    """Take a line at a time, on top of what was recorded, until the host has no more."""
    book = host.book()
    recorded = story = book.recalling(hand)
    _introduce(host, hand, story)
    while answer := host.ask(
        f"{story.awaits[:1].upper()}{story.awaits[1:]}>" if story.awaits else ">"
    ):
        if answer.lower() in ("done", "quit"):
            break
        if answer.lower() in ("help", "?"):
            host.draw(lines_of(book.replay(hand).steps[0].deal.game))
        elif answer.lower() == "undo":
            host.say(f"Left out: {story.lines[-1]}" if story.lines else "Nothing is left to undo.")
            story = book.recalling(hand, story.lines[:-1])
            _judge(host, story)
        else:
            story = _add(host, hand, story, answer)
    if story.lines == recorded.lines:
        raise Refusal(f"Nothing was added, so nothing was kept. `ruling {hand}` decides a hand.")
    return story


def _introduce(host: Host, hand: int, story: Recalling) -> None:
    names = list(story.verdict.chips)
    host.say(f"Hand {hand}, with {listed(names)}. What do people remember?", style="bold")
    if story.lines:
        more = ["…"] * (len(story.lines) > RECENT)
        host.say("Recorded so far:", *(f"  {line}" for line in (*more, *story.lines[-RECENT:])))
    host.say(
        f"Type each move in turn, or someone's cards, as in `{quoted(names[0])}: holds AS 7H`.",
        "`undo` drops the last one, `help` lists this game's moves, and Enter finishes.",
        style="dim",
    )
    _judge(host, story)


def _add(host: Host, hand: int, story: Recalling, line: str) -> Recalling:
    longer = host.book().recalling(hand, [*story.lines, line])
    if longer.verdict.verdict == "unreadable":
        host.say(longer.verdict.reason or "", style="red")
        return story
    _judge(host, longer)
    return longer


def _judge(host: Host, story: Recalling) -> None:
    verdict = story.verdict
    if story.faulty:
        host.say(f"`{story.faulty}` breaks the rules. {verdict.reason}", style="red")
        host.say("If that is what happened, Enter finishes. If not, `undo`.", style="dim")
    elif story.ended:
        chips = ", ".join(f"{name} {net:+,}" for name, net in verdict.chips.items())
        same = "which is not how it stands" if story.differs else "as it stands in the book"
        host.say(f"The hand is over: {chips}, {same}.", style="green")


def offer_ruling(host: Host, hand: int, story: Recalling, entry: int) -> None:
    if story.differs and story.winners:
        host.say(f"As remembered, the pot belongs to {listed(story.winners)}.")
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

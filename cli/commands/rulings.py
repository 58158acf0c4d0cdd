"""Settling a disputed hand."""

from pathlib import Path

import click

from cli.commands import arguments, confirmations
from cli.commands.base import NUMBER, command, once
from cli.host import Host
from cli.wording import gains
from games.core.errors import Refusal
from ledger import Effect, open_to_read


@command(
    "ruling",
    "ruling 1 --award Ben --why 'Ann revoked'",
    "ruling 1 --void --why 'a card was missing'",
    "ruling 1 --move Ann Cy 5 --why 'short ante'",
)
@click.argument("hand", type=NUMBER)
@click.option("--award", multiple=True, metavar="NAME", help="Give the pot to; repeat to split it.")
@click.option("--pot", type=NUMBER, metavar="N", help="Award only this pot; 1 is the main pot.")
@click.option("--void", is_flag=True, help="Give everyone back what the hand cost them.")
@click.option("--move", nargs=3, metavar="FROM TO CHIPS", help="For spoiled and Faro hands too.")
@confirmations.why
@click.option("--yes", is_flag=True, help="Do not ask, even at a terminal.")
@click.option("--preview", is_flag=True, help="Show the effect, and record nothing.")
@once
def ruling(
    host: Host,
    hand: int,
    award: tuple[str, ...],
    pot: int | None,
    void: bool,
    move: tuple[str, str, str] | None,
    why: str | None,
    yes: bool,
    preview: bool,
) -> None:
    """Decide a dispute, tonight or weeks later.

    A ruling moves results and balances. Stacks, counts and payments stay as they are. A later
    --award or --void on the same hand takes the place of an earlier one. With side pots, --award
    gives only what that player could win, and --pot leaves the other pots as they stand.
    """
    if bool(award) + void + bool(move) != 1:
        raise click.UsageError("Give one of --award NAME, --void and --move FROM TO CHIPS.")
    if pot and not award:
        raise click.UsageError("--pot goes with --award NAME.")
    book = host.book()
    night = book.status(book.replay(hand).night)
    names = [host.player(name) for name in (move[:2] if move else award)]
    chips = arguments.chips(host, move[2], night.chip) if move else 0
    reason = (why or "preview") if preview else confirmations.reason(host, why)

    def rule() -> Effect:
        if move:
            return book.rule_chips(hand, names[0], names[1], chips, reason)
        return book.void_hand(hand, reason) if void else book.award_hand(hand, names, reason, pot)

    if preview or (host.can_ask and not yes):
        with book.rehearsal():
            effect = rule()
        host.say("This would change:", *confirmations.changes(effect, book.currency, night))
        if preview:
            host.emit(entries=[], results=effect.results, balances=effect.balances)
            return
        if not host.confirm("Record the ruling?"):
            raise Refusal("No ruling was recorded.")
    confirmations.record(host, rule, effects=yes or not host.can_ask)


@command("recall", "recall 1 remembered.hand --note 'as Ben remembers it'")
@click.argument("hand", type=NUMBER)
@click.argument(
    "file", required=False, type=click.Path(exists=True, dir_okay=False, path_type=Path)
)
@click.option("--note", default="", metavar="TEXT", help="Whose memory it is.")
@once
def recall(host: Host, hand: int, file: Path | None, note: str) -> None:
    """Attach remembered cards to a hand, and judge them.

    With no FILE, it asks what people remember, judges each move, and offers a ruling. FILE is a
    hand file; `replay HAND --file` prints one to start from. Either is kept as a recollection,
    apart from the record, and moves no chips: `ruling` does that.
    """
    from cli.commands.recalling import ask_memories, offer_ruling
    from games.handfile.reading import LARGEST_FILE

    memory = None
    if file:
        with open_to_read(file) as opened:
            remembered = opened.read(LARGEST_FILE + 1)
    elif host.can_ask:
        memory = ask_memories(host, hand)
        remembered = memory.file.encode(errors="replace")
    else:
        raise click.UsageError("Give a hand FILE. Only at a terminal can `recall` ask instead.")
    book = host.book()
    with book.transaction(host.once):
        effect = book.recall(hand, remembered, note)
        verdict = book.replay(hand).recollections[-1].verdict
    host.emit(verdict, entries=effect.entries)
    where = f" at line {verdict.line}" if verdict.line and not memory else ""
    outcome = verdict.reason or f"{gains(verdict.chips)}."
    confirmations.say_entries(host, effect)
    host.say(f"As remembered, the hand is {verdict.verdict}{where}. {outcome}")
    if memory:
        offer_ruling(host, hand, memory, effect.entries[0])
    else:
        host.say(f"No chips have moved. `ruling {hand}` decides it.", style="dim")

"""A line typed at a table: a move, one of the table's own words, or another command."""

import re
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import partial
from random import Random

from cli.console.lines import split
from cli.main import MODULES, run
from cli.screens.rules import lines_of
from cli.screens.table import draw_plainly
from cli.table.choices import choices, known_choices, offers, ruled_out
from cli.table.customs import custom_of
from cli.table.pictures import picture_of
from cli.table.sitting import Sitting
from games.core.cards import show
from games.core.deal import NOBODY
from games.core.errors import Refusal, UnknownLine, Unreadable
from games.core.events import Move
from games.core.names import nearest, quoted, unquoted
from games.core.referee import verbs
from games.core.words import find_seat, split_outside_quotes, uncommented
from games.handfile.reading import NEXT_DEAL

# Something that prints, and so is done away from the table's screen. It gives an exit code.
Errand = Callable[[], int | None]

WORDS = ("deal", "join", "leave", "show", "hide", "look", "undo", "help", "quit")
NOT_AT_A_TABLE = ("play", "practice", "serve", "demo", "restore")
HELP = """\
deal            begin the next hand that the program deals (or: Enter)
show, hide      see your hand on a shared screen, or put it away (or: Enter)
join NAME       sit down between deals; with --bot the computer plays
leave NAME      sit out between deals, and keep the chips
misdeal         void this deal
undo            take back the last line or bank entry
look            print all of the table
quit            pause; `play` resumes"""


class Hearing:
    def __init__(self, sitting: Sitting, screen: bool) -> None:
        self.sitting = sitting
        self.screen = screen
        self.custom = custom_of(sitting)
        # A script may open with `deal`, not knowing that a new table has dealt already.
        self._just_dealt = sitting.new
        # The line that `hint` has just suggested, for Tab to type.
        self.hinted = ""

    def hear(self, typed: str) -> Errand | None:
        """Do what a line asks, or refuse it and change nothing."""
        self.hinted = ""
        try:
            return self._hear(typed)
        finally:
            self.sitting.refresh()

    def _hear(self, typed: str) -> Errand | None:
        sitting, line = self.sitting, uncommented(typed)
        if not line:
            if self.screen and not typed.strip():
                self._enter()
            return None
        first, _, rest = " ".join(line.split()).partition(" ")
        word, just_dealt, self._just_dealt = first.lower(), self._just_dealt, False
        if self.custom.hear(line):
            return None
        if word in verbs(sitting.game) or self._named(line):
            self._play(line)
        elif NEXT_DEAL.fullmatch(line) or (word in ("deal", "next") and not rest):
            if not (just_dealt and sitting.look.live):
                self._deal()
        elif word in ("quit", "exit") and not rest:
            sitting.paused = True
        elif word in ("help", "?") and not rest:
            return self._help
        elif word == "help":
            return self._command(f"{rest} --help")
        elif word == "look":
            return self._look
        elif word == "undo" and not rest:
            return self._undo()
        elif word == "rules" and not rest:
            return self._command(f"rules {sitting.game.name}")
        elif word in MODULES or (word == "casekeeper" and rest):
            return self._command(typed)
        else:
            self._table_word(word, rest, line)
        return None

    def _named(self, line: str) -> bool:
        """Whether the line begins `Ann:`, though Ann's name may begin like a command."""
        name, *said = split_outside_quotes(line, ":")
        try:
            return bool(said) and find_seat(name, self.sitting.names) != NOBODY
        except Unreadable:
            return False

    def _table_word(self, word: str, rest: str, line: str) -> None:
        sitting = self.sitting
        if word == "join":
            name = re.sub(r"(^| )--bot( |$)", " ", rest).strip()
            sitting.notes.append(sitting.table.join(self._person(name, word), bot=name != rest))
        elif word == "leave" or (word == "sit" and rest.lower().split()[:1] == ["out"]):
            name = rest if word == "leave" else rest[3:].strip()
            if not name and len(sitting.people) == 1:
                name = sitting.names[sitting.people[0]]
            sitting.notes.append(sitting.table.leave(self._person(name, "leave")))
        elif word == "show":
            self._show(rest)
        elif word == "hide":
            sitting.shown = NOBODY
        elif word == "hint":
            self._hint()
        else:
            self._play(line)

    def _person(self, name: str, word: str) -> str:
        if not name:
            raise Unreadable(f"Say who: `{word} NAME`.")
        return self.sitting.book.player(unquoted(name))

    def _enter(self) -> None:
        sitting = self.sitting
        if sitting.look.real:
            return
        if not sitting.look.live:
            if sitting.enter_deals:
                sitting.deal()
        elif sitting.passing and sitting.shown != NOBODY:
            sitting.shown = NOBODY
        elif sitting.passing and sitting.waited_for:
            self._show("")
        elif move := self.obvious():
            self._play(move.line(sitting.names))

    def obvious(self) -> Move | None:
        """The table's own line that Enter stands for, such as Faro's `turn`."""
        found = [] if self.sitting.look.real else offers(self.sitting)
        return next((move for move in found if move.by_table), None)

    def _deal(self) -> None:
        sitting = self.sitting
        if sitting.look.live:
            awaited = sitting.game.awaits(sitting.look.view())
            raise Refusal(f"This deal has not ended: {awaited}. `misdeal` voids it.")
        if not sitting.look.real:
            sitting.deal()

    def _show(self, name: str) -> None:
        sitting = self.sitting
        if sitting.public:
            raise Refusal("This screen is public, so it shows nobody's hand.")
        if not sitting.concealed:
            raise Refusal("No hand is concealed now. `look` prints the table.")
        seats = [find_seat(name, sitting.names)] if name else sitting.waited_for or sitting.people
        if len(seats) != 1:
            raise Refusal("Say whose hand: `show NAME`.")
        if seats[0] not in sitting.people:
            raise Refusal(f"The computer plays {sitting.names[seats[0]]}, and shows no cards.")
        if seats[0] not in sitting.at_hand:
            raise Refusal(f"{sitting.names[seats[0]]}'s hand is on a phone, and shows only there.")
        sitting.shown = seats[0]

    def _hint(self) -> None:
        sitting = self.sitting
        if not sitting.practice:
            raise Refusal("Hints are for `practice`, where no chips are at stake.")
        if sitting.viewer not in sitting.actors:
            raise Refusal("It is not your move, so there is nothing to suggest.")
        move = sitting.game.choose(sitting.view, sitting.viewer, Random(), False)
        self.hinted = move.line(sitting.names, named=False) if move else ""
        advice = f"`{self.hinted}`{'  Tab types it.' * self.screen}" if move else "wait."
        sitting.notes.append(f"Hint: {advice}")

    def _undo(self) -> Errand | None:
        table, entry = self.sitting.table, self.sitting.book.last_entry()
        # One `undo` too many must not reach the buy-ins from before the table opened.
        if entry and entry.event > max(table.last_line(), table.opened_at()):
            return self._command("undo")
        self.sitting.notes.append(table.undo())
        return None

    def _play(self, line: str) -> None:
        sitting, move = self.sitting, None
        try:
            if sitting.look.real:
                sitting.table.play(line)
                return
            move = sitting.look.read(line, sitting.viewer)
            if move.seat != NOBODY and move.seat not in sitting.people:
                raise Unreadable(f"The computer plays {sitting.names[move.seat]}'s seat.")
            sitting.table.play(move)
        except Refusal as refusal:
            raise Refusal(self._explained(refusal, move, line)) from None
        if move.seat not in (NOBODY, sitting.shown):
            sitting.shown = NOBODY

    def _explained(self, refusal: Refusal, move: Move | None, line: str) -> str:
        sitting, why = self.sitting, str(refusal)
        if isinstance(refusal, UnknownLine):
            why = self._unknown(line)
        if sitting.concealed and move and move.seat in set(sitting.people) - {sitting.viewer}:
            return self._discreet(why, move, line)
        legal = known_choices(sitting)
        # A screen has the choices in view already.
        if not legal or (self.screen and legal == choices(sitting)):
            return why
        return f"{why}{'.' * (why[-1] not in '.?')} Choices: {', '.join(legal)}."

    def _unknown(self, line: str) -> str:
        for name in self.sitting.names:
            if said := re.fullmatch(rf"{re.escape(name)}\s+([^:]+)", line, re.IGNORECASE):
                return f"A colon follows the name: `{quoted(name)}: {said[1]}`."
        word = "".join(split_outside_quotes(line, ":")[-1].split()[:1])
        near = nearest(word, [*verbs(self.sitting.game), *WORDS, *self.custom.words, *MODULES])
        if not word or (near and near.lower() == word.lower()):
            return "A name goes only before a move, and `help` lists the moves."
        way_out = f"Did you mean `{near}`?" if near else "`help` lists the lines."
        return f"There is no line {word!r}. {way_out}"

    def _discreet(self, why: str, move: Move, line: str) -> str:
        """A refusal for a seat whose hand is not in view. The reason could give its cards away."""
        sitting, name = self.sitting, self.sitting.names[move.seat]
        elsewhere = sitting.public or move.seat not in sitting.at_hand
        way_out = "Their own screen" if elsewhere else f"`show {name}`"
        way_out += " gives the hand and the choices."
        if plain := ruled_out(sitting.look.view(), move):
            return f"{plain} {way_out}" if move.seat in sitting.actors else plain
        if self.screen and sitting.game.has_turns:
            return f"The rules do not allow {name} that. {way_out}"
        for card in set(sitting.look.view(move.seat).hand(move.seat)):
            if card not in line.upper() and show(card) not in line.upper():
                why = re.sub(rf"(?<!\w)({show(card)}|{card})(?!\w)", "??", why)
        return f"{why} {way_out}"

    def _command(self, typed: str) -> Errand:
        arguments = split(typed)
        name, *options = arguments or ["--help"]
        managing = name == "serve" and self.sitting.phones is not None and options
        if name.lower() in NOT_AT_A_TABLE and options != ["--help"] and not managing:
            raise Refusal(f"`{name}` cannot run at a table. `quit` pauses this one first.")
        if any(option.partition("=")[0] == "--book" for option in arguments):
            raise Refusal("Commands at a table use the table's book. Leave out --book.")
        return partial(self._run, [name.lower(), *options])

    def _run(self, arguments: list[str]) -> int:
        host = self.sitting.host
        with redirect_stdout(sys.stderr if host.json else sys.stdout):
            return run(arguments, host.within())

    def _look(self) -> None:
        sitting = self.sitting
        picture = picture_of(sitting, self.custom)
        # What is printed stays in the scrollback.
        picture.hands = () if self.screen else picture.hands
        if self.screen and sitting.look.live:
            picture.scene = sitting.game.scene(sitting.look.view())
        sitting.host.draw(*draw_plainly(picture, 78))
        if self.screen:
            sitting.host.say(*map(sitting.worded, picture.news))

    def _help(self) -> None:
        sitting = self.sitting
        words = [self.custom.help, HELP, "hint            suggest a move" * sitting.practice]
        sitting.host.draw(lines_of(sitting.game))
        sitting.host.say(*filter(None, words))
        sitting.host.say("Other commands work here too, such as buy-in, status and replay.")

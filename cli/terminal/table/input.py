"""A line typed at a table: a move, one of the table's own words, or another command."""

import re
import sys
from contextlib import redirect_stdout
from functools import partial
from random import Random

from cli.running import run_command
from cli.session import drafts
from cli.terminal.console.lines import split
from cli.terminal.screens.rules import lines_of
from cli.terminal.screens.table import draw_plainly
from cli.terminal.subcommands import Subcommand
from cli.terminal.table import dealers_choice
from cli.terminal.table.choices import controls
from cli.terminal.table.local import LocalTable
from cli.terminal.table.playing import misdeal_question, names_someone, play_line
from cli.terminal.table.screen import screen_of
from games.core.cards import as_card
from games.core.deal import NOBODY
from games.core.errors import Incomplete, Refusal, Unreadable
from games.core.names import unquoted
from games.core.referee import verbs
from games.core.words import find_seat, split_outside_quotes, uncommented
from games.handfile.reading import NEXT_DEAL

WORDS = ("deal", "join", "leave", "game", "rule", "show", "hide", "look", "undo", "help", "quit")
NOT_AT_A_TABLE = ("play", "practice", "serve", "demo", "restore")
HELP = """\
deal            begin the next hand that the program deals (or: Enter)
show, hide      see your hand on a shared screen, or put it away (or: Enter)
join NAME       sit down between deals; with --bot the computer plays
leave NAME      sit out between deals, and keep the chips
game NAME       another game next, such as `game pot --called Guts`
rule KEY=VALUE  change a house rule from the next deal
misdeal         void this deal
undo            take back the last move or bank entry
look            print all of the table
quit            pause; `play` resumes"""
SHORT_HELP = """\
Verbs and names can be cut short, as in `w c`. `7` is your only seven.
With real cards a name alone is the winner, and several moves can share a line."""
DRAFT_HELP = """\
draft           begin rearranging the cards on the table, by typing:
{}
commit, cancel  lay the table as it now stands, or leave it as it was"""
SIGNAL_HELP = """\
signal          give a computer partner your team's secret signal
bluff           make some other gesture"""


class LineHandler:
    def __init__(self, local: LocalTable, screen: bool) -> None:
        self.local = local
        self.screen = screen
        # A script may open with `deal`, not knowing that a new table has dealt already.
        self._just_dealt = local.new
        # The line that `hint` has just suggested, for Tab to type.
        self.hinted = ""
        # What the last line left open, which the next may answer with names alone.
        self.asking: Incomplete | None = None
        # What a misdeal would undo, while that waits for a yes.
        self.doubt = ""

    @property
    def words(self) -> list[str]:
        """The table's own words, with those that this game adds."""
        game = self.local.look.game
        drafting = [*drafts.WORDS[:-2], *game.draft.verbs] if game.draft else []
        signals = ["signal", "bluff"] * game.has_partners
        return [*WORDS, *drafting, *signals, *["hint"] * self.local.practice]

    def handle(self, typed: str) -> Subcommand | None:
        """Do what a line asks, or refuse it and change nothing."""
        self.hinted = ""
        try:
            return self._handle(typed)
        finally:
            self.local.refresh()

    def _handle(self, typed: str) -> Subcommand | None:
        local, line = self.local, uncommented(typed)
        doubt, self.doubt = self.doubt, ""
        if line.lower() == "misdeal" or (doubt and line.lower() in ("y", "yes")):
            self.asking, self._just_dealt = None, False
            self._misdeal(agreed=doubt)
            return None
        if doubt and line.lower() in ("", "n", "no"):
            local.notes.append("Play goes on.")
            return None
        if not line:
            if self.screen and not typed.strip():
                self._enter()
            return None
        asked, self.asking = self.asking, None
        if asked and names_someone(local, line):
            line = f"{asked.start} {line}"
        first, _, rest = " ".join(line.split()).partition(" ")
        word, just_dealt, self._just_dealt = first.lower(), self._just_dealt, False
        if self._drafted(line, word):
            return None
        if (word in verbs(local.look.game) and word not in WORDS) or self._named(line):
            self._play(line)
        elif NEXT_DEAL.fullmatch(line) or (word in ("deal", "next") and not rest):
            if not (just_dealt and local.look.live):
                self._deal()
        elif word in ("quit", "exit") and not rest:
            local.paused = True
        elif word in ("help", "?") and not rest:
            return self._help
        elif word == "help":
            return self._command(f"{rest} --help")
        elif word == "look":
            return self._look
        elif word == "undo" and not rest:
            return self._undo()
        elif word == "rules" and not rest:
            return self._command(f"rules {local.look.game.name}")
        elif word in local.host.commands or (word == "casekeeper" and rest):
            return self._command(typed)
        else:
            self._table_word(word, rest, line)
        return None

    def _named(self, line: str) -> bool:
        """Whether the line begins `Ann:`, though Ann's name may begin like a command."""
        name, *said = split_outside_quotes(self.local.look.game.spell_out(line), ":")
        return bool(said) and self._is_name(name)

    def _is_name(self, name: str) -> bool:
        try:
            return find_seat(name, self.local.session.names) != NOBODY
        except Unreadable:
            return False

    def _table_word(self, word: str, rest: str, line: str) -> None:
        local = self.local
        if word == "join":
            name = re.sub(r"(^| )--bot( |$)", " ", rest).strip()
            local.notes.append(local.table.join(self._person(name, word), bot=name != rest))
        elif word == "leave" or (word == "sit" and rest.lower().split()[:1] == ["out"]):
            name = rest if word == "leave" else rest[3:].strip()
            if not name and len(local.session.people) == 1:
                name = local.session.names[local.session.people[0]]
            local.notes.append(local.table.leave(self._person(name, "leave")))
        elif word == "game":
            dealers_choice.change_game(local, rest)
        elif word == "rule":
            dealers_choice.change_rules(local, rest)
        elif word == "show" and not (local.look.real and as_card(rest.partition(" ")[0])):
            self._show(rest)
        elif word == "hide":
            local.shown = NOBODY
        elif word in ("signal", "bluff") and word in self.words:
            local.session.signal(local.viewer, bluff=word == "bluff")
        elif word == "hint":
            self._hint()
        else:
            self._play(line)

    def _person(self, name: str, word: str) -> str:
        if not name:
            raise Unreadable(f"Say who: `{word} NAME`.")
        return self.local.book.player(unquoted(name))

    def _enter(self) -> None:
        local = self.local
        if local.look.real:
            return
        if not local.look.live:
            if local.enter_deals:
                local.deal()
        elif local.passing and local.shown != NOBODY:
            local.shown = NOBODY
        elif local.passing and local.waited_for:
            self._show("")
        elif line := self.obvious():
            self._play(line)

    def obvious(self) -> str:
        """The table's own line that Enter stands for, such as turning the next cards."""
        moves, offered = verbs(self.local.look.game), controls(self.local)
        lines = (each.line for each in offered if moves[each.verb].by_table and each.tone == "main")
        return "" if self.local.look.real else next(lines, "")

    def _drafted(self, line: str, word: str) -> bool:
        """Take a line as a step in a draft, if it is one."""
        local, session, kind = self.local, self.local.session, self.local.look.game.draft
        if not kind:
            return False
        seat = local.typists[0] if local.typists else NOBODY
        begun = bool(session.drafts.steps(session.known_to(seat), seat))
        if not (word == "draft" or kind.takes(line, begun) or (begun and word in drafts.WORDS)):
            if begun and word in (move.verb for move in local.look.game.moves):
                raise Refusal("The cards are being rearranged. `commit` or `cancel` comes first.")
            if word in ("commit", "cancel", "reset"):
                raise Refusal("Nothing is being rearranged. `draft` begins.")
            return False
        if not local.waited_for:
            raise Refusal("The cards can be rearranged only in your own turn.")
        if seat == NOBODY:
            raise Refusal("Rearranging needs the hand in view. `show` comes first.")
        session.rearrange(seat, line)
        if word in ("cancel", "undo") and not session.drafts.steps(session.known_to(seat), seat):
            local.notes.append("The cards are as they were.")
        return True

    def _deal(self) -> None:
        local = self.local
        if local.look.live:
            awaited = local.look.game.awaits(local.look.view())
            raise Refusal(f"This deal has not ended: {awaited}. `misdeal` voids it.")
        if not local.look.real:
            local.deal()

    def _show(self, name: str) -> None:
        local = self.local
        if local.public:
            raise Refusal("This screen is public, so it shows nobody's hand.")
        if not local.concealed:
            raise Refusal("No hand is concealed now. `look` prints the table.")
        names, people = local.session.names, local.session.people
        seats = [find_seat(name, names)] if name else local.waited_for or people
        if len(seats) != 1:
            raise Refusal("Say whose hand: `show NAME`.")
        if seats[0] not in people:
            raise Refusal(f"The computer plays {names[seats[0]]}, and shows no cards.")
        if seats[0] not in local.present:
            raise Refusal(f"{names[seats[0]]}'s hand is on a phone, and shows only there.")
        local.shown = seats[0]

    def _hint(self) -> None:
        local = self.local
        if not local.practice:
            raise Refusal("Hints are for `practice`, where no chips are at stake.")
        if local.viewer not in local.session.actors:
            raise Refusal("It is not your move, so there is nothing to suggest.")
        view = local.look.view(local.viewer)
        # Seeded by the cards, so that asking twice gets the same answer.
        move, why = view.game.hint(view, local.viewer, Random(repr(view.zones)))
        self.hinted = move.line(local.session.names, named=False) if move else ""
        advice = f"`{self.hinted}`{'  Tab types it.' * self.screen}" if move else "wait."
        local.notes.append(f"Hint: {advice}")
        if why:
            local.notes.append(why)

    def _undo(self) -> Subcommand | None:
        table, entry = self.local.table, self.local.book.last_entry()
        # One `undo` too many must not reach the buy-ins from before the table opened.
        if entry and entry.event > max(table.last_line(), table.opened_at()):
            return self._command("undo")
        self.local.notes.append(table.undo())
        return None

    def _play(self, line: str) -> None:
        words = [*verbs(self.local.look.game), *self.words, *self.local.host.commands]
        try:
            play_line(self.local, line, self.screen, words)
        except Incomplete as open_question:
            self.asking = open_question
            self.local.notes.append(open_question.question)

    def _misdeal(self, agreed: str = "") -> None:
        """Void the deal. A screen asks first, and again if bets have changed since it asked."""
        question = misdeal_question(self.local) if self.screen else ""
        if question in ("", agreed):
            self._play("misdeal")
        else:
            self.doubt = question
            self.local.notes.append(question)

    def _command(self, typed: str) -> Subcommand:
        arguments = split(typed)
        name, *options = arguments or ["--help"]
        managing = name == "serve" and self.local.phones is not None and options
        if name.lower() in NOT_AT_A_TABLE and options != ["--help"] and not managing:
            raise Refusal(f"`{name}` cannot run at a table. `quit` pauses this one first.")
        if any(option.partition("=")[0] == "--book" for option in arguments):
            raise Refusal("Commands at a table use the table's book. Leave out --book.")
        return partial(self._run, [name.lower(), *options])

    def _run(self, arguments: list[str]) -> int:
        host = self.local.host
        with redirect_stdout(sys.stderr if host.json else sys.stdout):
            return run_command(arguments, host.within())

    def _look(self) -> None:
        local = self.local
        screen = screen_of(local)
        if self.screen:
            # What is printed stays in the scrollback, so it holds nothing private.
            screen.view, screen.owner = local.session.view(), ""
        local.host.draw(*draw_plainly(screen, 78))
        local.host.say(*screen.news if self.screen else ())

    def _help(self) -> None:
        local, game = self.local, self.local.look.game
        parts = [
            game.draft and DRAFT_HELP.format(game.draft.help),
            game.has_partners and SIGNAL_HELP,
            HELP,
            local.practice and "hint            suggest a move",
            SHORT_HELP,
        ]
        local.host.draw(lines_of(game))
        local.host.say(*(part for part in parts if isinstance(part, str)))
        local.host.say("Other commands work here too, such as buy-in, status and replay.")

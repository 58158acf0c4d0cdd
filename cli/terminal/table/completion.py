"""Tab at a table. It offers nothing that the screen may not show."""

from collections.abc import Iterator

from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document

from cli.terminal.screens.blocks import encodable
from cli.terminal.table.choices import controls
from cli.terminal.table.input import NOT_AT_A_TABLE, LineHandler
from games.catalogue import GAMES
from games.core.cards import UNKNOWN, as_card
from games.core.forms import form_of
from games.core.names import quoted
from games.core.referee import verbs
from games.core.words import PLAY


class TableCompleter(Completer):
    def __init__(self, handler: LineHandler) -> None:
        self.handler, self.local = handler, handler.local

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterator[Completion]:
        if self.handler.hinted and not document.text:
            yield Completion(self.handler.hinted)
            return
        said = document.text_before_cursor.rpartition(":")[2].lstrip()
        word, offered = said.rpartition(" ")[2], controls(self.local)
        lines = [control.example for control in offered]
        lines += [" ".join(each.cards) for each in offered if said and each.verb == PLAY]
        found = dict.fromkeys(_matching(lines, said), said)
        if not found or said.isalpha():
            found |= dict.fromkeys(_matching(self._words(said.split(" ")[:-1]), word), word)
        for text, typed in found.items():
            yield Completion(text, -len(typed), encodable(text))

    def _words(self, before: list[str]) -> list[str]:
        local, first = self.local, "".join(before[:1]).lower()
        moves, names = verbs(local.look.game), list(map(quoted, local.session.names))
        form = form_of(moves[first]).replace("|", " ").split()[1:] if first in moves else []
        if first in (*local.host.commands, "join") and first not in moves:
            return [quoted(name) for name in local.book.status().players]
        if first == "game":
            return list(GAMES)
        if first == "rule":
            return [f"{rule.name}=" for rule in local.look.game.house_rules]
        if first in ("leave", "show", "sit") or "NAME" in form:
            return names
        deal = local.session.known_to(local.viewer)
        seen = [card for cards in deal.zones.values() for card in cards if card != UNKNOWN]
        cards = (
            [*deal.unseen(), *seen] if local.look.real else local.session.view(local.viewer).cards
        )
        if before:
            return [*filter(as_card, cards), *filter(str.islower, form)]
        commands = [name for name in local.host.commands if name not in NOT_AT_A_TABLE]
        return [*moves, *self.handler.words, *(f"{name}: " for name in names), *commands, *cards]


def _matching(words: list[str], typed: str) -> list[str]:
    return [
        word for word in words if word.lstrip('"').lower().startswith(typed.lstrip('"').lower())
    ]

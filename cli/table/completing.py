"""Tab at a table. It offers nothing that the screen may not show."""

from collections.abc import Iterator

from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document

from cli.main import MODULES
from cli.screens.blocks import encodable
from cli.table.choices import offers
from cli.table.hearing import NOT_AT_A_TABLE, WORDS, Hearing
from games.core.cards import UNKNOWN, as_card
from games.core.names import quoted
from games.core.referee import verbs


class TableCompleter(Completer):
    def __init__(self, hearing: Hearing) -> None:
        self.hearing, self.sitting = hearing, hearing.sitting

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterator[Completion]:
        if self.hearing.hinted and not document.text:
            yield Completion(self.hearing.hinted)
            return
        said = document.text_before_cursor.rpartition(":")[2].lstrip()
        word = said.rpartition(" ")[2]
        lines = [move.line(self.sitting.names, named=False) for move in offers(self.sitting)]
        lines += [line[5:] for line in lines if said and line.startswith("play ")]
        found = dict.fromkeys(_matching(lines, said), said)
        if not found or said.isalpha():
            found |= dict.fromkeys(_matching(self._words(said.split(" ")[:-1]), word), word)
        for text, typed in found.items():
            yield Completion(text, -len(typed), encodable(text))

    def _words(self, before: list[str]) -> list[str]:
        sitting = self.sitting
        names = list(map(quoted, sitting.names))
        if before and before[0].lower() in (*MODULES, "join") and before[0].lower() != "play":
            return [quoted(name) for name in sitting.book.status().players]
        if before and before[0].lower() in ("winner", "leave", "show", "cut", "dead", "sit"):
            return names
        view = sitting.view
        seen = [card for cards in view.zones.values() for card in cards if card != UNKNOWN]
        cards = [*view.unseen(), *seen] if sitting.look.real else list(view.hand(sitting.viewer))
        if before:
            return [*filter(as_card, cards), "on", "against", "high", "for", "to"]
        commands = [name for name in MODULES if name not in NOT_AT_A_TABLE]
        own = [*WORDS, *self.hearing.custom.words, *["hint"] * sitting.practice]
        return [*verbs(sitting.game), *own, *(f"{name}: " for name in names), *commands, *cards]


def _matching(words: list[str], typed: str) -> list[str]:
    return [
        word for word in words if word.lstrip('"').lower().startswith(typed.lstrip('"').lower())
    ]

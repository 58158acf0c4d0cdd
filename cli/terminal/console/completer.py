"""Completion at the console, from the same definitions that the shell's completion uses."""

from collections.abc import Iterator

from click.shell_completion import ShellComplete
from prompt_toolkit.completion import CompleteEvent, Completer, Completion, PathCompleter
from prompt_toolkit.document import Document

from cli.host import Host
from cli.terminal.console.lines import as_word, split


class CommandCompleter(Completer):
    def __init__(self, host: Host) -> None:
        self.host = host

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterator[Completion]:
        line = document.text_before_cursor
        # The mark makes a last word even where none has been begun.
        *before, last = split(line + "\0", unfinished=True) or [""]
        if not last.endswith("\0"):
            return
        begun = last[:-1]
        typed = len(begun) + (line[: len(line) - len(begun)][-1:] in ('"', "“"))
        shell = ShellComplete(self.host.root, {"obj": self.host.within()}, "casekeeper", "")
        for item in shell.get_completions(before, begun):
            if item.type != "plain":
                yield from PathCompleter(expanduser=True).get_completions(Document(begun), event)
            else:
                text = as_word(item.value) + " "
                yield Completion(text, -typed, display=item.value, display_meta=item.help)

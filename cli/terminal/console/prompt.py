"""The console's loop, and the line of stacks that stays in view."""

import sys
import textwrap
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import click
from platformdirs import user_state_dir
from prompt_toolkit import PromptSession
from prompt_toolkit.application import run_in_terminal
from prompt_toolkit.auto_suggest import AutoSuggestFromHistory
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.history import FileHistory, History, InMemoryHistory
from prompt_toolkit.key_binding import KeyBindings
from prompt_toolkit.styles import Style

from cli.host import Host, safe
from cli.running import run_command
from cli.streams import LONGEST_LINE, check_length, read_line
from cli.terminal.console.completer import CommandCompleter
from cli.terminal.console.first_night import first_night
from cli.terminal.console.help import show_help
from cli.terminal.console.lines import split
from cli.terminal.requests import RequestLine
from cli.web import serving
from games.core.errors import Refusal
from ledger import NoBook

# So many in a row, and what is being piped in is not a list of commands.
MOST_REFUSALS = 100
MOST_BLANKS = 100_000


def open_console(host: Host) -> None:
    if host.nested:
        raise click.UsageError("Give a command. `help` lists them.")
    if host.json:
        raise click.UsageError("--json needs a command, such as `status`.")
    if host.can_ask and sys.stdout.isatty():
        _greet(host)
        for typed in _prompted(host):
            if not _obey_typed(host, typed):
                break
    elif not _obey_pipe(host):
        click.get_current_context().exit(1)


def _obey_typed(host: Host, typed: str) -> bool:
    """Run a line, or a paste as far as its first refusal, and say whether the console goes on."""
    lines = [line.strip() for line in typed.splitlines() if line.strip()]
    while lines:
        accepted = _obey(host, lines.pop(0))
        if accepted is None:
            return False
        if lines and not accepted:
            host.say(f"Typed, but not done: {' / '.join(lines)}", style="red")
            break
    return True


def _obey_pipe(host: Host) -> bool:
    """Run each piped line, and say whether all were accepted."""
    accepted, refusals, blanks = True, 0, 0
    for line in iter(read_line, ""):
        blanks = blanks + 1 if line.isspace() else 0
        done = _obey(host, line) if not blanks or len(line) > LONGEST_LINE else True
        if done is None:
            break
        accepted &= done
        refusals = 0 if done and not blanks else refusals + (not done)
        if refusals == MOST_REFUSALS or blanks == MOST_BLANKS:
            run_of = f"{blanks:,} lines in a row were blank"
            if refusals == MOST_REFUSALS:
                run_of = f"{refusals} lines in a row were refused"
            raise Refusal(f"{run_of}, so the rest was not read. Check what is being piped in.")
    return accepted


def _obey(host: Host, line: str) -> bool | None:
    """Run a line, and say whether it was accepted. None means that it ends the console."""
    try:
        check_length(line)
        words = split(line.lstrip("\ufeff"))
    except Refusal as refusal:
        print(refusal, file=sys.stderr)
        return False
    match [word.lower() for word in words[:1]] + words[1:]:
        case ["quit" | "exit"]:
            return None
        case ["help" | "?"]:
            show_help(host)
        case ["help" | "?", "all"]:
            return run_command(["--help"], host.within()) == 0
        case ["help" | "?", *topic]:
            return run_command([*topic, "--help"], host.within()) == 0
        case [first, *rest]:
            return run_command([first, *rest], host.within()) == 0
    return True


def _greet(host: Host) -> None:
    try:
        host.say(f"casekeeper · {host.book().name}", style="bold")
    except NoBook:
        try:
            first_night(host)
        except (KeyboardInterrupt, Refusal):
            host.say("", "`night open NAME...` opens a night, and `buy-in NAME` sells chips.")
    host.say("`help` lists the commands, Tab completes them, and `quit` leaves.", style="dim")


def _prompted(host: Host) -> Iterable[str]:
    requests = RequestLine(host)

    def toolbar() -> StyleAndTextTuples:
        requests.refresh()
        asked = textwrap.fill(requests.text, max(host.console.width - 2, 20))
        lines = "".join(f" {line} \n" for line in asked.splitlines())
        return [("noreverse bold fg:ansiblack bg:ansiyellow", lines), ("", _in_view(host))]

    def say(lines: list[str]) -> None:
        run_in_terminal(lambda: host.say(*lines))

    session: PromptSession[str] = PromptSession(
        [("bold", "casekeeper> ")],
        history=_history(),
        completer=CommandCompleter(host),
        complete_while_typing=False,
        auto_suggest=AutoSuggestFromHistory(),
        bottom_toolbar=toolbar,
        key_bindings=requests.bind(KeyBindings(), say),
        refresh_interval=1,
        reserve_space_for_menu=5,
        style=Style.from_dict({"bottom-toolbar": "reverse"}),
    )
    while True:
        try:
            with suppress(KeyboardInterrupt):
                yield session.prompt(default=host.set_aside.pop(0) if host.set_aside else "")
        except EOFError:
            return


def _in_view(host: Host) -> str:
    try:
        night = host.book().status()
    except Refusal:
        night = None
    if not (night and night.open):
        return " No night is open: `night open` starts one."
    parts = [f"Night {night.night}"]
    parts += [
        f"{name} {line.stack:,}"
        for name, line in night.players.items()
        if line.stack or not line.cashed
    ]
    parts += [f"{each.title}: pot {each.pot:,}" for each in night.tables if not each.tournament]
    if (server := serving.get(host.book().name)) and server.unreached:
        parts.append("No phone yet. Is it the firewall? See `serve --seats`")
    return safe("\n".join(_wrapped(parts, host.console.width - 2)))


def _wrapped(parts: list[str], width: int) -> Iterator[str]:
    """Lines that break between people, never within a name."""
    line = ""
    for part in parts:
        if line and len(line) + len(part) + 3 > width:
            yield line
            line = ""
        line += f" | {part}" if line else f" {part}"
    yield line


class _History(FileHistory):
    def store_string(self, string: str) -> None:
        # A URL may hold a password.
        if "://" not in string:
            with suppress(OSError):
                super().store_string(string)


def _history() -> History:
    path = Path(user_state_dir("casekeeper", appauthor=False), "history")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(0o600)
    except OSError:
        return InMemoryHistory()
    return _History(path)

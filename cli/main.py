"""The `casekeeper` command, which finds each of the others only when it is asked for."""

import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module

import click

from cli.commands.base import Group
from cli.host import Host
from cli.running import run_command
from cli.streams import command_line, prepare_streams
from games.core.names import nearest

# For each heading in --help, the commands and the modules of cli.commands that define them.
COMMANDS = {
    "Run a night": {
        "night": "nights",
        "player": "players",
        "buy-in": "bank",
        "cash-out": "bank",
        "count": "bank",
        "give": "bank",
        "lend": "bank",
        "expense": "bank",
        "status": "status",
        "settle": "settling",
        "pay": "settling",
    },
    "Play": {
        "play": "play",
        "tournament": "tournaments",
        "serve": "serve",
        "practice": "play",
        "rules": "rules",
        "demo": "demo",
    },
    "Put things right": {
        "entries": "corrections",
        "undo": "corrections",
        "fix": "corrections",
        "void": "corrections",
        "hands": "reports",
        "replay": "replay",
        "judge": "judge",
        "showdown": "showdown",
        "recall": "rulings",
        "ruling": "rulings",
    },
    "Look back and check": {
        "history": "reports",
        "standings": "reports",
        "report": "page",
        "log": "log",
        "receipt": "audit",
        "audit": "audit",
    },
    "In and out": {
        "import": "importing",
        "export": "exporting",
        "backup": "backup",
        "restore": "backup",
        "completion": "completion",
    },
}
MODULES = {name: module for section in COMMANDS.values() for name, module in section.items()}


class Root(Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in MODULES:
            return None
        defined = vars(import_module(f"cli.commands.{MODULES[cmd_name]}")).values()
        return next(c for c in defined if isinstance(c, click.Command) and c.name == cmd_name)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in MODULES and args[0][:1] != "-" and not ctx.resilient_parsing:
            near = nearest(args[0], MODULES)
            hint = f" Did you mean `{near}`?" if near else ""
            ctx.fail(f"There is no command {args[0]!r}.{hint}")
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for heading, names in COMMANDS.items():
            found = ((name, self.get_command(ctx, name)) for name in names)
            with formatter.section(heading):
                formatter.write_dl([(f"{n:10}", c.get_short_help_str(66)) for n, c in found if c])


@click.group(
    "casekeeper",
    cls=Root,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
    examples=("demo", "night open Ann Ben Cy --chip 0.10", "buy-in --all", "play femkort"),
)
@click.version_option(package_name="casekeeper", message="casekeeper %(version)s")
@click.pass_context
def root(context: click.Context) -> None:
    """The chip ledger and referee for home card nights.

    With no command it opens the console: one prompt for the whole night.
    """
    if context.invoked_subcommand is None:
        from cli.terminal.console.prompt import open_console

        open_console(context.ensure_object(Host))


def run(arguments: Sequence[str], host: Host) -> int:
    """Run one command line, and give its exit code."""
    host.root = root
    return run_command(arguments, host)


def main() -> None:
    prepare_streams(ascii_only=bool(os.environ.get("CASEKEEPER_ASCII")))
    # Imports make many objects and little garbage. Sparing them the collector, now and at exit,
    # takes up to a quarter off a short command.
    gc.set_threshold(100_000)
    host = Host()
    try:
        sys.exit(run(command_line(), host))
    finally:
        host.close()
        gc.freeze()

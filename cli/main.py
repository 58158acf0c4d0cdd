"""The `casekeeper` command: finding a command, running it, and turning what goes wrong into a
message and an exit code."""

import gc
import os
import re
import sys
from collections.abc import Sequence
from importlib import import_module

import click

from cli.command import Group
from cli.host import Host, safe
from cli.plain import arguments, prepare_streams
from games.core.errors import Refusal
from games.core.names import nearest
from ledger.store.places import without_passwords

# For each heading in --help, the commands and the modules of cli.commands that define them.
COMMANDS = {
    "Run a night": {
        "night": "nights",
        "player": "players",
        "buy-in": "bank",
        "cash-out": "bank",
        "count": "bank",
        "give": "bank",
        "expense": "bank",
        "status": "nights",
        "settle": "money",
        "pay": "money",
    },
    "Play": {
        "play": "play",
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
        from cli.console.prompt import open_console

        open_console(context.ensure_object(Host))


def run(arguments: Sequence[str], host: Host) -> int:
    """Run one command line, and give its exit code."""
    try:
        code = root.main(list(arguments), "casekeeper", obj=host, standalone_mode=False)
    except click.UsageError as error:
        host.json |= "--json" in arguments
        path = error.ctx.command_path if error.ctx else "casekeeper"
        if isinstance(error, click.exceptions.NoArgsIsHelpError) and not host.json:
            click.echo(error.format_message(), err=True)
            return 2
        way_out = path.removeprefix("casekeeper ") if host.nested else path
        cause = without_passwords(error.format_message())
        if isinstance(error, click.NoSuchOption) and re.match(r"-[\d.$€£¥]", error.option_name):
            cause = "An amount here cannot be negative. `fix` and `void` put an entry right."
        return _refuse(host, f"{cause}\nSee `{way_out} --help`.", 2)
    except click.Abort:
        return _refuse(host, "Stopped. All that was confirmed is saved.", 1)
    except Refusal as refusal:
        return _refuse(host, str(refusal), 1)
    except OSError as error:
        cause = f"Cannot use {error.filename or 'a file'}: {error.strerror or error}."
        return _refuse(host, without_passwords(cause), 1)
    except Exception as error:
        if os.environ.get("CASEKEEPER_DEBUG"):
            raise
        return _refuse(
            host,
            f"casekeeper failed unexpectedly ({type(error).__name__}: {error}). `audit` checks "
            "the book, and CASEKEEPER_DEBUG=1 shows the details for a bug report.",
            1,
        )
    return code if isinstance(code, int) else 0


def _refuse(host: Host, message: str, code: int) -> int:
    if host.json:
        host.emit(error=message)
    else:
        coloured = sys.stderr.isatty() and not os.environ.get("NO_COLOR")
        print(click.style(safe(message), fg="red") if coloured else safe(message), file=sys.stderr)
    return code


def main() -> None:
    prepare_streams(ascii_only=bool(os.environ.get("CASEKEEPER_ASCII")))
    # Imports make many objects and little garbage. Sparing them the collector, now and at exit,
    # takes up to a quarter off a short command.
    gc.set_threshold(100_000)
    host = Host()
    try:
        sys.exit(run(arguments(), host))
    finally:
        host.close()
        gc.freeze()

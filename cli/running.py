"""Running a command line, and turning what goes wrong into a message and an exit code."""

import os
import re
import sys
from collections.abc import Sequence

import click

from cli.host import Host, safe
from games.core.errors import Refusal
from ledger import Repeated, without_passwords


def run_command(arguments: Sequence[str], host: Host) -> int:
    """Run one command line of the host's `root`, and give its exit code."""
    try:
        code = host.root.main(list(arguments), "casekeeper", obj=host, standalone_mode=False)
    except click.UsageError as error:
        host.json |= "--json" in arguments
        path = error.ctx.command_path if error.ctx else "casekeeper"
        if isinstance(error, click.exceptions.NoArgsIsHelpError) and not host.json:
            print(error.format_message(), file=sys.stderr)
            return 2
        way_out = path.removeprefix("casekeeper ") if host.nested else path
        cause = without_passwords(error.format_message())
        if isinstance(error, click.NoSuchOption) and re.match(r"-[\d.$€£¥]", error.option_name):
            cause = "An amount here cannot be negative. `fix` and `void` put an entry right."
        return _refuse(host, f"{cause}\nSee `{way_out} --help`.", 2)
    except click.Abort:
        return _refuse(host, "Stopped. All that was confirmed is saved.", 1)
    except Repeated as repeat:
        host.say(str(repeat))
        host.emit(entries=[])
        return 0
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
    elif sys.stderr.isatty():
        from rich.console import Console

        # Some of Windows' consoles would show an escape code, and Rich knows which.
        Console(stderr=True).out(safe(message), style="red", highlight=False)
    else:
        print(safe(message), file=sys.stderr)
    return code

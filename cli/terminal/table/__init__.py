"""Running a table from a terminal or a pipe."""

import os
import sys

from cli.host import Host
from cli.terminal.table.local import LocalTable

__all__ = ["has_screen", "run_table"]


def has_screen(host: Host) -> bool:
    return host.can_ask and sys.stdout.isatty() and os.environ.get("TERM") != "dumb"


def run_table(local: LocalTable, pace: float = 0.8) -> None:
    """Run a table until it is paused, ends or has played its deals."""
    if has_screen(local.host):
        from cli.terminal.table.fullscreen import FullScreen

        FullScreen(local, pace).run()
    else:
        from cli.terminal.table.pipe import Pipe

        Pipe(local).run()

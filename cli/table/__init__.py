"""Running a table from a terminal or a pipe."""

import os
import sys

from cli.host import Host
from cli.table.sitting import Sitting

__all__ = ["has_screen", "sit"]


def has_screen(host: Host) -> bool:
    return host.can_ask and sys.stdout.isatty() and os.environ.get("TERM") != "dumb"


def sit(sitting: Sitting, pace: float = 0.8) -> None:
    """Run a table until it is paused, ends or has played its deals."""
    if has_screen(sitting.host):
        from cli.table.terminal import Terminal

        Terminal(sitting, pace).run()
    else:
        from cli.table.piped import Piped

        Piped(sitting).run()

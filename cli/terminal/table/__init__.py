"""Running a table from a terminal or a pipe."""

from cli.terminal.table.local import LocalTable


def run_table(local: LocalTable, pace: float = 0.8) -> None:
    """Run a table until it is paused, ends or has played its deals."""
    if local.host.has_screen:
        from cli.terminal.table.fullscreen import FullScreen

        FullScreen(local, pace).run()
    else:
        from cli.terminal.table.pipe import Pipe

        Pipe(local).run()

"""One page to share."""

from pathlib import Path

import click

from cli.commands.base import NUMBER, command
from cli.host import Host
from games.core.names import counted
from ledger import saving


@command("report", "report season.html", "report --night 1 night.html", "report --hand 1 hand.html")
@click.argument("file", metavar="FILE.html", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--night", type=NUMBER, metavar="N", help="Only this night, not the whole season.")
@click.option("--hand", type=NUMBER, metavar="N", help="Only this hand, to settle a dispute.")
def report(host: Host, file: Path, night: int | None, hand: int | None) -> None:
    """Write one web page of results and replays, to share.

    It needs no network, and reads well on a phone. Add #hand-12 to its address to open hand 12.
    """
    from cli.web.page.document import hand_page, night_page, season_page

    if night and hand:
        raise click.UsageError("A page is of a night or of a hand. Leave out --night or --hand.")
    book, file = host.book(), file.expanduser()
    with saving(file) as out:
        if hand:
            page = hand_page(book, hand)
        else:
            page = night_page(book, night) if night else season_page(book)
        out.write(page.html)
    host.emit(file=str(file), night=night, hands=page.hands, left_out=page.left_out)
    host.say(f"Wrote {file}: {page.title}, with {counted(len(page.hands), 'hand')} to replay.")
    if page.left_out:
        more = counted(page.left_out, "earlier hand")
        host.say(f"To stay small it leaves out {more}. --night or --hand shows any.", style="dim")

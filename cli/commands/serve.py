"""Putting the open tables on the players' phones."""

from __future__ import annotations

import signal
import sys
from contextlib import closing, suppress
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

import click

from cli.commands.base import command
from cli.host import Host
from cli.web import serving
from games.core.errors import Refusal
from games.core.names import listed, name_key

if TYPE_CHECKING:
    from cli.web.addresses import Address
    from cli.web.keys import Keys
    from cli.web.server import Server

# How long phones may take to come before the host is told what to check.
PATIENCE = 60
_FIREWALLS = {
    "win32": "allow Python in Windows Security, for the kind of network that this is",
    "darwin": "allow Python under System Settings, Network, Firewall",
}


@command("serve", "serve --lan", "serve --port 0", "serve --host-link", "serve --stop")
@click.option("--lan", is_flag=True, help="Let phones on this network connect.")
@click.option("--host", "address", metavar="ADDRESS", help="Listen on this one address.")
@click.option(
    "--port", type=click.IntRange(0, 65535), metavar="N", help="As last time; 0 picks a free one."
)
@click.option("--seats", is_flag=True, help="Show the link, and who has taken a seat.")
@click.option("--host-link", is_flag=True, help="Show a private link for your own phone.")
@click.option("--revoke", metavar="NAME", help="Free a seat, and shut out the phone that had it.")
@click.option("--new-code", is_flag=True, help="Change the link. Seated phones keep their seats.")
@click.option("--stop", is_flag=True, help="Stop the server. Seats are kept for its next start.")
def serve(
    host: Host,
    lan: bool,
    address: str | None,
    port: int | None,
    seats: bool,
    host_link: bool,
    revoke: str | None,
    new_code: bool,
    stop: bool,
) -> None:
    """Put the night, and each player's hand of cards, on their phone.

    Shows a link and its QR code. Each player opens it, takes a seat and plays in the browser.
    It follows the book, so tables appear as `play` opens them. Without --lan or --host, only this
    computer can connect.
    """
    from cli.web.addresses import LOOPBACK, Address
    from cli.web.keys import Keys

    placed = lan or address is not None or port is not None
    managing = seats or host_link or revoke is not None or new_code or stop
    if (lan and address) or address == "":
        raise click.UsageError(
            "Give either --lan, or --host with one of this computer's addresses."
        )
    if host_link and (seats or revoke is not None or new_code or stop):
        raise click.UsageError("--host-link is for your eyes only, so give it alone.")
    if managing and placed:
        raise click.UsageError("--lan, --host and --port start a server, so give them alone.")
    book = host.book()
    with closing(Keys(book.name)) as keys:
        if host_link:
            _invite_host(host, keys)
            return
        if managing:
            _manage(host, keys, revoke, new_code, stop)
            return
        server = serving.get(book.name)
        if placed or not server:
            from cli.web.server import Server

            where = Address("0.0.0.0" if lan else address or LOOPBACK)
            if server:
                server.stop()
            server = Server(host.book_place, where, port)
        _invite(host, keys)
        _warn(host, server.address, server.url)
    if not host.nested:
        _stay(host, server)


def _invite(host: Host, keys: Keys) -> None:
    host.emit(url=keys.link())
    host.say_unwrapped(f"Join at {keys.link()}")
    _draw_code(host, keys.link())
    host.say_unwrapped(f"For a television: {keys.link('tv')}")
    host.say("`serve --host-link` lets your own phone use the bank.", style="dim")


def _invite_host(host: Host, keys: Keys) -> None:
    if not keys.served():
        raise Refusal("No server is running. `serve --lan` starts one.")
    link = keys.new_host_link()
    host.emit(url=link)
    host.say_unwrapped(f"For your own phone: {link}")
    _draw_code(host, link)
    host.say("Show it to nobody: it can use the bank. Any earlier host's link no longer works.")


def _draw_code(host: Host, link: str) -> None:
    if host.json:
        return
    import segno
    from rich.text import Text

    code = segno.make(link, error="l", micro=False)
    rows = [list(row) for row in code.matrix_iter(border=2)]
    # A stream that is kept to ASCII would spoil the blocks.
    if "utf" in sys.stdout.encoding.lower():
        pairs = zip(rows[::2], [*rows[1::2], [0] * len(rows)], strict=True)
        lines = ["".join("█▄▀ "[a + 2 * b] for a, b in zip(*two, strict=True)) for two in pairs]
    else:
        lines = ["".join("  " if dark else "##" for dark in row) for row in rows]
    host.draw(*(Text(line, "bright_white on black", no_wrap=True) for line in lines))


def _warn(host: Host, address: Address, url: str) -> None:
    from cli.web.addresses import LOOPBACK

    if address.private:
        host.note("Only this computer can connect: phones cannot reach it until `serve --lan`.")
        return
    host.note(
        "Every device on this network can reach the server. Whoever has the link can read the "
        "book and take a free seat, but cannot use the bank. Traffic is not encrypted."
    )
    if f"//{LOOPBACK}:" in url:
        host.note("This computer seems to be on no network. Join the Wi-Fi, and serve again.")
        return
    if others := address.names[1:]:
        host.note(f"This computer is also at {listed(others)}.")
    host.note("If no phone can open the link, check the firewall. `serve --seats` says how.")


def _advise(host: Host, link: str) -> None:
    from cli.web.addresses import Address, lan_addresses

    place = urlsplit(link)
    if Address(place.hostname or "").private:
        return
    firewall = _FIREWALLS.get(sys.platform, f"allow TCP port {place.port}")
    host.note("No phone has come yet. If the link does not open, check:")
    host.note(f"  1. This computer's firewall: {firewall}.")
    host.note("  2. That the phone is on the same Wi-Fi, which is not one for guests.")
    host.note("  3. That no VPN is on, here or on the phone.")
    if others := [address for address in lan_addresses() if address != place.hostname]:
        host.note(f"  4. The address: `serve --host ADDRESS` uses {listed(others, 'or')} instead.")


def _stay(host: Host, server: Server) -> None:
    try:
        if host.can_ask and sys.stdout.isatty():
            _take_over_terminal(host, server)
        else:
            signal.signal(signal.SIGTERM, signal.default_int_handler)
            with suppress(KeyboardInterrupt):
                if not server.wait(PATIENCE) and server.unreached:
                    _advise(host, server.url)
                server.wait()
    finally:
        server.stop()


def _take_over_terminal(host: Host, server: Server) -> None:
    from cli.terminal.console.prompt import open_console
    from cli.terminal.table import run_table
    from cli.terminal.table.local import LocalTable

    if tables := host.book().tables():
        # The table fills the screen, and would cover the code.
        with suppress(Refusal):
            host.ask("Press Enter to see the table, once everyone has scanned the code.")
            if server.unreached:
                _advise(host, server.url)
                host.ask("Press Enter to go on.")
        run_table(LocalTable(host, tables[-1]))
    open_console(host)


def _manage(host: Host, keys: Keys, revoke: str | None, new_code: bool, stop: bool) -> None:
    if revoke is not None:
        known = {name_key(name): name for name in keys.seats().values()}
        name = known.get(name_key(revoke)) or host.player(revoke)
        if name_key(name) not in known:
            raise Refusal(f"No phone has {name}'s seat. `serve --seats` shows who has one.")
        keys.revoke(name)
        host.say(f"{name}'s seat is free, and the phone that had it is shut out.")
    if new_code:
        keys.new_code()
        host.say("The old link no longer works.")
    if stop and keys.served():
        keys["stop"] = "yes"
        if keys.served(patience=20):
            raise Refusal("The server has not stopped. End it where it was started.")
        host.say("The server has stopped.")
        host.emit(url=None, seats=list(keys.seats().values()))
        return
    running, names = keys.served(), list(keys.seats().values())
    host.emit(url=keys.link() if running else None, seats=names)
    if running and not host.json and (new_code or revoke is None):
        _invite(host, keys)
    elif not running:
        host.say("No server is running. `serve --lan` starts one.")
    host.say(f"Seats taken: {listed(names)}." if names else "No phone has a seat.")
    if running and not names and revoke is None:
        _advise(host, keys.link())

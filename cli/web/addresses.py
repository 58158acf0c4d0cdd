"""Where the server listens, and by what names it may be called."""

import socket
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import ip_address

from cli.web.adapters import VIRTUAL, default_routes, interfaces
from games.core.errors import Refusal

LOOPBACK = "127.0.0.1"
USUAL_PORT = 8713
_EVERYWHERE = ("0.0.0.0", "::")


def lan_addresses() -> list[str]:
    """This computer's addresses, with the one most likely on the home network first."""
    routed = default_routes()

    def doubts(adapter: tuple[str, str]) -> tuple[bool, ...]:
        name, address = adapter
        public, unusual = not ip_address(address).is_private, not address.startswith("192.168.")
        return name.startswith(VIRTUAL), name not in routed, public, unusual

    found = (ip_address(address) for _, address in sorted(interfaces(), key=doubts))
    return [str(ip) for ip in found if not (ip.is_loopback or ip.is_link_local or not int(ip))]


def _is_loopback(name: str) -> bool:
    with suppress(ValueError):
        return ip_address(name).is_loopback
    return name == "localhost"


@dataclass(frozen=True)
class Address:
    address: str = LOOPBACK

    @property
    def private(self) -> bool:
        """Whether only this computer can connect."""
        return _is_loopback(self.address)

    @property
    def names(self) -> list[str]:
        """What a link may call this computer, the likeliest first."""
        return (lan_addresses() or [LOOPBACK]) if self.address in _EVERYWHERE else [self.address]

    def site(self, port: int) -> str:
        name = self.names[0]
        return f"http://[{name}]:{port}" if ":" in name else f"http://{name}:{port}"

    def answers_to(self, name: str) -> bool:
        """Whether a request may call this computer by a name. A hostile page can point a name of
        its own at it, but never a bare address."""
        if _is_loopback(name) or name == self.address.lower():
            return True
        with suppress(ValueError):
            return bool(ip_address(name)) and not self.private
        return False

    def listen(self, port: int | None, last: int | None) -> socket.socket:
        """Open the socket. With no port named, the last one is tried first, so that phones find
        their way back."""
        if port is None:
            with suppress(Refusal):
                return self.listen(last or USUAL_PORT, None)
        family = socket.AF_INET6 if ":" in self.address else socket.AF_INET
        try:
            listener = socket.create_server((self.address, port or 0), family=family)
        except (OSError, TypeError) as error:
            cause = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
            raise Refusal(
                f"Cannot listen on {self.address}, port {port or 0}: {cause}. "
                "`--port 0` picks a free port, and `--lan` finds this computer's address."
            ) from None
        # Otherwise a short message can wait 40 ms for company.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return listener

"""Where the server listens, and by what names it may be called."""

import socket
import struct
import sys
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import ip_address

from games.core.errors import Refusal

LOOPBACK = "127.0.0.1"
USUAL_PORT = 8713
_EVERYWHERE = ("0.0.0.0", "::")
# Bridges and tunnels, which a phone on the Wi-Fi cannot address.
_VIRTUAL = ("docker", "br", "veth", "virbr", "vmnet", "tun", "utun", "wg", "tailscale")


def _interfaces() -> list[tuple[str, str]]:
    """This computer's own IPv4 addresses, as the system lists them. No packet is sent."""
    if sys.platform == "win32":
        return [("", address) for address in socket.gethostbyname_ex(socket.gethostname())[2]]
    from fcntl import ioctl

    get_address = 0x8915 if sys.platform == "linux" else 0xC0206921
    found = []
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as handle:
        for _, name in socket.if_nameindex():
            with suppress(OSError):
                answer = ioctl(handle, get_address, struct.pack("256s", name.encode()[:15]))
                found.append((name, socket.inet_ntoa(answer[20:24])))
    return found


def lan_address() -> str | None:
    """The address that is most likely on the home network."""
    ranked = [
        (name.startswith(_VIRTUAL), not ip.is_private, not address.startswith("192.168."), address)
        for name, address in _interfaces()
        if not ((ip := ip_address(address)).is_loopback or ip.is_link_local)
    ]
    return min(ranked)[-1] if ranked else None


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

    def site(self, port: int) -> str:
        name = (lan_address() or LOOPBACK) if self.address in _EVERYWHERE else self.address
        return f"http://[{name}]:{port}" if ":" in name else f"http://{name}:{port}"

    def answers_to(self, name: str) -> bool:
        """A hostile page can point a name of its own at this computer, but never a bare address."""
        if _is_loopback(name) or name == self.address.lower():
            return True
        with suppress(ValueError):
            return bool(ip_address(name)) and not self.private
        return False

    def listen(self, port: int | None, last: int | None) -> socket.socket:
        """With no port named, the last one is tried first, so that phones find their way back."""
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

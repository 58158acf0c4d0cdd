"""This computer's network adapters, as the system lists them. No packet is sent."""

import re
import socket
import struct
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

# Bridges and tunnels, which a phone on the Wi-Fi cannot address.
VIRTUAL = ("docker", "br", "veth", "virbr", "vmnet", "vbox", "tun", "utun", "wg", "tailscale")


def interfaces() -> list[tuple[str, str]]:
    """Each adapter's name and IPv4 address. On Windows the name is its number."""
    if sys.platform == "win32":
        rows = struct.iter_unpack("<4sI16x", _windows_table("GetIpAddrTable", 24))
        return [(str(number), socket.inet_ntoa(address)) for address, number in rows]
    from fcntl import ioctl

    get_address = 0x8915 if sys.platform == "linux" else 0xC0206921
    found = []
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as handle:
        for _, name in socket.if_nameindex():
            with suppress(OSError):
                answer = ioctl(handle, get_address, struct.pack("256s", name.encode()[:15]))
                found.append((name, socket.inet_ntoa(answer[20:24])))
    return found


def default_routes() -> set[str]:
    """The adapters that have a default route. One made for virtual machines has none."""
    with suppress(OSError, subprocess.SubprocessError):
        if sys.platform == "win32":
            return from_windows(_windows_table("GetIpForwardTable", 56))
        if sys.platform == "linux":
            return from_linux(Path("/proc/net/route").read_text("ascii", "replace"))
        listing = subprocess.check_output(["/usr/sbin/netstat", "-rnf", "inet"], timeout=5)
        return from_macos(listing.decode(errors="replace"))
    return set()


def from_windows(table: bytes) -> set[str]:
    return {str(number) for mask, number in struct.iter_unpack("<4xI8xI36x", table) if not mask}


def from_linux(table: str) -> set[str]:
    return set(re.findall(r"(?m)^(\S+)\s+0{8}(?:\s+\S+){5}\s+0{8}\s", table))


def from_macos(table: str) -> set[str]:
    return set(re.findall(r"(?m)^default\s.*?\s([a-z]+\d+)\b", table))


if sys.platform == "win32":

    def _windows_table(function: str, row: int) -> bytes:
        """The rows of one of IP Helper's tables, which follow their count."""
        import ctypes

        table = ctypes.create_string_buffer(1 << 20)
        if ctypes.WinDLL("iphlpapi")[function](table, ctypes.byref(ctypes.c_ulong(len(table))), 0):
            return b""
        return table.raw[4 : 4 + row * int.from_bytes(table.raw[:4], "little")]

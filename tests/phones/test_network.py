"""Reaching the server from a laptop with many adapters. All is imitated, or stays on loopback."""

import os
import socket
import struct
from contextlib import ExitStack, suppress

import pytest

from cli.web import adapters, addresses, sockets
from tests.phones.clients import PATIENCE, eventually

LINUX = """Iface\tDestination\tGateway \tFlags\tRefCnt\tUse\tMetric\tMask\t\tMTU\tWindow\tIRTT
wlan0\t00000000\t0100000A\t0003\t0\t0\t600\t00000000\t0\t0\t0
tun0\t00000000\t0100080A\t0003\t0\t0\t0\t00000080\t0\t0\t0
vboxnet0\t0038A8C0\t00000000\t0001\t0\t0\t0\t00FFFFFF\t0\t0\t0
"""
MACOS = """Destination        Gateway            Flags               Netif Expire
default            link#22            UCSg                utun4
default            10.0.0.1           UGScIg                en0
192.168.64         link#20            UC              bridge100      !
"""


def test_each_systems_routes_are_read():
    assert adapters.from_linux(LINUX) == {"wlan0"}
    assert adapters.from_macos(MACOS) == {"utun4", "en0"}
    rows = (0, 0, 0, 0x0100000A, 12), (0x0038A8C0, 0x00FFFFFF, 0, 0, 7)
    assert adapters.from_windows(b"".join(struct.pack("<5I36x", *row) for row in rows)) == {"12"}


@pytest.mark.parametrize(
    ("others", "routed"),
    [
        ({"7": "192.168.56.1", "31": "172.28.16.1", "9": "169.254.3.3", "5": "0.0.0.0"}, {"wifi"}),
        ({"utun4": "192.168.200.2", "bridge100": "192.168.64.1"}, {"utun4", "wifi"}),
        ({"vboxnet0": "192.168.56.1", "docker0": "172.17.0.1"}, set()),
    ],
)
def test_the_link_has_the_wifis_address(monkeypatch, others, routed):
    monkeypatch.setattr(addresses, "interfaces", lambda: [*others.items(), ("wifi", "10.0.0.7")])
    monkeypatch.setattr(addresses, "default_routes", lambda: routed)
    first, *rest = addresses.Address("0.0.0.0").names
    assert first == "10.0.0.7" and set(rest) == set(list(others.values())[:2])


def test_connections_that_are_reset_do_no_harm(server, phone, capfd, caplog):
    at_once = struct.pack("HH" if os.name == "nt" else "ii", 1, 0)
    for _ in range(60):
        with socket.create_connection(("127.0.0.1", server.port)) as line:
            line.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, at_once)
    assert phone("Ann").view["name"] == "Ann"
    assert not capfd.readouterr().err and not caplog.records


def test_there_are_never_more_connections_than_windows_can_watch(server, phone, monkeypatch):
    monkeypatch.setattr(sockets, "MOST_CONNECTIONS", 5)
    with ExitStack() as held:
        for _ in range(6):
            last = held.enter_context(
                socket.create_connection(("127.0.0.1", server.port), PATIENCE)
            )
        with suppress(ConnectionResetError):
            assert last.recv(1) == b""
    eventually(lambda: not server._web.server_state.connections)
    assert phone("Ann").view["name"] == "Ann"


def test_only_another_device_counts_as_a_visit(server, phone):
    phone("Ann")
    assert not server.visited.is_set()
    try:
        line = socket.create_connection(("127.0.0.1", server.port), PATIENCE, ("127.0.0.2", 0))
    except OSError:
        pytest.skip("This system has one loopback address.")
    with line:
        assert server.visited.wait(PATIENCE)


def test_it_stops_quietly_when_python_shuts_its_threads_first(server, caplog):
    server._connections._worker.shutdown()
    assert server.wait(PATIENCE) and not caplog.records

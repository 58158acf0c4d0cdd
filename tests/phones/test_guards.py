import socket
import stat

import pytest

from cli.web import addresses, guards
from cli.web.addresses import Address
from cli.web.guards import RateLimit
from cli.web.keys import keys_file
from cli.web.server import Server
from tests.phones.clients import Phone, eventually


def test_only_the_tables_own_pages_are_answered(phone, server):
    http = phone().http
    own = f"127.0.0.1:{server.port}"
    assert http.get("/", headers={"Origin": f"http://{own}"}).status_code == 200
    assert "default-src 'self'" in http.get("/").headers["content-security-policy"]
    for headers in ({"Host": "cards.example"}, {"Host": "["}, {"Origin": "http://cards.example"}):
        assert http.get("/", headers=headers).status_code == 403
        assert http.post("/api/seat", json={"name": "Ann"}, headers=headers).status_code == 403
    assert http.get("/api/hands", headers={"Origin": "null"}).status_code == 403
    assert http.get("/static/..%2Fkeys.py").status_code == 404


def test_joining_needs_the_code_and_a_seat_needs_its_token(club, phone):
    club.open_table("faro", ["Ann", "Ben"]).deal()
    ann, watcher = phone("Ann"), phone()
    assert watcher.post("seat", name="Ann").status_code == 409
    assert ann.post("seat", name="Cy").status_code == 409
    assert watcher.say("turn", ann.table(club)).status_code == 403
    assert watcher.get("chips").status_code == 403
    for headers in ({"X-Join": ""}, {"X-Join": "wrong"}, {"X-Seat": "wrong"}):
        for page in ("events", "hands", "rules", "replay?hand=1"):
            assert watcher.http.get(f"/api/{page}", headers=headers).status_code == 401


def test_messages_are_limited_in_size_and_must_make_sense(phone):
    ann = phone("Ann")
    assert ann.http.post("/api/move", content=b" " * 5000).status_code == 413
    assert ann.http.post("/api/move", content=iter([b" " * 3000] * 2)).status_code == 413
    for body in (b"", b"\xff", b"[" * 4000, b'{"table": -1}', b'{"table": 1e99, "hand": 1}'):
        assert ann.http.post("/api/move", content=body).status_code == 400
    assert ann.get("replay?hand=x").status_code == 400
    assert ann.get("rules?game=..").status_code == 409
    assert ann.say("pass", {"table": 9, "hand": 1, "moment": ""}).status_code == 409


def test_house_rules_are_sent_in_rows_as_they_were_released(club, phone):
    club.open_table("femkort", real=True, rules={"trick-winners-only": "yes"})
    page = phone("Ann").get("rules?game=femkort&table=1").json()
    assert [(name, value) for name, value, _ in page["house"][:2]] == [
        ("trick-winners-only", "yes"),
        ("ante", "1"),
    ]
    assert page["standard"]["trick-winners-only"] == "no"


def test_a_flood_is_slowed_without_harm_to_others(club, place, monkeypatch):
    monkeypatch.setattr(guards, "REQUESTS", (5, 1e-6))
    monkeypatch.setattr(guards, "GUESSES", (2, 1e-6))
    server = Server(place, Address(), 0)
    try:
        ann, ben = Phone(server.url, "Ann"), Phone(server.url, "Ben")
        assert [ann.get("rules").status_code for _ in range(5)] == [200] * 4 + [429]
        guesses = (ben.http.get("/api/rules", headers={"X-Seat": "x"}) for _ in range(3))
        assert [guess.status_code for guess in guesses] == [401, 401, 429]
        assert ben.get("rules").status_code == 200
    finally:
        server.stop()


def test_an_allowance_comes_back_with_time(monkeypatch):
    monkeypatch.setattr(guards, "time", clock := type("Clock", (), {"monotonic": lambda: 0}))
    allowance = RateLimit(1, 2.0)
    allowance.spend("Ann")
    with pytest.raises(guards.HTTPException):
        allowance.spend("Ann")
    clock.monotonic = lambda: 0.5
    allowance.spend("Ann")


def test_revoking_shuts_a_phone_out_and_frees_its_seat(club, phone, casekeeper, server):
    ann = phone("Ann")
    assert casekeeper("serve --seats --json").json == {"url": server.url, "seats": ["Ann"]}
    assert "free" in casekeeper("serve --revoke ann").out
    assert ann.get("chips").status_code == 401
    eventually(lambda: not ann.line.is_alive())
    assert "No phone has Ann's" in casekeeper("serve --revoke Ann", code=1).err
    again, watcher = phone("Ann"), phone()
    assert casekeeper("serve --new-code --json").json["url"] != server.url
    assert (again.get("hands").status_code, watcher.get("hands").status_code) == (200, 401)


def test_a_token_does_not_outlive_its_name(club, phone):
    ann = phone("Ann")
    club.rename("Ann", "Anne")
    eventually(lambda: not ann.line.is_alive())
    assert ann.get("chips").status_code == 401


def test_tokens_are_kept_hashed_for_the_owner_alone(club, phone):
    token, file = phone("Ann").http.headers["X-Seat"], keys_file(club.name)
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert token.encode() not in file.read_bytes()


def test_a_database_servers_keys_go_in_the_data_folder(tmp_path, monkeypatch):
    monkeypatch.setattr("cli.web.keys.user_data_dir", lambda *_, **__: str(tmp_path))
    assert keys_file("postgresql://localhost/cards").parent == tmp_path


def test_the_lan_address_is_found_without_a_packet(monkeypatch):
    for sending in ("connect", "connect_ex", "send", "sendto"):
        monkeypatch.setattr(socket.socket, sending, lambda *_: pytest.fail("It called out."))
    assert "127.0.0.1" in dict(addresses.interfaces()).values()
    cards = [("lo", "127.0.0.1"), ("docker0", "172.17.0.1"), ("wlan0", "10.0.0.7")]
    monkeypatch.setattr(addresses, "interfaces", lambda: cards)
    lan = Address("0.0.0.0")
    assert lan.site(80) == "http://10.0.0.7:80"
    assert lan.answers_to("10.0.0.7") and not lan.answers_to("cards.example")
    assert not lan.private and not Address().answers_to("10.0.0.7")

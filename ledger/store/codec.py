"""Between events and stored bytes. Only the topics of known modules are ever loaded."""

import re
import secrets
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple

import msgspec

from games.core.errors import Refusal
from games.core.facts import TOPICS, Fact
from games.core.lookup import load_topics
from ledger.store.chain import FORMAT, Row, is_newer_format
from ledger.store.errors import Damaged, Newer

_AREAS = {
    "book": "ledger.bank.club",
    "night": "ledger.bank.night_state",
    "entry": "ledger.bank.entries",
    "table": "ledger.bank.seats",
    "tournament": "ledger.tournaments.state",
    "hand": "ledger.tables.hands",
}


_SALT = re.compile(rb'^\{"salt":"[0-9a-f]{32}",')


class StreamEvent(NamedTuple):
    """An event at its place in its stream."""

    originator_id: str
    originator_version: int
    event: Fact
    hidden: bool = False


@cache
def _decoder(topic: str) -> "msgspec.json.Decoder[Fact]":
    area = topic.partition(".")[0]
    if area in _AREAS:
        import_module(_AREAS[area])
    else:
        load_topics(area)
    if topic not in TOPICS:
        raise Newer(f"this one knows no event {topic!r}")
    return msgspec.json.Decoder(TOPICS[topic])


def decode(topic: str, body: bytes) -> Fact:
    try:
        event = _decoder(topic).decode(body)
        # Nearly every body is just what would be written today, and so has no other fields.
        if (today := msgspec.json.encode(event)) == body or _SALT.sub(b"{", body) == today:
            return event
        stored = msgspec.json.decode(body)
    except (ValueError, TypeError, msgspec.MsgspecError) as error:
        raise Damaged(f"an event {topic} cannot be read ({error})") from None
    stored.pop("salt", None)
    for field in _unknown_fields(stored, event):
        raise Newer(f"this one knows no field {field[:40]!r} in {topic}")
    return event


def _unknown_fields(stored: Any, decoded: Any) -> Iterator[str]:
    """The fields that decoding dropped, at any depth. They may change what an event means."""
    if isinstance(decoded, msgspec.Struct) and isinstance(stored, dict):
        names = decoded.__struct_encode_fields__
        known = dict(zip(names, msgspec.structs.astuple(decoded), strict=True))
        yield from (name for name in stored if name not in known)
        parts = [(stored[name], known[name]) for name in known if name in stored]
    elif isinstance(decoded, dict):
        parts = list(zip(stored.values(), decoded.values(), strict=False))
    elif isinstance(decoded, list | tuple):
        parts = list(zip(stored, decoded, strict=False))
    else:
        return
    for part in parts:
        yield from _unknown_fields(*part)


def check_format(first: Row) -> None:
    """Refuse a newer book. This reads the bytes, since a newer first event may not decode."""
    stated = re.search(rb'"format": ?(\d+)', first.body)
    if stated and is_newer_format(int(stated[1])):
        raise Newer(f"it has format {int(stated[1])}, and this one reads up to {FORMAT}")


def encode(event: Fact, hidden: bool = False) -> bytes:
    try:
        body = msgspec.json.encode(event)
    except UnicodeEncodeError:
        raise Refusal("Some of that text is not valid Unicode. Type it again.") from None
    if not hidden:
        return body
    # Without salt, trying every possible card against the digest would find it.
    return b'{"salt":"%s",%s' % (secrets.token_hex(16).encode(), body[1:])

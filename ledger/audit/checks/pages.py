"""The chain, checked a page at a time. This is quick, but says only whether all is well:
`chain.py` goes row by row from the first page that it doubts."""

from collections.abc import Sequence
from datetime import UTC, datetime
from functools import lru_cache
from hashlib import sha256
from itertools import compress, groupby
from typing import Any, NamedTuple

import msgspec

from ledger.audit.reading import SHORT, Reader
from ledger.store.chain import Row
from ledger.store.errors import Damaged
from ledger.store.places import is_address

# A column comes twice as fast joined into one value. Rows with a value of the wrong type are left
# out: SQLite sorts numbers before text and text before bytes, which is quicker than `typeof`.
_SQLITE = """
SELECT group_concat(position), group_concat(txn), group_concat(command),
    group_concat(originator_id), group_concat(originator_version), group_concat(topic),
    group_concat(time),
    CAST(group_concat(state, '\n') AS BLOB), CAST(group_concat(hash, '') AS BLOB), count(*)
FROM stored_events WHERE position BETWEEN ? AND ? AND txn < '' AND originator_version < ''
    AND command >= '' AND command < x'' AND originator_id < x'' AND topic < x'' AND time < x''
    AND state >= x'' AND hash >= x'' AND length(hash) = 32
"""
_POSTGRES = """
SELECT string_agg((position | 0)::text, ','), string_agg((txn | 0)::text, ','),
    string_agg(command, ','), string_agg(originator_id, ','),
    string_agg((originator_version | 0)::text, ','), string_agg(topic, ','),
    string_agg(time, ','), string_agg(state, '\n'::bytea), string_agg(hash, ''::bytea), count(*)
FROM (SELECT * FROM stored_events WHERE position BETWEEN ? AND ? ORDER BY position) page
WHERE page IS NOT NULL AND length(hash) = 32
"""
# This stands in for the row before the first. No row can share its command id.
_BEFORE = "0", "0", ",", "", "0", "", "", b""


class _Doubt(Exception):
    pass


class SoundPage(NamedTuple):
    """Rows that follow from the row before them, and from each other."""

    last: Row
    # The stream, version and position of each stream's first row here, and its last version.
    firsts: list[tuple[str, int, int]]
    versions: dict[str, int]
    # A list for each field of `EventRow`, since that is quickest to pass between processes.
    columns: list[Sequence[Any]]


def sound_page(reader: Reader, number: int, size: int, hands: bool) -> SoundPage | None:
    """The page of this number, from 1, or None if it is in doubt or past the end. Without `hands`,
    their rows are checked but not given."""
    after = (number - 1) * size
    positions = range(after + 1, min(after + size, reader.end) + 1)
    try:
        return _checked(positions, *_fetch(reader, positions), hands)
    except (_Doubt, Damaged, ValueError, msgspec.DecodeError):
        return None


def _fetch(reader: Reader, positions: range) -> tuple[list[list[Any]], bytes]:
    """These rows and the one before: each column but the hash, and the hashes end to end."""
    sql, before = _POSTGRES if is_address(reader.database.place) else _SQLITE, positions.start - 1
    ((*texts, bodies, hashes, size),) = reader.query(sql, before or -(2**62), positions.stop - 1)
    if not (positions and size):
        raise _Doubt
    columns = [*(text.split(",") for text in texts), bodies.split(b"\n")]
    # A value that holds the separator would put its column out of step.
    if any(len(column) != size for column in columns):
        raise _Doubt
    if before:
        return columns, hashes
    return [[one, *rest] for one, rest in zip(_BEFORE, columns, strict=True)], bytes(32) + hashes


def _checked(positions: range, columns: list[list[Any]], hashes: bytes, hands: bool) -> SoundPage:
    _check_stamps(columns[1], columns[2], columns[6])
    for column in columns:
        del column[0]
    *envelopes, bodies = columns
    numbers, transactions, commands, streams, versions, topics, times = envelopes
    digests = [_digest(body) if len(body) < SHORT else sha256(body).hexdigest() for body in bodies]
    previous = hashes[:-32].hex(" ", 32).split(" ")
    hashed = map("\n".join, zip(previous, *envelopes, digests, strict=True))
    links = [sha256(text.encode()).digest() for text in hashed]
    if b"".join(links) != hashes[32:] or _numbers(numbers) != list(positions):
        raise _Doubt
    versions = _numbers(versions)
    firsts, latest = [], dict[str, int]()
    for stream, version, position in zip(streams, versions, positions, strict=True):
        if stream not in latest:
            firsts.append((stream, version, position))
        elif latest[stream] + 1 != version:
            raise _Doubt
        latest[stream] = version
    transactions = _numbers(transactions)
    every = positions, transactions, commands, streams, versions, topics, times, bodies, links
    given = [positions, transactions, streams, versions, topics, bodies]
    if not hands:
        wanted = {stream: not stream.startswith("hand-") for stream in latest}
        kept = list(map(wanted.get, streams))
        given = [list(compress(column, kept)) for column in given]
    return SoundPage(Row._make(column[-1] for column in every), firsts, latest, given)


@lru_cache(maxsize=8192)
def _digest(body: bytes) -> str:
    return sha256(body).hexdigest()


def _numbers(column: Sequence[Any]) -> list[int]:
    """Four times as fast as `int` on each."""
    return msgspec.json.decode(f"[{','.join(column)}]", type=list[int])


def _check_stamps(transactions: list[str], commands: list[str], times: list[str]) -> None:
    """Transactions count up by one, and each has one command id and one time."""
    before, *stamps = (key for key, _ in groupby(zip(transactions, commands, times, strict=True)))
    for due, (transaction, _, time) in enumerate(stamps, int(before[0]) + 1):
        if int(transaction) != due or not is_time(time):
            raise _Doubt


def is_time(text: str) -> bool:
    try:
        datetime.fromisoformat(text).astimezone(UTC)
    except (ValueError, TypeError, OverflowError):
        return False
    return True

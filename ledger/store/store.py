"""The eventsourcing application. A command takes the lock, catches up, decides and saves once."""

from collections.abc import Callable, Iterator
from contextlib import nullcontext, suppress
from copy import deepcopy
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple, TypeVar

from eventsourcing.application import Application, LRUCache
from eventsourcing.persistence import ApplicationRecorder, Mapper
from eventsourcing.utils import Environment, EnvType

from games.core.errors import Refusal
from games.core.facts import Fact
from ledger.store import pay_to, snapshots
from ledger.store.adapters import Codec
from ledger.store.aggregate import Aggregate, stream_name, stream_number
from ledger.store.chain import Head
from ledger.store.codec import StreamEvent, decode
from ledger.store.database import Database
from ledger.store.errors import Damaged, Repeated
from ledger.store.interrupts import interrupt_safe

A = TypeVar("A", bound=Aggregate)
F = TypeVar("F", bound=Fact)
TimeSource = Callable[[], datetime]


def local_time() -> datetime:
    return datetime.now().astimezone()


class Stamp(NamedTuple):
    """Where an event stands in the book, and when it was saved. One command is one transaction."""

    position: int
    transaction: int
    time: str


@dataclass
class _Loaded:
    aggregate: Any
    snapshot: int
    # The store's epoch when this last caught up.
    epoch: int = -1


class _Rehearsed(Exception):
    pass


class Store(Application[str]):
    def __init__(
        self, database: Database, clock: TimeSource = local_time, until: int | None = None
    ):
        """With `until`, this is the book as it stood at that position, and cannot be written."""
        self.database = database
        self.clock = clock
        self.until = until
        super().__init__()
        self.pending: list[StreamEvent] = []
        # How to pay people, if this transaction changes it. Like events, it is written at the end.
        self.pending_pay_to: dict[int, str] | None = None
        # Work outside the database, which cannot be taken back and so waits for the commit.
        self.after_saving: list[Callable[[], None]] = []
        self._lock = database.lock
        self._writing: bool | None = None
        self._command = ""
        self._spoilt = False
        # Whether the aggregates in memory may hold events that were not saved.
        self._stale = False
        self._head = Head()
        # Goes up whenever someone else has written.
        self._epoch = 0
        self._caches: dict[str, LRUCache[str, _Loaded]] = {}
        self._in_use: dict[str, _Loaded] = {}
        self._numbers: dict[str, int] = {}

    def construct_env(self, name: str, env: EnvType | None = None) -> Environment:
        # The library's own would let variables in the user's shell redirect or garble the store.
        return Environment(name, {})

    def construct_mapper(self) -> Mapper[str]:
        return Codec()

    def construct_recorder(self) -> ApplicationRecorder:
        return self.database.recorder()

    @interrupt_safe
    def reading(self) -> Iterator[None]:
        """A steady view of the book. Inside another transaction, it is part of that one."""
        with self._lock:
            if self._writing is not None:
                yield
                return
            with self._transaction(write=False):
                yield

    @interrupt_safe
    def writing(self, command: str = "") -> Iterator[None]:
        """All that is recorded inside is saved together or not at all. A `command` id that the
        book has seen raises Repeated."""
        with self._lock:
            if self._writing:
                self._claim(command)
                recorded, numbers = len(self.pending), dict(self._numbers)
                try:
                    yield
                except BaseException:
                    # Half a command must not be saved by a caller who catches its refusal.
                    self._spoilt |= len(self.pending) > recorded
                    self._numbers = numbers
                    raise
                return
            if self.until is not None or self.database.busy:
                raise Refusal("This view of the book can only be read.")
            with self._transaction(write=True):
                self.database.check_end()
                self._claim(command)
                yield
                self._save()
                waiting = self.after_saving
            for work in waiting:
                work()

    def _claim(self, command: str) -> None:
        if command in ("", self._command):
            return
        if self._command:
            raise Refusal(f"This transaction has the id {self._command}, and can have only one.")
        known = "SELECT 1 FROM stored_events WHERE command <> '' AND command = ? LIMIT 1"
        if self.database.query(known, command):
            raise Repeated(f"Command {command} is in the book already. Nothing changed.")
        self._command = command

    @interrupt_safe
    def rehearsing(self) -> Iterator[None]:
        """Like `writing`, but nothing is saved. A transaction around it goes on as it was."""
        with self._lock:
            if self._writing:
                with self._taken_back():
                    yield
                return
            with suppress(_Rehearsed), self.writing():
                yield
                raise _Rehearsed

    @interrupt_safe
    def _taken_back(self) -> Iterator[None]:
        recorded, in_use = len(self.pending), dict(self._in_use)
        before = dict(self._numbers), self._command, self._spoilt
        unchained = self.pending_pay_to, list(self.after_saving)
        copies = [(loaded.aggregate, deepcopy(loaded.aggregate)) for loaded in in_use.values()]
        try:
            yield
        finally:
            self._spoilt = True  # until all is back, in case of Ctrl-C
            self.forget()
            del self.pending[recorded:]
            # In place, because the transaction's own code may be holding them.
            for aggregate, copy in copies:
                for name in aggregate.__struct_fields__:
                    setattr(aggregate, name, getattr(copy, name))
            self._in_use = in_use
            self.pending_pay_to, self.after_saving = unchained
            self._numbers, self._command, self._spoilt = before

    @interrupt_safe
    def _transaction(self, write: bool) -> Iterator[None]:
        database = self.database
        # A view of the past shares the connection, and so any transaction that is open on it.
        joining = database.busy
        try:
            if self._stale:
                self.forget()
            self._writing, self._command, self._spoilt = write, "", False
            with nullcontext() if joining else database.transaction(write):
                database.busy = True
                self._notice(database.head())
                yield
        except BaseException as error:
            stale, self._stale = self._stale, True  # first, in case of Ctrl-C
            self._stale = stale or bool(self.pending) or not isinstance(error, Refusal)
            raise
        finally:
            database.busy = joining
            self._writing, self.pending, self._in_use, self._numbers = None, [], {}, {}
            self.pending_pay_to, self.after_saving = None, []

    def _notice(self, head: Head) -> None:
        if head != self._head:
            # An older backup may have been put in the book's place.
            if self._head.position and not self.database.holds(self._head):
                self.forget()
            self._epoch += 1
            self._head = head

    def _save(self) -> None:
        if self._spoilt:
            raise Refusal("Part of this transaction was refused, so none of it was saved.")
        if self.pending_pay_to is not None:
            pay_to.save(self.database, self.pending_pay_to)
        if not self.pending:
            return
        events: list[Any] = self.pending
        self.events.put(events, command=self._command, time=self.time())
        self._head = self.database.head()
        for loaded in self._in_use.values():
            aggregate = loaded.aggregate
            if aggregate.snapshots and aggregate.version - loaded.snapshot >= snapshots.EVERY:
                snapshots.save(self.database, aggregate)
                loaded.snapshot = aggregate.version

    def time(self) -> str:
        """The present moment, as it is stored with an event."""
        return self.clock().isoformat("T", "milliseconds")

    def forget(self) -> None:
        """Drop every aggregate held in memory."""
        self._caches = {}
        self._stale = False

    @property
    def position(self) -> int:
        """The last event's, as this transaction began."""
        return self._head.position if self.until is None else self.until

    def get(self, kind: type[A], number: int = 1) -> A:
        """An aggregate as its events leave it. Its version is 0 if it has none."""
        assert self._writing is not None, "outside a transaction"
        stream = stream_name(kind.kind, number)
        loaded = self._in_use.get(stream) or self._load(kind, number, stream)
        aggregate: A = loaded.aggregate
        return aggregate

    def _load(self, kind: type[Aggregate], number: int, stream: str) -> _Loaded:
        if kind.kind not in self._caches:
            self._caches[kind.kind] = LRUCache(maxsize=kind.remembered)
        cache = self._caches[kind.kind]
        try:
            loaded = cache.get(stream)
        except KeyError:
            usable = kind.snapshots and self.until is None
            start = (usable and snapshots.load(self.database, kind, number)) or kind(number)
            loaded = _Loaded(start, start.version)
        if loaded.epoch != self._epoch:
            try:
                self._catch_up(loaded.aggregate)
            except BaseException:
                # It may be left with half an event applied.
                self.forget()
                raise
            loaded.epoch = self._epoch
        cache.put(stream, loaded)
        self._in_use[stream] = loaded
        return loaded

    def _catch_up(self, aggregate: Aggregate) -> None:
        stream, last = aggregate.stream, None
        if self.until is not None:
            known = "SELECT count(*) FROM stored_events WHERE originator_id = ? AND position <= ?"
            ((last,),) = self.database.query(known, stream, self.until)
        placed: Any
        for placed in self.events.get(stream, gt=aggregate.version, lte=last):
            if placed.originator_version != aggregate.version + 1:
                raise Damaged(f"event {aggregate.version + 1} of {stream} is missing")
            try:
                aggregate.apply(placed.event)
            except (LookupError, ValueError, TypeError, AttributeError, AssertionError) as error:
                raise Damaged(
                    f"event {aggregate.version + 1} of {stream} makes no sense"
                ) from error
            aggregate.version += 1

    def record(self, aggregate: Aggregate, event: Fact, hidden: bool = False) -> None:
        assert self._writing, "outside a write"
        self.pending.append(StreamEvent(aggregate.stream, aggregate.version + 1, event, hidden))
        aggregate.apply(event)
        aggregate.version += 1

    def count(self, kind: type[Aggregate]) -> int:
        """How many of a kind the book has, which is the number of the last."""
        if kind.kind not in self._numbers:
            # The + 0 keeps the query on the index of streams.
            found = self.database.query(
                "SELECT originator_id FROM stored_events"
                " WHERE originator_id > ? AND originator_id < ? AND position + 0 <= ?"
                " ORDER BY originator_id DESC LIMIT 1",
                f"{kind.kind}-",
                f"{kind.kind}.",
                self.position,
            )
            self._numbers[kind.kind] = stream_number(found[0][0]) if found else 0
        return self._numbers[kind.kind]

    def new(self, kind: type[A]) -> A:
        """The next of a kind, as yet without events."""
        self._numbers[kind.kind] = number = self.count(kind) + 1
        return self.get(kind, number)

    def find(self, kind: type[A], number: int, way_out: str) -> A:
        """An aggregate that someone asked for by number."""
        if 0 < number < 10**9 and (aggregate := self.get(kind, number)).version:
            return aggregate
        raise Refusal(f"There is no {kind.kind} {number}. {way_out}")

    def stamp(self, aggregate: Aggregate, version: int = 1) -> Stamp:
        """The stamp of one of an aggregate's events, or the one that it will have once saved."""
        stream = aggregate.stream
        if row := self.database.row(stream, version):
            return Stamp(row.position, row.transaction, row.time)
        for position, placed in enumerate(self.pending, self.position + 1):
            if placed[:2] == (stream, version):
                return Stamp(position, self._head.transaction + 1, self.time())
        raise Damaged(f"event {version} of {stream} is missing")

    def search(self, kind: type[F], owner: type[Aggregate], number: int = 0) -> list[tuple[int, F]]:
        """The events of a kind, saved or not, in one aggregate's stream or with no `number` in all
        of theirs. Each comes with its aggregate's number."""
        first, last = (stream_name(owner.kind, number or end) for end in (1, 10**9 - 1))
        rows = self.database.query(
            "SELECT originator_id, state FROM stored_events WHERE originator_id BETWEEN ? AND ?"
            " AND topic = ? AND position + 0 <= ? ORDER BY originator_id, originator_version",
            *(first, last, kind.topic, self.position),
        )
        found = [(stream, decode(kind.topic, body)) for stream, body in rows]
        found += [
            (stream, event) for stream, _, event, _ in self.pending if first <= stream <= last
        ]
        return [(stream_number(stream), e) for stream, e in found if isinstance(e, kind)]

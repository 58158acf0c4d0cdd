"""A book in one schema of a PostgreSQL database."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache, partial
from itertools import count
from types import SimpleNamespace
from typing import Any

import psycopg
from eventsourcing.persistence import StoredEvent
from eventsourcing.postgres import PostgresApplicationRecorder, PostgresDatastore
from psycopg import errors
from psycopg.conninfo import make_conninfo
from psycopg.pq import TransactionStatus
from psycopg.rows import dict_row

from games.core.errors import Refusal
from ledger.store import address
from ledger.store.chain import COLUMNS, Row
from ledger.store.database import APPLICATION_ID, PATIENCE, Database
from ledger.store.errors import Damaged, NoBook
from ledger.store.interrupts import interrupt_safe

SCHEMA = (
    # Streams are found by ranges of their names, and other collations pass over the dash.
    """CREATE TABLE stored_events (
        position BIGINT PRIMARY KEY, txn BIGINT NOT NULL, command TEXT COLLATE "C" NOT NULL,
        originator_id TEXT COLLATE "C" NOT NULL, originator_version BIGINT NOT NULL,
        topic TEXT COLLATE "C" NOT NULL, time TEXT COLLATE "C" NOT NULL,
        state BYTEA NOT NULL, hash BYTEA NOT NULL,
        UNIQUE (originator_id, originator_version))""",
    "CREATE INDEX commands ON stored_events (command) WHERE command <> ''",
)
_SESSION = (
    f"SET lock_timeout = '{PATIENCE}s';"
    # A host whose laptop drops off the network must not keep the write lock.
    "SET tcp_keepalives_idle = 20; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3;"
    # Every other value is durable, and some promise more than `on`.
    "SELECT set_config('synchronous_commit', 'on', false)"
    " WHERE current_setting('synchronous_commit') = 'off'"
)


class Postgres(Database):
    connection: "psycopg.Connection[Any]"

    def __init__(self, place: str, create: bool) -> None:
        super().__init__()
        self._settings = address.settings(place)
        self.place, self.name = place, address.shown(self._settings)
        self._closed = False
        self._connect()
        try:
            self._prepare(create)
        except BaseException:
            self.close()
            raise

    def recorder(self) -> PostgresApplicationRecorder:
        return _Recorder(self)

    def _connect(self) -> None:
        try:
            self.connection = psycopg.connect(make_conninfo(**self._settings), autocommit=True)
        except (psycopg.Error, UnicodeError) as error:
            raise self._unreachable(error) from None
        try:
            with self.plain_errors():
                self.connection.execute(_SESSION)
                # Pinned, so that no table of another schema on the path is taken for the book's.
                found = self.query(
                    "SELECT nspname, oid::int, set_config('search_path', quote_ident(nspname),"
                    " false) FROM pg_namespace WHERE nspname = current_schema()"
                )
            if not found:
                raise NoBook(
                    f"There is no book at {self.name}: its schema does not exist, or this user "
                    "may not use it. CREATE SCHEMA in psql makes one."
                )
        except BaseException:
            self.connection.close()
            raise
        ((self.schema, self._schema_id, _),) = found

    def _unreachable(self, error: Exception) -> Refusal:
        cause = _first_line(error).rpartition("failed: ")[2].removeprefix("FATAL: ").strip()
        if re.fullmatch(r'database ".*" does not exist', cause):
            return NoBook(
                f"There is no book at {self.name}: the server has no such database. Check its "
                "name, or make it with `createdb`."
            )
        return Refusal(
            f"Cannot connect to {self.name}: {cause}. Check that the server is running, and the "
            "address, user and password."
        )

    def _prepare(self, create: bool) -> None:
        with self.transaction(write=False):
            if self._is_a_book():
                return
        if not create:
            raise self.missing()
        with self.transaction(write=True):
            # Someone else may have been creating it too.
            for statement in () if self._is_a_book() else SCHEMA:
                self.query(statement)

    def _is_a_book(self) -> bool:
        columns = self.query(
            "SELECT relname, attname FROM pg_class JOIN pg_attribute ON attrelid = pg_class.oid"
            " WHERE relnamespace::int = ? AND relkind IN ('r', 'p') AND attnum > 0",
            self._schema_id,
        )
        ours = {column for table, column in columns if table == "stored_events"}
        if columns and not ours.issuperset(COLUMNS.split(", ")):
            raise Refusal(
                f"{self.name} is not a casekeeper book: it holds other tables, and was left "
                "alone. Name an empty database with --book."
            )
        return bool(columns)

    @interrupt_safe
    def plain_errors(self, write: bool = False) -> Iterator[None]:
        try:
            yield
        except psycopg.Error as error:
            raise self._explain(error, write) from None

    def _explain(self, error: psycopg.Error, write: bool) -> Refusal:
        if self.connection.closed:
            way_out = (
                "The command may or may not have been saved: look at `entries` or `log` before "
                "you repeat it"
                if write
                else "Nothing was changed. Try again"
            )
            return Refusal(f"The connection to {self.name} was lost. {way_out}.")
        match error:
            case errors.LockNotAvailable():
                cause = "another program has kept it locked. Close that one and try again"
            case errors.ReadOnlySqlTransaction():
                cause = "it is read-only. Allow writing, or use a copy"
            case errors.InsufficientPrivilege():
                cause = f"{_first_line(error)}. Its owner can grant that to this user"
            case errors.DiskFull() | errors.IoError():
                cause = "the server's disk is full or failing. Free some space and try again"
            case psycopg.OperationalError() | psycopg.DataError():
                cause = f"the server says: {_first_line(error)}. Mend that and try again"
            case _:
                return Damaged(_first_line(error))
        return Refusal(
            f"{'Nothing was saved in' if write else 'Cannot read'} {self.name}: {cause}."
        )

    @interrupt_safe
    def transaction(self, write: bool) -> Iterator[None]:
        if self._closed:
            raise self.closed()
        with self.lock, self.plain_errors(write):
            try:
                self._begin(write)
                yield
                # COMMIT would roll back without a word.
                if write and self.connection.info.transaction_status == TransactionStatus.INERROR:
                    raise Refusal(f"Nothing was saved in {self.name}: a statement failed.")
                self.connection.commit()
            except Exception:
                with suppress(psycopg.Error):
                    self.connection.rollback()
                raise
            finally:
                # After Ctrl-C the driver may hold its own lock, and `rollback` would wait for it.
                if self.connection.pgconn.transaction_status != TransactionStatus.IDLE:
                    self.connection.close()

    def _begin(self, write: bool) -> None:
        # A writer must see what was committed while it waited. The lock then keeps that steady.
        begin = f"BEGIN ISOLATION LEVEL {'READ COMMITTED' if write else 'REPEATABLE READ'}"
        try:
            self.connection.execute(begin)
        except psycopg.OperationalError:
            # It was lost between commands, so nothing is in doubt.
            self.connection.close()
            self._connect()
            self.connection.execute(begin)
        if write:
            self.query("SELECT pg_advisory_xact_lock(?, ?)", APPLICATION_ID, self._schema_id)

    def query(self, sql: str, *parameters: Any) -> Sequence[Sequence[Any]]:
        with psycopg.RawCursor(self.connection) as cursor:
            cursor.execute(_numbered(sql), parameters)
            return cursor.fetchall() if cursor.rownumber is not None else []

    def attempt(self, sql: str, *parameters: Any) -> Sequence[Sequence[Any]] | None:
        unfit = errors.ProgrammingError, errors.DataError, errors.IntegrityError
        with suppress(*unfit), self.connection.transaction():
            return self.query(sql, *parameters)
        return None

    def has_table(self, table: str) -> bool:
        sql = "SELECT 1 FROM pg_class WHERE relname = ? AND relnamespace::int = ?"
        return bool(self.query(sql, table, self._schema_id))

    def insert(self, rows: Iterable[Row]) -> None:
        sql = f"COPY stored_events ({COLUMNS}) FROM STDIN"
        with self.connection.cursor() as cursor, cursor.copy(sql) as copy:
            for row in rows:
                copy.write_row(row)

    def close(self) -> None:
        with self.lock:
            self._closed = True
            self.connection.close()


def _first_line(error: Exception) -> str:
    return str(error).partition("\n")[0].rstrip(".")


@lru_cache(maxsize=256)
def _numbered(sql: str) -> str:
    """Each ? outside quotes as $1, $2 and so on."""
    numbers = count(1)
    return re.sub(r"'[^']*'|\?", lambda m: f"${next(numbers)}" if m[0] == "?" else m[0], sql)


class _Datastore(PostgresDatastore):
    """Lends the recorder the book's connection, so that it works inside the write lock."""

    def __init__(self, database: Postgres) -> None:
        # The library's own pool is never opened.
        super().__init__("", "", "", "", "", schema=database.schema, originator_id_type="text")
        self.database = database

    def register_type_adapters(self) -> None:
        """Rows are inserted without the library's composite type."""

    @contextmanager
    def get_connection(self) -> Iterator[Any]:
        yield SimpleNamespace(cursor=partial(self.database.connection.cursor, row_factory=dict_row))


class _Recorder(PostgresApplicationRecorder):
    """Extends the chain in the transaction that saves the events."""

    def __init__(self, database: Postgres) -> None:
        super().__init__(_Datastore(database))
        self.database = database

    def insert_events(self, stored_events: Sequence[StoredEvent], **stamp: Any) -> None:
        self.database.append(stored_events, stamp["command"], stamp["time"])

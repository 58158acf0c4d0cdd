"""SQLModel sessions on the book's own connection, inside the transaction that the store runs.

Sharing the connection lets a report see what a transaction has recorded so far, and work on a
book that is only in memory.
"""

import sqlite3
from collections import namedtuple
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from operator import itemgetter
from typing import Any, TypeVar
from zlib import crc32

import msgspec
from sqlalchemy import Engine, Table, bindparam, event
from sqlalchemy.exc import DBAPIError, IntegrityError
from sqlmodel import Session, StaticPool, create_engine, func, select
from sqlmodel.sql.expression import SelectOfScalar

from ledger.reports.models import MODELS, Model

T = TypeVar("T")
M = TypeVar("M", bound=Model)
Values = dict[str, Any]
RowsByModel = dict[type[Model], list[Values]]


class WrongRows(Exception):
    """The read models are missing, or are not what the events give."""


def engine_on(connection: Any) -> Engine:
    """An engine on the book's connection. That is in autocommit mode, so SQLAlchemy leaves its
    transactions to the store."""
    sqlite = isinstance(connection, sqlite3.Connection)
    engine = create_engine(
        "sqlite://" if sqlite else "postgresql+psycopg://",
        creator=lambda: connection,
        poolclass=StaticPool,
        skip_autocommit_rollback=True,
        **{"json_deserializer": msgspec.json.decode} if sqlite else {"use_native_hstore": False},
    )
    # Or Ctrl-C in a query would close the book's connection.
    event.listen(engine, "handle_error", lambda error: setattr(error, "is_disconnect", False))
    return engine


@contextmanager
def open_session(engine: Engine, keep: bool) -> Iterator["ReportSession"]:
    """A session in a savepoint. Its changes are undone if it fails, or unless they are to be kept,
    and the transaction around it goes on."""
    try:
        with ReportSession(engine) as session:
            driver: Any = session.connection().connection.driver_connection
            driver.execute("SAVEPOINT reports")
            kept = False
            try:
                yield session
                kept = keep
            finally:
                # SQLite ends the whole transaction by itself when the disk is full.
                if getattr(driver, "in_transaction", True):
                    if not kept:
                        driver.execute("ROLLBACK TO reports")
                    driver.execute("RELEASE reports")
    except IntegrityError:
        raise WrongRows from None
    except DBAPIError as error:
        # The book's database knows how to word its own errors.
        raise (error.orig or error) from None


class ReportSession(Session):
    """Checks each model that it reads against its checksum, and writes rows in bulk."""

    def read(self, query: SelectOfScalar[M]) -> Sequence[M]:
        found = self._all(query)
        columns = _columns(type(found[0])) if found else itemgetter(0)
        if any(row["checksum"] != _checksum(columns(row)) for row in map(vars, found)):
            raise WrongRows
        return found

    def skim(self, model: type[M], query: SelectOfScalar[M]) -> Sequence[M]:
        """As `read`, but plain rows with the model's fields, which are much quicker to make."""
        columns = _table(model).columns
        fields = (columns[name] for name in model.model_fields if name != "checksum")
        try:
            plain = query.with_only_columns(*fields, columns["checksum"])
            found: Sequence[Any] = self.connection().execute(plain).all()
        except (DBAPIError, ValueError, TypeError, msgspec.DecodeError):
            raise WrongRows from None
        if any(row[-1] != _checksum(row[:-1]) for row in found):
            raise WrongRows
        return list(map(_plain(model), found))

    def size(self, model: type[Model]) -> int:
        return self._all(select(func.count()).select_from(model))[0]

    def _all(self, query: SelectOfScalar[T]) -> Sequence[T]:
        try:
            return self.exec(query).all()
        except (DBAPIError, ValueError, TypeError, msgspec.DecodeError):
            raise WrongRows from None

    def save(self, model: type[Model], rows: Sequence[Values]) -> int:
        """Save rows, and say how many are new. One that has a checksum replaces its old self."""
        table, columns, link = _table(model), _columns(model), self.connection()
        keys = table.primary_key.columns
        if old := [{key.name: row[key.name] for key in keys} for row in rows if "checksum" in row]:
            link.execute(table.delete().where(*(key == bindparam(key.name) for key in keys)), old)
        if new := [row | {"checksum": _checksum(columns(row))} for row in rows]:
            link.execute(table.insert(), new)
        self.expunge_all()
        return len(new) - len(old)

    def make_tables(self) -> None:
        # The first edition had this table too.
        self.connection().exec_driver_sql("DROP TABLE IF EXISTS report_totals")
        for table in map(_table, MODELS):
            self.connection().exec_driver_sql(f"DROP TABLE IF EXISTS {table.name}")
            table.create(self.connection())


def _table(model: type[Model]) -> Table:
    return Model.metadata.tables[str(model.__tablename__)]


@cache
def _columns(model: type[Model]) -> "itemgetter[Any]":
    return itemgetter(*(name for name in model.model_fields if name != "checksum"))


@cache
def _plain(model: type[Model]) -> Callable[[Iterable[Any]], Any]:
    """Makes a named tuple of a row. Its fields are far quicker to get than the library's."""
    fields = [name for name in model.model_fields if name != "checksum"]
    make: Any = namedtuple
    kind: type[Any] = make("Plain", [*fields, "checksum"])
    return lambda row: kind(*row)


def _checksum(values: Sequence[Any]) -> int:
    return crc32(msgspec.json.encode(values))

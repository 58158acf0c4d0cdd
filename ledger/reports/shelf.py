"""Reading and writing the read models on a connection whose transactions someone else runs."""

import sqlite3
from collections import namedtuple
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar, cast
from zlib import crc32

import msgspec
from sqlalchemy import Table, bindparam, select
from sqlalchemy.exc import DBAPIError, IntegrityError
from sqlmodel import StaticPool, create_engine, func

from ledger.reports.models import MODELS, Model

M = TypeVar("M", bound=Model)
Values = dict[str, Any]


class Wrong(Exception):
    """The read models are missing, or are not what the events give."""


class _Lent:
    """The book's own connection. Sharing it lets reports work inside a transaction and in a book
    that is only in memory, so SQLAlchemy must neither end a transaction on it nor close it."""

    def __init__(self, connection: Any) -> None:
        self._connection = connection

    def __getattr__(self, name: str) -> Any:
        kept = name in ("commit", "rollback", "close")
        return (lambda: None) if kept else getattr(self._connection, name)


def table_of(model: type[Model]) -> Table:
    return Model.metadata.tables[str(model.__tablename__)]


@cache
def _shape(model: type[Model]) -> Any:
    return namedtuple("Row", table_of(model).columns.keys())


def _seal(values: Sequence[Any]) -> int:
    return crc32(msgspec.json.encode(values))


class Shelf:
    def __init__(self, connection: Any) -> None:
        self.connection = connection
        lent: Values = {"creator": lambda: _Lent(connection), "poolclass": StaticPool}
        if isinstance(connection, sqlite3.Connection):
            self._engine = create_engine("sqlite://", json_deserializer=msgspec.json.decode, **lent)
        else:
            self._engine = create_engine("postgresql+psycopg://", use_native_hstore=False, **lent)

    @contextmanager
    def savepoint(self, keep: bool = True) -> Iterator[None]:
        """What fails inside is undone, and leaves the transaction around it usable."""
        self.connection.execute("SAVEPOINT reports")
        kept = False
        try:
            yield
            kept = keep
        except IntegrityError:
            raise Wrong from None
        except DBAPIError as error:
            # The book's database knows how to word its own errors.
            raise (error.orig or error) from None
        finally:
            # SQLite ends the whole transaction by itself when the disk is full.
            if getattr(self.connection, "in_transaction", True):
                if not kept:
                    self.connection.execute("ROLLBACK TO reports")
                self.connection.execute("RELEASE reports")

    def _fetch(self, query: Any, make: Callable[[Any], Any] = tuple) -> list[Any]:
        try:
            with self._engine.connect() as link:
                return list(map(make, link.execute(query)))
        except (DBAPIError, ValueError, TypeError, msgspec.DecodeError):
            raise Wrong from None

    def rows(self, model: type[M], *where: Any, by: Any = None, last: int | None = None) -> list[M]:
        """Rows in the order of a column, or the `last` few. They have the model's fields, but are
        bare tuples, which are many times quicker to make."""
        query = select(table_of(model)).where(*where).limit(last)
        query = query if by is None else query.order_by(by.desc())
        found = self._fetch(query, _shape(model)._make)
        if any(row[0] != _seal(row[1:]) for row in found):
            raise Wrong
        return found if by is None else found[::-1]

    def values(self, model: type[Model], *where: Any) -> list[Values]:
        """Rows to change and put back."""
        return [cast(Any, row)._asdict() for row in self.rows(model, *where)]

    def size(self, model: type[Model]) -> int:
        return int(self._fetch(select(func.count()).select_from(table_of(model)))[0][0])

    def put(self, model: type[Model], rows: Sequence[Values]) -> int:
        """Save rows, and say how many are new. One that has a seal replaces its old self."""
        table = table_of(model)
        names = [column.name for column in table.columns][1:]
        keys = table.primary_key.columns
        old = [{key.name: row[key.name] for key in keys} for row in rows if "seal" in row]
        sealed = [row | {"seal": _seal([row[name] for name in names])} for row in rows]
        with self._engine.connect() as link:
            if old:
                link.execute(table.delete().where(*(k == bindparam(k.name) for k in keys)), old)
            if sealed:
                link.execute(table.insert(), sealed)
        return len(rows) - len(old)

    def clear(self) -> None:
        with self._engine.connect() as link:
            for table in map(table_of, MODELS):
                link.exec_driver_sql(f"DROP TABLE IF EXISTS {table.name}")
                table.create(link)

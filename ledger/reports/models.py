"""The tables that reports read. People are ids in them, and get their names on reading.

A game is its kind, which has what the players call it too, as in `pot:Guts`.
"""

import datetime
from dataclasses import dataclass, field
from typing import Any

import msgspec
from sqlmodel import JSON, BigInteger, Field, Index, MetaData, SQLModel, Text, TypeDecorator

# Raise this when a table or the meaning of a column changes: older tables are then rebuilt.
EDITION = 5


def _big(**options: Any) -> Any:
    return Field(sa_type=BigInteger, sa_column_kwargs={"autoincrement": False}, **options)


class Model(SQLModel):
    # Apart from the tables of any program that uses casekeeper as a library.
    metadata = MetaData()

    # Of the other columns. It shows a row that was changed by something else.
    checksum: int = _big()


class Bookmark(Model, table=True):
    """The last event taken in. Unless `whole`, it may be in the middle of a command."""

    __tablename__ = "report_bookmark"

    edition: int = _big(primary_key=True)
    position: int = _big()
    hash: str
    whole: bool
    # How many rows each other table should have.
    sizes: dict[str, int] = Field(sa_type=JSON)


@dataclass(slots=True)
class Finish:
    """One player's tournament, in money. Until it ends, there is only what they `paid`."""

    paid: int
    place: int = 0
    prize: int = 0
    bounties: int = 0
    knockouts: int = 0


@dataclass(slots=True)
class Total:
    """One player's night, in chips; but `odd` is money from a pot, less than a chip's worth."""

    bought: int = 0
    cashed: int = 0
    stack: int = 0
    ruled: int = 0
    odd: int = 0
    imported: bool = False
    # For each game, the hands played and the chips won.
    games: dict[str, tuple[int, int]] = field(default_factory=dict)
    tournaments: dict[int, Finish] = field(default_factory=dict)


class _Totals(TypeDecorator[dict[int, Total]]):
    impl, cache_ok = Text, True

    def process_bind_param(self, value: Any, dialect: Any) -> str:
        return msgspec.json.encode(value).decode()

    def process_result_value(self, value: Any, dialect: Any) -> dict[int, Total]:
        return msgspec.json.decode(value, type=dict[int, Total])


class NightRow(Model, table=True):
    """A night. `value` is a chip's worth, and `struck` marks one from a voided import."""

    __tablename__ = "report_nights"

    night: int = _big(primary_key=True)
    date: datetime.date
    value: int = _big()
    imported: bool
    struck: bool
    # By player. A model for each would make a long season's standings three times as slow.
    totals: dict[int, Total] = Field(sa_type=_Totals)


class ChipRow(Model, table=True):
    """One player's side of a chip transfer. `side` is the kind of account at the other end, and
    `place` is the game's word for it if it is a pot. A tournament moves `money` instead."""

    __tablename__ = "report_movements"
    __table_args__ = (Index("report_movements_by_night", "player", "night", "event"),)

    player: int = _big(primary_key=True)
    event: int = _big(primary_key=True)
    time: str
    night: int = _big()
    hand: int = _big()
    entry: int = _big()
    game: str
    chips: int = _big()
    stack: int = _big()
    money: int = _big()
    side: str
    place: str
    imported: bool
    other: int = _big()
    why: str
    note: str


class MoneyRow(Model, table=True):
    """One player's side of a money transfer. `root` is the entry, or the one that it corrects."""

    __tablename__ = "report_postings"

    player: int = _big(primary_key=True)
    event: int = _big(primary_key=True)
    time: str
    night: int = _big()
    entry: int = _big()
    root: int = _big()
    amount: int = _big()
    other: int = _big()
    why: str
    note: str


class HandRow(Model, table=True):
    """A hand. Its times are by the clock in the room, and then in UTC."""

    __tablename__ = "report_hands"

    hand: int = _big(primary_key=True)
    night: int = _big(index=True)
    # The tournament whose chips it was played for, or 0.
    tournament: int = _big()
    game: str
    real: bool
    outcome: str
    began: str
    ended: str
    began_utc: str
    ended_utc: str
    # Ids in seating order with a space around each, and each seat's net chips.
    players: str
    chips: list[int] = Field(sa_type=JSON)
    carried_in: int = _big()
    antes: int = _big()
    # The topic and body of each event that paid a pot; None once a line has been taken back.
    pots: list[Any] | None = Field(sa_type=JSON)


class RulingRow(Model, table=True):
    """An entry that rules on a hand, whether or not it still stands."""

    __tablename__ = "report_rulings"

    entry: int = _big(primary_key=True)
    hand: int = _big()


# The bookmark is dropped first and read first, so a rebuild and a reader cannot deadlock.
MODELS: tuple[type[Model], ...] = (Bookmark, NightRow, ChipRow, MoneyRow, HandRow, RulingRow)

"""How each player likes to be paid. It is in a table outside the chain, so it can be erased."""

from ledger.store.database import Database
from ledger.store.places import is_address


def load(database: Database) -> dict[int, str]:
    """Each player's text, by their number before any merge."""
    if not database.has_table("pay_to"):
        return {}
    rows = database.attempt("SELECT player, how FROM pay_to") or ()
    return {player: how for player, how in rows if isinstance(how, str)}


def save(database: Database, texts: dict[int, str]) -> None:
    """Make these the only ones."""
    if texts == load(database):
        return
    if not is_address(database.place):
        # SQLite would otherwise leave the old text in the file's free space.
        database.query("PRAGMA secure_delete = ON")
    if not database.has_table("pay_to"):
        database.query("CREATE TABLE pay_to (player BIGINT PRIMARY KEY, how TEXT NOT NULL)")
    database.query("DELETE FROM pay_to")
    for player, how in texts.items():
        database.query("INSERT INTO pay_to (player, how) VALUES (?, ?)", player, how)

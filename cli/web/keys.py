"""The links, seats and requests, kept outside the chain in a file that only its owner reads.

The file is a SQLite database, so the server and a command in another process can both change it.
"""

import hmac
import secrets
import sqlite3
from contextlib import closing
from hashlib import sha256
from pathlib import Path
from threading import Lock
from typing import Any

from platformdirs import user_data_dir

from games.core.errors import Refusal
from games.core.names import exact_key

# No two look alike, since a television's link has to be typed.
_LETTERS = "23456789abcdefghjkmnpqrstuvwxyz"
_SCHEMA = """
    CREATE TABLE IF NOT EXISTS settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
    CREATE TABLE IF NOT EXISTS seats (key TEXT PRIMARY KEY, name TEXT NOT NULL, digest TEXT UNIQUE);
    CREATE TABLE IF NOT EXISTS requests (id TEXT PRIMARY KEY, name, action, what, fate, why, at);
"""


def digest(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()


def keys_file(book_name: str) -> Path:
    if "://" not in book_name and Path(book_name).is_file():
        return Path(f"{Path(book_name).resolve()}-phones")
    return Path(user_data_dir("casekeeper", appauthor=False), f"{digest(book_name)[:16]}-phones")


def _connect(path: Path, patience: float) -> sqlite3.Connection:
    # Opening a file that exists, even to touch it, would drop this process's locks on it.
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(0o600)
    return sqlite3.connect(path, timeout=patience, isolation_level=None, check_same_thread=False)


class Keys:
    def __init__(self, book_name: str) -> None:
        self.path = keys_file(book_name)
        self._turn = Lock()
        self._held: sqlite3.Connection | None = None
        try:
            self._file = _connect(self.path, 10)
            self._file.executescript(_SCHEMA)
        except sqlite3.Error as error:
            raise Refusal(
                f"Cannot use {self.path}: {error}. It holds only the phones' seats, so delete it."
            ) from None

    def close(self) -> None:
        self._file.close()
        if self._held:
            self._held.close()

    def query(self, sql: str, *parameters: str | float) -> list[Any]:
        with self._turn:
            return self._file.execute(sql, parameters).fetchall()

    def __getitem__(self, name: str) -> str:
        rows = self.query("SELECT value FROM settings WHERE name = ?", name)
        return str(rows[0][0]) if rows else ""

    def __setitem__(self, name: str, value: str) -> None:
        self.query("INSERT OR REPLACE INTO settings VALUES (?, ?)", name, value)

    # One server to a book. The system lets go of the lock however that server ends.

    def _lock(self, patience: float) -> sqlite3.Connection | None:
        lock = _connect(Path(f"{self.path}-lock"), patience)
        try:
            lock.execute("PRAGMA journal_mode = OFF")
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError:
            lock.close()
            return None
        return lock

    def hold(self) -> bool:
        """Become the book's server until closed, unless it has one."""
        self._held = self._lock(0.5)
        return bool(self._held)

    def served(self, patience: float = 0) -> bool:
        """Whether the book has a server, after waiting some seconds for it to go."""
        if lock := self._lock(patience):
            with closing(lock):
                return False
        return True

    # The code and the seats

    def begin(self, night: str) -> None:
        """Forget the seats, requests and links, unless the last server was of this night too."""
        if self["night"] != night:
            self.query("DELETE FROM seats")
            self.query("DELETE FROM requests")
            self["host"] = ""
            self.new_code()
            self["night"] = night

    def new_code(self) -> None:
        self["code"] = "".join(secrets.choice(_LETTERS) for _ in range(12))

    def admits(self, code: str) -> bool:
        return bool(code) and hmac.compare_digest(digest(code), digest(self["code"]))

    def link(self, page: str = "") -> str:
        return f"{self['site']}/{page}?join={self['code']}"

    def new_host_link(self) -> str:
        """A link that makes a phone the host's, in place of any earlier one."""
        secret = secrets.token_hex(16)
        self["host"] = digest(secret)
        return f"{self.link()}#host={secret}"

    def is_host(self, secret: str) -> bool:
        return bool(secret) and hmac.compare_digest(digest(secret), self["host"])

    def seats(self) -> dict[str, str]:
        """Who has a phone, by the digest of its token."""
        return dict(self.query("SELECT digest, name FROM seats ORDER BY key"))

    def take(self, name: str, token: str = "") -> str:
        """Give a seat to a token. One that has a seat keeps it, so a phone may safely ask again."""
        token = token or secrets.token_urlsafe(32)
        if digest(token) in self.seats():
            return token
        try:
            self.query("INSERT INTO seats VALUES (?, ?, ?)", exact_key(name), name, digest(token))
        except sqlite3.IntegrityError:
            raise Refusal(f"Another phone has {name}'s seat. Ask the host to free it.") from None
        return token

    def revoke(self, name: str) -> None:
        self.query("DELETE FROM seats WHERE key = ?", exact_key(name))

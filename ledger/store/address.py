"""Reading a postgresql:// URL."""

import re
from contextlib import suppress
from urllib.parse import quote

import psycopg
from psycopg.conninfo import conninfo_to_dict

from games.core.errors import Refusal

# Stricter than libpq, which takes the rest of a password with a bare @ or / for the host or the
# database, and then shows it in its errors.
_URL = re.compile(r"postgres(ql)?://([^:@/?]*(:[^@/?]*)?@)?[^@/?]*(/[^@?]*(\?.*)?|\?[^@]*)?")
# What libpq would take from PGHOST and the like, if the URL left it out. Empty is its default.
_WHERE = dict.fromkeys(("host", "hostaddr", "port", "dbname", "user", "options"), "")
_MANNERS = {
    "application_name": "casekeeper",
    "connect_timeout": "10",
    "keepalives_idle": "30",
    "keepalives_interval": "10",
    "keepalives_count": "3",
    "tcp_user_timeout": "60000",
    "target_session_attrs": "any",
}


def settings(url: str) -> dict[str, str]:
    """What to connect with. Only the URL says where the book is."""
    with suppress(psycopg.Error, ValueError):
        if _URL.fullmatch(url):
            given = {key: str(value) for key, value in conninfo_to_dict(url).items()}
            if re.fullmatch(r"[0-9,]*", given.get("port", "")) and _no_stray_password(given):
                where = {} if "service" in given else _WHERE
                return where | _MANNERS | given | {"client_encoding": "UTF8"}
    raise Refusal(
        "That address cannot be read, and is not shown in case it holds a password. Write it as "
        "postgresql://USER:PASSWORD@HOST:PORT/DATABASE, with %40 for @, %2F for /, %3F for ?, "
        "%26 for & and %25 for % in the password."
    )


def _no_stray_password(given: dict[str, str]) -> bool:
    """Whether no other setting holds the password, as it does when & is typed for the ?."""
    return not any("password=" in given[key].lower() for key in given if "password" not in key)


def shown(given: dict[str, str]) -> str:
    """The URL again, with only the parts that say where the book is."""
    user, host, port, database = (given.get(key) for key in ("user", "host", "port", "dbname"))
    host = f"[{host}]" if host and ":" in host else quote(host or "", safe=",")
    query = "&".join(
        f"{key}={quote(given[key])}" for key in ("service", "options") if given.get(key)
    )
    login = f"{quote(user)}@" if user else ""
    url = f"postgresql://{login}{host}{f':{port}' if port else ''}/{quote(database or '')}"
    return f"{url}?{query}" if query else url

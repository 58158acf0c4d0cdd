"""Whatever is in the book's database besides what casekeeper put there."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from games.core.names import listed
from ledger.audit.findings import Audit, brief
from ledger.audit.reading import Reader
from ledger.store.errors import Damaged
from ledger.store.places import is_address

MEND = "`backup` copies only what is casekeeper's, and `restore` makes a new book of them."
# These can only sit beside our tables. Anything else can change what is read or saved in one.
_PASSIVE = ("table", "index")
_SQLITE = (
    "SELECT type, name, tbl_name, sql FROM sqlite_master"
    # SQLite makes these itself, for a table's keys and for ANALYZE.
    " WHERE substr(name, 1, 17) <> 'sqlite_autoindex_' AND substr(name, 1, 11) <> 'sqlite_stat'"
    " OR type NOT IN ('table', 'index')"
)
_POSTGRES = """
WITH here AS (SELECT oid FROM pg_namespace WHERE nspname = current_schema()),
own AS (
    SELECT oid, relname::text AS name, relkind, relrowsecurity FROM pg_class
    WHERE relnamespace IN (SELECT oid FROM here)
    AND oid NOT IN (SELECT objid FROM pg_depend WHERE deptype = 'e')
)
SELECT CASE relkind WHEN 'r' THEN 'table' WHEN 'v' THEN 'view' WHEN 'S' THEN 'sequence'
    WHEN 'm' THEN 'materialized view' ELSE 'relation' END, name, name, ''
    FROM own WHERE relkind NOT IN ('i', 'I')
UNION ALL SELECT 'index', indexed.name, own.name, '' FROM pg_index
    JOIN own ON own.oid = indrelid JOIN own indexed ON indexed.oid = indexrelid
    WHERE NOT indisprimary
UNION ALL SELECT 'trigger', tgname::text, name, '' FROM pg_trigger JOIN own ON own.oid = tgrelid
    WHERE NOT tgisinternal
UNION ALL SELECT 'rule', rulename::text, name, '' FROM pg_rewrite JOIN own ON own.oid = ev_class
    WHERE rulename <> '_RETURN'
UNION ALL SELECT 'policy', polname::text, name, '' FROM pg_policy JOIN own ON own.oid = polrelid
UNION ALL SELECT 'row security', name, name, '' FROM own WHERE relrowsecurity
UNION ALL SELECT 'constraint', conname::text, name, '' FROM pg_constraint
    JOIN own ON own.oid = conrelid WHERE contype IN ('c', 'f', 'x')
UNION ALL SELECT 'child table', inhrelid::regclass::text, name, '' FROM pg_inherits
    JOIN own ON own.oid = inhparent
UNION ALL SELECT 'function', proname::text, '', '' FROM pg_proc
    WHERE pronamespace IN (SELECT oid FROM here)
    AND oid NOT IN (SELECT objid FROM pg_depend WHERE deptype = 'e')
"""


class SchemaObject(NamedTuple):
    """An object of the schema, the table that it is or belongs to, and in SQLite its definition."""

    kind: str
    name: str
    table: str
    sql: str | None

    def __str__(self) -> str:
        where = f" on {self.table}" if self.table not in ("", self.name) else ""
        return f"{self.kind} {self.name!r}{where}"


def check_schema(reader: Reader, damage: list[str], audit: Audit) -> None:
    """What can change the book's answers is a problem. What merely lies beside it is a note."""
    server = is_address(reader.database.place)
    for said in damage:
        message = f"Every event is sound, but the file around them is damaged ({brief(said)})."
        audit.report(None, f"{message} {MEND}")
    objects = list(map(SchemaObject._make, reader.query(_POSTGRES if server else _SQLITE)))
    ours, beside = set(_ours(objects)), []
    for found in objects:
        if (found.kind, found.name, found.table) in ours and not _redefined(found):
            continue
        if ("table", found.table.lower(), found.table.lower()) in ours and (
            found.kind not in _PASSIVE or _redefined(found)
        ):
            audit.report(
                None,
                f"The {brief(found)} is not casekeeper's, and can change what the book shows or "
                f"saves. {MEND}",
            )
        else:
            beside.append(str(found))
    if beside:
        audit.notes.append(f"Not casekeeper's, and not checked: {brief(listed(sorted(beside)))}.")


def _ours(objects: list[SchemaObject]) -> Iterator[tuple[str, str, str]]:
    # The next report drops report_totals, which the first release made.
    for name in "stored_events", "snapshots", "pay_to", "report_totals":
        yield "table", name, name
    for name in "commands", "stored_events_originator_id_originator_version_key":
        yield "index", name, "stored_events"
    if any(found.table.lower().startswith("report_") for found in objects):
        # Slow to import, and a book that has never given a report does not need it.
        from ledger.reports.models import Model

        for name, table in Model.metadata.tables.items():
            yield "table", name, name
            yield from (("index", str(index.name), name) for index in table.indexes)


def _redefined(found: SchemaObject) -> bool:
    """Whether a table has a clause by which SQLite would drop, compute or mismatch its values."""
    clauses = r"\b(ON\s+CONFLICT|COLLATE|CHECK|REFERENCES|GENERATED|AS|VIRTUAL)\b"
    return found.kind == "table" and bool(re.search(clauses, found.sql or "", re.IGNORECASE))


def file_damage(reader: Reader) -> list[str]:
    """What SQLite finds wrong with its indexes, which commands use and the chain does not cover."""
    if is_address(reader.database.place):
        return []
    try:
        return [said for (said,) in reader.query("PRAGMA integrity_check(1)") if said != "ok"]
    except Damaged as damage:
        return [damage.cause]

"""One audit from start to finish."""

from collections.abc import Callable, Sequence

from ledger.audit.findings import Audit
from ledger.audit.links import Links
from ledger.audit.reading import Reader
from ledger.audit.receipts import check_receipts
from ledger.store.store import Store


def audit(
    store: Store,
    chips_only: bool = False,
    receipts: Sequence[str] = (),
    progress: Callable[[int, int], None] | None = None,
) -> Audit:
    found = Audit(chips_only=chips_only)
    with store.reading():
        reader = Reader(store.database, held=True)
        links = Links(reader, found)
        for _ in links.transactions(lambda done: progress(done, reader.end) if progress else None):
            pass
        sound = reader.end if links.sound_until is None else links.sound_until
        check_receipts(receipts, reader, "", sound, found)
    return found

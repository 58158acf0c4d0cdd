"""One audit from start to finish."""

import gc
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing

from games.core.names import listed
from ledger.audit.checks.answers import check_answers
from ledger.audit.checks.chain import ChainCheck
from ledger.audit.checks.links import LinkCheck
from ledger.audit.checks.schema import check_schema
from ledger.audit.checks.snapshots import check_snapshots
from ledger.audit.dispatch import Dispatcher
from ledger.audit.findings import Audit, brief
from ledger.audit.reading import Reader
from ledger.audit.receipts import check_receipts
from ledger.audit.since_receipt import later_changes
from ledger.audit.state.book import AuditState
from ledger.store.database import connect
from ledger.store.places import MEMORY
from ledger.store.store import Store

Progress = Callable[[int, int], None]


def audit(
    store: Store,
    chips_only: bool = False,
    receipts: Sequence[str] = (),
    progress: Progress | None = None,
) -> Audit:
    found, place = Audit(chips_only=chips_only), store.database.place
    if place == MEMORY:
        with store.reading():
            state = check_events(Reader(store.database, held=True), found, receipts, progress)
    else:
        # A connection of its own lets play go on meanwhile.
        with closing(connect(place)) as database:
            state = check_events(Reader(database), found, receipts, progress)
    # Where the events are in doubt, a snapshot may be the best record of them that is left. And
    # to mend anything could set off a stranger's trigger.
    if found.ok and not chips_only:
        check_snapshots(store, found)
        check_answers(store.database, state)
        store.forget()
    return found


def check_events(
    reader: Reader, found: Audit, receipts: Sequence[str], progress: Progress | None
) -> AuditState:
    state, chain = AuditState(reader, found), ChainCheck(reader, found)

    def heard(done: int) -> None:
        if progress:
            progress(done, reader.end if reader.end_known else done)

    with ExitStack() as stack:
        # The audit makes a great many small objects, and no cycles to speak of.
        stack.callback(gc.set_threshold, *gc.get_threshold())
        gc.set_threshold(100_000)
        # Judging hands fills a second core.
        links = stack.enter_context(closing(LinkCheck(reader, 1 if found.chips_only else 2)))
        tables = None
        if not found.chips_only:
            # These load the games, which the accounts alone do not need.
            from ledger.audit.checks.tables import TableCheck
            from ledger.audit.workers import HandWorkers

            tables = TableCheck(state, stack.enter_context(closing(HandWorkers(reader))))
        dispatcher = Dispatcher(state, tables)
        for rows, harm in chain.transactions(links, heard):
            dispatcher.transaction(rows, harm)
    if found.ok and not found.chips_only:
        check_schema(reader, found)
    _note_limits(state, chain)
    _note_stale_rulings(state)
    sound_until = reader.end if chain.sound_until is None else chain.sound_until
    check_receipts(receipts, reader, state.club.book, sound_until, found)
    if covered := [r.position for r in found.receipts if r.holds and r.position]:
        found.changes = list(later_changes(state, covered))
    found.problems.sort(key=lambda problem: (problem.event is None, problem.event))
    return state


def _note_stale_rulings(state: AuditState) -> None:
    """The first release let a ruling outlive its hand, so an honest book can hold one."""
    state.position = state.reader.end + 1
    for entry, hand in state.stale_rulings.items() if state.audit.ok else ():
        if state.entry(entry).standing():
            state.audit.notes.append(
                f"Entry {entry} is a ruling on hand {hand}, but the play that it was about has "
                f"been taken back. It still moves chips. `void {entry}` cancels it."
            )


def _note_limits(state: AuditState, chain: ChainCheck) -> None:
    found = state.audit
    if found.ok:
        return
    if chain.sound_until is not None:
        whole = f"is whole up to event {chain.sound_until}"
        found.notes.append(
            f"{found.events:,} events can still be read, and the chain "
            f"{whole if chain.sound_until > 0 else 'is broken from its start'}. "
            "`restore` makes a new book from a backup."
        )
    # A fault before the first night is noted against night 0.
    if blind := sorted((night, since) for night, since in state.blind.items() if night):
        nights = listed(f"night {night} from event {since}" for night, since in blind)
        found.notes.append(
            f"Running stacks and pots rest on a fault, so were not checked in {brief(nights)}."
        )

"""One audit from start to finish."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from functools import partial

from games.core.names import listed
from ledger.audit.checks.answers import check_answers
from ledger.audit.checks.chain import ChainCheck
from ledger.audit.checks.pages import sound_page
from ledger.audit.checks.schema import check_schema, file_damage
from ledger.audit.checks.snapshots import check_snapshots, wrong_snapshots
from ledger.audit.dispatch import Dispatcher
from ledger.audit.findings import Audit, brief
from ledger.audit.reading import PAGE, Reader
from ledger.audit.receipts import check_receipts
from ledger.audit.since_receipt import later_changes
from ledger.audit.state.book import AuditState
from ledger.audit.workers import Workers, cores, seldom_collecting
from ledger.store.database import connect
from ledger.store.places import MEMORY
from ledger.store.store import Store

Progress = Callable[[int, int], None]


@seldom_collecting()
def audit(
    store: Store,
    chips_only: bool = False,
    receipts: Sequence[str] = (),
    progress: Progress | None = None,
) -> Audit:
    found, place = Audit(chips_only=chips_only), store.database.place
    with ExitStack() as stack:
        if place == MEMORY:
            stack.enter_context(store.reading())
            reader = Reader(store.database, held=True)
        else:
            # A connection of its own lets play go on meanwhile.
            reader = Reader(stack.enter_context(closing(connect(place))))
        if chips_only:
            check_events(reader, found, receipts, progress)
            return found
        storage = stack.enter_context(closing(Workers(reader, _look_at_storage, ahead=1, last=1)))
        state = check_events(reader, found, receipts, progress)
        if found.ok:
            damage, snapshots = storage.result(1)
            check_schema(reader, damage, found)
    # Where the events are in doubt, a snapshot may be the best record of them that is left. And
    # to mend anything could set off a stranger's trigger.
    if found.ok:
        check_snapshots(store, snapshots, found)
        check_answers(store.database, state)
        store.forget()
    return found


def _look_at_storage(reader: Reader, _: int) -> tuple[list[str], list[str] | None]:
    return file_damage(reader), wrong_snapshots(reader)


@seldom_collecting()
def check_events(
    reader: Reader, found: Audit, receipts: Sequence[str], progress: Progress | None
) -> AuditState:
    state, chain = AuditState(reader, found), ChainCheck(reader, found)

    def heard(done: int) -> None:
        if progress:
            progress(done, reader.end if reader.end_known else done)

    with ExitStack() as stack:
        check_page = partial(sound_page, size=PAGE, hands=not found.chips_only)
        # Judging hands is as much work as all the rest, so pages get only what cores it leaves.
        busy = 1 if found.chips_only else cores() // 2 + 1
        pages = stack.enter_context(closing(Workers(reader, check_page, ahead=6, busy=busy)))
        tables = None
        if not found.chips_only:
            # These load the games, which the accounts alone do not need.
            from ledger.audit.checks.hands import check_hand
            from ledger.audit.checks.tables import TableCheck

            hands = stack.enter_context(closing(Workers(reader, check_hand, ahead=100)))
            tables = TableCheck(state, hands)
        dispatcher = Dispatcher(state, tables)
        for rows, harm in chain.transactions(pages.result, heard):
            dispatcher.transaction(rows, harm)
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

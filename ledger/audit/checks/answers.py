"""What `status`, `settle`, `standings` and the CSV export answer, against the audit's own figures.

They are asked as any other program would ask, so whatever they rest on is tested with them.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from games.catalogue import GAMES
from games.core.errors import Refusal
from ledger import accounts
from ledger.accounts import Kind, kind_of
from ledger.audit.checks.schema import MEND
from ledger.audit.findings import brief
from ledger.audit.state.book import AuditState
from ledger.audit.state.totals import REST, ExpectedResult, NightTotals, hands_played, results
from ledger.bank.club import Club, PlayerAliased, PlayerNamed, PotHeld
from ledger.bank.settlement import settle
from ledger.bank.status import status
from ledger.store.aggregate import stream_number
from ledger.store.database import Database
from ledger.store.store import Store
from ledger.tournaments.booking import outcome_of

# A figure that differs: its night (0 for the whole book), and what to say of it.
Difference = tuple[int, str]
# After one of these, any night's answers may rightly differ from the audit's.
_FAR_REACHING = {PlayerNamed.topic, PlayerAliased.topic, PotHeld.topic}


def check_answers(database: Database, state: AuditState) -> None:
    """Wrong report tables are made again. An answer that is wrong even then is a problem."""
    audit, store = state.audit, Store(database)
    nights = state.final_totals()
    try:
        wrong = _first(store, state, _bank(store, state.club, nights))
        with store.reading():
            reported = database.has_table("report_bookmark")
        if reported and not wrong:
            wrong = _mend_reports(store, state, nights)
    except Refusal as refusal:
        wrong = f"The book's figures cannot be read: {refusal}"
    if wrong:
        audit.report(None, f"Every event is sound, but not every answer. {wrong} {MEND}")


def _mend_reports(store: Store, state: AuditState, nights: Mapping[int, NightTotals]) -> str | None:
    from ledger.reports.projection import rebuild

    if not (wrong := _first(store, state, _reports(store, state.club, nights))):
        return None
    rebuild(store)
    # A new store, because one that cannot write rebuilds in its own memory alone.
    store = Store(store.database)
    if _first(store, state, _reports(store, state.club, nights)):
        return wrong
    state.audit.notes.append(f"{wrong} The report tables were made again from the events.")
    return None


def _first(store: Store, state: AuditState, differences: Iterator[Difference]) -> str | None:
    """The first difference that play since the audit began does not explain."""
    found = list(differences)
    if not found:
        return None
    with store.reading():
        later = store.database.query(
            "SELECT DISTINCT originator_id, topic FROM stored_events WHERE position > ?",
            state.reader.end,
        )
    moved = {stream_number(stream) for stream, _ in later if stream.startswith("night-")}
    if later:
        moved |= {0, state.club.night}
    if not any(topic in _FAR_REACHING for _, topic in later):
        with suppress(StopIteration):
            return next(said for night, said in found if night not in moved)
    note = "Figures that changed while the audit ran were not compared with it."
    state.audit.notes += [] if note in state.audit.notes else [note]
    return None


def _differences(command: str, due: Mapping[Any, Any], found: Mapping[Any, Any]) -> list[str]:
    return [
        f"`{command}`, {key}: expected {brief(due.get(key, 'nothing'))}, found "
        f"{brief(found.get(key, 'nothing'))}."
        for key in {**due, **found}
        if due.get(key) != found.get(key)
    ]


def _bank(store: Store, club: Club, nights: Mapping[int, NightTotals]) -> Iterator[Difference]:
    with store.reading():
        told = settle(store)
    owed: Counter[str] = Counter()
    for player, amount in accounts.of_kind(club.money, Kind.BALANCE).items():
        owed[f"the balance of {club.name(player)}"] += amount
    due = {**owed, "currency": club.code, "the box": club.box}
    due["held or in play"] = club.box - owed.total()
    found: dict[str, Any] = {f"the balance of {name}": n for name, n in told.balances.items()}
    found |= {"currency": told.currency, "the box": told.box}
    found["held or in play"] = told.held + told.in_play
    yield from ((0, said) for said in _differences("settle", _filled(due), _filled(found)))
    for number, night in nights.items():
        yield from ((number, said) for said in _tournaments(store, club, night))
    for number, night in nights.items():
        for said in _differences(
            f"status --night {number}", _own_status(club, night), _told_status(store, number)
        ):
            yield number, said


def _tournaments(store: Store, club: Club, night: NightTotals) -> Iterator[str]:
    for number, own in night.tournaments.items():
        with store.reading():
            told = outcome_of(store, number).entrants
        due = {p: (own.places.get(p), own.prizes[p]) for p in own.joined}
        found = {p: (entrant.place, entrant.prize) for p, entrant in told.items()}
        named = (
            {f"the place and prize of {club.people[p].name}": both for p, both in each.items()}
            for each in (due, found)
        )
        yield from _differences(f"tournament status {number}", *named)


def _filled(figures: Mapping[str, Any]) -> dict[str, Any]:
    return {key: figure for key, figure in figures.items() if figure}


def _own_status(club: Club, night: NightTotals) -> dict[str, Any]:
    chips: Counter[str] = Counter()
    for player, own in night.accounts().items():
        line = {"bought": -own[Kind.BANK], "cashed": own[Kind.CASHED], "stack": own[Kind.STACK]}
        line["result"] = own.total()
        chips.update({f"{club.name(player)} {key}": n for key, n in line.items()})
    pots = sum(n for a, n in night.chips.items() if kind_of(a) in (Kind.POT, Kind.CARRIED_OUT))
    opened, difference = night.opened, night.chips.get(accounts.UNRECORDED)
    facts = {"date": opened.date, "chip": opened.value, "open": night.open}
    return _filled({**chips, **facts, "pots": pots, "difference": difference})


def _told_status(store: Store, number: int) -> dict[str, Any]:
    with store.reading():
        told = status(store, number)
    found = {key: getattr(told, key) for key in ("date", "chip", "open", "pots", "difference")}
    for name, line in told.players.items():
        for key in "bought", "cashed", "stack", "result":
            found[f"{name} {key}"] = getattr(line, key)
    return _filled(found)


def _reports(store: Store, club: Club, nights: Mapping[int, NightTotals]) -> Iterator[Difference]:
    from ledger.reports.standings import NightResult, night_results, standings

    own = results(club, nights)

    def compare(
        command: str, only: str | None, rows: Iterator[tuple[str, NightResult]]
    ) -> Iterator[Difference]:
        due = own.get(only, {})
        found = {
            (name, r.night): ExpectedResult(r.date, r.chip, r.net, r.chips, r.bought)
            for name, r in rows
        }
        for name, night in due.keys() | found.keys():
            ours, theirs = due.get((name, night)), found.get((name, night))
            if ours != theirs:
                both = f"expected {_say(club, ours)}, found {_say(club, theirs)}"
                yield night, f"`{command}`, {name} on night {night}: {both}."

    everyone = standings(store)
    games = {game for standing in everyone.values() for game in standing.games}
    for only in (None, *sorted({*filter(None, own), *(games & {*GAMES})} - {REST})):
        told = standings(store, game=only) if only else everyone
        rows = ((name, night) for name, standing in told.items() for night in standing.results)
        yield from compare(f"standings --game {only}" if only else "standings", only, rows)
    yield from compare("export --format csv", None, night_results(store))
    due = {f"{name}'s hands of {game}": n for (name, game), n in hands_played(club, nights).items()}
    found = {
        f"{name}'s hands of {game}": played.hands
        for name, standing in everyone.items()
        for game, played in standing.games.items()
        if played.hands or game not in (*GAMES, REST, *own)
    }
    yield from ((0, said) for said in _differences("standings", due, found))


def _say(club: Club, result: ExpectedResult | None) -> str:
    if not result:
        return "no result"
    money, chip = club.currency.show(result.money, signed=True), club.currency.show(result.value)
    return f"{money} ({result.chips:+} chips at {chip}, {result.bought} bought, on {result.date})"

"""Telling which of a file's nights the book has already, as they are or with other figures."""

import datetime
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from games.core.errors import Refusal
from games.core.names import name_key
from ledger.bank.entries import Imported
from ledger.bank.night_state import Night
from ledger.bank.posting import Entry
from ledger.bank.status import status
from ledger.exchange.incoming_night import Arrival, digest
from ledger.exchange.sheets.pokernow import can_grow
from ledger.store.store import Store


@dataclass(eq=False)
class KnownNight:
    """A night of the book, or one that an earlier file of this command brings as `arrival`."""

    date: datetime.date
    people: set[str]
    digests: set[str]
    origin: Imported.Origin | None
    night: int = 0
    entry: int = 0
    arrival: Arrival | None = None

    @property
    def told(self) -> str:
        source = f"from {self.origin.file}" if self.origin else "played here"
        return f"night {self.night} ({source})" if self.night else f"the night {source}"


@dataclass
class ImportPlan:
    """The nights to bring in, each with the book's night that it replaces, if any."""

    adding: dict[Arrival, KnownNight | None] = field(default_factory=dict)
    repeats: int = 0


def origin_of(arrival: Arrival, ids: dict[str, int]) -> Imported.Origin:
    file, source = arrival.sheet.title, arrival.source
    return Imported.Origin(
        file, arrival.value, arrival.digest, source.sittings, source.progress, ids
    )


class KnownNights:
    """The nights that an import must not double."""

    def __init__(self, store: Store) -> None:
        self.by_date: dict[datetime.date, list[KnownNight]] = defaultdict(list)
        self.by_digest: dict[str, list[KnownNight]] = defaultdict(list)
        self.by_sitting: dict[str, list[KnownNight]] = defaultdict(list)
        # Games' exports that were in the book once, by digest and progress.
        self.past: set[tuple[str, tuple[int, ...]]] = set()
        for number in range(1, store.count(Night) + 1):
            night, origin, entry = store.get(Night, number), None, 0
            for mark in night.timeline if night.opened.imported else ():
                found = store.get(Entry, mark) if isinstance(mark, int) else None
                if found and isinstance(found.made, Imported):
                    self.past.add(
                        (found.made.origins[number].digest, found.made.origins[number].progress[:4])
                    )
                    if found.standing():
                        origin, entry = found.made.origins[number], found.number
            if not night.struck:
                lines = status(store, number).players
                digests = {digest(((n, line.result) for n, line in lines.items()), night.value)}
                people = set(map(name_key, lines))
                self._file(KnownNight(night.opened.date, people, digests, origin, number, entry))

    def _file(self, known: KnownNight) -> None:
        self.by_date[known.date].append(known)
        if known.origin:
            known.digests.add(known.origin.digest)
            self.by_digest[known.origin.digest].append(known)
            for sitting in known.origin.sittings:
                self.by_sitting[sitting].append(known)

    def ids(self, arrivals: Iterable[Arrival]) -> dict[str, int]:
        """Who PokerNow's ids are, by the games other than these."""
        own = {known for arrival in arrivals if (known := self._game(arrival, set()))}
        games = dict.fromkeys(known for each in self.by_sitting.values() for known in each)
        origins = (known.origin for known in games if known.origin and known not in own)
        return {id_: player for origin in origins for id_, player in origin.ids.items()}

    def unseen(self, arrivals: Sequence[Arrival], taken: set[KnownNight]) -> list[Arrival]:
        """Those whose very results the book lacks. Each known night answers for one, and is
        then `taken`, since two nights of a file may be alike."""
        rest = []
        for arrival in arrivals:
            digests = {arrival.digest}
            if arrival.people:
                digests.add(digest(arrival.nets(), arrival.value))
            game = self._game(arrival, taken)
            alike = [game] if game else self.by_date[arrival.date]
            if twin := next((k for k in alike if k.digests & digests and k not in taken), None):
                taken.add(twin)
            else:
                rest.append(arrival)
        return rest

    def plan(
        self, files: Sequence[tuple[list[Arrival], set[KnownNight]]], changed: str | None
    ) -> ImportPlan:
        plan, gone = ImportPlan(), set[KnownNight]()
        for arrivals, taken in files:
            taken |= gone
            rest = self.unseen(arrivals, taken)
            plan.repeats += len(arrivals) - len(rest)
            for arrival in rest:
                rival = self._game(arrival, taken) or self._rival(arrival, taken)
                choice = self._choice(arrival, rival, changed) if rival else "add"
                if rival and choice != "add":
                    taken.add(rival)
                if choice == "keep":
                    continue
                if rival and choice == "replace":
                    gone.add(rival)
                    rival = plan.adding.pop(rival.arrival) if rival.arrival else rival
                plan.adding[arrival] = rival if choice == "replace" else None
                people = set(map(name_key, arrival.people.values()))
                digests = {digest(arrival.nets(), arrival.value)}
                known = KnownNight(
                    arrival.date, people, digests, origin_of(arrival, {}), 0, 0, arrival
                )
                self._file(known)
                taken.add(known)
        return plan

    def _game(self, arrival: Arrival, taken: set[KnownNight]) -> KnownNight | None:
        """Another export of the same PokerNow game: most of the shorter one is in the longer."""
        mine = set(arrival.source.sittings)
        for known in dict.fromkeys(k for s in sorted(mine) for k in self.by_sitting.get(s, ())):
            theirs = set(known.origin.sittings if known.origin else ())
            if known not in taken and 4 * len(mine & theirs) >= 3 * min(len(mine), len(theirs)):
                return known
        return None

    def _rival(self, arrival: Arrival, taken: set[KnownNight]) -> KnownNight | None:
        """A night of that date with mostly the same people, or this file's under another date."""
        people = set(map(name_key, arrival.people.values()))
        rivals = [
            known
            for known in self.by_date[arrival.date]
            if known not in taken
            and 2 * len(people & known.people) > min(len(people), len(known.people))
            if not (arrival.source.sittings and known.origin and known.origin.sittings)
        ]
        rivals.sort(key=lambda known: len(people ^ known.people))
        redated = (
            known
            for known in self.by_digest[arrival.digest]
            if known not in taken and known.night and not arrival.source.sittings
            if known.origin and known.origin.file == arrival.sheet.title
        )
        return rivals[0] if rivals else next(redated, None)

    def _choice(self, arrival: Arrival, rival: KnownNight, changed: str | None) -> str:
        """Whether to replace the rival, add this night beside it, or keep the rival alone."""
        sheet, old, progress = arrival.sheet, rival.origin, arrival.source.progress
        if progress and old and old.progress:
            mine, theirs = (arrival.source.sittings, progress), (old.sittings, old.progress)
            later, earlier = can_grow(theirs, mine), can_grow(mine, theirs)
            if later and earlier:
                # Only the stacks differ. Of two such files in one command, either may be the later.
                earlier = (arrival.digest, progress[:4]) in self.past
                later = not (earlier or rival.arrival)
            if earlier and changed != "replace":
                told = f"this is an earlier export of the game of {rival.told}, and is left out."
                sheet.warn(f"{told} --changed replace goes back to it.", kind="earlier")
                return "keep"
            if later and arrival.value == old.value and changed != "keep":
                if rival.arrival:
                    told = (
                        f"this is an earlier export of the game in {sheet.title}, and is left out."
                    )
                    rival.arrival.sheet.warn(told, kind="earlier")
                sheet.heeded |= {"changed"} if changed == "replace" else set()
                return "replace"
        sheet.heeded.add("changed")
        if changed == "replace" and not old:
            raise Refusal(
                f"{sheet.title}: {rival.told} cannot be replaced by an import. Use `fix` on it, "
                "and --changed keep or --changed add here."
            )
        if changed == "keep":
            sheet.warn(f"{arrival.date} differs from {rival.told}, and is left out.", kind="kept")
        if changed:
            return changed
        clash = "other figures than" if rival.date == arrival.date else "the very figures of"
        sheet.ask(
            f"{sheet.title}: {arrival.date} has {clash} {rival.told}, dated {rival.date}. "
            "Replace that night, add this as another, or keep that one alone?",
            "Say which with --changed replace, add or keep.",
            "changed",
        )
        return "keep"

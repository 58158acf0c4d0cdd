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
from ledger.exchange.incoming_night import IncomingNight, digest
from ledger.exchange.sheets.pokernow import can_grow
from ledger.store.store import Store


@dataclass(eq=False)
class KnownNight:
    """A night of the book, or one that an earlier file of this command brings as `incoming`."""

    date: datetime.date
    people: set[str]
    digests: set[str]
    origin: Imported.Origin | None
    night: int = 0
    entry: int = 0
    incoming: IncomingNight | None = None

    @property
    def label(self) -> str:
        source = f"from {self.origin.file}" if self.origin else "played here"
        return f"night {self.night} ({source})" if self.night else f"the night {source}"


@dataclass
class ImportPlan:
    """The nights to bring in, each with the book's night that it replaces, if any."""

    adding: dict[IncomingNight, KnownNight | None] = field(default_factory=dict)
    repeats: int = 0


def origin_of(incoming: IncomingNight, ids: dict[str, int]) -> Imported.Origin:
    file, source = incoming.sheet.title, incoming.source
    return Imported.Origin(
        file, incoming.value, incoming.digest, source.sittings, source.progress, ids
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
                    made = found.made.origins[number]
                    self.past.add((made.digest, made.progress[:4]))
                    if found.standing():
                        origin, entry = made, found.number
            if not night.struck:
                lines = status(store, number).players
                digests = {digest(((n, line.result) for n, line in lines.items()), night.value)}
                people = set(map(name_key, lines))
                self._add(KnownNight(night.opened.date, people, digests, origin, number, entry))

    def _add(self, known: KnownNight) -> None:
        self.by_date[known.date].append(known)
        if known.origin:
            known.digests.add(known.origin.digest)
            self.by_digest[known.origin.digest].append(known)
            for sitting in known.origin.sittings:
                self.by_sitting[sitting].append(known)

    def ids(self, nights: Iterable[IncomingNight]) -> dict[str, int]:
        """Who PokerNow's ids are, by the games other than these."""
        own = {known for incoming in nights if (known := self._game(incoming, set()))}
        games = dict.fromkeys(known for each in self.by_sitting.values() for known in each)
        origins = (known.origin for known in games if known.origin and known not in own)
        return {id_: player for origin in origins for id_, player in origin.ids.items()}

    def unseen(
        self, nights: Sequence[IncomingNight], taken: set[KnownNight]
    ) -> list[IncomingNight]:
        """The nights whose results the book lacks. A known night is the twin of at most one, and
        is then added to `taken`, since two nights of a file may be alike."""
        rest = []
        for incoming in nights:
            digests = {incoming.digest}
            if incoming.people:
                digests.add(incoming.matched_digest())
            game = self._game(incoming, taken)
            alike = [game] if game else self.by_date[incoming.date]
            if twin := next((k for k in alike if k.digests & digests and k not in taken), None):
                taken.add(twin)
            else:
                rest.append(incoming)
        return rest

    def plan(self, files: Sequence[tuple[list[IncomingNight], set[KnownNight]]]) -> ImportPlan:
        """Decide about each file's nights, given the known ones that its repeats have taken."""
        plan, gone = ImportPlan(), set[KnownNight]()
        for nights, taken in files:
            taken |= gone
            rest = self.unseen(nights, taken)
            plan.repeats += len(nights) - len(rest)
            for incoming in rest:
                rival = self._game(incoming, taken) or self._rival(incoming, taken)
                choice = self._choice(incoming, rival) if rival else "add"
                if rival and choice != "add":
                    taken.add(rival)
                if choice == "keep":
                    continue
                if rival and choice == "replace":
                    gone.add(rival)
                    rival = plan.adding.pop(rival.incoming) if rival.incoming else rival
                plan.adding[incoming] = rival if choice == "replace" else None
                people = set(map(name_key, incoming.people.values()))
                digests, origin = {incoming.matched_digest()}, origin_of(incoming, {})
                known = KnownNight(incoming.date, people, digests, origin, incoming=incoming)
                self._add(known)
                taken.add(known)
        return plan

    def _game(self, incoming: IncomingNight, taken: set[KnownNight]) -> KnownNight | None:
        """Another export of the same PokerNow game: most of the shorter one is in the longer."""
        mine = set(incoming.source.sittings)
        for known in dict.fromkeys(k for s in sorted(mine) for k in self.by_sitting.get(s, ())):
            theirs = set(known.origin.sittings if known.origin else ())
            if known not in taken and 4 * len(mine & theirs) >= 3 * min(len(mine), len(theirs)):
                return known
        return None

    def _rival(self, incoming: IncomingNight, taken: set[KnownNight]) -> KnownNight | None:
        """A night of that date with mostly the same people, or this file's under another date."""
        people = set(map(name_key, incoming.people.values()))
        rivals = [
            known
            for known in self.by_date[incoming.date]
            if known not in taken
            and 2 * len(people & known.people) > min(len(people), len(known.people))
            if not (incoming.source.sittings and known.origin and known.origin.sittings)
        ]
        rivals.sort(key=lambda known: len(people ^ known.people))
        redated = (
            known
            for known in self.by_digest[incoming.digest]
            if known not in taken and known.night and not incoming.source.sittings
            if known.origin and known.origin.file == incoming.sheet.title
        )
        return rivals[0] if rivals else next(redated, None)

    def _choice(self, incoming: IncomingNight, rival: KnownNight) -> str:
        """Whether to replace the rival, add this night beside it, or keep the rival alone."""
        sheet, old, progress = incoming.sheet, rival.origin, incoming.source.progress
        changed = sheet.options.changed
        if progress and old and old.progress:
            mine, theirs = (incoming.source.sittings, progress), (old.sittings, old.progress)
            later, earlier = can_grow(theirs, mine), can_grow(mine, theirs)
            if later and earlier:
                # Only the stacks differ. Of two such files in one command, either may be the later.
                earlier = (incoming.digest, progress[:4]) in self.past
                later = not (earlier or rival.incoming)
            if earlier and changed != "replace":
                told = f"this is an earlier export of the game of {rival.label}, and is left out."
                sheet.warn(f"{told} --changed replace goes back to it.", kind="earlier")
                return "keep"
            if later and incoming.value == old.value and changed != "keep":
                if rival.incoming:
                    told = f"this is an earlier export of the game in {sheet.title}"
                    rival.incoming.sheet.warn(f"{told}, and is left out.", kind="earlier")
                if changed == "replace":
                    sheet.heed("changed")
                return "replace"
        sheet.heed("changed")
        if changed == "replace" and not old:
            raise Refusal(
                f"{sheet.title}: {rival.label} cannot be replaced by an import. Use `fix` on it, "
                "and --changed keep or --changed add here."
            )
        if changed == "keep":
            sheet.warn(f"{incoming.date} differs from {rival.label}, and is left out.", kind="kept")
        if changed:
            return changed
        clash = "other figures than" if rival.date == incoming.date else "the very figures of"
        sheet.ask(
            f"{sheet.title}: {incoming.date} has {clash} {rival.label}, dated {rival.date}. "
            "Replace that night, add this as another, or keep that one alone?",
            "Say which with --changed replace, add or keep.",
            "changed",
        )
        return "keep"

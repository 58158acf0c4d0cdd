"""One player's rearranging of the table, step by step, until it is laid as one `table` line."""

from collections.abc import Mapping, Sequence
from typing import ClassVar, Self

from msgspec import Struct
from msgspec.structs import replace

from games.carousel.events import JokerSwapped, State, TableLaid, check_may_lay, distinct
from games.carousel.melds import (
    Meld,
    Table,
    card_of,
    cards_of,
    fault,
    ordered,
    read_face,
    readings,
    show_meld,
    split_faces,
    spoken,
    swapped,
)
from games.core.cards import JOKER, UNKNOWN, Cards, as_card, show
from games.core.controls import Control
from games.core.deal import Deal, without
from games.core.errors import Refusal, Unreadable
from games.core.names import listed
from games.core.scene import Area, Spot
from games.core.words import Words, uncommented

# In place of a meld's number.
_HAND = 0


class MeldDraft(Struct, frozen=True):
    """Nothing here is recorded or seen by others. An emptied meld keeps its number until the
    draft is committed, so that numbers never shift under the player's fingers."""

    seat: int
    held: Cards
    before: Table
    strict: bool
    # Jokers are as the player left them; `melds` gives them their meanings.
    piles: Table

    verbs: ClassVar[Mapping[str, str]] = {
        "move": "move 5H 6H to 2",
        "add": "add 8H to 1",
        "meld": "meld 5H 6H 7H",
        "split": "split 1 at 8H",
        "join": "join 1 2",
        "back": "back 5H",
        "name": "name JK=7H",
        "reset": "reset",
    }
    help: ClassVar[str] = (
        "5H 6H to 2      move cards from the hand or any meld to meld 2\n"
        "meld 5H 6H 7H   start a meld with them (or: 5H to new)\n"
        "5H from 2 to 3  say which copy, when asked (or: from hand)\n"
        "split 1 at 8H   the 8H and all after it become a new meld\n"
        "join 1 2        put meld 2 into meld 1\n"
        "back 5H         take back a card that came from the hand\n"
        "JK=7H           say what a joker stands for\n"
        "reset           start again"
    )
    examples: ClassVar[tuple[str, ...]] = (
        "5H to 2",
        "5H to new",
        "split 1 at 8H",
        "join 1 2",
        "back 5H",
    )

    @classmethod
    def of(cls, view: Deal[State], seat: int) -> Self:
        """A draft with nothing moved yet, or a refusal if the seat may not lay now."""
        check_may_lay(view, seat)
        table = view.state.table
        return cls(seat, view.game.sorted_hand(view, seat), table, distinct(view), table)

    @classmethod
    def takes(cls, line: str, begun: bool) -> bool:
        verb, *words = line.lower().split()
        card = bool(as_card(verb.partition("=")[0]))
        if begun:
            return card or verb in cls.verbs
        # Outside a draft `meld` and `add` are moves, and `join Ann` seats someone.
        joins = verb == "join" and "".join(words[-1:]).isdecimal()
        return verb in ("move", "split", "back") or joins or (card and "to" in words)

    @property
    def changed(self) -> bool:
        return self.piles != self.before

    @property
    def melds(self) -> Table:
        return tuple(self._read(pile) for pile in self.piles)

    @property
    def laid(self) -> Cards:
        return without(cards_of(*self.piles), cards_of(*self.before))

    @property
    def _taken(self) -> Cards:
        """Jokers that have gone from the table to the hand, as only a swap allows."""
        return without(cards_of(*self.before), cards_of(*self.piles))

    @property
    def _swap(self) -> JokerSwapped | None:
        """The swap of one card for a joker, if that is all that the draft does."""
        table = len(self.laid) == 1 and swapped(self.before, self.laid[0], self.strict)
        same = table and list(map(sorted, table)) == [sorted(m) for m in self.melds if m]
        return JokerSwapped(self.seat, self.laid[0]) if same else None

    @property
    def hand(self) -> Cards:
        """The cards that are still held."""
        learnt = without(self.laid, self.held)
        return (*without(self.held, (*self.laid, *(UNKNOWN,) * len(learnt))), *self._taken)

    @property
    def problems(self) -> tuple[str, ...]:
        """All that stands in the way of committing."""
        if self._taken:
            return () if self._swap else (self._how_to_swap(),)
        faults = enumerate(map(self._fault, self.melds), 1)
        found = tuple(f"Meld {number}: {why}." for number, why in faults if why)
        return found if self.laid else (*found, "At least one card must come from the hand.")

    def _how_to_swap(self) -> str:
        if len(self.laid) == 1 and swapped(self.before, self.laid[0], self.strict):
            return f"The {show(self.laid[0])} takes the first joker it can, as a move by itself."
        return "To take a joker, put the card that it stands for in its place, and do no more."

    @property
    def areas(self) -> tuple[Area, ...]:
        spots = tuple(
            Spot(meld, str(number), (why,) if why else (), str(number), marked=bool(why))
            for number, meld in enumerate(self.melds, 1)
            for why in [self._fault(meld)]
            if meld
        )
        return (Area("Melds (draft)" if self.changed else "Melds", (spots,)),)

    def controls(self) -> list[Control]:
        """For each joker that could stand for several cards, a way to say which."""
        found = []
        for number, meld in enumerate(self.melds, 1):
            meanings = readings(cards_of(meld), self.strict) if meld else []
            for meaning in meanings if len(meanings) > 1 and meld not in meanings else ():
                jokers = [face for face in meaning if "=" in face]
                line = f"name {' '.join(jokers)} from {number}"
                found.append(Control(line, f"Meld {number}: {spoken(jokers)}", draft=True))
        return found

    def commit(self) -> TableLaid | JokerSwapped:
        if self.problems:
            raise Refusal(" ".join(("The table is not ready.", *self.problems)))
        return self._swap or TableLaid(self.seat, tuple(filter(None, self.melds)))

    def after(self, line: str) -> Self:
        """The draft after one more step, or a refusal that says how to put it."""
        said = split_faces(uncommented(line).lower())
        if said and as_card(said[0].partition("=")[0]):
            said.insert(0, "name" if "=" in said[0] and "to" not in said else "move")
        if not said or said[0] not in self.verbs:
            raise Unreadable(f"A draft takes these steps:\n{self.help}")
        verb, words = said[0], Words(said[1:], (), self.verbs[said[0]])
        match verb:
            case "reset":
                draft = replace(self, piles=self.before)
            case "split":
                draft = self._split(words)
            case "join":
                draft = self._join(words)
            case "name":
                draft = self._name(words)
            case _:
                draft = self._move(verb, words)
        words.end()
        return draft

    def _read(self, pile: Meld) -> Meld:
        """The pile in order, with its jokers given the only meaning that makes it a meld."""
        meanings = self._meanings(pile)
        return meanings[0] if len(meanings) == 1 else ordered(pile)

    def _meanings(self, pile: Meld) -> list[Meld]:
        return readings(pile, self.strict) or readings(cards_of(pile), self.strict)

    def _fault(self, meld: Meld) -> str:
        why = fault(meld, self.strict) if meld else ""
        if why and (meanings := self._meanings(meld)):
            jokers = (" ".join(face for face in each if "=" in face) for each in meanings)
            return f"say what the joker stands for: {listed(jokers, 'or')}"
        if len(meld) > 2 and JOKER in meld:
            return "no meaning of the joker makes this a set or a run"
        return why

    def _number(self, words: Words) -> int:
        number = words.number()
        if not 1 <= number <= len(self.piles):
            raise Refusal(f"There is no meld {number}. `to new` starts one.")
        return number

    def _place(self, words: Words) -> int:
        if words.left[:1] in (["hand"], ["new"]):
            return _HAND if words.word("a place") == "hand" else len(self.piles) + 1
        return self._number(words)

    def _with(self, number: int, pile: Meld) -> Self:
        return replace(self, piles=(*self.piles[: number - 1], pile, *self.piles[number:]))

    def _faces(self, words: Words) -> list[tuple[str, int | None]]:
        """The cards that a line names, each with the place of the next `from`, if there is one."""
        faces: list[tuple[str, int | None]] = []
        while not faces or (words.left and words.left[0] != "to"):
            group = [read_face(words.word("a card"))]
            while words.left and words.left[0] not in ("from", "to"):
                group.append(read_face(words.word("a card")))
            source = None
            if words.left[:1] == ["from"]:
                words.keyword("from")
                source = self._place(words)
            # `from` settles doubts, so it binds an earlier card only if that card lies there.
            faces += [(f, source if source in self._places(f) else None) for f in group[:-1]]
            faces.append((group[-1], source))
        return faces

    def _places(self, face: str) -> list[int]:
        everywhere = (self.hand, *map(cards_of, self.piles))
        return [place for place, cards in enumerate(everywhere) if card_of(face) in cards]

    def _which(self, face: str, places: Sequence[int]) -> int:
        """The place that a card is taken from. Copies that lie alike need no telling apart."""
        if not places:
            raise Refusal(f"There is no {show(card_of(face))} to take from there.")
        melds = ((), *self.melds)
        places = [place for place in places if "=" in face and face in melds[place]] or places
        if len({melds[place] for place in places}) > 1:
            ways = (f"`{face} from {place or 'hand'}`" for place in places)
            raise Refusal(f"Which {show(card_of(face))}? Say {listed(ways, 'or')}.")
        return places[0]

    def _move(self, verb: str, words: Words) -> Self:
        faces = self._faces(words)
        target = _HAND if verb == "back" else len(self.piles) + 1
        if verb in ("move", "add") or words.left:
            words.keyword("to")
            target = self._place(words)
        draft = self
        for face, source in faces:
            places = [p for p in draft._places(face) if p != target and source in (None, p)]
            unseen = UNKNOWN in draft.hand and source in (None, _HAND) and target != _HAND
            # At the table `meld` and `add` lay from the hand, so here they look there first.
            if (verb in ("meld", "add") and _HAND in places) or (unseen and not places):
                places = [_HAND]
            draft = draft._moved(face, draft._which(face, places), target)
        return draft

    def _moved(self, face: str, source: int, target: int) -> Self:
        card, draft = card_of(face), self
        if target == _HAND and card not in (*self.laid, JOKER):
            raise Refusal(f"The {show(card)} was on the table, so it must stay on it.")
        if source != _HAND:
            pile = self.piles[source - 1]
            at = pile.index(face) if face in pile else cards_of(pile).index(card)
            draft = draft._with(source, pile[:at] + pile[at + 1 :])
        if target != _HAND:
            draft = draft._with(target, (*(*draft.piles, ())[target - 1], face))
        return draft

    def _name(self, words: Words) -> Self:
        draft = self
        for face, source in self._faces(words):
            if "=" not in face:
                raise words.puzzled("Only a joker can be named.")
            places = [p for p in draft._places(face) if p != _HAND and source in (None, p)]
            unsettled = [p for p in places if draft._fault(draft.melds[p - 1])]
            place = draft._which(JOKER, unsettled or places)
            pile = draft.piles[place - 1]
            old = JOKER if JOKER in pile else next(each for each in pile if "=" in each)
            draft = draft._with(place, (*without(pile, [old]), face))
        return draft

    def _split(self, words: Words) -> Self:
        number = self._number(words)
        words.keyword("at")
        face, meld = read_face(words.word("a card")), self.melds[number - 1]
        at = next((at for at, f in enumerate(meld) if at and face in (f, *f.split("="))), 0)
        if not at:
            raise Refusal(f"Split meld {number} at a card after its first: {show_meld(meld)}.")
        return self._with(number, meld[:at])._with(len(self.piles) + 1, meld[at:])

    def _join(self, words: Words) -> Self:
        words.left = [word for word in words.left if word not in ("and", "to", "with")]
        first, second = self._number(words), self._number(words)
        if first == second:
            raise words.puzzled("Joining takes two melds.")
        return self._with(first, self.piles[first - 1] + self.piles[second - 1])._with(second, ())

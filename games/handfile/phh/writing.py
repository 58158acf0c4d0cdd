"""A hand of poker as PHH."""

import json
from typing import Any

from games.betting.events import HandsRanked, StakeForced
from games.betting.limits import reach
from games.betting.rounds import bet_of
from games.betting.wagers import still_in
from games.core.cards import UNKNOWN, Card
from games.core.deal import shown_of, without
from games.core.errors import Refusal
from games.core.events import AntePaid, CardsDealt, Event
from games.core.hand import Hand
from games.core.moves import MisdealCalled
from games.handfile.phh.judging import judge_all
from games.handfile.phh.reading import CODES, SPELT
from games.poker import bets, events
from games.poker.blinds import dealt_in
from games.poker.dealing import betting_is_done
from games.poker.state import BOARD, UP, PokerDeal, State, contenders, up_of

# A bet that keeps to one limit also keeps to those after it.
_LOOSER = ("fixed", "pot", "none")
_FILE = "`--file` writes it as a hand file."
_NO_WINNER_LINE = (
    f"PHH cannot just name a winner, so it needs the cards of a showdown, and any board. {_FILE}"
)
_OTHER_CHIPS = (
    "PHH does not say what a call cost, so a short bring-in or the like would give this hand "
    f"another result. {_FILE}"
)

# Cards as they were dealt. Each is in a list of its own, for a later line to fill in.
Slots = list[list[Card]]


def write_phh(hand: Hand) -> str:
    """The text, or a refusal if PHH cannot hold the hand. It is judged before it is given."""
    deal, code = hand.deal, _code(hand.deal)
    if hand.opening.pot or any(isinstance(event, MisdealCalled) for event in hand.events):
        raise Refusal(f"PHH has no misdeals, and no pot that rides from hand to hand. {_FILE}")
    writer = _Writer(hand)
    fields = {"variant": code, **writer.fields(CODES[code][1] == "fixed")}
    text = "".join(f"{key} = {_toml(key, value)}\n" for key, value in fields.items())
    (verdict,) = judge_all(text)
    if verdict.reason or list(verdict.chips.values()) != [deal.net[s] for s in writer.seats]:
        named = any(type(event) is HandsRanked for event in hand.events)
        raise Refusal(_NO_WINNER_LINE if named else _OTHER_CHIPS)
    return text


def _code(deal: PokerDeal) -> str:
    if not isinstance(deal.state, State):
        raise Refusal(f"PHH is for poker, and this is {deal.game.title}. {_FILE}")
    terms, draws = deal.state.terms, deal.rules.get("draws", 0)
    codes = {row: code for code, row in CODES.items()}
    limits = [limit for limit in _LOOSER if (deal.game.name, limit, draws) in codes]
    if not limits or terms.evaluator.wild:
        lacks = "wild cards" if limits else deal.game.title
        raise Refusal(f"PHH has no way to write {lacks}. {_FILE}")
    for limit in limits:
        if limit in _LOOSER[_LOOSER.index(terms.limit) :]:
            return codes[deal.game.name, limit, draws]
    raise Refusal(
        f"PHH has this game only with a {limits[-1]} limit, and this hand was played with "
        f"limit={terms.limit}. {_FILE}"
    )


def _toml(key: str, value: Any) -> str:
    """These strings, numbers and lists are written the same in JSON and in TOML."""
    return json.dumps(value, ensure_ascii=False, indent=2 if key == "actions" else None)


class _Writer:
    def __init__(self, hand: Hand) -> None:
        self.hand, self.seats = hand, dealt_in(hand.opening)
        self.antes, self.blinds = dict.fromkeys(self.seats, 0), dict.fromkeys(self.seats, 0)
        self.actions: list[tuple[str, Slots]] = []
        # Each seat's cards, and those of them and of the board that no line has yet named.
        self.held: dict[int, Slots] = {seat: [] for seat in self.seats}
        self.unnamed: dict[int, Slots] = {seat: [] for seat in self.seats}
        self.board: Slots = []
        # The most that each seat had in the pot, and the seats whose hands are face up.
        self.most = {s: max(-deal.net[s] for deal in hand.deals) for s in self.seats}
        self.shown: set[int] = set()
        self.trims, self.short_blind = True, 0
        # Where each seat's first call stands among the actions, and its bet before the flop.
        self.first_calls: dict[int, int] = {}
        self.opening_bets: dict[int, int] = {}
        for event, deal in zip(hand.events, hand.deals, strict=False):
            self._note(event, deal)
        self._finish()

    def _say(self, seat: int, verb: str, cards: Slots | None = None) -> None:
        self.actions.append((verb.format(f"p{self.seats.index(seat) + 1}"), list(cards or ())))

    def _give(self, seat: int, count: int) -> None:
        slots = [[UNKNOWN] for _ in range(count)]
        self.held[seat] += slots
        self.unnamed[seat] += slots
        self._say(seat, "d dh {}", slots)

    def _note(self, event: Event, deal: PokerDeal) -> None:
        match event:
            case CardsDealt(seat, cards):
                self.held[seat] = [[card] for card in cards]
                self._say(seat, "d dh {}", self.held[seat])
            case AntePaid(seat, chips) | StakeForced(seat, chips, "ante"):
                self.antes[seat] += chips
            case bets.DeadAntePaid(seat, chips):
                self.antes[seat] += chips
                self.trims = False
            case StakeForced(seat, chips, kind):
                self.blinds[seat] = -chips if kind == "missed blind" else chips
            case bets.BlindsPosted(highest=highest):
                self.short_blind = highest * (highest > max(map(abs, self.blinds.values())))
            case events.StreetBegun():
                self._street(event, deal)
            case events.BoardTurned(_, cards):
                # A later line may name what this one leaves unknown.
                for card in (card for card in cards if card != UNKNOWN):
                    self.board.pop(0)[0] = card
            case events.CardsGot(seat, cards):
                for card in cards:
                    self.unnamed[seat].pop(0)[0] = card
            case events.Discarded(seat, cards):
                self._say(seat, "{} sd", [self._throw(seat, card) for card in cards])
            case events.StoodPat(seat):
                self._say(seat, "{} sd")
            case events.DrewUnseen(seat):
                self.unnamed[seat] = []
                self._give(seat, len(deal.state.due[seat]))
            case bets.Folded(seat):
                self._say(seat, "{} f")
            case bets.Checked(seat):
                self._say(seat, "{} cc")
            case bets.Staking():
                self._stake(event, deal)

    def _throw(self, seat: int, card: Card) -> list[Card]:
        """A discard. One that was never written down as dealt goes as an unknown card."""
        held = self.held[seat]
        if [card] not in held and [UNKNOWN] not in held:
            raise Refusal(f"PHH must say which of a known hand's cards were thrown. {_FILE}")
        return held.pop(held.index([card] if [card] in held else [UNKNOWN]))

    def _street(self, begun: events.StreetBegun, deal: PokerDeal) -> None:
        if begun.street and not self.shown and betting_is_done(deal):
            self._show()
        if count := begun.plan(deal).board:
            slots = [[UNKNOWN] for _ in range(count)]
            self.board += slots
            self.actions.append(("d db", slots))
        for face in begun.faces(deal):
            for seat in still_in(deal):
                self._give(seat, 1)
                if face != UP:
                    self.shown.discard(seat)
                elif any(UNKNOWN in d.cards(up_of(seat)) for d in self._last_holding(seat)):
                    raise Refusal(
                        f"PHH needs stud's face-up cards, to say whose turn it is. {_FILE}"
                    )

    def _last_holding(self, seat: int) -> list[PokerDeal]:
        return [deal for deal in self.hand.deals if deal.cards(up_of(seat))][-1:]

    def _stake(self, move: bets.Staking, deal: PokerDeal) -> None:
        seat, now = move.seat, deal.state.round
        total = bet_of(deal, seat) + move.chips
        if not deal.state.street:
            self.opening_bets.setdefault(seat, total)
        if isinstance(move, bets.BroughtIn) and deal.state.terms.bring_in < now.step:
            self._say(seat, "{} pb")
        elif total > now.highest:
            # A raise that only covers the others is written as a full one. The rest goes back.
            full = total if move.all_in else max(total, min(now.full_raise, reach(deal, seat)))
            self._say(seat, f"{{}} cbr {full}")
        else:
            self.first_calls.setdefault(seat, len(self.actions))
            self._say(seat, "{} cc")

    def _show(self, last_chance: bool = False) -> None:
        """Turn up the hands. One that will be mucked stays hidden until the last chance."""
        last = self.hand.deal
        for seat in contenders(last):
            if seat not in self.shown and (last.cards(shown_of(seat)) or last.ended):
                self._say(seat, "{} sm", self.held[seat])
                self.shown.add(seat)
        for seat in last.state.mucked if last_chance else ():
            self._say(seat, "{} sm")

    def _finish(self) -> None:
        last = self.hand.deal
        for seat, held in self.held.items():
            found = list(without(last.cards(shown_of(seat)), (card for (card,) in held)))
            for slot in held:
                if slot == [UNKNOWN] and found:
                    slot[0] = found.pop(0)
        if last.state.showdown:
            cards = [card for seat in contenders(last) for (card,) in self.held[seat]]
            if last.ended and UNKNOWN in (*cards, *last.cards(BOARD)):
                raise Refusal(_NO_WINNER_LINE)
            if UNKNOWN not in last.cards(BOARD):
                self._show(last_chance=True)

    def _stacks(self) -> dict[int, int]:
        opening, last = self.hand.opening, self.hand.deal
        if opening.stacks and not opening.real_chips:
            return {seat: opening.stacks[seat] for seat in self.seats}
        # Real stacks are known only for those who went all in. The rest had enough.
        book, enough = opening.stacks or (0,) * len(last.names), max(self.most.values()) + 1
        ran_out = last.state.wagers.all_in
        return {s: self.most[s] if s in ran_out else max(book[s], enough) for s in self.seats}

    def _make_up_blind(self, stacks: dict[int, int]) -> None:
        """In PHH a call matches the highest bet, so a short big blind would be called short.
        Whoever first paid the most towards it is therefore written as posting that out of turn."""
        paid = {seat: min(bet, self.short_blind) for seat, bet in self.opening_bets.items()}
        seat = max(paid, key=paid.__getitem__, default=-1)
        if paid.get(seat, 0) <= max(map(abs, self.blinds.values())):
            return
        self.blinds[seat] = -paid[seat]
        behind = sorted(stacks[each] - self.antes[each] for each in self.seats)
        idle = paid[seat] >= min(behind[-2], stacks[seat] - self.antes[seat])
        if idle and seat in self.first_calls:
            del self.actions[self.first_calls[seat]]

    def fields(self, fixed: bool) -> dict[str, Any]:
        last, stacks = self.hand.deal, self._stacks()
        terms, order = last.state.terms, -1 if len(self.seats) == 2 else 1
        self._make_up_blind(stacks)
        blinds = list(self.blinds.values())[::order]
        if order < 0 and 0 < blinds[1] <= blinds[0]:
            # The button still acts first.
            blinds[0] = -blinds[0]
        bring_in = terms.bring_in * (terms.bring_in < terms.small_bet)
        sizes = {"small_bet": terms.small_bet, "big_bet": terms.big_bet}
        finishing = [stacks[seat] + last.net[seat] for seat in self.seats]
        return {
            "ante_trimming_status": self.trims,
            "antes": list(self.antes.values())[::order],
            **({"bring_in": bring_in} if terms.stud else {"blinds_or_straddles": blinds}),
            **(sizes if fixed else {"min_bet": terms.small_bet}),
            "starting_stacks": list(stacks.values()),
            "actions": [
                f"{verb} {''.join(SPELT[card] for (card,) in cards)}".strip()
                for verb, cards in self.actions
            ],
            "players": [last.names[seat] for seat in self.seats],
            **({"finishing_stacks": finishing} if last.ended else {}),
        }

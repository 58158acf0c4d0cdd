"""What a game must say about itself, and the means by which it says what a move leads to."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from random import Random
from typing import ClassVar, Generic, NamedTuple, TypeVar

from games.core.cards import ACE_HIGH, PACK, SUITS, UNKNOWN, Card, Cards, rank, suit
from games.core.controls import Control, Draft, Signals, Tool
from games.core.deal import STOCK, Antes, Carried, Deal, Opening, Zone, hand_of
from games.core.errors import NewerRules, Refusal
from games.core.events import (
    DealEnded,
    Event,
    GameWon,
    Move,
    PenaltyPaid,
    PotCarried,
    PotWon,
    evolve,
)
from games.core.house import House, Rules
from games.core.lookup import game_title
from games.core.names import listed
from games.core.scene import Scene
from games.core.shares import share
from games.core.showdown import Showdown
from games.core.shuffle import shuffled
from games.core.shuffle_events import SecretsRevealed, StockShuffled
from games.core.stakes import Stakes

S = TypeVar("S")


class Hint(NamedTuple):
    """A move to suggest, or None to wait, and any sentences that say why."""

    move: Move | None
    why: str = ""


class Run(Generic[S]):
    """The events that one move leads to, and the deal as they leave it."""

    def __init__(self, deal: Deal[S]) -> None:
        self.deal = deal
        self.events: list[Event] = []
        # The deal after each event.
        self.deals: list[Deal[S]] = []

    @property
    def state(self) -> S:
        return self.deal.state

    def record(self, event: Event, checked: bool = True) -> None:
        """Add an event. It is refused if its cards cannot be where it takes them from, unless the
        caller has made sure of that already."""
        self.deal = deal = evolve(self.deal, event, checked)
        self.events.append(event)
        self.deals.append(deal)

    def top(self, count: int) -> Cards:
        """The next cards of the stock, when the program deals."""
        return self.deal.cards(STOCK)[:count]

    def shuffle(self) -> None:
        """Shuffle the stock, if the program deals."""
        deal = self.deal
        if deal.secrets:
            self.record(StockShuffled(shuffled(deal.cards(STOCK), deal.secrets.key, deal.shuffles)))

    def shares(self, chips: int, seats: Iterable[int]) -> dict[int, int]:
        """Equal shares, with the odd ones going clockwise from the dealer's left."""
        return share(chips, sorted(seats, key=self.deal.seats.index))

    def pay_pot(self, *seats: int) -> None:
        for seat, chips in self.shares(self.deal.pot, seats).items():
            if chips:
                self.record(PotWon(seat, chips))

    def charge(self, seat: int, to: int, chips: int, why: str) -> None:
        """One seat pays another, as far as its stack goes."""
        if chips:
            paid = self.deal.afford(seat, chips)
            self.record(PenaltyPaid(seat, to, paid, why, chips - paid))

    def win_game(self, *seats: int) -> None:
        self.record(GameWon(tuple(sorted(seats))))

    def finish(self, outcome: str, dealer: int | None = None, antes: Antes | None = None) -> None:
        """End the deal. Unless told otherwise the deal passes left, and the usual antes are due."""
        deal = self.deal
        if deal.pot:
            self.record(PotCarried(deal.pot))
        usual: Antes = "none" if deal.game.antes_once and not deal.winners else "all"
        dealer = deal.left_of(deal.dealer) if dealer is None else dealer
        self.record(DealEnded(outcome, dealer, antes or usual))
        if deal.secrets and not deal.game.keeps_folded_cards:
            self.record(SecretsRevealed(deal.secrets))


class Game(ABC, Generic[S]):
    """The rules of one game. Methods that take a `view` are given only what one seat may see."""

    name: ClassVar[str]
    # Goes up when a rule is mended. Hands with a lower `opening.version` keep the old rule.
    version: ClassVar[int] = 1
    players: ClassVar[Sequence[int]]
    house_rules: ClassVar[House]
    moves: ClassVar[tuple[type[Move], ...]]
    # How many cards are dealt to each seat. Where that varies, override `hand_size`.
    cards_each: ClassVar[int] = 0
    # The kinds of zone that lie face up.
    open_zones: ClassVar[frozenset[str]]
    # What a score counts, such as `deals won`.
    score: ClassVar[str]
    stakes: ClassVar[Stakes] = Stakes()
    has_cards: ClassVar[bool] = True
    # How many deals `demo` plays in a night. A game of long deals has one.
    demo_deals: ClassVar[int] = 1
    has_turns: ClassVar[bool] = True
    # Whether players choose their stakes, so that at a table with real cards phones can be chips.
    has_bets: ClassVar[bool] = False
    has_target: ClassVar[bool] = False
    has_partners: ClassVar[bool] = False
    # Whether the ante is paid once a game, not once a deal.
    antes_once: ClassVar[bool] = False
    # Whether a card shown later can prove that an earlier line broke a rule.
    has_hindsight: ClassVar[bool] = False
    # Whether cards that were not shown stay private after the deal, and so its secrets too.
    keeps_folded_cards: ClassVar[bool] = False
    # What a tap on a spot may do, where there is a choice.
    tools: ClassVar[tuple[Tool, ...]] = ()
    # The verb by which any chosen cards may be sent, where `offers` leaves some plays out.
    free_verb: ClassVar[str] = ""
    # The kind of move that a player builds in private.
    draft: ClassVar[type[Draft] | None] = None
    # The names of what `carry` keeps, for the table and for each seat. Hand files set them.
    table_carries: ClassVar[tuple[str, ...]] = ()
    seats_carry: ClassVar[tuple[str, ...]] = ()

    @property
    def title(self) -> str:
        return game_title(self.name)

    # Setting up

    def check_version(self, version: int) -> None:
        if not 1 <= version <= self.version:
            raise NewerRules(f"version {version} of the rules of {self.title}")

    def seatings(self, rules: Rules) -> Sequence[int]:
        """The numbers of players that these rules allow."""
        return self.players

    def check_seating(self, players: int, rules: Rules) -> None:
        allowed = self.seatings(rules)
        if players not in allowed:
            many = len(allowed) > 3
            takes = f"{allowed[0]} to {allowed[-1]}" if many else listed(map(str, allowed), "or")
            raise Refusal(f"{self.title} takes {takes} players, not {players}.")

    def pack(self, players: int) -> Cards:
        return PACK

    def draw_worth(self, card: Card) -> int | None:
        """How good a card is in the draw for first dealer. None means draw again."""
        return ACE_HIGH[rank(card)]

    def first_antes(self, rules: Rules, pot: int) -> Antes:
        """Who antes in a table's first deal, given the pot carried in."""
        return "all"

    def stakes_under(self, rules: Rules) -> Stakes:
        """The stakes as a table shows them, where a house rule changes the words."""
        return self.stakes

    def hand_size(self, opening: Opening, seat: int) -> int:
        return self.cards_each

    def places(self, seat: int, cards: Cards) -> dict[Zone, Cards]:
        """Where the cards dealt to a seat go."""
        return {hand_of(seat): cards}

    @abstractmethod
    def start(self, opening: Opening) -> S:
        """The game's own state before any card is dealt."""

    def carry(self, deal: Deal[S]) -> Carried:
        """What a deal that has ended, and not in a misdeal, leaves to the next."""
        return deal.opening.carried

    def place_dealer(self, opening: Opening) -> int:
        """Who deals, now that the seats are known. As a rule it is whoever the last deal named."""
        return opening.dealer

    # Play

    def spell_out(self, line: str) -> str:
        """A line in full, where the game has a short way to say it."""
        return line

    def open_play(self, run: Run[S]) -> None:
        """What follows the dealing of the hands, such as the program turning up trumps."""

    def notice_hand(self, run: Run[S], seat: int) -> None:
        """What follows a `holds` line at a table with real cards."""

    @abstractmethod
    def actors(self, view: Deal[S]) -> Sequence[int]:
        """The seats that may act now. With none, it waits for one of the table's lines."""

    def speakers(self, view: Deal[S], move: Move) -> Sequence[int]:
        """The seats that a line with no name might be from."""
        return self.actors(view)

    def check_turn(self, deal: Deal[S], seat: int) -> None:
        if seat not in self.actors(deal):
            raise Refusal(f"It is not {deal.names[seat]}'s turn: {self.awaits(deal)}.")

    @abstractmethod
    def decide(self, run: Run[S], move: Move) -> None:
        """Refuse the move, but only for what known cards prove; or record it and what follows."""

    def repeats(self, deal: Deal[S], move: Move) -> bool:
        """Whether a line after the deal's end only says what is known. A file's `holds` lines are
        believed from the start, so they can end a deal before the lines that a table needed."""
        return False

    def at_stake(self, deal: Deal[S], seat: int) -> int:
        """How much of its stack a seat is playing with now, and so cannot take off the table."""
        return 0

    def name_winner(self, run: Run[S], seat: int) -> None:
        """End the deal with this winner, unless known play rules that out. A table that is
        deciding a dispute (`run.deal.dispute`) may name anyone."""
        raise Refusal(f"A deal of {self.title} has no `winner` move. See `rules {self.name}`.")

    def name_spoil(self, run: Run[S]) -> None:
        """End the deal with no winner, unless known play rules that out."""
        raise Refusal(f"A deal of {self.title} cannot be spoiled. `misdeal` voids it.")

    def compare(self, hands: Mapping[str, Cards], board: Cards, rules: Rules) -> Showdown:
        """Which of these hands wins and why or, with cards to come, the chances of each."""
        raise Refusal(f"{self.title} has no showdown. `rules {self.name}` says how it is won.")

    # For the players

    def page(self, name: str) -> str:
        """The game's page of this name in Markdown, or nothing. `rules` says how to play."""
        from importlib.resources import files

        file = files(f"games.{self.name.replace('-', '_')}") / f"{name}.md"
        return file.read_text("utf-8") if file.is_file() else ""

    @abstractmethod
    def awaits(self, view: Deal[S]) -> str:
        """Whose move it is, in words that anyone may hear: `Ann to lead`."""

    @abstractmethod
    def offers(self, view: Deal[S], seat: int) -> Sequence[Move]:
        """Legal moves for a seat that may act: all of them, or enough to make progress."""

    def controls(self, view: Deal[S], seat: int) -> list[Control]:
        """What a seat is shown that it may do: its offers' controls, if it may act."""
        offers = self.offers(view, seat) if seat in self.actors(view) else ()
        return [move.control(view) for move in offers]

    def announcements(self, view: Deal[S], seat: int) -> list[Control]:
        """What a phone may tell a table with real cards: a seat's own cards or, for NOBODY, the
        table's lines, which are the dealer's to say."""
        return []

    def task(self, view: Deal[S], seat: int) -> str:
        """What a seat whose move it is has to do, told to it alone: `bet or pass`."""
        return listed(dict.fromkeys(each.verb for each in self.controls(view, seat)), "or")

    def signals(self, players: int, bots: Sequence[int], luck: Random) -> Signals | None:
        """The computer players of one deal, if they play people in real time."""
        return None

    @abstractmethod
    def choose(self, view: Deal[S], seat: int, luck: Random, quick: bool) -> Move | None:
        """The computer's move. In a game without turns, None waits for the others."""

    def hint(self, view: Deal[S], seat: int, luck: Random) -> Hint:
        """The computer's move for a person, with its reason if the game can give one."""
        return Hint(self.choose(view, seat, luck, False))

    @abstractmethod
    def scene(self, view: Deal[S]) -> Scene: ...

    def sort_key(self, view: Deal[S], card: Card) -> tuple[int, ...]:
        """Where a known card goes in a hand, from the left."""
        return "SHCD".index(suit(card)) if suit(card) in SUITS else 4, ACE_HIGH.get(rank(card), 0)

    def sorted_hand(self, view: Deal[S], seat: int) -> Cards:
        hand = view.hand(seat)
        known = sorted((c for c in hand if c != UNKNOWN), key=lambda c: self.sort_key(view, c))
        return (*known, *(UNKNOWN,) * (len(hand) - len(known)))

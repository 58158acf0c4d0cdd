"""The ten games. Each is a pack, some streets and a way of ranking hands."""

from typing import ClassVar

from games.core.cards import ACE_HIGH, PACK, rank
from games.core.house import Rules
from games.poker.house import DRAWS, STUD, USUAL, WILD, with_blinds
from games.poker.ranking import ACE_TO_FIVE, BADUGI, DEUCE_TO_SEVEN, HIGH, SHORT
from games.poker.rules import Poker
from games.poker.state import Street

BOARD = (Street("the flop", board=3), Street("the turn", board=1), Street("the river", board=1))
ONE_DRAW = (Street("the draw", draw=True),)
THREE_DRAWS = tuple(Street(f"the {nth} draw", draw=True) for nth in ("first", "second", "last"))


class Holdem(Poker):
    name = "holdem"
    aim = "Make the best five cards from your two and the five on the board."
    players = range(2, 11)
    streets = (Street("before the flop", down=2), *BOARD)
    ranking = HIGH
    house_rules = with_blinds("none")


class ShortDeck(Holdem):
    name = "short-deck"
    aim = "Hold'em with no card below a six. A flush beats a full house, and A-6-7-8-9 is straight."
    cards = tuple(card for card in PACK if ACE_HIGH[rank(card)] >= 6)
    ranking = SHORT


class Omaha(Poker):
    name = "omaha"
    aim = "Make the best hand from exactly two of your four cards and three from the board."
    players = range(2, 11)
    streets = (Street("before the flop", down=4), *BOARD)
    ranking = HIGH
    uses = 2
    house_rules = with_blinds("pot")


class OmahaEight(Omaha):
    name = "omaha-8"
    aim = "Omaha, with half the pot for the best low. Each half takes exactly two of your cards."
    splits = True
    house_rules = with_blinds("fixed")


class Stud(Poker):
    name = "stud"
    aim = "Make the best five of your own seven cards, four of which everyone sees."
    players = range(2, 9)
    streets = (
        Street("third street", down=2, up=1),
        *(Street(f"{nth} street", up=1) for nth in ("fourth", "fifth", "sixth")),
        Street("seventh street", down=1),
    )
    ranking = HIGH
    house_rules = STUD


class StudEight(Stud):
    name = "stud-8"
    aim = "Seven-card stud, with half the pot for the best low."
    splits = True


class Razz(Stud):
    name = "razz"
    aim = "Seven-card stud for the lowest hand. Aces are low; straights and flushes do not count."
    ranking = ACE_TO_FIVE


class Draw(Poker):
    name = "draw"
    aim = "Make the best five cards, with one chance to change any of them."
    players = range(2, 9)
    streets: ClassVar[tuple[Street, ...]] = (Street("before the draw", down=5), *ONE_DRAW)
    ranking = HIGH
    house_rules = with_blinds("none", WILD)


class DeuceSeven(Draw):
    name = "deuce-seven"
    aim = "Draw to the worst poker hand. Aces are high, so the best is 7-5-4-3-2 in mixed suits."
    ranking = DEUCE_TO_SEVEN
    house_rules = with_blinds(USUAL, DRAWS, WILD)

    def plan(self, rules: Rules) -> tuple[tuple[Street, ...], str]:
        draws, usual = (ONE_DRAW, "none") if rules["draws"] == 1 else (THREE_DRAWS, "fixed")
        return (self.streets[0], *draws), usual if rules["limit"] == USUAL else rules["limit"]


class Badugi(Draw):
    name = "badugi"
    aim = (
        "Draw three times for four low cards of different ranks and suits. Aces are low, and "
        "any four such cards beat any three."
    )
    streets = (Street("before the draw", down=4), *THREE_DRAWS)
    ranking = BADUGI
    house_rules = with_blinds("fixed", WILD)

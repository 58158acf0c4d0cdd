"""The computer's poker, from its own view alone."""

from random import Random

from games.betting.rounds import to_call
from games.core.cards import UNKNOWN, Cards
from games.core.deal import without
from games.core.events import Move
from games.poker.bets import Folded, Raised
from games.poker.controls import offers
from games.poker.events import Discarded, StoodPat
from games.poker.state import BOARD, PokerDeal, cards_of


def choose(view: PokerDeal, seat: int, luck: Random, quick: bool) -> Move | None:
    """Compare the hand with a few random ones: raise if it beats most, and fold if it beats few."""
    if view.state.showdown:
        return None
    if view.state.drawing:
        thrown = _worst(view, seat)
        return Discarded(seat, thrown) if thrown else StoodPat(seat)
    moves, strength = offers(view, seat), _strength(view, seat, luck)
    raises = [move for move in moves if isinstance(move, Raised)]
    if raises and strength > 0.8 and view.state.round.raises < 2:
        return raises[0]
    owed = to_call(view, seat)
    if owed and strength < 0.15 + owed / (view.pot + owed):
        return Folded(seat)
    return next(move for move in moves if not isinstance(move, Folded))


def _strength(view: PokerDeal, seat: int, luck: Random, tries: int = 10) -> float:
    judge, own, board = view.state.terms.judge, cards_of(view, seat), view.cards(BOARD)
    if UNKNOWN in own + board:
        return 0.5
    ranking, unseen = judge.rankings[0], without(view.game.pack(0), own + board)
    mine = judge.worth(ranking, own, board)
    others = (judge.worth(ranking, luck.sample(unseen, len(own)), board) for _ in range(tries))
    return sum(mine >= other for other in others) / tries


def _worst(view: PokerDeal, seat: int) -> Cards:
    """For low, pairs and cards above an eight. For high, unpaired cards below a straight."""
    judge, hand = view.state.terms.judge, view.game.sorted_hand(view, seat)
    if UNKNOWN in hand:
        return ()
    ranking = judge.rankings[0]
    natural = [card for card in hand if card not in judge.wild]
    heights = [ranking.heights[card] for card in natural]
    if ranking.low:
        playing = judge.best(ranking, hand)
        kept = {ranking.heights[c]: c for c in natural if c in playing and ranking.heights[c] < 9}
        return without(natural, kept.values())
    if judge.worth(ranking, hand)[0] > 3:
        return ()
    return tuple(card for card in natural if heights.count(ranking.heights[card]) == 1)[-3:]

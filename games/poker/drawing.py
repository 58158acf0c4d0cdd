"""Which cards the computer keeps in a draw. It supposes that the others draw the same way."""

from games.core.cards import SUITS, Card, Cards
from games.poker.ranking import ACE, BADUGI, NOTHING, PAIR, QUADS, STRAIGHT
from games.poker.state import Evaluator


def kept(evaluator: Evaluator, hand: Cards, last: bool) -> Cards:
    """The cards worth keeping. At the `last` draw, a poorer low is good enough to stand on."""
    natural = sorted(hand, key=evaluator.rankings[0].heights.__getitem__)
    wild = [card for card in natural if card in evaluator.wild]
    natural = [card for card in natural if card not in wild] if wild else natural
    if evaluator.rankings[0].low:
        return *wild, *_for_low(evaluator, hand, natural, last)
    return *wild, *_for_high(evaluator, hand, natural)


def _for_high(evaluator: Evaluator, hand: Cards, natural: list[Card]) -> list[Card]:
    ranking, wilds = evaluator.rankings[0], len(hand) - len(natural)
    kind, heights = evaluator.worth(ranking, hand)[0], [ranking.heights[card] for card in natural]
    if kind >= STRAIGHT and kind != QUADS:
        return natural
    if matched := [c for c in natural if heights.count(ranking.heights[c]) > 1]:
        return matched
    if kind <= PAIR:
        for suit in SUITS:
            if len(suited := [card for card in natural if card[-1] == suit]) + wilds == 4:
                return suited
        for run in (slice(1, None), slice(-1)):
            if heights[run][-1] - heights[run][0] <= 3 and heights[run][-1] < ACE:
                return natural[run]
    return natural[-1:] if wilds or heights[-1] == ACE else natural[-2:]


def _for_low(evaluator: Evaluator, hand: Cards, natural: list[Card], last: bool) -> list[Card]:
    ranking = evaluator.rankings[0]
    heights, badugi = ranking.heights, ranking is BADUGI
    useful = _unlike(evaluator, natural)
    if badugi and len(useful) < len(natural):
        # Of two cards of one rank, the other suit may leave room for more.
        other = sorted(natural, key=lambda card: (heights[card], -natural.index(card)))
        useful = max(useful, _unlike(evaluator, other), key=len)
    if len(useful) == len(natural):
        stands_on = (13 if last else 11) if badugi else (10 if last else 8)
        made = badugi or evaluator.worth(ranking, hand)[0] == NOTHING
        if made and all(heights[card] <= stands_on for card in useful):
            return useful
        useful = useful[:-1]
    return [card for card in useful if heights[card] <= 8 + last * (3 if badugi else 1)]


def _unlike(evaluator: Evaluator, cards: list[Card]) -> list[Card]:
    """The first card of each rank and, in badugi, of each suit."""
    found: list[Card] = []
    badugi = evaluator.rankings[0] is BADUGI
    for card in cards:
        for other in found:
            if card[0] == other[0] or (badugi and card[-1] == other[-1]):
                break
        else:
            found.append(card)
    return found

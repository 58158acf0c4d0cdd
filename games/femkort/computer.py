"""The computer at Femkort: it guesses the hidden hands many times, and tries each card on them."""

from collections import Counter, defaultdict
from random import Random

from games.core.cards import ACE_HIGH, PACK, Card, rank
from games.core.deal import Deal
from games.core.events import Move
from games.core.sampling import guess_hands
from games.core.tricks import CardPlayed
from games.femkort.events import RedealAgreed, RedealRefused, State
from games.femkort.following import HEIGHT, best_play, obliged


def choose(view: Deal[State], seat: int, luck: Random, quick: bool) -> Move:
    if view.state.voters:
        strong = any(ACE_HIGH[rank(card)] >= ACE_HIGH["K"] for card in view.hand(seat))
        return RedealRefused(seat) if strong else RedealAgreed(seat)
    offers = view.game.offers(view, seat)
    cards = sorted((m.card for m in offers if isinstance(m, CardPlayed)), key=HEIGHT.__getitem__)
    if quick or len(cards) == 1:
        return CardPlayed(seat, cards[0])
    unseen, lacks = view.unseen(), _lacks(view.state)
    wins: Counter[Card] = Counter()
    for hands in guess_hands(view, seat, luck, unseen, lacks, len(cards)):
        for card in cards:
            wins[card] += _play_on(view, [hand[:] for hand in hands], seat, card, luck) == seat
    return CardPlayed(seat, max(cards, key=wins.__getitem__))


def _lacks(state: State) -> dict[int, set[Card]]:
    """For each seat, the cards that it would have been bound to play had it held them."""
    lacks: dict[int, set[Card]] = defaultdict(set)
    for trick in (*state.past, state.trick):
        for place, (seat, played) in enumerate(trick[1:], 1):
            _, best = best_play(trick[:place])
            following = (card for card in PACK if card[-1] == best[-1])
            lacks[seat] |= {c for c in following if played not in obliged((played, c), best)}
    return lacks


def _play_on(view: Deal[State], hands: list[list[Card]], me: int, first: Card, luck: Random) -> int:
    """Who takes the last trick. This seat saves its high cards; the others play at random."""
    state, players = view.state, len(hands)
    leader, played, won = state.leader, len(state.trick), list(state.won)
    winner, best = best_play(state.trick) if state.trick else (leader, "")
    for number in range(len(state.past), 5):
        order = [(leader + step) % players for step in range(players)]
        if number == 4 and view.rules["trick-winners-only"]:
            order = [seat for seat in order if won[seat]]
        for seat in order[played:]:
            choices = (best and obliged(hands[seat], best)) or hands[seat]
            if seat == me:
                card, first = first or min(choices, key=HEIGHT.__getitem__), ""
            else:
                card = choices[int(luck.random() * len(choices))]
            hands[seat].remove(card)
            if not best or (card[-1] == best[-1] and HEIGHT[card] > HEIGHT[best]):
                winner, best = seat, card
        won[winner] += 1
        leader, played, best = winner, 0, ""
    return leader

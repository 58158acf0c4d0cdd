"""Playing deals outside any book, to test the rules and measure the computer players."""

from collections.abc import Callable, Iterator, Mapping
from random import Random
from typing import Any, TypeAlias

from games.core.deal import Deal, Opening
from games.core.events import Move
from games.core.game import Game
from games.core.hand import Hand
from games.core.house import choose_rules
from games.core.referee import begin
from games.core.shuffle import Secrets

# Given a seat's view, that seat and some luck, a move; or None to wait for the others.
Player: TypeAlias = Callable[[Deal[Any], int, Random], Move | None]


def at_random(view: Deal[Any], seat: int, luck: Random) -> Move | None:
    offers = view.game.offers(view, seat)
    return luck.choice(offers) if offers else None


def first_opening(
    game: Game[Any], players: int, rules: Mapping[str, str] | None = None, dealer: int = 0
) -> Opening:
    names = tuple(f"Seat {letter}" for letter in "ABCDEFGHIJKLMNOPQRST"[:players])
    chosen = choose_rules(game.house_rules, game.version, rules or {})
    return Opening(game.name, names, chosen, dealer, "dealt", (0,) * players, version=game.version)


def deal_hand(opening: Opening, luck: Random) -> Hand:
    return Hand.of(opening, begin(opening, Secrets(luck.randbytes(32).hex())).events)


def play_out(hand: Hand, player: Player, luck: Random) -> Iterator[Move]:
    """Play to the end of the deal, yielding each move just before it is made."""
    while not (deal := hand.deal).ended:
        actors = deal.game.actors(deal)
        moves = (player(deal.view(seat), seat, luck) for seat in luck.sample(actors, len(actors)))
        move = next(filter(None, moves), None)
        assert move, f"Nobody will move: {deal.game.awaits(deal)}"
        yield move
        for event in hand.decide(move):
            hand.add(event)

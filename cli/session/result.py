"""What a finished hand came to, in a few large words."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from games.core.deal import Deal
from games.core.names import counted, listed

# More names than this, or more letters in them, make too long a headline.
MOST_NAMED, MOST_LETTERS = 3, 66
_EVEN = "You win a share, and break even", 0
_UNDECIDED = {"misdeal": "Misdeal", "redeal": "Redeal", "spoiled": "Spoiled: nobody wins"}


class Result(Struct, frozen=True):
    headline: str
    detail: str
    # The viewer's own result, if they played, and whether it is a gain (1) or a loss (-1).
    own: str
    luck: int
    # Whether it ended a whole game.
    final: bool


def in_unit(score: str, points: int) -> str:
    """A score in its unit: `1 deal won`."""
    unit, _, rest = score.partition(" ")
    return f"{counted(points, unit.removesuffix('s'))} {rest}".strip()


def result_of(deal: Deal[Any], viewer: str) -> Result:
    points = [now - was for now, was in zip(deal.scores, deal.opening.scores, strict=True)]
    if deal.game.has_bets and not deal.game.stakes.fixed:
        # The score only counts bets won, and someone can win a bet and still be down.
        points = [0] * len(points)
    own, luck = _own(deal, deal.names.index(viewer), points) if viewer in deal.names else ("", 0)
    headline, detail = _news(deal, points)
    ahead = [name for seat, name in enumerate(deal.names) if max(deal.net[seat], points[seat]) > 0]
    # A lone winner need not be told twice.
    return Result(
        "" if ahead == [viewer] and luck > 0 else headline, detail, own, luck, bool(deal.winners)
    )


def ruled_result(deal: Deal[Any], viewer: str, now: Mapping[str, int]) -> Result:
    """As `result_of`, for a hand whose chips a ruling has since made `now`."""
    assert deal.ended
    net, ended = tuple(now.get(name, 0) for name in deal.names), replace(deal.ended, outcome="won")
    ruled = replace(deal, net=net, scores=deal.opening.scores, winners=(), ended=ended)
    return replace(result_of(ruled, viewer), detail="As ruled after the hand")


def _they(deal: Deal[Any], seats: list[int], verb: str) -> str:
    names = listed(deal.names[seat] for seat in seats)
    if len(seats) > MOST_NAMED or len(names) > MOST_LETTERS:
        return f"{len(seats)} players {verb}"
    return f"{names} {verb}{'s' * (len(seats) == 1)}"


def _news(deal: Deal[Any], points: list[int]) -> tuple[str, str]:
    assert deal.ended
    game = deal.game
    ahead = sorted((seat for seat in deal.seats if deal.net[seat] > 0), key=lambda s: -deal.net[s])
    gains = " · ".join(f"{deal.names[seat]} +{deal.net[seat]:,}" for seat in ahead[:MOST_NAMED])
    pot = f"{counted(deal.pot, 'chip')} in the {game.stakes.place}" if deal.pot else ""
    if deal.winners:
        alone = len(ahead) == 1 and deal.winners == tuple(ahead)
        won = f"+{counted(deal.net[ahead[0]], 'chip')}" if alone else gains
        return f"{_they(deal, list(deal.winners), 'win')} the game", won
    if deal.ended.outcome in _UNDECIDED:
        return _UNDECIDED[deal.ended.outcome], pot
    if ahead:
        chips = counted(sum(deal.net[seat] for seat in ahead), "chip")
        return f"{_they(deal, ahead, 'win')} {chips}", gains if ahead[1:] else ""
    if not any(points):
        return "Nobody comes out ahead" if any(deal.net) else "Nobody wins or loses", pot
    if game.stakes.fixed and len(sharing := [seat for seat in deal.seats if points[seat]]) > 1:
        return f"{_they(deal, sharing, 'split')} the pot", ""
    if (best := max(points)) > 0:
        seats = [seat for seat in deal.seats if points[seat] == best]
        return (
            f"{_they(deal, seats, 'win')} the {game.stakes.deal}",
            f"+{in_unit(game.score, best)}",
        )
    seats = [seat for seat in deal.seats if points[seat] < 0]
    return f"{_they(deal, seats, 'lose')} {in_unit(game.score, -min(points))}", ""


def _own(deal: Deal[Any], seat: int, points: list[int]) -> tuple[str, int]:
    net, scored = deal.net[seat], points[seat]
    if seat in deal.winners:
        return "You win the game!", 1
    if net > 0:
        return f"You win {counted(net, 'chip')}", 1
    if scored > 0 and deal.game.stakes.fixed and sum(points) > scored:
        # Half of a pot, or a side pot, may not repay what went in.
        return (f"You win a share, but lose {counted(-net, 'chip')}", -1) if net else _EVEN
    if scored > 0:
        return f"You win the {deal.game.stakes.deal}", 1
    if scored < 0:
        return f"You lose {in_unit(deal.game.score, -scored)}", -1
    if net < 0 and not deal.pot:
        return f"You lose {counted(-net, 'chip')}", -1
    if deal.winners:
        return "You lose the game", -1
    if net < 0 and not any(points):
        return f"You leave {counted(-net, 'chip')} in the {deal.game.stakes.place}", 0
    return "No score for you" if any(points) else "You break even", 0

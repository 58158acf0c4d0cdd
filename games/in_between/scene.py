"""How a table of In-Between lies: the turn in play, and the turns before it."""

from games.core.cards import RANKS, UNKNOWN
from games.core.deal import Deal
from games.core.scene import Area, Scene, Spot
from games.in_between.events import State, between, height, player, shown


def scene(view: Deal[State]) -> Scene:
    # While no new cards are shown, the last turn stays in the middle for everyone to see.
    *earlier, latest = [seat for seat in view.seats if shown(view, seat)] or [view.seats[0]]
    areas = [Area(f"{view.names[latest]}'s cards", (_spread(view, latest),))]
    if earlier:
        turns = tuple(_past(view, seat) for seat in reversed(earlier))
        areas.append(Area("Earlier turns", (turns,), small=True))
    # Once the deal is over, each seat shows what it came to in all.
    seats = tuple("" if view.ended else _outcome(view, seat) for seat in range(len(view.names)))
    return Scene(tuple(areas), _facts(view), seats)


def _laid_out(view: Deal[State], seat: int) -> tuple[str, str, str]:
    """A seat's low card, third card and high card. One that is still to come is face down."""
    cards = shown(view, seat)
    low, high = sorted(cards[:2], key=height) or (UNKNOWN, UNKNOWN)
    return low, cards[2] if len(cards) == 3 else UNKNOWN, high


def _spread(view: Deal[State], seat: int) -> tuple[Spot, ...]:
    low, third, high = _laid_out(view, seat)
    over = view.seats.index(seat) < len(view.state.results)
    cards = () if over and third == UNKNOWN else (third,)
    middle = Spot(cards, _outcome(view, seat) or "third", marked=third != UNKNOWN)
    return Spot((low,), "low"), middle, Spot((high,), "high")


def _past(view: Deal[State], seat: int) -> Spot:
    cards = tuple(card for card in _laid_out(view, seat) if card != UNKNOWN)
    return Spot(cards, view.names[seat], (_outcome(view, seat),))


def _outcome(view: Deal[State], seat: int) -> str:
    results, place = view.state.results, view.seats.index(seat)
    if place >= len(results):
        return f"bets {view.state.bet}" if view.state.bet and place == len(results) else ""
    if chips := results[place]:
        return f"won {chips}" if chips > 0 else f"lost {-chips}"
    return "passed" if between(shown(view, seat)) else "no gap"


def _facts(view: Deal[State]) -> tuple[str, ...]:
    facts = []
    if not view.ended and len(view.state.results) < len(view.seats):
        cards = shown(view, player(view))
        if cards and (wins := [RANKS[each - 2] for each in between(cards)]):
            facts.append(f"{wins[0]} to {wins[-1]} wins" if wins[1:] else f"Only {wins[0]} wins")
    ante = view.rules["ante"] if view.opening.antes == "all" else 0
    if ante and view.ended and view.ended.outcome != "misdeal":
        facts.append(f"Results count the ante of {ante}")
    if view.rules["posts-double"]:
        facts.append("Posts cost double")
    return tuple(facts)

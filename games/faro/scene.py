"""How a Faro table lies."""

from games.core.cards import RANKS
from games.core.deal import NOBODY, Deal
from games.core.names import counted
from games.core.scene import Area, Scene, Spot
from games.faro.events import SHOWN
from games.faro.layout import HIGH, TURNS, LayoutBet, State

ROWS = (
    ("K", "Q", "J", "10", "9", "8", ""),
    ("", "", "", "", "", "", "7"),
    ("A", "2", "3", "4", "5", "6", ""),
)


def scene(view: Deal[State]) -> Scene:
    state = view.state
    # A misdeal has given the stakes back.
    bets = () if view.ended else state.bets
    case = {rank: state.gone.count(rank) for rank in RANKS}

    def place(rank: str) -> Spot:
        return Spot((f"{rank}?",), f"{case[rank]} gone", key=rank)

    layout = tuple(tuple(place(rank) if rank else None for rank in row) for row in ROWS)
    others = tuple(Spot((), spot, key=spot) for spot in (HIGH, *state.calls()))
    areas = [Area("Layout", layout, "layout"), Area("Other bets", (others,), small=True)]
    shown = view.cards(SHOWN)
    if state.turns:
        split = state.gone[-1] == state.gone[-2]
        loser = Spot(shown[-2:-1], "split" if split else "loses")
        winner = Spot(shown[-1:], "split" if split else "wins", marked=not split)
        areas.append(Area("Last turn", ((loser, winner),), small=True, deciding=True))
    elif shown:
        areas.append(Area("Soda", ((Spot(shown),),), small=True))
    staked = [sum(bet.chips for bet in bets if bet.seat == seat) for seat in range(len(view.names))]
    return Scene(
        tuple(areas),
        (f"Turn {min(state.turns + 1, TURNS)} of {TURNS}",),
        tuple(
            f"{counted(chips, 'chip')} bet" if chips else "has left" * (seat in state.away)
            for seat, chips in enumerate(staked)
        ),
        bets,
        case,
        notice=_call(state.calls()),
    )


def _call(orders: list[str]) -> str:
    if not orders:
        return ""
    return f"Call the turn! The right order pays {LayoutBet(NOBODY, orders[0], 1).odds} to 1"

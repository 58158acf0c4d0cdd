"""What a Faro player may do between turns."""

from games.core.cards import RANKS
from games.core.controls import CHIPS, Amount, Blank, Control, Tool
from games.core.deal import Deal
from games.core.events import Move
from games.faro.betting import every_bet
from games.faro.events import BetLifted, BetMoved, DeadBetClaimed
from games.faro.layout import HIGH, TURNS, State

TOOLS = (
    Tool("Bet", "Tap the layout to bet", miss="The banker makes no bets."),
    Tool(
        "Copper",
        "Tap a rank to bet against it",
        miss="Copper is a player's bet against a rank. For high or a call, choose Bet.",
    ),
    Tool(
        "Lift",
        "Tap a bet to take it back",
        lit=True,
        miss="Lift takes back a bet of yours, and you have none there. To bet, choose Bet.",
    ),
    Tool(
        "Move",
        "Tap your bet, then its new rank",
        lit=True,
        miss="Move takes a bet of yours from one rank to another. To bet, choose Bet.",
    ),
    Tool(
        "Dead",
        "If a bet's rank is all gone, tap to claim it",
        miss="Dead claims a bet on a rank, and there is none there. To bet, choose Bet.",
    ),
)
_STOP = Control("stop", "Stop the pack", note="settled bets stand", tone="rare")
_LEAVE = Control("leave", "Leave the table", note="you keep your chips", tone="rare")


def announcements(state: State) -> list[Control]:
    ranks = tuple(rank for rank in RANKS if state.left(rank))
    if not state.gone:
        return [Control("soda", "Soda", blanks=(Blank("The soda", "rank", ranks),), tone="main")]
    blanks = tuple(Blank(f"The {side} card", "rank", ranks) for side in ("losing", "winning"))
    return [Control("turn", "Turn", blanks=blanks, tone="main"), _STOP]


def controls(view: Deal[State], seat: int, may_turn: bool) -> list[Control]:
    """Every bet and claim, allowed or not. The referee then says why a bet is refused, and the
    claims on offer do not point out which bets are dead."""

    def tap(move: Move, tool: str, form: str, *spots: str, **how: str) -> Control:
        return move.control_with(view, spots=spots, tool=tool, form=form, **how)

    state = view.state
    last = state.turns == TURNS - 1
    found = [Control("turn", "Last turn" if last else "Turn", tone="main")] * may_turn
    for bet in every_bet(state, seat, 1) if seat != view.dealer else ():
        line, tool = f"bet {CHIPS} {bet.side} {bet.spot}", "Copper" if bet.against else "Bet"
        where = "on|against RANK" if bet.spot in RANKS else f"on {HIGH}"
        form = f"bet CHIPS {f'on {state.calls()[0]}' if bet.is_call else where}"
        # Scripts read these labels as plain text, so each has the least stake in it.
        label, spots = f"Bet 1 {bet.side} {bet.spot}", (bet.spot,)
        found.append(Control(line, label, amount=Amount(), spots=spots, tool=tool, form=form))
    for bet in state.bets:
        if bet.seat == seat:
            found.append(tap(BetLifted(seat, bet.spot), "Lift", "lift RANK", bet.spot))
        if bet.seat == seat and bet.spot in RANKS:
            found += [
                tap(BetMoved(seat, bet.spot, to), "Move", "move RANK to RANK", bet.spot, to)
                for to in RANKS
                if to != bet.spot
            ]
        if bet.spot in RANKS:
            claim, owner = DeadBetClaimed(seat, bet.seat, bet.spot), view.names[bet.seat]
            found.append(tap(claim, "Dead", "dead NAME RANK", bet.spot, label=f"Claim {owner}'s"))
    return [*found, _STOP if seat == view.dealer else _LEAVE]

"""What a table with real cards may be told from a phone: the cards, and who won."""

from games.betting.controls import ranking_blanks
from games.core.cards import UNKNOWN
from games.core.controls import Blank, Control
from games.core.deal import NOBODY
from games.poker.state import BOARD, UP, PokerDeal, cards_of, contenders


def announcements(view: PokerDeal, seat: int) -> list[Control]:
    return _for_table(view) if seat == NOBODY else _for_seat(view, seat)


def _cards(view: PokerDeal, what: str, count: int) -> tuple[Blank, ...]:
    unseen = view.unseen()
    places = (f": card {place + 1} of {count}" * (count > 1) for place in range(count))
    return tuple(Blank(what + place, "card", unseen) for place in places)


def _for_table(view: PokerDeal) -> list[Control]:
    state, seats, found = view.state, contenders(view), []
    if unnamed := view.cards(BOARD).count(UNKNOWN):
        found.append(Control("board", "Board", blanks=_cards(view, "The board", unnamed)))
    if not state.showdown:
        return found
    if len(state.terms.evaluator.rankings) > 1:
        lows = ranking_blanks(view, seats, "Who has the best low for {}?", "No low")
        found.append(Control("low", "Best low", blanks=lows, tone="" if state.lows else "main"))
        highs = ranking_blanks(view, seats, "Who has the best high for {}?")
        if state.lows:
            return [*found, Control("winner", "Best high", blanks=highs, tone="main")]
        return [*found, Control("winner", "Winner", blanks=highs, note="with no low")]
    return [*found, Control("winner", "Winner", blanks=ranking_blanks(view, seats), tone="main")]


def _for_seat(view: PokerDeal, seat: int) -> list[Control]:
    state = view.state
    if seat not in contenders(view):
        return []
    if state.showdown and (hidden := cards_of(view, seat).count(UNKNOWN)):
        return [Control("shows", "Show", blanks=_cards(view, "Your hand", hidden))]
    # Only those that lie face up, and come before any hidden one.
    due = state.due[seat]
    if (up := len(due) - len(due.lstrip(UP))) and not state.showdown:
        return [Control("gets", "Up-card", blanks=_cards(view, "Face up", up))]
    return []

"""How a poker table lies: the board, the cards that show, the bets and the pots."""

from games.betting.rounds import bets
from games.betting.scenes import pots_shown, wagers_shown
from games.core.cards import UNKNOWN, Cards
from games.core.deal import shown_of
from games.core.names import listed
from games.core.scene import Area, Scene, Spot
from games.poker.naming import holding, name_of
from games.poker.showdown import leaders, worths
from games.poker.state import BOARD, PokerDeal, cards_of, contenders, up_of

_LIMITS = {"none": "No limit", "pot": "Pot limit", "fixed": "Fixed limit"}


def scene(view: PokerDeal) -> Scene:
    state, winning = view.state, _winning(view)
    places, board = sum(street.board for street in state.terms.streets), view.cards(BOARD)
    spots = (*(Spot((card,)) for card in _known_first(board)), *[Spot()] * (places - len(board)))
    shared = Area("Board", (spots,), small=bool(winning), follows_hands=not state.terms.stud)
    areas = [*winning, *[shared] * bool(spots)]
    for seat in contenders(view):
        cards = _known_first(view.cards(shown_of(seat)) + view.cards(up_of(seat)))
        if set(cards) - {UNKNOWN}:
            areas.append(Area(view.names[seat], ((Spot(cards),),), small=True, seat=seat))
    return Scene(
        areas=tuple(areas),
        facts=_facts(view),
        seats=tuple(_note(view, seat) for seat in range(len(view.names))),
        pots=pots_shown(view),
        wagers=wagers_shown(view, bets(view)),
    )


def _known_first(cards: Cards) -> Cards:
    return tuple(sorted(cards, key=lambda card: card == UNKNOWN))


def _facts(view: PokerDeal) -> tuple[str, ...]:
    state, terms = view.state, view.state.terms
    street = "showdown" if state.showdown else terms.streets[state.street].name
    stakes = f"{terms.small_bet}/{terms.big_bet}" if terms.limit == "fixed" else ""
    facts = [street.capitalize(), f"{_LIMITS[terms.limit]} {stakes}".strip()]
    # A PHH record has its own blinds, which are no house rule.
    if not (terms.stud or terms.as_written):
        facts.append("Blinds {}/{}".format(*view.rules["blinds"]))
    if terms.evaluator.wild:
        facts.append(f"Wild: {', '.join(view.rules['wild'])}")
    return tuple(facts)


def _note(view: PokerDeal, seat: int) -> str:
    """The name of a seat's hand, if this view can see it; or else how many cards it drew."""
    state, cards = view.state, cards_of(view, seat)
    if seat in state.mucked:
        return "mucked"
    if seat in state.wagers.folded:
        return ""
    board = view.cards(BOARD)
    if len(cards) >= state.terms.streets[0].down and UNKNOWN not in cards + board:
        return holding(state.terms.evaluator, cards, board)
    if seat in state.drew and seat not in state.drawing:
        return f"drew {state.drew[seat]}" if state.drew[seat] else "stood pat"
    return ""


def _winning(view: PokerDeal) -> list[Area]:
    """The cards that make the best hand, and the best low, once all that are left have shown."""
    evaluator, seats = view.state.terms.evaluator, contenders(view)
    if not view.ended or any(view.hand(seat) for seat in seats):
        return []
    areas = []
    for ranking in evaluator.rankings:
        hands = worths(view, ranking, seats)
        if best := leaders(hands):
            cards = evaluator.best(ranking, cards_of(view, best[0]), view.cards(BOARD))
            who = listed(view.names[seat] for seat in best) if len(best) < 3 else "A tie"
            title = f"{who}: {name_of(ranking, hands[best[0]])}"
            spots = tuple(Spot((card,), marked=True) for card in cards)
            areas.append(Area(title, (spots,), deciding=True))
    return areas

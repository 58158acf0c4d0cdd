"""A deal as the page draws it. All of it comes from the view that is passed in."""

from typing import Any

from games.core.cards import RANKS, UNKNOWN
from games.core.deal import Deal
from games.faro.layout import State as Faro


def picture(view: Deal[Any], begun: bool = True, face_up: bool = False) -> dict[str, Any]:
    """`face_up` lays out the hands, as far as the view knows them."""
    game, scene = view.game, view.game.scene(view)
    live = begun and not view.ended
    actors = game.actors(view) if live and game.has_turns else ()
    seats = [
        {
            "name": name,
            "stack": view.stack(seat),
            "score": view.scores[seat],
            "net": view.net[seat] if view.ended else 0,
            "held": len(view.hand(seat)),
            "cards": [c for c in game.sorted_hand(view, seat) if c != UNKNOWN] if face_up else [],
            "note": scene.seats[seat] if begun and scene.seats else "",
            "dealer": seat == view.dealer,
            "acting": seat in actors,
            "winner": seat in view.winners,
        }
        for seat, name in enumerate(view.names)
    ]
    drawn = {
        "game": game.name,
        "title": game.title,
        "score": game.score,
        "seats": seats,
        "pot": view.pot,
        "areas": scene.areas if begun else (),
        "facts": scene.facts if live else (),
        "awaits": game.awaits(view) if live else "",
    }
    if isinstance(view.state, Faro):
        # Bets are drawn as chips and the case as beads, in place of the scene's words for them.
        case = {rank: view.state.gone.count(rank) for rank in RANKS}
        drawn |= {"bets": () if view.ended else view.state.bets, "case": case, "pot": 0}
    return drawn

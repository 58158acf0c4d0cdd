"""A table's view as JSON, for the routes and the page to share.

Other programs read the routes, so a released key keeps its meaning. Where a view's field of that
name now means something else, the pages find it under a new key.
"""

from typing import Any

from msgspec import to_builtins

from cli.session.view import TableView
from games.core.deal import Deal
from games.core.scene import piled


def table_json(view: TableView, deal: Deal[Any]) -> dict[str, Any]:
    """`deal` is the hand on show. Between deals a view looks ahead, but the released keys are about
    the hand that has ended.

    The pages read `middle`, for a pot or all the bets on a layout, and `piles`, for the bets as
    they are drawn. Of a seat they read `button`, which between deals has moved on, and `lit`, for
    one that is to act or, in a replay, has just moved.
    """
    shown: dict[str, Any] = to_builtins(view)
    shown["middle"], shown["piles"] = view.pot, to_builtins(piled(view.bets, view.seat))
    held = {name: len(deal.hand(seat)) for seat, name in enumerate(deal.names)}
    for seat in shown["seats"]:
        seat["button"], seat["lit"] = seat["dealer"], seat["acting"]
        seat["dealer"] = seat["name"] == deal.names[deal.dealer]
        seat["held"], seat["net"] = held.get(seat["name"], 0), 0 if view.live else seat["net"]
    if view.stakes.banked:
        shown["pot"], shown["case"] = 0, view.case or deal.game.scene(deal).case
        for spot in (spot for area in shown["areas"] for row in area["rows"] for spot in row):
            if spot:
                spot["notes"] = [
                    f"{deal.names[bet.seat]} {bet.chips}{' against' * bet.against}"
                    for bet in view.bets
                    if bet.spot == spot["key"]
                ]
    return shown

"""A sitting as its viewer may see it."""

from cli.screens.table import Picture, Seat, seats_of
from cli.table.addressing import address
from cli.table.choices import choices, playable
from cli.table.customs import Custom
from cli.table.sitting import Sitting
from games.core.deal import NOBODY
from games.core.scene import Scene


def picture_of(sitting: Sitting, custom: Custom, after: int | None = None) -> Picture:
    """The table now or, while a move is being shown card by card, `after` so many events."""
    look, game, seat = sitting.look, sitting.game, sitting.viewer
    view = look.view(seat, -1 if after is None else after)
    settled = after is None
    scene = game.scene(view) if look.hand else Scene()
    acting = sitting.actors if settled and game.has_turns else []
    hand = f"hand {look.hand}" if look.hand else f"table {look.table}"
    kind = "practice" if sitting.practice else "real cards" if look.real else "dealt"
    picture = Picture(
        title=f"{game.title} · {hand} · {kind}",
        pot=view.pot,
        game=game,
        seats=seats_of(view, scene, acting, look.bots),
        scene=scene,
        story=look.told(seat)[:after],
        news=look.news() if settled and (look.real or not look.live) else (),
        yours=len(sitting.people) == 1,
    )
    if settled and not look.live and look.next:
        picture.pot, picture.seats = look.next.pot, _between_deals(sitting)
        recorded = len(view.unseen()) < len(game.pack(len(view.names)))
        picture.scene = Scene(scene.areas if recorded else ())
    elif seat != NOBODY and view.hand(seat):
        picture.hands = [(view.names[seat], game.sorted_hand(view, seat))]
    if settled:
        picture.choices = choices(sitting)
        picture.playable = playable(sitting) if game.has_turns else ()
        custom.dress(picture)
    if sitting.practice:
        address(picture)
    return picture


def _between_deals(sitting: Sitting) -> list[Seat]:
    """The seats for the next deal, with what the last did for each."""
    opening, last = sitting.look.next, sitting.look.view()
    assert opening and opening.stacks
    net = dict(zip(last.names, last.net, strict=True))
    # The scores of a won game stay up until the next begins.
    scores = dict(zip(last.names, last.scores, strict=True)) if last.winners else {}
    winners = [last.names[seat] for seat in last.winners]
    return [
        Seat(
            name,
            opening.stacks[seat],
            scores.get(name, opening.scores[seat]),
            (f"{net[name]:+,} " if net.get(name) else "") + "wins the game" * (name in winners),
            dealer=seat == opening.dealer,
            computer=name in sitting.look.bots,
        )
        for seat, name in enumerate(opening.names)
    ]

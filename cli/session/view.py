"""A table as one person may see it. Every face draws this, and phones are sent it as JSON."""

from collections.abc import Collection
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from cli.session.objections import Announced
from cli.session.result import Result, result_of
from games.core.cards import UNKNOWN, Cards
from games.core.controls import Control, Tool
from games.core.deal import NOBODY, Deal, Opening
from games.core.names import listed
from games.core.referee import antes_due
from games.core.scene import Area, Bet, Pot, Scene, Wager
from games.core.stakes import Stakes
from ledger import Replay


class SeatView(Struct, frozen=True):
    name: str
    stack: int | None
    score: int
    # What this hand has won or lost them so far.
    net: int = 0
    # How many cards they hold, and those cards where a replay shows them.
    held: int = 0
    cards: Cards = ()
    note: str = ""
    dealer: bool = False
    acting: bool = False
    winner: bool = False
    resting: bool = False
    wager: Wager | None = None
    # `computer`; or for someone with a phone, `awake` or `asleep`.
    by: str = ""
    gesture: str = ""


class DraftView(Struct, frozen=True):
    """A draft that the viewer may begin, or has `begun`."""

    begun: bool
    laid: Cards
    problems: tuple[str, ...]


class TableView(Struct, kw_only=True, rename="camel"):
    game: str
    title: str
    # What a score counts, such as `deals won`.
    score: str
    stakes: Stakes
    seats: list[SeatView]
    pot: int
    # The game's scene.
    areas: tuple[Area, ...] = ()
    facts: tuple[str, ...] = ()
    bets: tuple[Bet, ...] = ()
    pots: tuple[Pot, ...] = ()
    case: dict[str, int] = {}
    # Which of the facts to make much of.
    notice: str = ""
    # Whose move it is or, between deals, who deals next and who antes.
    awaits: str = ""
    reminder: str = ""
    story: list[str] = []
    # Between deals, what the last one came to.
    result: Result | None = None

    table: int = 0
    hand: int = 0
    moment: str = ""
    live: bool = False
    real: bool = False
    seeded: bool = False

    # The viewer's own seat and cards, and what they may do.
    seat: int = NOBODY
    cards: Cards = ()
    offers: list[Control] = []
    tools: tuple[Tool, ...] = ()
    task: str = ""
    # The verb by which any chosen cards may be sent, where the offers leave some plays out.
    free: str = ""
    # Whether the game has drafts, and this seat's.
    drafts: bool = False
    draft: DraftView | None = None
    signal: str = ""
    may_deal: bool = False
    # Whether phones play here, the table's own lines, and whether this viewer may say them.
    on_phones: bool = False
    announcements: list[Control] = []
    announces: bool = False
    # The last of those while anyone may still object, or else the objection that took it back.
    announced: Announced | None = None
    objection: str = ""
    # Whether the viewer may sit out or come back, and if so whether they are to be dealt in.
    playing: bool | None = None


def deal_view(deal: Deal[Any], acting: Collection[int] = (), face_up: bool = False) -> TableView:
    """One moment of a deal. `face_up` lays out every hand of which the deal knows a card."""
    scene = deal.game.scene(deal)
    # With real chips, someone may be all in for less than the stack that the hand began with.
    all_in = [seat for seat, wager in enumerate(scene.wagers) if wager and wager.status == "all in"]
    seats = [
        SeatView(
            name,
            0 if seat in all_in and not deal.ended else deal.stack(seat),
            deal.scores[seat],
            deal.net[seat],
            len(deal.hand(seat)),
            known_hand(deal, seat) if face_up else (),
            scene.seats[seat] if scene.seats else "",
            dealer=seat == deal.dealer,
            acting=seat in acting,
            winner=seat in deal.winners,
            resting=seat in scene.resting and not deal.ended,
            wager=scene.wagers[seat] if scene.wagers else None,
        )
        for seat, name in enumerate(deal.names)
    ]
    return replace(_view(deal, seats, deal.pot, scene), live=not deal.ended)


def between_deals(last: Deal[Any], opening: Opening, bots: bool, viewer: str = "") -> TableView:
    """The seats for the next deal with what the last did for each, around the last one's cards."""
    assert opening.stacks
    before = {seat.name: seat for seat in deal_view(last).seats} if last.ended else {}

    def seat(place: int, name: str, stack: int) -> SeatView:
        was = before.get(name, SeatView(name, stack, 0))
        # The scores of a won game stay up until the next begins.
        score = was.score if last.winners else opening.scores[place]
        return replace(was, stack=stack, score=score, held=0, dealer=place == opening.dealer)

    recorded = last.ended and any(set(cards) - {UNKNOWN} for cards in last.zones.values())
    scene = replace(last.game.scene(last), facts=(), notice="") if recorded else Scene()
    # People may have come or gone since.
    places = {
        last.names.index(name): opening.names.index(name)
        for name in before
        if name in opening.names
    }
    areas = (replace(area, seat=places.get(area.seat, NOBODY)) for area in scene.areas)
    scene = replace(scene, areas=tuple(areas))
    seats = [seat(place, name, opening.stacks[place]) for place, name in enumerate(opening.names)]
    view = _view(last, seats, opening.pot, scene)
    view.result = result_of(last, viewer) if last.ended else None
    view.stakes = last.game.stakes_under(opening.rules)
    view.reminder = _reminder(opening, view.stakes)
    view.reminder += " Partners: agree a new signal." * (last.game.has_partners and not bots)
    return view


def step_view(replay: Replay, number: int) -> TableView:
    """One step of a replay, with the seat that moved marked and the known hands face up."""
    move, told, deal = replay.steps[number]
    view = deal_view(deal, [move.seat] if move else [], face_up=True)
    view.hand, view.story = replay.hand, list(told)
    return view


def known_hand(deal: Deal[Any], seat: int) -> Cards:
    """A seat's cards in order, or none if none is known."""
    return deal.game.sorted_hand(deal, seat) if set(deal.hand(seat)) - {UNKNOWN} else ()


def shows_scores(view: TableView) -> bool:
    return not view.stakes.against_dealer or any(seat.score for seat in view.seats)


def _view(deal: Deal[Any], seats: list[SeatView], pot: int, scene: Scene) -> TableView:
    game = deal.game
    return TableView(
        game=game.name,
        title=deal.opening.called or game.title,
        score=game.score,
        stakes=game.stakes_under(deal.rules),
        seats=seats,
        pot=pot,
        areas=scene.areas,
        facts=(*scene.facts, scene.notice) if scene.notice else scene.facts,
        notice=scene.notice,
        bets=scene.bets,
        pots=scene.pots,
        case=scene.case,
        drafts=bool(game.draft),
    )


def _reminder(opening: Opening, stakes: Stakes) -> str:
    dealer, due = opening.names[opening.dealer], antes_due(opening)
    if stakes.fixed and opening.rules.get("ante"):
        due = dict.fromkeys(range(len(opening.names)), int(opening.rules["ante"]))
    if stakes.banked:
        return f"{dealer} banks the next {stakes.deal}."
    who = "everyone" if len(due) > 1 else listed(opening.names[seat] for seat in due)
    antes = f"; {who} antes {max(due.values())}" if due else "; no ante" * (not stakes.fixed)
    pot = f"; {opening.pot:,} in the pot" if opening.pot else ""
    return f"{dealer} {'banks' if stakes.against_dealer else 'deals'} next{antes}{pot}."

"""A hand as a hand file, which judges to the hand's own result."""

from msgspec.structs import replace

from games.betting.events import HandsRanked
from games.core.cards import UNKNOWN
from games.core.deal import Opening
from games.core.events import CardsDealt, CardsMove, Event, Move
from games.core.hand import Hand
from games.core.house import changed_rules
from games.core.moves import HandShown, RevokeExcused, RevokeProved
from games.core.names import quoted


def write(hand: Hand, viewer: int | None = None) -> str:
    """The file, with every card or with only those that one viewer knew."""
    names = hand.opening.names
    lines = [f"{key} = {value}" for key, value in _settings(hand).items()] + [""]
    events = hand.events if viewer is None else _as_seen(hand, viewer)
    for step, event in enumerate(events):
        lines += _lines(event, events[step + 1 : step + 2], hand.opening)
    if hand.events and not lines[-1]:
        # A deal begins with its first line, so one with no play yet still needs a line.
        size = hand.deal.game.hand_size(hand.opening, 0)
        lines += [HandShown(0, (UNKNOWN,) * size).line(names)] if size else []
    return "\n".join(lines) + "\n"


def _as_seen(hand: Hand, viewer: int) -> list[Event]:
    """The events without the cards that a viewer never saw."""
    seen: list[Event] = []
    # Cards that a ranking of the hands turned up must be said before it, since it ends the deal.
    ranked = None
    for event, deal in zip(hand.events, hand.deals, strict=False):
        if line := event.stand_in():
            seen.insert(len(seen) if ranked is None else ranked, line)
            continue
        if isinstance(event, Move):
            ranked = len(seen) if isinstance(event, HandsRanked) else None
        if not event.hidden(deal, viewer):
            seen.append(event)
        elif isinstance(event, CardsDealt):
            seen.append(_as_uncovered(event, hand))
        elif isinstance(event, CardsMove) and deal.game.keeps_folded_cards:
            # One line can name cards that lie face up and others that do not.
            shifts = (shift for shift in event.shifts(deal) if deal.can_see(viewer, shift.target))
            up = {card for shift in shifts for card in shift.cards}
            seen.append(replace(event, cards=tuple(c if c in up else UNKNOWN for c in event.cards)))
        else:
            seen.append(event.masked())
    return seen


def _as_uncovered(dealt: CardsDealt, hand: Hand) -> Event:
    """Cards dealt face down to the table, as far as play has since turned them up."""
    places = hand.deal.game.places(dealt.seat, dealt.cards)
    cards = (
        UNKNOWN if zone.kind == "hand" or card in hand.deal.cards(zone) else card
        for zone, cards in places.items()
        for card in cards
    )
    return CardsDealt(dealt.seat, tuple(cards))


def _lines(event: Event, following: list[Event], opening: Opening) -> list[str]:
    names = opening.names
    match event:
        case CardsDealt(seat, cards) if set(cards) != {UNKNOWN}:
            return [HandShown(seat, cards).line(names)]
        case RevokeProved() if following and isinstance(following[0], RevokeExcused):
            return ["# The next line proved a revoke, and the table let the deal stand."]
        case RevokeProved():
            return [f"{quoted(names[event.seat])}: {event.said}  # proved a revoke"]
        case Move() if event.filed:
            return [event.line(names)]
    return []


def _settings(hand: Hand) -> dict[str, str]:
    opening, deal = hand.opening, hand.deal
    settings = {
        "game": opening.game,
        "version": str(opening.version),
        "players": ", ".join(map(quoted, opening.names)),
        "dealer": quoted(opening.names[opening.dealer]),
        **changed_rules(deal.game.house_rules, opening.version, opening.rules),
    }
    if opening.pot:
        settings["pot"] = str(opening.pot)
    if opening.antes != deal.game.first_antes(opening.rules, opening.pot):
        settings["antes"] = opening.antes
    if any(opening.scores):
        settings["scores"] = ", ".join(map(str, opening.scores))
    if opening.called:
        settings["called"] = quoted(opening.called)
    settings |= {name: str(number) for name, number in opening.carried.table.items()}
    settings |= {name: ", ".join(map(str, each)) for name, each in opening.carried.seats.items()}
    if opening.stacks and (deal.game.stakes.fixed or opening.in_tournament):
        settings["stacks"] = ", ".join(map(str, opening.stacks))
        settings |= {"chips": "real"} if opening.real_chips else {}
        # Only there can a seat be short of the ante.
        settings |= {} if deal.game.stakes.fixed else {"chips": "tournament"}
    elif stacks := _stacks_that_mattered(hand):
        settings["stacks"] = ", ".join(map(str, stacks))
    return settings


def _stacks_that_mattered(hand: Hand) -> list[int]:
    """Stacks that give the hand's result, or none if no event fell `short` of a payment.

    Chips can be bought in mid-hand, and a file has one stack for each seat. So a seat that fell
    short gets what it had brought by then, and any other gets the most that it had brought.
    """
    short: dict[int, int] = {}
    for event, deal in zip(hand.events, hand.deals, strict=False):
        if getattr(event, "short", 0) and deal.brought:
            seat = event.seat  # type: ignore[attr-defined]
            short[seat] = deal.brought[seat]
    if not short:
        return []
    brought = zip(*(deal.brought for deal in hand.deals if deal.brought), strict=True)
    return [short.get(seat, max(each)) for seat, each in enumerate(brought)]

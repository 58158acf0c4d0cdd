"""The lines and events with which a deal of Carousel ends."""

from games.carousel.events import State
from games.carousel.melds import points
from games.core.cards import show_all
from games.core.deal import Deal
from games.core.events import CardsShown, Event, Move, NumberMove
from games.core.names import counted, listed


def _counted(deal: Deal[State], seat: int, count: int) -> Deal[State]:
    return deal.but(left=(*deal.state.left[:seat], count, *deal.state.left[seat + 1 :]))


class Knocked(Move, frozen=True):
    topic = "carousel.knocked/1"
    verb = usage = "knock"
    told = "{name} knocks."

    def apply(self, deal: Deal[State]) -> Deal[State]:
        return deal.but(counting=True, knocker=self.seat)


class PointsTold(NumberMove, frozen=True):
    topic = "carousel.points-told/1"
    verb = "left"
    usage = "Ben: left 5"
    points: int

    def apply(self, deal: Deal[State]) -> Deal[State]:
        return _counted(deal, self.seat, self.points)

    def tell(self, deal: Deal[State]) -> str:
        return f"{deal.names[self.seat]} has {counted(self.points, 'point')} left."


class PlaySkipped(Event, frozen=True):
    topic = "carousel.play-skipped/1"
    told = "The last of the play before the knock was not recorded."

    def apply(self, deal: Deal[State]) -> Deal[State]:
        return deal.but(skipped=True)


class WentOut(Event, frozen=True):
    topic = "carousel.went-out/1"
    told = "{name} has no cards left, which is a knock."
    seat: int

    def apply(self, deal: Deal[State]) -> Deal[State]:
        return deal.but(counting=True, knocker=self.seat)


class PlayStalled(Event, frozen=True):
    topic = "carousel.play-stalled/1"
    told = "The stock is empty and a whole round has laid nothing, so the hands are counted."

    def apply(self, deal: Deal[State]) -> Deal[State]:
        return deal.but(counting=True)


class HandCounted(CardsShown, frozen=True):
    topic = "carousel.hand-counted/1"

    def apply(self, deal: Deal[State]) -> Deal[State]:
        return _counted(deal, self.seat, points(self.cards))

    def tell(self, deal: Deal[State]) -> str:
        count = counted(points(self.cards), "point")
        shown = show_all(self.cards)
        return shown and f"{deal.names[self.seat]} shows {shown}: {count}."


class LowestFound(Event, frozen=True):
    """Who scores, and why. `margin` is the sum of the differences from the other hands."""

    topic = "carousel.lowest-found/1"
    seats: tuple[int, ...]
    margin: int
    bonus: int

    def tell(self, deal: Deal[State]) -> str:
        names, knocker = listed(deal.names[seat] for seat in self.seats), deal.state.knocker
        scores = "share" if len(self.seats) > 1 else "scores"
        why = f"the lowest hand is {self.margin} below the others in all"
        if self.bonus:
            feat = "going out" if knocker in self.seats else f"undercutting {deal.names[knocker]}"
            why += f", and {feat} adds {self.bonus}"
        return f"{names} {scores} {self.margin + self.bonus}: {why}."

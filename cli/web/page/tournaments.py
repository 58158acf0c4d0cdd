"""The parts of the page that are about tournaments."""

from collections.abc import Mapping

from cli.web.page.markup import Html, note, person, signed, tag
from cli.wording import league, ordinal
from games.core.names import counted
from ledger import Currency, League, Standing, TournamentStatus


def _row(name: str, details: list[str], figure: str) -> Html:
    unbroken = (detail.replace(" ", "\u00a0") for detail in details)
    who = tag("span", tag("b", person(name)), tag("small", " · ".join(unbroken)))
    return tag("li", who, tag("strong", figure))


def places(held: TournamentStatus) -> list[Html]:
    show = Currency(held.clock.currency).show

    def row(name: str) -> Html:
        own = held.players[name]
        money = {"paid": own.paid, "prize": own.prize, "bounties": own.bounties}
        parts = [f"{what} {show(amount)}" for what, amount in money.items() if amount]
        net = "" if held.open else signed(own.net, show(own.net, signed=True))
        return _row(name, [ordinal(own.place) if own.place else "still in", *parts], net)

    running = " It is still running, so no prize or bounty is booked yet." * held.open
    pool = note(f"The pool is {show(held.pool)}.{running}")
    return [tag("ol.places.panel", map(row, held.players)), pool]


def league_table(players: Mapping[str, Standing]) -> list[Html]:
    def row(name: str, own: League) -> Html:
        details = [f"{own.played} played", f"{own.cashes} cashed"]
        details += [f"average place {own.average_place:.1f}", counted(own.knockouts, "knockout")]
        return _row(name, details, counted(own.wins, "win"))

    rows = [row(*each) for each in league(players)]
    return rows and [tag("ol.places.panel", rows)]

"""Side pots, worked out a second time. It shares no arithmetic with `games.betting`."""

from collections.abc import Iterator
from typing import Any

from games.betting.events import PotAwarded, StakeReturned
from games.core.deal import Deal
from games.core.game import Run


def side_pot_faults(deal: Deal[Any], run: Run[Any]) -> Iterator[str]:
    """What is wrong with the pots that a hand's last line pays, given the deal before that line."""
    awards = [(at, e) for at, e in enumerate(run.events) if isinstance(e, PotAwarded)]
    if not awards:
        return
    first = awards[0][0]
    due = _pots([deal, *run.deals][first])
    found = [(sum(award.shares.values()), set(award.eligible)) for _, award in awards]
    if due != found:
        yield f"expected the pots {due}, found {found}."
    for _, award in awards:
        if not award.shares.keys() <= set(award.eligible):
            yield f"expected pot {award.place + 1} to go to someone who may win it, found another."
    for event, after in zip(run.events, run.deals, strict=True):
        if isinstance(event, StakeReturned):
            wagers = after.state.wagers
            rivals = (n for s, n in enumerate(wagers.put) if s != event.seat and s in wagers.all_in)
            if wagers.put[event.seat] < max(rivals, default=0):
                yield "expected only chips that nobody matched to go back, found more."


def _pots(deal: Deal[Any]) -> list[tuple[int, set[int]]]:
    """Each pot and the seats that may win it, as a dealer makes them: the shortest all-in takes
    as much from each pile as is in its own, and drops out."""
    wagers = deal.state.wagers
    piles = dict(enumerate(wagers.put))
    contenders = piles.keys() - wagers.folded
    # The chips that a `take` removed from the bottom of each pile.
    gone = list(wagers.taken)
    everyone, middle, pots = set(contenders), deal.pot - sum(wagers.put) + sum(gone), []
    while contenders:
        short = contenders & wagers.all_in
        depth = min(piles[seat] for seat in short) if short else max(piles.values())
        for seat, pile in piles.items():
            middle += min(pile, depth)
            piles[seat] = max(pile - depth, 0)
        middle -= sum(min(chips, depth) for chips in gone)
        gone = [max(chips - depth, 0) for chips in gone]
        if middle > 0:
            pots.append((middle, set(contenders)))
            middle = 0
        contenders = {s for s in contenders if s not in short or piles[s]} if short else set()
    return pots or [(0, everyone)]

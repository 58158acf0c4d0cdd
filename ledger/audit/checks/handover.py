"""What a finished hand must leave to its table."""

from collections import defaultdict
from typing import Any

from games.core.deal import Deal
from games.core.referee import carried_on
from ledger.bank.seats import Handover
from ledger.tables.hands import HandOpened


def handover_due(opened: HandOpened, deal: Deal[Any]) -> Handover:
    assert deal.ended
    before, players = opened.handover, opened.players
    stakes, scores = dict(before.stakes), dict(before.scores)
    for player, net, score in zip(players, deal.net, deal.scores, strict=True):
        stakes[player], scores[player] = stakes.get(player, 0) - net, score
    carried, kept = carried_on(deal), defaultdict[str, dict[int, int]](dict)
    for name, numbers in before.players.items():
        for player in numbers.keys() - players:
            kept[name][player] = numbers[player]
    for name, each in carried.seats.items():
        kept[name] |= {p: n for p, n in zip(players, each, strict=True) if n}
    return Handover(
        players[deal.ended.dealer],
        deal.ended.antes,
        {} if deal.winners else scores,
        {player: chips for player, chips in stakes.items() if chips > 0 and deal.pot},
        carried.table,
        dict(kept),
    )

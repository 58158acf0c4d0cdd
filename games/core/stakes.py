"""How a game's chips are staked."""

from msgspec import Struct


class Stakes(Struct, frozen=True):
    # Whether bets lie on the scene's spots, against a dealer who keeps the deal and pays them.
    banked: bool = False
    # Whether stacks are fixed as a hand begins, so that players can be all in. Such a game takes
    # its own antes, with `games.betting`.
    fixed: bool = False
    # Whether hands are settled against the dealer, so that there may never be a score to show.
    against_dealer: bool = False
    # The words for the chips in the middle, where they lie, whoever deals, and one deal.
    middle: str = "Pot"
    place: str = "pot"
    dealer: str = "dealer"
    deal: str = "deal"


TABLE_STAKES = Stakes(fixed=True, deal="hand")
HOUSE_STAKES = Stakes(fixed=True, against_dealer=True, dealer="banker", deal="hand")
BANK = Stakes(banked=True, middle="Staked", place="layout", dealer="banker", deal="pack")

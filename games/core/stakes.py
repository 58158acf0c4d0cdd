"""How a game's chips are staked."""

from msgspec import Struct


class Stakes(Struct, frozen=True):
    # Whether bets lie on the scene's spots, against a dealer who keeps the deal and pays them.
    banked: bool = False
    # The words for the chips in the middle, where they lie, whoever deals, and one deal.
    middle: str = "Pot"
    place: str = "pot"
    dealer: str = "dealer"
    deal: str = "deal"


BANK = Stakes(banked=True, middle="Staked", place="layout", dealer="banker", deal="pack")

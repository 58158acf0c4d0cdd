"""The events of a shuffle: its commitment, its secrets and the order that they give."""

from typing import Any

from msgspec.structs import replace

from games.core.cards import Cards
from games.core.deal import NOBODY, STOCK, Deal
from games.core.events import Event
from games.core.shuffle import Pledge, Secrets


class ShuffleCommitted(Event, frozen=True):
    topic = "deal.shuffle-committed/1"
    commitment: str
    pledges: tuple[Pledge, ...] = ()


class SecretsKept(Event, frozen=True):
    topic = "deal.secrets-kept/1"
    secrets: Secrets

    def apply(self, deal: Deal[Any]) -> Deal[Any]:
        return replace(deal, secrets=self.secrets)

    def hidden(self, deal: Deal[Any], viewer: int = NOBODY) -> bool:
        return True

    def masked(self) -> Event:
        return SecretsKept(Secrets(""))


class SecretsRevealed(Event, frozen=True):
    topic = "deal.secrets-revealed/1"
    secrets: Secrets


class StockShuffled(Event, frozen=True):
    topic = "deal.stock-shuffled/1"
    cards: Cards

    def apply(self, deal: Deal[Any]) -> Deal[Any]:
        return replace(deal, zones=deal.zones | {STOCK: self.cards}, shuffles=deal.shuffles + 1)

    def hidden(self, deal: Deal[Any], viewer: int = NOBODY) -> bool:
        return True

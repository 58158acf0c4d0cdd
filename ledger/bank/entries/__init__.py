"""Entries: what people enter at the bank, and the chips and money that each one moves.

Importing this defines every `entry.` topic, which the codec relies on.
"""

from ledger.bank.entries.amends import Corrected, CorrectionNoted, Merged, VoidedByHand
from ledger.bank.entries.chips import (
    BoughtIn,
    CashedOut,
    CashedOutAsOne,
    Counted,
    CountedAsOne,
    Gave,
    Lent,
    Released,
    TookOff,
)
from ledger.bank.entries.disputes import ChipsRuled, HandRuled, PotsRuled, Recalled
from ledger.bank.entries.entered import Entered, Wording
from ledger.bank.entries.imported import Imported, ImportedThroughBox
from ledger.bank.entries.money import Paid, Spent
from ledger.bank.entries.tournaments import TournamentEntry

__all__ = [
    "BoughtIn",
    "CashedOut",
    "CashedOutAsOne",
    "ChipsRuled",
    "Corrected",
    "CorrectionNoted",
    "Counted",
    "CountedAsOne",
    "Entered",
    "Gave",
    "HandRuled",
    "Imported",
    "ImportedThroughBox",
    "Lent",
    "Merged",
    "Paid",
    "PotsRuled",
    "Recalled",
    "Released",
    "Spent",
    "TookOff",
    "TournamentEntry",
    "VoidedByHand",
    "Wording",
]

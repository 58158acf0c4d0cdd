"""Entries: what people enter at the bank, and the chips and money that each one moves.

Importing this defines every `entry.` topic, which the codec relies on.
"""

from ledger.bank.entries.amends import Corrected as Corrected
from ledger.bank.entries.amends import CorrectionNoted as CorrectionNoted
from ledger.bank.entries.amends import Merged as Merged
from ledger.bank.entries.amends import VoidedByHand as VoidedByHand
from ledger.bank.entries.chips import BoughtIn as BoughtIn
from ledger.bank.entries.chips import CashedOut as CashedOut
from ledger.bank.entries.chips import CashedOutAsOne as CashedOutAsOne
from ledger.bank.entries.chips import Counted as Counted
from ledger.bank.entries.chips import CountedAsOne as CountedAsOne
from ledger.bank.entries.chips import Gave as Gave
from ledger.bank.entries.chips import Lent as Lent
from ledger.bank.entries.chips import Released as Released
from ledger.bank.entries.chips import TookOff as TookOff
from ledger.bank.entries.disputes import ChipsRuled as ChipsRuled
from ledger.bank.entries.disputes import HandRuled as HandRuled
from ledger.bank.entries.disputes import PotsRuled as PotsRuled
from ledger.bank.entries.disputes import Recalled as Recalled
from ledger.bank.entries.entered import Entered as Entered
from ledger.bank.entries.entered import Wording as Wording
from ledger.bank.entries.imported import Imported as Imported
from ledger.bank.entries.imported import ImportedThroughBox as ImportedThroughBox
from ledger.bank.entries.money import Paid as Paid
from ledger.bank.entries.money import Spent as Spent
from ledger.bank.entries.tournaments import TournamentEntry as TournamentEntry

"""Who gets a pot or a difference that a night leaves, and what is held of a pot meanwhile."""

from msgspec.structs import replace

from games.core.shares import apportion, share
from ledger import accounts
from ledger.audit.allowed.rule import Unmet, current, rule
from ledger.audit.state.book import AuditState
from ledger.bank.club import PotHeld
from ledger.bank.entries import Released
from ledger.bank.seats import TableOpened


def divisions(state: AuditState, amount: int, stakes: dict[int, int]) -> list[dict[int, int]]:
    """A pot as it would be refunded, and as it would be split."""
    payers = {state.club.main(player): player for player in stakes}
    return [apportion(amount, stakes), share(amount, list(payers.values()))]


@rule(Released)
def released(state: AuditState, _: int, entry: Released) -> Unmet:
    club, night = state.club, state.night(entry.night)
    pots = {accounts.pot(table): table for table in night.tables}
    if not 0 < entry.night <= state.last_night or night.open:
        yield "a night that has closed"
    if entry.account not in (accounts.UNRECORDED, *pots):
        yield "one of the night's pots, or its difference"
    if not state.is_sure(night.number):
        return
    chips = night.chips.get(entry.account, 0)
    if not chips or sum(entry.shares.values()) != chips:
        yield f"the {chips:,} chips held there to be given out, if there are any"
    if entry.account in pots:
        stakes = state.table(pots[entry.account]).handover.stakes
        if entry.shares not in divisions(state, chips, stakes):
            yield "the pot to be refunded or split among those who paid it in"
        return
    yield from current(state, entry.shares)
    buyers = [player for player in night.players if night.chips.get(accounts.bank(player))]
    everyone = list(dict.fromkeys(map(club.main, buyers or night.players)))
    if len(entry.shares) > 1 and entry.shares != share(chips, everyone):
        yield "the difference to fall to one person, or equally to all who bought in"


@rule(PotHeld)
def pot_held(state: AuditState, _: int, held: PotHeld) -> Unmet:
    club = state.club
    if not 0 < held.table <= state.last_table:
        yield "a table that is in the book"
    table, before = state.table(held.table), club.pots.get(held.table)
    night = state.night(table.opened.night)
    if night.open:
        yield f"night {night.number} to have closed"
    if not state.is_sure(night.number):
        return
    left = (night.number, table.opened.game, night.value, held.worth, table.handover.stakes)
    if held != PotHeld(held.table, *left):
        yield f"the night, game, chip value and stakes of table {held.table}"
    worth = before.worth if before else 0
    if held.worth < 0 or held.worth == worth:
        yield "a change in what is held, and no less than nothing"
    if 0 < held.worth < worth:
        tonight = state.night(club.night)
        if not (club.open and before == replace(held, worth=worth)) or (
            held.worth != worth % (tonight.value or 1)
        ):
            yield "the open night to take all the whole chips of a pot"
        state.expect_kind("a table to take the pot", TableOpened, game=held.game)

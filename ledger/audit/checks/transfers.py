"""The bank's part of a transaction: each transfer, and whether the entries account for them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from typing import Any

from games.core.names import listed
from ledger import accounts
from ledger.accounts import Account, Kind, kind_of, parts
from ledger.audit.checks.tournaments import money_due
from ledger.audit.findings import brief
from ledger.audit.state.book import AuditState, show
from ledger.audit.state.changes import TransferMatch, cash, changes_of, closing
from ledger.audit.state.entry import EntryHistory
from ledger.audit.state.night import NightAccounts, is_pot_move, player_of
from ledger.bank import entries as e
from ledger.bank.club import MoneyMoved, NightTurned, PlayerAliased
from ledger.bank.night_state import ChipsMoved, EntryBooked, NightClosed, NightStruck
from ledger.bank.seats import game_kind

# These move the same chips whatever the stacks are.
_PLAIN = (e.BoughtIn, e.Gave, e.Lent, e.TookOff, e.Released, e.ChipsRuled, e.Spent, e.Recalled)


class TransferCheck:
    def __init__(self, state: AuditState) -> None:
        self.state = state
        self.strangers: set[str] = set()
        # These last for one transaction. Postings are by night and entry, where 0 is the closing.
        self.chips: defaultdict[tuple[int, int], TransferMatch] = defaultdict(TransferMatch)
        self.money: defaultdict[tuple[int, int], TransferMatch] = defaultdict(TransferMatch)
        self.drawn_on: dict[tuple[int, str], int] = {}

    def entered(self, number: int, entry: e.Entered) -> None:
        state = self.state
        state.audit.entries += 1
        state.entries[number] = EntryHistory(number, state.position, entry)
        if isinstance(entry, e.Corrected):
            self._correct(number, entry)
            return
        for night in entry.nights:
            state.expect(night, EntryBooked(number))
            if isinstance(entry, e.Imported) and not state.night(night).open:
                state.expect(night, NightStruck(False))
        if isinstance(entry, e.Merged):
            state.expect(1, PlayerAliased(entry.player, entry.into))
        self._cash(number, entry, None, entry)

    def _correct(self, number: int, correction: e.Corrected) -> None:
        state = self.state
        root = state.entry(correction.root)
        made, amount = root.made, correction.amount
        noted = e.CorrectionNoted(number, correction.entry, amount)
        state.expect(root.number, noted)
        before = root.standing()
        root.correct(noted)
        after = root.standing()
        for night in made.nights:
            state.expect(night, EntryBooked(number))
        self._cash(number, made, before, after)
        if (before is None) != (after is None):
            if isinstance(made, e.Merged):
                state.expect(1, PlayerAliased(made.player, made.into if after else 0))
            for night in made.nights if isinstance(made, e.Imported) else ():
                state.expect(night, NightStruck(after is None))

    def _cash(
        self, number: int, made: e.Entered, before: e.Entered | None, after: e.Entered | None
    ) -> None:
        values = {night: self.state.night(night).value for night in made.nights}
        match = self.money[made.night, number]
        match.cause = self.state.position
        match.due.update(cash(after, values))
        match.due.subtract(cash(before, values))
        if isinstance(made, e.TournamentEntry):
            match.due.update(money_due(self.state, number, made))

    def booked(self, night: NightAccounts, booking: EntryBooked) -> None:
        state = self.state
        state.arrived(night.number, EntryBooked(booking.entry))
        history, match = state.entry(booking.entry), self.chips[night.number, booking.entry]
        match.cause = history.position
        if night.open and not isinstance(history.made, e.Corrected | e.HandRuled):
            change = changes_of(history.made, night.number, False, night.chips.__getitem__)
            match.due = change.changes(night.chips)
            match.by_itself = isinstance(history.made, _PLAIN)
        else:
            match.due = self._unbooked(night)

    def _unbooked(self, night: NightAccounts) -> Counter[str]:
        """What a night's entries now add up to, beyond what has been moved for them."""
        due = self.state.recount(night).changes()
        due.subtract(night.booked)
        return due

    def closed(self, night: NightAccounts, cancelled: bool) -> None:
        state = self.state
        if night.opened.imported:
            state.arrived(night.number, NightClosed())
        elif cancelled:
            earlier = map(state.night, range(night.number - 1, 0, -1))
            last = next((n.number for n in earlier if not (n.struck or n.opened.imported)), 0)
            state.expect(1, NightTurned(last, False))
        elif state.club.night == night.number:
            state.expect(1, NightTurned(night.number, False))
        match = self.chips[night.number, 0]
        match.cause = state.position
        match.due.update(closing(night.chips))

    def _top_up_returned(self, night: NightAccounts) -> None:
        """Whatever a correction had taken of it already is owed to the stack again."""
        match = self.chips[night.number, 0]
        match.cause, match.due = self.state.position, self._unbooked(night)
        match.due.update(match.found)

    def chips_moved(self, night: NightAccounts, moved: ChipsMoved) -> None:
        state, source, target, chips = self.state, moved.source, moved.target, moved.chips
        state.audit.transfers += 1
        if chips <= 0 or source == target:
            self._malformed(moved)
        held = night.chips
        if source not in held or target not in held:
            for account in (source, target):
                if account not in held and not self._holds_chips(night, account):
                    self._unknown("chip", account)
        night.move(moved)
        if held[source] < 0 and kind_of(source) in (Kind.STACK, Kind.POT):
            self.drawn_on[night.number, source] = state.position
        if moved.hand:
            if moved.entry or not night.open:
                state.fault_in_night(night.number, f"Expected no play here, found {show(moved)}.")
            if night.drops_needless_top_ups and target == accounts.UNRECORDED:
                self._top_up_returned(night)
            return
        if not is_pot_move(moved):
            self.chips[night.number, moved.entry].take(source, target, chips, state.position)
            self._score(night, moved)
        worth = self.money[night.number, moved.entry]
        worth.cause = worth.cause or state.position
        payer, payee = (accounts.money_account(Account(a), night.number) for a in (source, target))
        if not (accounts.night_money(night.number) in (payer, payee) and self._was_paid(night)):
            worth.due[payer] -= chips * night.value
            worth.due[payee] += chips * night.value

    def _score(self, night: NightAccounts, moved: ChipsMoved) -> None:
        """A ruling counts for the game of its hand, and a pot given out for that of its table."""
        state, game = self.state, ""
        if state.audit.chips_only or not (moved.entry and state.audit.ok):
            return
        made = state.entry(moved.entry).made
        made = state.entry(made.root).made if isinstance(made, e.Corrected) else made
        ends = {moved.source: -moved.chips, moved.target: moved.chips}
        if isinstance(made, e.HandRuled | e.ChipsRuled) and accounts.UNRECORDED not in ends:
            opened: Any = next(state.events_of("hand", made.hand))[1]
            game = game_kind(opened.opening.game, opened.opening.called)
        for account in ends:
            if kind_of(account) is Kind.POT:
                game = state.table(parts(account)[1]).opened.kind
        for account, chips in ends.items() if game else ():
            if player := player_of(account):
                state.totals[night.number].score(player, game, 0, chips)

    def _was_paid(self, night: NightAccounts) -> bool:
        """Whether a night was imported as paid, so that its own money must come to nothing."""
        if not night.opened.imported:
            return False
        made = self.state.entry(night.opened.imported).made
        return type(made) is e.Imported and made.paid

    def money_moved(self, moved: MoneyMoved) -> None:
        state = self.state
        state.audit.transfers += 1
        if moved.amount <= 0 or moved.source == moved.target:
            self._malformed(moved)
        for account in (moved.source, moved.target):
            known = account in (accounts.BOX, accounts.CARRIED, accounts.night_money(moved.night))
            known |= kind_of(account) is Kind.PRIZE_POOL and parts(account)[1] in state.tournaments
            if not (known or self._is_players(account, accounts.balance)):
                self._unknown("money", account)
        if not is_odd_money(moved):
            match = self.money[moved.night, moved.entry]
            match.take(moved.source, moved.target, moved.amount, state.position)

    def _unknown(self, kind: str, account: str) -> None:
        if account not in self.strangers:
            self.strangers.add(account)
            self.state.fault_unless_lost(f"Expected a {kind} account, found {brief(account)!r}.")

    def _malformed(self, moved: ChipsMoved | MoneyMoved) -> None:
        self.state.fault(
            f"Expected a positive amount between two different accounts, found {show(moved)}."
        )

    def _holds_chips(self, night: NightAccounts, account: str) -> bool:
        # A pot may reach a table just before the table opens.
        pots = [accounts.pot(table) for table in (*night.tables, self.state.last_table + 1)]
        own = accounts.UNRECORDED, accounts.CARRIED_IN, accounts.CARRIED_OUT, *pots
        return account in own or self._is_players(
            account, accounts.bank, accounts.stack, accounts.cashed, accounts.ruled
        )

    def _is_players(self, account: str, *kinds: Callable[[int], Account]) -> bool:
        player = parts(account)[1]
        return player in self.state.club.people and any(account == of(player) for of in kinds)

    def end(self) -> None:
        state = self.state
        chips, money, drawn_on = self.chips, self.money, self.drawn_on
        if chips or money:
            self.chips, self.money = defaultdict(TransferMatch), defaultdict(TransferMatch)
            wrong = {key for key, match in chips.items() if not self._agrees(key, match, False)}
            for key, match in money.items():
                if key not in wrong:
                    self._agrees(key, match, True)
        if drawn_on:
            self.drawn_on = {}
            for (number, account), position in drawn_on.items():
                held = state.night(number).chips[account]
                if held < 0:
                    overdrawn = f"{state.name(account)} is overdrawn"
                    state.fault_in_night(
                        number, f"{overdrawn}: expected 0 or more, found {held}.", position
                    )
        for night in () if state.faulty else map(state.night, state.touched):
            if not night.open:
                left = {a: n for a, n in night.chips.items() if kind_of(a) is Kind.STACK and n}
                if left:
                    found = self._changes(left)
                    state.fault_in_night(
                        night.number, f"Expected no stack once closed, found {found}."
                    )

    def _agrees(self, key: tuple[int, int], match: TransferMatch, money: bool) -> bool:
        (night, entry), state = key, self.state
        due = {account: change for account, change in match.due.items() if change}
        found = {account: change for account, change in match.found.items() if change}
        if due == found and (match.cause or not match.found):
            return True
        what = "money" if money else "chips"
        if not match.cause:
            message = f"Expected an entry or a hand behind this transfer of {what}, found none"
            state.fault(f"{message}: {self._changes(found)}.", match.transfers[0][0])
            return False
        odd = [a for a in due | found if due.get(a) != found.get(a)]
        cause = f"entry {entry}" if entry else f"night {night}"
        message = (
            f"The {what} moved for {cause} (event {match.cause}): expected "
            f"{self._changes({a: due.get(a, 0) for a in odd})}, found "
            f"{self._changes({a: found.get(a, 0) for a in odd})}."
        )
        position = match.culprit(odd)
        if money and state.lossy and night in state.blind:
            return False
        if money or match.by_itself:
            state.fault(message, position)
        else:
            state.fault_in_night(night, message, position)
        return False

    def _changes(self, changes: Mapping[str, int]) -> str:
        name = self.state.name
        return listed(f"{name(account)} {n:+}" for account, n in changes.items()) or "nothing"


def is_odd_money(moved: MoneyMoved) -> bool:
    """Whether this gives out the part of a carried pot that was worth less than a chip."""
    return (
        moved.source == accounts.CARRIED
        and kind_of(moved.target) is Kind.BALANCE
        and not moved.entry
    )

"""The bank's part of a transaction: each transfer, and whether the entries account for them."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any

from games.core.names import listed
from ledger.audit.balances import Posting, cash, closing, effect_of, money_account
from ledger.audit.context import Inquiry, show
from ledger.audit.evening import Evening, is_pot_move, player_of
from ledger.audit.findings import brief
from ledger.audit.lines import Line
from ledger.bank import entries as e
from ledger.bank.club import MoneyMoved, NightTurned, PlayerAliased
from ledger.bank.night_state import ChipsMoved, EntryBooked, NightClosed, NightStruck

# These move the same chips whatever the stacks are.
_PLAIN = (e.BoughtIn, e.Gave, e.Released, e.ChipsRuled, e.Spent, e.Recalled)


class Bank:
    def __init__(self, inquiry: Inquiry) -> None:
        self.inquiry = inquiry
        self.strangers: set[str] = set()
        # These last for one transaction. Postings are by night and entry, where 0 is the closing.
        self.chips: defaultdict[tuple[int, int], Posting] = defaultdict(Posting)
        self.money: defaultdict[tuple[int, int], Posting] = defaultdict(Posting)
        self.drawn_on: dict[tuple[int, str], int] = {}

    def entered(self, number: int, entry: e.Entered) -> None:
        inquiry = self.inquiry
        inquiry.audit.entries += 1
        inquiry.lines[number] = Line(number, inquiry.position, entry)
        if isinstance(entry, e.Corrected):
            self._correct(number, entry)
            return
        for night in entry.nights:
            inquiry.await_fact(night, EntryBooked(number))
            if isinstance(entry, e.Imported) and not inquiry.night(night).open:
                inquiry.await_fact(night, NightStruck(False))
        if isinstance(entry, e.Merged):
            inquiry.await_fact(1, PlayerAliased(entry.player, entry.into))
        self._cash(number, entry, None, entry)

    def _correct(self, number: int, correction: e.Corrected) -> None:
        inquiry = self.inquiry
        root = inquiry.line(correction.root)
        made, amount = root.made, correction.amount
        noted = e.CorrectionNoted(number, correction.entry, amount)
        inquiry.await_fact(root.number, noted)
        before = root.standing()
        root.correct(noted)
        after = root.standing()
        for night in made.nights:
            inquiry.await_fact(night, EntryBooked(number))
        self._cash(number, made, before, after)
        if (before is None) != (after is None):
            if isinstance(made, e.Merged):
                inquiry.await_fact(1, PlayerAliased(made.player, made.into if after else 0))
            for night in made.nights if isinstance(made, e.Imported) else ():
                inquiry.await_fact(night, NightStruck(after is None))

    def _cash(
        self, number: int, made: e.Entered, before: e.Entered | None, after: e.Entered | None
    ) -> None:
        values = {night: self.inquiry.night(night).value for night in made.nights}
        posting = self.money[made.night, number]
        posting.cause = self.inquiry.position
        posting.due.update(cash(after, values))
        posting.due.subtract(cash(before, values))

    def booked(self, night: Evening, booking: EntryBooked) -> None:
        inquiry = self.inquiry
        inquiry.arrived(night.number, EntryBooked(booking.entry))
        line, posting = inquiry.line(booking.entry), self.chips[night.number, booking.entry]
        posting.cause = line.position
        if night.open and not isinstance(line.made, e.Corrected | e.HandRuled):
            effect = effect_of(line.made, night.number, False, night.chips.__getitem__)
            posting.due = effect.changes(night.chips)
            posting.by_itself = isinstance(line.made, _PLAIN)
        else:
            posting.due = self._unbooked(night)

    def _unbooked(self, night: Evening) -> Counter[str]:
        """What a night's entries now add up to, beyond what has been moved for them."""
        due = self.inquiry.rerun(night).changes()
        due.subtract(night.booked)
        return due

    def closed(self, night: Evening) -> None:
        inquiry = self.inquiry
        if night.opened.imported:
            inquiry.arrived(night.number, NightClosed())
        elif inquiry.club.night == night.number:
            inquiry.await_fact(1, NightTurned(night.number, False))
        posting = self.chips[night.number, 0]
        posting.cause = inquiry.position
        posting.due.update(closing(night.chips))

    def _top_up_returned(self, night: Evening) -> None:
        """Whatever a correction had taken of it already is owed to the stack again."""
        posting = self.chips[night.number, 0]
        posting.cause, posting.due = self.inquiry.position, self._unbooked(night)
        posting.due.update(posting.found)

    def chips_moved(self, night: Evening, moved: ChipsMoved) -> None:
        inquiry, source, target, chips = self.inquiry, moved.source, moved.target, moved.chips
        inquiry.audit.transfers += 1
        if chips <= 0 or source == target:
            self._malformed(moved)
        if source not in night.chips or target not in night.chips:
            for account in (source, target):
                if account not in night.chips and not self._holds_chips(night, account):
                    self._unknown("chip", account)
        night.move(moved)
        if night.chips[source] < 0 and source.startswith(("stack:", "pot:")):
            self.drawn_on[night.number, source] = inquiry.position
        if moved.hand:
            if moved.entry or not night.open:
                inquiry.doubt(night.number, f"Expected no play here, found {show(moved)}.")
            if target == "unrecorded" and night.drops_needless_top_ups:
                self._top_up_returned(night)
            return
        if not is_pot_move(moved):
            self.chips[night.number, moved.entry].take(source, target, chips, inquiry.position)
            self._score(night, moved)
        worth = self.money[night.number, moved.entry]
        worth.cause = worth.cause or inquiry.position
        payer, payee = money_account(source, night.number), money_account(target, night.number)
        if not (f"night:{night.number}" in (payer, payee) and self._was_paid(night)):
            worth.due[payer] -= chips * night.value
            worth.due[payee] += chips * night.value

    def _score(self, night: Evening, moved: ChipsMoved) -> None:
        """A ruling counts for the game of its hand, and a pot given out for that of its table."""
        inquiry, game = self.inquiry, ""
        if inquiry.audit.chips_only or not (moved.entry and inquiry.audit.ok):
            return
        made = inquiry.line(moved.entry).made
        made = inquiry.line(made.root).made if isinstance(made, e.Corrected) else made
        ends = {moved.source: -moved.chips, moved.target: moved.chips}
        if isinstance(made, e.HandRuled | e.ChipsRuled) and "unrecorded" not in ends:
            opened: Any = next(inquiry.recall("hand", made.hand))[1]
            game = opened.opening.game
        for account in ends:
            if account.startswith("pot:"):
                game = inquiry.table(int(account[4:])).opened.game
        for account, chips in ends.items() if game else ():
            if player := player_of(account):
                inquiry.figures[night.number].score(player, game, 0, chips)

    def _was_paid(self, night: Evening) -> bool:
        """Whether a night was imported as paid, so that its own money must come to nothing."""
        if not night.opened.imported:
            return False
        made = self.inquiry.line(night.opened.imported).made
        return type(made) is e.Imported and made.paid

    def money_moved(self, moved: MoneyMoved) -> None:
        inquiry = self.inquiry
        inquiry.audit.transfers += 1
        if moved.amount <= 0 or moved.source == moved.target:
            self._malformed(moved)
        for account in (moved.source, moved.target):
            known = account in ("box", "carried", f"night:{moved.night}")
            if not (known or self._is_players(account, "balance")):
                self._unknown("money", account)
        if not is_odd_money(moved):
            posting = self.money[moved.night, moved.entry]
            posting.take(moved.source, moved.target, moved.amount, inquiry.position)

    def _unknown(self, kind: str, account: str) -> None:
        if account not in self.strangers:
            self.strangers.add(account)
            self.inquiry.puzzle(f"Expected a {kind} account, found {brief(account)!r}.")

    def _malformed(self, moved: ChipsMoved | MoneyMoved) -> None:
        self.inquiry.fault(
            f"Expected a positive amount between two different accounts, found {show(moved)}."
        )

    def _holds_chips(self, night: Evening, account: str) -> bool:
        # A pot may reach a table just before the table opens.
        pots = [f"pot:{table}" for table in (*night.tables, self.inquiry.last_table + 1)]
        return account in ("unrecorded", "carried-in", "carried-out", *pots) or self._is_players(
            account, "bank", "stack", "cashed", "ruled"
        )

    def _is_players(self, account: str, *kinds: str) -> bool:
        kind, _, player = account.partition(":")
        number = int(player[:9]) if player.isdecimal() else 0
        return kind in kinds and player == str(number) and number in self.inquiry.club.people

    def end(self) -> None:
        inquiry = self.inquiry
        chips, money, drawn_on = self.chips, self.money, self.drawn_on
        if chips or money:
            self.chips, self.money = defaultdict(Posting), defaultdict(Posting)
            wrong = {key for key, posting in chips.items() if not self._agrees(key, posting, False)}
            for key, posting in money.items():
                if key not in wrong:
                    self._agrees(key, posting, True)
        if drawn_on:
            self.drawn_on = {}
            for (number, account), position in drawn_on.items():
                held = inquiry.night(number).chips[account]
                if held < 0:
                    overdrawn = f"{inquiry.name(account)} is overdrawn"
                    inquiry.doubt(
                        number, f"{overdrawn}: expected 0 or more, found {held}.", position
                    )
        for night in () if inquiry.faulty else map(inquiry.night, inquiry.touched):
            if not night.open:
                left = {a: n for a, n in night.chips.items() if a.startswith("stack:") and n}
                if left:
                    found = self._changes(left)
                    inquiry.doubt(night.number, f"Expected no stack once closed, found {found}.")

    def _agrees(self, key: tuple[int, int], posting: Posting, money: bool) -> bool:
        (night, entry), inquiry = key, self.inquiry
        due = {account: change for account, change in posting.due.items() if change}
        found = {account: change for account, change in posting.found.items() if change}
        if due == found and (posting.cause or not posting.found):
            return True
        what = "money" if money else "chips"
        if not posting.cause:
            message = f"Expected an entry or a hand behind this transfer of {what}, found none"
            inquiry.fault(f"{message}: {self._changes(found)}.", posting.transfers[0][0])
            return False
        odd = [a for a in due | found if due.get(a) != found.get(a)]
        cause = f"entry {entry}" if entry else f"night {night}"
        message = (
            f"The {what} moved for {cause} (event {posting.cause}): expected "
            f"{self._changes({a: due.get(a, 0) for a in odd})}, found "
            f"{self._changes({a: found.get(a, 0) for a in odd})}."
        )
        position = posting.culprit(odd)
        if money and inquiry.lossy and night in inquiry.blind:
            return False
        if money or posting.by_itself:
            inquiry.fault(message, position)
        else:
            inquiry.doubt(night, message, position)
        return False

    def _changes(self, changes: Mapping[str, int]) -> str:
        name = self.inquiry.name
        return listed(f"{name(account)} {n:+}" for account, n in changes.items()) or "nothing"


def is_odd_money(moved: MoneyMoved) -> bool:
    """Whether this gives out the part of a carried pot that was worth less than a chip."""
    return moved.source == "carried" and moved.target.startswith("balance:") and not moved.entry

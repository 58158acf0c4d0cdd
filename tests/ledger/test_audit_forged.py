"""Events that no command could have written, added under good hashes.

Each goes in through the bank's own posting, past the command that would have refused it. So its
transfers match it, and only the rule for its topic can tell.
"""

import datetime

import pytest
from msgspec.structs import replace

from games.core.facts import TOPICS
from ledger import Book, TournamentOptions
from ledger.audit.allowed import CHECKED_IN, RULES
from ledger.bank import club as c
from ledger.bank import corrections
from ledger.bank import entries as e
from ledger.bank import night_state as n
from ledger.bank import seats as t
from ledger.bank.entries import tournaments as k
from ledger.bank.posting import Entry, enter
from ledger.tables import top_ups
from ledger.tournaments import booking, state

ANN, BEN, CY, DEE = 1, 2, 3, 4
DAY = datetime.date(2025, 1, 24)
STREAMS = {"book": c.Club, "night": n.Night, "table": t.TableState, "entry": Entry}
NEW = t.Handover(ANN)
STREAMS["tournament"] = state.Tournament
TERMS = k.Terms(2000, 5000, 900, (k.Blinds(25, 50),), 10)


def table(book):
    """Ann has won hand 1 at table 1, with real cards and antes of 5. Dee is not seated."""
    book.open_table("femkort", ["Ann", "Ben", "Cy"], real=True, rules={"ante": 5})
    book.table(1).play("winner Ann")


def live(book):
    table(book)
    book.table(1).deal()


def closed(book):
    book.close_night()


def pot_left(book):
    """A closed night has carried a pot of 3."""
    book.open_table("spoil-five", ["Ann", "Ben", "Cy"], real=True).play("spoiled")
    book.close_night(pot="carry", as_booked=True)


def short(book):
    """A closed night holds a difference of 10."""
    book.count("Ann", 90)
    book.close_night(difference="hold", as_booked=True)


def merged(book):
    book.merge("Dee", "Cy")


def left(book):
    book.cash_out("Ann")


def voided(book):
    book.void(1, "a slip")


def only_an_expense(book):
    book.expense("Ann", 900)
    for entry in range(1, 5):
        book.void(entry, "a slip")


def just_open(book):
    """Ann, Ben, Cy and Dee have bought 100 chips each, as entries 1 to 4."""


def knockout(book):
    """Ann and Ben are left in tournament 1, which has no rebuys. Cy is out."""
    book.open_tournament(["Ann", "Ben", "Cy"], TournamentOptions(entry=2000, rebuys_until=0))
    book.knock_out("Cy")


def won(book):
    knockout(book)
    book.knock_out("Ben")


def busted(book):
    """Ann has put Ben out of tournament 1 in hand 1, at table 1. Cy had an add-on."""
    options = TournamentOptions(entry=2000, stack=50, add_on=(0, 50), blinds=[(25, 50)])
    book.open_tournament(["Ann", "Ben", "Cy"], options)
    book.add_on("Cy")
    book.open_table("spoil-five", real=True, tournament=True).play("winner Ann")


def imported(kind):
    return kind(0, "a.csv", False, {1: ((ANN, 0, 50),)}, {1: kind.Origin("a.csv", 10, "")})


# What was done honestly, the forged event, and what the audit says that it expected. An event goes
# into the first stream of its kind, unless it opens a new one.
FORGERIES = [
    (busted, k.Busted(1, 1, 0, (CY,), ANN, hand=1), "the next knockout of a hand"),
    (busted, state.ChipsPlayed({"stack:1": 5}, 2), "add up to nothing"),
    (busted, state.ChipsPlayed({"stack:1": 5, "stack:3": -5}, 2), "a cause in the same"),
    (busted, state.ChipsPlayed({"stack:1": -5, "stack:3": 5}, 1), "the reverse of what hand 1"),
    (busted, t.TableReopened(), "a tournament's table that has broken up"),
    (busted, t.Seated(BEN), "someone who is in the tournament"),
    (busted, e.ChipsRuled(1, 1, ANN, CY, 5, "revoke"), "not a tournament's"),
    (
        knockout,
        t.TableOpened3(1, "femkort", {}, (ANN, CY), NEW, tournament=1, drawn=1),
        "players who are in the tournament",
    ),
    (just_open, c.BookOpened("0" * 16, 1), "an event that can be version"),
    (closed, c.CurrencyChosen("JPY"), "the currency to stay USD once money has moved"),
    (just_open, c.PlayerNamed(BEN, "Ann"), "a name that nobody else has"),
    (just_open, c.PlayerNamed(BEN, "ANN"), "a name that nobody else has"),
    (just_open, c.PlayerNamed(5, "Ann"), "a name that nobody else has"),
    (just_open, c.PlayerNamed(BEN, "box"), "a name that a player can have"),
    (just_open, c.PlayerNamed(9, "Zed"), "someone in the book, or player 5"),
    (merged, c.PlayerNamed(DEE, "Zed"), "no new name for one that has been merged"),
    (just_open, c.PlayerRetired(ANN, True), "someone with no chips tonight"),
    (just_open, c.PlayerAliased(BEN, ANN), "a cause in the same transaction"),
    (merged, c.PlayerAliased(DEE, 0), "a cause in the same transaction"),
    (closed, c.NightTurned(1, True), "a cause in the same transaction"),
    (closed, c.MoneyMoved("balance:1", "balance:2", 500, "payment"), "an entry or a hand behind"),
    (closed, c.MoneyMoved("balance:1", "balance:2", 500, "x", 1), "an entry or a hand behind"),
    (pot_left, c.MoneyMoved("carried", "balance:2", 5, "x", 1), "a cause"),
    (pot_left, c.PotHeld(1, 1, "spoil-five", 10, 30, {ANN: 3}), "stakes of table 1"),
    (pot_left, c.PotHeld(1, 1, "spoil-five", 10, 0, {ANN: 1, BEN: 1, CY: 1}), "transfers to match"),
    (closed, c.PlanKept(((ANN, BEN, 500),)), "a payment before it"),
    (table, c.TableHabit("femkort", {"ante": 50}, True), "a table that has just opened"),
    (table, c.TableHabit2("holdem", {"limit": "pot"}, True), "a table that has just opened"),
    (just_open, n.NightOpened(DAY, 10, 100), "night 1 to close first"),
    (closed, n.NightOpened(DAY, -10, 100), "a chip's worth from 0"),
    (closed, n.NightOpened(DAY, 10, 100, (ANN, 9)), "people who are in the book"),
    (closed, n.ColoursSet({"red": 5}), "night 1 to be open"),
    (just_open, n.ColoursSet({"red": 0}), "a colour's worth from 1"),
    (just_open, n.ChipsMoved("stack:1", "stack:2", 5, "give"), "an entry or a hand behind"),
    (table, n.ChipsMoved("stack:1", "stack:2", 5, "pot won", 1), "expected no transfer"),
    (just_open, n.EntryBooked(1), "a cause in the same transaction"),
    (just_open, n.StackCorrectionBooked(1), "a correction of an entry that moves stacks"),
    (just_open, n.TableSet(1), "a cause in the same transaction"),
    (table, n.HandDealt(2, (ANN, DEE)), "a cause in the same transaction"),
    (closed, n.NightClosed(), "night 1 to be open"),
    (table, n.NightClosed(), "table 1 to end first"),
    (just_open, n.NightCancelled(), "holds no chips"),
    (only_an_expense, n.NightCancelled(), "entry 5 to be void first"),
    (just_open, e.Lent(1, ANN, BEN, 101), "no more than the lender's stack of 100"),
    (just_open, e.TookOff(1, ANN, 101), "no more than the player's stack of 100"),
    (just_open, e.TookOff(1, ANN, 50, 500), "a payment from the box from 0 to 0"),
    (closed, n.NightStruck(True), "an imported night"),
    (just_open, e.BoughtIn(1, ANN, 10**15), "an amount from 1"),
    (merged, e.BoughtIn(1, DEE, 5), "no name that has been merged"),
    (just_open, e.CashedOut(1, ANN, 500, False), "the stack of someone at an open night"),
    (just_open, e.CashedOut(1, ANN, 100, True, 900), "a payment from the box from 0 to 0"),
    (table, e.CashedOut(1, ANN, 110, True), "Ann to have left table 1 first"),
    (left, e.Counted(1, ANN, 50), "someone who has not left already"),
    (closed, e.CountedAsOne(1, ANN, 200, others=(BEN,)), "the stacks of one person"),
    (closed, e.CashedOutAsOne(1, ANN, 200, True, others=(BEN,)), "the stacks of one person"),
    (just_open, e.Gave(1, ANN, BEN, 101), "no more than the giver's stack of 100"),
    (just_open, e.Gave(1, ANN, BEN, 1, "\x1b[2J"), "printable characters"),
    (just_open, e.Spent(1, ANN, 900, (BEN, BEN, CY)), "nobody to be named twice"),
    (just_open, e.Spent(1, ANN, -900, (BEN, CY)), "an amount from 1"),
    (just_open, e.Paid(0, ANN, BEN, -500), "an amount from 1"),
    (just_open, e.Paid(0, ANN, ANN, 500), "a payment between two sides"),
    (short, e.Released(1, "unrecorded", {ANN: 30, BEN: -20}), "to fall to one person"),
    (short, e.Released(1, "unrecorded", {BEN: 50}), "the 10 chips held there"),
    (closed, e.Released(1, "cashed:1", {BEN: 100}), "one of the night's pots"),
    (table, e.HandRuled(1, 1, (BEN,), {CY: -500, ANN: 500}, "x"), "to come to Ben +15 and Ann -15"),
    (table, e.HandRuled(1, 1, (), {CY: 10, ANN: -10}, "x"), "this ruling to come to"),
    (table, e.HandRuled(1, 1, (DEE,), {DEE: 15, ANN: -15}, "x"), "players of that hand"),
    (live, e.ChipsRuled(1, 2, ANN, BEN, 5, "x"), "a hand that has ended"),
    (table, e.ChipsRuled(1, 7, ANN, BEN, 5, "x"), "a hand of night 1"),
    (table, e.ChipsRuled(1, 1, ANN, BEN, 5, " "), "a reason"),
    (table, e.Recalled(1, 1, "Ben won"), "a hand file that can be read"),
    (table, e.Merged(1, BEN, ANN), "Ben to have left table 1 first"),
    (just_open, e.Merged(0, BEN, ANN), "to belong to the open night"),
    (closed, imported(e.Imported), "night 1 to be one that was opened for it"),
    (closed, imported(e.ImportedThroughBox), "night 1 to be one that was opened for it"),
    (just_open, e.Corrected(1, 1, 1, 100, "x"), "a fix that changes something"),
    (just_open, e.Corrected(1, 2, 1, None, "x"), "the first entry of its line"),
    (just_open, e.VoidedByHand(1, 2, 1, None, "undo"), "the first entry of its line"),
    (voided, e.Corrected(1, 1, 1, 50, "x"), "a fix of an entry that stands"),
    (just_open, e.CorrectionNoted(4, 1, 500), "a cause in the same transaction"),
    (table, t.TableOpened(1, "femkort", {}, (ANN, DEE), NEW, True), "Ann to have left table 1"),
    (closed, t.TableOpened(1, "femkort", {}, (ANN, BEN), NEW, True), "the night that is open"),
    (just_open, t.TableOpened(1, "kemps", {}, (ANN, BEN), NEW), "a game for that many players"),
    (
        just_open,
        t.TableOpened(1, "femkort", {}, (ANN, BEN), t.Handover(ANN, scores={ANN: 9}), True),
        "a table to open at",
    ),
    (table, t.SeedKept("1"), "a seed only as a seeded table opens"),
    (table, t.DealerDrawn("00" * 32, ()), "one draw for dealer"),
    (live, t.Seated(DEE), "hand 2 to end first"),
    (live, t.Unseated(ANN), "hand 2 to end first"),
    (table, t.Seated(DEE, bot=True), "no computer with real cards"),
    (table, t.Unseated(DEE), "someone who is at that table"),
    (table, t.HandBegun(1), "only an undo to reopen"),
    (live, t.HandEnded(2, NEW), "the hand to go on"),
    (live, t.HandEnded2(2, t.Handover(ANN, table={"x": 1})), "the hand to go on"),
    (just_open, t.TableOpened2(1, "femkort", {}, (ANN, BEN), NEW, True, called="Guts"), "no cards"),
    (table, t.RulesChanged({"ante": -1}), "does not know the house rule"),
    (table, t.PayInOwed(BEN, 5), "the house rule pay-in"),
    (table, c.ChipsHabit("book"), "the chips of a table that has just opened"),
    (table, e.PotsRuled(1, 1, (BEN,), {}, "x", {2: (BEN,)}), "pots of that hand"),
    (table, t.TableEnded(), "the night to close, or a player to move"),
    (knockout, k.TournamentOpened(1, 2, 0, TERMS), "tournament 1 to end first"),
    (knockout, n.NightClosed(), "tournament 1 to end first"),
    (knockout, k.TermsChanged(1, 1, 0, replace(TERMS, pay=(6000, 3000))), "make 100 per cent"),
    (knockout, k.Joined(1, 1, 0, ANN), "the rebuy of someone who is out"),
    (knockout, k.Joined(1, 1, 0, CY, rebuy=True), "no rebuy after level 0"),
    (knockout, k.AddedOn(1, 1, 0, ANN), "a tournament that has an add-on"),
    (knockout, k.KnockedOut(1, 1, 0, (BEN,), CY), "those who are still in"),
    (knockout, k.Chopped(1, 1, 0, "icm", {ANN: 1, CY: 1}), "among all who are left"),
    (knockout, k.Chopped(1, 1, 0, "money", {ANN: 1, BEN: 1}), "make the prizes that are left"),
    (knockout, k.ClockMoved(1, 1, 0, "pause"), "changes the clock"),
    (won, k.TournamentCancelled(1, 1, 0), "a tournament that is running"),
    (knockout, state.TournamentEntryBooked(1), "a cause in the same transaction"),
]


@pytest.fixture
def book():
    with Book(":memory:", create=True) as book:
        book.open_night(["Ann", "Ben", "Cy", "Dee"], chip=10)
        book.buy_in(None)
        yield book


def forge(book, event):
    """Add an event, and give its position."""
    store, kind = book._store, STREAMS[event.topic.partition(".")[0]]
    position = book.position + 1
    with store.writing():
        if isinstance(event, e.TournamentEntry):
            booking.book(store, event)
        elif isinstance(event, e.Entered):
            enter(store, event)
        else:
            opens = isinstance(event, n.NightOpened | t.TableOpened)
            store.record(store.new(kind) if opens else store.get(kind, 1), event)
    return position


def test_every_topic_outside_a_hand_has_a_rule_and_a_forgery():
    """See `ledger/audit/allowed/__init__.py` for how to add one."""
    kinds = {kind for topic, kind in TOPICS.items() if topic.partition(".")[0] in STREAMS}
    assert kinds == RULES.keys() | CHECKED_IN.keys()
    assert kinds == {type(event) for _, event, _ in FORGERIES}


@pytest.mark.parametrize(
    ("honest", "event", "expected"), FORGERIES, ids=lambda value: getattr(value, "topic", None)
)
def test_a_forged_event_is_named_though_a_receipt_holds(book, honest, event, expected):
    honest(book)
    position = forge(book, event)
    found = book.audit(receipts=[book.receipt()])
    assert found.receipts[0].holds and not found.ok
    assert any(expected in p.message for p in found.problems if p.event == position), found.problems


def test_no_entry_can_stand_again_in_a_cancelled_night(book, monkeypatch):
    void = book.undo().entries[0]
    book.cancel_night()
    for check in "check_not_cancelled", "_check_none_stranded":
        monkeypatch.setattr(corrections, check, lambda *_: None)
    book.void(void, "after all")
    assert "a night that was not cancelled" in book.audit().problems[0].message


def test_a_merge_cannot_stand_again_once_the_night_has_gone_on_without_it(book, monkeypatch):
    book.merge("Dee", "Cy")
    (void,) = book.undo().entries
    book.buy_in("Dee")
    monkeypatch.setattr(corrections, "_merge_again", lambda *_: None)
    book.void(void, "after all")
    assert "no merge to stand again" in book.audit().problems[0].message


@pytest.mark.parametrize("made", ["before the undo", "after the undo"])
def test_a_ruling_that_outlived_its_hand_as_the_first_release_allowed_is_noted(
    book, monkeypatch, made
):
    table(book)
    if made == "before the undo":
        book.award_hand(1, ["Ben"], "revoke")
        (void,) = book.undo().entries
        book.table(1).undo()
        assert book.audit().notes == []
        monkeypatch.setattr(corrections, "_check_hand_unchanged", lambda *_: None)
        book.void(void, "after all")
    else:
        book.table(1).undo()
        forge(book, e.ChipsRuled(1, 1, ANN, BEN, 5, "revoke"))
    found = book.audit()
    assert found.ok and "Entry 5 is a ruling on hand 1" in found.notes[0]
    book.void(5, "as the audit says")
    assert book.audit().notes == []


def test_a_top_up_must_name_the_payment_that_needed_it(book, monkeypatch):
    cover = top_ups.ShortfallCovered
    monkeypatch.setattr(top_ups, "ShortfallCovered", lambda _, *rest: cover(9, *rest))
    book.open_table("femkort", real=True, rules={"ante": 101}).play("winner Ann")
    assert "expected step 0, found step 9" in book.audit().problems[0].message


def test_an_undo_puts_back_no_more_than_its_misdeal_returned(book, monkeypatch):
    table = book.open_table("pot", real=True)
    for line in ("Ann 105", "misdeal"):
        table.play(line)
    monkeypatch.setattr(top_ups, "still_needed", lambda *_: [(0, ANN, 50)])
    table.undo()
    assert "(Ann) 5, found 50" in book.audit().problems[0].message


def test_only_an_undo_seats_someone_who_left_during_a_hand(book):
    faro = book.open_table("faro", real=True)
    for line in ("soda 5", "Ann: leave"):
        faro.play(line)
    forge(book, t.Seated(ANN))
    assert "only an undo to seat someone in hand 1" in book.audit().problems[0].message

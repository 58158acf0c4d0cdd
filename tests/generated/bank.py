"""Steps at the bank: nights, people, entries, corrections and imports."""

from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from ledger import Refusal
from ledger.exchange.importing import ImportOptions
from tests.generated.story import NAMES, common_step, figures, law, step
from tests.generated.tournaments import end_tournaments

POT_FATES = ["carry", "refund", "split"]


@step
def open_or_close_night(story):
    book = story.book
    if not story.is_open():
        story.do(book.open_night, story.people(0, 5), chip=story.one_of([None, 0, 3, 10]))
        story.enter(book.buy_in, None, cash=story.chance())
        return
    for table in book.tables():
        if table.look().live:
            story.do(table.play, "misdeal")
    end_tournaments(story)
    pot, difference = story.one_of(POT_FATES), story.one_of(["hold", "share", story.person()])
    story.do(book.close_night, pot=pot, difference=difference, as_booked=True)


@step
def resolve_night(story):
    pot, difference = story.one_of([None, *POT_FATES]), story.one_of(["share", story.person()])
    if night := story.night():
        story.enter(story.book.resolve_night, night, pot=pot, difference=difference)


@step
def buy_in(story):
    names, chips = story.people(1, 2), story.amount()
    story.enter(story.book.buy_in, names, chips, cash=story.chance(), night=story.night())


@step
def cash_out(story):
    name, chips = story.person(), story.amount() if story.chance() else None
    story.enter(story.book.cash_out, name, chips, cash=story.chance(), night=story.night())


@step
def count(story):
    story.enter(story.book.count, story.person(), story.amount(), night=story.night())


@step
def give(story):
    story.enter(story.book.give, *story.people(2, 2), story.amount(), night=story.night())


@step
def lend(story):
    story.enter(story.book.lend, *story.people(2, 2), story.amount(), night=story.night())


@step
def take_off(story):
    name, chips, cash = story.person(), story.amount(), story.chance()
    story.enter(story.book.cash_out, name, chips, stay=True, cash=cash, night=story.night())


@step
def forgotten_buy_in(story):
    story.enter(story.book.buy_in, story.person(), forgotten=True, night=story.night())


@step
def cancel_night(story):
    """Cancelling is refused, or else leaves every figure as it was before the night opened."""
    book, before = story.book, figures(story.book)
    if story.is_open():
        # The first night stays, since the laws ask about the last one.
        if any(not night.open for night in book.nights()):
            story.do(book.cancel_night)
    else:
        nights, tonight = book.nights(), book.status()
        story.do(book.open_night, story.people(0, 3), chip=story.one_of([None, 7]))
        if story.do(book.buy_in, None, cash=story.chance()):
            story.do(book.undo)
        assert story.do(book.cancel_night)
        assert (book.nights(), book.status()) == (nights, tonight)
    assert figures(book) == before


@step
def expense(story):
    name, among = story.person(), story.people(0, 3)
    story.enter(story.book.expense, name, story.amount(), among=among, night=story.night())


@step
def pay(story):
    ends = [(story.person(), "box"), ("box", story.person()), story.people(2, 2)]
    lines = [(*pair, story.amount()) for pair in ends]
    lines += [(d.payer or "box", d.payee or "box", d.amount) for d in story.book.settle().payments]
    story.enter(story.book.pay, *story.one_of(lines))


def an_entry(story):
    """Any entry, but a late one more often: that is how corrections come to be corrected."""
    newest = [line.entry for line in reversed(story.book.entries())]
    return story.one_of(newest[:3] if story.chance() else newest)


@step
def fix(story):
    story.enter(story.book.fix, an_entry(story), story.amount(), "a slip")


@common_step
def void(story):
    story.enter(story.book.void, an_entry(story), "a slip")


@step
def undo(story):
    story.do(story.book.undo)


@step
def merge(story):
    story.enter(story.book.merge, *story.people(2, 2))


@step
def change_people(story):
    book, name, other = story.book, story.person(), story.one_of(NAMES)
    commands = [(book.add_players, [other]), (book.rename, name, other), (book.retire, name)]
    story.do(*story.one_of(commands))


@step
def import_a_night(story):
    day, names = story.number(1, 3), NAMES[story.number(0, 3) :][:3]
    rows = [f'2024-05-0{day},"{name}",50,{story.amount()}' for name in names]

    def import_rows(rows, **options):
        with TemporaryDirectory() as folder:
            sheet = Path(folder, "past.csv")
            sheet.write_text("\n".join(["date,name,buy-in,cash-out", *rows]), encoding="utf-8")
            story.book.import_files([sheet], ImportOptions(new=tuple(names), **options))

    box = story.book.box
    story.enter(import_rows, rows, owed=story.chance(), changed=story.one_of(["add", "replace"]))
    assert story.book.box == box


@law
def each_cause_of_a_difference_would_clear_it(book):
    if not book.status().open:
        return
    found = book.discrepancy()
    assert sum(player.gap for player in found.players) == -found.difference
    for cause in found.causes:
        with book.rehearsal(), suppress(Refusal):
            if cause.remedy == "buy-in":
                book.buy_in(cause.player, cause.chips, forgotten=True)
            elif cause.remedy == "void":
                book.void(cause.entry, "a slip")
            elif cause.remedy == "fix":
                book.fix(cause.entry, cause.chips, "a slip")
            assert not (cause.remedy and book.status().difference), cause

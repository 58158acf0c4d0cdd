"""Steps at a pot table, dealer's choice, and what is true of side pots."""

from games.handfile.judging import judge
from tests.generated.story import common_step, law, step

LINES = ("{} {n}", "{}: all-in", "{}: all-in", "{}: all-in {n}", "{}: call", "{}: fold", "ante {n}")
RARER = ("{}: match", "{}: take {n}", "ride", "net {} +{n}, {} -{n}", "misdeal")


def a_pot_table(story):
    book, called = story.book, story.one_of([None, "Guts"])
    tables = book.tables()
    if not tables and story.is_open():
        chips = story.one_of(["book", "book", "real"])
        story.do(book.open_table, "pot", real=True, chips=chips, called=called)
    elif tables and tables[-1].look().game.name != "pot":
        story.do(tables[-1].change_game, "pot", called)
    return next((table for table in book.tables() if table.look().game.name == "pot"), None)


@common_step
def bet(story):
    """A few lines and, as a rule, a showdown."""
    if not (table := a_pot_table(story)):
        return
    look = table.look()
    seated = [f'"{name}"' for name in (look.view() if look.live else look.next).names]
    if not look.live and len(seated) > 2 and story.chance():
        # Unequal all-ins make side pots.
        short, _, *rest = (name.strip('"') for name in seated)
        story.do(story.book.give, short, story.one_of(rest), story.number(1, 5))
        story.do(table.play, f"{seated[0]}: all-in")
        story.do(table.play, f"{seated[1]}: all-in")
    for _ in range(story.number(0, 3)):
        line = story.one_of(LINES * 2 + RARER)
        line = line.format(story.one_of(seated), story.one_of(seated), n=story.one_of([2, 7, 40]))
        story.enter(table.play, line, undo=table.undo)
    if table.look().live and story.number(0, 3) < 3:
        view = table.look().view()
        # A tournament may have seated someone as the hand began.
        seated = [f'"{name}"' for name in view.names]
        for name, wager in zip(seated, view.game.scene(view).wagers, strict=True):
            if wager.to_call:
                story.do(table.play, f"{name}: call")
        left = [name for seat, name in enumerate(seated) if seat not in view.state.wagers.folded]
        turn = story.number(0, 4) % max(len(left), 1)
        ranking = story.one_of([" then ", ", "]).join(left[turn:] + left[:turn])
        story.enter(table.play, f"winner {ranking}", undo=table.undo)


@step
def dealers_choice(story):
    if tables := story.book.tables():
        table = story.one_of(tables)
        if story.chance():
            story.do(table.change_rules, story.one_of([{"ante": "3"}, {"pay-in": "yes"}]))
        else:
            story.do(table.change_game, story.one_of(["femkort", "spoil-five", "pot"]))


@step
def join_a_riding_pot(story):
    if table := a_pot_table(story):
        name = story.person()
        story.do(table.change_rules, {"pay-in": "yes"})
        story.do(table.leave, name)
        story.do(table.play, "ante 2")
        story.do(table.play, "ride")
        story.do(table.join, name)


@step
def rule_on_a_pot(story):
    if hands := story.book.hands(game="pot"):
        hand, pot = story.one_of(hands).hand, story.number(1, 2)
        story.enter(story.book.award_hand, hand, story.people(1, 2), "agreed", pot)


@law
def nobody_all_in_wins_more_from_a_player_than_they_staked_against_them(book):
    for line in book.hands(game="pot"):
        if line.outcome != "won":
            continue
        replay = book.replay(line.hand)
        deal = replay.steps[-1].deal
        put = deal.state.wagers.put
        # Beside the stakes there is only a riding pot, and what newcomers paid into it.
        beside = deal.opening.pot + sum(deal.opening.carried.seats.get("pay-in-due", ()))
        taken = sum(s.move.chips for s in replay.steps[1:] if s.move.verb == "take")
        for seat in deal.state.wagers.all_in:
            most = sum(min(theirs, put[seat]) for theirs in put) - put[seat]
            assert deal.net[seat] <= most + beside + taken


@law
def the_last_pot_hand_judges_as_a_file_to_what_the_book_paid(book):
    for line in book.hands(game="pot", last=1):
        verdict = judge(book.replay(line.hand).file)
        # Merging two people who sat in one hand is refused, so their names differ.
        assert line.outcome == "live" or (verdict.reason, verdict.chips) == (None, line.chips)

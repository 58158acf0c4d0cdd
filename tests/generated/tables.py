"""Steps at a table with real cards, and rulings on its hands."""

from tests.generated.story import common_step, step

# The lines that make a whole hand. Each {} is someone at the table.
HANDS = {
    "femkort": [["winner {}"], ["winner {}"], ["misdeal"]],
    "spoil-five": [["winner {}"], ["spoiled"], ["spoiled"]],
    "pot": [["ante 5", "winner {}"], ["ante 1", "ride"], ["misdeal"]],
    "faro": [
        ["soda 5", "{}: bet 20 on K", "{}: bet 3 on 4", "turn 4 K"],
        ["turn 9 K"],
        ["misdeal"],
        ["soda 2", "{}: bet 3 on 4", "turn 9 4", "{}: leave"],
        ["stop"],
    ],
}
STAKES = {"pot": ["{} 160"], "faro": ["soda 5", "{}: bet 160 on K", "turn 4 K"]}


def a_table(story):
    """An open table. One is opened if there is none, and sometimes when there is."""
    book = story.book
    if story.is_open() and not (book.tables() and story.number(0, 3) < 3):
        game = story.one_of(HANDS)
        rules = {} if game == "faro" else {"ante": story.one_of([5, 1, 40])}
        names = story.people(2, 5) if story.chance() else []
        story.do(book.open_table, game, names, real=True, rules=rules)
    return story.one_of(book.tables()) if book.tables() else None


@common_step
def play(story):
    if table := a_table(story):
        look = table.look()
        seated = [f'"{name}"' for name in look.view().names]
        for line in story.one_of(HANDS[look.game.name]):
            story.enter(table.play, line.format(story.one_of(seated)), undo=table.undo)


@step
def misdeal_after_a_top_up(story):
    """A stake that is more than the stack, an entry for whoever made it, and a misdeal."""
    if (table := a_table(story)) and (lines := STAKES.get(table.look().game.name)):
        view = table.look().view()
        name = story.one_of(view.names)
        # A banker must be able to cover the stake.
        story.do(story.book.buy_in, view.names[view.dealer], 160)
        for line in lines:
            story.enter(table.play, line.format(f'"{name}"'), undo=table.undo)
        story.do(story.one_of([story.book.buy_in, story.book.count]), name, story.amount())
        story.enter(table.play, "misdeal", undo=table.undo)


@step
def take_back_a_line(story):
    if tables := story.book.tables():
        story.do(story.one_of(tables).undo)


@step
def join_or_leave(story):
    if tables := story.book.tables():
        table = story.one_of(tables)
        story.do(story.one_of([table.join, table.leave]), story.person())


@step
def rule(story):
    book = story.book
    if hands := book.hands():
        hand = story.one_of(hands).hand
        rulings = [
            (book.award_hand, hand, story.people(1, 2)),
            (book.void_hand, hand),
            (book.rule_chips, hand, *story.people(2, 2), story.amount()),
        ]
        story.enter(*story.one_of(rulings), "agreed")

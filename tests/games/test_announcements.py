"""A hand with real cards can be played to its end with only what the phones are offered."""

from random import Random

import pytest

from games.catalogue import GAMES
from games.core.controls import CHIPS
from games.core.deal import NOBODY
from games.core.errors import Refusal
from games.core.lookup import find_game
from games.core.referee import verbs
from ledger import Book

NAMES = ["Ann", "Ben, Jr", "Cy then Di", "Dee"]
# What the table may say wrongly, which only the referee can tell.
MISTAKES = ("known cards say otherwise", "has been seen already")


def filled_in(control, luck):
    """The line that the phone's picker makes."""
    if amount := control.amount:
        chips = luck.choice([amount.least, *(chips for _, chips in amount.marks)])
        return control.line.replace(CHIPS, str(chips))
    picked, parts = [], []
    for blank in control.blanks:
        if blank.kind == "seats" and set(picked) & set(blank.choices):
            continue
        left = [each for each in blank.choices if blank.kind == "rank" or each not in picked]
        words = luck.sample(left, luck.randint(1, 2) if blank.kind == "seats" else 1)
        picked += words
        parts.append(", ".join(words))
    ranking = control.blanks and control.blanks[0].kind == "seats"
    return f"{control.line} {(' then ' if ranking else ' ').join(parts)}"


def on_offer(view):
    game = view.game
    yield from ((None, each) for each in game.announcements(view, NOBODY))
    for seat, name in enumerate(view.names):
        own = (*game.controls(view, seat), *game.announcements(view, seat))
        # Faro offers bets that it will refuse, so as to say why.
        yield from ((name, c) for c in own if not (verbs(game)[c.verb].by_table or c.spots))


@pytest.mark.parametrize("game", [game for game in GAMES if find_game(game).has_bets])
def test_what_phones_are_offered_is_allowed_and_ends_the_hand(game):
    luck = Random(game)
    with Book(":memory:", create=True) as book:
        book.open_night(NAMES, buy_in=10)
        table = book.open_table(game, NAMES, real=True, chips="book")
        for _ in range(1 if game == "faro" else 3):
            for name in NAMES:
                book.buy_in(name, luck.randint(3, 30))
            table.deal()
            for _ in range(300):
                if not (look := table.look()).live:
                    break
                name, control = luck.choice(list(on_offer(look.view())))
                try:
                    table.play(filled_in(control, luck), name)
                except Refusal as refusal:
                    assert any(words in str(refusal).lower() for words in MISTAKES), control
            assert not table.look().live
        assert book.audit().ok

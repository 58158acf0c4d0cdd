"""Nights that the computer plays, to show what a book holds and to make long ones."""

import datetime
from random import Random

from games.catalogue import DEMO
from games.core.lookup import find_game
from ledger import Book

PLAYERS = ("Ann", "Ben", "Cy", "Dee")
BUY_IN = 200


def play_demo_night(book: Book, date: datetime.date, seed: str) -> None:
    """One closed night of every family of games, with a rebuy, a correction and an expense."""
    luck = Random(seed)
    with book.transaction():
        book.open_night(PLAYERS, chip=10, buy_in=BUY_IN, date=date)
        book.buy_in(PLAYERS[:2], cash=True)
        book.buy_in(PLAYERS[2:])
    for game in DEMO:
        with book.transaction():
            _play_table(book, game, luck)
    with book.transaction():
        (slip,) = book.buy_in(luck.choice(PLAYERS), 500).entries
        book.fix(slip, 50, "typed 500 for a rebuy of 50")
        book.expense(luck.choice(PLAYERS), luck.randrange(1200, 3200, 100), note="pizza")
        book.close_night(pot="split")


def _play_table(book: Book, game: str, luck: Random) -> None:
    found = find_game(game)
    most = max(count for count in found.players if count <= len(PLAYERS))
    names = sorted(luck.sample(PLAYERS, most))
    stacks = book.status().players
    if short := [name for name in names if stacks[name].stack < BUY_IN // 4]:
        book.buy_in(short)
    known = {rule.name for rule in found.house_rules}
    rules = {} if "blinds" in known or "ante" not in known else {"ante": "5"}
    table = book.open_table(
        game, names, real=False, bots=names, rules=rules, seed=f"{luck.getrandbits(64):x}"
    )
    for _ in range(found.demo_deals):
        stacks = book.status().players
        if broke := [name for name in names if not stacks[name].stack]:
            book.buy_in(broke)
        table.deal()
        while table.play_computer(quick=True):
            pass

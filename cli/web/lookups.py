"""What a phone can look up: its own chips, the rules, and finished hands."""

from io import StringIO
from typing import Any

from markdown_it import MarkdownIt
from msgspec import to_builtins

from cli.session.view import step_view
from cli.web.night import night_on_show
from cli.web.table_json import table_json
from cli.web.tonight import own_story
from cli.wording import worth_aside
from games.catalogue import GAMES
from games.core.errors import Refusal
from games.core.game import Game
from games.core.lookup import find_game
from games.core.names import counted
from ledger import Book, Status

ROWS = 50


def chips(book: Book, name: str) -> dict[str, Any]:
    money, settlement = book.currency.show, book.settle()
    night = shown if (shown := night_on_show(book)) and name in shown.players else None
    balance = settlement.balances.get(name, 0)
    return {
        "tonight": night and night.players[name],
        "balance": f"You {'owe' if balance < 0 else 'are owed'} {money(abs(balance))}"
        if balance
        else "You are all square",
        "held": _held(night, name) if night else "",
        "inPlay": bool(settlement.in_play),
        "history": [
            {**to_builtins(row), "money": row.money and money(row.money, signed=True)}
            for row in book.history(name, last=ROWS)[::-1]
        ],
        "receipt": book.receipt(),
        **own_story(book, name),
    }


def _held(night: Status, name: str) -> str:
    """What someone's balance leaves out because it is still in front of them."""
    stack = night.players[name].stack
    if not night.worth(stack):
        return ""
    held = counted(stack, "chip") + worth_aside(night, stack)
    return f"You still hold {held}, to be counted when you cash out."


def export(book: Book) -> dict[str, str]:
    """The book for a player to check. Like any export, it keeps back the cards that are secret."""
    book.export("jsonl", out := StringIO())
    return {"text": out.getvalue()}


def rules(book: Book, name: str, table: int) -> dict[str, Any]:
    """A game's page, with its house rules as that table has them if it plays that game."""
    game = find_game(name or GAMES[0])
    look = book.table(table).look() if table else None
    chosen = look.next.rules if look and look.game is game and look.next else {}
    standard = {rule.name: rule.write(rule.default) for rule in game.house_rules}
    house = [
        (rule.name, rule.write(chosen.get(rule.name, rule.default)), rule.effect.replace("`", ""))
        for rule in game.house_rules
    ]
    return {
        "game": game.name,
        "games": {each: find_game(each).title for each in GAMES},
        # The package's own page, which holds nobody's text.
        "html": MarkdownIt("js-default").render(_how_to_play(game)),
        "atTable": bool(chosen),
        "house": sorted(house, key=lambda rule: rule[1] == standard[rule[0]]),
        "standard": standard,
    }


def _how_to_play(game: Game[Any]) -> str:
    """The game's page, with `touch.md` in place of its closing table of lines to type."""
    text, touch = game.page("rules").partition("\n| Line |")[0], game.page("touch")
    return f"{text}\n## On a phone\n\n{touch}" if touch else text


def hands(book: Book) -> list[dict[str, Any]]:
    return [
        {
            "hand": line.hand,
            "title": line.called or find_game(line.game).title,
            "chips": line.result.now,
            "marks": line.result.marks,
            "rulings": [ruling.what for ruling in line.result.rulings if ruling.stands],
            "played": line.result.played if line.result.played != line.result.now else None,
        }
        for line in reversed(book.hands(last=ROWS))
        if line.outcome != "live"
    ]


def replay(book: Book, hand: int, step: int, name: str) -> dict[str, Any]:
    """One step of a finished hand, as the phone with that name may see it."""
    found = book.replay(hand, asker=name)
    if found.live:
        raise Refusal(f"Hand {hand} is still in play. It can be replayed once it has ended.")
    step = min(step, len(found.steps) - 1)
    deal = found.steps[step].deal
    shown = table_json(step_view(found, step), deal)
    # As released, `acting` and `awaits` look ahead. The seat that has just moved is `lit`.
    actors = deal.game.actors(deal) if deal.game.has_turns and not deal.ended else ()
    for place, seat in enumerate(shown["seats"]):
        seat["acting"] = place in actors
    rulings = [r.what + f" ({r.fate})" * bool(r.fate) for r in found.result.rulings]
    shown["story"] += [flag.what for flag in found.flags if flag.step == step]
    # The last step shows the winner as played, who may have been overruled.
    shown["story"] += rulings if 0 < step == len(found.steps) - 1 else []
    return shown | {
        "awaits": "" if deal.ended else deal.game.awaits(deal),
        "step": step,
        "steps": len(found.steps),
        "notes": [*found.gaps, *rulings],
    }

"""A past hand: as one account from first to last, or as a picture of each step."""

from typing import Any

from rich.text import Text

from cli.session.view import known_hand, step_view
from cli.terminal.screens.blocks import Block
from cli.terminal.screens.cards import inline, sentence
from cli.terminal.screens.table import Screen
from cli.wording import clock
from games.core.cards import Cards
from games.core.deal import Deal
from games.core.house import changed_rules
from games.core.names import listed
from games.handfile.judging import Verdict
from ledger import EntryLine, Replay


def known_hands(deal: Deal[Any]) -> dict[str, Cards]:
    hands = {name: known_hand(deal, seat) for seat, name in enumerate(deal.names)}
    return {name: cards for name, cards in hands.items() if cards}


def heading(replay: Replay) -> Block:
    deal = replay.steps[0].deal
    rules = changed_rules(deal.game.house_rules, deal.opening.version, deal.rules)
    house = ", ".join(f"{rule}={value}" for rule, value in rules.items()) or "standard"
    title = f"Hand {replay.hand} · {deal.game.title} · night {replay.night} · {clock(replay.time)}"
    lines = [f"{listed(deal.names)}; {deal.names[deal.dealer]} deals. House rules: {house}."]
    lines += [f"Only what {replay.viewer} knew is shown."] if replay.viewer else []
    return [sentence(title, "bold"), *map(sentence, lines + replay.gaps)]


def account(replay: Replay) -> Block:
    lines: Block = []
    for number, (_, told, deal) in enumerate(replay.steps):
        for place, words in enumerate(told):
            lines.append(
                Text.assemble(("" if place else str(number)).rjust(3), "  ", sentence(words))
            )
        hands = known_hands(deal)
        seats = (
            Text.assemble(
                f"{name} {deal.stack(seat)}", ": " * (name in hands), inline(hands.get(name, ()))
            )
            for seat, name in enumerate(deal.names)
        )
        pot = Text(f"       {deal.game.stakes.middle.lower()} {deal.pot:,}")
        lines.append(Text(" · ", "dim").join([pot, *seats]))
    return lines


def afterword(replay: Replay) -> Block:
    deal = replay.steps[-1].deal
    net = ", ".join(f"{name} {chips:+,}" for name, chips in zip(deal.names, deal.net, strict=True))
    stakes = deal.game.stakes
    left = f"{deal.pot:,} left {'on' if stakes.banked else 'in'} the {stakes.place}"
    lines = [f"{'So far' if replay.live else 'Result'}: {net}; {left}."]
    lines += rulings(replay)
    for recalled in replay.recollections:
        lines.append(f"A recollection, not the record ({_entry(recalled.entry)})")
        lines += [f"    {line}" for line in recalled.text.expandtabs().splitlines() if line.strip()]
        lines.append(f"  As remembered, it is {verdict_of(recalled.verdict)}")
    if replay.commitment:
        lines += ["The shuffle's commitment, recorded before the deal:", f"  {replay.commitment}"]
    if replay.secrets:
        lines += ["Its secret, whose SHA-256 is that commitment:", f"  {replay.secrets.host}"]
        for pledge in replay.secrets.pledges:
            secret = pledge.secret or "never shown, and so not used"
            lines += [f"{deal.names[pledge.seat]}'s commitment and secret:"]
            lines += [f"  {pledge.commitment}", f"  {secret}"]
    lines += ["A demonstration table: its cards came from a seed."] * replay.seeded
    return list(map(sentence, lines))


def rulings(replay: Replay) -> list[str]:
    return [f"Ruling ({_entry(ruling)})" for ruling in replay.rulings]


def _entry(line: EntryLine) -> str:
    void = f", voided by entry {line.voided_by}" if line.voided_by else ""
    return f"entry {line.entry}, {clock(line.time)}{void}: {line.what}"


def verdict_of(verdict: Verdict) -> str:
    place = f" at line {verdict.line}" if verdict.line else ""
    return f"{verdict.verdict}{place}{f': {verdict.reason}' if verdict.reason else '.'}"


def step_screen(replay: Replay, number: int) -> Screen:
    view, notes = step_view(replay, number), [] if number else replay.gaps
    if number == len(replay.steps) - 1:
        remembered = ["A recollection is attached. q shows it."] * bool(replay.recollections)
        notes = [*replay.gaps, *rulings(replay), *remembered]
    view.story = [words for step in replay.steps[: number + 1] for words in step.told]
    title = f"{view.title} · hand {replay.hand}" + f" · as {replay.viewer}" * bool(replay.viewer)
    return Screen(view, title, message=[sentence(note, "yellow") for note in notes])

"""A past hand: as one account from first to last, or as a picture of each step."""

from typing import Any

from rich.text import Text

from cli.session.view import known_hand, step_view
from cli.terminal.screens.blocks import Block
from cli.terminal.screens.cards import inline, sentence
from cli.terminal.screens.table import Screen
from cli.wording import house_rules, room_time, signed_chips
from games.core.cards import Cards
from games.core.deal import Deal
from games.core.names import listed
from games.handfile.judging import Verdict
from ledger import EntryState, Replay


def known_hands(deal: Deal[Any]) -> dict[str, Cards]:
    hands = {name: known_hand(deal, seat) for seat, name in enumerate(deal.names)}
    return {name: cards for name, cards in hands.items() if cards}


def heading(replay: Replay) -> Block:
    deal = replay.steps[0].deal
    house = house_rules(replay)
    game = deal.opening.called or deal.game.title
    when = f" · night {replay.night} · {room_time(replay.time)}" if replay.night else ""
    title = f"Hand {replay.hand} · {game}{when}"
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
        lines += [sentence(f"     ! {flag}", "yellow") for flag in _flags(replay, number)]
        hands = known_hands(deal)
        seats = (
            Text.assemble(
                f"{name} {deal.stack(seat)}" if deal.brought else f"{name} {deal.net[seat]:+}",
                ": " * (name in hands),
                inline(hands.get(name, ())),
            )
            for seat, name in enumerate(deal.names)
        )
        pot = Text(f"       {deal.game.stakes.middle.lower()} {deal.pot:,}")
        lines.append(Text(" · ", "dim").join([pot, *seats]))
    return lines


def afterword(replay: Replay) -> Block:
    deal = replay.steps[-1].deal
    stakes = deal.game.stakes
    left = f"{deal.pot:,} left {'on' if stakes.banked else 'in'} the {stakes.place}"
    result, state = replay.result, "So far" if replay.live else "Result"
    marks = f" ({', '.join(result.marks)})" if result.marks and not replay.live else ""
    lines = [f"{state}{marks}: {_nets(result.now)}; {left}."]
    lines += [*_as_played(replay), *_rulings(replay)]
    for recalled in replay.recollections:
        lines.append(f"A recollection, not the record ({_entry(recalled.state)})")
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
    if replay.private and not replay.live:
        when = "Once the night has closed" if replay.sealed else "For a dispute"
        lines.append(f"{when}, `replay {replay.hand} --all-cards` shows every card.")
    lines += ["A demonstration table: its cards came from a seed."] * replay.seeded
    return list(map(sentence, lines))


def _as_played(replay: Replay) -> list[str]:
    result = replay.result
    return [f"As played: {_nets(result.played)}."] * (result.now != result.played)


def _rulings(replay: Replay) -> list[str]:
    return [f"{ruling.what} ({_entry(ruling, False)})" for ruling in replay.result.rulings]


def _nets(chips: dict[str, int]) -> str:
    return ", ".join(f"{name} {signed_chips(net)}" for name, net in chips.items())


def _entry(entry: EntryState, whole: bool = True) -> str:
    told = ", ".join(filter(None, [f"entry {entry.entry}", room_time(entry.time), entry.fate]))
    return f"{told}: {entry.what}" if whole else told


def _flags(replay: Replay, step: int) -> list[str]:
    return [f"{flag.what}." for flag in replay.flags if flag.step == step]


def verdict_of(verdict: Verdict) -> str:
    place = f" at line {verdict.line}" if verdict.line else ""
    return f"{verdict.verdict}{place}{f': {verdict.reason}' if verdict.reason else '.'}"


def step_screen(replay: Replay, number: int) -> Screen:
    view, notes = step_view(replay, number), [] if number else replay.gaps
    if number == len(replay.steps) - 1:
        remembered = ["A recollection is attached. q shows it."] * bool(replay.recollections)
        now = [f"Now: {_nets(replay.result.now)}."] * bool(replay.result.rulings)
        notes = [*_rulings(replay), *now, *_as_played(replay), *remembered, *replay.gaps]
    notes = [*_flags(replay, number), *notes]
    view.story = [words for step in replay.steps[: number + 1] for words in step.told]
    title = f"{view.title} · hand {replay.hand}" + f" · as {replay.viewer}" * bool(replay.viewer)
    message = [sentence(note, "yellow") for note in notes]
    return Screen(view, title, message=message, more="… q shows the rest.")

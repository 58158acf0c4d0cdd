"""A tournament: its terms, its players, a deal, and what a command has just done to it."""

from collections.abc import Iterator, Mapping, Sequence

from rich.columns import Columns
from rich.console import RenderableType
from rich.text import Text

from cli.host import safe
from cli.terminal.screens.lists import Cell, listing, listing_of, signed_money
from cli.wording import blinds, minutes, ordinal
from games.core.names import listed
from ledger import ChopPreview, ClockView, Currency, TournamentStatus


def clock_line(clock: ClockView) -> str:
    level = clock.level
    now = "Break" if level.is_break else f"Level {level.number}, {blinds(level)}"
    left = "to the end" if clock.seconds_left is None else f"{minutes(clock.seconds_left)} left"
    state = ", not started" if not clock.started else ", paused" if clock.paused else ""
    return f"{now}: {left}{state}." + (f" Next: {blinds(clock.next)}." if clock.next else "")


def field_line(clock: ClockView) -> str:
    show = Currency(clock.currency).show
    return (
        f"{clock.players_left} of {clock.players} left, average stack {clock.average_stack:,}. "
        f"Pool {show(clock.pool)}, paying {listed(map(show, clock.prizes)) or 'nothing'}."
    )


def brief(found: TournamentStatus) -> str:
    """One line, beside the night's own figures."""
    show, clock = Currency(found.clock.currency).show, found.clock
    news = {
        "running": f"has {clock.players_left} left, and {show(found.in_play)} in play",
        "finished": f"was won by {listed(found.winners)}",
    }
    return f"Tournament {found.tournament} {news.get(found.stage, 'was cancelled')}."


def after_entry(now: TournamentStatus, was: TournamentStatus | None) -> Iterator[RenderableType]:
    """What an entry, or a correction of one, leaves the host needing to know."""
    if now.stage == "finished":
        yield from status(now)
    elif now.open and was:
        if was.stage == "finished":
            yield f"Tournament {now.tournament} is running again, so its prizes are not booked."
        yield from map(safe, _news(now, was) if was.open else ())
        same_field = now.players == was.players and was.open
        yield Text(clock_line(now.clock) if same_field else field_line(now.clock), "dim")
        yield from (Text(safe(note), "yellow") for note in now.notes if note not in was.notes)
        if _is_back_out_of_turn(now, was):
            yield (
                "A new `tournament out` counts as the latest knockout. To give it the place of the "
                "void one, add --before and that entry's number."
            )


def _is_back_out_of_turn(now: TournamentStatus, was: TournamentStatus) -> bool:
    """Whether a knockout has been taken back, though others went out after it."""
    both = [(old, new) for name, old in was.players.items() if (new := now.players.get(name))]
    back = [old.place or 0 for old, new in both if not new.place and new.entries == old.entries]
    return any(0 < (old.place or 0) < max(back, default=0) for old, new in both if new.place)


def _news(now: TournamentStatus, was: TournamentStatus) -> Iterator[str]:
    """Who has gone out or won a bounty, and then who takes which seat."""
    show = Currency(now.clock.currency).show
    known = [(n, p, was.players[n]) for n, p in now.players.items() if n in was.players]
    gone = {name: player for name, player, old in known if player.place and not old.place}
    for place in sorted({player.place or 0 for player in gone.values()}):
        tied = {name: player.prize for name, player in gone.items() if player.place == place}
        prizes = f", for {listed(map(show, tied.values()))}" * any(tied.values())
        yield f"{listed(tied)} {'tie for' if len(tied) > 1 else 'is'} {ordinal(place)}{prizes}."
    for name, player, old in known:
        if player.bounties > old.bounties and not player.place:
            yield f"{name} has won {show(player.bounties)} in bounties."
    several = len(_tables(now) | _tables(was)) > 1
    for name, player in now.players.items():
        seat = f"table {player.table}, " * several + f"seat {player.seat}"
        before = was.players.get(name)
        if player.seat and not (before and before.seat):
            yield f"{name} sits at {seat}."
        elif player.seat and before and (before.table, before.seat) != (player.table, player.seat):
            yield f"{name} moves to {seat}."


def _tables(found: TournamentStatus) -> set[int]:
    return {player.table for player in found.players.values() if player.table}


def opened(found: TournamentStatus) -> Iterator[RenderableType]:
    yield from structure(found)
    for table in sorted(_tables(found)):
        seats = (f"{p.seat}\u00a0{name}" for name, p in found.players.items() if p.table == table)
        title = f"Table {table}" if len(_tables(found)) > 1 else "Seats"
        yield Text.assemble((f"{title}: ", "bold"), safe(", ".join(seats)))
    yield Text("`tournament clock start` begins play. `tournament change` replaces a term.", "dim")


def structure(found: TournamentStatus) -> Iterator[RenderableType]:
    terms, show, start, cells = found.terms, Currency(found.clock.currency).show, 0, []
    for step, level in enumerate(found.levels):
        number = "" if level.is_break else level.number
        time = f"{start // 3600}:{start // 60 % 60:02}"
        style = "bold" if found.clock.started and step == found.clock.step else ""
        cells.append(Text.assemble((f"{time} {number:>2} ", "dim"), (blinds(level), style)))
        start += level.seconds
    yield Text.assemble(("\nBlinds", "bold"), f", in levels of {minutes(terms.level_seconds)}")
    yield Columns(cells, column_first=True, padding=(0, 3))
    prizes = (f"{ordinal(n)}\u00a0{show(prize)}" for n, prize in enumerate(found.clock.prizes, 1))
    shares = "/".join(f"{part / 100:g}" for part in terms.pay)
    how = f"{shares} per cent" if shares else "the usual shares for the number of entries"
    yield Text.assemble(("\nPrizes: ", "bold"), f"{', '.join(prizes)} ({how}).")
    last = terms.rebuys_until
    extras = {
        f"A bounty is {show(terms.bounty)}.": terms.bounty,
        f"An add-on is {show(terms.add_on)} for {terms.add_on_chips:,}.": terms.add_on_chips,
        f"Prizes are rounded to {show(terms.round_to)}.": terms.round_to > 1,
        "Rebuys are allowed at any level.": last is None,
        f"Rebuys end with level {last}." if last else "There are no rebuys.": last is not None,
    }
    yield " ".join(text for text, applies in extras.items() if applies)


def status(found: TournamentStatus) -> Iterator[RenderableType]:
    show = Currency(found.clock.currency).show
    about = f" · night {found.night} · {found.stage} · pool {show(found.pool)}"
    yield Text.assemble((f"Tournament {found.tournament}", "bold"), (about, "dim"))
    if found.open:
        yield from (clock_line(found.clock), field_line(found.clock))
    yield from ("", results(found)) if found.players else ()
    yield from (Text(safe(note), "yellow") for note in found.notes)


def results(found: TournamentStatus) -> RenderableType:
    currency, several = Currency(found.clock.currency), len(_tables(found)) > 1

    def money(amount: int) -> Cell:
        return currency.show(amount) if amount else None

    rows: list[dict[str, Cell]] = [
        {
            ">Place": ordinal(player.place) if player.place else None,
            "Player": name,
            ">Table": player.table if several else None,
            ">Seat": player.seat,
            ">Entries": player.entries,
            ">Paid": money(player.paid),
            ">Prize": money(player.prize),
            ">Bounties": money(player.bounties),
            ">Net": signed_money(player.net, currency) if found.stage == "finished" else None,
        }
        for name, player in found.players.items()
    ]
    return listing_of(rows)


def deals(
    preview: ChopPreview, numbers: Mapping[str, int], currency: Currency
) -> Iterator[RenderableType]:
    titles = {"icm": ">ICM", "chips": ">By chips", "equal": ">Equal", "money": ">Agreed"}

    def row(name: str) -> dict[str, Cell]:
        shares = {titles[way]: currency.show(each[name]) for way, each in preview.splits.items()}
        return {
            "Player": name,
            ">Chips": None if preview.chips is None else numbers[name],
            **shares,
        }

    yield listing_of(list(map(row, numbers)))
    yield Text(
        f"{currency.show(preview.money)} to share. To book one, leave out --preview, and give "
        f"--split {listed(preview.splits, 'or')}.",
        "dim",
    )


def tournaments(found: Sequence[TournamentStatus]) -> RenderableType:
    rows: list[list[Cell]] = [
        [
            *(each.tournament, each.night, str(each.date), len(each.players)),
            Currency(each.clock.currency).show(each.pool),
            listed(each.winners) if each.stage == "finished" else Text(each.stage, "dim"),
        ]
        for each in found
    ]
    return listing([">Tournament", ">Night", ">Date", ">Players", ">Pool", "Winner"], rows)

"""A tournament's terms, from what the host says and what was said last time."""

from collections.abc import Collection, Sequence
from decimal import Decimal
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from games.core.errors import Refusal
from ledger.bank.entries.tournaments import Blinds, Terms
from ledger.money import Currency, whole
from ledger.tournaments.prizes import WHOLE_POOL
from ledger.tournaments.structure import MOST_LEVELS, make_blinds

_FIRST_TIME = Terms(entry=0, stack=5000, level_seconds=900, blinds=(), per_table=10, minutes=180)
MOST_PLAYERS = 200


class TournamentOptions(Struct, kw_only=True):
    """None is as last time. `pay` is per cent, or empty for the usual table. `add_on` is money and
    chips. Each of `blinds` is small, big and perhaps an ante, or is empty for a break; without
    them, they are made to last `minutes`."""

    entry: int | None = None
    stack: int | None = None
    pay: Sequence[int | Decimal] | None = None
    bounty: int | None = None
    add_on: tuple[int, int] | None = None
    round_to: int | None = None
    level_seconds: int | None = None
    blinds: Sequence[Sequence[int]] | None = None
    minutes: int | None = None
    rebuys_until: int | Literal["end"] | None = None
    per_table: int | None = None


def first_terms(options: TournamentOptions) -> Terms:
    if options.entry is None:
        raise Refusal("Say what it costs to enter and for how many chips: --entry 20 --stack 5000.")
    return _FIRST_TIME


def changed(terms: Terms, options: TournamentOptions, currency: Currency) -> Terms:
    """These terms with what the options say, checked. Blinds are not made here."""
    plain = "entry", "stack", "bounty", "round_to", "level_seconds", "minutes", "per_table"
    terms = replace(terms, **{k: v for k in plain if (v := getattr(options, k)) is not None})
    if options.add_on is not None:
        terms = replace(terms, add_on=options.add_on[0], add_on_chips=options.add_on[1])
    if options.pay is not None:
        terms = replace(terms, pay=_shares(options.pay))
    if options.rebuys_until == "end":
        terms = replace(terms, rebuys_until=None)
    elif options.rebuys_until is not None:
        last = whole(options.rebuys_until, "The last level for rebuys", 0, MOST_LEVELS)
        terms = replace(terms, rebuys_until=last)
    if options.minutes is not None:
        whole(options.minutes, "The minutes to fill", 1, 24 * 60)
    if options.blinds is not None:
        if options.minutes is not None:
            raise Refusal("Give --blinds, or --hours to have them made, but not both.")
        terms = replace(terms, blinds=_blinds(options.blinds), minutes=0)
    currency.checked(terms.entry, "An entry", 0)
    currency.checked(terms.bounty, "A bounty", 0)
    currency.checked(terms.add_on, "An add-on", 0)
    currency.checked(terms.round_to, "The amount to round to")
    whole(terms.stack, "A stack")
    whole(terms.add_on_chips, "An add-on's chips", 1 if terms.add_on else 0)
    whole(terms.level_seconds, "The seconds in a level", 1, 24 * 3600)
    whole(terms.per_table, "The seats at a table", 2, MOST_PLAYERS)
    return terms


def with_blinds(terms: Terms, players: int, chips: Collection[int]) -> Terms:
    """These terms with blinds made afresh, unless the host gave their own."""
    if not terms.minutes:
        return terms
    made = make_blinds(players, terms.stack, chips, terms.minutes, terms.level_seconds)
    return replace(terms, blinds=made)


def _shares(percents: Sequence[int | Decimal]) -> tuple[int, ...]:
    shares = tuple(int(percent * 100) for percent in percents)
    if any(part <= 0 or part != said * 100 for part, said in zip(shares, percents, strict=True)):
        raise Refusal("Each share is more than 0, with at most two decimals: --pay 50,30,20.")
    if shares and sum(shares) != WHOLE_POOL:
        raise Refusal(f"The shares make {sum(percents)}, not 100. Give them like --pay 50,30,20.")
    return shares


def _blinds(levels: Sequence[Sequence[int]]) -> tuple[Blinds, ...]:
    if not (0 < len(levels) <= MOST_LEVELS and levels[0] and levels[-1]):
        raise Refusal(f"Give 1 to {MOST_LEVELS} levels, with no break first or last.")
    for level in filter(None, levels):
        for chips in level:
            whole(chips, "A blind or an ante", 0)
        if len(level) not in (2, 3) or not level[1] or level[0] > level[1]:
            raise Refusal(
                f"{'/'.join(map(str, level))} is not a level. Give the small blind, the big blind "
                "and any ante, as in 25/50 or 100/200/25."
            )
    return tuple(Blinds(*level) for level in levels)

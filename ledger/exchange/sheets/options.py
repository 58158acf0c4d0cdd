"""What the host says about an import, and what they may yet have to be asked."""

import datetime
from decimal import Decimal
from typing import ClassVar

from msgspec import Struct
from msgspec.structs import replace

from games.core.errors import Refusal, Unreadable
from games.core.names import listed
from ledger.amounts import parse_amount
from ledger.money import Ambiguous


class ImportOptions(Struct, frozen=True, kw_only=True):
    """Each field is a flag of `import`; docs/import.md explains them. `unit` is what 1 in the
    file is worth, as in `Decimal("0.01")` for a cent. `columns` maps a role (name, date, night,
    buy-in, cash-out or net) to a heading or a column's letter."""

    # The words that each of these options may be.
    CHOICES: ClassVar[dict[str, tuple[str, ...]]] = {
        "date_order": ("dmy", "mdy", "ymd"),
        "decimal": ("point", "comma"),
        "rebuys": ("money", "count", "included"),
        "changed": ("replace", "add", "keep"),
        "repeats": ("drop", "keep"),
        "figures": ("nets", "running"),
        "accept": ("totals", "sums", "dates", "payments"),
    }

    unit: Decimal | None = None
    date: datetime.date | None = None
    owed: bool = False
    currency: str | None = None
    date_order: str | None = None
    year: int | None = None
    decimal: str | None = None
    encoding: str | None = None
    sheets: tuple[str, ...] = ()
    header: int | None = None
    columns: dict[str, str] = {}
    ignore: tuple[str, ...] = ()
    rebuys: str | None = None
    stake: Decimal | None = None
    same: dict[str, str] = {}
    new: tuple[str, ...] = ()
    changed: str | None = None
    groups: tuple[str, ...] = ()
    repeats: str | None = None
    figures: str | None = None
    accept: tuple[str, ...] = ()
    # The currency signs or codes that were typed with `unit` and `stake`.
    marks: tuple[str, ...] = ()

    def with_amount(self, option: str, text: str) -> "ImportOptions":
        """These options with `unit` or `stake` as someone typed it. It may be finer than any coin,
        as a tournament chip is."""
        written = parse_amount(text)
        if not written or written.exponent or not Decimal("1e-9") <= written.value < 10**9:
            raise Unreadable(f"{text!r} is not an amount above nothing. Write it like 0.01 or 1.")
        if written.doubtful:
            raise Ambiguous(text, *written.readings)
        marked = replace(self, marks=(*self.marks, written.mark))
        return replace(marked, **{option: written.value})


def check_options(options: ImportOptions) -> None:
    """Refuse values that only a program can give, and that would pass for some other choice."""
    if any(n is not None and not (n.is_finite() and n > 0) for n in (options.unit, options.stake)):
        raise Refusal("--unit and --stake must be more than nothing.")
    for option, choices in options.CHOICES.items():
        given = getattr(options, option)
        for word in given if option == "accept" else [given]:
            if word and word not in choices:
                raise Refusal(f"`{option}` must be {listed(choices, 'or')}, not {word!r}.")


class Unclear(Refusal):
    """Only the host can say. `option` is the field of ImportOptions that takes the answer. If
    the question is one of yes or no, `yes` is what a yes adds to that field."""

    def __init__(self, question: str, way_out: str, option: str, yes: str = "") -> None:
        super().__init__(f"{question} {way_out}")
        self.question = question
        self.option = option
        self.yes = yes


class NearMatch(Unclear):
    """A name in a file may be a slip for one in the book."""

    def __init__(self, name: str, near: str) -> None:
        super().__init__(
            f"The book has nobody called {name}. Is it {near}?",
            f'If so use --same "{name}={near}", and if not --new "{name}".',
            "same",
        )
        self.name = name
        self.near = near

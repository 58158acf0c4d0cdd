"""What a command did, read from the events that it is about to save."""

from collections import Counter

from msgspec import Struct

from ledger import accounts
from ledger.accounts import Balances, Kind
from ledger.bank.club import Club, MoneyMoved
from ledger.bank.entries import CashedOut, Corrected, Counted, Entered, TournamentEntry, Wording
from ledger.bank.night_state import ChipsMoved
from ledger.bank.posting import Entry, chip_value
from ledger.reasons import Reason, read_why
from ledger.store.aggregate import stream_number
from ledger.store.store import Store


class Effect(Struct):
    """The entries made, a sentence for each, and the changes: to stacks, results and the night's
    difference in chips; to balances and the box in money."""

    entries: list[int] = []
    told: list[str] = []
    night: int | None = None
    tournament: int | None = None
    # Everyone whose chips it moved or counted.
    players: set[str] = set()
    stacks: dict[str, int] = {}
    results: dict[str, int] = {}
    difference: int = 0
    balances: dict[str, int] = {}
    box: int = 0


def tell_entry(store: Store, entered: Entered) -> str:
    """An entry in a sentence. A correction also says what it corrects."""
    say = Wording(store.get(Club), chip_value(store, entered))
    if not isinstance(entered, Corrected):
        return entered.tell(say)
    root = store.get(Entry, entered.root).made
    if entered.amount is not None:
        return f"{entered.tell(say)}, which should read: {root.fixed(entered.amount).tell(say)}"
    target = store.get(Entry, entered.entry).made
    return f"{entered.tell(say)}, which read: {target.tell(say)}"


def tournament_of(store: Store, entered: Entered) -> int | None:
    """The tournament that an entry is part of, or corrects a part of."""
    root = store.get(Entry, entered.root).made if isinstance(entered, Corrected) else entered
    return root.tournament if isinstance(root, TournamentEntry) else None


def effect(store: Store, since: int) -> Effect:
    club, done = store.get(Club), Effect()
    chips: Balances = {}
    merged: Balances = {}
    money: Balances = {}
    for stream, _, event, _ in store.pending[since:]:
        if isinstance(event, Entered):
            done.entries.append(stream_number(stream))
            done.told.append(tell_entry(store, event))
            done.night = event.night or done.night
            done.tournament = tournament_of(store, event) or done.tournament
            if isinstance(event, Counted | CashedOut):
                done.players.add(club.name(event.player))
        elif isinstance(event, ChipsMoved):
            accounts.move(chips, event.source, event.target, event.chips)
            # What was bought changes name along with a merged stack, so nobody wins by it.
            if read_why(event.why).reason is Reason.MERGE:
                accounts.move(merged, event.source, event.target, event.chips)
        elif isinstance(event, MoneyMoved):
            accounts.move(money, event.source, event.target, event.amount)
    stacks: Counter[str] = Counter()
    results: Counter[str] = Counter()
    for account, change in chips.items():
        kind, player = accounts.parts(account)
        if kind in accounts.PLAYERS_CHIPS:
            done.players.add(club.name(player))
            results[club.name(player)] += change - merged.get(account, 0)
            stacks[club.name(player)] += change if kind is Kind.STACK else 0
    done.stacks = {name: change for name, change in stacks.items() if change}
    done.results = {name: change for name, change in results.items() if change}
    done.balances = {club.name(p): n for p, n in club.by_player(money).items() if n}
    done.difference = chips.get(accounts.UNRECORDED, 0)
    done.box = -money.get(accounts.BOX, 0)
    return done

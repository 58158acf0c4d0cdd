"""The people in a book."""

from collections.abc import Sequence

from msgspec import Struct

from games.core.errors import Refusal
from games.core.names import clean_name, nearest, visible
from ledger.bank.club import Club, PlayerAliased, PlayerNamed, PlayerRetired
from ledger.bank.entries import Merged, Spent
from ledger.bank.night_state import HandDealt, Night
from ledger.bank.posting import Entry, enter
from ledger.bank.seats import stand_up
from ledger.store.store import Store


class AddedPlayer(Struct):
    """What naming someone did: `new`, `back` from retirement or already `known`. `near` is an
    older name that a new one may be a slip for."""

    name: str
    how: str
    near: str | None = None


class Player(Struct):
    name: str
    balance: int
    retired: bool
    also: list[str]


def _readable(name: str) -> str:
    """Refuse a name with a letter that could not be decoded, since a book keeps names for ever."""
    if "\ufffd" in name:
        raise Refusal(f"A letter of {name} could not be read. Type it, or save its file as UTF-8.")
    return name


def add_players(store: Store, names: Sequence[str]) -> list[AddedPlayer]:
    """Add whoever is not in the book yet."""
    club = store.get(Club)
    older = [club.name(player) for player in club.people]
    welcomes = []
    for name in map(clean_name, [names] if isinstance(names, str) else names):
        if not club.known_as(name):
            store.record(club, PlayerNamed(len(club.people) + 1, _readable(visible(name))))
            welcomes.append(AddedPlayer(visible(name), "new", nearest(name, older)))
            continue
        player = club.find(name)
        if retired := club.people[player].retired:
            store.record(club, PlayerRetired(player, False))
        welcomes.append(AddedPlayer(club.name(player), "back" if retired else "known"))
    return welcomes


def players(store: Store) -> list[Player]:
    """Everyone in the book, with their balances."""
    club = store.get(Club)
    return [
        Player(
            club.name(player),
            owed,
            club.people[player].retired,
            [
                alias.name
                for p, alias in club.people.items()
                if alias.into and club.main(p) == player
            ],
        )
        for player, owed in club.by_player(club.money).items()
    ]


def true_name(store: Store, name: str) -> str:
    """Someone's name as the book has it."""
    club = store.get(Club)
    return club.name(club.find(name))


def rename(store: Store, name: str, new_name: str) -> None:
    """Give someone another name, in all their history."""
    club, new_name = store.get(Club), _readable(visible(clean_name(new_name)))
    player, holder = club.find(name), club.known_as(new_name)
    if holder and club.main(holder) != player:
        raise Refusal(f"{new_name} is someone else's name. If they are one, use `player merge`.")
    if holder and holder != player:
        store.record(club, PlayerNamed(holder, club.name(player)))
    store.record(club, PlayerNamed(player, new_name))


def retire(store: Store, name: str) -> None:
    """Leave someone out of future nights. Their history and any debt stay."""
    club = store.get(Club)
    player = club.find(name)
    if club.open and store.get(Night, club.night).stack(player):
        raise Refusal(f"{club.name(player)} still has chips tonight. `cash-out` first.")
    if not club.people[player].retired:
        store.record(club, PlayerRetired(player, True))


def merge(store: Store, name: str, into: str) -> None:
    """Read one person as another from now on, in all their history. `void` parts them again."""
    club = store.get(Club)
    player, target = club.find(name), club.find(into)
    if player == target:
        raise Refusal(f"{name} and {into} are one person already.")
    check_distinct(store, player, target)
    stand_up(store, player)
    enter(store, Merged(club.night if club.open else 0, player, target))
    store.record(club, PlayerAliased(player, target))


def shared_twice(store: Store, name: str) -> list[int]:
    """The expenses in which someone has a share under each of two names, since merged."""
    club = store.get(Club)
    player = club.find(name)
    spent = (store.get(Entry, number) for number, _ in store.search(Spent, Entry))
    return [
        entry.number
        for entry in spent
        if isinstance(expense := entry.standing(), Spent)
        if [club.main(sharer) for sharer in expense.among].count(player) > 1
    ]


def check_distinct(store: Store, player: int, other: int) -> None:
    """Refuse to merge two people who were dealt into the same hand."""
    club = store.get(Club)
    for _, hand in store.search(HandDealt, Night):
        if {player, other} <= set(map(club.main, hand.players)):
            raise Refusal(
                f"{club.name(player)} and {club.name(other)} both played hand {hand.hand}, "
                "so they are two people."
            )

"""Names, retirement and merges."""

import re

from games.core.names import exact_key
from ledger.audit.allowed.rule import Unmet, current, has_controls, rule, unseated
from ledger.audit.state.book import AuditState
from ledger.audit.state.entry import EntryHistory
from ledger.audit.state.night import NightAccounts
from ledger.bank.club import PlayerAliased, PlayerNamed, PlayerRetired
from ledger.bank.entries import Corrected, Merged

LONGEST_NAME = 60
_NO_NAME = re.compile(r"|box|hold|share|[-+−$€£¥]*[\d.,]*\d[\d.,]*")


@rule(PlayerNamed)
def named(state: AuditState, _: int, event: PlayerNamed) -> Unmet:
    club, player, name = state.club, event.player, event.name
    if player not in club.people and player != len(club.people) + 1:
        yield f"someone in the book, or player {len(club.people) + 1}"
    unfit = len(name) > LONGEST_NAME or has_controls(name) or name != " ".join(name.split())
    if unfit or _NO_NAME.fullmatch(exact_key(name)):
        yield "a name that a player can have"
    holder = state.names.get(exact_key(name), player)
    if player in club.people and club.people[player].into:
        # Someone who takes a name that was merged into theirs leaves it their old one.
        if holder != club.main(player):
            yield "no new name for one that has been merged into another"
        state.expect_kind("the other half of this exchange of names", PlayerNamed, player=holder)
    elif holder != player:
        yield f"a name that nobody else has (player {holder} has this one)"


@rule(PlayerRetired)
def retired(state: AuditState, _: int, event: PlayerRetired) -> Unmet:
    club = state.club
    yield from current(state, [event.player])
    if club.people[event.player].retired == event.retired:
        yield f"someone who is {'not yet ' if event.retired else ''}retired"
    tonight = event.retired and club.open and state.is_sure(club.night)
    if tonight and state.night(club.night).stack(event.player):
        yield "someone with no chips tonight"


@rule(Merged)
def merged(state: AuditState, _: int, event: Merged) -> Unmet:
    club = state.club
    yield from current(state, [event.player, event.into])
    if event.night != (club.night if club.open else 0):
        yield "a merge to belong to the open night, or else to none"
    yield from unseated(state, [event.player])


def merged_again(state: AuditState, night: NightAccounts, correction: Corrected) -> Unmet:
    """Stacks become one where the merge stands, so it cannot come back once chips have moved on."""
    root = state.entry(correction.root)
    made = root.standing()
    if not isinstance(made, Merged) or state.club.people[made.player].into:
        return
    if night.open and made.player in night.players and not _stood_lately(root, night):
        yield "no merge to stand again once the night has gone on without it"


def _stood_lately(merge: EntryHistory, night: NightAccounts) -> bool:
    """Whether the night has seen nothing but corrections of a merge since it last stood."""
    for mark in reversed(night.timeline):
        if not (isinstance(mark, int) and merge.has(mark)):
            break
        if merge.standing(up_to=mark - 1):
            return True
    return False


@rule(PlayerAliased)
def aliased(state: AuditState, _: int, event: PlayerAliased) -> Unmet:
    """Besides being called for by a merge, or by a correction of one."""
    club = state.club
    if not event.into:
        return
    pair = [event.player, club.main(event.into)]
    yield from current(state, pair)
    if club.open and state.entry_made and isinstance(state.entry_made, Corrected):
        night, first = state.night(club.night), state.entry_made.night
        if first != night.number and event.player in night.players:
            yield "no merge to stand again on a later night that has the name in it"
    for players, hand in state.dealt_together.items():
        if set(pair) <= set(map(club.main, players)):
            yield f"two names that never shared a hand (both played hand {hand})"

"""Beginning a deal, reading a line and deciding a move: the same for live play, replay, hand
files, the audit and the computer players."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from games.core.cards import UNKNOWN, Cards, as_card, show_all
from games.core.deal import NOBODY, NOTHING_CARRIED, STOCK, Carried, Deal, Opening, without
from games.core.errors import Refusal, UnknownLine, Unreadable
from games.core.events import AntePaid, CardsDealt, ChipsReturned, Move, PaidIn, Scored
from games.core.game import Game, Run
from games.core.house import PAY_IN_DUE, stored_rules
from games.core.lookup import find_game
from games.core.moves import (
    SHARED_MOVES,
    HandShown,
    MisdealCalled,
    RevokeExcused,
    SpoilNamed,
    WinnerNamed,
)
from games.core.names import counted, listed, nearest
from games.core.shuffle import Secrets, commitment
from games.core.shuffle_events import SecretsKept, ShuffleCommitted
from games.core.words import PLAY, Words, find_seat, split_outside_quotes, uncommented

DISPUTE_CHOICES = "`stand` lets the deal stand, `misdeal` voids it, `winner NAME` awards it"


def blank(opening: Opening) -> Deal[Any]:
    """A deal before its first event. Its opening has a value for every house rule there is now."""
    game = find_game(opening.game)
    game.check_version(opening.version)
    opening = replace(opening, rules=stored_rules(game.house_rules, opening.rules))
    pack = game.pack(len(opening.names))
    return Deal(
        game,
        opening,
        game.start(opening),
        zones={STOCK: pack if opening.cards == "dealt" else (UNKNOWN,) * len(pack)},
        net=(0,) * len(opening.names),
        pot=opening.pot,
        scores=opening.scores,
        brought=opening.stacks,
    )


def antes_due(opening: Opening) -> dict[int, int]:
    """The antes to be paid before a deal. A game with fixed stakes has none."""
    ante: int = 0 if find_game(opening.game).stakes.fixed else opening.rules.get("ante", 0)
    dealer = opening.dealer
    everyone = (*range(dealer + 1, len(opening.names)), *range(dealer + 1))
    seats = {"all": everyone, "dealer": (dealer,), "none": ()}[opening.antes]
    return dict.fromkeys(seats, ante) if ante else {}


def begin(
    opening: Opening, secrets: Secrets | None = None, holds: Mapping[int, Cards] | None = None
) -> Run[Any]:
    """Take the antes and deal: from the secrets if the program deals, else unknown cards but for
    the hands in `holds`."""
    run = Run(blank(opening))
    game, opening = run.deal.game, run.deal.opening
    game.check_seating(len(opening.names), opening.rules)
    if secrets:
        pledges = tuple(replace(pledge, secret="") for pledge in secrets.pledges)
        run.record(ShuffleCommitted(commitment(secrets.host), pledges))
        run.record(SecretsKept(secrets))
        run.shuffle()
    for seat, ante in antes_due(opening).items():
        paid = run.deal.afford(seat, ante)
        if paid < ante and not opening.in_tournament:
            raise Refusal(f"{opening.names[seat]} cannot pay the ante of {ante}.")
        if paid:
            run.record(AntePaid(seat, paid))
    for seat, due in enumerate(opening.carried.seats.get(PAY_IN_DUE, ())):
        if due and opening.pot:
            paid = run.deal.afford(seat, due)
            run.record(PaidIn(seat, paid, due - paid))
    for seat in run.deal.seats:
        if size := game.hand_size(opening, seat):
            run.record(CardsDealt(seat, (holds or {}).get(seat) or run.top(size)))
    game.open_play(run)
    return run


def carried_on(deal: Deal[Any]) -> Carried:
    """What a finished deal leaves to the next, without the numbers that are 0."""
    assert deal.ended
    if deal.ended.outcome == "misdeal":
        return deal.opening.carried
    kept = deal.game.carry(deal)
    table = {name: number for name, number in kept.table.items() if number}
    seats = {name: each for name, each in kept.seats.items() if any(each) and name != PAY_IN_DUE}
    return Carried(table, seats) if table or seats else NOTHING_CARRIED


def next_opening(deal: Deal[Any]) -> Opening:
    """How the deal after a finished one opens, if the same people play on."""
    assert deal.ended
    seats = range(len(deal.names))
    opening = replace(
        deal.opening,
        dealer=deal.ended.dealer,
        antes=deal.ended.antes,
        pot=deal.pot,
        carried=carried_on(deal),
        scores=(0,) * len(seats) if deal.winners else deal.scores,
        stacks=deal.brought and tuple(deal.stack(seat) or 0 for seat in seats),
    )
    return replace(opening, dealer=deal.game.place_dealer(opening))


def verbs(game: Game[Any]) -> dict[str, type[Move]]:
    """Each kind of line by its verb. A game's own takes the place of a shared one."""
    own = {move.verb: move for move in game.moves}
    return own | {move.verb: move for move in SHARED_MOVES if move.verb not in own}


def read(game: Game[Any], names: Sequence[str], line: str) -> Move:
    """The move that a line asks for. With no name, its seat is NOBODY."""
    first, *rest = split_outside_quotes(game.spell_out(uncommented(line)), ":")
    seat = find_seat(first, names) if rest else NOBODY
    words = (":".join(rest) if rest else first).split()
    known = verbs(game)
    if words and PLAY in known and as_card(words[0].rstrip(",")):
        words.insert(0, PLAY)
    if not words or words[0].lower() not in known:
        near = words and nearest(words[0], known)
        way_out = f"Did you mean `{near}`?" if near else f"Its moves are {listed(known)}."
        raise UnknownLine(f"{game.title} has no move {' '.join(words[:1])!r}. {way_out}")
    kind = known[words[0].lower()]
    arguments = Words(words[1:], names, kind.usage)
    move = kind.read(NOBODY if kind.by_table else seat, arguments)
    arguments.end()
    return move


def seated(deal: Deal[Any], move: Move, speaker: int = NOBODY) -> Move:
    """The move with its seat filled in: the only one that can make it, or else the speaker's."""
    if move.seat != NOBODY or move.by_table or deal.ended or deal.dispute:
        return move
    seats = deal.seats if isinstance(move, HandShown) else deal.game.speakers(deal, move)
    if speaker == NOBODY and not seats:
        raise Refusal(f"Nobody can {move.verb} now: {deal.game.awaits(deal)}.")
    if speaker == NOBODY and len(seats) > 1:
        example = replace(move, seat=seats[0]).line(deal.names)
        raise Unreadable(f"More than one player can act, so begin with the name: {example}")
    return replace(move, seat=seats[0] if speaker == NOBODY else speaker)


def decide(deal: Deal[Any], move: Move) -> Run[Any]:
    """What a move leads to, or a refusal that names the rule."""
    if deal.ended:
        if deal.opening.cards == "file" and deal.game.repeats(deal, move):
            return Run(deal)
        raise Refusal("This deal has ended.")
    run = Run(deal)
    if not (deal.dispute or move.draws or type(move) in SHARED_MOVES):
        deal.game.decide(run, move)
        return run
    match move:
        case MisdealCalled():
            run.record(move)
            _put_back(run)
        case RevokeExcused():
            if not deal.dispute:
                raise Refusal("`stand` answers a revoke, and none has been found.")
            run.record(move)
        case HandShown() | WinnerNamed() | SpoilNamed() if deal.dealt:
            raise Refusal(f"`{move.verb}` is for real cards. Play on, or void it with `misdeal`.")
        case WinnerNamed():
            run.record(move)
            deal.game.name_winner(run, move.winner)
        case _ if deal.dispute:
            raise Refusal(f"The table must decide the revoke first: {DISPUTE_CHOICES}.")
        case SpoilNamed():
            run.record(move)
            deal.game.name_spoil(run)
        case HandShown():
            check_hand(deal, move)
            run.record(move)
            deal.game.notice_hand(run, move.seat)
        case _ if move.draws and deal.dealt:
            deal.game.decide(run, replace(move, cards=run.top(move.draws)))
        case _:
            deal.game.decide(run, move)
    return run


def check_hand(deal: Deal[Any], shown: HandShown) -> None:
    name, size = deal.names[shown.seat], deal.game.hand_size(deal.opening, shown.seat)
    if len(shown.cards) != size:
        raise Refusal(
            f"{name} is dealt {counted(size, 'card')}, not {len(shown.cards)}. "
            "Write ?? for one that nobody saw."
        )
    for zone, cards in deal.game.places(shown.seat, shown.cards).items():
        known, there = deal.known.get(zone, ()), deal.cards(zone)
        # Above zero when cards have come in unseen, and below it when cards have left unseen.
        drift = len(known) + there.count(UNKNOWN) - len(cards)
        lacking = without(known, cards)
        if len(lacking) > cards.count(UNKNOWN) + max(drift, 0):
            raise Refusal(f"{name} is known to have been dealt {show_all(lacking)}.")
        # Cards that are known to lie in the zone already cannot stand for further copies.
        fresh = without((card for card in cards if card != UNKNOWN), known)
        if drift < 0 and (seen := without(fresh, deal.unseen())):
            raise Refusal(f"The pack has no other {show_all(seen)} for {name} to hold.")
        fresh = fresh[max(-drift, 0) :]
        deal.require(zone, (*(card for card in there if card != UNKNOWN), *fresh))


def _put_back(run: Run[Any]) -> None:
    deal = run.deal
    # Winners give back first, so that the pot can pay the losers.
    for seat in sorted(deal.seats, key=lambda seat: deal.net[seat] < 0):
        if deal.net[seat]:
            run.record(ChipsReturned(seat, -deal.net[seat]))
        if points := deal.opening.scores[seat] - deal.scores[seat]:
            run.record(Scored(seat, points))
    run.finish("misdeal", deal.dealer, deal.opening.antes)

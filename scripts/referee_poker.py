"""Checks casekeeper's poker against PokerKit, on seeded hands of every variant with short stacks.

Each seed gives two hands:

1. One that PokerKit plays is judged here: every action legal, and the same chips for each player.
   Then one of its bets is moved a chip outside PokerKit's range, and must be illegal here.
2. One that is played here goes the way of `replay --phh`: it is written as a hand file, judged,
   written as PHH and judged again. PokerKit must replay it to the same chips for each player.

A disagreement passes only if it is one of the cases in docs/poker.md, and those are counted.
"""

import argparse
import gc
import re
import sys
import traceback
import warnings
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import cached_property, lru_cache
from random import Random
from random import seed as seed_pokerkit

from msgspec.structs import replace
from pokerkit import Automation, Card, Hand, HandHistory, Mode, State

from games.betting.events import PotAwarded
from games.betting.limits import CAP, may_raise, rivals_reach
from games.core.errors import Refusal
from games.core.lookup import find_game
from games.core.sparring import deal_hand, first_opening, play_out
from games.handfile.files import as_phh, played, verdicts
from games.handfile.phh.reading import CODES, STUDS
from games.handfile.writing import write
from games.poker.bets import BroughtIn, Folded, Raised, Staking, WentAllIn
from games.poker.events import Discarded

# The differences from PokerKit that the manual lists.
ODD_CHIPS = "odd chips"
REOPENING = "a short all-in and reopening"
COVERING = "a raise that covers everyone"
NO_LOW = "a side pot with no low"
SHORT_BRING_IN = "a short bring-in"


class Disagreement(Exception):
    pass


def remember_pokerkits_hands():
    """Cache PokerKit's own answers. At a showdown it values each hand about eight times, and looks
    five cards up again for each comparison, which is most of the time that it takes."""
    clean = Card.clean
    Card.clean = lambda cards: cards if type(cards) is tuple else clean(cards)
    Hand.entry = cached_property(Hand.entry.fget)
    Hand.entry.__set_name__(Hand, "entry")

    @lru_cache(maxsize=256)
    def best(kind, own, board):
        return kind.from_game_or_none(own, board)

    def valued(state, seat, own, board, half):
        cards = frozenset(own), tuple(state.get_board_cards(board))
        return best(state.hand_types[half], *cards) if state.statuses[seat] else None

    State.get_hand = lambda s, seat, *at: valued(s, seat, filter(None, s.hole_cards[seat]), *at)
    State.get_up_hand = lambda s, seat, *at: valued(s, seat, s.get_up_cards(seat), *at)
    gc.freeze()


def stacks_for(count, luck):
    """Many stacks are short, and some cannot even pay the forced bets."""
    return [luck.randint(1, luck.choice([8, 40, 40, 150, 150, 600])) for _ in range(count)]


def capped(state):
    return len(state.hand_types) == 2 and state.completion_betting_or_raising_count >= CAP


def pokerkit_hand(code, luck):
    """A hand that PokerKit plays at random, and for each bet its place, least and most."""
    most_players = {"F2L3D": 6, "N2L1D": 7}.get(code, 8)
    count, ante = luck.randint(2, most_players), luck.choice([0, 0, 1, 2])
    sizes = (4, 8) if CODES[code][1] == "fixed" else (4,)
    if code in STUDS:
        trims, forced = True, (ante or 1, luck.choice([1, 2]))
    else:
        trims = luck.random() < 0.7
        blinds = luck.choice([(2, 4), (2, 4), (2, 4, 8)][: count if count > 2 else 2])
        forced = (ante if trims else {1: 4}, blinds)
    game = HandHistory.game_types[code](
        tuple(Automation), trims, *forced, *sizes, mode=Mode.TOURNAMENT
    )
    seed_pokerkit(luck.random())
    state, ranges = game(stacks_for(count, luck), count), []
    loose = luck.random()
    while state.status:
        if (seat := state.stand_patter_or_discarder_index) is not None:
            held = state.hole_cards[seat]
            state.stand_pat_or_discard(luck.sample(held, luck.randint(0, len(held))))
        elif luck.random() < 0.3 and state.can_complete_bet_or_raise_to() and not capped(state):
            least = state.min_completion_betting_or_raising_to_amount
            most = state.max_completion_betting_or_raising_to_amount
            # PokerKit plays its fixed-limit Omaha high-low with a pot limit.
            most = least if code == "FO/8" else most
            ranges.append((least, most))
            state.complete_bet_or_raise_to(luck.choice([least, most, luck.randint(least, most)]))
        elif state.can_post_bring_in():
            state.post_bring_in()
        elif luck.random() > loose + 0.4 and state.can_fold():
            state.fold()
        else:
            state.check_or_call()
    history = HandHistory.from_game_state(game, state, ante_trimming_status=trims)
    bets = [place for place, action in enumerate(history.actions) if " cbr " in action]
    return history, state.payoffs, list(zip(bets, ranges, strict=True))


def judged(history):
    """The verdict, and a function that gives the hand, which is needed only if they differ."""
    file = history.dumps().encode(), "hand.phh"
    (verdict,) = verdicts(*file)
    return verdict, lambda: played(*file).deals[0]


def compare_chips(hand, ours, theirs):
    """`same`, or the listed difference that accounts for the gap."""
    if list(ours) == list(theirs):
        return "same"
    awards = [event for event in hand.events if isinstance(event, PotAwarded)]
    lows = ["for low" in award.why for award in awards]
    if True in lows and any("nobody has a low" in award.why for award in awards):
        return NO_LOW
    # Each share of a split pot can differ by less than one chip for each player who shares it.
    slack = sum(len(award.shares) for award in awards if len(award.shares) > 1 or any(lows))
    if sum(theirs) == 0 and max(abs(a - b) for a, b in zip(ours, theirs, strict=True)) < slack:
        return ODD_CHIPS
    raise Disagreement(f"chips {list(ours)} here, {list(theirs)} in PokerKit")


def theirs_here(history, payoffs):
    verdict, replayed = judged(history)
    if verdict.verdict == "legal" and list(verdict.chips.values()) == list(payoffs):
        return "same"
    hand = replayed()
    if verdict.reason and "does not reopen" in verdict.reason:
        now, seat = hand.deal.state.round, hand.deal.state.round.waiting[0]
        # PokerKit differs only where no full bet or raise has yet been made.
        if (
            now.highest - now.faced[seat]
            < now.step
            == hand.deal.state.terms.smallest(hand.deal.state.street)
        ):
            return REOPENING
    if verdict.reason or not hand.deal.ended:
        raise Disagreement(verdict.reason or "the hand has not ended here")
    return compare_chips(hand, hand.deal.net, payoffs)


def outside_the_range(history, ranges, luck):
    place, (least, most) = luck.choice(ranges)
    amount, whole = luck.choice([least - 1, most + 1]), history.actions
    history.actions = [*whole[:place], re.sub(r"\d+$", str(amount), whole[place])]
    verdict, replayed = judged(history)
    history.actions = whole
    if verdict.verdict == "illegal":
        return "same" if verdict.reason.startswith(f"Action {place + 1},") else REOPENING
    hand = replayed()
    step, bet = [(n, e) for n, e in enumerate(hand.events) if isinstance(e, Staking)][-1]
    if isinstance(bet, Raised) and least > amount >= rivals_reach(hand.deals[step], bet.seat):
        return COVERING
    raise Disagreement(f"action {place + 1} as {amount} is legal here; the range is {least, most}")


def our_hand(code, luck):
    """A hand that casekeeper deals and plays at random."""
    name, limit, draws = CODES[code]
    rules = {"limit": limit, "blinds": luck.choice(["2/4", "2/4", "4/4"])}
    rules |= {"draws": str(draws)} if draws else {}
    if code in STUDS:
        rules |= {"ante": luck.choice("12"), "bring-in": luck.choice("12")}
    else:
        rules |= luck.choice([{}, {"ante": "1"}, {"big-blind-ante": "yes"}, {"straddle": "yes"}])
    count, loose = luck.randint(2, 8), luck.random()
    opening = first_opening(find_game(name), count, rules, luck.randrange(count))
    hand = deal_hand(replace(opening, stacks=tuple(stacks_for(count, luck))), luck)

    def player(view, seat, luck):
        offers = view.game.offers(view, seat)
        if isinstance(offers[-1], Discarded):
            return luck.choice(offers)
        if luck.random() < 0.3 and (may := may_raise(view, seat, limit)):
            return Raised(seat, luck.choice([*may, luck.randint(*may)]))
        return offers[isinstance(offers[0], Folded) and luck.random() < loose + 0.4]

    for _ in play_out(hand, player, luck):
        pass
    return hand


def ours_there(hand):
    steps = list(zip(hand.events, hand.deals, strict=False))
    try:
        text = as_phh(write(hand))
    except Refusal as refusal:
        if any(isinstance(e, BroughtIn) and e.chips < d.state.terms.bring_in for e, d in steps):
            return SHORT_BRING_IN
        raise Disagreement(str(refusal)) from None
    history = HandHistory.loads(text)
    try:
        *_, state = history
    except ValueError:
        # PokerKit can bar a raise that several short all-ins have together reopened.
        for event, deal in steps:
            now = deal.state.round
            if isinstance(event, Raised | WentAllIn) and event.seat in now.faced:
                return REOPENING
        raise Disagreement(f"PokerKit refuses it\n{text}") from None
    nets = dict(zip(hand.deal.names, hand.deal.net, strict=True))
    try:
        return compare_chips(hand, [nets[name] for name in history.players], state.payoffs)
    except Disagreement as disagreement:
        raise Disagreement(f"{disagreement}\n{text}") from None


def check(seed):
    """The outcome of each direction for one seed. A disagreement's starts with WRONG."""
    luck, code = Random(seed), list(CODES)[seed % len(CODES)]
    with warnings.catch_warnings(action="ignore"):
        history, payoffs, ranges = pokerkit_hand(code, luck)
        checks = {
            "theirs, here": lambda: theirs_here(history, payoffs),
            "ours, there": lambda: ours_there(our_hand(code, luck)),
            "outside the range": lambda: outside_the_range(history, ranges, luck),
        }
        for direction, run in list(checks.items())[: 3 if ranges else 2]:
            try:
                yield direction, run()
            except Disagreement as disagreement:
                text = "" if direction == "ours, there" else history.dumps()
                yield direction, f"WRONG with seed {seed}: {disagreement}\n{text}"


def outcomes(seed):
    try:
        return list(check(seed))
    except Exception:
        return [("a crash", f"WRONG with seed {seed}: {traceback.format_exc()}")]


def report(tally, hands):
    print(f"After {hands:,} hands:")
    for (direction, outcome), count in sorted(tally.items()):
        print(f"  {direction:20}{outcome:32}{count:8,}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hands", type=int, default=100_000, help="hands in all, two to a seed")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--jobs", type=int, help="processes; one for each core if left out")
    options, tally = parser.parse_args(), Counter()
    seeds = range(options.first, options.first + options.hands // 2)
    with ProcessPoolExecutor(options.jobs, initializer=remember_pokerkits_hands) as pool:
        for done, found in enumerate(pool.map(outcomes, seeds, chunksize=100), 1):
            for direction, outcome in found:
                if outcome.startswith("WRONG"):
                    print(f"{direction}: {outcome}", flush=True)
                tally[direction, "WRONG" if outcome.startswith("WRONG") else outcome] += 1
            if done % 2500 == 0 or done == len(seeds):
                report(tally, 2 * done)
    return all(outcome != "WRONG" for _, outcome in tally)


if __name__ == "__main__":
    sys.exit(not main())

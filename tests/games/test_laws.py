"""The laws that every game obeys, checked on seeded deals under random house rules."""

from collections import Counter
from random import Random

import msgspec
import pytest
from msgspec.structs import replace

from games.catalogue import GAMES, ONE_PER_FAMILY
from games.core.cards import PACK, UNKNOWN
from games.core.controls import Control
from games.core.deal import NOBODY
from games.core.errors import Refusal
from games.core.events import Move, evolve
from games.core.facts import TOPICS
from games.core.house import Choice, Number, YesNo
from games.core.lookup import find_game
from games.core.referee import antes_due, blank, decide, next_opening, verbs
from games.core.scene import Scene
from games.core.shuffle import Secrets
from games.core.sparring import at_random, deal_hand, first_opening, play_out
from games.handfile.judging import judge
from games.handfile.writing import write

# The variants of one family share an engine, so one seed each is enough.
CASES = [(name, seed) for name in GAMES for seed in range(4 if name in ONE_PER_FAMILY else 1)]
pytestmark = [pytest.mark.parametrize(("name", "seed"), CASES), pytest.mark.sweep(0)]

SETTINGS = ("game", "version", "players", "dealer", "pot", "scores", "stacks", "antes")
NAMES = ("Lee, Jr.", "Mary Ann", "Åsa", "[red]x", 'A "B" #1', "J.R.", "Sam (host)", "a=b:c")


def random_value(rule, luck):
    match rule:
        case YesNo():
            return luck.choice([True, False])
        case Number():
            return luck.choice([rule.default, min(rule.least + luck.randrange(3), rule.most)])
        case Choice():
            return luck.choice(rule.choices)
    return luck.choice([v for v in (rule.default, rule.traditional, rule.before) if v is not None])


def random_opening(game, luck):
    typed = {rule.name: rule.write(random_value(rule, luck)) for rule in game.house_rules}
    rules = first_opening(game, 2, typed).rules
    players = luck.choice(game.seatings(rules)[:8])
    opening = first_opening(game, players, typed, luck.randrange(players))
    stacks = tuple(luck.choice([9, 40, 1000]) for _ in range(players))
    return replace(opening, names=NAMES[:players] + opening.names[8:], stacks=stacks)


def mixed_play(view, seat, luck):
    """Random play reaches odd corners, and the computer's reaches the ends of games."""
    move = view.game.choose(view, seat, luck, True) if luck.random() < 0.6 else None
    return move or at_random(view, seat, luck)


def positions(name, seed, deals=2, every=1):
    """A hand before its moves, and at its end, through a few deals of one table."""
    luck = Random(f"{name} {seed}")
    opening = random_opening(find_game(name), luck)
    assert opening.version == find_game(name).version
    # Every other seed goes back through the older versions, which books still hold.
    opening = replace(opening, version=max(1, opening.version - seed % 2 * (seed + 1) // 2))
    for _ in range(deals):
        if any(opening.stacks[seat] < ante for seat, ante in antes_due(opening).items()):
            return
        if find_game(name).stakes.fixed and sum(map(bool, opening.stacks)) < 2:
            return
        hand = deal_hand(opening, luck)
        for count, _ in enumerate(play_out(hand, mixed_play, luck)):
            assert count < 5000, "the deal does not end"
            if count % every == 0:
                yield hand, luck
        yield hand, luck
        opening = next_opening(hand.deal)


def finished(name, seed):
    return [hand for hand, _ in positions(name, seed, deals=3) if hand.deal.ended]


def test_cards_and_chips_are_conserved_at_every_event(name, seed):
    for hand in finished(name, seed):
        pack = Counter(hand.deal.game.pack(len(hand.opening.names)))
        for deal in hand.deals:
            assert Counter(card for cards in deal.zones.values() for card in cards) == pack
            assert sum(deal.net) + deal.pot == hand.opening.pot
            assert deal.pot >= 0
            assert all(deal.brought[seat] + deal.net[seat] >= 0 for seat in deal.seats)


def test_stored_events_replay_to_the_live_deal_at_every_prefix(name, seed):
    for hand in finished(name, seed):
        deal = blank(hand.opening)
        for event, live in zip(hand.events, hand.deals[1:], strict=True):
            stored = msgspec.json.decode(msgspec.json.encode(event), type=TOPICS[event.topic])
            deal = evolve(deal, stored)
            assert (stored, deal) == (event, live)


def test_deciding_each_stored_move_again_gives_the_stored_events(name, seed):
    luck = Random(seed)
    hand = deal_hand(random_opening(find_game(name), luck), luck)
    for move in play_out(hand, mixed_play, luck):
        events = hand.decide(move)
        assert isinstance(events[0], Move)
        assert decide(hand.deal, events[0]).events == events


def test_offered_moves_are_accepted_and_survive_printing_and_parsing(name, seed):
    for hand, luck in positions(name, seed, every=3):
        deal = hand.deal
        for seat in () if deal.ended else deal.game.actors(deal):
            offers = deal.game.offers(deal.view(seat), seat)
            for move in luck.sample(offers, min(len(offers), 5)):
                assert hand.decide(move)
                assert hand.read(move.line(deal.names)) == move


def test_no_text_crashes_the_parser_and_a_refusal_changes_nothing(name, seed):
    game = find_game(name)
    scraps = [
        *verbs(game),
        *NAMES,
        *PACK[::3],
        *["0", "1", "2", "7", "K", "high", "on", "against", "to", "for", "|", "JK", "??"],
    ]
    scraps += ["JK=7", "JK=7H", "JK=", "-1", "٣", "²", "9" * 30, '"', ":", "#", "", "\0", "♥"]
    refusals = 0
    for hand, luck in positions(name, seed, every=4):
        before = (hand.deal, dict(hand.deal.zones), len(hand.events))
        for _ in range(15):
            speaker = luck.choice(["", '"Lee, Jr.":', "Mary Ann:"])
            words = [luck.choice(list(verbs(game))), *luck.choices(scraps, k=luck.randrange(5))]
            try:
                hand.decide(hand.read(" ".join([speaker, *words[luck.random() < 0.2 :]])))
            except Refusal as refusal:
                refusals += 1
                assert str(refusal)
        assert (hand.deal, hand.deal.zones, len(hand.events)) == before
    assert refusals


def redealt(deal, viewer, luck):
    """The deal with all the cards that a viewer cannot see shuffled among their places."""
    hidden = [zone for zone in deal.zones if not deal.can_see(viewer, zone)]
    cards = [card for zone in hidden for card in deal.zones[zone]]
    luck.shuffle(cards)
    zones = {zone: tuple(cards.pop() for _ in deal.zones[zone]) for zone in hidden}
    # What anyone else was dealt, and the secrets behind the shuffle, are unseen too.
    known = {
        zone: tuple(luck.sample(PACK, len(dealt)))
        for zone, dealt in deal.known.items()
        if not deal.can_see(viewer, zone)
    }
    secrets = Secrets(luck.randbytes(32).hex())
    return replace(deal, zones=deal.zones | zones, known=deal.known | known, secrets=secrets)


def test_redealing_unseen_cards_changes_nothing_that_a_seat_is_shown(name, seed):
    for hand, luck in positions(name, seed, every=3):
        deal = hand.deal
        for viewer in (NOBODY, luck.choice(deal.seats)):
            other = redealt(deal, viewer, luck)
            assert other.view(viewer) == deal.view(viewer)
            assert deal.view(viewer).secrets is None
            if not deal.ended:
                assert deal.game.actors(other) == deal.game.actors(deal.view(viewer))
                assert deal.game.awaits(other) == deal.game.awaits(deal)
            scene = deal.game.scene(deal.view(viewer))
            # Where players bet into a pot, there may be no card to see.
            assert scene.areas or deal.game.stakes.fixed


def test_scenes_and_controls_have_the_shapes_that_faces_draw(name, seed):
    for hand, luck in positions(name, seed, deals=1, every=5):
        game, seats = hand.deal.game, hand.deal.seats
        seat = luck.choice((not hand.deal.ended and game.actors(hand.deal)) or seats)
        view = hand.deal.view(seat)
        scene = game.scene(view)
        msgspec.json.decode(msgspec.json.encode(scene), type=Scene)
        assert len(scene.seats) in (0, len(seats))
        controls = [] if view.ended else game.controls(view, seat)
        for control in msgspec.json.decode(msgspec.json.encode(controls), type=list[Control]):
            if (amount := control.amount) and amount.most is not None:
                assert amount.least <= amount.most


def test_a_seat_is_told_of_no_card_that_it_has_not_seen(name, seed):
    for hand in finished(name, seed)[:1]:
        for viewer in (NOBODY, 0):
            seen = set()
            for step, deal in enumerate(hand.deals[1:]):
                view = deal.view(viewer)
                seen |= {card for cards in view.zones.values() for card in cards}
                shown = hand.told(step, viewer) + repr((view.state, view.known))
                shown = shown.translate(str.maketrans("♠♥♦♣", "SHDC"))
                # A joker may stand for a card that lies elsewhere, and a robber shows an ace.
                secret = [c for c in set(PACK) - seen if f"={c}" not in shown and c[0] != "A"]
                assert not [card for card in secret if card in shown.replace("3S", "")], shown


def test_a_hand_file_judges_to_the_result_of_its_hand(name, seed):
    for hand in finished(name, seed):
        deal, verdict = hand.deal, judge(write(hand))
        assert (verdict.verdict, verdict.reason) == ("legal", None)
        assert tuple(verdict.chips.values()) == deal.net
        assert tuple(verdict.scores.values()) == deal.scores
        assert verdict.pot == deal.pot
        assert verdict.winners == [deal.names[seat] for seat in deal.winners]
        assert all(step.told for step in hand.steps(None))


def test_damaged_hand_files_get_a_verdict(name, seed):
    luck = Random(seed)
    lines = write(finished(name, seed)[0]).splitlines()[:70]
    verdicts = set()
    for _ in range(15):
        kept = [line for line in lines if " holds " not in line or luck.random() < 0.4]
        place = luck.randrange(kept.index("") + 1, len(kept) + 1)
        extra = luck.choice([*kept, "winner Mary Ann", "spoiled", "misdeal", "---"])
        kept[place : place + luck.randrange(2)] = [extra.replace(luck.choice(PACK), UNKNOWN)]
        verdict = judge("\n".join(kept))
        assert (verdict.reason is None) == (verdict.verdict == "legal")
        verdicts.add(verdict.verdict)
    assert verdicts - {"legal"}


def test_house_rules_are_plain_json_and_no_setting_of_a_file_hides_one(name, seed):
    game, luck = find_game(name), Random(seed)
    for rule in game.house_rules:
        assert rule.name not in (*SETTINGS, "preset")
        assert (rule.since > 1) == (rule.before is not None)
        assert rule.since <= game.version
        for value in (rule.default, rule.standard(1), random_value(rule, luck)):
            assert rule.read(rule.write(value)) == msgspec.json.decode(msgspec.json.encode(value))


def test_a_misdeal_puts_chips_and_scores_back(name, seed):
    for hand, _ in positions(name, seed, every=7):
        if not hand.deal.ended:
            after = decide(hand.deal, hand.read("misdeal")).deal
            assert next_opening(after) == hand.opening


def test_one_seats_hand_file_breaks_no_rule(name, seed):
    for hand in finished(name, seed)[:1]:
        verdict = judge(write(hand, 0))
        assert verdict.verdict in ("legal", "unverifiable"), verdict.reason

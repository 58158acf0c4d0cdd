"""The keys that the routes were released with, and what they meant then."""

from tests.phones.clients import NAMES

PICTURE = "areas awaits bets case facts game hand pot score seats story title"
SEAT = "acting cards dealer held name net note score stack winner"
RELEASED = {
    "view": "name people position table tables",
    "view.table": f"{PICTURE} cards draft free live mayDeal moment offers real seat seeded signal",
    "view.table.areas": "rows shape title",
    "view.table.areas.rows": "cards key label marked notes",
    "view.table.bets": "against chips seat spot",
    "view.table.offers": "label line spots tone tool",
    "view.table.seats": f"{SEAT} by gesture",
    "view.table.shuffle": "cards round",
    "chips": "balance history inPlay receipt tonight",
    "chips.history": "chips entry event hand night stack time what",
    "chips.tonight": "bought cashed result stack",
    "hands": "chips hand title",
    "proof": "cards cut names secrets",
    "proof.cut": "at jokers packs",
    "proof.secrets": "host pledges",
    "replay": f"{PICTURE} notes step steps",
    "replay.seats": SEAT,
    "rules": "game games house html",
}


def paths(value, path):
    """The path of every key, whichever items of a list have it."""
    if isinstance(value, list):
        return {path}.union(*(paths(item, path) for item in value))
    inner = value.items() if isinstance(value, dict) else ()
    return {path}.union(*(paths(item, f"{path}.{key}") for key, item in inner))


def column(shown, key):
    return [seat[key] for seat in shown["seats"]]


def test_faro_keeps_every_key_and_has_no_pot(club, phone):
    table, ann = club.open_table("faro", NAMES[:2], dealer="Ben", seed="1"), phone("Ann")
    assert ann.table(club)["case"]["K"] == 0
    table.deal()
    table.play("Ann: bet 4 against 7")
    shown, sent = ann.table(club), paths(ann.view, "view")
    assert (shown["pot"], shown["middle"], column(shown, "net")) == (0, 4, [0, 0])
    spots = [spot for row in shown["areas"][0]["rows"] for spot in row if spot]
    assert {s["key"]: s["notes"] for s in spots if s["notes"]} == {"7": ["Ann 4 against"]}
    table.play("misdeal")
    for route in ("chips", "hands", "proof", "replay", "rules"):
        sent |= paths(ann.get(f"{route}?hand=1").json(), route)
    assert {f"{path}.{key}" for path, keys in RELEASED.items() for key in keys.split()} <= sent


def test_seats_are_those_of_the_hand_on_show(club, phone):
    table, ann = club.open_table("femkort", NAMES[:3], dealer="Cy", real=True), phone("Ann")
    for line in ("play 2C", "winner Ben"):
        table.play(line)
    shown = ann.table(club)
    assert column(shown, "dealer") == [False, False, True] != column(shown, "button")
    assert (column(shown, "held"), column(shown, "net")) == ([4, 5, 5], [-1, 2, -1])
    step = ann.get("replay?hand=1&step=1").json()
    assert (step["awaits"], column(step, "acting")) == ("Ben to play", [False, True, False])
    assert column(step, "lit") == [True, False, False]

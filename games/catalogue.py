"""Each game's name and title. `games.core.lookup` imports each one when it is asked for."""

# The variants in `games.poker`. Every other game has a folder of its own.
_POKER = {
    "holdem": "Texas Hold'em",
    "short-deck": "Short Deck",
    "omaha": "Omaha",
    "omaha-8": "Omaha High-Low",
    "stud": "Seven-Card Stud",
    "stud-8": "Stud High-Low",
    "razz": "Razz",
    "draw": "Five-Card Draw",
    "deuce-seven": "Deuce-to-Seven",
    "badugi": "Badugi",
}
TITLES = {
    "spoil-five": "Spoil Five",
    "faro": "Faro",
    "femkort": "Femkort",
    "thirteen": "Thirteen",
    "carousel": "Carousel",
    "kemps": "Kemps",
    "trash": "Trash",
    "in-between": "In-Between",
    "pot": "Pot table",
    **_POKER,
}
GAMES, POKER = tuple(TITLES), tuple(_POKER)
# A topic begins with its game's name or, if several games share it, with one of these words.
SHARED_TOPICS = {
    "deal": "games.core.hand",
    "trick": "games.core.tricks",
    "betting": "games.betting.events",
    "poker": "games.poker.events",
}
# Every game, but with hold'em standing for all of poker.
ONE_PER_FAMILY = tuple(name for name in GAMES if name not in POKER[1:])
# What `demo` plays: each family, and two more kinds of poker.
DEMO = (*ONE_PER_FAMILY, "omaha-8", "stud")

"""The games there are. `games.core.lookup` imports each one when it is asked for."""

# The variants in `games.poker`. Every other game has a folder of its own.
POKER = (
    "holdem",
    "short-deck",
    "omaha",
    "omaha-8",
    "stud",
    "stud-8",
    "razz",
    "draw",
    "deuce-seven",
    "badugi",
)
GAMES = (
    "spoil-five",
    "faro",
    "femkort",
    "thirteen",
    "carousel",
    "kemps",
    "trash",
    "in-between",
    "pot",
    *POKER,
)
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

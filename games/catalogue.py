"""The games there are. `games.core.lookup` imports each one when it is asked for."""

GAMES = (
    "spoil-five",
    "faro",
    "femkort",
    "thirteen",
    "carousel",
    "kemps",
    "trash",
    "in-between",
)

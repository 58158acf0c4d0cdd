"""Stakes, all-ins, side pots and ties, for the games in which players bet into a pot."""

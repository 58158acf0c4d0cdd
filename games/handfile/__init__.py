"""Hand files: reading, writing and judging the lines of play."""

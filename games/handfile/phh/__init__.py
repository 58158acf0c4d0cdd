"""PHH, the open format for poker hands: reading, judging and writing it."""

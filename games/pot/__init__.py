"""The pot table: the chips of any game that the program does not know."""

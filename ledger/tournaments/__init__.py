"""Tournaments: their places, prizes, seats and clock, worked out from the entries that stand."""

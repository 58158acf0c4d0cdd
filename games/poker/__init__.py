"""Poker: one engine, and a short declaration for each variant."""

"""Faro: bets against a bank on the order in which the cards come."""

"""Femkort: five cards, no trumps, and only the last trick counts."""

"""Kemps: race for four of a kind, and let your partner know without a word."""

"""Thirteen: beat the pile or pass, and be the first with no cards."""

"""Carousel: rummy with no discards, on a table that anyone may rearrange."""

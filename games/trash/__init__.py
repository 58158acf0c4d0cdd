"""Trash: turn up your slots from ace to ten, with one slot fewer after each win."""

"""Drawings of cards, tables and reports."""

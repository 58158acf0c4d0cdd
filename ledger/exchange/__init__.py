"""Bringing past nights in, and writing the book out."""

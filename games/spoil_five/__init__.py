"""Spoil Five: take three tricks of five, or stop anyone else from doing so."""

"""In-Between: bet that the third card falls between the first two."""

"""The page that `report` writes: one file, with nothing to fetch."""

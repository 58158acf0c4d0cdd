"""A file for each thing that the audit checks, named for it."""

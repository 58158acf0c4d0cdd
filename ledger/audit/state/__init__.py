"""The audit's own account of the book, worked out apart from the bank's."""

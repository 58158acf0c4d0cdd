"""The independent check of a whole book from its raw events, and receipts."""

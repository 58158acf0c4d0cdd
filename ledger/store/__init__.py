"""The event store: its format, its hash chain and the databases that hold it."""

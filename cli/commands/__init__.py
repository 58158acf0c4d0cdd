"""The commands, a file to a group, each imported only when it is run."""

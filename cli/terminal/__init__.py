"""The terminal: the console, the screens that commands print, and the table."""

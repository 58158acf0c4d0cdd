"""One driver and one view of a table, for the terminal, the pipe, the phones and the page."""

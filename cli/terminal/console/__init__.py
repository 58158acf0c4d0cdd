"""One prompt for the whole night."""

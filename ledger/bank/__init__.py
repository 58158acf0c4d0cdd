"""People, nights, accounts and transfers, corrections and settling up."""

"""How it looks. No rule and no arithmetic lives here."""

"""The engine that every game shares: cards, chips, events, views and the referee."""

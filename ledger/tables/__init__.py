"""Tables and their hands, replayed through a game; and rulings on them."""

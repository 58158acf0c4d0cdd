"""Read models, and the questions that they answer. No write ever consults them."""

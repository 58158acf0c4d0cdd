"""Any character that can be written as UTF-8, for generated text."""

from hypothesis import strategies as st

# The same as Hypothesis's default, which takes it seconds to work out in a fresh checkout.
ANY = st.characters(exclude_categories=["Cs"])

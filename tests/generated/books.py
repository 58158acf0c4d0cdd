"""Arbitrary books, for any test. To add steps or laws in a new file, import it here."""

from hypothesis import note
from hypothesis import strategies as st

from tests.generated import bank, laws, phones, pots, statements, tables, tournaments  # noqa: F401
from tests.generated.story import STEPS, Story


@st.composite
def books(draw, steps=20):
    """An open book in memory, made by up to so many steps. Close it, as with `with book:`."""
    story = Story(draw, checked=False)
    story.begin()
    for take in draw(st.lists(st.sampled_from(STEPS), min_size=steps // 2, max_size=steps)):
        take(story)
    note("\n".join(story.told))
    return story.book

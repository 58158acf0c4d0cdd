"""Events that no command could have written, added under good hashes."""

from games.core.facts import TOPICS
from ledger.audit.allowed import CHECKED_IN, RULES


def test_every_topic_outside_a_hand_has_a_rule():
    """See `ledger/audit/allowed/__init__.py` for how to add one."""
    areas = ("book.", "night.", "entry.", "table.")
    kinds = {kind for topic, kind in TOPICS.items() if topic.startswith(areas)}
    assert kinds == RULES.keys() | CHECKED_IN.keys()

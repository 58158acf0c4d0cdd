"""The ways of saying no. Each message names the cause and, where there is one, the way out."""


class Refusal(Exception):
    """What was asked cannot be done, and nothing has changed."""


class Unreadable(Refusal):
    """The words, names or settings make no sense, whatever the state of play."""


class UnknownLine(Unreadable):
    """The line begins with no verb of this game."""


class Incomplete(Refusal):
    """The line leaves something open. It would do as `start`, followed by one of the `answers`."""

    def __init__(self, question: str, start: str, answers: tuple[str, ...]) -> None:
        super().__init__(f"{question} Say so, as in `{start} {answers[0]}`.")
        self.question, self.start, self.answers = question, start, answers


class NewerRules(Unreadable):
    """A hand or a table follows rules that only a later casekeeper has."""

    def __init__(self, what: str) -> None:
        super().__init__(f"This casekeeper does not know {what}. Upgrade it to go on.")
        self.what = what


class Revoke(Refusal):
    """A card was played by someone who held one that they were bound to play instead."""

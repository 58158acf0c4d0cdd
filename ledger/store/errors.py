"""What can be wrong with a book as a whole."""

from games.core.errors import Refusal


class NoBook(Refusal):
    """There is no book at that place yet."""


class Damaged(Refusal):
    """Something stored cannot be read."""

    def __init__(self, cause: str) -> None:
        super().__init__(
            f"The book is damaged: {cause}. Nothing was changed. `audit` says what can still be "
            "read, and `restore` makes a new book from a backup."
        )
        self.cause = cause


class Newer(Refusal):
    def __init__(self, cause: str) -> None:
        super().__init__(
            f"A newer casekeeper wrote in this book: {cause}. Nothing was changed. "
            "Upgrade casekeeper to open it."
        )
        self.cause = cause


class Repeated(Refusal):
    """A command with this id is in the book already, so it was not done again."""

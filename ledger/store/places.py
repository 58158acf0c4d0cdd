"""Telling a file from a server's address, which may hold a password and is never repeated."""

import re

MEMORY = ":memory:"
# Wide on purpose: a mistyped URL that was taken for a path would be shown, password and all.
_ADDRESS = re.compile(
    r"""^\W*postgres[\w+]*(:|//)      # the scheme, or nearly
      | \w\w://                       # any other scheme
      | ^([^/\\]*:)?/*[^/\\]*:[^/\\]*@  # USER:PASSWORD@ with no scheme, or half of one
      | password\s*=""",
    re.IGNORECASE | re.VERBOSE,
)


def is_address(place: str) -> bool:
    return bool(_ADDRESS.search(place))


def without_passwords(message: str) -> str:
    """Hide any password in a message, such as one that quotes a mistyped command line."""
    message = re.sub(r"(:/+[^\s:/]*):\S*@", r"\1@", message)
    return re.sub(r"(?i)(password=)\S+", r"\1...", message)

"""Telling a file from a server's address, which may hold a password and is never repeated."""

import re

MEMORY = ":memory:"
# Wide on purpose: a mistyped URL that was taken for a path would be shown, password and all.
_ADDRESS = re.compile(r"^\W*postgres[\w+]*:|\w:/{2}|^[^/\\]*:/?[^/\\]*:.*@|password\s*=", re.I)
_LOGIN = re.compile(r"^[^/\\]*:[^/\\]*@|^postgres\w*//", re.I)


def is_address(place: str) -> bool:
    return bool(_ADDRESS.search(place) or _LOGIN.search(place))

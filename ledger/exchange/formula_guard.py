"""Keeping a spreadsheet from running a name as a formula."""

import re

# Some spreadsheets start a new cell at a semicolon, whatever the quotes around it. An apostrophe
# is guarded too, so that taking one off always gives the name back.
_CELL_START = "(^|;)"
_FORMULA = r"""(?=[\s"]*[-=+@－＝＋＠﹣﹦﹢﹫'])"""


def guarded(name: str) -> str:
    return re.sub(_CELL_START + _FORMULA, r"\1'", name)


def unguarded(cell: str) -> str:
    return re.sub(f"{_CELL_START}'{_FORMULA}", r"\1", cell) if "'" in cell else cell

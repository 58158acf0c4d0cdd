"""Windows' shells and the console hand over `*.csv` as it was typed."""

import glob
import os
import re
from collections.abc import Iterable

from games.core.errors import Refusal


def expanded(files: Iterable[str]) -> list[str]:
    found: list[str] = []
    for file in files:
        if os.path.exists(file) or not re.search(r"[*?]", file):
            found.append(file)
        elif matches := sorted(glob.glob(file.replace("[", "[[]"))):
            # Excel keeps a lock file beside each workbook that is open.
            found += (match for match in matches if not os.path.basename(match).startswith("~$"))
        else:
            raise Refusal(f"No file matches {file}. Check the folder and the ending.")
    return found

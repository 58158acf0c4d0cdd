"""The scripts, styles and pages in `static`, and the pages that are made whole from them."""

import re
from collections.abc import Iterator
from pathlib import Path

STATIC = Path(__file__).with_name("static")
# Named here because some systems' own tables call a script plain text, which no browser will run.
_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}


def served_files() -> dict[str, tuple[bytes, str]]:
    """Each file's contents and media type, by its name."""
    found = (file for file in STATIC.iterdir() if file.suffix in _TYPES)
    return {file.name: (file.read_bytes(), _TYPES[file.suffix]) for file in found}


def source(*names: str) -> str:
    return "".join((STATIC / name).read_text("utf-8") for name in names)


def bundle(module: str) -> str:
    """A module and all that it imports as one script, for a page that stands alone. They then
    share one scope, so their top-level names must differ."""

    def needs(name: str) -> Iterator[str]:
        for other in re.findall(r'(?m)^import .* from "\./(.+)";$', source(name)):
            yield from needs(other)
        yield name

    return re.sub(r"(?m)^(import .*\n|export )", "", source(*dict.fromkeys(needs(module))))


def checker_page() -> str:
    """The page with which a player checks an export, as one file that needs nothing else."""
    # It is given a whole book, so it may send nothing anywhere.
    policy = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'"
    head = (
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
        f"<style>\n{source('check.css')}</style>\n"
        f'<script type="module">\n{bundle("check.js")}</script>\n'
    )
    return re.sub(r"(?s)<link .*?</script>\n", lambda _: head, source("check.html"))

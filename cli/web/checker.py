"""The page with which a player checks an export, as one file that needs nothing else."""

import re
from importlib.resources import files


def checker_page() -> str:
    def read(name: str) -> str:
        return files("cli.web").joinpath("static", name).read_text("utf-8")

    script = "".join(map(read, ("sha256.js", "dom.js", "verify.js", "check.js")))
    script = re.sub(r"(?m)^import .*\n|^export ", "", script)
    # It is given a whole book, so it may send nothing anywhere.
    policy = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'"
    head = (
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
        f'<style>\n{read("check.css")}</style>\n<script type="module">\n{script}</script>\n'
    )
    return re.sub(r"(?s)<link .*?</script>\n", lambda _: head, read("check.html"))

"""The pages keep to what Safari has on iOS 16. The engines that the tests drive are newer."""

import re
from pathlib import Path

import pytest

STATIC = Path(__file__).parents[2] / "cli/web/static"
# Missing from iOS 16.0, or from any page that is served by plain http.
TOO_NEW = {
    ".js": r"""\(\?<[=!] | \b(Object|Map)\.groupBy | withResolvers | fromAsync | AbortSignal\.any
        | requestIdleCallback | checkVisibility | startViewTransition | showPopover
        | \.(union|intersection|difference|isSubsetOf)\( | URL\.(canParse|parse)
        | \.(keys|values|entries)\(\)\.(map|filter|find|some|every|toArray)\(
        | navigator\.(vibrate\(|(clipboard|wakeLock|userActivation)\.)
        | requestFullscreen | crypto\.(subtle|randomUUID)""",
    ".css": r"""color-mix\( | light-dark\( | @(property|scope|starting-style) | [{;]\s*& | \dr?lh\b
        | @media[^{]*[<>] | (?<!-webkit-)backdrop-filter | field-sizing
        | (?<!select:\s(?:none|text);\s)(?<!select:\sall;\s)(?<!-)user-select""",
}


@pytest.mark.parametrize("kind", TOO_NEW)
def test_nothing_is_too_new_for_an_iphone(kind):
    texts = {file.name: file.read_text("utf-8") for file in STATIC.glob(f"*{kind}")}
    found = {name: re.search(TOO_NEW[kind], text, re.VERBOSE) for name, text in texts.items()}
    assert texts and not {name: match[0] for name, match in found.items() if match}

import os
import subprocess
import sys
import time
from pathlib import Path

import pexpect
import pyte
import pytest

from ledger import Book

PROMPT = "casekeeper>"


class Terminal:
    """A program on a pseudo-terminal of 80 by 24."""

    def __init__(self, program, *arguments, env):
        self.child = pexpect.spawn(program, list(arguments), env=env, dimensions=(24, 80))
        self.child.delaybeforesend = None
        self.screen = pyte.Screen(80, 24)
        # The toolbar is drawn only on a terminal that says where its cursor is.
        self.screen.write_process_input = self.child.send
        self.stream = pyte.ByteStream(self.screen)

    @property
    def line(self):
        return self.screen.display[self.screen.cursor.y].rstrip()

    def type(self, keys, line="", shown=""):
        """Type, then wait until the cursor's line ends so and the screen shows these words."""
        self.child.send(keys)
        give_up = time.monotonic() + 60
        while True:
            try:
                self.stream.feed(self.child.read_nonblocking(65536, 0.05))
            except (pexpect.TIMEOUT, pexpect.EOF):
                text = "\n".join(self.screen.display)
                if self.line.endswith(line) and shown in text:
                    return
                assert time.monotonic() < give_up and self.child.isalive(), text


@pytest.fixture
def env(place, tmp_path):
    return os.environ | {
        "CASEKEEPER_BOOK": place,
        "XDG_STATE_HOME": str(tmp_path / "state"),
        "HISTFILE": str(tmp_path / "bash_history"),
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "TERM": "xterm",
        "LC_ALL": "C.UTF-8",
        "PS1": "$ ",
    }


@pytest.fixture
def terminal(env):
    opened = []

    def terminal(*arguments):
        opened.append(Terminal(*arguments, env=env))
        return opened[-1]

    yield terminal
    for each in opened:
        each.child.close(force=True)


def test_a_newcomer_is_led_through_a_first_night(terminal, place):
    console = terminal(sys.executable, "-m", "cli")
    console.type("", "look round)")
    console.type("Ann, Sam (host) and Åsa\r", "[0]")
    console.type("ten cents\r", "[0]", "not an amount of money")
    console.type("0,50 eur\r", "[100]")
    console.type("€20\r", "[credit]")
    console.type("cash\r", PROMPT, "Night 1 | Ann 40 | Sam (host) 40 | Åsa 40")

    console.type("buy\t", "buy-in")
    console.type("s\t", 'buy-in "Sam (host)"')
    console.type("10\r", PROMPT, "Ann 40 | Sam (host) 50 | Åsa 40")
    console.type("\x1b[A", '"Sam (host)" 10')
    console.type("\x03", PROMPT)
    console.type("give Anne Åsa 5\r", "Is it Ann? [y/N]")
    console.type("y\r", PROMPT, "Ann 35 | Sam (host) 50 | Åsa 45")
    console.type("buy-in Ann €1,250\r", "1250 or 1.25?")
    console.type("1250\r", PROMPT, "Ann 2,535 |")
    console.type("undo\r", PROMPT, "Ann 35 |")
    paste = "\x1b[200~player add Ann\nplayer add box\nbuy-in Ann\x1b[201~\r"
    console.type(paste, PROMPT, "Typed, but not done: buy-in Ann")

    console.type("cash-out Åsa 41\r", PROMPT, "Åsa is owed €20.50")
    console.type("night close\r", "Ann (35 booked):")
    console.type("35\r", "Sam (host) (50 booked):")
    console.type("\r", "[hold]", "4 chips (€2.00) short")
    console.type("Zed\r", "[hold]", "Nobody called 'Zed'")
    console.type("Ann\r", PROMPT, "No night is open")
    console.child.send("Quit\r")
    console.child.expect(pexpect.EOF)
    with Book(place) as book:
        assert book.settle().balances == {"Ann": 1950, "Sam (host)": 2000, "Åsa": 2050}


@pytest.mark.parametrize("keys", ["\r", "help\r", "\x04"])
def test_a_newcomer_who_only_looks_round_gets_no_book(terminal, place, keys):
    console = terminal(sys.executable, "-m", "cli")
    console.type("", "look round)")
    console.type(keys, PROMPT, "`night open NAME...`")
    assert not Path(place).exists()


def test_a_piped_console_runs_a_night_with_a_table_in_it(casekeeper):
    night = """
        night open Ann, O'Brien, "Lee, Jr." --chip $0.10
        casekeeper buy-in --all
        play femkort --real --rule ante=2
        winner Ann
        buy-in 50 o'brien
        quit
        Give "Lee, Jr." Ann $1 --note "side bet"  # a comment
        help pay
        night close --as-booked
        quit
        night open
    """
    assert "O'Brien pays Ann $0.20" in casekeeper("", night).out
    status = casekeeper("status --json").json
    results = {name: line["result"] for name, line in status["players"].items()}
    assert (status["night"], results) == (1, {"Ann": 14, "O'Brien": -2, "Lee, Jr.": -12})


def test_a_piped_console_goes_on_after_a_refusal_and_then_fails(casekeeper, night):
    ran = casekeeper("", 'buy-in Bne\nbuyin Ben\nbuy-in "Ben\nbuy-in Ben 5\n', code=1)
    for words in ("Did you mean Ben?", "Did you mean `buy-in`?", "not closed"):
        assert words in ran.err
    assert night.status().players["Ben"].stack == 105


def test_bash_completes_commands_and_awkward_names(terminal, night):
    night.add_players(["Sam (host)", "O'Brien"])
    bash = terminal("bash", "--norc", "--noprofile")
    bash.type('eval "$(casekeeper completion bash)"; echo $((6 * 7))\r', "$", "42")
    bash.type("casekeeper buy\t", "buy-in")
    bash.type("sa\t", r"Sam\ \(host\)")
    bash.type('"o\t', '''"O'Brien"''')
    bash.type("--ca\t", "--cash")
    bash.type("\r", "$", "O'Brien buys")
    assert night.box == 2000


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("pay Ann b", ["box", "Ben"]),
        ("night close --difference s", ["share"]),
        ("play fe", ["femkort"]),
    ],
)
def test_a_shell_is_offered_what_fits_the_place(env, night, line, offered):
    asking = {"COMP_WORDS": f"casekeeper {line}", "COMP_CWORD": str(len(line.split()))}
    env |= asking | {"_CASEKEEPER_COMPLETE": "bash_complete"}
    answer = subprocess.run(["casekeeper"], env=env, capture_output=True, text=True, check=True)
    assert answer.stdout.split() == [f"plain,{word}" for word in offered]


@pytest.mark.parametrize("length", [10_001, 10_002, 10_003, 2_500_000])
def test_no_part_of_an_overlong_piped_line_is_run(night, casekeeper, length):
    line = "buy-in Ann".ljust(length - 10) + "buy-in Ben"
    ran = casekeeper("", stdin=f"{line}\n{'buy-in Cy'.ljust(10_000)}\r\n", code=1)
    assert ran.err == "A command can have at most 10,000 characters.\n"
    assert [line.stack for line in night.status().players.values()] == [100, 100, 200]


@pytest.mark.parametrize(("junk", "many"), [('"2025-01-03,Ann,5\n\n', 100), ("\n", 100_000)])
def test_a_pipe_that_holds_no_commands_is_given_up(night, casekeeper, junk, many):
    ran = casekeeper("", stdin=f"buy-in Ann\n{junk * many}buy-in Ben\n", code=1)
    assert f"{many:,} lines in a row" in ran.err
    assert [line.stack for line in night.status().players.values()] == [200, 100, 100]


def test_no_part_of_an_overlong_line_is_played_at_a_table(night, casekeeper):
    line = "winner Ann".ljust(20_000) + "winner Ben"
    ran = casekeeper("play femkort --real", stdin=f"{line}\nwinner Cy\n", code=1)
    assert ran.err == "Line 1: A command can have at most 10,000 characters.\n"
    assert [hand.hand for hand in night.hands()] == [1]

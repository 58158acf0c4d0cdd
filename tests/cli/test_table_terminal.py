import os
import signal
import sys
import time
from contextlib import closing

import pexpect
import pyte
import pytest

from cli.web.keys import Keys
from games.core.cards import show


class Screen:
    """casekeeper on a pseudo-terminal of 80 by 24."""

    def __init__(self, place, line, **environment):
        env = os.environ | {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1", "PYTHONUTF8": "1"}
        arguments = ["-m", "cli", "--book", place, *line.split()]
        self.child = pexpect.spawn(
            sys.executable, arguments, env=env | environment, dimensions=(24, 80)
        )
        self.screen = pyte.HistoryScreen(80, 24)
        self.stream = pyte.ByteStream(self.screen)
        self.raw = b""

    @property
    def text(self):
        return "\n".join(self.screen.display)

    def wait(self, words):
        give_up = time.monotonic() + 60
        while True:
            try:
                self.raw += (read := self.child.read_nonblocking(65536, 0.05))
                self.stream.feed(read)
            except (pexpect.TIMEOUT, pexpect.EOF):
                if words in self.text:
                    return self.text
                assert time.monotonic() < give_up and self.child.isalive(), self.text

    def type(self, keys, words):
        self.child.send(keys)
        return self.wait(words)


@pytest.fixture
def terminal(place):
    opened = []

    def terminal(line, **environment):
        opened.append(Screen(place, line, **environment))
        return opened[-1]

    yield terminal
    for each in opened:
        each.child.close(force=True)


def hand(book, seat):
    return book.tables()[0].look().view(seat).hand(seat)


def test_a_hand_is_gone_before_the_next_shows_and_a_kill_loses_nothing(night, terminal):
    screen = terminal("play femkort --dealer Cy --seed 1 --pace 0")
    screen.wait("Pass the screen to Ann")
    ann, ben = hand(night, 0), hand(night, 1)
    screen.type("play \t", "▸ play")
    assert not any(show(card).encode() in screen.raw or card in screen.text for card in ann)
    text = screen.type("\x15\r", "Ann's hand")
    assert all(show(card) in text for card in ann)
    assert screen.raw.index(b"\x1b[?1049h") < screen.raw.index(b"Ann's hand")

    text = screen.type(f"{ann[0]}\r", "Pass the screen to Ben")
    assert not any(show(card) in text for card in ann[1:] + ben)
    text = screen.type("\r", "Ben's hand")
    assert not any(show(card) in text for card in ann[1:])
    assert not screen.screen.history.top

    screen.child.kill(signal.SIGKILL)
    again = terminal("play --pace 0")
    assert f"Ann leads the {show(ann[0])}" in again.wait("Pass the screen to Ben")
    again.type("\x03", "`play --table 1` resumes it")
    assert again.child.wait() == 0


def test_no_typed_line_is_lost(night, terminal):
    screen = terminal("play femkort --real --deals 4")
    screen.wait("Cy deals next")
    screen.type("help\r", "Enter goes back")
    screen.type("Ann\r", "Ann takes 3")
    screen.type("\x1b[200~Ben\nZed\nw c\x1b[201~\r", "Typed, but not done: w c")
    screen.type("\x1b[200~Ben\nBen\nw a\x1b[201~\r", "Stopped after 4 deals")
    assert "Typed, but not done: w a" in screen.text
    assert [player.stack for player in night.status().players.values()] == [99, 105, 96]


def test_the_screen_follows_other_writers_and_takes_commands_in_ascii(night, terminal):
    screen = terminal("play femkort --real", CASEKEEPER_ASCII="1", NO_COLOR="1")
    screen.wait("Cy deals next; everyone antes 1.")
    night.tables()[0].play("5H")
    screen.wait("Ann leads the 5H")
    screen.type("buy-in Ben 20\r", "Ben to play")
    assert "119 chips" in screen.wait("Ben buys 20 chips")
    screen.type("win\tA\x15winner A\t", "winner Ann")
    screen.type("\r", "Ann takes 3 chips")
    assert screen.raw.isascii()
    assert "Next deal >" in screen.type(f"winner {'Z' * 90}\r", "Nobody called")


def test_a_computer_partner_answers_a_signal_that_is_never_recorded(night, terminal):
    night.add_players(["Dee"])
    night.buy_in("Dee")
    screen = terminal("play kemps Ann --bot Ben --bot Cy --bot Dee --seed 1 --pace 0")
    sign = screen.wait("Your team's signal").partition("signal: ")[2].partition(" ·")[0]
    screen.type("signal\r", "Enter deals")
    assert any(call in night.replay(1).file for call in ("Cy: kemps", ": cut"))
    assert sign not in str(list(night.log()))


def test_replay_steps_forward_and_back(night, terminal):
    table = night.open_table("femkort", real=True)
    for line in ("5H", "6H", "7H", "winner Cy"):
        table.play(line)
    screen = terminal("replay 1")
    screen.wait("Step 0 of 4")
    assert "Ben plays the 6♥" in screen.type("\x1b[C\x1b[C", "Step 2 of 4")
    assert "Ben plays" not in screen.type("\x1b[D", "Step 1 of 4")
    screen.type("q", "Result: Ann -1, Ben -1, Cy +2")


def test_a_served_table_shows_only_the_hands_that_have_no_phone(night, terminal):
    night.open_table("femkort", dealer="Cy").deal()
    with closing(Keys(night.name)) as keys:
        assert keys.hold()
        keys.take("Ben")
        screen = terminal("play")
        screen.wait("Pass the screen to Ann")
        screen.type("show Ben\r", "on a phone")
        assert show(hand(night, 0)[0]) in screen.type("\r", "Ann's hand")
        assert not [card for card in hand(night, 1) if show(card).encode() in screen.raw]
        screen.type("serve --revoke Ben\r", "seat is free")

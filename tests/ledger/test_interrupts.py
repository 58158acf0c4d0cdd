"""Ctrl-C, wherever it falls."""

import gc
import subprocess
import sys
from itertools import count

import pytest

from ledger import Book

WATCHED = "contextlib.py", "store.py", "interrupts.py", "sqlite.py", "postgres.py"


def interrupt(work, nth):
    """Raise Ctrl-C at the nth call in the store's machinery. Gives the exception, which keeps its
    frames alive as a Python prompt or a logger would."""
    calls = count()

    def profile(frame, event, _):
        code = frame.f_code
        # A signal is not handled on the way into a generator that is being thrown into.
        watched = event == "call" and code.co_filename.endswith(WATCHED) and not frame.f_lasti > 20
        if watched and next(calls) == nth:
            raise KeyboardInterrupt

    try:
        # A finalizer of some earlier book's would swallow the Ctrl-C.
        gc.disable()
        sys.setprofile(profile)
        work()
    except KeyboardInterrupt as error:
        return error
    finally:
        sys.setprofile(None)
        gc.enable()
    return None


@pytest.mark.both_stores
@pytest.mark.sweep("sqlite")
def test_ctrl_c_anywhere_leaves_no_transaction_open(night, place):
    def work():
        with night.transaction():
            night.give("Ann", "Ben", 1)
            night.give("Ben", "Ann", 1)

    night.buy_in(["Ann", "Ben"], 900)
    with Book(place) as other:
        for nth in count():
            if not (kept := interrupt(work, nth)):
                break
            night.buy_in("Cy", 1)
            stacks = [line.stack for line in other.status().players.values()]
            assert stacks == [1000, 1000, 101 + nth], kept.__traceback__
            assert night.status() == other.status()
    assert nth > 50


def test_ctrl_c_during_start_up_is_a_plain_message():
    script = """
import runpy, sys
class Interrupting:
    def find_spec(self, name, *_):
        if name == "click":
            raise KeyboardInterrupt
sys.meta_path.insert(0, Interrupting())
runpy.run_module("cli", run_name="__main__")
"""
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (ran.returncode, ran.stderr) == (1, "Stopped. All that was confirmed is saved.\n")

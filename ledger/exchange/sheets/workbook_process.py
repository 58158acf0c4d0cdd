"""Workbooks are read in a process of their own. A small or damaged file can make the reader ask
for any amount of memory, and when it gets none it ends its process without an exception."""

import os
import pickle
import subprocess
import sys
from contextlib import suppress

from games.core.errors import Refusal
from ledger.exchange.sheets.sheet import Sheet
from ledger.exchange.sheets.workbooks import read_workbook

MOST_MEMORY = 600_000_000
MOST_SECONDS = 4


class WorkbookReader:
    """Reads all the workbooks of one command. The process starts with the first."""

    def __init__(self) -> None:
        self.process: subprocess.Popen[bytes] | None = None

    def read(self, file: str, data: bytes) -> list[Sheet]:
        self.process = self.process or subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
        )
        assert self.process.stdin and self.process.stdout
        try:
            pickle.dump((file, data), self.process.stdin)
            self.process.stdin.flush()
            answer: list[Sheet] | Refusal = pickle.load(self.process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            raise Refusal(
                f"{file} is damaged, or too large to open. Save it as CSV, or import fewer "
                "workbooks at once."
            ) from None
        if isinstance(answer, Refusal):
            raise answer
        return answer

    def close(self) -> None:
        if self.process:
            with suppress(OSError), self.process:
                self.process.kill()


def _confine() -> None:
    """Limit this process's memory and time, as far as the system allows. Stricter limits stay."""
    if sys.platform == "win32":
        import ctypes
        import struct

        # A job's extended limits: flag 2 is for a process's time, and 0x100 for its memory.
        limits = struct.pack(
            "qqINNINII6QNNNN", MOST_SECONDS * 10**7, 0, 0x102, *[0] * 12, MOST_MEMORY, 0, 0, 0
        )
        kernel = ctypes.WinDLL("kernel32")
        job = ctypes.c_void_p(kernel.CreateJobObjectW(None, None))
        if kernel.SetInformationJobObject(job, 9, limits, len(limits)):
            kernel.AssignProcessToJobObject(job, ctypes.c_void_p(-1))
    else:
        from resource import RLIMIT_AS, RLIMIT_CORE, RLIMIT_CPU, setrlimit

        for kind, most in ((RLIMIT_AS, MOST_MEMORY), (RLIMIT_CPU, MOST_SECONDS), (RLIMIT_CORE, 0)):
            with suppress(ValueError, OSError):
                setrlimit(kind, (most, most))


def _work() -> None:
    _confine()
    while True:
        answer: list[Sheet] | Refusal
        try:
            answer = read_workbook(*pickle.load(sys.stdin.buffer))
        except Refusal as refusal:
            answer = refusal
        sys.stdout.buffer.write(pickle.dumps(answer))
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    _work()

"""The way in: scripts/setup finds a Python, and scripts/prepare.py looks after .venv."""

import os
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPTS = Path(__file__).parents[1] / "scripts"
pytestmark = pytest.mark.skipif(os.name == "nt", reason="It runs shell scripts.")


@pytest.fixture
def clone(tmp_path):
    (tmp_path / "scripts").mkdir()
    shutil.copy(SCRIPTS / "prepare.py", tmp_path / "scripts")
    # Kept from the Pythons of whoever runs the tests.
    setup = (SCRIPTS / "setup").read_text().replace("/usr/local", str(tmp_path))
    (tmp_path / "scripts/setup").write_text(setup)
    return tmp_path


@pytest.mark.parametrize(
    ("others", "said"),
    [
        ({"python3.12": 'echo "3.12 $*"'}, "3.12 -I scripts/prepare.py run"),
        ({"uv": '[ "$2" = install ] || echo fetched', "fetched": 'echo "uv $*"'}, "uv -I scripts/"),
        ({}, "casekeeper needs Python 3.11 or later. Install it from https://www.python.org"),
    ],
)
def test_a_mac_with_an_old_python_is_shown_the_way(clone, others, said):
    (programs := clone / "path").mkdir()
    common = {"python3": "exit 1", "uname": "echo Darwin", "dirname": "echo scripts"}
    for name, script in (common | others).items():
        (programs / name).write_text(f"#!/bin/sh\n{script}\n")
        (programs / name).chmod(0o755)
    env = {"PATH": str(programs), "HOMEBREW_PREFIX": str(clone)}
    ran = subprocess.run(["/bin/sh", "scripts/setup"], cwd=clone, env=env, capture_output=True)
    (line,) = (ran.stdout + ran.stderr).decode().splitlines()
    assert line.startswith(said) and ran.returncode == (not others)
    assert not (clone / ".venv").exists()


@pytest.mark.parametrize("harm", ["none", "package", "python", "moved"])
def test_a_broken_venv_is_noticed(clone, harm):
    prepare = runpy.run_path(str(clone / "scripts/prepare.py"))
    venv, version = clone / ".venv", "python{}.{}".format(*sys.version_info)
    (packages := venv / "lib" / version / "site-packages").joinpath("a.dist-info").mkdir(
        parents=True
    )
    (packages / "a.dist-info/RECORD").write_text("a.py,,\n")
    (packages / "a.py").touch()
    (venv / "bin").mkdir()
    (venv / "bin/python").symlink_to(shutil.which("true"))
    stamp = prepare["wanted"]() + "\n".join(prepare["installed"]())
    (venv / ".ready-run").write_text("/elsewhere" * (harm == "moved") + stamp)
    if lost := {"package": packages / "a.py", "python": venv / "bin/python"}.get(harm):
        lost.unlink()
    assert prepare["is_ready"]("run") == prepare["is_sound"]() == (harm == "none")
    assert not prepare["is_ready"]("dev")

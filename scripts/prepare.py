"""Bring .venv in line with requirements.lock, and make it anew if it is broken.

    prepare.py run|dev          `dev` adds what the tests and checks need
    prepare.py run|dev ready    only say by the exit code whether there is anything to do

scripts/setup and scripts/setup.cmd find the Python that runs this. Every command waits for `ready`,
so it imports next to nothing.
"""

import os
import sys

ROOT = os.path.dirname(os.path.dirname(os.path.realpath(__file__)))
VENV = os.path.join(ROOT, ".venv")
PROGRAMS = os.path.join(VENV, "Scripts" if os.name == "nt" else "bin")
PYTHON = os.path.join(PROGRAMS, "python.exe" if os.name == "nt" else "python")


def read(*path):
    try:
        with open(os.path.join(*path), encoding="utf-8") as file:
            return file.read()
    except (OSError, ValueError):
        return ""


def package_folders():
    if os.name == "nt":
        return [os.path.join(VENV, "Lib", "site-packages")]
    versions = os.listdir(os.path.join(VENV, "lib"))
    return [os.path.join(VENV, "lib", version, "site-packages") for version in versions]


def wanted():
    """What a set-up depends on, beginning with where it is made."""
    return "\n".join([ROOT, read(ROOT, "pyproject.toml"), read(ROOT, "requirements.lock"), ""])


def installed():
    folders = filter(os.path.isdir, [PROGRAMS, *package_folders()])
    return {name for folder in folders for name in os.listdir(folder)} - {"__pycache__"}


def is_ready(kind):
    """Asked of .venv's own Python, which may have become another version since."""
    version = "python{}.{}".format(*sys.version_info)
    if os.name != "nt" and not os.path.isdir(os.path.join(VENV, "lib", version)):
        return False
    stamps = read(VENV, f".ready-{kind}"), read(VENV, ".ready-dev")
    lists = [stamp.removeprefix(wanted()) for stamp in stamps if stamp.startswith(wanted())]
    return any(names and set(names.splitlines()) <= installed() for names in lists)


def runs(*command, quietly=False):
    import subprocess

    out = subprocess.DEVNULL if quietly else sys.stderr
    try:
        return not subprocess.call(
            command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=out, stderr=out
        )
    except OSError:
        return False


def is_sound():
    """Whether pip can finish the job. It trusts its records, so a lost file would stay lost."""
    import csv
    from pathlib import Path

    made_in = {read(stamp).partition("\n")[0] for stamp in Path(VENV).glob(".ready-*")}
    check = "import sys, pip; sys.exit(sys.version_info < (3, 11))"
    if made_in - {ROOT} or not runs(PYTHON, "-I", "-c", check, quietly=True):
        return False
    packages = [each for folder in package_folders() for each in Path(folder).glob("*.dist-info")]
    return all((package / "RECORD").exists() for package in packages) and all(
        name.endswith(".pyc") or (package.parent / name).exists()
        for package in packages
        for name, *_ in filter(None, csv.reader(read(package, "RECORD").splitlines()))
    )


def prepare(kind):
    print(f"Setting up casekeeper in {VENV} ...", file=sys.stderr, flush=True)
    if not is_sound():
        if os.path.islink(VENV) or os.path.isfile(VENV):
            os.remove(VENV)
        if not runs(sys.executable, "-I", "-m", "venv", "--clear", VENV):
            sys.exit(f"Cannot make {VENV}. Close any casekeeper that is running, and try again.")
    pins = "--requirement" if kind == "dev" else "--constraint"
    pip = PYTHON, "-I", "-m", "pip", "install", "--quiet", "--disable-pip-version-check"
    if not runs(*pip, pins, "requirements.lock", "--editable", "."):
        sys.exit("Set-up needs the internet, and failed as shown above. It is safe to try again.")
    # The driver is not built for every computer, and few hosts need it.
    if not runs(*pip, pins, "requirements.lock", "psycopg[binary,pool]", quietly=True):
        print("PostgreSQL's driver could not be installed. All else works.", file=sys.stderr)
    with open(os.path.join(VENV, f".ready-{kind}"), "w", encoding="utf-8") as stamp:
        stamp.write(wanted() + "\n".join(sorted(installed())))


if __name__ == "__main__":
    if sys.argv[2:] == ["ready"]:
        sys.exit(not is_ready(sys.argv[1]))
    try:
        prepare(sys.argv[1])
    except KeyboardInterrupt:
        sys.exit("Set-up was stopped. It is safe to try again.")

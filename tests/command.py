"""Running the command line in a test: in this process where that will do, and as a real one where it will not."""

import io
import os
import shlex
import subprocess
import sys
from contextlib import chdir, redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple

from perceptron.cli import main

TABLE = "width,length,kind\n1.5,4,moth\n2,6,moth\n5,1,bee\n6,2.5,bee\n"


class Ran(NamedTuple):
    status: int
    out: str
    err: str


def run(folder: Path, line: str) -> Ran:
    with chdir(folder), redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
        status = main(shlex.split(line))
    return Ran(status, out.getvalue(), err.getvalue())


def start(folder: Path, line: str, *, first: str = "", env: dict | None = None, **streams) -> subprocess.Popen:
    """`first` is code to run in the new process before the command."""
    code = f"import sys\nfrom perceptron.cli import main\n{first}\nsys.exit(main())"
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
    command = [sys.executable, "-c", code, *shlex.split(line)]
    environment = {**os.environ, "PYTHONUNBUFFERED": "", "PYTHONIOENCODING": "utf-8", **(env or {})}
    return subprocess.Popen(command, cwd=folder, env=environment, encoding="utf-8", **streams)


def finish(process: subprocess.Popen, stdin: str | None = None) -> Ran:
    try:
        out, err = process.communicate(stdin, timeout=120)
    finally:
        process.kill()
    return Ran(process.returncode, out, err)


def names_in(folder: Path) -> list[str]:
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())

"""A command as a whole process in an empty folder: its time, its memory and the film that it wrote."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event, Thread
from typing import NamedTuple

import av

HERE = Path(__file__).resolve().parent
OURS = str(Path(sys.executable).with_name("perceptron"))


class Run(NamedTuple):
    seconds: float
    megabytes: float
    printed: str
    film: float

    @property
    def pace(self) -> float:
        """Seconds for each second of film."""
        return self.seconds / self.film


def timed(*command: object, keep: Path | None = None, **environment: object) -> Run:
    """The command names its film "film". Unless it is told of another, its cache starts empty."""
    with TemporaryDirectory() as folder:
        own = {"PYTHONPATH": HERE, "PERCEPTRON_CACHE": Path(folder, "cache"), **environment}
        variables = os.environ | {name: str(value) for name, value in own.items()}
        start = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, command)), cwd=folder, env=variables, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        )
        peaks, done = {}, Event()
        (watcher := Thread(target=watch_memory, args=(process.pid, peaks, done), daemon=True)).start()
        printed = process.communicate()[0].decode()
        seconds = time.perf_counter() - start
        done.set()
        watcher.join()
        if process.returncode:
            sys.exit(f"{command} failed:\n{printed}")
        films = [path for path in Path(folder).rglob("film*") if path.suffix in (".mp4", ".gif")]
        run = Run(seconds, sum(peaks.values()), printed, sum(map(length, films)))
        if keep:
            keep.write_bytes(films[0].read_bytes())
        return run


def watch_memory(pid: int, peaks: dict[int, float], done: Event) -> None:
    """Notes the peak of the process and of each one under it, in megabytes. Only Linux tells."""
    while not done.wait(0.1):
        family = [pid]
        for member in family:
            with suppress(OSError, IndexError):
                kibibytes = Path(f"/proc/{member}/status").read_text().split("VmHWM:")[1].split()[0]
                peaks[member] = int(kibibytes) * 1024 / 1e6
                for children in Path(f"/proc/{member}/task").glob("*/children"):
                    family += map(int, children.read_text().split())


def length(path: Path) -> float:
    with av.open(path) as file:
        return file.duration / 1e6

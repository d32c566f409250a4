"""Us and our peers in turn, as whole processes in empty folders. Prints median ratios with their spread.

python benchmarks/run.py [--rounds 3] [--seed N] [--only mp4,gif,lesson,start,trainer,scale]
"""

import argparse
import compileall
import logging
import os
import random
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

import av
import numpy as np

import perceptron

HERE = Path(__file__).resolve().parent
PYTHON, OURS = sys.executable, str(Path(sys.executable).with_name("perceptron"))
MANIM = [PYTHON, "-m", "manim", "--progress_bar", "none", "-v", "ERROR", str(HERE / "manim_idiomatic.py"), "Peer"]


class Run(NamedTuple):
    seconds: float
    megabytes: float
    printed: str
    film: float

    @property
    def pace(self) -> float:
        """Seconds for each second of film."""
        return self.seconds / self.film


class Measure(NamedTuple):
    """More is better if the aim is above the must."""

    name: str
    must: float
    aim: float
    unit: str = "x"


Results = Iterator[tuple[Measure, float]]


def timed(*command: object, **environment: object) -> Run:
    with TemporaryDirectory() as folder:
        variables = os.environ | {name: str(value) for name, value in environment.items()} | {"PYTHONPATH": str(HERE)}
        start = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, command)), cwd=folder, env=variables, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        )
        printed = process.stdout.read().decode()
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if status:
            sys.exit(f"{command} failed:\n{printed}")
        return Run(seconds, usage.ru_maxrss * 1024 / 1e6, printed, sum(map(length, Path(folder).rglob("film.*"))))


def length(path: Path) -> float:
    with av.open(path) as file:
        return file.duration / 1e6


def insects(rng: random.Random, folder: Path) -> Path:
    """A run from a fresh seed. One that is over in a few steps would time the start-up and little else."""
    while len((trace := perceptron.train(seed=rng.randrange(10**6))).updates) < 8:
        pass
    trace.save(path := folder / "insects.json")
    return path


def crowd(rng: random.Random, folder: Path) -> Path:
    labels = np.arange(10_000) % 2 * 2 - 1
    points = np.random.default_rng(rng.randrange(10**6)).normal(size=(10_000, 2)) + labels[:, None] * (1, 0.8) + 4
    np.savetxt(
        path := folder / "crowd.csv", np.column_stack([points, labels]), "%.5g", ",", header="a,b,c", comments=""
    )
    return path


def mp4(rng: random.Random, folder: Path) -> Results:
    ours = timed(OURS, "render", trace := insects(rng, folder), "-o", "film.mp4")
    manim = timed(*MANIM, "-qh", "-o", "film", SECONDS_OF_FILM=ours.film)
    yield Measure("1080p60 MP4, faster than the Manim peer", 5, 10), manim.pace / ours.pace
    tuned = timed(PYTHON, HERE / "matplotlib_peer.py", "tuned", "film.mp4", SECONDS_OF_FILM=ours.film)
    yield Measure("1080p60 MP4, faster than tuned Matplotlib", 3, 6), tuned.pace / ours.pace
    timed(PYTHON, HERE / "x264_alone.py", "prepare", trace, folder / "frames")
    alone = timed(PYTHON, HERE / "x264_alone.py", "encode", folder / "frames", "film.mp4")
    yield Measure("1080p60 MP4, time against x264 alone", 2.5, 1.5), ours.pace / alone.pace


def gif(rng: random.Random, folder: Path) -> Results:
    ours = timed(OURS, "render", insects(rng, folder), "-o", "film.gif")
    manim = timed(*MANIM, "--format", "gif", "-r", "800,450", "--fps", 25, "-o", "film", SECONDS_OF_FILM=ours.film)
    yield Measure("Default GIF, faster than the Manim peer", 6, 12), manim.pace / ours.pace


def lesson(rng: random.Random, folder: Path) -> Results:
    ours = timed(OURS, "render", insects(rng, folder), "--scene", "explainer", "-o", "film.mp4")
    yield Measure("Explainer at 1080p60, faster than its own length", 2.5, 5), 1 / ours.pace
    yield Measure("Peak memory of that render", 600, 350, " MB"), ours.megabytes


def start(rng: random.Random, folder: Path) -> Results:
    trace = insects(rng, folder)
    commands = {"--help": [], "show": [trace], "train": ["--seed", rng.randrange(10**6), "-o", "run.json"]}
    for _ in range(3):
        still = timed(OURS, "render", trace, "--at", rng.randint(1, 8), "-o", "still.png")
        yield Measure("One still, time against import manim", 2, 1.3), still.seconds / importing("manim")
        for name, arguments in commands.items():
            ours = timed(OURS, name, *arguments)
            yield Measure(f"{name}, time against import numpy", 2.5, 1.5), ours.seconds / importing("numpy")


def importing(module: str) -> float:
    return timed(PYTHON, "-c", f"import {module}").seconds


def trainer(rng: random.Random, folder: Path) -> Results:
    table, seed = crowd(rng, folder), rng.randrange(10**6)
    ours, article = (
        float(timed(PYTHON, HERE / "trainers.py", who, table, seed).printed.split()[-1]) for who in ("ours", "article")
    )
    yield Measure("Trainer on 10,000 points, faster than the article's loop", 200, 1000), article / ours


def scale(rng: random.Random, folder: Path) -> Results:
    perceptron.train(crowd(rng, folder), seed=rng.randrange(10**6)).save(points := folder / "points.json")
    perceptron.train("xor", seed=rng.randrange(10**6), max_steps=50_000).save(steps := folder / "steps.json")
    small, *large = (
        timed(OURS, "render", one, "--duration", 30, "-o", "film.mp4") for one in (insects(rng, folder), points, steps)
    )
    for name, run in zip(("10,000 points", "50,000 steps"), large, strict=True):
        yield Measure(f"30 s film of {name}, time against the insects", 2, 1.3), run.seconds / small.seconds


GROUPS: dict[str, Callable[[random.Random, Path], Results]] = {
    group.__name__: group for group in (mp4, gif, lesson, start, trainer, scale)
}


def row(measure: Measure, values: list[float]) -> str:
    middle, sign = median(values), 1 if measure.aim > measure.must else -1
    verdict = (
        "aim met"
        if sign * middle >= sign * measure.aim
        else "must met"
        if sign * middle >= sign * measure.must
        else "MISSED"
    )
    low, middle, high = (
        f"{value:,.0f}" if value >= 100 else f"{value:.3g}" for value in (min(values), middle, max(values))
    )
    targets = " | ".join(f"{target:,g}{measure.unit}" for target in (measure.must, measure.aim))
    return f"| {measure.name} | {middle}{measure.unit} | {low}–{high} | {targets} | {verdict} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    parser.add_argument("--only", default=",".join(GROUPS))
    options = parser.parse_args()
    # As installing does. Otherwise PYTHONDONTWRITEBYTECODE would have us compiled anew in each process, and no peer.
    for package in ("perceptron", "scenes"):
        compileall.compile_dir(HERE.parent / package, quiet=1)
    logging.getLogger("perceptron").setLevel(logging.ERROR)
    print(f"Seed {options.seed}, {options.rounds} rounds, {os.cpu_count()} cores.\n")
    print("| Measure | Median | Range | Must | Aim | |\n|---|---|---|---|---|---|", flush=True)
    for name in options.only.split(","):
        found, rng = defaultdict(list), random.Random(f"{name} {options.seed}")
        for _ in range(options.rounds):
            with TemporaryDirectory() as folder:
                for measure, value in GROUPS[name](rng, Path(folder)):
                    found[measure].append(value)
        print("\n".join(row(*entry) for entry in found.items()), flush=True)


if __name__ == "__main__":
    main()

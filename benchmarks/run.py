"""Us and our peers in turn, as whole processes in empty folders. Prints medians with their spread.

python benchmarks/run.py [--rounds 3] [--seed N] [--only training,lesson,explainer:1] [--video 320x180@5]

Each name in --only is a group of rows, and may have its own number of rounds after a colon. Stock Manim takes
minutes for each round of training, explainer, lecture and peers. --video is for trying the benchmark itself.
The group "expect" runs once, last, and prints two tables of its own. One round of everything is --rounds 1.
"""

import argparse
import compileall
import logging
import os
import random
import re
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

from expect import tables
from inputs import crowd
from quality import decibels
from timing import HERE, OURS, Run, timed

import perceptron
from perceptron.export.targets import Target
from perceptron.film.options import choose
from perceptron.film.plan import Pace
from perceptron.film.request import RenderRequest

PYTHON = sys.executable
MANIM = [PYTHON, "-m", "manim", "--progress_bar", "none", "-v", "ERROR", "-o", "film"]
GIF = Target((800, 450), 25)


class Measure(NamedTuple):
    """More is better if the aim is above the must. With neither, it is only a figure to know."""

    name: str
    must: float | None = None
    aim: float | None = None
    unit: str = "x"


class Round(NamedTuple):
    rng: random.Random
    folder: Path
    video: Target

    def ours(self, *arguments: object, **settings: object) -> Run:
        size = "x".join(map(str, self.video.size))
        return timed(OURS, "render", *arguments, "--size", size, "--fps", self.video.fps, "-o", "film.mp4", **settings)


Results = Iterator[tuple[Measure, float]]


def manim(file: str, scene: str, target: Target, *arguments: object, **settings: object) -> Run:
    frames = "-r", ",".join(map(str, target.size)), "--fps", target.fps
    return timed(*MANIM, HERE / file, scene, *frames, *arguments, **settings)


def stock(scene: str, trace: Path, ours: Run, target: Target, *arguments: object, keep: Path | None = None) -> Run:
    run = manim("same_scene.py", scene, target, "--disable_caching", *arguments, keep=keep, TRACE=trace)
    if abs(run.film - ours.film) > 0.02 * ours.film:
        sys.exit(f"{scene} is not the same film: it lasts {run.film} s under Manim, and {ours.film} s under us.")
    return run


def insects(one: Round, **options: object) -> Path:
    """A run from a fresh seed. One that is over in a few steps would time the start-up and little else."""
    while len((trace := perceptron.train(seed=one.rng.randrange(10**6), **options)).updates) < 8:
        pass
    trace.save(path := one.folder / "insects.json")
    return path


def against_stock(name: str, must: float, aim: float, ours: Run, theirs: Run) -> Results:
    yield Measure(f"{name}, faster than stock Manim on the same scene", must, aim), theirs.seconds / ours.seconds
    yield Measure(f"{name}, our time", unit=" s"), ours.seconds
    yield Measure(f"{name}, stock Manim's time", unit=" s"), theirs.seconds
    yield Measure(f"{name}, the film's length", unit=" s"), ours.film


def same_video(one: Round, scene: str, trace: Path, must: float, aim: float) -> Results:
    """Our MP4 and stock Manim's: their times, and how near each is to the lossless frames."""
    name, files = scene.title(), {"ours": one.folder / "ours.mp4", "stock": one.folder / "stock.mp4"}
    ours = one.ours(trace, "--scene", scene, "--no-cache", keep=files["ours"])
    yield from against_stock(name, must, aim, ours, stock(name, trace, ours, one.video, keep=files["stock"]))
    yield Measure(f"{name}, peak memory of all processes together", 700, 400, " MB"), ours.megabytes
    film = RenderRequest([perceptron.load(trace)], choose({"scene": scene})).film(one.video.size, Pace())
    # Manim's file is untagged BT.601.
    found = decibels(film, one.video, files["ours"], "ITU709"), decibels(film, one.video, files["stock"], "ITU601")
    for plane, our, their in zip("YUV", *found, strict=True):
        yield Measure(f"Its PSNR in {plane}", unit=" dB"), our
        yield Measure(f"Its PSNR in {plane}, above stock Manim's", -1, 0, " dB"), our - their
    sizes = [path.stat().st_size for path in files.values()]
    yield Measure("Its size", unit=" MB"), sizes[0] / 1e6
    yield Measure("Its size against stock Manim's", 1, 0.9), sizes[0] / sizes[1]


def training(one: Round) -> Results:
    return same_video(one, "training", insects(one), 9, 20)


def explainer(one: Round) -> Results:
    return same_video(one, "explainer", insects(one), 6, 15)


def lecture(one: Round) -> Results:
    trace = insects(one, rule="rosenblatt", order="random", start="0,0,0", learning_rate=1)
    return same_video(one, "lecture", trace, 6, 15)


def gif(one: Round) -> Results:
    ours = timed(OURS, "render", trace := insects(one), "--no-cache", "-o", "film.gif")
    yield from against_stock("Default GIF", 10, 20, ours, stock("Loop", trace, ours, GIF, "--format", "gif"))


def lesson(one: Round) -> Results:
    source, cache = (insects(one), "--scene", "explainer"), one.folder / "cache"
    first = one.ours(*source, PERCEPTRON_CACHE=cache)
    yield Measure("Explainer, faster than its own length", 3, 6), 1 / first.pace
    yield Measure("Peak memory of that render, all processes together", 700, 400, " MB"), first.megabytes
    timed(OURS, "render", *source, "-o", script := one.folder / "script.toml")
    text = script.read_text("utf-8")
    # What an edit costs depends on its beat, so several are tried, each alone.
    for caption in one.rng.sample(list(re.finditer(r'^caption = "(?=[^"])', text, re.MULTILINE)), 5):
        script.write_text(f"{text[: caption.end()]}Now look closely. {text[caption.end() :]}", "utf-8")
        again = one.ours(*source, "--script", script, PERCEPTRON_CACHE=cache)
        name = "Explainer again after one caption is reworded and lengthened"
        yield Measure(f"{name}, faster than the first", 8, 20), first.seconds / again.seconds
        yield Measure(f"{name}, our time", unit=" s"), again.seconds


def peers(one: Round) -> Results:
    ours, (width, height) = one.ours(trace := insects(one), "--no-cache"), one.video.size
    film = {"SECONDS_OF_FILM": ours.film, "SIZE": f"{width}x{height}", "FPS": one.video.fps}
    usual = manim("manim_idiomatic.py", "Peer", one.video, **film)
    yield Measure("Training, faster than the Manim peer", 5, 10), usual.pace / ours.pace
    tuned = timed(PYTHON, HERE / "matplotlib_peer.py", "tuned", "film.mp4", **film)
    yield Measure("Training, faster than tuned Matplotlib", 3, 6), tuned.pace / ours.pace
    timed(PYTHON, HERE / "x264_alone.py", "prepare", trace, one.folder / "frames", width, height, one.video.fps)
    alone = timed(PYTHON, HERE / "x264_alone.py", "encode", one.folder / "frames", "film.mp4")
    yield Measure("Training, time against x264 alone", 2.5, 1.5), ours.pace / alone.pace
    ours = timed(OURS, "render", trace, "--no-cache", "-o", "film.gif")
    usual = manim("manim_idiomatic.py", "Peer", GIF, "--format", "gif", SECONDS_OF_FILM=ours.film)
    yield Measure("Default GIF, faster than the Manim peer", 6, 12), usual.pace / ours.pace


def start(one: Round) -> Results:
    rng, trace = one.rng, insects(one)
    commands = {"--help": [], "show": [trace], "train": ["--seed", rng.randrange(10**6), "-o", "run.json"]}
    for _ in range(3):
        still = timed(OURS, "render", trace, "--at", rng.randint(1, 8), "-o", "still.png")
        yield Measure("One still, time against import manim", 2, 1.3), still.seconds / importing("manim")
        for name, arguments in commands.items():
            ours = timed(OURS, name, *arguments)
            yield Measure(f"{name}, time against import numpy", 2.5, 1.5), ours.seconds / importing("numpy")


def importing(module: str) -> float:
    return timed(PYTHON, "-c", f"import {module}").seconds


def trainer(one: Round) -> Results:
    rng, folder, _ = one
    table, seed = crowd(rng, folder), rng.randrange(10**6)
    ours, article = (
        float(timed(PYTHON, HERE / "trainers.py", who, table, seed).printed.split()[-1]) for who in ("ours", "article")
    )
    yield Measure("Trainer on 10,000 points, faster than the article's loop", 200, 1000), article / ours


def scale(one: Round) -> Results:
    rng, folder, _ = one
    perceptron.train(crowd(rng, folder), seed=rng.randrange(10**6)).save(points := folder / "points.json")
    perceptron.train("xor", seed=rng.randrange(10**6), max_steps=50_000).save(steps := folder / "steps.json")
    small, *large = (one.ours(trace, "--duration", 30, "--no-cache") for trace in (insects(one), points, steps))
    for name, run in zip(("10,000 points", "50,000 steps"), large, strict=True):
        yield Measure(f"30 s film of {name}, time against the insects", 2, 1.3), run.seconds / small.seconds


GROUPS: dict[str, Callable[[Round], Results]] = {
    group.__name__: group for group in (training, explainer, lecture, lesson, gif, peers, start, trainer, scale)
}


def verdict(measure: Measure, value: float) -> str:
    if measure.must is None or measure.aim is None:
        return "| |"
    sign = 1 if measure.aim > measure.must else -1
    word = "MISSED"
    if sign * value >= sign * measure.must:
        word = "aim met" if sign * value >= sign * measure.aim else "must met"
    return f"{measure.must:,g}{measure.unit} | {measure.aim:,g}{measure.unit} | {word}"


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def row(measure: Measure, values: list[float]) -> str:
    middle, spread = median(values), f"{figure(min(values))} to {figure(max(values))}"
    return f"| {measure.name} | {figure(middle)}{measure.unit} | {spread} | {verdict(measure, middle)} |"


def video(text: str) -> Target:
    width, height, fps = map(int, re.split("[x@]", text))
    return Target((width, height), fps)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    parser.add_argument("--only", default=",".join([*GROUPS, "expect"]), help="of %(default)s")
    parser.add_argument("--video", type=video, default="1920x1080@60")
    options = parser.parse_args()
    # As installing does. Otherwise PYTHONDONTWRITEBYTECODE would have us compiled anew in each process, and no peer.
    for package in ("perceptron", "scenes"):
        compileall.compile_dir(HERE.parent / package, quiet=1)
    logging.getLogger("perceptron").setLevel(logging.ERROR)
    print(f"Seed {options.seed}, {options.video.size} at {options.video.fps} fps, {os.cpu_count()} cores.\n")
    print("| Measure | Median | Range | Must | Aim | |\n|---|---|---|---|---|---|", flush=True)
    groups = {name: rounds for name, _, rounds in (group.partition(":") for group in options.only.split(","))}
    wants_tables = groups.pop("expect", None) is not None
    for name, rounds in groups.items():
        found, rng = defaultdict(list), random.Random(f"{name} {options.seed}")
        for _ in range(int(rounds or options.rounds)):
            with TemporaryDirectory() as folder:
                for measure, value in GROUPS[name](Round(rng, Path(folder), options.video)):
                    found[measure].append(value)
        print("\n".join(row(*entry) for entry in found.items()), flush=True)
    if wants_tables:
        print()
        with TemporaryDirectory() as folder:
            for line in tables(random.Random(options.seed), Path(folder)):
                print(line, flush=True)


if __name__ == "__main__":
    main()

"""The two tables under "What to expect" in docs/performance.md: one run of each command, as a whole process."""

import random
from collections.abc import Iterator
from pathlib import Path

from inputs import crowd
from timing import OURS, Run, timed

USUAL = [
    "-o a.png",
    "-o a.svg",
    "-o a.gif",
    "-o a.mp4",
    "-o a.html",
    "-o a.pptx",
    "-o a.webm",
    "--duration 15 --transparent -o a.mov",
    "--duration 15 --quality 4k",
    "--max-size 300kB -o a.gif",
    "--scene worksheet -o a.pdf",
    "--scene explainer -o a.pdf",
    "--scene explainer",
    "--scene lecture",
    "--scene compare",
]
LARGE = ["-o a.png", "-o a.gif", "--quality low", "--scene explainer --quality low"]


def tables(rng: random.Random, folder: Path) -> Iterator[str]:
    yield "| `perceptron render` with | Seconds | Peak MB |\n|---|---|---|"
    for options in USUAL:
        run = timed(OURS, "render", "--no-cache", *options.split())
        yield f"| `{options}` | {seconds(run)} | {megabytes(run)} |"
    yield "\n| Command | 100,000 points | 1,000,000 steps |\n|---|---|---|"
    points, steps = traces = folder / "points.json", folder / "steps.json"
    many_points = timed(OURS, "train", crowd(rng, folder, 100_000), "--max-steps", 5_000, "-o", points)
    yield row("train", [many_points, timed(OURS, "train", "xor", "--max-steps", 1_000_000, "-o", steps)])
    yield row("show", [timed(OURS, "show", trace) for trace in traces])
    for options in LARGE:
        yield row(f"render {options}", [timed(OURS, "render", one, "--no-cache", *options.split()) for one in traces])


def row(command: str, runs: list[Run]) -> str:
    cells = " | ".join(f"{seconds(run)} s, {megabytes(run)} MB" for run in runs)
    return f"| `{command}` | {cells} |"


def seconds(run: Run) -> str:
    return f"{run.seconds:.1f}" if run.seconds < 10 else f"{run.seconds:.0f}"


def megabytes(run: Run) -> str:
    return f"{round(run.megabytes, -1):,.0f}"

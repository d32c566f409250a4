"""The same training from other seeds."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from perceptron.learning.trainer import run
from perceptron.limits import MAX_RUNS, MAX_WORK, require_work, work
from perceptron.messages import require_whole
from perceptron.trace.model import Result, Settings, Trace

_BEARABLE_STEPS, _FEWEST_RUNS = 5_000_000, 5


class Outcome(NamedTuple):
    """All that is kept of an extra run, so that a thousand of them fit in memory."""

    seed: int
    steps: int
    flips: int
    verticals: int
    result: Result


def outcomes(trace: Trace, settings: Settings, runs: int) -> list[Outcome]:
    return list(each_outcome(trace, settings, runs))


def each_outcome(trace: Trace, settings: Settings, runs: int) -> Iterator[Outcome]:
    """Run i uses seed + i. The first is `trace` itself, which is not trained again."""
    require_runs(len(trace.dataset.points), settings.max_steps, runs)
    for index, seed in enumerate(range(settings.seed, settings.seed + runs)):
        one = run(trace.dataset, replace(settings, seed=seed), trace.scaling, trace.judge) if index else trace
        yield Outcome(seed, len(one.steps), len(one.flips), len(one.verticals), one.result)


def require_runs(points: int, max_steps: int, runs: int) -> None:
    require_work(points, max_steps, require_whole("--runs", runs, 1, MAX_RUNS))


def affordable_runs(trace: Trace, settings: Settings, wanted: int) -> int:
    """`wanted`, or fewer where a default would pass the limit on work, or keep the author waiting for minutes."""
    bearable = max(_FEWEST_RUNS, _BEARABLE_STEPS // max(1, len(trace.steps)))
    return max(1, min(wanted, bearable, MAX_WORK // work(len(trace.dataset.points), settings.max_steps)))

"""The same training from other seeds."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from perceptron.learning.plan import Plan
from perceptron.learning.plan import require_runs as require_runs
from perceptron.learning.trainer import run
from perceptron.limits import MAX_WORK, work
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
    """Runs with the very settings and scaling of `trace`, which is the first. Run i uses seed + i."""
    require_runs(len(trace.dataset.points), settings.max_steps, runs)
    later = range(settings.seed + 1, settings.seed + runs)
    others = (run(trace.dataset, replace(settings, seed=seed), trace.scaling, trace.judge) for seed in later)
    return [_outcome(trace), *map(_outcome, others)]


def each_seed_alone(plan: Plan, first: Trace) -> Iterator[Outcome]:
    """What each seed from that of `first` gives by itself: each decides on `--scale auto` anew."""
    yield (outcome := _outcome(first))
    for seed in range(outcome.seed + 1, outcome.seed + plan.runs):
        yield _outcome(plan.run(seed, quietly=True))


def _outcome(trace: Trace) -> Outcome:
    assert trace.settings
    return Outcome(trace.settings.seed, len(trace.steps), len(trace.flips), len(trace.verticals), trace.result)


def affordable_runs(trace: Trace, settings: Settings, wanted: int) -> int:
    """`wanted`, or fewer where a default would pass the limit on work, or keep the author waiting for minutes."""
    bearable = max(_FEWEST_RUNS, _BEARABLE_STEPS // max(1, len(trace.steps)))
    return max(1, min(wanted, bearable, MAX_WORK // work(len(trace.dataset.points), settings.max_steps)))

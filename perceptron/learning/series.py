"""The same training from other seeds."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from perceptron.learning.plan import Plan
from perceptron.learning.plan import require_runs as require_runs
from perceptron.learning.trainer import run
from perceptron.limits import MAX_WORK, work
from perceptron.trace.model import Result, Settings, Trace
from perceptron.trace.rules import draws_at_random

# What extra runs may cost by default, in steps on small data: a few seconds.
_BEARABLE_STEPS = 1_000_000
_FEWEST_RUNS = 5
# A step costs one more for each so many points, and a step of gradient descent ten times that.
_POINTS_PER_STEP, _GRADIENT_COST = 5_000, 10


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
    outcome = _outcome(first)
    yield outcome
    for seed in range(outcome.seed + 1, outcome.seed + plan.runs):
        yield _outcome(plan.run(seed, quietly=True))


def _outcome(trace: Trace) -> Outcome:
    assert trace.settings
    return Outcome(trace.settings.seed, len(trace.steps), len(trace.flips), len(trace.verticals), trace.result)


def default_runs(traces: Sequence[Trace], wanted: int) -> int:
    """How many seeds to give each trace: `wanted`, or fewer where that would keep the author waiting."""
    cost, runs = 1.0, wanted
    for trace in traces:
        if trace.settings:
            points = len(trace.dataset.points)
            cost += len(trace.steps) * (1 + points / _POINTS_PER_STEP) * (_GRADIENT_COST if trace.is_gradient else 1)
            runs = min(runs, MAX_WORK // work(points, trace.settings.max_steps))
    bearable = int(_BEARABLE_STEPS / cost)
    if bearable > 10:
        bearable -= bearable % 10
    return max(1, min(runs, max(_FEWEST_RUNS, bearable)))


def varies_with_seed(settings: Settings) -> bool:
    """A run with a given start, in file order or by gradient descent, may draw nothing at all."""
    return not settings.start or draws_at_random(settings.rule, settings.order)

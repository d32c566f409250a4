"""From a user's data and options to a trace."""

from collections.abc import Mapping
from typing import Any, Unpack

import numpy as np
from msgspec.structs import replace

from perceptron.data.source import DataOptions, load_dataset
from perceptron.learning import defaults
from perceptron.learning.advice import advice
from perceptron.learning.options import OPTIONS, TrainingOptions, checked
from perceptron.learning.plan import Plan
from perceptron.learning.trainer import run
from perceptron.messages import InputError, note
from perceptron.trace.model import Settings, Trace
from perceptron.trace.tensors import without_tensors


class Options(DataOptions, TrainingOptions, total=False):
    pass


def train(data: Any = defaults.DEFAULT_DATA, labels: Any = None, **options: Unpack[Options]) -> Trace:
    """Train one neuron on a built-in set, a table, or points with their labels. Options mirror the command line's."""
    trace = first_run(plan_for(data, labels, options))
    if trace.ending in ("diverged", "stalled"):
        note(advice(trace) or "")
    return trace


def plan_for(data: Any, labels: Any, options: Mapping[str, Any], runs: int = 1) -> Plan:
    """A series of so many runs that is past the limits is refused here, before the first one starts."""
    if unknown := sorted(options.keys() - Options.__optional_keys__):
        raise InputError(f"There is no option {unknown[0]!r}. Training takes: {', '.join(Options.__annotations__)}.")
    given = checked(options)
    reading: dict[str, Any] = {name: value for name, value in options.items() if name not in OPTIONS}
    return Plan(load_dataset(without_tensors(data), without_tensors(labels), **reading), given, runs)


def first_run(plan: Plan) -> Trace:
    trace = plan.run(plan.raw.seed)
    if trace.steps or trace.result.q or trace.is_gradient or "seed" in plan.given or plan.raw.start:
        return trace
    if not (seed := _livelier_seed(trace, plan.raw)):
        return trace
    note(f"Seed {plan.raw.seed} starts with no errors, which leaves nothing to watch. Using seed {seed}.")
    return plan.run(seed)


def _livelier_seed(trace: Trace, settings: Settings) -> int | None:
    """The next seed whose first line lies among the points, and is wrong on many whichever way it faces."""
    judge, count = trace.judge, len(trace.dataset.points)
    positive = np.array(judge.labels) > 0
    for seed in range(settings.seed + 1, settings.seed + 1000):
        start = run(trace.dataset, replace(settings, seed=seed, max_steps=0), trace.scaling, judge).start
        if 0.2 <= start.q / count <= 0.8 and 0 < (judge.mistakes(start.weights) != positive).sum() < count:
            return seed
    return None

"""Turns anyone's training loop into a trace."""

from collections.abc import Sized
from typing import Any, Unpack

import numpy as np

from perceptron.data.numbers import WEIGHT_RANGE, exact
from perceptron.data.source import DataOptions, load_dataset
from perceptron.limits import MAX_STEPS, require_work
from perceptron.messages import InputError, require_whole
from perceptron.trace.model import Start, Step, Trace, best_of, judge_for
from perceptron.trace.neuron import Weights, answer


class Recorder:
    """Records a loop whose neuron answers +1 when `weights · point + bias ≥ 0`.

    The bias is given apart, because loops disagree on where it goes. `point` counts the points as they were given.
    """

    def __init__(
        self, points: Any, labels: Any = None, *, weights: Any, bias: Any, **options: Unpack[DataOptions]
    ) -> None:
        self._dataset = load_dataset(points, labels, **options)
        rows = points if labels is None and hasattr(points, "shape") else labels
        if isinstance(rows, Sized) and len(rows) != len(self._dataset.labels):
            raise InputError(
                "Recorder: some points have a missing value (NaN) or a third class, so the loop's indices would "
                "not match the film's. Remove those points before the loop."
            )
        self._judge = judge_for(self._dataset, None)
        first = _weights(weights, bias, "the start")
        self._start = Start(first, self._judge.q(first), None)
        self._steps: list[Step] = []

    def step(self, weights: Any, bias: Any, *, point: int | None = None) -> None:
        """Record the weights after one step. `point` is the index of the point that the step looked at."""
        number = len(self._steps) + 1
        if number > MAX_STEPS:
            raise InputError(f"Recorder: a trace holds at most {MAX_STEPS:,} steps. Record every tenth one, say.")
        points = self._dataset.points
        require_work(len(points), number)
        before = self._steps[-1] if self._steps else self._start
        now = _weights(weights, bias, f"step {number}")
        index = None if point is None else require_whole(f"Recorder, step {number}: point", point, 0, len(points) - 1)
        predicted = None if index is None else answer(before.weights, points[index])
        now, q = (before.weights, before.q) if now == before.weights else (now, self._judge.q(now))
        self._steps.append(Step(index, predicted, None, now, q, None))

    def trace(self) -> Trace:
        steps = tuple(self._steps)
        return Trace(self._dataset, None, None, self._start, steps, best_of(self._start, steps, None))


def _weights(weights: Any, bias: Any, place: str) -> Weights:
    pair, single = np.ravel(weights), np.ravel(bias)
    if len(pair) != 2 or len(single) != 1:
        raise InputError(
            f"Recorder, {place}: it takes 2 weights and 1 bias, and was given {len(pair)} and {len(single)}. "
            "If the bias is among the weights, split it off: w[:2], w[2]."
        )
    a, b, c = (exact(value, f"Recorder, {place}", WEIGHT_RANGE) for value in (*pair, *single))
    return a, b, c

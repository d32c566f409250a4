"""Turns anyone's training loop into a trace."""

from collections.abc import Iterable, Sequence, Sized
from decimal import Decimal
from functools import cache
from typing import Any, NamedTuple, Unpack, get_args

import numpy as np

from perceptron.data.dataset import Dataset
from perceptron.data.numbers import WEIGHT_RANGE, exact, significant
from perceptron.data.source import DataOptions, load_dataset
from perceptron.data.table import tidy
from perceptron.limits import MAX_STEPS, require_work
from perceptron.messages import InputError, require_choice, require_whole
from perceptron.trace.judge import EPSILON, LoopJudge, verdicts_seen
from perceptron.trace.model import Trace
from perceptron.trace.neuron import Weights
from perceptron.trace.parts import FloatType, Loop, Scaling, Start, Step
from perceptron.trace.rules import Zero
from perceptron.trace.run import last_of
from perceptron.trace.tensors import without_tensors

# Powers of ten that a float holds.
LOSS_RANGE = range(-324, 308)


class Logged(NamedTuple):
    """One state of a loop, and the point that the step which led to it looked at."""

    weights: Weights
    point: int | None
    loss: float | None


class Recorder:
    """Records a loop whose neuron goes by the sign of `weights · point + bias`.

    The bias is given apart, because loops disagree on where it goes. `point` counts the points as they were given.
    """

    def __init__(
        self,
        points: Any,
        labels: Any = None,
        *,
        weights: Any,
        bias: Any,
        loss: Any = None,
        name: str | None = None,
        zero: Zero | None = None,
        scaler: Any = None,
        **options: Unpack[DataOptions],
    ) -> None:
        require_convention(zero)
        self._name, self._zero = name, zero
        self._data_type = _coarsest(_float_types(points))
        self._types = {self._data_type}
        self._dataset = load_dataset(without_tensors(points), without_tensors(labels), keep_order=True, **options)
        rows = points if labels is None and hasattr(points, "shape") else labels
        if isinstance(rows, Sized) and len(rows) != len(self._dataset.labels):
            raise InputError(
                "Recorder: some points have a missing value (NaN) or a third class, so the loop's indices would "
                "not match the film's. Remove those points before the loop."
            )
        self._scaling = None if scaler is None else _scaling(scaler, self._dataset)
        self._states = [Logged(self._weights(weights, bias, "the start"), None, _loss(loss, "the start"))]

    def step(self, weights: Any, bias: Any, *, point: int | None = None, loss: Any = None) -> None:
        """Record the weights after one step. `point` is the index of the point that the step looked at."""
        number, count = len(self._states), len(self._dataset.points)
        if number > MAX_STEPS:
            raise InputError(f"Recorder: a trace holds at most {MAX_STEPS:,} steps. Record every tenth one, say.")
        require_work(count, number)
        place = f"step {number}"
        now, before = self._weights(weights, bias, place), self._states[-1].weights
        if point is not None:
            point = require_whole(f"Recorder, {place}: point", point, 0, count - 1)
        self._states.append(Logged(before if now == before else now, point, _loss(loss, place)))

    def trace(self) -> Trace:
        loop = Loop(self._zero or "observed", _coarsest([*self._types, written_type(self._states)]), self._data_type)
        return recorded(self._dataset, self._states, loop, self._scaling, self._name)

    def _weights(self, weights: Any, bias: Any, place: str) -> Weights:
        self._types.update(_float_types(weights), _float_types(bias))
        pair, single = _flat(weights), _flat(bias)
        if len(pair) != 2 or len(single) != 1:
            raise InputError(
                f"Recorder, {place}: it takes 2 weights and 1 bias, and was given {len(pair)} and {len(single)}. "
                "If the bias is among the weights, split it off: w[:2], w[2]. If there is none, give 0."
            )
        a, b, c = (exact(value, f"Recorder, {place}", WEIGHT_RANGE) for value in (*pair, *single))
        return a, b, c


def require_convention(zero: str | None) -> None:
    if zero is not None:
        require_choice("--zero", zero, get_args(Zero))


def recorded(
    dataset: Dataset, states: Sequence[Logged], loop: Loop, scaling: Scaling | None, name: str | None
) -> Trace:
    """Q is counted only now, because a later step may show how the loop judged a point on the line."""
    first, later = states[0], states[1:]
    seen = verdicts_seen(first.weights, ((state.point, state.weights) for state in later))
    judge = LoopJudge(dataset, scaling, loop, seen)
    start = Start(first.weights, judge.q(first.weights), None, first.loss)
    steps: list[Step] = []
    before, q = start.weights, start.q
    for weights, point, loss in later:
        passed = weights == before
        predicted = None if point is None else judge.verdict(before, point, passed).answer
        if not passed:
            before, q = weights, judge.q(weights)
        steps.append(Step(point, predicted, None, before, q, None, loss))
    name = None if name is None else tidy(str(name)) or None
    return Trace(dataset, None, scaling, start, tuple(steps), last_of(start, steps, scaling), "recorded", loop, name)


def written_type(states: Iterable[Logged]) -> FloatType:
    """A float32 that was logged, or passed through `.item()`, gives itself away: 0.1 becomes 0.100000001."""
    found: FloatType = "float64"
    for weight in {weight for state in states for weight in state.weights}:
        digits = len(weight.as_tuple().digits)
        if digits < 8 or weight == weight.to_integral_value():
            continue
        with np.errstate(over="ignore"):
            nearest = Decimal(float(np.float32(weight)))
        if significant(nearest, digits) != weight and float(nearest) != float(weight):
            return "float64"
        found = "float32"
    return found


def _flat(value: Any) -> Any:
    return np.ravel(without_tensors(value))


def _float_types(value: Any) -> list[FloatType]:
    """The float types that an array, a tensor, a data frame or a short list of them holds."""
    if isinstance(value, list | tuple):
        return [kind for item in value[:3] for kind in _float_types(item)]
    dtypes = [value.dtype] if hasattr(value, "dtype") else getattr(value, "dtypes", ())
    return [kind for dtype in dtypes if (kind := _float_type(dtype))]


@cache
def _float_type(dtype: object) -> FloatType | None:
    name = str(dtype).lower()
    return next((kind for kind in get_args(FloatType) if kind in name), None)


def _coarsest(types: Iterable[FloatType]) -> FloatType:
    return max(types, key=EPSILON.__getitem__, default="float64")


def _loss(value: Any, place: str) -> float | None:
    if value is None:
        return None
    numbers = _flat(value)
    if len(numbers) != 1:
        raise InputError(f"Recorder, {place}: loss takes 1 number, and was given {len(numbers)}. Give their mean.")
    return float(exact(numbers[0], f"Recorder, {place}, loss", LOSS_RANGE))


def _scaling(scaler: Any, dataset: Dataset) -> Scaling:
    if not all(hasattr(scaler, name) for name in ("mean_", "scale_", "with_mean", "with_std")):
        raise InputError(f"Recorder: scaler takes a StandardScaler that has been fitted, not {scaler!r}.")
    means = np.ravel(scaler.mean_ if scaler.with_mean else (0, 0))
    scales = np.ravel(scaler.scale_ if scaler.with_std else (1, 1))
    if len(means) != 2 or len(scales) != 2:
        raise InputError("Recorder: the scaler was not fitted on 2 columns. Fit it on the two that the loop uses.")
    points = np.array(dataset.points, dtype=float)
    if _is_standard(points, scaler) and not _is_standard((points - means) / scales, scaler):
        raise InputError("Recorder: these points are already scaled. With scaler=, give them in the data's own units.")
    x, y = (exact(mean, "Recorder, scaler", WEIGHT_RANGE) for mean in means)
    across, up = (exact(1 / float(scale), "Recorder, scaler", WEIGHT_RANGE) for scale in scales)
    return Scaling((x, y), (across, up))


def _is_standard(points: Any, scaler: Any) -> bool:
    centred = not scaler.with_mean or np.allclose(points.mean(axis=0), 0, atol=1e-4)
    return bool(centred and (not scaler.with_std or np.allclose(points.std(axis=0), 1, atol=1e-4)))

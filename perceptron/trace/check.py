"""Is a trace consistent? The update rule and the draws are not checked: any loop may have made it."""

from collections.abc import Iterable
from decimal import Decimal

from perceptron.data.numbers import DATA_RANGE, WEIGHT_RANGE
from perceptron.limits import MAX_POINTS, MAX_STEPS, require_work
from perceptron.messages import InputError
from perceptron.trace.model import Start, State, Step, Trace, best_of
from perceptron.trace.neuron import Judge, answer, negated

# In the data's units, the bias is a weight times a factor times a centre.
_RESULT_RANGE = range(4 * WEIGHT_RANGE.start, 4 * WEIGHT_RANGE.stop)


def check(trace: Trace) -> None:
    _check_dataset(trace)
    _check_settings(trace)
    before = _check_state(trace.judge, trace.start, None, '"start"')
    for number, step in enumerate(trace.steps, 1):
        _check_sample(trace.judge, step, before, number)
        before = _check_state(trace.judge, step, before, f"step {number}")
    best = best_of(trace.start, trace.steps, trace.scaling)
    _check_numbers(trace.result.weights, _RESULT_RANGE, '"result": "weights"')
    for field in ("step", "q", "weights"):
        if getattr(trace.result, field) != getattr(best, field):
            raise InputError(f'"result": "{field}" is not that of the best state (step {best.step}, Q = {best.q}).')


def _check_numbers(numbers: Iterable[Decimal], powers: range, place: str) -> None:
    for number in numbers:
        if not number.is_finite() or number.adjusted() not in powers:
            raise InputError(f"{place} has {number}, which is not a number from 1e{powers[0]} to 1e{powers[-1]}.")


def _check_dataset(trace: Trace) -> None:
    points, labels = trace.dataset.points, trace.dataset.labels
    if len(points) > MAX_POINTS or len(trace.steps) > MAX_STEPS:
        raise InputError(f'"points" or "steps" is past the limit of {MAX_POINTS:,} points and {MAX_STEPS:,} steps.')
    require_work(len(points), len(trace.steps))
    if len(points) != len(labels):
        raise InputError(f'"dataset" has {len(points)} "points" but {len(labels)} "labels".')
    if set(labels) != {-1, 1}:
        raise InputError('"dataset": "labels" must hold both -1 and 1.')
    _check_numbers((number for point in points for number in point), DATA_RANGE, '"dataset": "points"')


def _check_settings(trace: Trace) -> None:
    if scaling := trace.scaling:
        _check_numbers(scaling.centre + scaling.factor, WEIGHT_RANGE, '"scaling"')
        if min(scaling.factor) <= 0:
            raise InputError('"scaling": each "factor" must be above 0.')
    if settings := trace.settings:
        _check_numbers([settings.learning_rate, *(settings.start or ())], WEIGHT_RANGE, '"settings"')
        if not 0 <= settings.max_steps <= MAX_STEPS:
            raise InputError(f'"settings": "max_steps" must be from 0 to {MAX_STEPS:,}.')


def _check_sample(judge: Judge, step: Step, before: State | Start | Step, number: int) -> None:
    if step.point is None:
        if step.predicted is not None:
            raise InputError(f'step {number}: "predicted" is given, but "point" is not.')
    elif not 0 <= step.point < len(judge.points):
        raise InputError(f'step {number}: "point" is {step.point}, not an index from 0 to {len(judge.points) - 1}.')
    elif step.predicted not in (None, truth := answer(before.weights, judge.points[step.point])):
        raise InputError(f'step {number}: "predicted" is {step.predicted}, but the weights before it give {truth}.')


def _check_state(
    judge: Judge, moment: Start | Step, before: State | Start | Step | None, place: str
) -> State | Start | Step:
    """Returns the state that the next step starts from."""
    _check_numbers(moment.weights, WEIGHT_RANGE, f'{place}: "weights"')
    q = before.q if before and before.weights == moment.weights else judge.q(moment.weights)
    if moment.q != q:
        raise InputError(f'{place}: "q" is {moment.q}, but its weights give Q = {q}.')
    if flip := moment.flip:
        _check_numbers(flip.weights, WEIGHT_RANGE, f'{place}: "flip"')
        if flip.weights != negated(moment.weights):
            raise InputError(f'{place}: the "weights" of "flip" are not the negated weights.')
        if flip.q != (q := judge.q(flip.weights)):
            raise InputError(f'{place}: the "q" of "flip" is {flip.q}, but its weights give Q = {q}.')
    return moment.flip or moment

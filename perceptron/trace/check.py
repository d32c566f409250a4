"""Is a trace consistent? The update rule and the draws are not checked: any loop may have made it."""

from collections.abc import Iterable
from decimal import Decimal
from math import isclose

import numpy as np

from perceptron.data.numbers import DATA_RANGE, WEIGHT_RANGE
from perceptron.limits import MAX_POINTS, MAX_STEPS, require_work
from perceptron.messages import InputError, require_choice
from perceptron.trace.judge import Judge
from perceptron.trace.neuron import negated
from perceptron.trace.parts import Result, Scaling, Start, State, Step
from perceptron.trace.rules import RULES, GradientRule
from perceptron.trace.run import Run, last_of

# In the data's units, the bias is a weight times a factor times a centre.
_RESULT_RANGE = range(4 * WEIGHT_RANGE.start, 4 * WEIGHT_RANGE.stop)


def check_numbers(start: Start, steps: Iterable[Step], scaling: Scaling | None) -> None:
    """Comes before any arithmetic, which exact decimals would make endless on a number such as 1e999999999."""
    if scaling:
        _check_range(scaling.centre + scaling.factor, WEIGHT_RANGE, '"scaling"')
        if min(scaling.factor) <= 0:
            raise InputError('"scaling": each "factor" must be above 0.')
    moments: list[Start | Step] = [start, *steps]
    for number, moment in enumerate(moments):
        for weight in moment.weights:
            if not weight.is_finite() or weight.adjusted() not in WEIGHT_RANGE:
                _check_range([weight], WEIGHT_RANGE, f'{_place(number)}: "weights"')
        if moment.flip:
            _check_range(moment.flip.weights, WEIGHT_RANGE, f'{_place(number)}: "flip"')


def check(trace: Run) -> None:
    _check_dataset(trace)
    _check_settings(trace)
    check_numbers(trace.start, trace.steps, trace.scaling)
    judge = trace.judge
    before = _check_state(judge, trace.start, None, 0)
    for number, step in enumerate(trace.steps, 1):
        _check_sample(judge, step, before, number)
        before = _check_state(judge, step, before, number)
    if trace.settings and not trace.is_gradient:
        check_result(trace.result, trace.best, "best")
    else:
        check_result(trace.result, last_of(trace.start, trace.steps, trace.scaling), "last")
    _check_rule(trace)


def check_result(result: Result, true: Result, which: str) -> None:
    _check_range(result.weights, _RESULT_RANGE, '"result": "weights"')
    for field in ("step", "q", "weights"):
        if getattr(result, field) != getattr(true, field):
            raise InputError(f'"result": "{field}" is not that of the {which} state (step {true.step}, Q = {true.q}).')


def _place(step: int) -> str:
    return f"step {step}" if step else '"start"'


def _check_range(numbers: Iterable[Decimal], powers: range, place: str) -> None:
    for number in numbers:
        if not number.is_finite() or number.adjusted() not in powers:
            raise InputError(f"{place} has {number}, which is not a number from 1e{powers[0]} to 1e{powers[-1]}.")


def _check_dataset(trace: Run) -> None:
    points, labels = trace.dataset.points, trace.dataset.labels
    if len(points) > MAX_POINTS or len(trace.steps) > MAX_STEPS:
        raise InputError(f'"points" or "steps" is past the limit of {MAX_POINTS:,} points and {MAX_STEPS:,} steps.')
    require_work(len(points), len(trace.steps))
    if len(points) != len(labels):
        raise InputError(f'"dataset" has {len(points)} "points" but {len(labels)} "labels".')
    if set(labels) != {-1, 1}:
        raise InputError('"dataset": "labels" must hold both -1 and 1.')
    _check_range((number for point in points for number in point), DATA_RANGE, '"dataset": "points"')


def _check_settings(trace: Run) -> None:
    if (trace.settings is None) == (trace.loop is None):
        raise InputError('exactly one of "settings" and "loop" must be null.')
    if settings := trace.settings:
        require_choice('"settings": "rule"', settings.rule, RULES)
        _check_range([settings.learning_rate, *(settings.start or ())], WEIGHT_RANGE, '"settings"')
        if not 0 <= settings.max_steps <= MAX_STEPS:
            raise InputError(f'"settings": "max_steps" must be from 0 to {MAX_STEPS:,}.')


def _check_sample(judge: Judge, step: Step, before: State | Start | Step, number: int) -> None:
    if step.point is None:
        if step.predicted is not None:
            raise InputError(f'step {number}: "predicted" is given, but "point" is not.')
    elif not 0 <= step.point < len(judge.points):
        raise InputError(f'step {number}: "point" is {step.point}, not an index from 0 to {len(judge.points) - 1}.')
    elif step.predicted is not None and step.predicted != judge.side(before.weights, judge.points[step.point]):
        truth = judge.verdict(before.weights, step.point, step.weights == before.weights).answer
        if step.predicted != truth:
            given = truth or "no answer"
            raise InputError(f'step {number}: "predicted" is {step.predicted}, but the weights before it give {given}.')


def _check_state(
    judge: Judge, moment: Start | Step, before: State | Start | Step | None, number: int
) -> State | Start | Step:
    """Returns the state that the next step starts from."""
    q = before.q if before and before.weights == moment.weights else judge.q(moment.weights)
    if moment.q != q:
        raise InputError(f'{_place(number)}: "q" is {moment.q}, but its weights give Q = {q}.')
    if flip := moment.flip:
        if flip.weights != negated(moment.weights):
            raise InputError(f'{_place(number)}: the "weights" of "flip" are not the negated weights.')
        if flip.q != (q := judge.q(flip.weights)):
            raise InputError(f'{_place(number)}: the "q" of "flip" is {flip.q}, but its weights give Q = {q}.')
    return moment.flip or moment


def _check_rule(trace: Run) -> None:
    """What the film says of the rule must hold: how the run ended, its losses, and a bias that stays at 0."""
    rule = RULES[trace.settings.rule] if trace.settings else None
    if rule is None:
        endings = ["recorded"]
    elif isinstance(rule, GradientRule):
        endings = ["out of steps", "converged", "stalled", "diverged", *["growing without end"] * rule.endless]
        _check_losses(trace, rule)
    else:
        endings = ["out of steps" if trace.result.q else "solved"]
    require_choice('"ending"', trace.ending, endings)
    if not trace.has_bias:
        for number in (0, *trace.updates):
            if trace.moment(number).weights[2]:
                raise InputError(f'{_place(number)}: the bias is not 0, but "settings" has "bias": false.')


def _check_losses(trace: Run, rule: GradientRule) -> None:
    with np.errstate(all="ignore"):
        for number in range(len(trace.steps) + 1):
            true = float(rule.loss(trace.judge.margins(trace.state(number).weights)).mean())
            stored = trace.loss(number)
            if stored is None or not isclose(stored, true, rel_tol=1e-4, abs_tol=1e-9):
                raise InputError(f'{_place(number)}: "loss" is {stored or "missing"}, but its weights give {true:.6g}.')

"""Gradient descent: each step moves all weights against the gradient of the loss over all points."""

from itertools import pairwise
from math import isfinite

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from perceptron.data.numbers import exact
from perceptron.learning.flips import flip_of
from perceptron.messages import InputError
from perceptron.trace.judge import Judge
from perceptron.trace.model import Ending, Settings, Start, Step
from perceptron.trace.neuron import Weights
from perceptron.trace.rules import GradientRule

Floats = NDArray[np.float64]

# A loss this many times the first is not coming back.
_DIVERGED = 1e6
# A weight on its way to 0 always has six digits left to change. It arrives once it adds less than this to any sum.
_NEGLIGIBLE = 1e-9
# What is left of a gradient of 0 in floats, for each unit of input.
_NOISE = 1e-13
# At the least loss, no line fits the points' slopes better than this.
_LEVEL = 0.01
_FLOAT_RANGE = range(-324, 309)


def descend(rule: GradientRule, settings: Settings, judge: Judge, start: Start) -> tuple[Start, list[Step], Ending]:
    """The start with its loss, the steps, and why they ended."""
    weights, q = (start.flip or start).weights, (start.flip or start).q
    steps: list[Step] = []
    with np.errstate(all="ignore"):
        loss, slopes = _measure(rule, judge, weights)
        if not isfinite(loss):
            raise InputError("The first loss is too large for a float. Use --scale standard, or a smaller --start.")
        start, ceiling = replace(start, loss=loss), _DIVERGED * max(loss, 1)
        while len(steps) < settings.max_steps:
            moved = _moved(weights, slopes, settings, judge)
            if moved == weights:
                return start, steps, _why_still(rule, settings, judge, weights, slopes)
            if moved is None:
                return start, steps, "diverged"
            moved_q, flipped_q = judge.both_ways(moved)
            flip = flip_of(settings.flip, moved, moved_q, flipped_q, q)
            weights, q = (flip.weights, flip.q) if flip else (moved, moved_q)
            loss, slopes = _measure(rule, judge, weights)
            if isfinite(loss):
                steps.append(Step(None, None, None, moved, moved_q, flip, loss))
            if not loss < ceiling:
                return start, steps, "diverged"
    if steps and _grows(rule, judge, weights):
        return start, steps, "growing without end"
    return start, steps, "diverged" if _is_rising([start, *steps]) else "out of steps"


def _measure(rule: GradientRule, judge: Judge, weights: Weights) -> tuple[float, Floats]:
    margins = judge.margins(weights)
    losses = rule.loss(margins)
    return float(f"{losses.sum() / len(losses):.6g}"), rule.slope(margins, losses)


def _moved(weights: Weights, slopes: Floats, settings: Settings, judge: Judge) -> Weights | None:
    """The next weights, to six digits. None if a float cannot hold them."""
    gradient = (judge.signed_inputs @ slopes / len(slopes)).tolist()
    moved = list(weights)
    for axis in range(3 if settings.bias else 2):
        largest, old = judge.largest_inputs[axis], float(weights[axis])
        if abs(gradient[axis]) <= _NOISE * largest:
            continue
        new = old - float(settings.learning_rate) * gradient[axis]
        if not isfinite(new):
            return None
        if abs(new) < abs(old) and abs(new) * largest < _NEGLIGIBLE:
            new = 0
        moved[axis] = exact(f"{new:.6g}", "a weight", _FLOAT_RANGE)
    return moved[0], moved[1], moved[2]


def _grows(rule: GradientRule, judge: Judge, weights: Weights) -> bool:
    """Doubling weights that separate the points would lower the loss, so it has no least value."""
    return rule.endless and not judge.q(weights) and not judge.on_line(weights)


def _why_still(rule: GradientRule, settings: Settings, judge: Judge, weights: Weights, slopes: Floats) -> Ending:
    """Weights also stop changing when the rate is too low to move their sixth digit."""
    if _grows(rule, judge, weights):
        return "growing without end"
    inputs = judge.signed_inputs.T / np.maximum(judge.largest_inputs, 1e-300)
    inputs = inputs[:, : 3 if settings.bias else 2]
    fitted = inputs @ np.linalg.lstsq(inputs, slopes)[0]
    return "converged" if np.sqrt(np.mean(fitted**2)) < _LEVEL else "stalled"


def _is_rising(moments: list[Start | Step]) -> bool:
    """At a rate that suits the data, no step raises the loss by more than its rounding."""
    last_steps = pairwise(moments[-10:])
    return any((after.loss or 0) > 1.0001 * (before.loss or 0) + 1e-9 for before, after in last_steps if not after.flip)

"""Which states of a long stretch of a run are worth showing. A pure function of the trace."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from perceptron.story.facts import Facts
from perceptron.story.geometry import visible_change

# Each stop is chosen among this many candidates, so that a run's jitter does not count as progress.
_CANDIDATES = 5
# What passing over a candidate counts for when the line stands still, so that a long quiet stretch gets some time too.
_LEAST_CHANGE = 0.004


def within(steps: Sequence[int], after: int, last: int) -> Sequence[int]:
    return steps[bisect_right(steps, after) : bisect_right(steps, last)]


def before_landing(facts: Facts, steps: Sequence[int], after: int) -> Sequence[int]:
    """Those of these steps that a lesson may dwell on. An update that solves the run is kept for its end."""
    trace = facts.trace
    return within(steps, after, len(trace.steps) if trace.result.q else trace.result.step - 1)


def stops_between(facts: Facts, after: int, last: int, most: int) -> list[int]:
    """At most so many updates, the last among them, with about as much visible change from each to the next."""
    updates = within(facts.trace.updates, after, last)
    if len(updates) <= most:
        return list(updates)
    count = _CANDIDATES * most
    # Gradient descent does its moving early, so half of the candidates lie close together there.
    spread = np.concatenate([np.geomspace(1, len(updates), count), np.linspace(1, len(updates), count)])
    steps = [updates[index - 1] for index in np.unique(spread.round().astype(int))]
    # A picture with no line in it shows little, so such states are passed over while there are enough others.
    in_sight = [step for step in steps[:-1] if facts.shows(facts.trace.state(step).weights)]
    if len(in_sight) >= most:
        steps = [*in_sight, steps[-1]]
    lines = [facts.line(facts.trace.state(step).weights) for step in (after, *steps)]
    moved = np.cumsum([visible_change(*pair) + _LEAST_CHANGE for pair in pairwise(lines)])
    chosen = np.searchsorted(moved, moved[-1] * np.arange(1, most) / most)
    return sorted({*(steps[index] for index in chosen), steps[-1]})

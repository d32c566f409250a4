"""Which steps of a run get time of their own, and how the rest share what is left. Pure functions of the trace."""

from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate, islice, pairwise
from math import sqrt
from typing import NamedTuple

import numpy as np

from perceptron.story.facts import Facts
from perceptron.story.geometry import opposite, visible_change
from perceptron.story.remarks import passes_out_of_sight
from perceptron.story.stops import stops_between, within
from perceptron.trace.neuron import has_line, is_horizontal

# Rare states are looked for only this far, so that planning stays quick for any run.
_SEARCHED, _EARLY = 600, 40
# So many leaps are taken to measure how far the line travels in a stretch.
_MEASURED = 12
# A move of a few times the line's own thickness.
_SEEN = 0.05
_SAMPLED, _LONGEST_PATH, _QUIET = 40, 8, 0.15


class Stretch(NamedTuple):
    """The steps after one and up to another, with the updates among them. A `detailed` stretch is one step."""

    after: int
    last: int
    updates: Sequence[int]
    detailed: bool = False


def span_of(facts: Facts) -> tuple[int, int]:
    """The step after which the replay begins, and its last step."""
    first, last = facts.steps or (1, len(facts.trace.steps))
    return first - 1, last


def among_points(facts: Facts, steps: Sequence[int], most: int = _EARLY) -> list[int]:
    """The first of these steps whose update leaves the line among the points."""
    found = (step for step in steps[:_SEARCHED] if facts.is_among_points(facts.trace.moment(step).weights))
    return list(islice(found, most))


def first_movement(facts: Facts, after: int, last: int) -> int:
    """The update by which the line is first seen to have moved. If there is none, the last step."""
    trace = facts.trace
    start = facts.line(trace.state(after).weights)
    for step in within(trace.updates, after, last)[:_SEARCHED]:
        weights = trace.moment(step).weights
        if (
            facts.shows(weights)
            and min(visible_change(way, facts.line(weights)) for way in (start, opposite(start))) > _SEEN
        ):
            return step
    return last


def telling_flip(facts: Facts, after: int, last: int) -> list[int]:
    """The one flip that shows the idea best, if there is any: it helps, and its line is among the points."""
    trace = facts.trace
    flips = within(trace.flips, after, last)
    seen = among_points(facts, flips)
    helpful = [step for step in seen if trace.state(step).q < trace.moment(step).q]
    return list(helpful or seen or flips)[:1]


def telling_vertical(facts: Facts, after: int, last: int) -> list[int]:
    """The first vertical line that is in sight, if there is any."""
    trace = facts.trace
    steps = within(trace.verticals, after, last)[:_SEARCHED]
    return [step for step in steps if facts.shows(trace.moment(step).weights)][:1]


def worth_telling(facts: Facts, after: int, last: int) -> list[int]:
    """Updates in order of worth: the first, the run's turning points, its rare states, and early ones in sight."""
    trace = facts.trace
    updates = within(trace.updates, after, last)
    if not updates:
        return []

    def first(test: Callable[[int], object]) -> list[int]:
        return list(islice(filter(test, updates[:_SEARCHED]), 1))

    backward = within([trace.backward_step or 0], after, last)
    if trace.steps[updates[0] - 1].point is None:
        # Steps that look at no one point are all alike, and have no arithmetic to show.
        return list(dict.fromkeys([updates[0], *backward, *telling_flip(facts, after, last)]))
    seen = among_points(facts, updates)
    steps = [
        updates[0],
        *backward,
        *within(trace.flips, after, last)[:1],
        *within([trace.best.step], after, last),
        *telling_vertical(facts, after, last),
        *seen[:1],
        *updates[1:2],
        *telling_flip(facts, after, last),
        *first(lambda step: not has_line(trace.moment(step).weights)),
        *first(lambda step: passes_out_of_sight(facts, step)),
        *first(lambda step: trace.state(step).q > trace.moment(step).q),
        *[step for step in seen if is_horizontal(trace.moment(step).weights)][:1],
        *seen,
    ]
    return list(dict.fromkeys(steps))


def stretches(facts: Facts, after: int, last: int, detailed: Iterable[int]) -> list[Stretch]:
    """Every step once and in order: the detailed ones alone, and those between them together."""
    found = []
    for done, following in pairwise([after, *sorted(set(detailed)), last + 1]):
        if following - 1 > done:
            found.append(Stretch(done, following - 1, within(facts.trace.updates, done, following - 1)))
        if following <= last:
            found.append(Stretch(following - 1, following, [following], detailed=True))
    return found


def travel(facts: Facts, stretch: Stretch) -> float:
    """About how far the line is seen to move in a stretch."""
    steps = [stretch.after, *stops_between(facts, stretch.after, stretch.last, _MEASURED)]
    lines = [facts.line(facts.trace.state(step).weights) for step in steps]
    moved = sum(visible_change(*pair) for pair in pairwise(lines))
    return moved * sqrt(max(1, len(stretch.updates) / _MEASURED))


def smooth_path(facts: Facts, stretch: Stretch) -> tuple[list[int], list[float]] | None:
    """Some steps of a stretch, and how far the line has travelled by each. None if it jitters or flips on the way."""
    trace, (after, last, *_) = facts.trace, stretch
    if within(trace.flips, after, last):
        return None

    def change(first: int, second: int) -> float:
        before, later = (facts.line(trace.state(step).weights) for step in (first, second))
        return visible_change(before, later) if any(before) else _SEEN

    # Gradient descent does its moving early, so half of the steps lie close together there.
    offsets = np.concatenate([[0], np.geomspace(1, last - after, _SAMPLED), np.linspace(1, last - after, _SAMPLED)])
    steps = (after + np.unique(offsets.round().astype(int))).tolist()
    direct = [change(first, second) for first, second in pairwise(steps)]
    stepwise = sum(change(first, first + 1) * (second - first) for first, second in pairwise(steps))
    if stepwise > min(_LONGEST_PATH, 2 * sum(direct) + _SEEN):
        return None
    # A quiet tail gets a little time, so that the chart does not jump to its end.
    least = _QUIET * (sum(direct) + _SEEN) / len(direct)
    return steps, list(accumulate((moved + least for moved in direct), initial=0))


def time_shares(facts: Facts, parts: Sequence[Stretch], seconds: float) -> list[float]:
    """The seconds for each stretch that is passed over quickly. They go to where the line visibly changes."""
    weights = [0 if part.detailed or not part.updates else sqrt(travel(facts, part) + 1e-4) for part in parts]
    return [seconds * weight / (sum(weights) or 1) for weight in weights]

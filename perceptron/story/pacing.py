"""Which steps of a run get time of their own, and how the rest are fast-forwarded. A pure function of the trace."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, islice, pairwise
from math import pi, sin, sqrt
from typing import Any, NamedTuple, Protocol

from perceptron.story.brief import Brief, Budget
from perceptron.story.remarks import are_opposed
from perceptron.story.timeline import Beat, Move, beat, length
from perceptron.trace.model import Trace
from perceptron.trace.neuron import has_line, is_horizontal

RUN_SECONDS = 62.0
# A run that is only a little over its budget is better told whole.
_SLACK = 1.4
# The shares of the seconds and of the frames up to which key, rare and ordinary updates are told in detail.
# What is left goes to fast-forwarding.
_SHARES = (1.1, 0.9), (1.05, 0.85), (0.72, 0.72)
_SLOW_LEAP, _FAST_LEAP = 0.7, 0.4
# Rare states are looked for only this far, so that planning stays quick for any run.
_SEARCHED, _EARLY = 2000, 24


@dataclass(frozen=True)
class Moment:
    """A place in a run. A leap, or the return to the best state, starts from `origin`."""

    step: int
    origin: int = 0


class Teller(Protocol):
    """Says a run in beats. `told` holds the ideas that earlier beats explained, and is added to."""

    def opening(self, step: int, told: set[str]) -> list[Beat]: ...
    def step(self, step: int, told: set[str]) -> list[Beat]: ...
    def idle(self, after: int, last: int, told: set[str]) -> list[Beat]: ...
    def ending(self, step: int) -> list[Beat]: ...


class _Gap(NamedTuple):
    after: int
    last: int
    updates: Sequence[int]


def within(steps: Sequence[int], after: int, last: int) -> Sequence[int]:
    return steps[bisect_right(steps, after) : bisect_right(steps, last)]


def in_sight(brief: Brief, trace: Trace, updates: Sequence[int]) -> Iterator[int]:
    """The early updates that leave the line among the points. One that clips a corner of the plot teaches nothing."""
    spots, labels = brief.view.spots, trace.dataset.labels
    least = min(0.1, labels.count(1) / len(labels) / 2, labels.count(-1) / len(labels) / 2)
    for step in updates[:_SEARCHED]:
        a, b, c = brief.view.line(trace.in_data_units(trace.moment(step).weights))
        if least <= (spots @ (a, b) + c >= 0).mean() <= 1 - least:
            yield step


def frames(beats: Iterable[Beat], fps: float) -> float:
    """An upper bound on the distinct pictures of these beats when their fades are cuts."""
    return sum(1 + (move.motion * fps + 1 if move.motion else 0) for one in beats for move in one.moves)


def replay(brief: Brief, budget: Budget, teller: Teller) -> list[Beat]:
    trace = brief.trace
    first, last = brief.steps or (1, len(trace.steps))
    updates = within(trace.updates, first - 1, last)

    seen = list(islice(in_sight(brief, trace, updates), _EARLY))

    def tell(detailed: Iterable[int], leaps: int) -> list[Beat]:
        return _tell(brief, teller, first, last, sorted(detailed), leaps, min(seen, default=0))

    def fits(beats: list[Beat], time_share: float, frame_share: float) -> bool:
        return length(beats) <= budget.seconds * time_share and frames(beats, budget.fps) <= budget.frames * frame_share

    if len(updates) <= budget.seconds + 1:
        whole = tell(updates, 0)
        if brief.still or fits(whole, _SLACK, 1):
            return whole
    detailed: list[int] = []
    for steps, shares in zip(_worth_telling(trace, updates, seen), _SHARES, strict=True):
        for step in steps:
            if step not in detailed and fits(tell([*detailed, step], 0), *shares):
                detailed.append(step)
    seconds = max(budget.seconds, length(tell(detailed, 0)) + budget.seconds / 6)
    most = min(len(updates), int(seconds / _FAST_LEAP))
    too_many = bisect_left(
        range(most + 1), True, key=lambda n: not fits(tell(detailed, n), seconds / budget.seconds, 1)
    )
    return tell(detailed, max(0, too_many - 1))


def _worth_telling(trace: Trace, updates: Sequence[int], seen: list[int]) -> tuple[Sequence[int], ...]:
    """The key updates, those that reach a rare state, and the ordinary early ones, each in order of worth."""
    if not updates:
        return [], [], []
    after, last = updates[0] - 1, updates[-1]

    def first(test: Callable[[int], object]) -> list[int]:
        return [step for step in updates[:_SEARCHED] if test(step)][:1]

    best = trace.result.step if after < trace.result.step <= last else last
    key = [updates[0], *within(trace.flips, after, last)[:1], best, *updates[1:2], *seen[:1]]
    rare = [
        *within(trace.verticals, after, last)[:1],
        *first(lambda step: not has_line(trace.moment(step).weights)),
        *first(lambda step: are_opposed(trace.state(step - 1).weights, trace.moment(step).weights)),
        *first(lambda step: trace.state(step).q > trace.moment(step).q),
        *[step for step in seen if is_horizontal(trace.moment(step).weights)][:1],
        *seen[1:2],
    ]
    return key, rare, seen


def _tell(
    brief: Brief, teller: Teller, first: int, last: int, detailed: list[int], leaps: int, dawn: int
) -> list[Beat]:
    """Until `dawn` the line is away from the points, and there is little for leaps to show."""
    edges = [first - 1, *detailed, last + 1]
    gaps = [_Gap(a, b - 1, within(brief.trace.updates, a, b - 1)) for a, b in pairwise(edges)]
    weight = sum(sqrt(len(gap.updates)) for gap in gaps if gap.last >= dawn) or 1
    told: set[str] = set()
    beats = teller.opening(first - 1, told)
    for gap in gaps:
        if gap.updates:
            count = round(leaps * sqrt(len(gap.updates)) / weight) if gap.last >= dawn else 1
            stops = leap_stops(gap.updates, count, gap.last)
            beats.append(fast_forward(brief, gap.after, gap.last, leap_moves(gap.after, stops, Moment)))
        elif gap.last > gap.after:
            beats += teller.idle(gap.after, gap.last, told)
        if gap.last < last:
            beats += teller.step(gap.last + 1, told)
    return beats + teller.ending(last)


def leap_stops(updates: Sequence[int], count: int, last: int) -> list[int]:
    """The steps on which leaps land: close together at both ends and far apart between, so the speed has no jump."""
    count = max(1, min(count, len(updates)))
    # The eye compares speeds by their ratio, so it is the speed's logarithm that rises and falls along an arch.
    top = max(1, 2 * len(updates) / count)
    bell = list(accumulate(top ** sin(pi * (index + 0.5) / count) for index in range(count)))
    spare = len(updates) - count
    return [updates[index + round(spare * bell[index] / bell[-1])] for index in range(count - 1)] + [last]


def leap_moves(origin: int, stops: Sequence[int], facts: Callable[[int, int], Any]) -> list[Move[Any]]:
    moves = []
    for index, (start, stop) in enumerate(pairwise([origin, *stops])):
        seconds = max(_FAST_LEAP, _SLOW_LEAP - 0.1 * min(index, len(stops) - 1 - index))
        moves.append(Move("leap", facts(stop, start), motion=seconds, hold=0, fade=0))
    return moves


def fast_forward(brief: Brief, after: int, last: int, moves: list[Move[Any]]) -> Beat:
    if sum(move.seconds for move in moves) < 2:
        said = brief.words.phrase("training.skip")
    else:
        said = brief.words.phrase("training.skip_steps", first=after + 1, last=last)
    return beat(f"steps-{after + 1}-{last}", [said], *moves, step=last, quick=True)

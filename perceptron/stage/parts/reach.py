"""The first half of the convergence proof: every update gains reach."""

from bisect import bisect_right
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from math import atan2, ceil
from typing import NamedTuple

import numpy as np

from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import (
    XY,
    Array,
    Picture,
    along,
    arrow,
    between,
    bowed,
    dashed,
    faded,
    marker,
    ramp,
    staggered,
    stroke,
    strokes,
)
from perceptron.drawing.text import RIGHT, centred, width, write
from perceptron.learning.margin import Bound
from perceptron.stage.parts.band import band_colour
from perceptron.stage.parts.record import label_of, steps_done
from perceptron.stage.parts.sight import radius_of
from perceptron.stage.stage import Stage
from perceptron.stage.state import Part, State
from perceptron.stage.verbs import tween
from perceptron.story.letters import letters_for

_MOST_IN_CHAIN = 60
# So few points all have their updates drawn.
_WHOLE_FAN = 4
# The fan's arrows gain at most so many times the least, and lie at least so many radians apart.
_NEAR_LEAST, _APART = 3.5, 0.22
# The room above and below the arrows, for names.
_HEADROOM, _FOOTROOM = 70, 90
# A least gain that is this share of the longest update can be seen with no stretching.
_SEEN = 0.1


class _Flat(NamedTuple):
    """The space of weights, projected on two `axes`, of which the first is the bound's direction.

    `fan` holds the updates that the points in `indices` would make, and `chain` the weights after `counts` updates.
    If `is_true`, each of the fan's arrows is turned about the direction into the page, and keeps its length and angle.
    """

    axes: Array
    indices: list[int]
    fan: Array
    counts: list[int]
    chain: Array
    is_true: bool


@lru_cache(maxsize=4)
def _flat(stage: Stage, direction: tuple[float, float, float], rate: float) -> _Flat:
    trace, facts = stage.trace, stage.facts
    inputs = np.column_stack([np.array(trace.judge.points, float), np.full(facts.count, float(trace.has_bias))])
    pushes = rate * facts.labels[:, None] * inputs
    reach = pushes @ direction
    aside = pushes - np.outer(reach, direction)
    # Between where the updates spread most and where the run ends, both can be seen.
    widest, final = np.linalg.svd(aside, full_matrices=False)[2][0], np.array(facts.result, float)
    ending = final - (final @ direction) * np.array(direction)
    widest, ending = widest * (1 if widest @ ending >= 0 else -1), ending / (np.linalg.norm(ending) or 1)
    seconds = [widest + share * ending for share in (2, 1, 0.4, 5)]
    views = [np.array([direction, second / np.linalg.norm(second)]).T for second in seconds]
    if facts.count <= _WHOLE_FAN:
        axes, indices = max(views, key=lambda view: _least_gap(pushes @ view)), list(range(facts.count))
    else:
        axes, indices = views[0], _well_apart(pushes @ views[0])
    last = len(trace.updates)
    counts = sorted({*range(0, last, 1 + last // _MOST_IN_CHAIN), last})
    chain = np.array([trace.state(trace.updates[count - 1] if count else 0).weights for count in counts], float)
    fan = pushes[indices] @ axes
    is_true = bool(reach.min() >= _SEEN * np.linalg.norm(pushes, axis=1).max())
    if is_true:
        fan[:, 1] = -facts.labels[indices] * np.linalg.norm(aside[indices], axis=1)
    return _Flat(axes, indices, fan, counts, chain @ axes, is_true)


class _Fit(NamedTuple):
    """The weights' units to a unit of the page, each way, and the origin's place."""

    across: float
    up: float
    left: float
    level: float


@lru_cache(maxsize=4)
def _fits(stage: Stage, direction: tuple[float, float, float], rate: float, box: Box) -> tuple[_Fit, _Fit]:
    """Of the run's walk, and of the points' updates."""
    flat, height = _flat(stage, direction, rate), box.height - _HEADROOM - _FOOTROOM

    def fitted(tips: Array, stretch: float) -> _Fit:
        across = float(tips[:, 0].max()) / min(box.width - 190, box.width * 0.86)
        spread = float(np.abs(tips[:, 1]).max())
        above, below = (max(float((side * tips[:, 1]).max()), 0.5 * spread) for side in (1, -1))
        up = max((above + below) / height, across / stretch)
        return _Fit(across, up, box.left + 16, box.top + _HEADROOM + height / 2 + (above - below) / up / 2)

    fan = fitted(flat.fan, 1 if flat.is_true else 12)
    if flat.is_true:
        indent = max(0, box.width - 330 - float(flat.fan[:, 0].max()) / fan.up) / 2
        fan = fan._replace(across=fan.up, left=fan.left + indent)
    return fitted(flat.chain, 2), fan


def _least_gap(tips: Array) -> float:
    """Between the slopes of these arrows and of the direction."""
    slopes = np.sort([0, *(tips[:, 1] / np.maximum(tips[:, 0], 1e-300))])
    return float(np.diff(slopes).min() / (np.ptp(slopes) or 1))


def _well_apart(tips: Array) -> list[int]:
    """An update that gains least, one that gains more, and a third, whose arrows will not lie on one another."""
    gains = np.round(tips[:, 0] / (tips[:, 0].min() or 1), 6)
    order = np.lexsort((-np.abs(tips[:, 1]), gains))[: max(3, int((gains <= _NEAR_LEAST).sum()))]
    across, up = tips[order].T
    angles, chosen = np.arctan2(up / (np.abs(up).max() or 1), 2 * across / across.max()), [0]
    for prefers_gain in (True, False):
        # The direction is a thin line with no name at its side, so an arrow may come nearer to it.
        gaps = np.minimum(np.abs(angles[:, None] - angles[chosen]).min(axis=1), 4 * np.abs(angles))
        if gaps.max() >= _APART:
            chosen.append(int(np.argmax(across * (gaps >= _APART) if prefers_gain else gaps)))
    return [int(order[index]) for index in chosen]


@dataclass(frozen=True, kw_only=True)
class Reach(Part):
    """The weights as an arrow, and its shadow on the bound's direction. The picture is stretched to fill `box`.

    `axis` carries the `normal` arrow that was on the plot into that direction.
    `near` closes in on the origin, where `fanned` brings the points' updates from the plot and `least` marks ηγ.
    `chained` shows the run's updates so far, head to tail, and `stacked` lays a length of ηγ under each.
    """

    box: Box
    bound: Bound
    normal: tuple[XY, XY] | None = None
    axis: float = 0
    grown: float = 0
    near: float = 0
    fanned: float = 0
    least: float = 0
    chained: float = 0
    stacked: float = 0

    def draw(self, stage: Stage, state: State) -> Picture:
        start, colour = self._place(stage, (0, 0)), band_colour(stage)
        end = self.box.right, start[1]
        start, end = tween(self.normal or (start, start), (start, end), self.axis)
        picture = arrow(start, end, colour, tween(6, 4, self.axis), role="direction")
        name = write(letters_for(stage.facts).unit, (end[0], end[1] - 24), colour, 56, "math", RIGHT)
        note = write(stage.words("bound.stretched"), self.box.at(0.01, 1), stage.theme.muted, 32)
        stretched = 1 - self.near * self._seen(stage).is_true
        picture += faded([name, *faded([note], stretched)], ramp(self.axis, 0.6, 1))
        picture += faded(self._fan(stage, state), ramp(self.near, 0.5, 1))
        far = ramp(self.near, 0.4, 0)
        picture += faded(
            self._chain(stage, state), self.chained * far * (1 - 0.6 * ramp(self.stacked, 0, 0.3))
        ) + self._least_gains(stage)
        return picture + faded(self._arrow(stage, state), far)

    def result_ends(self, stage: Stage) -> tuple[XY, XY]:
        """Of the arrow of the run's last weights."""
        return self._place(stage, (0, 0)), self._place(stage, self._seen(stage).chain[-1])

    def _seen(self, stage: Stage) -> _Flat:
        return _flat(stage, self.bound.direction, self.bound.rate)

    def _place(self, stage: Stage, vector: XY | Array) -> XY:
        walk, fan = _fits(stage, self.bound.direction, self.bound.rate, self.box)
        across, up, left, level = (far + (near - far) * self.near for far, near in zip(walk, fan, strict=True))
        return left + float(vector[0]) / across, level - float(vector[1]) / up

    def _arrow(self, stage: Stage, state: State) -> Picture:
        theme, colour = stage.theme, band_colour(stage)
        reach, aside = np.array(state.weights, float) @ self._seen(stage).axes
        tail, tip = self._place(stage, (0, 0)), self._place(stage, (reach, aside))
        foot, cast = (tip[0], tail[1]), ramp(self.grown, 0.5, 1)
        letters, away = letters_for(stage.facts), 1 if tip[1] <= foot[1] else -1
        names = [
            centred(letters.w, (tip[0] + 10, tip[1] - 34 * away), theme.line, 56, "math"),
            centred(f"{letters.w}·{letters.unit}", (foot[0] + 44, foot[1] + 38 * away), colour, 46, "math"),
        ]
        shadow = [dashed(tip, foot, theme.muted, 2), stroke((tail, foot), colour, 12, role="reach")]
        shaft = arrow(tail, between(tail, tip, ramp(self.grown, 0, 0.5)), theme.line, 7, role="w")
        return faded([*shadow, *faded(names, ramp(foot[0] - tail[0], 20, 90))], cast) + shaft

    def _fan(self, stage: Stage, state: State) -> Picture:
        flat, origin, picture = self._seen(stage), self._place(stage, (0, 0)), Picture()
        letters, named = letters_for(stage.facts), [(self.box.right - 60, origin[1] - 24)]
        for order, (index, push) in enumerate(zip(flat.indices, flat.fan, strict=True)):
            share, tip = staggered(self.fanned, order, len(flat.indices), 0.6), self._place(stage, push)
            label = stage.trace.dataset.labels[index]
            colour = stage.theme.of_class(label)
            at = bowed(state.camera.at(stage.spot_of(index)), tip, ramp(share, 0, 0.7), 0.06)
            picture += arrow(origin, between(origin, tip, ramp(share, 0.6, 1)), colour, 6, role="push")
            # The point stays just past its arrow's tip, as that arrow's name.
            at = along(at, atan2(tip[1] - origin[1], tip[0] - origin[0]), 22 * ramp(share, 0.3, 0.7))
            picture.append(marker(at, tween(radius_of(stage, state.camera), 13, share), label, colour, role="source"))
            place = tip[0] + 46, tip[1] + (-14 if tip[1] <= origin[1] else 30)
            text = self._fan_name(stage, push)
            if all(abs(place[0] - x) > width(text, 40, "math") + 30 or abs(place[1] - y) > 50 for x, y in named):
                named.append(place)
                picture += faded([write(text, place, colour, 40, "math", role="push name")], ramp(share, 0.85, 1))
        x = self._place(stage, (self.bound.rate * self.bound.gamma, 0))[0]
        y, colour, foot = origin[1], band_colour(stage), self.box.bottom - 50
        least = [
            dashed((x, y + (foot - y) * self.least), (x, y + (self.box.top - y) * self.least), colour, 3, role="least"),
            stroke((origin, (x, y)), colour, 12, role="least gains"),
            write(letters.rate + letters.gamma, (x + 14, y + 46), colour, 46, "math"),
        ]
        return picture + faded(least, self.least)

    def _fan_name(self, stage: Stage, tip: Array) -> str:
        """The few points whose updates end here, if they are short to write."""
        flat, points = self._seen(stage), stage.trace.dataset.points
        if stage.facts.count <= _WHOLE_FAN and flat.is_true:
            here = np.flatnonzero(np.abs(flat.fan - tip).max(axis=1) <= 1e-9 * np.abs(tip).max())
            names = [stage.words.pair(points[flat.indices[order]]) for order in here]
            if max(map(len, names)) <= len("(−1, −1)"):
                return "  ".join(names)
        return letters_for(stage.facts).push

    def _chain(self, stage: Stage, state: State) -> Picture:
        flat, bound = self._seen(stage), self.bound
        done = bisect_right(bound.steps, steps_done(state))
        counts = flat.counts[: bisect_right(flat.counts, done)]
        picture = Picture()
        for count, (old, new) in zip(counts[1:], pairwise(flat.chain), strict=False):
            colour = stage.theme.muted
            if len(flat.counts) > len(bound.steps):
                colour = stage.theme.of_class(label_of(stage.trace, bound.steps[count - 1]))
            picture += faded(arrow(self._place(stage, old), self._place(stage, new), colour, 5, role="link"), 0.8)
        return picture

    def _least_gains(self, stage: Stage) -> Picture:
        if not self.stacked:
            return []
        bound, letters, counts = self.bound, letters_for(stage.facts), self._seen(stage).counts
        laid = counts[: 1 + ceil((len(counts) - 1) * ramp(self.stacked, 0, 0.8))]
        edges = [self._place(stage, (count * bound.rate * bound.gamma, 0))[0] for count in laid]
        # They lie on the side of the direction that the weights' arrow leaves free.
        (_, level), (_, tip) = self.result_ends(stage)
        side, colour = 1 if tip <= level else -1, band_colour(stage)
        at = max((edges[0] + edges[-1]) / 2, edges[0] + 44), level + 74 * side
        name = centred(letters.count + letters.rate + letters.gamma, at, colour, 50, "math")
        return [*_bricks(edges, level + 28 * side, colour), *faded([name], ramp(self.stacked, 0.8, 1))]


def _bricks(edges: list[float], y: float, colour: str) -> Picture:
    bar = stroke(((edges[0], y), (edges[-1], y)), colour, 4, role="least gains")
    return [bar, strokes((((x, y - 12), (x, y + 12)) for x in edges), colour, 3)]

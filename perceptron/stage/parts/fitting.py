"""What a loss measures: the sheet or its sigmoid, the points at their targets, and the gaps between them."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from math import dist, log, radians, sin

import numpy as np

from perceptron.data.numbers import ONE
from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import (
    CIRCLE,
    Array,
    Picture,
    Shape,
    Stamps,
    between,
    dashed,
    faded,
    polygon,
    ramp,
    rectangle,
    stroke,
)
from perceptron.drawing.text import LEFT, RIGHT, centred, width, write
from perceptron.drawing.theme import mix
from perceptron.stage.camera import Camera
from perceptron.stage.parts.boundary import area, ends_of
from perceptron.stage.parts.floor import Cover
from perceptron.stage.parts.points import FEW, in_sight
from perceptron.stage.parts.raised import on_page, raised, runs
from perceptron.stage.placing import clear_place
from perceptron.stage.stage import Stage
from perceptron.stage.state import GROUND, POINTS, Part, State
from perceptron.story.geometry import Line, Spot, height, positive_side, segment

# In widths of the floor: how far the sheet may reach above and below it, and the height of a probability of 1.
REACH, CERTAIN = 0.3, 0.4
# A sheet that is nowhere further from 0 than this is drawn at the usual scale, and a higher one is drawn smaller.
USUAL_SUM = 1.7
_RIBS, _MOST_GAPS, _SHADES = 8, 120, 24
# The sums at which the sigmoid is creased: even steps of probability, and a few more along its tails.
_CREASES = np.sort([*(log(step / (_SHADES - step)) for step in range(1, _SHADES)), -7, -5, -4, 4, 5, 7])


def sigmoid(sums: Array) -> Array:
    return np.asarray((1 + np.tanh(sums / 2)) / 2)


def sums_of(stage: Stage, state: State) -> Line:
    return stage.heights(state.facing, ONE)


def _beyond(sums: Line, level: float, corners: list[Spot], side: int = 1) -> list[Spot]:
    a, b, c = sums
    return positive_side((side * a, side * b, side * (c - level)), corners)


@dataclass(frozen=True, kw_only=True)
class Fit(Part):
    """Takes over from `Points`. With `logistic` the targets are 0 and 1, and otherwise −1 and +1.

    Each of these goes from 0 to 1. `bend` turns the sheet into the sigmoid, and `placed` takes the points to their
    targets. `first` grows the gap of the point in focus, which `note` names, `square` its square, and `grown` the rest.
    """

    layer = POINTS
    logistic: bool
    bend: float = 0
    placed: float = 0
    first: float = 0
    square: float = 0
    grown: float = 0
    note: str = ""
    noted: float = 0

    def draw(self, stage: Stage, state: State) -> Picture:
        camera, sums = state.camera, sums_of(stage, state)
        indices, seen = in_sight(stage, camera)[0], 1 - camera.flatness
        targets = self.target(camera, sums, stage.facts.labels[indices].astype(float)) * self.placed
        if not seen:
            return [*self._line(stage, state, sums), *raised(stage, camera, indices, targets)]
        singled, others = self.first * (1 - self.grown), indices != state.focus
        return [
            *faded(self._levels(stage, camera, sums), seen * max(self.placed, self.bend)),
            *faded(self._sheet(stage, camera, sums), seen * (1 - 0.4 * singled)),
            *faded(self._line(stage, state, sums), 1 - 0.6 * singled),
            *faded(self._gaps(stage, state, sums), seen),
            *faded(raised(stage, camera, indices[others], targets[others]), 1 - 0.75 * singled),
            *raised(stage, camera, indices[~others], targets[~others]),
            *self._example(stage, state, sums),
        ]

    def height(self, camera: Camera, sums: Line, values: Array) -> Array:
        """On the page, where the sum has these values."""
        flat = values * _unit(camera, sums) * (1 - self.bend)
        return np.asarray((flat + sigmoid(values) * CERTAIN * camera.frame.width * self.bend) * _risen(camera))

    def target(self, camera: Camera, sums: Line, labels: Array) -> Array:
        if self.logistic:
            return np.asarray((labels > 0) * CERTAIN * camera.frame.width * _risen(camera))
        return labels * _unit(camera, sums) * _risen(camera)

    def _placed(self, camera: Camera, sums: Line, spots: Array) -> Array:
        return on_page(camera, spots, self.height(camera, sums, spots @ sums[:2] + sums[2]))

    def _levels(self, stage: Stage, camera: Camera, sums: Line) -> Picture:
        levels, picture = self.target(camera, sums, np.array([-1.0, 1.0])).tolist(), Picture()
        names = ("0", "1") if self.logistic else ("−1", "+1")
        for label, level, name in zip((-1, 1), levels, names, strict=True):
            corners, colour = [camera.at(spot, level) for spot in camera.window], stage.theme.of_class(label)
            x, y = max(corners)
            picture += [dashed(*ends, colour, 1.6, 0.55) for ends in pairwise([*corners, corners[0]])]
            text = write(name, (x + 10, y + 10), colour, 34, "math", role="tick")
            picture += faded([text], ramp((levels[1] - levels[0]) * sin(radians(camera.tilt)), 32, 48))
        return picture

    def _sheet(self, stage: Stage, camera: Camera, sums: Line) -> Picture:
        theme, window, picture = stage.theme, list(camera.window), Picture()
        creases = _CREASES.tolist() if self.bend else [0.0]
        for low, high in pairwise([None, *creases, None]):
            band = window if low is None else _beyond(sums, low, window)
            band = band if high is None else _beyond(sums, high, band, -1)
            if len(band) > 2:
                middle = height(sums, (sum(u for u, _ in band) / len(band), sum(v for _, v in band) / len(band)))
                share = (middle > 0) * (1 - self.bend) + float(sigmoid(np.array(middle))) * self.bend
                corners = [(x, y) for x, y in self._placed(camera, sums, np.array(band)).tolist()]
                colour = mix(theme.negative, theme.positive, share) if any(sums) else theme.muted
                picture.append(polygon(corners, colour, 0.26 if any(sums) else 0.13, role="sheet"))
        ribs = self._placed(camera, sums, _ribs(camera.reach, sums, np.array(creases)))
        picture += runs(ribs, theme.muted, 1.3, 0.35)
        picture += runs(ribs[[0, _RIBS, _RIBS + 1, -1]], theme.muted, 2.4, 0.9)
        return picture

    def _line(self, stage: Stage, state: State, sums: Line) -> Picture:
        """Where the sum is 0. It rides on the sheet."""
        ends = segment(sums, state.camera.window)
        if not ends:
            return []
        places = self._placed(state.camera, sums, np.array([ends]))
        return [*runs(places, stage.theme.line, 13, 0.16), *runs(places, stage.theme.line, 5, role="level line")]

    def _ends(self, stage: Stage, state: State, sums: Line, indices: list[int]) -> tuple[Array, Array]:
        """Where these points are on the page, and where the sheet is over or under them."""
        camera, spots = state.camera, stage.facts.view.spots[indices]
        targets = self.target(camera, sums, stage.facts.labels[indices].astype(float)) * self.placed
        return camera.many(spots, targets), self._placed(camera, sums, spots)

    def _gaps(self, stage: Stage, state: State, sums: Line) -> Picture:
        if not self.grown:
            return []
        indices = in_sight(stage, state.camera)[0]
        points, sheet = self._ends(stage, state, sums, indices[:: 1 + len(indices) // _MOST_GAPS].tolist())
        tips, few, colour = points + (sheet - points) * self.grown, stage.facts.count <= FEW, stage.theme.third_run
        gaps = runs(np.stack([points, tips], axis=1), colour, 4 if few else 1.6, 0.95 if few else 0.7, "gaps")
        return [*gaps, Shape(Stamps(CIRCLE, tips, 5.5 if few else 2.2), colour)]

    def _example(self, stage: Stage, state: State, sums: Line) -> Picture:
        if state.focus is None or not self.first:
            return []
        point, sheet = (tuple(place[0].tolist()) for place in self._ends(stage, state, sums, [state.focus]))
        colour, (x, y) = stage.theme.third_run, between(point, sheet, 0.5)
        picture = [stroke((point, between(point, sheet, self.first)), colour, 7, role="gap")]
        inward, side = (1 if x < state.camera.frame.centre[0] else -1), dist(point, sheet)
        if self.square:
            box = Box.around((x + inward * side * self.square / 2, y), side * self.square, side)
            picture += [rectangle(box, colour, 0.3, role="square"), rectangle(box, colour, width=2)]
        at = x + inward * max(18, self.square * (side - width(self.note, 44)) / 2), y + 13
        note = write(self.note, at, stage.theme.text, 44, "prose", LEFT if inward > 0 else RIGHT, role="note")
        return faded([*picture, *faded([note], self.noted)], 1 - self.grown)


def _risen(camera: Camera) -> float:
    """Heights settle on the floor as the camera goes overhead."""
    return ramp(camera.tilt, 0, 50)


@lru_cache(maxsize=8)
def _unit(camera: Camera, sums: Line) -> float:
    """The height on the page of a sum of 1."""
    peak = max(abs(height(sums, corner)) for corner in camera.window)
    return REACH * camera.frame.width / max(USUAL_SUM, peak)


def _ribs(reach: Box, sums: Line, creases: Array) -> Array:
    """Lines across the floor both ways, with a corner wherever one crosses a crease."""
    shares = np.linspace(0, 1, _RIBS + 1).tolist()
    lines = [(reach.at(share, 0), reach.at(share, 1)) for share in shares]
    ends = np.array(lines + [(reach.at(0, share), reach.at(1, share)) for share in shares])
    first, last = (ends @ sums[:2] + sums[2]).T[:, :, None]
    crossings = ((creases - first) / np.where(last == first, 1, last - first)).clip(0, 1)
    along = np.sort(np.hstack([crossings, np.tile([0, 1], (len(ends), 1))]))
    return np.asarray(ends[:, :1] + along[:, :, None] * (ends[:, 1:] - ends[:, :1]))


@dataclass(frozen=True, kw_only=True)
class Probability(Cover):
    """The floor shaded by the probability of +1. `named` brings in the lines on which it is 0.1 and 0.9."""

    layer = GROUND
    named: float = 1

    def draw(self, stage: Stage, state: State) -> Picture:
        camera, sums, window = state.camera, sums_of(stage, state), list(state.camera.window)
        picture = area(camera, window, _shade(stage, 0), role="shade 0")
        for step in range(1, _SHADES + 1):
            level = log((step - 0.5) / (_SHADES - step + 0.5))
            shade = _shade(stage, step / _SHADES)
            picture += area(camera, _beyond(sums, level, window), shade, role=f"shade {step / _SHADES:.3f}")
        return picture + faded(_contours(stage, camera, sums), self.named * camera.flatness)


def _shade(stage: Stage, probability: float) -> str:
    theme = stage.theme
    return mix(theme.card, theme.of_class(probability - 0.5), 0.3 * abs(2 * probability - 1))


def _contours(stage: Stage, camera: Camera, sums: Line) -> Picture:
    """They are named at opposite ends, so that the names stay apart when the lines are close."""
    (a, b, c), colour, picture = sums, stage.theme.text, Picture()
    for tenths, share in ((1, 0.1), (9, 0.9)):
        line = a, b, c - log(tenths / (10 - tenths))
        if ends := ends_of(camera, line):
            at = clear_place(stage, camera, between(*ends, share), (48, 30), sums, gap=12)
            picture.append(dashed(*ends, colour, 2, 0.55, f"contour {tenths}"))
            picture.append(centred(stage.words.number(ONE * tenths / 10), at, colour, 32, "math", role="tick"))
    return picture

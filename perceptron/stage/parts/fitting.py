"""What a loss measures: the sheet or its sigmoid, the points at their targets, and the gaps between them."""

from dataclasses import dataclass
from functools import lru_cache
from math import dist, log, radians, sin, tanh

import numpy as np

from perceptron.data.numbers import ONE
from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import (
    CIRCLE,
    XY,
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
from perceptron.stage.parts.raised import on_page, raised, runs
from perceptron.stage.parts.sight import FEW, in_sight
from perceptron.stage.placing import clear_place
from perceptron.stage.stage import Stage
from perceptron.stage.state import GROUND, POINTS, Part, State
from perceptron.story.geometry import Line, Spot, height, positive_side, segment

# In widths of the floor: how far the sheet may reach above and below it, and the height of a probability of 1.
REACH, CERTAIN = 0.3, 0.4
# The highest sum on Adaline's trial sheet, the sum that is drawn as high as `REACH`, and where its sheet is cut off.
USUAL_SUM, _REACHED_SUM, MOST_SUM = 1.7, 1.9, 2.2
_RIBS, _MOST_GAPS, _SHADES = 8, 120, 24
# The sums at which the sigmoid is creased: even steps of probability, and a few more along its tails.
_CREASES = np.sort([*(log(step / (_SHADES - step)) for step in range(1, _SHADES)), -7, -5, -4, 4, 5, 7])
_EDGES = np.arange(2 * _RIBS + 2) % (_RIBS + 1) % _RIBS == 0
_blend_of = lru_cache(maxsize=256)(mix)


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
    targets. `first` singles out the point in focus, and grows Adaline's gap there, which `note` names.
    `square` opens its square, and `grown` grows all the gaps.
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
        targets = _target(camera, self.logistic, stage.facts.labels[indices].astype(float)) * self.placed
        if not seen:
            return [*self._line(stage, state, sums), *raised(stage, camera, indices, targets)]
        singled, others = self.first * (1 - self.grown), indices != state.focus
        return [
            *faded(_levels(stage, camera, self.logistic), seen * max(self.placed, self.bend)),
            *faded(_sheet(stage, camera, sums, self.logistic, self.bend), seen * (1 - 0.4 * singled)),
            *faded(self._line(stage, state, sums), (1 - 0.8 * singled) * (1 - state.faint)),
            *faded(self._gaps(stage, state, sums), seen),
            *faded(raised(stage, camera, indices[others], targets[others]), 1 - 0.75 * singled),
            *raised(stage, camera, indices[~others], targets[~others]),
            *self._example(stage, state),
        ]

    def chance_bar(self, stage: Stage, state: State, index: int) -> tuple[XY, XY]:
        """From the other class's level to the sheet: as long as the probability of this point's own class."""
        level = _target(state.camera, self.logistic, -stage.facts.labels[[index]].astype(float))
        x, y = self.ends(stage, state, [index])[1][0].tolist()
        return state.camera.at(stage.spot_of(index), float(level[0])), (x, y)

    def _placed(self, camera: Camera, sums: Line, spots: Array) -> Array:
        return _on_sheet(camera, sums, self.logistic, self.bend, spots)

    def _line(self, stage: Stage, state: State, sums: Line) -> Picture:
        """Where the sum is 0. It rides on the sheet."""
        ends = segment(sums, state.camera.window)
        if not ends:
            return []
        places = self._placed(state.camera, sums, np.array([ends]))
        return [*runs(places, stage.theme.line, 13, 0.16), *runs(places, stage.theme.line, 5, role="level line")]

    def ends(self, stage: Stage, state: State, indices: list[int]) -> tuple[Array, Array]:
        """Where these points are on the page, and where the sheet is over or under them."""
        camera, spots = state.camera, stage.facts.view.spots[indices]
        targets = _target(camera, self.logistic, stage.facts.labels[indices].astype(float)) * self.placed
        return camera.many(spots, targets), self._placed(camera, sums_of(stage, state), spots)

    def _gaps(self, stage: Stage, state: State, sums: Line) -> Picture:
        if not self.grown:
            return []
        indices = in_sight(stage, state.camera)[0]
        indices = indices[:: 1 + len(indices) // _MOST_GAPS]
        points, sheet = self.ends(stage, state, indices.tolist())
        # A gap that goes on past the sheet's cut edge has no tip.
        is_met = self.logistic | (np.abs(stage.facts.view.spots[indices] @ sums[:2] + sums[2]) <= MOST_SUM)
        tips, few, colour = points + (sheet - points) * self.grown, stage.facts.count <= FEW, stage.theme.hill
        gaps = runs(np.stack([points, tips], axis=1), colour, 4 if few else 1.6, 0.95 if few else 0.7, "gaps")
        return [*gaps, Shape(Stamps(CIRCLE, tips[is_met], 5.5 if few else 2.2), colour)]

    def _example(self, stage: Stage, state: State) -> Picture:
        if state.focus is None or not self.first or self.logistic:
            return []
        point, sheet = (tuple(place[0].tolist()) for place in self.ends(stage, state, [state.focus]))
        colour, (x, y) = stage.theme.hill, between(point, sheet, 0.5)
        picture = [stroke((point, between(point, sheet, self.first)), colour, 7, role="gap")]
        inward, side = (1 if x < state.camera.frame.centre[0] else -1), dist(point, sheet)
        if self.square:
            box = Box.around((x + inward * side * self.square / 2, y), side * self.square, side)
            picture += [rectangle(box, colour, 0.3, role="square"), rectangle(box, colour, width=2)]
        spare = side - width(self.note, 44)
        # A note that is too long for the square stands past it.
        at = x + inward * max(18, self.square * (spare / 2 if spare > 36 else side + 14)), y + 13
        note = write(self.note, at, stage.theme.text, 44, "prose", LEFT if inward > 0 else RIGHT, role="note")
        return faded([*picture, *faded([note], self.noted)], 1 - self.grown)


def _risen(camera: Camera) -> float:
    """Heights settle on the floor as the camera goes overhead."""
    return ramp(camera.tilt, 0, 50)


def _target(camera: Camera, logistic: bool, labels: Array) -> Array:
    shares = (labels > 0) * CERTAIN if logistic else labels * REACH / _REACHED_SUM
    return np.asarray(shares * camera.frame.width * _risen(camera))


def _on_sheet(camera: Camera, sums: Line, logistic: bool, bend: float, spots: Array) -> Array:
    """Adaline's heights keep one scale, so that gaps can be compared. A sheet that is still to be bent is fitted in."""
    values = spots @ sums[:2] + sums[2]
    if logistic:
        peak = max(1, *(abs(height(sums, corner)) for corner in camera.window))
        shares = values * (REACH / peak * (1 - bend)) + sigmoid(values) * (CERTAIN * bend)
    else:
        shares = values.clip(-MOST_SUM, MOST_SUM) * (REACH / _REACHED_SUM)
    return on_page(camera, spots, shares * (camera.frame.width * _risen(camera)))


@lru_cache(maxsize=4)
def _levels(stage: Stage, camera: Camera, logistic: bool) -> Picture:
    levels, picture = _target(camera, logistic, np.array([-1.0, 1.0])).tolist(), Picture()
    names = ("0", "1") if logistic else ("−1", "+1")
    for label, level, name in zip((-1, 1), levels, names, strict=True):
        corners, colour = [camera.at(spot, level) for spot in camera.window], stage.theme.of_class(label)
        x, y = max(corners)
        picture.append(polygon(corners, colour, 0.45, 1.6, f"level {label}"))
        text = write(name, (x + 10, min(y + 10, stage.layout.lowest_words)), colour, 34, "math", role="tick")
        picture += faded([text], ramp((levels[1] - levels[0]) * camera.heights * sin(radians(camera.tilt)), 32, 48))
    return picture


@lru_cache(maxsize=4)
def _sheet(stage: Stage, camera: Camera, sums: Line, logistic: bool, bend: float) -> Picture:
    theme, floor, picture = stage.theme, list(camera.window), Picture()
    if not logistic:
        floor = _beyond(sums, MOST_SUM, _beyond(sums, -MOST_SUM, floor), -1)
    if len(floor) < 3:
        return []
    creases = _CREASES if bend else np.zeros(1)
    bands = _bands(sums, floor, creases.tolist())
    corners = iter(
        _on_sheet(camera, sums, logistic, bend, np.array([spot for band in bands for spot in band])).tolist()
    )
    for band in bands:
        middle = (height(sums, band[0]) + height(sums, band[1]) + height(sums, band[2])) / 3
        share = (middle > 0) * (1 - bend) + (1 + tanh(middle / 2)) / 2 * bend
        colour = _blend_of(theme.negative, theme.positive, round(share, 2)) if any(sums) else theme.muted
        picture.append(polygon([tuple(next(corners)) for _ in band], colour, 0.26 if any(sums) else 0.13, role="sheet"))

    ribs = _ribs(camera.reach, sums, creases if logistic else np.array([-MOST_SUM, MOST_SUM]), logistic)
    places, is_there = _on_sheet(camera, sums, logistic, bend, ribs), (ribs[:, 0] != ribs[:, -1]).any(axis=1)
    picture += runs(places[is_there], theme.muted, 1.3, 0.35)
    return picture + runs(places[is_there & _EDGES], theme.muted, 2.4, 0.9)


def _bands(sums: Line, floor: list[Spot], creases: list[float]) -> list[list[Spot]]:
    """The floor, cut wherever the sum has one of these values."""
    heights, bands = [height(sums, corner) for corner in floor], []
    lowest, highest = min(heights), max(heights)
    for crease in creases:
        if lowest < crease < highest:
            bands.append(_beyond(sums, crease, floor, -1))
            floor = _beyond(sums, crease, floor)
    return [band for band in (*bands, floor) if len(band) > 2]


@lru_cache(maxsize=4)
def _rulings(reach: Box) -> Array:
    shares = np.linspace(0, 1, _RIBS + 1).tolist()
    lines = [(reach.at(share, 0), reach.at(share, 1)) for share in shares]
    return np.array(lines + [(reach.at(0, share), reach.at(1, share)) for share in shares])


def _ribs(reach: Box, sums: Line, creases: Array, whole: bool) -> Array:
    """Lines across the floor both ways, with a corner at each crease. Unless `whole`, the outer creases end them."""
    ends = _rulings(reach)
    first, last = (ends @ sums[:2] + sums[2]).T[:, :, None]
    along = ((creases - first) / np.where(last == first, 1e-9, last - first)).clip(0, 1)
    along = np.sort(np.hstack([along, np.tile([0, 1], (len(ends), 1))]) if whole else along)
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
        if named := self.named * camera.flatness:
            picture += faded(_contours(stage, camera, sums), named)
        return picture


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

"""A worksheet's plots. They are in the units trained on, so that a row's weights can be drawn as they stand."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from math import ceil, dist, floor

import numpy as np

from perceptron.data.numbers import ONE, ROUGH
from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import XY, Array, Picture, faded, marker, polygon, rectangle, stroke, strokes
from perceptron.drawing.text import centred, width
from perceptron.learning.defaults import HANDFUL
from perceptron.learning.separability import hulls
from perceptron.stage.camera import Camera
from perceptron.stage.parts.boundary import Boundary, Sides
from perceptron.stage.parts.floor import TICK_PITCH, Axes, Grid, rules
from perceptron.stage.parts.points import Points
from perceptron.stage.parts.sight import in_sight, radius_of
from perceptron.stage.stage import WHOLE_VIEW, Stage
from perceptron.stage.state import State, draw
from perceptron.story.geometry import Spot
from perceptron.trace.neuron import Weights

# A plot has at most so many large cells each way, before its edges go out to whole ones.
_CELLS = 7
# Inputs whose ranges are less alike than this get a scale each.
_LEAST_LIKENESS = 0.4


def paper_camera(stage: Stage, room: Box, spots: Sequence[Spot]) -> Camera:
    """It holds the points and these spots in whole cells, which are square unless the inputs are very unlike."""
    view, reach = stage.facts.view, _reach(stage, spots)
    ratio = float(ROUGH.divide(*_halves(stage)))
    is_square = _LEAST_LIKENESS < ratio * reach.width / reach.height < 1 / _LEAST_LIKENESS
    if is_square and not view.fixed:
        reach = Box.around(reach.centre, max(reach.width, 0.8 * reach.height / ratio), reach.height)
    across, up = reach.width / _CELLS, reach.height / _CELLS
    if is_square:
        # The nudge keeps a rounding error from giving the axes different steps.
        across = max(across, up / ratio) * 1.0001
        up = across * ratio
    ruled = TICK_PITCH[0] / across, TICK_PITCH[1] / up
    if not view.fixed:
        reach = _in_whole_cells(
            stage, Camera(room, reach.centre, _scale(room, reach.inset(-2, -2)), ruled=ruled), reach
        )
    across, up = _scale(room, reach)
    if is_square:
        across, up = min(across, up * ratio), min(across / ratio, up)
    size = across * reach.width, up * reach.height
    frame = Box.around((room.centre[0], room.top + size[1] / 2), *size)
    # A hair more than the cells, so that the outermost ticks are in sight.
    return Camera(frame, reach.centre, (across * (1 - 1e-6), up * (1 - 1e-6)), ruled=ruled)


def _scale(room: Box, reach: Box) -> XY:
    return room.width / reach.width, room.height / reach.height


def _reach(stage: Stage, more: Sequence[Spot]) -> Box:
    if stage.facts.view.fixed:
        return WHOLE_VIEW
    spots = np.vstack([stage.facts.view.spots, *more])
    low, high = spots.min(axis=0), spots.max(axis=0)
    room = np.maximum(high - low, 0.3) * (0.3 if stage.facts.count < 8 else 0.06)
    return Box(*(low - room).tolist(), *(high + room).tolist())


def _in_whole_cells(stage: Stage, wide: Camera, reach: Box) -> Box:
    ends = []
    for axis, (low, high) in enumerate(((reach.left, reach.right), (reach.top, reach.bottom))):
        first, second, *_ = rules(stage, wide, axis, True).places
        cell = second - first
        ends.append((first + cell * floor((low - first) / cell), first + cell * ceil((high - first) / cell)))
    return Box(ends[0][0], ends[1][0], ends[0][1], ends[1][1])


def _ruling(stage: Stage, camera: Camera, *, fine: bool = False) -> Picture:
    """A `fine` one has small cells too. The film's faint grid would not survive a photocopier."""
    reach, picture = camera.reach, Picture()
    for is_small, opacity, role in [(True, 0.16, "small cells")] * fine + [(False, 0.4, "cells")]:
        columns, rows = (_places(stage, camera, axis, is_small) for axis in (0, 1))
        ends = [((u, reach.top), (u, reach.bottom)) for u in columns if reach.left <= u <= reach.right]
        ends += [((reach.left, v), (reach.right, v)) for v in rows if reach.top <= v <= reach.bottom]
        lines = [(camera.at(first), camera.at(last)) for first, last in ends]
        picture += [strokes(lines, stage.theme.muted, 1.2, opacity, role)] * bool(lines)
    return [*picture, rectangle(camera.frame, stage.theme.muted, width=1.5)]


def _places(stage: Stage, camera: Camera, axis: int, is_small: bool) -> list[float]:
    places = rules(stage, camera, axis, True).places
    if len(places) < 2 or not is_small:
        return places
    # A step of 2 is quartered, and one of 1 or 5 is cut in five, so that a small cell is a round number too.
    step = (places[1] - places[0]) * float(_halves(stage)[axis])
    parts = 4 if f"{step:.0e}".startswith("2") else 5
    return [places[0] + (places[1] - places[0]) * order / parts for order in range(-parts, parts * len(places))]


def _halves(stage: Stage) -> list[Decimal]:
    """Half of the view's width and height, in the units trained on."""
    view, factors = stage.facts.view, stage.trace.scaling.factor if stage.trace.scaling else (ONE, ONE)
    return [ROUGH.multiply(axis.half, factor) for axis, factor in zip((view.x, view.y), factors, strict=True)]


def blank_plot(stage: Stage, camera: Camera, named: Sequence[int]) -> Picture:
    """Many points are pale, so that the named ones, and a student's lines, show."""
    is_crowd = stage.facts.count > HANDFUL
    parts = Grid(scaled=True), Axes(scaled=True), Points(opacity=0.45 if is_crowd else 1)
    picture = _ruling(stage, camera, fine=True) + draw(stage, State(camera, parts=parts))
    shown = {stage.spot_of(index) for index in in_sight(stage, camera)[0].tolist()}
    spots, radius = sorted(shown & set(map(stage.spot_of, named))), max(9, radius_of(stage, camera))
    taken = [Box.around(camera.at(spot), 2 * radius, 2 * radius) for spot in spots]
    names, crowd = Picture(), in_sight(stage, camera)[1]
    for spot in spots:
        indices = [index for index in named if stage.spot_of(index) == spot]
        name, at = ", ".join(f"#{index + 1}" for index in indices), camera.at(spot)
        taken.append(box := _name_box(camera.frame, at, width(name, style="name"), radius, taken, crowd))
        if is_crowd:
            label = stage.trace.dataset.labels[indices[0]]
            picture.append(stroke((at, box.nearest(at)), stage.theme.text, 1.5))
            names.append(marker(at, radius, label, stage.theme.of_class(label), role="used"))
        names.append(centred(name, box.centre, stage.theme.text, style="name", role="number"))
    return picture + names


def _name_box(frame: Box, at: XY, length: float, radius: float, taken: Sequence[Box], crowd: Array) -> Box:
    """Aslant from its point, since an axis may run through that, and far enough to hide no other."""
    is_crowd, ways = len(crowd) > HANDFUL, [(1.0, -1.0), (-1, -1), (1, 1), (-1, 1)]
    ways += [(1, 0), (-1, 0), (0, -1), (0, 1)] * is_crowd
    boxes = [
        Box.around((at[0] + across * (gap + length / 2), at[1] + down * (gap + 14)), length, 28)
        for gap in (radius + step for step in range(4, 200 if is_crowd else 70, 15))
        for across, down in ways
    ]

    def clashes(box: Box) -> int:
        near = 20 * sum(other.inset(-length / 2 - 4, -18).depth_of(box.centre) > 0 for other in taken)
        # A name that is nearer to another point would seem to be that one's, unless a line joins it to its own.
        near += not is_crowd and any(dist(other.centre, box.centre) < dist(at, box.centre) - 1 for other in taken)
        hidden = int((np.abs(crowd - box.centre) < (length / 2 + 7, 21)).all(axis=1).sum())
        return near + 2 * hidden + 50 * (frame.inset(length / 2, 14).depth_of(box.centre) < 0)

    return min(boxes, key=clashes)


def answer_plot(stage: Stage, camera: Camera, weights: Weights | None) -> Picture:
    """With the line of these weights, or else with the hulls of the classes."""
    places, labels, *_ = rules(stage, camera, 0, True)
    if len(places) > 1 and max(map(width, labels)) + 6 > (places[1] - places[0]) * camera.scale[0]:
        # Long ticks would touch in so small a plot, so it gets larger cells than page one.
        camera = replace(camera, ruled=None)
    state = State(camera, parts=(Grid(scaled=True), Axes(names=0, scaled=True), Points()))
    if weights is None:
        return _ruling(stage, camera) + _hulls(stage, camera) + draw(stage, state)
    state = replace(state, weights=weights).with_part(Boundary(arrow=0.8, raised=True))
    return faded(Sides().draw(stage, state), 0.45) + _ruling(stage, camera) + draw(stage, state)


def _hulls(stage: Stage, camera: Camera) -> Picture:
    picture = Picture()
    for label, hull in zip((-1, 1), hulls(stage.trace.dataset), strict=True):
        corners = [camera.frame.nearest(camera.at(stage.facts.view.spot(point))) for point in hull]
        colour = stage.theme.of_class(label)
        picture += [polygon(corners, colour, 0.12), stroke([*corners, corners[0]], colour, 4, role=f"hull {label}")]
    return picture

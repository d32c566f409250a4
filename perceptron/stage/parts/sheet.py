"""The sum as a height: a stem on each point, and the flat sheet that their tips lie on."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from perceptron.drawing.shapes import (
    CIRCLE,
    XY,
    Array,
    Picture,
    Shape,
    Stamps,
    arrow,
    dashed,
    faded,
    marker,
    polygon,
    ramp,
    staggered,
    stroke,
    strokes,
)
from perceptron.drawing.theme import mix
from perceptron.stage.camera import Camera
from perceptron.stage.parts.floor import Raised
from perceptron.stage.parts.points import lying
from perceptron.stage.parts.sight import FEW, in_sight
from perceptron.stage.stage import Stage
from perceptron.stage.state import GRID, MARKS, Part, State
from perceptron.story.geometry import Line, Spot, height, opposite, positive_side
from perceptron.trace.neuron import Weights

_RIBS = 8
_MOST_STEMS = 12


def heights_of(stage: Stage, state: State) -> Line:
    return stage.heights(state.rocked, state.relief)


def tip_of(stage: Stage, state: State, index: int) -> XY:
    spot = stage.spot_of(index)
    return state.camera.at(spot, height(heights_of(stage, state), spot))


@dataclass(frozen=True, kw_only=True)
class Sheet(Raised):
    """Above the floor it has the colour of +1, and below it that of −1. It unrolls as `spread` goes to 1."""

    layer = GRID

    def draw(self, stage: Stage, state: State) -> Picture:
        camera, heights = state.camera, heights_of(stage, state)
        reach = camera.reach._replace(right=camera.reach.at(self.spread, 0)[0])
        corners = [reach.at(*corner) for corner in ((0, 0), (1, 0), (1, 1), (0, 1))]
        shares = [rib / _RIBS for rib in range(1, _RIBS)]
        ribs = [(camera.reach.at(share, 0), camera.reach.at(share, 1)) for share in shares if share < self.spread]
        ribs += [(reach.at(0, share), reach.at(1, share)) for share in shares]
        line, picture = stage.facts.line(state.facing), Picture()
        if not any(line):
            return _half(camera, heights, corners, ribs, stage.theme.muted, "level sheet")
        for label, side, role in ((-1, opposite(line), "sheet below"), (1, line, "sheet above")):
            kept = [rib for ends in ribs if (rib := _clipped(side, *ends))]
            # Half way through a flip the sheet is level, and neither side is above.
            colour = mix(stage.theme.muted, stage.theme.of_class(label), ramp(abs(state.flip - 0.5), 0, 0.1))
            picture += _half(camera, heights, positive_side(side, corners), kept, colour, role)
        return faded(picture, (1 - camera.flatness) * min(1, 20 * self.spread))


def _clipped(side: Line, start: Spot, end: Spot) -> tuple[Spot, Spot] | None:
    kept = positive_side(side, (start, end))
    return (kept[0], kept[1] if kept[1] != kept[0] else kept[-1]) if len(kept) > 1 else None


def _half(
    camera: Camera, heights: Line, corners: list[Spot], ribs: list[tuple[Spot, Spot]], colour: str, role: str
) -> Picture:
    def lifted(spot: Spot) -> XY:
        return camera.at(spot, height(heights, spot))

    if len(corners) < 3:
        return []
    outline = [lifted(corner) for corner in corners]
    return [
        polygon(outline, colour, 0.2, role=role),
        strokes(((lifted(start), lifted(end)) for start, end in ribs), colour, 1.3, 0.32),
        strokes(pairwise([*outline, outline[0]]), colour, 2.2, 0.9),
    ]


@lru_cache(maxsize=4)
def _stemmed(stage: Stage) -> NDArray[np.intp]:
    """All of a few points. Of a crowd, some that lie far apart. From left to right."""
    indices = in_sight(stage, stage.tilted)[0]
    if stage.facts.count <= FEW or not len(indices):
        return indices
    # A point near the line would have no stem to see.
    a, b, c = stage.facts.line(stage.facts.specimen)
    heights = np.abs(stage.facts.view.spots[indices] @ (a, b) + c)
    indices = indices[heights >= np.quantile(heights, 0.3)]
    spots = stage.facts.view.spots[indices]
    chosen, distances = [], np.full(len(spots), np.inf)
    for _ in range(_MOST_STEMS):
        chosen.append(int(np.argmax(distances)))
        distances = np.minimum(distances, np.linalg.norm(spots - spots[chosen[-1]], axis=1))
    return np.take(indices, np.unique(chosen))


def _feet(stage: Stage, camera: Camera, indices: NDArray[np.intp], places: Array) -> Picture:
    labelled = zip(stage.facts.labels[indices].tolist(), places.tolist(), strict=True)
    return [lying(camera, marker((x, y), 14, label, stage.theme.of_class(label))) for label, (x, y) in labelled]


@dataclass(frozen=True, kw_only=True)
class Edge(Part):
    """The sheet's edges that one dial moves, and dashed where they lay `before`."""

    layer = MARKS
    dial: int
    before: Weights

    def draw(self, stage: Stage, state: State) -> Picture:
        near_left, near_right, far_right, far_left = state.camera.window
        near, sides = [(near_left, near_right)], [(near_left, far_left), (near_right, far_right)]
        picture = Picture()
        for corners in (near, sides, near + sides)[self.dial]:
            picture += self._edge(stage, state, corners)
        return picture

    def _edge(self, stage: Stage, state: State, corners: tuple[Spot, Spot]) -> Picture:
        camera, colour = state.camera, stage.theme.of_input(self.dial)
        old, new = (
            [camera.at(spot, height(stage.heights(weights, state.relief), spot)) for spot in corners]
            for weights in (self.before, state.weights)
        )
        picture = [dashed(old[0], old[1], colour, 3, 0.7)]
        for start, end in zip(old, new, strict=True):
            picture += arrow(start, end, colour, 4)
        return [*picture, stroke(new, colour, 6, role="edge")]


@dataclass(frozen=True, kw_only=True)
class Stems(Part):
    """Each has its answer's colour. `first` grows the stem of the point in focus, and `grown` the rest."""

    layer = MARKS
    grown: float = 1
    first: float = 1

    def draw(self, stage: Stage, state: State) -> Picture:
        camera, (a, b, c) = state.camera, heights_of(stage, state)
        indices = _stemmed(stage)
        indices = indices[np.isin(indices, in_sight(stage, camera)[0])] if stage.facts.count <= FEW else indices
        if state.focus is not None:
            indices = np.append(indices[indices != state.focus], state.focus)
        shares = [staggered(self.grown, order, len(indices)) for order in range(len(indices))]
        shares = np.where(indices == state.focus, self.first, shares).tolist()
        spots = stage.facts.view.spots[indices]
        heights = (spots @ (a, b) + c) * shares
        feet, tips = camera.many(spots), camera.many(spots, heights)
        thick, picture = 4.5 if len(indices) <= _MOST_STEMS + 1 else 3, Picture()
        if stage.facts.count > FEW:
            picture = _feet(stage, camera, indices, feet)
        for label, role in ((-1, "stems down"), (1, "stems up")):
            chosen, colour = heights * label > 0, stage.theme.of_class(label)
            ends = zip(map(tuple, feet[chosen].tolist()), map(tuple, tips[chosen].tolist()), strict=True)
            # Thin and faint under the floor, or a marker on top would make it an arrow that points up.
            picture.append(strokes(ends, colour, thick if label > 0 else 2.5, 0.85 if label > 0 else 0.7, role))
            picture.append(Shape(Stamps(CIRCLE, tips[chosen], 1.2 * thick + 2.4), colour))
        return faded(picture, 1 - camera.flatness)

"""Points lifted by a third input, the flat sheet that parts them, and the curve that it leaves on the floor."""

from dataclasses import dataclass
from functools import lru_cache
from math import atan2, tau

import numpy as np
from numpy.typing import NDArray

from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import (
    CIRCLE,
    Array,
    Picture,
    Shape,
    Stamps,
    along,
    arrow,
    faded,
    polygon,
    ramp,
    rounded,
)
from perceptron.drawing.text import centred, width
from perceptron.stage.camera import Camera
from perceptron.stage.heights import free_area
from perceptron.stage.parts.boundary import area
from perceptron.stage.parts.floor import Cover
from perceptron.stage.parts.points import Points
from perceptron.stage.parts.raised import on_page, raised, runs
from perceptron.stage.parts.sight import FEW, in_sight, radius_of
from perceptron.stage.stage import Stage
from perceptron.stage.state import GRID, GROUND, POINTS, Part, State
from perceptron.story.conics import Lifted, Quadric, insides
from perceptron.story.geometry import Spot, height, positive_side

_CELLS, _RINGS, _SPOKES = 10, 6, 20
# Pieces to a cell's side, so that a rib changes its colour near the cut.
_PIECES = 3
_MOST_STEMS = 120
# How far a bowl's rim, and the sheet, reach past the heights of the points.
_RIM, _SHEET_ROOM = 1.16, 0.3


@lru_cache(maxsize=4)
def net(surface: Quadric, reach: Box) -> Array:
    """Rows of spots: a square grid for a saddle, and rings for a bowl, pressed into the floor's edges."""
    low, high = (reach.left, reach.top), (reach.right, reach.bottom)
    if surface.uv:
        across, up = np.linspace(low, high, _CELLS * _PIECES + 1).T
        return np.stack(np.meshgrid(across, up), axis=-1)
    rise = _RIM - float(surface.at(np.array(surface.centre)))
    radii = np.sqrt(rise / np.array([surface.uu, surface.vv]))
    angles = np.linspace(0, tau, _SPOKES * _PIECES + 1)
    rim = np.column_stack([np.cos(angles), np.sin(angles)]) * np.minimum(radii, [reach.width, reach.height])
    return np.asarray(
        np.clip(np.multiply.outer(np.linspace(0, 1, _RINGS * _PIECES + 1), rim) + surface.centre, low, high)
    )


def _ribs(rows: Array) -> Array:
    """The pieces of every few rows and columns, each as its two ends."""
    lines = rows[::_PIECES], rows[:, ::_PIECES].swapaxes(0, 1)
    return np.concatenate([np.stack([line[:, :-1], line[:, 1:]], axis=2).reshape(-1, 2, 2) for line in lines])


@lru_cache(maxsize=4)
def curve(total: Quadric, window: tuple[Spot, ...]) -> Array:
    """The pieces of the curve on which the sum is 0, in order, each as its two ends."""
    pieces = [np.empty((0, 2, 2))]
    for region in insides(total, window)[1]:
        ends = np.stack([region, np.roll(region, -1, axis=0)], axis=1)
        on_edge = [(np.abs(ends - corner) < 1e-9).all(axis=1).any(axis=1) for corner in (min(window), max(window))]
        pieces.append(ends[~(on_edge[0] | on_edge[1])])
    return np.concatenate(pieces)


@lru_cache(maxsize=4)
def _sheet_span(lifted: Lifted, reach: Box) -> tuple[float, float]:
    heights = lifted.surface.at(net(lifted.surface, reach))
    return float(heights.min()) - _SHEET_ROOM, float(heights.max()) + _SHEET_ROOM


def sheet_corners(lifted: Lifted, reach: Box, spread: float = 1) -> list[Spot]:
    """The floor under the sheet. A steep sheet is cut off a little past the surface."""
    corners = [reach.at(*corner) for corner in ((0, 0), (spread, 0), (spread, 1), (0, 1))]
    (lowest, highest), (a, b, c) = _sheet_span(lifted, reach), lifted.sheet
    corners = positive_side((a, b, c - lowest), corners)
    return positive_side((-a, -b, highest - c), corners)


@dataclass(frozen=True, kw_only=True)
class Lifting(Part):
    """Draws the points unless `Points` does. They span a height of `tall` widths of the floor in `reach`.

    Each of these goes from 0 to 1. `first` lifts the point in focus, and `risen` all the rest.
    `noted` brings in the first of the `notes`, `all_noted` the rest, and `tied` joins each point to the sheet.
    `bent` brings in the surface, which `curled` takes up to the points. It covers `patch`, or else the floor.
    `spread` unrolls the sheet, and `cut` draws the curve and colours its two sides. `curved` fades the curve.
    """

    layer = POINTS
    lifted: Lifted
    reach: Box
    tall: float
    patch: Box | None = None
    notes: tuple[tuple[int, str], ...] = ()
    tied: float = 0
    noted: float = 0
    all_noted: float = 0
    first: float = 0
    risen: float = 0
    bent: float = 0
    curled: float = 1
    spread: float = 0
    sheet: float = 1
    cut: float = 0
    curved: float = 1

    def draw(self, stage: Stage, state: State) -> Picture:
        if state.find(Points):
            return faded(self._curve(stage, state.camera), self.curved)
        camera, indices = state.camera, in_sight(stage, state.camera)[0]
        spots = stage.facts.view.spots[indices]
        full = self.lifted.surface.at(spots)
        heights = full * self.relief(camera) * np.where(indices == state.focus, max(self.first, self.risen), self.risen)
        on_sheet = spots @ self.lifted.sheet[:2] + self.lifted.sheet[2]
        lowest, highest = _sheet_span(self.lifted, self.reach)
        # Past a steep sheet's cut edge there is nothing to tie a point to.
        is_tied = (lowest <= on_sheet) & (on_sheet <= highest)
        under, ties = full < on_sheet, (on_sheet - full) * is_tied * self.relief(camera) * self.tied
        return [
            *faded(
                self._stems(stage, camera, spots, heights),
                (1 - camera.flatness) * ramp(self.risen + self.first, 0, 0.1) * (1 - self.tied),
            ),
            *faded(self._surface(stage, camera), self.bent),
            *_ties(stage, camera, indices[under], heights[under], ties[under]),
            *raised(stage, camera, indices[under], heights[under]),
            *faded(self._sheet(stage, camera), self.sheet * min(1, 20 * self.spread)),
            *self._curve(stage, camera),
            *_ties(stage, camera, indices[~under], heights[~under], ties[~under]),
            *raised(stage, camera, indices[~under], heights[~under]),
            *faded(self._notes(stage, state), self.noted),
        ]

    def relief(self, camera: Camera) -> float:
        return self.tall * camera.frame.width

    def _placed(self, camera: Camera, spots: Array) -> Array:
        return on_page(camera, spots, self.lifted.surface.at(spots) * self.relief(camera) * self.risen * self.curled)

    def _stems(self, stage: Stage, camera: Camera, spots: Array, heights: Array) -> Picture:
        some, few = slice(None, None, 1 + len(spots) // _MOST_STEMS), stage.facts.count <= FEW
        feet, tips, colour = camera.many(spots[some]), camera.many(spots[some], heights[some]), stage.theme.flip
        stems = runs(np.stack([feet, tips], axis=1), colour, 3 if few else 1.2, 0.7 if few else 0.4, "stems")
        return [*stems, Shape(Stamps(CIRCLE, feet, 5 if few else 2), colour, 0.7, role="feet")]

    def _surface(self, stage: Stage, camera: Camera) -> Picture:
        if not self.bent:
            return []
        theme, rows = stage.theme, net(self.lifted.surface, self.patch or self.reach)
        places = self._placed(camera, rows)
        grid = places[::_PIECES, ::_PIECES]
        corners = grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1], grid[:-1, :-1]
        cells = np.stack(corners, axis=2).reshape(-1, 5, 2)
        # Its two faces are filled apart, so that a fold shows where one lies behind the other.
        one, other = (cells[:, 2] - cells[:, 0]).T, (cells[:, 3] - cells[:, 1]).T
        upper = one[0] * other[1] > one[1] * other[0]
        tint = 0.2 - 0.12 * self.cut
        picture = [*runs(cells[upper], theme.flip, 0, tint), *runs(cells[~upper], theme.flip, 0, tint)]
        ribs, positive = _ribs(places), self.lifted.total.at(_ribs(rows).mean(axis=1)) > 0
        picture += runs(ribs, theme.flip, 1.5, 0.6 * (1 - self.cut), "surface")
        picture += runs(ribs[positive], theme.positive, 1.8, 0.7 * self.cut)
        return picture + runs(ribs[~positive], theme.negative, 1.8, 0.7 * self.cut)

    def _sheet(self, stage: Stage, camera: Camera) -> Picture:
        if not self.spread or not self.sheet:
            return []
        corners, relief = sheet_corners(self.lifted, self.reach, self.spread), self.relief(camera) * self.risen
        outline = [camera.at(spot, height(self.lifted.sheet, spot) * relief) for spot in corners]
        colour, behind = stage.theme.line, self.cut * self.bent
        edge = polygon(outline, colour, 1 - 0.6 * behind, 3.5 - 1.5 * behind)
        return [polygon(outline, colour, 0.2 - 0.08 * behind, role="cutting sheet"), edge] if corners else []

    def _curve(self, stage: Stage, camera: Camera) -> Picture:
        if not self.cut:
            return []
        pieces = curve(self.lifted.total, camera.window)
        lengths = np.linalg.norm(pieces[:, 1] - pieces[:, 0], axis=1)
        pieces = pieces[np.cumsum(lengths) <= self.cut * lengths.sum() + 1e-9]
        places = self._placed(camera, pieces)
        return [*runs(places, stage.theme.line, 13, 0.16), *runs(places, stage.theme.line, 5, role="curve")]

    def _notes(self, stage: Stage, state: State) -> Picture:
        camera, picture = state.camera, Picture()
        away, room, taken = 1.4 * radius_of(stage, camera) + 28, free_area(stage), list[Box]()
        for order, (index, note) in enumerate(self.notes if self.noted else ()):
            spot, share = stage.spot_of(index), max(self.risen, self.first * (index == state.focus))
            x, y = camera.at(spot, float(self.lifted.surface.at(np.array(spot))) * self.relief(camera) * share)
            way, size = (1 if y > camera.at(spot)[1] + 1 else -1), (min(220, width(note, 42, "math")) + 20, 50)
            inside = room.inset(size[0] / 2, 25)
            # A note that would lie on another takes the next free place.
            boxes = [Box.around(inside.nearest((x, y + way * away * step)), *size) for step in (1, -1, 2, -2, 3, -3)]
            box = min(boxes, key=lambda box: sum(_meet(box, other) for other in taken))
            taken.append(box)
            text = centred(note, box.centre, stage.theme.flip, 42, "math", 220, f"height {index}")
            picture += faded([rounded(box, stage.theme.background, 12, 0.85), text], self.all_noted if order else 1)
        return picture


def _meet(one: Box, other: Box) -> bool:
    return one.left < other.right and other.left < one.right and one.top < other.bottom and other.top < one.bottom


def _ties(stage: Stage, camera: Camera, indices: NDArray[np.intp], heights: Array, lengths: Array) -> Picture:
    """From points that are all on one side of the sheet, straight up or down to it."""
    if not lengths.any():
        return []
    some, few = np.flatnonzero(lengths)[:: 1 + len(indices) // _MOST_STEMS], stage.facts.count <= FEW
    spots, colour = stage.facts.view.spots[indices[some]], stage.theme.of_class(stage.facts.labels[indices[0]])
    points, tips = camera.many(spots, heights[some]), camera.many(spots, (heights + lengths)[some])
    ties = runs(np.stack([points, tips], axis=1), colour, 4 if few else 1.4, 0.85, "ties")
    return [*ties, Shape(Stamps(CIRCLE, tips, 5 if few else 2), stage.theme.line)]


@dataclass(frozen=True, kw_only=True)
class ThreeAxes(Part):
    """The inputs' letters along the tilted floor's edges, and an upright axis at its far left corner, so `high`."""

    layer = GRID
    letters: tuple[str, str, str]
    high: float
    grown: float = 1

    def draw(self, stage: Stage, state: State) -> Picture:
        camera, theme, reach = state.camera, stage.theme, state.camera.reach
        room, middle, picture = free_area(stage).inset(24, 24), camera.at(reach.centre), Picture()
        for index, edge in enumerate((reach.at(0.5, 0), reach.at(0, 0.66))):
            x, y = camera.at(edge)
            at = room.nearest(along((x, y), atan2(y - middle[1], x - middle[0]), 46))
            picture.append(centred(self.letters[index], at, theme.of_input(index), 42, "math", role="axis"))
        if self.grown:
            foot, tip = (camera.at(reach.at(0, 1), up * self.high * camera.frame.width) for up in (0, self.grown))
            name = centred(self.letters[2], room.nearest((tip[0], tip[1] - 28)), theme.flip, 42, "math", role="axis")
            picture += [*faded(arrow(foot, tip, theme.flip, 3), 0.8), *faded([name], ramp(self.grown, 0.6))]
        return faded(picture, ramp(camera.tilt, 36, 50))


@dataclass(frozen=True, kw_only=True)
class Halves(Part):
    """While the sheet is seen edge on, the room on each side of it has its class's colour. `above` is a label."""

    layer = GROUND
    box: Box
    above: int

    def draw(self, stage: Stage, state: State) -> Picture:
        part, camera, picture = state.part(Lifting), state.camera, Picture()
        spots = sheet_corners(part.lifted, part.reach)
        ends = [camera.at(spot, height(part.lifted.sheet, spot) * part.relief(camera)) for spot in spots]
        (x, y), (right, other) = min(ends), max(ends)
        corners = [self.box.at(*corner) for corner in ((0, 0), (1, 0), (1, 1), (0, 1))]
        a, b = other - y, x - right
        for side in (1, -1):
            half = positive_side((side * a, side * b, -side * (a * x + b * y)), corners)
            label = side * self.above
            picture += [polygon(half, stage.theme.of_side(label), 0.75, role=f"half {label}")] if half else []
        return picture


@dataclass(frozen=True, kw_only=True)
class CurvedSides(Cover):
    """Each part of the floor in the colour of the answer that the lifted neuron gives there."""

    layer = GROUND
    total: Quadric

    def draw(self, stage: Stage, state: State) -> Picture:
        camera, theme = state.camera, stage.theme
        sign, regions = insides(self.total, camera.window)
        roles = {1: "positive side", -1: "negative side"}
        picture = area(camera, camera.window, theme.of_side(-sign), role=roles[-sign])
        for region in regions:
            picture += area(camera, region, theme.of_side(sign), role=roles[sign])
        return picture

"""Points lifted by a third input, the flat sheet that parts them, and the curve that it leaves on the floor."""

from dataclasses import dataclass
from functools import lru_cache
from math import pi, tau

import numpy as np
from numpy.typing import NDArray

from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import (
    CIRCLE,
    Array,
    Curves,
    Picture,
    Shape,
    Stamps,
    along,
    disc,
    faded,
    polygon,
    ramp,
    stroke,
)
from perceptron.drawing.text import CENTRE, RIGHT, centred, fitting, write
from perceptron.stage.camera import Camera
from perceptron.stage.heights import free_area
from perceptron.stage.parts.boundary import area
from perceptron.stage.parts.floor import Cover
from perceptron.stage.parts.neuron import dial
from perceptron.stage.parts.points import FEW, Points, in_sight, radius_of
from perceptron.stage.parts.raised import on_page, raised, runs
from perceptron.stage.stage import Stage
from perceptron.stage.state import GROUND, POINTS, Part, State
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
    `noted` brings in the `notes`, each by its point, and `tied` joins each point to the sheet.
    `bent` brings in the surface, which `curled` takes up to the points.
    `spread` unrolls the sheet, and `cut` draws the curve and colours its two sides. `curved` fades the curve.
    """

    layer = POINTS
    lifted: Lifted
    reach: Box
    tall: float
    notes: tuple[tuple[int, str], ...] = ()
    tied: float = 0
    noted: float = 0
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
        theme, rows = stage.theme, net(self.lifted.surface, self.reach)
        places = self._placed(camera, rows)
        grid = places[::_PIECES, ::_PIECES]
        corners = grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1], grid[:-1, :-1]
        cells = np.stack(corners, axis=2).reshape(-1, 5, 2)
        # Its two faces are filled apart, so that a fold shows where one lies behind the other.
        one, other = (cells[:, 2] - cells[:, 0]).T, (cells[:, 3] - cells[:, 1]).T
        upper = one[0] * other[1] > one[1] * other[0]
        picture = [*runs(cells[upper], theme.muted, 0, 0.1), *runs(cells[~upper], theme.muted, 0, 0.1)]
        ribs, positive = _ribs(places), self.lifted.total.at(_ribs(rows).mean(axis=1)) > 0
        picture += runs(ribs, theme.muted, 1.5, 0.5 * (1 - self.cut), "surface")
        picture += runs(ribs[positive], theme.positive, 1.8, 0.7 * self.cut)
        return picture + runs(ribs[~positive], theme.negative, 1.8, 0.7 * self.cut)

    def _sheet(self, stage: Stage, camera: Camera) -> Picture:
        if not self.spread or not self.sheet:
            return []
        corners, relief = sheet_corners(self.lifted, self.reach, self.spread), self.relief(camera) * self.risen
        outline = [camera.at(spot, height(self.lifted.sheet, spot) * relief) for spot in corners]
        colour = stage.theme.line
        edge = polygon(outline, colour, 1 - 0.6 * self.cut, 3.5 - 1.5 * self.cut)
        return [polygon(outline, colour, 0.2 - 0.08 * self.cut, role="cutting sheet"), edge] if corners else []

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
        away = 1.4 * radius_of(stage, camera) + 16
        for index, note in self.notes if self.noted else ():
            spot, share = stage.spot_of(index), max(self.risen, self.first * (index == state.focus))
            x, y = camera.at(spot, float(self.lifted.surface.at(np.array(spot))) * self.relief(camera) * share)
            is_below = y > camera.at(spot)[1] + 1
            at = free_area(stage).inset(110, 34).nearest((x, y + away + 28 if is_below else y - away))
            picture.append(write(note, at, stage.theme.flip, 42, "math", CENTRE, 220, role=f"height {index}"))
        return picture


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
class FourDials(Part):
    """The neuron with a third input. Its needles stand at these `turns`.

    `valued` brings in the `values`, and `lit` makes the third dial stand out.
    """

    box: Box
    names: tuple[str, ...]
    turns: tuple[float, ...]
    values: tuple[str, ...] = ("",) * 4
    valued: float = 0
    lit: float = 0

    def draw(self, stage: Stage, state: State) -> Picture:
        box, theme, picture = self.box, stage.theme, Picture()
        radius, body = min(38, box.height / 10.4), box.at(0.9, 0.5)
        if radius < 14:
            return []
        colours = theme.x_input, theme.y_input, theme.flip, theme.text
        for row, (name, turn, colour) in enumerate(zip(self.names, self.turns, colours, strict=True)):
            x, y = box.at(0.56, (row + 0.5) / 4)
            end = along(body, pi + (1.5 - row) * 0.45, 1.2 * radius)
            middle = (x + radius + end[0]) / 2
            picture += [
                write(name, (box.at(0.12, 0)[0], y + 10), colour, 1.2 * radius, "math", RIGHT, 0.12 * box.width + 20),
                stroke(((box.at(0.15, 0)[0], y), (x - radius, y)), colour, 3, 0.7),
                Shape(Curves(np.array([(x + radius, y), (middle, y), (middle, end[1]), end])), colour, 0.7, 3),
                *dial((x, y), radius * (1 + 0.25 * self.lit * (row == 2)), turn, colour, f"lifted dial {row}"),
            ]
            if self.valued and radius > 30:
                at, role = (x - 1.2 * radius - 6, y - 12), f"lifted weight {row}"
                picture += faded(
                    [write(fitting([self.values[row]], 130), at, colour, 42, "math", RIGHT, 130, role=role)],
                    self.valued,
                )
        return [
            *picture,
            disc(body, 1.2 * radius, theme.text, width=3),
            centred("+", body, theme.muted, 1.3 * radius, "math"),
        ]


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

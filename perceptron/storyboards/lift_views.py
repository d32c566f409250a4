"""Where the `lift` scene looks from."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import Array
from perceptron.stage.camera import Camera
from perceptron.stage.heights import TILT, around_the_points, deepened, free_area, plot_in, side_view
from perceptron.stage.parts.lifting import net, sheet_corners
from perceptron.stage.stage import Stage
from perceptron.story.conics import Lifted
from perceptron.storyboards.lecturing import around_points

# The surface's height, in widths of the floor.
_TALL = 0.56
_SPINS, _BOWL_SPINS, _SADDLE_SPIN, _BESIDE_SPIN = (-16, -28), (24, 40), -40, 24
# How much of its own mirror image a saddle shows.
_MIRRORED = 0.45
_PRODUCT_ROOM = 330


class Views(NamedTuple):
    """`tall` is the height that the points span, and `axis` that of the upright axis, in widths of the floor.

    `turned` shows the surface over `patch`. `whole` has the whole run's view.
    `corner` holds the third input's formula until the neuron comes, and the picture has `full` to itself.
    `rows` hold the third input's formula, the equation, and two lines of working.
    """

    floor: Camera
    raised: Camera
    turned: Camera
    near: Camera
    edge_on: Camera
    beside: Camera
    lowered: Camera
    overhead: Camera
    whole: Camera
    tall: float
    axis: float
    patch: Box
    rows: tuple[Box, ...]
    dials: Box
    corner: Box
    full: Box


def _rooms(stage: Stage) -> tuple[Box, tuple[Box, ...], Box]:
    """For the floor, the formulas, and the neuron."""
    whole = free_area(stage)
    if stage.layout.name == "wide":
        area, column = whole.cut_left(whole.width - 580, 40)
        first, rest = column.inset(0, 6).cut_top(100, 4)
        dials, rest = rest.cut_top(rest.height - 190, 4)
        second, third = rest.grid(1, 2, 0)
        return area, (first, second, second, third), dials.inset(30, 0)
    if stage.layout.name == "plane":
        heading, area = whole.cut_top(92)
        dials, rows = heading.cut_left(0)
    else:
        heading, area = whole.cut_top(190)
        dials, rows = heading.cut_left(290, 20)
    return area, tuple(rows.grid(1, 2, 0)) * 2, dials


def _patch(shape: Lifted, reach: Box) -> Box:
    """A saddle looks like one only from both sides of its centre, so it may run on past the floor."""
    if not shape.surface.uv or reach.depth_of(shape.surface.centre) < 0:
        return reach
    (u, v), (left, low, right, high) = shape.surface.centre, reach
    far = u - _MIRRORED * (right - u), v - _MIRRORED * (high - v)
    mirrored = Box(*far, u + _MIRRORED * (u - left), v + _MIRRORED * (v - low))
    return Box(min(left, mirrored.left), min(low, mirrored.top), max(right, mirrored.right), max(high, mirrored.bottom))


def views_for(stage: Stage, shape: Lifted) -> Views:
    """On a wide page the picture has the middle. Its formula has the top left corner if that stays clear, or a row."""
    area, rows, _ = _rooms(stage)
    if stage.layout.name != "wide":
        return _views(stage, shape, rows[0], deepened(stage, area))
    whole = free_area(stage)
    length = _PRODUCT_ROOM if shape.surface.uv else rows[0].width
    views = _views(stage, shape, rows[0]._replace(left=whole.left, right=whole.left + length), whole)
    if _is_corner_clear(stage, views, shape):
        return views
    heading, rest = whole.cut_top(rows[0].height - 10)
    return _views(stage, shape, Box.around(heading.centre, rows[0].width, rows[0].height), rest)


def _is_corner_clear(stage: Stage, views: Views, shape: Lifted) -> bool:
    def lifted_on(camera: Camera, spots: Array) -> Array:
        return camera.many(spots, shape.surface.at(spots) * views.tall * camera.frame.width)

    reach = around_the_points(stage)
    # Edge on, only the points are left.
    places = [lifted_on(views.edge_on, stage.facts.view.spots)]
    for camera, patch in ((views.raised, reach), (views.turned, views.patch), (views.near, reach)):
        tip = camera.at(reach.at(0, 1), 1.15 * views.axis * camera.frame.width)
        places += [lifted_on(camera, net(shape.surface, patch).reshape(-1, 2)), np.array([tip])]
    return not (np.vstack(places) < views.corner[2:]).all(axis=1).any()


def _views(stage: Stage, shape: Lifted, corner: Box, full: Box) -> Views:
    reach, (area, rows, dials) = around_the_points(stage), _rooms(stage)
    high = deepened(stage, area)
    # On an upright page the eye is higher, so that the floor takes more of it.
    tilt = 58 if high.height > high.width else TILT
    spots, corners = net(shape.surface, reach).reshape(-1, 2), np.array(sheet_corners(shape, reach)).reshape(-1, 2)
    heights = np.append(shape.surface.at(spots), corners @ shape.sheet[:2] + shape.sheet[2])
    tall = _TALL * float(np.clip(1.1 * high.height / high.width, 1, 1.5)) ** 2 / float(np.ptp(np.append(heights, 0)))
    spots, heights, points = np.vstack([spots, corners]), heights * tall, stage.facts.view.spots.clip(-1, 1)
    axis, patch = 0.7 * max(float(heights.max()), 0.4 * tall), _patch(shape, reach)
    framed = np.vstack([spots, reach.at(0, 1)]), np.append(heights, 1.15 * axis)
    # A bowl looks alike from all sides, and would hide the upright axis from the other one.
    spins = _SPINS if shape.surface.uv else _BOWL_SPINS
    raised, near = (side_view(stage, full, *framed, [spin], tilt) for spin in spins)
    wider = net(shape.surface, patch).reshape(-1, 2)
    spread = np.vstack([framed[0], wider]), np.append(framed[1], shape.surface.at(wider) * tall)
    turned = near if patch == reach else side_view(stage, full, *spread, [_SADDLE_SPIN], tilt + 4)
    beside = side_view(stage, high, *framed, [_BESIDE_SPIN, 0], tilt)
    lowered = side_view(stage, area.inset(40, 20), spots, 0 * heights, [_BESIDE_SPIN], tilt - 12)
    level = _edge_on(near, shape, tall * near.frame.width, stage.facts.view.spots)
    # The surface has gone by then, so the points and the sheet alone fill the picture.
    kept = (
        np.vstack([points, framed[0][-len(corners) - 1 :]]),
        np.append(shape.surface.at(points) * tall, framed[1][-len(corners) - 1 :]),
    )
    edge_on = side_view(stage, full, *kept, [level.spin], level.tilt)
    floor = side_view(
        stage, free_area(stage).inset(0.08 * free_area(stage).width, 30), spots, 0 * heights, spins[:1], tilt - 8
    )
    overhead, whole = around_points(stage, plot_in(area)), stage.overhead(plot_in(area))
    cameras = floor, raised, turned, near, edge_on, beside, lowered, overhead, whole
    return Views(*cameras, tall, axis, patch, rows, dials, corner, full)


def _edge_on(camera: Camera, shape: Lifted, relief: float, spots: Array) -> Camera:
    """A nearly level view with the eye in the sheet's own plane, in which few points hide each other."""
    corners = np.array(camera.window[:3])
    heights = (corners @ shape.sheet[:2] + shape.sheet[2]) * relief

    def seen_area(view: Camera) -> float:
        first, second, third = view.many(corners, heights)
        return float(np.linalg.det([second - first, third - first]))

    def at_spin(spin: float) -> Camera:
        low, high = 30.0, 150.0
        for _ in range(16):
            view = replace(camera, tilt=(low + high) / 2, spin=spin)
            low, high = (view.tilt, high) if seen_area(view) < 0 else (low, view.tilt)
        return view

    def cost(view: Camera) -> float:
        places = view.many(spots[:8], shape.surface.at(spots[:8]) * relief) / camera.frame.width
        nearest = (np.linalg.norm(places[:, None] - places, axis=2) + np.eye(len(places))).min()
        return float(abs(view.tilt - 84) + abs(view.spin - camera.spin) / 15 - 100 * min(nearest, 0.1))

    return min(map(at_spin, range(-88, 90, 8)), key=cost)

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
_TALL = 0.66
_SPINS = 24, -24


class Views(NamedTuple):
    """`tall` is the height that the points span, in widths of the floor. `rows` hold two formulas.

    `beside` and the cameras after it leave room for the `dials`.
    """

    floor: Camera
    raised: Camera
    turned: Camera
    edge_on: Camera
    beside: Camera
    lowered: Camera
    overhead: Camera
    tall: float
    rows: tuple[Box, Box]
    dials: Box


def _rooms(stage: Stage, is_bowl: bool) -> tuple[Box, Box, tuple[Box, Box], Box]:
    """For the floor alone, the floor beside the neuron, the two formulas, and the neuron."""
    whole = free_area(stage)
    if stage.layout.name == "wide":
        column, area = whole.cut_left(540, 0)
        first, rest = column.inset(10, 20).cut_top(104, 10)
        dials, second = rest.cut_top(rest.height - 114, 10)
        # A bowl's rim would reach its formula, which is also the longer one.
        return (
            area if is_bowl else whole.cut_left(270)[1],
            area,
            (first, second),
            dials._replace(right=dials.left + 480),
        )
    if stage.layout.name == "plane":
        heading, area = whole.cut_top(92)
        dials, rows = heading.cut_left(0)
    else:
        heading, area = whole.cut_top(190)
        dials, rows = heading.cut_left(230, 30)
    first, second = rows.grid(1, 2, 0)
    return area, area, (first, second), dials


def views_for(stage: Stage, shape: Lifted) -> Views:
    reach, (alone, area, rows, dials) = around_the_points(stage), _rooms(stage, not shape.surface.uv)
    high, high_alone = deepened(stage, area), deepened(stage, alone)
    # On an upright page the eye is higher, so that the floor takes more of it.
    tilt = 58 if high.height > high.width else TILT
    spots, corners = net(shape.surface, reach).reshape(-1, 2), np.array(sheet_corners(shape, reach)).reshape(-1, 2)
    heights = np.append(shape.surface.at(spots), corners @ shape.sheet[:2] + shape.sheet[2])
    tall = _TALL * float(np.clip(1.1 * high.height / high.width, 1, 1.5)) ** 2 / float(np.ptp(np.append(heights, 0)))
    spots, heights, points = np.vstack([spots, corners]), heights * tall, stage.facts.view.spots.clip(-1, 1)
    raised, turned = (side_view(stage, high_alone, spots, heights, [spin], tilt) for spin in _SPINS)
    beside = side_view(stage, high, spots, heights, [_SPINS[0], 0], tilt)
    lowered = side_view(stage, area.inset(40, 20), spots, 0 * heights, _SPINS[:1], tilt - 12)
    level = _edge_on(turned, shape, tall * turned.frame.width, stage.facts.view.spots)
    # The surface has gone by then, so the points and the sheet alone fill the picture.
    kept = np.vstack([points, corners]), np.append(shape.surface.at(points) * tall, heights[-len(corners) :])
    edge_on = side_view(stage, high_alone, *kept, [level.spin], level.tilt)
    floor = side_view(
        stage, free_area(stage).inset(0.08 * free_area(stage).width, 30), spots, 0 * heights, _SPINS[:1], tilt - 8
    )
    overhead = around_points(stage, plot_in(area))
    return Views(floor, raised, turned, edge_on, beside, lowered, overhead, tall, rows, dials)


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

"""Which of the points a camera sees, and how large they look."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from perceptron.data.dataset import Point
from perceptron.drawing.shapes import (
    XY,
    Array,
    ramp,
)
from perceptron.stage.camera import Camera
from perceptron.stage.stage import Stage

_COUNTS, _RADII = (4, 16, 100, 400, 2_000, 10_000), (17, 13, 8, 6, 3.8, 2.4)
# Up to here each point is a shape of its own, and a mistake is a cross. Past it, a mistake is a ring around the point.
FEW = 40
# Past this, a mistake is a dot on the point.
CROWD = 1500
# Page units to one of an insect's own.
_INSECT_SCALE = 1.22
# What the points usually span on the page.
_USUAL_EXTENT = 420


@lru_cache(maxsize=8)
def closeness(stage: Stage, camera: Camera) -> float:
    """How much larger things on the floor look than usual. They grow less than the floor does."""
    (across, up), (u, v) = camera.scale, stage.facts.extent
    ratio = (across * u * up * v) ** 0.5 / _USUAL_EXTENT
    return min(1.9, max(0.42, ratio ** (0.6 if ratio > 1 else 0.8)))


@lru_cache(maxsize=8)
def radius_of(stage: Stage, camera: Camera) -> float:
    usual = float(np.interp(np.log(stage.facts.count), np.log(_COUNTS), _RADII))
    return max(stage.layout.pixel, usual * closeness(stage, camera))


def insect_size(stage: Stage, camera: Camera, point: Point) -> XY:
    unit = _INSECT_SCALE * closeness(stage, camera)
    # They lie on the floor, and so look shorter from the side.
    lying = ramp(camera.tilt, 0, 66)
    return float(point[0]) * unit * (1 - 0.15 * lying), float(point[1]) * unit * (1 - 0.45 * lying)


@lru_cache(maxsize=4)
def _distinct(stage: Stage) -> NDArray[np.intp]:
    """Markers within a fraction of their size of each other look like one, and are drawn once."""
    cells = np.round(np.clip(stage.facts.view.spots, -9, 9) * (900 if stage.facts.count < CROWD else 170))
    across, up = cells.astype(np.int64).T + 2**15
    return np.unique((across << 20) + (up << 1) + (stage.facts.labels > 0), return_index=True)[1]


@lru_cache(maxsize=8)
def in_sight(stage: Stage, camera: Camera) -> tuple[NDArray[np.intp], Array]:
    """The points to draw, from left to right, and their places on the page."""
    indices, reach = _distinct(stage), camera.reach
    if stage.facts.count > FEW and not stage.facts.view.fixed:
        # A crowd's markers do not fade one by one, so any that would hang over the edge are left out.
        reach = reach.inset(*(1.4 * radius_of(stage, camera) * camera.flatness / scale for scale in camera.scale))
    u, v = stage.facts.view.spots[indices].T
    indices = indices[(reach.left <= u) & (u <= reach.right) & (reach.top <= v) & (v <= reach.bottom)]
    return indices, camera.many(stage.facts.view.spots[indices])


def inside(stage: Stage, camera: Camera, index: int) -> float:
    """A point fades as a moving camera takes it over the floor's edge."""
    (u, v), reach = stage.spot_of(index), camera.reach
    across = min(u - reach.left, reach.right - u) * camera.scale[0]
    up = min(v - reach.top, reach.bottom - v) * camera.scale[1]
    return 1 if stage.facts.view.fixed else ramp(min(across, up) / closeness(stage, camera) ** 1.6, 8, 30)

"""Cameras for things that stand high over the floor, and the room that they share with a panel."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from perceptron.data.numbers import ROUGH
from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import Array
from perceptron.stage.camera import Camera
from perceptron.stage.places import BESIDE_PLOT, UNDER_PLOT
from perceptron.stage.stage import Stage

TILT = 70
_WIDTH = 1000


def free_area(stage: Stage) -> Box:
    """All of the picture that can hold words."""
    content = stage.layout.content
    return content._replace(bottom=min(content.bottom, stage.layout.lowest_words))


def deepened(stage: Stage, area: Box) -> Box:
    """A picture of heights may reach part of the way under a phone's controls, as the flat floor does."""
    return area._replace(bottom=area.bottom + 0.6 * max(0, stage.layout.content.bottom - stage.layout.lowest_words))


def with_heading(stage: Stage, area: Box) -> tuple[Box, Box]:
    """A row for a formula, and the rest."""
    return area.cut_top(60 if stage.layout.name == "plane" else 88)


def with_panel(stage: Stage, area: Box, width: float, height: float) -> tuple[Box, Box]:
    """The room for the floor, and a panel: so wide beside it on a wide page, or else so high above it."""
    if stage.layout.name == "wide":
        return area.cut_left(area.width - width - 30, 30)
    panel, rest = area.cut_top(height, 10)
    return rest, panel


def plot_in(area: Box) -> Box:
    """With room for its ticks and names."""
    return Box(area.left + BESIDE_PLOT, area.top + 8, area.right, area.bottom - UNDER_PLOT)


def around_the_points(stage: Stage, room: float = 1.22) -> Box:
    """The spots that hold the points, with a little room."""
    spots = np.clip(stage.facts.view.spots, -1, 1)
    low, high = spots.min(axis=0), spots.max(axis=0)
    size = np.maximum(high - low, 0.4) * room
    u, v = ((low + high) / 2).tolist()
    return Box.around((u, v), *size.tolist())


def side_view(
    stage: Stage, area: Box, spots: Array, heights: Array, spins: Sequence[float], tilt: float = TILT
) -> Camera:
    """The largest view of the floor around the points that keeps these raised spots in `area` at each spin.

    Heights are in widths of the floor, which is the width of the camera's frame. The camera has the first spin.
    """
    view, reach = stage.facts.view, around_the_points(stage)
    depth = 0.8
    if view.equal:
        depth = float(np.clip(float(ROUGH.divide(view.y.half, view.x.half)) * reach.height / reach.width, 0.4, 2.5))

    def camera(centre: tuple[float, float], width: float, spin: float) -> Camera:
        frame = Box.around(centre, width, width * depth)
        return Camera(frame, reach.centre, (frame.width / reach.width, frame.height / reach.height), tilt, spin)

    trial = camera((0, 0), _WIDTH, 0)
    spots, heights = np.vstack([spots, trial.window]), np.append(heights, [0] * 4) * _WIDTH
    seen = np.vstack([replace(trial, spin=spin).many(spots, heights) for spin in spins])
    low, high = seen.min(axis=0), seen.max(axis=0)
    # The margin is for the markers and the names of the axes.
    room = area.inset(max(44, 0.05 * area.width), 30)
    zoom = float(min(np.array([room.width, room.height]) / (high - low)))
    x, y = (room.centre - zoom * (low + high) / 2).tolist()
    return camera((x, y), zoom * _WIDTH, spins[0])

"""Where the `loss` scene looks from."""

from dataclasses import replace
from math import atan2, degrees
from typing import NamedTuple

import numpy as np

from perceptron.drawing.layout import Box
from perceptron.stage.camera import Camera
from perceptron.stage.heights import around_the_points, free_area, plot_in, side_view, with_heading, with_panel
from perceptron.stage.parts.fitting import CERTAIN, REACH
from perceptron.stage.stage import Stage
from perceptron.stage.state import Part
from perceptron.stage.verbs import (
    Verb,
    in_turn,
    move_camera,
    show,
    together,
)
from perceptron.storyboards.margin import around_points
from perceptron.trace.neuron import Weights

_TILT = 75
# In degrees, how far from end on the line is seen.
_ASLANT = 20


class Views(NamedTuple):
    """`flat`, `side` and `plan` have the whole page. The others leave room for the `panel`."""

    flat: Camera
    side: Camera
    plan: Camera
    beside: Camera
    turned: Camera
    overhead: Camera
    heading: Box
    panel: Box


def views_for(stage: Stage, logistic: bool, example: Weights) -> Views:
    heading, whole = with_heading(stage, free_area(stage))
    area, panel = with_panel(stage, whole, 380, 52 if stage.layout.name == "plane" else 250)
    reach = around_the_points(stage)
    corners = np.array([reach.at(across, down) for across in (0, 1) for down in (0, 1)] * 2)
    heights = np.repeat([-0.3 * REACH, CERTAIN] if logistic else [-0.8 * REACH, 0.9 * REACH], 4)
    level = side_view(stage, area, corners, heights, [0])
    first, last = (_spin_for(stage, level, weights) for weights in (example, stage.facts.result))
    last += 180 * round((first - last) / 180)
    beside = side_view(stage, area, corners, heights, [first, last], _TILT)
    side = side_view(stage, whole, corners, heights, [first], _TILT)
    flat = side_view(stage, whole, corners, np.repeat([-REACH, REACH], 4), [first], _TILT) if logistic else side
    plan, overhead = (around_points(stage, plot_in(box)) for box in (whole, area))
    return Views(flat, side, plan, beside, replace(beside, spin=last), overhead, heading, panel)


def _spin_for(stage: Stage, camera: Camera, weights: Weights) -> float:
    """The least spin from which the line is seen nearly end on, with the sheet's upper face in sight."""
    a, b, _ = stage.facts.line(weights)
    uphill = degrees(atan2(b / camera.scale[1], a / camera.scale[0]))
    return min(((goal - uphill + 180) % 360 - 180 for goal in (_ASLANT, 180 - _ASLANT)), key=abs)


def unspun(camera: Camera) -> Camera:
    """A floor that is still far round when it lies flat would not fit the page."""
    return replace(camera, spin=0.15 * camera.spin)


def look_down(side: Camera, overhead: Camera, shading: Part) -> Verb:
    return in_turn(move_camera(unspun(side), 0.9), together(move_camera(overhead, 1.9), show(shading, seconds=1.6)))

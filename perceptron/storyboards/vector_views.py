"""Where the camera stands for an update's arrows, and where their names go."""

from collections.abc import Sequence
from dataclasses import replace
from math import hypot, isfinite

import numpy as np

from perceptron.drawing.shapes import XY, Array, along
from perceptron.drawing.text import width
from perceptron.stage.camera import Camera
from perceptron.stage.parts.arrows import NAME_SIZE, Vector, inputs_of, on_page, sum_place
from perceptron.stage.parts.boundary import ends_of
from perceptron.stage.parts.sight import FEW
from perceptron.stage.shots import FalseForTrace
from perceptron.stage.stage import Stage
from perceptron.story.turning import Update
from perceptron.trace.neuron import Weights, has_line

_WORTH_A_MOVE = 1.15
# A whole class is left out of the picture only if that makes the arrows this many times longer.
_WORTH_A_CROP = 2.2


def swung_foot(stage: Stage, update: Update) -> list[XY]:
    """Where the right angle is marked while the arrow swings, if that is near."""
    feet = [inputs_of(stage).foot(*map(float, update.swung))] if has_line(update.swung) else []
    return [foot for foot in feet if hypot(*foot) < 3 * hypot(*update.arrow(update.before))]


def _as_inputs(stage: Stage) -> Array:
    """The points in the units trained on."""
    inputs = inputs_of(stage)
    return np.asarray((stage.facts.view.spots - inputs.origin) / inputs.unit)


def _equal_axes(stage: Stage, update: Update, *more: XY) -> Camera:
    """Holds the update's arrows and these places. A unit of each input is equally long, so right angles look right."""
    inputs, frame = inputs_of(stage), stage.places.plot
    held = [(0, 0), update.point, update.arrow(update.before), update.arrow(update.after), *more]
    size = np.ptp(held, axis=0).max()
    for weights in filter(has_line, (update.before, update.after)):
        foot = inputs.foot(*map(float, weights))
        if hypot(*foot) < 3.2 * size:
            held.append(foot)
    low, high = np.min(held, axis=0), np.max(held, axis=0)
    clear = frame._replace(bottom=min(frame.bottom, stage.layout.lowest_words + 40))
    room = np.array([clear.width, clear.height]) - 0.24 * min(clear.width, clear.height)
    pitch = 1 / float(((high - low) / room).max())
    scale = pitch / inputs.unit[0], pitch / inputs.unit[1]
    if not all(isfinite(value) and value > 1e-9 for value in scale):
        raise FalseForTrace("the points are too far from the origin to draw as arrows")
    u, v = inputs.spot(((low + high) / 2).tolist())
    return Camera(frame, (u, v - (frame.centre[1] - clear.centre[1]) / scale[1]), scale)


def framing(stage: Stage, update: Update, *more: XY) -> Camera:
    """Around all the points if the arrows stay long enough, or else around the middle of each class."""
    more = update.push, *more
    points, labels, closest = _as_inputs(stage), stage.facts.labels, _equal_axes(stage, update, *more)
    corners = points.min(axis=0), points.max(axis=0)
    middles = [points[labels == label].mean(axis=0) for label in set(labels.tolist())]
    for places, gain in ((corners, _WORTH_A_MOVE), (middles, _WORTH_A_CROP)):
        camera = _equal_axes(stage, update, *(place.tolist() for place in places), *more)
        if closest.scale[0] <= gain * camera.scale[0]:
            return camera
    return closest


def on_triangle(stage: Stage, update: Update, camera: Camera) -> Camera:
    """Once the push has left the origin, a film of a few points can come closer."""
    if stage.facts.count > FEW or stage.deck:
        return camera
    return closer(camera, _equal_axes(stage, update))


def closer(camera: Camera, other: Camera) -> Camera:
    """A slight move would only look like drift."""
    return other if other.scale[0] > _WORTH_A_MOVE * camera.scale[0] else camera


def named_clear(
    stage: Stage, camera: Camera, update: Update, arrow: Vector, *states: Weights, others: Sequence[Vector] = ()
) -> Vector:
    """The same arrow, with its name where it best clears these weights' lines and arrows, the point, and others."""
    origin, point = on_page(stage, camera, (0, 0)), on_page(stage, camera, update.point)
    strokes = [(along(point, 0, -24), along(point, 0, 24))]
    strokes += [(origin, on_page(stage, camera, update.arrow(weights))) for weights in states]
    strokes += filter(None, (ends_of(camera, stage.facts.line(weights)) for weights in states))
    if stage.facts.count <= FEW:
        box = sum_place(stage, camera, update.index)
        strokes += [(box.at(0, down), box.at(1, down)) for down in (0, 0.5, 1)]
    for other in others:
        (x, y), half_name = other.name_place(stage, camera), width(other.text, NAME_SIZE, other.style) / 2
        strokes += [((x - half_name, y + down), (x + half_name, y + down)) for down in (-20, 20)]
        strokes.append(other.ends(stage, camera))
    own = arrow.ends(stage, camera)
    ink = np.concatenate([np.linspace(*ends, 80) for ends in strokes if not np.allclose(ends, own)])
    half = width(arrow.text, NAME_SIZE, arrow.style) / 2, 0.36 * NAME_SIZE

    def clearance(one: Vector) -> float:
        at = one.name_place(stage, camera)
        gap, from_own = (float((np.abs(dots - at) - half).max(axis=1).min()) for dots in (ink, np.linspace(*own, 80)))
        return min(gap, 20) + min(from_own, 3) + 2 * (one.side == arrow.side)

    shares = 0.5, 0.62, 0.38, 0.75, 0.25, 0.88, 1.05
    return max((replace(arrow, side=side, share=share) for share in shares for side in (1, -1)), key=clearance)

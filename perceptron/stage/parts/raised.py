"""What pictures of heights share: points off the floor, many short strokes, and a formula overhead."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from perceptron.drawing.layout import SMALLEST_TYPE, Box
from perceptron.drawing.shapes import MARKERS, XY, Array, Curves, Picture, Shape, Stamps, as_role, marker, straight
from perceptron.drawing.text import LEFT, centred, formula, width
from perceptron.stage.camera import Camera
from perceptron.stage.parts.points import Points
from perceptron.stage.parts.sight import FEW, radius_of
from perceptron.stage.stage import Stage
from perceptron.stage.state import WORDS, Part, State


def raised(stage: Stage, camera: Camera, indices: NDArray[np.intp], heights: Array) -> Picture:
    """These points at these heights, in page units. From overhead they are what `Points` draws."""
    facts, theme = stage.facts, stage.theme
    places, labels = camera.many(facts.view.spots[indices], heights), facts.labels[indices]
    radius = radius_of(stage, camera)
    if facts.count > FEW:
        forms = {label: Stamps(MARKERS[label], places[labels == label], radius) for label in (1, -1)}
        return [Shape(form, theme.of_class(label), 0.9, role="points") for label, form in forms.items()]
    picture = Picture()
    for index, label, (x, y) in zip(indices.tolist(), labels.tolist(), places.tolist(), strict=True):
        shapes = [marker((x, y), radius, label, theme.of_class(label))]
        if facts.insects:
            left, top = camera.at(stage.spot_of(index))
            shapes = [_moved(shape, x - left, y - top) for shape in Points(lifelike=True).alone(stage, camera, index)]
        picture += as_role(f"point {index}", shapes)
    return picture


def _moved(shape: Shape, across: float, down: float) -> Shape:
    xx, yx, xy, yy, x, y = shape.place
    return shape._replace(place=(xx, yx, xy, yy, x + across, y + down))


def on_page(camera: Camera, spots: Array, heights: Array) -> Array:
    """For a stack of spots of any shape."""
    return camera.many(spots.reshape(-1, 2), heights.ravel()).reshape(spots.shape)


def runs(places: Array, colour: str, width: float, opacity: float = 1, role: str = "") -> Picture:
    """A stack of polylines with as many corners each. With no width they are filled."""
    return [Shape(Curves(straight(places)), colour, opacity, width, role=role)] if len(places) and opacity else []


def in_a_row(pieces: Sequence[tuple[str, str]], at: XY, size: float, role: str) -> Picture:
    """Pieces of maths, each with its colour, with `at` in the middle of them all."""
    lengths = [width(text, size, "math") + 0.28 * size for text, _ in pieces]
    x, picture = at[0] - sum(lengths) / 2, Picture()
    for (text, colour), length in zip(pieces, lengths, strict=True):
        picture.append(centred(text, (x + length / 2, at[1]), colour, size, "math", role=role))
        x += length
    return picture


@dataclass(frozen=True, kw_only=True)
class Formula(Part):
    """Typst's maths, in the middle of the box's height. If it is too long to read there, `shorter` stands in."""

    layer = WORDS
    maths: str
    box: Box
    shorter: str = ""
    align: float = LEFT

    @property
    def size(self) -> float:
        return min(52, max(SMALLEST_TYPE, 0.5 * self.box.height))

    def draw(self, stage: Stage, state: State) -> Picture:
        box, size = self.box, self.size
        fitting = [
            maths for maths in (self.maths, self.shorter) if maths and width(maths, style="formula") <= box.width
        ]
        if not fitting:
            return []
        x, y = box.at(self.align, 0.5)
        return formula(fitting[0], (x, y + 0.26 * size), stage.theme.text, size, self.align, box.width, "formula")

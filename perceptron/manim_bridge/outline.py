"""A shape as a mobject."""

from io import BytesIO
from math import hypot
from typing import Any

import numpy as np
from manim import CapStyleType, ImageMobject, LineJointType, VMobject
from PIL import Image

from perceptron.drawing.canvas import rgb
from perceptron.drawing.shapes import XY, Array, Bitmap, Shape

# Page units to one of Manim's: a wide page is as large as Manim's usual frame.
UNIT = 112.5
# Manim counts a stroke's width in hundredths of its unit.
STROKE = 100 / UNIT
# Its rows are where a page's x, y and origin lie in a scene.
ON_PAGE: Array = np.array([[1 / UNIT, 0, 0], [0, -1 / UNIT, 0], [0, 0, 0]])


def in_scene(places: Array | XY, placement: Array) -> Array:
    return np.asarray(np.asarray(places) @ placement[:2] + placement[2])


class Outline(VMobject):
    """It has its own copy of the shape's points, so no animation can reach the cached shape."""

    def __init__(self, **options: Any) -> None:
        super().__init__(joint_type=LineJointType.ROUND, cap_style=CapStyleType.ROUND, **options)
        self.role = self.text = ""

    def set_shape(self, shape: Shape, placement: Array = ON_PAGE) -> "Outline":
        self.points = in_scene(shape.curves(), placement)
        colour = rgb(shape.colour)
        fill_opacity, stroke_opacity = (0, shape.opacity) if shape.width else (shape.opacity, 0)
        self.fill_rgbas = np.array([(*colour, fill_opacity)])
        self.stroke_rgbas = np.array([(*colour, stroke_opacity)])
        self.stroke_width = shape.width * STROKE
        self.role, self.text = shape.role, shape.text
        return self


def image_of(shape: Shape, bitmap: Bitmap, pixel: float) -> ImageMobject:
    """Resized here to pixels so large on the page, because Manim would drop pixels to shrink it."""
    xx, yx, xy, yy, x, y = shape.place
    size = max(1, round(hypot(xx, yx) / pixel)), max(1, round(hypot(xy, yy) / pixel))
    pixels = np.array(Image.open(BytesIO(bitmap.png)).convert("RGBA").resize(size, Image.Resampling.LANCZOS))
    pixels[..., 3] = pixels[..., 3] * shape.opacity
    image = ImageMobject(pixels)
    image.points = in_scene(np.array([(0, 0), (xx, yx), (xy, yy), (xx + xy, yx + yy)]) + np.array([x, y]), ON_PAGE)
    return image

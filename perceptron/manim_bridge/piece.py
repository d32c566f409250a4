"""A named piece of a figure: a few shapes that can be drawn again, and keep the style that a user gave them."""

from typing import Any, Generic, Self, TypeVar

import numpy as np
from manim import CapStyleType, VGroup

from perceptron.drawing.canvas import rgb
from perceptron.drawing.shapes import Array, Lines, Picture, Shape
from perceptron.manim_bridge.outline import STROKE, Outline

Value = TypeVar("Value")
_NOTHING = Shape(Lines(()), "#ffffff")


class Shared(Generic[Value]):
    """A value that never changes. Manim neither copies it with a mobject nor looks inside it for a hash."""

    __slots__ = ("value",)

    def __init__(self, value: Value) -> None:
        self.value = value

    def __deepcopy__(self, memo: Any) -> Self:
        return self


class Holder(Outline, Generic[Value]):
    """It remembers what it shows. `Transform`, `Restore` and `become` carry that along with the look."""

    held: Shared[Value]

    def interpolate_color(self, mobject1: Any, mobject2: Any, alpha: float) -> Self:
        nearer = mobject2 if alpha >= 0.5 else mobject1
        if type(nearer) is type(self):
            self.held, self.cap_style, self.role, self.text = nearer.held, nearer.cap_style, nearer.role, nearer.text
        return super().interpolate_color(mobject1, mobject2, alpha)

    def collapse(self, at: Array) -> None:
        """Shows nothing. It keeps one curve, because `Transform` fails if a mobject loses its points as it plays."""
        self.points = np.tile(at, (4, 1))
        self.cap_style = CapStyleType.BUTT
        self.role = self.text = ""


class Slot(Holder[Shape]):
    """Shows one shape at a time, or none."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.held = Shared(_NOTHING)
        self.set_shape(_NOTHING)

    def set_opacity(self, opacity: float, family: bool = True) -> Self:
        """As a share of the shape's own, and without filling an outline."""
        shape = self.held.value
        (self.stroke_rgbas if shape.width else self.fill_rgbas)[:, 3] = min(1, shape.opacity * opacity)
        for member in self.submobjects if family else ():
            member.set_opacity(opacity)
        return self


class Piece(Slot):
    """It is the first of its shapes, and holds the others. It has `room` for so many before it has to grow."""

    def __init__(self, room: int = 1, **options: Any) -> None:
        super().__init__(**options)
        self.submobjects = [Slot() for _ in range(room - 1)]

    def draw(self, picture: Picture, placement: Array, thickness: float, empty_at: Array) -> None:
        """`thickness` scales the strokes, unless the piece's own stroke tells by how much."""
        # A curve of one corner has no points, and a mobject that has none drops out of animations.
        picture = [shape for shape in picture if len(shape.curves())]
        first = self.held.value
        *colour, opacity = (self.stroke_rgbas if first.width else self.fill_rgbas)[0].tolist()
        tint = None if np.allclose(colour, rgb(first.colour), atol=1e-3) else colour
        share = opacity / first.opacity if first.opacity else 1
        if first.width:
            thickness = self.stroke_width / (first.width * STROKE)
        # New slots go first, which is where Manim draws those that it meets in the middle of an animation.
        self.submobjects[:0] = [Slot() for _ in range(len(picture) - 1 - len(self.submobjects))]
        slots = [self, *(member for member in self.submobjects if isinstance(member, Slot))]
        for slot, shape in zip(slots, picture, strict=False):
            slot.set_shape(shape, placement)
            slot.held, slot.cap_style = Shared(shape), CapStyleType.ROUND
            slot.set_opacity(share, family=False)
            slot.stroke_width *= thickness
            if tint:
                slot.fill_rgbas[:, :3] = slot.stroke_rgbas[:, :3] = tint
        for slot in slots[len(picture) :]:
            slot.collapse(self.points[0] if picture else empty_at)


class Pieces(VGroup):
    def set_opacity(self, opacity: float, family: bool = True) -> Self:
        for member in self.submobjects if family else ():
            member.set_opacity(opacity)
        return self

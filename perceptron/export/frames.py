"""How frames pass from the renderer to a writer: the whole picture, with the places where it may have changed."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Rect(NamedTuple):
    """Whole pixels, with `right` and `bottom` just outside."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def size(self) -> tuple[int, int]:
        return self.right - self.left, self.bottom - self.top

    @property
    def slices(self) -> tuple[slice, slice]:
        return slice(self.top, self.bottom), slice(self.left, self.right)

    def meets(self, other: "Rect") -> bool:
        return (
            self.left < other.right and other.left < self.right and self.top < other.bottom and other.top < self.bottom
        )

    def joined(self, other: "Rect") -> "Rect":
        return Rect(*map(min, self[:2], other[:2]), *map(max, self[2:], other[2:]))

    def within(self, other: "Rect") -> "Rect":
        left, top = map(max, self[:2], other[:2])
        return Rect(left, top, max(left, min(self.right, other.right)), max(top, min(self.bottom, other.bottom)))


class Frame(NamedTuple):
    """`pixels` is RGBA, and is painted over by the next frame. The picture is shown `count` times."""

    pixels: NDArray[np.uint8]
    dirty: list[Rect]
    count: int  # type: ignore[assignment]


Take = Callable[[Frame], None]


def widened(places: NDArray[np.intp], width: int, full_width: int, top: int, left: int) -> NDArray[np.intp]:
    """Places counted row by row in a part of a grid, as places in the whole grid."""
    return places + places // width * (full_width - width) + (top * full_width + left)

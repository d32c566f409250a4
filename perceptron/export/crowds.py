"""The mask of very many equal marks. One is filled, and NumPy copies it, where Cairo would fill each in turn."""

from functools import lru_cache
from math import ceil

import cairo
import numpy as np
from numpy.typing import NDArray

from perceptron.drawing.canvas import cover, new_context, trace
from perceptron.drawing.shapes import Array, Curves, Shape, placed
from perceptron.export.frames import Pixels

# A mark is placed to this fraction of a pixel.
_STEPS = 4
# Past so many, marks are placed on whole pixels, and then their number costs nothing.
_DENSE = 4000


def reach_of(form: Curves, size: float, width: float) -> int:
    """No mark covers a pixel further than this from its centre's."""
    return ceil(float(np.abs(form.points).max()) * size + width / 2) + 1


def crowd_mask(form: Curves, centres: Array, size: float, width: float, shape: tuple[int, int]) -> Pixels:
    """All lengths are in pixels. `shape` is the mask's rows and columns, and marks may lie partly outside it."""
    reach = reach_of(form, size, width)
    steps = 1 if len(centres) > _DENSE else _STEPS
    left, top = ((centres[:, axis] + reach) * steps for axis in (0, 1))
    rows, columns = shape[0] + 2 * reach, shape[1] + 2 * reach
    inside = (left >= 0) & (left < columns * steps) & (top >= 0) & (top < rows * steps)
    x, y = left[inside].astype(np.intp), top[inside].astype(np.intp)
    marks = _marks(form, size, width, steps)
    # The mask is made with a margin, and as one long row, so that a neighbour is always a fixed step away.
    length = columns + 2 * reach
    down, across = np.nonzero(marks.any(axis=0))
    corners, offsets, shades = y // steps * length + x // steps, down * length + across, marks[:, down, across]
    mask = np.zeros((rows + 2 * reach + 1) * length, np.uint8)
    if steps == 1:
        _spread(mask, corners, offsets, shades[0])
    else:
        np.maximum.at(mask, np.add.outer(corners, offsets).ravel(), shades[y % steps * steps + x % steps].ravel())
    return mask.reshape(-1, length)[2 * reach :, 2 * reach :][: shape[0], : shape[1]]


def _spread(mask: Pixels, corners: NDArray[np.intp], offsets: NDArray[np.intp], shades: Pixels) -> None:
    marked = np.zeros(len(mask) - offsets.max(initial=0), np.uint8)
    marked[corners] = 255
    for shade in np.unique(shades):
        shaded = marked & shade
        for offset in offsets[shades == shade].tolist():
            shifted = mask[offset : offset + len(marked)]
            np.maximum(shifted, shaded, out=shifted)


@lru_cache(maxsize=16)
def _marks(form: Curves, size: float, width: float, steps: int) -> Pixels:
    """One mark for each place that its centre can have within a pixel, row by row."""
    reach = reach_of(form, size, width)
    side = 2 * reach + 1
    marks = np.zeros((steps * steps * side, cairo.Format.A8.stride_for_width(side)), np.uint8)
    context = new_context(cairo.ImageSurface.create_for_data(marks.data, cairo.FORMAT_A8, side, len(marks)))
    for index in range(steps * steps):
        down, across = divmod(index, steps)
        centre = reach + (across + 0.5) / steps, index * side + reach + (down + 0.5) / steps
        mark = Shape(form, "", width=width, place=placed(centre, size))
        trace(context, mark)
        cover(context, mark)
    return marks.reshape(steps * steps, side, -1)

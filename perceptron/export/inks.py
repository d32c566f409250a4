"""A shape made ready for a grid of pixels. One with many curves is filled once, and then painted through that mask."""

from collections.abc import Hashable
from functools import lru_cache
from math import ceil, floor
from typing import Any

import cairo
import numpy as np

from perceptron.drawing.canvas import cover, new_context, paint, rgb, trace
from perceptron.drawing.shapes import IN_PLACE, Bitmap, Curves, Lines, Matrix, Shape, Stamps
from perceptron.export.crowds import crowd_mask, reach_of
from perceptron.export.frames import Rect

# From this many points on, a form is quicker to paint through a mask than to fill again.
_HEAVY = 40
_CROWD = 50
# So many strokes in one shape are likely a grid.
_GRID = range(5, 64)

Extents = tuple[float, float, float, float]
Mask = tuple[Rect, cairo.ImageSurface]


class Ink:
    """It touches no pixel outside `rect`."""

    def __init__(self, shape: Shape, rect: Rect, page: cairo.Matrix, mask: cairo.ImageSurface | None = None) -> None:
        self.shape, self.rect, self._page, self._mask = shape, rect, page, mask

    def paint(self, context: "cairo.Context[Any]") -> None:
        """The context counts in pixels."""
        if self._mask is None:
            context.set_matrix(self._page)
            paint(context, [self.shape])
            context.identity_matrix()
        else:
            context.set_source_rgba(*rgb(self.shape.colour), self.shape.opacity)
            context.mask_surface(self._mask, self.rect.left, self.rect.top)


class Inks:
    """Makes inks for a context in page units. A mask outlives a change of colour or opacity."""

    def __init__(self, context: "cairo.Context[Any]", whole: Rect) -> None:
        self._context, self._page, self._whole = context, context.get_matrix(), whole
        self._masks: dict[Hashable, Mask] = {}
        self._earlier: dict[Hashable, Mask] = {}

    def next_picture(self) -> None:
        self._earlier, self._masks = self._masks, {}

    def of(self, shape: Shape) -> Ink:
        if not _is_heavy(shape):
            return Ink(shape, self._around(shape), self._page)
        key = shape.form, shape.place, shape.width
        self._masks[key] = rect, mask = self._earlier.get(key) or self._mask(shape)
        return Ink(shape, rect, self._page, mask)

    def _mask(self, shape: Shape) -> Mask:
        if isinstance(shape.form, Stamps) and len(shape.form.centres) >= _CROWD and shape.place == IN_PLACE:
            return self._crowd(shape.form, shape.width)
        rect = self._around(shape)
        mask = cairo.ImageSurface(cairo.FORMAT_A8, *rect.size)
        context = new_context(mask)
        context.translate(-rect.left, -rect.top)
        context.transform(self._page)
        for piece in _pieces(shape):
            trace(context, piece)
            cover(context, piece)
        return rect, mask

    def _crowd(self, stamps: Stamps, width: float) -> Mask:
        scale, (x, y) = self._page.xx, stamps.centres.T
        reach = reach_of(stamps.form, stamps.size * scale, width * scale)
        rect = self._in_pixels((x.min(), y.min(), x.max(), y.max()), reach)
        centres = stamps.centres * scale + (self._page.x0 - rect.left, self._page.y0 - rect.top)
        mask = cairo.ImageSurface(cairo.FORMAT_A8, *rect.size)
        if all(rect.size):
            columns, rows = rect.size
            pixels = np.frombuffer(mask.get_data(), np.uint8).reshape(rows, -1)
            pixels[:, :columns] = crowd_mask(stamps.form, centres, stamps.size * scale, width * scale, (rows, columns))
            mask.mark_dirty()
        return rect, mask

    def _around(self, shape: Shape) -> Rect:
        if isinstance(shape.form, Curves):
            extents = _moved(_box_of(shape.form), shape.place)
        elif isinstance(shape.form, Bitmap):
            extents = shape.bounds()
        else:
            trace(self._context, shape)
            extents = self._context.path_extents()
            self._context.new_path()
        return self._in_pixels(extents, shape.width * self._page.xx / 2 + 1)

    def _in_pixels(self, box: Extents, margin: float) -> Rect:
        scale, across, down = self._page.xx, self._page.x0, self._page.y0
        width, height = self._whole.size
        left = min(width, max(0, floor(box[0] * scale + across - margin)))
        top = min(height, max(0, floor(box[1] * scale + down - margin)))
        right = max(left, min(width, ceil(box[2] * scale + across + margin)))
        bottom = max(top, min(height, ceil(box[3] * scale + down + margin)))
        return Rect(left, top, right, bottom)


def _is_heavy(shape: Shape) -> bool:
    if isinstance(shape.form, Curves):
        # What has a place of its own is small, such as a marker, and mostly stays there.
        return shape.place != IN_PLACE or len(shape.form.points) >= _HEAVY
    return isinstance(shape.form, Stamps) or _is_grid(shape)


def _is_grid(shape: Shape) -> bool:
    return isinstance(shape.form, Lines) and shape.width > 0 and len(shape.form.runs) in _GRID


def _pieces(shape: Shape) -> list[Shape]:
    """Cairo is several times slower on a row of pixels in which edges cross, so a grid is stroked line by line."""
    if isinstance(shape.form, Lines):
        return [Shape(Lines((run,)), shape.colour, 1, shape.width, shape.place) for run in shape.form.runs]
    return [shape]


@lru_cache(maxsize=1024)
def _box_of(form: Curves) -> Extents:
    if not len(form.points):
        return 0, 0, 0, 0
    x, y = form.points.T
    return float(x.min()), float(y.min()), float(x.max()), float(y.max())


def _moved(box: Extents, place: Matrix) -> Extents:
    xx, yx, xy, yy, x0, y0 = place
    x, y, across, down = (box[0] + box[2]) / 2, (box[1] + box[3]) / 2, (box[2] - box[0]) / 2, (box[3] - box[1]) / 2
    x, y = xx * x + xy * y + x0, yx * x + yy * y + y0
    across, down = abs(xx) * across + abs(xy) * down, abs(yx) * across + abs(yy) * down
    return x - across, y - down, x + across, y + down

"""Paints what Manim's camera would, but only around what changed since the last frame."""

from collections.abc import Callable, Hashable, Iterable
from math import ceil, floor
from typing import Any, NamedTuple

import cairo
import numpy as np
from manim import Camera, Mobject, VMobject

from perceptron.drawing.shapes import Dots, Shape
from perceptron.export.frames import Rect

# From this many points on, a shape is quicker to stamp through a kept mask than to fill again.
_HEAVY = 240
_KEPT_BYTES = 12_000_000


class _Ink(NamedTuple):
    """A mobject, ready to paint."""

    rect: Rect
    paint: Callable[[Rect], None]


class _Form(NamedTuple):
    rect: Rect
    outline: cairo.Path | cairo.ImageSurface
    size: int


class Painter:
    def __init__(self, camera: Camera) -> None:
        self._camera = camera
        self._context = camera.get_cairo_context(camera.pixel_array)
        self._matrix = self._context.get_matrix()
        self._whole = Rect(0, 0, camera.pixel_width, camera.pixel_height)
        self._pixels = camera.pixel_array.view(np.uint32)[..., 0]
        self._inks: dict[Hashable, _Ink] = {}
        self._forms: dict[Hashable, _Form] = {}
        self._kept = 0
        self._background: Any = None

    def paint(self, mobjects: Iterable[Mobject]) -> list[Rect]:
        """Bring the camera's pixels up to date, and return the rectangles that may have changed."""
        camera, old = self._camera, self._inks
        shown = camera.get_mobjects_to_display(mobjects)
        by_key = {_key(mobject): mobject for mobject in shown}
        if None in by_key or len(by_key) < len(shown):
            self._inks, self._background = {}, None
            camera.reset().capture_mobjects(shown, include_submobjects=False)
            return [self._whole]
        self._inks = new = {key: old.get(key) or self._ink(mobject) for key, mobject in by_key.items()}
        dirty = _merged(_changed(old, new)) if self._background is camera.background else [self._whole]
        self._background = camera.background
        for rect in dirty:
            self._repaint(rect)
        return dirty

    def _repaint(self, rect: Rect) -> None:
        context = self._context
        left, top, right, bottom = rect
        camera_pixels = self._camera.pixel_array
        camera_pixels[top:bottom, left:right] = self._background[top:bottom, left:right]
        context.identity_matrix()
        context.new_path()
        context.rectangle(left, top, right - left, bottom - top)
        context.clip()
        for (x0, y0, x1, y1), paint in self._inks.values():
            if x0 < right and x1 > left and y0 < bottom and y1 > top:
                paint(rect)
        context.reset_clip()
        context.set_matrix(self._matrix)

    def _ink(self, mobject: Any) -> _Ink:
        if isinstance(mobject, Dots):
            return self._dots(mobject)
        if not isinstance(mobject, Shape):
            return self._foreign(mobject)
        context, (rect, outline, _) = self._context, self._form(mobject)
        red, green, blue, opacity = (mobject.stroke_rgbas if mobject.stroke_width else mobject.fill_rgbas)[0].tolist()

        def paint(_: Rect) -> None:
            # Manim swaps red and blue, so that Cairo's pixels read as RGBA.
            context.set_source_rgba(blue, green, red, opacity)
            if isinstance(outline, cairo.ImageSurface):
                context.mask_surface(outline, rect.left, rect.top)
            else:
                context.append_path(outline)
                self._cover(context, mobject)

        return _Ink(rect, paint)

    def _form(self, shape: Shape) -> _Form:
        """A shape's outline in pixels, kept whatever its colour, since text that fades keeps its form."""
        if form := self._forms.pop(shape.form, None):
            self._forms[shape.form] = form
            return form
        points = self._in_pixels(shape.points)
        rect = self._around(points, self._line_width(shape) / 2)
        heavy = len(points) >= _HEAVY
        surface = cairo.ImageSurface(cairo.FORMAT_A8, *(rect.size if heavy else (0, 0)))
        context = cairo.Context(surface)
        _trace(context, points - (rect.left, rect.top) if heavy else points, shape)
        if heavy:
            self._cover(context, shape)
        size = 2000 + 60 * len(points) + surface.get_stride() * surface.get_height()
        self._forms[shape.form] = form = _Form(rect, surface if heavy else context.copy_path(), size)
        self._kept += size
        while self._kept > _KEPT_BYTES:
            self._kept -= self._forms.pop(next(iter(self._forms))).size
        return form

    def _cover(self, context: "cairo.Context[Any]", shape: Shape) -> None:
        if not shape.stroke_width:
            context.fill()
            return
        context.set_line_width(self._line_width(shape))
        context.set_line_join(cairo.LineJoin.ROUND)
        context.set_line_cap(cairo.LineCap.ROUND)
        context.stroke()

    def _dots(self, dots: Dots) -> _Ink:
        camera = self._camera
        centres = camera.points_to_pixel_coords(dots, dots.points)
        nudges = camera.get_thickening_nudges(camera.adjusted_thickness(dots.stroke_width))
        x, y = ((centres[:, axis] + nudges[:, axis, None]).ravel() for axis in (0, 1))
        colour = (255 * dots.rgbas[0]).astype(np.uint8).view(np.uint32)[0]

        def paint(rect: Rect) -> None:
            inside = (x >= rect.left) & (x < rect.right) & (y >= rect.top) & (y < rect.bottom)
            self._pixels.ravel()[(y * self._whole.right + x)[inside]] = colour

        return _Ink(self._around(centres, dots.stroke_width), paint)

    def _foreign(self, mobject: VMobject) -> _Ink:
        """A user's own mobject is painted by the camera. It is copied, because it may change in place."""
        context, frozen = self._context, mobject.copy()

        def paint(_: Rect) -> None:
            context.set_matrix(self._matrix)
            self._camera.display_vectorized(frozen, context)
            context.new_path()
            context.identity_matrix()

        # A mitred corner reaches up to five widths past its point.
        reach = 5 * max(self._line_width(mobject), self._line_width(mobject, background=True))
        return _Ink(self._around(self._in_pixels(mobject.points), reach), paint)

    def _in_pixels(self, points: Any) -> Any:
        matrix = self._matrix
        return points[:, :2] * (matrix.xx, matrix.yy) + (matrix.x0, matrix.y0)

    def _line_width(self, mobject: VMobject, background: bool = False) -> float:
        width = mobject.background_stroke_width if background else mobject.stroke_width
        return float(width * self._camera.cairo_line_width_multiple * self._matrix.xx)

    def _around(self, points: Any, reach: float) -> Rect:
        x, y, reach = points[:, 0], points[:, 1], reach + 1
        rect = Rect(floor(x.min() - reach), floor(y.min() - reach), ceil(x.max() + reach), ceil(y.max() + reach))
        return rect.within(self._whole)


def _key(mobject: Any) -> Hashable:
    """Equal for mobjects that look the same. None for one that only the camera can paint, such as an image."""
    if isinstance(mobject, Shape | Dots):
        return mobject.key
    if not isinstance(mobject, VMobject) or mobject.get_background_image() or not np.isfinite(mobject.points).all():
        return None
    colours = mobject.get_fill_rgbas(), mobject.get_stroke_rgbas(), mobject.get_stroke_rgbas(background=True)
    arrays = (np.asarray(array).tobytes() for array in (mobject.points, mobject.sheen_direction, *colours))
    return *arrays, mobject.stroke_width, mobject.background_stroke_width, mobject.joint_type, mobject.cap_style


def _trace(context: "cairo.Context[Any]", points: Any, shape: Shape) -> None:
    """Add cubic curves to the path. A curve that does not start where the last one ended begins a new outline."""
    start = end = (np.inf, np.inf)
    curve_to, stroked = context.curve_to, bool(shape.stroke_width)
    for x0, y0, x1, y1, x2, y2, x3, y3 in points.reshape(-1, 8).tolist():
        if abs(x0 - end[0]) + abs(y0 - end[1]) > 1e-3:
            context.move_to(x0, y0)
            start = x0, y0
        curve_to(x1, y1, x2, y2, x3, y3)
        end = x3, y3
        if stroked and end == start:
            context.close_path()


def _changed(old: dict[Hashable, _Ink], new: dict[Hashable, _Ink]) -> list[Rect]:
    """Where an ink came, went, or changed its place in the pile."""
    before, after = {id(ink): ink for ink in old.values()}, {id(ink): ink for ink in new.values()}
    stayed = zip((one for one in before if one in after), (one for one in after if one in before), strict=True)
    moved = [one for other, one in stayed if one != other]
    return [(before.get(one) or after[one]).rect for one in (*(before.keys() ^ after.keys()), *moved)]


def _merged(rects: list[Rect]) -> list[Rect]:
    """Rectangles that cover these and do not overlap."""
    merged: list[Rect] = []
    for rect in sorted(rect for rect in rects if all(rect.size)):
        while other := next((one for one in merged if one.meets(rect)), None):
            merged.remove(other)
            rect = rect.joined(other)
        merged.append(rect)
    return merged

"""Paints what Manim's plain camera would, but only around what changed since the last frame."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from math import ceil, floor
from typing import Any

import cairo
import numpy as np
from manim import Camera, Mobject, VMobject

from perceptron.export.frames import Rect
from perceptron.export.painter import dirty_between


@dataclass(eq=False)
class _Ink:
    """Where a mobject lies in the picture, and its outline once that has been traced."""

    rect: Rect
    path: cairo.Path | None = None


class MobjectPainter:
    def __init__(self, camera: Camera) -> None:
        self._camera = camera
        self._inks: dict[Hashable, _Ink] = {}
        self._background: Any = None
        self._context: Any = None

    def paint(self, mobjects: Sequence[Mobject]) -> list[Rect] | None:
        """Brings the camera's pixels up to date, and returns where they may have changed.

        None, with nothing painted, when there is a mobject that only the camera can paint, such as an image.
        """
        camera, old = self._camera, self._inks
        shown = _by_look(camera.get_mobjects_to_display(mobjects))
        if shown is None:
            self.forget()
            return None
        context = camera.get_cairo_context(camera.pixel_array)
        if context is not self._context or camera.background is not self._background:
            old = {}
        self._context, self._background = context, camera.background
        self._inks = {look: old.get(look) or _Ink(self._around(mobject)) for look, mobject in shown.items()}
        dirty = dirty_between([*old.values()], [*self._inks.values()]) if old else [whole(camera)]
        for rect in dirty:
            self._repaint(rect, shown)
        return dirty

    def forget(self) -> None:
        """Something else has painted on the camera's pixels."""
        self._inks = {}

    def _repaint(self, rect: Rect, shown: dict[Hashable, VMobject]) -> None:
        context, (left, top, right, bottom) = self._context, rect
        self._camera.pixel_array[top:bottom, left:right] = self._background[top:bottom, left:right]
        matrix = context.get_matrix()
        context.identity_matrix()
        context.new_path()
        context.rectangle(left, top, right - left, bottom - top)
        context.clip()
        context.set_matrix(matrix)
        for look, ink in self._inks.items():
            if ink.rect.meets(rect):
                self._draw(shown[look], ink)
        context.reset_clip()

    def _draw(self, mobject: VMobject, ink: _Ink) -> None:
        """As `Camera.display_vectorized`, which spends most of its time in tracing the outline."""
        camera, context = self._camera, self._context
        context.new_path()
        if ink.path is None:
            camera.set_cairo_context_path(context, mobject)
            ink.path = context.copy_path()
        else:
            context.append_path(ink.path)
        camera.apply_stroke(context, mobject, background=True)
        camera.apply_fill(context, mobject)
        camera.apply_stroke(context, mobject)

    def _around(self, mobject: VMobject) -> Rect:
        matrix = self._context.get_matrix()
        x = mobject.points[:, 0] * matrix.xx + matrix.x0
        y = mobject.points[:, 1] * matrix.yy + matrix.y0
        width = max(mobject.get_stroke_width(), mobject.get_stroke_width(background=True))
        # A mitred corner reaches up to five widths past its point.
        reach = 1 + 5 * width * self._camera.cairo_line_width_multiple * max(abs(matrix.xx), abs(matrix.yy))
        left, top = max(0, floor(x.min() - reach)), max(0, floor(y.min() - reach))
        right, bottom = ceil(x.max() + reach), ceil(y.max() + reach)
        return Rect(left, top, min(right, self._camera.pixel_width), min(bottom, self._camera.pixel_height))


def whole(camera: Camera) -> Rect:
    return Rect(0, 0, camera.pixel_width, camera.pixel_height)


def _by_look(mobjects: list[Mobject]) -> dict[Hashable, VMobject] | None:
    """Each under a key that is equal for those that look the same, with a number to tell twins apart."""
    shown: dict[Hashable, VMobject] = {}
    twins: dict[Hashable, int] = {}
    for mobject in mobjects:
        if not isinstance(mobject, VMobject) or mobject.get_background_image() or not np.isfinite(mobject.points).all():
            return None
        look = _look(mobject)
        twins[look] = twins.get(look, 0) + 1
        shown[look, twins[look]] = mobject
    return shown


def _look(mobject: VMobject) -> Hashable:
    colours = mobject.get_fill_rgbas(), mobject.get_stroke_rgbas(), mobject.get_stroke_rgbas(background=True)
    arrays = (np.asarray(array).tobytes() for array in (mobject.points, mobject.sheen_direction, *colours))
    widths = mobject.get_stroke_width(), mobject.get_stroke_width(background=True)
    return *arrays, *widths, mobject.joint_type, mobject.cap_style

"""Shapes onto a Cairo surface: pixels, SVG or PDF."""

from collections.abc import Iterable
from functools import cache, lru_cache
from io import BytesIO
from math import inf
from typing import TYPE_CHECKING, Any

import cairo

from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import IN_PLACE, Bitmap, Curves, Lines, Shape, Stamps

if TYPE_CHECKING:
    Context = cairo.Context[Any]


def on_page(surface: cairo.Surface, page: Box, width: float) -> "Context":
    """A context in page units, for a surface that is so wide."""
    context = new_context(surface)
    context.scale(width / page.width, width / page.width)
    context.translate(-page.left, -page.top)
    return context


def new_context(surface: cairo.Surface) -> "Context":
    context = cairo.Context(surface)
    context.set_line_join(cairo.LineJoin.ROUND)
    context.set_line_cap(cairo.LineCap.ROUND)
    return context


def paint(context: "Context", shapes: Iterable[Shape]) -> None:
    for shape in shapes:
        if isinstance(shape.form, Bitmap):
            _paint_bitmap(context, shape, shape.form)
        else:
            trace(context, shape)
            context.set_source_rgba(*rgb(shape.colour), shape.opacity)
            cover(context, shape)


def trace(context: "Context", shape: Shape) -> None:
    """Make the shape's outline the context's path."""
    if shape.place is IN_PLACE:
        _trace_form(context, shape.form)
    elif not _is_flat(shape):
        page = context.get_matrix()
        context.transform(cairo.Matrix(*shape.place))
        _trace_form(context, shape.form)
        context.set_matrix(page)


def cover(context: "Context", shape: Shape) -> None:
    """Stroke or fill the context's path."""
    if shape.width:
        context.set_line_width(shape.width)
        context.stroke()
    else:
        context.fill()


@cache
def rgb(colour: str) -> tuple[float, float, float]:
    red, green, blue = bytes.fromhex(colour[1:])
    return red / 255, green / 255, blue / 255


def _is_flat(shape: Shape) -> bool:
    """Cairo refuses a matrix that squashes a form to nothing."""
    xx, yx, xy, yy, _, _ = shape.place
    return abs(xx * yy - yx * xy) < 1e-9


def _paint_bitmap(context: "Context", shape: Shape, bitmap: Bitmap) -> None:
    if _is_flat(shape):
        return
    context.save()
    context.transform(cairo.Matrix(*shape.place))
    context.scale(1 / bitmap.size[0], 1 / bitmap.size[1])
    context.set_source_surface(cairo.ImageSurface.create_from_png(BytesIO(bitmap.png)))
    context.paint_with_alpha(shape.opacity)
    context.restore()


def _trace_form(context: "Context", form: object) -> None:
    if isinstance(form, Curves):
        context.append_path(_path(form))
    elif isinstance(form, Stamps):
        path, matrix = _path(form.form), context.get_matrix()
        for x, y in form.centres.tolist() if form.size > 1e-4 else ():
            context.set_matrix(cairo.Matrix(form.size, 0, 0, form.size, x, y) * matrix)
            context.append_path(path)
        context.set_matrix(matrix)
    elif isinstance(form, Lines):
        for run in form.runs:
            context.new_sub_path()
            for corner in run:
                context.line_to(*corner)
            if len(run) > 2 and run[0] == run[-1]:
                context.close_path()


@lru_cache(maxsize=1024)
def _path(form: Curves) -> cairo.Path:
    context = cairo.Context(cairo.ImageSurface(cairo.FORMAT_A8, 0, 0))
    # Cairo keeps 1/256 of a unit, which is too coarse for a glyph of size 1.
    context.scale(1024, 1024)
    end = inf, inf
    for x0, y0, x1, y1, x2, y2, x3, y3 in form.points.reshape(-1, 8).tolist():
        if abs(x0 - end[0]) + abs(y0 - end[1]) > 1e-6:
            context.move_to(x0, y0)
        context.curve_to(x1, y1, x2, y2, x3, y3)
        end = x3, y3
    return context.copy_path()

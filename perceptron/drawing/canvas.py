"""Shapes onto a Cairo surface: pixels, SVG or PDF."""

from collections.abc import Iterable
from functools import cache, lru_cache
from math import inf
from typing import Any

import cairo

from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import Curves, Lines, Shape, Stamps


def on_page(surface: cairo.Surface, page: Box, width: float) -> "cairo.Context[Any]":
    """A context in page units, for a surface that is so wide."""
    context = cairo.Context(surface)
    context.scale(width / page.width, width / page.width)
    context.translate(-page.left, -page.top)
    context.set_line_join(cairo.LineJoin.ROUND)
    context.set_line_cap(cairo.LineCap.ROUND)
    return context


def paint(context: "cairo.Context[Any]", shapes: Iterable[Shape]) -> None:
    page = context.get_matrix()
    for shape in shapes:
        xx, yx, xy, yy, _, _ = shape.place
        # Cairo refuses a matrix that squashes a form to nothing.
        if abs(xx * yy - yx * xy) < 1e-9:
            continue
        context.transform(cairo.Matrix(*shape.place))
        _trace(context, shape.form)
        context.set_matrix(page)
        context.set_source_rgba(*rgb(shape.colour), shape.opacity)
        if shape.width:
            context.set_line_width(shape.width)
            context.stroke()
        else:
            context.fill()


@cache
def rgb(colour: str) -> tuple[float, float, float]:
    red, green, blue = bytes.fromhex(colour[1:])
    return red / 255, green / 255, blue / 255


def _trace(context: "cairo.Context[Any]", form: Curves | Lines | Stamps) -> None:
    if isinstance(form, Curves):
        context.append_path(_path(form))
    elif isinstance(form, Stamps):
        path, matrix = _path(form.form), context.get_matrix()
        for x, y in form.centres.tolist() if form.size > 1e-4 else ():
            context.set_matrix(cairo.Matrix(form.size, 0, 0, form.size, x, y) * matrix)
            context.append_path(path)
    else:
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

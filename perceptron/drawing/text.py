"""Text on the page. It shrinks to fit, but never under the smallest size; then it wraps, and last it is cut."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from perceptron.drawing.fonts import Font
from perceptron.drawing.layout import SMALLEST_TYPE, Box
from perceptron.drawing.markup import Inks, Style, as_read, markup
from perceptron.drawing.shapes import XY, Array, Curves, Picture, Shape, placed
from perceptron.drawing.typeset import PLAIN, outline
from perceptron.story.wrapping import wrapped

LEFT, CENTRE, RIGHT = 0.0, 0.5, 1.0
LEADING, _LEADING_OF_FRACTIONS = 1.18, 1.55
# More than this cannot fit anywhere, and would be slow to measure.
_LONGEST = 400


class _Line(NamedTuple):
    text: str
    style: Style
    align: float
    inks: Inks = ()


class Lettering(Curves):
    """What a line of type has in one colour. It remembers the line, so that it can be set again in a house font."""

    __slots__ = ("ink", "line")

    def __init__(self, points: Array, line: _Line, ink: str) -> None:
        super().__init__(points)
        self.line, self.ink = line, ink


def in_font(picture: Picture, font: Font | None) -> Picture:
    """The same picture with its words in another font. None takes more room than it had, so every layout holds."""
    if not font:
        return picture
    return [
        shape._replace(form=_in_font(shape.form.line, shape.form.ink, font))
        if isinstance(shape.form, Lettering)
        else shape
        for shape in picture
    ]


@lru_cache(maxsize=1024)
def _in_font(line: _Line, ink: str, font: Font) -> Curves:
    room = _length(line.text, line.style)
    own = outline(line.text, line.style, line.inks, font)
    scale = min(1, room / (own.width or 1))
    curves = own.inks.get(ink, np.empty((0, 2)))
    return Curves(curves * scale + np.array([(room - own.width * scale) * line.align, 0]))


def width(text: str, size: float = SMALLEST_TYPE, style: Style = "prose") -> float:
    return _length(text[:_LONGEST], style) * size


@lru_cache(maxsize=2048)
def _length(text: str, style: Style) -> float:
    return outline(text, style, (), None).width


def fitting(choices: Sequence[str], room: float, style: Style = "math") -> str:
    """The first wording that fits at the smallest size. A number is reworded, because a cut one would be false."""
    return next((text for text in choices if width(text, style=style) <= room), "")


def write(
    text: str,
    at: XY,
    colour: str,
    size: float = SMALLEST_TYPE,
    style: Style = "prose",
    align: float = LEFT,
    room: float = 10_000,
    upright: bool = False,
    role: str = "",
) -> Shape:
    """One line, with `at` on its baseline. `upright` text reads from the bottom up."""
    text = _cut(text[:_LONGEST], room, style)
    length = width(text, 1, style)
    size = max(SMALLEST_TYPE, min(size, room / (length or 1)))
    back = length * size * align
    place = (0, -size, size, 0, at[0], at[1] + back) if upright else (size, 0, 0, size, at[0] - back, at[1])
    return Shape(_forms(_Line(text, style, align))[PLAIN], colour, place=place, role=role, text=text)


@lru_cache(maxsize=1024)
def _forms(line: _Line) -> dict[str, Lettering]:
    inks = {PLAIN: np.empty((0, 2))} | outline(line.text, line.style, line.inks, None).inks
    return {ink: Lettering(curves, line, ink) for ink, curves in inks.items()}


def formula(
    maths: str, at: XY, colour: str, size: float = 36, align: float = LEFT, room: float = 10_000, role: str = ""
) -> Picture:
    """Typst's maths, with `at` on its baseline. It is run as code, so it must never hold a user's text.

    It shrinks to fit, and is never cut. The first shape has all that `markup.inked` gave no colour of its own.
    """
    length = _length(maths, "formula")
    size = min(size, room / (length or 1))
    place = placed((at[0] - length * size * align, at[1]), size)
    return _inked(Shape(Curves(np.empty((0, 2))), colour, place=place, role=role, text=maths), "formula", align, ())


def _inked(line: Shape, style: Style, align: float, inks: Inks) -> Picture:
    """The line, and then its symbols that have colours of their own."""
    forms = _forms(_Line(line.text, style, align, inks))
    symbols = [Shape(form, ink, place=line.place, role="symbol") for ink, form in forms.items() if ink != PLAIN]
    return [line._replace(form=forms[PLAIN], text=as_read(line.text, style)), *symbols]


def centred(
    text: str,
    at: XY,
    colour: str,
    size: float = SMALLEST_TYPE,
    style: Style = "prose",
    room: float = 10_000,
    role: str = "",
) -> Shape:
    return write(text, (at[0], at[1] + 0.3 * size), colour, size, style, CENTRE, room, role=role)


def paragraph(
    text: str, box: Box, colour: str, size: float, style: Style = "prose", align: float = CENTRE, inks: Inks = ()
) -> Picture:
    """Lines in the middle of the box's height. The symbols in `inks` come as shapes of their own, with no text."""
    lines, size = _flow(text[:_LONGEST], box.width, box.height, size, style)
    pitch = _leading(text, style) * size
    top = box.centre[1] - (len(lines) - 1) * pitch / 2 + 0.3 * size
    x = box.left + align * box.width
    picture = []
    for row, line in enumerate(lines):
        shape = write(line, (x, top + row * pitch), colour, size, style, align, box.width)
        picture += _inked(shape, style, align, tuple(ink for ink in inks if ink[0] in line))
    return picture


def fits(text: str, box: Box, style: Style = "prose") -> bool:
    lines = wrap(text, box.width, SMALLEST_TYPE, style)
    return len(text) <= _LONGEST and len(lines) <= _rows(box.height, _leading(text, style) * SMALLEST_TYPE)


@lru_cache(maxsize=256)
def wrap(text: str, room: float, size: float, style: Style, most: int = 99) -> tuple[str, ...]:
    """At most so many lines. The last takes all that is left, and is cut when it is written."""
    text = text[:_LONGEST]
    if width(text, size, style) <= room or most <= 1:
        return (text,) if text else ()
    # Words are measured one by one, which can differ a little from the line that they make.
    lines = wrapped(text, room * 0.99, lambda words: width(words, size, style))
    return (*lines[: most - 1], " ".join(lines[most - 1 :])) if len(lines) > most else tuple(lines)


def _leading(text: str, style: Style) -> float:
    return _LEADING_OF_FRACTIONS if style == "authored" and "frac(" in markup(text, style) else LEADING


def _rows(height: float, pitch: float) -> int:
    return max(1, int(height / pitch))


@lru_cache(maxsize=256)
def _flow(text: str, room: float, height: float, size: float, style: Style) -> tuple[tuple[str, ...], float]:
    leading = _leading(text, style)
    while size > SMALLEST_TYPE and len(wrap(text, room, size, style)) > _rows(height, leading * size):
        size = max(SMALLEST_TYPE, size - 2)
    return wrap(text, room, size, style, _rows(height, leading * size)), size


def _cut(text: str, room: float, style: Style) -> str:
    kept, cut = len(text), text
    while kept and (full := width(cut, style=style)) > room + 1e-6:
        kept = max(0, min(kept - 1, int(kept * room / full)))
        cut = text[:kept].rstrip() + "…"
    return cut if kept else ""

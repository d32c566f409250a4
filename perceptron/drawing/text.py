"""Text on the page. It shrinks to fit, but never under the smallest size; then it wraps, and last it is cut."""

import re
import textwrap
from collections.abc import Sequence
from functools import lru_cache
from math import ceil

from perceptron.drawing.layout import SMALLEST_TYPE, Box
from perceptron.drawing.shapes import XY, Curves, Picture, Shape
from perceptron.drawing.typeset import Style, outline

LEFT, CENTRE, RIGHT = 0.0, 0.5, 1.0
LEADING = 1.18
# More than this cannot fit anywhere, and would be slow to measure.
_LONGEST = 400


def width(text: str, size: float = SMALLEST_TYPE, style: Style = "prose") -> float:
    return _length(text[:_LONGEST], style) * size


@lru_cache(maxsize=2048)
def _length(text: str, style: Style) -> float:
    return outline(text, style).width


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
    return Shape(_form(text, style), colour, place=place, role=role, text=text)


@lru_cache(maxsize=1024)
def _form(text: str, style: Style) -> Curves:
    return Curves(outline(text, style).curves)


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


def paragraph(text: str, box: Box, colour: str, size: float, style: Style = "prose", align: float = CENTRE) -> Picture:
    """Lines of even length, in the middle of the box's height."""
    lines, size = _flow(text[:_LONGEST], box.width, box.height, size, style)
    top = box.centre[1] - (len(lines) - 1) * LEADING * size / 2 + 0.3 * size
    x = box.left + align * box.width
    return [
        write(line, (x, top + row * LEADING * size), colour, size, style, align, box.width)
        for row, line in enumerate(lines)
    ]


def fits(text: str, box: Box, style: Style = "prose") -> bool:
    return len(text) <= _LONGEST and len(wrap(text, box.width, SMALLEST_TYPE, style)) <= _rows(
        box.height, SMALLEST_TYPE
    )


@lru_cache(maxsize=256)
def wrap(text: str, room: float, size: float, style: Style, most: int = 99) -> tuple[str, ...]:
    """At most so many lines. The last takes all that is left, and is cut when it is written."""
    text = text[:_LONGEST]
    needed = ceil(width(text, size, style) / room)
    if needed <= 1 or most <= 1:
        return (text,) if text else ()
    # An equation stays on one line.
    glued = re.sub(" ([=≈+−]) ", "\0\\1\0", text)
    for count in range(needed, len(text) + 1):
        for columns in range(len(text) // count, len(text) + 1):
            lines = [line.replace("\0", " ") for line in textwrap.wrap(glued, max(1, columns), break_on_hyphens=False)]
            if len(lines) <= count:
                break
        if all(width(line, size, style) <= room for line in lines):
            break
    return (*lines[: most - 1], " ".join(lines[most - 1 :])) if len(lines) > most else tuple(lines)


def _rows(height: float, size: float) -> int:
    return max(1, int(height / (LEADING * size)))


@lru_cache(maxsize=256)
def _flow(text: str, room: float, height: float, size: float, style: Style) -> tuple[tuple[str, ...], float]:
    while size > SMALLEST_TYPE and len(wrap(text, room, size, style)) > _rows(height, size):
        size = max(SMALLEST_TYPE, size - 2)
    return wrap(text, room, size, style, _rows(height, size)), size


def _cut(text: str, room: float, style: Style) -> str:
    kept, cut = len(text), text
    while kept and (full := width(cut, style=style)) > room + 1e-6:
        kept = max(0, min(kept - 1, int(kept * room / full)))
        cut = text[:kept].rstrip() + "…"
    return cut if kept else ""

"""Reading a picture back: what it says, and where its things are in the data's units."""

import re
from fractions import Fraction

import exact
import numpy as np
from films import with_role

from perceptron.drawing.layout import Box

NUMBER = re.compile(r"(?<![\w.,])−?\d+(?:[.,]\d+)*(?:×10[⁻⁰¹²³⁴-⁹]+)?")


def visible(picture):
    return [shape for shape in picture if shape.opacity > 0.3]


def texts(picture):
    return [shape for shape in visible(picture) if shape.text and shape.role != "symbol"]


def unescaped(text):
    """A formula's text has its punctuation as Typst's escapes."""
    return re.sub(r"\\u\{(\w+)\}", lambda found: chr(int(found[1], 16)), text)


def numbers_in(picture):
    """All but the ticks and the caption."""
    counted = [shape for shape in texts(picture) if shape.role not in ("tick", "chart tick", "caption", "axis")]
    return [number for shape in counted for number in NUMBER.findall(unescaped(shape.text))]


def value_of(text):
    """A number that stands alone, and how far rounding may have moved it."""
    text = text.strip("≈ ")
    digits, _, power = text.partition("×10")
    places = len(re.split("[.,]", digits + ".")[1])
    return exact.number(text), Fraction(10) ** (int(power.translate(exact.POWERS) or 0) - places) / 2


def in_data(stage, camera, place):
    """A place on the page, seen from overhead."""
    view, (u, v) = stage.facts.view, camera.spot_under(place)
    return tuple(Fraction(axis.centre) + Fraction(axis.half) * Fraction(at) for axis, at in ((view.x, u), (view.y, v)))


def line_ends(picture):
    lines = with_role(visible(picture), "line")
    return lines[0].form.runs[0] if lines else None


def middle(shapes):
    points = np.concatenate([shape.curves() for shape in shapes])
    return Box(*points.min(axis=0), *points.max(axis=0)).centre


def covers(shape, place):
    """Is a place inside a convex polygon? None when it is too near its edge to tell."""
    corners = np.array(shape.form.runs[0])
    sides, arms = np.diff(corners, axis=0), np.array(place) - corners[:-1]
    lengths = np.hypot(*sides.T)
    away = ((sides[:, 0] * arms[:, 1] - sides[:, 1] * arms[:, 0]) / (lengths + 1e-12))[lengths > 1e-6]
    if len(away) < 3 or np.abs(away).min() < 0.01:
        return None
    return bool((away > 0).all() or (away < 0).all())


def moments(film, shares=(0.3, 0.7, 1), pictures=True):
    for beat in film.timeline.beats:
        for share in shares if beat.moving else (1,):
            state = beat.state(share * beat.moving)
            yield beat, state, film.picture(beat, state) if pictures else None

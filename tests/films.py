"""Films and their pictures, without a file."""

import re
from collections import Counter

import numpy as np

from perceptron.film.options import choose
from perceptron.film.plan import Pace
from perceptron.film.request import RenderRequest
from perceptron.stage.timeline import Beat
from perceptron.stage.verbs import motion

SIZES = {"wide": (800, 450), "square": (620, 620), "tall": (450, 800), "plane": (480, 480)}
GIF = Pace(cuts=True, frames=350, fps=25)


def film_of(*traces, size=None, pace=None, **options):
    request = RenderRequest(traces, choose(options))
    return request.film(size or SIZES[options.get("layout", "wide")], pace or Pace())


def held(seconds=2.0, caption="", **more):
    """A beat in which nothing moves."""
    return Beat("held", (), caption, None, None, motion(0, lambda state, _: state), 0, seconds, **more)


def beat_named(film, name):
    return next(beat for beat in film.timeline.beats if beat.name == name)


def drawn(film, beat, share=1):
    """The picture when this share of the beat's motion has played."""
    return film.picture(beat, beat.state(share * beat.moving))


def with_role(picture, role):
    return [shape for shape in picture if shape.role == role]


def most_repeated(film):
    """How often the film's most frequent sentence comes."""
    sentences = (sentence for beat in film.timeline.beats for sentence in re.split(r"(?<=[.?]) ", beat.caption))
    return max(Counter(filter(None, sentences)).values())


def psnr(first, second):
    return 10 * np.log10(255**2 / max(1e-9, np.mean(np.square(np.subtract(first, second, dtype=np.float32)))))


def holds(shape, place):
    """Is this place inside a convex polygon?"""
    corners = shape.curves()[::4] - place
    following = np.roll(corners, -1, axis=0)
    turns = corners[:, 0] * following[:, 1] - corners[:, 1] * following[:, 0]
    return bool((turns >= -1e-6).all() or (turns <= 1e-6).all())

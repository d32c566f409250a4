"""The names under which finished work is cached. A name is made of all that decides the pixels."""

import platform
import sys
from dataclasses import replace
from fractions import Fraction
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from perceptron.drawing.shapes import Curves, Stamps
from perceptron.drawing.text import write
from perceptron.export.targets import Target
from perceptron.film.film import Film
from perceptron.film.options import Options
from perceptron.film.plan import Pace
from perceptron.stage.timeline import Beat

_PACKAGE = Path(__file__).parent.parent


class Keys:
    def __init__(self, film: Film, target: Target, options: Options, pace: Pace) -> None:
        self._film, self._fps = film, float(target.fps)
        stage = film.stage
        # A script and a voice act only through the beats and the symbols, and the rest never touch a pixel.
        story = replace(
            options, script=None, narrate=False, voice=None, max_size=None, jobs=None, cache=True, progress=False
        )
        facts = stage.facts.traces, stage.words.symbols
        self._whole = digest(_program(), target, story, pace, stage.layout, facts, _lettering(film))

    def of_beat(self, beat: Beat) -> str:
        """Its motion is a function of the film's inputs and its name. Its two ends are checked as they are drawn."""
        ends = self._film.picture(beat, beat.start), self._film.picture(beat)
        return digest(self._whole, beat.name, beat.moving, beat.moving_frames(self._fps), ends)

    def of_film(self) -> str:
        return digest([(self.of_beat(beat), beat.frames(self._fps)) for beat in self._film.timeline.beats])


def digest(*values: object) -> str:
    return sha256(msgspec.msgpack.encode(values, enc_hook=_plain)).hexdigest()[:40]


def _plain(value: Any) -> object:
    if isinstance(value, Curves):
        return value.points.tobytes()
    if isinstance(value, Stamps):
        return value.form, value.centres.tobytes(), value.size
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, Fraction | Path):
        return str(value)
    raise NotImplementedError(f"A {type(value).__name__} cannot be part of a cache key.")


def _lettering(film: Film) -> object:
    """The author's own names as they are set, since that may depend on the fonts that are installed."""
    facts = film.stage.facts
    names = [*facts.classes, *facts.features, *facts.names, *facts.words.weights]
    return [write(name, (0, 0), "", style="name") for name in names if not name.isascii()]


@cache
def _program() -> str:
    """Our code and words, and the versions of all that they draw with. A video's key adds its encoder's."""
    import babel
    import cairo
    import PIL
    import typst

    files = sorted(path for path in _PACKAGE.rglob("*") if path.suffix in (".py", ".toml"))
    sources = [(path.relative_to(_PACKAGE), path.read_bytes()) for path in files]
    versions = [vars(library)["__version__"] for library in (babel, np, PIL, typst)]
    return digest(sources, versions, cairo.cairo_version(), sys.version, platform.machine())

"""Our own scenes for stock Manim, on the run in the file that TRACE names: TRACE=run.json manim same_scene.py Loop"""

import os
from functools import cached_property

from perceptron.scenes import explainer, lecture, training

import perceptron
from perceptron.export.hosts import GIF_FRAMES
from perceptron.film.film import Film
from perceptron.film.options import choose
from perceptron.film.plan import Pace
from perceptron.film.request import RenderRequest

TRACE = perceptron.load(os.environ["TRACE"])


class Training(training.Training):
    trace = TRACE


class Explainer(explainer.Explainer):
    trace = TRACE


class Lecture(lecture.Lecture):
    trace = TRACE


class Loop(training.Training):
    """The short film that our default GIF shows. Left to itself, Manim would draw the full one, and lose by more."""

    @cached_property
    def film(self) -> Film:
        size = self.camera.pixel_width, self.camera.pixel_height
        return RenderRequest([TRACE], choose({})).film(size, Pace(cuts=True, frames=GIF_FRAMES))

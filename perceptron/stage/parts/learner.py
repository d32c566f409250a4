"""The lifted neuron while it learns: its mistakes, and the count of them and of its updates."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import Picture
from perceptron.drawing.text import write
from perceptron.stage.parts.points import Marks
from perceptron.stage.stage import Stage
from perceptron.stage.state import WORDS, Part, State


@dataclass(frozen=True, kw_only=True)
class Misses(Marks):
    """On these points."""

    indices: frozenset[int] = frozenset()

    def wrong(self, stage: Stage, state: State) -> NDArray[np.bool_]:
        wrong = np.zeros(stage.facts.count, bool)
        wrong[list(self.indices)] = True
        return wrong


@dataclass(frozen=True, kw_only=True)
class Progress(Part):
    layer = WORDS
    box: Box
    align: float
    updates: int = 0

    def draw(self, stage: Stage, state: State) -> Picture:
        misses = state.find(Misses)
        if not misses:
            return []
        text, size = stage.words("lift.progress", updates=self.updates, q=len(misses.indices)), self.box.height / 2.3
        x, y = self.box.at(self.align, 0.5)
        return [write(text, (x, y + 0.3 * size), stage.theme.text, size, "prose", self.align, self.box.width, role="q")]

"""A logic gate as a real thing: two switches and a lamp."""

from dataclasses import dataclass
from math import tau

from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import XY, Picture, along, disc, faded, ramp, rounded, stroke, strokes
from perceptron.drawing.text import centred
from perceptron.stage.stage import Stage
from perceptron.stage.state import MARKS, Part, State


@dataclass(frozen=True, kw_only=True)
class Switches(Part):
    """The lamp is at `at`, with the radius `size`, and the switches are `down` radii under it.

    `on` and `lit` go from 0 to 1. Without its `bulb`, the lamp is a point's own marker.
    """

    layer = MARKS
    at: XY
    size: float
    on: XY = (0, 0)
    lit: float = 0
    bulb: float = 1
    down: float = 2.35

    def draw(self, stage: Stage, state: State) -> Picture:
        picture = [*self._rays(stage), *faded(self._bulb(stage), self.bulb)]
        for index in (0, 1):
            picture += self._switch(stage, index)
        return picture

    def _rays(self, stage: Stage) -> Picture:
        angles = [tau * (0.45 + 0.1 * ray) for ray in range(7)]
        ends = [(along(self.at, angle, 1.25 * self.size), along(self.at, angle, 1.6 * self.size)) for angle in angles]
        return faded([strokes(ends, stage.theme.positive, max(3, 0.07 * self.size), role="rays")], self.lit)

    def _bulb(self, stage: Stage) -> Picture:
        theme, (x, y), size = stage.theme, self.at, self.size
        return [
            rounded(Box.around((x, y + 1.12 * size), 0.75 * size, 0.42 * size), theme.muted, 0.1 * size),
            disc(self.at, size, theme.card),
            *faded([disc(self.at, size, theme.negative, width=max(3, 0.06 * size))], 1 - self.lit),
            *faded([disc(self.at, size, theme.positive)], self.lit),
        ]

    def _switch(self, stage: Stage, index: int) -> Picture:
        size, on, colour = self.size, self.on[index], stage.theme.of_input(index)
        x, y = self.at[0] + (2 * index - 1) * 1.15 * size, self.at[1] + self.down * size
        track, radius = Box.around((x, y), 1.6 * size, 0.8 * size), 0.4 * size
        wire = (
            (x, track.top),
            (x, self.at[1] + 1.2 * size),
            (self.at[0] + (2 * index - 1) * 0.37 * size, self.at[1] + 1.2 * size),
        )
        word = stage.words("label.on" if on > 0.5 else "label.off")
        name = centred(word, (x, track.bottom + 14 + 0.2 * size), colour, max(32, 0.5 * size), "name")
        return [
            *faded([stroke(wire, colour, 3, 0.7)], self.bulb),
            *faded([rounded(track, colour, radius)], 0.08 + 0.4 * on),
            rounded(track, colour, radius, width=3),
            disc((x + (2 * on - 1) * radius, y), 0.72 * radius, colour, role=f"switch {index}"),
            *faded([name], ramp(abs(on - 0.5), 0, 0.4)),
        ]

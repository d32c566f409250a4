"""XOR as a real thing: two switches and a lamp."""

from dataclasses import dataclass
from math import tau

from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import XY, Picture, Shape, along, disc, faded, ramp, rounded, stroke, strokes
from perceptron.drawing.text import centred
from perceptron.stage.parts.neuron import Neuron
from perceptron.stage.parts.points import Marks, Points, Ring
from perceptron.stage.parts.sight import in_sight, radius_of
from perceptron.stage.stage import Stage
from perceptron.stage.state import POINTS, WORDS, Part, State


def toggle(stage: Stage, at: XY, size: float, on: float, index: int) -> Picture:
    """A switch in the colour of its input. `on` goes from 0 to 1."""
    colour, track, radius = stage.theme.of_input(index), Box.around(at, 1.6 * size, 0.8 * size), 0.4 * size
    return [
        rounded(track, colour, radius, 0.08 + 0.4 * on),
        rounded(track, colour, radius, width=max(2, 0.04 * size)),
        disc((at[0] + (2 * on - 1) * radius, at[1]), 0.72 * radius, colour, role=f"switch {index}"),
    ]


def rays(stage: Stage, at: XY, size: float) -> Shape:
    angles = [tau * (0.45 + 0.1 * ray) for ray in range(7)]
    ends = [(along(at, angle, 1.25 * size), along(at, angle, 1.6 * size)) for angle in angles]
    return strokes(ends, stage.theme.positive, max(3, 0.07 * size), role="rays")


def bulb(stage: Stage, at: XY, size: float, lit: float) -> Picture:
    theme = stage.theme
    return [
        rounded(Box.around((at[0], at[1] + 1.12 * size), 0.75 * size, 0.42 * size), theme.muted, 0.1 * size),
        disc(at, size, theme.card),
        *faded([disc(at, size, theme.negative, width=max(3, 0.06 * size))], 1 - lit),
        *faded([disc(at, size, theme.positive), rays(stage, at, size)], lit),
    ]


@dataclass(frozen=True, kw_only=True)
class Toggle(Part):
    layer = WORDS
    at: XY
    size: float
    on: float
    index: int

    def draw(self, stage: Stage, state: State) -> Picture:
        return toggle(stage, self.at, self.size, self.on, self.index)


@dataclass(frozen=True, kw_only=True)
class Bulb(Part):
    layer = WORDS
    at: XY
    size: float
    lit: float = 0

    def draw(self, stage: Stage, state: State) -> Picture:
        return bulb(stage, self.at, self.size, self.lit)


@dataclass(frozen=True, kw_only=True)
class Circuit(Bulb):
    """The lamp, wired to the two switches under it."""

    on: XY = (0, 0)

    def draw(self, stage: Stage, state: State) -> Picture:
        (x, y), size, picture = self.at, self.size, Picture()
        for index, on in enumerate(self.on):
            side, colour = 2 * index - 1, stage.theme.of_input(index)
            across, joint = x + side * 1.15 * size, y + 1.2 * size
            wire = (across, y + 1.95 * size), (across, joint), (x + side * 0.37 * size, joint)
            word = stage.words("label.on" if on > 0.5 else "label.off")
            name = centred(word, (across, y + 2.95 * size + 14), colour, max(32, 0.5 * size), "name")
            picture += [stroke(wire, colour, 3, 0.7), *toggle(stage, (across, y + 2.35 * size), size, on, index)]
            picture += faded([name], ramp(abs(on - 0.5), 0, 0.4) * (name.bounds().bottom < stage.layout.lowest_words))
        return picture + super().draw(stage, state)


@dataclass(frozen=True, kw_only=True)
class Settings(Part):
    """Under each point, the switches that it stands for. A point whose lamp should be lit has rays."""

    layer = POINTS

    def draw(self, stage: Stage, state: State) -> Picture:
        camera, points = state.camera, state.find(Points)
        radius, picture, marks = radius_of(stage, camera), Picture(), state.find(Marks)
        # They give way to the marks of mistakes.
        quiet = 0.85 * marks.opacity if marks else 0
        for index in in_sight(stage, camera)[0].tolist():
            x, y = camera.at(stage.spot_of(index))
            own = setting(stage, (x, y), radius, index)
            dim = max(points.dim if points else 0, quiet) * (index != state.focus)
            picture += faded(own, ramp(camera.frame.depth_of((x, y + 3 * radius + 22)), 0, 20) * (1 - 0.7 * dim))
        return faded(picture, camera.flatness**3) + _answer(stage, state)


def setting(stage: Stage, at: XY, radius: float, index: int) -> Picture:
    data = stage.trace.dataset
    picture = [rays(stage, at, radius)] if data.labels[index] > 0 else []
    for axis, value in enumerate(data.points[index]):
        under = at[0] + (2 * axis - 1) * 1.4 * radius, at[1] + 2 * radius + 22
        picture += toggle(stage, under, 1.5 * radius, float(value > 0), axis)
    return picture


def _answer(stage: Stage, state: State) -> Picture:
    """The small neuron's own lamp, for the point that is ringed."""
    neuron, ring = state.find(Neuron), state.find(Ring)
    if not neuron or neuron.detail or not ring or state.focus is None:
        return []
    (x, y), radius = neuron.wiring.body, neuron.wiring.body_radius
    lit = stage.trace.judge.verdict(state.facing, state.focus).answer == 1
    wire = stroke(((x, y - radius), (x, y - 2 * radius)), stage.theme.muted, 3)
    return faded([wire, *bulb(stage, (x, y - 3.3 * radius), radius, float(lit))], ring.opacity * ring.closed)

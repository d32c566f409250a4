"""Why a run cannot finish: the spot that both classes claim, and the loop that its weights go round."""

from dataclasses import dataclass
from functools import lru_cache
from math import cos, pi, sin, tau

import numpy as np

from perceptron.data.numbers import EXACT, canonical
from perceptron.drawing.layout import Box
from perceptron.drawing.markup import inked
from perceptron.drawing.shapes import (
    Curves,
    Picture,
    Shape,
    along,
    arc,
    arrowhead,
    bowed,
    disc,
    faded,
    polygon,
    ramp,
    smooth,
)
from perceptron.drawing.text import CENTRE, formula, width, write
from perceptron.stage.parts.points import radius_of
from perceptron.stage.stage import Stage
from perceptron.stage.state import LINES, MARKS, Part, State
from perceptron.stage.verbs import tween
from perceptron.story.figures import short
from perceptron.story.formula import quoted
from perceptron.story.geometry import Spot
from perceptron.trace.model import Trace
from perceptron.trace.neuron import Weights

# So many changes, of three numbers each, can all be written out.
NAMED = 4
_MOST_BEADS = 40
_ANGLES = np.linspace(0, tau, 180, endpoint=False)
_WAYS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])


@dataclass(frozen=True, kw_only=True)
class Rubber(Part):
    """A loop round each class, −1 and then +1, which shrinks onto the corners of its hull as `tight` goes to 1."""

    layer = LINES
    corners: tuple[tuple[Spot, ...], ...]
    tight: float = 1

    def draw(self, stage: Stage, state: State) -> Picture:
        camera, picture = state.camera, Picture()
        frame, thickness = camera.frame.inset(4, 4), 1.3 * radius_of(stage, camera)
        for order, (label, spots) in enumerate(zip((-1, 1), self.corners, strict=True)):
            colour, share = stage.theme.of_class(label), ramp(self.tight, 0.45 * order, 0.55 + 0.45 * order)
            pegs = camera.many(np.array(spots))
            centre = (pegs.min(axis=0) + pegs.max(axis=0)) / 2
            reaches = _WAYS @ (pegs - centre).T
            radius = (reaches.max() + 30) * (1 - smooth(share, 0.15, 1))
            # In each direction the loop rests on the furthest point, unless it is still slack there.
            is_slack = (radius > reaches.max(axis=1))[:, None]
            loop = np.where(is_slack, centre + radius * _WAYS, pegs[reaches.argmax(axis=1)]) + thickness * _WAYS
            outline = [(x, y) for x, y in loop.clip(frame[:2], frame[2:]).tolist()]
            shapes = [polygon(outline, colour, 0.2 * share), polygon(outline, colour, 1, 4, f"loop {label}")]
            picture += faded(shapes, ramp(share, 0, 0.15))
        return picture


@dataclass(frozen=True, kw_only=True)
class Shared(Part):
    """A ring in the colours of both classes, which closes in on a spot as `closed` goes to 1."""

    layer = MARKS
    spot: Spot
    closed: float = 1

    def draw(self, stage: Stage, state: State) -> Picture:
        at, radius, theme = state.camera.at(self.spot), 44 + 120 * (1 - self.closed), stage.theme
        halves = [
            Shape(Curves(arc(at, radius, start + 2 * pi * self.closed, pi)), colour, width=7)
            for start, colour in ((pi / 2, theme.negative), (-pi / 2, theme.positive))
        ]
        return faded([*halves, disc(at, 8, theme.text, role="shared")], ramp(self.closed, 0, 0.4))


@dataclass(frozen=True, kw_only=True)
class Loop(Part):
    """The weights after each of these steps are beads on a ring. The marker has passed `gone` of them, lap after lap.

    `pushes` are the steps whose changes are written by the arcs: `sent` of them have come from their points.
    `listed` writes the weights by every bead. As `summed` goes to 1 all of those are shown, in place of the weights.
    """

    box: Box
    steps: tuple[int, ...]
    pushes: tuple[int, ...] = ()
    gone: float = 0
    sent: float = 0
    summed: float = 0
    listed: float = 0

    @property
    def size(self) -> float:
        return min(40, max(28, min(self.box.width / 15, self.box.height / 10)))

    def draw(self, stage: Stage, state: State) -> Picture:
        theme, count, centre = stage.theme, len(self.steps), self.box.centre
        beside = max((width(_push(stage, step), self.size, "formula") + 20 for step in self.pushes), default=30)
        across = (self.box.width / 2 - beside) / (0.71 if count == NAMED else 1)
        radius = max(40, min(self.box.height / 2 - 1.5 * self.size, across, 220))
        picture = [disc(centre, radius, theme.track, width=3)]
        if self.gone:
            way = arc(centre, radius, -pi / 2, tau * min(1, self.gone / count))
            picture.append(Shape(Curves(way), theme.line, width=4))
        for order in range(min(count, int(self.gone) + 1) if count <= _MOST_BEADS else 1):
            picture.append(
                disc(along(centre, tau * order / count - pi / 2, radius), 8 if count < 16 else 5, theme.text)
            )
        angle = tau * self.gone / count - pi / 2
        tip = along(along(centre, angle, radius), angle + pi / 2, 20)
        picture.append(arrowhead(tip, angle + pi / 2, 34, theme.line))
        stops = self._stops(stage, radius)
        listed = self.listed * bool(stops)
        usual = self._weights(stage, radius) + self._pushes(stage, state, radius)
        return picture + faded(usual, ramp(listed, 0.5, 0)) + faded(stops, ramp(listed, 0.5, 1))

    def _stops(self, stage: Stage, radius: float) -> Picture:
        """Nothing, unless they all fit beside the ring."""
        texts = [_triple(stage, stage.trace.state(step).weights) for step in self.steps] if self.listed else []
        room, picture = self.box.width / 2 - radius - 14, Picture()
        if any(width(text, style="formula") > room for text in texts):
            return []
        for order, text in enumerate(texts):
            angle = tau * order / len(texts) - pi / 2
            x, y = along(self.box.centre, angle, radius + 16)
            at, align = (x, y + self.size * (0.3 + 0.5 * sin(angle))), min(1, max(0, 0.5 - cos(angle)))
            picture += formula(text, at, stage.theme.text, self.size, align, room, "stop")
        return picture

    def _weights(self, stage: Stage, radius: float) -> Picture:
        """The first over the ring and the latest within it. A small ring has only the latest, over it."""
        theme, (x, y), size = stage.theme, self.box.centre, self.size
        steps = self.steps[0], self.steps[int(self.gone) % len(self.steps)]
        first, latest = (_triple(stage, stage.trace.state(step).weights) for step in steps)
        room, top = 2 * radius - 30, (x, y - radius - 24)
        if width(latest, style="formula") > room or radius < 100:
            return faded(formula(latest, top, theme.text, size, CENTRE, self.box.width, "cycle"), 1 - self.summed)
        names = write(f"({', '.join(stage.words.weights)})", (x, y - 30), theme.muted, 32, "math", CENTRE, room)
        weights = [
            *faded(formula(first, top, theme.text, size, CENTRE, self.box.width), 0.7),
            *formula(latest, (x, y + 34), theme.text, 1.3 * size, CENTRE, room, "cycle"),
            names,
        ]
        total = write(stage.words("lift.total_label"), (x, y + 12), theme.line, 44, align=CENTRE, room=room)
        return faded(weights, ramp(self.summed, 0.4, 0)) + faded([total], ramp(self.summed, 0.6, 1))

    def _pushes(self, stage: Stage, state: State, radius: float) -> Picture:
        picture = Picture()
        for order, step in enumerate(self.pushes):
            angle, age = tau * (order + 0.5) / len(self.pushes) - pi / 2, self.sent - order
            x, y = along(self.box.centre, angle, radius + 20)
            goal, align = (x, y + self.size * (0.3 + 0.4 * sin(angle))), min(1, max(0, 0.5 - cos(angle)))
            source = state.camera.at(stage.spot_of(stage.trace.steps[step - 1].point or 0))
            side = float(source[0] > state.camera.frame.centre[0])
            at = bowed((source[0] + 30 - 60 * side, source[1] + 50), goal, smooth(age), 0.1)
            text = formula(
                _push(stage, step), at, stage.theme.text, self.size, tween(side, align, smooth(age)), role="push"
            )
            picture += faded(text, max(ramp(age, 0, 0.15) * ramp(age, 1.3, 1), ramp(self.summed, 0.45, 1)))
        return picture


def change_at(trace: Trace, step: int) -> Weights:
    a, b, c = map(EXACT.subtract, trace.moment(step).weights, trace.state(step - 1).weights)
    return a, b, c


@lru_cache(maxsize=16)
def _push(stage: Stage, step: int) -> str:
    """A step's change, with the sign of its point's label in front."""
    label = stage.trace.dataset.labels[stage.trace.steps[step - 1].point or 0]
    a, b, c = (EXACT.multiply(part, label) if part else part for part in change_at(stage.trace, step))
    return f"{'+' if label > 0 else '-'} {_triple(stage, (a, b, c))}"


@lru_cache(maxsize=64)
def _triple(stage: Stage, weights: Weights) -> str:
    """Typst's maths, with each number in its input's colour."""
    texts = (stage.words.about(canonical(short(weight, 3)), weight) for weight in weights)
    numbers = (inked(quoted(text), stage.theme.of_input(index)) for index, text in enumerate(texts))
    return f"({quoted(stage.words('lift.separator')).join(numbers)})"

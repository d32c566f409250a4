"""Why a run cannot finish: the spot that both classes claim, and the loop that its weights go round."""

from dataclasses import dataclass
from functools import lru_cache
from math import cos, pi, sin, tau

import numpy as np

from perceptron.data.numbers import EXACT, canonical
from perceptron.drawing.layout import Box
from perceptron.drawing.markup import inked
from perceptron.drawing.shapes import (
    XY,
    Curves,
    Picture,
    Shape,
    along,
    arc,
    arrowhead,
    disc,
    faded,
    polygon,
    ramp,
    smooth,
)
from perceptron.drawing.text import CENTRE, formula, width, write
from perceptron.stage.parts.demands import Lettered
from perceptron.stage.parts.sight import radius_of
from perceptron.stage.stage import Stage
from perceptron.stage.state import LINES, MARKS, Part, State
from perceptron.story.figures import short
from perceptron.story.formula import quoted
from perceptron.story.geometry import Spot
from perceptron.trace.model import Trace
from perceptron.trace.neuron import Weights

# So many weights, of three numbers each, can all be written out.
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
    """The weights after each of these steps are beads on a ring. The marker has passed `gone` of them.

    `pushes` are the steps whose points are named by the arcs: `sent` of them are in sight. Such a short
    loop keeps the weights by every bead. `signed` says that each step just adds its point or takes it away.
    `closed` thickens the ring, once round from its start.
    """

    box: Box
    steps: tuple[int, ...]
    pushes: tuple[int, ...] = ()
    signed: bool = False
    gone: float = 0
    sent: float = 0
    closed: float = 0

    @property
    def size(self) -> float:
        return min(42, max(28, min(self.box.width / 15, self.box.height / 10)))

    def _radius(self, stage: Stage) -> tuple[float, bool]:
        """And whether all the weights fit beside the ring."""
        most = max(40, min(self.box.height / 2 - 1.5 * self.size, self.box.width / 2 - 30, 220))
        if not self.pushes:
            return most, False
        longest = max(width(_weights_at(stage, step), self.size, "formula") for step in self.steps)
        radius = min(most, self.box.width / 2 - 22 - longest * (len(self.steps) > 2))
        return (radius, True) if radius > 60 else (most, False)

    def draw(self, stage: Stage, state: State) -> Picture:
        theme, count, centre = stage.theme, len(self.steps), self.box.centre
        radius, is_listed = self._radius(stage)
        picture = [disc(centre, radius, theme.track, width=3)]
        if self.gone:
            way = arc(centre, radius, -pi / 2, tau * min(1, self.gone / count))
            picture.append(Shape(Curves(way), theme.line, width=4))
        if self.closed:
            picture.append(Shape(Curves(arc(centre, radius, -pi / 2, tau * self.closed)), theme.line, width=10))
        for order in range(min(count, int(self.gone) + 1) if count <= _MOST_BEADS else 1):
            bead = along(centre, tau * order / count - pi / 2, radius)
            picture.append(disc(bead, 8 if count < 16 else 5, theme.text))
        angle = tau * self.gone / count - pi / 2
        tip = along(along(centre, angle, radius), angle + pi / 2, 20)
        picture.append(arrowhead(tip, angle + pi / 2, 34, theme.line))
        if not is_listed:
            return picture + self._latest(stage, radius)
        names = self._names(stage, centre[1] + 10, radius) if radius > 90 else []
        return picture + names + self._stops(stage, radius) + self._pushes(stage, state, radius)

    def _names(self, stage: Stage, y: float, radius: float) -> Picture:
        text, at = f"({stage.words('lift.separator').join(stage.words.weights)})", (self.box.centre[0], y)
        return [write(text, at, stage.theme.muted, 36, "math", CENTRE, 2 * radius - 30)]

    def _beside(self, angle: float, radius: float) -> tuple[XY, float]:
        """A place for text outside the ring, and its alignment there."""
        x, y = along(self.box.centre, angle, radius + 22)
        return (x, y + self.size * (0.3 + 0.45 * sin(angle))), min(1, max(0, 0.5 - cos(angle)))

    def _stops(self, stage: Stage, radius: float) -> Picture:
        picture = Picture()
        for order, step in enumerate(self.steps):
            at, align = self._beside(tau * order / len(self.steps) - pi / 2, radius)
            text = formula(_weights_at(stage, step), at, stage.theme.text, self.size, align, role="stop")
            picture += faded(text, ramp(self.gone - order, -0.15, 0))
        return picture

    def _latest(self, stage: Stage, radius: float) -> Picture:
        """The first weights over the ring and the latest within it. A small ring has only the latest, over it."""
        theme, (x, y), size = stage.theme, self.box.centre, self.size
        first, latest = (_weights_at(stage, self.steps[order % len(self.steps)]) for order in (0, int(self.gone)))
        room, top = 2 * radius - 30, (x, y - radius - 24)
        if width(latest, style="formula") > room or radius < 100:
            return formula(latest, top, theme.text, size, CENTRE, self.box.width, "cycle")
        return [
            *faded(formula(first, top, theme.text, size, CENTRE, self.box.width), 0.7),
            *formula(latest, (x, y + 34), theme.text, 1.3 * size, CENTRE, room, "cycle"),
            *self._names(stage, y - 30, radius),
        ]

    def _pushes(self, stage: Stage, state: State, radius: float) -> Picture:
        letters, picture = state.find(Lettered), Picture()
        for order, step in enumerate(self.pushes):
            if not letters:
                break
            index, share = stage.trace.steps[step - 1].point or 0, ramp(self.sent - order)
            label = stage.trace.dataset.labels[index]
            at, align = self._beside(tau * (order + 0.5) / len(self.pushes) - pi / 2, radius)
            text = ("+" if label > 0 else "−") * self.signed + dict(letters.names)[index]
            name = write(text, at, stage.theme.of_class(label), 1.1 * self.size, "name", align, role="term")
            picture += faded([name], share)
        return picture


def change_at(trace: Trace, step: int) -> Weights:
    a, b, c = map(EXACT.subtract, trace.moment(step).weights, trace.state(step - 1).weights)
    return a, b, c


@lru_cache(maxsize=64)
def _weights_at(stage: Stage, step: int) -> str:
    """Typst's maths, with each number in its input's colour."""
    texts = (stage.words.about(canonical(short(weight, 3)), weight) for weight in stage.trace.state(step).weights)
    numbers = (inked(quoted(text), stage.theme.of_input(index)) for index, text in enumerate(texts))
    return f"({quoted(stage.words('lift.separator')).join(numbers)})"

"""The loss and Q of the weights on screen, each over its own curve."""

from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache
from math import log1p, sqrt

import numpy as np

from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import Array, Picture, disc, faded, stroke
from perceptron.drawing.text import CENTRE, width, write
from perceptron.stage.parts.boundary import ends_of
from perceptron.stage.parts.chart import Graph, history, losses
from perceptron.stage.parts.costs import LEAST_HEIGHT, TICK_ROOM, axes, upright_ticks
from perceptron.stage.parts.points import Marks
from perceptron.stage.parts.sight import in_sight
from perceptron.stage.stage import Stage
from perceptron.stage.state import LINES, WORDS, Part, State
from perceptron.stage.verbs import tween
from perceptron.story.figures import equals, short
from perceptron.trace.model import Trace
from perceptron.trace.neuron import Weights
from perceptron.trace.rules import RULES, GradientRule

_SAMPLES = 160
_MOST_DISCS, _LARGEST_DISC = 30, 44


def point_losses(trace: Trace, weights: Weights) -> Array:
    assert trace.settings
    rule = RULES[trace.settings.rule]
    assert isinstance(rule, GradientRule)
    with np.errstate(over="ignore"):
        return rule.loss(trace.judge.margins(weights))


def loss_of(trace: Trace, weights: Weights) -> float:
    return float(point_losses(trace, weights).mean())


@dataclass(frozen=True, kw_only=True)
class Scores(Part):
    """`charted` brings in Q and the curves, which are drawn as far as the step `reached`.

    The steps are on a log scale, because a descent does nearly all of its moving early.
    """

    layer = WORDS
    box: Box
    charted: float = 0
    reached: float = 0

    def draw(self, stage: Stage, state: State) -> Picture:
        theme = stage.theme
        boxes = self.box._replace(bottom=self.box.bottom - 32 * (self.box.height > LEAST_HEIGHT))
        first, second = boxes.grid(1, 2, 20) if self.box.height > self.box.width else boxes.grid(2, 1, 40)
        # Between two steps the weights are a blend that the run never had, so Q waits for the step to land.
        count = int(history(stage)[self._landed(stage), 1]) if state.place else stage.facts.q(state.facing)
        loss, q = _loss_text(stage, state.facing), _q_text(stage, count)
        size = min(50, first.width / 7)
        picture = [write(loss, (first.left, first.top + size), theme.hill, size, room=first.width, role="loss")]
        charts = [write(q, (second.left, second.top + size), theme.text, size, "math", room=second.width, role="q")]
        if self.charted and first.height > LEAST_HEIGHT:
            for index, (box, colour) in enumerate(((first, theme.hill), (second, theme.text))):
                area = Box(box.left + TICK_ROOM, box.top + size + 34, box.right - 12, box.bottom - 44)
                charts += _axis(stage, area) + self._curve(stage, state, index, area, colour)
            name = stage.words("loss.steps_label")
            charts.append(write(name, (second.centre[0], self.box.bottom - 8), theme.muted, align=CENTRE))
        return picture + faded(charts, self.charted)

    def _landed(self, stage: Stage) -> int:
        """The step whose Q holds. From zero weights, any part of the first step already has that step's line."""
        if 0 < self.reached < 1 and not any(stage.trace.start.weights):
            return 1
        return int(self.reached)

    def _curve(self, stage: Stage, state: State, index: int, area: Box, colour: str) -> Picture:
        steps, values = _samples(stage, index)
        known = steps <= self.reached
        across = np.log1p(np.append(steps[known], self.reached))
        up = np.append(values[known], np.interp(across[-1], np.log1p(steps), values))
        if index:
            # Q is a count, so it holds until a step changes it.
            across, up = (
                np.repeat(across, 2)[1:],
                np.append(np.repeat(values[known], 2), history(stage)[self._landed(stage), 1]),
            )
        graph = Graph(area, 100 * log1p(max(1, steps[-1])), float(up.max()))
        corners = graph.through(np.column_stack([100 * across, up]))
        name = ("loss", "q")[index]
        dot = [disc(corners[-1], 7, colour, role=f"{name} dot")] if state.place else []
        return [
            stroke(corners, colour, 3.5, role=f"{name} curve"),
            *dot,
            *upright_ticks(stage, graph, whole=bool(index)),
        ]


@dataclass(frozen=True, kw_only=True)
class Score(Part):
    """The Q and the loss of one line, in its colour. `costed` brings in the loss."""

    layer = WORDS
    box: Box
    weights: Weights
    colour: str
    costed: float = 1

    def draw(self, stage: Stage, state: State) -> Picture:
        box, size = self.box, min(52, 0.42 * self.box.height)
        texts = _q_text(stage, stage.facts.q(self.weights)), _loss_text(stage, self.weights)
        places = (box.left, box.centre[1] - 6), (box.left, box.centre[1] + max(28, size))
        q = write(texts[0], places[0], self.colour, size, "math", room=box.width, role=f"score q {self.tag}")
        loss = write(texts[1], places[1], self.colour, size, room=box.width, role=f"score loss {self.tag}")
        return [q, *faded([loss], self.costed)]


@dataclass(frozen=True, kw_only=True)
class Rival(Part):
    """Another line, which swings out of the one on screen as `swung` goes to 1."""

    layer = LINES
    weights: Weights
    swung: float = 1

    def draw(self, stage: Stage, state: State) -> Picture:
        line = tween(stage.facts.line(state.weights), stage.facts.line(self.weights), self.swung)
        ends = ends_of(state.camera, line)
        return [stroke(ends, stage.theme.flip, 5, min(1, 5 * self.swung), "rival")] if ends else []


@dataclass(frozen=True, kw_only=True)
class RivalMarks(Marks):
    """They mark the rival's mistakes while it is there."""

    @property
    def name(self) -> tuple[type, str]:
        return Marks, self.tag

    def draw(self, stage: Stage, state: State) -> Picture:
        rival = state.find(Rival)
        if rival and rival.swung > 0.8:
            state = replace(state, weights=rival.weights)
        return super().draw(stage, state)


@dataclass(frozen=True, kw_only=True)
class Dearer(Part):
    """A disc on each point that pays more under these weights than under those on screen. Its area is the rise."""

    layer = LINES
    weights: Weights
    grown: float = 1

    def draw(self, stage: Stage, state: State) -> Picture:
        indices, places = in_sight(stage, state.camera)
        rises = (point_losses(stage.trace, self.weights) - point_losses(stage.trace, state.weights))[indices]
        picture = Picture()
        for order in np.argsort(-rises)[:_MOST_DISCS].tolist():
            if rises[order] > 0:
                (x, y), radius = places[order].tolist(), _LARGEST_DISC * sqrt(rises[order] / rises.max()) * self.grown
                picture.append(disc((x, y), radius, stage.theme.flip, 0.45, role=f"dearer {indices[order]}"))
        return picture


def _loss_text(stage: Stage, weights: Weights) -> str:
    true = Decimal(f"{loss_of(stage.trace, weights):.12g}")
    shown = short(true, 3)
    return f"{stage.words('loss.name')} {equals(shown, true)} {stage.words.number(shown)}"


def _q_text(stage: Stage, q: int) -> str:
    return f"Q = {stage.words.format_field(q, '')}"


@lru_cache(maxsize=4)
def _samples(stage: Stage, index: int) -> tuple[Array, Array]:
    values = history(stage)[:, 1] if index else losses(stage)[:, 1]
    steps = np.unique([*np.geomspace(1, len(values), _SAMPLES).round().astype(int) - 1, stage.trace.best.step])
    return steps.astype(float), values[steps]


@lru_cache(maxsize=4)
def _axis(stage: Stage, area: Box) -> Picture:
    theme, last = stage.theme, max(1, len(stage.trace.steps))
    picture, free = axes(stage, area), area.left - 20
    for step in (0, *(10**power for power in range(0 if last < 30 else 1, 7) if 10**power <= last)):
        x, y = area.at(log1p(step) / log1p(last), 1)
        picture.append(stroke(((x, y), (x, y + 7)), theme.muted, 2))
        text = stage.words.format_field(step, "")
        half = width(text) / 2
        if x - half > free and x + half < area.right + 34:
            picture.append(write(text, (x, y + 33), theme.muted, align=CENTRE, role="tick"))
            free = x + half + 10
    return picture

"""The loss and Q of the weights on screen, each over its own curve."""

from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from math import log1p

import numpy as np

from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import Array, Picture, disc, faded, stroke
from perceptron.drawing.text import CENTRE, RIGHT, write
from perceptron.stage.parts.chart import Graph, history, losses
from perceptron.stage.stage import Stage
from perceptron.stage.state import WORDS, Part, State
from perceptron.story.figures import equals, short
from perceptron.trace.model import Trace
from perceptron.trace.neuron import Weights
from perceptron.trace.rules import RULES, GradientRule

_SAMPLES = 160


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
        theme, words = stage.theme, stage.words
        first, second = self.box.grid(1, 2, 26) if self.box.height > self.box.width else self.box.grid(2, 1, 40)
        true = Decimal(f"{loss_of(stage.trace, state.facing):.12g}")
        shown = short(true, 3)
        loss = f"{words('loss.name')} {equals(shown, true)} {words.number(shown)}"
        q = f"Q = {words.format_field(stage.facts.q(state.facing), '')}"
        size = min(50, first.width / 7)
        picture = [write(loss, (first.left, first.top + size), theme.third_run, size, room=first.width, role="loss")]
        charts = [write(q, (second.left, second.top + size), theme.text, size, "math", room=second.width, role="q")]
        if self.charted and first.height > 150:
            for index, (box, colour) in enumerate(((first, theme.third_run), (second, theme.text))):
                area = Box(box.left + 8, box.top + size + 30, box.right - 12, box.bottom - 44)
                charts += _axis(stage, area) + self._curve(stage, state, index, area, colour)
        return picture + faded(charts, self.charted)

    def _curve(self, stage: Stage, state: State, index: int, area: Box, colour: str) -> Picture:
        steps, values = _samples(stage, index)
        known = steps <= self.reached
        across = np.log1p(np.append(steps[known], self.reached))
        up = np.append(values[known], np.interp(across[-1], np.log1p(steps), values))
        if index:
            # Q is a count, so it holds until a step changes it.
            across, up = np.repeat(across, 2)[1:-1], np.repeat(values[known], 2)
        graph = Graph(area, 100 * log1p(max(1, steps[-1])), float(up.max()))
        corners = graph.through(np.column_stack([100 * across, up]))
        name = ("loss", "q")[index]
        dot = [disc(corners[-1], 7, colour, role=f"{name} dot")] if state.place else []
        return [stroke(corners, colour, 3.5, role=f"{name} curve"), *dot]


@lru_cache(maxsize=4)
def _samples(stage: Stage, index: int) -> tuple[Array, Array]:
    values = history(stage)[:, 1] if index else losses(stage)[:, 1]
    steps = np.unique([*np.geomspace(1, len(values), _SAMPLES).round().astype(int) - 1, stage.trace.best.step])
    return steps.astype(float), values[steps]


@lru_cache(maxsize=4)
def _axis(stage: Stage, area: Box) -> Picture:
    theme, last = stage.theme, max(1, len(stage.trace.steps))
    picture = [stroke((area.at(0, 0), area.at(0, 1), area.at(1, 1)), theme.track, 2)]
    name = stage.words("loss.steps_label")
    for step in (0, *(10**power for power in range(0 if last < 30 else 1, 6))):
        x, y = area.at(log1p(step) / log1p(last), 1)
        if step <= last:
            picture.append(stroke(((x, y), (x, y + 7)), theme.muted, 2))
        if x < area.right - 110:
            picture.append(write(str(step), (x, y + 33), theme.muted, align=CENTRE, role="tick"))
    return [*picture, write(name, (area.right + 10, area.bottom + 33), theme.muted, align=RIGHT)]

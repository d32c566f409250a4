"""The neuron: three dials on three wires, a body that adds, and a lamp that answers."""

from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from math import copysign, pi
from typing import NamedTuple

import numpy as np

from perceptron.data.numbers import ONE, ROUGH, canonical
from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import XY, Curves, Picture, Shape, along, arc, disc, faded, polygon, ramp, stroke
from perceptron.drawing.text import CENTRE, RIGHT, centred, width, write
from perceptron.stage.stage import Stage
from perceptron.stage.state import Part, State
from perceptron.stage.verbs import tween
from perceptron.story.figures import short
from perceptron.trace.neuron import Weights

_SWEEP = 0.78 * pi
_SAMPLED = 400


class Wiring(NamedTuple):
    """Where a neuron's pieces are."""

    inputs: tuple[XY, ...]
    dials: tuple[XY, ...]
    dial_radius: float
    body: XY
    body_radius: float
    lamp: XY
    lamp_radius: float


@dataclass(frozen=True, kw_only=True)
class Neuron(Part):
    """With `detail` 0 it is the small display of the weights. With 1 it has its inputs' wires and its lamp too.

    `dials` brings in the dials and `values` their numbers. `lit` is how much each dial stands out.
    A faint needle shows where `aim` would put a weight, and `aim_written` gives that as a number too.
    """

    box: Box
    detail: float = 0
    dials: float = 1
    values: float = 1
    lit: tuple[float, float, float] = (0, 0, 0)
    aim: Weights | None = None
    aim_written: float = 0

    @property
    def wiring(self) -> Wiring:
        return _wiring(self.box, self.detail)

    def value_place(self, index: int) -> XY:
        """As the neuron shrinks, a weight goes around its dial, not across it."""
        away = self.wiring.dial_radius + tween(26, 34, self.detail)
        return along(self.wiring.dials[index], tween(pi, pi / 2, self.detail), away)

    def draw(self, stage: Stage, state: State) -> Picture:
        theme, wiring, picture = stage.theme, self.wiring, Picture()
        for index in range(3 if stage.trace.has_bias else 2):
            dim = 1 - 0.6 * (max(self.lit) - self.lit[index])
            row = [*self.wires(stage, index), *faded(self.dial(stage, state, index), self.dials)]
            picture += faded([*row, *faded(self.value(stage, state, index), self.values)], dim)
        picture += self.body(stage)
        wire = along(wiring.body, 0, wiring.body_radius), along(wiring.lamp, pi, wiring.lamp_radius)
        lamp = [stroke(wire, theme.muted, 3), disc(wiring.lamp, wiring.lamp_radius, theme.muted, width=3)]
        return picture + faded(lamp, ramp(self.detail, 0.6, 1))

    def body(self, stage: Stage) -> Picture:
        theme, wiring = stage.theme, self.wiring
        sign = faded(
            [centred("+", wiring.body, theme.muted, max(40, wiring.body_radius), "math")], ramp(self.detail, 0.3, 0)
        )
        return [disc(wiring.body, wiring.body_radius, theme.text, width=3, role="body"), *sign]

    def wires(self, stage: Stage, index: int) -> Picture:
        wiring, colour = self.wiring, stage.theme.of_input(index)
        (x, y), radius = wiring.dials[index], wiring.dial_radius * self.dials
        end = along(wiring.body, pi + (1 - index) * 0.6, wiring.body_radius)
        middle = (x + wiring.dial_radius + end[0]) / 2
        curve = Curves(np.array([(x + radius, y), (middle, y), (middle, end[1]), end]))
        lead = stroke(
            ((min(wiring.inputs[index][0] + 0.09 * self.box.width, x - radius), y), (x - radius, y)), colour, 3
        )
        return [Shape(curve, colour, 0.7, 3), *faded([lead], 0.7 * ramp(self.detail, 0.6, 1))]

    def dial(self, stage: Stage, state: State, index: int) -> Picture:
        wiring = self.wiring
        radius = wiring.dial_radius * (1 + 0.24 * self.lit[index])
        colour = stage.theme.of_input(index)
        centre, weight = wiring.dials[index], state.shown[index]
        picture = dial(centre, radius, turn_of(stage, weight, index), colour, f"dial {index}")
        picture += self.dial_name(stage, index)
        if self.aim and self.aim[index] != weight:
            tip = along(centre, turn_of(stage, self.aim[index], index) * _SWEEP - pi / 2, radius * 1.08)
            start = along(centre, turn_of(stage, weight, index) * _SWEEP - pi / 2, radius * 1.08)
            picture += [
                polygon((centre, start, tip), colour, 0.6),
                stroke((centre, tip), stage.theme.text, 0.07 * radius),
            ]
        return picture

    def dial_name(self, stage: Stage, index: int) -> Picture:
        """In the textbook's notation. It is at the dial's foot, where the needle seldom gets to."""
        if not stage.words.symbols.textbook:
            return []
        radius, colour = self.wiring.dial_radius, stage.theme.of_input(index)
        at, size = along(self.wiring.dials[index], pi / 2, 0.44 * radius), max(28, 0.72 * radius)
        return [centred(stage.words.weights[index], at, colour, size, "math", 1.7 * radius, "dial name")]

    def value(self, stage: Stage, state: State, index: int) -> Picture:
        """Beside the dial of the small neuron, and under that of the large one."""
        wiring, colour = self.wiring, stage.theme.of_input(index)
        text, (x, y) = weight_text(stage, state, index), self.value_place(index)
        size = tween(max(40, wiring.dial_radius * 1.05), 46, self.detail)
        room = tween(wiring.dials[index][0] - wiring.dial_radius - 16 - self.box.left, 300, self.detail)
        at = x, y + 0.3 * size
        align = tween(RIGHT, CENTRE, self.detail)
        times = write("×", (x - min(room, width(text, size, "math")) * align - 8, at[1]), colour, 40, "math", RIGHT)
        value = write(text, at, colour, size, "math", align, room, role=f"weight {index}")
        picture = [value, *faded([times], ramp(self.detail, 0.7, 1))]
        if self.aim and self.aim_written and self.aim[index] != state.shown[index]:
            goal = f"→ {stage.words.number(canonical(short(self.aim[index], 3)))}"
            picture += faded([write(goal, (x, at[1] + 44), colour, 38, "math", RIGHT, room + 30)], self.aim_written)
        return picture


@lru_cache(maxsize=16)
def _wiring(box: Box, detail: float) -> Wiring:
    def at(small: float, large: float, down: float) -> XY:
        return box.at(tween(small, large, detail), down)

    rows = [tween(small, large, detail) for small, large in ((1 / 6, 0.14), (0.5, 0.46), (5 / 6, 0.78))]
    unit = min(box.height, box.width * tween(1, 0.8, detail))
    return Wiring(
        inputs=tuple(at(0, 0.08, row) for row in rows),
        dials=tuple(at(0.56, 0.33, row) for row in rows),
        dial_radius=unit * tween(0.118, 0.072, detail),
        body=at(0.9, 0.68, rows[1]),
        body_radius=unit * tween(0.085, 0.125, detail),
        lamp=at(1, 0.905, rows[1]),
        lamp_radius=unit * 0.1,
    )


def weight_text(stage: Stage, state: State, index: int, places: int = 2) -> str:
    shown = shown_weight(stage, state, index, places)
    return stage.words.number(shown) if _is_running(state) else stage.words.about(shown, state.shown[index])


def _is_running(state: State) -> bool:
    return state.moving or bool(state.flip and state.camera.tilt)


def shown_weight(stage: Stage, state: State, index: int, places: int = 2) -> Decimal:
    """In motion a weight runs like a meter, with a fixed number of places."""
    weight = state.shown[index]
    if not _is_running(state):
        return canonical(short(weight, 3))
    unit = ROUGH.scaleb(ONE, max(weight.adjusted(), _largest(stage)[index].adjusted()) - places)
    shown = ROUGH.add(ROUGH.quantize(weight, unit), 0)
    return canonical(shown) if shown == weight else shown


@lru_cache(maxsize=4)
def _largest(stage: Stage) -> list[Decimal]:
    """How large each weight gets. The first two share a scale, as they do in the line's slope."""
    trace = stage.trace
    steps = (0, trace.result.step, *trace.updates[:: 1 + len(trace.updates) // _SAMPLED])
    states = [stage.facts.specimen, *(trace.moment(step).weights for step in steps)]
    a, b, c = (max(weights[index].copy_abs() for weights in states) for index in range(3))
    # So does the bias, unless it dwarfs them.
    shared = max(a, b, c) if c <= 2 * max(a, b) else max(a, b)
    return [shared or ONE, shared or ONE, max(shared, c) or ONE]


def turn_of(stage: Stage, weight: Decimal, index: int) -> float:
    """A dial's needle, from −1 to 1. Past the run's own values it slows down, and never goes round."""
    share = min(1e6, abs(float(ROUGH.divide(weight, _largest(stage)[index]))))
    usual = 0.7 if _largest(stage)[index] == _largest(stage)[0] else 0.45
    return copysign(usual * share if share <= 1 else 1 - (1 - usual) / share**0.8, weight)


def dial(centre: XY, radius: float, turn: float, colour: str, role: str = "") -> Picture:
    """0 is straight up. A band runs from there to the needle: clockwise for a positive weight."""
    angle = turn * _SWEEP
    picture = [
        disc(centre, radius, colour, 0.1),
        disc(centre, radius, colour, 0.55, 2.5),
        stroke((along(centre, -pi / 2, radius * 0.84), along(centre, -pi / 2, radius * 1.2)), colour, 2, 0.7),
    ]
    if abs(angle) > 0.01:
        picture.append(Shape(Curves(arc(centre, radius, -pi / 2, angle)), colour, width=0.15 * radius))
    needle = stroke((centre, along(centre, angle - pi / 2, radius * 0.74)), colour, 0.12 * radius, role=role)
    return [*picture, needle, disc(centre, 0.13 * radius, colour)]

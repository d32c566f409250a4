"""The weights as bars and numbers, and the line that they make."""

from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache

from perceptron.data.numbers import ONE, ROUGH
from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import XY, Picture, arrow, faded, rectangle, rounded, smooth, stroke
from perceptron.drawing.text import RIGHT, fitting, width, write
from perceptron.drawing.theme import mix
from perceptron.stage.stage import Stage
from perceptron.stage.state import Part, State
from perceptron.story.figures import short, short_pair
from perceptron.trace.neuron import Weights, has_line

_EQUATION = 50


@dataclass(frozen=True, kw_only=True)
class WeightsCard(Part):
    """`change` is the weights before and after an update or a flip: the rows that differ are lit, and show both."""

    box: Box
    change: tuple[Weights, Weights] | None = None
    equation: bool = True

    def draw(self, stage: Stage, state: State) -> Picture:
        # A flip's bars swing through 0, while its numbers change half way, with the plane's sides.
        swing = 1 - 2 * smooth(state.flip)
        picture = [rounded(self.box, stage.theme.card)]
        for index in range(2 + stage.trace.has_bias):
            length = _share(stage, index, state.weights[index]) * swing
            picture += _row(self, stage, index, state.facing[index], length, state.moving)
        if self.equation:
            picture += _equation(self.box, stage, state.weights)
        return picture

    def row(self, stage: Stage, index: int) -> Box:
        rows = self.box._replace(bottom=self.box.bottom - _EQUATION * self.equation).inset(8, 8)
        return rows.grid(1, 2 + stage.trace.has_bias, 3)[index]

    def number_place(self, stage: Stage, index: int) -> XY:
        row = self.row(stage, index)
        return row.right - 70, row.centre[1] + 11


@lru_cache(maxsize=4)
def _scales(stage: Stage) -> list[Decimal]:
    """Each weight's bar has its own scale: on a shared one, a large bias would hide every change of the others."""
    trace = stage.trace
    states = [trace.moment(step).weights for step in (0, *trace.updates)]
    return [max(weights[index].copy_abs() for weights in states) or ONE for index in range(3)]


def _share(stage: Stage, index: int, weight: Decimal) -> float:
    return max(-1, min(1, float(ROUGH.divide(weight, _scales(stage)[index]))))


@lru_cache(maxsize=16)
def _row(card: WeightsCard, stage: Stage, index: int, weight: Decimal, length: float, moving: bool) -> Picture:
    theme, row, colour = stage.theme, card.row(stage, index), stage.theme.of_input(index)
    symbol, y = stage.words.weights[index], row.centre[1]
    bar = Box(row.left + 72, y - 7, row.left + 72 + max(70, 0.7 * row.width - 190), y + 7)
    room = row.right - bar.right - 26
    shown = short(weight, 3) if moving else short(weight)
    choices, lit = [stage.words.about(shown, weight), stage.words.about(short(weight, 2), weight)], Picture()

    def along_bar(share: float) -> float:
        return bar.at((1 + share) / 2, 0)[0]

    if card.change and (ends := (card.change[0][index], card.change[1][index]))[0] != ends[1]:
        old, new = map(stage.words.about, short_pair(*ends), ends)
        rough = [stage.words.about(short(end, 2), end) for end in ends]
        choices = [f"{old} → {new}", *([" → ".join(rough)] if rough[0] != rough[1] else []), *choices]
        origin = along_bar(_share(stage, index, ends[0]))
        lit = [rounded(row, mix(theme.card, colour, 0.17), 10)]
        lit += [stroke(((origin, y - 19), (origin, y + 13)), theme.text, 2, 0.7, role=f"was {index}")]
        lit += arrow((origin, y - 16), (along_bar(length), y - 16), theme.text, 3, role=f"change {index}")
    left, right = sorted((along_bar(0), along_bar(length)))
    value = fitting(choices, room)
    picture = [
        write(symbol, (row.left + 12, y + 10), colour, 36, "math", room=56),
        rectangle(bar, theme.track),
        rectangle(bar._replace(left=left, right=right), colour, role=f"bar {index}"),
        stroke((bar.at(0.5, -0.3), bar.at(0.5, 1.3)), theme.muted, 2, role=f"zero {index}"),
        write(value, (row.right - 12, y + 11), colour, 36, "math", RIGHT, room, role=f"weight {index}"),
    ]
    return lit + faded(picture, 0.55 if card.change and not lit else 1)


@lru_cache(maxsize=4)
def _equation(box: Box, stage: Stage, weights: Weights) -> Picture:
    theme, text, y = stage.theme, stage.facts.equation(weights), box.bottom - 19
    if not has_line(weights):
        return [write(text, (box.left + 20, y), theme.line, 32, role="equation")]
    name = stage.words("card.line")
    left = box.left + 20 + width(name) + 16
    picture = [write(name, (box.left + 20, y), theme.muted)]
    if not fitting([text], box.right - 20 - left):
        left, picture = box.left + 20, []
    room = box.right - 20 - left
    return [*picture, write(fitting([text], room), (left, y), theme.line, 34, "math", room=room, role="equation")]

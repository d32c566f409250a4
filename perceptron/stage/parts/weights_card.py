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
from perceptron.trace.neuron import Weights, has_line, negated

_EQUATION, _NARROW = 50, 480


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


def _bar(row: Box) -> Box:
    """Between the name and the number, or under them in a narrow row."""
    if row.width < _NARROW:
        return Box(row.left + 12, row.bottom - 11, row.right - 12, row.bottom - 5)
    return Box(row.left + 72, row.centre[1] - 4, row.right - 238, row.centre[1] + 10)


@lru_cache(maxsize=16)
def _row(card: WeightsCard, stage: Stage, index: int, weight: Decimal, length: float, moving: bool) -> Picture:
    theme, row, colour = stage.theme, card.row(stage, index), stage.theme.of_input(index)
    bar, is_narrow = _bar(row), row.width < _NARROW
    y, room = row.centre[1] + 11 - 7 * is_narrow, row.width - 84 if is_narrow else row.right - bar.right - 26
    choices = [stage.words.about(short(weight, digits), weight) for digits in (3 if moving else 4, 2)]
    middle, end = bar.centre[0], bar.at((1 + length) / 2, 0)[0]
    light, moved = Picture(), Picture()
    if card.change and (old := card.change[0][index]) != (new := card.change[1][index]):
        choices = _old_and_new(stage, old, new) + choices
        origin = bar.at((1 + _share(stage, index, old)) / 2, 0)[0]
        level = bar.centre[1] if is_narrow else bar.top - 11
        ink = theme.flip if card.change[1] == negated(card.change[0]) else theme.update
        light = [rounded(row, mix(theme.card, colour, 0.17), 10)]
        moved = [stroke(((origin, level - 6), (origin, bar.bottom + 3)), ink, 2.5, role=f"was {index}")]
        moved += arrow((origin, level), (end, level), ink, 3.5, role=f"change {index}")
    size = 34 if is_narrow else 36
    picture = [
        write(stage.words.weights[index], (row.left + 12, y), colour, size, "math", room=56),
        rectangle(bar, theme.track),
        rectangle(bar._replace(left=min(middle, end), right=max(middle, end)), colour, role=f"bar {index}"),
        stroke(((middle, bar.top - 3), (middle, bar.bottom + 3)), theme.muted, 2, role=f"zero {index}"),
        write(fitting(choices, room), (row.right - 12, y), colour, size, "math", RIGHT, room, role=f"weight {index}"),
    ]
    return [*light, *faded(picture, 0.55 if card.change and not light else 1), *moved]


def _old_and_new(stage: Stage, old: Decimal, new: Decimal) -> list[str]:
    """From the most digits to the fewest that still tell them apart."""
    pairs = [short_pair(old, new), *((short(old, digits), short(new, digits)) for digits in (3, 2))]
    about = stage.words.about
    return [f"{about(first, old)} → {about(second, new)}" for first, second in pairs if first != second]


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

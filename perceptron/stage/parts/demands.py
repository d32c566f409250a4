"""Letters on a few points, and what those points demand of the weights."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise
from math import copysign, pi, sin

from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import XY, Picture, Shape, between, faded, marker, ramp, rounded, smooth, stroke
from perceptron.drawing.text import CENTRE, RIGHT, centred, width, write
from perceptron.drawing.theme import mix
from perceptron.stage.parts.raised import in_a_row
from perceptron.stage.parts.sight import radius_of
from perceptron.stage.stage import Stage
from perceptron.stage.state import WORDS, Part, State
from perceptron.story.demands import Crosswise, factors, relation

# Points, each with its letter.
Names = tuple[tuple[int, str], ...]
# In ems: the room for a point's letter and marker, for a sign, for a factor, and for the closing "> 0".
_BADGE, _SIGN, _FACTOR, _RELATION = 1.5, 1.1, 0.8, 1.65


@dataclass(frozen=True, kw_only=True)
class Lettered(Part):
    layer = WORDS
    names: Names

    def place(self, stage: Stage, state: State, index: int) -> XY:
        """Away from the middle, and low, since the mark of a mistake is high."""
        (x, y), away = state.camera.at(stage.spot_of(index)), radius_of(stage, state.camera) + 24
        twins = sum(other < index and stage.spot_of(other) == stage.spot_of(index) for other, _ in self.names)
        across = copysign(1.1 * away + 40 * twins, stage.spot_of(index)[0] - stage.facts.middle[0])
        return x + across, y + 0.7 * away

    def draw(self, stage: Stage, state: State) -> Picture:
        return [
            centred(name, self.place(stage, state, index), _ink(stage, index), 40, "name", role=f"letter {index}")
            for index, name in self.names
            if state.camera.frame.depth_of(state.camera.at(stage.spot_of(index))) > 0
        ]


def _ink(stage: Stage, index: int) -> str:
    return stage.theme.of_class(stage.trace.dataset.labels[index])


@dataclass(frozen=True, kw_only=True)
class Demands(Part):
    """Two inequalities for each class, over their sum, with a column for each weight.

    `written` of the four have come from their points. The first has its point's numbers `filled` in, and is then
    `tidied`. `added` of the two sums are made, and `clashed` frames those and shows what both of them are.
    """

    layer = WORDS
    box: Box
    points: Crosswise
    written: float = 0
    filled: float = 0
    tidied: float = 0
    added: float = 0
    clashed: float = 0

    def draw(self, stage: Stage, state: State) -> Picture:
        is_upright = self.box.height > 0.8 * self.box.width or stage.layout.name == "plane"
        halves = self.box.grid(1, 2, 0.06 * self.box.height) if is_upright else self.box.grid(2, 1, 56)
        ems = [_BADGE, *(_SIGN + _FACTOR + width(name, 1, "math") for name in stage.words.weights), _RELATION]
        size = min(54, halves[0].height / 4.6, halves[0].width / sum(ems))
        picture = Picture()
        for order, half in enumerate(halves):
            rows = []
            for rest in Box.around(half.centre, sum(ems) * size, 4.5 * size).grid(1, 3, 0):
                edges = [rest.left + size * sum(ems[:column]) for column in range(len(ems) + 1)]
                rows.append([rest._replace(left=left, right=right) for left, right in pairwise(edges)])
            for place in (0, 1):
                picture += self._row(stage, state, order, place, rows[place], size)
            picture += self._total(stage, order, rows, size)
        if self.clashed and is_upright and halves[0].height > 6 * size:
            picture += self._doubled(stage, state, size)
        return picture

    def _doubled(self, stage: Stage, state: State, size: float) -> Picture:
        """Twice the sum at the spot that both classes share. It comes from there to stand between the totals."""
        pair, theme = self.points[0], stage.theme
        names, values = stage.words.weights, factors(stage.facts, pair)
        terms = [(f"{stage.words.number(values[index] / 2)}·{names[index]}", theme.of_input(index)) for index in (0, 1)]
        last = f"+ {names[2]} )" if stage.trace.has_bias else ")"
        pieces = [("2·(", theme.text), terms[0], ("+", theme.text), terms[1], (last, theme.text)]
        spot = state.camera.at(between(stage.spot_of(pair[0]), stage.spot_of(pair[1]), 0.5))
        share = smooth(self.clashed, 0.35, 1)
        at, grown = between(spot, self.box.centre, share), size * (0.7 + 0.25 * share)
        return faded(in_a_row(pieces, at, grown, "doubled"), ramp(share, 0, 0.2))

    def _row(self, stage: Stage, state: State, order: int, place: int, cells: list[Box], size: float) -> Picture:
        index, letters = self.points[order][place], state.part(Lettered)
        share, colour = ramp(self.written - 2 * order - place), _ink(stage, index)
        start = letters.place(stage, state, index)
        x, y = between(start, (cells[0].left + 0.4 * size, cells[0].centre[1]), smooth(share, 0, 0.7))
        name = centred(dict(letters.names)[index], (x, y), colour, size, "name", role="term")
        values, role = factors(stage.facts, [index]), f"demand {index}"
        tidied = 1 if order or place else self.tidied
        row = [marker((x + size, y), 0.26 * size, stage.trace.dataset.labels[index], colour)]
        for column in range(3):
            row += _term(stage, values, column, cells[column + 1], size, role, tidied)
        row.append(_relation(stage, index, cells[4], size, role))
        picture = [*faded([name], ramp(share, 0.12, 0.25)), *faded(row, ramp(share, 0.65, 1))]
        for column in (0, 1) if tidied < 1 else ():
            # The second number has further to go, and leaves first, so that neither passes the other.
            flown, cell = ramp(self.filled, 0.3 - 0.3 * column, 1 - 0.3 * column), cells[column + 1]
            goal = cell.left + (_SIGN + 0.4 * _FACTOR) * size, cell.centre[1]
            at, ink = _from_below(state.camera.at(stage.spot_of(index)), goal, flown), stage.theme.of_input(column)
            number = centred(stage.words.number(values[column].copy_abs()), at, ink, size, "math", role="term")
            dot = centred("·", (cell.left + (_SIGN + 0.87 * _FACTOR) * size, goal[1]), ink, size, "math")
            # Until its number lands, a blank stands in, or the row would be another point's.
            blank = rounded(Box.around(goal, 0.5 * size, 0.8 * size), ink, 4, ramp(flown, 0.95, 0.8), 2)
            picture += faded(
                [blank, dot, *faded([number], ramp(flown, 0, 0.1))], ramp(share, 0.65) * ramp(tidied, 0.6, 0)
            )
        return picture

    def _total(self, stage: Stage, order: int, rows: list[list[Box]], size: float) -> Picture:
        """Each column lights up in turn, and its total comes out under the rule."""
        pair, added, cells = self.points[order], ramp(self.added - order), rows[2]
        if not added:
            return []
        colour, values, role = _ink(stage, pair[0]), factors(stage.facts, pair), f"total {order}"
        whole, framed = cells[0]._replace(right=cells[4].right), ramp(self.clashed, 0, 0.3)
        picture = [stroke((whole.at(0, 0), whole.at(smooth(added, 0, 0.7), 0)), colour, 2.5)]
        for column, cell in enumerate(cells[1:]):
            share = ramp(added, 0.2 * column, 0.2 * column + 0.4)
            band = cell._replace(left=cell.left + 0.2 * size, top=rows[0][0].top, right=cell.right + 0.15 * size)
            picture += faded([rounded(band, colour, 10)], 0.2 * (1 - abs(2 * share - 1)))
            term = _term(stage, values, column, cell, size, role) if column < 3 else []
            relation_shape = _relation(stage, pair[0], cell, size, role)
            last = [relation_shape._replace(colour=mix(stage.theme.text, colour, framed))] * (column == 3)
            picture += faded(term + last, ramp(share, 0.3, 0.7))
        if self.clashed:
            first = next((column for column in (0, 1) if values[column]), 2)
            same = Box(
                cells[first + 1].left + 0.1 * size, whole.top + 0.16 * size, cells[4].right + 0.2 * size, whole.bottom
            )
            picture.append(rounded(same, colour, 10, framed, 3))
        return picture


def _from_below(start: XY, goal: XY, share: float) -> XY:
    """Across first and then up, so as to keep off the row."""
    x, y = between(start, goal, smooth(share, 0, 0.7))[0], between(start, goal, smooth(share))[1]
    return x, y + 90 * sin(pi * share)


def _term(
    stage: Stage, values: Sequence[Decimal], column: int, cell: Box, size: float, role: str, tidied: float = 1
) -> Picture:
    """Until it is `tidied`, a term of 0 is written too, and every term after the first has its sign."""
    value, baseline, theme = values[column], cell.centre[1] + 0.3 * size, stage.theme
    kept = 1 if value else 1 - tidied
    factor = stage.words.number(value.copy_abs()) if value.copy_abs() > 1 else ""
    text, ink = factor + stage.words.weights[column], theme.of_input(column)
    if column == 2 and not value:
        # With no bias its column is empty, unless nothing else is left.
        return [write("0", (cell.right, baseline), ink, size, "math", RIGHT, role=role)] * (not any(values))
    middle = cell.left + (0.55 * _SIGN + 0.4 * _FACTOR * tidied * (not factor)) * size
    sign = write("−" if value < 0 else "+", (middle, baseline), theme.text, size, "math", CENTRE, role=role)
    signed = 1 if value < 0 or any(values[:column]) else (1 - tidied) * bool(column)
    body = write(text, (cell.right, baseline), ink, size, "math", RIGHT, role=role)
    return faded([*faded([sign], signed), body], kept)


def _relation(stage: Stage, index: int, cell: Box, size: float, role: str) -> Shape:
    at = cell.right, cell.centre[1] + 0.3 * size
    return write(f"{relation(stage.facts, index)} 0", at, stage.theme.text, size, "prose", RIGHT, role=role)

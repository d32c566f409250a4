"""The step's card: it works out the sum of the point in focus, or else says what is going on."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from typing import Literal, NamedTuple

from perceptron.drawing.layout import SMALLEST_TYPE, Box
from perceptron.drawing.shapes import (
    XY,
    Picture,
    Shape,
    bowed,
    dashed,
    faded,
    marker,
    polygon,
    ramp,
    rounded,
    staggered,
)
from perceptron.drawing.text import RIGHT, width, write
from perceptron.stage.parts.floor import ticks_above
from perceptron.stage.parts.tally import counts_so_far, place_names
from perceptron.stage.parts.weights_card import WeightsCard
from perceptron.stage.stage import Stage
from perceptron.stage.state import GRID, WORDS, Part, Place, State
from perceptron.story.figures import Sum, equals
from perceptron.trace.judge import Verdict
from perceptron.trace.neuron import Weights

_SIZE = 36


class Piece(NamedTuple):
    """A part of a formula. A weight or an input has the index of its term."""

    text: str
    kind: Literal["sign", "weight", "input"] = "sign"
    term: int = 2


@dataclass(frozen=True, kw_only=True)
class SumCard(Part):
    """As `worked` goes to 1, the numbers fly in from the axes and the weights, and then the answer comes."""

    layer = WORDS
    box: Box
    worked: float = 1
    showing: Literal["sum", "flip", "fast"] = "sum"

    def draw(self, stage: Stage, state: State) -> Picture:
        picture = [rounded(self.box, stage.theme.card)]
        if self.showing != "sum":
            return [*picture, *self._heading(stage, state), *_notice(self, stage, state.place)]
        if state.focus is None:
            return [*picture, *self._heading(stage, state), *_rule(self, stage)]
        data = stage.trace.dataset
        total, verdict = _judged(stage, state.facing, state.focus)
        pairs = [stage.facts.pair(data.points[state.focus])]
        if stage.trace.scaling:
            inputs = stage.trace.judge.points[state.focus]
            pairs.insert(0, f"{pairs[0]} → z {equals(total.inputs, inputs)} {stage.words.pair(total.inputs)}")
        picture += self._heading(stage, state, *pairs)
        picture += self._classes(stage, data.labels[state.focus], verdict)
        return picture + self._arithmetic(stage, state, total, verdict)

    def _heading(self, stage: Stage, state: State, *pairs: str) -> Picture:
        """The place in the run and the point, each in the fullest form that leaves room for the other."""
        theme, row = stage.theme, self.rows()[0]
        for pair, step in product([*pairs, ""], place_names(stage, state.place) or [""]):
            room = row.width - width(step, 30) - 16
            if width(pair, style="math") <= room:
                break
        return [
            write(step, _start(row), theme.muted, 30, role="step"),
            write(pair, (row.right, _start(row)[1]), theme.text, 30, "math", RIGHT, room, role="pair"),
        ]

    def rows(self) -> list[Box]:
        """The heading, the arithmetic's one or two rows, and the rows of the answer and the true class."""
        return self.box.inset(20, 9).grid(1, 4 if self.box.width > 700 else 5, 0)

    def _arithmetic(self, stage: Stage, state: State, total: Sum, verdict: Verdict) -> Picture:
        # A loop's floats may make a 0 of what is not quite one.
        outcome = "≈ 0" if verdict.on_line and total.total else total.outcome(stage.words)
        rows = self.rows()[1:-2]
        set_out = _set_out(_numbers(stage, total), outcome, rows) or _set_out(_letters(stage), outcome, rows)
        if not set_out:
            return []
        size, placed = set_out
        picture, flying = Picture(), [piece for piece, _ in placed if piece.kind != "sign"]
        for piece, at in placed[:-1]:
            opacity = ramp(self.worked, 0.3, 0.55)
            if piece.kind != "sign" and self.worked < 1:
                share = staggered(ramp(self.worked, 0, 0.62), flying.index(piece), len(flying), 0.6)
                way = bowed(_origin(stage, state, piece, at), at, share, 0.08)
                at, opacity = stage.layout.content.inset(0, 30).nearest(way), ramp(share, 0, 0.1)
            picture += faded([_written(stage, piece, at, size, "term")], opacity)
        return picture + faded([_written(stage, *placed[-1], size, "sum")], ramp(self.worked, 0.62, 0.72))

    def _classes(self, stage: Stage, label: int, verdict: Verdict) -> Picture:
        words, theme, (upper, lower) = stage.words, stage.theme, self.rows()[-2:]
        word = words("card.right" if verdict.right else "card.wrong")
        headings = words("card.answer"), words("card.true_class")
        indent = max(width(heading, 30) for heading in headings) + 18
        badge = Box(upper.right - width(word, 30, "bold") - 28, upper.bottom - 23, upper.right, upper.bottom + 23)
        answer = _class_row(stage, upper._replace(right=badge.left - 8), headings[0], indent, verdict.answer, "answer")
        truth = _class_row(stage, lower._replace(right=badge.left - 8), headings[1], indent, label, "true class")
        ink, paper = (theme.text, theme.track) if verdict.right else (theme.card, theme.text)
        at = badge.left + 14, badge.centre[1] + 9
        stamp = [rounded(badge, paper, 10), write(word, at, ink, 30, "bold", role="verdict")]
        return [*truth, *faded(answer, ramp(self.worked, 0.74, 0.84)), *faded(stamp, ramp(self.worked, 0.9, 1))]


@lru_cache(maxsize=4)
def _judged(stage: Stage, weights: Weights, index: int) -> tuple[Sum, Verdict]:
    return stage.facts.sum(weights, stage.trace.dataset.points[index]), stage.trace.judge.verdict(weights, index)


def _start(row: Box) -> XY:
    return row.left, row.centre[1] + 10


def _written(stage: Stage, piece: Piece, at: XY, size: float, role: str) -> Shape:
    return write(piece.text, at, stage.theme.of_input(piece.term), size, "math", role=role)


def _numbers(stage: Stage, total: Sum) -> list[list[Piece]]:
    number, terms = stage.words.number, []
    for index, weight in enumerate(total.weights[: 2 + stage.trace.has_bias]):
        term = [Piece(number(weight), "weight", index)]
        if index:
            term = [Piece(" − " if weight < 0 else " + "), Piece(number(weight.copy_abs()), "weight", index)]
        if index < 2:
            term += [Piece("·"), Piece(stage.words.factor(total.inputs[index]), "input", index)]
        terms.append(term)
    return terms


def _letters(stage: Stage) -> list[list[Piece]]:
    (x, y), (w0, w1, w2) = stage.facts.variables, stage.words.weights
    terms = [[Piece(f"{w0}·{x}", term=0)], [Piece(" + "), Piece(f"{w1}·{y}", term=1)], [Piece(f" + {w2}")]]
    return terms[: 2 + stage.trace.has_bias]


def _set_out(terms: list[list[Piece]], outcome: str, rows: list[Box]) -> tuple[float, list[tuple[Piece, XY]]] | None:
    """The largest type in which the terms and then the outcome fit the rows, and each piece's place."""
    last = Piece(f" {outcome}")
    for kept in range(len(terms), 0, -1):
        lines = [[piece for term in some for piece in term] for some in (terms[:kept], [*terms[kept:], [last]])]
        if len(rows) == 1:
            lines = [lines[0] + lines[1]]
        longest = max(sum(width(piece.text, 1, "math") for piece in line) for line in lines)
        if (size := min(_SIZE, rows[0].width / longest)) >= SMALLEST_TYPE:
            return size, [one for line, row in zip(lines, rows, strict=True) for one in _along(line, row, size)]
    return None


def _along(line: list[Piece], row: Box, size: float) -> list[tuple[Piece, XY]]:
    (x, y), placed = _start(row), []
    for piece in line:
        placed.append((piece, (x, y)))
        x += width(piece.text, size, "math")
    return placed


def _origin(stage: Stage, state: State, piece: Piece, goal: XY) -> XY:
    """Where a number was last seen. A standardised input is nowhere else on screen."""
    if piece.kind == "weight":
        card = state.find(WeightsCard)
        return card.number_place(stage, piece.term) if card else goal
    if stage.trace.scaling or state.focus is None:
        return goal
    x, y = state.camera.frame.nearest(_feet(stage, state, state.focus)[piece.term])
    return x, min(y, stage.layout.lowest_words - 60)


def _feet(stage: Stage, state: State, index: int) -> tuple[XY, XY]:
    """Where a point's two numbers are read off the axes."""
    (x, y), frame = state.camera.at(stage.spot_of(index)), state.camera.frame
    return (x, frame.top if ticks_above(stage, state.camera) else frame.bottom), (frame.left, y)


def _class_row(stage: Stage, row: Box, heading: str, indent: float, label: int | None, role: str) -> Picture:
    theme, (x, y) = stage.theme, _start(row)
    picture, x = [write(heading, (x, y), theme.muted, 30)], x + indent
    if label is None:
        return [*picture, write(stage.words("card.no_answer"), (x, y), theme.text, 32, room=row.right - x, role=role)]
    colour, name = theme.of_class(label), stage.facts.classes[label > 0]
    picture.append(marker((x + 11, y - 9), 10, label, colour, role=f"{role} marker"))
    return [*picture, write(name, (x + 32, y), colour, 32, "name", room=row.right - x - 32, role=role)]


@lru_cache(maxsize=4)
def _rule(card: SumCard, stage: Stage) -> Picture:
    """How the neuron answers, for when no point is in focus."""
    rows, word = card.rows(), stage.words("card.sum")
    above, below = {"positive": ("≥", "<"), "negative": (">", "≤")}.get(stage.trace.zero, (">", "<"))
    middle = rows[1]._replace(bottom=rows[-3].bottom)
    picture = [write(f"{word} =", _start(middle), stage.theme.muted, 32)]
    letters = [piece for term in _letters(stage) for piece in term]
    middle = middle._replace(left=middle.left + width(f"{word} =", 32) + 12)
    size = max(SMALLEST_TYPE, min(40, middle.width / sum(width(piece.text, 1, "math") for piece in letters)))
    picture += [_written(stage, piece, at, size, "formula") for piece, at in _along(letters, middle, size)]
    for row, sign, label in ((rows[-2], above, 1), (rows[-1], below, -1)):
        picture += _class_row(stage, row, f"{word} {sign} 0", width(f"{word} > 0", 30) + 24, label, f"rule {sign}")
    return picture


@lru_cache(maxsize=4)
def _notice(card: SumCard, stage: Stage, place: Place | None) -> Picture:
    theme, body = stage.theme, card.box.inset(20, 0)
    x, y = body.left, body.centre[1] + 16
    if card.showing == "flip":
        note = write(stage.words("card.flip_note"), (x, y + 58), theme.flip, 34, room=body.width)
        return [write("w → −w", (x, y), theme.flip, 64, "math", role="notice"), note]
    arrows = [polygon(((left, y - 36), (left + 32, y - 13), (left, y + 10)), theme.text) for left in (x + 2, x + 34)]
    counts = write(
        " · ".join(counts_so_far(stage, place)), (x, y + 58), theme.muted, 34, room=body.width, role="counts"
    )
    return [*arrows, write(stage.words("card.fast"), (x + 86, y), theme.text, 44, role="notice"), counts]


@dataclass(frozen=True, kw_only=True)
class Guides(Part):
    """Dashes from the point in focus to its two numbers on the axes, in their colours."""

    layer = GRID

    def draw(self, stage: Stage, state: State) -> Picture:
        if state.focus is None:
            return []
        at = state.camera.at(stage.spot_of(state.focus))
        if state.camera.frame.depth_of(at) < 0:
            return []
        feet = enumerate(_feet(stage, state, state.focus))
        return [dashed(foot, at, stage.theme.of_input(index), 2, 0.6, role="guide") for index, foot in feet]

"""Other seeds end on other lines. Together, all correct lines cover one exact region."""

from math import ceil, sqrt

import numpy as np

from perceptron.drawing.layout import Box
from perceptron.drawing.scene import StoryScene
from perceptron.drawing.shapes import CIRCLE, Picture, Shape, faded, rectangle, rounded, smooth, stamped, straight
from perceptron.drawing.stage import Stage
from perceptron.drawing.text import RIGHT, fitting, width, write
from perceptron.drawing.theme import mix
from perceptron.learning.series import Outcome
from perceptron.story.chapters.many_lines import FEW, Runs
from perceptron.story.figures import line_equation
from perceptron.story.geometry import segment
from perceptron.story.timeline import Move

_BATCHES, _REGION = 10, 0.3


class ManyLines(StoryScene):
    chapters = ("many-lines",)


def picture(stage: Stage, move: Move[Runs], progress: float) -> Picture:
    kind, runs, plane, theme = move.kind, move.facts, stage.plane, stage.theme
    fresh = len(runs.outcomes) - runs.known
    batches = min(fresh, _BATCHES)
    edges = [0, *(runs.known + fresh * batch // max(1, batches) for batch in range(batches + 1))]
    shares = [1.0, *(smooth(progress * batches, batch, batch + 0.6) for batch in range(batches))]
    opacity = 0.8 if len(runs.outcomes) <= FEW else min(0.4, 3.5 / sqrt(len(runs.outcomes)))
    picture = list(plane.empty)
    if kind == "region":
        sides = [
            plane.area(corners, theme.of_side(label)) for label, corners in zip((-1, 1), runs.certain, strict=True)
        ]
        picture = [rectangle(plane.box, mix(theme.card, theme.line, _REGION)), *sides, *plane.axes.grid]
        opacity /= 3
    for first, last, share in zip(edges, edges[1:], shares, strict=False):
        picture += faded(stage.part(_lines, runs.outcomes[first:last]), share * opacity)
    picture += [*plane.points.markers, *stage.surround(marks=False)]
    shown = runs.outcomes[: edges[sum(share > 0 for share in shares)]]
    if not (panel := stage.layout.panel):
        return picture + stage.headline(stage.words("label.runs", runs=len(shown)), theme.text, "prose")
    head, body = panel.whole.inset(22, 12).cut_top(56, 6)
    picture += [
        rounded(panel.whole, theme.card),
        write(stage.words("label.runs", runs=len(shown)), (head.left, head.bottom - 14), theme.text, 40),
    ]
    if len(runs.outcomes) <= FEW and kind == "lines":
        return picture + _listed(stage, body, shown)
    body, foot = body.cut_top(body.height - 48)
    return [*picture, *_lattice(stage, body, shown, len(runs.outcomes)), *_key(stage, foot, shown, kind)]


def _lines(stage: Stage, outcomes: tuple[Outcome, ...]) -> Picture:
    """The correct ones among these runs' lines."""
    found = (segment(stage.brief.view.line(one.result.weights)) for one in outcomes if not one.result.q)
    ends = [tuple(map(stage.plane.at, pair)) for pair in found if pair]
    return [Shape(straight(np.array([pair])), stage.theme.line, width=2.5) for pair in ends]


def _listed(stage: Stage, box: Box, outcomes: tuple[Outcome, ...]) -> Picture:
    words, theme, picture = stage.words, stage.theme, Picture()
    for number, (one, row) in enumerate(zip(outcomes, box.grid(1, FEW, 0), strict=False), 1):
        name, y = words("label.run", number=number), row.centre[1] + 10
        room = row.width - width(name) - 24
        picture.append(write(name, (row.left, y), theme.muted))
        if one.result.q:
            picture.append(
                write(words("label.unsolved", q=one.result.q), (row.right, y), theme.muted, align=RIGHT, room=room)
            )
        else:
            equation = fitting([line_equation(one.result.weights, stage.brief.view, words), "Q = 0"], room)
            picture.append(write(equation, (row.right, y), theme.line, 30, "math", RIGHT, room))
    return picture


def _lattice(stage: Stage, box: Box, outcomes: tuple[Outcome, ...], count: int) -> Picture:
    """A disc for each run that reached Q = 0, and a ring for each that did not."""
    columns = 10 * ceil(sqrt(count * box.width / box.height) / 10 - 0.3) or count
    cells = box.inset(0, 6).grid(columns, ceil(count / columns), 0)
    radius = min(16, 0.32 * min(cells[0].width, cells[0].height))
    solved, unsolved = (
        [cell.centre for cell, one in zip(cells, outcomes, strict=False) if bool(one.result.q) == failed]
        for failed in (False, True)
    )
    return [
        Shape(stamped(CIRCLE, solved, radius), stage.theme.line),
        Shape(stamped(CIRCLE, unsolved, radius * 0.9), stage.theme.muted, width=2),
    ]


def _key(stage: Stage, box: Box, outcomes: tuple[Outcome, ...], kind: str) -> Picture:
    theme, (x, y) = stage.theme, box.at(0, 0.5)
    if kind == "region":
        swatch = rectangle(Box(x, y - 13, x + 30, y + 13), mix(theme.card, theme.line, _REGION))
        return [swatch, write(stage.words("label.region"), (x + 44, y + 10), theme.text, 32, room=box.width - 44)]
    text = stage.words("label.reached", good=sum(not one.result.q for one in outcomes), runs=len(outcomes))
    return [Shape(CIRCLE * 12 + (x + 15, y), theme.line), write(text, (x + 44, y + 10), theme.text, 32)]

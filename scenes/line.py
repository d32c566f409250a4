"""The neuron's answers split the plane along a line. Each weight moves it, and Q counts its mistakes."""

from math import sin, tau

import numpy as np

from perceptron.drawing.plane import Pose
from perceptron.drawing.scene import StoryScene
from perceptron.drawing.shapes import CIRCLE, TRIANGLE, Picture, Shape, between, disc, faded, smooth, stamped, stroke
from perceptron.drawing.stage import Stage
from perceptron.drawing.tally import tally
from perceptron.story import geometry
from perceptron.story.chapters.line import Sway, pivot
from perceptron.story.figures import zero_equation
from perceptron.story.timeline import Move

_PITCH = 36


class Line(StoryScene):
    chapters = ("line",)


def picture(stage: Stage, move: Move[Sway], progress: float) -> Picture:
    kind, sway, plane, theme = move.kind, move.facts, stage.plane, stage.theme
    weights, home = sway.at(sin(tau * smooth(progress))), stage.pose(sway.weights)
    picture = [*stage.surround(marks=kind == "count"), *_cards(stage, move, progress)]
    if kind in ("ask", "zero"):
        columns = stage.part(_answers, home.line)
        asked = len(columns) + 3 if kind == "zero" else progress * (len(columns) + 3)
        marks = [
            shape for order, column in enumerate(columns) for shape in faded(column, smooth(asked, order, order + 3))
        ]
        picture += [*plane.empty, *faded(plane.points.markers, 0.25), *marks]
        if kind == "zero" and progress and (ends := geometry.segment(home.line)):
            start, end = map(plane.at, ends)
            picture.append(stroke((start, between(start, end, smooth(progress))), theme.line, 5))
        return picture
    if kind == "sway":
        picture += plane.glide(Pose(stage.brief.line(weights), None), home.line, home.line)
        spot = pivot(stage.brief, sway)
        return picture + ([disc(plane.at(spot), 11, theme.update, width=4)] if spot else [])
    if kind == "sides" or home.wrong is None:
        return picture + plane.still(Pose(home.line, None))
    # Counted in at most ten strokes, so that the number can be read as it grows.
    strokes = min(10, q := int(home.wrong.sum()))
    counted = round(q * int(progress * strokes) / max(1, strokes))
    marked = home.wrong & (np.cumsum(home.wrong) <= counted)
    return [*picture, *plane.still(Pose(home.line, marked)), *tally(stage, counted, theme.text, counting=counted < q)]


def _answers(stage: Stage, line: geometry.Line) -> list[Picture]:
    """A lattice of small markers, a column at a time."""
    box, columns = stage.plane.box, []
    across, up = (
        (np.arange(count) + 0.5) / count * 2 - 1 for count in (round(box.width / _PITCH), round(box.height / _PITCH))
    )
    for u in across:
        centres, positive = np.array([stage.plane.at((u, v)) for v in up]), line[0] * u + line[1] * up + line[2] >= 0
        kinds = (CIRCLE, positive, stage.theme.positive), (TRIANGLE, ~positive, stage.theme.negative)
        columns.append(Picture(Shape(stamped(form, centres[chosen], 5), colour) for form, chosen, colour in kinds))
    return columns


def _cards(stage: Stage, move: Move[Sway], progress: float) -> Picture:
    kind, sway, words, theme = move.kind, move.facts, stage.words, stage.theme
    weights = sway.at(sin(tau * smooth(progress)))
    if not stage.cards:
        return (
            stage.headline(f"{words.weights[sway.index]} {stage.about(weights[sway.index])}", theme.update)
            if kind == "sway"
            else []
        )
    picture = stage.cards.weights.show(
        weights, [sway.index] if kind == "sway" else [], theme.update, aside="" if kind == "ask" else None
    )
    if kind in ("ask", "sides"):
        return picture + stage.cards.sum.rule()
    formulas = (
        (f"{stage.brief.formula} = 0", theme.text),
        (zero_equation(weights, stage.brief.variables, words), theme.line),
    )
    return picture + stage.cards.sum.lines(words("label.on_the_line"), *formulas)

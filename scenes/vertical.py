"""As w1 goes to 0, k and b blow up while the line turns upright."""

from math import pi

import numpy as np

from perceptron.drawing.layout import Box
from perceptron.drawing.plane import Pose
from perceptron.drawing.scene import StoryScene
from perceptron.drawing.shapes import XY, Picture, Shape, arrow, arrowhead, dashed, disc, rounded, smooth, straight
from perceptron.drawing.stage import Cards, Stage
from perceptron.drawing.text import RIGHT, write
from perceptron.drawing.weights_card import WeightsCard
from perceptron.story.chapters.vertical import Upright
from perceptron.story.figures import line_equation
from perceptron.story.remarks import moved_weights
from perceptron.story.timeline import Move
from perceptron.trace.neuron import Weights, slope_form

# The graph has room for this many times the slanted line's k.
_REACH = 7


class Vertical(StoryScene):
    chapters = ("vertical",)


def picture(stage: Stage, move: Move[Upright], progress: float) -> Picture:
    facts, view, plane = move.facts, stage.brief.view, stage.plane
    # Slow near 0, where k and b do all their growing.
    lean = {"slanted": 1, "shrink": (1 - smooth(progress)) ** 1.5, "upright": 0, "beyond": -(smooth(progress) ** 1.5)}
    weights = facts.at(lean[move.kind])
    line = view.line(weights)
    picture = plane.glide(Pose(line, None), view.line(facts.vertical), view.line(facts.slanted))
    picture += stage.surround(marks=False)
    if move.kind == "upright":
        picture += plane.name_line(line, line_equation(weights, view, stage.words))
    if not (stage.cards and (panel := stage.layout.panel)):
        k = f"k {stage.about(slope_form(weights)[0])}" if weights[1] else f"{stage.words.weights[1]} = 0"
        return picture + stage.headline(k, stage.theme.update)
    moving = moved_weights(facts.slanted, facts.vertical)
    picture += stage.part(_weights_card, facts, panel.weights).show(weights, moving, stage.theme.update)
    return [*picture, *_formulas(stage, stage.cards, weights), *_graph(stage, panel.chart, facts, lean[move.kind])]


def _weights_card(stage: Stage, facts: Upright, box: Box) -> WeightsCard:
    return WeightsCard(stage.brief, stage.theme, box, [facts.at(1), facts.at(-1)], raw=True)


def _formulas(stage: Stage, cards: Cards, weights: Weights) -> Picture:
    words, theme, (w0, w1, w2) = stage.words, stage.theme, stage.words.weights
    k, b = map(stage.about, slope_form(weights))
    if not weights[1]:
        formulas = (f"{w0}·x + {w2} = 0", theme.text), (f"x = −{w2} / {w0} {b}", theme.line)
        return cards.sum.lines(words("label.undefined"), *formulas)
    return cards.sum.lines("y = kx + b", (f"k = −{w0} / {w1} {k}", theme.text), (f"b = −{w2} / {w1} {b}", theme.text))


def _graph(stage: Stage, box: Box, facts: Upright, lean: float) -> Picture:
    """k against w1: a hyperbola, up which the dot runs out of sight."""
    theme, area = stage.theme, box.inset(30, 16)
    # Which way w1 and k point for the slanted line.
    across, up = (1 if value > 0 else -1 for value in (facts.slanted[1], slope_form(facts.slanted)[0]))

    def at(share: float) -> XY:
        return area.at(0.5 + 0.42 * across * share, 0.5 - 0.5 * up / (_REACH * share))

    shares = np.geomspace(1 / _REACH, 1.1, 20)
    branches = straight(np.array([[at(side * share) for share in shares] for side in (1, -1)]))
    picture: Picture = [
        rounded(box, theme.card),
        *arrow(area.at(0, 0.5), 0, area.width, theme.track, 3),
        dashed(area.at(0.5, 0), area.at(0.5, 1), theme.muted, 2),
        Shape(branches, theme.text, width=3),
        write(
            stage.words.weights[1],
            (area.right, area.centre[1] + (36 if across == up else -20)),
            theme.muted,
            30,
            "math",
            RIGHT,
        ),
        write("k", (area.centre[0] - across * up * 22 - 8, area.top + 22), theme.muted, 30, "math"),
    ]
    if abs(lean) >= 1 / _REACH:
        return [*picture, disc(at(lean), 9, theme.update)]
    if not facts.at(lean)[1]:
        return picture
    rising = up * lean > 0
    return [
        *picture,
        arrowhead(
            (at(lean)[0], area.top - 10 if rising else area.bottom + 10),
            -pi / 2 if rising else pi / 2,
            24,
            theme.update,
        ),
    ]

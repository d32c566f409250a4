"""New points drop in and take a class."""

from perceptron.data.dataset import Point
from perceptron.drawing.plane import Pose
from perceptron.drawing.scene import StoryScene
from perceptron.drawing.shapes import Picture, between, disc, marker
from perceptron.drawing.stage import Stage
from perceptron.drawing.table_card import TableCard
from perceptron.story.chapters.classify import Arrival
from perceptron.story.timeline import Move
from perceptron.trace.neuron import answer

_RADIUS = 12


class Classify(StoryScene):
    chapters = ("classify",)


def picture(stage: Stage, move: Move[Arrival], progress: float) -> Picture:
    kind, facts, plane, brief = move.kind, move.facts, stage.plane, stage.brief
    known = facts.settled + (facts.arriving if kind == "answer" else 0)
    points = facts.points[: facts.settled + facts.arriving]
    labels = [answer(stage.trace.result.weights, point) * (order < known) for order, point in enumerate(points)]
    picture = [*plane.still(Pose(brief.line(brief.best), None)), *stage.surround(marks=False)]
    for order, (point, label) in enumerate(zip(points, labels, strict=True)):
        picture += _newcomer(stage, point, label, progress if kind == "drop" and order >= facts.settled else 1)
    followed = facts.arriving == 1 and kind != "drop"
    if followed:
        picture += stage.pointed_out(points[-1], brief.line(brief.best))
    if not (stage.cards and (panel := stage.layout.panel)):
        return picture
    picture += stage.cards.weights.show(brief.best)
    if followed:
        picture += stage.cards.sum.worked(points[-1], 0, brief.sum(brief.best, points[-1]), answered=kind == "answer")
    else:
        picture += stage.cards.sum.rule()
    table = stage.part(TableCard, panel.chart, len(facts.points))
    latest = list(zip(points, labels, strict=True))[-table.room :]
    return [*picture, *table.frame, *(shape for row, entry in enumerate(latest) for shape in table.row(row, *entry))]


def _newcomer(stage: Stage, point: Point, label: int, fallen: float) -> Picture:
    """A diamond until it has a class. A thin ring then tells it from the points that were trained on."""
    plane, theme = stage.plane, stage.theme
    goal = plane.at(stage.brief.view.spot(point))
    at, radius = (
        between((goal[0], max(goal[1] - 70, plane.box.top + 18)), goal, 1 - (1 - fallen) ** 3),
        _RADIUS * plane.scale**0.7,
    )
    if not label:
        return [marker(at, radius * min(1, 0.01 + 2 * fallen), 0, theme.text)]
    return [
        disc(at, 1.75 * radius, theme.background, 0.7),
        disc(at, 1.75 * radius, theme.text, width=2.5),
        marker(at, radius, label, theme.of_class(label)),
    ]

"""The way from the start to the result, and the neuron that it left."""

from perceptron.drawing.diagram import Diagram
from perceptron.drawing.scene import StoryScene
from perceptron.drawing.shapes import Picture, polygon, smooth, stroke
from perceptron.drawing.stage import Stage
from perceptron.learning.separability import hulls
from perceptron.story.chapters.summary import Journey
from perceptron.story.figures import line_equation
from perceptron.story.timeline import Move


class Summary(StoryScene):
    chapters = ("summary",)


def picture(stage: Stage, move: Move[Journey], progress: float) -> Picture:
    if move.kind == "journey":
        return _journey(stage, move.facts.steps, progress)
    brief, result = stage.brief, stage.trace.result
    plane, pose = stage.plane, stage.pose(brief.best)
    if move.kind == "overlap":
        picture = [*plane.empty, *stage.part(_outlines), *plane.points.markers, *stage.surround(marks=False)]
    else:
        equation = plane.name_line(pose.line, line_equation(result.weights, brief.view, stage.words))
        picture = [*plane.still(pose), *stage.surround(), *equation]
    if not stage.cards:
        return picture + stage.big_q(result.q)
    diagram, theme = stage.part(Diagram), stage.theme
    picture += [*diagram.card(), *diagram.onward(), *diagram.step_function(), *diagram.both_answers()]
    for name, at in zip((*brief.variables, "1"), diagram.inputs, strict=True):
        picture += diagram.plate([name], at, theme.text)
    picture += diagram.weight_plates(brief.best, theme.update if move.kind == "weights" else theme.text)
    return [*picture, *diagram.sum_plate("", theme.text), *stage.status(f"Q = {result.q}")]


def _outlines(stage: Stage) -> Picture:
    """A rubber band around each class."""
    picture = Picture()
    for label, corners in zip((-1, 1), hulls(stage.trace.dataset), strict=True):
        outline, colour = (
            tuple(stage.plane.at(stage.brief.view.spot(point)) for point in corners),
            stage.theme.of_class(label),
        )
        picture += [polygon(outline, colour, 0.15), stroke((*outline, outline[0]), colour, 4)]
    return picture


def _journey(stage: Stage, steps: tuple[int, ...], progress: float) -> Picture:
    """Each line on the way stays behind as a ghost."""
    trace, plane, place = stage.trace, stage.plane, progress * (len(steps) - 1)
    poses = [stage.pose(trace.state(step).weights) for step in steps]
    leg, step = min(int(place), len(steps) - 2), steps[int(place)]
    picture = [*plane.turn(poses[leg], poses[leg + 1], smooth(place - leg), ghost=False), *stage.surround()]
    picture += [shape for pose in poses[: leg + 1] for shape in plane.ghost(pose.line, 0.3)]
    picture += stage.step_status(step, len(trace.steps))
    if not (cards := stage.cards):
        return picture + stage.big_q(trace.state(step).q)
    chart = cards.chart.show(len(trace.steps), True, trace.state(step).q, stage.theme.text, step)
    return [*picture, *cards.weights.show(trace.state(step).weights), *cards.sum.rule(), *chart]

"""The recorded run: ring a point, work out its sum, give the verdict, light a weight, turn the line, count Q."""

from perceptron.drawing.replay import BEFORE_UPDATE, FLIPPING, eased, on_plane, q_colour, run_status, sampled, shown
from perceptron.drawing.scene import StoryScene
from perceptron.drawing.shapes import Picture
from perceptron.drawing.stage import Cards, Stage
from perceptron.story.pacing import Moment
from perceptron.story.timeline import Move
from perceptron.trace.neuron import answer


class Training(StoryScene):
    chapters = ("training",)


def picture(stage: Stage, move: Move[Moment], progress: float) -> Picture:
    kind, at, trace = move.kind, move.facts, stage.trace
    now, colour = shown(trace, kind, at, progress), q_colour(stage, kind, progress)
    plane = [
        *on_plane(stage, stage.plane, kind, at, progress),
        *sampled(stage, stage.plane, kind, at),
        *stage.surround(),
    ]
    looking_back, status = kind in ("return", "result"), run_status(stage, kind, at, now)
    if not (cards := stage.cards) or not stage.strip:
        return [*plane, *status, *stage.big_q(now.state.q, colour)]
    # A sample that changes nothing is over as soon as it is judged.
    done = kind == "verdict" and trace.state(at.step) == now.state
    reached = (at.origin if looking_back else at.step, True) if looking_back or done else (now.step, now.flipped)
    return [
        *plane,
        *status,
        *_weights(stage, cards, move, progress),
        *_working(stage, cards, move),
        *cards.chart.show(*reached, now.state.q, colour, now.step if looking_back else None),
        *stage.strip.show(*reached),
    ]


def _weights(stage: Stage, cards: Cards, move: Move[Moment], progress: float) -> Picture:
    kind, at, trace = move.kind, move.facts, stage.trace
    share = {"choose": 0, "negate": 0, "count": 1, "flipped": 1}.get(kind, eased(kind, progress))
    if kind in ("choose", "turn", "count"):
        return cards.weights.change(
            trace.state(at.step - 1).weights, trace.moment(at.step).weights, share, stage.theme.update
        )
    if kind in FLIPPING:
        return cards.weights.change(
            trace.moment(at.step).weights, trace.state(at.step).weights, share, stage.theme.flip, range(3)
        )
    now = shown(trace, kind, at, progress)
    # Between two states there is no equation that is true of the moving line.
    moving = kind in ("leap", "return") and move.motion and (kind == "leap" or progress < 1)
    return cards.weights.show(now.state.weights, aside=stage.words("label.as_of", step=now.step) if moving else None)


def _working(stage: Stage, cards: Cards, move: Move[Moment]) -> Picture:
    kind, at, trace = move.kind, move.facts, stage.trace
    if kind in FLIPPING:
        return cards.sum.flip(trace.moment(at.step).q, trace.state(at.step).q if kind == "flipped" else None)
    if kind == "leap":
        return cards.sum.fast_forward(at.origin + 1, at.step)
    if kind not in (*BEFORE_UPDATE, "count") or (index := trace.steps[at.step - 1].point) is None:
        return cards.sum.rule()
    point, weights, was = trace.dataset.points[index], trace.state(at.step - 1).weights, 0
    if kind == "count":
        weights, was = trace.moment(at.step).weights, answer(weights, trace.judge.points[index])
    total = stage.brief.sum(weights, point)
    return cards.sum.worked(point, trace.dataset.labels[index], total, answered=kind != "sample", was=was)

"""How the `loss` scene ends: where the descent stopped, and a line with fewer mistakes if there is one."""

from collections.abc import Iterator
from decimal import Decimal
from functools import partial

import numpy as np

from perceptron.learning.advice import least_loss_is_not_least_q
from perceptron.learning.margin import widest_band
from perceptron.stage.camera import Camera
from perceptron.stage.parts.band import Circled
from perceptron.stage.parts.boundary import Boundary, Sides
from perceptron.stage.parts.fitting import Fit, Probability
from perceptron.stage.parts.floor import Axes, Grid
from perceptron.stage.parts.neuron import Neuron
from perceptron.stage.parts.points import Marks, Points
from perceptron.stage.parts.raised import Formula
from perceptron.stage.parts.scores import Dearer, Rival, RivalMarks, Score, Scores, loss_of
from perceptron.stage.shots import THINK, Shot
from perceptron.stage.stage import Stage
from perceptron.stage.state import Place
from perceptron.stage.verbs import (
    after,
    at_once,
    change,
    hide,
    in_turn,
    move_camera,
    put,
    show,
    together,
)
from perceptron.story.geometry import height
from perceptron.storyboards.impasse import good_try
from perceptron.storyboards.lecturing import lecturer, stated
from perceptron.storyboards.lesson import shake_mistakes
from perceptron.storyboards.loss_run import blend, times
from perceptron.storyboards.loss_views import Views, look_down
from perceptron.trace.neuron import Weights

# In page units, how far apart the camera sets two lines that it compares.
_APART = 90


def ending(stage: Stage, views: Views, logistic: bool) -> Iterator[Shot]:
    say, trace, facts = lecturer(stage, "loss"), stage.trace, stage.facts
    last, settle = len(trace.steps), at_once(place=Place(len(trace.steps)))
    if trace.ending == "growing without end":
        yield Shot("loss.double", say("double"), blend(times(facts.result, Decimal(2)), 2.6), rest=0.8)
        settle = in_turn(blend(facts.result, 1), settle)

    score = Score(box=views.scores[0], weights=facts.result, colour=stage.theme.line)
    hand_back = in_turn(hide(Fit, seconds=0), put(Points(lifelike=True), Boundary()), show(Marks(), Axes(), score))
    down = look_down(views.turned, views.overhead, Probability() if logistic else Sides())
    said = say(trace.ending.replace(" ", "_"), steps=last, q=trace.result.q)
    yield Shot("loss.end", said, settle, together(hide(Formula, Scores, Neuron), down), hand_back, rest=1)

    if not least_loss_is_not_least_q(trace):
        return
    if rival := _rival(stage):
        yield from _against(stage, views, rival)
    leave = together(hide(Rival, Dearer), hide(Score, tag="rival"))
    yield Shot("loss.moral", say("moral"), leave, move_camera(views.overhead, 2.4), shake_mistakes(), rest=1)


def _against(stage: Stage, views: Views, rival: Weights) -> Iterator[Shot]:
    say, facts, colour = lecturer(stage, "loss"), stage.facts, stage.theme.flip
    mended = np.flatnonzero(facts.mistakes(facts.result) & ~facts.mistakes(rival)).tolist()
    index, camera = _closest_look(stage, views.overhead, mended, rival)
    ring = Circled(indices=(index,), colour=colour, closed=0)
    push = together(
        move_camera(camera, 2), change(Probability, 0.5, named=0), after(1.2, put(ring), change(Circled, closed=1))
    )
    swing = in_turn(put(Rival(weights=rival, swung=0), RivalMarks()), change(Rival, 1.8, swung=1))
    score = Score(box=views.scores[1], weights=rival, colour=colour, costed=0, tag="rival")
    said = say("rival" if facts.q(rival) else "rival_clean", q=facts.q(rival))
    # Ticks that were made for one end of so long a zoom would crowd on the way.
    yield Shot("loss.closer", say("closer"), hide(Axes, Grid), push)
    yield Shot("loss.rival", said, swing, show(score), think=THINK)

    said = say("higher", value=stated(stage, loss_of(stage.trace, rival)))
    answer = together(change(Score, tag="rival", costed=1), move_camera(views.overhead, 2.4), hide(Circled))
    discs = in_turn(put(Dearer(weights=rival, grown=0)), change(Dearer, 2, grown=1))
    yield Shot("loss.higher", said, answer, together(show(Axes(), Grid()), discs), rest=1)


def _closest_look(stage: Stage, camera: Camera, indices: list[int], rival: Weights) -> tuple[int, Camera]:
    """Of these points, the one that is clearest of both lines, and a camera that sets the lines apart there."""

    def distances(index: int) -> list[float]:
        lines = map(stage.facts.line, (stage.facts.result, rival))
        (across, up), spot = camera.scale, stage.spot_of(index)
        return [abs(height(line, spot)) / (float(np.hypot(line[0] / across, line[1] / up)) or 1) for line in lines]

    index = max(indices, key=lambda index: min(distances(index)))
    zoom = float(np.clip(_APART / (sum(distances(index)) or 1), 1.5, 30))
    return index, camera.pushed_in(stage.spot_of(index), zoom)


def _rival(stage: Stage) -> Weights | None:
    """Weights with fewer mistakes than the result, and a loss that is higher by enough to be seen."""
    trace, facts = stage.trace, stage.facts
    rivals = [trace.state(trace.best.step).weights]
    if trace.has_bias:
        rivals.append(facts.weights_of(good_try(stage)))
    if band := widest_band(trace.dataset, bias=trace.has_bias):
        rivals.append(facts.weights_of(facts.view.line(band.weights)))
    # Each line gets the steepness that suits it best, so that the line alone is to blame for its loss.
    factors = [Decimal(f"{factor:.3g}") for factor in np.geomspace(0.1, 1000, 120)]
    rivals = [min((times(line, factor) for factor in factors), key=partial(loss_of, trace)) for line in rivals]
    least = 1.01 * loss_of(trace, facts.result)
    fewer = [one for one in rivals if facts.q(one) < trace.result.q and loss_of(trace, one) > least]
    return min(fewer, key=lambda one: (facts.q(one), loss_of(trace, one)), default=None)

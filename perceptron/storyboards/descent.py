"""The lecture's training, for a run whose steps look at all the points at once."""

from collections.abc import Iterator
from math import isfinite

from perceptron.stage.parts.chart import Chart
from perceptron.stage.run_verbs import fast_forward, flip_of, updated
from perceptron.stage.shots import THINK, Budget, Shot, arrange
from perceptron.stage.stage import Stage
from perceptron.stage.verbs import hide, in_turn, move_camera, show
from perceptron.story.ending import ending
from perceptron.story.words import Phrase
from perceptron.storyboards.lecturing import lecturer, stated, tour
from perceptron.storyboards.lesson import shake_mistakes, whole_set
from perceptron.storyboards.rows import table_and_plot

_CHART_HEIGHT = 240


def shots(stage: Stage, budget: Budget) -> Iterator[Shot]:
    say, trace, last = lecturer(stage, "descent"), stage.trace, len(stage.trace.steps)
    box, camera = table_and_plot(stage, min(_CHART_HEIGHT, 0.42 * stage.places.plot.height))
    parts = whole_set(stage, steps=True)
    setting = arrange(*parts, camera=stage.home, weights=trace.start.weights, place=updated(trace, 0))
    charted = in_turn(flip_of(trace, 0), move_camera(camera), show(Chart(box=box)), shake_mistakes())
    yield Shot("training.start", say("start" if trace.is_gradient else "recorded"), charted, setting=setting)
    step = min(1, last)
    if step:
        rule = say("downhill", value=trace.settings.learning_rate) if trace.settings else say("first")
        yield Shot("training.first", [rule, *_loss(stage, 1)], fast_forward(0, 1, 2), shake_mistakes())
    clean = trace.best.step if not trace.best.q and trace.is_gradient else last
    is_asked = step <= clean < last
    if is_asked:
        falling = fast_forward(step, clean, 5 * budget.detail)
        yield Shot("training.ask", [say("fall", step=clean), say("ask")], falling, tour(stage), think=THINK)
        step = clean
    if last > step:
        said = [say("goes_on" if is_asked else "sweep"), *_loss(stage, last)]
        yield Shot("training.sweep", said, fast_forward(step, last, 8 * budget.detail))
    yield Shot("training.end", ending(stage.facts), hide(Chart), move_camera(stage.home, 1.8), shake_mistakes())


def _loss(stage: Stage, step: int) -> list[Phrase]:
    loss = stage.trace.loss(step)
    if loss is None or not isfinite(loss):
        return []
    return [lecturer(stage, "descent")("loss", value=stated(stage, loss))]

"""The lecture's training, for a run whose steps look at all the points at once."""

from collections.abc import Iterator

from perceptron.learning.advice import least_loss_is_not_least_q
from perceptron.stage.run_verbs import fast_forward, flip_of, updated
from perceptron.stage.shots import THINK, Budget, Shot, arrange
from perceptron.stage.stage import Stage
from perceptron.stage.verbs import Verb, in_turn
from perceptron.story.words import Phrase
from perceptron.storyboards.lecturing import lecturer, stated
from perceptron.storyboards.lesson import whole_set
from perceptron.storyboards.sign_flip import shake_mistakes


def shots(stage: Stage, budget: Budget) -> Iterator[Shot]:
    say, trace, last = lecturer(stage, "descent"), stage.trace, len(stage.trace.steps)
    parts = whole_set(stage, steps=True)
    setting = arrange(*parts, camera=stage.home, weights=trace.start.weights, place=updated(trace, 0))
    opening = say("start" if trace.is_gradient else "recorded")
    yield Shot("training.start", opening, flip_of(trace, 0), shake_mistakes(), setting=setting)
    step = min(1, last)
    if step:
        yield Shot("training.first", [say("first"), *_loss(stage, 1)], _forward(0, 1, 2))
    clean = trace.best.step if not trace.best.q and trace.is_gradient else 0
    if 0 < clean < last:
        if clean > step:
            yield Shot("training.fall", say("fall", step=clean), _forward(step, clean, 5 * budget.detail))
        yield Shot("training.ask", say("ask"), think=THINK)
        step = clean
    if last > step:
        said = [say("goes_on" if 0 < clean < last else "sweep"), *_loss(stage, last)]
        yield Shot("training.sweep", said, _forward(step, last, 8 * budget.detail))
    yield Shot("training.end", _ending(stage), shake_mistakes())


def _forward(after: int, last: int, seconds: float) -> Verb:
    return in_turn(fast_forward(after, last, seconds))


def _loss(stage: Stage, step: int) -> list[Phrase]:
    loss = stage.trace.loss(step)
    return [] if loss is None else [lecturer(stage, "descent")("loss", value=stated(stage, loss))]


def _ending(stage: Stage) -> list[Phrase]:
    say, trace = lecturer(stage, "descent"), stage.trace
    said = [say(trace.ending.replace(" ", "_") + "_end", steps=len(trace.steps), q=trace.result.q)]
    if least_loss_is_not_least_q(trace):
        said.append(say("not_least_q"))
    return said

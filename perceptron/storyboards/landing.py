"""The end of a run: the middle steps pass quickly, and the last one slowly."""

from collections.abc import Iterator
from itertools import pairwise
from math import hypot

import numpy as np

from perceptron.stage.parts.boundary import Boundary, Ghost, Sides
from perceptron.stage.parts.floor import Axes
from perceptron.stage.parts.points import FEW, Marks, Points, Ring
from perceptron.stage.parts.working import Total
from perceptron.stage.run_verbs import fast_forward, flip_of, go_to, sample, turn, update
from perceptron.stage.shots import Shot
from perceptron.stage.stage import Stage
from perceptron.stage.state import Place
from perceptron.stage.verbs import Verb, after, at_once, change, hide, in_turn, move_camera, show, together, wait
from perceptron.story.ending import ending
from perceptron.story.stops import within
from perceptron.story.words import Phrase
from perceptron.storyboards.lesson import close_ring, play_steps, shake_mistakes, speaker
from perceptron.trace.model import Trace

# On the page, a point this near to the line looks as if it touched it.
_NEAR = 30
_FEW_UPDATES = 4


def landing(stage: Stage, at: int, setting: Verb, seconds: float) -> Iterator[Shot]:
    """From the state after step `at`, to which `setting` leads. `seconds` is for the steps that pass quickly."""
    trace = stage.trace
    last = trace.result.step
    if trace.result.q or trace.is_gradient or not trace.settings or last <= at:
        return _to_the_end(stage, at, setting, seconds)
    return _last_mistake(stage, at, setting, seconds)


def _last_mistake(stage: Stage, at: int, setting: Verb, seconds: float) -> Iterator[Shot]:
    say, trace, last = speaker(stage, "landing"), stage.trace, stage.trace.result.step
    pick = in_turn(sample(trace, last), close_ring())
    if within(trace.updates, at, last - 1):
        sweep = play_steps(stage, at, last - 1, seconds + 2)
        said = say(_how_it_nears(trace, at, last - 1), n=len(within(trace.updates, at, last - 1)), steps=last - 1 - at)
        yield Shot("training.faster", said, sweep, setting=setting, rest=0.1)
        setting = wait(0)
    if stage.facts.count > FEW:
        # Among many points, one crossing is too small to see from afar.
        near = stage.home.pushed_in(stage.spot_of(trace.steps[last - 1].point or 0), 2.5)
        pick = in_turn(pick, together(move_camera(near, 1.3), hide(Axes)), wait(0.3))
    trail = show(Ghost(weights=trace.state(last - 1).weights), seconds=0)
    said = say("last_flip" if trace.moment(last).flip else "last")
    verbs = pick, show(Total(named=True)), trail, update(trace, last, 2.4), flip_of(trace, last), wait(0.5)

    yield Shot("training.last", said, *verbs, setting=setting, rest=0.2)
    yield _nearest(stage, [say("solved", steps=last)], hide(Ghost, Ring, Total, seconds=0.3))


def _how_it_nears(trace: Trace, at: int, last: int) -> str:
    updates = within(trace.updates, at, last)
    if len(updates) > _FEW_UPDATES:
        return "counted"
    states = [trace.state(step).weights for step in (at, *updates)]
    return "swings" if len(set(states)) < len(states) else "onward"


def _to_the_end(stage: Stage, at: int, setting: Verb, seconds: float) -> Iterator[Shot]:
    say, trace, result, end = speaker(stage, "landing"), stage.trace, stage.trace.result, len(stage.trace.steps)
    first = within(trace.updates, at, end)[:_FEW_UPDATES]
    if _how_it_goes_on(stage) == "restless" and stage.facts.count <= FEW and first:
        # It stops before a flip, which would hide what the last nudge has cost.
        last = next((step for step in first if trace.moment(step).flip), first[-1])
        before = [play_steps(stage, *pair, 1) for pair in pairwise([at, *within(first, at, last - 1)])]
        nudge = sample(trace, last), close_ring(), update(trace, last, 1.6), shake_mistakes(0.9)
        yield Shot("training.undo", say("undoes"), *before, *nudge, setting=setting, rest=0.8)
        at, setting = last, in_turn(hide(Ring), flip_of(trace, last))
    if within(trace.updates, at, end):
        said = say(_how_it_goes_on(stage))
        yield Shot("training.faster", said, fast_forward(at, end, seconds, flips=1), setting=setting)
        setting = wait(0)
    if not result.q:
        yield _nearest(stage, [say("ends_right")], in_turn(setting, go_to(trace, result.step)))
    elif trace.state(end).weights != stage.facts.result:
        yield Shot("training.best", say("best", q=result.q, steps=end), back_to_best(stage), setting=setting, rest=1)
    else:
        yield Shot("training.best", ending(stage.facts), go_to(trace, result.step), _shake(), setting=setting)


def _how_it_goes_on(stage: Stage) -> str:
    trace = stage.trace
    if not trace.settings or trace.ending == "diverged":
        return "loop"
    if trace.is_gradient:
        return "descends"
    return "faster" if stage.facts.separable or trace.ending == "stalled" else "restless"


def _shake() -> Verb:
    return after(0.3, shake_mistakes())


def back_to_best(stage: Stage) -> Verb:
    """Back to the best state. Across a flip the line is taken away first, since the weights must not be blended."""
    trace, step = stage.trace, stage.trace.result.step
    ghost = show(Ghost(weights=stage.facts.result), seconds=0.8)
    if not within(trace.flips, step, len(trace.steps)):
        return in_turn(ghost, turn(stage.facts.result, 1.8, place=Place(step)), hide(Ghost))
    away = together(change(Boundary, 0.7, drawn=0), hide(Sides, Marks, seconds=0.7))
    back = together(change(Boundary, 1, drawn=1), show(Sides(), Marks(), seconds=1))
    return in_turn(together(ghost, away), go_to(trace, step), back, hide(Ghost))


def _nearest(stage: Stage, said: list[Phrase], setting: Verb) -> Shot:
    """Push in on the point that is nearest to the line."""
    facts, home = stage.facts, stage.home
    a, b, c = facts.line(facts.result)
    heights = np.abs(facts.view.spots @ (a, b) + c)
    index = int(np.argmin(heights))
    # In a square view of the usual size, so that the words are the same in every layout.
    distance = 340 * float(heights[index]) / (hypot(a, b) or 1)
    on_line = not stage.trace.judge.side(facts.result, stage.trace.judge.points[index])
    gap = "just" if distance < _NEAR and facts.count <= FEW else "clear"
    said.append(speaker(stage, "landing")("touches" if on_line else gap))
    camera = home.pushed_in(
        stage.spot_of(index), float(np.clip(150 / max(distance, 1), 1.15, 9 if facts.count <= FEW else 3))
    )
    side = 1 if a * facts.labels[index] > 0 else -1
    push_in = together(move_camera(camera, 2), change(Points, 1.5, dim=0.6), hide(Axes))
    return Shot(
        "training.clear",
        said,
        at_once(focus=index),
        push_in,
        show(Total(side=side, named=True)),
        setting=setting,
        rest=0.8,
    )

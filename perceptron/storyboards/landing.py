"""The end of a run: the middle steps pass quickly, and the last one slowly."""

from collections.abc import Iterator, Sequence
from math import hypot

import numpy as np

from perceptron.drawing.shapes import ramp
from perceptron.stage.parts.boundary import Boundary, Ghost, Sides
from perceptron.stage.parts.chart import Chart
from perceptron.stage.parts.floor import Axes
from perceptron.stage.parts.labels import Counter, Key, Label
from perceptron.stage.parts.neuron import Neuron
from perceptron.stage.parts.points import Marks, Points, Ticks
from perceptron.stage.parts.sight import FEW
from perceptron.stage.parts.switches import Settings
from perceptron.stage.parts.working import terms_of, total_of
from perceptron.stage.run_verbs import blended, fast_forward, flip_of, go_to, sample, turn, update
from perceptron.stage.shots import Shot, arrange
from perceptron.stage.stage import Stage
from perceptron.stage.state import Place
from perceptron.stage.verbs import Verb, after, at_once, change, hide, in_turn, move_camera, put, show, together, wait
from perceptron.story.ending import ending
from perceptron.story.stops import within
from perceptron.story.words import Phrase
from perceptron.storyboards.lesson import (
    close_ring,
    light_dial,
    play_steps,
    shake_mistakes,
    show_sum,
    speaker,
    whole_set,
)
from perceptron.trace.model import Trace
from perceptron.trace.neuron import Weights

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
    index, camera = trace.steps[last - 1].point or 0, stage.home
    pick = in_turn(sample(trace, last), together(close_ring(), light_dial(trace.steps[last - 1].weight)))
    if updates := within(trace.updates, at, last - 1):
        sweep, missed = play_steps(stage, at, last - 1, seconds), _jumped_over(stage, updates)
        if missed:
            yield Shot(
                "training.would-work",
                say("would_work"),
                together(setting, after(0.9, show(Ghost(weights=missed, colour=stage.theme.text)))),
                rest=1.5,
            )
            # On its way the line would count no mistakes, though the run never stops there.
            setting = change(Counter, 0.2, counting=0)
            pick = together(pick, hide(Ghost), change(Counter, 0.4, counting=1))
        said = say("overshoots" if missed else _how_it_nears(trace, at, updates), n=len(updates), steps=last - 1 - at)
        yield Shot("training.faster", said, sweep, setting=setting, rest=0.1)
        setting = wait(0)
    if stage.facts.count > FEW:
        # Among many points, one crossing is too small to see from afar.
        camera = stage.home.pushed_in(stage.spot_of(index), 2.5)
        pick = in_turn(pick, together(move_camera(camera, 1.1), hide(Axes)))
    total = show_sum(stage, camera, index, trace.moment(last).weights), wait(0.3 if stage.facts.count <= FEW else 0.5)
    trail = show(Ghost(weights=trace.state(last - 1).weights), seconds=0)
    said = say("by_a_hair" if _is_by_a_hair(stage, last) else _last_sentence(trace, updates))
    yield Shot(
        "training.last",
        said,
        pick,
        *total,
        trail,
        update(trace, last, 2.6),
        flip_of(trace, last),
        setting=setting,
        rest=0.6,
    )
    whole = arrange(*whole_set(stage, steps=True), camera=stage.home)
    ticks = (put(Ticks(arrived=0)), change(Ticks, 1.5, easing=ramp, arrived=1)) * (stage.facts.count <= FEW)
    yield Shot("training.solved", say("solved", steps=last), whole, *ticks, rest=0.9)
    if stage.facts.count <= FEW:
        yield _nearest(stage, [], hide(Ticks, seconds=0.2))


def _is_by_a_hair(stage: Stage, step: int) -> bool:
    """Is the only mistake so near to the line that it does not look wrong?"""
    trace, index = stage.trace, stage.trace.steps[step - 1].point or 0
    old, new = (
        total_of(terms_of(stage, weights, index))
        for weights in (trace.state(step - 1).weights, trace.moment(step).weights)
    )
    return 0 < 20 * abs(old) < abs(new) and trace.state(step - 1).q == 1 and not trace.moment(step).flip


def _last_sentence(trace: Trace, updates: Sequence[int]) -> str:
    last = trace.steps[trace.result.step - 1]
    if last.flip:
        return "last_flip"
    dials = {trace.steps[step - 1].weight for step in updates}
    return "last_other" if len(dials) == 1 and last.weight not in dials else "last"


def _jumped_over(stage: Stage, updates: Sequence[int]) -> Weights | None:
    """A line with no mistakes that one of a few updates passes through."""
    trace = stage.trace
    for step in updates if len(updates) <= _FEW_UPDATES else ():
        way = (blended(trace.state(step - 1).weights, trace.moment(step).weights, share / 50) for share in range(1, 50))
        if good := [weights for weights in way if not stage.facts.q(weights)]:
            return good[len(good) // 2]
    return None


def _how_it_nears(trace: Trace, at: int, updates: Sequence[int]) -> str:
    if len(updates) > _FEW_UPDATES:
        return "counted"
    states = [trace.state(step).weights for step in (at, *updates)]
    return "swings" if len(set(states)) < len(states) else "onward"


def _to_the_end(stage: Stage, at: int, setting: Verb, seconds: float) -> Iterator[Shot]:
    say, trace, result, end = speaker(stage, "landing"), stage.trace, stage.trace.result, len(stage.trace.steps)
    if within(trace.updates, at, end):
        how = _how_it_goes_on(stage)
        verbs = [fast_forward(at, end, seconds + 2, flips=0)]
        if how == "restless":
            early = [step for step in within(trace.updates, at, end)[:2] if not within(trace.flips, at, step)]
            slow = early[-1] if early and stage.facts.count <= FEW else at
            verbs = [_chart_q(stage), play_steps(stage, at, slow, 2), fast_forward(slow, end, seconds + 0.4, flips=0)]
        yield Shot("training.faster", say(how), *verbs, setting=setting, rest=0.6)
        setting = wait(0)
    if not result.q:
        yield _nearest(stage, [say("ends_right")], in_turn(setting, go_to(trace, result.step)))
    elif trace.state(end).weights != stage.facts.result:
        ring = change(Chart, 0, reached=end, marked=result.step)
        said = say("best", q=result.q, steps=end)
        yield Shot("training.best", said, ring, back_to_best(stage), setting=setting, rest=1)
    else:
        yield Shot("training.best", ending(stage.facts), go_to(trace, result.step), _shake(), setting=setting)


def _chart_q(stage: Stage) -> Verb:
    """That Q never reaches 0 can only be seen in its whole history."""
    places = stage.places
    box = places.strip._replace(left=places.short_plot.left, right=places.short_plot.right).inset(0, 24)
    room = together(move_camera(stage.overhead(stage.squarish(places.short_plot)), 0.9), hide(Axes, seconds=0.3))
    name = Label(tag="chart", text="Q", at=(box.left - 34, box.centre[1]), colour=stage.theme.text, size=44)
    return together(room, hide(Key, Settings), after(0.5, show(Chart(box=box, heading=False, goal=True), name)))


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
    blank, read = (together(change(Counter, 0.4, opacity=seen), change(Neuron, 0.4, values=seen)) for seen in (0, 1))
    return in_turn(together(ghost, away, blank), go_to(trace, step), together(back, read), hide(Ghost))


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
        stage.spot_of(index), float(np.clip(150 / max(distance, 1), 1.15, 5 if facts.count <= FEW else 3))
    )
    push_in = together(move_camera(camera, 1.5), change(Points, 1.2, dim=0.6), hide(Axes))
    return Shot(
        "training.clear",
        said,
        at_once(focus=index),
        together(push_in, close_ring()),
        show_sum(stage, camera, index, facts.result),
        setting=setting,
        rest=0.6,
    )

"""The first half of the `lift` scene: no line will do, and the perceptron goes round for ever."""

from collections.abc import Iterator
from dataclasses import replace
from math import atan2, cos, hypot, sin, tau

import numpy as np

from perceptron.drawing.shapes import ramp, smooth
from perceptron.learning.cycle import cycle
from perceptron.learning.separability import conflicts, hulls
from perceptron.stage.heights import free_area, plot_in, with_panel
from perceptron.stage.parts.boundary import Boundary, Sides
from perceptron.stage.parts.impasse import NAMED, Loop, Rubber, Shared, change_at
from perceptron.stage.parts.labels import Counter, Key
from perceptron.stage.parts.points import Marks, Ring
from perceptron.stage.run_verbs import fast_forward, flip_of, go_to, sample, update
from perceptron.stage.shots import THINK, Shot, arrange
from perceptron.stage.stage import Stage
from perceptron.stage.state import Place, State
from perceptron.stage.verbs import (
    Motion,
    Verb,
    after,
    at_once,
    change,
    hide,
    in_turn,
    motion,
    move_camera,
    put,
    show,
    together,
)
from perceptron.story.conics import shared_spot
from perceptron.story.geometry import Line
from perceptron.story.stops import within
from perceptron.storyboards.lecturing import around_points
from perceptron.storyboards.lesson import ground, shake_mistakes, speaker


def no_line(stage: Stage) -> Iterator[Shot]:
    say, facts, trace = speaker(stage, "lift"), stage.facts, stage.trace
    parts = *ground(stage), Sides(), Boundary(), Marks(), Counter()
    setting = arrange(*parts, camera=stage.home, weights=facts.result, place=Place(trace.result.step))
    line = good_try(stage)
    said = say("ask", q=facts.q(facts.weights_of(line)))
    yield Shot("lift.ask", said, _try_lines(line), setting=setting, think=THINK)

    corners = tuple(tuple(map(facts.view.spot, hull)) for hull in hulls(trace.dataset))
    clear = in_turn(hide(Sides, Boundary, Marks, Counter), at_once(place=None))
    bands = in_turn(put(Rubber(corners=corners, tight=0)), change(Rubber, 4.4, easing=ramp, tight=1))
    yield Shot(
        "lift.hulls",
        say("hulls"),
        clear,
        together(move_camera(around_points(stage, stage.places.plot)), after(0.8, bands)),
    )

    twins = conflicts(trace.dataset)
    spot = stage.spot_of(twins[0]) if twins else shared_spot(*corners)
    said = say("twins", point=facts.pair(trace.dataset.points[twins[0]])) if twins else say("meet")
    yield Shot("lift.meet", said, put(Shared(spot=spot, closed=0)), change(Shared, 1.6, closed=1), rest=1)


def good_try(stage: Stage) -> Line:
    """Of many lines between the points, one with the fewest mistakes, and then with the most room."""
    some = slice(None, None, 1 + stage.facts.count // 2000)
    spots, labels = stage.facts.view.spots[some].clip(-1, 1), stage.facts.labels[some]
    tries = []
    for angle in np.linspace(0, tau, 72, endpoint=False).tolist():
        reaches = spots @ (cos(angle), sin(angle))
        order = np.argsort(reaches)
        gaps = np.diff(reaches[order])
        # Each +1 point that the line passes is one more mistake, and each −1 point is one fewer.
        wrong = np.where(gaps > 1e-9, np.cumsum(labels[order])[:-1], np.inf)
        best = np.lexsort((-gaps, wrong))[0]
        tries.append((wrong[best], -gaps[best], angle, -float(reaches[order][best] + gaps[best] / 2)))
    *_, angle, offset = min(tries)
    return cos(angle), sin(angle), offset


def _try_lines(goal: Line) -> Verb:
    """The line turns at least once round through the middle of the points, and comes to rest on this one."""

    def bind(stage: Stage, start: State) -> Motion:
        facts = stage.facts
        a, b, c = facts.line(start.weights)
        size, (u, v) = hypot(a, b), facts.view.spots.mean(axis=0).tolist()
        first, last = (a * u + b * v + c) / size if size else 3.0, goal[0] * u + goal[1] * v + goal[2]
        sweep = 0.75 * tau + (atan2(goal[1], goal[0]) - atan2(b, a) - 0.75 * tau) % tau

        def play(state: State, progress: float) -> State:
            angle = atan2(b, a) + sweep * smooth(progress)
            away = 0.2 + (first - 0.2) * smooth(progress, 0.2, 0) + (last - 0.2) * smooth(progress, 0.7, 1)
            line = goal if progress >= 1 else (cos(angle), sin(angle), away - cos(angle) * u - sin(angle) * v)
            return replace(state, weights=facts.weights_of(line), place=None, moving=progress < 1)

        return motion(6, play)

    return bind


def going_round(stage: Stage) -> Iterator[Shot]:
    if not (found := cycle(stage.trace)):
        return
    say, trace, (first, last) = speaker(stage, "lift"), stage.trace, found
    updates = within(trace.updates, first, last)
    area, panel = with_panel(stage, free_area(stage), 660, 250 if stage.layout.name == "plane" else 400)
    aside = together(hide(Rubber, Shared, Key), move_camera(stage.overhead(plot_in(area)), 1.2))
    is_short = len(updates) <= NAMED and not within(trace.flips, first, last)
    loop = Loop(box=panel, steps=(first, *updates[:-1]), pushes=tuple(updates) * is_short)
    begin = in_turn(aside, go_to(trace, first), show(Sides(), Boundary(), Marks(), Ring(), loop))
    said = [say("never"), say("follow", step=first) if first else say("follow_start")]
    said += [say("adds")] * (is_short and all(_adds_its_point(stage, step) for step in updates))
    yield Shot("lift.follow", said, begin, _lap(stage, first, last, 1, 1.3))
    if is_short:
        yield Shot("lift.stops", say("stops"), change(Loop, 1.6, listed=1), rest=1)

    said = [say("cancel" if is_short else "again", updates=len(updates))]
    has_another = 2 * last - first <= len(trace.steps)
    lap = _lap(stage, last, 2 * last - first, 2, 0.8) if has_another else shake_mistakes()
    yield Shot("lift.cycle", said, change(Loop, 1.4, summed=float(is_short), listed=0), lap, rest=0.8)


def _adds_its_point(stage: Stage, step: int) -> bool:
    data, index = stage.trace.dataset, stage.trace.steps[step - 1].point or 0
    return change_at(stage.trace, step) == tuple(value * data.labels[index] for value in (*data.points[index], 1))


def _lap(stage: Stage, first: int, last: int, lap: int, seconds: float) -> Verb:
    """Once round the loop, with so long for an update if there are few."""
    trace, updates = stage.trace, within(stage.trace.updates, first, last)
    if len(updates) > 2 * NAMED:
        return _with_marker(fast_forward(first, last, 5 * seconds), first, (lap - 1) * len(updates))
    verbs = []
    for order, step in enumerate(updates, 1 + (lap - 1) * len(updates)):
        turning = together(update(trace, step, seconds), change(Loop, seconds, gone=order))
        sending = change(Loop, 1.2 * (lap == 1 and len(updates) <= NAMED), easing=ramp, sent=order)
        verbs += [sample(trace, step), sending, turning, flip_of(trace, step)]
    return in_turn(*verbs, go_to(trace, last), at_once(focus=last % stage.facts.count))


def _with_marker(verb: Verb, first: int, gone: int) -> Verb:
    """Keeps the loop's marker at the last update that the picture has passed."""

    def bind(stage: Stage, start: State) -> Motion:
        inner = verb(stage, start)

        def play(state: State, progress: float) -> State:
            state = inner.play(state, progress)
            step, phase = state.place or Place(first)
            passed = len(within(stage.trace.updates, first, step - (phase == "sampled")))
            return state.with_part(replace(state.part(Loop), gone=gone + passed))

        return inner._replace(play=play)

    return bind


def no_lift(stage: Stage) -> Iterator[Shot]:
    say, trace = speaker(stage, "lift"), stage.trace
    parts = *ground(stage), Sides(), Boundary(), Marks(), Counter()
    back = arrange(*parts, camera=stage.home, weights=stage.facts.result, place=Place(trace.result.step))
    said = [say("no_input" if conflicts(trace.dataset) else "none_found"), say("remain", q=trace.result.q)]
    yield Shot(
        "lift.remain",
        said,
        hide(Sides, Boundary, Marks),
        go_to(trace, trace.result.step),
        back,
        shake_mistakes(),
        rest=1,
    )

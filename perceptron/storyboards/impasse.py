"""The first half of the `lift` scene: no line will do, and the perceptron goes round for ever."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import atan2, cos, hypot, sin, tau

import numpy as np

from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import between, ramp, smooth
from perceptron.learning.cycle import cycle
from perceptron.learning.defaults import HANDFUL
from perceptron.learning.separability import conflicts, hulls
from perceptron.stage.heights import free_area, plot_in, with_panel
from perceptron.stage.parts.boundary import Boundary, Sides
from perceptron.stage.parts.demands import Demands, Lettered
from perceptron.stage.parts.impasse import NAMED, Loop, Rubber, Shared, change_at
from perceptron.stage.parts.labels import Counter, Key
from perceptron.stage.parts.points import Marks, Ring
from perceptron.stage.run_verbs import fast_forward, go_to, sample, update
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
from perceptron.story.demands import Crosswise, crosswise
from perceptron.story.geometry import Line
from perceptron.story.stops import within
from perceptron.storyboards.lecturing import around_points
from perceptron.storyboards.lesson import close_ring, ground, shake_mistakes, speaker


def no_line(stage: Stage) -> Iterator[Shot]:
    say, facts, trace = speaker(stage, "lift"), stage.facts, stage.trace
    parts = *ground(stage), Sides(), Boundary(), Marks(), Counter()
    setting = arrange(*parts, camera=stage.home, weights=facts.result, place=Place(trace.result.step))
    line, uncounted = good_try(stage), change(Counter, 0.3, steps=0)
    yield Shot(
        "lift.turn", say("turn"), _try_lines(line), setting=in_turn(uncounted, setting), rest=0.1, quick=stage.deck
    )
    yield Shot("lift.ask", say("ask", q=facts.q(facts.weights_of(line))), shake_mistakes(), think=THINK)

    corners = tuple(tuple(map(facts.view.spot, hull)) for hull in hulls(trace.dataset))
    clear = in_turn(hide(Sides, Boundary, Marks, Counter), at_once(place=None))
    bands = in_turn(put(Rubber(corners=corners, tight=0)), change(Rubber, 3.2, easing=ramp, tight=1))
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
        tries.append((wrong[best], -round(float(gaps[best]), 9), angle, -float(reaches[order][best] + gaps[best] / 2)))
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

        return motion(2, play)

    return bind


def _with_panel(stage: Stage) -> tuple[Box, Box]:
    area, panel = with_panel(stage, free_area(stage), 740, 290 if stage.layout.name == "plane" else 400)
    return plot_in(area), panel


def _proof(stage: Stage) -> Crosswise | None:
    """Only on inputs of 0 and ±1, where the inequalities have few numbers to read."""
    found, points = crosswise(stage.facts), stage.trace.judge.points
    if found and all(abs(value) in (0, 1) for pair in found for index in pair for value in points[index]):
        return found
    return None


def _short_loop(stage: Stage) -> Sequence[int]:
    """The cycle's updates, if they and the points are few, and it has no flip."""
    if stage.facts.count > HANDFUL or not (found := cycle(stage.trace)):
        return ()
    updates = within(stage.trace.updates, *found)
    return updates if len(updates) <= NAMED and not within(stage.trace.flips, *found) else ()


def _lettered(stage: Stage) -> Lettered:
    """The points that the proof or the loop speaks of."""
    indices = {index for pair in _proof(stage) or () for index in pair}
    indices |= {stage.trace.steps[step - 1].point or 0 for step in _short_loop(stage)}
    taken = {*stage.words.weights, *stage.facts.classes, *stage.facts.features}
    letters = (letter for letter in "ABCDEFGHJKLMNPS" if letter not in taken)
    return Lettered(names=tuple(zip(sorted(indices), letters, strict=False)))


def algebra(stage: Stage) -> Iterator[Shot]:
    if not (found := _proof(stage)):
        return
    say, (plot, panel) = speaker(stage, "lift"), _with_panel(stage)
    aside = together(hide(Key), move_camera(around_points(stage, plot), 1.2), after(0.8, show(_lettered(stage))))
    name, (one, other) = dict(_lettered(stage).names)[found.positive[0]], map(stage.spot_of, found.positive)
    first = put(Demands(box=panel, points=found)), change(Demands, 0.9, easing=ramp, written=1)
    worked = change(Demands, 1.4, easing=ramp, filled=1)
    point = stage.facts.pair(stage.trace.judge.points[found.positive[0]])
    yield Shot("lift.demand", say("demand", name=name, point=point), aside, *first, worked, rest=0.9)
    yield Shot(
        "lift.demands", say("demands"), change(Demands, 0.8, tidied=1), change(Demands, 2.4, easing=ramp, written=4)
    )
    yield Shot("lift.added", say("added"), change(Demands, 2.5, easing=ramp, added=2), think=THINK, rest=0)
    moved = change(Shared, 0, spot=between(one, other, 0.5), closed=0, opacity=1)
    again = in_turn(change(Shared, 0.3, opacity=0), moved, change(Shared, 1.2, closed=1))
    yield Shot("lift.clash", say("clash"), together(again, change(Demands, 2.4, easing=ramp, clashed=1)), rest=1)


def going_round(stage: Stage) -> Iterator[Shot]:
    if not (found := cycle(stage.trace)):
        return
    say, trace, (first, last) = speaker(stage, "lift"), stage.trace, found
    updates, pushes, (plot, panel) = within(trace.updates, first, last), _short_loop(stage), _with_panel(stage)
    signed = bool(pushes) and all(_adds_its_point(stage, step) for step in pushes)
    loop = Loop(box=panel, steps=(first, *updates[:-1]), pushes=tuple(pushes), signed=signed)
    aside = together(hide(Rubber, Shared, Key, Demands), move_camera(stage.overhead(plot), 1))
    begin = in_turn(aside, go_to(trace, first), show(Sides(), Boundary(), Marks(), _lettered(stage), loop))
    said = [say("never"), say("follow", step=first) if first else say("follow_start")]
    if not pushes:
        yield Shot("lift.follow", said, begin, _lap(first, last), rest=0.8)
        yield Shot("lift.cycle", say("again", updates=len(updates)), _next_point(stage, last), shake_mistakes(), rest=1)
        return
    each = [_push(stage, step, order) for order, step in enumerate(pushes, 1)]
    said = [said[0], say("adds")] if signed else said
    yield Shot("lift.follow", said, begin, *each, hide(Ring, seconds=0.2), go_to(trace, last), rest=0.1)
    again = in_turn(_next_point(stage, last), change(Loop, 2, closed=1))
    yield Shot("lift.cycle", say("again", updates=len(updates)), again, rest=1)


def _push(stage: Stage, step: int, order: int) -> Verb:
    """A point is ringed as its letter comes by its arc, and the marker follows that as the line turns."""
    turning = together(update(stage.trace, step, 0.7), change(Loop, 0.7, gone=order))
    return in_turn(sample(stage.trace, step), together(close_ring(0.4), change(Loop, 0.4, sent=order)), turning)


def _next_point(stage: Stage, step: int) -> Verb:
    return in_turn(at_once(focus=step % stage.facts.count), close_ring(0.8))


def _adds_its_point(stage: Stage, step: int) -> bool:
    data, index = stage.trace.dataset, stage.trace.steps[step - 1].point or 0
    return change_at(stage.trace, step) == tuple(value * data.labels[index] for value in (*data.points[index], 1))


def _lap(first: int, last: int) -> Verb:
    """Once round a long loop. Its marker keeps to the last update that the picture has passed."""

    def bind(stage: Stage, start: State) -> Motion:
        inner = fast_forward(first, last, 6.5)(stage, start)

        def play(state: State, progress: float) -> State:
            state = inner.play(state, progress)
            step, phase = state.place or Place(first)
            passed = len(within(stage.trace.updates, first, step - (phase == "sampled")))
            return state.with_part(replace(state.part(Loop), gone=passed))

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

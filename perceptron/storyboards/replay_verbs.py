"""What the replay and its GIF share: their parts, and the verbs that keep the cards in step with the run."""

from dataclasses import replace
from math import ceil
from typing import Any

import numpy as np

from perceptron.drawing.shapes import ramp
from perceptron.stage.parts.boundary import Boundary, Ghost, Sides
from perceptron.stage.parts.chart import Chart
from perceptron.stage.parts.floor import Axes, Floor, Grid
from perceptron.stage.parts.points import Marks, Points, Ring
from perceptron.stage.parts.strip import Strip
from perceptron.stage.parts.sum_card import Guides, SumCard
from perceptron.stage.parts.tally import Heading, Legend, Tally
from perceptron.stage.parts.weights_card import WeightsCard
from perceptron.stage.replay_places import replay_places
from perceptron.stage.run_verbs import blended, fast_forward, flip_of, go_to, sample, turn, update, updated
from perceptron.stage.shots import arrange
from perceptron.stage.stage import Stage
from perceptron.stage.state import Part, Place, State
from perceptron.stage.verbs import SHORTEST, Motion, Verb, at_once, change, hide, in_turn, motion, put, together, wait
from perceptron.story.facts import Facts
from perceptron.story.pacing import Stretch, smooth_path
from perceptron.story.stops import within
from perceptron.trace.model import Trace

# Fewer updates than this are leaps of their own.
_FEWEST_DRIFTS = 12
# A drift is not spread thinner than this, in seconds to a turn of about one radian.
_SECONDS_A_TURN = 7


def parts(stage: Stage) -> list[Part]:
    places, trace = replay_places(stage), stage.trace
    found: list[Part] = [Floor(), Sides(), Grid(), Axes(), Boundary(arrow=1, raised=True), Points(), Marks(), Ring()]
    if places.sum:
        found += [SumCard(box=places.sum), Guides()]
    if places.weights:
        found.append(WeightsCard(box=places.weights, equation=not places.tally))
    if places.chart and places.strip and trace.steps and len(trace.updates) == len(trace.steps) and not trace.flips:
        # Where every step is an update, the strip has nothing to tell, and the chart takes its room.
        is_below = places.strip.left == places.chart.left and places.strip.right == places.chart.right
        found.append(Chart(box=places.chart._replace(bottom=places.strip.bottom) if is_below else places.chart))
    elif places.chart:
        found.append(Chart(box=places.chart, heading=not places.tally))
        found += [Strip(box=places.strip)] if places.strip else []
    for kind, box in ((Heading, places.title), (Legend, places.legend), (Tally, places.tally)):
        found += [kind(box=box)] if box else []
    return found


def setting(stage: Stage, step: int) -> Verb:
    """The replay after this step. At the start, a flip may be still to come."""
    trace, camera = stage.trace, stage.overhead(replay_places(stage).plot)
    if step:
        return arrange(*parts(stage), camera=camera, weights=trace.state(step).weights, place=Place(step))
    return arrange(*parts(stage), camera=camera, weights=trace.start.weights, place=updated(trace, 0))


def alter(kind: type[Part], seconds: float = 0, **values: Any) -> Verb:
    """Changes a part. It takes its time even in a layout that lacks the part, so that all layouts keep one timing."""

    def bind(stage: Stage, start: State) -> Motion:
        changing = change(kind, 1, easing=ramp, **values)(stage, start)
        return motion(seconds, changing.play if start.find(kind) else lambda state, progress: state)

    return bind


def clear() -> Verb:
    """Takes away what belonged to the last step."""
    cards = alter(WeightsCard, change=None), alter(SumCard, showing="sum", worked=1)
    return in_turn(hide(Ghost, seconds=0), at_once(focus=None), *cards)


def look_at(trace: Trace, step: int, seconds: float = 0) -> Verb:
    """Rings the step's point, and works out its sum. A step that changes nothing is over at once."""
    is_idle = not within(trace.updates, step - 1, step)
    begin = in_turn(clear(), sample(trace, step), at_once(place=Place(step)) if is_idle else wait(0))
    if not seconds:
        return begin
    closing = alter(Ring, min(0.45, seconds), closed=1)
    return in_turn(
        begin, put(Ring(closed=0)), alter(SumCard, worked=0), together(closing, alter(SumCard, seconds, worked=1))
    )


def correct(trace: Trace, step: int, seconds: float) -> Verb:
    """The step's update: the weights that move are lit, and the line leaves its ghost behind."""
    before, after = trace.state(step - 1).weights, trace.moment(step).weights
    lit = in_turn(put(Ghost(weights=before)), alter(WeightsCard, change=(before, after)))
    return in_turn(lit, update(trace, step, seconds))


def announce_flip() -> Verb:
    return in_turn(clear(), alter(SumCard, showing="flip"))


def turn_over(trace: Trace, step: int, seconds: float) -> Verb:
    lit = alter(WeightsCard, change=(trace.moment(step).weights, trace.state(step).weights))
    return in_turn(announce_flip(), lit, flip_of(trace, step, seconds))


def count_through(after: int, last: int, seconds: float) -> Verb:
    """Steps that change nothing, too many to look at."""

    def play(state: State, progress: float) -> State:
        return replace(state, place=Place(after + max(1, round(progress * (last - after)))))

    return in_turn(clear(), lambda stage, start: motion(seconds, play))


def step_by_step(trace: Trace, stretch: Stretch, seconds: float, *, idle: bool) -> Verb:
    """Each update in so many seconds, with its point. `idle` looks at the steps that change nothing too."""
    verbs = []
    for step in range(stretch.after + 1, stretch.last + 1) if idle else stretch.updates:
        verbs += [look_at(trace, step), wait(SHORTEST)]
        if step in stretch.updates:
            verbs.append(correct(trace, step, max(SHORTEST, seconds - SHORTEST)))
        if trace.moment(step).flip:
            verbs.append(turn_over(trace, step, 0.7))
    return in_turn(*verbs, at_once(place=Place(stretch.last)), wait(0) if idle else clear())


def rush(facts: Facts, stretch: Stretch, seconds: float, flips: int = 2) -> Verb:
    """A line that drifts, as in gradient descent, is followed all the way. One that jumps about is shown in leaps."""
    running = fast_forward(stretch.after, stretch.last, seconds, flips=flips)
    if len(stretch.updates) > _FEWEST_DRIFTS and (path := smooth_path(facts, stretch)):
        running = glide(facts.trace, *path, max(SHORTEST, min(seconds, 2 + _SECONDS_A_TURN * path[1][-1])))
    return in_turn(clear(), alter(SumCard, showing="fast"), running, clear())


def glide(trace: Trace, steps: list[int], travelled: list[float], seconds: float) -> Verb:
    """Through every state on the way, at an even visible speed."""

    def play(state: State, progress: float) -> State:
        reached = float(np.interp(progress * travelled[-1], travelled, steps))
        step = max(steps[0] + 1, ceil(reached))
        before, after = trace.state(step - 1).weights, trace.state(step).weights
        if reached == step or before == after:
            return replace(state, weights=after, place=Place(step), moving=False)
        return replace(
            state, weights=blended(before, after, reached - step + 1), place=Place(step, "sampled"), moving=True
        )

    return lambda stage, start: motion(seconds, play)


def must_go_back(trace: Trace) -> bool:
    """Does the run end on other weights than its result?"""
    return trace.state(len(trace.steps)).weights != trace.state(trace.result.step).weights


def keep_history(trace: Trace) -> Verb:
    """The chart and the strip keep the whole run, wherever the picture goes, and the best step is ringed."""
    last, best = len(trace.steps), trace.best
    is_notable = must_go_back(trace) or best.q < trace.result.q
    return in_turn(alter(Chart, reached=last, marked=best.step if is_notable else None), alter(Strip, reached=last))


def go_back(trace: Trace, seconds: float) -> Verb:
    """To the best state, whose line is dashed in first. Across a flip the line is drawn anew, and never blended."""
    best = trace.result.step
    weights = trace.state(best).weights
    moving = turn(weights, 0.7 * seconds, place=Place(best))
    if within(trace.flips, best, len(trace.steps)):
        wipe, draw = (alter(Boundary, 0.35 * seconds, drawn=share, arrow=share) for share in (0, 1))
        moving = in_turn(wipe, go_to(trace, best), draw)
    return in_turn(clear(), keep_history(trace), put(Ghost(weights=weights)), wait(0.3 * seconds), moving, clear())


def conclude(trace: Trace) -> Verb:
    return in_turn(clear(), keep_history(trace), go_to(trace, trace.result.step))

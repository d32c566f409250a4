"""The plane beside the map of all its lines. One line on the left is one dot on the right."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import between, ramp, smooth
from perceptron.stage.camera import Camera
from perceptron.stage.parts.boundary import Boundary, Sides
from perceptron.stage.parts.floor import Axes, Floor, Grid
from perceptron.stage.parts.headings import Standing, under_title
from perceptron.stage.parts.points import Marks, Points
from perceptron.stage.parts.tally import Legend
from perceptron.stage.parts.terrain import Columns, Goal, Rail, Terrain
from perceptron.stage.parts.trail import Centre, Dot, Hop, Trail
from perceptron.stage.places import BESIDE_PLOT, UNDER_PLOT
from perceptron.stage.run_verbs import fast_forward, flip, flip_of, go_to, sample, turn, update, updated
from perceptron.stage.shots import THINK, Budget, Shot, arrange
from perceptron.stage.stage import Stage
from perceptron.stage.state import Part, Place, State
from perceptron.stage.verbs import Motion, Verb, at_once, change, hide, in_turn, motion, put, show, together, wait
from perceptron.story import remarks
from perceptron.story.ending import ending
from perceptron.story.error_map import error_map, mirrored
from perceptron.story.geometry import Spot
from perceptron.story.pacing import span_of, stretches, time_shares
from perceptron.story.stops import within
from perceptron.story.walk import kind_of_update, oddity, turning_points, without_bias
from perceptron.story.words import Phrase
from perceptron.storyboards.lesson import speaker
from perceptron.trace.neuron import Weights, has_line, negated

_RUN_SECONDS, _STEP_SECONDS = 36, 3
_HOME: Spot = (-0.25, 0.02)


class Page(NamedTuple):
    title: list[Part]
    legend: Box
    camera: Camera
    standing: Box
    map: Box


def shots(stage: Stage, budget: Budget) -> Iterator[Shot]:
    facts, trace, page = stage.facts, stage.trace, _page(stage)
    after, last = span_of(facts)
    if facts.at:
        step = max(facts.at)
        odd = oddity(facts, trace.state(step).weights)
        said = [remarks.standing(facts, step), *(odd[1] if odd else ())]
        yield Shot(f"landscape.step-{step}", said, setting=_at(stage, page, step, Place(step)))
        return
    walker = _Walker(stage)
    if after:
        yield Shot("landscape.resume", remarks.standing(facts, after), setting=_at(stage, page, after, Place(after)))
    elif facts.steps:
        yield from walker.opening(setting=_at(stage, page, 0, updated(trace, 0)))
    else:
        yield from _tour(stage, page)
        yield from _leap_from_the_hill(stage, page)
        yield from _limits_of_the_rule(stage, page)
        yield from walker.opening(hide(Hop), _to_the_start(stage), put(Trail(box=page.map)))
    yield from walker.walk(after, last, _RUN_SECONDS * budget.detail)
    yield from _closing(stage, last)


def _page(stage: Stage) -> Page:
    title, content = under_title(stage)
    left, right = content.cut_left(content.width * 0.43, 24)
    legend, plot = left.cut_top(56, 8)
    plot = Box(plot.left + BESIDE_PLOT - 12, plot.top, plot.right, plot.bottom - UNDER_PLOT)
    standing, ground = Box(right.left + 70, right.top, right.right - 80, plot.bottom).cut_top(56, 54)
    return Page(title, legend._replace(left=left.left + 20), stage.overhead(plot), standing, ground)


def _parts(page: Page) -> list[Part]:
    plane = [Floor(), Sides(), Grid(), Axes(), Points(), Boundary(arrow=1.7, passing=0.4), Marks()]
    return [*plane, *page.title, Legend(box=page.legend), Standing(box=page.standing), Dot(box=page.map)]


def _at(stage: Stage, page: Page, step: int, place: Place) -> Verb:
    """Straight to the run, with no tour."""
    trace = stage.trace
    parts = [*_parts(page), Terrain(box=page.map), Goal(box=page.map), Trail(box=page.map)]
    if not trace.has_bias:
        parts.append(Rail(box=page.map))
    state = trace.state(step) if place.phase == "done" else trace.after_update(step)
    return arrange(*parts, camera=page.camera, weights=state.weights, place=place)


def _weights_at(stage: Stage, spot: Spot) -> Weights:
    return stage.facts.weights_of(error_map(stage.facts).line(spot))


def _travel(start: Spot, end: Spot, seconds: float) -> Verb:
    """The line goes wherever the dot is led."""

    def bind(stage: Stage, _: State) -> Motion:
        def play(state: State, progress: float) -> State:
            spot = between(start, end, smooth(progress)) if progress < 1 else end
            return replace(state, weights=_weights_at(stage, spot), place=None)

        return motion(seconds, play)

    return bind


def _to_the_start(stage: Stage) -> Verb:
    """From the valley, where the tour ends."""
    ground, trace = error_map(stage.facts), stage.trace
    arrive = at_once(weights=trace.start.weights, place=updated(trace, 0))
    if spot := ground.spot(stage.facts.line(trace.start.weights)):
        return in_turn(_travel(ground.valley.spot, spot, 1.6), arrive)
    return turn(trace.start.weights, 1.6, place=updated(trace, 0))


def _tour(stage: Stage, page: Page) -> Iterator[Shot]:
    say, facts = speaker(stage, "landscape"), stage.facts
    valley, blank = error_map(facts).valley, Terrain(box=page.map, painted=0)
    setting = arrange(*_parts(page), blank, camera=page.camera, weights=_weights_at(stage, _HOME))
    yield Shot("landscape.dot", say("dot", name=facts.classes[1]), setting=setting)
    yield Shot("landscape.turn", say("turn"), _travel(_HOME, (_HOME[0] + 2, _HOME[1]), 5.5))
    raised = _HOME[0], 0.45
    yield Shot("landscape.slide", say("slide"), show(Centre()), _travel(_HOME, raised, 2.4))
    painting = change(Terrain, 3, easing=ramp, painted=1)
    yield Shot("landscape.colour", say("colour"), together(painting, _travel(raised, _HOME, 3)), hide(Centre))
    upright = (-0.5, 0.11), (0.5, 0.11)
    columns = together(show(Columns(box=page.map)), _travel(_HOME, upright[0], 1))
    yield Shot("landscape.vertical", say("vertical"), columns, wait(0.9), _travel(*upright, 2), rest=0.9)
    said = say("zero") if facts.separable else say("lowest", q=valley.q)
    descent = _travel(upright[1], valley.spot, 2)
    yield Shot("landscape.lowest", said, hide(Columns), together(descent, show(Goal(box=page.map))), rest=1.2)


def _leap_from_the_hill(stage: Stage, page: Page) -> Iterator[Shot]:
    say, facts = speaker(stage, "landscape"), stage.facts
    low = error_map(facts).valley.spot
    peak = mirrored(low)
    weights = _weights_at(stage, peak)
    before, after = facts.q(weights), facts.q(negated(weights))
    # Where every line errs on half of the points, there is no hill to leap from.
    if before <= after:
        return
    yield Shot("landscape.peak", say("peak", q=before), _travel(low, peak, 2.5), think=THINK)
    yield Shot("landscape.jump", say("jump", before=before, q=after), flip(2.4), put(Hop(box=page.map, start=peak)))
    yield Shot("landscape.why", say("why") if stage.trace.flips else say("why_unused"))


def _limits_of_the_rule(stage: Stage, page: Page) -> Iterator[Shot]:
    if not stage.trace.has_bias:
        yield Shot("landscape.no_bias", without_bias(stage.facts), hide(Hop), show(Rail(box=page.map)), rest=1)
    if stage.trace.is_gradient:
        yield Shot("landscape.loss", speaker(stage, "landscape")("loss"), hide(Hop))


def _closing(stage: Stage, last: int) -> Iterator[Shot]:
    trace, say = stage.trace, speaker(stage, "landscape")
    if last < len(trace.steps):
        yield Shot("landscape.pause", remarks.standing(stage.facts, last), go_to(trace, last), rest=2)
        return
    result = trace.result.step
    if trace.state(result).weights != trace.state(last).weights:
        said = say("back", step=result) if result else say("back_to_start")
        yield Shot("landscape.return", said, go_to(trace, last), wait(1.4), go_to(trace, result), spread=False)
    yield Shot("landscape.result", ending(stage.facts), go_to(trace, result), think=1.5)


class _Walker:
    """Tells only what moves the dot. Each kind of move is explained once, and then passes quickly."""

    def __init__(self, stage: Stage) -> None:
        self.facts, self.trace, self.say = stage.facts, stage.trace, speaker(stage, "landscape")
        self._told: Counter[str] = Counter()

    def opening(self, *verbs: Verb, setting: Verb | None = None) -> Iterator[Shot]:
        start = self.trace.start
        said = self.say("run" if has_line(start.weights) else "run_no_line", q=start.q)
        yield Shot("landscape.start", said, *verbs, setting=setting, rest=0.8)
        if has_line(start.weights):
            yield from self._oddity("landscape.start", 0)
        else:
            self._told["no_line"] += 1
        yield from self._flip("landscape.start", 0)

    def walk(self, after: int, last: int, seconds: float) -> Iterator[Shot]:
        detailed = within(self.trace.updates, after, last)
        if len(detailed) > seconds / _STEP_SECONDS:
            detailed = turning_points(self.facts, after, last)[: int(0.55 * seconds / _STEP_SECONDS)]
        parts = stretches(self.facts, after, last, detailed)
        for part, share in zip(parts, time_shares(self.facts, parts, 0.45 * seconds), strict=True):
            if part.detailed:
                yield from self._step(part.last)
            elif part.updates:
                name, hurry = (
                    f"landscape.steps-{part.after + 1}-{part.last}",
                    fast_forward(part.after, part.last, share),
                )
                yield Shot(name, self._worded("onward", last=part.last), hurry, quick=True, spread=False, rest=0)

    def _step(self, step: int) -> Iterator[Shot]:
        trace, name, kind = self.trace, f"landscape.step-{step}", kind_of_update(self.facts, step)
        before, after = trace.state(step - 1), trace.after_update(step)
        if not (has_line(before.weights) and has_line(after.weights)):
            kind = "appears" if has_line(after.weights) else "lost"
        elif before.q and not after.q:
            kind = "arrives"
        elif step == trace.best.step and after.q == trace.best.q:
            kind = "best"
        is_new = not self._told[kind]
        moves = sample(trace, step), update(trace, step, 1.5 if is_new else 0.9)
        said = self._worded(kind, before=before.q, q=after.q)
        yield Shot(f"{name}.update", said, *moves, quick=not is_new, spread=is_new)
        yield from self._oddity(name, step)
        yield from self._flip(name, step)

    def _oddity(self, name: str, step: int) -> Iterator[Shot]:
        found = oddity(self.facts, self.trace.moment(step).weights)
        if found and not self._told[found[0]]:
            self._told[found[0]] += 1
            yield Shot(f"{name}.{found[0]}", found[1])

    def _flip(self, name: str, step: int) -> Iterator[Shot]:
        if not self.trace.moment(step).flip:
            return
        before, after = self.trace.after_update(step), self.trace.state(step)
        kind = "flip_level"
        if not has_line(before.weights):
            kind = "flip_no_line"
        elif after.q != before.q:
            kind = "flip_down" if after.q < before.q else "flip_up"
        is_new = not self._told[kind]
        said = self._worded(kind, before=before.q, q=after.q)
        yield Shot(f"{name}.flip", said, flip_of(self.trace, step, 2 if is_new else 1.1), quick=not is_new, rest=0.7)

    def _worded(self, kind: str, **values: int) -> list[Phrase]:
        """The next wording of this kind of move: "down", then "down_2". When they run out, it passes in silence."""
        self._told[kind] += 1
        key = kind if self._told[kind] == 1 else f"{kind}_{self._told[kind]}"
        return [self.say(key, **values)] if key in self.facts.words.table["landscape"] else []

"""The `storyboard` scene: the run's key moments on one printed sheet."""

from collections.abc import Iterator

from perceptron.messages import InputError
from perceptron.stage.parts.panels import MOST_PANELS, Panel, Panels
from perceptron.stage.run_verbs import updated
from perceptron.stage.shots import Budget, Shot, arrange
from perceptron.stage.stage import Stage
from perceptron.stage.state import Place
from perceptron.story import remarks
from perceptron.story.ending import ending
from perceptron.story.facts import Facts
from perceptron.story.narrator import Narrator
from perceptron.story.pacing import span_of, telling_flip, telling_vertical
from perceptron.story.stops import stops_between, within

_USUAL_PANELS = 6
_CANDIDATES = 40


def shots(stage: Stage, budget: Budget) -> Iterator[Shot]:
    panels = _asked_for(stage.facts) if stage.facts.at else _key_moments(stage.facts)
    if not stage.layout.captions:
        panels = [panel._replace(said=()) for panel in panels]
    yield Shot("storyboard.sheet", None, setting=arrange(Panels(panels=tuple(panels)), camera=stage.home), rest=5)


def _asked_for(facts: Facts) -> list[Panel]:
    steps, narrator = list(dict.fromkeys(facts.at)), Narrator()
    if len(steps) > MOST_PANELS:
        raise InputError(f"--at names {len(steps)} steps, and a sheet holds {MOST_PANELS}. Make two sheets.")
    return [_flip(facts, n, narrator) if facts.trace.moment(n).flip else _step(facts, n, narrator) for n in steps]


def _key_moments(facts: Facts) -> list[Panel]:
    """The first and last state, and the moments between. One with no line in sight gives way to one that has."""
    trace, (after, last), narrator = facts.trace, span_of(facts), Narrator()
    is_whole = last == len(trace.steps)
    until = trace.result.step if is_whole and trace.result.step > after else last
    opening = _standing(facts, after) if after else _step(facts, 0, narrator)
    closing = _standing(facts, last)
    if is_whole:
        closing = Panel(Place(trace.result.step), facts.result, tuple(ending(facts)), "result")
    moments = [place for place in _places(facts, after, until) if place != closing.place]
    in_sight = [place for place in moments if facts.shows(trace.moment(place.step).weights)]
    ends = [opening] if facts.shows(opening.weights) or not in_sight else []
    chosen = (in_sight or moments)[: _USUAL_PANELS - 1 - len(ends)]
    chosen.sort(key=lambda place: (place.step, place.phase == "done"))
    for step, phase in chosen:
        tell = _flip if phase == "done" and trace.moment(step).flip else _step
        ends.append(tell(facts, step, narrator))
    return [*ends, closing]


def _places(facts: Facts, after: int, last: int) -> list[Place]:
    """Moments in order of worth: the first update in sight, the run's turning points, and an even spread."""
    trace = facts.trace
    spread = stops_between(facts, after, last, _CANDIDATES)
    spread = [step for step in spread if facts.shows(trace.moment(step).weights)] or spread
    places = [updated(trace, step) for step in (*spread[:1], *within([trace.backward_step or 0], after, last))]
    for step in [0] if trace.start.flip and not after else telling_flip(facts, after, last):
        places += [Place(step), *([updated(trace, step)] if step else [])]
    places += [updated(trace, step) for step in telling_vertical(facts, after, last)]
    places += [Place(spread[len(spread) * eighths // 8]) for eighths in (4, 2, 6, 1, 3, 5, 7) if spread]
    return list(dict.fromkeys(places))


def _standing(facts: Facts, step: int) -> Panel:
    return Panel(Place(step), facts.trace.state(step).weights, (remarks.standing(facts, step),))


def _step(facts: Facts, step: int, narrator: Narrator) -> Panel:
    """After the step's update, and before any flip."""
    trace = facts.trace
    place, weights = updated(trace, step), trace.moment(step).weights
    if not step:
        return Panel(place, weights, (remarks.start(facts),))
    before, focus = trace.state(step - 1), trace.steps[step - 1].point
    if weights == before.weights:
        said = narrator.each_of([*remarks.verdict(facts, step), *remarks.changes(facts, step)])
        return Panel(place, weights, tuple(said or [remarks.standing(facts, step)]), focus=focus)
    said = narrator.any_of(*remarks.changes(facts, step)) or [facts.words.phrase("replay.step_moves", step=step)]
    if backward := remarks.backward(facts, step):
        said = [backward]
    elif (unusual := remarks.unusual(facts, weights)) and narrator.is_new(unusual[0]):
        said += unusual[1][:1]
    else:
        loss = remarks.loss_change(facts, step)
        said += narrator.first_of(*([loss] if loss else []), *remarks.effects(facts, step))
    return Panel(place, weights, tuple(said), q_before=before.q, focus=focus, ghost=before.weights)


def _flip(facts: Facts, step: int, narrator: Narrator) -> Panel:
    trace = facts.trace
    said = narrator.each_of([facts.words.phrase("replay.flipped"), *remarks.flip_sides(facts, step)])
    said += narrator.first_of(remarks.flip_outcome(facts, step)) or [remarks.standing(facts, step)]
    return Panel(Place(step), trace.state(step).weights, tuple(said), "flip", trace.moment(step).q)

"""Runs on the same data race on one clock, and many seeds settle what one race cannot."""

from collections.abc import Iterator
from itertools import pairwise
from math import sqrt

from perceptron.stage.parts.boundary import Boundary, Sides
from perceptron.stage.parts.floor import Floor, Grid
from perceptron.stage.parts.headings import under_title
from perceptron.stage.parts.lanes import Clock, Lane, SharedAxes, in_lane, stage_of
from perceptron.stage.parts.points import Marks, Points
from perceptron.stage.parts.race_cards import RaceChart, Scores
from perceptron.stage.parts.tally import Legend
from perceptron.stage.race_places import race_places
from perceptron.stage.run_verbs import flip_of, go_to, turn, update, updated
from perceptron.stage.shots import THINK, Budget, Shot, arrange
from perceptron.stage.stage import Stage
from perceptron.stage.state import Place, State
from perceptron.stage.verbs import Verb, after, at_once, change, hide, in_turn, show, together, wait
from perceptron.story.race import Race, race_of
from perceptron.story.standings import only_race, scores_of, verdict
from perceptron.story.stops import stops_between, within
from perceptron.story.words import Phrase
from perceptron.storyboards.lesson import speaker

_RACE_SECONDS, _LEAP = 28, 0.5
# A run that is left alone on the track gets this share of the time that a race would.
_ALONE = 0.5
_WORDINGS = 4


def shots(stage: Stage, budget: Budget) -> Iterator[Shot]:
    facts, race, say = stage.facts, race_of(stage.facts), speaker(stage, "compare")
    if facts.at:
        yield Shot("compare.still", _standing(stage, max(facts.at)), setting=_setting(stage, max(facts.at)))
        return
    end = max(map(race.end, race.runs))
    first, last = facts.steps or (1, end)
    if first > 1:
        yield Shot("compare.start", _standing(stage, first - 1), setting=_setting(stage, first - 1))
    else:
        starts = {trace.in_data_units(trace.start.weights) for trace in race.traces}
        said = say("same_start" if len(starts) == 1 else "start")
        yield Shot("compare.start", said, setting=_setting(stage, 0, is_opening=True), think=THINK)
        if race.by_passes:
            yield Shot("compare.passes", say("passes"))
    yield from _race(stage, first - 1, last, _RACE_SECONDS * budget.detail)
    if last < end:
        yield Shot("compare.pause", say("at", step=last), rest=2)
    elif scores_of(facts):
        yield from _many_seeds(stage)
    else:
        yield Shot("compare.verdict", only_race(facts), think=THINK)


def _setting(stage: Stage, tick: int, *, is_opening: bool = False) -> Verb:
    """Every run as it was at this tick. At the opening, a flip of the start is still to come."""
    race, places = race_of(stage.facts), race_places(stage)
    last = stage.facts.steps[1] if stage.facts.steps else None
    parts = [*under_title(stage)[0], Legend(box=places.legend), Clock(at=places.clock, tick=tick)]
    parts.append(RaceChart(box=places.foot, last=last))
    for run, (trace, cell) in enumerate(zip(race.traces, places.cells, strict=True)):
        step = race.step(run, tick)
        state, place = trace.state(step), Place(step)
        if is_opening:
            state, place = trace.after_update(0), updated(trace, 0)
        axes = SharedAxes(beside=cell.is_leftmost, under=cell.is_lowest)
        plane = Floor(), Sides(), Grid(), axes, Points(), Boundary(passing=0.4), Marks()
        own = State(stage.overhead(cell.plot), state.weights, place, parts=plane)
        ended = not is_opening and race.end(run) <= tick
        parts.append(Lane(tag=str(run), run=run, title=cell.title, own=own, ended=ended))
    return in_turn(arrange(*parts, camera=stage.home), _set_clock(race, tick))


def _standing(stage: Stage, step: int) -> list[Phrase]:
    race, say = race_of(stage.facts), speaker(stage, "compare")
    said = [say("at", step=step) if step else say("at_start")]
    if ended := [run for run in race.runs if race.end(run) < step]:
        said.append(say("had_ended" if len(ended) == 1 else "had_all_ended", runs=race.called(*ended)))
    return said


def _race(stage: Stage, start: int, last: int, seconds: float) -> Iterator[Shot]:
    """It stops for each run's first flip, for its arrival at Q = 0, and for its end."""
    race, say = race_of(stage.facts), speaker(stage, "compare")
    # What happens at the start itself is told only if the race is shown from there.
    told_after = start if start else -1
    flips, events = set[int](), set[int]()
    for run, trace in enumerate(race.traces):
        flips.update(within([race.tick(run, step) for step in trace.flips], told_after, last)[:1])
        arrival = [] if trace.best.q else [race.tick(run, trace.best.step)]
        events.update(within([*arrival, race.end(run)], told_after, last))
    legs = list(pairwise([start, *sorted({start, last, *flips, *events})]))
    weights = [_busyness(race, *leg) for leg in legs]
    hurried = 0
    for (done, stop), weight in zip(legs, weights, strict=True):
        goal = stop - (stop in flips)
        if goal > done:
            said = say(f"onward_{hurried % _WORDINGS + 1}", when=_when(stage, goal))
            hurry = _hurry(stage, done, goal, seconds * weight / (sum(weights) or 1))
            yield Shot(f"compare.steps-{done + 1}-{goal}", said, hurry, quick=True, spread=False, rest=0)
            hurried += 1
        if stop in flips:
            yield _flip(stage, stop)
        if stop in events:
            yield from _finishes(stage, stop)


def _when(stage: Stage, tick: int) -> str:
    race = race_of(stage.facts)
    if race.by_passes:
        return stage.words("label.race_until_pass", number=race.pass_at(tick))
    return stage.words("label.race_until_step", number=tick)


def _busyness(race: Race, done: int, last: int) -> float:
    counts = [len(within(race.traces[run].updates, race.step(run, done), race.step(run, last))) for run in race.runs]
    is_alone = sum(race.end(run) > done for run in race.runs) < 2
    return sqrt(min(max(counts), 100)) * (_ALONE if is_alone else 1)


def _hurry(stage: Stage, done: int, last: int, seconds: float) -> Verb:
    """In leaps, to where any of the lines has visibly moved."""
    race, most = race_of(stage.facts), max(1, round(seconds / _LEAP))
    wanted = {last}
    for run in race.runs:
        steps = stops_between(stage_of(stage, run).facts, race.step(run, done), race.step(run, last), most)
        wanted.update(race.tick(run, step) for step in steps)
    ticks = sorted(wanted)
    ticks = sorted({ticks[len(ticks) * leap // most - 1] for leap in range(1, most + 1)})
    each = min(1.8 * _LEAP, max(_LEAP, seconds / len(ticks)))
    return in_turn(*(_leap(race, origin, tick, each) for origin, tick in pairwise([done, *ticks])))


def _leap(race: Race, origin: int, tick: int, seconds: float, flipping: tuple[int, ...] = ()) -> Verb:
    """All the runs move on together. Those that are `flipping` stop short of this tick's flip."""
    moves = []
    for run, trace in enumerate(race.traces):
        done, step = race.step(run, origin), race.step(run, tick)
        updates = within(trace.updates, done, step)
        if step == done:
            continue
        if run in flipping:
            move = in_turn(at_once(place=Place(step, "sampled")), update(trace, step, seconds))
        elif within(trace.flips, done, step) or trace.state(done).weights == trace.state(step).weights:
            # Weights are never blended across a flip.
            move = after(seconds, go_to(trace, step))
        else:
            begin = at_once(place=Place(updates[0], "sampled")) if len(updates) == 1 else wait(0)
            move = in_turn(begin, turn(trace.state(step).weights, seconds, place=Place(step)))
        moves.append(in_lane(run, move))
    return in_turn(at_once(moving=True), together(wait(seconds), *moves), _set_clock(race, tick))


def _set_clock(race: Race, tick: int) -> Verb:
    """Runs that go by passes are on different steps, so the race as a whole is on none."""
    return in_turn(change(Clock, 0, tick=tick), at_once(moving=False, place=None if race.by_passes else Place(tick)))


def _flip(stage: Stage, tick: int) -> Shot:
    race, say = race_of(stage.facts), speaker(stage, "compare")
    steps = {run: race.step(run, tick) for run in race.runs if race.tick(run, race.step(run, tick)) == tick}
    flipping = tuple(run for run, step in steps.items() if race.traces[run].moment(step).flip)
    trace, step = race.traces[flipping[0]], steps[flipping[0]]
    before, q = trace.moment(step).q, trace.state(step).q
    said = [say("flip", run=race.called(flipping[0]), before=before, q=q)]
    if q > before:
        said.append(say("hurts", run=race.called(flipping[0])))
    updating = _leap(race, tick - 1, tick, 0.8, flipping) if tick else wait(0)
    flips = together(*(in_lane(run, flip_of(race.traces[run], steps[run], 1.6)) for run in flipping))
    turning_over = in_turn(at_once(moving=True), flips, at_once(moving=False))
    return Shot(f"compare.step-{tick}.flip", said, updating, wait(0.9), turning_over, spread=False, rest=1.6)


def _finishes(stage: Stage, tick: int) -> Iterator[Shot]:
    race, say, count = race_of(stage.facts), speaker(stage, "compare"), 0
    for run, trace in enumerate(race.traces):
        if race.end(run) == tick:
            count += 1
            result = in_lane(run, go_to(trace, trace.result.step))
            ending = change(Lane, 0, tag=str(run), ended=True)
            yield Shot(f"compare.step-{tick}.finish-{count}", _finish(stage, run), result, ending, rest=2)
        elif not trace.best.q and race.tick(run, trace.best.step) == tick:
            said = say("arrives", run=race.called(run), step=trace.best.step)
            yield Shot(f"compare.step-{tick}.zero-{run + 1}", said, rest=2)


def _finish(stage: Stage, run: int) -> Phrase:
    race = race_of(stage.facts)
    trace = race.traces[run]
    steps, result = len(trace.steps), trace.result
    if trace.ending == "diverged":
        key = "diverges"
    elif not result.q and trace.best.step == steps:
        key = "solves" if steps else "solved_at_once"
    elif result.step < steps:
        key = "stops"
    else:
        key = "ends" if result.q else "ends_clean"
    return speaker(stage, "compare")(key, run=race.called(run), steps=steps, q=result.q)


def _many_seeds(stage: Stage) -> Iterator[Shot]:
    facts, say, scores = stage.facts, speaker(stage, "compare"), scores_of(stage.facts)
    seeds = max(score.seeds for score in scores.values())
    said = [say("seeds" if len(scores) == len(facts.traces) else "seeds_some", seeds=seeds)]
    # Limits that differ are in the runs' names.
    limits = {trace.settings.max_steps for trace in facts.traces if trace.settings}
    if len(limits) == 1:
        said.append(say("limit", steps=min(limits)))
    if any(0 < score.solved < seeds for score in scores.values()):
        said.append(say("median"))
    card = Scores(box=race_places(stage).foot, grown=0)
    yield Shot("compare.seeds", said, hide(RaceChart), show(card), change(Scores, 2, grown=1), spread=False, rest=1.5)
    yield Shot("compare.verdict", verdict(facts), think=THINK)

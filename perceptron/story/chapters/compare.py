"""Runs on the same data race on one step counter, and many seeds settle what one race cannot."""

from dataclasses import dataclass
from itertools import pairwise
from math import sqrt
from statistics import median_low

from perceptron.learning.series import affordable_runs
from perceptron.story.brief import Brief, Budget
from perceptron.story.figures import short
from perceptron.story.pacing import fast_forward, in_sight, leap_moves, leap_stops, within
from perceptron.story.timeline import Beat, Move, beat
from perceptron.story.words import Phrase
from perceptron.trace.model import Settings, Trace

LETTERS = "ABCD"
MANY_SEEDS, FEW_SEEDS = 200, 30
# Runs that never reach Q = 0 take all of their steps, so they get fewer seeds.
_STEPS_TO_SPEND = 400_000


@dataclass(frozen=True)
class Race:
    """`horizon` is the step on which the first run ends. On a flip, `flipping` are the runs that make one."""

    names: tuple[str, ...]
    step: int
    origin: int
    horizon: int
    flipping: tuple[int, ...] = ()


@dataclass(frozen=True)
class Score:
    """`steps` is the median over the seeds that reach Q = 0, and `q` the median of the best Q over all."""

    seeds: int
    solved: int
    steps: int | None
    q: int


@dataclass(frozen=True)
class Standings:
    race: Race
    scores: tuple[Score | None, ...]


def finish(trace: Trace) -> int:
    """The step on which a run leaves the race. A recorded loop may go on after Q = 0."""
    return len(trace.steps) if trace.result.q else trace.result.step


def beats(brief: Brief, budget: Budget) -> list[Beat]:
    traces, say, names = brief.traces, brief.words.phrase, run_names(brief)
    end = max(map(finish, traces))
    first, last = brief.steps or (1, end)
    flips = {next(iter(within(trace.flips, first - 2 if first == 1 else first - 1, last)), -1) for trace in traces}
    ends = {step for step in map(finish, traces) if first <= step <= last}
    stops = sorted({first - 1, last, *ends, *flips} - {-1})

    def race(step: int, origin: int = 0, flipping: tuple[int, ...] = ()) -> Race:
        return Race(names, step, origin, max(1, min(ends or [last])), flipping)

    if brief.still:
        return [beat("still", [say("compare.at", step=last)], Move("rest", race(last)), step=last)]
    same = len({trace.in_data_units(trace.start.weights) for trace in traces}) == 1
    opening = say("compare.at", step=first - 1) if first > 1 else say("compare.same_start" if same else "compare.start")
    found = [beat("start", [opening], Move("before" if first == 1 else "rest", race(first - 1)), step=first - 1)]
    dawn = min(next(in_sight(brief, trace, trace.updates), 0) for trace in traces)
    updates = sorted({step for trace in traces for step in trace.updates if step >= dawn})
    weight = sum(sqrt(len(within(updates, a, b))) for a, b in pairwise(stops)) or 1
    for after, stop in pairwise([stops[0], *stops]):
        flipping = tuple(i for i, trace in enumerate(traces) if stop in flips and stop in trace.flips)
        goal = stop - bool(flipping)
        if goal > after:
            moved = within(updates, after, goal)
            # A run that is left alone on the track gets less time.
            share = 0.6 if sum(finish(trace) > after for trace in traces) > 1 else 0.35
            count = round(budget.seconds * share * sqrt(len(moved)) / weight)
            found.append(fast_forward(brief, after, goal, leap_moves(after, leap_stops(moved, count, goal), race)))
        if flipping:
            found.append(_flip(brief, race(stop, goal, flipping)))
        finishers = [
            _finish(brief, i) for i, trace in enumerate(traces) if finish(trace) == stop and (stop > after or not stop)
        ]
        for index, said in enumerate(finishers):
            found.append(beat(f"step-{stop}.finish-{index + 1}", [said], Move("rest", race(stop), hold=2), step=stop))
    return found + (_standings(brief, race(last)) if last >= end else [])


def _flip(brief: Brief, race: Race) -> Beat:
    index = race.flipping[0]
    old, new = brief.traces[index].moment(race.step).q, brief.traces[index].state(race.step).q
    said = [brief.words.phrase("compare.flip", run=LETTERS[index], before=old, q=new)]
    said += [brief.words.phrase("compare.hurts", run=LETTERS[index])] if new > old else []
    moves = [Move("turn", race, 0.7, 0, fade=0)] if race.step else []
    moves += [Move("negate", race, hold=1.2), Move("flip", race, 1.5, 0, fade=0), Move("flipped", race, hold=1.8)]
    return beat(f"step-{race.step}.flip", said, *moves, step=race.step)


def _finish(brief: Brief, index: int) -> Phrase:
    trace = brief.traces[index]
    if trace.result.q:
        return brief.words.phrase("compare.stops", run=LETTERS[index], steps=len(trace.steps), q=trace.result.q)
    return brief.words.phrase("compare.solves", run=LETTERS[index], step=trace.result.step)


def _standings(brief: Brief, race: Race) -> list[Beat]:
    repeatable = [(trace, trace.settings) for trace in brief.traces if trace.settings]
    if not repeatable:
        return []
    longest = max(len(trace.steps) for trace, _ in repeatable) + 1
    wanted = min(MANY_SEEDS, max(FEW_SEEDS, _STEPS_TO_SPEND // longest // 10 * 10))
    seeds = brief.runs or min(affordable_runs(trace, settings, wanted) for trace, settings in repeatable)
    facts = Standings(race, tuple(_score(brief, index, seeds) for index in range(len(brief.traces))))
    scores = {LETTERS[index]: score for index, score in enumerate(facts.scores) if score}
    top = max(score.solved for score in scores.values())
    always = all(score.solved == seeds for score in scores.values())
    leaders = [letter for letter, score in scores.items() if _could_be_chance(top, score.solved, seeds)]
    if not top:
        verdict = brief.words.phrase("compare.none" if brief.separable else "compare.inseparable")
    elif len(leaders) == 1 and len(scores) > 1:
        verdict = brief.words.phrase("compare.leader", run=leaders[0], solved=top, seeds=seeds)
    else:
        verdict = brief.words.phrase("compare.always" if always else "compare.level")
    said = [brief.words.phrase("compare.seeds", seeds=seeds)]
    # Limits that differ are in the runs' names.
    if len(limits := {settings.max_steps for _, settings in repeatable}) == 1:
        said.append(brief.words.phrase("compare.limit", steps=min(limits)))
    said += [brief.words.phrase("compare.median")] if top and not always else []
    return [
        beat("seeds", said, Move("standings", facts, 2)),
        beat("verdict", [verdict], Move("verdict", facts, hold=5)),
    ]


def _could_be_chance(first: int, second: int, seeds: int) -> bool:
    """Are two counts of successes within two standard errors of each other?"""
    rate = (first + second) / (2 * seeds)
    return abs(first - second) <= 2 * sqrt(2 * seeds * rate * (1 - rate))


def _score(brief: Brief, index: int, seeds: int) -> Score | None:
    if not (runs := brief.series(index, seeds)):
        return None
    solved = [one.steps for one in runs if not one.result.q]
    return Score(seeds, len(solved), median_low(solved) if solved else None, median_low(one.result.q for one in runs))


def run_names(brief: Brief) -> tuple[str, ...]:
    """Each run, named by the settings in which it differs from the others."""
    words = brief.words
    settings = [trace.settings for trace in brief.traces if trace.settings]
    differing = [name for name in Settings.__struct_fields__ if len({getattr(one, name) for one in settings}) > 1]

    def name(trace: Trace) -> str:
        if not trace.settings:
            return words("setting.recorded")
        parts = []
        for field in differing or ["rule"]:
            value = getattr(trace.settings, field)
            if field == "start":
                value = "given" if value else "random"
            key = f"setting.{field}_{value}" if isinstance(value, str) else f"setting.{field}"
            start = "; ".join(words.number(short(weight)) for weight in trace.start.weights)
            parts.append(words(key, value=str(value) if field == "seed" else value, start=start))
        return ", ".join(parts)

    return tuple(name(trace) for trace in brief.traces)

"""What many seeds say about the settings of a race."""

from collections.abc import Sequence
from functools import lru_cache
from math import sqrt
from statistics import median_low
from typing import NamedTuple

from perceptron.learning.series import Outcome
from perceptron.story.facts import Facts
from perceptron.story.race import race_of
from perceptron.story.words import Phrase, Words


class Score(NamedTuple):
    """`steps` is the median over the seeds that end at Q = 0, and `q` the median of the result's Q over all."""

    seeds: int
    solved: int
    steps: int | None
    q: int


@lru_cache(maxsize=4)
def scores_of(facts: Facts) -> dict[int, Score]:
    """For each run that other seeds could change."""
    return {run: _score(outcomes) for run, outcomes in enumerate(facts.series) if outcomes}


def _score(outcomes: Sequence[Outcome]) -> Score:
    steps = [one.steps for one in outcomes if not one.result.q]
    q = median_low(one.result.q for one in outcomes)
    return Score(len(outcomes), len(steps), median_low(steps) if steps else None, q)


def share(words: Words, part: int, whole: int) -> str:
    """To the nearest percent, but 0% means none and 100% means all."""
    percent = (200 * part + whole) // (2 * whole)
    if percent == 0 and part:
        return "<" + words("label.percent", percent=1)
    if percent == 100 and part < whole:
        return ">" + words("label.percent", percent=99)
    return words("label.percent", percent=percent)


def could_be_chance(first: int, second: int, seeds: int) -> bool:
    """Are two counts of successes within two standard errors of each other?"""
    rate = (first + second) / (2 * seeds)
    return abs(first - second) <= 2 * sqrt(2 * seeds * rate * (1 - rate))


def verdict(facts: Facts) -> list[Phrase]:
    """Of the settings that have a score. Where some have none, it does not speak for them."""
    say, called, scores = facts.words.phrase, race_of(facts).called, scores_of(facts)
    best = max(scores, key=lambda run: scores[run].solved)
    seeds, top = scores[best][:2]
    if not top and not facts.separable:
        return [say("compare.inseparable")]
    if len(scores) == 1:
        return [say("compare.alone", run=called(best), solved=top, seeds=seeds)]
    if not top:
        return [say("compare.none", runs=called(*scores))]
    if all(score.solved == seeds for score in scores.values()):
        return [say("compare.always", runs=called(*scores))]
    leaders = [run for run, score in scores.items() if could_be_chance(top, score.solved, seeds)]
    laggards = [run for run in scores if run not in leaders]
    if len(leaders) == 1:
        return [say("compare.leader", run=called(best), others=called(*laggards), solved=top, seeds=seeds)]
    said = [say("compare.level", runs=called(*leaders))]
    if laggards:
        key = "compare.laggard" if len(laggards) == 1 else "compare.laggards"
        said.append(say(key, runs=called(*laggards), run=called(best)))
    return said


def only_race(facts: Facts) -> list[Phrase]:
    """For runs of which none has a score: who won, and why there is no more to count."""
    say, race = facts.words.phrase, race_of(facts)
    arrivals = {run: race.tick(run, trace.best.step) for run, trace in enumerate(facts.traces) if not trace.best.q}
    winners = [run for run, tick in arrivals.items() if tick == min(arrivals.values())]
    if len(winners) == 1:
        outcome = say("compare.won", run=race.called(*winners))
    elif winners:
        outcome = say("compare.tied", runs=race.called(*winners))
    else:
        outcome = say("compare.no_winner" if facts.separable else "compare.inseparable")
    reasons = {"compare.no_chance" if trace.settings else "compare.recorded" for trace in facts.traces}
    return [outcome, say(reasons.pop() if len(reasons) == 1 else "compare.no_repeats")]

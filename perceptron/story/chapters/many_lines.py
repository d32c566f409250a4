"""Other seeds end on other lines, and all correct lines cover one exact region."""

from dataclasses import dataclass

import numpy as np

from perceptron.data.numbers import EXACT, ZERO
from perceptron.learning.series import Outcome, affordable_runs
from perceptron.story.brief import Brief, Budget, FalseForTrace
from perceptron.story.geometry import SQUARE, Spot, opposite, positive_side
from perceptron.story.timeline import Beat, Move, beat
from perceptron.trace.neuron import weighted_sum

FEW, MANY = 10, 100


@dataclass(frozen=True)
class Runs:
    """`outcomes[:known]` are on screen, and the rest come in. `certain` is where all correct lines say −1, and +1."""

    outcomes: tuple[Outcome, ...]
    known: int
    certain: tuple[tuple[Spot, ...], ...] = ()


def beats(brief: Brief, budget: Budget) -> list[Beat]:
    trace, say = brief.trace, brief.words.phrase
    if not trace.settings:
        raise FalseForTrace("a recorded loop cannot be run again")
    if not brief.separable:
        raise FalseForTrace("no line separates this data")
    runs = tuple(brief.series(0, brief.runs or affordable_runs(trace, trace.settings, MANY)))
    if len({one.result.weights for one in runs if not one.result.q}) < 2:
        raise FalseForTrace("fewer than two runs end on different correct lines")
    found = []
    for name, some, known, motion in (("few", runs[:FEW], 1, 3.2), ("many", runs, FEW, 3.4)):
        if len(some) > known:
            good = sum(not one.result.q for one in some)
            said = say(f"many_lines.{name}{'' if good == len(some) else '_partly'}", runs=len(some), good=good)
            found.append(beat(name, [said], Move("lines", Runs(some, known), motion, hold=1.2)))
    region = Move("region", Runs(runs, len(runs), _certain(brief)), hold=2.5, fade=0.9)
    return [*found, beat("region", [say("many_lines.region")], region)]


def _certain(brief: Brief) -> tuple[tuple[Spot, ...], ...]:
    """The two areas that no correct line enters."""
    data, spots = brief.trace.dataset, brief.view.spots
    sides = [np.flatnonzero(np.array(data.labels) == side) for side in (-1, 1)]
    negative, positive = list(SQUARE), list(SQUARE)
    # Beyond a few hundred, more bounding lines change no pixel.
    for a, b in [*brief.normals[: -1 : 1 + len(brief.normals) // 400], brief.normals[-1]]:
        heights = spots @ brief.view.line((a, b, ZERO))[:2]
        nearest = sides[0][np.argmax(heights[sides[0]])], sides[1][np.argmin(heights[sides[1]])]
        low, high = (brief.view.line((a, b, EXACT.minus(weighted_sum((a, b, ZERO), data.points[i])))) for i in nearest)
        negative, positive = positive_side(opposite(low), negative), positive_side(high, positive)
    return tuple(negative), tuple(positive)

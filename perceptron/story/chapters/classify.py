"""New points drop in and take a class."""

from dataclasses import dataclass
from decimal import Decimal

import numpy as np

from perceptron.data.builtin import BUILTINS
from perceptron.data.dataset import Point
from perceptron.story.brief import Brief, Budget
from perceptron.story.figures import short
from perceptron.story.timeline import Beat, Move, beat
from perceptron.trace.neuron import weighted_sum

_ARTICLE_POINTS = (Decimal(35), Decimal(40)), (Decimal(15), Decimal(50))
_TOLD_ONE_BY_ONE = 3


@dataclass(frozen=True)
class Arrival:
    """`points[:settled]` have their class, and the `arriving` ones after them are getting theirs."""

    points: tuple[Point, ...]
    settled: int
    arriving: int = 1


def beats(brief: Brief, budget: Budget) -> list[Beat]:
    say = brief.words.phrase
    points = brief.new or (_ARTICLE_POINTS if brief.trace.dataset == BUILTINS["insects"]() else _free_points(brief))
    found = [beat("ready", [say("classify.ready")], Move("ready", Arrival(points, 0, 0)))]
    for index, point in enumerate(points[:_TOLD_ONE_BY_ONE]):
        facts, total = Arrival(points, index), weighted_sum(brief.trace.result.weights, point)
        side = "above" if total > 0 else "below" if total else "zero"
        # Rounding must not carry the point across the line.
        near = short(point[0]), short(point[1])
        shown = near if weighted_sum(brief.trace.result.weights, near).compare(0) == total.compare(0) else point
        said = say(f"classify.{side}", point=brief.words.pair(shown), name=brief.classes[total >= 0])
        asking = Move("drop", facts, 0.7, 0, fade=0.15), Move("sum", facts, hold=1)
        found.append(beat(f"point-{index + 1}", [say("classify.ask")], *asking))
        found.append(beat(f"point-{index + 1}.answer", [said], Move("answer", facts)))
    if (rest := len(points) - _TOLD_ONE_BY_ONE) > 0:
        facts = Arrival(points, _TOLD_ONE_BY_ONE, rest)
        found.append(beat("rest", [say("classify.rest")], Move("drop", facts, 0.9), Move("answer", facts, hold=1.5)))
    return found


def _free_points(brief: Brief) -> tuple[Point, ...]:
    """A round point near each class, but clear of the data."""
    spots, labels = brief.view.spots, np.array(brief.trace.dataset.labels)
    grid = [(u / 10, v / 10) for u in range(-8, 9) for v in range(-8, 9)]
    free = dict.fromkeys(brief.view.point(spot) for spot in grid)
    places = np.array([brief.view.spot(point) for point in free])
    room = np.linalg.norm(places[:, None] - spots[:: 1 + len(spots) // 2000], axis=2).min(axis=1)
    line, chosen = brief.line(brief.best), []
    for side in (1, -1):
        away = np.linalg.norm(places - spots[labels == side].mean(axis=0), axis=1)
        depth = side * (places @ line[:2] + line[2])
        chosen.append(int(np.argmin(away + 20 * np.maximum(0, 0.16 - room) + 20 * np.maximum(0, 0.12 - depth))))
        room = np.minimum(room, np.linalg.norm(places - places[chosen[-1]], axis=1))
    return tuple(list(free)[index] for index in chosen)

"""What there is to say of a run's way over the map of all lines."""

import numpy as np

from perceptron.learning.separability import is_separable
from perceptron.story.error_map import error_map
from perceptron.story.facts import Facts
from perceptron.story.geometry import blend
from perceptron.story.pacing import telling_flip
from perceptron.story.stops import within
from perceptron.story.words import Phrase
from perceptron.trace.neuron import ANSWER_ON_LINE, Weights, has_line

_SEARCHED = 60


def kind_of_update(facts: Facts, step: int) -> str:
    """It is "down", "up" or "level" by its Q, unless it steps over the valley of Q = 0."""
    before, after = facts.trace.state(step - 1), facts.trace.after_update(step)
    if before.q and after.q and _crosses_valley(facts, before.weights, after.weights):
        return "overshoot"
    if after.q == before.q:
        return "level"
    return "down" if after.q < before.q else "up"


def _crosses_valley(facts: Facts, before: Weights, after: Weights) -> bool:
    if not (facts.separable and has_line(before) and has_line(after)):
        return False
    lines = np.array([blend(facts.line(before), facts.line(after), share) for share in np.linspace(0, 1, 25)])
    # A sample of the points rules out nearly every update, and quickly.
    for every in (1 + facts.count // 100, 1):
        margins = (facts.view.spots[::every] @ lines[:, :2].T + lines[:, 2]).T * facts.labels[::every]
        if not (margins > 1e-9).all(axis=1).any():
            return False
    return True


def turning_points(facts: Facts, after: int, last: int) -> list[int]:
    """Updates in order of worth: the first, a flip, the one that gives the result, and the first of each kind."""
    trace = facts.trace
    updates = within(trace.updates, after, last)
    first_of_kind: dict[str, int] = {}
    for step in updates[:_SEARCHED]:
        first_of_kind.setdefault(kind_of_update(facts, step), step)
    best = within([trace.best.step], after, last)
    return list(dict.fromkeys([*updates[:1], *telling_flip(facts, after, last), *best, *first_of_kind.values()]))


def oddity(facts: Facts, weights: Weights) -> tuple[str, list[Phrase]] | None:
    """Why the dot is not simply on a colour of the map, if it is not."""
    say, spot = facts.words.phrase, error_map(facts).spot(facts.line(weights))
    if not spot:
        return "no_line", [say("landscape.no_line")]
    if abs(spot[1]) > 1:
        return "beyond", [say("landscape.beyond")]
    if not facts.trace.judge.on_line(weights):
        return None
    zero = facts.trace.zero
    if zero == "observed":
        return "border", [say("landscape.border"), say("landscape.border_loop")]
    if answer := ANSWER_ON_LINE[zero]:
        return "border", [say("landscape.border"), say("landscape.border_class", name=facts.classes[answer > 0])]
    return "border", [say("landscape.border"), say("landscape.border_mistake")]


def without_bias(facts: Facts) -> list[Phrase]:
    say, scaling = facts.words.phrase, facts.trace.scaling
    is_centred = scaling and any(scaling.centre)
    if facts.separable and not is_centred and not is_separable(facts.trace.dataset, bias=False):
        return [say("landscape.no_bias"), say("landscape.out_of_reach")]
    return [say("landscape.no_bias")]

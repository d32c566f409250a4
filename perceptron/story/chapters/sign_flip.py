"""w and −w are one line with its sides swapped, so most points, or all, can be wrong."""

from dataclasses import dataclass

from perceptron.story.brief import Brief, Budget
from perceptron.story.timeline import Beat, Move, beat
from perceptron.story.words import Phrase
from perceptron.trace.model import State
from perceptron.trace.neuron import Weights, negated

_SEARCHED = 200


@dataclass(frozen=True)
class Swap:
    before: State
    after: State


def beats(brief: Brief, budget: Budget) -> list[Beat]:
    say, count = brief.words.phrase, len(brief.trace.dataset.points)
    swap, origin = _example(brief)
    values = {"n": count, "before": swap.before.q, "q": swap.after.q}
    puzzle = say("sign_flip.most" if 2 * swap.before.q > count else "sign_flip.some", **values)
    outcome = say(
        "sign_flip.on_line" if brief.trace.judge.on_line(swap.before.weights) else "sign_flip.trade", **values
    )
    found = [
        beat("puzzle", [origin, puzzle], Move("before", swap)),
        beat("negate", [say("sign_flip.negate")], Move("negate", swap, hold=1.4), Move("flip", swap, 2, fade=0)),
        beat("answer", [outcome], Move("after", swap)),
    ]
    extreme = _swap_to(brief, brief.best)
    if extreme.before.q == count > swap.before.q and not extreme.after.q:
        moves = Move("before", extreme, hold=1.6), Move("negate", extreme), Move("flip", extreme, 1.4, 0, fade=0)
        found.append(beat("all-wrong", [say("sign_flip.all")], *moves, Move("after", extreme, hold=1.2)))
    return found


def _swap_to(brief: Brief, weights: Weights) -> Swap:
    before, after = (State(one, brief.trace.judge.q(one)) for one in (negated(weights), weights))
    return Swap(before, after)


def _example(brief: Brief) -> tuple[Swap, Phrase]:
    """The run's most helpful flip of a line in sight, or else one made from its weights."""
    trace, say = brief.trace, brief.words.phrase
    if seen := [step for step in trace.flips[:_SEARCHED] if brief.shows(trace.moment(step).weights)]:
        step = max(seen, key=lambda step: trace.moment(step).q - trace.state(step).q)
        origin = say("sign_flip.own" if step else "sign_flip.own_start", step=step)
        return Swap(trace.after_update(step), trace.state(step)), origin
    weights = brief.best if brief.shows(brief.best) else brief.specimen
    return _swap_to(brief, weights), say("sign_flip.example" if trace.flips else "sign_flip.made")

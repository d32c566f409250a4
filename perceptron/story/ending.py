"""What can truly be said of how a run ends. Every sentence is true of a picture of `facts.result`."""

from perceptron.learning.advice import least_loss_is_not_least_q
from perceptron.learning.separability import conflicts, is_separable
from perceptron.story.facts import Facts
from perceptron.story.words import Phrase

_GRADIENT_ENDINGS = {
    "converged": "ending.converged",
    "stalled": "ending.stalled",
    "diverged": "ending.diverged",
    "growing without end": "ending.growing",
}


def ending(facts: Facts) -> list[Phrase]:
    """One to three sentences, which fit one caption."""
    return [phrase for phrase in (outcome(facts), reason(facts), better_earlier(facts)) if phrase]


def outcome(facts: Facts) -> Phrase:
    trace, say = facts.trace, facts.words.phrase
    q, steps = trace.result.q, trace.result.step
    if not trace.settings:
        return say("ending.loop" if q else "ending.loop_clean", steps=steps, q=q)
    if trace.is_gradient:
        key = _GRADIENT_ENDINGS.get(trace.ending, "ending.stopped")
        return say(key, steps=steps, q=q)
    if q:
        return say("ending.best", q=q)
    if not steps:
        return say("ending.at_once")
    if epoch := trace.epoch(steps):
        return say("ending.solved_in_epoch", steps=steps, epoch=epoch)
    return say("ending.solved", steps=steps)


def reason(facts: Facts) -> Phrase | None:
    """Why mistakes are left, or what it means that none is."""
    trace, say = facts.trace, facts.words.phrase
    if trace.ending in ("diverged", "stalled", "growing without end"):
        return None
    if not trace.result.q:
        # A point on the line may count as right, and is still on neither side.
        return None if trace.judge.on_line(facts.result) else say("ending.separates")
    if least_loss_is_not_least_q(trace):
        return say("ending.least_loss")
    if conflicts(trace.dataset):
        return say("ending.conflict")
    if not facts.separable:
        return say("ending.inseparable")
    if not trace.settings:
        # A loop may have aims of its own, such as a wide margin, so it has not failed.
        return None
    if not trace.has_bias and not _separable_without_bias(facts):
        return say("ending.needs_bias")
    # Gradient descent may have passed through a separating line, and gone on.
    if not trace.best.q:
        return None
    return say("ending.unfinished")


def better_earlier(facts: Facts) -> Phrase | None:
    """A run that ends on its last state may have passed a better one."""
    best = facts.trace.best
    if best.q >= facts.trace.result.q:
        return None
    return facts.words.phrase("ending.better" if best.step else "ending.better_start", step=best.step, q=best.q)


def _separable_without_bias(facts: Facts) -> bool:
    return is_separable(facts.trace.dataset, bias=False)

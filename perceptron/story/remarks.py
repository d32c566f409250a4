"""What is true of one step, as sentences. Each is chosen from the trace's numbers, never assumed from a rule."""

from math import dist

from perceptron.data.numbers import EXACT, canonical
from perceptron.story.brief import Brief
from perceptron.story.figures import line_equation, short
from perceptron.story.words import Phrase
from perceptron.trace.neuron import Weights, has_line, is_horizontal, is_vertical, weighted_sum

# A move of about the line's own thickness.
_BARELY = 0.02


def start(brief: Brief) -> Phrase:
    trace = brief.trace
    drawn = trace.settings and not trace.settings.start
    return brief.words.phrase(
        "training.random_start" if drawn else "training.given_start", q=trace.start.q, n=len(trace.dataset.points)
    )


def verdict(brief: Brief, step: int) -> Phrase | None:
    """Why the sampled point got its answer. None when the loop did not record a point."""
    trace, index = brief.trace, brief.trace.steps[step - 1].point
    if index is None:
        return None
    before = trace.state(step - 1).weights
    total = weighted_sum(before, trace.judge.points[index])
    sign = "below" if total < 0 else "above" if total else "on_line" if has_line(before) else "zero"
    right = (total >= 0) == (trace.dataset.labels[index] > 0)
    return brief.words.phrase(f"verdict.{sign}_{'right' if right else 'wrong'}", name=brief.classes[total >= 0])


def moved_weights(before: Weights, after: Weights) -> list[int]:
    return [index for index in range(3) if before[index] != after[index]]


def change(brief: Brief, step: int, *, explain: bool) -> Phrase:
    trace, words = brief.trace, brief.words
    before, now = trace.state(step - 1).weights, trace.steps[step - 1]
    moved = moved_weights(before, now.weights)
    rule = trace.settings.rule if trace.settings and explain else None
    if len(moved) != 1:
        if rule == "rosenblatt" and now.point is not None:
            return words.phrase("change.added" if trace.dataset.labels[now.point] > 0 else "change.subtracted")
        return words.phrase("change.several" if moved else "change.none")
    amount = canonical(EXACT.subtract(now.weights[moved[0]], before[moved[0]]))
    size, key = short(amount.copy_abs()), "change.grows" if amount > 0 else "change.shrinks"
    key += "_about" if size != amount.copy_abs() else ""
    return words.phrase(key, weight=words.weights[moved[0]], amount=size)


def reason(brief: Brief, step: int) -> Phrase | None:
    """Why the article's rule moves a weight on this step."""
    settings, index = brief.trace.settings, brief.trace.steps[step - 1].point
    if not settings or settings.rule != "article" or index is None:
        return None
    key = "change.too_low" if brief.trace.dataset.labels[index] > 0 else "change.too_high"
    return brief.words.phrase(key, rate=settings.learning_rate)


def effect_on_sum(brief: Brief, step: int) -> list[Phrase]:
    """What the update did for the point that called for it."""
    trace, now = brief.trace, brief.trace.steps[step - 1]
    if now.point is None:
        return []
    point, before = trace.dataset.points[now.point], trace.state(step - 1).weights
    old, new = (brief.sum(weights, point) for weights in (before, now.weights))
    return [brief.words.phrase("change.sum", before=old.total, after=new.total)] if old.total != new.total else []


def has_negative_input(brief: Brief, step: int) -> bool:
    """Did this step move one weight, whose input is below 0?"""
    trace, now = brief.trace, brief.trace.steps[step - 1]
    moved = moved_weights(trace.state(step - 1).weights, now.weights)
    return now.point is not None and moved in ([0], [1]) and trace.judge.points[now.point][moved[0]] < 0


def breaks_a_point(brief: Brief, step: int) -> bool:
    trace = brief.trace
    old, new = (trace.judge.mistakes(state.weights) for state in (trace.state(step - 1), trace.after_update(step)))
    return bool((new & ~old).any())


def _are_parallel(before: Weights, after: Weights) -> bool:
    return EXACT.multiply(before[0], after[1]) == EXACT.multiply(before[1], after[0])


def are_opposed(before: Weights, after: Weights) -> bool:
    """Are these parallel lines that face opposite ways?"""
    lead = 0 if before[0] else 1
    return _are_parallel(before, after) and EXACT.multiply(before[lead], after[lead]) < 0


def motion(brief: Brief, step: int) -> Phrase | None:
    """What the line visibly does in this step's update."""
    before, after = brief.trace.state(step - 1).weights, brief.trace.moment(step).weights
    if not brief.shows(after):
        return None
    if not brief.shows(before):
        return brief.words.phrase("change.enters_opposed" if are_opposed(before, after) else "change.enters")
    if 0 < dist(brief.line(before), brief.line(after)) < _BARELY:
        return brief.words.phrase("change.barely")
    if not _are_parallel(before, after):
        return brief.words.phrase("change.turns")
    lead = 0 if before[0] else 1
    moves = EXACT.multiply(before[2], after[lead]) != EXACT.multiply(before[lead], after[2])
    if are_opposed(before, after):
        return brief.words.phrase("change.opposed" if moves else "change.reversed")
    return brief.words.phrase("change.slides") if moves else None


def state(brief: Brief, weights: Weights) -> Phrase | None:
    """What is unusual about these weights, if anything."""
    words = brief.words
    if not has_line(weights):
        key = "state.no_line" if weights[2] else "state.all_zero"
        return words.phrase(key, name=brief.classes[weights[2] >= 0])
    equation = line_equation(brief.trace.in_data_units(weights), brief.view, words)
    if not brief.shows(weights):
        return words.phrase("state.hidden", name=brief.classes[brief.line(weights)[2] >= 0])
    if is_vertical(weights) or is_horizontal(weights):
        return words.phrase("state.vertical" if weights[0] else "state.horizontal", equation=equation)
    if count := brief.trace.judge.on_line(weights):
        return words.phrase("state.on_line", count=count, name=brief.classes[1])
    return None


def flip_cause(brief: Brief, step: int) -> Phrase:
    trace, words = brief.trace, brief.words
    q, policy = trace.moment(step).q, trace.settings and trace.settings.flip
    if policy and not step and q == len(trace.dataset.points):
        return words.phrase("flip.all_wrong")
    if policy == "worse" and step and q > trace.state(step - 1).q:
        return words.phrase("flip.rose", before=trace.state(step - 1).q, q=q)
    return words.phrase("flip.lower" if policy == "better" and trace.state(step).q < q else "flip.plain")


def flip_effect(brief: Brief, step: int) -> list[Phrase]:
    old, new = brief.trace.after_update(step), brief.trace.state(step)
    sides = "flip.view" if has_line(old.weights) else "flip.plane" if old.weights[2] else "flip.nothing"
    sides = "flip.sides" if brief.shows(old.weights) else sides
    outcome = "flip.falls" if new.q < old.q else "flip.rises" if new.q > old.q else "flip.stays"
    return [brief.words.phrase(sides), brief.words.phrase(outcome, before=old.q, q=new.q)]


def result(brief: Brief) -> Phrase:
    trace, words = brief.trace, brief.words
    if trace.result.q:
        return words.phrase("end.unfinished" if brief.separable else "end.inseparable", q=trace.result.q)
    if not trace.result.step:
        return words.phrase("end.at_once")
    return words.phrase("end.separated", steps=trace.result.step)

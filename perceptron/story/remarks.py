"""What can truly be said of one step of a run. Each function says of which picture its sentences are true."""

from decimal import Decimal

from perceptron.data.numbers import EXACT, canonical
from perceptron.story.facts import Facts
from perceptron.story.figures import short, short_pair
from perceptron.story.words import Phrase
from perceptron.trace.neuron import ANSWER_ON_LINE, Weights, has_line, is_horizontal, is_vertical, weighted_sum

# A line that only just misses the view needs no remark: a wide plot still shows it.
_WELL_OUTSIDE = 1.6


def start(facts: Facts) -> Phrase:
    """Of the starting weights, before any flip."""
    trace, key = facts.trace, "replay.given_start"
    if not any(trace.start.weights):
        key = "replay.zero_start"
    elif trace.settings and not trace.settings.start:
        key = "replay.random_start"
    return facts.words.phrase(key, q=trace.start.q, n=facts.count)


def standing(facts: Facts, step: int) -> Phrase:
    """Of the state after this step."""
    return facts.words.phrase("replay.standing", step=step, q=facts.trace.state(step).q)


def sum_of(facts: Facts, weights: Weights, index: int) -> str:
    """A point's sum as its card has it."""
    total = facts.sum(weights, facts.trace.dataset.points[index])
    return ("" if total.relation == "=" else "≈") + facts.words.number(total.total)


def verdict(facts: Facts, step: int) -> list[Phrase]:
    """Of the step's point before the update: why it gets its answer."""
    trace, say = facts.trace, facts.words.phrase
    judged, index = trace.verdict(step), trace.steps[step - 1].point
    if judged is None or index is None:
        return []
    truth = facts.classes[trace.dataset.labels[index] > 0]
    if not judged.on_line:
        above = judged.answer == 1
        answer = say("replay.above" if above else "replay.below", name=facts.classes[above])
        return [answer, say("replay.is_right") if judged.right else say("replay.is_wrong", name=truth)]
    where = say("replay.on_line" if has_line(trace.state(step - 1).weights) else "replay.zero_sum")
    if trace.zero == "observed":
        return [where, say("replay.loop_passes" if judged.right else "replay.loop_objects")]
    if judged.answer is None:
        return [where, say("replay.counts_as_mistake")]
    key = "replay.counts_right" if judged.right else "replay.counts_wrong"
    return [where, say(key, name=facts.classes[judged.answer > 0])]


def brief_verdicts(facts: Facts, step: int) -> list[Phrase]:
    """Ways to say the same in one sentence. There is none for a point on the line."""
    trace, say = facts.trace, facts.words.phrase
    judged, index = trace.verdict(step), trace.steps[step - 1].point
    if judged is None or index is None or judged.on_line:
        return []
    total, label = sum_of(facts, trace.state(step - 1).weights, index), trace.dataset.labels[index]
    if judged.right:
        return [say("replay.already_right", sum=total)]
    keys = ("too_low", "needs_more") if label > 0 else ("too_high", "needs_less")
    return [say(f"replay.{key}", sum=total, name=facts.classes[label > 0]) for key in keys]


def moved_weights(facts: Facts, step: int) -> list[int]:
    before, after = facts.trace.state(step - 1).weights, facts.trace.moment(step).weights
    return [index for index in range(3) if before[index] != after[index]]


def rule(facts: Facts, step: int) -> Phrase | None:
    """What the run's rule does on such a step. A recorded loop's rule is not known."""
    trace, say = facts.trace, facts.words.phrase
    index = trace.steps[step - 1].point
    if not trace.settings:
        return None
    if trace.is_gradient or index is None:
        return say("replay.descends") if trace.is_gradient else None
    upward = trace.dataset.labels[index] > 0
    if trace.steps[step - 1].weight is not None:
        return say("replay.nudge_up" if upward else "replay.nudge_down")
    return say("replay.added" if upward else "replay.subtracted")


def changes(facts: Facts, step: int) -> list[Phrase]:
    """Ways to say what the update did to the weights."""
    trace, words, moved = facts.trace, facts.words, moved_weights(facts, step)
    judged = trace.verdict(step)
    if not moved:
        return [words.phrase("replay.unchanged")]
    if judged and judged.right:
        return [words.phrase("replay.anyway")]
    if len(moved) > 1:
        return [rule(facts, step) or words.phrase("replay.several")]
    (index,) = moved
    new = trace.moment(step).weights[index]
    amount = canonical(EXACT.subtract(new, trace.state(step - 1).weights[index]))
    way, weight = "up" if amount > 0 else "down", words.weights[index]
    by = words.phrase(f"replay.{way}_by", weight=weight, amount=_about(facts, amount.copy_abs()))
    return [by, words.phrase(f"replay.{way}_to", weight=weight, value=_about(facts, new))]


def _about(facts: Facts, value: Decimal) -> str:
    return facts.words.about(short(value), value)


def passes_out_of_sight(facts: Facts, step: int) -> Phrase | None:
    """For an update between parallel lines that face opposite ways, which is a puzzling thing to watch."""
    before, after = facts.trace.state(step - 1).weights, facts.trace.moment(step).weights
    if not (has_line(before) and facts.shows(after)):
        return None
    lead = 0 if before[0] else 1
    is_parallel = EXACT.multiply(before[0], after[1]) == EXACT.multiply(before[1], after[0])
    moves = EXACT.multiply(before[2], after[lead]) != EXACT.multiply(before[lead], after[2])
    if is_parallel and moves and EXACT.multiply(before[lead], after[lead]) < 0:
        return facts.words.phrase("replay.opposed")
    return None


def negative_input(facts: Facts, step: int) -> Phrase | None:
    """For a step that moves one weight, whose input is below 0."""
    index, moved = facts.trace.steps[step - 1].point, moved_weights(facts, step)
    if index is None or moved not in ([0], [1]) or facts.trace.judge.points[index][moved[0]] >= 0:
        return None
    return facts.words.phrase("replay.negative_input")


def effects(facts: Facts, step: int) -> list[Phrase]:
    """Ways to say what the update did to its point and to Q, from the fullest. Of the weights before any flip."""
    trace, say = facts.trace, facts.words.phrase
    now, before = trace.steps[step - 1], trace.state(step - 1).q
    way = _by_change(before, now.q, down="falls", level="stays", up="rises")
    plain, judged = say(f"replay.q_{way}", before=before, q=now.q), trace.verdict(step)
    if now.point is None or not judged or judged.right:
        return [plain]
    fate = "fixed" if trace.judge.verdict(now.weights, now.point).right else "unfixed"
    old, new = (
        weighted_sum(weights, trace.judge.points[now.point]) for weights in (trace.state(step - 1).weights, now.weights)
    )
    if fate == "unfixed" and (old == new or (new > old) != (trace.dataset.labels[now.point] > 0)):
        # "Not enough yet" would be false of an update that did nothing for its point.
        return [plain]
    return [say(f"replay.{fate}_{way}", before=before, q=now.q), plain]


def loss_change(facts: Facts, step: int) -> Phrase | None:
    losses = facts.trace.loss(step - 1), facts.trace.loss(step)
    if losses[0] is None or losses[1] is None or facts.trace.moment(step).flip:
        return None
    true = Decimal(repr(losses[0])), Decimal(repr(losses[1]))
    shown = short(true[0], 3), short(true[1], 3)
    shown = short_pair(*true) if shown[0] == shown[1] else shown
    if shown[0] == shown[1]:
        return None
    old, new = map(facts.words.about, shown, true)
    return facts.words.phrase("replay.loss_falls" if true[1] < true[0] else "replay.loss_rises", before=old, after=new)


def backward(facts: Facts, step: int) -> Phrase | None:
    """Of the weights after the first update that moved its point's sum the wrong way."""
    trace, index = facts.trace, facts.trace.steps[step - 1].point
    if step != trace.backward_step or index is None:
        return None
    old, new = (sum_of(facts, state.weights, index) for state in (trace.state(step - 1), trace.after_update(step)))
    label = trace.dataset.labels[index]
    key = "replay.backward_down" if label > 0 else "replay.backward_up"
    return facts.words.phrase(key, before=old, after=new, name=facts.classes[label > 0])


def unusual(facts: Facts, weights: Weights) -> tuple[str, list[Phrase]] | None:
    """A name for what is unusual about these weights, if anything is, and the sentences that say it."""
    say, judge = facts.words.phrase, facts.trace.judge
    if not any(weights):
        return "all_zero", [say("replay.all_zero")]
    if not has_line(weights):
        return "no_line", [say("replay.no_line", name=facts.classes[weights[2] > 0])]
    if not facts.shows(weights):
        return _one_sided(facts, weights)
    if is_vertical(weights):
        return "vertical", [say("replay.vertical", equation=facts.equation(weights))]
    if is_horizontal(weights):
        return "horizontal", [say("replay.horizontal", equation=facts.equation(weights))]
    if count := judge.on_line(weights):
        return "on_line", [say("replay.lie_on_line", count=count), *_convention(facts)]
    return None


def _one_sided(facts: Facts, weights: Weights) -> tuple[str, list[Phrase]] | None:
    """What is in sight depends on the layout, so it is the points that are spoken of."""
    a, b, c = facts.line(weights)
    if abs(c) < _WELL_OUTSIDE * (abs(a) + abs(b)):
        return None
    answers = set((facts.labels * (1 - 2 * facts.mistakes(weights))).tolist())
    if len(answers) > 1 or facts.trace.judge.on_line(weights):
        return None
    return "hidden", [facts.words.phrase("replay.one_sided", name=facts.classes[answers.pop() > 0])]


def _convention(facts: Facts) -> list[Phrase]:
    zero = facts.trace.zero
    if zero == "observed":
        return []
    if answer := ANSWER_ON_LINE[zero]:
        return [facts.words.phrase("replay.zero_is_class", name=facts.classes[answer > 0])]
    return [facts.words.phrase("replay.zero_is_mistake")]


def flip_cause(facts: Facts, step: int) -> Phrase:
    """Of the weights before this step's flip."""
    trace, say = facts.trace, facts.words.phrase
    q, policy = trace.moment(step).q, trace.settings and trace.settings.flip
    if policy and not step and q == facts.count:
        return say("replay.flip_all_wrong")
    if policy == "worse" and step and q > trace.state(step - 1).q:
        return say("replay.flip_worse")
    return say("replay.flip_better" if policy == "better" and trace.state(step).q < q else "replay.flip_next")


def flip_sides(facts: Facts, step: int) -> list[Phrase]:
    """Of the weights after the flip: what it did to the plane."""
    weights = facts.trace.moment(step).weights
    if not any(weights):
        return []
    return [facts.words.phrase("replay.flip_sides" if has_line(weights) else "replay.flip_plane")]


def flip_outcome(facts: Facts, step: int) -> Phrase:
    """Of the weights after the flip: what it did to Q."""
    before, q = facts.trace.moment(step).q, facts.trace.state(step).q
    way = _by_change(before, q, down="helps", level="ties", up="hurts")
    return facts.words.phrase(f"replay.flip_{way}", before=before, q=q)


def _by_change(before: int, after: int, *, down: str, level: str, up: str) -> str:
    if after == before:
        return level
    return down if after < before else up

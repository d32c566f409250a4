"""What each caption of the training scene claims about its step."""

from fractions import Fraction
from math import dist
from operator import lt

import exact
from exact import fractions, sign, total

# These speak of a rule, which a recorded loop may not follow.
RULE = {
    *("training.random_start", "change.added", "change.subtracted", "change.too_low", "change.too_high"),
    *("training.pick", "flip.all_wrong", "flip.rose", "flip.lower"),
}


def has_line(weights):
    return bool(weights[0] or weights[1])


def verdict(side, right, line=None):
    def holds(s):
        value = total(s.before, s.data.points[s.moment.point])
        return (
            sign(value) == side
            and s.names(value)
            and s.is_right(s.step) == right
            and line in (None, has_line(s.before))
        )

    return holds


def one_weight(direction, how):
    def holds(s):
        ((index, change),) = [(index, change) for index, change in enumerate(s.changes()) if change]
        error = abs(direction * Fraction(s.says.amount) / change - 1)
        return s.says.weight == s.brief.words.weights[index] and (0 < error < 1e-3 if how else not error)

    return holds


def adds_point(s, direction):
    point, scaling = fractions(s.data.points[s.moment.point]), s.trace.scaling
    if scaling:
        point = [(point[i] - Fraction(scaling.centre[i])) * Fraction(scaling.factor[i]) for i in (0, 1)]
    return s.changes() == [direction * Fraction(s.settings.learning_rate) * x for x in (*point, 1)]


def trained(s):
    return s.trace.state(s.step - 1).weights, s.moment.weights


def sums(s):
    return [total(weights, s.data.points[s.moment.point]) for weights in (s.before, s.updated)]


def is_near(shown, true):
    """A shown sum is that of the rounded numbers beside it."""
    return sign(Fraction(shown)) == sign(true) and abs(Fraction(shown) - true) <= Fraction(1, 50) + abs(true) / 500


def corrects(s, direction):
    before, after = sums(s)
    sizes = sorted(map(abs, s.changes()))
    return (before < 0) == (direction > 0) and direction * (after - before) >= 0 and sizes == [0, 0, s.says.rate]


def motion(s):
    (a, b, c), (d, e, f) = s.before, s.updated
    same_place = a * f == c * d and b * f == c * e
    kind = "turns" if a * e != b * d else "slides" if a * d + b * e > 0 else "reversed" if same_place else "opposed"
    return kind if kind != "slides" or not same_place else "stays"


def enters(s):
    return s.misses(s.before) and s.sees(s.updated)


def axis_line(s, zero):
    line = s.updated
    return not line[zero] and line[1 - zero] and exact.is_equation_of(s.says.equation, line, s.brief.view)


def slope(s, direction):
    old, new = s.q(s.before), s.q(s.updated)
    return (s.says.before, s.says.q) == (old, new) and sign(new - old) == direction


def starts(s):
    return (s.step, s.says.q, s.says.n) == (0, s.q(s.updated), s.n)


RUN_CLAIMS = {
    "training.random_start": lambda s: starts(s) and not s.settings.start,
    "training.given_start": starts,
    "training.resume": lambda s: (s.says.step, s.says.q) == (s.step, s.q(s.after)),
    "training.right": lambda s: all(s.is_right(step) and s.at(step) == s.at(step - 1) for step in s.stretch()),
    "training.idle": lambda s: all(s.at(step) == s.at(step - 1) for step in s.stretch()),
    "training.skip": lambda s: s.facts.origin < s.facts.step,
    "training.skip_steps": lambda s: (s.says.first, s.says.last) == (s.facts.origin + 1, s.step),
    "verdict.right": lambda s: s.is_right(s.step),
    "verdict.too_low": lambda s: not s.is_right(s.step) and sums(s)[0] < 0,
    "verdict.too_high": lambda s: not s.is_right(s.step) and sums(s)[0] >= 0,
    "verdict.wrong": lambda s: not s.is_right(s.step),
    **{
        f"verdict.{name}_{'right' if right else 'wrong'}": verdict(side, right, line)
        for name, side, line in [("above", 1, None), ("below", -1, None), ("on_line", 0, True), ("zero", 0, False)]
        for right in (True, False)
    },
    **{
        f"change.{name}{how}": one_weight(direction, how)
        for name, direction in [("grows", 1), ("shrinks", -1)]
        for how in ("", "_about")
    },
    "training.pick": lambda s: s.settings.order == "random",
    "change.too_low": lambda s: corrects(s, 1),
    "change.too_high": lambda s: corrects(s, -1),
    "change.negative": lambda s: sum(s.changes()) * (sums(s)[1] - sums(s)[0]) < 0,
    "change.sum": lambda s: all(map(is_near, (s.says.before, s.says.after), sums(s))),
    "change.breaks": lambda s: any(map(lt, exact.mistakes(s.before, s.data), exact.mistakes(s.updated, s.data))),
    "change.barely": lambda s: s.sees(s.before) and dist(*(s.brief.line(one) for one in trained(s))) < 0.03,
    "change.none": lambda s: not any(s.changes()),
    "change.several": lambda s: sum(map(bool, s.changes())) > 1,
    "change.added": lambda s: adds_point(s, 1),
    "change.subtracted": lambda s: adds_point(s, -1),
    **{
        f"change.{k}": lambda s, k=k: motion(s) == k and s.sees(s.before) and s.sees(s.updated)
        for k in ("turns", "slides", "opposed", "reversed")
    },
    "change.enters": enters,
    "change.enters_opposed": lambda s: has_line(s.before) and motion(s) == "opposed" and enters(s),
    "state.vertical": lambda s: axis_line(s, 1),
    "state.vertical_again": lambda s: axis_line(s, 1) and any(not s.at(step)[1] for step in range(s.step)),
    "state.horizontal": lambda s: axis_line(s, 0),
    "state.hidden": lambda s: has_line(s.updated) and s.misses(s.updated) and s.names(sum(s.sides_in_view(s.updated))),
    "state.no_line": lambda s: not has_line(s.updated) and s.names(s.updated[2]),
    "state.all_zero": lambda s: not any(s.updated) and s.names(0),
    "state.on_line": lambda s: has_line(s.updated) and s.says.count == s.on_line(s.updated) > 0 and s.names(0),
    "flip.all_wrong": lambda s: s.flipped and s.q(s.updated) == s.n,
    "flip.rose": lambda s: s.flipped and s.settings.flip == "worse" and slope(s, 1),
    "flip.lower": lambda s: s.flipped and s.settings.flip == "better" and s.q(s.after) < s.q(s.updated),
    "flip.plain": lambda s: s.flipped,
    "flip.again": lambda s: s.flipped and any(s.trace.moment(step).flip for step in range(s.step)),
    "flip.sides": lambda s: s.flipped and s.sees(s.updated),
    "flip.view": lambda s: s.flipped and has_line(s.updated) and s.misses(s.updated),
    "flip.plane": lambda s: s.flipped and not has_line(s.updated) and s.updated[2],
    "flip.nothing": lambda s: s.flipped and not any(s.updated),
    "flip.falls": lambda s: (s.says.before, s.says.q) == s.old_and_new_q and s.says.q < s.says.before,
    "flip.rises": lambda s: (s.says.before, s.says.q) == s.old_and_new_q and s.says.q > s.says.before,
    "flip.stays": lambda s: (s.says.q, s.says.q) == s.old_and_new_q,
    "end.separated": lambda s: not s.q(s.at(s.says.steps)) and s.q(s.at(s.says.steps - 1)),
    "end.at_once": lambda s: not s.q(s.at(0)),
    "end.return": lambda s: s.step == len(s.trace.steps) and s.is_lowest(s.says.q) and s.at(s.says.step) == s.best,
    "end.return_start": lambda s: s.step == len(s.trace.steps) and s.is_lowest(s.says.q) and s.at(0) == s.best,
    "end.unfinished": lambda s: s.says.q and s.is_lowest(s.says.q) and s.separable,
    "end.inseparable": lambda s: s.is_lowest(s.says.q) and not s.separable,
}

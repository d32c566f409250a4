"""What each caption of the training scene and the storyboard claims, about its step and about its last picture."""

from fractions import Fraction

import exact
from evidence import has_line, is_shown_as, negative
from exact import fractions, sign, total

# These speak of a rule or of a failure, and a recorded loop may have neither.
RULE = {
    *(f"replay.{name}" for name in ("random_start", "added", "subtracted", "nudge_up", "nudge_down", "descends")),
    *(f"replay.{name}" for name in ("flip_all_wrong", "flip_worse", "flip_better", "back", "back_to_start")),
    *("ending.unfinished", "ending.needs_bias", "ending.best", "glance.learns", "glance.descends"),
}


def point(s):
    return s.moment.point


def label(s):
    return s.data.labels[point(s)]


def sums(s):
    return [total(weights, s.data.points[point(s)]) for weights in (s.before, s.updated)]


def starts(s):
    return (s.step, s.shown, s.says.q, s.says.n) == (0, s.updated, s.q(s.shown), s.n)


def sampled(side=None, wrong=None):
    """The picture is of the step's point, before anything is done about it."""

    def holds(s):
        is_before = s.end.focus == point(s) and s.shown == s.before
        return (
            is_before and side in (None, s.side(s.shown, point(s))) and wrong in (None, s.is_wrong(s.shown, point(s)))
        )

    return holds


def both(*claims):
    return lambda s: all(claim(s) for claim in claims)


def is_updated(s):
    return s.shown == s.updated != s.before


def says_sum(s):
    return is_shown_as(s.says.sum, sums(s)[0])


def names_truth(s):
    return s.names(label(s))


def names_zero(s):
    return s.names({"positive": 1, "negative": -1}[s.trace.zero])


def nudges(direction):
    def holds(s):
        sizes = sorted(map(abs, s.changes()))
        is_toward = label(s) == direction and direction * (sums(s)[1] - sums(s)[0]) >= 0
        return s.settings.rule == "article" and is_toward and sizes == [0, 0, s.settings.learning_rate]

    return both(is_updated, holds)


def adds_point(direction):
    def holds(s):
        inputs = (*fractions(s.trace.as_input(s.data.points[point(s)])), s.settings.bias)
        return s.changes() == [direction * Fraction(s.settings.learning_rate) * value for value in inputs]

    return both(is_updated, holds)


def one_weight(direction):
    def holds(s):
        ((index, change),) = [(index, change) for index, change in enumerate(s.changes()) if change]
        if hasattr(s.says, "amount"):
            is_true = is_shown_as(s.says.amount, abs(change), 0.001)
        else:
            is_true = is_shown_as(s.says.value, Fraction(s.moment.weights[index]), 0.001)
        return s.says.weight == s.facts.words.weights[index] and sign(change) == direction and is_true

    return both(is_updated, holds)


def q_goes(direction):
    def holds(s):
        old, new = s.q(s.before), s.q(s.shown)
        return (s.says.before, s.says.q) == (old, new) and sign(new - old) == direction

    return both(is_updated, holds)


def fate(still_wrong):
    def holds(s):
        is_helped = label(s) * (sums(s)[1] - sums(s)[0]) > 0
        was_wrong = s.end.focus == point(s) and s.is_wrong(s.before, point(s))
        return was_wrong and s.is_wrong(s.shown, point(s)) == still_wrong and (is_helped or not still_wrong)

    return holds


def is_opposed(s):
    (a, b, c), (d, e, f) = s.before, s.shown
    is_elsewhere = a * f != c * d or b * f != c * e
    return a * e == b * d and a * d + b * e < 0 and is_elsewhere and s.sees(s.shown)


def loss_goes(direction):
    def holds(s):
        old, new = (Fraction(repr(s.trace.loss(step))) for step in (s.step - 1, s.step))
        return sign(new - old) == direction and is_shown_as(s.says.before, old) and is_shown_as(s.says.after, new)

    return both(is_updated, holds)


def is_backward(s):
    return is_updated(s) and not s.settings and label(s) * (sums(s)[1] - sums(s)[0]) < 0


def backward(direction):
    def holds(s):
        return label(s) == -direction and all(map(is_shown_as, (s.says.before, s.says.after), sums(s)))

    return both(is_backward, names_truth, holds)


def axis_line(zero):
    def holds(s):
        symbols = s.facts.words.symbols
        text = s.says.equation.replace(symbols.y, "y").replace(symbols.x, "x")
        return not s.shown[zero] and s.sees(s.shown) and exact.is_equation_of(text, s.shown, s.facts.view)

    return holds


def one_answer(s):
    (side,) = {s.side(s.shown, index) for index in range(s.n)}
    return side and s.names(side)


def will_flip(s):
    return s.moment.flip and s.phase == "updated" and s.shown == s.updated


def has_flipped(s):
    return s.moment.flip and s.phase == "done" and s.shown == negative(s.updated)


def flip_goes(direction):
    def holds(s):
        old, new = s.q(s.updated), s.q(s.shown)
        return (s.says.before, s.says.q) == (old, new) and sign(new - old) == direction

    return both(has_flipped, holds)


def passed(s):
    """The steps that the beat goes through."""
    return range(s.start.place.step + 1, s.step + 1)


def is_idle(s):
    return all(s.at(step) == s.shown for step in (s.start.place.step, *passed(s)))


def all_right(s):
    return is_idle(s) and not any(s.is_wrong(s.shown, s.trace.moment(step).point) for step in passed(s))


def lands(s):
    return s.says.last == s.step and s.shown == s.after


def in_epoch(s):
    is_cyclic = all(step.point == index % s.n for index, step in enumerate(s.trace.steps))
    return is_cyclic and (s.says.epoch - 1) * s.n < s.step <= s.says.epoch * s.n


def whole_epoch(s):
    return len(passed(s)) == s.n and s.says.count == sum(s.at(step) != s.at(step - 1) for step in passed(s))


def lowest_q(s):
    # The file's own Qs are enough here: loading counts each again.
    return min(s.trace.state(step).q for step in range(len(s.trace.steps) + 1))


def goes_back(s):
    is_best = s.shown == s.result == s.at(getattr(s.says, "step", 0)) and s.q(s.shown) == lowest_q(s)
    return s.trace.ending == "out of steps" and s.real(s.start.weights) == s.at(len(s.trace.steps)) and is_best


def ends(*endings):
    """The picture is of the run's last state."""

    def holds(s):
        is_last = s.says.steps == len(s.trace.steps) and s.shown == s.at(s.says.steps)
        return s.trace.ending in endings and is_last and s.says.q == s.q(s.shown)

    return holds


def is_clean(s):
    return not s.q(s.shown)


def is_solved(s):
    return is_clean(s) and s.shown == s.at(s.says.steps) and s.q(s.at(s.says.steps - 1))


def was_better(s):
    return s.q(s.at(s.says.step)) == s.says.q == lowest_q(s) < s.q(s.shown)


def has_conflict(s):
    return len(set(s.data.points)) < len(set(zip(s.data.points, s.data.labels, strict=True)))


def loss_grew(s):
    return s.trace.ending == "diverged" and s.trace.loss(s.step) > min(map(s.trace.loss, range(s.step)))


WAYS = {"falls": -1, "stays": 0, "rises": 1}
REPLAY = {
    "random_start": lambda s: starts(s) and not s.settings.start,
    "given_start": starts,
    "zero_start": lambda s: starts(s) and not any(s.shown),
    "scaled": lambda s: s.trace.scaling,
    "no_bias": lambda s: not any(step.weights[2] for step in (s.trace.start, *s.trace.steps)),
    "epochs": lambda s: all(step.point == index % s.n for index, step in enumerate(s.trace.steps)),
    "standing": lambda s: (s.says.step, s.says.q, s.shown) == (s.step, s.q(s.shown), s.after),
    "above": both(sampled(1), lambda s: s.names(1)),
    "below": both(sampled(-1), lambda s: s.names(-1)),
    "is_right": sampled(wrong=False),
    "is_wrong": both(sampled(wrong=True), names_truth),
    "on_line": both(sampled(0), lambda s: has_line(s.shown)),
    "zero_sum": sampled(0),
    "counts_right": both(sampled(0, False), names_zero),
    "counts_wrong": both(sampled(0, True), names_zero),
    "counts_as_mistake": both(sampled(0, True), lambda s: s.trace.zero == "mistake"),
    "loop_passes": both(sampled(0), lambda s: not s.settings and s.updated == s.before),
    "loop_objects": both(sampled(0), lambda s: not s.settings and s.updated != s.before),
    **dict.fromkeys(["too_low", "needs_more"], both(sampled(-1, True), says_sum, names_truth)),
    **dict.fromkeys(["too_high", "needs_less"], both(sampled(1, True), says_sum, names_truth)),
    "already_right": both(sampled(wrong=False), says_sum),
    "step": lambda s: s.says.step == s.step,
    "nudge_up": nudges(1),
    "nudge_down": nudges(-1),
    "added": adds_point(1),
    "subtracted": adds_point(-1),
    "descends": lambda s: is_updated(s) and s.settings.rule in ("adaline", "logistic"),
    "unchanged": lambda s: s.shown == s.updated == s.before,
    "anyway": lambda s: is_updated(s) and not s.settings and not s.is_wrong(s.before, point(s)),
    "several": lambda s: is_updated(s) and not s.settings,
    "step_moves": lambda s: is_updated(s) and s.says.step == s.step,
    **{f"{way}_{how}": one_weight(side) for way, side in (("up", 1), ("down", -1)) for how in ("by", "to")},
    "negative_input": lambda s: is_updated(s) and sum(s.changes()) * (sums(s)[1] - sums(s)[0]) < 0,
    **{f"q_{way}": q_goes(direction) for way, direction in WAYS.items()},
    **{f"fixed_{way}": both(q_goes(direction), fate(False)) for way, direction in WAYS.items()},
    **{f"unfixed_{way}": both(q_goes(direction), fate(True)) for way, direction in WAYS.items()},
    "opposed": is_opposed,
    "loss_falls": loss_goes(-1),
    "loss_rises": loss_goes(1),
    "backward_down": backward(-1),
    "backward_up": backward(1),
    "vertical": axis_line(1),
    "vertical_again": both(axis_line(1), lambda s: any(not s.trace.moment(n).weights[1] for n in range(s.step))),
    "horizontal": axis_line(0),
    "one_sided": lambda s: has_line(s.shown) and one_answer(s),
    "no_line": lambda s: not has_line(s.shown) and one_answer(s),
    "all_zero": lambda s: not any(s.shown),
    "lie_on_line": lambda s: has_line(s.shown) and s.says.count == s.on_line(s.shown) > 0,
    "zero_is_class": names_zero,
    "zero_is_mistake": lambda s: s.trace.zero == "mistake",
    "flip_all_wrong": lambda s: will_flip(s) and s.q(s.shown) == s.n,
    "flip_worse": lambda s: will_flip(s) and s.settings.flip == "worse" and s.q(s.shown) > s.q(s.before),
    "flip_better": lambda s: will_flip(s) and s.settings.flip == "better" and s.q(s.after) < s.q(s.shown),
    "flip_next": will_flip,
    "flip_again": lambda s: has_flipped(s) and any(s.trace.moment(step).flip for step in range(s.step)),
    "flipped": has_flipped,
    "flip_sides": lambda s: has_flipped(s) and has_line(s.shown),
    "flip_plane": lambda s: has_flipped(s) and not has_line(s.shown) and s.shown[2],
    "flip_helps": flip_goes(-1),
    "flip_ties": flip_goes(0),
    "flip_hurts": flip_goes(1),
    "right": lambda s: all_right(s) and s.says.count == len(passed(s)),
    "right_at": lambda s: all_right(s) and list(passed(s)) == [s.says.step],
    "right_until": lambda s: all_right(s) and passed(s) == range(s.says.first, s.says.last + 1),
    "idle": both(is_idle, lands),
    **dict.fromkeys(["quicker", "fast"], lands),
    **dict.fromkeys(["fast_epoch", "epoch_goes_on"], both(lands, in_epoch)),
    "epoch": both(in_epoch, whole_epoch),
    "epoch_begins": lambda s: in_epoch(s) and passed(s)[0] == (s.says.epoch - 1) * s.n + 1,
    "epoch_ends": lambda s: in_epoch(s) and s.step == s.says.epoch * s.n,
    **dict.fromkeys(["back", "back_to_start"], goes_back),
}
ENDING = {
    "solved": is_solved,
    "solved_in_epoch": lambda s: is_solved(s) and (s.says.epoch - 1) * s.n < s.says.steps <= s.says.epoch * s.n,
    "at_once": lambda s: is_clean(s) and s.shown == s.at(0),
    "best": lambda s: s.says.q == s.q(s.shown) == lowest_q(s) > 0,
    "loop": ends("recorded"),
    "loop_clean": both(ends("recorded"), is_clean),
    "converged": ends("converged"),
    "stopped": ends("out of steps"),
    "stalled": ends("stalled"),
    "diverged": both(ends("diverged"), loss_grew),
    "growing": both(ends("growing without end"), is_clean),
    "separates": lambda s: is_clean(s) and not s.on_line(s.shown),
    "least_loss": lambda s: s.trace.ending == "converged" and (lowest_q(s) < s.q(s.shown) or s.separable),
    "conflict": has_conflict,
    "inseparable": lambda s: not s.separable,
    "needs_bias": lambda s: s.separable and not s.settings.bias and not exact.separable_through_origin(s.data),
    "unfinished": lambda s: s.separable and not is_clean(s) and lowest_q(s),
    "better": was_better,
    "better_start": lambda s: was_better(s) and not s.says.step,
}
GLANCE = {
    "start": lambda s: s.step == 0,
    "learns": lambda s: s.settings.rule in ("article", "rosenblatt"),
    "descends": lambda s: s.settings.rule in ("adaline", "logistic"),
    "loop": lambda s: not s.settings,
    "step": lambda s: s.says.last == s.step,
    "steps": lambda s: s.says.first < s.says.last == s.step,
    "worse": lambda s: is_updated(s) and s.q(s.shown) > s.q(s.before),
    "flip": lambda s: will_flip(s) or has_flipped(s),
    "flipped": lambda s: has_flipped(s) and has_line(s.shown),
    "to_zero": lambda s: s.before[1] and not s.shown[1],
    "vertical": lambda s: s.shown[0] and not s.shown[1],
    "backward": is_backward,
    **dict.fromkeys(["back", "back_to_start"], goes_back),
    "solved": is_clean,
    "left": lambda s: s.says.q == s.q(s.shown) > 0,
    "inseparable": lambda s: not s.separable,
    "diverged": loss_grew,
}
SECTIONS = {"replay": REPLAY, "ending": ENDING, "glance": GLANCE}
CLAIMS = {f"{section}.{name}": claim for section, claims in SECTIONS.items() for name, claim in claims.items()}

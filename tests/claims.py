"""What each caption claims, as a test of the trace. A key that is missing here fails the tests."""

from fractions import Fraction
from math import dist, sqrt
from operator import lt
from statistics import median_low

import exact
from evidence import negative
from exact import fractions, sign, total

NO_CLAIM = {
    *("data.place", "data.table", "neuron.weights", "neuron.sum", "neuron.step", "line.ask", "classify.ready"),
    *("classify.rest", "vertical.example", "vertical.beyond", "sign_flip.example", "summary.numbers"),
    *("classify.ask", "neuron.inputs", "landscape.turn", "landscape.slide", "landscape.colour", "landscape.vertical"),
    *("landscape.why", "compare.start", "compare.median"),
}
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


def passes_valley(s):
    blends = (
        [old + (new - old) * Fraction(n, 2000) for old, new in zip(s.before, s.updated, strict=True)]
        for n in range(2000)
    )
    return s.says.q == s.q(s.updated) > 0 and any(not s.q(weights) for weights in blends)


def is_close_race(s):
    *others, top = sorted(solved(s).values())
    return not others or top - others[-1] <= sqrt(2 * next(filter(None, s.facts.scores)).seeds)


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


def swap(s):
    """The mistakes of a shown flip before and after it, once the numbers said of it are seen to be true."""
    before, after = s.real(s.facts.before.weights), s.real(s.facts.after.weights)
    true = {"n": s.n, "before": s.q(before), "q": s.q(after)}
    assert after == negative(before) and s.sees(before) and vars(s.says).items() <= true.items()
    return exact.mistakes(before, s.data), exact.mistakes(after, s.data)


def own_flip(s, step):
    return s.trace.moment(step).flip and s.trace.moment(step).weights == s.facts.before.weights


def new_point(s, side):
    shown = s.says.point.strip("()").split("; " if ";" in s.says.point else ", ")
    points = [exact.number(text) for text in shown], s.facts.points[s.facts.settled]
    return {sign(total(s.best, point)) for point in points} == {side} and s.names(side)


def good_runs(s, all_good):
    good = sum(not s.q(one.result.weights) for one in s.facts.outcomes)
    seeds = {one.seed for one in s.facts.outcomes}
    return (s.says.runs, s.says.good) == (len(seeds), good) and (good == len(seeds)) == all_good


def slope(s, direction):
    old, new = s.q(s.before), s.q(s.updated)
    return (s.says.before, s.says.q) == (old, new) and sign(new - old) == direction


def q_on_map(s, spot):
    a, b, c = s.facts.map.line(spot)
    return sum(
        (a * u + b * v + c >= 0) != (label > 0) for (u, v), label in zip(s.brief.view.spots, s.data.labels, strict=True)
    )


def run_q(s, weights):
    return s.q(exact.unscaled(weights, s.run().scaling))


def race_flip(s):
    moment = s.run().moment(s.step)
    return (s.says.before, s.says.q) == (run_q(s, moment.weights), run_q(s, moment.flip.weights))


def solved(s):
    """How many seeds reach Q = 0 for each run that can be repeated. The figures on screen must agree."""
    counts = {}
    for index, score in enumerate(s.facts.scores):
        if score:
            steps = [one.steps for one in s.brief.series(index, score.seeds) if not s.q(one.result.weights)]
            assert (score.solved, score.steps) == (len(steps), median_low(steps) if steps else None)
            counts["ABCD"[index]] = len(steps)
    return counts


def is_insects(s):
    return s.data.builtin == "insects"


def starts(s):
    return (s.step, s.says.q, s.says.n) == (0, s.q(s.updated), s.n)


CLAIMS = {
    **dict.fromkeys(["data.insects", "data.measure", "data.place_insects"], is_insects),
    "data.all_insects": lambda s: is_insects(s) and s.says.n == s.n,
    "data.all": lambda s: s.says.n == s.n,
    **dict.fromkeys(["neuron.scaled", "training.scaled", "vertical.units"], lambda s: s.trace.scaling),
    "neuron.example": lambda s: s.brief.specimen != s.trace.start.weights,
    "neuron.positive": lambda s: total(s.real(s.brief.specimen), s.data.points[s.facts.point]) >= 0 and s.names(1),
    "neuron.negative": lambda s: total(s.real(s.brief.specimen), s.data.points[s.facts.point]) < 0 and s.names(-1),
    **dict.fromkeys(["line.zero", "line.w2"], lambda s: s.sees(s.real(s.facts.weights))),
    "line.sides": lambda s: s.names(1),
    "line.w0": lambda s: s.facts.index == 0 and s.facts.weights[1],
    # With no bias, both weights turn the line about the origin.
    "line.w1": lambda s: s.facts.index == 1 and s.facts.weights[0] and s.facts.weights[2],
    "line.w1_too": lambda s: s.facts.index == 1 and s.facts.weights[0],
    "line.q": lambda s: s.says.q == s.q(s.real(s.facts.weights)),
    "training.random_start": lambda s: starts(s) and not s.settings.start,
    "training.given_start": starts,
    "training.resume": lambda s: (s.says.step, s.says.q) == (s.step, s.q(s.after)),
    "training.right": lambda s: all(s.is_right(step) and s.at(step) == s.at(step - 1) for step in s.stretch()),
    "training.idle": lambda s: all(s.at(step) == s.at(step - 1) for step in s.stretch()),
    "training.skip": lambda s: s.facts.origin < s.facts.step,
    "training.skip_steps": lambda s: (s.says.first, s.says.last) == (s.facts.origin + 1, s.step),
    "verdict.right": lambda s: s.is_right(s.step),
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
    "sign_flip.own": lambda s: own_flip(s, s.says.step),
    "sign_flip.own_start": lambda s: own_flip(s, 0),
    "sign_flip.made": lambda s: not any(one.flip for one in (s.trace.start, *s.trace.steps)),
    "sign_flip.most": lambda s: 2 * sum(swap(s)[0]) > s.n,
    **dict.fromkeys(["sign_flip.some", "sign_flip.negate"], swap),
    "sign_flip.trade": lambda s: all(old != new for old, new in zip(*swap(s), strict=True)),
    "sign_flip.on_line": lambda s: swap(s) and s.on_line(s.real(s.facts.before.weights)),
    "sign_flip.all": lambda s: list(map(sum, swap(s))) == [s.n, 0],
    "vertical.slope": lambda s: s.facts.slanted[1],
    "vertical.own": lambda s: s.at(s.says.step - 1) == fractions(s.facts.slanted) and not s.at(s.says.step)[1],
    "vertical.made": lambda s: not any(w[0] and not w[1] for w in map(s.at, range(len(s.trace.steps) + 1))),
    "vertical.follows": lambda s: s.facts.slanted[2] != s.facts.vertical[2] and s.sees(s.facts.vertical),
    "vertical.watch": lambda s: s.facts.vertical[0] and s.facts.vertical[2],
    "vertical.watch_k": lambda s: s.facts.vertical[0] and not s.facts.vertical[2],
    "vertical.upright": lambda s: (
        not s.facts.vertical[1]
        and s.sees(s.facts.vertical)
        and exact.is_equation_of(s.says.equation, s.facts.vertical, s.brief.view)
    ),
    **{
        f"classify.{name}": lambda s, side=side: new_point(s, side)
        for name, side in [("above", 1), ("below", -1), ("zero", 0)]
    },
    **dict.fromkeys(["many_lines.few", "many_lines.many"], lambda s: good_runs(s, True)),
    **dict.fromkeys(["many_lines.few_partly", "many_lines.many_partly"], lambda s: good_runs(s, False)),
    "many_lines.region": lambda s: s.separable,
    "summary.journey": lambda s: (
        s.says.before == max(s.q(s.at(0)), s.trace.start.q) > s.says.q == s.q(s.at(s.says.steps))
    ),
    "summary.weights": lambda s: has_line(s.best),
    "summary.enough": lambda s: not s.q(s.best),
    "summary.unfinished": lambda s: s.q(s.best) and s.separable,
    **dict.fromkeys(["summary.inseparable", "summary.overlap", "compare.inseparable"], lambda s: not s.separable),
    "landscape.dot": lambda s: s.names(1),
    "landscape.overshoot": passes_valley,
    "landscape.zero": lambda s: not q_on_map(s, s.facts.end),
    "landscape.lowest": lambda s: not s.separable and q_on_map(s, s.facts.end) == s.facts.map.q.min(),
    "landscape.peak": lambda s: q_on_map(s, s.facts.end) >= s.facts.map.q.max(),
    "landscape.jump": lambda s: s.says.n == s.n,
    "landscape.run": lambda s: s.says.q == s.q(s.updated),
    **{f"landscape.{name}": lambda s, way=way: slope(s, way) for name, way in [("down", -1), ("up", 1), ("level", 0)]},
    "landscape.no_line": lambda s: not has_line(s.updated),
    "compare.same_start": lambda s: len({exact.unscaled(t.start.weights, t.scaling) for t in s.brief.traces}) == 1,
    "compare.at": lambda s: s.says.step == s.facts.step,
    "compare.flip": race_flip,
    "compare.hurts": lambda s: s.run().state(s.step).q > s.run().moment(s.step).q,
    "compare.level": is_close_race,
    "compare.solves": lambda s: not run_q(s, s.run().state(s.says.step).weights),
    "compare.stops": lambda s: s.says.steps == len(s.run().steps) and s.says.q == s.q(s.run().result.weights) > 0,
    "compare.seeds": lambda s: {score.seeds for score in s.facts.scores if score} == {s.says.seeds},
    "compare.leader": lambda s: (
        [run for run, n in solved(s).items() if n >= s.says.solved] == [s.says.run]
        and solved(s)[s.says.run] == s.says.solved
    ),
    "compare.none": lambda s: not any(solved(s).values()) and s.separable,
}

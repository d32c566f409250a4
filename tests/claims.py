"""What each caption claims, as a test of the trace. A key that is missing here fails the tests."""

from fractions import Fraction
from math import sqrt
from statistics import median_low

import exact
from evidence import negative
from exact import fractions, sign, total
from run_claims import RUN_CLAIMS, has_line, slope

NO_CLAIM = {
    *("data.place", "data.table", "neuron.weights", "neuron.sum", "neuron.step", "line.ask", "classify.ready"),
    *("classify.rest", "vertical.example", "vertical.beyond", "sign_flip.example", "summary.numbers"),
    *("classify.ask", "neuron.inputs", "landscape.turn", "landscape.slide", "landscape.colour", "landscape.vertical"),
    *("landscape.why", "compare.start", "compare.median"),
}


def passes_valley(s):
    blends = (
        [old + (new - old) * Fraction(n, 2000) for old, new in zip(s.before, s.updated, strict=True)]
        for n in range(2000)
    )
    return s.says.q == s.q(s.updated) > 0 and any(not s.q(weights) for weights in blends)


def is_close_race(s):
    *others, top = sorted(solved(s).values())
    return not others or top - others[-1] <= sqrt(2 * next(filter(None, s.facts.scores)).seeds)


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


CLAIMS = {
    **RUN_CLAIMS,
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
    "compare.limit": lambda s: {one.settings.max_steps for one in s.brief.traces if one.settings} == {s.says.steps},
    "compare.always": lambda s: set(solved(s).values()) == {next(filter(None, s.facts.scores)).seeds},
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

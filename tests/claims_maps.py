"""What the captions of the landscape and the race claim."""

import re
from math import sqrt

import exact
import numpy as np
from evidence import Evidence, has_line, negative

from perceptron.stage.parts.lanes import lanes_of
from perceptron.stage.parts.race_cards import Scores
from perceptron.stage.parts.terrain import Goal, Rail
from perceptron.story.error_map import error_map
from perceptron.story.words import Phrase


def spot(s):
    return error_map(s.facts).spot(s.facts.line(s.end.weights))


def wordings(kind, count, claim):
    return {kind if number == 1 else f"{kind}_{number}": claim for number in range(1, count + 1)}


def moved(s, before, after, way=None):
    """The picture ends on `after`, with the Qs that are said, and Q went this way."""
    old, new = s.q(before), s.q(after)
    return s.shown == after and (s.says.before, s.says.q) == (old, new) and way in (None, exact.sign(new - old))


def update(way=None, also=lambda s: has_line(s.before) and has_line(s.updated)):
    return lambda s: s.before != s.updated and moved(s, s.before, s.updated, way) and also(s)


def flip(way=None, line=True):
    return lambda s: s.after == negative(s.updated) and moved(s, s.updated, s.after, way) and has_line(s.after) == line


def passes_valley(s):
    ends = np.array([s.before, s.updated], float)
    ends /= np.linalg.norm(ends, axis=1, keepdims=True)
    inputs = np.column_stack([np.array(s.data.points, float), np.ones(s.n)]) * np.array(s.data.labels)[:, None]
    return s.says.q > 0 and (np.linspace(*ends, 20_000) @ inputs.T > 0).all(axis=1).any()


def lowest_q(trace):
    return min(trace.state(step).q for step in range(len(trace.steps) + 1))


def went_back(s, step):
    return s.trace.ending != "recorded" and s.shown == s.at(step) and s.q(s.shown) == lowest_q(s.trace)


def no_bias(s):
    return s.end.find(Rail) and not any(one.weights[2] for one in (s.trace.start, *s.trace.steps))


def needs_bias(s):
    """No direction has every point, times its label, on one side."""
    angles = np.linspace(0, 2 * np.pi, 5000)
    signed = np.array(s.data.points, float) * np.array(s.data.labels)[:, None]
    return s.separable and not (signed @ [np.cos(angles), np.sin(angles)] > 1e-9).all(axis=0).any()


def has_flips(trace):
    return any(one.flip for one in (trace.start, *trace.steps))


LANDSCAPE = {
    "dot": lambda s: s.names(1) and spot(s),
    "turn": None,
    "slide": lambda s: spot(s)[1] > error_map(s.facts).spot(s.facts.line(s.start.weights))[1] >= 0,
    "colour": None,
    "vertical": lambda s: abs(s.facts.line(s.end.weights)[1]) < 1e-9,
    "zero": lambda s: s.end.find(Goal) and not s.q(s.shown),
    "lowest": lambda s: not exact.separable(s.data) and s.says.q == s.q(s.shown) <= error_map(s.facts).q.min(),
    "peak": lambda s: s.says.q == s.q(s.shown) >= error_map(s.facts).q.max(),
    "jump": lambda s: moved(s, s.real(s.start.weights), negative(s.real(s.start.weights)), -1),
    "why": lambda s: has_flips(s.trace),
    "why_unused": lambda s: not has_flips(s.trace),
    "no_bias": no_bias,
    "out_of_reach": needs_bias,
    "loss": lambda s: s.settings.rule in ("adaline", "logistic"),
    "run": lambda s: s.step == 0 and s.shown == s.updated and s.says.q == s.q(s.shown),
    "run_no_line": lambda s: s.step == 0 and not has_line(s.shown),
    **wordings("down", 4, update(-1)),
    **wordings("up", 3, update(1)),
    **wordings("level", 4, update(0)),
    **wordings("overshoot", 4, update(also=passes_valley)),
    **wordings("arrives", 2, update(-1, lambda s: not s.says.q)),
    "best": update(-1, lambda s: s.says.q == lowest_q(s.trace)),
    **wordings("appears", 2, update(also=lambda s: has_line(s.updated) and not has_line(s.before))),
    **wordings("lost", 2, update(also=lambda s: not has_line(s.updated))),
    **wordings("flip_down", 3, flip(-1)),
    **wordings("flip_up", 2, flip(1)),
    **wordings("flip_level", 2, flip(0)),
    "flip_no_line": flip(line=False),
    **wordings("onward", 6, lambda s: s.says.last == s.step and s.shown == s.after),
    "no_line": lambda s: not has_line(s.shown),
    "beyond": lambda s: abs(spot(s)[1]) > 1 and len({s.side(s.shown, index) for index in range(s.n)}) == 1,
    "border": lambda s: s.on_line(s.shown),
    "border_class": lambda s: s.names({"positive": 1, "negative": -1}[s.trace.zero]),
    "border_mistake": lambda s: s.trace.zero == "mistake",
    "border_loop": lambda s: s.trace.zero == "observed",
    "back": lambda s: went_back(s, s.says.step),
    "back_to_start": lambda s: went_back(s, 0),
}


def runs_in(s, text):
    """The runs that a caption names."""
    names = s.facts.names or [trace.name for trace in s.facts.traces]
    if quoted := re.findall("[“«](.*?)[”»]", text):
        return [names.index(name) for name in quoted]
    return ["ABCD1234".index(tag) % 4 for tag in re.findall(r"\b[A-D1-4]\b", text)]


def lane(s, run):
    """The evidence of one run's panel."""
    start, end = (lanes_of(state)[run].own for state in (s.start, s.end))
    return Evidence(s.stage.for_run(run), start, end, Phrase("", vars(s.says), ""))


def lanes(s):
    return [lane(s, run) for run in range(len(s.facts.traces))]


def of_its_run(claim):
    return lambda s: claim(lane(s, *runs_in(s, s.says.run)))


def stand_at(s, step):
    return all(one.shown == one.at(min(step, len(one.trace.steps))) for one in lanes(s))


def stand_or_rest(s):
    """A run whose end has been told holds its result."""
    step = s.says.step
    held = [one.result if len(one.trace.steps) <= step else None for one in lanes(s)]
    pairs = zip(lanes(s), held, strict=True)
    return all(one.shown in (one.at(min(step, len(one.trace.steps))), rest) for one, rest in pairs)


def had_ended(s):
    ended = [run for run, one in enumerate(lanes(s)) if len(one.trace.steps) < s.step]
    return runs_in(s, s.says.runs) == ended and stand_at(s, s.step)


def reached(s):
    number = int(re.sub(r"\D", "", s.says.when))
    running = [one for one, part in zip(lanes(s), lanes_of(s.end), strict=True) if not part.ended]
    if s.step is not None:
        return all(one.step == number and one.shown == one.after for one in running)
    return all(number - 1 <= one.trace.passes(one.step) <= number and one.shown == one.after for one in running)


def ends(one):
    return one.says.steps == len(one.trace.steps) and one.shown == one.result and one.says.q == one.q(one.shown)


def successes(s):
    """Of each run that has other seeds, with every Q counted again."""
    return {
        run: sum(not one.q(exact.fractions(outcome.result.weights)) for outcome in s.facts.series[run])
        for run, one in enumerate(lanes(s))
        if s.facts.series[run]
    }


def seeds(s):
    (count,) = {len({outcome.seed for outcome in outcomes}) for outcomes in s.facts.series if outcomes}
    return count


def gap(s, first, second):
    """In standard errors of the difference."""
    a, b = (successes(s)[run] / seeds(s) for run in (first, second))
    return a != b and (a - b) / sqrt((a + b) * (1 - (a + b) / 2) / seeds(s))


def beats(s, others):
    (best,) = runs_in(s, s.says.run)
    return all(gap(s, best, other) > 2 - 1e-9 for other in runs_in(s, others))


def says_its_count(s):
    return (s.says.solved, s.says.seeds) == (successes(s)[runs_in(s, s.says.run)[0]], seeds(s))


def all_score(s, count):
    return successes(s) == dict.fromkeys(runs_in(s, s.says.runs), count)


def too_close(s):
    runs = runs_in(s, s.says.runs)
    return len(runs) > 1 and all(gap(s, first, second) <= 2 + 1e-9 for first in runs for second in runs)


def winners(s):
    times = {}
    for run, one in enumerate(lanes(s)):
        clean = [step for step in range(len(one.trace.steps) + 1) if not one.trace.state(step).q]
        if clean:
            times[run] = one.trace.passes(clean[0]) if s.step is None else clean[0]
    return [run for run, time in times.items() if time == min(times.values())]


def is_fixed(trace):
    settings = trace.settings
    return settings.start and settings.rule != "article" and (settings.order == "cyclic" or trace.is_gradient)


COMPARE = {
    "same_start": lambda s: len({one.shown for one in lanes(s)}) == 1,
    "start": lambda s: all(one.step == 0 for one in lanes(s)),
    "passes": lambda s: len({trace.is_gradient for trace in s.facts.traces}) == 2,
    "at": stand_or_rest,
    "at_start": lambda s: stand_at(s, 0),
    "had_ended": had_ended,
    "had_all_ended": had_ended,
    **{f"onward_{number}": reached for number in range(1, 5)},
    "flip": of_its_run(lambda one: one.after == negative(one.updated) and moved(one, one.updated, one.after)),
    "hurts": of_its_run(lambda one: one.q(one.after) > one.q(one.updated)),
    "solves": of_its_run(lambda one: ends(one) and not one.says.q),
    "solved_at_once": of_its_run(lambda one: not one.trace.steps and not one.q(one.shown)),
    "arrives": of_its_run(lambda one: one.says.step == one.step < len(one.trace.steps) and not one.q(one.shown)),
    "stops": of_its_run(lambda one: ends(one) and one.settings and one.says.q == lowest_q(one.trace) > 0),
    "ends": of_its_run(lambda one: ends(one) and one.says.q and one.step == one.says.steps),
    "ends_clean": of_its_run(lambda one: ends(one) and not one.says.q),
    "diverges": of_its_run(lambda one: ends(one) and one.trace.ending == "diverged"),
    "seeds": lambda s: s.says.seeds == seeds(s) and all(s.facts.series) and s.end.find(Scores),
    "seeds_some": lambda s: s.says.seeds == seeds(s) and not all(s.facts.series),
    "limit": lambda s: {trace.settings.max_steps for trace in s.facts.traces if trace.settings} == {s.says.steps},
    "median": lambda s: any(successes(s).values()),
    "leader": lambda s: says_its_count(s) and beats(s, s.says.others),
    "level": too_close,
    "laggard": lambda s: beats(s, s.says.runs),
    "laggards": lambda s: beats(s, s.says.runs),
    "always": lambda s: all_score(s, seeds(s)),
    "alone": says_its_count,
    "none": lambda s: all_score(s, 0) and exact.separable(s.data),
    "inseparable": lambda s: not exact.separable(s.data),
    "won": lambda s: winners(s) == runs_in(s, s.says.run),
    "tied": lambda s: winners(s) == runs_in(s, s.says.runs),
    "no_winner": lambda s: not winners(s) and exact.separable(s.data),
    "no_chance": lambda s: all(map(is_fixed, s.facts.traces)),
    "recorded": lambda s: not any(trace.settings for trace in s.facts.traces),
    "no_repeats": lambda s: all(not trace.settings or is_fixed(trace) for trace in s.facts.traces),
}

CLAIMS = {f"landscape.{name}": claim for name, claim in LANDSCAPE.items()}
CLAIMS |= {f"compare.{name}": claim for name, claim in COMPARE.items()}

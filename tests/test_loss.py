"""The loss scene: its numbers against plain formulas, and its gaps and shading against the weights on screen."""

import re
from dataclasses import replace
from decimal import Decimal
from functools import cache
from random import Random

import numpy as np
import pytest
from films import beat_named, drawn, film_of, holds, with_role
from legibility import faults
from reading import moments, numbers_in

import perceptron
from perceptron.drawing.markup import as_maths
from perceptron.messages import InputError
from perceptron.stage.parts.costs import Hill
from perceptron.stage.parts.fitting import MOST_SUM, Fit
from perceptron.stage.parts.scores import Rival

TINY = Decimal("1e-6")


def overlapping(seed):
    rng = Random(seed)
    labels = [1, -1] * 15
    return [(round(rng.gauss(label, 1.3), 1), round(rng.gauss(50 - 9 * label, 20))) for label in labels], labels


# Far points of one class drag the least-squares line across its near ones.
DRAGGED = [(-1, 0), (-1, 1), (-2, 3), (0, 0), (0, 2), (9, 1), (10, 0), (10, 2)], [-1, -1, -1, 1, 1, 1, 1, 1]
RUNS = {
    "adaline": (("insects",), {"rule": "adaline"}),
    "adaline, overlapping": (overlapping(1), {"rule": "adaline", "textbook": True}),
    "dragged": (DRAGGED, {"rule": "adaline"}),
    "diverged": (overlapping(2), {"rule": "adaline", "learning_rate": 1.5}),
    "stalled": (("and",), {"rule": "adaline", "learning_rate": 1e-9}),
    "no bias": (overlapping(3), {"rule": "adaline", "no_bias": True}),
    "flipping": (overlapping(4), {"rule": "logistic", "flip": "better", "max_steps": 40}),
    "logistic": (overlapping(5), {"rule": "logistic", "textbook": True}),
    "growing": (("and",), {"rule": "logistic", "max_steps": 300}),
    "xor": (("xor",), {"rule": "logistic", "textbook": True}),
}


@cache
def film(name):
    data, options = RUNS[name]
    return film_of(perceptron.train(*data, **options), scene="loss")


def sums(trace, weights):
    a, b, c = map(float, trace.in_data_units(weights))
    return np.array(trace.dataset.points, float) @ (a, b) + c


def losses(trace, weights):
    labels = np.array(trace.dataset.labels)
    if trace.settings.rule == "adaline":
        return (sums(trace, weights) - labels) ** 2
    return np.logaddexp(0, -labels * sums(trace, weights))


def number(text):
    digits, _, power = re.search(r"[\d.]+(×10\S+)?$", text)[0].partition("×10")
    return float(digits) * 10 ** int(power.translate(str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")) or 0)


def about(value):
    return pytest.approx(value, rel=0.006, abs=1e-12)


@pytest.mark.parametrize("name", RUNS)
def test_the_loss_on_screen_is_that_of_the_weights_on_screen_in_mid_motion_too(name):
    shown, checked = film(name), 0
    trace = shown.stage.trace
    for beat in shown.timeline.beats:
        for share in (0.3, 0.7, 1):
            state = beat.state(share * beat.moving)
            for shape in with_role(shown.picture(beat, state), "loss"):
                assert number(shape.text) == about(losses(trace, state.facing).mean())
                checked += 1
        if beat.end.place:
            assert beat.end.weights == trace.state(beat.end.place.step).weights
    assert checked > 5


@pytest.mark.parametrize("name", RUNS)
def test_each_caption_is_true_of_its_last_picture(name):
    shown = film(name)
    trace, labels = shown.stage.trace, np.array(shown.stage.trace.dataset.labels)
    least = losses(trace, shown.stage.facts.result).mean()
    for beat in shown.timeline.beats:
        key, values = beat.said[0].key.removeprefix("loss."), beat.said[0].values
        own, before, total = (
            losses(trace, beat.end.weights),
            losses(trace, beat.start.weights),
            sums(trace, beat.end.weights),
        )
        if rival := beat.end.find(Rival):
            own, total = losses(trace, rival.weights), sums(trace, rival.weights)
        q = np.count_nonzero(np.where(total >= 0, 1, -1) != labels)
        if key in ("gap", "square", "cost", "other"):
            assert number(values["value"]) ** (1 + (key == "gap")) == pytest.approx(own[beat.end.focus], rel=0.012)
        elif "value" in values:
            assert number(values["value"]) == about(own.mean())
        if key in ("chance", "other"):
            assert number(values["chance"]) == about(1 / (1 + np.exp(-(labels * total)[beat.end.focus])))
        assert values.get("q", q) == q
        assert values.get("step", beat.step) == values.get("steps", beat.step) == beat.step
        if key in ("clean", "rival_clean", "double"):
            assert q == 0
        if key in ("rises", "falls", "goes_on", "double", "slope"):
            assert (own.mean() > before.mean()) == (key == "rises")
        if key.startswith("start_"):
            assert not any(beat.end.weights)
            assert own == about(1 if key == "start_adaline" else np.log(2))
        if key.startswith("rival"):
            ringed = next(shape for shape in drawn(shown, beat) if shape.role.startswith("circled "))
            index = int(ringed.role.split()[1])
            assert labels[index] * total[index] > 0 > labels[index] * sums(trace, beat.end.weights)[index]
        if key.startswith("rival") or key == "higher":
            assert q < trace.result.q and own.mean() > least


@pytest.mark.parametrize(
    ("name", "keys"),
    [
        ("dragged", ["converged", "closer", "rival_clean", "higher", "moral"]),
        ("diverged", ["rises", "diverged"]),
        ("stalled", ["start", "stalled"]),
        ("growing", ["goes_on", "double", "growing_without_end"]),
        ("adaline", ["clean", "goes_on", "converged"]),
    ],
)
def test_each_ending_is_told_where_it_is_true(name, keys):
    assert [beat.said[0].key for beat in film(name).timeline.beats[-len(keys) :]] == [f"loss.{key}" for key in keys]


@pytest.mark.parametrize("name", ["adaline", "dragged", "logistic", "growing"])
@pytest.mark.parametrize("share", [0.5, 1])
def test_each_gap_runs_from_its_point_s_target_to_the_sheet(name, share):
    shown = film(name)
    beat, trace = beat_named(shown, "loss.step"), shown.stage.trace
    state = beat.state(share * beat.moving)
    ends = with_role(shown.picture(beat, state), "gaps")[0].curves().reshape(-1, 4, 2)[:, [0, 3]]
    total, labels = sums(trace, state.weights), np.array(trace.dataset.labels)
    wanted = np.column_stack([labels, total.clip(-MOST_SUM, MOST_SUM)])
    if state.part(Fit).logistic:
        wanted = np.column_stack([labels > 0, 1 / (1 + np.exp(-total))])
    spots = shown.stage.facts.view.spots
    order = np.lexsort((labels, spots[:, 1], spots[:, 0]))
    tried = np.linspace(-500, 500, 2001)
    heights = [
        np.interp(-gap[:, 1], -state.camera.many(np.tile(spots[index], (len(tried), 1)), tried)[:, 1], tried)
        for index, gap in zip(order, ends, strict=True)
    ]
    unit = np.sum(heights * wanted[order]) / np.sum(wanted**2)
    assert unit > 5
    assert np.abs(heights - unit * wanted[order]).max() < 0.5


@pytest.mark.parametrize("name", ["logistic", "growing"])
@pytest.mark.parametrize("beat_name", ["loss.shade", "loss.end"])
def test_the_shade_under_each_point_is_its_probability(name, beat_name):
    shown = film(name)
    beat = beat_named(shown, beat_name)
    picture = drawn(shown, beat)
    shades = [shape for shape in picture if shape.role.startswith("shade ") and shape.form.runs]
    for index, total in enumerate(sums(shown.stage.trace, beat.end.weights)):
        place = with_role(picture, f"point {index}")[0].place[4:]
        top = [shade for shade in shades if holds(shade, place)][-1]
        assert float(top.role.split()[1]) == pytest.approx(1 / (1 + np.exp(-total)), abs=0.022)


@pytest.mark.parametrize("name", RUNS)
def test_the_curve_is_the_loss_against_one_weight_and_the_steps_down_it_follow_its_slope(name):
    shown = film(name)
    beat, trace = beat_named(shown, "loss.slope"), shown.stage.trace
    hill = beat.end.part(Hill)

    def loss(value):
        weights = list(beat.start.weights)
        weights[hill.index] = Decimal(value)
        return losses(trace, tuple(weights)).mean()

    assert hill.losses == pytest.approx([loss(value) for value in hill.values])
    stops = [*hill.visited, float(beat.end.weights[hill.index])]
    steps = np.diff(stops)
    slopes = np.array([loss(stop + 1e-4 * abs(steps[0])) - loss(stop) for stop in stops[:-1]])
    assert (steps * slopes < 0).all() and (np.diff(np.abs(steps)) < 0).all()
    assert steps / steps[0] == pytest.approx(slopes / slopes[0], abs=0.02)


@pytest.mark.parametrize("name", ["logistic", "growing", "flipping"])
@pytest.mark.parametrize("beat_name", ["loss.cost", "loss.other"])
def test_the_bar_is_the_probability_and_the_cost_is_read_off_the_logarithm(name, beat_name):
    shown = film(name)
    beat = beat_named(shown, beat_name)
    picture, cost = drawn(shown, beat), losses(shown.stage.trace, beat.end.weights)[beat.end.focus]
    foot, tip = with_role(picture, "chance")[0].form.runs[0]
    point = with_role(picture, f"point {beat.end.focus}")[0].place[4:]
    # Perspective shortens the lower part a little.
    assert (tip[1] - foot[1]) / (point[1] - foot[1]) == pytest.approx(np.exp(-cost), abs=0.035)
    origin, end = with_role(picture, "carried chance")[0].form.runs[0]
    x, y = (np.array(with_role(picture, "cost curve")[0].form.runs[0]) - origin).T
    dot = np.array(with_role(picture, "cost dot")[0].place[4:]) - origin
    assert [(end[0] - origin[0]) / x[0], dot[0] / x[0]] == about([np.exp(-cost)] * 2)
    assert y / dot[1] * cost == pytest.approx(-np.log(x / x[0]), abs=1e-6)


@pytest.mark.parametrize("name", ["logistic", "dragged"])
def test_q_and_its_chart_change_together_when_a_step_lands_or_the_weights_leave_zero(name):
    shown = film(name)
    beat, trace = beat_named(shown, "loss.step"), shown.stage.trace
    seen = set()
    for share in np.linspace(0.2, 1, 41).tolist():
        picture = drawn(shown, beat, share)
        has_left = not any(trace.start.weights) and any(beat.state(share * beat.moving).weights)
        assert number(with_role(picture, "q")[0].text) == trace.state(int(has_left or share == 1)).q
        seen.add((with_role(picture, "q")[0].text, with_role(picture, "q dot")[0].place[5]))
    assert len(seen) == 2


@pytest.mark.parametrize("name", ["adaline", "no bias", "logistic", "xor"])
def test_the_formula_for_the_slope_gives_the_slope_of_the_loss(name):
    shown = film(name)
    beat, trace = beat_named(shown, "loss.gradient"), shown.stage.trace
    index, weights, labels = beat.end.part(Hill).index, beat.end.weights, np.array(trace.dataset.labels)
    text = with_role(drawn(shown, beat), "formula")[0].text
    left, right = text.split(" = ")
    assert left.endswith(as_maths(shown.stage.words.weights[index]))
    code = right.replace(as_maths(shown.stage.facts.variables[index]), "own").replace('"', "")
    code = code.replace(" thin [", "(").replace("]", ")").replace(" dot ", " * ")
    total, own = sums(trace, weights), np.array(trace.judge.points, float)[:, index]
    names = {"sum": total, "probability": 1 / (1 + np.exp(-total)), "target": labels > 0, "y": labels, "t": labels}
    nudged = [tuple(w + step * (order == index) for order, w in enumerate(weights)) for step in (-TINY, TINY)]
    slope = (losses(trace, nudged[1]).mean() - losses(trace, nudged[0]).mean()) / float(2 * TINY)
    assert eval(code, {"mean": np.mean, "own": own, **names}) == pytest.approx(slope, rel=1e-4, abs=1e-8)


def test_each_disc_s_area_is_what_its_point_would_pay_more():
    shown = film("dragged")
    beat, trace = beat_named(shown, "loss.higher"), shown.stage.trace
    rises = losses(trace, beat.end.part(Rival).weights) - losses(trace, beat.end.weights)
    discs = {int(shape.role.split()[1]): shape for shape in drawn(shown, beat) if shape.role.startswith("dearer")}
    assert sorted(discs) == np.flatnonzero(rises > 0).tolist()
    ratios = [shape.bounds().width ** 2 / rises[index] for index, shape in discs.items()]
    assert ratios == pytest.approx([ratios[0]] * len(ratios), rel=1e-3)


def test_adaline_s_levels_stay_put_however_steep_the_sheet():
    shown = film("diverged")
    beat = beat_named(shown, "loss.descent")
    first, last = (shown.picture(beat, replace(state, camera=beat.end.camera)) for state in (beat.start, beat.end))
    assert with_role(first, "level 1") == with_role(last, "level 1") != []


@pytest.mark.parametrize("name", ["dragged", "logistic"])
def test_it_shows_few_numbers_and_seldom_stands_still(name):
    shown = film(name)
    assert max(len(numbers_in(picture)) for _, _, picture in moments(shown, (0.5, 1))) <= 12
    beats = shown.timeline.beats
    assert sum(beat.moving for beat in beats) > 0.65 * sum(beat.seconds for beat in beats)


def test_a_run_with_no_loss_is_told_which_option_gives_one():
    with pytest.raises(InputError, match="--rule adaline or --rule logistic"):
        film_of(perceptron.train(), scene="loss")


@pytest.mark.parametrize(
    ("name", "layout", "lang"),
    [
        ("dragged", "wide", "ru"),
        ("dragged", "plane", "ru"),
        ("growing", "tall", "ru"),
        ("logistic", "square", "en"),
        ("diverged", "plane", "ru"),
    ],
)
def test_every_word_can_be_read(name, layout, lang):
    assert not faults(film_of(film(name).stage.trace, scene="loss", layout=layout, lang=lang))


def iris_like():
    rng, labels = Random(7), [-1] * 50 + [1] * 50
    along = [rng.gauss(0, 1) for _ in labels]
    return [
        (round(x, 2), round(x + 0.5 * y + rng.gauss(0, 0.3), 2)) for x, y in zip(along, labels, strict=True)
    ], labels


@pytest.mark.parametrize("rule", ["adaline", "logistic"])
def test_the_trial_line_is_a_fair_one_and_its_mistakes_names_cover_no_point(rule):
    shown = film_of(perceptron.train(*iris_like(), rule=rule, max_steps=60), scene="loss")
    beat, stage = beat_named(shown, "loss.ask"), shown.stage
    assert 2 <= stage.facts.q(beat.end.weights) <= stage.trace.result.q + 20
    places = beat.end.camera.many(stage.facts.view.spots)
    for role in ("near", "far"):
        low, high = np.reshape(with_role(drawn(shown, beat), role)[0].bounds(), (2, 2))
        assert not ((places > np.subtract(low, 8)) & (places < np.add(high, 8))).all(axis=1).any()


@pytest.mark.parametrize("name", ["adaline, overlapping", "logistic"])
@pytest.mark.parametrize(("beat_name", "role"), [("loss.slope", "hill dot"), ("loss.descent", "loss dot")])
def test_the_loss_can_be_read_off_the_upright_ticks(name, beat_name, role):
    shown = film(name)
    beat = beat_named(shown, beat_name)
    picture = drawn(shown, beat)
    ticks = [(shape.place[5] - 8, float(shape.text)) for shape in with_role(picture, "chart tick")]
    ticks = ticks[: next((order for order in range(1, len(ticks)) if ticks[order][1] < ticks[order - 1][1]), None)]
    read = np.polynomial.Polynomial.fit(*zip(*ticks, strict=True), 1)(with_role(picture, role)[0].place[5])
    assert len(ticks) > 1 and read == pytest.approx(losses(shown.stage.trace, beat.end.weights).mean(), rel=0.01)

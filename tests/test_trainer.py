import json
import random
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import Perceptron

import perceptron
from perceptron.data.builtin import BUILTINS
from perceptron.data.dataset import Dataset
from perceptron.learning.advice import advice
from perceptron.learning.scaling import standard_scaling
from perceptron.learning.separability import is_separable
from perceptron.learning.series import default_runs, outcomes, varies_with_seed
from perceptron.learning.trainer import run
from perceptron.trace.file import encode
from perceptron.trace.judge import Judge, judge_for
from perceptron.trace.neuron import answer, slope_form, weighted_sum

LINES = (Path(__file__).parent / "fixtures/reference-runs.jsonl").read_text().splitlines()
REFERENCE = [json.loads(line, parse_float=Decimal) for line in LINES]
PUBLISHED = [
    ("1.4 -0.8 1.4", 1.75, 1.75), ("1.4 -0.8 0.8", 1.75, 1.0), ("2.4 -1.1 -2.1", 2.1818, -1.9091),
    ("2.8 -1.2 -3.8", 2.3333, -3.1667), ("1.0 -0.5 -3.1", 2.0, -6.2), ("0.4 -0.4 6.0", 1.0, 15.0),
    ("1.8 -1.0 -1.9", 1.8, -1.9), ("1.2 -0.8 2.9", 1.5, 3.625), ("3.3 -1.9 4.1", 1.7368, 2.1579),
    ("0.6 -0.5 4.9", 1.2, 9.8), ("3.4 -2.3 4.9", 1.4783, 2.1304),
]  # fmt: skip


def decimals(text):
    return tuple(map(Decimal, text.split()))


def dataset(points, labels):
    return Dataset(tuple((Decimal(x), Decimal(y)) for x, y in points), tuple(labels), ("x", "y"), ("a", "b"), None)


def clouds(seed, count, gap, centre=(0, 0), spread=(1, 1)):
    rng = np.random.default_rng(seed)
    labels = np.resize([-1, 1], count)
    return (rng.normal(size=(count, 2)) + gap * labels[:, None]) * spread + centre, labels


@pytest.mark.parametrize("reference", REFERENCE, ids=lambda reference: reference["shows"])
def test_reproduces_the_reference_runs(reference):
    saved = json.loads(encode(perceptron.train(seed=reference["seed"], flip=reference["flip"])), parse_float=Decimal)
    assert saved["start"] == reference["start"]
    assert saved["steps"] == reference["steps"]


@pytest.mark.parametrize(("weights", "k", "b"), PUBLISHED)
def test_published_answers(weights, k, b):
    assert judge_for(BUILTINS["insects"](), None).q(decimals(weights)) == 0
    assert [round(float(value), 4) for value in slope_form(decimals(weights))] == [k, b]


def test_published_new_points():
    assert perceptron.train(start="1.4,-0.8,1.4").predict([(35, 40), (15, 50)]) == [1, -1]


def test_default_run_shows_everything():
    trace = perceptron.train()
    assert (len(trace.steps), len(trace.updates), trace.flips, trace.verticals) == (19, 9, [4], [13, 16])


def test_start_replaces_the_weights_but_not_the_draws():
    assert perceptron.train(start=(-0.7, 0.4, 3.8)).steps == perceptron.train().steps


def test_max_steps_and_learning_rate():
    trace = perceptron.train(max_steps=3, learning_rate=0.05)
    assert len(trace.steps) == 3
    assert trace.steps[1].weights[0] == Decimal("-0.65")


def test_result_is_the_earliest_best_state():
    trace = perceptron.train("xor")
    errors = [trace.state(step).q for step in range(501)]
    assert (trace.result.q, trace.result.step) == (1, errors.index(1))
    assert trace.result.weights == trace.state(trace.result.step).weights


def test_an_update_moves_the_sum_toward_the_label_on_negative_inputs():
    trace = perceptron.train("blobs", seed=1, flip="never")
    assert any(min(trace.dataset.points[trace.steps[step - 1].point]) < 0 for step in trace.updates)
    for step in trace.updates:
        index = trace.steps[step - 1].point
        before, after = (weighted_sum(trace.state(n).weights, trace.dataset.points[index]) for n in (step - 1, step))
        assert (after - before) * trace.dataset.labels[index] >= 0


def test_no_negative_zero_is_saved():
    assert not any(
        b"-0.0," in encode(trace := perceptron.train(seed=s)) or b"-0.0]" in encode(trace) for s in range(150)
    )


def test_leaves_global_state_alone_and_does_not_import_manim():
    before = random.getstate(), np.random.get_state()[1].tolist()
    perceptron.train("blobs")
    assert (random.getstate(), np.random.get_state()[1].tolist()) == before
    code = "import sys, perceptron; perceptron.train(); sys.exit('manim' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize("seed", range(4))
def test_rosenblatt_in_file_order_equals_scikit_learn(seed):
    points, labels = clouds(seed, 30, 0.8)
    trace = perceptron.train(points, labels, rule="rosenblatt", order="cyclic", scale="none", seed=seed, max_steps=90)
    model = Perceptron(eta0=0.2, shuffle=False).partial_fit(points[:1], labels[:1], classes=[-1, 1])
    model.coef_[0], model.intercept_[0] = np.array(trace.start.weights[:2], float), float(trace.start.weights[2])
    assert len(trace.updates) > 3
    for number, step in enumerate(trace.steps):
        assert step.point == number % 30
        model.partial_fit(points[[step.point]], labels[[step.point]])
        assert [*model.coef_[0], *model.intercept_] == pytest.approx([float(w) for w in step.weights], abs=1e-9)


tenths = st.integers(-30, 30).map(lambda n: Decimal(n) / 10)
powers = st.sampled_from([-100, -30, -1, 0, 0, 0, 9, 90])


@given(st.lists(st.tuples(tenths, tenths), min_size=2, max_size=12), tenths, tenths, powers, powers, st.integers(-1, 1))
def test_the_sign_is_exact_for_points_on_and_next_to_the_line(points, a, b, size, weight_size, side):
    points = [(x.scaleb(size), y.scaleb(size)) for x, y in points]
    a, b = a.scaleb(3 * weight_size), b.scaleb(3 * weight_size)
    through_first = -(Fraction(a) * Fraction(points[0][0]) + Fraction(b) * Fraction(points[0][1]))
    c = Decimal(f"{int(through_first * 10**450) + side}e-450")
    labels = [(-1, 1)[index % 2] for index in range(len(points))]
    sums = [Fraction(a) * Fraction(x) + Fraction(b) * Fraction(y) + Fraction(c) for x, y in points]
    wrong = [(total >= 0) != (label > 0) for total, label in zip(sums, labels, strict=True)]
    judge = Judge(points, labels)
    assert judge.mistakes((a, b, c)).tolist() == wrong
    assert (judge.q((a, b, c)), judge.on_line((a, b, c))) == (sum(wrong), sums.count(0))
    assert answer((a, b, c), points[0]) == (1 if side >= 0 else -1)


def hulls_meet(positive, negative):
    """By brute force: is the origin in a triangle of differences?"""
    gaps = sorted({(p[0] - n[0], p[1] - n[1]) for p in positive for n in negative}) * 3
    for corners in set(combinations(gaps, 3)):
        turns = [a[0] * b[1] - a[1] * b[0] for a, b in zip(corners, corners[1:] + corners[:1], strict=True)]
        boxed = all(min(c[i] for c in corners) <= 0 <= max(c[i] for c in corners) for i in (0, 1))
        if boxed and (min(turns) >= 0 or max(turns) <= 0):
            return True
    return False


grid = st.lists(st.tuples(st.integers(-2, 2), st.integers(-2, 2)), min_size=1, max_size=3)


@given(grid, grid)
def test_separability_agrees_with_brute_force(positive, negative):
    data = dataset(positive + negative, [1] * len(positive) + [-1] * len(negative))
    assert is_separable(data) != hulls_meet(positive, negative)


def test_separability_sees_a_gap_that_floats_cannot():
    for height, separable in [("1e-60", True), ("0", False), ("-1e-60", False)]:
        assert is_separable(dataset([(0, 0), (2, 0), (1, -1), (1, height)], [-1, -1, -1, 1])) == separable


@pytest.mark.parametrize("name", BUILTINS)
def test_builtin_sets_are_learned_by_default(name):
    trace = perceptron.train(name)
    assert is_separable(trace.dataset) == (name not in ("xor", "circles"))
    assert trace.result.q == (name == "xor") or name == "circles"


def test_scaling_has_short_numbers():
    scaling = standard_scaling(dataset([(1000, 7), (1234, 7), (1500, 7)], [1, -1, 1]))
    assert (scaling.centre, scaling.factor) == ((1240, 7), (Decimal("0.0049"), 1))


def test_auto_scales_when_the_raw_numbers_fail(caplog):
    points, labels = clouds(1, 60, 2.5, centre=(5e4, 3e-3), spread=(900, 1e-5))
    trace = perceptron.train(points, labels)
    assert "standardised" in caplog.text
    assert (trace.result.q, trace.settings.flip, trace.settings.max_steps) == (0, "better", 50_000)
    assert trace.predict(points) == labels.tolist()
    assert run(trace.dataset, trace.settings, trace.scaling) == trace
    kept = perceptron.train(points, labels, flip="never", max_steps=900).settings
    assert (kept.scale, kept.flip, kept.max_steps) == ("standard", "never", 900)
    assert perceptron.train(points, labels, start="1,1,1").scaling is None


def test_auto_keeps_the_raw_run_on_a_tie():
    assert perceptron.train("xor", scale="auto").scaling is None


def test_advice_rests_on_the_exact_test():
    assert "No line separates" in advice(perceptron.train("xor"))
    assert "A separating line exists" in advice(perceptron.train(max_steps=2))


def test_a_series_counts_seeds_up():
    trace = perceptron.train(seed=5)
    assert [one.result for one in outcomes(trace, trace.settings, 3)] == [
        perceptron.train(seed=s).result for s in (5, 6, 7)
    ]


@pytest.mark.parametrize(
    "options",
    [{"seed": 1.5}, {"flip": "often"}, {"learning_rate": 0}, {"learning_rate": "nan"}, {"max_steps": 10**7},
     {"start": "1,2"}, {"start": 3}, {"scale": "log"}, {"zero": "none"}, {"epochs": -1},
     {"textbook": "no"}, {"epochs": 10**6}, {"no_bias": True, "start": "1,2,3"}, {"order": "cyclic", "rule": "adaline"},
     {"sede": 1}],
)  # fmt: skip
def test_bad_options_are_named(options):
    with pytest.raises(perceptron.InputError, match=next(iter(options)).replace("_", "-")):
        perceptron.train(**options)


@pytest.mark.parametrize("scale", ["none", "standard"])
def test_by_default_other_data_starts_with_its_line_among_the_points(scale):
    trace = perceptron.train([(1, 5), (2, 7), (3, 4), (5, 8), (6, 5), (8, 7)], list("aaabbb"), scale=scale)
    assert {answer(trace.start.weights, point) for point in trace.judge.points} == {-1, 1}
    assert perceptron.train(trace.dataset, seed=trace.settings.seed, scale=scale) == trace


@pytest.mark.parametrize("labels", ["aabb", "bbaa"])
def test_a_default_start_that_is_already_right_is_passed_over(labels):
    points = [(1, 4), (2, 6), (5, 1), (6, 2)]
    assert not perceptron.train(points, list(labels), seed=7951).steps
    trace = perceptron.train(points, list(labels))
    assert trace.updates and trace == perceptron.train(points, list(labels), seed=trace.settings.seed)


def test_long_runs_get_fewer_seeds_by_default():
    short, long = perceptron.train(), perceptron.train("xor", max_steps=20_000)
    assert default_runs([short, short], 200) == 200
    assert 5 <= default_runs([long, long], 200) < default_runs([long], 200) < 100


@pytest.mark.parametrize("rule", ["article", "rosenblatt", "adaline"])
@pytest.mark.parametrize("options", [{}, {"textbook": True}, {"start": "0,0,0"}])
def test_it_is_known_whether_the_seed_matters(rule, options):
    traces = [perceptron.train(rule=rule, seed=seed, max_steps=20, **options) for seed in range(4)]
    assert varies_with_seed(traces[0].settings) == (len({trace.steps for trace in traces}) > 1)

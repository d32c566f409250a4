"""Worked examples come out as they are printed, and every convention for a sum of 0 is followed throughout."""

import csv
import shutil
from decimal import Decimal
from pathlib import Path

import numpy as np
import pytest
from command import run
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import Perceptron

import perceptron
from perceptron.learning.advice import advice
from perceptron.trace.equation import equation
from perceptron.trace.judge import Judge
from perceptron.trace.neuron import negated

CASES = Path(__file__).parent / "fixtures/runs"
small = st.integers(-3, 3)
rows = st.lists(st.tuples(small, small), min_size=2, max_size=7)
zeros = st.sampled_from(["positive", "negative", "mistake"])


def alternating(points):
    return [(-1, 1)[index % 2] for index in range(len(points))]


def trained(tmp_path, name, options):
    shutil.copy(CASES / name, tmp_path)
    assert run(tmp_path, f"train {name} {options} -o run.json").status == 0
    return perceptron.load(tmp_path / "run.json")


def path_of(trace):
    return [trace.state(step).weights for step in trace.updates]


@pytest.mark.parametrize(
    ("option", "weights"), [("", (3, 2, -4)), ("--zero positive", (2, 1, -3)), ("--zero negative", (2, 1, -2))]
)
def test_and_from_zero_weights(tmp_path, option, weights):
    trace = trained(tmp_path, "and.csv", f"--textbook {option}")
    assert (trace.result.weights, trace.result.q, trace.ending, trace.is_textbook) == (weights, 0, "solved", True)
    assert option or len(trace.updates) == 18
    assert trace.predict(trace.dataset.points) == [-1, -1, -1, 1]


def test_a_sum_of_zero_is_a_mistake(tmp_path):
    trace = trained(tmp_path, "zero-sum.csv", "--textbook")
    assert path_of(trace) == [(2, 0, 1), (2, -2, 0), (5, 1, 1), (5, -1, 0)]
    assert [trace.verdict(step) for step in (0, 1, 2, 3)] == [
        None, (True, None, False), (False, 1, True), (False, 1, False),
    ]  # fmt: skip
    assert trace.predict([(1, 5)]) == [-1]


@pytest.mark.parametrize("start", ["-1,0,0", "-1,0"])
def test_an_example_with_no_bias(tmp_path, start):
    trace = trained(tmp_path, "no-bias.csv", f"--textbook --start {start} --no-bias")
    assert path_of(trace) == [(1, 1, 0), (0, -2, 0), (2, -1, 0)]


@settings(max_examples=25)
@given(rows, st.booleans())
def test_it_equals_scikit_learn_step_for_step_with_ties(points, bias):
    labels = alternating(points)
    trace = perceptron.train(points, labels, textbook=True, no_bias=not bias, epochs=3)
    model = Perceptron(fit_intercept=bias)
    for step in trace.steps:
        model.partial_fit([points[step.point]], [labels[step.point]], classes=[-1, 1])
        assert (*model.coef_[0], *model.intercept_) == step.weights
    assert trace.result.step < len(trace.steps) or trace.predict(points) == model.predict(points).tolist()


@given(rows, st.tuples(small, small, small), zeros)
def test_q_follows_the_convention_for_any_weights(points, weights, zero):
    labels = alternating(points)
    judge = Judge([tuple(map(Decimal, point)) for point in points], labels, zero)

    def wrong(a, b, c):
        sums = np.array(points) @ (a, b) + c
        positive = np.array(labels) > 0
        by_zero = {"positive": (sums >= 0) != positive, "negative": (sums > 0) != positive}
        return by_zero.get(zero, sums * labels <= 0).tolist()

    exact = tuple(map(Decimal, weights))
    assert judge.mistakes(exact).tolist() == wrong(*weights)
    assert [not judge.verdict(exact, index).right for index in range(len(points))] == wrong(*weights)
    assert judge.both_ways(exact) == (sum(wrong(*weights)), sum(wrong(*map(int, negated(exact)))))


def test_options_beside_textbook_win():
    chosen = perceptron.train(textbook=True, learning_rate=0.5, order="random", start="1,0,0", rule="article").settings
    assert (chosen.rule, chosen.order, chosen.learning_rate, chosen.start) == ("article", "random", 0.5, (1, 0, 0))
    assert (chosen.zero, chosen.flip) == ("positive", "worse")


def test_epochs_are_the_most_passes():
    trace = perceptron.train("xor", textbook=True, epochs=3)
    assert [trace.epoch(step) for step in (0, 1, 4, 5, 12)] == [0, 1, 1, 2, 3]
    assert (len(trace.steps), trace.passes(6), trace.ending) == (12, 1.5, "out of steps")
    assert len(perceptron.train("xor", epochs=3, max_steps=5).steps) == 5
    assert perceptron.train("xor", epochs=3).epoch(1) is None


FAR = [(1000, 1), (1001, 3), (1004, 2), (1005, 1)], [-1, -1, 1, 1]


def test_a_zero_start_is_scaled_unless_the_example_is_cut_short():
    assert perceptron.train(*FAR, textbook=True).scaling
    assert not perceptron.train(*FAR, textbook=True, epochs=2).scaling
    assert perceptron.train(*FAR, textbook=True, epochs=2, scale="auto").scaling


@pytest.mark.parametrize("rule", ["article", "rosenblatt", "adaline", "logistic"])
def test_no_bias_stays_none_even_when_scaled(rule):
    trace = perceptron.train(rule=rule, no_bias=True, scale="standard", max_steps=200)
    assert trace.updates and not trace.has_bias
    assert not any(trace.in_data_units(trace.state(step).weights)[2] for step in range(len(trace.steps) + 1))


def test_advice_knows_that_a_bias_would_help():
    assert "Drop --no-bias" in advice(perceptron.train(CASES / "and.csv", textbook=True, no_bias=True))


def test_advice_for_a_point_in_both_classes():
    assert "(1, 1) is in both classes" in advice(perceptron.train(CASES / "same-point.csv", max_steps=9))


def test_show_follows_the_convention_and_the_notation(tmp_path):
    trained(tmp_path, "zero-sum.csv", "--textbook")
    shown = run(tmp_path, "show run.json -o steps.csv").out
    assert "6 steps in 2 epochs" in shown and "x2 = 5x1" in shown
    table = list(csv.DictReader((tmp_path / "steps.csv").read_text().splitlines()))
    columns = ("x1", "x2", "y", "sum", "answer", "w1", "w2", "b", "Q", "epoch")
    assert [table[5][name] for name in columns] == ["3", "3", "1", "0", "on the line", "5", "1", "1", "1", "2"]
    article = run(tmp_path, "show run.json --notation article").out
    assert "y = 5x" in article and " w0 " in article
    assert run(tmp_path, "show run.json --notation mine").status == 2


@pytest.mark.parametrize(
    ("weights", "within", "text"),
    [
        ("3 -2 -4", "1", "v = 1.5u − 2"),
        ("1 1 0", "1", "v = −u"),
        ("1 3 -1", "1", "v ≈ −0.3333u + 0.3333"),
        ("1 3 -1", "1e-6", "v ≈ −0.333333u + 0.333333"),
        ("2 0 -246913", "1", "u ≈ 123456"),
        ("0 2 1", "1", "v = -0.5"),
        ("0 0 1", "1", None),
    ],
)
def test_an_equation_has_the_digits_that_its_caller_needs(weights, within, text):
    a, b, c = map(Decimal, weights.split())

    def enough(k, _):
        return not b or abs(k + a / b) < Decimal(within)

    written = equation((a, b, c), spell=str, enough=enough, names="uv")
    assert (written and written.replace("-", "−")) == (text and text.replace("-", "−"))

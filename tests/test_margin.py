"""The widest band, the bound on updates, cycles and lifting, against brute force in fractions."""

from decimal import Decimal
from fractions import Fraction
from itertools import combinations_with_replacement, product
from math import sqrt

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog
from scipy.spatial import ConvexHull

import perceptron
from perceptron.data.builtin import BUILTINS
from perceptron.data.dataset import Dataset
from perceptron.learning.cycle import cycle
from perceptron.learning.lifting import lift
from perceptron.learning.margin import bound, widest_band
from perceptron.learning.separability import conflicts, hulls, is_separable, outer_points

GATE = [(0, 0), (0, 1), (1, 0), (1, 1)]
spots = st.tuples(st.integers(-4, 4), st.integers(-4, 4))
sides = st.lists(spots, min_size=1, max_size=4)


def dataset(negative, positive, scale="1", shift="0"):
    points = [tuple(Decimal(str(v)) * Decimal(scale) + Decimal(shift) for v in p) for p in [*negative, *positive]]
    return Dataset(tuple(points), (-1,) * len(negative) + (1,) * len(positive), ("x", "y"), ("a", "b"), None)


def margins(weights, rows, labels):
    sums = [sum(Fraction(w) * Fraction(v) for w, v in zip(weights, (*row, 1), strict=True)) for row in rows]
    return [label * total for total, label in zip(sums, labels, strict=True)]


def widest_by_brute_force(data, bias):
    """The best squared half-width, over every direction along or across a pair of points."""
    points = [tuple(map(Fraction, point)) for point in data.points]
    if not bias:
        points = [(label * x, label * y) for (x, y), label in zip(points, data.labels, strict=True)]
    best = 0
    for p, q in combinations_with_replacement([*points, (0, 0)], 2):
        for sign, (a, b) in product((1, -1), [(p[0] - q[0], p[1] - q[1]), (q[1] - p[1], p[0] - q[0])]):
            reach = [sign * (a * x + b * y) for x, y in points]
            low, high = ([r for r, label in zip(reach, data.labels, strict=True) if label == s] for s in (-1, 1))
            half = (min(high) - max(low)) / 2 if bias else min(reach)
            if half > 0:
                best = max(best, half * half / (a * a + b * b))
    return best


def test_the_published_bands():
    band = widest_band(BUILTINS["insects"]())
    assert (band.weights, round(float(band.half_width), 3), band.touching) == ((3, -2, 15), 4.16, [1, 6, 7])
    assert widest_band(dataset(GATE[:3], GATE[3:])).weights == (2, 2, -3)


@settings(max_examples=150)
@given(sides, sides, st.sampled_from([("1", "0"), ("1e-30", "0"), ("0.001", "1e15"), ("1", "5")]), st.booleans())
def test_no_band_is_wider(negative, positive, units, bias):
    data = dataset(negative, positive, *units)
    band, widest = widest_band(data, bias=bias), widest_by_brute_force(data, bias)
    assert bool(band) == bool(widest) == is_separable(data, bias=bias)
    if band:
        each = margins(band.weights, data.points, data.labels)
        assert min(each) > 0 and min(each) ** 2 / sum(Fraction(w) ** 2 for w in band.weights[:2]) == widest
        assert band.touching == [index for index, margin in enumerate(each) if margin == min(each)]
        assert float(band.half_width) == pytest.approx(sqrt(widest), abs=0, rel=1e-12)
        assert bias or not band.weights[2]


def test_many_points_are_thinned_without_losing_a_corner():
    clouds = np.random.default_rng(1).normal(size=(2, 3000, 2)).round(3) * (1, 1000)
    data = dataset(*clouds.tolist())
    assert len(outer_points(data)) < 200
    for hull, cloud in zip(hulls(data), clouds, strict=True):
        assert set(map(tuple, np.array(hull, float))) == set(map(tuple, cloud[ConvexHull(cloud).vertices]))


def test_the_published_bounds():
    insects, gate = (bound(perceptron.train(*data, textbook=True)) for data in [(), (GATE, [0, 0, 0, 1])])
    assert [(one.limit, len(one.steps)) for one in (insects, gate)] == [(5422, 9), (51, 18)]


@settings(max_examples=80)
@given(sides, sides, st.booleans(), st.sampled_from(["none", "standard"]), st.sampled_from(["cyclic", "random"]))
def test_every_update_lies_between_the_two_bounds(negative, positive, bias, scale, order):
    data = dataset(negative, [(x + 4, y) for x, y in positive])
    trace = perceptron.train(
        data, textbook=True, no_bias=not bias, scale=scale, order=order, learning_rate=0.3, max_steps=300
    )
    found = bound(trace)
    assert bool(found) == is_separable(data, bias=bias)
    if not found:
        return
    inputs = np.column_stack([np.array(trace.judge.points, float), np.full(len(data.points), float(bias))])
    assert found.radius == pytest.approx(np.linalg.norm(inputs, axis=1).max())
    assert found.gamma == pytest.approx((inputs @ found.direction * data.labels).min())
    assert np.linalg.norm(found.direction) == pytest.approx(1)
    assert len(trace.updates) <= found.limit == pytest.approx((found.radius / found.gamma) ** 2, abs=1.001)
    for k, (step, reach, length) in enumerate(zip(found.steps, found.reach, found.length, strict=True), 1):
        assert reach == pytest.approx(np.array(trace.state(step).weights, float) @ found.direction)
        assert k * 0.3 * found.gamma - 1e-9 <= reach <= length + 1e-9 <= 0.3 * found.radius * sqrt(k) + 2e-9


@pytest.mark.parametrize("options", [{"rule": "article"}, {"rule": "adaline"}, {"start": "1,0,0"}, {"flip": "worse"}])
def test_the_bound_is_claimed_for_no_other_run(options):
    assert bound(perceptron.train(textbook=True, **options)) is None


@settings(max_examples=60)
@given(sides, sides)
def test_a_cycle_goes_on_to_the_end_of_the_run(negative, positive):
    trace = perceptron.train(dataset(negative, positive), textbook=True, epochs=60)
    if found := cycle(trace):
        first, last = found
        assert not is_separable(trace.dataset) and any(first < step <= last for step in trace.updates)
        assert all(trace.state(step) == trace.state(step - last + first) for step in range(last, len(trace.steps) + 1))


def test_xor_comes_back_to_zero_after_one_epoch_but_only_in_order():
    assert cycle(perceptron.train("xor", textbook=True)) == (0, 4)
    assert cycle(perceptron.train("xor", textbook=True, order="random")) is None
    assert cycle(perceptron.train("xor", order="cyclic")) is None


@pytest.mark.parametrize(("name", "kind"), [("xor", "product"), ("circles", "distance")])
def test_the_builtin_sets_are_cut_by_a_level_sheet(name, kind):
    found = lift(BUILTINS[name]())
    assert (found.kind, found.centre, found.weights[:2]) == (kind, (0, 0), (0, 0))


def has_sheet(points, labels, height):
    rows = np.array([(x, y, height(x, y), 1) for x, y in points]) * np.array(labels)[:, None]
    return linprog(np.zeros(4), A_ub=-rows, b_ub=-np.ones(len(rows)), bounds=(None, None)).success


@settings(max_examples=120)
@given(st.lists(spots, min_size=4, max_size=9, unique=True), st.sampled_from([("1", "0"), ("1e-4", "55.75")]))
def test_a_lift_is_found_when_there_is_one_and_makes_no_error(points, units):
    negative, positive = points[::2], points[1::2]
    data = dataset(negative, positive, *units)
    found = lift(data)
    heights = (lambda x, y: x * y, lambda x, y: x * x + y * y)
    liftable = any(has_sheet(negative + positive, data.labels, height) for height in heights)
    assert bool(found) == (liftable and not is_separable(data))
    if found:
        cx, cy = found.centre
        true = [x * y if found.kind == "product" else (x - cx) ** 2 + (y - cy) ** 2 for x, y in data.points]
        rows = [(*point, z) for point, z in zip(data.points, true, strict=True)]
        assert found.heights == true and min(margins(found.weights, rows, data.labels)) > 0


@given(sides, sides)
def test_conflicts_are_the_points_in_both_classes(negative, positive):
    both = [index for index, point in enumerate(negative + positive) if point in negative and point in positive]
    assert conflicts(dataset(negative, positive)) == both

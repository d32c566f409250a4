"""Lines on the plot's square, at rest and in mid-motion."""

from decimal import Decimal
from itertools import pairwise
from math import atan2, cos, hypot, pi, sin

import exact
import numpy as np
import pytest
from cases import CASES, STEP_OF
from hypothesis import assume, given
from hypothesis import strategies as st

from perceptron import Recorder, train
from perceptron.story.geometry import SQUARE, blend, opposite, passes_through_zero, positive_side, segment
from perceptron.story.view import View

# Eighths of a turn are drawn often: those lines are level, upright or through corners.
angles = st.floats(-pi, pi) | st.integers(-4, 4).map(lambda eighth: eighth * pi / 4)
inside = st.tuples(st.floats(-0.9, 0.9), st.floats(-0.9, 0.9))
progresses = st.floats(0, 1)


def through(spot, angle):
    a, b = round(cos(angle), 12), round(sin(angle), 12)
    line = a, b, -a * spot[0] - b * spot[1]
    return tuple(term / hypot(*line) for term in line)


def value(line, spot):
    return line[0] * spot[0] + line[1] * spot[1] + line[2]


def area(polygon):
    return sum(u * next_v - v * next_u for (u, v), (next_u, next_v) in pairwise([*polygon, *polygon[:1]])) / 2


@given(inside, angles)
def test_a_line_is_clipped_at_the_box_with_plus_on_its_left(spot, angle):
    line = through(spot, angle)
    start, end = segment(line)
    for tip in start, end:
        assert value(line, tip) == pytest.approx(0, abs=1e-9)
        assert max(map(abs, tip)) == pytest.approx(1)
    assert value(line, (start[0] - (end[1] - start[1]), start[1] + (end[0] - start[0]))) > 0


@given(st.tuples(st.floats(-3, 3), st.floats(-3, 3)), angles)
def test_the_two_sides_share_the_square(spot, angle):
    line = through(spot, angle)
    assert area(positive_side(line)) + area(positive_side(opposite(line))) == pytest.approx(4)
    assert all(value(line, corner) >= -1e-9 for corner in positive_side(line))


@pytest.mark.parametrize(
    ("line", "covered"), [((0, 0, 1), 4), ((0, 0, -1), 0), ((0, 0, 0), 4), ((1, 0, 2), 4), ((1, 1, -2), 0)]
)
def test_with_no_line_in_sight_one_class_has_the_square(line, covered):
    assert segment(line) is None
    assert area(positive_side(line)) == covered


@given(inside, angles, st.floats(0.01, pi - 0.01), st.sampled_from([-1, 1]), progresses)
def test_a_line_turns_about_the_crossing_point(spot, angle, turn, way, progress):
    before, after = through(spot, angle), through(spot, angle + way * turn)
    a, b, _ = now = blend(before, after, progress)
    assert value(now, spot) == pytest.approx(0, abs=1e-9)
    turned = way * atan2(before[0] * b - before[1] * a, before[0] * a + before[1] * b)
    assert turned / turn == pytest.approx(progress, abs=0.1)
    assert (blend(before, after, 0), blend(before, after, 1)) == (before, after)


@given(inside, inside, angles, progresses)
def test_a_parallel_line_slides_evenly(first, second, angle, progress):
    a, b, c = blend(through(first, angle), through(second, angle), progress)
    between = [old + (new - old) * progress for old, new in zip(first, second, strict=True)]
    assert (a / hypot(a, b), b / hypot(a, b)) == pytest.approx((cos(angle), sin(angle)), abs=1e-6)
    assert value((a, b, c), between) == pytest.approx(0, abs=0.01)


@given(inside, st.floats(0.05, 0.7), st.floats(0.05, 0.7), st.sampled_from([0, pi]))
def test_a_line_turns_through_vertical_without_a_jump(spot, left, right, facing):
    before, after = through(spot, facing - left), through(spot, facing + right)
    lines = [blend(before, after, index / 100) for index in range(101)]
    assert before[1] * after[1] < 0
    for old, new in pairwise(lines):
        assert all(abs(value(old, tip)) / hypot(*old[:2]) < 0.05 for tip in segment(new))
        assert (segment(new)[0][1] > segment(new)[1][1]) == (facing == 0)


@given(st.floats(-0.9, 0.8), st.floats(0.1, 1.7))
def test_opposed_lines_leave_by_one_edge_and_return_by_the_other(left, gap):
    assume(left + gap < 0.9)
    before, after = through((left, 0), 0), through((left + gap, 0), pi)
    lines = [blend(before, after, index / 400) for index in range(401)]
    going, coming = ([segment(line)[0][0] for line in lines if line[0] * way > 0 and segment(line)] for way in (1, -1))
    assert not passes_through_zero(before, after)
    assert going == sorted(going, reverse=True) and going[-1] < -0.95
    assert coming == sorted(coming, reverse=True) and coming[0] > 0.95


def test_the_opposed_lines_of_a_real_run():
    trace, step = CASES["opposed"](), STEP_OF["opposed"]
    view = View([trace])
    before, after = view.line(trace.state(step - 1).weights), view.line(trace.moment(step).weights)
    places = [ends[0][0] for index in range(101) if (ends := segment(blend(before, after, index / 100)))]
    assert places == sorted(places, reverse=True) and places[0] > 0.95
    assert places[-1] == pytest.approx(view.x.place(Decimal(35)))


@given(inside, angles)
def test_only_a_flip_or_zero_weights_pass_through_zero(spot, angle):
    line = through(spot, angle)
    assert passes_through_zero(line, opposite(line)) and passes_through_zero(line, (0, 0, 0))
    assert not passes_through_zero(line, through(spot, angle + 3.14))


@pytest.mark.parametrize("name", CASES)
def test_the_view_holds_each_point_on_its_true_side(name):
    trace = CASES[name]()
    view = View([trace])
    assert np.abs(view.spots).max() < 0.95
    for step in (0, *trace.updates[:10]):
        weights = trace.in_data_units(trace.state(step).weights)
        drawn = [exact.sign(round(float(value(view.line(weights), spot)), 12)) for spot in view.spots]
        assert drawn == [exact.sign(exact.total(weights, point)) for point in trace.dataset.points]


def test_points_that_floats_cannot_tell_apart_are_drawn_apart():
    points = [(Decimal(10**20 + offset), Decimal(offset)) for offset in (0, 1)]
    view = View([Recorder(points, [-1, 1], weights=(1, 0), bias=0).trace()])
    line = view.line((Decimal(2), Decimal(0), Decimal(-(2 * 10**20 + 1))))
    assert value(line, view.spots[0]) < -0.1 < 0.1 < value(line, view.spots[1])
    assert sorted(value(line, corner) > 0 for corner in SQUARE) == [False, False, True, True]


def share_in_sight(trace, view):
    lines = [trace.in_data_units(trace.state(step).weights) for step in (0, *trace.updates)]
    return np.mean([view.shows(weights) for weights in lines if any(weights[:2])])


def test_the_view_grows_to_hold_the_line():
    trace = train([(0, 0), (0, 1), (1, 0), (1, 1)], [0, 0, 0, 1], textbook=True)
    tight = ((Decimal("-0.1"), Decimal("1.1")),) * 2
    assert share_in_sight(trace, View([trace], ranges=tight)) < 0.9 <= share_in_sight(trace, View([trace]))

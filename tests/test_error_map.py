"""The map of all lines agrees with the exact Q."""

from fractions import Fraction
from functools import cache
from itertools import pairwise
from random import Random

import exact
import numpy as np
import pytest
from cases import CASES
from films import film_of
from hypothesis import given
from hypothesis import strategies as st

from perceptron import train
from perceptron.story.error_map import COLUMNS, ROWS, ErrorMap
from perceptron.story.geometry import opposite

TRACES = {name: CASES[name] for name in ("default", "xor", "scaled")} | {
    "vertical": lambda: train("vertical", max_steps=0),
    # Its correct lines point down, so their region lies over the seam.
    "seam": lambda: train([(0, 0), (2, 0), (0, 3), (2, 3)], [1, 1, -1, -1], max_steps=0, scale="none"),
}
spots = st.tuples(st.floats(-1, 1), st.floats(-1, 1))


@cache
def mapped(name):
    facts = film_of(TRACES[name](), scene="landscape", at=0).stage.facts
    return facts, ErrorMap(facts)


def exact_q(name, spot):
    facts, error_map = mapped(name)
    a, b, c = exact.fractions(error_map.line(spot))
    x, y = facts.view.x, facts.view.y
    a, b = a / Fraction(x.half), b / Fraction(y.half)
    return exact.q((a, b, c - a * Fraction(x.centre) - b * Fraction(y.centre)), facts.trace.dataset)


def turn_between(first, second):
    return abs((first - second + 1) % 2 - 1)


@pytest.mark.parametrize("name", TRACES)
def test_sampled_cells_hold_the_exact_q(name):
    rng = Random(0)
    corners = [(column, row) for column in (0, COLUMNS - 1) for row in (0, ROWS - 1)]
    for column, row in [*corners, *((rng.randrange(COLUMNS), rng.randrange(ROWS)) for _ in range(150))]:
        middle = (column + 0.5) * 2 / COLUMNS - 1, (row + 0.5) * 2 / ROWS - 1
        assert mapped(name)[1].q[column, row] == exact_q(name, middle)


@pytest.mark.parametrize("name", TRACES)
def test_half_a_turn_away_at_the_mirrored_offset_q_is_n_minus_q(name):
    facts, error_map = mapped(name)
    assert (np.roll(error_map.q, COLUMNS // 2, axis=0)[:, ::-1] == len(facts.trace.dataset.points) - error_map.q).all()


@given(spots)
def test_a_line_is_at_its_spot_and_its_flip_half_a_turn_away(spot):
    error_map = mapped("default")[1]
    same, flipped = error_map.spot(error_map.line(spot)), error_map.spot(opposite(error_map.line(spot)))
    assert (turn_between(same[0], spot[0]), same[1]) == pytest.approx((0, spot[1]), abs=1e-9)
    assert (turn_between(flipped[0], spot[0]), flipped[1]) == pytest.approx((1, -spot[1]), abs=1e-9)


def test_vertical_lines_are_two_columns_and_no_line_has_no_spot():
    error_map = mapped("default")[1]
    assert [error_map.spot((a, 0, 0.2))[0] for a in (1, -1)] == [-0.5, 0.5]
    assert error_map.spot((0, 0, 1)) is None


@given(st.floats(0.6, 0.99), st.floats(0.6, 0.99), st.floats(-0.5, 0.5), st.sampled_from([-1, 1]))
def test_a_path_leaves_by_one_side_of_the_seam_and_enters_by_the_other(start, end, height, way):
    error_map = mapped("default")[1]
    out, back = error_map.path(error_map.line((way * start, height)), error_map.line((-way * end, 0.1)))
    assert (*out[0], *back[-1]) == pytest.approx((way * start, height, -way * end, 0.1), abs=1e-9)
    assert (out[-1][0], back[0][0], out[-1][1]) == (way, -way, back[0][1])
    assert all(0 <= way * (b[0] - a[0]) < 0.1 for piece in (out, back) for a, b in pairwise(piece))


def test_opposed_lines_are_not_joined_across_the_map():
    error_map = mapped("default")[1]
    going, coming = error_map.path(error_map.line((-0.5, 0.3)), error_map.line((0.5, 0.2)))
    assert {round(u, 6) for u, _ in going} == {-0.5} and {round(u, 6) for u, _ in coming} == {0.5}
    assert going[-1][1] == coming[0][1] == 1


@pytest.mark.parametrize("name", ["default", "scaled", "vertical", "seam"])
def test_the_outline_is_the_edge_of_q_0(name):
    error_map = mapped(name)[1]
    outlines = error_map.correct_region()
    half = len(outlines[0]) // 2
    for (across, low), (_, high) in list(zip(outlines[0][:half], outlines[0][::-1], strict=False))[1:-1:4]:
        assert exact_q(name, (across, (low + high) / 2)) == 0
        assert exact_q(name, (across, low - 1e-6)) and exact_q(name, (across, high + 1e-6))
    for column in np.flatnonzero((error_map.q == 0).any(axis=1)):
        assert any(outline[0][0] <= (column + 0.5) * 2 / COLUMNS - 1 <= outline[half][0] for outline in outlines)

"""The lecture's pictures in mid-motion: none may run ahead of another, or say more than is true."""

from math import hypot, sqrt

import numpy as np
import pytest
from films import beat_named, drawn, film_of, with_role
from test_lecture import arrow, ends, lecture, number, one, run, unit

from perceptron import train

SHARES = np.linspace(0.02, 1, 40)


def moments(film, name):
    beat = beat_named(film, name)
    return [(beat.state(share * beat.moving), drawn(film, beat, share)) for share in SHARES]


@pytest.mark.parametrize(("name", "step"), [("and", 1), ("and", 4), ("xor", 2), ("xor", 4)])
def test_the_table_is_never_ahead_of_the_line(name, step):
    named = 0
    for state, picture in moments(lecture(name), f"training.update-{step}"):
        cells = [number(shape.text) for index in range(3) for shape in with_role(picture, f"w{index}")]
        assert cells in ([], list(state.weights))
        if state.moving:
            named += 1
            assert with_role(picture, "add w2") and with_role(picture, "change name")
    assert named and cells


@pytest.mark.parametrize("name", ["and", "xor"])
def test_the_worked_epoch_has_a_large_plot_and_fills_the_first_column(name):
    film = lecture(name)
    beat, page = beat_named(film, "training.epoch"), film.stage.layout.page
    assert beat.end.camera.frame.width * beat.end.camera.frame.height > 0.4 * page.width * page.height
    assert len(one(drawn(film, beat), "updates").form.centres) == sum(step <= 4 for step in run(name).updates)


@pytest.mark.parametrize("name", ["and", "xor"])
def test_the_points_sum_and_cross_follow_the_arrow(name):
    film, sums = lecture(name), []
    label = run(name).dataset.labels[beat_named(film, "vector.add").end.focus]
    for state, picture in moments(film, "vector.add") + moments(film, "vector.bias"):
        total = float(np.dot(state.weights, (*run(name).dataset.points[state.focus], 1)))
        assert number(one(picture, "live sum").text.split()[-1]) == pytest.approx(total, rel=0.05)
        assert bool(with_role(picture, f"mark {state.focus}")) == (label * total <= 0)
        assert not with_role(picture, "passing line")
        sums.append(label * total)
    assert sums == sorted(sums) and sums[0] < 0 < sums[-1]
    keys = [phrase.key for phrase in beat_named(film, "vector.add").said]
    assert ("vector.still_wrong" in keys) == (sums[len(SHARES) - 1] <= 0)


def test_the_last_mistake_is_on_the_line_when_that_is_said():
    beat = beat_named(lecture("and"), "training.last")
    assert beat.said[0].key == "epochs.last_on_line"
    assert np.dot(beat.end.weights, (*run("and").dataset.points[beat.end.focus], 1)) == 0


def test_only_an_epoch_that_repeats_the_last_is_said_to():
    beat, trace = beat_named(lecture("xor"), "training.again"), run("xor")
    assert (beat.start.place.step, beat.end.place.step) == (4, 8)
    assert all(trace.state(step).weights == trace.state(step + 4).weights for step in range(5))
    late = train([(0, 0), (0, 1), (1, 0), (1, 1)], [-1, 1, 1, -1], textbook=True, start=(0, 0, 1))
    assert late.state(4).weights != late.state(0).weights
    names = [beat.name for beat in film_of(late, scene="lecture").timeline.beats]
    assert "training.run-on" in names and "training.again" not in names


def test_u_is_square_to_its_line_and_r_counts_the_constant():
    film = lecture("and")
    picture = drawn(film, beat_named(film, "bound.unit"))
    tail, tip = arrow(picture, "direction")
    assert unit(tip - tail) @ unit(np.subtract(*ends(one(picture, "band middle")))) == pytest.approx(0, abs=1e-9)
    assert (tip - tail) @ (one(picture, "point 3").place[4:] - tail) > 0
    assert one(picture, "unit name").text == "u·x = 0"
    picture = drawn(film, beat_named(film, "bound.radius"))
    leg, whole = (hypot(*np.subtract(*arrow(picture, role))) for role in ("one", "whole"))
    assert whole / leg == pytest.approx(sqrt(3))


def test_updates_that_are_not_called_stretched_have_their_true_lengths():
    film = lecture("and")
    picture = drawn(film, beat_named(film, "bound.gain"))
    origin = ends(one(picture, "least gains"))[0]
    lengths = np.array([hypot(*(head.curves()[0] - origin)) for head in with_role(picture, "push")[1::2]])
    assert (lengths / lengths[0]) ** 2 == pytest.approx([1, 2, 2, 3])
    for name, is_stretched in (("and", False), ("insects", True)):
        picture = drawn(lecture(name), beat_named(lecture(name), "bound.gain"))
        assert any("not to scale" in shape.text for shape in picture) == is_stretched


def test_no_term_of_an_equation_is_struck_out():
    film = lecture("and")
    pictures = [picture for name in ("bound.expand", "bound.worst") for _, picture in moments(film, name)]
    assert not any(with_role(picture, "strike") for picture in pictures)
    assert one(pictures[-1], "remark").text == "≤ 0"

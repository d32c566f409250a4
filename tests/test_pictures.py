"""What the parts mean: positions, colours and labels are read back from the picture, in mid-motion too."""

from dataclasses import replace
from decimal import Decimal
from itertools import pairwise

import exact
import numpy as np
import pytest
from cases import CASES
from films import beat_named, drawn, film_of, with_role
from reading import covers, line_ends, middle, value_of, visible

from perceptron import InputError, train
from perceptron.stage.parts.boundary import Boundary, Ghost, Sides
from perceptron.stage.parts.labels import Counter, Label
from perceptron.stage.parts.neuron import Neuron
from perceptron.stage.parts.points import Marks, Points
from perceptron.stage.parts.sheet import Sheet, Stems
from perceptron.stage.run_verbs import flip, turn
from perceptron.stage.state import State, draw
from perceptron.stage.verbs import hide, move_camera, show

MOMENTS = [0.2, 0.45, 0.8]
SLANTED, STEEPER = ("-0.7", "0.4", "3.8"), ("-0.5", "0.2", "3.8")


@pytest.fixture(scope="module")
def film():
    return film_of(scene="explainer", runs=12)


@pytest.fixture(scope="module")
def stage(film):
    return film.stage


def weights(three):
    return tuple(map(Decimal, three))


def standing(stage, three, *parts, camera=None):
    parts = parts or (Sides(), Boundary(arrow=1), Points(), Marks(), Counter())
    return State(camera or stage.home, weights(three), relief=stage.relief_for(weights(SLANTED)), parts=parts)


def playing(stage, state, verb, progress):
    return draw(stage, verb(stage, state).play(state, progress))


def place(stage, point, camera=None):
    return np.array((camera or stage.home).at(stage.facts.view.spot(weights(point))))


def direction(picture):
    way = np.subtract(*line_ends(picture)[::-1])
    return way / np.hypot(*way)


def distance(picture, spot):
    return np.linalg.det([direction(picture), spot - line_ends(picture)[0]])


def crossed(picture):
    return {int(shape.role[5:]) for shape in visible(picture) if shape.role.startswith("mark ")}


def test_x_goes_right_and_y_goes_up_under_their_own_ticks(film, stage):
    picture = drawn(film, beat_named(film, "line.count"))
    frame, (x, y) = stage.home.frame, middle(with_role(picture, "point 5"))
    ticks = {
        (shape.text, middle([shape])[1] > frame.bottom + 9): middle([shape]) for shape in with_role(picture, "tick")
    }
    assert stage.trace.dataset.points[5] == (40, 40)
    assert (x, y) == pytest.approx((ticks["40", True][0], ticks["40", False][1]), abs=8)
    assert ticks["30", True][0] < x and ticks["30", False][1] > y


@pytest.mark.parametrize("progress", MOMENTS)
def test_the_line_turns_about_the_crossing_point(stage, progress):
    (a, b, c), (d, e, f) = weights(SLANTED), weights(STEEPER)
    crossing = (b * f - c * e) / (a * e - b * d), (c * d - a * f) / (a * e - b * d)
    picture = playing(stage, standing(stage, SLANTED), turn(weights(STEEPER)), progress)
    assert abs(distance(picture, place(stage, crossing))) < 0.01


def test_the_line_moves_one_way_from_the_old_state_to_the_new(stage):
    ways = [direction(playing(stage, standing(stage, SLANTED), turn(weights(STEEPER)), p)) for p in (0, *MOMENTS, 1)]
    turns = [np.linalg.det(pair) for pair in pairwise(ways)]
    assert min(map(abs, turns)) > 0.003 and len(set(np.sign(turns))) == 1


@pytest.mark.parametrize("progress", [*MOMENTS, 1])
def test_the_arrow_is_square_to_the_line_and_points_to_the_side_of_plus_one(stage, progress):
    picture = playing(stage, standing(stage, SLANTED), turn(weights(STEEPER)), progress)
    foot, tip = with_role(picture, "normal")[0].form.runs[0]
    (positive,), (negative,) = with_role(picture, "positive side"), with_role(picture, "negative side")
    assert np.subtract(tip, foot) @ direction(picture) == pytest.approx(0, abs=1e-6) and covers(positive, tip)
    assert (positive.colour, negative.colour) == (stage.theme.positive_side, stage.theme.negative_side)


def test_a_vertical_line_is_drawn_upright_at_its_x(stage):
    ends = line_ends(draw(stage, standing(stage, ("0.3", "0", "-3.6"))))
    assert [x for x, _ in ends] == pytest.approx([place(stage, (12, 0))[0]] * 2)


def test_a_flip_keeps_the_line_trades_the_sides_and_hides_the_count_half_way(stage):
    state = standing(stage, SLANTED, Sides(), Boundary(), Marks(), Counter(), Neuron(box=stage.places.corner))
    before, *during, after = (playing(stage, state, flip(), progress) for progress in (0, 0.3, 0.5, 0.7, 1))
    assert all(np.allclose(line_ends(picture), line_ends(before)) for picture in (*during, after))
    assert crossed(after) == set(range(10)) - crossed(before) and not crossed(during[1])
    assert not with_role(visible(during[1]), "q")
    assert [with_role(picture, "weight 0")[0].text for picture in (before, *during[::2], after)] == ["−0.7"] * 2 + [
        "0.7"
    ] * 2


@pytest.mark.parametrize("bias", ["1.5", "0"])
def test_with_no_line_the_whole_plane_is_one_class(stage, bias):
    picture = draw(stage, standing(stage, ("0", "0", bias)))
    top = [shape for shape in picture if shape.role.endswith(" side")][-1]
    assert line_ends(picture) is None and top.colour == stage.theme.positive_side
    assert top.bounds() == pytest.approx(stage.home.frame)
    assert crossed(picture) == {index for index, label in enumerate(stage.trace.dataset.labels) if label < 0}


def test_a_ghost_is_dashed_and_lies_where_its_weights_put_the_line(stage):
    (ghost,) = draw(stage, standing(stage, STEEPER, Ghost(weights=weights(SLANTED))))
    old = draw(stage, standing(stage, SLANTED))
    assert len(ghost.form.runs) > 10 and all(abs(distance(old, end)) < 1e-6 for end in np.concatenate(ghost.form.runs))


@pytest.mark.parametrize(("three", "way"), [(("1", "0", "-190"), 1), (("-1", "0", "190"), 1), (("1", "0", "190"), -1)])
def test_an_arrow_points_to_a_line_that_is_out_of_sight(stage, three, way):
    x, _ = middle(with_role(draw(stage, standing(stage, three)), "pointer"))
    assert (x - stage.home.frame.centre[0]) * way > stage.home.frame.width * 0.4


def test_a_dial_turns_clockwise_for_a_positive_weight_and_has_its_inputs_colour(stage):
    picture = draw(stage, standing(stage, SLANTED, Neuron(box=stage.places.corner)))
    for index, sign in enumerate((-1, 1, 1)):
        (needle,), (value,) = with_role(picture, f"dial {index}"), with_role(picture, f"weight {index}")
        centre, tip = needle.form.runs[0]
        assert np.sign(tip[0] - centre[0]) == sign and needle.colour == value.colour == stage.theme.of_input(index)


@pytest.mark.parametrize("rocked", [0, 0.25, 0.75])
def test_a_stem_is_as_tall_as_its_sum_and_ends_on_the_sheet(stage, rocked):
    state = replace(standing(stage, SLANTED, Sheet(), Stems(), camera=stage.tilted), flip=rocked)
    picture, ratios = draw(stage, state), []
    stems = {
        run[0]: (run[1], shape.role) for shape in picture if shape.role.startswith("stems") for run in shape.form.runs
    }
    for point in stage.trace.dataset.points:
        foot = min(stems, key=lambda one: np.hypot(*(one - place(stage, point, stage.tilted))))
        (tip, role), total = stems[foot], exact.total(state.rocked, point)
        (half,) = with_role(picture, "sheet above" if total > 0 else "sheet below")
        assert role == ("stems up" if total > 0 else "stems down") and covers(half, tip)
        assert half.colour == stage.theme.of_class(total)
        ratios.append((foot[1] - tip[1]) / float(total))
    # Perspective makes the near ones a little taller.
    assert 0 < max(ratios) < 1.4 * min(ratios)


@pytest.mark.parametrize("trace", [train(), CASES["xor"](), CASES["scaled"](), train("blobs")])
def test_the_lamp_gives_the_answer_for_the_sum_in_the_body(trace):
    film = film_of(trace, scene="neuron")
    beat = beat_named(film, "neuron.lamp")
    picture, total = drawn(film, beat), exact.total(beat.end.weights, trace.judge.points[beat.end.focus])
    shown, rounding = value_of(with_role(picture, "sum")[0].text)
    assert abs(shown - total) <= rounding
    assert with_role(picture, "answer")[0].text == film.stage.facts.classes[total > 0]
    assert with_role(picture, "lamp")[0].colour == film.stage.theme.of_class(total)


def test_the_sum_crosses_zero_on_the_frame_on_which_the_line_crosses_the_point(film, stage):
    beat, sides = beat_named(film, "training.fix"), []
    for frame in range(beat.moving_frames(60)):
        state = beat.state_of_frame(frame, 60)
        picture = draw(stage, state)
        zero, total = with_role(picture, "zero")[0].form.runs[0][0][0], with_role(picture, "sum marker")[0].place[4]
        sides.append((total > zero, distance(picture, np.array(state.camera.at(stage.spot_of(state.focus)))) < 0))
    assert set(sides) == {(False, False), (True, True)}


@pytest.mark.parametrize(("point", "label"), [((4, 1), 1), ((-3, 3), -1)])
def test_a_new_point_lands_at_its_place_with_the_marker_of_its_side(point, label):
    film = film_of(train("blobs"), scene="classify", new=[point])
    picture = drawn(film, beat := beat_named(film, "classify.verdict"))
    (new,) = with_role(picture, "specimen")
    (twin,) = [shape for shape in with_role(picture, "points") if shape.colour == film.stage.theme.of_class(label)]
    assert (new.colour, new.form) == (twin.colour, twin.form.form)
    assert new.place[4:] == pytest.approx(place(film.stage, point, beat.end.camera))
    assert covers(with_role(picture, "positive side")[0], new.place[4:]) == (label > 0)


def test_further_new_points_have_the_markers_of_their_sides():
    film = film_of(train("blobs"), scene="classify", new=[(4, 1), (-3, 3), (3, 1)])
    picture = drawn(film, beat_named(film, "classify.others"))
    plus_side, forms = with_role(picture, "positive side")[0], {}
    for shape in with_role(picture, "points"):
        forms[shape.colour] = shape.form.form
    markers = with_role(picture, "specimen")
    assert len(markers) == 3
    for new in markers:
        colour = film.stage.theme.of_class(1 if covers(plus_side, new.place[4:]) else -1)
        assert (new.colour, new.form) == (colour, forms[colour])


def test_a_part_fades_in_and_out_but_a_gif_cuts(stage):
    label = Label(text="1", at=(0, 0), colour="#ffffff")
    empty, full = State(stage.home), State(stage.home, parts=(label,))
    coming = [playing(stage, empty, show(label), progress)[0].opacity for progress in MOMENTS]
    going = [playing(stage, full, hide(Label), progress)[0].opacity for progress in MOMENTS]
    assert 0 < coming[0] < coming[1] < coming[2] < 1 > going[0] > going[1] > going[2] > 0
    gif = replace(stage, cuts=True)
    assert playing(gif, empty, show(label), 0.2)[0].opacity == 1 and not playing(gif, full, hide(Label), 0.2)


def test_the_camera_pushes_in_on_a_point_without_leaving_its_frame(stage):
    state, near = standing(stage, SLANTED), stage.home.pushed_in(stage.spot_of(6), 3)
    pictures = [playing(stage, state, move_camera(near), progress) for progress in (*MOMENTS, 1)]
    away = [np.hypot(*np.subtract(middle(with_role(one, "point 6")), near.frame.centre)) for one in pictures]
    assert away == sorted(away, reverse=True) and away[-1] < 1e-6
    assert all(near.frame.depth_of(end) == pytest.approx(0, abs=1e-6) for one in pictures for end in line_ends(one))


def test_the_view_option_sets_the_ranges():
    stage = film_of(scene="line", view="0:50,-20:80").stage
    assert (*place(stage, (0, 80)), *place(stage, (50, -20))) == pytest.approx(stage.home.frame)


@pytest.mark.parametrize("options", [{"view": "0:1,0:1"}, {"view": "0:50,0:80", "new": [(90, 3)]}])
def test_a_view_that_would_hide_the_subject_is_refused(options):
    with pytest.raises(InputError, match="--view"):
        film_of(scene="classify", **options)

"""The landscape's picture agrees with its plane, and its captions with both."""

from functools import cache

import cairo
import exact
import numpy as np
import pytest
from claims import checked
from films import beat_named, drawn, film_of, most_repeated, with_role
from replay_cases import RUNS

from perceptron import train
from perceptron.drawing.canvas import on_page, paint
from perceptron.stage.parts.terrain import Terrain


@cache
def landscape(name="default", **options):
    return film_of(RUNS[name](), scene="landscape", **options)


def moments(film, shares=(0.3, 0.8, 1)):
    for beat in film.timeline.beats:
        for share in shares:
            yield beat.state(share * beat.moving), drawn(film, beat, share)


def centre(picture, role):
    (shape,) = with_role(picture, role)
    return shape.bounds().centre


def pixels(film, shapes):
    """A function from a place on the page to its colour."""
    page, surface = film.stage.layout.page, cairo.ImageSurface(cairo.FORMAT_RGB24, 1600, 900)
    paint(on_page(surface, page, 1600), shapes)
    data = np.frombuffer(surface.get_data(), np.uint8).reshape(900, 1600, 4)
    return lambda at: "#" + data[int(at[1] - page.top), int(at[0] - page.left), 2::-1].tobytes().hex()


@pytest.mark.parametrize("theme", ["dark", "light"])
def test_the_ground_is_the_valley_s_colour_under_the_best_line_and_the_hill_s_under_the_worst(theme):
    film = landscape(theme=theme)
    low, high = (drawn(film, beat_named(film, f"landscape.{name}")) for name in ("lowest", "peak"))
    colour_at = pixels(film, with_role(low, "band"))
    assert [with_role(picture, "q")[0].text for picture in (low, high)] == ["0", "10"]
    assert colour_at(centre(low, "spot")) == film.stage.theme.valley
    assert colour_at(centre(high, "spot")) == film.stage.theme.hill
    assert with_role(low, "valley")[0].bounds().depth_of(centre(low, "spot")) > 0


def test_the_ground_under_the_dot_has_the_key_s_colour_for_the_marks_on_the_plane():
    film, seen = landscape(), set()
    last = drawn(film, film.timeline.beats[-1])
    colour_at = pixels(film, with_role(last, "band"))
    key = sorted(with_role(last, "key band"), key=lambda cell: -cell.bounds().top)
    for state, picture in moments(film, (0.2, 0.4, 0.6, 0.8, 1)):
        (x, y), box = centre(picture, "spot"), state.part(Terrain).box
        around = {colour_at((x + across, y + down)) for across in (-3, 0, 3) for down in (-3, 0, 3)}
        if state.flip or len(around) > 1 or box.depth_of((x, y)) < 4:
            continue
        q = sum(shape.role.startswith("mark ") for shape in picture)
        assert (around, with_role(picture, "q")[0].text) == ({key[q].colour}, str(q))
        for pointer in with_role(picture, "key pointer"):
            assert pointer.bounds().centre[1] == pytest.approx(key[q].bounds().centre[1])
        seen.add(q)
    assert len(seen) >= 8


def test_the_dot_goes_up_as_the_line_slides_along_its_arrow():
    film = landscape()
    first, last = (drawn(film, beat_named(film, "landscape.slide"), share) for share in (0, 1))
    start, end = with_role(first, "normal")[0].form.runs[0]
    slid = np.subtract(centre(last, "line"), centre(first, "line"))
    assert slid @ np.subtract(end, start) > 0
    assert centre(last, "spot")[1] < centre(first, "spot")[1] - 50


def test_the_arrow_under_the_map_is_the_line_s_own_when_the_dot_is_over_it():
    film = landscape()
    picture = drawn(film, beat_named(film, "landscape.vertical"))

    def direction(shaft):
        way = np.subtract(*shaft.form.runs[0][::-1])
        return way / np.linalg.norm(way)

    x = centre(picture, "spot")[0]
    under = min(with_role(picture, "direction")[::2], key=lambda shaft: abs(shaft.bounds().centre[0] - x))
    assert direction(under) == pytest.approx(direction(with_role(picture, "normal")[0]), abs=1e-6)
    assert min(abs(column.bounds().centre[0] - x) for column in with_role(picture, "column")) < 1e-6


def test_an_update_s_path_ends_at_the_dot_in_mid_motion_too():
    film = landscape()
    for beat in (beat for beat in film.timeline.beats if beat.name.endswith(".update")):
        for share in (0.5, 1):
            picture = drawn(film, beat, share)
            assert with_role(picture, "path")[-1].form.runs[-1][-1] == pytest.approx(centre(picture, "spot"), abs=0.01)


@pytest.mark.parametrize("name", ["default", "xor", "svm", "no bias", "descent"])
def test_the_valley_s_tag_is_clear_of_the_path(name):
    for _, picture in moments(landscape(name), (1,)):
        ways = [shape for shape in picture if shape.role in ("path", "hop", "spot", "footprints")]
        for tag in with_role(picture, "valley tag"):
            assert all(tag.bounds().bottom < shape.bounds().top for shape in ways)
    assert with_role(picture, "valley tag") and ways


@pytest.mark.parametrize("name", ["xor", "svm"])
def test_a_line_that_is_drawn_as_the_run_s_is_one_of_its_states_or_inside_one_update(name):
    film, passing = landscape(name), 0
    trace = film.stage.trace
    for state, picture in moments(film, np.linspace(0.02, 1, 12)):
        if not state.place:
            continue
        step, phase = state.place
        if not state.moving:
            own = {"sampled": trace.state(step - 1), "updated": trace.after_update(step), "done": trace.state(step)}
            assert state.weights == own[phase].weights
        elif phase == "sampled":
            ends = zip(state.weights, trace.state(step - 1).weights, trace.moment(step).weights, strict=True)
            assert all(min(old, new) <= now <= max(old, new) for now, old, new in ends)
        else:
            passing += 1
            assert all(line.opacity < 0.5 for line in with_role(picture, "line"))
            assert all(dot.width for dot in with_role(picture, "spot"))
    assert passing or name == "xor"


def test_a_dot_with_no_bias_stays_on_its_curve():
    film = film_of(train(no_bias=True, seed=1, max_steps=30), scene="landscape", steps="1:")
    for _, picture in moments(film):
        rail = np.concatenate(with_role(picture, "rail")[0].form.runs)
        dot = with_role(picture, "spot")[0]
        if not with_role(picture, "remark") and dot.colour != film.stage.theme.flip:
            assert np.linalg.norm(rail - dot.bounds().centre, axis=1).min() < 8


@pytest.mark.parametrize(("zero", "q"), [("positive", 2), ("negative", 1), ("mistake", 3)])
def test_q_follows_the_run_s_convention_for_a_point_on_the_line(zero, q):
    points, labels = [(0, 0), (2, -2), (1, 0), (1, 1), (0, 2), (2, 2)], [-1, -1, -1, 1, 1, 1]
    trace = train(points, labels, start="2,1,-2", zero=zero, flip="never", max_steps=0, scale="none")
    film = film_of(trace, scene="landscape", at=0)
    on_line = [label for point, label in zip(points, labels, strict=True) if not exact.total((2, 1, -2), point)]
    assert sorted(on_line) == [-1, -1, 1] and "landscape.border" in checked(film)
    assert with_role(drawn(film, film.timeline.beats[-1]), "q")[0].text == str(q)


@pytest.mark.parametrize("name", RUNS)
def test_each_kind_of_run_is_told_truly_and_ends_on_its_result(name):
    film = landscape(name, lang="ru" if len(name) % 2 else "en")
    trace, last = film.stage.trace, film.timeline.beats[-1]
    assert checked(film) and most_repeated(film) <= 2
    assert last.end.weights == trace.state(trace.result.step).weights
    assert with_role(drawn(film, last), "q")[0].text == str(trace.result.q)


@pytest.mark.parametrize("seed", range(12))
def test_runs_through_zeros_and_ties_are_told_truly(seed):
    options = {"start": [seed % 3 - 1, seed % 4 - 1, seed % 5 - 2], "learning_rate": 1, "max_steps": 14}
    options |= {"zero": ("positive", "negative", "mistake")[seed % 3], "flip": ("worse", "better")[seed % 2]}
    trace = train(("xor", "and")[seed // 6], seed=seed, **options)
    assert checked(film_of(trace, scene="landscape"))


@pytest.mark.parametrize(
    ("name", "key"),
    [("default", "why"), ("svm", "why_unused"), ("no bias", "out_of_reach"), ("adaline", "loss"), ("xor", "back")],
)
def test_each_kind_of_run_says_what_is_special_about_it(name, key):
    assert f"landscape.{key}" in {phrase.key for beat in landscape(name).timeline.beats for phrase in beat.said}


def test_steps_and_stills_go_straight_to_the_run():
    trace = RUNS["default"]()
    part, still = landscape(steps="3:5"), landscape(at=4)
    names = [beat.name.removeprefix("landscape.") for beat in part.timeline.beats]
    assert names == ["resume", "step-3.update", "step-4.update", "step-4.flip", "step-5.update", "pause"]
    assert checked(part) and checked(still)
    assert still.timeline.beats[-1].end.weights == trace.state(4).weights
    assert with_role(drawn(still, still.timeline.beats[-1]), "hop")


def test_a_run_that_passed_through_the_valley_is_not_said_to_have_missed_it():
    trace = train([(-2, 3), (-1, 0), (-1, -1)], [1, -1, -1], rule="adaline", scale="none", start="0,1,0", max_steps=7)
    keys = checked(film_of(trace, scene="landscape"))
    assert (trace.best.q, trace.result.q) == (0, 1) and "ending.better" in keys and "ending.unfinished" not in keys

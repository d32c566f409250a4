"""A walk through every scene: shots join up, and every number is true of the geometry, in mid-motion too."""

import re
from functools import cache
from itertools import pairwise

import cairo
import claims
import exact
import numpy as np
import pytest
from cases import CASES
from films import film_of, with_role
from reading import covers, in_data, line_ends, moments, value_of, visible

from perceptron import InputError, train
from perceptron.catalogue import SCENES
from perceptron.drawing.canvas import on_page, paint
from perceptron.stage.parts.lifting import CurvedSides
from perceptron.stage.state import draw

TRACES = {
    **{name: CASES[name] for name in ("default", "xor", "scaled", "recorded", "start-flip", "errors-left", "all-zero")},
    "textbook": cache(lambda: train("and", textbook=True)),
    "no-bias": cache(lambda: train("vertical", textbook=True, no_bias=True)),
    "logistic": cache(lambda: train("blobs", rule="logistic", max_steps=60)),
}
WHOLE = ["training", "explainer", "lecture", "landscape"]


@cache
def film(scene, name):
    options = {"runs": 6} if "runs" in SCENES[scene].options else {}
    try:
        return film_of(TRACES[name](), scene=scene, **options)
    except InputError as refusal:
        assert scene == "worksheet" or re.search("would be false here|cannot be raced", str(refusal))
        return None


def films_of(scene):
    found = [made for name in TRACES if (made := film(scene, name))]
    assert found
    return found


def pixels(made, state):
    surface = cairo.ImageSurface(cairo.FORMAT_RGB24, 160, 90)
    # A number gains digits as it starts to run, which is no jump.
    shapes = [shape for shape in draw(made.stage, state) if not re.search(r"\d", shape.text)]
    # A video keeps each shape under itself as a key.
    hash(tuple(shapes))
    paint(on_page(surface, made.stage.layout.page, 160), shapes)
    return np.frombuffer(surface.get_data(), np.uint8).astype(int)


@pytest.mark.parametrize("scene", SCENES)
def test_each_shot_starts_where_the_last_one_ended(scene):
    for made in films_of(scene):
        beats = made.timeline.beats
        assert len({beat.name for beat in beats}) == len(beats)
        assert all(before.end == after.start for before, after in pairwise(beats))
        assert all(made.picture(beat) and made.chapter_title(beat) for beat in beats)


@pytest.mark.parametrize("scene", SCENES)
def test_each_scene_draws_in_mid_motion_and_keeps_the_claims_that_it_has(scene):
    made = films_of(scene)[0]
    assert made.stage.words(f"chapter.{scene}") and any(picture for _, _, picture in moments(made, (0.5,)))
    for made in films_of(scene):
        for beat in made.timeline.beats:
            for phrase in (phrase for phrase in beat.said if phrase.key in claims.all_claims()):
                claims.check(made.stage, beat.start, beat.end, phrase, beat.name)


@pytest.mark.parametrize("name", TRACES)
@pytest.mark.parametrize("scene", ["explainer", "lecture"])
def test_a_lesson_does_not_jump_from_one_shot_to_the_next(scene, name):
    made = film(scene, name)
    for beat in made.timeline.beats:
        # A fast-forward cuts across flips, and may begin with such a cut.
        first = beat.state(1e-4)
        if not (first.place and beat.start.place and first.place.step > beat.start.place.step + 1):
            changed = np.abs(pixels(made, beat.start) - pixels(made, first)) > 40
            assert changed.mean() < 0.004, beat.name


def check_line(stage, state, picture):
    """The drawn line and its shading are those of the weights."""
    weights = exact.unscaled(state.facing, stage.trace.scaling)
    if ends := line_ends(picture):
        size = max(abs(exact.total(weights, corner)) for corner in exact.corners(stage.facts.view))
        assert all(abs(exact.total(weights, in_data(stage, state.camera, end))) < size / 10**6 for end in ends)
    for side in with_role(picture, "positive side"):
        for run in side.form.runs:
            assert exact.total(weights, in_data(stage, state.camera, np.mean(run[:-1], axis=0))) >= -1e-9


def check_weights(state, picture):
    for index, weight in enumerate(state.shown):
        for shape in with_role(visible(picture), f"weight {index}"):
            if "→" in shape.text:
                low, high = sorted(value_of(text) for text in shape.text.split("→"))
                assert low[0] - low[1] <= weight <= high[0] + high[1]
                continue
            shown, rounding = value_of(shape.text)
            assert abs(shown - exact.fractions([weight])[0]) <= rounding
            at_rest = not state.moving and not state.flip
            assert not at_rest or shape.text.startswith("≈") == (shown != weight)


def check_q(stage, state, picture):
    """Q and the crosses are counted from the shading under each point."""
    sides, data = with_role(picture, "positive side"), stage.trace.dataset
    if len(sides) != 1 or not sides[0].form.runs or state.flip:
        return
    places = [state.camera.at(stage.spot_of(index)) for index in range(len(data.points))]
    answers = [covers(sides[0], place) for place in places]
    if None in answers or min(map(state.camera.frame.depth_of, places)) < 0:
        return
    wrong = {index for index, answer in enumerate(answers) if answer != (data.labels[index] > 0)}
    crossed = {int(shape.role.split()[1]) for shape in picture if shape.role.startswith("mark ")}
    # A point that the camera takes to the floor's edge fades out, and its cross with it.
    assert crossed in ({index for index in wrong if with_role(picture, f"point {index}")}, wrong, set())
    is_counting = any(getattr(part, "gathered", 1) < 1 for part in state.parts)
    for shape in with_role(visible(picture), "q"):
        shown = exact.number(shape.text.rpartition("=")[2])
        assert shown <= len(wrong) if is_counting else shown == len(wrong)


def check_equation(stage, state, picture):
    ends, symbols = line_ends(picture), stage.words.symbols
    for shape in with_role(visible(picture), "equation") if ends else []:
        text = shape.text.replace(symbols.x, "x").replace(symbols.y, "y")
        weights = exact.unscaled(state.weights, stage.trace.scaling)
        if state.moving and "x" in text[1:]:
            slope, offset = text[4:].replace("+", "").split("x")
            k, b = exact.number({"": "1", "−": "-1"}.get(slope, slope)), exact.number(offset or "0")
            true = float(-weights[0] / weights[1]), float(-weights[2] / weights[1])
            assert (float(k), float(b)) == pytest.approx(true, rel=0.006)
        else:
            assert exact.is_equation_of(text, weights, stage.facts.view)


@pytest.mark.parametrize("name", TRACES)
@pytest.mark.parametrize("scene", WHOLE)
def test_every_number_is_true_of_the_geometry(scene, name):
    made, lines = film(scene, name), 0
    for beat, state, picture in moments(made):
        try:
            check_weights(state, picture)
            # A lifted cut shades the floor by weights of its own, which test_lift.py reads back.
            if not state.camera.tilt and not state.find(CurvedSides):
                check_line(made.stage, state, picture)
                check_q(made.stage, state, picture)
                check_equation(made.stage, state, picture)
        except AssertionError as failure:
            raise AssertionError(beat.name) from failure
        lines += bool(line_ends(picture))
    assert lines


@pytest.mark.parametrize("name", TRACES)
@pytest.mark.parametrize("scene", WHOLE)
def test_a_picture_of_a_step_has_that_steps_weights(scene, name):
    made = film(scene, name)
    trace, seen = made.stage.trace, 0
    for beat, state, _ in moments(made, (0.2, 0.4, 0.6, 0.8, 1), pictures=False):
        if state.place and not state.moving and not state.flip:
            step, phase = state.place
            true = {
                "sampled": trace.state(max(0, step - 1)),
                "updated": trace.after_update(step),
                "done": trace.state(step),
            }
            assert state.weights == true[phase].weights, beat.name
            seen += 1
    assert seen


def is_between(weights, start, end):
    way, gone = (np.subtract(exact.fractions(one), exact.fractions(start)) for one in (end, weights))
    return not np.cross(way, gone).any() and 0 <= way @ gone <= way @ way and (way.any() or not gone.any())


@pytest.mark.parametrize("name", ["default", "xor", "errors-left"])
@pytest.mark.parametrize("scene", WHOLE)
def test_the_weights_are_never_blended_across_a_flip(scene, name):
    made = film(scene, name)
    trace, seen = made.stage.trace, 0
    for beat, state, _ in moments(made, np.linspace(0.04, 0.96, 24), pictures=False):
        if state.moving and state.place:
            origin = state.place.step - (state.place.phase == "sampled")
            first = max((step for step in trace.flips if step <= origin), default=0)
            last = min((step for step in trace.flips if step > origin), default=len(trace.steps))
            goals = [trace.state(first).weights, *(trace.moment(step).weights for step in range(first + 1, last + 1))]
            assert any(is_between(state.weights, trace.state(origin).weights, goal) for goal in goals), beat.name
            seen += 1
    assert seen


@pytest.mark.parametrize("scene", ["training", "explainer", "lecture"])
def test_the_timing_is_the_same_in_every_layout(scene):
    def timing(layout):
        beats = film_of(CASES["scaled"](), scene=scene, layout=layout).timeline.beats
        return [(beat.name, beat.caption, round(beat.seconds, 6)) for beat in beats]

    assert timing("wide") == timing("square") == timing("tall") == timing("plane")

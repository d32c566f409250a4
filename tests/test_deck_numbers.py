"""The Numbers panel's text, against the run and against the picture."""

import json
import re
from dataclasses import replace
from decimal import Decimal

import pytest
from decks import FPS, lesson, made_film
from films import film_of, with_role
from msgspec import structs

import perceptron
from perceptron.export.slide_data import player_data
from perceptron.export.step_sheet import Numbers, sight_of
from perceptron.limits import MAX_DECK_STEPS, MAX_STEPS
from perceptron.stage.parts.boundary import Boundary, Sides
from perceptron.stage.parts.points import Points
from perceptron.stage.run_verbs import go_to, update
from perceptron.stage.state import Place, State
from perceptron.stage.verbs import in_turn

STEP = re.compile(r"step (\d+)")
BEFORE = "w₀ = −0.3; w₁ = 0.4; w₂ = 3.8\ny = 0.75x − 9.5; Q = 5"
AFTER = "w₀ = −0.3; w₁ = 0.2; w₂ = 3.8\ny = 1.5x − 19; Q = 7"
FLIPPED = "w₀ = 0.3; w₁ = −0.2; w₂ = −3.8\ny = 1.5x − 19; Q = 3"
SAMPLE = [
    ("this step’s point", "(10, 50): caterpillar"),
    ("its sum before the update", "−0.3·10 + 0.4·50 + 3.8 = 20.8 > 0"),
    ("answer", "beetle: wrong"),
]


def facts_of(trace=None, **options):
    return film_of(trace or perceptron.train(), scene="sign-flip", **options).stage.facts


def described(**fields):
    stage = film_of(perceptron.train(), scene="sign-flip").stage
    ((heading, rows),) = Numbers(stage.facts).of_picture(sight_of(State(stage.home, **fields)))
    return heading, list(rows)


def texts_of(data, sheet):
    return [[data["texts"][index] for index in table] for table in data["sheets"][sheet]]


def test_a_step_is_told_only_as_far_as_its_picture_has_come():
    trace = perceptron.train()
    sampled = described(weights=trace.state(3).weights, place=Place(4, "sampled"))
    assert sampled == ("step 4 of 19", [("before the update", BEFORE), *SAMPLE])
    _, updated = described(weights=trace.after_update(4).weights, place=Place(4, "updated"))
    assert updated == [("after the update", AFTER), *SAMPLE, ("before the update", BEFORE)]
    _, done = described(weights=trace.state(4).weights, place=Place(4))
    assert done == [("after the flip", FLIPPED), *SAMPLE, ("before the update", BEFORE), ("after the update", AFTER)]


def test_weights_that_are_no_state_of_the_run_are_not_passed_off_as_one():
    weights, text = (Decimal(2), Decimal(-1), Decimal(1) / 3), "w₀ = 2; w₁ = −1; w₂ ≈ 0.333333\ny ≈ 2x + 0.3333; Q = "
    for place in None, Place(4):
        heading, ((name, numbers),) = described(weights=weights, place=place, parts=(Points(), Sides()))
        assert (heading, name) == ("in the picture", "weights") and numbers.startswith(text)
    heading, (now, *rest) = described(weights=weights, place=Place(4, "sampled"), moving=True)
    assert (heading, now.name) == ("step 4 of 19", "between two states") and now.text.startswith(text)
    assert rest == [*SAMPLE, ("before the update", BEFORE)]
    assert described(weights=weights, place=Place(4), moving=True) == ("moving on from step 4 of 19", [now])


def test_a_bare_line_or_one_without_the_runs_points_has_no_numbers():
    stage = film_of(perceptron.train(), scene="sign-flip").stage
    for parts in (Points(), Boundary()), (Points(opacity=0), Sides(), Boundary()):
        assert not sight_of(State(stage.home, stage.facts.result, parts=parts)).subjects


@pytest.mark.parametrize("scene", ["explainer", "training", "lecture"])
def test_every_frames_numbers_have_the_q_and_step_that_its_picture_shows(scene):
    film, fps = film_of(perceptron.train(textbook=scene == "lecture"), scene=scene), 2
    data, compared = player_data(film, fps), 0
    for beat, entry in zip(film.timeline.beats, data["beats"], strict=True):
        for frame in range(beat.moving_frames(fps)):
            state = beat.state_of_frame(frame, fps)
            picture = film.picture(beat, state)
            counts = [shape.text for shape in with_role(picture, "q")]
            is_counted = all(getattr(part, "gathered", 1) == 1 for part in state.parts)
            if len(counts) != 1 or not is_counted:
                continue
            cue = [cue for cue in data["cues"] if cue["first"] <= entry["first"] + frame][-1]
            ((heading, _, numbers, *_),) = texts_of(data, cue["sheet"])
            assert f"Q = {counts[0]};" in f"{numbers};", (beat.name, frame)
            for label in with_role(picture, "step"):
                assert STEP.findall(label.text) in ([], STEP.findall(heading)), (beat.name, frame)
            compared += 1
    assert compared > 20


@pytest.mark.parametrize(
    ("zero", "answer"),
    [
        ("positive", "on the line, true: wrong"),
        ("negative", "on the line, false: right"),
        ("mistake", "on the line: wrong"),
    ],
)
def test_a_point_on_the_line_follows_the_runs_convention(zero, answer):
    trace = perceptron.train("and", textbook=True, zero=zero)
    ((heading, rows),) = Numbers(facts_of(trace)).of_step(1)
    assert heading.startswith(f"step 1 of {len(trace.steps)} · epoch 1")
    assert dict(rows)["answer"] == answer
    assert any(row.text == "w₁ = 0; w₂ = 0; b = 0\nno line; Q = " + str(trace.start.q) for row in rows)


def test_gradient_descent_has_a_loss_and_no_one_point():
    trace = perceptron.train(rule="logistic", max_steps=5)
    ((_, (after, before)),) = Numbers(facts_of(trace)).of_step(3)
    for row, step in (after, 3), (before, 2):
        assert float(row.text.partition("loss ≈ ")[2]) == pytest.approx(trace.loss(step), rel=1e-5)


@pytest.mark.parametrize("rival", [{"flip": "never", "max_steps": 40}, {"rule": "logistic", "max_steps": 6}])
def test_each_compared_run_has_the_numbers_of_its_own_plot(rival):
    own, other = perceptron.train(), perceptron.train(**rival)
    film = film_of(own, other, scene="compare", names=["hare", "tortoise"], runs=2)
    numbers = Numbers(film.stage.facts)
    for beat in film.timeline.beats:
        for frame in range(beat.moving_frames(2)):
            state = beat.state_of_frame(frame, 2)
            tables = numbers.of_picture(sight_of(state))
            shown = [re.search(r"\d+", shape.text)[0] for shape in with_role(film.picture(beat, state), "q")]
            told = [re.search(r"Q = (\d+)", table.rows[0].text)[1] for table in tables]
            assert told == shown or any(subject.change for subject in sight_of(state).subjects)
    hare, tortoise = numbers.of_step(30)
    assert hare.heading == "Run A (hare): step 19 of 19 · result"
    assert tortoise.heading.startswith(f"Run B (tortoise): step {3 if other.is_gradient else 30} of ")
    assert {one.position for one in player_data(film, 2)["pictured"]} >= {0, 4, 19}


def test_every_step_has_its_numbers_and_the_result_is_named():
    data = player_data(lesson(), FPS)
    headings = [texts_of(data, sheet)[0][0] for sheet in data["steps"]["sheets"]]
    assert headings == ["start", *(f"step {step} of 19" for step in range(1, 19)), "step 19 of 19 · result"]


def test_a_line_in_motion_is_the_nearest_picture_of_a_step_that_is_never_at_rest():
    trace = perceptron.train(rule="logistic", max_steps=30)
    leaps = in_turn(update(trace, 10), update(trace, 20), update(trace, 30))
    film = made_film([("training.start", go_to(trace, 0), 1, 1), ("training.leaps", leaps, 10, 1)], trace)
    assert [(one.frame, one.name) for one in player_data(film, FPS)["pictured"]] == [
        (1, "start"),
        (5, "moving on from step 10"),
        (8, "moving on from step 20"),
        (12, "step 30"),
    ]


def test_the_longest_run_makes_a_small_page_which_lists_the_steps_that_were_asked_for(monkeypatch):
    monkeypatch.setattr("perceptron.export.slide_data.MAX_DECK_STEPS", MAX_DECK_STEPS // 100)
    short = perceptron.train("xor", max_steps=100)
    film = made_film([("training.end", go_to(short, 100), 1, 1)], short)
    trace = structs.replace(short, steps=short.steps * (MAX_STEPS // 100))
    facts = replace(film.stage.facts, traces=(trace,), steps=(777_000, 777_050))
    data = player_data(replace(film, stage=replace(film.stage, facts=facts)), FPS)
    assert texts_of(data, data["steps"]["sheets"][7])[0][0] == "step 777,007 of 1,000,000"
    assert len(json.dumps(data)) < 30_000

"""Every caption of the replay is true, of the run and of the picture on which its beat stops."""

import re
from collections import Counter
from itertools import product

import pytest
from cases import CASES, STEP_OF
from claims import all_claims, checked
from claims_replay import RULE
from films import GIF, film_of
from msgspec.structs import replace
from replay_cases import RUNS

from perceptron import Recorder, train
from perceptron.story.words import Words


def captions(film, step=None):
    return " ".join(beat.caption for beat in film.timeline.beats if step in (None, beat.step))


def test_a_section_that_is_checked_has_a_claim_for_every_sentence_and_no_other():
    table, sections = Words("en").table, {key.split(".")[0] for key in all_claims()}
    assert {f"{section}.{name}" for section in sections for name in table[section]} == all_claims().keys()


@pytest.mark.parametrize("name", RUNS)
def test_each_kind_of_run_is_told_truly_and_no_sentence_comes_three_times(name):
    for film in (film_of(RUNS[name]()), film_of(RUNS[name](), lang="ru"), film_of(RUNS[name](), pace=GIF)):
        assert checked(film)
        sentences = Counter(s for beat in film.timeline.beats for s in re.split(r"(?<=[.?]) ", beat.caption) if s)
        assert max(sentences.values()) <= 2, sentences.most_common(1)


@pytest.mark.parametrize(("rule", "flip"), list(product(["article", "rosenblatt"], ["worse", "never", "better"])))
@pytest.mark.parametrize(("data", "scale"), [("insects", "none"), ("xor", "none"), ("vertical", "standard")])
def test_many_runs_are_told_truly(data, scale, rule, flip):
    for seed in range(6):
        # Small weights and a large rate reach zeros, ties and parallel lines often.
        options = {"start": [seed % 3 - 1, seed % 4 - 1, seed % 5 - 2], "learning_rate": 1} if seed % 2 else {}
        zero = ("positive", "negative", "mistake")[seed % 3]
        trace = train(data, seed=seed, rule=rule, flip=flip, scale=scale, zero=zero, max_steps=12, **options)
        assert checked(film_of(trace)) and checked(film_of(trace, pace=GIF))
        assert checked(film_of(trace, at=min(2 * seed, len(trace.steps))))


@pytest.mark.parametrize("name", ["default", "and", "and loop", "sign error"])
def test_a_still_of_any_step_shows_that_step_and_is_told_truly(name):
    trace = RUNS[name]()
    for step in range(min(20, len(trace.steps) + 1)):
        film = film_of(trace, at=step)
        last = film.timeline.beats[-1].end
        assert checked(film) and (last.place, last.weights) == ((step, "done"), trace.state(step).weights)


@pytest.mark.parametrize(
    ("name", "caption"),
    [
        ("horizontal", "the line lies flat: y = 42.5."),
        ("no-line", "there is no line, and every point gets the answer “beetle”."),
        ("all-zero", "Now every weight is 0."),
        ("on-line", "One point lies on the line itself. A sum of 0 counts as “beetle”."),
        ("start-flip", "Every single point is wrong"),
        ("worse-flip", "Q goes from 3 up to 7."),
        ("opposed", "facing the other way"),
        ("no-steps", "not one step was needed"),
    ],
)
def test_each_special_case_gets_its_caption(name, caption):
    film = film_of(CASES[name](), steps="20:" if name == "opposed" else None)
    assert checked(film) and caption in captions(film, STEP_OF[name])


def test_a_line_that_is_far_from_the_data_is_explained():
    film = film_of(train(start="1,0,-900", max_steps=1, flip="never"))
    assert checked(film) and "every point gets the answer “caterpillar”." in captions(film, 0)


@pytest.mark.parametrize(
    ("name", "keys"),
    [
        ("errors-left", "ending.best ending.unfinished"),
        ("xor", "replay.back ending.best ending.inseparable"),
        ("twins", "ending.conflict"),
        ("no bias", "replay.no_bias ending.needs_bias"),
        ("and", "replay.zero_start replay.epochs replay.counts_as_mistake replay.epoch ending.solved_in_epoch"),
        ("and loop", "replay.loop_objects ending.loop_clean"),
        ("svm", "replay.already_right replay.anyway"),
        ("sign error", "ending.loop ending.better_start"),
        ("adaline", "replay.descends replay.loss_falls ending.converged ending.least_loss"),
        ("growing", "ending.growing"),
        ("diverged", "replay.loss_rises ending.diverged"),
        ("stalled", "ending.stalled"),
        ("gps", "replay.scaled"),
    ],
)
def test_each_kind_of_run_says_what_is_special_about_it(name, keys):
    assert set(keys.split()) <= set(checked(film_of(RUNS[name]())))


@pytest.mark.parametrize(("name", "times"), [("sign error", 1), ("svm", 0), ("and loop", 0)])
def test_a_backward_update_is_said_once(name, times):
    for pace in (None, GIF):
        assert sum("backward" in key for key in checked(film_of(RUNS[name](), pace=pace))) == times


@pytest.mark.parametrize(
    "name", ["recorded", "recorded-no-point", "svm", "sign error", "and loop", "descent", "default"]
)
def test_a_recorded_loop_is_given_no_rule_and_no_failure(name):
    # A trace file without settings may still name the chosen weights, and have flips.
    trace = replace(RUNS[name](), settings=None, ending="recorded")
    assert RULE.isdisjoint(checked(film_of(trace)) + checked(film_of(trace, pace=GIF)))


@pytest.mark.parametrize("weights", [(-1, 0, 20), (-1, 0, 30), (1.23456789, 0, -20), (0, 0, 0)])
def test_a_recorded_loop_may_do_anything(weights):
    recorder = Recorder("insects", weights=(1, 0), bias=-20)
    recorder.step(weights[:2], weights[2], point=2)
    recorder.step((1, 0), -20)
    recorder.step((-2.7182818, 0), -20, point=2)
    assert {"replay.above", "replay.is_right", "replay.anyway"} <= set(checked(film_of(recorder.trace())))


def test_a_flip_with_no_line():
    assert "replay.flip_plane" in checked(film_of(train("and", start="0,0,1", flip="better", max_steps=0)))


def test_slides_stop_on_each_mistake_before_its_fix_and_on_the_raised_q_before_the_flip():
    trace = CASES["default"]()
    stops = [beat.end.place for beat in film_of(trace).timeline.beats if not beat.quick]
    for step in trace.updates:
        assert stops.index((step, "sampled")) < stops.index((step, "done"))
    assert stops.index((4, "sampled")) < stops.index((4, "updated")) < stops.index((4, "done"))

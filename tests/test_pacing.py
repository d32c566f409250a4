"""The replay's time, tested without drawing."""

from functools import cache
from itertools import groupby, pairwise

import numpy as np
import pytest
from films import GIF, beat_named, film_of
from hypothesis import given, settings
from hypothesis import strategies as st
from replay_cases import RUNS

from perceptron import InputError, render, train
from perceptron.film.plan import Pace
from perceptron.stage.timeline import share_out
from perceptron.story.geometry import visible_change
from perceptron.story.pacing import among_points

LONG = {
    "5000 steps": cache(lambda: train("xor", max_steps=5000)),
    "5000 textbook steps": cache(lambda: train("xor", rule="rosenblatt", flip="worse", max_steps=5000, seed=3)),
    **{f"seed {seed}": cache(lambda seed=seed: train(seed=seed)) for seed in (2, 3, 133)},
    "vertical": cache(lambda: train("vertical")),
}
TRACES = RUNS | LONG


@cache
def told(name, pace=None, **options):
    return film_of(TRACES[name](), pace=pace, **options)


def states(film, fps=25):
    return [beat.state_of_frame(frame, fps) for beat in film.timeline.beats for frame in range(beat.frames(fps))]


def assert_watchable(timeline):
    names = [beat.name for beat in timeline.beats]
    assert len(set(names)) == len(names)
    for beat in timeline.beats:
        assert not beat.caption or beat.seconds >= 0.29 + len(beat.caption) / 30, beat.name
        assert beat.seconds >= 1 / 3 and min(beat.moving, beat.hold) >= -1e-9, beat.name
    for fps in (25, 60):
        assert abs(sum(beat.frames(fps) for beat in timeline.beats) - timeline.seconds * fps) <= 0.51


@pytest.mark.parametrize("name", ["5000 steps", "5000 textbook steps"])
def test_5000_steps_take_about_a_minute(name):
    assert 50 <= told(name).timeline.seconds <= 75


@pytest.mark.parametrize("name", LONG)
def test_a_long_run_keeps_its_first_mistake_first_flip_and_end(name):
    trace, beats = TRACES[name](), told(name).timeline.beats
    names = [beat.name.removeprefix("training.") for beat in beats]
    kept = [f"step-{trace.updates[0]}.{part}" for part in ("sample", "update")]
    kept += [f"step-{step}.flip" if step else "start.flip" for step in trace.flips[:1]]
    assert {"start", *kept} <= set(names)
    assert (names[-1], beats[-1].step) == ("result", trace.result.step)
    assert any(beat.caption.startswith("Fast forward") for beat in beats)
    assert_watchable(told(name).timeline)


@pytest.mark.parametrize("name", TRACES)
def test_a_gif_is_short_moves_at_once_and_is_held_on_the_result(name):
    film = told(name, GIF)
    facts, shown = film.stage.facts, states(film)
    assert film.timeline.seconds <= 25 and len(list(groupby(shown))) + len(film.timeline.beats) <= 350
    assert all(len(beat.caption) <= 30 for beat in film.timeline.beats)
    assert all(state.weights == facts.result for state in shown[-75:])
    changes = [visible_change(facts.line(shown[0].facing), facts.line(state.facing)) for state in shown]
    assert max(changes[:50]) > 0.01 or max(changes) < 0.05
    assert_watchable(film.timeline)


@pytest.mark.parametrize(("fps", "frames"), [(50, 350), (10, 80), (25, 150)])
def test_a_gif_keeps_to_the_frames_that_it_is_given(fps, frames):
    for name in ("default", "5000 steps"):
        assert len(list(groupby(states(told(name, Pace(cuts=True, frames=frames, fps=fps)), fps)))) <= frames


def test_the_default_gif_has_its_flip_and_vertical_line_and_is_under_a_megabyte(tmp_path):
    film = told("default", GIF)
    assert beat_named(film, "training.step-4.flipped").moving >= 1
    assert beat_named(film, "training.step-13.vertical").seconds >= 1.5
    render(None, tmp_path / "a.gif", jobs=1)
    assert (tmp_path / "a.gif").stat().st_size < 1_000_000


@pytest.mark.parametrize("pace", [None, GIF], ids=["video", "gif"])
def test_a_descent_spends_its_time_where_the_line_moves(pace):
    film = told("descent", pace)
    beat, facts = max(film.timeline.beats, key=lambda beat: beat.moving), film.stage.facts
    lines = [facts.line(beat.state(beat.moving * tenth / 10).weights) for tenth in range(11)]
    moved = np.array([visible_change(*pair) for pair in pairwise(lines)])
    assert moved.max() < 0.2 * moved.sum() and np.count_nonzero(moved > 0.04 * moved.sum()) >= 8


@pytest.mark.parametrize(
    ("name", "steps", "pace"),
    [
        *(("default", steps, None) for steps in (None, "4:13", "1:1")),
        *((name, None, pace) for name in ("xor", "and", "seed 3", "logistic", "svm") for pace in (None, GIF)),
        ("5000 steps", "1000:5000", None),
        ("default", "5:12", GIF),
    ],
)
def test_every_frame_is_at_its_place_in_the_run_and_none_blends_across_a_flip(name, steps, pace):
    film = told(name, pace, steps=steps)
    trace, shown = film.stage.trace, states(film, 12)
    first, last = film.stage.facts.steps or (1, len(trace.steps))
    reached = [state.place.step for state in shown]
    end = reached.index(last)
    assert reached[0] == first - 1 and reached[: end + 1] == sorted(reached[: end + 1])
    assert set(reached[end:]) <= {last, trace.result.step}
    for state in (state for state in shown if not state.moving):
        step, phase = state.place
        true = {
            "sampled": trace.state(max(0, step - 1)),
            "updated": trace.after_update(step),
            "done": trace.state(step),
        }
        assert state.weights == true[phase].weights
    for state in (state for state in shown[:end] if state.moving):
        origin = state.place.step - (state.place.phase == "sampled")
        limit = next((step for step in trace.flips if step > origin), last)
        goals = [trace.moment(step).weights for step in trace.updates if origin < step <= limit]
        assert any(is_between(state.weights, trace.state(origin).weights, goal) for goal in goals)


def is_between(weights, start, end):
    here, start, end = (np.array(one, float) for one in (weights, start, end))
    return np.linalg.norm(here - start) + np.linalg.norm(end - here) <= np.linalg.norm(end - start) * (1 + 1e-9)


def test_a_run_of_right_answers_goes_step_by_step():
    beat, trace = beat_named(told("default"), "training.steps-6-12"), RUNS["default"]()
    shown = [beat.state_of_frame(frame, 25) for frame in range(beat.frames(25))]
    looks = [(look, len(list(group))) for look, group in groupby((one.place.step, one.focus) for one in shown)]
    assert [look for look, _ in looks] == [(step, trace.steps[step - 1].point) for step in range(6, 13)]
    assert min(frames for _, frames in looks) >= 8


@pytest.mark.parametrize(("flip", "blends"), [("worse", False), ("never", True)])
def test_a_run_goes_back_to_its_best_state_and_blends_only_where_no_flip_lies_between(flip, blends):
    trace = train("xor", flip=flip)
    beat = beat_named(film_of(trace), "training.return")
    weights = {beat.state(beat.moving * tenth / 10).weights for tenth in range(11)}
    ends = beat.start.weights, beat.end.weights
    assert ends == (trace.state(len(trace.steps)).weights, trace.state(trace.best.step).weights)
    assert (weights > set(ends)) == blends


@pytest.mark.parametrize("speed", [0.5, 1.5, 4])
def test_speed_divides_the_length(speed):
    timeline = told("default", speed=speed).timeline
    assert timeline.seconds == pytest.approx(told("default").timeline.seconds / speed)
    assert_watchable(timeline)


@settings(max_examples=20)
@given(st.sampled_from(["default", "worse-flip", "recorded", "seed 3", "no-steps", "and"]), st.floats(4, 150))
def test_duration_is_met(name, duration):
    timeline = told(name, duration=duration).timeline
    assert timeline.seconds == pytest.approx(duration)
    assert_watchable(timeline)


def test_more_time_shows_more_steps():
    films = [told("seed 133", duration=seconds) for seconds in (20, 60, 180)]
    counts = [sum(not beat.quick for beat in film.timeline.beats) for film in films]
    assert counts[0] < counts[1] < counts[2]


def test_an_impossible_length_is_refused():
    with pytest.raises(InputError, match="without flashing"):
        told("default", speed=10)


def test_captions_that_cannot_be_read_are_dropped_and_said_to_be(caplog):
    assert not all(beat.caption for beat in film_of(duration=4).timeline.beats)
    assert "no time to read" in caplog.text


@given(st.lists(st.tuples(st.floats(0.1, 9), st.floats(0.1, 9)), min_size=1), st.sampled_from([0, 1e-15, 0.1, 50]))
def test_time_is_shared_out_above_the_floors(pairs, spare):
    natural, floors = zip(*pairs, strict=True)
    shares = share_out(sum(floors) + spare, natural, floors)
    assert sum(shares) == pytest.approx(sum(floors) + spare)
    assert all(share >= floor - 1e-9 for share, floor in zip(shares, floors, strict=True))


def test_a_separating_line_is_among_the_points_when_the_classes_alternate():
    labels = np.arange(1500) % 2
    points = np.random.default_rng(2).normal(size=(1500, 2)) + 9 * labels[:, None]
    trace = train(points, labels, scale="standard")
    assert not trace.result.q and among_points(film_of(trace, at=0).stage.facts, [trace.result.step])

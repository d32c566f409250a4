"""Time, tested without drawing."""

from functools import cache
from itertools import pairwise

import numpy as np
import pytest
from cases import CASES
from hypothesis import given, settings
from hypothesis import strategies as st
from perceptron.story.brief import Brief
from perceptron.story.plan import LESSON, Pace, plan
from perceptron.story.timeline import share_out

from perceptron import InputError, Recorder, train
from perceptron.story.pacing import in_sight, leap_stops
from perceptron.story.words import Words, languages

GIF = Pace(cuts=True, frames=350, fps=25)
LONG = {
    "5000 steps": cache(lambda: train("xor", max_steps=5000)),
    "5000 textbook steps": cache(lambda: train("xor", rule="rosenblatt", flip="worse", max_steps=5000, seed=3)),
    **{f"seed {seed}": cache(lambda seed=seed: train(seed=seed)) for seed in (2, 3, 133)},
    "vertical": cache(lambda: train("vertical")),
}
TRACES = CASES | LONG | {"empty loop": lambda: Recorder("insects", weights=(1.4, -0.8), bias=1.4).trace()}


def told(name, pace=None, chapters=("training",), language="en", **asked):
    return plan(Brief((TRACES[name](),), Words(language), **asked), chapters, pace or Pace())


def assert_watchable(story):
    names = [beat.name for beat in story.beats]
    assert len(set(names)) == len(names)
    for beat in story.beats:
        assert not beat.caption or beat.seconds >= 0.29 + len(beat.caption) / 30, beat.name
        assert all(min(move.fade, move.motion, move.hold) >= -1e-9 for move in beat.moves), beat.name
    for fps in (25, 60):
        cues = story.cues(fps)
        assert abs(sum(cue.frames for cue in cues) - story.seconds * fps) <= 0.51
        # Any four changes of picture span at least a second.
        assert all(sum(cue.frames for cue in cues[index : index + 3]) >= fps for index in range(len(cues) - 2))


def pictures(story, fps):
    """At most this many frames differ from the one before."""
    return sum(min(cue.frames, 2 + int(cue.move.motion * fps)) if cue.move.motion else 1 for cue in story.cues(fps))


@pytest.mark.parametrize("language", languages())
@pytest.mark.parametrize("name", TRACES)
def test_the_explainer_lasts_two_to_four_minutes(name, language):
    story = told(name, chapters=LESSON, language=language, runs=2 if name.startswith("5000") else 11)
    assert 120 <= story.seconds <= 240
    assert all(beat.caption for beat in story.beats)
    assert_watchable(story)


@pytest.mark.parametrize("name", ["5000 steps", "5000 textbook steps"])
def test_5000_steps_take_about_a_minute(name):
    assert 50 <= told(name).seconds <= 75


@pytest.mark.parametrize("pace", [Pace(), GIF], ids=["video", "gif"])
@pytest.mark.parametrize("name", LONG)
def test_a_long_run_keeps_its_first_mistakes_first_flip_and_end(name, pace):
    trace, story = TRACES[name](), told(name, pace)
    names = [beat.name.removeprefix("training.") for beat in story.beats]
    kept = [f"step-{step}.update" for step in trace.updates[: 1 if pace.cuts else 2]]
    kept += [f"step-{step}.flip" if step else "start.flip" for step in trace.flips[:1]]
    assert set(kept) <= set(names)
    assert (names[-1], story.beats[-1].step) == ("result", len(trace.steps))
    assert any(beat.caption.startswith("Fast forward") for beat in story.beats)


@pytest.mark.parametrize("name", TRACES)
def test_a_gif_has_at_most_350_pictures(name):
    story = told(name, GIF)
    assert not any(move.fade for beat in story.beats for move in beat.moves)
    assert pictures(story, 25) <= 350
    assert story.beats[-1].moves[-1].hold >= 3
    assert_watchable(story)


@pytest.mark.parametrize(
    ("name", "steps"), [("default", (4, 13)), ("default", (1, 1)), ("5000 steps", (1000, 5000)), ("seed 2", None)]
)
def test_each_step_asked_for_is_passed_once_and_in_order(name, steps):
    first, last = steps or (1, len(TRACES[name]().steps))
    reached = first - 1
    for move in (move for beat in told(name, steps=steps).beats for move in beat.moves):
        if move.kind == "leap":
            assert move.facts.origin == reached < move.facts.step
        elif move.kind in ("return", "result"):
            assert move.facts.origin == last
            continue
        else:
            assert move.facts.step in (reached, reached + 1)
        reached = move.facts.step
    assert reached == last


@given(st.integers(1, 400_000), st.integers(20, 100))
def test_leaps_speed_up_and_slow_down_smoothly(updates, count):
    stops = leap_stops(range(1, updates + 1), count, updates)
    sizes = [stop - start for start, stop in pairwise([0, *stops])]
    assert min(sizes) >= 1 and stops[-1] == updates
    # Before and after the leaps, the film goes one update at a time.
    assert all(max(pair) <= 6 * min(pair) for pair in pairwise([1, *sizes, 1]))
    # Whole steps are rounded, so a leap may be one short of its neighbour.
    middle = len(sizes) // 2
    assert all(b >= a - 1 for half in (sizes[:middle], sizes[: middle - 1 : -1]) for a, b in pairwise(half))


@pytest.mark.parametrize("chapters", [("training",), LESSON, ("landscape",), ("data", "line")], ids=lambda c: c[-1])
@pytest.mark.parametrize("speed", [0.5, 1.5, 4])
def test_speed_divides_the_length(chapters, speed):
    story = told("default", Pace(speed=speed), chapters, runs=3)
    assert story.seconds == pytest.approx(told("default", None, chapters, runs=3).seconds / speed)
    assert_watchable(story)


@settings(max_examples=30)
@given(st.sampled_from(["default", "worse-flip", "recorded", "seed 3", "no-steps"]), st.floats(4, 150))
def test_duration_is_met(name, duration):
    story = told(name, Pace(duration=duration))
    assert story.seconds == pytest.approx(duration)
    assert_watchable(story)


def test_more_time_shows_more_steps():
    counts = [sum(not beat.quick for beat in told("seed 133", Pace(duration=time)).beats) for time in (20, 60, 180)]
    assert counts[0] < counts[1] < counts[2]


@pytest.mark.parametrize(("pace", "message"), [(Pace(duration=0.5), "without flashing"), (Pace(speed=0.001), "limit")])
def test_an_impossible_length_is_refused(pace, message):
    with pytest.raises(InputError, match=message):
        told("default", pace)


def test_captions_that_cannot_be_read_are_dropped_and_said_to_be(caplog):
    assert not all(beat.caption for beat in told("default", Pace(duration=4)).beats)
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
    assert not trace.result.q and trace.result.step in in_sight(Brief((trace,), Words()), trace, trace.updates)

"""Which runs race, what each is called, and what the panels, the chart and the scores show."""

from dataclasses import replace
from functools import cache
from itertools import pairwise, product

import numpy as np
import pytest
from claims import check, checked
from films import beat_named, drawn, film_of, most_repeated, with_role
from msgspec import structs
from replay_cases import AND, RUNS, blobs

from perceptron import InputError, train
from perceptron.export.step_sheet import Numbers, sight_of
from perceptron.learning.series import Outcome
from perceptron.stage.parts.chart import last_counted
from perceptron.stage.parts.lanes import lanes_of
from perceptron.story.standings import share, verdict
from perceptron.story.words import Words

RACES = {
    "default": lambda: [train()],
    "xor": lambda: [train("xor", max_steps=60)],
    "all stop": lambda: [train("xor", flip=flip, max_steps=60) for flip in ("never", "worse", "better")],
    "four": lambda: [train(flip=flip, max_steps=40) for flip in ("never", "worse", "better")] + [train(seed=796)],
    "rules": lambda: [
        train(*blobs(), rule=rule, max_steps=90) for rule in ("article", "rosenblatt", "adaline", "logistic")
    ],
    "loops": lambda: [structs.replace(RUNS[name](), name=name) for name in ("svm", "sign error", "descent")],
    "textbook": lambda: [train(*AND, textbook=True), train(*AND, textbook=True, no_bias=True, epochs=3)],
    "some fixed": lambda: [train(*AND, textbook=True), RUNS["and loop"](), train(*AND, max_steps=30)],
    "none repeats": lambda: [train(*AND, textbook=True), RUNS["and loop"]()],
    "odd ends": lambda: [RUNS["diverged"](), RUNS["stalled"](), RUNS["no-steps"](), train(seed=14, flip="never")],
}


@cache
def runs(name):
    return RACES[name]()


@cache
def race(name="default", **options):
    return film_of(*runs(name), scene="compare", **({} if "at" in options else {"runs": 6}), **options)


def texts(film, role, beat=None):
    return [shape.text for shape in with_role(drawn(film, beat or film.timeline.beats[-1]), role) if shape.text]


def names(*traces, **options):
    film = film_of(*traces, scene="compare", at=0, **options)
    found = [""] * len(traces)
    last = film.timeline.beats[-1]
    for shape in with_role(drawn(film, last), "run name"):
        (run,) = [lane.run for lane in lanes_of(last.end) if lane.title.depth_of(shape.place[4:]) > 0]
        found[run] = " ".join([*found[run].split(), *shape.text.split()])
    return found


@pytest.mark.parametrize("flip", ["worse", "never", "better"])
def test_one_source_races_never_against_worse_from_its_seed(flip):
    racers = film_of(train(seed=5, flip=flip), scene="compare", runs=2).stage.facts.traces
    assert racers == (train(seed=5, flip="never"), train(seed=5, flip="worse"))


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ({"learning_rate": 0.5}, {"learning_rate": 0.1}, ["rate 0.5", "rate 0.1"]),
        ({}, {"zero": "mistake"}, ["sum 0 is +1", "sum 0 is a mistake"]),
        ({}, {"no_bias": True}, ["with a bias", "no bias"]),
        ({"order": "cyclic", "epochs": 1}, {"order": "cyclic", "epochs": 3}, ["up to 1 epoch", "up to 3 epochs"]),
        ({}, {"rule": "rosenblatt"}, ["one weight at a time", "Rosenblatt’s rule"]),
        ({"rule": "adaline", "max_steps": 9}, {"rule": "logistic", "max_steps": 9}, ["Adaline", "logistic regression"]),
        ({"start": "0,0,0"}, {"start": "1,-2,0.5"}, ["zero start", "start 1; −2; 0.5"]),
    ],
)
def test_runs_are_named_by_what_differs(first, second, expected):
    assert names(train(seed=3, **first), train(seed=3, **second)) == expected


def test_the_author_s_names_win_and_are_spoken():
    hare, other = structs.replace(train(), name="hare"), train(flip="never")
    assert names(hare, other) == ["hare", "never flips"]
    assert names(hare, other, names=["$a$", "#b"]) == ["$a$", "#b"]
    film = film_of(hare, other, scene="compare", names="hare,tortoise", runs=2)
    assert "Run “hare” is done" in beat_named(film, "compare.step-19.finish-1").caption and checked(film)


def test_a_name_with_no_room_loses_whole_settings():
    traces = [train(seed=10**8 + n, learning_rate=f"0.1234{n}", max_steps=n + 1, start=[n, 2, 3]) for n in range(4)]
    for number, name in enumerate(names(*traces, layout="tall", lang="ru")):
        assert name.startswith(f"скорость 0,1234{number}".rstrip("0")) and name.endswith(", …")


def test_russian_tags_are_not_letters():
    assert set(texts(race(lang="ru"), "run tag")) == {"1", "2"}
    assert set(texts(race(), "run tag")) == {"A", "B"}


@pytest.mark.parametrize(("name", "layout"), [("four", "wide"), ("four", "tall"), ("rules", "square")])
def test_each_panel_shows_its_own_run_under_its_own_name_in_mid_motion_too(name, layout):
    film = race(name, layout=layout)
    for beat, part in product(film.timeline.beats, (0.37, 1)):
        state, picture = beat.state(part * beat.moving), drawn(film, beat, part)
        for lane, trace in zip(lanes_of(state), runs(name), strict=True):
            own, frame = lane.own, lane.own.camera.frame
            panel = frame._replace(top=lane.title.top).inset(-12, -12)
            inside = [shape for shape in picture if shape.role and panel.depth_of(shape.place[4:]) > 0]
            assert [shape.text for shape in with_role(inside, "run tag")] == ["ABCD"[lane.run]]
            if own.flip:
                continue
            (q,) = with_role(inside, "q")
            assert int(q.text) == sum(shape.role.startswith("mark ") for shape in inside)
            if own.moving:
                assert q.colour == film.stage.theme.muted
            else:
                step, phase = lane.place
                assert int(q.text) == (trace.state(step) if phase == "done" else trace.after_update(step)).q


def test_the_panels_are_in_the_order_given():
    film = race("four", at=3)
    picture = drawn(film, film.timeline.beats[-1])
    from_the_left = sorted(with_role(picture, "q"), key=lambda shape: shape.place[4])
    expected = [trace.state(min(3, len(trace.steps))).q for trace in runs("four")]
    assert [int(shape.text) for shape in from_the_left] == expected != expected[::-1]


@pytest.mark.parametrize("name", ["xor", "four"])
def test_no_line_is_blended_across_a_flip(name):
    film, turns = race(name), 0
    states = [beat.state_of_frame(frame, 12) for beat in film.timeline.beats for frame in range(beat.moving_frames(12))]
    for run, trace in enumerate(film.stage.facts.traces):
        for earlier, later in pairwise(lanes_of(state)[run] for state in states):
            (left, _), (reached, phase) = last_counted(earlier.place), last_counted(later.place)
            if earlier.own.moving and reached > left:
                assert set(trace.flips).isdisjoint(range(left + 1, reached + (phase == "done")))
                turns += 1
    assert turns > 10


def test_a_still_has_every_run_after_that_step_and_says_which_had_ended():
    svm, short, descent = runs("loops")
    film = race("loops", at=100)
    assert svm.best.step < 100 < len(svm.steps) and len(short.steps) == 28
    shown = [lane.own.weights for lane in lanes_of(film.timeline.beats[-1].end)]
    assert shown == [svm.state(100).weights, short.state(28).weights, descent.state(100).weights]
    assert texts(film, "run note") == ["ended at step 28"] and "compare.had_ended" in checked(film)


def test_a_still_on_the_last_step_is_not_the_best_state():
    film = race("xor", at=60)
    for lane, trace in zip(lanes_of(film.timeline.beats[-1].end), film.stage.facts.traces, strict=True):
        assert lane.own.weights == trace.state(60).weights != trace.state(trace.result.step).weights


def test_rules_of_two_kinds_have_looked_at_as_many_points():
    film, compared = race("rules"), 0
    for beat in (beat for beat in film.timeline.beats if beat.quick):
        running = [lane for lane in lanes_of(beat.end) if not lane.ended]
        passes = [lane.place.step / (14 if lane.run < 2 else 1) for lane in running]
        assert max(passes) - min(passes) < 1 and texts(film, "step", beat) == [f"pass {np.ceil(max(passes)):.0f}"]
        compared += len({lane.run < 2 for lane in running}) == 2
    assert compared and texts(film, "chart unit", beat) == ["passes"]
    headings = [table.heading for table in Numbers(film.stage.facts).of_picture(sight_of(beat.end))]
    for heading, lane in zip(headings, lanes_of(beat.end), strict=True):
        assert f"step {lane.place.step} of" in heading


def test_the_chart_has_each_run_s_dot_at_its_step_and_its_q():
    film = race(at=12)
    picture = drawn(film, film.timeline.beats[-1])
    axes = with_role(picture, "chart axes")[0].bounds()
    traces = film.stage.facts.traces
    top = max(step.q for trace in traces for step in (trace.start, *trace.steps))
    for dot, curve, trace in zip(with_role(picture, "dot"), with_role(picture, "curve"), traces, strict=True):
        assert dot.place[4:] == pytest.approx(axes.at(1, 1 - trace.state(12).q / top))
        assert curve.form.runs[0][0] == pytest.approx(axes.at(0, 1 - trace.start.q / top))
        assert curve.form.runs[0][-1] == dot.place[4:]
    assert [dot.colour for dot in with_role(picture, "dot")] == [s.colour for s in with_role(picture, "run name")]
    assert texts(film, "flips") == ["0 flips", "1 flip"]


def test_runs_end_at_q_0_between_the_right_ticks_of_a_logarithmic_axis():
    picture = drawn(race(), beat_named(race(), "compare.step-347.finish-1"))
    ticks = {shape.text: shape.bounds().centre[0] for shape in with_role(picture, "chart tick")}
    long, short = (dot.place[4] for dot in with_role(picture, "dot"))
    assert ticks["1"] < ticks["10"] < short < ticks["100"] < long
    floor = with_role(picture, "chart axes")[0].bounds().bottom
    assert [dot.place[5] for dot in with_role(picture, "dot")] == pytest.approx([floor, floor])


def test_a_bar_is_as_long_as_its_share_and_20_of_30_is_67_percent():
    film = film_of(train(), scene="compare", runs=30)
    picture = drawn(film, film.timeline.beats[-1])
    pairs = zip(with_role(picture, "bar"), with_role(picture, "bar track"), strict=True)
    assert [bar.bounds().width / track.bounds().width for bar, track in pairs] == pytest.approx([20 / 30, 1])
    assert texts(film, "share") == ["67%", "100%"]
    alone = [train(flip="never", seed=film.stage.trace.settings.seed + index) for index in range(30)]
    steps = sorted(len(trace.steps) for trace in alone if not trace.result.q)
    assert texts(film, "figures")[0] == f"20 of 30 · median: {steps[9]} steps"
    assert not with_role(drawn(film, beat_named(film, "compare.seeds"), 0.7), "share")


@pytest.mark.parametrize(
    ("part", "whole", "text"),
    [(0, 9, "0%"), (1, 1000, "<1%"), (1, 200, "1%"), (1, 8, "13%"), (199, 200, ">99%"), (200, 200, "100%")],
)
def test_a_share_is_never_rounded_to_none_or_all(part, whole, text):
    assert share(Words("en"), part, whole) == text


@pytest.mark.parametrize(
    ("counts", "caption"),
    [
        ((120, 200, 199), "Settings B and C are too close to call. But A succeeds clearly less often than B."),
        ((200, 20, 199, 90), "Settings A and C are too close to call. But B and D succeed clearly less often than A."),
        ((120, 200, 150), "Setting B succeeds in 200 of 200 runs, clearly more often than A and C."),
        ((100, 104), "Settings A and B are too close to call."),
        ((200, 200), "Settings A and B succeed every time. The medians show how long each one takes."),
        ((0, 0), "Settings A and B never once end at Q = 0, though a separating line exists."),
    ],
)
def test_the_verdict_names_leaders_and_laggards(counts, caption):
    film = film_of(*runs("four")[: len(counts)], scene="compare", runs=2)
    good, bad = RUNS["default"]().result, RUNS["errors-left"]().result
    series = [[Outcome(seed, 9, 0, 0, good if seed < count else bad) for seed in range(200)] for count in counts]
    stage, end = replace(film.stage, facts=replace(film.stage.facts, series=series)), film.timeline.beats[-1].end
    said = verdict(stage.facts)
    assert " ".join(phrase.text for phrase in said) == caption
    assert all(check(stage, end, end, phrase) for phrase in said)


def test_a_run_that_no_seed_can_change_gets_no_rate_and_says_why():
    film = race("some fixed")
    assert len(texts(film, "share")) == 1
    assert texts(film, "no score") == [
        "nothing is random: every seed gives this run",
        "a recorded loop cannot be run again",
    ]
    for name, key in (("textbook", "no_chance"), ("loops", "recorded"), ("none repeats", "no_repeats")):
        assert checked(race(name))[-1] == f"compare.{key}" and not texts(race(name), "share")


@pytest.mark.parametrize("name", RACES)
def test_races_are_told_truly(name):
    for film in (race(name), race(name, lang="ru"), race(name, steps="3:9"), race(name, at=0), race(name, at=8)):
        assert checked(film) and most_repeated(film) <= 2
    ends = [lane.own.weights for lane in lanes_of(race(name).timeline.beats[-1].end)]
    assert ends == [trace.state(trace.result.step).weights for trace in race(name).stage.facts.traces]


@pytest.mark.parametrize(("data", "seed"), list(product(["insects", "xor"], range(5))))
def test_many_races_are_told_truly(data, seed):
    traces = [train(data, seed=seed, flip=flip, max_steps=10 + 30 * seed) for flip in ("never", "worse")]
    traces += [train(data, seed=seed, scale="standard", max_steps=20)] * (seed % 2)
    assert "compare.seeds" in checked(film_of(*traces, scene="compare", runs=5))


@pytest.mark.parametrize("name", ["default", "four"])
def test_a_tall_race_has_no_words_in_its_bottom_fifth_and_names_its_axes(name):
    film = race(name, layout="tall")
    for beat in film.timeline.beats[-3:]:
        lowest = max(shape.place[5] for shape in drawn(film, beat) if shape.text)
        assert lowest < film.stage.layout.page.at(0, 0.8)[1]
    assert set(texts(film, "axis")) == {"width, x", "length, y"}


@pytest.mark.parametrize(
    ("traces", "scene", "message"),
    [
        (lambda: [train("and"), train("or")], "compare", "Run 2 was trained on different data"),
        (lambda: [train(), train(), train("blobs")], "compare", "Run 3 was trained on different data"),
        (lambda: [train()] * 5, "compare", "room for 4 runs, not 5"),
        (lambda: [RUNS["recorded"]()], "compare", "Give two to four traces"),
        (lambda: [train()] * 2, "training", "add --scene compare"),
    ],
)
def test_a_race_that_cannot_be_run_is_refused(traces, scene, message):
    with pytest.raises(InputError, match=message):
        film_of(*traces(), scene=scene)


def test_very_long_runs_get_fewer_seeds_unless_asked(monkeypatch):
    monkeypatch.setattr("perceptron.learning.series._BEARABLE_STEPS", 1500)
    for asked, seeds in ((None, 7), (12, 12)):
        film = film_of(train("xor", max_steps=100), scene="compare", runs=asked)
        assert [text.split(" · ")[0] for text in texts(film, "figures")] == [f"0 of {seeds}"] * 2

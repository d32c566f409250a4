"""The lecture's claims, read back from its pictures and captions, and checked with arithmetic of the tests' own."""

import re
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations
from math import hypot, sqrt
from pathlib import Path

import numpy as np
import pypdfium2
import pytest
from films import SIZES, beat_named, drawn, film_of, with_role
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from pptx import Presentation

from perceptron import InputError, Recorder, render, train
from perceptron.film.film import Film
from perceptron.film.plan import Pace
from perceptron.learning.margin import widest_band
from perceptron.stage.shots import Budget
from perceptron.stage.timeline import Timeline, fold
from perceptron.story.gates import gate_name
from perceptron.story.letters import letters_for
from perceptron.story.turning import example
from perceptron.storyboards.lecture import shots

FILES = Path(__file__).parent / "fixtures" / "runs"
OWN = "vector", "training", "margin", "bound", "recap", "next"
CELLS = "x0", "x1", "sum", "w0", "w1", "w2", "old w0", "old w1", "old w2"
MISTAKES = "epochs.wrong", "epochs.on_line", "epochs.last", "epochs.last_on_line", "vector.wrong", "vector.on_line"
SOME = settings(max_examples=12, deadline=None)


def clouds(count=60, gap=5.0, far=1000):
    rng = np.random.default_rng(3)
    labels = np.arange(count) % 2
    return np.column_stack([rng.normal(gap * labels, 1).round(2), (far * rng.normal(9 + labels, 1)).round()]), labels


def recorded():
    """A loop that also updates on points that are right, as one with a margin does."""
    points, labels, weights = [(2, 1), (1, 3), (3, 1)], [1, -1, 1], np.zeros(3)
    recorder = Recorder(points, labels, weights=weights[:2], bias=weights[2])
    for index in [0, 1, 2] * 4:
        inputs = np.array([*points[index], 1])
        if labels[index] * (weights @ inputs) < 9:
            weights = weights + labels[index] * inputs
        recorder.step(weights[:2], weights[2], point=index)
    return recorder.trace()


RUNS = {
    "and": lambda: train(FILES / "and.csv", textbook=True),
    "one update": lambda: train("and", textbook=True),
    "xor": lambda: train("xor", textbook=True),
    "insects": lambda: train(textbook=True),
    "no bias": lambda: train(FILES / "no-bias.csv", textbook=True, no_bias=True),
    "needs a bias": lambda: train(FILES / "and.csv", textbook=True, no_bias=True, scale="none", epochs=6),
    "scaled": lambda: train(*clouds(), textbook=True, scale="standard"),
    "slow rate": lambda: train(textbook=True, learning_rate=0.01),
    "cut short": lambda: train(FILES / "and.csv", textbook=True, epochs=3, scale="none"),
    "solved at once": lambda: train(FILES / "and.csv", textbook=True, start=(2, 2, -3)),
    "huge": lambda: train([(1e90, 2e90), (3e90, 1e90), (1e89, 0)], [1, -1, 1], textbook=True, scale="none"),
    "article": train,
    "random order": lambda: train(rule="rosenblatt", flip="worse", seed=2),
    "logistic": lambda: train(rule="logistic", max_steps=200),
    "adaline": lambda: train(*clouds(gap=1), rule="adaline"),
    "diverged": lambda: train(rule="adaline", scale="none"),
    "recorded": recorded,
}


@cache
def run(name):
    return RUNS[name]()


@cache
def lecture(name, **options):
    """A gradient run's is taken without the loss chapter, which has tests of its own and tells the descent itself."""
    film = film_of(run(name), scene="lecture", **options)
    if not run(name).is_gradient:
        return film
    beats = fold(film.stage, shots(film.stage, Budget(without=frozenset({"loss"}))))
    return Film(film.stage, Timeline.planned(beats))


def own_beats(film):
    return [beat for beat in film.timeline.beats if beat.chapter in OWN]


def number(text):
    return float(text.replace("−", "-").lstrip("=≈ "))


def said(beat, key):
    return next(phrase.values for phrase in beat.said if phrase.key == key)


def constant(film, name):
    return number(one(drawn(film, beat_named(film, "bound.theorem")), f"{name} value").text)


def deck_of(trace, **options):
    return film_of(trace, scene="lecture", pace=Pace(deck=True), **options)


def one(picture, role):
    return with_role(picture, role)[0]


def ends(shape):
    return shape.curves()[[0, -1]]


def arrow(picture, role):
    shaft, head = with_role(picture, role)
    return shaft.curves()[0], head.curves()[0]


def unit(vector):
    return vector / np.hypot(*vector)


@st.composite
def separable(draw):
    points = draw(st.lists(st.tuples(st.integers(-4, 6), st.integers(-4, 6)), min_size=3, max_size=7, unique=True))
    a, b, c = draw(st.tuples(st.integers(-3, 3), st.integers(-3, 3), st.integers(-4, 4)))
    labels = [1 if a * x + b * y + c >= 0 else -1 for x, y in points]
    assume(len(set(labels)) == 2)
    return points, labels, draw(st.sampled_from([1, 0.5, 0.1]))


def trained(points, labels, rate):
    return train(points, labels, textbook=True, learning_rate=rate, scale="none", max_steps=20_000)


def board(points, labels, rate, steps):
    """Rosenblatt's rule by hand. Row 0 is the start, and each other row is (point, label, sum, weights after)."""
    weights, rate = np.array([Fraction(0)] * 3), Fraction(str(rate))
    rows = [(None, None, None, weights)]
    for step in range(steps):
        point, label = points[step % len(points)], labels[step % len(points)]
        total = weights @ (*point, 1)
        if label * total <= 0:
            weights = weights + rate * label * np.array([*point, 1])
        rows.append((point, label, total, weights))
    return rows


def widest_half_width(points, labels):
    """The best normal joins two points, or is square to the join of two."""
    points, labels, best = np.array(points, float), np.array(labels), 0
    for first, second in combinations(points, 2):
        x, y = unit(first - second)
        for normal in ((x, y), (-x, -y), (-y, x), (y, -x)):
            best = max(best, (points @ normal)[labels > 0].min() - (points @ normal)[labels < 0].max())
    return best / 2


@SOME
@given(separable())
def test_the_arrows_add_head_to_tail_and_the_line_stays_square(data):
    trace = trained(*data)
    film = film_of(trace, scene="vector")
    rows = board(*data, len(trace.steps))
    turns = [k for k in range(1, len(rows)) if rows[k - 1][3][0] * rows[k][3][1] != rows[k - 1][3][1] * rows[k][3][0]]
    assume(turns)
    assume(place := beat_named(film, "vector.mistake").end.place)
    step = place.step
    (a, b, _), (c, d, _) = (rows[k][3].astype(float) for k in (turns[0] - 1, turns[0]))
    is_sliver = abs(a * d - b * c) < 0.0501 * max(hypot(a, b), hypot(c, d), hypot(c - a, d - b)) ** 2
    point, _, total, _ = rows[turns[0]]
    assert step in (turns if is_sliver or total == 0 or 0 in point else turns[:1])
    point, label, _, _ = rows[step]
    tail, tip = arrow(drawn(film, beat_named(film, "vector.push")), "push")
    assert np.allclose(tail, one(drawn(film, beat_named(film, "vector.push")), "origin").place[4:])
    assert np.allclose(unit(tip - tail) * (1, -1), label * unit(np.array(point, float)))
    for name in ("vector.normal", "vector.add", "vector.bias"):
        for share in (0.3, 0.6, 0.85, 1):
            picture = drawn(film, beat_named(film, name), share)
            tail, tip = arrow(picture, "w")
            for line in with_role(picture, "line"):
                assert unit(tip - tail) @ unit(np.subtract(*ends(line))) == pytest.approx(0, abs=1e-6)
    picture = drawn(film, beat_named(film, "vector.add"))
    (origin, new), (_, old), (tail, tip) = (arrow(picture, role) for role in ("w", "old", "push"))
    assert np.allclose([tail, tip], [old, new])
    point, label, before, weights = rows[step]
    assert np.allclose(unit(new - origin) * (1, -1), unit(np.array(weights[:2], float)))
    assert np.allclose(unit(tip - tail) * (1, -1), label * unit(np.array(point, float)))
    nearer = (unit(new - origin) - unit(old - origin)) @ np.multiply(point, (1, -1)) > 0
    assert beat_named(film, "vector.add").said[0].key == ("vector.toward" if nearer else "vector.away")
    effect, after = beat_named(film, "vector.effect"), weights @ (*point, 1)
    sums = [number(said(effect, "vector.effect")[key]) for key in ("before", "after")]
    assert sums == pytest.approx([before, after], rel=0.006)
    signed = np.column_stack([data[0], np.ones(len(data[0]), int)]) * np.array(data[1])[:, None]
    broken = ((signed @ rows[step - 1][3] > 0) & (signed @ weights <= 0)).sum()
    assert effect.said[1].values["broken"] == broken
    assert effect.said[1].key == "vector." + (
        "not_enough" if label * after <= 0 else ["enough", "breaks"][int(broken > 0)]
    )


def test_the_arrows_show_the_first_turn_unless_it_is_hard_to_read():
    # Step 6 is the first, but its point is on the line and on an axis.
    assert beat_named(lecture("and"), "vector.mistake").step == 8
    # The first update that turns the line here is almost along it.
    trace = train([(14, 2), (47, 14), (13, 2), (30, 11)], [-1, 1, -1, 1], textbook=True, scale="none")
    film = film_of(trace, scene="vector")
    picture = drawn(film, beat_named(film, "vector.add"))
    old, new = (unit(np.subtract(*arrow(picture, role))) for role in ("old", "w"))
    assert abs(old @ new) < np.cos(np.radians(20))


@pytest.mark.parametrize("name", ["and", "xor"])
def test_the_class_has_the_rule_over_the_table(name):
    film = lecture(name)
    stops = [beat for beat in film.timeline.beats if beat.chapter == "training" and with_role(drawn(film, beat), "sum")]
    assert {1, 4} <= {beat.step for beat in stops}
    for beat in stops:
        for share in (0.2, 0.5, 1):
            picture = drawn(film, beat, share)
            assert {shape.opacity for role in ("rule", "heading") for shape in with_role(picture, role)} == {1}


@SOME
@given(separable())
def test_a_decks_rows_are_the_boards_and_a_short_run_has_them_all(data):
    trace, count, seen = trained(*data), len(data[0]), set()
    deck, rows = deck_of(trace), board(*data, len(trace.steps))
    for beat in (beat for beat in deck.timeline.beats if beat.chapter == "training"):
        picture = drawn(deck, beat)
        for step in with_role(picture, "step") if with_role(picture, "heading") else []:
            row = [shape for shape in picture if shape.role in CELLS and abs(shape.place[5] - step.place[5]) < 9]
            point, _, total, weights = rows[int(step.text)]
            is_open = beat.end.place == (int(step.text), "sampled")
            cells = [number(shape.text) for shape in sorted(row, key=lambda shape: shape.place[4])]
            assert cells == pytest.approx([*point, total, *weights[: 0 if is_open else 3]], rel=0.06)
            seen.add(int(step.text))
        for values in (values for key, values, _ in beat.said if key == "epochs.tabled"):
            epoch = rows[(values["epoch"] - 1) * count + 1 : beat.step + 1]
            assert len(epoch) <= count and values["updates"] == sum(row[1] * row[2] <= 0 for row in epoch)
            assert values["q"] == sum(y * (epoch[-1][3] @ (*x, 1)) <= 0 for x, y in zip(*data[:2], strict=True))
    assert not count < len(trace.steps) <= 10 * count or seen == set(range(1, len(rows)))


@SOME
@given(st.integers(1, 9), st.integers(-9, 9).filter(bool), st.sampled_from([1, 0.5]), st.booleans(), st.booleans())
def test_made_up_weights_obey_the_rule_and_mend_a_real_mistake(x, y, rate, no_bias, is_first):
    labels = [1, -1] if is_first else [-1, 1]
    trace = train([(x, y), (-x, 0)], labels, textbook=True, learning_rate=rate, no_bias=no_bias, scale="none")
    update = example(trace, trace.settings.learning_rate)
    before, after = np.array([update.before, update.after], float)
    signed = labels[0] * np.array([x, y, not no_bias])
    assert after - before == pytest.approx(rate * signed) and before @ signed < 0 < after @ signed
    assert update.fatness > 0.2


def test_a_run_with_no_plain_update_gets_an_example_that_says_so():
    film = film_of(train([(0, 0), (1, 0), (0, 1)], [-1, 1, 1], textbook=True), scene="vector")
    assert beat_named(film, "vector.mistake").end.place
    film = film_of(train([(0, 0), (1, 0), (0, 1), (1, 1)], [-1, 1, 1, -1], textbook=True), scene="vector")
    keys = beat_named(film, "vector.opening").said[0].key, beat_named(film, "vector.mistake").end.place
    assert keys == ("vector.example", None)


@given(st.permutations(range(4)), st.sampled_from([0, -1]), st.sampled_from(["AND", "OR", "XOR", "NAND"]))
@SOME
def test_a_truth_table_is_named_in_any_order(order, low, gate):
    answer = {"AND": (0, 0, 0, 1), "OR": (0, 1, 1, 1), "XOR": (0, 1, 1, 0), "NAND": (1, 1, 1, 0)}[gate]
    points = np.array([(low, low), (low, 1), (1, low), (1, 1)])[order]
    labels = np.array(answer)[order]
    assert gate_name(train(points, labels, max_steps=1).dataset) == gate
    assert gate_name(train(points + 5, labels, max_steps=1).dataset) is None


def test_a_repeating_run_is_cut_between_its_own_steps():
    film = lecture("xor")
    beat = beat_named(film, "training.run-on")
    for seconds in np.linspace(0, beat.moving, 40):
        state = beat.state(seconds)
        assert state.weights == run("xor").state(state.place.step).weights
    end = beat_named(film, "training.end")
    assert end.start.place.step == said(end, "epochs.stopped")["steps"]
    assert ("epochs.all_sums_zero" in [phrase.key for phrase in end.said]) == (not any(end.end.weights))


def test_the_camera_closes_in_on_a_crowds_point_that_is_being_fixed():
    name = "scaled"
    beats = [beat for beat in lecture(name).timeline.beats if beat.name.startswith("training.mistake")]
    assert beats
    for beat in beats:
        spot = lecture(name).stage.spot_of(beat.end.focus)
        assert beat.end.camera.scale[0] > 1.4 * beat.start.camera.scale[0]
        assert beat.end.camera.frame.depth_of(beat.end.camera.at(spot)) > 100


@pytest.mark.parametrize("name", ["and", "xor", "logistic"])
def test_the_title_lists_the_chapters_that_follow(name):
    film = deck_of(run(name))
    title, *rest = film.timeline.beats
    chapters = dict.fromkeys(film.stage.words(f"chapter.{beat.chapter}") for beat in rest)
    assert [shape.text for shape in with_role(drawn(film, title), "chapter")] == list(chapters)
    names = with_role(drawn(film, beat_named(film, "recap.name")), "dial name")
    assert [shape.text for shape in names] == ["w₁", "w₂", "b"]


def test_slides_are_headed_by_their_chapters(tmp_path):
    paths = [tmp_path / "a.pdf", tmp_path / "a.pptx"]
    render(run("one update"), paths, scene="lecture", size=(214, 120), layout="wide", fps=2)
    deck = deck_of(run("one update"))
    headings = [deck.stage.words(f"chapter.{beat.chapter}") for beat in deck.timeline.beats if not beat.quick]
    pages = [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(paths[0])]
    assert pages[0].startswith("Rosenblatt") and len(pages) == len(headings)
    assert all(page.startswith(heading) for page, heading in zip(pages[1:], headings[1:], strict=True))
    for slide, heading in list(zip(Presentation(paths[1]).slides, headings, strict=True))[1:]:
        title, clip = slide.shapes
        assert title.text == heading and title.top + title.height <= clip.top


def test_the_summary_has_a_line_in_sight_where_the_runs_best_is_not():
    film = film_of(train([(1, 0), (0, 0), (0, 1), (1, 1)], [1, -1, 1, -1], textbook=True), scene="lecture")
    beat = beat_named(film, "recap.limit")
    marks = [shape for shape in drawn(film, beat) if shape.role.startswith("mark ")]
    assert with_role(drawn(film, beat), "line") and len(marks) == said(beat, "lecture.by_hand")["q"] == 1


def test_large_weights_are_explained():
    trace = train([(3, 1), (3.2, 1), (3, 2), (3.3, 2)], [-1, 1, -1, 1], textbook=True, scale="none", max_steps=20_000)
    values = said(beat_named(film_of(trace, scene="lecture"), "training.large"), "epochs.large")
    assert values["updates"] == len(trace.updates) and max(map(abs, trace.result.weights)) >= 20
    assert "training.large" not in [beat.name for beat in lecture("and").timeline.beats]


def test_the_question_says_how_a_point_on_the_line_counts():
    keys = [beat_named(lecture(name), "line.how-many").said[-1].key for name in ("and", "scaled")]
    assert keys == ["line.ask_on_line", "line.ask"]


def test_each_dial_stops_on_its_own_change():
    film = lecture("and")
    for index in range(3):
        beat = beat_named(film, f"line.dial-{index + 1}")
        changed = np.not_equal(beat.end.weights, beat.start.weights)
        assert changed.nonzero()[0].tolist() == [index]


def test_a_standardised_weight_can_be_read_off_the_axis():
    film = lecture("scaled")
    beat = beat_named(film, "vector.arrow")
    picture = drawn(film, beat)
    ticks = [shape for shape in with_role(picture, "tick") if shape.bounds().top > beat.end.camera.frame.bottom]
    scale = np.polyfit([tick.bounds().centre[0] for tick in ticks], [number(tick.text) for tick in ticks], 1)
    read = np.polyval(scale, [end[0] for end in arrow(picture, "w")])
    zoom = next((values["zoom"] for key, values, _ in beat.said if key == "vector.zoom"), 1)
    assert read == pytest.approx([0, float(zoom * beat.end.weights[0])], abs=0.02)
    assert not with_role(drawn(film, beat_named(film, "training.start")), "marks")


def test_a_long_bound_is_rounded_up():
    film = film_of(train([(1000, 0), (1001, 0)], [-1, 1], textbook=True, scale="none"), scene="margin")
    # The line is 2x − 2001 = 0, and each point's sum under it is ±1.
    exact = (1001**2 + 1) * (2**2 + 2001**2)
    assert exact <= said(beat_named(film, "bound.limit"), "bound.limit")["limit"] < exact * 1.01


def test_the_bias_slides_the_line_and_leaves_the_arrow():
    film = lecture("and")
    before, after = (drawn(film, beat_named(film, name)) for name in ("vector.rule", "vector.bias"))
    origin, tip = arrow(before, "w")
    assert np.allclose(arrow(after, "w"), (origin, tip))
    # On step 8 the weights become (2, 1), and the bias goes from −2 to −1.
    places = [(ends(one(picture, "line")) - origin) @ (tip - origin) for picture in (before, after)]
    assert np.allclose(np.divide(places, (tip - origin) @ (tip - origin)), [[2 / 5, 2 / 5], [1 / 5, 1 / 5]])
    assert "".join(shape.text for shape in with_role(after, "rule")) == "w ← w + ηyx"
    assert one(after, "bias rule").text == "b ← b + ηy"


@SOME
@given(separable())
def test_the_table_matches_the_board(data):
    trace = trained(*data)
    film, rows, count = film_of(trace, scene="lecture"), board(*data, len(trace.steps)), len(data[0])
    checked = 0
    for beat in (beat for beat in film.timeline.beats if beat.chapter == "training"):
        picture, step = drawn(film, beat), beat.step
        mistakes = [k for k in range(1, step + 1) if rows[k][1] * rows[k][2] <= 0]
        if with_role(picture, "sum"):
            point, label, total, weights = rows[step]
            cells = [number(one(picture, role).text) for role in ("step", "x0", "x1", "label", "sum")]
            assert cells == pytest.approx([step, *point, label, total])
            assert [number(one(picture, f"old w{i}").text) for i in range(3)] == pytest.approx(rows[step - 1][3])
            new = [number(shape.text) for i in range(3) for shape in with_role(picture, f"w{i}")]
            assert new == pytest.approx([] if beat.end.place.phase == "sampled" else list(weights))
            assert bool(with_role(picture, "wrong")) == (step in mistakes) != bool(with_role(picture, "right"))
            checked += 1
        for crosses in with_role(picture, "updates"):
            assert len(crosses.form.centres) == len(mistakes) - (beat.end.place.phase == "sampled")
        for key, values, _ in beat.said:
            if key == "epochs.epoch":
                assert step % count == 0 and values["updates"] == sum(k > step - count for k in mistakes)
            elif key == "epochs.landed":
                assert values["updates"] == len(mistakes)
            elif key in ("epochs.quiet", "epochs.right"):
                assert all(k <= step - values["steps"] for k in mistakes)
            elif key == "epochs.rises":
                counts = [sum(y * (row[3] @ (*x, 1)) <= 0 for x, y in zip(*data[:2], strict=True)) for row in rows]
                assert (np.diff(counts[beat.start.place.step : step + 1]) > 0).any()
            elif key == "epochs.back_to_zero":
                assert not any(rows[step][3])
            elif key == "epochs.another":
                assert values["step"] == step == mistakes[-1] != mistakes[0]
            elif key == "epochs.at_origin":
                assert rows[step][0] == (0, 0) and rows[step][3][2] == values["value"]
            elif key == "epochs.mended":
                assert step == mistakes[-1] == len(trace.steps)
            elif key == "epochs.all_zero":
                assert rows[step][2] == 0
            elif key == "epochs.only_bias":
                assert [*np.sign(rows[step][3])] == [0, 0, number(values["sign"])]
            elif key == "epochs.sum":
                terms = values["terms"].replace("−", "-").replace("×", "*")
                assert eval(terms) == pytest.approx(float(rows[step][2])) == float(values["total"])
    assert checked >= 2


@pytest.mark.parametrize("name", RUNS)
def test_every_stop_shows_the_step_and_the_count_that_it_names(name):
    trace, film = run(name), lecture(name)
    inputs = np.array([[*map(Fraction, trace.as_input(point)), 1] for point in trace.dataset.points])
    labels = np.array(trace.dataset.labels)
    for beat in own_beats(film):
        if place := beat.end.place:
            states = {"sampled": trace.state(max(0, place.step - 1)), "updated": trace.after_update(place.step)}
            assert beat.end.weights == states.get(place.phase, trace.state(place.step)).weights, beat.name
        sums = inputs @ [Fraction(weight) for weight in beat.end.weights]
        wrong = labels * sums <= 0 if trace.zero == "mistake" else (sums >= 0) != (labels > 0)
        for phrase in beat.said:
            if "q" in phrase.values and not phrase.key.startswith("ending.better") and trace.zero != "observed":
                assert phrase.values["q"] == wrong.sum(), phrase.text
            if phrase.key in MISTAKES:
                is_made_up = not place and said(beat_named(film, "vector.opening"), "vector.example")
                assert (is_made_up or place.phase == "sampled") and labels[beat.end.focus] * sums[beat.end.focus] <= 0
            if phrase.key in ("epochs.landed", "epochs.clean", "descent.fall", "margin.ask"):
                assert not wrong.any(), phrase.text
            if phrase.key == "descent.loss":
                margins = (labels * sums).astype(float)
                each = np.logaddexp(0, -margins) if name == "logistic" else (margins - 1) ** 2
                assert number(re.sub("×10.*", "", phrase.values["value"])) == pytest.approx(
                    each.mean() / (10 ** np.floor(np.log10(each.mean())) if "×" in phrase.text else 1), rel=0.006
                )
    recap = beat_named(film, "recap.name")
    if recap.end.weights != trace.state(trace.result.step).weights:
        assert said(beat_named(film, "recap.limit"), "lecture.by_hand" + "_no_bias" * (not trace.has_bias))


@SOME
@given(separable())
def test_the_band_is_empty_and_as_wide_as_is_said(data):
    points, labels, _ = data
    trace = trained(*data)
    film, best = film_of(trace, scene="margin"), widest_half_width(points, labels)
    a, b, c = map(float, trace.result.weights)
    own = min(abs(a * x + b * y + c) for x, y in points) / hypot(a, b)
    assert number(one(drawn(film, beat_named(film, "margin.own")), "gauge number").text) == pytest.approx(
        own, rel=0.006
    )
    widest = beat_named(film, "margin.widest")
    assert number(widest.said[0].values["width"]) == pytest.approx(2 * best, rel=0.006)
    assert number(widest.said[0].values["half"]) == pytest.approx(best, rel=0.006)
    assert (widest.said[0].key == "margin.same") == (own == pytest.approx(best))
    assert number(with_role(drawn(film, widest), "gauge number")[-1].text) == pytest.approx(best, rel=0.006)
    for share in (0.3, 0.5, 1):
        picture = drawn(film, widest, share)
        centres = np.array([one(picture, f"point {index}").place[4:] for index in range(len(points))])
        start, end = ends(one(picture, "band middle"))
        normal = unit(end - start)[::-1] * (1, -1)
        half = abs((ends(one(picture, "band edge"))[0] - start) @ normal)
        gaps = ((centres - start) @ normal) * labels
        assert np.abs(gaps).min() == pytest.approx(half) and len(set(np.sign(gaps))) == 1
    assert [np.abs(gaps)[np.equal(labels, label)].min() for label in (1, -1)] == pytest.approx([half, half])
    for ghost in with_role(drawn(film, beat_named(film, "margin.ask")), "ghost"):
        start, end = ends(ghost)
        assert len(set(np.sign((centres - start) @ ((end - start)[::-1] * (1, -1))) * labels)) == 1


@SOME
@given(separable())
def test_the_run_lies_between_two_bounds_that_cross_at_the_limit(data):
    points, labels, rate = data
    trace = trained(*data)
    film = film_of(trace, scene="margin")
    updates = [row[3].astype(float) for row in board(*data, len(trace.steps))[1:] if row[1] * row[2] <= 0]
    assume(len(updates) <= 100)
    radius = max(hypot(*point, 1) for point in points)
    gamma, stated_radius = (constant(film, name) for name in ("gamma", "radius"))
    assert stated_radius == pytest.approx(radius, rel=0.006)
    direction = np.array(widest_band(trace.dataset).weights, float)
    text, length = one(drawn(film, beat_named(film, "bound.unit")), "unit value").text.split(" / ")
    stated = [number(part) / number(length) for part in text.strip("=≈ ()").split(", ")]
    assert stated == pytest.approx(direction / hypot(*direction), rel=0.012)
    gains = np.column_stack([points, np.ones(len(points))]) @ direction * labels / hypot(*direction)
    assert min(gains) == pytest.approx(gamma, rel=0.006)
    picture = drawn(film, beat_named(film, "bound.gain"))
    start, least = ends(one(picture, "least gains"))[:, 0]
    tips = [head.curves()[0, 0] - start for head in with_role(picture, "push")[1::2]]
    shares = np.divide(tips, least - start)
    assert min(shares) == pytest.approx(1) and all(np.isclose(gains / min(gains), share).any() for share in shares)
    assert len(with_role(picture, "source")) == len(tips) and (len(points) > 4 or len(tips) == len(points))
    for shape in drawn(film, beat_named(film, "bound.positive")):
        if shape.role.startswith("at point"):
            assert number(shape.text) == pytest.approx(gains[int(shape.role.split()[-1])], rel=0.006)
    is_under = len(beat_named(film_of(trace, scene="margin", pace=Pace(deck=True)), "bound.gamma").said) == 2
    assert is_under == (min(gains) < widest_half_width(points, labels) * (1 - 1e-9))
    name = next(shape for shape in drawn(film, beat_named(film, "bound.radius")) if shape.role.startswith("at point"))
    assert hypot(*map(number, name.text.strip("x=≈ ()").split(", "))) == pytest.approx(radius)
    picture = drawn(film, beat_named(film, "bound.floor"))
    shadow, stacked = (np.ptp(ends(one(picture, role))[:, 0]) for role in ("reach", "least gains"))
    assert shadow / stacked == pytest.approx(
        updates[-1] @ direction / hypot(*direction) / (len(updates) * rate * min(gains))
    )
    picture = drawn(film, beat_named(film, "bound.trapped"))
    origin, far = ends(one(picture, "floor bound"))
    reach, length = ((one(picture, f"{name} dots").form.centres - origin) * (1, -1) for name in ("reach", "length"))
    across, up = length[0, 0], length[0, 1] / hypot(*updates[0])
    assert np.allclose(length / (across, up), [(k, hypot(*weights)) for k, weights in enumerate(updates, 1)])
    slope = (origin[1] - far[1]) / up / ((far[0] - origin[0]) / across)
    assert slope == pytest.approx(rate * gamma, rel=0.006)
    x, y = (ends(one(picture, "ceiling bound"))[1] - origin) / (across, -up)
    assert y == pytest.approx(rate * radius * sqrt(x))
    for k, (low, high) in enumerate(zip(reach[:, 1] / up, length[:, 1] / up, strict=True), 1):
        assert k * slope - 1e-9 <= low <= high + 1e-9 <= rate * radius * sqrt(k) + 2e-9
    last = beat_named(film, "bound.limit")
    values = said(last, "bound.limit")
    assert values["updates"] == len(updates) <= values["limit"] == number(one(drawn(film, last), "limit").text)
    assert values["limit"] == int((rate * radius / slope) ** 2 * (1 + 1e-9))


def test_a_push_never_leans_outward_and_the_worst_ones_make_a_square_root():
    film = lecture("and")
    for share in (0.2, 0.4, 1):
        picture = drawn(film, beat_named(film, "bound.worst"), share)
        old, push = (np.subtract(*arrow(picture, role)) for role in ("old", "push"))
        assert unit(old) @ unit(push) < 1e-9
    assert unit(old) @ unit(push) == pytest.approx(0)
    picture = drawn(film, beat_named(film, "bound.ceiling"))
    origin, _ = arrow(picture, "w")
    lengths = np.array([hypot(*(head.curves()[0] - origin)) for head in with_role(picture, "link")[1::2]])
    assert (lengths / lengths[0]) ** 2 == pytest.approx(range(1, 8))


def test_the_arrow_keeps_its_length_while_its_shadow_grows():
    film, lengths = lecture("and"), []
    for share in (0.55, 0.7, 1):
        picture = drawn(film, beat_named(film, "bound.shadow"), share)
        tail, tip = arrow(picture, "w")
        lengths.append(hypot(*(tip - tail)))
        assert np.ptp(ends(one(picture, "reach"))[:, 0]) == pytest.approx(tip[0] - tail[0])
    assert lengths == pytest.approx([lengths[0]] * 3)


def test_a_scaled_run_measures_its_margin_on_the_standardised_inputs():
    trace, film = run("scaled"), lecture("scaled")
    best = widest_half_width([trace.as_input(point) for point in trace.dataset.points], trace.dataset.labels)
    widest = beat_named(film, "margin.widest")
    assert number(widest.said[0].values["width"]) == pytest.approx(2 * best, rel=0.006)
    picture = drawn(film, widest)
    gauge, middle = with_role(picture, "gauge")[-1], one(picture, "band middle")
    assert unit(np.subtract(*ends(gauge))) @ unit(np.subtract(*ends(middle))) == pytest.approx(0, abs=1e-6)


def test_weights_between_two_steps_have_their_own_count_but_never_enter_the_table():
    film = lecture("and", layout="square")
    sweep = beat_named(film, "training.sweep")
    for share in np.linspace(0.2, 0.99, 60):
        picture, weights = drawn(film, sweep, share), sweep.state(share * sweep.moving).weights
        sums = np.array([(0, 0, -1), (0, -1, -1), (-1, 0, -1), (1, 1, 1)]) @ weights
        assert {shape.role for shape in picture if shape.role.startswith("mark ")} == {
            f"mark {index}" for index in np.flatnonzero(sums <= 0)
        }
        assert [int(shape.text) for shape in with_role(picture, "q")] == [(sums <= 0).sum()] * int(min(sums) <= 0)
        assert bool(with_role(picture, "passing line")) == (min(sums) > 0)
        picture = drawn(film, beat_named(film, "training.update-4"), share)
        assert {shape.text for shape in with_role(picture, "w0")} <= {"1"}


def test_two_lines_fence_what_one_cannot():
    film = lecture("and")
    assert all(with_role(drawn(film, beat_named(film, "next.fail"), k / 20), "wrong") for k in range(21))
    picture = drawn(film, beat_named(film, "next.third"))
    for label in (1, -1):
        for point in with_role(picture, f"crosswise {label}"):
            heights = [
                np.polyval(np.polyfit(*ends(line).T, 1), point.place[4]) - point.place[5]
                for line in with_role(picture, "fence")
            ]
            assert len(heights) == 2 and (np.prod(heights) < 0) == (label > 0)
    assert len(with_role(picture, "activation")) == 3
    assert " ".join(shape.text for shape in with_role(picture, "feeder test")) == "x₁ + x₂ > 0.5 x₁ + x₂ < 1.5"
    zero, one_one = (point.place[4:] for point in with_role(picture, "crosswise -1"))
    sums = [((ends(line) - zero) / np.subtract(one_one, zero)).sum(axis=1) for line in with_role(picture, "fence")]
    assert np.allclose(sums, [[1.5, 1.5], [0.5, 0.5]])


@pytest.mark.parametrize("name", ["and", "xor", "no bias"])
def test_the_last_dials_give_the_last_pictures(name):
    film = lecture(name)

    def needles(picture):
        ways = [np.subtract(*ends(one(picture, f"dial {index}"))[::-1]) for index in range(3)]
        return np.array([np.arctan2(x, -y) for x, y in ways])

    for share in (0.5, 0.7, 1):
        picture = drawn(film, beat_named(film, "next.limit" if name == "xor" else "next.fail"), share)
        along_line = unit(np.subtract(*ends(one(picture, "fence")))) * (1, -1)
        assert needles(picture)[:2] @ along_line == pytest.approx(0, abs=1e-6)
    picture = drawn(film, beat_named(film, "next.third"))
    weights = np.array([number(one(picture, f"strip weight {index}").text) for index in range(3)])
    assert needles(picture) / needles(picture)[0] == pytest.approx(weights / weights[0])
    for no in (-1, 0):
        assert [weights @ (*answers, 1) > 0 for answers in ((1, 1), (1, no), (no, 1))] == [True, False, False]


def test_the_proofs_last_page_stands_alone():
    deck = deck_of(run("and"))
    picture = drawn(deck, beat_named(deck, "bound.proof"))
    values = [one(picture, f"{name} value").text for name in ("unit", "gamma", "radius")]
    assert values == ["≈ (2, 2, −3) / 4.12", "≈ 0.243", "≈ 1.73"]
    lines = [one(picture, name).text for name in ("floor", "ceiling", "limit")]
    assert lines == ["w dot u >= k η γ", "abs(w) <= η R sqrt(k)", "k <= (R slash γ)^2"]
    assert all(with_role(picture, f"{name} reason") for name in ("joined", "unit", "floor", "ceiling", "squeeze"))
    assert one(picture, "limit value").text == "= 51"


@SOME
@given(separable())
def test_each_update_keeps_the_proofs_two_steps(data):
    trace, rate = trained(*data), data[2]
    film, rows = film_of(trace, scene="margin"), board(*data, len(trace.steps))
    gamma, radius = constant(film, "gamma"), constant(film, "radius")
    direction = np.array(widest_band(trace.dataset).weights, float)
    for step in trace.updates:
        old, new = (rows[k][3].astype(float) for k in (step - 1, step))
        assert (new - old) @ direction / hypot(*direction) >= 0.994 * rate * gamma
        assert new @ new <= old @ old + (1.006 * rate * radius) ** 2


@pytest.mark.parametrize("name", ["and", "insects", "xor"])
def test_it_seldom_stands_still(name):
    beats = own_beats(lecture(name))
    assert sum(beat.moving for beat in beats) > 0.65 * sum(beat.seconds for beat in beats)


@pytest.mark.parametrize(("name", "limit", "updates"), [("and", 51, 18), ("insects", 5422, 9)])
def test_the_known_bounds(name, limit, updates):
    values = said(beat_named(lecture(name), "bound.limit"), "bound.limit")
    assert (values["limit"], values["updates"]) == (limit, updates)


@pytest.mark.parametrize(
    ("name", "there", "missing"),
    [
        ("and", ["vector.bias", "bound.limit"], []),
        ("xor", ["vector.rule", "lift.cycle"], ["margin.ask", "training.sweep"]),
        ("no bias", ["bound.limit"], ["vector.bias"]),
        ("needs a bias", ["vector.rule"], ["margin.ask"]),
        ("article", ["margin.widest"], ["vector.rule", "bound.limit"]),
        ("random order", ["vector.rule", "margin.widest"], ["training.epoch", "bound.limit"]),
        ("recorded", ["training.mistake-1"], ["vector.rule", "bound.limit"]),
        ("logistic", ["training.ask"], ["vector.rule", "margin.ask"]),
    ],
)
def test_a_chapter_is_left_out_where_it_would_be_false(name, there, missing):
    names = [beat.name for beat in lecture(name).timeline.beats]
    assert len(names) == len(set(names))
    assert {"training.start", "next.ask", *there} <= set(names) and not set(missing) & set(names)


@pytest.mark.parametrize(("name", "scene", "why"), [("xor", "margin", "no line"), ("article", "vector", "Rosenblatt")])
def test_a_false_scene_is_refused_with_the_reason(name, scene, why):
    with pytest.raises(InputError, match=why):
        film_of(run(name), scene=scene)


@pytest.mark.parametrize("name", ["and", "one update", "insects"])
def test_it_speaks_as_a_lecturer(name):
    beats = own_beats(lecture(name))
    speech = " ".join(beat.caption for beat in beats)
    assert all(word in speech for word in ("perceptron", "epoch", "margin")) and speech.endswith("?")
    assert max(Counter(phrase.text for beat in beats for phrase in beat.said).values()) < 3
    assert sum(beat.think > 0 for beat in beats) >= 5


@pytest.mark.parametrize("notation", ["article", "textbook"])
@pytest.mark.parametrize("weights", [["w1", "w2", "b"], ["w", "v", "k"], ["R", "α", "γ"], ["x", "p", "t"]])
def test_no_letter_means_two_things(notation, weights, tmp_path):
    (script := tmp_path / "script.toml").write_text(f"weights = {weights}", "utf-8")
    facts = film_of(run("and"), scene="vector", notation=notation, script=script).stage.facts
    symbols = facts.words.symbols
    letters = [*vars(letters_for(facts)).values(), *facts.words.weights, *facts.variables, symbols.k, symbols.b]
    assert len(letters) == len(set(letters))


def faults(film, beat):
    """Words that leave the page, are cut or overlap, and a picture with too many numbers."""
    room = film.stage.layout.page._replace(bottom=film.stage.layout.lowest_words + 12)
    texts = [shape for shape in drawn(film, beat) if shape.role in CELLS or shape.text.strip()]
    yield from (f"no room: {shape.role}" for shape in texts if not shape.text or "…" in shape.text)
    boxes = [(shape, shape.bounds()) for shape in texts if shape.text]
    yield from (f"outside: {shape.text}" for shape, box in boxes if min(map(room.depth_of, (box[:2], box[2:]))) < 0)
    boxes = [(shape, box) for shape, box in boxes if shape.role not in ("caption", "symbol")]
    for (first, a), (second, b) in combinations(boxes, 2):
        if min(a.right, b.right) > max(a.left, b.left) + 1 and min(a.bottom, b.bottom) > max(a.top, b.top) + 1:
            yield f"overlap: {first.text} / {second.text}"
    counted = " ".join(shape.text for shape, _ in boxes if shape.role not in ("tick", "key", "axis"))
    # In a formula's source, a square and an index are written with digits.
    counted = re.sub(r"\^2|_\(\d\)", "", counted)
    if len(re.findall(r"[0-9][0-9.,\xa0]*", counted)) > 12:
        yield f"too many numbers: {counted}"


@pytest.mark.parametrize("name", ["and", "insects", "scaled", "article", "logistic"])
@pytest.mark.parametrize("layout", SIZES)
def test_every_stop_is_legible_and_the_timing_is_that_of_any_layout(name, layout):
    film = lecture(name, layout=layout, lang="ru")
    assert [(beat.name, fault) for beat in own_beats(film) for fault in faults(film, beat)] == []
    wide = lecture(name, layout="wide", lang="ru")
    timing = [{beat.name: beat.seconds for beat in own_beats(each)} for each in (film, wide)]
    assert timing[0] == pytest.approx(timing[1])


def test_a_gradient_run_has_the_loss_in_place_of_the_perceptrons_chapters():
    chapters = {beat.chapter for beat in film_of(run("logistic"), scene="lecture").timeline.beats}
    assert chapters == {"lecture", "data", "neuron", "line", "loss", "recap", "next"}


def test_a_short_lecture_drops_chapters_and_keeps_its_captions():
    film = lecture("and", duration=120)
    chapters = {beat.chapter for beat in film.timeline.beats}
    assert {"vector", "training", "recap"} <= chapters and "data" not in chapters
    assert all(beat.caption for beat in own_beats(film))

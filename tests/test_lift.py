"""The lift scene, read back from its pictures and captions."""

import re
from decimal import Decimal
from fractions import Fraction
from functools import cache
from itertools import product
from random import Random

import numpy as np
import pytest
from films import beat_named, drawn, film_of, holds, with_role
from hypothesis import given
from hypothesis import strategies as st
from legibility import faults
from reading import moments, numbers_in, unescaped
from scipy.optimize import linprog

import perceptron
from perceptron.drawing.markup import as_read
from perceptron.messages import InputError
from perceptron.stage.parts.lifting import Lifting, curve
from perceptron.storyboards.lift_formulas import factored

BOARD_XOR = [(0, 0), (0, 1), (1, 0), (1, 1)], [-1, 1, 1, -1]
TWINS = [(0, 0), (0, 0), (1, 2), (3, 1)], [-1, 1, 1, -1]
ROW = [(x, x % 3) for x in range(12)], [1, -1] * 6


def around_a_conic(seed):
    """Points on the two sides of a random circle or hyperbola."""
    rng, rows = Random(seed), {}
    shift, size = rng.choice([0, 0, 40, -300]), rng.choice([1, 1, 7])
    while len(rows) < 24:
        x, y = round(rng.uniform(-4, 4), 1), round(rng.uniform(-4, 4), 1)
        value = (x - 1) * (y + 0.5) - 1 if seed % 2 else (x - 0.5) ** 2 + (y + 1) ** 2 - 7
        if abs(value) > 1:
            rows[round(x * size + shift, 1), round(y * size, 1)] = 1 if value * (seed % 3 - 0.5) > 0 else -1
    return list(rows), list(rows.values())


DATA = {"xor": ("xor",), "circles": ("circles",), "board": BOARD_XOR, "twins": TWINS, "row": ROW}
DATA |= {f"random {seed}": around_a_conic(seed) for seed in range(6)}
DATA["cross"] = [(0, 0), (0, 2), (2, 0), (2, 2)], BOARD_XOR[1]
LIFTED = [name for name in DATA if name not in ("twins", "row")]


@cache
def film(name):
    return film_of(perceptron.train(*DATA[name], textbook=True, scale="none", max_steps=120), scene="lift")


def centre(shape):
    return np.array(shape.place[4:])


def points_of(picture, count):
    return np.array([centre(with_role(picture, f"point {index}")[0]) for index in range(count)])


def value_of(maths, **inputs):
    """Typst's maths as the exact number that it stands for."""
    code = re.sub(r"x_\((\d)\)", r"x\1", maths).replace("\\u{2e}", ".")
    code = re.sub(r'"([\d.]+)" *(?=[x(a])', r'"\1" * ', code.replace(" dot ", " * ").replace("tr: ", ""))
    return eval(re.sub(r'("[\d.]+")', r"F(\1)", code), {"F": Fraction, "attach": pow, **inputs})


@pytest.mark.parametrize("name", LIFTED)
def test_the_formulas_on_screen_get_every_point_right_and_give_its_height(name):
    shown = film(name)
    data, beat = shown.stage.trace.dataset, beat_named(shown, "lift.neuron")
    definition, sheet = (shape.text.split(" = ") for shape in with_role(drawn(shown, beat), "formula"))
    unfolded = with_role(drawn(shown, beat_named(shown, "lift.curve")), "formula")[1].text.split(" = ")[0]
    heights = []
    for point, label in zip(data.points, data.labels, strict=True):
        inputs = {"x1": Fraction(point[0]), "x2": Fraction(point[1])}
        heights.append(value_of(definition[1], **inputs))
        assert label * value_of(sheet[0], x3=heights[-1], **inputs) > 0
        assert value_of(unfolded, x3=heights[-1], **inputs) == value_of(sheet[0], x3=heights[-1], **inputs)
    part = beat.end.part(Lifting)
    raised = part.lifted.surface.at(shown.stage.facts.view.spots)
    assert np.corrcoef(raised, np.array(heights, float))[0, 1] == pytest.approx(1)
    example = beat_named(shown, "lift.third")
    note = with_role(drawn(shown, example), f"height {example.end.focus}")[0].text
    assert float(note.split()[-1].replace("−", "-")) == pytest.approx(heights[example.end.focus], rel=0.006)


@pytest.mark.parametrize("name", LIFTED)
def test_seen_edge_on_the_sheet_has_the_named_class_above_it(name):
    shown = film(name)
    beat, facts = beat_named(shown, "lift.sheet"), shown.stage.facts
    picture = drawn(shown, beat)
    x, y = np.array(with_role(picture, "cutting sheet")[0].form.runs[0]).T
    sheet = np.polynomial.Polynomial.fit(x, y, 1)
    assert np.abs(sheet(x) - y).max() < 0.5
    across, down = points_of(picture, facts.count).T
    named = [label == {"lift.dots_above": 1, "lift.triangles_above": -1}[beat.said[0].key] for label in facts.labels]
    assert (down < sheet(across)).tolist() == named
    for place, label in zip(points_of(picture, facts.count), facts.labels, strict=True):
        assert holds(with_role(picture, f"half {label}")[0], place)


@pytest.mark.parametrize("name", ["xor", "board"])
def test_until_the_neuron_comes_the_lift_is_large_and_in_the_middle(name):
    shown = film(name)
    page = shown.stage.layout.page
    for shot in ("third", "flat", "sheet"):
        camera = beat_named(shown, f"lift.{shot}").end.camera
        across = camera.many(np.array(camera.window))[:, 0]
        assert np.ptp(across) > 0.55 * page.width
        assert (across.min() + across.max()) / 2 == pytest.approx(page.centre[0], abs=0.05 * page.width)


@pytest.mark.parametrize("name", LIFTED)
def test_the_third_input_s_formula_is_clear_of_the_surface(name):
    shown = film(name)
    for shot in ("lift.rise", "lift.flat"):
        picture = drawn(shown, beat_named(shown, shot))
        box = with_role(picture, "formula")[0].bounds()
        assert all(box.depth_of(place) < 0 for place in with_role(picture, "surface")[0].curves()[::4].tolist())


@pytest.mark.parametrize("name", LIFTED)
def test_each_tie_ends_on_the_sheet(name):
    shown = film(name)
    picture = drawn(shown, beat_named(shown, "lift.neuron"))
    tips = np.concatenate([shape.curves()[3::4] for shape in with_role(picture, "ties")])
    assert all(holds(with_role(picture, "cutting sheet")[0], tip) for tip in tips)


@pytest.mark.parametrize("name", LIFTED)
@pytest.mark.parametrize("share", [0.4, 1])
def test_back_on_the_floor_each_point_stands_on_its_own_colour(name, share):
    shown = film(name)
    picture, facts = drawn(shown, beat_named(shown, "lift.curve"), share), shown.stage.facts
    sides = [shape for shape in picture if shape.role.endswith(" side")]
    for place, label in zip(points_of(picture, facts.count), facts.labels, strict=True):
        top = [side for side in sides if holds(side, place)][-1]
        assert top.role == ("positive side" if label > 0 else "negative side")


@pytest.mark.parametrize(
    ("name", "key"), [("cross", "two_lines"), ("xor", "hyperbola"), ("board", "hyperbola"), ("circles", "circle")]
)
def test_the_curve_is_what_the_caption_calls_it(name, key):
    shown = film(name)
    assert beat_named(shown, "lift.curve").said[0].key == f"lift.{key}"
    picture = drawn(shown, beat_named(shown, "lift.curve"))
    curve = with_role(picture, "curve")[0].curves()[::4]
    x, y = (curve - points_of(picture, shown.stage.facts.count).mean(axis=0)).T
    if key == "circle":
        terms = np.column_stack([x, y, np.ones(len(x))])
        assert terms @ np.linalg.lstsq(terms, x * x + y * y)[0] == pytest.approx(x * x + y * y, rel=0.01)
    else:
        assert np.ptp(x * y) < 60
        assert (abs(np.mean(x * y)) < 60) == (key == "two_lines")


@pytest.mark.parametrize("name", DATA)
def test_the_ringed_spot_is_in_both_hulls(name):
    shown = film(name)
    picture, facts = drawn(shown, beat_named(shown, "lift.meet")), shown.stage.facts
    spot, places = centre(with_role(picture, "shared")[0]), points_of(picture, facts.count)
    for label in (-1, 1):
        own = (places[facts.labels == label] - spot).T
        near = {"A_ub": np.vstack([own, -own]), "b_ub": [0.5] * 4}
        assert linprog(np.zeros(own.shape[1]), A_eq=np.ones((1, own.shape[1])), b_eq=[1], **near).success


@pytest.mark.parametrize("name", ["xor", "board"])
def test_the_loop_has_the_weights_that_a_plain_perceptron_goes_round(name):
    shown = film(name)
    beat, data = beat_named(shown, "lift.cycle"), shown.stage.trace.dataset
    weights, seen = np.zeros(3), []
    for point, label in [*zip(data.points, data.labels, strict=True)] * 9:
        inputs = np.array([*point, 1], float)
        if label * weights @ inputs <= 0:
            seen.append((weights := weights + label * inputs).tolist())
    picture = drawn(shown, beat)
    loop = [triple(shape.text).tolist() for shape in with_role(picture, "stop")]
    assert loop[0] == [float(weight) for weight in beat.end.weights] and len(loop) == beat.said[0].values["updates"]
    start = seen.index(loop[0])
    assert seen[start : start + 3 * len(loop)] == loop * 3
    named = {shape.text: index for index in range(4) for shape in with_role(picture, f"letter {index}")}
    pushes = [shape.text for shape in with_role(picture, "term")]
    for before, after, (sign, name) in zip(loop, [*loop[1:], loop[0]], pushes, strict=True):
        assert np.subtract(after, before).tolist() == [
            {"+": 1, "−": -1}[sign] * v for v in (*data.points[named[name]], 1)
        ]
    assert beat.end.focus == named[pushes[0][1]]


def row_of(picture, role):
    return " ".join(shape.text for shape in with_role(picture, role) if shape.opacity > 0.5)


def holds_for(text, weights):
    """An inequality as it is written, for these weights."""
    code = re.sub(r"(\d)(?=[wb])", r"\1*", text.replace("−", "-").replace("≥", ">=").replace("≤", "<="))
    return eval(code.replace("w₁", "w[0]").replace("w₂", "w[1]"), {"w": weights, "b": weights[2]})


@pytest.mark.parametrize("zero", ["mistake", "positive", "negative"])
@pytest.mark.parametrize("name", ["xor", "board"])
def test_each_demand_holds_just_when_its_point_is_right_and_the_totals_never_both_do(name, zero):
    trace = perceptron.train(*DATA[name], textbook=True, zero=zero, max_steps=12)
    shown = film_of(trace, scene="lift")
    picture = drawn(shown, beat_named(shown, "lift.clash"))
    demands = [row_of(picture, f"demand {index}") for index in range(4)]
    totals = [row_of(picture, f"total {order}") for order in range(2)]
    worked = beat_named(shown, "lift.demand")
    first = next(
        index for index in range(4) if with_role(picture, f"letter {index}")[0].text == worked.said[0].values["name"]
    )
    filled = [shape.text for shape in with_role(drawn(shown, worked), "term")][1:]
    assert filled == [str(abs(value)) for value in trace.dataset.points[first]]
    places = points_of(picture, 4)
    assert centre(with_role(picture, "shared")[0]) == pytest.approx(places.mean(axis=0))
    assert totals[0][:-4] == totals[1][:-4]
    for weights in product(map(Decimal, range(-2, 3)), repeat=3):
        right = np.array([holds_for(text, weights) for text in demands])
        assert (right != trace.judge.mistakes(weights)).all()
        at_spot = np.append(np.array(trace.dataset.points, float).mean(axis=0), 1) @ np.array(weights, float)
        assert holds_for(f"{totals[0][:-4]} == {2 * at_spot}", weights)
        doubled = row_of(picture, "doubled").replace("·", "*")
        assert holds_for(f"{doubled} == {2 * at_spot}", list(map(float, weights)))
        for text, label in zip(totals, (1, -1), strict=True):
            assert holds_for(text, weights) or not right[shown.stage.facts.labels == label].all()
        assert not all(holds_for(text, weights) for text in totals)


def triple(maths):
    text = unescaped(maths).replace("−", "-")
    return np.array(re.findall(r"-?[\d.]+", text), float) * (-1 if text.startswith("-") else 1)


@pytest.mark.parametrize("name", DATA)
def test_the_try_that_is_held_has_the_mistakes_that_are_said_and_each_loop_holds_its_class(name):
    shown = film(name)
    beat, facts = beat_named(shown, "lift.ask"), shown.stage.facts
    marks = [shape for shape in drawn(shown, beat) if shape.role.startswith("mark ")]
    assert 0 < len(marks) == beat.said[0].values["q"]
    assert len(marks) == 1 or name not in ("xor", "board")
    picture = drawn(shown, beat_named(shown, "lift.hulls"))
    for place, label in zip(points_of(picture, facts.count), facts.labels, strict=True):
        assert holds(with_role(picture, f"loop {label}")[0], place)


@pytest.mark.parametrize(("name", "key", "heights"), [("board", "stay", "0001"), ("xor", "others", "1111")])
def test_a_few_points_each_show_their_height(name, key, heights):
    shown = film(name)
    beat = beat_named(shown, "lift.others")
    notes = [with_role(drawn(shown, beat), f"height {index}")[0].text for index in range(4)]
    assert beat.said[0].key == f"lift.{key}" and "".join(note[-1] for note in notes) == heights
    assert ["−" in note for note in notes] == [x * y < 0 for x, y in shown.stage.trace.dataset.points]


@pytest.mark.parametrize("name", ["xor", "board", "circles", "cross", "random 1"])
def test_a_plain_perceptron_on_the_lifted_points_stops_where_and_when_the_film_says(name):
    shown = film(name)
    data, beat = shown.stage.trace.dataset, beat_named(shown, "lift.learned")
    definition = with_role(drawn(shown, beat), "formula")[0].text.split(" = ")[1]
    rows = []
    for point, label in zip(data.points, data.labels, strict=True):
        x1, x2 = map(Fraction, point)
        rows.append(label * np.array([x1, x2, value_of(definition, x1=x1, x2=x2), 1]))
    weights, updates = 0 * rows[0], 0
    while min(row @ weights for row in rows) <= 0:
        for row in rows:
            if row @ weights <= 0:
                weights, updates = weights + row, updates + 1
    picture = drawn(shown, beat)
    assert beat.said[0].values["updates"] == updates
    assert with_role(picture, "q")[0].text.endswith("Q = 0")
    assert dial_values(picture) == pytest.approx(list(map(float, weights)), rel=1e-3)


def dial_values(picture):
    return [float(with_role(picture, f"lifted weight {row}")[0].text.strip("≈").replace("−", "-")) for row in range(4)]


@pytest.mark.parametrize("layout", ["square", "tall"])
def test_a_small_neuron_shows_its_weights_too(layout):
    shown = film_of(film("board").stage.trace, scene="lift", layout=layout)
    assert dial_values(drawn(shown, beat_named(shown, "lift.learned"))) == [2, 2, -5, -1]


@given(st.tuples(*[st.integers(-9, 9).filter(bool)] * 2), st.tuples(*[st.integers(-9, 9)] * 2))
def test_the_two_factors_multiply_to_the_sum_itself(slopes, offsets):
    (p, r), (q, s) = slopes, offsets
    maths = factored(film("board").stage, tuple(map(Decimal, (p * s, q * r, p * r, q * s)))).split(" = ")[0]
    spots = [(Fraction(x, 11), Fraction(y, 13)) for x, y in product((1, 2, -3), repeat=2)]
    ratios = {value_of(as_read(maths, "formula"), x1=x, x2=y) / ((p * x + q) * (r * y + s)) for x, y in spots}
    assert ratios == {1}


def test_a_learned_cross_is_factored_and_lies_on_the_one_sheet():
    trace = perceptron.train([(1, 0), (0, 0), (0, 1), (1, 1)], [1, -1, 1, -1], textbook=True)
    shown = film_of(trace, scene="lift")
    whole, factors = (
        one.text.split(" = ")[0] for one in with_role(drawn(shown, beat_named(shown, "lift.factors")), "formula")[1:]
    )
    for x1, x2 in product(range(3), repeat=2):
        assert value_of(whole, x1=x1, x2=x2) == value_of(factors, x1=x1, x2=x2)
    picture = drawn(shown, beat_named(shown, "lift.factors"))
    middle = points_of(picture, 4).mean(axis=0)
    for index, name in enumerate(("x₁", "x₂")):
        assert with_role(picture, f"zero note {index}")[0].text == f"{name} = 0.5"
        assert with_role(picture, f"zero {index}")[0].curves()[:, index] == pytest.approx(middle[index])
    last = beat_named(shown, "lift.last")
    assert last.said[0].key == "lift.on_cut" and dial_values(drawn(shown, last, 0.1))[3] == 0
    assert trace.dataset.points[last.state(0.5).focus] == (0, 0)
    part = beat_named(shown, "lift.one-sheet").end.part(Lifting)
    spots = curve(part.lifted.total, shown.stage.home.window).reshape(-1, 2)
    assert part.lifted.surface.at(spots) == pytest.approx(
        spots @ part.lifted.sheet[:2] + part.lifted.sheet[2], abs=1e-4
    )
    assert shown.timeline.seconds <= 125 and not faults(shown)
    assert all(beat.name != "lift.factors" for beat in film("board").timeline.beats)


@pytest.mark.parametrize("name", ["xor", "board", "circles", "random 1"])
def test_while_it_learns_the_marked_points_are_those_on_the_wrong_colour(name):
    shown = film(name)
    beat, facts, checked = beat_named(shown, "lift.learn"), shown.stage.facts, 0
    run = [(0,) * 4, *(update.weights for update in facts.lifted_run)]
    inputs = np.column_stack([shown.stage.trace.dataset.points, facts.lift.heights, [1] * facts.count]).astype(float)
    for share in np.linspace(0.3, 1, 9).tolist():
        picture = drawn(shown, beat, share)
        sides = [shape for shape in picture if shape.role.endswith(" side")]
        marked = [bool(with_role(picture, f"mark {index}")) for index in range(facts.count)]
        assert all(shape.text == f"Q = {sum(marked)}" for shape in with_role(picture, "q"))
        count = int(with_role(picture, "updates")[0].text.split()[0])
        if with_role(picture, "q"):
            assert dial_values(picture) == pytest.approx(list(map(float, run[count])), rel=1e-3)
        # In mid-motion too, the printed weights give each point its mark, unless rounding could hide its side.
        terms = inputs * dial_values(picture)
        sums = terms.sum(axis=1) * facts.labels
        clear = abs(sums) > 0.01 * abs(terms).sum(axis=1) + 0.01
        assert clear.any() and (np.array(marked) == (sums <= 0))[clear].all()
        for place, label, is_marked in zip(points_of(picture, facts.count), facts.labels, marked, strict=True):
            around = place + np.array([(2, 0), (-2, 0), (0, 2), (0, -2)])
            tops = {[side for side in sides if holds(side, near)][-1].role for near in around}
            if len(tops) == 1:
                checked += 1
                assert is_marked == ((tops.pop() == "positive side") != (label > 0))
    assert checked > 4 * facts.count


def test_where_the_rule_would_take_too_long_the_film_does_not_say_that_it_stopped():
    points, labels = BOARD_XOR
    far = [(x + 300, y + 300) for x, y in points]
    shown = film_of(perceptron.train(far, labels, textbook=True, max_steps=12), scene="lift")
    assert shown.timeline.beats[-1].name == "lift.curve" and "by hand" not in shown.timeline.beats[-1].caption


@pytest.mark.parametrize("name", ["xor", "board", "circles", "random 0", "random 4"])
def test_it_shows_few_numbers_and_seldom_stands_still(name):
    shown = film(name)
    for _, _, picture in moments(shown, (0.5, 1)):
        # In a formula's source, the 1 of x₁ would pass for a number.
        assert len(numbers_in([shape._replace(text=re.sub(r"x_\(\d\)", "x", shape.text)) for shape in picture])) <= 12
    beats = shown.timeline.beats
    assert sum(beat.moving for beat in beats) > 0.65 * sum(beat.seconds for beat in beats)


@pytest.mark.parametrize(("name", "key"), [("twins", "lift.no_input"), ("row", "lift.none_found")])
def test_with_no_verified_lift_the_film_ends_on_the_run_s_line(name, key):
    shown = film(name)
    last = shown.timeline.beats[-1]
    assert not any(beat.end.find(Lifting) for beat in shown.timeline.beats)
    marks = [shape for shape in drawn(shown, last) if shape.role.startswith("mark ")]
    assert (last.said[0].key, last.said[1].values["q"]) == (key, len(marks))


def test_data_that_a_line_separates_is_not_lifted():
    with pytest.raises(InputError, match="a line separates"):
        film_of(perceptron.train("and"), scene="lift")


def test_a_textbook_run_that_cycles_on_a_few_points_keeps_the_board_s_numbers():
    points, labels = [(1, 0), (0, 0), (0, 1), (1, 1)], [1, -1, 1, -1]
    assert perceptron.train(points, labels, textbook=True).scaling is None
    assert perceptron.train(points, labels, textbook=True, scale="auto").scaling


@pytest.mark.parametrize(
    ("name", "layout", "lang"),
    [
        ("board", "wide", "ru"),
        ("xor", "tall", "en"),
        ("board", "tall", "ru"),
        ("board", "plane", "en"),
        ("circles", "square", "ru"),
        ("xor", "plane", "en"),
        ("twins", "tall", "ru"),
    ],
)
def test_every_word_can_be_read(name, layout, lang):
    assert not faults(film_of(film(name).stage.trace, scene="lift", layout=layout, lang=lang))

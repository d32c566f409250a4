"""The worksheet: a student who follows its printed rule gets its printed answers, and those are the run's own."""

import re
from fractions import Fraction
from functools import cache
from itertools import combinations
from random import Random

import numpy as np
import pypdfium2
import pytest
from films import film_of, holds, with_role

import perceptron
from perceptron.messages import InputError
from perceptron.trace.report import step_rows

A4 = 1600, 2263
AND = [(0, 0), (0, 1), (1, 0), (1, 1)], [-1, -1, -1, 1]


def sorted_file():
    rng, labels = Random(3), [-1] * 50 + [1] * 50
    return [
        (round(rng.gauss(3 + 1.5 * label, 0.3), 1), round(rng.gauss(2 + label, 0.2), 1)) for label in labels
    ], labels


def long_numbers():
    rng, labels = Random(1), [1, -1, -1] * 20
    return [(rng.gauss(60 + 5 * label, 15), rng.gauss(0, 1)) for label in labels], labels


RUNS = {
    "and": (AND, {"textbook": True}),
    "solved at once": (("and",), {"textbook": True}),
    "xor": (("xor",), {"textbook": True}),
    "zero positive": (AND, {"textbook": True, "zero": "positive", "learning_rate": 0.5}),
    "zero negative": (AND, {"textbook": True, "zero": "negative", "order": "random"}),
    "no bias": (AND, {"textbook": True, "no_bias": True}),
    "scaled": (("insects",), {"textbook": True, "scale": "standard"}),
    "article": (("insects",), {}),
    "better": (("vertical",), {"flip": "better", "seed": 4}),
    "large": (sorted_file(), {"textbook": True}),
    "rounded": (long_numbers(), {"textbook": True, "epochs": 1}),
}


@cache
def pages(name, **options):
    data, settings = RUNS[name]
    film = film_of(perceptron.train(*data, **settings), scene="worksheet", size=A4, **options)
    return film.stage.trace, [film.picture(beat) for beat in film.timeline.beats]


def table(page, name="row"):
    rows = ([shape.text for shape in with_role(page, f"{name} {number}")] for number in range(21))
    return [row for row in rows if row]


def words_on(page):
    return " ".join(shape.text for shape in with_role(page, "text")).replace("\u00a0", " ")


def exact(text):
    return Fraction(text.split(" = ")[-1].replace("−", "-"))


@pytest.mark.parametrize("name", RUNS)
def test_the_printed_rule_gives_the_printed_answers(name):
    _, (questions, answers) = pages(name)
    text = words_on(questions)
    header, start, *given = table(questions)
    count = len(header) - 7 - 2 * ("flip?" in header)
    weights, rate = [*map(exact, start[1 : 1 + count]), 0][:3], exact(re.search(r"η = (\d+(\.\d+)?)", text)[1])
    picks = re.search(r"in turn: (.*?)\.", text)
    picks = picks and [header.index(pick) - 7 for pick in picks[1].split(", ")]
    listed = [list(map(exact, column[1:])) for column in list(zip(*table(questions, "listed"), strict=True))[1:]]
    listed = listed or {tuple(map(exact, row[2:])) for row in given if len(row) > 1}

    def is_wrong(weights, x, y, label):
        total = weights[0] * x + weights[1] * y + weights[2]
        if "always a mistake" in text:
            return label * total <= 0
        return (total >= 0 if "sum ≥ 0" in text else total > 0) != (label > 0)

    def q(weights):
        return sum(is_wrong(weights, *point) for point in listed)

    for blank, filled in zip(given, table(answers)[2:], strict=True):
        assert len(blank) in (1, 5) and filled[: len(blank)] == blank
        if len(blank) == 1:
            continue
        (x, y, label), old = map(exact, blank[2:]), list(weights)
        assert exact(filled[5]) == weights[0] * x + weights[1] * y + weights[2]
        assert filled[6] == ("yes" if is_wrong(weights, x, y, label) else "no")
        if filled[6] == "yes" and picks:
            chosen = picks.pop(0)
            weights[chosen] += rate * label * (-1 if (x, y, 1)[chosen] < 0 else 1)
        elif filled[6] == "yes":
            weights[:count] = [weight + rate * label * value for weight, value in zip(weights, (x, y, 1), strict=True)][
                :count
            ]
        assert list(map(exact, filled[7 : 7 + count])) == weights[:count]
        if "flip?" in header:
            negated = [-weight for weight in weights]
            flips = filled[6] == "yes" and q(weights) > (q(old) if "If Q rose" in text else q(negated))
            assert filled[-2:] == [str(q(weights)), f"yes: Q = {q(negated)}" if flips else "no"]
            weights = negated if flips else weights


@pytest.mark.parametrize("name", RUNS)
def test_the_answers_match_show_step_for_step(name):
    trace, (_, answers) = pages(name)
    shown = {row[0]: row for row in step_rows(trace) if row[1] in ("update", "no change")}
    rows = table(answers)[2:]
    for row in rows:
        if len(row) == 1:
            first, last = map(int, re.findall(r"\d+", row[0]))
            assert {shown[step][1] for step in range(first, last + 1)} == {"no change"}
        elif own := shown.get(int(row[0])):
            count, is_wrong = 2 + trace.has_bias, own[7] != own[5]
            assert (row[1], row[6] == "yes") == (f"#{own[2]}", is_wrong)
            numbers, true = [*map(exact, (row[5], *row[7 : 7 + count]))], [own[6], *own[9 : 9 + count]]
            if "rounded" in words_on(answers):
                assert numbers[1:] == pytest.approx([*map(float, true[1:])], rel=0.01, abs=0.05)
            else:
                assert numbers == true
        else:
            assert (trace.ending, row[6]) == ("solved", "no")
    assert rows[0][0] == "1"


@pytest.mark.parametrize("name", ["and", "xor", "article", "large"])
def test_each_drawn_line_has_the_points_on_the_sides_that_its_step_gives_them(name):
    trace, (_, answers) = pages(name)
    starts = [index for index, shape in enumerate(answers) if shape.role == "panel"]
    assert len(starts) > 1
    for start, stop in zip(starts, [*starts[1:], None], strict=True):
        panel = answers[start:stop]
        if "hulls" in panel[0].text:
            continue
        a, b, c = trace.state(int(panel[0].text.split()[-1])).weights
        sides = [shape for shape in with_role(panel, "positive side") if shape.form.runs]
        assert with_role(panel, "line") and not with_role(panel, "pointer")
        for index, (x, y) in enumerate(trace.dataset.points):
            for point in with_role(panel, f"point {index}")[: bool(a * x + b * y + c)]:
                assert any(holds(side, point.place[4:]) for side in sides) == (a * x + b * y + c > 0)


@pytest.mark.parametrize(
    ("name", "answer"),
    [("and", "is finished"), ("xor", "the hulls meet"), ("no bias", "Not without a bias"), ("large", "is finished")],
)
def test_the_last_task_is_answered_for_the_data(name, answer):
    assert answer in words_on(pages(name)[1][1])


@pytest.mark.parametrize("name", RUNS)
def test_page_one_has_all_that_the_answers_use_and_room_to_write_them(name):
    trace, (questions, answers) = pages(name)
    asked, answered, last = words_on(questions), words_on(answers), int(table(questions)[-1][0])
    assert len(with_role(questions, "answer line")) >= 3
    assert (f"Stop at step {last}:" in asked) == (last < len(trace.steps))
    assert ("hulls" in answered) == ("A rubber band" in answered)
    steps = re.findall(r"\d+", re.search(r"for the weights after steps? (.*?)\.", asked)[1])
    assert [shape.text.split()[-1] for shape in with_role(answers, "panel")][: len(steps)] == steps
    assert set(steps) <= {row[0] for row in table(questions)}
    if found := re.search(r"No\. With (w₁ = (\S+), w₂ = (\S+), b = (\S+)), every", answered):
        a, b, c = weights = list(map(exact, found.groups()[1:]))
        assert found[1] in asked or weights == list(map(exact, table(answers)[-1][7:10]))
        for (x, y), label in zip(trace.judge.points, trace.dataset.labels, strict=True):
            total = a * Fraction(x) + b * Fraction(y) + c
            assert label * total > 0 or (total == 0 and trace.zero == ("positive" if label > 0 else "negative"))


@pytest.mark.parametrize("name", ["and", "xor", "scaled", "large"])
def test_the_grid_has_whole_square_cells_and_each_asked_line_crosses_it(name):
    trace, (questions, _) = pages(name)
    ends = with_role(questions, "cells")[0].curves().reshape(-1, 4, 2)[:, ::3].round(2)
    across, up = (np.unique(ends[..., axis]) for axis in (0, 1))
    gaps = np.concatenate([np.diff(across), np.diff(up)])
    assert gaps == pytest.approx(gaps[0], abs=0.03)
    ticks = [(exact(shape.text), shape.bounds().centre) for shape in with_role(questions, "tick")]
    xs = [value for value, (x, y) in ticks if y > up[-1] + 5]
    ys = [value for value, (x, y) in ticks if y <= up[-1] + 5]
    assert xs[1] - xs[0] == ys[1] - ys[0]
    for step in re.findall(r"\d+", re.search(r"for the weights after steps? (.*?)\.", words_on(questions))[1]):
        a, b, c = map(Fraction, trace.state(min(int(step), len(trace.steps))).weights)
        cell = xs[1] - xs[0]
        sums = [a * x + b * y + c for x in (xs[0], xs[-1] + cell) for y in (ys[0], ys[-1] + cell)]
        assert min(sums) < 0 < max(sums)


@pytest.mark.parametrize(
    ("name", "lang"), [("and", "en"), ("scaled", "ru"), ("article", "ru"), ("rounded", "ru"), ("xor", "ru")]
)
def test_no_words_are_cut_or_overlap_or_leave_the_page(name, lang):
    for page in pages(name, lang=lang)[1]:
        words = [(shape.text, shape.bounds()) for shape in page if shape.text]
        assert not [text for text, box in words if "…" in text or box.bottom > 1130 or abs(box.right) > 790]
        for (first, one), (second, other) in combinations(words, 2):
            across, down = (
                min(one.right, other.right) - max(one.left, other.left),
                min(one.bottom, other.bottom) - max(one.top, other.top),
            )
            assert min(across, down) < 1, (first, second)


def test_long_numbers_are_rounded_to_three_digits_and_still_lead_to_the_run_s_mistakes():
    trace, (questions, answers) = pages("rounded")
    assert "rounded" in words_on(questions)
    for row in (row for row in table(answers)[2:] if len(row) > 1):
        assert (row[6] == "yes") == (int(row[0]) in trace.updates)
        assert max(len(re.findall(r"\d", cell)) for cell in row[2:4]) <= 3


def test_by_default_it_is_two_white_a4_pages_of_real_text(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    perceptron.render(perceptron.train(*AND, textbook=True), scene="worksheet")
    questions, answers = pypdfium2.PdfDocument(tmp_path / "output" / "worksheet.pdf")
    assert questions.get_size() == pytest.approx((595.3, 841.9), abs=0.2)
    assert questions.render(scale=0.2).to_pil().getpixel((2, 2))[:3] == (255, 255, 255)
    assert "Fill in the table" in questions.get_textpage().get_text_range()
    assert "0·0 + 0·0 + 0 = 0 yes 0 0 −1" in answers.get_textpage().get_text_range()


@pytest.mark.parametrize(
    ("data", "settings", "reason"),
    [
        (AND, {"rule": "adaline"}, "--rule rosenblatt"),
        (AND, {"textbook": True, "start": (2, 2, -3)}, "no step"),
        (("blobs",), {"max_steps": 20}, "--flip never"),
        (([(1 / 3, 1), (-6 - 1e-11, 1), (-9, 0)], [1, -1, -1]), {"textbook": True}, "too many digits"),
    ],
)
def test_a_run_that_cannot_be_worked_by_hand_is_refused_with_the_reason(data, settings, reason):
    with pytest.raises(InputError, match=reason):
        film_of(perceptron.train(*data, **settings), scene="worksheet", size=A4)


def test_a_second_sheet_goes_on_from_where_the_first_stopped():
    trace, (_, first) = pages("and")
    _, (questions, answers) = pages("and", steps="13:30")
    _, start, *rows = table(answers)
    assert table(questions)[1] == start and start[1:] == table(first)[-1][-3:]
    assert [int(row[0]) for row in rows] == list(range(13, 31))
    for row in rows:
        assert [*map(exact, row[-3:])] == [*trace.state(int(row[0])).weights]
    with pytest.raises(InputError, match="--steps 1:18"):
        pages("and", steps="1:30")


def test_the_points_used_are_marked_in_a_crowd_and_the_answers_plots_have_ticks():
    _, (questions, answers) = pages("large")
    names = ", ".join(shape.text for shape in with_role(questions, "number")).split(", ")
    assert sorted(names) == sorted({row[1] for row in table(questions)[2:] if len(row) > 1})
    assert len(with_role(questions, "used")) == len(with_role(questions, "number"))
    assert len(with_role(answers, "tick")) >= 4 * len(with_role(answers, "panel")) > 0


@pytest.mark.parametrize("name", ["large", "rounded"])
def test_in_a_crowd_no_point_s_number_hides_a_point(name):
    page = pages(name)[1][0]
    places = np.vstack([shape.form.centres for shape in with_role(page, "points")])
    places = places * with_role(page, "points")[0].place[0]
    for number in with_role(page, "number"):
        low, high = np.reshape(number.bounds(), (2, 2))
        assert not ((places > np.subtract(low, 4)) & (places < np.add(high, 4))).all(axis=1).any()


@pytest.mark.parametrize(("name", "ending"), [("and", "on AND"), ("xor", "on XOR"), ("large", "by hand")])
def test_a_truth_table_s_sheet_names_its_gate(name, ending):
    assert with_role(pages(name)[1][0], "title")[0].text.endswith(ending)

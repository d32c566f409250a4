"""The arithmetic that the explainer writes out can be checked from the screen alone."""

from decimal import Decimal

import exact
import pytest
from cases import CASES
from films import beat_named, drawn, film_of, with_role
from reading import NUMBER, middle, texts

from perceptron import train
from perceptron.stage.parts.working import addends


def number(picture, role):
    return exact.number(with_role(picture, role)[0].text.replace(" ", "").strip("≈=+·()"))


def picture_of(trace, name, **options):
    film = film_of(trace, scene=name.split(".")[0], **options)
    return drawn(film, beat := beat_named(film, name)), beat


@pytest.mark.parametrize(
    ("terms", "shown"),
    [("19.0 -10.8 -3.6", "19 -10.8 -3.6"), ("1.004 1.003 1.002", "1.01 1 1"), ("2.2249 -2.038", "2.225 -2.038")],
)
def test_terms_are_rounded_so_that_they_add_up(terms, shown):
    assert [str(term) for term in addends([Decimal(term) for term in terms.split()])] == shown.split()


@pytest.mark.parametrize("case", ["default", "xor", "scaled"])
def test_the_neurons_terms_add_up_to_its_sum(case):
    picture, _ = picture_of(CASES[case](), "neuron.add")
    assert sum(number(picture, f"term {index}") for index in range(3)) == number(picture, "sum")


@pytest.mark.parametrize("case", ["default", "xor", "scaled"])
def test_a_new_points_terms_are_its_products_and_add_up(case):
    picture, _ = picture_of(trace := CASES[case](), "classify.verdict", new=[trace.dataset.points[1]])
    terms, total = [number(picture, f"term {index}") for index in range(3)], number(picture, "new sum")
    assert sum(terms) == total
    for axis in (0, 1):
        product = number(picture, f"factor {axis}") * number(picture, f"input {axis}")
        assert abs(product - terms[axis]) <= abs(total) / 100


@pytest.mark.parametrize("case", ["default", "xor", "scaled"])
def test_the_slope_is_the_quotient_that_is_shown(case):
    picture, beat = picture_of(CASES[case](), "vertical.school")
    slope = float(-beat.end.weights[0] / beat.end.weights[1])
    sign = -1 if "−" in with_role(picture, "sign")[0].text else 1
    assert sign * float(number(picture, "dividend") / number(picture, "divisor")) == pytest.approx(slope, rel=0.01)
    assert float(number(picture, "slope")) == pytest.approx(slope, rel=0.005)
    assert number(picture_of(CASES[case](), "vertical.race")[0], "divisor") == 0


def test_a_small_table_is_whole_and_a_large_one_counts_the_rest():
    small, _ = picture_of(train("xor"), "data.numbers")
    assert len(with_role(small, "specimen")) == 4 and not with_role(small, "more rows")
    large, _ = picture_of(trace := train("blobs"), "data.numbers")
    (more,) = NUMBER.findall(with_role(texts(large), "more rows")[0].text)
    assert len(with_role(large, "specimen")) + int(more) == len(trace.dataset.points)


@pytest.mark.parametrize("case", ["default", "xor", "scaled"])
def test_each_trials_arrow_is_as_long_as_its_product_says(case):
    film = film_of(CASES[case](), scene="explainer", runs=4)
    picture = drawn(film, beat_named(film, "training.trials"))
    zero, marker = (middle(with_role(picture, role))[0] for role in ("zero", "sum marker"))
    unit = (marker - zero) / float(number(picture, "sum"))
    for dial in range(3):
        turn, given, *stated = map(exact.number, NUMBER.findall(with_role(picture, f"gain {dial}")[0].text))
        gain = float(turn * given)
        shaft, head = with_role(picture, f"trial {dial}")
        assert (head.form.runs[0][0][0] - shaft.form.runs[0][0][0]) / unit == pytest.approx(gain, rel=0.03)
        assert [float(one) for one in stated] == pytest.approx([gain] * (dial < 2), rel=0.01)


def test_xors_lamps_are_lit_where_the_switches_differ():
    _, beat = picture_of(train("xor"), "data.kinds")
    cases = {part.on: part.lit for part in beat.end.parts}
    assert cases == {(0, 0): 0, (0, 1): 1, (1, 0): 1, (1, 1): 0}

"""Every piece of arithmetic on screen is true of the numbers that it shows."""

import re
from decimal import Decimal
from functools import cache

import exact
from cases import CASES
from hypothesis import given
from hypothesis import strategies as st

from perceptron.story.figures import line_equation, short, short_pair, worked_sum
from perceptron.story.language_files import languages
from perceptron.story.view import View
from perceptron.story.words import Words

view_of = cache(lambda case: View([CASES[case]()]))
numbers = st.builds(
    lambda digits, power: Decimal(digits).scaleb(power), st.integers(-(10**9), 10**9), st.integers(-14, 4)
)
triples = st.tuples(numbers, numbers, numbers)
words = st.sampled_from([Words(language) for language in languages()])


def terms(text):
    return [term.strip() for term in re.split(r" \+ | (?=− )", text)]


@given(triples, st.tuples(numbers, numbers), st.sampled_from([None, 0, 1, -1]), words)
def test_a_shown_sum_is_the_sum_of_the_numbers_shown(weights, point, near_zero, words):
    if near_zero is not None:
        bias = -exact.total((*weights[:2], 0), point) * 10**28 + near_zero
        weights = (*weights[:2], Decimal(f"{bias}e-28"))
    worked = worked_sum(weights, point, (Decimal(1), Decimal(1)))
    factors = [[exact.number(part.strip("()")) for part in term.split("·")] for term in terms(worked.terms(words))]
    value = exact.total([term[0] for term in factors], [term[1] for term in factors[:2]])
    relation, shown, *side = worked.outcome(words).split()
    is_exact = (worked.weights, worked.inputs, exact.number(shown)) == (weights, point, value)
    assert (relation == "=") == is_exact
    assert abs(value - exact.total(weights, point)) <= abs(exact.total(weights, point)) / 100
    assert abs(exact.number(shown) - value) <= abs(value) / 2000
    assert side == {1: [">", "0"], 0: [], -1: ["<", "0"]}[exact.sign(exact.total(weights, point))]


@given(triples.filter(lambda weights: any(weights[:2])), st.sampled_from(["default", "scaled"]), words)
def test_a_shown_equation_is_the_line(weights, case, words):
    view = view_of(case)
    # Through the plot's middle, give or take, since only a line in sight has a place to miss.
    weights = (*weights[:2], short(-weights[0] * view.x.centre - weights[1] * view.y.centre, 7))
    assert exact.is_equation_of(line_equation(weights, view, words), weights, view)


@given(triples, words)
def test_shown_weights_are_rounded_and_keep_their_signs(weights, words):
    text = worked_sum(weights, (Decimal(1), Decimal(1)), (Decimal(1), Decimal(1))).terms(words)
    for term, weight in zip(terms(text), exact.fractions(weights), strict=True):
        assert abs(exact.number(term.split("·")[0]) - weight) <= abs(weight) / 2000


def test_a_small_change_gets_the_digits_to_show_it():
    assert short_pair(Decimal("1.2345611"), Decimal("1.2345811")) == (Decimal("1.23456"), Decimal("1.23458"))

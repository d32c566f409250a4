"""Every caption and every piece of arithmetic on screen is true."""

import re
from decimal import Decimal
from itertools import product

import exact
import pytest
from cases import CASES, STEP_OF
from claims import CLAIMS, NO_CLAIM
from evidence import Evidence
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from perceptron.story.brief import Brief
from perceptron.story.plan import CHAPTERS, Pace, plan
from run_claims import RULE

from perceptron import Recorder, train
from perceptron.story.figures import line_equation, short, short_pair, worked_sum, zero_equation
from perceptron.story.words import Words, languages

EN = Words("en")
ONE_RUN = [chapter for chapter in CHAPTERS if chapter != "compare"]


def checked(brief, chapters):
    """The keys of the story's phrases, each of which has been found true."""
    keys = []
    for beat in plan(brief, chapters, Pace()).beats:
        facts = beat.moves[0].facts
        places = [(panel.step, panel.said) for panel in facts] if beat.chapter == "storyboard" else []
        for step, said in [(beat.step, beat.said), *places]:
            for phrase in said:
                keys.append(phrase.key)
                true = phrase.key in NO_CLAIM or CLAIMS[phrase.key](Evidence(brief, step, facts, phrase.values))
                assert true, f"{beat.name}, {phrase.key}: {phrase.text}"
    return keys


def still(trace, step):
    return Brief((trace,), EN, steps=(max(step, 1), step), still=True)


def test_every_caption_has_a_check():
    not_captions = {"format", "names", "nouns", "chapter", "label", "setting", "player", "speech"}
    keys = {f"{section}.{name}" for section, names in EN.table.items() if section not in not_captions for name in names}
    assert keys == CLAIMS.keys() ^ NO_CLAIM


@pytest.mark.parametrize("name", CASES)
def test_the_special_cases_are_told_truly(name):
    assert checked(Brief((CASES[name](),), Words("ru"), runs=11), ONE_RUN)


@pytest.mark.parametrize(("rule", "flip"), list(product(["article", "rosenblatt"], ["worse", "never", "better"])))
@pytest.mark.parametrize(
    ("data", "scale"), [("insects", "none"), ("and", "none"), ("xor", "none"), ("vertical", "standard")]
)
def test_many_runs_are_told_truly(data, scale, rule, flip):
    for seed in range(12):
        # Small weights and a large rate reach zeros, ties and parallel lines often.
        options = {"start": [seed % 3 - 1, seed % 4 - 1, seed % 5 - 2], "learning_rate": 1} if seed % 2 else {}
        trace = train(data, seed=seed, rule=rule, flip=flip, scale=scale, max_steps=14, **options)
        assert checked(Brief((trace,), EN, runs=3), [c for c in ONE_RUN if c != "landscape" or seed < 2])
        # A film has no time for every step, and a still can be of any.
        for step in range(len(trace.steps) + 1):
            assert checked(still(trace, step), ["training"])


@pytest.mark.parametrize(("data", "seed"), list(product(["insects", "xor"], range(6))))
def test_races_are_told_truly(data, seed):
    traces = [train(data, seed=seed, flip=flip, max_steps=10 + 30 * seed) for flip in ("never", "worse")]
    traces += [train(data, seed=seed, scale="standard", max_steps=20)] * (seed % 2)
    assert "compare.seeds" in checked(Brief(tuple(traces), EN, runs=5), ["compare"])


@pytest.mark.parametrize(
    ("name", "caption"),
    [
        ("horizontal", "The line is horizontal: y = 42.5."),
        ("out-of-sight", "The line is out of sight. Everything in view counts as “caterpillar”."),
        ("no-line", "there is no line. The whole plane counts as “beetle”."),
        ("all-zero", "All three weights are 0."),
        ("on-line", "One point lies exactly on the line."),
        ("start-flip", "Every point is wrong"),
        ("worse-flip", "Q rises from 3 to 7."),
        ("opposed", "facing the other way"),
        ("no-steps", "not one step was needed"),
        ("errors-left", "The best line seen leaves 2 errors."),
    ],
)
def test_each_special_case_gets_its_caption(name, caption):
    beats = plan(Brief((CASES[name](),), EN), ["training"], Pace()).beats
    assert caption in " ".join(beat.caption for beat in beats if beat.step == STEP_OF[name])


def test_a_recorded_loop_is_given_no_rule():
    # A trace file without settings may still name the chosen weights, and have flips.
    for trace in CASES["recorded"](), CASES["recorded-no-point"](), replace(CASES["default"](), settings=None):
        keys = checked(Brief((trace,), EN), ONE_RUN)
        assert not RULE.intersection(keys) and not any(key.startswith("many_lines") for key in keys)


@pytest.mark.parametrize(
    ("weights", "key"),
    [((-1, 0, 20), "change.reversed"), ((-1, 0, 30), "change.opposed"), ((1.23456789, 0, -20), "change.grows_about")],
)
def test_a_recorded_loop_may_do_anything(weights, key):
    recorder = Recorder("insects", weights=(1, 0), bias=-20)
    recorder.step(weights[:2], weights[2], point=2)
    recorder.step((1, 0), -20)
    recorder.step((-2.7182818, 0), -20, point=2)
    keys = checked(Brief((recorder.trace(),), EN), ONE_RUN)
    assert {key, "verdict.above_right", "verdict.right", "change.shrinks_about"} <= set(keys)


def test_a_flip_with_no_line():
    assert "flip.plane" in checked(Brief((train("and", start="0,0,1", flip="better", max_steps=0),), EN), ONE_RUN)


def test_part_of_a_race():
    assert "compare.at" in checked(Brief((train(), train(flip="never")), EN, steps=(3, 9)), ["compare"])


def test_new_points_on_and_next_to_the_line():
    trace = train(start="0.4,-0.4,6")
    new = tuple((Decimal(x), Decimal(45)) for x in ("30", "29.99999", "30.00001"))
    keys = checked(Brief((trace,), EN, new=new), ["classify"])
    assert keys[2::2] == ["classify.zero", "classify.below", "classify.above"]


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
    worked = worked_sum(weights, point)
    factors = [[exact.number(part.strip("()")) for part in term.split("·")] for term in terms(worked.terms(words))]
    value = exact.total([term[0] for term in factors], [term[1] for term in factors[:2]])
    relation, shown, *side = worked.outcome(words).split()
    assert (relation == "=") == (exact.number(shown) == value)
    assert abs(exact.number(shown) - value) <= abs(value) / 2000
    assert side == {1: [">", "0"], 0: [], -1: ["<", "0"]}[exact.sign(exact.total(weights, point))]


@given(triples.filter(lambda weights: any(weights[:2])), st.sampled_from(["default", "scaled"]), words)
def test_a_shown_equation_is_the_line(weights, case, words):
    view = Brief((CASES[case](),), words).view
    # Through the plot's middle, give or take, since only a line in sight has a place to miss.
    weights = (*weights[:2], short(-weights[0] * view.x.centre - weights[1] * view.y.centre, 7))
    assert exact.is_equation_of(line_equation(weights, view, words), weights, view)


@given(triples, words)
def test_shown_weights_are_rounded_and_keep_their_signs(weights, words):
    text = zero_equation(weights, "xy", words).removesuffix(" = 0")
    for term, weight in zip(terms(text), exact.fractions(weights), strict=True):
        assert abs(exact.number(term.split("·")[0]) - weight) <= abs(weight) / 2000


def test_a_small_change_gets_the_digits_to_show_it():
    assert short_pair(Decimal("1.2345611"), Decimal("1.2345811")) == (Decimal("1.23456"), Decimal("1.23458"))

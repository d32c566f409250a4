"""The language files agree with one another, and numbers and plurals are spelled as each language does."""

import tomllib
from collections import Counter
from decimal import Decimal
from string import Formatter

import exact
import pytest
from hypothesis import given
from hypothesis import strategies as st

from perceptron import InputError, train
from perceptron.data.builtin import BUILTINS
from perceptron.story.language_files import FOLDER, languages
from perceptron.story.symbols import NOTATIONS, symbols_for
from perceptron.story.words import Words

EN, RU = Words("en"), Words("ru")


def fields(words):
    """The placeholders of each sentence, with their nouns. Names, nouns and speech rules are a language's own."""
    return {
        f"{section}.{name}": [(field, noun) for _, field, noun, _ in Formatter().parse(text) if field]
        for section, texts in words.table.items()
        if section not in ("names", "nouns", "speech")
        for name, text in texts.items()
    }


@pytest.mark.parametrize("language", languages())
def test_each_language_has_the_same_keys_and_placeholders(language):
    own, english = ({key: set(dict(found)) for key, found in fields(words).items()} for words in (Words(language), EN))
    assert own == english


@pytest.mark.parametrize("language", languages())
def test_no_key_is_defined_twice(language):
    tables = [tomllib.loads(file.read_text("utf-8")) for file in (FOLDER / language).glob("*.toml")]
    keys = Counter(f"{section}.{key}" for table in tables for section, entries in table.items() for key in entries)
    assert [key for key, count in keys.items() if count > 1] == []


@pytest.mark.parametrize("language", languages())
def test_each_noun_is_there_and_is_used(language):
    words = Words(language)
    used = {noun for found in fields(words).values() for _, noun in found} - {"", "name"}
    assert used == set(words.table["nouns"])
    assert all("other" in forms for forms in words.table["nouns"].values())


@pytest.mark.parametrize(
    ("count", "english", "russian"),
    [
        (0, "0 mistakes", "0 ошибок"),
        (1, "1 mistake", "1 ошибка"),
        (2, "2 mistakes", "2 ошибки"),
        (5, "5 mistakes", "5 ошибок"),
        (11, "11 mistakes", "11 ошибок"),
        (14, "14 mistakes", "14 ошибок"),
        (21, "21 mistakes", "21 ошибка"),
        (104, "104 mistakes", "104 ошибки"),
        (12001, "12,001 mistakes", "12\u00a0001 ошибка"),
    ],
)
def test_plurals(count, english, russian):
    assert [words.format("{q:mistakes}", q=count) for words in (EN, RU)] == [english, russian]


def test_a_russian_noun_takes_the_case_of_its_sentence():
    said = [RU.format("после {n:after_steps}", n=count) for count in (2, 21)]
    assert said == ["после 2 шагов", "после 21 шага"]


@pytest.mark.parametrize(
    ("value", "english", "russian"),
    [
        ("-0.4", "−0.4", "−0,4"),
        ("0.0", "0.0", "0,0"),
        ("1234567.5", "1234567.5", "1234567,5"),
        ("0.00025", "0.00025", "0,00025"),
        ("-2.5e-9", "−2.5×10⁻⁹", "−2,5×10⁻⁹"),
        ("3e12", "3×10¹²", "3×10¹²"),
    ],
)
def test_numbers(value, english, russian):
    assert [words.number(Decimal(value)) for words in (EN, RU)] == [english, russian]


@given(st.integers(-(10**20), 10**20), st.integers(-120, 120), st.sampled_from([EN, RU]))
def test_a_spelled_number_keeps_its_value(digits, power, words):
    value = Decimal(f"{digits}e{power}")
    assert exact.number(words.number(value)) == value


def test_a_decimal_comma_is_not_also_the_pairs_separator():
    assert [words.pair((Decimal("1.5"), Decimal(-2))) for words in (EN, RU)] == ["(1.5, −2)", "(1,5; −2)"]


def test_a_users_name_is_quoted_as_it_is_and_shortened_when_long():
    assert RU.format("То есть {name:name}.", name="{q} $#") == "То есть «{q} $#»."
    assert EN.format("{name:name}", name="x" * 40) == f"“{'x' * 23}…”"


def test_only_built_in_names_are_translated():
    own = train([(0, 0), (1, 1)], ["beetle", "true"]).dataset
    insects = BUILTINS["insects"]()
    assert [RU.names(data, data.classes) for data in (own, insects)] == [("beetle", "true"), ("гусеница", "жук")]


@given(
    st.sampled_from(list(NOTATIONS)),
    st.lists(st.sampled_from(["x", "y", "x1", "x2", "k", "m", "b", "c", "width"]), min_size=2, max_size=2, unique=True),
    st.lists(st.sampled_from([*"xykbmcuvp", "x₁", "x₂", "w₁"]), min_size=3, max_size=3, unique=True),
)
def test_renamed_weights_leave_every_symbol_one_meaning(notation, features, weights):
    *letters, _ = symbols_for(notation, features, weights)
    assert letters[:3] == weights and len(set(letters)) == len(letters)


def test_an_unknown_language_is_refused():
    with pytest.raises(InputError, match=r"--lang must be one of .*en, .*ru"):
        Words("xx")

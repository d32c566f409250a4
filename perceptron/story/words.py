"""Wording and numbers in one language."""

import re
from collections.abc import Mapping
from decimal import Decimal
from string import Formatter
from typing import Any, NamedTuple

from babel import Locale
from babel.numbers import format_decimal, get_decimal_symbol

from perceptron.data.dataset import Dataset, Point
from perceptron.data.numbers import EXACT
from perceptron.messages import require_choice
from perceptron.story.language_files import language_table, languages
from perceptron.story.speech import spoken
from perceptron.story.symbols import ARTICLE, Symbols

SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_LONGEST_QUOTED_NAME = 24


class Phrase(NamedTuple):
    """A sentence, with the key and values that it was made from, so that its claim can be checked."""

    key: str
    values: Mapping[str, Any]
    text: str


class Words(Formatter):
    """Fills in templates. `{q}` is a number in the language's spelling, and `{q:mistakes}` adds a noun that agrees."""

    def __init__(self, language: str = "en", symbols: Symbols = ARTICLE) -> None:
        require_choice("--lang", language, languages())
        self.language = language
        self.symbols = symbols
        self.weights = symbols.w0, symbols.w1, symbols.w2
        self.table = language_table(language)
        self._locale = Locale.parse(language)
        self._point = get_decimal_symbol(self._locale)

    def __call__(self, key: str, **values: Any) -> str:
        section, name = key.split(".")
        return self.vformat(self.table[section][name], (), self.symbols._asdict() | values)

    def phrase(self, key: str, **values: Any) -> Phrase:
        return Phrase(key, values, self(key, **values))

    def format_field(self, value: Any, format_spec: str) -> str:
        if format_spec == "name":
            return self("format.quoted", name=_shortened(value))
        if format_spec:
            forms = self.table["nouns"][format_spec]
            return self.vformat(forms.get(self._locale.plural_form(value), forms["other"]), (), {"n": value})
        if isinstance(value, Decimal):
            return self.number(value)
        if isinstance(value, int):
            return str(value) if value < 1000 else format_decimal(value, locale=self._locale)
        return str(value)

    def number(self, value: Decimal) -> str:
        """All of the value's digits, with a power of ten where that is shorter."""
        text = format(value, "f")
        if value and not -4 <= value.adjusted() < 7:
            digits, power = format(EXACT.normalize(value), "e").split("e")
            scientific = f"{digits}×10{str(int(power)).translate(SUPERSCRIPTS)}"
            text = min(text, scientific, key=len)
        return text.replace("-", "−").replace(".", self._point)

    def factor(self, value: Decimal) -> str:
        """A number that follows a multiplication sign."""
        return f"({self.number(value)})" if value < 0 else self.number(value)

    def about(self, shown: Decimal, true: Decimal) -> str:
        """A number that stands alone. If it is rounded, it says so."""
        return ("" if shown == true else "≈") + self.number(shown)

    def pair(self, point: Point) -> str:
        return self("format.pair", x=point[0], y=point[1])

    def names(self, dataset: Dataset, names: tuple[str, str]) -> tuple[str, str]:
        """Feature or class names on one line each. Only a built-in set's own are translated."""
        known = self.table["names"] if dataset.builtin else {}
        first, second = (" ".join(known.get(name, name).split()) for name in names)
        if names is dataset.classes and all(re.fullmatch(r"[-+−]?[0-9.]+", name) for name in names):
            # A bare 0 would be read as the sum, or as the neuron's answer.
            first, second = (self("format.numbered", name=name.replace("-", "−")) for name in names)
        return first, second

    def spoken(self, caption: str) -> str:
        """The caption as a teacher would say it."""
        return spoken(caption, self.table["speech"])


def _shortened(name: str) -> str:
    return name if len(name) <= _LONGEST_QUOTED_NAME else name[: _LONGEST_QUOTED_NAME - 1].rstrip() + "…"

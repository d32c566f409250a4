"""A caption as a teacher would say it. What is said is in each language's speech.toml."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from typing import Any

# Letters that stand side by side for a product, such as kx, mx₁ or ηyx.
_PRODUCT = re.compile(
    r"(?<![^\W\d²])(?:[km]x\b|[a-z]{2}(?=[₀-₉])|(?=[A-Za-z]{0,2}[α-ωΔ])[A-Za-zα-ωΔ]{2,4}(?![A-Za-zΑ-ώ]))"
)
_LOWERED = re.compile("[₀-₎ₐ-ₜᵢ-ᵥⱼ]+")
_LETTER = re.compile(r"(?<![\w’'-])[^\W\d](?![\w’'])")


def spoken(caption: str, speech: Mapping[str, Any]) -> str:
    text = _replaced(_PRODUCT.sub(lambda product: " ".join(product[0]), caption), speech["scripts"])
    text = unicodedata.normalize("NFKC", _LOWERED.sub(r" \g<0> ", text))
    # A coefficient or an index is parted from its letter: 2.5x, w1.
    text = re.sub(r"(?<=\d)(?=[a-zα-ω]\b)|(?<=\b[a-z])(?=\d\b)", " ", text)
    text = _replaced(text, speech["rules"])
    text = _LETTER.sub(lambda letter: speech["letters"].get(letter[0].lower(), letter[0]), text)
    return _replaced(" ".join(text.split()), [(r" ([.,:;?!)])", r"\1"), (",([.,:])", r"\1")])


def _replaced(text: str, rules: Iterable[tuple[str, str]]) -> str:
    for pattern, replacement in rules:
        text = re.sub(pattern, replacement, text)
    return text

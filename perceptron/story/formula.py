"""An author's formula, written between double dollars in a small part of LaTeX's notation.

It is read here into plain text and into Typst's maths. That is built only from our own names and from escaped
characters, so nothing that the author writes can run as code.
"""

import re
import unicodedata
from collections import deque
from functools import lru_cache
from typing import NamedTuple

from perceptron.messages import InputError

FORMULA = re.compile(r"\$\$(.+?)\$\$")
# A formula is never broken, so it must fit one line of a subtitle.
MAX_FORMULA = 48

_GREEK = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho varsigma sigma tau"
_GREEK_LETTERS = dict(zip(f"{_GREEK} upsilon phi chi psi omega".split(), "αβγδεζηθικλμνξοπρςστυφχψω", strict=True))
_SIGNS = {
    **_GREEK_LETTERS,
    **{name.capitalize(): letter.upper() for name, letter in _GREEK_LETTERS.items()},
    **{"-": "−", "*": "·", "<=": "≤", ">=": "≥", "!=": "≠", "->": "→", "'": "′"},
    **{"cdot": "·", "times": "×", "pm": "±", "approx": "≈", "sum": "∑", "nabla": "∇", "partial": "∂", "infty": "∞"},
    **{"le": "≤", "leq": "≤", "ge": "≥", "geq": "≥", "ne": "≠", "neq": "≠", "to": "→", "gets": "←", "leftarrow": "←"},
    **{"rightarrow": "→", "in": "∈", "top": "T", "\\{": "{", "\\}": "}", "\\%": "%", "\\,": " ", "\\ ": " "},
}
_FUNCTIONS = ("sign", "sgn", "exp", "log", "ln", "max", "min", "sin", "cos", "tanh")
_BOLD = ("bold", "mathbf", "boldsymbol", "vec")
_BARS = {"‖": "norm", "|": "abs"}
_ACCENTS = {"hat": "\u0302", "bar": "\u0304"}
_TOKEN = re.compile(
    r'(?:\\text\{[^{}]*\})|"[^"]*"|\\?[A-Za-z]+|[0-9]+(?:\.[0-9]+)?|[^\W\d_a-zA-Zα-ωΑ-Ω₀-₉⁰¹²³⁴-⁹]+'
    r"|[₀-₉]+|⁻?[⁰¹²³⁴-⁹]+|[<>!]=|->|\\.|\s+|."
)
_SMALL = {
    "_": dict(zip("0123456789+−aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ", strict=True)),
    "^": dict(zip("0123456789+−nT", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿᵀ", strict=True)),
}


class Formula(NamedTuple):
    """`text` is for subtitles, notes and speech."""

    text: str
    markup: str


def readable(caption: str) -> str:
    """The caption with each formula as plain text. One that cannot be read is refused."""
    if opened := re.search(r"\$\$[A-Za-zα-ω\\(|].*", FORMULA.sub(" ", caption)):
        raise InputError(f"the formula {opened[0][:30]} has no end. Close it with $$.")
    return plain_formulas(caption)


def plain_formulas(caption: str) -> str:
    return FORMULA.sub(lambda match: read_formula(match[1]).text, caption)


@lru_cache(maxsize=256)
def read_formula(source: str) -> Formula:
    try:
        if source.count("{") + source.count("(") > MAX_FORMULA // 2:
            raise InputError("has too many brackets. Split it in two")
        text, markup = _sequence(deque(_tokens(source)), closer=None)
        text = " ".join(text.split())
        if not text:
            raise InputError("is empty")
        if len(text) > MAX_FORMULA:
            raise InputError(f"has {len(text)} characters, and a line has room for {MAX_FORMULA}. Split it in two")
    except InputError as error:
        raise InputError(f"the formula $${source}$$ {error}.") from None
    return Formula(text, markup)


def quoted(text: str) -> str:
    """Any text as a Typst string."""
    return '"' + re.sub(r"[^A-Za-z0-9 ]", lambda match: _escaped(match[0]), text) + '"'


def _escaped(character: str) -> str:
    return f"\\u{{{ord(character):x}}}"


def _tokens(source: str) -> list[str]:
    """A name may be written without its backslash. Other letters stand for one variable each."""
    known = {*_SIGNS, *_FUNCTIONS, *_BOLD, *_ACCENTS, "sqrt", "frac"}
    tokens: list[str] = []
    for token in _TOKEN.findall(re.sub(r"\|\||\\\|", "‖", source).replace("√", "\\sqrt ")):
        name = token.removeprefix("\\")
        plain = unicodedata.normalize("NFKC", token)
        if token in known or (name.isalpha() and name in known):
            tokens.append(token if token in known else name)
        elif token in ("\\left", "\\right"):
            continue
        elif token[0] == "\\" and not token.startswith("\\text{"):
            raise InputError(f"has the unknown command {token}. Type the symbol itself, or put a word in \\text{{}}")
        elif token[0] in "₀₁₂₃₄₅₆₇₈₉":
            tokens += ["_", plain]
        elif token[0] in "⁻⁰¹²³⁴⁵⁶⁷⁸⁹":
            tokens += ["^", "{", *plain, "}"]
        elif token.isdigit() and tokens and re.fullmatch("[A-Za-z]", tokens[-1]):
            tokens += ["_", token]
        else:
            tokens += token if token.isascii() and token.isalpha() else [token]
    return tokens


def _sequence(tokens: deque[str], closer: str | None) -> Formula:
    parts = []
    while tokens and tokens[0] != closer:
        parts.append(_with_scripts(_atom(tokens), tokens))
    if closer and not tokens:
        raise InputError(f"lacks a closing {closer}")
    if closer:
        tokens.popleft()
    return Formula("".join(part.text for part in parts), " ".join(part.markup for part in parts).strip() or '""')


def _with_scripts(base: Formula, tokens: deque[str]) -> Formula:
    text, markup, scripts = base.text, base.markup or '""', {}
    while tokens and tokens[0] in _SMALL:
        sign = tokens.popleft()
        if sign in scripts:
            raise InputError(f"has {sign} twice on one symbol. Group them with braces")
        script = _argument(tokens, sign)
        small = [_SMALL[sign].get(character, "") for character in script.text.replace(" ", "")]
        text += "".join(small) if all(small) else sign + _enclosed(script.text)
        scripts[sign] = f"{'b' if sign == '_' else 't'}: {script.markup}"
    return Formula(text, f"attach({markup}, {', '.join(scripts.values())})") if scripts else base


def _argument(tokens: deque[str], owner: str) -> Formula:
    """One symbol, or a group without its brackets."""
    while tokens and tokens[0].isspace():
        tokens.popleft()
    if not tokens or tokens[0] in ("}", ")", "\\,", "\\ ", *_SMALL):
        raise InputError(f"has nothing after {owner}")
    if tokens[0] == "(":
        tokens.popleft()
        return _sequence(tokens, ")")
    if tokens[0] in ("-", "−"):
        minus, rest = _atom(tokens), _argument(tokens, "−")
        return Formula(minus.text + rest.text, f"{minus.markup} {rest.markup}")
    return _atom(tokens)


def _atom(tokens: deque[str]) -> Formula:
    token = tokens.popleft()
    if token == "{":
        return _sequence(tokens, "}")
    if token == "(":
        inner = _sequence(tokens, ")")
        return Formula(f"({inner.text})", f"lr(({inner.markup}))")
    if token in _BARS and token in tokens:
        inner = _sequence(tokens, token)
        return Formula(f"{token}{inner.text.strip()}{token}", f"{_BARS[token]}({inner.markup})")
    if token in ("}", ")", '"', "$", *_SMALL):
        raise InputError(f"has a stray {token}")
    if token == "frac":
        return _fraction(tokens)
    if token in ("sqrt", *_BOLD, *_ACCENTS):
        return _applied(token, _argument(tokens, token))
    return _symbol(_SIGNS.get(token, token))


def _fraction(tokens: deque[str]) -> Formula:
    # As in LaTeX, \frac12 is a half.
    if tokens and re.fullmatch("[0-9]{2}", tokens[0]):
        tokens.extendleft(reversed(tokens.popleft()))
    top, bottom = _argument(tokens, "frac"), _argument(tokens, "frac")
    text = f"{_enclosed(top.text)}/{_enclosed(bottom.text)}"
    # On one line, what follows at once would seem to be under the bar.
    if tokens and (tokens[0].isalnum() or tokens[0] in "(‖^"):
        text = f"({text})"
    return Formula(text, f"frac({top.markup}, {bottom.markup})")


def _applied(name: str, inner: Formula) -> Formula:
    if name == "sqrt":
        return Formula(f"√{_enclosed(inner.text)}", f"sqrt({inner.markup})")
    if name in _BOLD:
        return Formula(inner.text, f"bold(upright({inner.markup}))")
    accent = _ACCENTS[name]
    return Formula(unicodedata.normalize("NFC", inner.text + accent), f"accent({inner.markup}, {quoted(accent)})")


def _symbol(token: str) -> Formula:
    if token.isspace():
        return Formula(" ", "")
    if token in _FUNCTIONS:
        return Formula(token, f"op({quoted(token)})")
    if re.fullmatch(r"[A-Za-zα-ωΑ-Ω]|[0-9]+(\.[0-9]+)?", token):
        return Formula(token, token)
    if len(token) == 1 and not token.isalnum():
        return Formula(token, _escaped(token))
    words = re.sub(r'^\\text\{(.*)\}$|^"(.*)"$', r"\1\2", token)
    return Formula(words, f"#text({quoted(words)})")


def _enclosed(text: str) -> str:
    """In brackets, unless it is one number or one symbol."""
    return text if re.fullmatch(r"[0-9.]+|(\w|‖[^‖]*‖)[₀-₉²]*", text.strip()) else f"({text.strip()})"

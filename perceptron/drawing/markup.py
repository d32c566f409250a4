"""Strings as Typst's markup. A user's text reaches Typst only as an escaped string, in every style but "formula"."""

import re
import unicodedata
from typing import Literal

from perceptron.story.formula import FORMULA, plain_formulas, quoted, read_formula

# "name" and "bold" are literal. "prose" and "math" set variables in italics, and "math" its digits as a formula's.
# "authored" is prose with the author's $$formulas$$. "formula" is Typst's own maths, and never holds a user's text.
Style = Literal["name", "bold", "prose", "authored", "math", "formula"]
# Symbols, each with the colour that it is set in.
Inks = tuple[tuple[str, str], ...]

_LETTER = "[A-Za-zα-ω]"
_ATOM = re.compile(f"{_LETTER}[₀-₉]*")
_POWER = "(?P<power>⁻?[⁰¹²³⁴-⁹]+)"
MATH_TOKEN = re.compile(rf"(?P<variable>{_ATOM.pattern})|{_POWER}|.", re.DOTALL)
_PROSE_TOKEN = re.compile(
    rf"“.*?”|«.*?»|(?<![^\W\d²])(?<!\w[’'(-])(?P<variable>(?:{_ATOM.pattern})+)(?![^\W²³ᵀ]|[’'-]\w)|(?<=×10){_POWER}"
)
_LONGEST_PRODUCT = 4
_GREEK_UNITS = ("μm", "μg", "μs", "μl")
_OPERATORS = "=≈+−·×/<>≤≥←√‖"


def markup(text: str, style: Style, inks: Inks = ()) -> str:
    if style == "formula":
        return f"$display({text})$"
    if style == "authored":
        parts = FORMULA.split(text)
        parts[::2] = [markup(part, "prose", inks) for part in parts[::2]]
        parts[1::2] = [f"#box(${read_formula(part).markup}$)" for part in parts[1::2]]
        return "".join(parts)
    parts, done = [], 0
    for token in _tokens(text, style):
        if token["variable"]:
            special = "$" + " ".join(_letter(atom, inks) for atom in _ATOM.findall(token[0])) + "$"
        else:
            special = f"#super(typographic: false, size: 0.72em)[{_literal(unicodedata.normalize('NFKC', token[0]))}]"
        parts += [_literal(text[done : token.start()]), special]
        done = token.end()
    return "".join([*parts, _literal(text[done:])])


def inked(maths: str, colour: str) -> str:
    """A piece of a "formula" in a colour of its own."""
    return f'#text(fill: rgb("{colour}"))[${maths}$]'


def as_read(text: str, style: Style) -> str:
    """The text without what only tells how to set it."""
    if style == "formula":
        return re.sub(r'#text\(fill: rgb\("#\w+"\)\)\[\$(.*?)\$\]', r"\1", text)
    return plain_formulas(text) if style == "authored" else text


def as_maths(symbol: str) -> str:
    """A symbol of the notation, which the author may have named, as a safe piece of a "formula"."""
    return _letter(symbol, ()) if _ATOM.fullmatch(symbol) else f"italic({quoted(symbol)})"


def variables(text: str) -> list[str]:
    """What a sentence has in italics."""
    return [token[0] for token in _tokens(text, "prose") if token["variable"]]


def _tokens(text: str, style: Style) -> list[re.Match[str]]:
    """The variables and the powers."""
    if style == "math":
        return [token for token in MATH_TOKEN.finditer(text) if token.lastgroup]
    if style == "prose":
        tokens = _PROSE_TOKEN.finditer(text)
        return [token for token in tokens if token["power"] or (token["variable"] and _is_variable(token))]
    return []


def _is_variable(token: re.Match[str]) -> bool:
    """Whether these letters of a sentence are symbols, and not a word, a run's label or a unit."""
    letters, before, after = token[0], token.string[: token.start()], token.string[token.end() :]
    if re.fullmatch(r"[Qxykbw]|[km]x|[a-z]?([a-z][₀-₉]+)+[a-z]?|[A-Z][₀-₉]+", letters):
        return True
    if re.search("[α-ω]", letters):
        return len(letters) <= _LONGEST_PRODUCT and letters not in _GREEK_UNITS
    if re.search(r"\b[a-z]\.$", before) or re.match(r"\.[a-z]\.", after):
        return False
    if len(letters) == 2:
        return bool(re.search("[=≈] $", before) and re.match(r" [+−] \w\b", after))
    if len(letters) > 2:
        return False
    if re.match(f" ?[{_OPERATORS}](?![0-9])", after) or re.search(f"(?:[{_OPERATORS}]|[=≈+−·≤≥] )$", before):
        return True
    return letters not in "aABCDI" and not re.search(r"[0-9]\s$", before)


def _letter(atom: str, inks: Inks) -> str:
    index = unicodedata.normalize("NFKC", atom[1:])
    maths = f"{atom[0]}_({index})" if index else atom[0]
    colour = dict(inks).get(atom)
    return inked(maths, colour) if colour else maths


def _literal(text: str) -> str:
    return f"#({quoted(text)})"

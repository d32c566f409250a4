"""Strings as outlines, set by Typst. A user's text reaches Typst only as an escaped string literal."""

import re
from functools import cache, lru_cache
from typing import Literal, NamedTuple
from xml.etree import ElementTree

import numpy as np
import svgelements
import typst
from numpy.typing import NDArray

from perceptron.messages import InputError
from perceptron.story.symbols import SUBSCRIPTS
from perceptron.story.words import SUPERSCRIPTS

# "name" is literal. "prose" and "math" set variables in italics, and "math" its digits as a formula's.
Style = Literal["name", "bold", "prose", "math"]

_EM, _BASELINE = 100, 400
_PAGE = f"#set page(width: auto, height: auto, margin: 0pt, fill: none)\n#set text(size: {_EM}pt, overhang: false"
_FONTS = {"bold": ', weight: "bold"', "math": ', font: "New Computer Modern Math", spacing: 78%'}
# The struts fix the baseline, and keep the spaces at both ends.
_STRUT = f"#box(width: 0pt, height: {_BASELINE}pt)"
_PLAIN_DIGITS = {fancy: plain for plain, fancy in [*SUBSCRIPTS.items(), *SUPERSCRIPTS.items()]}
_LETTER = "[A-Za-zα-ω]"
_POWER = "(?P<power>[⁻⁰¹²³⁴-⁹]+)"
_TOKENS = {
    "prose": re.compile(
        rf"“.*?”|«.*?»|(?<![^\W\d])(?P<variable>{_LETTER}[₀-₉]+|(?:kx|[Qxykbw])(?![\w’'-]))|(?<=×10){_POWER}"
    ),
    "math": re.compile(rf"(?P<variable>{_LETTER}[₀-₉]*)|{_POWER}|."),
}


class Outline(NamedTuple):
    """Cubic curves for type of size 1 that starts at the origin, on its baseline."""

    curves: NDArray[np.float64]
    width: float


class _Set(NamedTuple):
    outline: Outline
    glyphs: frozenset[str]


@lru_cache(maxsize=128)
def outline(text: str, style: Style) -> Outline:
    if style != "math":
        return _typeset(text, style)
    # Numbers change on every frame, so a formula is joined from pieces that are set once.
    pieces = [_piece(token[0]) for token in _TOKENS[style].finditer(text)]
    starts = np.cumsum([0, *(piece.width for piece in pieces)])
    curves = [piece.curves + np.array([start, 0]) for piece, start in zip(pieces, starts[:-1], strict=True)]
    return Outline(np.concatenate([np.empty((0, 2)), *curves]), float(starts[-1]))


@lru_cache(maxsize=256)
def _piece(token: str) -> Outline:
    curves, width = _typeset(token, "math")
    # Set tight, a product's dot would be read as a decimal point.
    return Outline(curves + np.array([0.14, 0]), width + 0.28) if token == "·" else Outline(curves, width)


def require_glyphs(text: str, place: str) -> None:
    for character in sorted(set(text) - set(map(chr, range(32, 127)))):
        if "\ud800" <= character <= "\udfff" or all(_lacks(character, "name", system) for system in (False, True)):
            raise InputError(
                f"No font has an outline for the character {character!r} (U+{ord(character):04X}) in {place}. "
                "Install a font that has it, such as Noto, or reword the text."
            )


def _typeset(text: str, style: Style) -> Outline:
    # Looking through the system's fonts is slow, and makes the picture depend on the machine.
    return _compile(_markup(text, style), style, system=not text.isascii() and _lacks(text, style, False)).outline


def _lacks(text: str, style: Style, system: bool) -> bool:
    no_glyph = _compile(_literal("\U0010fffd"), style, system=False).glyphs | {""}
    return bool(_compile(_markup(text, style), style, system=system).glyphs & no_glyph)


def _literal(text: str) -> str:
    return '#("' + re.sub(r"[^A-Za-z0-9 ]", lambda match: f"\\u{{{ord(match[0]):x}}}", text) + '")'


def _markup(text: str, style: Style) -> str:
    parts, done = [], 0
    for token in _TOKENS[style].finditer(text) if style in _TOKENS else ():
        plain = token[0].translate(_PLAIN_DIGITS)
        if token["variable"]:
            letters, index = plain.rstrip("0123456789"), plain.lstrip(token[0][0] + "x")
            markup = f"${' '.join(letters)}{f'_({index})' if index else ''}$"
        elif token["power"]:
            markup = f"#super(typographic: false, size: 0.72em)[{_literal(plain.replace('-', '−'))}]"
        else:
            continue
        parts += [_literal(text[done : token.start()]), markup]
        done = token.end()
    return "".join([*parts, _literal(text[done:])])


@cache
def _compiler(system: bool) -> typst.Compiler:
    return typst.Compiler(ignore_system_fonts=not system)


@lru_cache(maxsize=32)
def _compile(markup: str, style: Style, *, system: bool) -> _Set:
    source = f"{_PAGE}{_FONTS.get(style, '')})\n{_STRUT}{markup}{_STRUT}"
    page = ElementTree.fromstring(_compiler(system).compile(input=source.encode(), format="svg"))  # type: ignore[arg-type]
    # A colour emoji has a picture and no outline, and counts as missing.
    paths = {f"#{s.get('id')}": s[0].get("d", "") if len(s) == 1 else "" for s in page.iterfind(".//{*}symbol")}
    curves, glyphs = [np.empty((0, 2))], set()

    def collect(group: ElementTree.Element, matrix: svgelements.Matrix) -> None:
        for child in group:
            if child.tag.endswith("}g"):
                collect(child, svgelements.Matrix(child.get("transform", "")) * matrix)
            elif child.tag.endswith("}use"):
                glyphs.add(path := paths[child.attrib["{http://www.w3.org/1999/xlink}href"]])
                glyph = _glyph(path) + np.array([float(child.get("x", 0)), float(child.get("y", 0))])
                curves.append(glyph * (matrix.a, matrix.d) + (matrix.e, matrix.f - _BASELINE))

    collect(page, svgelements.Matrix())
    return _Set(
        Outline(np.concatenate(curves) / _EM, float(page.attrib["viewBox"].split()[2]) / _EM), frozenset(glyphs)
    )


@cache
def _glyph(path: str) -> NDArray[np.float64]:
    points = []
    for part in svgelements.Path(path):
        if isinstance(part, svgelements.Move):
            continue
        start, end = complex(part.start), complex(part.end)
        if isinstance(part, svgelements.CubicBezier):
            points += [start, complex(part.control1), complex(part.control2), end]
        elif isinstance(part, svgelements.QuadraticBezier):
            points += [start, (start + 2 * complex(part.control)) / 3, (end + 2 * complex(part.control)) / 3, end]
        elif start != end:
            points += [start, (2 * start + end) / 3, (start + 2 * end) / 3, end]
    return np.array(points, complex).view(float).reshape(-1, 2)

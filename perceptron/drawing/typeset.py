"""Strings as outlines, set by Typst."""

from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple
from xml.etree import ElementTree

import numpy as np
import svgelements

from perceptron.drawing.fonts import Font, compile_svg
from perceptron.drawing.markup import MATH_TOKEN, Inks, markup
from perceptron.drawing.markup import Style as Style
from perceptron.drawing.shapes import Array, straight
from perceptron.messages import InputError
from perceptron.story.formula import quoted

_EM, _BASELINE = 100, 400
# What Typst sets in this colour takes the colour that the caller writes in.
PLAIN = "#010203"
_PAGE = (
    "#set page(width: auto, height: auto, margin: 0pt, fill: none)\n"
    f'#set text(size: {_EM}pt, overhang: false, fill: rgb("{PLAIN}"))\n'
)
_WORDS_FONT, _MATHS_FONT = '"Libertinus Serif"', '"New Computer Modern Math"'
_SETTINGS = {"bold": 'weight: "bold"', "math": "spacing: 78%"}
# The struts fix the baseline, and keep the spaces at both ends.
_STRUT = f"#box(width: 0pt, height: {_BASELINE}pt)"
_NO_CURVES = np.empty((0, 2))
_SAMPLE = "Every point on the wrong side of the line is 1 mistake."


class Outline(NamedTuple):
    """Cubic curves by colour, for type of size 1 that starts at the origin, on its baseline."""

    inks: dict[str, Array]
    width: float

    @property
    def curves(self) -> Array:
        return np.concatenate([_NO_CURVES, *self.inks.values()])


@lru_cache(maxsize=256)
def outline(text: str, style: Style, inks: Inks = (), font: Font | None = None) -> Outline:
    if style != "math":
        return _typeset(text, style, inks, font)
    # Numbers change on every frame, so a formula is joined from pieces that are set once.
    curves, width = [_NO_CURVES], 0.0
    for token in MATH_TOKEN.finditer(text):
        piece, advance = _piece(token[0], font)
        curves.append(piece + np.array([width, 0]))
        width += advance
    return Outline({PLAIN: np.concatenate(curves)}, width)


@lru_cache(maxsize=512)
def _piece(token: str, font: Font | None) -> tuple[Array, float]:
    # Spaces and operators keep their widths in any font, since a sum's terms are placed one by one.
    piece = _typeset(token, "math", (), None if token in " =≈+·×→<>≤≥" else font)
    # Set tight, a product's dot would be read as a decimal point.
    margin = 0.14 if token == "·" else 0
    return piece.curves + np.array([margin, 0]), piece.width + 2 * margin


def is_built_in(text: str) -> bool:
    """Do the fonts that Typst brings have all of it?"""
    return all(_has_glyph(character, None, False) for character in set(text))


def require_glyphs(text: str, place: str, font: Font | None = None) -> None:
    for character in sorted(set(text) - set(map(chr, range(32, 127)))):
        is_surrogate = "\ud800" <= character <= "\udfff"
        if is_surrogate or not (_has_glyph(character, font, False) or _has_glyph(character, font, True)):
            raise InputError(
                f"No font has an outline for the character {character!r} (U+{ord(character):04X}) in {place}. "
                "Install a font that has it, such as Noto, or reword the text."
            )


def _typeset(text: str, style: Style, inks: Inks, font: Font | None) -> Outline:
    # The maths font draws nothing for a character that it lacks, so the words' font is asked.
    rare = [character for character in set(text) if not _has_glyph(character, font, False)]
    # One that only a house font has is given a whole em here, since that font must fit the room that this one takes.
    padding = "\N{EM SPACE}" if style == "math" else "\N{EN SPACE}"
    padded = {ord(character): character + padding for character in rare if not _has_glyph(character, font, True)}
    body, system = markup(text.translate(padded), style, inks), len(rare) > len(padded)
    page = _page(body, style, font, _scale(font, style) if font else 1, system)
    found: dict[str, list[Array]] = {}
    for colour, curves in _marks(page, svgelements.Matrix(), _glyph_paths(page)):
        found.setdefault(colour, []).append(curves)
    by_colour = {colour: (np.concatenate(some) - (0, _BASELINE)) / _EM for colour, some in found.items()}
    return Outline(by_colour, _width(page))


@cache
def _has_glyph(character: str, font: Font | None, system: bool) -> bool:
    is_common = character.isascii() or "А" <= character <= "я"
    return is_common or _glyphs(character, font, system).isdisjoint(_no_glyph(font))


@cache
def _no_glyph(font: Font | None) -> set[str]:
    # A colour emoji has a picture and no outline, and counts as missing.
    return _glyphs("\U0010fffd", font, system=False) | {""}


def _glyphs(text: str, font: Font | None, system: bool) -> set[str]:
    # The built-in font comes first, because its mark for a missing character is known not to be blank.
    families = f"{_WORDS_FONT}, {quoted(font.family)}" if font else _WORDS_FONT
    source = f"{_PAGE}#set text(font: ({families},))\n{markup(text, 'name')}"
    return set(_glyph_paths(ElementTree.fromstring(compile_svg(source, system=system, font=font))).values())


@cache
def _scale(font: Font, style: Style) -> float:
    """The size at which a house font is no wider than the built-in one, for which every layout is made."""
    sample = markup("0123456789" if style == "math" else _SAMPLE, "name")
    usual, own = (_width(_page(sample, style, one, 1, system=False)) for one in (None, font))
    return min(1, usual / own)


def _page(body: str, style: Style, font: Font | None, scale: float, system: bool) -> ElementTree.Element:
    families = _MATHS_FONT if style in ("math", "formula") else _WORDS_FONT
    if font:
        families = f"{quoted(font.family)}, {families}"
    source = (
        f"{_PAGE}#set text(font: ({families},), size: {scale * _EM:.2f}pt, {_SETTINGS.get(style, '')})\n"
        f"#show math.equation: set text(size: {_EM}pt)\n{_STRUT}{body}{_STRUT}"
    )
    return ElementTree.fromstring(compile_svg(source, system=system, font=font))


def _width(page: ElementTree.Element) -> float:
    return float(page.attrib["viewBox"].split()[2]) / _EM


def _glyph_paths(page: ElementTree.Element) -> dict[str, str]:
    symbols = page.iterfind(".//{*}symbol")
    return {f"#{symbol.get('id')}": symbol[0].get("d", "") if len(symbol) == 1 else "" for symbol in symbols}


def _marks(group: ElementTree.Element, outer: svgelements.Matrix, paths: dict[str, str]) -> Iterator[tuple[str, Array]]:
    """Each glyph and each rule, with its colour."""
    for child in group:
        matrix = _matrix(child.attrib["transform"]) * outer if "transform" in child.attrib else outer
        if child.tag.endswith("}g"):
            yield from _marks(child, matrix, paths)
        elif child.tag.endswith("}use"):
            glyph = _curves(paths[child.attrib["{http://www.w3.org/1999/xlink}href"]])
            at = np.array([float(child.get("x", 0)), float(child.get("y", 0))])
            yield child.get("fill", PLAIN), _moved(glyph + at, matrix)
        elif child.tag.endswith("}path") and "stroke" in child.attrib:
            yield child.attrib["stroke"], _moved(_rule(child.attrib["d"], float(child.attrib["stroke-width"])), matrix)


_matrix = lru_cache(maxsize=256)(svgelements.Matrix)


def _moved(points: Array, matrix: svgelements.Matrix) -> Array:
    rows = np.array([[matrix.a, matrix.b], [matrix.c, matrix.d], [matrix.e, matrix.f]], float)
    moved: Array = points @ rows[:2] + rows[2]
    return moved


def _rule(path: str, thickness: float) -> Array:
    """A fraction's or a root's bar, which Typst strokes, as an outline to fill."""
    if not len(points := _curves(path)):
        return _NO_CURVES
    start, end = points[0], points[-1]
    across = (end - start)[::-1] * (1, -1) * thickness / 2 / np.hypot(*(end - start))
    # It turns the same way as a glyph's outline, so that they do not cancel where they overlap.
    return straight(np.array([start - across, end - across, end + across, start + across, start - across]))


@cache
def _curves(path: str) -> Array:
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

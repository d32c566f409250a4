"""A house style: colours with one meaning each, a font and a logo."""

import re
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

from perceptron.drawing.bitmaps import read_bitmap
from perceptron.drawing.fonts import FONT_SUFFIXES, Font, font_in_file, installed_font
from perceptron.drawing.shapes import Bitmap
from perceptron.files import PathLike, located, read_toml
from perceptron.messages import InputError, require_choice


@dataclass(frozen=True)
class Theme:
    """`files` are those that the font and the logo came from."""

    background: str
    card: str
    track: str
    text: str
    muted: str
    negative: str
    positive: str
    negative_side: str
    positive_side: str
    line: str
    update: str
    flip: str
    valley: str
    hill: str
    third_run: str
    fourth_run: str
    x_input: str
    y_input: str
    font: Font | None = None
    logo: Bitmap | None = None
    files: tuple[Path, ...] = ()

    def of_class(self, label: float) -> str:
        return self.positive if label >= 0 else self.negative

    def of_input(self, index: int) -> str:
        """An input keeps its colour on its axis, its wire, its weight and its term. The bias has the text's."""
        return (self.x_input, self.y_input, self.text)[index]

    def of_side(self, label: float) -> str:
        return self.positive_side if label >= 0 else self.negative_side


# Orange and blue stay apart for colour-blind viewers, and the two sides differ in lightness for grey print.
THEMES = {
    "dark": Theme(
        background="#10141f", card="#1a2030", track="#303a52", text="#eef1f8", muted="#a3adc2",
        negative="#ff8a5c", positive="#5cb0ff", negative_side="#2e1c1e", positive_side="#1b3557",
        line="#6af0b4", update="#6af0b4", flip="#bd9bff", valley="#060a12", hill="#d8cfae",
        third_run="#ff7fae", fourth_run="#8391ad", x_input="#ffd84d", y_input="#f77fc4",
    ),
    "light": Theme(
        background="#ffffff", card="#f1f3f8", track="#d3d9e6", text="#151a2b", muted="#535d75",
        negative="#c8410f", positive="#0b57b8", negative_side="#fff1e8", positive_side="#c6ddf7",
        line="#00734a", update="#00734a", flip="#6f35d4", valley="#ffffff", hill="#5c584c",
        third_run="#c21f6b", fourth_run="#606c86", x_input="#8a6100", y_input="#b81f6e",
    ),
}  # fmt: skip

COLOURS = tuple(field.name for field in fields(Theme) if field.type is str)
# How much of a class's colour its side has. The shares differ, to keep the sides apart in grey print.
_TINTS = {"negative": 0.1, "positive": 0.25}


def load_theme(theme: PathLike) -> Theme:
    """A built-in theme, or a TOML file that starts from one."""
    if theme in THEMES:
        return THEMES[str(theme)]
    if not Path(str(theme)).suffix:
        raise InputError(f"--theme must be dark, light or a .toml file, not {theme!r}.")
    table = read_toml(theme)
    try:
        for name in table:
            require_choice("a key", name, (*COLOURS, "base", "font", "logo"))
        return _branded(_coloured(table), table, located(theme).parent)
    except InputError as error:
        raise InputError(f"{theme}: {error}") from None


def _coloured(table: dict[str, Any]) -> Theme:
    base = table.get("base", "dark")
    require_choice("base", base, THEMES)
    colours: dict[str, Any] = {name: _colour(name, table[name]) for name in COLOURS if name in table}
    background = colours.get("background", THEMES[base].background)
    for name, share in _TINTS.items():
        if name in colours:
            colours.setdefault(f"{name}_side", mix(background, colours[name], share))
    return replace(THEMES[base], **colours)


def _colour(name: str, value: object) -> str:
    if not isinstance(value, str) or not re.fullmatch(r"#([0-9a-fA-F]{3}){1,2}", value):
        raise InputError(f'{name} is {value!r}. Write a colour like "#1a2b3c".')
    return re.sub(r"(\w)", r"\1\1", value) if len(value) == len("#abc") else value


def _branded(theme: Theme, table: dict[str, Any], folder: Path) -> Theme:
    if font := _name_of("font", table):
        if font.lower().endswith(FONT_SUFFIXES):
            file = folder / located(font)
            theme = replace(theme, font=font_in_file(file), files=(file,))
        else:
            theme = replace(theme, font=installed_font(font))
    if logo := _name_of("logo", table):
        file = folder / located(logo)
        theme = replace(theme, logo=read_bitmap(file), files=(*theme.files, file))
    return theme


def _name_of(key: str, table: dict[str, Any]) -> str | None:
    name = table.get(key)
    if name is not None and not (isinstance(name, str) and name.isprintable() and name.strip()):
        raise InputError(f"{key} is {name!r}. Write a name in quotes, with / between folders.")
    return name


def mix(first: str, second: str, share: float) -> str:
    pairs = zip(bytes.fromhex(first[1:]), bytes.fromhex(second[1:]), strict=True)
    return "#" + bytes(round(one + (other - one) * share) for one, other in pairs).hex()

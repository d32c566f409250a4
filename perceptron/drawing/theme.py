"""Colours, with one meaning each."""

import re
from dataclasses import dataclass, fields, replace
from pathlib import Path

from perceptron.drawing.fonts import Font
from perceptron.files import PathLike, read_toml
from perceptron.messages import InputError, require_choice


@dataclass(frozen=True)
class Theme:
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
        line="#6af0b4", update="#ffd84d", flip="#bd9bff", valley="#060a12", hill="#d8cfae",
        third_run="#ff7fae", fourth_run="#8391ad", x_input="#ffd84d", y_input="#ff9ccb",
    ),
    "light": Theme(
        background="#ffffff", card="#f1f3f8", track="#d3d9e6", text="#151a2b", muted="#535d75",
        negative="#c8410f", positive="#0b57b8", negative_side="#fff1e8", positive_side="#c6ddf7",
        line="#00734a", update="#8f5a00", flip="#6f35d4", valley="#ffffff", hill="#5c584c",
        third_run="#c21f6b", fourth_run="#737f99", x_input="#8a6100", y_input="#b81f6e",
    ),
}  # fmt: skip


def load_theme(theme: PathLike) -> Theme:
    """A built-in theme, or a TOML file of colours that may start from one with `base`."""
    if theme in THEMES:
        return THEMES[str(theme)]
    if not Path(str(theme)).suffix:
        raise InputError(f"--theme must be dark, light or a .toml file, not {theme!r}.")
    colours = read_toml(theme)
    require_choice(f"{theme}: base", base := colours.pop("base", "dark"), THEMES)
    for name, colour in colours.items():
        require_choice(f"{theme}: a colour's name", name, [field.name for field in fields(Theme)])
        if not isinstance(colour, str) or not re.fullmatch(r"#([0-9a-fA-F]{3}){1,2}", colour):
            raise InputError(f'{theme}: {name} is {colour!r}. Write a colour like "#1a2b3c".')
        if len(colour) == 4:
            colours[name] = re.sub(r"(\w)", r"\1\1", colour)
    return replace(THEMES[base], **colours)


def mix(first: str, second: str, share: float) -> str:
    pairs = zip(bytes.fromhex(first[1:]), bytes.fromhex(second[1:]), strict=True)
    return "#" + bytes(round(one + (other - one) * share) for one, other in pairs).hex()

"""A house logo, read once into a PNG that has the shape of its place on the page."""

from pathlib import Path

from perceptron.drawing.layout import LOGO
from perceptron.files import read_bytes
from perceptron.messages import InputError
from perceptron.story.formula import quoted

_MAX_LOGO_BYTES = 20_000_000
# Pixels to a page unit: enough for the largest picture of the smallest page.
_SHARPNESS = 7
LOGO_PIXELS = LOGO[0] * _SHARPNESS, LOGO[1] * _SHARPNESS


def read_logo(path: Path) -> bytes:
    """The logo keeps its proportions, and stands at the right of its place."""
    import typst

    if path.suffix.lower() not in (".png", ".svg"):
        raise InputError(f"{path} must be a .png or .svg file.")
    read_bytes(path, _MAX_LOGO_BYTES)
    file, (width, height) = path.resolve(), LOGO
    source = (
        f"#set page(width: {width}pt, height: {height}pt, margin: 0pt, fill: none)\n"
        f"#let logo = image.with({quoted(file.name)})\n"
        f"#context place(right + horizon, if measure(logo(height: {height}pt)).width > {width}pt "
        f"{{ logo(width: {width}pt) }} else {{ logo(height: {height}pt) }})"
    )
    try:
        png = typst.Compiler(root=file.parent).compile(input=source.encode(), format="png", ppi=72 * _SHARPNESS)
    except typst.TypstError as error:
        raise InputError(f"{path} cannot be read as a picture: {error.message}. Save it again as PNG or SVG.") from None
    assert isinstance(png, bytes)
    return png

"""An author's picture, such as a logo, read into the one form that every format can show."""

from io import BytesIO

from perceptron.drawing.shapes import Bitmap
from perceptron.files import PathLike, read_bytes
from perceptron.messages import InputError

_MAX_BYTES, _MAX_PIXELS = 20_000_000, 50_000_000
# Three times what a logo's place holds in a 4K film, so that it stays sharp in print too.
_SIDE = 1024
_SVG_PAGE = f"""#set page(width: auto, height: auto, margin: 0pt, fill: none)
#let picture(..size) = image("picture.svg", ..size)
#context {{
  let own = measure(picture())
  if own.width > own.height {{ picture(width: {_SIDE}pt) }} else {{ picture(height: {_SIDE}pt) }}
}}"""


def read_bitmap(path: PathLike) -> Bitmap:
    """A PNG or SVG file."""
    from PIL import Image

    content = read_bytes(path, _MAX_BYTES)
    if str(path).lower().endswith(".svg"):
        content = _drawn_svg(path, content)
    try:
        with Image.open(BytesIO(content), formats=["PNG"]) as opened:
            if opened.width * opened.height > _MAX_PIXELS:
                raise Image.DecompressionBombError
            # Pillow would clip 16-bit greys to white.
            image = opened.point(lambda grey: grey / 257) if opened.mode == "I;16" else opened
            image = image.convert("RGBA")
    except Image.DecompressionBombError:
        raise InputError(f"{path}: the picture has more than {_MAX_PIXELS:,} pixels. Save a smaller one.") from None
    except (OSError, SyntaxError, ValueError):
        raise InputError(f"{path}: cannot read it as a picture. Save it again as PNG or SVG.") from None
    image.thumbnail((_SIDE, _SIDE), Image.Resampling.LANCZOS)
    png = BytesIO()
    image.save(png, "PNG", compress_level=3)
    return Bitmap(png.getvalue(), image.size)


def _drawn_svg(path: PathLike, content: bytes) -> bytes:
    import typst

    from perceptron.drawing.documents import set_document

    try:
        return set_document(_SVG_PAGE, {"picture.svg": content}, "png", system_fonts=b"<text" in content)
    except typst.TypstError as error:
        raise InputError(f"{path}: cannot read it as SVG: {error.message}. Save it again, or as PNG.") from None

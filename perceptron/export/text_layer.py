"""Makes a PDF's words selectable: each is set again, as real but invisible text, exactly over its outlines."""

import json
from collections.abc import Sequence
from math import atan2, degrees, hypot
from typing import Any, NamedTuple

from perceptron.drawing.documents import set_document
from perceptron.drawing.shapes import Shape
from perceptron.drawing.typeset import is_built_in
from perceptron.stage.stage import Stage

# The words arrive as data, so nothing in them is read as markup.
_DOCUMENT = """
#let data = json("data.json")
#set document(title: data.title, date: none)
#set page(width: data.width * 1pt, height: data.height * 1pt, margin: 0pt, fill: none)
#set text(lang: data.language, fill: rgb(0, 0, 0, 0), top-edge: "baseline", ligatures: false, overhang: false)
#show heading: none
#for (number, sheet) in data.pages.enumerate() {
  page(background: image("drawn.pdf", page: number + 1, width: 100%), {
    if sheet.bookmark != none { place(heading(sheet.bookmark)) }
    for word in sheet.words {
      context {
        let body = text(size: word.size * 1pt, word.text)
        let own = measure(body).width
        if own > 0pt {
          let stretched = scale(x: word.length * 1pt / own * 100%, origin: left, box(width: own + 1pt, body))
          place(dx: word.x * 1pt, dy: word.y * 1pt, rotate(word.angle * 1deg, origin: top + left, stretched))
        }
      }
    }
  })
}
"""


class Page(NamedTuple):
    words: list[Shape]
    bookmark: str | None


def with_text(drawn: bytes, pages: Sequence[Page], size: tuple[float, float], stage: Stage, title: str) -> bytes:
    """`drawn` is a PDF with these pages, whose size is in points."""
    scale = size[0] / stage.layout.page.width
    described = [
        {"bookmark": page.bookmark, "words": [_word(shape, stage, scale) for shape in page.words if _shows(shape)]}
        for page in pages
    ]
    data = {"title": title, "language": stage.words.language, "width": size[0], "height": size[1], "pages": described}
    files = {"drawn.pdf": drawn, "data.json": json.dumps(data).encode()}
    text = "".join(shape.text for page in pages for shape in page.words)
    return set_document(_DOCUMENT, files, "pdf", system_fonts=not is_built_in(text))


def _shows(shape: Shape) -> bool:
    return shape.opacity > 0 and any(shape.place[:2]) and len(shape.curves()) > 0


def _word(shape: Shape, stage: Stage, scale: float) -> dict[str, Any]:
    """A line of text starts at its form's origin, and is of size 1 there."""
    across, down, _, _, x, y = shape.place
    size = hypot(across, down) * scale
    return {
        "text": shape.text,
        "x": (x - stage.layout.page.left) * scale,
        "y": (y - stage.layout.page.top) * scale,
        "size": size,
        "angle": degrees(atan2(down, across)),
        "length": max(0.1, Shape(shape.form, shape.colour).bounds().right) * size,
    }

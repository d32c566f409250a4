"""Where things go. Lengths are in page units, with the origin at the centre and y pointing down."""

from dataclasses import dataclass
from math import log
from typing import NamedTuple

Size = tuple[int, int]

SMALLEST_TYPE = 28.0
SMALLEST_TYPE_PIXELS = 13
# Each layout's page. A picture of another shape gets a page that is longer one way.
PAGES = {"wide": (1600, 900), "square": (1240, 1240), "tall": (900, 1600), "plane": (620, 620)}
SHEET = (2400, 1600)
_MARGIN = 36
_CAPTION_HEIGHTS = {"wide": 100, "square": 108, "tall": 176}
_LOGO = 130, 56
# Phone apps put their controls over this share of a tall picture, at its foot.
_COVERED = 0.2


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @staticmethod
    def around(centre: tuple[float, float], width: float, height: float) -> "Box":
        return Box(centre[0] - width / 2, centre[1] - height / 2, centre[0] + width / 2, centre[1] + height / 2)

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def centre(self) -> tuple[float, float]:
        return self.at(0.5, 0.5)

    def at(self, across: float, down: float) -> tuple[float, float]:
        return self.left + across * self.width, self.top + down * self.height

    def inset(self, across: float, down: float) -> "Box":
        return Box(self.left + across, self.top + down, self.right - across, self.bottom - down)

    def nearest(self, point: tuple[float, float]) -> tuple[float, float]:
        return min(max(point[0], self.left), self.right), min(max(point[1], self.top), self.bottom)

    def depth_of(self, point: tuple[float, float]) -> float:
        """How far inside the box a point is. Negative outside."""
        return min(point[0] - self.left, self.right - point[0], point[1] - self.top, self.bottom - point[1])

    def cut_top(self, height: float, gap: float = 0) -> tuple["Box", "Box"]:
        return self._replace(bottom=self.top + height), self._replace(top=self.top + height + gap)

    def cut_left(self, width: float, gap: float = 0) -> tuple["Box", "Box"]:
        return self._replace(right=self.left + width), self._replace(left=self.left + width + gap)

    def grid(self, columns: int, rows: int, gap: float) -> list["Box"]:
        width, height = (self.width + gap) / columns, (self.height + gap) / rows
        corners = [(self.left + c * width, self.top + r * height) for r in range(rows) for c in range(columns)]
        return [Box(x, y, x + width - gap, y + height - gap) for x, y in corners]


@dataclass(frozen=True)
class Layout:
    """The picture goes in `content`, and no words go below `lowest_words`. `pixel` is a pixel's size in page units."""

    name: str
    page: Box
    pixel: float
    content: Box
    caption: Box | None
    logo: Box | None
    lowest_words: float
    captions: bool = True


def pixel_of(page: Size, size: Size) -> float:
    return max(page[0] / size[0], page[1] / size[1])


def is_legible(name: str, size: Size) -> bool:
    return SMALLEST_TYPE / pixel_of(PAGES[name], size) >= SMALLEST_TYPE_PIXELS


def nearest_shape(size: Size) -> str:
    return min(
        ("wide", "square", "tall"), key=lambda name: abs(log(PAGES[name][0] * size[1] / PAGES[name][1] / size[0]))
    )


def make_layout(name: str, size: Size, *, captions: bool = True, logo: bool = False, sheet: bool = False) -> Layout:
    """The `plane` layout has no captions, and a sheet's are within its content."""
    pixel = pixel_of(PAGES[name], size)
    if sheet:
        pixel = min(pixel_of(SHEET if size[0] > size[1] else SHEET[::-1], size), SMALLEST_TYPE / SMALLEST_TYPE_PIXELS)
    page = Box(-size[0] * pixel / 2, -size[1] * pixel / 2, size[0] * pixel / 2, size[1] * pixel / 2)
    content = page.inset(20 if name == "plane" else _MARGIN, 16)
    caption_height = _CAPTION_HEIGHTS.get(name, 0) if captions and not sheet else 0
    if name == "tall":
        return _tall(page, pixel, content, caption_height, logo)
    content, foot = content.cut_top(content.height - max(caption_height, _LOGO[1] + 6 if logo else 0))
    caption = foot.inset(_LOGO[0] + 16 if logo else 30, 0) if caption_height else None
    return Layout(name, page, pixel, content, caption, _logo_in(foot) if logo else None, page.bottom, captions)


def _tall(page: Box, pixel: float, content: Box, caption_height: float, logo: bool) -> Layout:
    """The words go above the picture, which leaves it the part that a phone covers."""
    head, content = content.cut_top(_LOGO[1] + 14 if logo else 30)
    caption, content = content.cut_top(caption_height, 18)
    lowest_words = page.at(0, 1 - _COVERED)[1]
    logo_box = _logo_in(head) if logo else None
    return Layout("tall", page, pixel, content, caption if caption_height else None, logo_box, lowest_words)


def _logo_in(strip: Box) -> Box:
    middle = strip.centre[1]
    return Box(strip.right - _LOGO[0], middle - _LOGO[1] / 2, strip.right, middle + _LOGO[1] / 2)

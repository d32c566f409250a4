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
_MARGIN, _GAP = 36, 14
_WEIGHTS, _SUM = 264, 184


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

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

    def cut_top(self, height: float, gap: float = 0) -> tuple["Box", "Box"]:
        return self._replace(bottom=self.top + height), self._replace(top=self.top + height + gap)

    def cut_left(self, width: float, gap: float = 0) -> tuple["Box", "Box"]:
        return self._replace(right=self.left + width), self._replace(left=self.left + width + gap)

    def grid(self, columns: int, rows: int, gap: float) -> list["Box"]:
        width, height = (self.width + gap) / columns, (self.height + gap) / rows
        corners = [(self.left + c * width, self.top + r * height) for r in range(rows) for c in range(columns)]
        return [Box(x, y, x + width - gap, y + height - gap) for x, y in corners]


class Panel(NamedTuple):
    """The area beside the plane, whole and as three cards."""

    whole: Box
    weights: Box
    sum: Box
    chart: Box


@dataclass(frozen=True)
class Layout:
    """The `plane` layout has no panel, caption or strip, and a sheet's captions are within its content.

    `pixel` is a pixel's size in page units.
    """

    page: Box
    pixel: float
    header: Box
    content: Box
    plane: Box
    panel: Panel | None
    caption: Box | None
    strip: Box | None


def pixel_of(page: Size, size: Size) -> float:
    return max(page[0] / size[0], page[1] / size[1])


def is_legible(name: str, size: Size) -> bool:
    return SMALLEST_TYPE / pixel_of(PAGES[name], size) >= SMALLEST_TYPE_PIXELS


def nearest_shape(size: Size) -> str:
    return min(
        ("wide", "square", "tall"), key=lambda name: abs(log(PAGES[name][0] * size[1] / PAGES[name][1] / size[0]))
    )


def make_layout(name: str, size: Size, *, captions: bool = True, titled: bool = False, sheet: bool = False) -> Layout:
    pixel = pixel_of(PAGES[name], size)
    if sheet:
        pixel = min(pixel_of(SHEET if size[0] > size[1] else SHEET[::-1], size), SMALLEST_TYPE / SMALLEST_TYPE_PIXELS)
    page = Box(-size[0] * pixel / 2, -size[1] * pixel / 2, size[0] * pixel / 2, size[1] * pixel / 2)
    if name == "plane" or sheet:
        header, content = page.inset(_MARGIN if sheet else 20, 14).cut_top(128 if titled and not sheet else 64, 4)
        return Layout(page, pixel, header, content, content, None, content if sheet and captions else None, None)
    header, body = page.inset(_MARGIN, 14).cut_top(68, 6)
    body, strip = body.cut_top(body.height - 24, 6)
    caption = None
    if captions:
        body, caption = body.cut_top(body.height - (170 if name == "tall" else 100), 8)
        caption = caption.inset(0 if name == "tall" else 40, 0)
    plane, panel = {"wide": _beside, "square": _below_in_two, "tall": _below}[name](body)
    return Layout(page, pixel, header, body, plane, panel, caption, strip)


def _stacked(area: Box) -> Panel:
    weights, rest = area.cut_top(_WEIGHTS, _GAP)
    return Panel(area, weights, *rest.cut_top(_SUM, _GAP))


def _beside(body: Box) -> tuple[Box, Panel]:
    plane, area = body.cut_left(body.width - 720, 30)
    return plane, _stacked(area)


def _below(body: Box) -> tuple[Box, Panel]:
    plane, area = body.cut_top(body.height - 660, _GAP)
    return plane, _stacked(area)


def _below_in_two(body: Box) -> tuple[Box, Panel]:
    plane, area = body.cut_top(body.height - _WEIGHTS - _SUM - 2 * _GAP, _GAP)
    left, chart = area.cut_left(max(690, area.width / 2), _GAP)
    return plane, Panel(area, *left.cut_top(_WEIGHTS, _GAP), chart)

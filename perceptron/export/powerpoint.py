"""A PowerPoint deck: on each slide, one clip of the film that plays when it opens."""

import re
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from PIL.ImageColor import getrgb
from pptx import Presentation
from pptx.dml.color import RGBColor
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.enum.text import PP_ALIGN
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.oxml.ns import qn
from pptx.oxml.xmlchemy import OxmlElement
from pptx.util import Pt

from perceptron.export.codecs import H264
from perceptron.export.encoded import Video
from perceptron.export.output import Output
from perceptron.export.slide_plan import HEADING, Slide, heading_of, slides_of
from perceptron.export.stretches import encode
from perceptron.film.film import Film

# In English Metric Units: 13⅓ inches, as PowerPoint's own wide slides, and the 1 inch that it allows at least.
_LONG_SIDE, _SHORTEST_SIDE = 12_192_000, 914_400
_LONGEST_PROPERTY = 255
_NOT_IN_XML = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


def write_pptx(path: Path, output: Output) -> None:
    video, size = encode(output, H264, as_clips=True), output.target.size
    deck: Any = Presentation()
    width, height = (round(_LONG_SIDE * side / max(size)) for side in size)
    _resize(deck, max(width, _SHORTEST_SIDE), max(height, _SHORTEST_SIDE))
    _describe(deck, output.title, video.film.stage.words.language)
    for slide in slides_of(video.film.timeline, float(output.target.fps)):
        page = _add_page(deck, video.film, slide)
        band = 0.0
        if heading := heading_of(video.film, slide.stop):
            band = HEADING
            _set_heading(page.shapes.title, heading, width, height)
        frame = band * width / 2, band * height, (1 - band) * width, (1 - band) * height
        _add_clip(page, video, slide, [round(side) for side in frame])
    _list_notes_master(deck)
    _save_without_dates(deck, path)


def _resize(deck: Any, width: int, height: int) -> None:
    """The template is 4:3. Its layouts are resized too, for printed notes and for the slides that an author adds."""
    across, down = width / deck.slide_width, height / deck.slide_height
    # The master comes last, because the layouts inherit their places from it.
    for layout in (*deck.slide_layouts, deck.slide_master):
        for shape in layout.placeholders:
            box = shape.left * across, shape.top * down, shape.width * across, shape.height * down
            shape.left, shape.top, shape.width, shape.height = map(round, box)
    deck.slide_width, deck.slide_height = width, height
    del deck.element.sldSz.attrib["type"]
    (image,) = (one for one in deck.notes_master.placeholders if one.element.ph_type == PP_PLACEHOLDER.SLIDE_IMAGE)
    scale = min(image.width / width, image.height / height)
    image.left += round((image.width - width * scale) / 2)
    image.width, image.height = round(width * scale), round(height * scale)


def _describe(deck: Any, title: str, language: str) -> None:
    """Replaces the template's own author, dates, thumbnail and printer."""
    properties = deck.core_properties
    del properties._element[:]
    properties.title, properties.language = _plain(title)[:_LONGEST_PROPERTY], language
    for relations in (deck.part.package._rels, deck.part.rels):
        for name, relation in list(relations.items()):
            if relation.reltype in (RELATIONSHIP_TYPE.THUMBNAIL, RELATIONSHIP_TYPE.PRINTER_SETTINGS):
                relations.pop(name)


def _add_page(deck: Any, film: Film, slide: Slide) -> Any:
    """Its title lies under the clip, and names it in the outline and for screen readers."""
    page = deck.slides.add_slide(deck.slide_layouts.get_by_name("Title Only"))
    theme = film.stage.theme
    page.background.fill.solid()
    page.background.fill.fore_color.rgb = _colour(theme.background)
    page.shapes.title.text = _plain(film.chapter_title(slide.stop))
    page.shapes.title.text_frame.paragraphs[0].runs[0].font.color.rgb = _colour(theme.text)
    page.notes_slide.notes_text_frame.text = _plain("\n".join(beat.caption for beat in slide.beats if beat.caption))
    return page


def _set_heading(title: Any, heading: str, width: int, height: int) -> None:
    """Brings the title out from under the clip, as text that can be edited."""
    margin = round(HEADING * width * 0.65)
    title.left, title.top, title.width, title.height = margin, 0, width - 2 * margin, round(HEADING * height)
    (paragraph,) = title.text_frame.paragraphs
    paragraph.alignment = PP_ALIGN.LEFT
    (run,) = paragraph.runs
    run.text, run.font.bold, run.font.size = heading, True, Pt(24)


def _add_clip(page: Any, video: Video, slide: Slide, frame: list[int]) -> None:
    clip = BytesIO(video.mp4(slide.indices.start, slide.indices.stop))
    poster = BytesIO(video.poster(slide.indices[-1]))
    movie = page.shapes.add_movie(clip, *frame, poster, "video/mp4")
    description = slide.stop.caption or video.film.chapter_title(slide.stop)
    # python-pptx has no calls for alt text, volume or playing without a click.
    movie.element.xpath(".//p:cNvPr")[0].set("descr", _plain(description))
    (media,) = page.element.xpath(".//p:video/p:cMediaNode")
    media.set("vol", "100000")
    media.find(f".//{qn('p:cond')}").set("delay", "0")


def _list_notes_master(deck: Any) -> None:
    """The standard wants the notes' master listed after the slides' master, and python-pptx leaves it out."""
    entry, entries = OxmlElement("p:notesMasterId"), OxmlElement("p:notesMasterIdLst")
    entry.set(qn("r:id"), deck.part.relate_to(deck.notes_master.part, RELATIONSHIP_TYPE.NOTES_MASTER))
    entries.append(entry)
    deck.element.sldMasterIdLst.addnext(entries)


def _colour(code: str) -> Any:
    return RGBColor(*getrgb(code)[:3])  # type: ignore[no-untyped-call]


def _plain(text: str) -> str:
    return _NOT_IN_XML.sub(" ", text)


def _save_without_dates(deck: Any, path: Path) -> None:
    """A zip file stamps each member with the time, so the same deck would never have the same bytes."""
    deck.save(saved := BytesIO())
    with ZipFile(saved) as source, ZipFile(path, "w") as copy:
        for name in source.namelist():
            is_compressed = name.startswith("ppt/media/")
            copy.writestr(ZipInfo(name), source.read(name), ZIP_STORED if is_compressed else ZIP_DEFLATED)

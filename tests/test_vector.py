"""SVG and PDF, drawn by readers that share no code with Cairo, against the PNG."""

from xml.etree import ElementTree

import numpy as np
import pypdfium2
import pytest
from cases import CASES
from films import film_of, psnr
from media import misplaced, pixels_of, svg_drawn
from PIL import Image

from perceptron import InputError, render, train
from perceptron.drawing.bitmaps import read_bitmap

SIZE = (960, 540)
LOGO = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 30 10"><rect width="15" height="10" fill="#ff0000"/></svg>'


def page_drawn(page, width):
    return page.render(scale=width / page.get_width(), rev_byteorder=True).to_numpy()[..., :3]


def assert_alike(vector, png):
    assert psnr(vector, png) > 31 and misplaced(vector, png) < 0.0005
    assert misplaced(np.roll(vector, 1, axis=1), png) > 0.002


@pytest.mark.parametrize(
    "options",
    [{"at": 4, "size": SIZE}, {"scene": "line", "theme": "light", "size": SIZE}, {"scene": "storyboard"}],
)
def test_svg_and_pdf_are_the_png_as_curves(tmp_path, options):
    png, svg, pdf = render(None, [tmp_path / f"a.{kind}" for kind in ("png", "svg", "pdf")], **options).paths
    true, document = pixels_of(png), pypdfium2.PdfDocument(pdf)
    size, page = true.shape[1::-1], document[len(document) - 1]
    assert_alike(svg_drawn(svg, size)[..., :3], true)
    assert_alike(page_drawn(page, size[0]), true)
    kinds = {one.type for one in page.get_objects()}
    assert pypdfium2.raw.FPDF_PAGEOBJ_PATH in kinds and pypdfium2.raw.FPDF_PAGEOBJ_IMAGE not in kinds
    assert not ElementTree.parse(svg).findall(".//{*}image")
    assert len(document) == 1 or options.get("scene") == "line"


def test_pdf_has_a_page_for_each_beat_worth_stopping_on_and_a_bookmark_for_each_chapter(tmp_path):
    trace, options = CASES["errors-left"](), {"scene": "training,classify", "size": SIZE}
    document = pypdfium2.PdfDocument(render(trace, tmp_path / "a.pdf", **options).paths[0])
    film = film_of(trace, **options)
    stops = [beat for beat in film.timeline.beats if not beat.quick]
    assert len(document) == len(stops) < len(film.timeline.beats)
    second = next(index for index, beat in enumerate(stops) if beat.chapter == "classify")
    marks = [(mark.get_title(), mark.get_dest().get_index()) for mark in document.get_toc()]
    assert marks == [(film.stage.words("chapter.training"), 0), (film.stage.words("chapter.classify"), second)]


@pytest.mark.parametrize("name", ["ширина ног", "#read(1) *a* <b> &"])
def test_a_pdfs_words_can_be_found_where_they_are_seen(tmp_path, name):
    trace = train(axis_names=[name, "height"])
    document = pypdfium2.PdfDocument(render(trace, tmp_path / "a.pdf", at=4, size=SIZE, title=name).paths[0])
    film, text = film_of(trace, at=4, size=SIZE, title=name), document[0].get_textpage()
    assert document.get_metadata_value("Title") == name
    for words in (name, "height"):
        shape = next(one for one in film.picture(film.timeline.beats[-1]) if one.role == "axis" and words in one.text)
        first, count = text.search(shape.text).get_next()
        boxes = np.array([text.get_charbox(index) for index in range(first, first + count)])
        found = boxes[:, 0].min(), 540 - boxes[:, 3].max(), boxes[:, 2].max(), 540 - boxes[:, 1].min()
        assert np.abs(found - np.add(shape.bounds(), (800, 450, 800, 450)) * 0.6).max() < 3


def test_the_same_picture_gives_the_same_file(tmp_path):
    (tmp_path / "logo.svg").write_text(LOGO)
    (theme := tmp_path / "house.toml").write_text('logo = "logo.svg"')
    for kind in ("svg", "pdf"):
        first, second = (render(None, tmp_path / f"{n}.{kind}", at=4, theme=theme).paths[0] for n in (1, 2))
        assert first.read_bytes() == second.read_bytes()


def test_a_logo_keeps_its_shape_and_its_clear_parts_in_every_still(tmp_path):
    (tmp_path / "logo.svg").write_text(LOGO)
    (theme := tmp_path / "house.toml").write_text('logo = "logo.svg"')
    paths = [tmp_path / f"a.{kind}" for kind in ("png", "svg", "pdf")]
    png, svg, pdf = render(None, paths, at=4, size=SIZE, theme=theme).paths
    for pixels in (pixels_of(png), svg_drawn(svg, SIZE)[..., :3], page_drawn(pypdfium2.PdfDocument(pdf)[0], SIZE[0])):
        rows, columns = np.nonzero((pixels == (255, 0, 0)).all(axis=2))
        assert (np.ptp(columns) + 1, np.ptp(rows) + 1) == pytest.approx((39, 26), abs=2)
        assert tuple(pixels[rows[9], columns.max() + 20]) == tuple(pixels[0, 0])


def test_a_png_of_any_depth_is_read_and_a_damaged_picture_is_refused(tmp_path):
    Image.fromarray(np.full((4, 6), 0x8080, np.uint16)).save(tmp_path / "deep.png")
    (tmp_path / "read.png").write_bytes(read_bitmap(tmp_path / "deep.png").png)
    assert (pixels_of(tmp_path / "read.png", "RGBA") == (128, 128, 128, 255)).all()
    for name in ("bad.png", "bad.svg"):
        (tmp_path / name).write_bytes(b"\x89PNG <svg")
        with pytest.raises(InputError, match=f"{name}: cannot read it"):
            read_bitmap(tmp_path / name)

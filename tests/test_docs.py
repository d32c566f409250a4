"""The examples in the docs run, page by page, in an empty folder.

In a `console` block, a line that starts with `$` is run. The lines below it are what it prints, with `...` for lines
left out. A block with `file=NAME` is saved under that name. A `sh` block needs a checkout, and is not run.
"""

import re
import runpy
from pathlib import Path

import nbformat
import pytest
from command import run
from nbclient import NotebookClient

from perceptron.film.options import QUALITIES

ROOT = Path(__file__).parent.parent
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def blocks(page):
    return re.findall(r"^```(\w+)(?: file=(\S+))?\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


def check_console(folder, block):
    for line, printed in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", block, re.MULTILINE):
        assert line.startswith("perceptron ")
        ran = run(folder, line.removeprefix("perceptron "))
        assert ran.status == 0, f"{line}\n{ran.err}"
        pattern = "".join("(?:.*\n)*" if one == "..." else f"{re.escape(one)}\n" for one in printed.splitlines())
        assert not printed or re.fullmatch(pattern, ran.out), f"{line}\n{ran.out}"


def has_examples(page):
    return any(kind in ("console", "python") for kind, *_ in blocks(page))


@pytest.mark.parametrize("page", [page for page in PAGES if has_examples(page)], ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path, monkeypatch):
    # Films of several minutes at 1080p60 would make the tests slow.
    monkeypatch.setitem(QUALITIES, "high", (450, 2))
    monkeypatch.chdir(tmp_path)
    names = {}
    for kind, file, block in blocks(page):
        if file:
            Path(file).write_text(block, "utf-8")
        elif kind == "console":
            check_console(tmp_path, block)
        elif kind == "python":
            exec(block, names)
    assert not Path("media").exists()


def links(page):
    return [link for link in re.findall(r"\]\((.*?)\)", page.read_text("utf-8")) if not link.startswith("https:")]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, _, anchor in (link.partition("#") for link in links(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", one.lower()).replace(" ", "-") for one in headings]


def test_the_gallery_is_small_and_holds_just_what_the_docs_show():
    gallery = runpy.run_path(str(ROOT / "scripts" / "gallery.py"))
    shown = {Path(link).name for page in PAGES for link in links(page) if link.endswith((".png", ".gif"))}
    assert shown == gallery["PICTURES"].keys()
    assert sum((gallery["GALLERY"] / name).stat().st_size for name in shown) < 4_000_000


def test_the_notebook_shows_a_trace_and_its_films(tmp_path):
    notebook = nbformat.read(ROOT / "examples" / "notebook.ipynb", 4)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    shown = "".join(output.get("data", {}).get("text/html", "") for output in outputs)
    assert "Q = 0 at step" in shown and "data:image/gif;base64" in shown and "data:video/mp4;base64" in shown

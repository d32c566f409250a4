"""The deck's menu, panel and layout, with a keyboard, a screen reader and a thumb."""

import re
from dataclasses import replace
from pathlib import Path

import pytest
from browsers import chromium
from decks import MARKUP, WATCH, lesson, made_film, waits_on, with_beats, written
from playwright.sync_api import expect

import perceptron
from perceptron.export import slide_data
from perceptron.stage.run_verbs import go_to

DOCS = Path(__file__).parents[1] / "docs" / "slides.md"
BOXES = "(selector) => [...document.querySelectorAll(selector)].map((one) => one.getBoundingClientRect().toJSON())"


@pytest.fixture(scope="module")
def new_tab():
    with chromium() as opener:
        yield opener


@pytest.fixture
def open_tab(new_tab):
    tabs = []

    def open_tab(address, size=(960, 600), **options):
        tabs.append(new_tab(WATCH, size, **options))
        tabs[-1].open(address)
        return tabs[-1]

    yield open_tab
    for tab in tabs:
        tab.close()
        assert not tab.faults


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    return written(tmp_path_factory.mktemp("deck"), lesson())


def test_the_menu_works_from_the_keyboard_and_gives_the_focus_back(open_tab, address):
    tab = open_tab(f"{address}#slide-4")
    waits_on(tab, 724)
    button = tab.page.get_by_role("button", name="Go to…")
    button.press("Enter")
    groups = {one.locator("legend").inner_text(): one for one in tab.page.get_by_role("group").all()}
    assert {name: one.get_by_role("button").all_inner_texts() for name, one in groups.items()} == {
        "Chapters": ["From objects to points", "A neuron learns", "What was learned"],
        "Flips": ["step 4"],
        "Vertical lines": ["step 13"],
    }
    tab.press("ArrowUp ArrowUp ArrowDown")
    assert tab.text("#counter") == "4 / 5"
    tab.press("Enter")
    waits_on(tab, 324)
    expect(button).to_be_focused()
    tab.press("g")
    tab.page.get_by_role("button", name="A neuron learns").click()
    waits_on(tab, 19)


def test_chapters_are_marked_where_the_slider_reaches_them(open_tab, address):
    tab = open_tab(address)
    waits_on(tab, 9)
    marks = tab.page.evaluate(BOXES, "#marks span")
    assert len(marks) == 2
    tab.click_at(marks[1]["x"] + 1, marks[1]["y"] + 7)
    tab.until("Math.abs(seen.at(-1) - 325) < 2")


def test_numbers_and_the_screen_reader_follow_the_picture(open_tab, address):
    tab = open_tab(address)
    waits_on(tab, 9)
    assert tab.text("#tables") == "This picture shows no step of the run."
    expect(tab.page.get_by_role("button", name="Back")).to_be_disabled()
    for frame, step in (20, 5), (22, 6), (24, 7):
        tab.page.get_by_role("slider").fill(str(frame))
        waits_on(tab, frame)
        assert tab.text("#sheet h2") == f"step {step} of 19"
    tab.press("PageDown")
    waits_on(tab, 324)
    told = "Slide 3 of 5. step 13 of 19. About training.vertical."
    expect(tab.page.get_by_role("status")).to_have_text(told)
    expect(tab.page.get_by_role("slider")).to_have_attribute("aria-valuetext", told)
    expect(tab.page.get_by_role("button", name="Back")).to_be_enabled()


def test_the_arrows_scroll_numbers_and_a_clicker_still_turns_slides(open_tab, address):
    tab = open_tab(f"{address}#step-4", (800, 300))
    waits_on(tab, 19)
    tab.press("n ArrowDown")
    tab.until("document.getElementById('sheet').scrollTop > 0")
    assert tab.text("#counter") == "2 / 5"
    tab.press("PageDown")
    waits_on(tab, 324)


def test_in_full_screen_the_bar_hides_until_the_pointer_moves(open_tab, address):
    tab = open_tab(address)
    waits_on(tab, 9)
    tab.page.get_by_role("button", name="Full screen").click()
    tab.until("document.fullscreenElement?.id === 'deck'")
    bar = tab.page.get_by_role("navigation")
    expect(bar).to_have_css("opacity", "0", timeout=20_000)
    assert tab.js("document.getElementById('picture').offsetHeight === innerHeight")
    tab.page.mouse.move(200, 200)
    expect(bar).to_have_css("opacity", "1")


def test_only_a_sideways_swipe_moves_the_slider(open_tab, address):
    tab = open_tab(address, (390, 700), has_touch=True, is_mobile=True)
    waits_on(tab, 9)
    (track,) = tab.page.evaluate(BOXES, "#track")
    touches = tab.page.context.new_cdp_session(tab.page)

    def swipe(across, down):
        for kind, share in ("touchStart", 0), ("touchMove", 0.05), ("touchMove", 0.5), ("touchMove", 1):
            point = {"x": 150 + share * across, "y": track["y"] + 20 + share * down}
            touches.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
        touches.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    swipe(6, -100)
    assert tab.js("Math.floor(document.getElementById('film').currentTime * 25)") == 9
    swipe(100, -6)
    tab.until("seen.at(-1) > 550")


@pytest.mark.parametrize(("width", "shrunk"), [(390, ""), (320, ""), (390, "min-height: 300px")])
def test_a_phone_can_read_and_work_the_docs_iframe(open_tab, tmp_path, width, shrunk):
    beats = lesson().timeline.beats
    written(tmp_path, with_beats(lesson(lang="ru"), [*beats[:-1], replace(beats[-1], audio=Path("clip.wav"))]))
    snippet = re.search(r"<iframe.*</iframe>", DOCS.read_text("utf-8"), re.DOTALL)[0]
    snippet = snippet.replace('"lesson.html"', '"deck.html#step-4" sandbox="allow-scripts"')
    snippet = snippet.replace("border: 0", f"border: 0; {shrunk}")
    (tmp_path / "host.html").write_text(f'<!doctype html><meta name="viewport" content="width=device-width">{snippet}')
    tab = open_tab((tmp_path / "host.html").as_uri(), (width, 800), has_touch=True, is_mobile=True)
    frame = tab.page.frames[1]
    frame.get_by_role("button", name="Дальше").tap()
    expect(frame.locator("#counter")).to_have_text("3 / 5", timeout=20_000)
    tab.page.wait_for_timeout(150)
    assert frame.evaluate("location.hash") == "#slide-3"
    inner_width, inner_height = frame.evaluate("[innerWidth, innerHeight]")
    for box in frame.evaluate(BOXES, "nav button"):
        assert box["height"] >= 44 and box["width"] >= inner_width / 10
        assert box["right"] <= inner_width and box["bottom"] <= inner_height
    if shrunk:
        frame.get_by_role("button", name="Числа").tap()
    for selector in "#caption", "#sheet":
        (box,) = frame.evaluate(BOXES, selector)
        size = frame.locator(selector).evaluate("(one) => parseFloat(getComputedStyle(one).fontSize)")
        assert size >= 15 and box["width"] == inner_width and box["height"] >= 4 * size


def test_a_step_past_the_limit_says_whose_numbers_are_shown(open_tab, tmp_path, monkeypatch):
    monkeypatch.setattr(slide_data, "MAX_DECK_STEPS", 10)
    tab = open_tab(written(tmp_path, lesson()) + "#step-15")
    waits_on(tab, 324)
    assert tab.text("#sheet h2") == "step 13 of 19"
    assert "numbers of step 15" in tab.text("#notice") and tab.text("#notice").endswith("step 13.")


def test_users_text_stays_text(open_tab, tmp_path):
    trace = perceptron.train(class_names=[MARKUP, MARKUP + "2"])
    film = made_film([("training.step", go_to(trace, 4), 5, 5)], trace)
    tab = open_tab(written(tmp_path, with_beats(film, [replace(film.timeline.beats[0], caption=MARKUP)]), MARKUP))
    waits_on(tab, 9)
    assert tab.page.title() == tab.text("#caption") == MARKUP
    assert MARKUP in tab.text("#sheet")
    assert tab.page.locator("img").count() == 0
    assert "default-src 'none'" in tab.page.locator("meta[http-equiv]").get_attribute("content")

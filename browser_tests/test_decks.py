"""The decks in RISE: `uv run --isolated --extra lecture pytest browser_tests/test_decks.py`."""

import pytest
from browser import LESSONS, open_deck
from playwright.sync_api import expect
from slides import faults

expect.set_options(timeout=60_000)


@pytest.mark.parametrize("lesson", sorted(LESSONS.glob("*.ipynb")), ids=lambda path: path.stem)
def test_every_slide_fits(page, lesson):
    assert faults(page, lesson) == []


def test_a_slider_redraws_on_a_slide(page):
    open_deck(page, "00_neurons.ipynb")
    slide = page.locator("section.present section.present")
    maths = 0
    for _ in range(200):
        maths += slide.locator("mjx-container").count()
        if slide.locator(".noUi-handle").count():
            break
        page.keyboard.press("Space")
    assert maths
    picture, handle = slide.locator("img.widget-image"), slide.locator(".noUi-handle").first
    before, address = picture.screenshot(), picture.get_attribute("src")
    handle.drag_to(slide.locator(".widget-readout").first)
    expect(picture).not_to_have_attribute("src", address)
    assert picture.screenshot() != before

"""Page through the decks at 1280 x 720 with no network, and list the slides that overflow.

uv run --isolated --extra lecture python tools/slides.py [NOTEBOOK ...] [--screenshots DIR]
"""

import argparse
import sys
from pathlib import Path

from browser import LESSONS, browser, open_deck
from playwright.sync_api import Page

# What the slide on show holds, once all its fragments are out.
MEASURE = """() => {
    const slide = document.querySelector("section.present section.present");
    if (slide.querySelector(".fragment:not(.visible)")) return null;
    const shown = selector => [...slide.querySelectorAll(selector)].filter(e => e.offsetHeight);
    const clipped = shown(".cm-scroller, .jp-RenderedHTMLCommon, .jp-OutputArea-output, pre");
    return {
        id: slide.id,
        text: slide.innerText.trim().slice(0, 60),
        bottom: Math.max(...shown(".jp-Cell").map(e => e.getBoundingClientRect().bottom)),
        wide: clipped.some(e => e.scrollWidth > e.clientWidth + 2),
        broken: shown("mjx-container:has(mjx-merror)").length > 0,
        last: !document.querySelector(".navigate-right.enabled, .navigate-down.enabled"),
    };
}"""


def faults(page: Page, notebook: Path, screenshots: Path | None = None) -> list[str]:
    """Return a line for each slide of one deck that is too tall, too wide or has broken maths."""
    open_deck(page, notebook.name)
    found, seen = [], []
    for _ in range(1000):
        page.wait_for_timeout(150)  # code cells draw themselves when they come into view
        slide = page.evaluate(MEASURE)
        if slide and slide["id"] not in seen:
            seen.append(slide["id"])
            where = f"{notebook.stem}, page {len(seen)} ({slide['text']!r})"
            if slide["bottom"] > 720:
                found.append(f"{where} is {slide['bottom'] - 720:.0f} px too tall")
            if slide["wide"]:
                found.append(f"{where} is too wide")
            if slide["broken"]:
                found.append(f"{where} has maths that does not parse")
            if screenshots:
                page.screenshot(path=screenshots / f"{notebook.stem}-{len(seen):02}.png")
            if slide["last"]:
                return found
        page.keyboard.press("Space")
    return [*found, f"{notebook.stem} does not go past page {len(seen)}"]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notebooks", type=Path, nargs="*")
    parser.add_argument("--screenshots", type=Path)
    arguments = parser.parse_args()
    notebooks = arguments.notebooks or sorted(LESSONS.glob("*.ipynb"))
    if arguments.screenshots:
        arguments.screenshots.mkdir(parents=True, exist_ok=True)
    with browser(notebooks) as page:
        found = [line for nb in notebooks for line in faults(page, nb, arguments.screenshots)]
    print("\n".join(found) or "Every slide fits.")
    sys.exit(bool(found))

"""`nnhelpers lecture` in Chromium: `uv run pytest tests/browser/test_decks.py`."""

import re

import nbformat
import pytest
from browser import LESSONS, browser, open_lesson, wait_for_deck
from playwright.sync_api import expect
from slides import faults

expect.set_options(timeout=60_000)

SOURCES = "[...jupyterapp.shell.widgets()].flatMap(p => p.content.widgets ?? [])"
SOURCES += ".map(cell => cell.model.sharedModel.source)"
STUB = "def sigmoid(z):\n    ...\n\n\nnn.check(sigmoid)"
LONG_STUB = STUB.replace("\n\n\n", "\n" * 45)
TABLE = f"| | |\n|-|-|\n| {'many words ' * 12} | $a + b + c + d + e + f + g + h$ |"
FIRST = [
    ("slide", "# First\n\n**About 5 minutes.**"),
    ("-", "import numpy as np\nimport nnhelpers as nn\nbest = nn.Answers(globals())"),
    ("notes", "# Say that $x^2$ is a square."),
    ("fragment", "# A fragment"),
    ("slide", "# Result"),
    ("-", "print(best.sigmoid(0.0))"),
    ("notes", "# Say that $y$ is a half."),
    ("slide", "# Demo"),
    ("-", "from nnhelpers.demos.loss import Loss\nLoss()"),
    ("slide", "# Exercise"),
    ("-", STUB),
    ("slide", "# Long exercise"),
    ("-", LONG_STUB),
    ("slide", "# Vote\n\n<details><summary>Answer</summary>\n\nIt halves.\n\n</details>"),
    ("fragment", "# Because"),
]


def write(path, cells):
    """Write a notebook in which the cells that start with a heading are Markdown."""
    notebook = nbformat.read(LESSONS / "01_feedforward.ipynb", as_version=4)
    notebook.cells = []
    for kind, source in cells:
        text = source.startswith("# ")
        new = nbformat.v4.new_markdown_cell if text else nbformat.v4.new_code_cell
        notebook.cells.append(new(source, metadata={"slideshow": {"slide_type": kind}}))
    nbformat.write(notebook, path)
    return path


@pytest.fixture(scope="class")
def lecture(tmp_path_factory):
    """One lecture from two notebooks, whose files must be as they were when it ends."""
    folder, home = tmp_path_factory.mktemp("own"), tmp_path_factory.mktemp("home")
    second = [("slide", f"# Second\n\n{TABLE}"), ("-", "print('cwd', __import__('os').getcwd())")]
    files = [write(folder / "first.ipynb", FIRST), write(folder / "second #2.ipynb", second)]
    with browser(files, home=home, lecture=True) as page:
        page.set_viewport_size({"width": 1024, "height": 768})
        page.goto("")
        wait_for_deck(page)
        yield page
        page.evaluate("jupyterapp.commands.execute('docmanager:save-all')")
        scratch = go_to(page, "Second").locator("pre").inner_text().removeprefix("cwd ").strip()
    assert not folder.joinpath(scratch).exists()
    assert not (home / "config/lab/workspaces").exists()
    left = {file.name: file.read_bytes() for file in (home / "lessons").iterdir()}
    assert left == {file.name: file.read_bytes() for file in files}


def go_to(page, section):
    page.get_by_label("Go to a section").select_option(label=section)
    wait_for_deck(page)
    return page.locator(".nn-slide:visible")


def answer(page, slide, code):
    slide.locator(".cm-line", has_text="...").click()
    for key in "End", *["Backspace"] * 3:
        page.keyboard.press(key)
    page.keyboard.type(code)
    page.keyboard.press("Control+Enter")


class TestLecture:
    def test_notes_show_once_typeset_and_follow_the_slide(self, lecture):
        slide = go_to(lecture, "First")
        assert "square" not in slide.inner_text() and "minutes" not in slide.inner_text()
        with lecture.expect_popup() as opened:
            lecture.keyboard.press("t")
        window = opened.value
        notes = window.locator("main")
        expect(notes.get_by_text("is a square")).to_have_count(1)
        assert "$" not in notes.inner_text()
        assert notes.locator("mjx-msup mjx-c").first.bounding_box()["width"] > 0
        expect(window.locator("footer")).to_contain_text("A fragment")
        for _ in range(2):
            window.keyboard.press("PageDown")
        expect(slide).to_contain_text("Result")
        expect(notes).to_contain_text("is a half")
        expect(notes).to_contain_text("Using the package's sigmoid")
        expect(window.locator("output")).to_have_text("Slide 2 / 7")
        for place in "The screen is blank", "Slide 2 / 7":
            window.keyboard.press("b")
            expect(window.locator("output")).to_have_text(place)
        window.close()

    def test_a_clicker_unfolds_an_answer_in_its_turn_and_the_speaker_sees_it_first(self, lecture):
        slide = go_to(lecture, "Vote")
        with lecture.expect_popup() as opened:
            lecture.keyboard.press("t")
        coming = opened.value.locator("footer")
        expect(coming.get_by_text("It halves")).to_be_visible()
        expect(slide.get_by_text("It halves")).to_be_hidden()
        lecture.keyboard.press("PageDown")
        expect(slide.get_by_text("It halves")).to_be_visible()
        expect(coming).to_contain_text("Because")
        expect(slide.locator("> [inert]")).to_have_count(1)
        for _ in range(2):
            lecture.keyboard.press("PageDown")
        expect(slide).to_contain_text("Second")
        opened.value.close()

    def test_a_result_is_large_and_has_no_note_on_whose_code_ran(self, lecture):
        slide = go_to(lecture, "Result")
        expect(slide.locator(".nn-note")).to_have_count(1)
        expect(slide.locator(".nn-note")).to_be_hidden()
        assert slide.locator("pre", has_text="0.5").bounding_box()["height"] > 30

    @pytest.mark.parametrize(
        "key", ["PageDown", "PageUp", "ArrowRight", "ArrowUp", "Space", "b", "."]
    )
    def test_a_clicker_moves_no_slider_and_edits_nothing(self, lecture, key):
        before = lecture.evaluate(SOURCES)
        slide = go_to(lecture, "Demo")
        picture, readout = (
            slide.locator("img.widget-image"),
            lecture.locator(".nn-slide .widget-readout"),
        )
        address, box = picture.get_attribute("src"), slide.locator(".noUi-target").bounding_box()
        handle = slide.locator(".noUi-handle")
        far = 0.8 if handle.bounding_box()["x"] < box["x"] + box["width"] / 2 else 0.2
        handle.hover()
        lecture.mouse.down()
        lecture.mouse.move(box["x"] + far * box["width"], box["y"], steps=3)
        lecture.mouse.up()
        expect(picture).not_to_have_attribute("src", address)
        handle.focus()
        value = readout.text_content()
        lecture.keyboard.press(key)
        if key in "b.":
            expect(lecture.locator(".nn-blank")).to_be_visible()
            lecture.keyboard.press(key)
            expect(lecture.locator(".nn-blank")).to_have_count(0)
        else:
            expect(slide).to_contain_text("Result" if "Up" in key else "Exercise")
        assert readout.text_content() == value
        assert lecture.evaluate(SOURCES) == before

    def test_a_slider_reached_by_tab_has_the_arrows(self, lecture):
        slide = go_to(lecture, "Demo")
        value = slide.locator(".widget-readout").text_content()
        slide.locator(".noUi-handle").press("Tab")
        slide.locator(".noUi-handle").press("ArrowRight")
        expect(slide.locator(".widget-readout")).not_to_have_text(value)

    def test_an_exercise_is_solved_on_its_slide(self, lecture):
        slide = go_to(lecture, "Exercise")
        answer(lecture, slide, "b = 1 + np.exp(-z)\nreturn 1 / b")
        expect(slide.get_by_text("sigmoid: passed")).to_be_in_viewport(ratio=1)
        before = lecture.evaluate(SOURCES)
        lecture.keyboard.type("bb")
        assert lecture.evaluate(SOURCES) == before

    def test_code_on_a_slide_can_be_indented_and_undone(self, lecture):
        before = lecture.evaluate(SOURCES)
        line = go_to(lecture, "Result").locator(".cm-line")
        line.click()
        lecture.keyboard.press("Home")
        lecture.keyboard.press("Tab")
        assert line.text_content().startswith("    print")
        lecture.keyboard.press("Control+z")
        assert lecture.evaluate(SOURCES) == before

    def test_a_verdict_below_the_screen_scrolls_into_view(self, lecture):
        slide = go_to(lecture, "Long exercise")
        answer(lecture, slide, "return z")
        expect(slide.locator(".nn-verdict", has_text="not right yet")).to_be_in_viewport(ratio=0.99)

    def test_a_clicker_scrolls_a_long_slide_before_it_turns_the_page(self, lecture):
        go_to(lecture, "First")
        slide = go_to(lecture, "Long exercise")
        expect(slide.locator(".nn-verdict")).not_to_be_in_viewport()
        lecture.keyboard.press("PageDown")
        expect(slide.locator(".nn-verdict")).to_be_in_viewport()

    def test_a_key_is_not_spent_on_a_slide_that_is_about_to_shrink(self, lecture):
        slide = go_to(lecture, "Result")
        grow_and_press = """node => {
            node.style.minHeight = `${innerHeight / node.style.getPropertyValue("--scale") + 20}px`;
            node.dispatchEvent(new KeyboardEvent("keydown", { key: "PageDown" }));
            node.style.minHeight = "";
        }"""
        slide.evaluate(grow_and_press)
        expect(slide).to_contain_text("Demo")

    def test_a_formula_in_a_table_keeps_to_one_line(self, lecture):
        parts = go_to(lecture, "Second").locator("td mjx-mi")
        expect(parts).to_have_count(8)
        lefts = [part.bounding_box()["x"] for part in parts.all()]
        assert lefts == sorted(lefts)

    def test_jupyter_offers_no_news(self, lecture):
        has = "name => jupyterapp.hasPlugin(`@jupyterlab/apputils-extension:${name}`)"
        assert lecture.evaluate(has, "notification") and not lecture.evaluate(has, "announcements")

    def test_the_notebook_is_a_key_away(self, lecture):
        go_to(lecture, "Second")
        lecture.keyboard.press("Alt+r")
        expect(lecture.locator(".nn-deck")).to_have_count(0)
        expect(lecture.locator(".jp-Notebook:visible")).to_contain_text("Second")
        lecture.keyboard.press("Alt+r")
        expect(lecture.locator(".nn-number")).to_have_text("7 / 7")

    def test_a_reload_keeps_the_place(self, lecture):
        go_to(lecture, "Demo")
        lecture.once("dialog", lambda dialog: dialog.accept())
        lecture.reload()
        wait_for_deck(lecture)
        expect(lecture.locator(".nn-slide:visible .noUi-handle")).to_be_visible()


def test_plain_jupyterlab_presents_on_request_and_runs_nothing(tmp_path):
    file = write(tmp_path / "own.ipynb", [("slide", "# Own"), ("-", "print(6 * 7)")])
    with browser([file]) as page:
        open_lesson(page, file.name)
        assert page.locator(".nn-deck").count() == 0
        page.keyboard.press("Alt+r")
        wait_for_deck(page)
        assert "42" not in page.locator(".nn-slide").inner_text()
        page.keyboard.press("Shift+Enter")
        expect(page.locator(".nn-slide")).to_contain_text("42")


def test_the_clock_starts_with_the_talk_and_the_footer_names_the_section(tmp_path):
    cells = [("slide", "# Title"), ("slide", "# Section"), ("subslide", "1 + 1")]
    with browser([write(tmp_path / "own.ipynb", cells)], lecture=True) as page:
        page.goto("")
        wait_for_deck(page)
        with page.expect_popup() as opened:
            page.keyboard.press("t")
        wait = "minutes => { const then = Date.now() + 60000 * minutes; Date.now = () => then }"
        for minutes, heading in (10, ""), (3, "Section"):
            page.evaluate(wait, minutes)
            page.keyboard.press("PageDown")
            wait_for_deck(page)
            expect(page.locator(".nn-heading")).to_have_text(heading)
        expect(opened.value.locator("time")).to_have_text(re.compile("^3 min"))


def test_the_check_finds_each_kind_of_fault(tmp_path):
    cells = [
        ("slide", "print('line\\n' * 50)"),
        ("slide", "print('x' * 200)"),
        ("slide", "# Maths $\\frac{1}$"),
        ("slide", "# Table\n\n|" + "column|" * 30 + "\n|" + "-|" * 30),
        ("slide", "1 / 0"),
    ]
    found = "\n".join(faults(write(tmp_path / "bad.ipynb", cells)))
    for words in "too tall", "too long", "does not parse", "too wide", "A cell failed":
        assert words in found


@pytest.mark.parametrize("lesson", sorted(LESSONS.glob("*.ipynb")), ids=lambda path: path.stem)
def test_every_slide_is_legible(lesson):
    assert faults(lesson) == []

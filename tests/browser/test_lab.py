"""The lessons in a real JupyterLab: `uv run pytest tests/browser/test_lab.py`. Needs Chromium."""

import json
import re
from uuid import uuid4

import nbformat
import numpy as np
import pytest
from browser import LESSONS, browser, open_lesson, run_all
from playwright.sync_api import expect

expect.set_options(timeout=60_000)

KERNEL = "jupyterapp.shell.currentWidget.sessionContext.session.kernel"
DEMOS = ["Activations", "Boundary", "Bugs", "Gates", "LiveTraining", "Loss"]
DEMOS += ["Nudge", "Pad", "Secant", "Stepper", "Units"]
CONTROLS = {"application", "button", "checkbox", "combobox", "slider", "textbox"}


@pytest.fixture(scope="class")
def lab(tmp_path_factory):
    """One JupyterLab for many tests, since loading it takes longer than any of them."""
    home = tmp_path_factory.mktemp("home")
    with browser(sorted(LESSONS.glob("*.ipynb")), home=home) as page:
        page.goto("lab?reset")
        page.wait_for_function("window.jupyterapp?.restored.then(() => true)")
        yield page, home / "lessons"


@pytest.fixture
def page(lab):
    page, _ = lab
    yield page
    page.evaluate("[...jupyterapp.shell.widgets()].forEach(tab => tab.context && tab.dispose())")
    page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")
    expect(page.locator(".jp-Notebook")).to_have_count(0)


def open_tab(page, name):
    """Open a notebook, with a new kernel, in the JupyterLab that is already loaded."""
    page.evaluate(
        "path => jupyterapp.commands.execute('docmanager:open', {path}).then(() => {})", name
    )
    page.wait_for_function(f"{KERNEL.replace('.', '?.')}?.status == 'idle'")


@pytest.fixture
def show(lab, page):
    """Return a function that runs demos, one a cell, and gives the page and their outputs."""

    def show(*names):
        modules = [re.sub(r"\B([A-Z])", r"_\1", name).lower() for name in names]
        notebook = nbformat.read(LESSONS / "01_feedforward.ipynb", as_version=4)
        notebook.cells = [
            nbformat.v4.new_code_cell(f"from nnhelpers.demos.{module} import {name}\n{name}()")
            for module, name in zip(modules, names, strict=True)
        ]
        file = lab[1] / f"{uuid4()}.ipynb"
        nbformat.write(notebook, file)
        open_tab(page, file.name)
        run_all(page)
        expect(page.locator(".nn-demo img[alt]")).to_have_count(len(names))
        return page, page.locator(".nn-demo").all()

    return show


def heard(page, selector):
    """Return the role and name of all that Chromium gives a screen reader, in these elements."""
    send = page.context.new_cdp_session(page).send
    root = send("DOM.getDocument")["root"]["nodeId"]
    return [
        (node["role"]["value"], node.get("name", {}).get("value", "").strip())
        for element in send("DOM.querySelectorAll", {"nodeId": root, "selector": selector})[
            "nodeIds"
        ]
        for node in send("Accessibility.queryAXTree", {"nodeId": element})["nodes"]
        if not node["ignored"]
    ]


def test_a_lesson_has_its_pictures_and_their_alt_text_today_and_tomorrow(tmp_path):
    lesson = LESSONS / "01_feedforward.ipynb"
    outputs = [o for cell in nbformat.read(lesson, 4).cells for o in cell.get("outputs", [])]
    labels = [o.data["text/plain"] for o in outputs if "image/png" in o.get("data", {})]

    def check_pictures(page):
        pictures = page.locator(".jp-OutputArea img[alt]")
        expect(pictures).to_have_count(len(labels))
        assert pictures.evaluate_all("all => Promise.all(all.map(img => img.decode()))")
        spoken = heard(page, ".jp-OutputArea-output")  # beside it are JupyterLab's own icons
        names = [name for role, name in spoken if role == "image"]
        assert all(name.startswith(label) for name, label in zip(names, labels, strict=True))

    with browser([lesson], home=tmp_path) as page:
        open_lesson(page, lesson.name)
        check_pictures(page)  # not yet trusted
        run_all(page)
        expect(page.locator(".nn-demo img[alt]")).to_have_count(1)
        check_pictures(page)
        assert page.locator(".nn-still").count() == 0
        page.evaluate("jupyterapp.shell.currentWidget.context.save()")
        open_lesson(page, lesson.name)  # a reload finds the kernel, and the demo, still alive
        expect(page.locator(".nn-demo img[alt]")).to_have_count(1)
        assert page.locator(".nn-still").count() == 0

    with browser([], home=tmp_path) as page:
        with page.expect_console_message(lambda message: "model not found" in message.text):
            open_lesson(page, lesson.name)  # only a trusted notebook looks for its widgets
        check_pictures(page)
        expect(page.locator(".nn-still")).to_contain_text("Run All Cells")
        assert page.get_by_text("Error displaying widget").count() == 0
        run_all(page)
        expect(page.locator(".nn-demo img[alt]")).to_have_count(1)
        assert page.locator(".nn-still").count() == 0


class TestDemos:
    def test_every_control_has_a_name_and_a_key_that_changes_the_result(self, show):
        page, demos = show(*DEMOS)
        nodes = heard(page, ".nn-demo")
        assert all(name for role, name in nodes if role in CONTROLS | {"image"})
        assert [role for role, _ in nodes].count("status") == len(DEMOS)
        assert {("slider", "step"), ("button", "target y 0"), ("button", "Start")} <= set(nodes)

        keys = {"[role=slider]": "ArrowRight", "select": "ArrowDown", "[type=checkbox]": "Space"}
        keys |= {"[aria-pressed=false]": "Enter", "button:text('Next')": "Space"}
        for demo in demos:
            picture = demo.locator("img")
            for selector, key in keys.items():
                for control in demo.locator(selector).all()[-1:]:
                    before = picture.get_attribute("src")
                    assert control.evaluate("control => control.tabIndex") == 0
                    top = control.evaluate(
                        "c => c.ariaValueNow && c.ariaValueNow == c.ariaValueMax"
                    )
                    control.press("ArrowLeft" if top else key)
                    expect(picture).not_to_have_attribute("src", before)
                    assert demo.locator(":focus").count() == 1
        expect(demos[DEMOS.index("Loss")].get_by_role("status")).to_contain_text("0.562 and y = 0")

    @pytest.mark.parametrize("how", ["restart", "shutdown"])
    def test_no_demo_outlives_its_kernel(self, show, how):
        page, demos = show("Pad", "Stepper")
        page.evaluate(f"{KERNEL}.{how}()")
        for demo in demos:
            expect(demo.get_by_role("status")).to_contain_text("run the cells above")
            expect(demo.locator("img")).to_be_visible()
        assert not CONTROLS & {role for role, _ in heard(page, ".nn-demo")}

    def test_a_digit_can_be_drawn_with_keys(self, show):
        page, (demo,) = show("Pad")
        demo.get_by_role("application").focus()
        for key in [
            "Space",
            *["ArrowRight"] * 6,
            *["ArrowDown", "ArrowDown", "ArrowLeft"] * 4,
            "Space",
        ]:
            page.keyboard.press(key)
        expect(demo.get_by_role("status")).to_contain_text("reads 7")

    def test_running_a_cell_pauses_live_training(self, show):
        page, (demo,) = show("LiveTraining")
        demo.get_by_role("button", name="Start").click()
        expect(demo.get_by_role("status")).to_have_text("Training.")
        page.evaluate(f"void {KERNEL}.requestExecute({{code: 'import time; time.sleep(600)'}})")
        expect(demo.get_by_role("status")).to_contain_text("Paused at")

    def test_a_fresh_lesson_shows_stills_and_a_slider_redraws_once_it_has_run(self, page):
        sent = []
        page.on(
            "websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame))
        )
        open_tab(page, "01_feedforward.ipynb")
        demo = page.locator(".jp-CodeCell", has_text="import Activations").locator(".jp-OutputArea")
        demo.scroll_into_view_if_needed()
        expect(demo.locator("img")).to_be_visible()
        assert demo.locator(".noUi-handle").count() == 0

        run_all(page)
        picture, handle = demo.locator("img.widget-image"), demo.locator(".noUi-handle").last
        handle.scroll_into_view_if_needed()
        before, address = picture.screenshot(), picture.get_attribute("src")
        handle.press("ArrowRight")
        expect(picture).not_to_have_attribute("src", address)
        assert picture.screenshot() != before

        # With the kernel busy, a whole drag must not queue a redraw for each position.
        wait = "import os, time\nwhile not os.path.exists('go'): time.sleep(0.05)"
        page.evaluate(f"void {KERNEL}.requestExecute({{code: {json.dumps(wait)}}})")
        handle.hover()
        box, address = handle.bounding_box(), picture.get_attribute("src")
        sent.clear()
        page.mouse.down()
        page.mouse.move(box["x"] + 100, box["y"], steps=50)
        page.mouse.up()
        page.evaluate("jupyterapp.serviceManager.contents.save('go', {type: 'directory'})")
        expect(picture).not_to_have_attribute("src", address)
        page.wait_for_function(f"{KERNEL}.status == 'idle'")
        assert 1 <= sum(b"comm_msg" in frame for frame in sent) <= 3

    def test_a_drawn_digit_is_recognised(self, page):
        open_tab(page, "08_evaluation.ipynb")
        run_all(page)
        pad, turn = page.locator(".nn-pad"), np.linspace(0, 2 * np.pi, 30)
        oval = np.column_stack([0.5 + 0.24 * np.sin(turn), 0.5 - 0.35 * np.cos(turn)])
        for digit, stroke in {0: oval, 7: [(0.25, 0.2), (0.75, 0.2), (0.45, 0.85)]}.items():
            page.get_by_role("button", name="Clear", exact=True).click()
            expect(page.locator(".nn-reading")).to_contain_text("Draw one digit")
            pad.hover()
            box = pad.bounding_box()
            points = np.multiply(stroke, [box["width"], box["height"]]) + [box["x"], box["y"]]
            page.mouse.move(*points[0])
            page.mouse.down()
            for point in points[1:]:
                page.mouse.move(*point, steps=3)
            page.mouse.up()
            expect(page.locator(".nn-reading")).to_contain_text(f"reads {digit}")

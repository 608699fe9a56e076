"""The website, built afresh and served from a subfolder, in a Chromium that can reach nothing else.

To try a site that is already built, set BUILT_SITE to its folder. `-s` shows the verdicts' times.
"""

import json
import os
import re
import subprocess
import sys
import threading
import time
import zipfile
from functools import partial
from html.parser import HTMLParser
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import median
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
from browser import CHROMIUM, LESSONS
from build_site import npm_install
from playwright.sync_api import expect, sync_playwright

from nnhelpers.commands import main
from nnhelpers.exercises import EXERCISES
from nnhelpers.readers.editions import edition, own_cells

NAMES = [path.stem for path in sorted(LESSONS.glob("[0-9][0-9]_*.ipynb"))]
ADDRESSES = {
    "SITE_URL": "https://school.example/course/",
    "GITHUB_SERVER_URL": "https://git.example",
    "GITHUB_REPOSITORY": "school/course",
}
BACKPROPAGATION = "notebooks/04_backpropagation.html"
SLOPE = "def sigmoid_gradient(z):\n    return sigmoid(z) * (1 - sigmoid(z))"


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    if "BUILT_SITE" in os.environ:
        return Path(os.environ["BUILT_SITE"])
    out = tmp_path_factory.mktemp("www") / "course"
    command = [sys.executable, LESSONS.parent / "tools/build_site.py", out]
    subprocess.run(command, env=os.environ | ADDRESSES, check=True)
    return out


@pytest.fixture(scope="module")
def address(site):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=site.parent)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{site.name}/"
        server.shutdown()


@pytest.fixture(scope="module")
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def page(chromium, address):
    """A new reader's tab. Outside requests, missing files and scripts' errors fail the test."""
    faults = []

    def refuse(route):
        faults.append(route.request.url)
        route.abort()

    with chromium.new_context(base_url=address) as context:
        context.set_default_timeout(120_000)
        context.route(re.compile(f"^(?!{re.escape(address)})http"), refuse)
        context.on("response", lambda reply: reply.status < 400 or faults.append(reply.url))
        context.on("weberror", lambda fault: faults.append(fault.error))
        yield context.new_page()
    assert not faults


def cell(page, name):
    return page.locator(f".answer[data-key$='/{name}']")


def write(answer, code):
    answer.get_by_role("textbox").press("ControlOrMeta+a")
    answer.page.keyboard.insert_text(code)


def check(answer, code=None):
    if code:
        write(answer, code)
    answer.locator(".check").dispatch_event("click")
    answer.page.wait_for_function("!document.querySelector('.stop:not([hidden])')")
    return answer.locator(".result").inner_text()


def typeset(page, path):
    page.goto(path)
    page.evaluate(
        "Promise.all([window.MathJax?.startup.promise, document.fonts.ready]).then(() => {})"
    )


def test_every_solution_passes(page):
    seen, first, later = set(), [], []
    for lesson in NAMES:
        typeset(page, f"notebooks/{lesson}.html")
        for i, answer in enumerate(page.locator(".answer[data-check_line^='nn.check']").all()):
            name = answer.get_attribute("data-key").partition("/")[2]
            write(answer, EXERCISES[name].solution_source)
            start = time.perf_counter()
            assert check(answer).startswith(f"{name}: passed."), lesson
            (later if i else first).append((round(time.perf_counter() - start, 2), name))
            seen.add(name)
    assert seen == set(EXERCISES)
    for label, times in ("A page's first verdict", first), ("Later verdicts", later):
        print(f"\n{label}: median {median(t for t, _ in times):.2f} s, slowest", sorted(times)[-3:])


def test_the_front_page_names_its_mistake_and_passes_the_cure(page):
    page.goto("")
    answer = page.locator(".answer")
    assert "[slope-without-sigmoid]" in check(answer)
    write(answer, answer.get_attribute("data-code").replace("z * (1 - z)", "a * (1 - a)"))
    expect(answer.locator(".result.stale")).to_be_visible()
    assert "passed" in check(answer)
    assert page.locator(".lessons li").count() == len(NAMES)
    assert page.evaluate("Object.keys(localStorage).filter(k => k.startsWith('nnhelpers'))") == []


def test_answers_call_earlier_answers(page):
    page.goto("notebooks/01_feedforward.html")
    talker = EXERCISES["layer"].solution_source.replace("def layer(", "def quiet(")
    talker += "\ndef layer(theta, a):\n    print('my layer')\n    return quiet(theta, a)"
    write(cell(page, "layer"), talker)
    write(cell(page, "predict"), "def predict(thetas, X):\n    return 'wrong'")
    page.goto(BACKPROPAGATION)
    first, later = cell(page, "sigmoid_gradient"), cell(page, "output_error")
    write(first, f"def twice(x):\n    return 2 * x\n\nwhile True: pass\n\n{SLOPE}")
    calls = (
        "print(twice(21), sigmoid_gradient(0), layer(np.zeros((1, 2)), np.ones((1, 1))))\npredict"
    )
    shown = check(later, calls)
    assert shown.startswith("my layer\n42 0.25 [[0.5]]")
    assert "name 'predict' is not defined" in shown  # a wrong answer is not carried forward

    uses_it = "def hidden_error(next_error, theta, a):\n"
    uses_it += "    return next_error @ theta[:, 1:] * sigmoid_gradient(np.log(a / (1 - a)))"
    assert "hidden_error: passed" in check(cell(page, "hidden_error"), uses_it)
    write(first, "# Mine\n\ndef sigmoid_gradient(z):\n\n    return z*z.oops")
    shown = check(cell(page, "hidden_error"))
    assert "right, but a helper is not" in shown
    assert "line 5, in sigmoid_gradient: return z*z.oops" in shown
    write(first, "def sigmoid_gradient(z:")
    assert "stood in for sigmoid_gradient" in check(cell(page, "hidden_error"))


def test_code_that_does_not_run_leaves_the_hints_in_place(page):
    page.goto(BACKPROPAGATION)
    answer = cell(page, "sigmoid_gradient")
    for code, words in (SLOPE[:-1], "SyntaxError"), (SLOPE, "passed"), ("1 / 0", "ZeroDivision"):
        shown = check(answer, code)
        assert words in shown and shown.count("Hint 1") == 1
    assert "Keep that name" in check(answer, SLOPE.replace("sigmoid_gradient", "slope"))


def test_the_first_lesson_gives_no_keys_that_only_jupyterlab_has(site):
    html = (site / "notebooks/00_neurons.html").read_text("utf-8")
    assert "Ctrl+S" not in html and "press Check" in html


def test_the_prose_points_only_to_what_is_on_the_page(page):
    page.goto("notebooks/00_neurons.html")
    expect(page.locator(".nn-note").first).to_be_visible()
    assert page.locator(".nn-note").first.inner_text() == "Using the package's sigmoid."
    assert "the sliders (in the live demo)" in page.locator("article").inner_text()


def test_a_reload_keeps_what_had_passed_and_its_use_as_a_helper(page):
    page.goto(BACKPROPAGATION)
    right, wrong = cell(page, "sigmoid_gradient"), cell(page, "output_error")
    check(right, SLOPE)
    check(wrong, "def output_error(h, Y):\n    return h - Y")
    check(wrong, "def output_error(h, Y):\n    return Y - h")
    page.reload()
    expect(right.get_by_role("status")).to_contain_text("Passed")
    expect(wrong.get_by_role("status")).to_be_empty()
    assert check(cell(page, "hidden_error"), "print(sigmoid_gradient(0))").startswith("0.25")


def test_an_endless_loop_can_be_stopped_and_text_stays_text(page):
    page.goto(BACKPROPAGATION)
    answer = cell(page, "sigmoid_gradient")
    write(answer, "while True:\n    print('round and round')")
    page.keyboard.press("Shift+Enter")
    answer.get_by_text("[The rest is not shown.]").wait_for()
    answer.get_by_role("button", name="Stop").click()
    expect(answer.get_by_role("status")).to_contain_text("Stopped")
    assert "passed" in check(answer, SLOPE)

    markup = "<img src=x onerror=alert(1)><b>bold</b>"
    for code in [
        f"print('{markup}')",
        f"'{markup}'",
        f"raise SystemExit('{markup}')",
        f"def sigmoid_gradient(z):\n    raise ValueError('{markup}')",
        markup,
    ]:
        assert markup in check(answer, code)
        assert answer.locator("img:not(.cm-widgetBuffer), b").count() == 0
    forged = f"""class V:
    __module__ = 'nnhelpers.verdict'
    def _repr_html_(self): return '{markup}<p onclick=alert(1)>p</p>'
V()"""
    check(answer, forged)
    assert answer.locator(".result :is(img, [onclick])").count() == 0


def test_answers_survive_a_reload_another_tab_and_a_new_edition(page):
    page.goto(BACKPROPAGATION)
    other = page.context.new_page()
    other.goto(BACKPROPAGATION)
    write(cell(page, "sigmoid_gradient"), "mine = 'é'")
    expect(cell(other, "sigmoid_gradient").get_by_role("textbox")).to_have_text("mine = 'é'")
    write(cell(other, "output_error"), "second = 2")

    def new_edition(route):
        html = route.fetch().text().replace('data-code="', 'data-code="# reworded\n')
        route.fulfill(body=html.replace('data-id="', 'data-id="new'), content_type="text/html")

    page.route("**/*.html", new_edition)
    page.reload()
    expect(cell(page, "sigmoid_gradient").get_by_role("textbox")).to_have_text("mine = 'é'")
    expect(cell(page, "output_error").get_by_role("textbox")).to_have_text("second = 2")
    expect(cell(page, "hidden_error").get_by_role("textbox")).to_contain_text("# reworded")

    page.once("dialog", lambda dialog: dialog.accept())
    cell(page, "output_error").get_by_role("button", name="Start again").click()
    page.reload()
    expect(cell(page, "output_error").get_by_role("textbox")).to_contain_text("def output_error")


def test_the_download_is_the_lesson_with_the_readers_answers(page, tmp_path):
    page.goto(BACKPROPAGATION)
    page.evaluate("localStorage['nnhelpers/04_backpropagation/withdrawn'] = 'old_work = 1'")
    write(cell(page, "sigmoid_gradient"), SLOPE)
    with page.expect_download() as event:
        page.get_by_role("link", name="Notebook, with your answers").click()
    file = tmp_path / event.value.suggested_filename
    event.value.save_as(file)
    notebook = nbformat.read(file, 4)
    nbformat.validate(notebook)
    lesson = nbformat.read(LESSONS / file.name, 4)
    assert [c.id for c in notebook.cells[:-1]] == [c.id for c in lesson.cells]
    own = [notebook.cells[i].source for i in sorted(own_cells(notebook, edition(notebook)))]
    assert own == [f"{SLOPE}\n\n\nnn.check(sigmoid_gradient)", "old_work = 1"]
    main(["start", str(tmp_path), "--copy-only"])
    assert nbformat.read(file, 4) == notebook
    main(["mark", str(tmp_path), "--csv", str(tmp_path / "marks.csv")])
    assert f'"{file.name}","sigmoid_gradient","passed"' in (tmp_path / "marks.csv").read_text(
        "utf-8"
    )


def test_the_debugging_page_finds_the_wrong_line(page):
    page.goto("debug.html")
    answer = page.locator(".answer")
    assert "d_z = d_hidden * (1 - hidden)" in check(answer)
    mended = answer.get_attribute("data-code").replace("(1 - hidden)", "(1 - hidden**2)")
    assert "passed" in check(answer, mended)
    assert "only NumPy" in check(answer, "import matplotlib.pyplot as plt")
    check(answer, "def forgotten():\n    pass")
    expect(answer.get_by_role("status")).to_contain_text("nn.debug")


def test_search_finds_a_lesson(page):
    page.goto("search.html?q=chain+rule")
    page.locator("#search-results a[href*='04_backpropagation']").first.wait_for()


@pytest.mark.parametrize("theme, width", [("light", 1366), ("dark", 375)])
def test_axe_finds_nothing_serious(page, axe, theme, width):
    page.emulate_media(color_scheme=theme)
    page.set_viewport_size({"width": width, "height": 800})
    for path in "index.html", "debug.html", BACKPROPAGATION:
        typeset(page, path)
        if path == BACKPROPAGATION:
            check(cell(page, "sigmoid_gradient"), "def sigmoid_gradient(z):\n    return z.shape[9]")
        page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
        page.add_script_tag(path=axe)
        found = page.evaluate("axe.run({resultTypes: ['violations']}).then(r => r.violations)")
        serious = [v for v in found if v["impact"] in ("serious", "critical")]
        assert not [(v["id"], node["html"][:200]) for v in serious for node in v["nodes"]], path


@pytest.fixture(scope="module")
def axe(tmp_path_factory):
    return npm_install(tmp_path_factory.mktemp("axe") / "npm") / "axe-core/axe.min.js"


@pytest.mark.parametrize("lesson", NAMES)
def test_a_lesson_fits_a_phone_with_its_maths_set_and_pictures_described(page, site, lesson):
    page.set_viewport_size({"width": 375, "height": 700})
    typeset(page, f"notebooks/{lesson}.html")
    too_wide = "all => all.filter(e => e.scrollWidth > e.clientWidth + 1).map(e => e.outerHTML)"
    assert not page.eval_on_selector_all("html, article, .cell_input pre, .cm-scroller", too_wide)
    assert page.locator("mjx-merror, .math:not(:has(mjx-container))").count() == 0
    prose = page.eval_on_selector_all(
        "article :is(p, li, summary):not(.result *)", "all => all.map(e => e.textContent)"
    )
    assert not [text for text in prose if re.search(r"\$.*\$|\*\*\w.*\w\*\*", text)]
    cells = nbformat.read(LESSONS / f"{lesson}.ipynb", 4).cells
    outputs = [o for c in cells for o in c.get("outputs", []) if "image/png" in o.get("data", {})]
    alts = page.eval_on_selector_all(".cell_output img", "all => all.map(e => e.alt)")
    assert alts == [output.metadata["image/png"]["alt"] for output in outputs]
    assert (site / f"notebooks/{lesson}.pdf").read_bytes().count(b"/Subtype /Image") >= len({*alts})


def test_every_link_leads_somewhere_and_nothing_loads_from_outside(site):
    class Links(HTMLParser):
        def handle_starttag(self, tag, attributes):
            for link in (value for name, value in attributes if name in ("href", "src")):
                parts = urlsplit(link)
                assert tag == "a" or not parts.netloc, (file, link)
                assert parts.scheme or (file.parent / unquote(parts.path)).exists(), (file, link)

    for file in {*site.rglob("*.html")} - {*site.glob("_static/*")}:
        Links().feed(file.read_text("utf-8"))


def test_colab_copies_install_the_sites_own_wheel(site):
    (wheel,) = site.glob("*.whl")
    assert "nnhelpers/data/train.npz" in zipfile.ZipFile(wheel).namelist()
    for lesson in NAMES:
        first = json.loads((site / f"colab/{lesson}.ipynb").read_bytes())["cells"][0]
        assert first["source"][-1].endswith(f"--no-deps https://school.example/course/{wheel.name}")
        link = f"/github/school/course/blob/colab-copies/{lesson}.ipynb"
        assert link in (site / f"notebooks/{lesson}.html").read_text("utf-8")

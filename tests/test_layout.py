"""The docs tell the truth about the project's shape."""

import ast
import re
import subprocess
import sys
from importlib.util import resolve_name
from pathlib import Path

import numpy as np
import pytest

import nnhelpers as nn
from nnhelpers.exercises import EXERCISES

ROOT = Path(__file__).parent.parent
PACKAGE = ROOT / "nnhelpers"


def imported(source, package):
    """Yield the part of nnhelpers that each import names, whether relative or absolute."""
    for node in ast.walk(ast.parse(source)):
        names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
        if isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            names = [f"{module}.{alias.name}" for alias in node.names]
        for top, *parts in (name.split(".") for name in names):
            if top == "nnhelpers":
                yield parts[0] if parts else "__init__"


def test_every_form_of_import_is_seen():
    source = "import nnhelpers.a, nnhelpers\nfrom nnhelpers import b\nfrom ..c.x import y, z"
    source += "\nfrom .. import d\nfrom . import e\nimport numpy"
    assert set(imported(source, "nnhelpers.f")) == {"__init__", "a", "b", "c", "d", "f"}


def test_imports_run_one_way():
    section = (ROOT / "docs/contributing.md").read_text("utf-8").split("| Job |")[1].split("##")[0]
    rows = [re.findall(r"`(\w+)/?`", row) for row in re.findall(r"^\| (.*?) \|", section, re.M)]
    height = {name: -i for i, row in enumerate(rows) for name in row} | {"__init__": 1}
    for path in PACKAGE.rglob("*.py"):
        *package, _ = parts = path.relative_to(ROOT).with_suffix("").parts
        for name in imported(path.read_text("utf-8"), ".".join(package)):
            assert height[name] <= height[parts[1]], f"{path}: {name}"


# These test the project as a whole, or its pages in a browser, and so no single module.
WHOLE = ["layout", "lessons", "packaging", "published", "decks", "lab", "site"]


def test_tests_mirror_the_package():
    for path in (ROOT / "tests").rglob("test_*.py"):
        folder, name = path.parent.relative_to(ROOT / "tests"), path.stem.removeprefix("test_")
        name = "debug" if name.startswith("debug_") else name  # it has too many for one file
        homes = [PACKAGE / folder / f"{'__init__' if name == folder.name else name}.py"]
        if folder.name in ("", "browser"):
            homes.append(ROOT / "tools" / f"{name}.py")
            if name in WHOLE:
                continue
        assert any(home.exists() for home in homes), f"{path} is named after no module or tool"


def test_the_checker_needs_numpy_alone():
    script = "import sys, nnhelpers as nn; nn.check(nn.cost); nn.debug; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"scipy", "matplotlib", "PIL", "IPython", "nbformat"} & set(loaded)


@pytest.mark.parametrize(
    "page", sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]), ids=lambda p: p.name
)
def test_links_lead_somewhere(page):
    for link, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / link if link else page
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_lecture_plans_name_real_sections():
    plans = (ROOT / "docs/teaching.md").read_text("utf-8").split("### Lab")[0]
    rows = re.findall(r"^\| \d+ \| (\d\d) \| ([^:|]*)", plans, re.M)
    assert rows
    for number, sections in rows:
        lesson = next(ROOT.glob(f"notebooks/{number}_*.ipynb")).read_text("utf-8")
        for section in sections.split(";"):
            assert f"## {section.split('(')[0].strip()}" in lesson


def run_examples(page):
    names = {}
    for block in re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.S):
        exec(block, names)
    return names


def test_the_examples_on_files_run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert run_examples("docs/files.md")["X"].shape == (1, 400)
    assert capsys.readouterr().out == "[7]\n"


def test_the_example_of_a_new_exercise_works(monkeypatch):
    monkeypatch.setitem(
        EXERCISES, "softplus", run_examples("docs/checker-internals.md")["SOFTPLUS"]
    )
    assert nn.check(lambda z: np.logaddexp(0, z), "softplus", solution=False)
    wrong = nn.check(lambda z: np.logaddexp(0, -z), "softplus", solution=False)
    assert wrong.mistakes == {"softplus-sign"}

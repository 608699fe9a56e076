"""The docs tell the truth about the project's shape."""

import ast
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PACKAGE = ROOT / "nnhelpers"


def test_imports_run_one_way():
    section = (ROOT / "docs/contributing.md").read_text("utf-8").split("| Job |")[1].split("##")[0]
    rows = [re.findall(r"`(\w+)/?`", row) for row in re.findall(r"^\| (.*?) \|", section, re.M)]
    height = {name: -i for i, row in enumerate(rows) for name in row}
    for path in set(PACKAGE.rglob("*.py")) - {PACKAGE / "__init__.py"}:
        parts = path.relative_to(PACKAGE).with_suffix("").parts
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.level == len(parts):
                for name in [node.module] if node.module else [a.name for a in node.names]:
                    assert height[name.split(".")[0]] <= height[parts[0]], f"{path}: {name}"


@pytest.mark.parametrize(
    "page", [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")], ids=lambda p: p.name
)
def test_links_lead_somewhere(page):
    for link in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8")):
        assert (page.parent / link).exists(), link


def test_the_lecture_plans_name_real_sections():
    plans = (ROOT / "docs/teaching.md").read_text("utf-8").split("### Lab")[0]
    rows = re.findall(r"^\| \d+ \| (\d\d) \| ([^:|]*)", plans, re.M)
    assert rows
    for number, sections in rows:
        lesson = next(ROOT.glob(f"notebooks/{number}_*.ipynb")).read_text("utf-8")
        for section in sections.split(";"):
            assert f"## {section.split('(')[0].strip()}" in lesson


def test_the_examples_on_files_run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    names = {}
    for block in re.findall(
        r"```python\n(.*?)```", (ROOT / "docs/files.md").read_text("utf-8"), re.S
    ):
        exec(block, names)
    assert names["X"].shape == (1, 400)
    assert capsys.readouterr().out == "[7]\n"

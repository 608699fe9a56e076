"""Build the course's website into a folder. docs/website.md describes it."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import nbformat
from book import ROOT, SITE, Lesson, write_pages
from browser import CHROMIUM
from colab import for_colab
from playwright.sync_api import sync_playwright

PYODIDE = ["--python-version=3.14", "--python-platform=wasm32-pyemscripten_2026_0"]
FROM_NPM = {
    "pyodide": ["pyodide.mjs", "pyodide.asm.*", "python_stdlib.zip", "pyodide-lock.json"],
    "mathjax/es5": ["tex-chtml-full.js", "output/chtml/fonts/woff-v2/*"],
}


def run(program: str, *arguments: object, cwd: Path = ROOT) -> None:
    if not (path := shutil.which(program)):
        sys.exit(f"Building the site needs {program}, which is not on PATH.")
    subprocess.run([path, *map(str, arguments)], cwd=cwd, check=True)


def npm_install(folder: Path) -> Path:
    """Copy the site's scripts into a new folder, and install their locked packages there."""
    shutil.copytree(SITE, folder, ignore=shutil.ignore_patterns("node_modules"))
    run("npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund", "--silent", cwd=folder)
    return folder / "node_modules"


def write_scripts(static: Path, work: Path) -> None:
    """Bundle the editor and the styles, and copy the libraries that pages load as they are."""
    modules = npm_install(work)
    options = ["--bundle", "--minify", "--format=esm", "--log-level=error"]
    options += ["--loader:.woff2=file", "--loader:.svg=dataurl"]
    run("npx", "esbuild", "editor.js", "site.css", *options, f"--outdir={static}", cwd=work)
    shutil.copy(SITE / "worker.js", static)
    for package, patterns in FROM_NPM.items():
        for file in (file for pattern in patterns for file in (modules / package).glob(pattern)):
            copy = static / package.partition("/")[0] / file.relative_to(modules / package)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(file, copy)
    licences = sorted(modules.glob("*/LICENSE")) + sorted(modules.glob("@*/*/LICENSE"))
    notices = (f"{f.parent.relative_to(modules)}\n\n{f.read_text('utf-8')}" for f in licences)
    pyodide = "pyodide\n\nMozilla Public License 2.0. Source: https://github.com/pyodide/pyodide"
    (static / "licences.txt").write_text("\n\n".join([pyodide, *notices]), "utf-8")


def write_python(archive: Path, wheel: Path, lessons: list[Lesson], work: Path) -> None:
    """Pack what the worker imports: NumPy, the wheel, page.py and the lessons' code."""
    wanted = ["--no-deps", "--require-hashes", "-r", SITE / "requirements.txt"]
    run("uv", "pip", "install", "--quiet", "--no-config", "--target", work, *PYODIDE, *wanted)
    shutil.unpack_archive(wheel, work, "zip")
    shutil.copy(SITE / "page.py", work)
    course = {lesson.name: lesson.sources() for lesson in lessons}
    (work / "course.json").write_text(json.dumps(course))
    unused = {"tests", "notebooks", "f2py", "include"}
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as packed:
        for file in sorted(work.rglob("*")):
            if file.suffix not in (".pyi", ".a") and not unused & {*file.relative_to(work).parts}:
                packed.write(file, file.relative_to(work))


def write_handouts(pages: list[Path], address: str | None) -> None:
    """Print each lesson's page to a PDF beside it."""
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=CHROMIUM).new_page()
        tab.set_default_timeout(120_000)
        tab.route("**/editor.js", lambda route: route.abort())
        for page in pages:
            tab.goto(page.as_uri())
            tab.evaluate((SITE / "handout.js").read_text("utf-8"), address)
            tab.pdf(path=page.with_suffix(".pdf"), prefer_css_page_size=True, print_background=True,
                    tagged=True, outline=True)  # fmt: skip


def build(out: Path, only: list[str]) -> None:
    address = os.environ.get("SITE_URL", "").rstrip("/") or None
    server, name = os.environ.get("GITHUB_SERVER_URL"), os.environ.get("GITHUB_REPOSITORY")
    repository = f"{server}/{name}" if server and name else None
    # Colab opens notebooks from GitHub but not from a website, so the copies go on a branch.
    launch = f"https://colab.research.google.com/github/{name}/blob/colab-copies"
    files = sorted(ROOT.glob("notebooks/[0-9][0-9]_*.ipynb"))
    lessons = [Lesson(file, launch if address and name else None) for file in files]
    whole = [lesson for lesson in lessons if not only or lesson.name.startswith(tuple(only))]
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)
        source, site = work / "source", work / "site"
        for folder in source / "notebooks", site / "notebooks", site / "colab":
            folder.mkdir(parents=True)
        run("uv", "build", "--quiet", "--wheel", "--no-create-gitignore", "--out-dir", site)
        (wheel,) = site.glob("*.whl")
        write_scripts(site / "_static", work / "npm")
        write_python(site / "_static/python.zip", wheel, lessons, work / "python")
        write_pages(lessons, source, repository)
        for lesson in lessons:
            lesson.write(source / "notebooks", site / "notebooks", lesson in whole)
            if lesson.colab:
                copy = for_colab(site / "notebooks" / lesson.path.name, f"{address}/{wheel.name}")
                nbformat.write(copy, site / "colab" / lesson.path.name)
        options = ["--quiet", "--fail-on-warning", "--conf-dir", SITE, "--doctree-dir", work / "d"]
        run(sys.executable, "-m", "sphinx", *options, source, site)
        write_handouts([site / f"notebooks/{lesson.name}.html" for lesson in whole], address)
        shutil.copytree(site, out, dirs_exist_ok=True)
    print(f"Wrote {out / 'index.html'}. The PDFs are in {out / 'notebooks'}.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", metavar="OUT", type=Path)
    parser.add_argument(
        "--only", nargs="+", default=[], metavar="NN", help="cut the other lessons to their opening"
    )
    build(**vars(parser.parse_args()))

"""Turn the lessons and the manual into the pages that Sphinx reads. The wording stays theirs."""

import base64
import io
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

import nbformat
from colab import is_demo
from jinja2 import Environment, FileSystemLoader
from nbformat import NotebookNode, v4
from PIL import Image
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from nnhelpers.commands.copies import fresh, save
from nnhelpers.readers.notebooks import exercises, statements

ROOT = Path(__file__).parent.parent
SITE = ROOT / "docs/site"
README = (ROOT / "README.md").read_text("utf-8")
TEMPLATES = Environment(loader=FileSystemLoader(SITE / "templates"), autoescape=True)
TEMPLATES.filters["highlight"] = lambda code: highlight(code, PythonLexer(), HtmlFormatter())
PARTS = vars(TEMPLATES.get_template("parts.html").module)
JUPYTER_KEYS = re.compile(r"\*\*(Shift|Ctrl)\+")  # in directions that a web page cannot follow
CONTROL = re.compile(  # words that send the reader to a demo's controls, which a still has not
    r"\b((move|slide|drag|step|press|press(es)? of) \*\*\w+\*\*"
    r"|sliders\b(?! of| for)|then try it|switch them all on|draw a letter)",
    re.I,
)
NOTE_REASON = re.compile(r", because yours [^;<]*\w")  # the reader's may have passed by now


@dataclass
class Answer:
    """A cell that the reader writes. The page shows `code`, and runs `then` after it."""

    key: str  # where a browser saves it, so it must not change between editions
    label: str
    code: str
    then: str
    check_line: str = ""  # what the notebook's cell has after `code`


class Lesson:
    def __init__(self, path: Path, colab: str | None) -> None:
        self.path, self.name = path, path.stem
        self.colab = colab and f"{colab}/{path.name}"
        self.notebook = nbformat.read(path, 4)
        self.code = [cell for cell in self.notebook.cells if cell.cell_type == "code"]
        self.answers = {c.id: a for i, c in enumerate(self.code) if (a := self._answer(i))}
        opening = "\n".join(cell.source for cell in self.notebook.cells[:4])
        self.title = opening.partition("\n")[0].removeprefix("# ")
        self.size = " · ".join(
            [*re.findall(r"\d+ minutes", opening)[:1], f"{len(self.answers)} exercises"]
        )
        row = rf"\(notebooks/{path.name}\) \| (.*?) \|"  # in the README's table of lessons
        self.question = "".join(re.findall(row, README)[:1])

    def _answer(self, index: int) -> Answer | None:
        cell = self.code[index]
        if "answer" in tags(cell):
            later = self.code[index + 1 :]
            judges = later[: [*("judge" in tags(c) for c in later), False].index(False)]
            then = "\n".join(judge.source for judge in judges)
            return Answer(f"{self.name}/{cell.id}", "Your code", cell.source, then)
        code, _, last = cell.source.rpartition("\nnn.check(")
        last = f"nn.check({last}"
        for name in exercises(statements([cell.source])):
            return Answer(f"{self.name}/{name}", f"Your {name}", code.rstrip(), last, last)
        return None

    def sources(self) -> list[tuple[str, str]]:
        """Return the code cells, as docs/site/page.py reads them."""
        return [(getattr(self.answers.get(c.id), "key", ""), c.source) for c in self.code]

    def write(self, source: Path, out: Path, whole: bool) -> None:
        """Write the page into the folder `source`, and the files that it links to into `out`."""
        opening, *rest = self.notebook.cells
        title, _, introduction = opening.source.partition("\n")
        cells = [v4.new_markdown_cell(title), raw(PARTS["toolbar"](self))]
        cells.append(v4.new_markdown_cell(introduction))
        cells += [self._cell(cell, out) for cell in rest if whole]
        page = v4.new_notebook(cells=cells, metadata=self.notebook.metadata)
        nbformat.write(page, source / self.path.name)
        save(fresh(self.path.name), out / self.path.name)
        chosen = sorted(self.code, key=lambda cell: "thumbnail" not in tags(cell))
        thumbnail = next(filter(None, (picture(o) for cell in chosen for o in cell.outputs)))
        thumbnail.thumbnail((640, 400))
        thumbnail.save(out / f"{self.name}.webp", quality=85)

    def _cell(self, cell: NotebookNode, out: Path) -> NotebookNode:
        if cell.cell_type != "code":
            kept = [p for p in cell.source.split("\n\n") if not JUPYTER_KEYS.search(p)]
            kept = [CONTROL.sub(r"\1 (in the live demo)", p, count=1) for p in kept]
            return v4.new_markdown_cell("\n\n".join(kept))
        if answer := self.answers.get(cell.id):
            stored = "".join(o.get("data", {}).get("text/html", "") for o in cell.outputs)
            folds = "".join(re.findall("<details.*</details>", stored, re.S))
            return raw(PARTS["editor"](**vars(answer), id=cell.id, help=folds))
        outputs = []
        for i, output in enumerate(cell.outputs):
            if image := picture(output):
                file, about = f"{self.name}-{cell.id}-{i}.png", output.metadata["image/png"]
                (out / file).write_bytes(base64.b64decode(output.data["image/png"]))
                html = PARTS["figure"](self, file, image, about, is_demo(output))
                output = v4.new_output("display_data", {"text/html": str(html)})
            elif "nn-note" in (html := output.get("data", {}).get("text/html", "")):
                output = v4.new_output("display_data", {"text/html": NOTE_REASON.sub("", html)})
            outputs.append(output)
        return v4.new_code_cell(cell.source, outputs=outputs)


def write_pages(lessons: list[Lesson], source: Path, repository: str | None) -> None:
    """Write the front page and the debugging page, beside copies of the manual."""
    for name in "data", "docs", "nnhelpers", "tests", "tools":  # pages link to files in these
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("site", "*.pyc"))
    for file in filter(Path.is_file, ROOT.glob("[!.]*")):
        shutil.copy(file, source)
    pages = [*sorted(ROOT.glob("docs/*.md")), ROOT / "data/README.md", ROOT / "CHANGELOG.md"]
    titles = {
        page.relative_to(ROOT).as_posix(): page.read_text("utf-8").partition("\n")[0].lstrip("# ")
        for page in pages
    }
    table = README.partition("## Documentation")[2]  # gives the order
    order = sorted(titles, key=lambda page: (table + page).index(page))
    manual = {page.removesuffix(".md"): titles[page] for page in order}
    pitch = " ".join(README.split("\n\n")[1].split())
    for name in "index.md", "debug.md":
        text = TEMPLATES.get_template(name).render(
            lessons=lessons, manual=manual, pitch=pitch, repository=repository
        )
        (source / name).write_text(text, "utf-8")


def picture(output: NotebookNode) -> Image.Image | None:
    png = output.get("data", {}).get("image/png")
    return Image.open(io.BytesIO(base64.b64decode(png))) if png else None


def tags(cell: NotebookNode) -> list[str]:
    return cell.metadata.get("tags", [])


def raw(html: str) -> NotebookNode:
    return v4.new_markdown_cell(f"``````{{raw}} html\n{html}\n``````")

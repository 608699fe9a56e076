"""A pytest plugin that gives each lesson one more test, in the kernel that nbval has finished with.

It runs the cells again backwards, as a browsing learner might. Then it starts afresh in an empty
folder, pastes in the solutions, and runs the cells forwards and backwards. memory.py spares it the
slow cells whose inputs it has seen before, unless EVERY_CELL is set, as it is in CI.
"""

import os
import re
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

HERE = Path(__file__).parent
EVERY_CELL = bool(os.environ.get("EVERY_CELL"))
# An exercise's cell defines one function, and ends by checking it.
EXERCISE = re.compile(r"\Adef (\w+)\(.*\nnn\.check\(\1\)\Z", re.DOTALL)
(TIMING,) = re.findall("regex: (.*)", (HERE.parent / "timings.cfg").read_text())


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    report = yield
    if collector.path.suffix == ".ipynb" and report.passed:
        cells = list(report.result)
        report.result.append(Replay.from_parent(collector, name="solved and rerun", cells=cells))
    return report


def pytest_runtest_call(item):
    if item.path.suffix == ".ipynb" and not EVERY_CELL and not hasattr(item.parent, "remembers"):
        code = (HERE / "memory.py").read_text("utf-8") + "install(shell)"
        ask(item.parent.kernel.kc, f"exec({code!r}, dict(shell=get_ipython(), __name__='memory'))")
        item.parent.remembers = True


def ask(kernel, expression):
    """Return an expression's value as text. No cell is counted, and no name is set."""
    reply = kernel.execute("", silent=True, user_expressions={"it": expression}, reply=True)
    answer = reply["content"]["user_expressions"]["it"]
    assert answer["status"] == "ok", answer
    return answer["data"]["text/plain"]


def printed(outputs):
    text = "".join(o.get("text") or o.get("data", {}).get("text/plain", "") for o in outputs)
    return re.sub(TIMING, "", text)


def solved(source):
    """Return an exercise's cell with its solution, tied to one hidden layer if that would pass."""
    from nnhelpers.exercises import EXERCISES

    if not (match := EXERCISE.match(source)):
        return source
    task = EXERCISES[match[1]]
    cases, solution = task.cases(), task.solution_source
    if "thetas" in task.parameters and cases and all(len(c["thetas"]) == 2 for c in cases):
        solution = re.sub(
            r'(""".*?"""\n)', r"\1    _, _ = thetas\n", solution, count=1, flags=re.DOTALL
        )
    return f"{solution}\n\nassert nn.check({task.name}).passed"


class Replay(pytest.Item):
    def __init__(self, *, cells, **names):
        super().__init__(**names)
        self.cells = cells

    def runtest(self):
        self.kernel = self.parent.kernel.kc
        for cell in self.cells:
            if cell.test_outputs is None:  # it was deselected
                cell.runtest()
        sources = [cell.cell.source for cell in self.cells]
        texts = [printed(cell.test_outputs) for cell in self.cells]
        self.texts = texts.copy()  # of every run so far
        self.backwards(sources, texts)

        sources = list(map(solved, sources))
        with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            ask(self.kernel, f"get_ipython().reset(False), __import__('os').chdir({folder!r})")
            texts = list(map(self.run, sources))
            assert "because yours" not in "".join(texts)
            self.backwards(sources, texts)

    def backwards(self, sources, texts):
        for source, text in zip(sources[::-1], texts[::-1], strict=True):
            assert self.run(source) == text, f"This prints something else when run again:\n{source}"

    def run(self, source):
        number = not EVERY_CELL and int(
            ask(self.kernel, f"get_ipython().memory.recall({source!r})")
        )
        return self.texts[number - 1] if number else self.execute(source)

    def execute(self, source):
        messages = []
        reply = self.kernel.execute_interactive(source, output_hook=messages.append)["content"]
        assert reply["status"] == "ok", "\n".join([source, *reply["traceback"]])
        kinds = "stream", "display_data", "execute_result"
        outputs = [message["content"] for message in messages if message["msg_type"] in kinds]
        self.texts.append(text := printed(outputs))
        assert all(output.get("name") != "stderr" for output in outputs), f"{source}\n{text}"
        return text

    def repr_failure(self, excinfo):
        return super().repr_failure(excinfo, "value" if excinfo.type is AssertionError else "short")

    def reportinfo(self):
        return self.path, 0, f"{self.path.name}, {self.name}"

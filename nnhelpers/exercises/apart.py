"""Check a notebook's answers in another process, where a loop or a crash harms nothing else."""

import json
import os
import re
import subprocess
import sys
import time
import traceback
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from types import FrameType
from typing import Any, NamedTuple

from ..checker.helpers import lending, surroundings
from ..readers.notebooks import Statement, attempts, needed, run
from .catalogue import EXERCISES
from .checking import assess, helpers, package_version

MEMORY = 2**30  # bytes
PATIENCE = 6  # an answer that only waits, or a busy computer, gets this many times the seconds
PACKAGE = str(Path(__file__).parents[1]) + os.sep
CONTAINED_IN = {  # exercise: other functions of the package that do all its work
    "data_cost": ["cost", "cost_and_gradient"],
    "cost": ["cost_and_gradient"],
    "loop_gradient": ["cost_and_gradient"],
}


class Mark(NamedTuple):
    status: str
    mistakes: dict[str, str] = {}  # id: what the verdict said of it
    sources: list[str] = []  # the program that passed


def marks(
    names: list[str], program: list[Statement], cells: set[int], folder: Path, seconds: float
) -> dict[str, Mark]:
    """Mark the answers in these cells. Each gets `seconds` of processor time, and the folder's
    modules. One that has to be stopped is left out, so that those that call it can still pass."""
    direct = _without_best(program, cells)
    answers = {s.defines for s in needed({*names}, direct) if s.cell in cells} & EXERCISES.keys()
    order = sorted(answers, key=lambda name: (len(needed({name}, direct)), name))  # helpers first
    done: dict[str, Mark] = {}
    while jobs := {name: _programs(name, program, cells) for name in order if name not in done}:
        finished, trouble = _supervise(jobs, folder, seconds)
        done |= zip(jobs, finished, strict=False)
        # A crash may be the doing of an earlier answer, so the suspect first gets a fresh process.
        if len(finished) < len(jobs) and (trouble == "timed out" or not finished):
            name = [*jobs][len(finished)]
            done[name] = Mark(trouble)
            program = [s for s in program if s.defines != name]
    return {name: done.get(name, Mark("not attempted yet")) for name in names}


def _programs(name: str, program: list[Statement], cells: set[int]) -> list[list[str]]:
    """Alone, an answer's `best.helper` is the package's, so try it with the learner's too."""
    written, direct = (attempts(name, p, cells) for p in (program, _without_best(program, cells)))
    return written + [sources for sources in direct if sources not in written]


def _without_best(program: list[Statement], cells: set[int]) -> list[Statement]:
    """Turn `best.helper` into `helper`, wherever that is another of the learner's answers."""
    own = {s.defines for s in program if s.cell in cells and not s.stub}
    direct = []
    for s in program:
        for name in own.intersection(re.findall(r"\bbest\.(\w+)", s.source)) - {s.defines}:
            source = re.sub(rf"\bbest\.{name}\b", name, s.source)
            s = s._replace(source=source, uses={name, *s.uses})
        direct.append(s)
    return direct


def _supervise(jobs: dict, folder: Path, seconds: float) -> tuple[list[Mark], str]:
    """Run `_work` within the limits. Returns its marks, and why it stopped if any are lacking."""
    import psutil

    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        Path(scratch, "jobs").write_text(json.dumps([str(folder), jobs]))
        environment = dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR"], scratch)
        environment |= dict.fromkeys(["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"], "1")
        environment["SYSTEMROOT"] = os.environ.get("SYSTEMROOT", "")  # Windows cannot do without
        environment["PYTHONPATH"] = os.pathsep.join(filter(os.path.isabs, sys.path))
        command = [sys.executable, "-c", f"from {__name__} import _work; _work()"]
        nowhere = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.DEVNULL)
        with open(Path(scratch, "marks"), "a+") as report:
            worker = psutil.Popen(command, cwd=scratch, env=environment, **nowhere)
            family, lines, trouble = [worker], list[str](), ""
            clock, spent, since = time.monotonic(), 0.0, 0.0
            try:
                while not trouble and len(lines) <= len(jobs):
                    time.sleep(0.03)
                    trouble = "" if worker.poll() is None else "crashed"
                    with suppress(psutil.Error):  # on Windows, Python itself is a child
                        family = [worker, *worker.children(recursive=True)]
                        spent = sum(sum(process.cpu_times()[:2]) for process in family)
                        if sum(process.memory_info().rss for process in family) > MEMORY:
                            trouble = "out of memory"
                    report.seek(0)
                    if len(written := report.read().split("\n")[:-1]) > len(lines):
                        lines, clock, since = written, time.monotonic(), spent
                    elif max(spent - since, (time.monotonic() - clock) / PATIENCE) > seconds:
                        trouble = "timed out"
            finally:
                for process in family:
                    with suppress(psutil.Error):
                        process.kill()
                worker.wait()
    if not lines:
        raise ChildProcessError(f"The checker's own process {trouble} before it ran any answer.")
    return [Mark(*json.loads(line)) for line in lines[1:]], trouble


def _work() -> None:
    folder, jobs = json.loads(Path("jobs").read_text())
    sys.path.append(folder)
    sys.dont_write_bytecode = True
    os.environ["MPLBACKEND"] = "Agg"  # or plt.show() would open a window, and wait
    with open("marks", "a", buffering=1) as report:
        print("ready", file=report)
        for name, programs in jobs.items():
            print(json.dumps(_best(name, programs)), file=report)


def _best(name: str, programs: list[list[str]]) -> Mark:
    """Return the mark of the first program that passes, or else that of the first program."""
    failures = []
    for sources in programs:
        function = run(sources, name).get(name)
        if callable(function):
            mark = _judge(function, name, sources)
            if mark.status == "passed":
                return mark._replace(sources=sources)
            failures.append(mark)
        elif function is None:  # the definition itself failed
            failures.append(Mark("does not run"))
    return failures[0] if failures else Mark("not attempted yet")


def _judge(function: Callable, name: str, sources: list[str]) -> Mark:
    """Judge a function's own lines, and watch whether it calls the package's version of itself."""
    task = EXERCISES[name]
    twins = {name, task.answer.__qualname__, *CONTAINED_IN.get(name, [])}
    borrowed = str(getattr(function, "__module__", "")).startswith("nnhelpers")

    def watch(frame: FrameType, *_: object) -> None:
        nonlocal borrowed
        if frame.f_code.co_qualname in twins and frame.f_code.co_filename.startswith(PACKAGE):
            callers = [caller.f_code for caller, _ in traceback.walk_stack(frame)]
            borrowed |= getattr(function, "__code__", None) in callers

    sys.settrace(watch)
    quick = assess(function, task, thorough=False)
    sys.settrace(None)
    if quick.usable:
        own = not borrowed or _only_compares(name, sources, twins)
        return Mark("passed" if own else "borrowed")
    ours = {helper: package_version(helper) for helper in helpers(function, task)[1]}
    with lending(surroundings(function)[0], ours):  # so that no helper's mistake is listed twice
        findings = assess(function, task, thorough=True).verdict.findings
    return Mark(quick.verdict.status, {f.mistake: f.text for f in findings if f.mistake})


def _only_compares(name: str, sources: list[str], twins: set[str]) -> bool:
    """Give an answer wrong results from the package. Its own work still passes, or complains."""
    misled = False

    def misleading(function: Callable) -> Callable:
        def twin(*arguments: Any, **named: Any) -> Any:
            nonlocal misled
            result = function(*arguments, **named)
            if result is None or sys._getframe(1).f_code.co_filename.startswith(PACKAGE):
                return result
            result, misled = _spoiled(result), True
            return result

        return twin

    with ExitStack() as undo:
        for names in [vars(m) for key, m in sys.modules.items() if key.startswith("nnhelpers")]:
            wrong = {n: misleading(names[n]) for n in twins if callable(names.get(n))}
            undo.enter_context(lending(names, wrong))
        found = assess(run(sources, name)[name], EXERCISES[name], thorough=False)
    complains = any(f.kind == "error" and f.quote for f in found.verdict.findings)
    return misled and (found.usable or complains)


def _spoiled(value: Any) -> Any:
    return type(value)(map(_spoiled, value)) if isinstance(value, list | tuple) else value * 0

"""Time training against its rivals, and everything else that a learner waits for.

python tools/benchmark.py [PART ...] [--mnist DIR]
"""

import argparse
import importlib.util
import io
import os
import pkgutil
import platform
import runpy
import subprocess
import sys
import time
import tracemalloc
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import benchmark_autodiff
import benchmark_marking
import matplotlib.pyplot as plt
import nbformat
import numpy as np
import rivals
from nbclient import NotebookClient
from sklearn.datasets import load_iris
from traitlets.config import Config

import nnhelpers as nn
from nnhelpers import demos
from nnhelpers.demos.base import Demo
from nnhelpers.exercises import EXERCISES

LESSONS = sorted((Path(__file__).parent.parent / "notebooks").glob("*.ipynb"))
FASHION = Path("/usr/share/datasets/fashion-mnist")  # where Debian's package puts it
IMAGES = "train-images-idx3-ubyte.gz"
TORCH = importlib.util.find_spec("torch") is not None


def seconds(function: Callable[[], object], repeats: int = 1) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        function()
        times.append(time.perf_counter() - start)
    return median(times)


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def table(*headings: str) -> None:
    print()
    row(*headings)
    row(*["---"] * len(headings))


def time_to_target(trainer: Callable, *arguments: Any) -> float:
    time.sleep(0.3)  # the last contender's threads spin for a while before they sleep
    start = time.perf_counter()
    try:
        trainer(*arguments)
    except rivals.Reached:
        return time.perf_counter() - start
    return np.inf


def training(_: Path | None) -> None:
    X, y = nn.load_digits()
    trainers: dict[str, Callable] = {"nn.train": rivals.ours}
    trainers |= {"PyTorch": rivals.pytorch} if TORCH else {}
    trainers |= {"scikit-learn, one SciPy thread": rivals.scikit_one_scipy_thread}
    trainers |= {"scikit-learn": rivals.scikit, "Per-example loop, TNC": rivals.tutorial}
    table("To cost 0.339", "Precision", "Seconds", "Times nn.train's")
    for dtype in "float64", "float32":
        inputs = X.astype(dtype)
        times: dict[str, list[float]] = {name: [] for name in trainers}
        for seed in range(5):
            for name, trainer in trainers.items():
                time_to_target(trainer, inputs, y, (25,), 1, seed, 6)  # imports and first calls
                run = partial(time_to_target, trainer, inputs, y, (25,), 1, seed, 0.339)
                repeats = 1 if trainer is rivals.tutorial else 3
                times[name].append(median(run() for _ in range(repeats)))
        for name, values in times.items():
            ratio = median(values) / median(times["nn.train"])
            row(name, dtype, f"{median(values):.3f}", f"{ratio:.1f}")
        trainers.pop("Per-example loop, TNC", None)  # TNC stalls in float32


def elsewhere(mnist: Path | None) -> None:
    """Each seed's target is the cost that PyTorch reaches with 100 evaluations."""
    if not TORCH:
        print("\nPyTorch is not installed, so there is nothing to compare other cases with.")
        return
    X, y = nn.load_digits()
    cases: dict[str, tuple] = {
        "200 examples": (X[::25].copy(), y[::25], (25,), 1),
        "100 hidden units": (X, y, (100,), 1),
        "Hidden layers of 50 and 25": (X, y, (50, 25), 1),
        "Lambda 0": (X, y, (25,), 0),
        "Lambda 10": (X, y, (25,), 10),
        "Iris: 150 rows, 4 features": (*load_iris(return_X_y=True), (25,), 1),
    }
    if mnist:
        cases["60,000 examples"] = (*nn.read_digits(mnist / IMAGES), (25,), 1)
    if FASHION.exists():
        clothes, kinds = nn.read_digits(FASHION / IMAGES)
        cases["Fashion-MNIST, 5,000"] = (clothes[:5000], kinds[:5000], (25,), 1)
    table("Case", "Seconds, float64", "PyTorch's, times ours", "Seconds, float32", "PyTorch's")
    for name, (X, y, hidden, lam) in cases.items():
        cells = []
        for dtype in "float64", "float32":
            inputs, times = X.astype(dtype), []
            for seed in range(5):
                arguments = inputs, y, hidden, lam, seed
                target = rivals.pytorch(*arguments, target=0, evaluations=100)
                pair = rivals.ours, rivals.pytorch
                times.append([time_to_target(f, *arguments, target * 1.001) for f in pair])
            ours, theirs = np.median(times, axis=0)
            cells += [f"{ours:.3f}", f"{theirs / ours:.1f}"]
        row(name, *cells)


def scaling(mnist: Path | None) -> None:
    if not mnist:
        print("\nPass --mnist DIR to measure growth with the number of examples.")
        return
    X, y = nn.read_digits(mnist / IMAGES)
    table("Examples", "Seconds for 100 iterations", "MB of X", "Peak MB beyond X")
    for m in 7500, 15000, 30000, 60000:
        taken = seconds(partial(nn.train, X[:m], y[:m], progress=False))
        tracemalloc.start()
        nn.train(X[:m], y[:m], max_iter=12)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        row(f"{m:,}", f"{taken:.2f}", f"{X[:m].nbytes / 1e6:.0f}", f"{peak / 1e6:.0f}")


def slowest_redraw(demo: Demo) -> float:
    """Move each control through its range, and return the slowest control's median."""
    medians = []
    for control in demo.controls.values():
        if hasattr(control, "options"):
            name, values = "index", list(range(len(control.options)))
        elif hasattr(control, "max"):
            ends = np.array([control.min, control.max])
            ends = control.base**ends if hasattr(control, "base") else ends
            name, values = (
                "value",
                list(np.linspace(ends[0], ends[1], 5).astype(type(control.value)).tolist()),
            )
        elif isinstance(getattr(control, "value", None), bool):
            name, values = "value", [False, True]
        else:
            continue
        moves = (
            partial(setattr, control, name, v) for v in values * 2 if v != getattr(control, name)
        )
        medians.append(median(seconds(move) for move in moves))
    return max(medians, default=seconds(demo.redraw, 5))


def waits(mnist: Path | None) -> None:
    (X, y), thetas = nn.load_digits(), nn.load_pretrained()
    result = nn.train(X, y)

    def shown(plot: Callable, *arguments: Any) -> None:
        plot(*arguments).savefig(io.BytesIO(), dpi=180)
        plt.close()

    calls: dict[str, Callable] = {
        "Start Python and `import nnhelpers`": partial(python, "-c", "import nnhelpers"),
        "`load_digits()`": nn.load_digits,
        '`load_digits("test")`': partial(nn.load_digits, "test"),
        "`cost_and_gradient`": partial(nn.cost_and_gradient, thetas, X, y, 1),
        "`train` with defaults": partial(nn.train, X, y),
        "`check_gradient`": nn.check_gradient,
        "`debug`, a wrong gradient on 20 digits": partial(
            nn.debug, slip, thetas, X[::250], y[::250]
        ),
        "`debug`, the same on all 5,000": partial(nn.debug, slip, thetas, X, y),
        "`plot_digits`, 100 with captions": partial(shown, nn.plot_digits, X, y),
        "`plot_hidden_units`": partial(shown, nn.plot_hidden_units, thetas),
        "`plot_costs`": partial(shown, nn.plot_costs, result),
    }
    if mnist:
        calls["`read_digits`, 60,000"] = partial(nn.read_digits, mnist / IMAGES)
    table("Call", "Milliseconds")
    for name, call in calls.items():
        row(name, f"{1000 * seconds(call, 3):.0f}")
    for words in "start --copy-only", "update", "mark":
        with TemporaryDirectory() as folder:
            if words != "start --copy-only":
                python("-m", "nnhelpers", "start", "--copy-only", folder)
            taken = seconds(partial(python, "-m", "nnhelpers", *words.split(), folder))
        row(f"`nnhelpers {words}`, on untouched lessons", f"{1000 * taken:.0f}")
    compared = [name for name, task in EXERCISES.items() if task.cases()]
    for kind, answer, names in (
        ("right", solution, EXERCISES),
        ("wrong, with no name to find", unnameable, [*compared, "course_cost_function"]),
    ):
        times = {n: seconds(partial(nn.check, answer(n), n), 3) for n in names}
        worst = max(times, key=times.__getitem__)
        row(f"Slowest `check`, answer {kind} (`{worst}`)", f"{1000 * times[worst]:.0f}")
    with TemporaryDirectory() as folder:
        taken = seconds(partial(nn.check, wrong_among_right_helpers(Path(folder))), 3)
    row("`check`, a wrong `cost_and_gradient` whose helpers pass", f"{1000 * taken:.0f}")

    for module in pkgutil.iter_modules(demos.__path__):
        importlib.import_module(f"nnhelpers.demos.{module.name}")
    table("Demo", "Milliseconds to open", "Milliseconds to redraw")
    for demo in Demo.__subclasses__():
        opens: Callable = demo
        row(demo.__name__, f"{1000 * seconds(opens):.0f}", f"{1000 * slowest_redraw(opens()):.0f}")


def solution(name: str) -> Callable:
    return EXERCISES[name].solution or EXERCISES[name].answer


def slip(thetas: list[np.ndarray], X: np.ndarray, y: np.ndarray) -> tuple[float, list]:
    """Backpropagation that forgets the hidden layer's slope."""
    theta1, theta2 = thetas
    a = 1 / (1 + np.exp(-X @ theta1[:, 1:].T - theta1[:, 0]))
    z = a @ theta2[:, 1:].T + theta2[:, 0]
    Y = np.eye(10)[y]
    J = np.sum(np.logaddexp(0, z) - Y * z) / len(X)
    error3 = (1 / (1 + np.exp(-z)) - Y) / len(X)
    error2 = error3 @ theta2[:, 1:]
    gradient1 = np.column_stack([error2.sum(axis=0), error2.T @ X])
    gradient2 = np.column_stack([error3.sum(axis=0), error3.T @ a])
    return J, [gradient1, gradient2]


def unnameable(name: str) -> Callable:
    def spoil(value: Any) -> Any:
        return type(value)(map(spoil, value)) if isinstance(value, list | tuple) else value * 1.37

    right = solution(name)
    return lambda *arguments, **named: spoil(right(*arguments, **named))


def wrong_among_right_helpers(folder: Path) -> Callable:
    """Solve lesson 04 but for one factor, in a file, where the checker can read its lines."""
    names = "sigmoid_gradient", "output_error", "hidden_error", "cost_and_gradient"
    source = "\n\n".join(EXERCISES[name].solution_source for name in names)
    (folder / "answers.py").write_text(source.replace("error2.T @ X", "1.37 * error2.T @ X"))
    return runpy.run_path(str(folder / "answers.py"), vars(nn.network))["cost_and_gradient"]


def python(*arguments: Any) -> None:
    subprocess.run([sys.executable, *arguments], check=True, capture_output=True)


def lessons(_: Path | None) -> None:
    """From starting the kernel to the last cell, as Restart and Run All does."""

    def run(path: Path) -> None:
        with TemporaryDirectory() as folder:  # kernels that start together can pick the same port
            config = Config(KernelManager={"transport": "ipc", "ip": f"{folder}/kernel"})
            NotebookClient(nbformat.read(path, as_version=4), config=config).execute()

    def at_once(path: Path) -> None:
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(run, [path] * 4))

    table("Lesson", "Seconds alone", "Four at once, times as long")
    for path in LESSONS:
        alone, four = seconds(partial(run, path)), seconds(partial(at_once, path))
        row(path.stem, f"{alone:.1f}", f"{four / alone:.1f}")


if __name__ == "__main__":
    parts: dict[str, Callable] = {
        part.__name__: part for part in (training, elsewhere, scaling, waits, lessons)
    }
    parts["autodiff"] = lambda _: benchmark_autodiff.engine()
    parts["marking"] = lambda _: benchmark_marking.marking()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; all by default")
    parser.add_argument("--mnist", type=Path, help="the folder with MNIST's original files")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(parts):
        parser.error(f"no such part: {', '.join(unknown)}")
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    for part in arguments.parts or parts:
        parts[part](arguments.mnist)

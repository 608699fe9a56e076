"""Turn someone's network, however it keeps its parameters, into a function of one vector."""

import copy
import inspect
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from .running import Failed, Learner, NotAttempted, is_stub
from .tracing import leaves
from .verdict import Finding

USAGE = "nn.debug(function, parameters, *arguments) calls function(parameters, *arguments)"


def rebuilt(value: Any, change: Callable) -> Any:
    """Return nested lists, tuples and dicts afresh, with `change` applied to all inside them."""
    if isinstance(value, dict):
        fresh = copy.copy(value)
        fresh.update({key: rebuilt(item, change) for key, item in value.items()})
        return fresh
    if isinstance(value, list | tuple):
        return getattr(value, "_make", type(value))([rebuilt(item, change) for item in value])
    return change(value)


def copied(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return value.astype(float if value.dtype.kind == "f" else value.dtype)
    with suppress(Exception):  # a module or an open file cannot be copied
        return copy.deepcopy(value)
    return value


class Program:
    """`function(parameters, *arguments)`. Every call gets its own copies, in float64."""

    def __init__(self, function: Any, parameters: Any, arguments: tuple) -> None:
        self.functions = list(function) if isinstance(function, list | tuple) else [function]
        if len(self.functions) not in (1, 2) or not all(map(callable, self.functions)):
            raise TypeError(f"{USAGE}. The function, or a pair (cost, gradient), comes first.")
        self.parameters, self.arguments, self.single = parameters, arguments, False
        self.misshapen: list = []  # the parts of a gradient that were last refused
        arrays = {path: np.asarray(leaf) for path, leaf in leaves(parameters)}
        if not any(a.size for a in arrays.values()) or any(
            a.dtype.kind not in "iuf" or not np.isfinite(a).all() for a in arrays.values()
        ):
            raise ValueError(
                f"{USAGE}. The parameters must be an array of finite numbers, or a list, tuple "
                "or dict of such arrays. Pass anything else among the arguments."
            )
        self.point = np.concatenate([a.ravel() for a in arrays.values()], dtype=float)
        self.name = "parameters"
        with suppress(ValueError, StopIteration):
            self.name = next(iter(inspect.signature(self.functions[-1]).parameters))
        self.parts, start = {}, 0  # where each array's entries are in the vector
        for path, array in arrays.items():
            if array.size:
                self.parts[self.name + path] = start + np.arange(array.size).reshape(array.shape)
            start += array.size

    def call(self, function: Callable, vector: np.ndarray) -> Any:
        start = 0

        def cut(leaf: Any) -> Any:
            nonlocal start
            numbers = vector[start : (start := start + np.size(leaf))].reshape(np.shape(leaf))
            return numbers.copy().view(type(leaf)) if isinstance(leaf, np.ndarray) else numbers[()]

        given = rebuilt(self.parameters, cut), *rebuilt(self.arguments, copied)
        with Learner(function, [self.name, *["..."] * len(self.arguments)]).watched():
            return function(*given)

    def results(self, vector: np.ndarray, functions: list[Callable]) -> list:
        """Return the cost and, unless `functions` is the cost alone, the gradient, as given."""
        results = [self.call(function, vector) for function in functions]
        if any(
            r is ... or (r is None and is_stub(f)) for r, f in zip(results, functions, strict=True)
        ):
            raise NotAttempted
        if len(self.functions) == 1:
            results = results[0]
            if not isinstance(results, list | tuple) or len(results) != 2:
                text = f"Your function must return `cost, gradient`, not {described(results)}."
                raise Failed(Finding(text, kind="error"))
        J = results[0]
        if isinstance(J, list | tuple) or np.size(J) != 1 or np.asarray(J).dtype.kind not in "iuf":
            text = f"The cost comes first and must be one number, but it is {described(J)}."
            raise Failed(Finding(text, kind="shape"))
        return [float(np.asarray(J).item()), *results[1:]]

    def cost(self, vector: np.ndarray) -> float:
        return self.results(vector, self.functions[:1])[0]

    def cost_and_gradient(self, vector: np.ndarray) -> tuple[float, np.ndarray]:
        J, gradient = self.results(vector, self.functions)
        return J, np.concatenate(self.unrolled(self.parameters, gradient, self.name), dtype=float)

    def unrolled(self, parameter: Any, gradient: Any, name: str) -> list[np.ndarray]:
        """Return the gradient's arrays, flat, in the order of the parameters."""
        wanted = f"The gradient for `{name}` must be {described(parameter)}"
        if isinstance(parameter, dict) and isinstance(gradient, dict):
            keys = {key: f"d{key}" if f"d{key}" in gradient else key for key in parameter}
            if missing := [key for key in parameter if keys[key] not in gradient]:
                spare = [value for key, value in gradient.items() if key not in keys.values()]
                self.misshapen = spare or [gradient]
                text = f"The gradient has neither the key `{missing[0]}` nor `d{missing[0]}`."
                raise Failed(Finding(text, kind="shape"))
            pairs = {key: gradient[keys[key]] for key in parameter}
        elif isinstance(parameter, list | tuple) and length(gradient) == len(parameter):
            pairs = dict(enumerate(gradient))
        else:
            with suppress(ValueError, TypeError):
                array, shape = np.asarray(gradient), np.shape(parameter)
                # It fits if `parameter - gradient` pairs each entry with its own.
                fits = array.size == np.prod(np.broadcast_shapes(shape, array.shape))
                if fits and array.size == np.size(parameter) and array.dtype.kind in "iuf":
                    self.single |= array.dtype == np.float32
                    return [array.ravel()]
            self.misshapen = [gradient]
            raise Failed(Finding(f"{wanted}, but it is {described(gradient)}.", kind="shape"))
        parts = [self.unrolled(parameter[k], g, f"{name}[{k!r}]") for k, g in pairs.items()]
        return [array for part in parts for array in part]


def length(value: Any) -> int | None:
    return len(value) if isinstance(value, list | tuple) or np.ndim(value) else None


def described(value: Any) -> str:
    if isinstance(value, dict | list | tuple):
        return f"a {type(value).__name__} of {len(value)}"
    if isinstance(value, np.ndarray):
        return f"an array of shape {value.shape}"
    return "one number" if isinstance(value, int | float | np.number) else f"`{value!r:.40}`"

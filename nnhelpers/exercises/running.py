"""Call a learner's function so that nothing it does, short of running for ever, escapes."""

import copy
import dis
import io
import random
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any

import numpy as np
from numpy.random import mtrand  # the generator behind np.random.seed and np.random.rand

from .errors import explain
from .verdict import Finding

EMPTY_BODY = {"RESUME", "NOP", "LOAD_CONST", "RETURN_VALUE", "RETURN_CONST"}


class NotAttempted(Exception):
    """The function is still a stub."""


class Failed(Exception):
    """The function gave nothing that can be judged."""

    def __init__(self, finding: Finding, line: float = np.inf) -> None:
        self.finding, self.line = finding, line  # how far through the function it got


class Sink(io.TextIOBase):
    """Swallows printing, and remembers whether there was any."""

    used = False

    def write(self, text: str) -> int:
        self.used = True
        return len(text)


@contextmanager
def quietly() -> Iterator[Sink]:
    """Hide printing and warnings, and put the global random generators back afterwards."""
    sink, states = Sink(), (random.getstate(), mtrand.get_state())
    hidden = warnings.catch_warnings(action="ignore")
    try:
        with redirect_stdout(sink), redirect_stderr(sink), hidden, np.errstate(all="ignore"):
            yield sink
    finally:
        random.setstate(states[0])
        mtrand.set_state(states[1])


class Learner:
    """A function under test. Calls get copies of their arguments, and note any change to them."""

    def __init__(self, function: Callable, parameters: list[str]) -> None:
        self.function, self.parameters = function, parameters
        self.changed: set[str] = set()

    def __call__(self, *arguments: Any) -> Any:
        copies = copy.deepcopy(arguments)
        try:
            result = self.function(*copies)
        except NotImplementedError:
            raise NotAttempted from None
        except (Exception, SystemExit) as error:  # an interrupt is neither, and gets through
            raise Failed(*explain(error, self.function, self.parameters)) from None
        if result is ... or (result is None and is_empty(self.function)):
            raise NotAttempted
        if result is None:
            raise Failed(Finding("Your function returns None. Does it end with a `return` line?"))
        for name, before, after in zip(self.parameters, arguments, copies, strict=False):
            if not unchanged(before, after):
                self.changed.add(name)
        return copy.deepcopy(result) if isinstance(result, list | tuple | np.ndarray) else result


def is_empty(function: Callable) -> bool:
    """Return whether a function does nothing at all, as with a body of `...` or `pass`."""
    code = getattr(function, "__code__", None)
    return code is not None and {op.opname for op in dis.get_instructions(code)} <= EMPTY_BODY


def unchanged(before: Any, after: Any) -> bool:
    if isinstance(before, list):
        return len(before) == len(after) and all(map(unchanged, before, after))
    if isinstance(before, np.ndarray):  # a nudge that was undone may leave a rounding error
        same_shape = before.shape == np.shape(after)
        return same_shape and bool(np.all(np.abs(before - after) <= 1e-12 * np.abs(before)))
    return True

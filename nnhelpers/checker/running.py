"""Call a learner's function so that nothing it does, short of running for ever, escapes."""

import copy
import io
import random
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.random import mtrand  # the generator behind np.random.seed and np.random.rand

from .errors import explain
from .verdict import Finding


class NotAttempted(Exception):
    """The function is still a stub."""


class Failed(Exception):
    """The function gave nothing that can be judged."""

    def __init__(self, finding: Finding) -> None:
        self.finding = finding


class Sink(io.TextIOBase):
    """Swallows printing, and keeps the end of it."""

    text = ""

    def write(self, text: str) -> int:
        self.text = (self.text + text)[-1000:]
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


@dataclass
class Learner:
    """A function under test. Its errors become `Failed`, and changes to arguments are noted."""

    function: Any
    parameters: list[str]
    thorough: bool = True  # False if all that matters is whether it passes
    changed: set[str] = field(default_factory=set)

    def __call__(self, *arguments: Any) -> Any:
        """Return the function's result on copies of these arguments."""
        return self.in_place(*copy.deepcopy(arguments))

    def in_place(self, *arguments: Any) -> Any:
        """Return its result on these very arguments, which it may spoil."""
        originals = copy.deepcopy(arguments)
        with self.watched():
            result = self.function(*arguments)
        if result is ... or (result is None and is_stub(self.function)):
            raise NotAttempted
        if result is None:
            text = "Your function returns None. Does it end with a `return` line?"
            raise Failed(Finding(text, kind="error"))
        for name, before, after in zip(self.parameters, originals, arguments, strict=False):
            if not unchanged(before, after):
                self.changed.add(name)
        return copy.deepcopy(result) if isinstance(result, list | tuple | np.ndarray) else result

    @contextmanager
    def watched(self) -> Iterator[None]:
        """Turn an error in this block into `Failed`, which quotes the learner's line."""
        try:
            yield
        except NotImplementedError:
            raise NotAttempted from None
        except (Failed, NotAttempted):
            raise
        except (Exception, SystemExit) as error:  # an interrupt is neither, and gets through
            raise Failed(explain(error, self.function, self.parameters)) from None


def is_stub(function: Callable) -> bool:
    """Return whether a function does nothing at all, as with a body of `...` or `pass`."""
    code = getattr(function, "__code__", None)
    if code is None or set(code.co_names) - {"NotImplementedError"}:
        return False
    if code.co_nlocals > code.co_argcount or not all(
        value is None or value is ... or isinstance(value, str) for value in code.co_consts
    ):
        return False
    try:  # it names nothing but its arguments, so see whether it does anything with those
        result = function(*(object() for _ in range(code.co_argcount)))
    except Exception as error:
        return isinstance(error, NotImplementedError)
    return result is None or result is ...


def unchanged(before: Any, after: Any) -> bool:
    if isinstance(before, list):
        return len(before) == len(after) and all(map(unchanged, before, after))
    if isinstance(before, np.ndarray):  # a nudge that was undone may leave a rounding error
        return np.array_equal(after, before) or (  # which is ten times as quick
            before.shape == after.shape and np.allclose(after, before, 1e-12, 0, equal_nan=True)
        )
    return True

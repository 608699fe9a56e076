"""What an exercise is made of."""

import inspect
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .cases import Case, Size
from .running import Learner
from .verdict import Finding

HELP = tomllib.loads(Path(__file__).with_name("help.toml").read_text(encoding="utf-8"))
Report = tuple[list[Finding], list[str]]  # what is wrong, and remarks that are not faults


@dataclass(frozen=True)
class Part:
    """Something that a function computes, and that can be right or wrong by itself."""

    name: str = "the result"  # as a verdict calls it
    step: str | None = None  # the step of steps.py that computes it, if mistakes are known
    item: int | None = None  # its place in a returned tuple
    lam: str | None = None  # "zero": its value at lam = 0; "added": what lam adds to that
    thetas: bool = False  # whether it is shaped like thetas, with biases in column 0


COST = (
    Part("the cost at `lam = 0`", "data_cost", lam="zero"),
    Part("the penalty in the cost", "penalty", lam="added"),
)
GRADIENT = (Part("the gradient", "gradient", thetas=True),)
COST_AND_GRADIENT = (
    Part("the cost at `lam = 0`", "data_cost", 0, "zero"),
    Part("the penalty in the cost", "penalty", 0, "added"),
    Part("the gradient at `lam = 0`", "gradient", 1, "zero", thetas=True),
    Part("the penalty in the gradient", "penalty_gradient", 1, "added", thetas=True),
)


@dataclass(frozen=True)
class Exercise:
    """A function to write. It is compared with `answer` on `cases`, unless it has a `judge`."""

    answer: Callable
    cases: Callable[[Size], list[Case]] = lambda size: []
    parts: tuple[Part, ...] = (Part(),)
    judge: Callable[[Learner], Report] | None = None
    shown: tuple[Callable, ...] = ()  # the solution's functions, if not just the answer
    integers: bool = False  # whether the result holds labels, counts or row numbers

    @property
    def name(self) -> str:
        return self.answer.__name__

    @property
    def parameters(self) -> list[str]:
        return list(inspect.signature(self.answer).parameters)

    @property
    def help(self) -> dict[str, Any]:
        return HELP[self.name]

    @property
    def solution_source(self) -> str:
        """Return the solution as it is shown, ready to paste into the lesson."""
        source = "\n\n".join(map(inspect.getsource, self.shown or [self.answer])).strip()
        source = source.replace(f"def {self.answer.__code__.co_name}(", f"def {self.name}(")
        return "from collections.abc import Callable\n\n\n" * ("Callable" in source) + source

"""What an exercise is made of. docs/checker-internals.md shows how to add one."""

import ast
import inspect
import textwrap
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .running import Learner
from .steps import Case, Steps, needs
from .values import Arrays
from .verdict import Finding


@dataclass
class Report:
    """What is wrong with a function, and remarks that are not faults."""

    findings: list[Finding] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    right: list["Part"] = field(default_factory=list)
    reading: "Reading | None" = None

    @property
    def trouble(self) -> Finding | None:
        """Return the finding, if any, that leaves no numbers of the right shape to compare."""
        return next((finding for finding in self.findings if finding.kind != "value"), None)

    @property
    def explained(self) -> bool:
        return not self.trouble and all(finding.mistake for finding in self.findings)


@dataclass(frozen=True)
class Part:
    """Something that a function computes, and that can be right or wrong by itself."""

    name: str = "the result"  # as a verdict calls it
    step: str = "result"  # the step that computes it
    item: int | None = None  # its place in a returned tuple
    several: bool = False  # whether it is a list of arrays
    without: str | None = None  # it is the value when this argument is 0
    added_by: str | None = None  # it is what this argument adds to that
    last: str | None = None  # an earlier step that gives its last array, and so cuts a search short
    if_constant: Finding | None = None  # what to say if it is the same on the first two cases

    def blocks(self, arrays: Arrays) -> dict[str, np.ndarray]:
        """Cut a result into pieces that have names."""
        return {f"item {i}" if len(arrays) > 1 else "": a for i, a in enumerate(arrays)}

    def remark(self, case: Case, got: Arrays, want: Arrays) -> Finding | None:
        """Return a sentence to add about a wrong result that no known mistake explains."""
        return None


@dataclass(frozen=True, eq=False)
class Reading:
    """One way to call a function as if it were the answer, for code with conventions of its own."""

    function: Callable
    parts: tuple[Part, ...]
    assumes: tuple[str, ...] = ()
    findings: tuple[Finding, ...] = ()  # what is wrong, if this is how to read it


@dataclass(frozen=True)
class Retry:
    """Another way to run a function that gives no usable numbers. That it then works is a clue.

    It proves `finding`, or lets the mistakes in `reveals` be seen.
    """

    wrap: Callable[[Callable], Callable] = lambda function: function
    cases: list[Case] | None = None
    finding: Finding | None = None
    reveals: tuple[str, ...] = ()
    most: int = 4  # mistakes to look for at once; fewer, if the cases are large


@dataclass(eq=False)
class Exercise:
    """A function to write. It is compared with `answer` on `cases`, unless it has a `judge`."""

    answer: Callable  # the package's version, which stands in until the learner's passes
    cases: Callable[..., list[Case]] = list
    hints: tuple[str, ...] = ()
    explanation: str = ""
    solution: Callable | None = None  # what verdicts show, if a plainer function than the answer
    parts: tuple[Part, ...] = (Part(),)
    steps: Steps = None  # type: ignore[assignment]  # by default, the answer in one step
    judge: Callable[[Learner], Report] | None = None
    retries: Callable[["Exercise", Learner, Finding], Iterable[Retry]] = lambda *_: ()
    readings: Callable[[Learner, Case], list[Reading]] | None = None
    arguments: Callable[..., tuple] = lambda: ()  # checks them, when later cells call it
    integers: bool = False  # whether the result holds labels, counts or row numbers
    traced: bool = False  # whether the result is a cost and its gradient, which can be traced
    most_remedies: int = 60  # edits to try on a function that raises; fewer, if a trial is slow
    lesson: int = -1

    def __post_init__(self) -> None:
        self.steps = self.steps or Steps(" ".join(self.parameters), result=self.answer)

    def mistake(self, name: str, text: str, *versions: Callable) -> None:
        """Add a mistake as wrong versions of the whole answer, taking its arguments by name."""
        self.steps.mistake(name, text, result=list(versions))

    @property
    def name(self) -> str:
        return (self.solution or self.answer).__name__

    @property
    def parameters(self) -> list[str]:
        return list(needs(self.answer))

    @property
    def solution_source(self) -> str:
        """Return the solution as a learner would write it, with no type annotations."""
        source = textwrap.dedent(inspect.getsource(self.solution or self.answer))
        definition: Any = ast.parse(source).body[0]
        for argument in definition.args.args:
            argument.annotation = None
        body = source.splitlines()[definition.body[0].lineno - 1 :]
        return "\n".join([f"def {self.name}({ast.unparse(definition.args)}):", *body])

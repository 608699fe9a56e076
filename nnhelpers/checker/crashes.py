"""Follow an error, or a gradient of the wrong shape, back through the values that led to it.

Each value of a backward pass is shaped like a parameter, or like a value of the forward pass.
So once the cost is known, a new shape is suspect. clues.py weighs this trait and others.
"""

import re
import traceback
from dataclasses import dataclass
from typing import Any

import numpy as np

from .clues import Suspect, suspect
from .program import Program
from .running import Failed
from .tracing import NUMERIC, Site, Statement, Tracer, leaves, look_up

AFFIXES = re.compile(r"^(delta|grad|nabla|d|g)_?|_?(bar|grad)$")  # as in dW1, grad_b and h_bar


@dataclass(eq=False)
class Origin:
    value: Any  # kept, so that its id is not used again
    shape: tuple | None  # None for a list or dict
    inputs: list["Origin"]
    suspect: Suspect


class History:
    """Notes where each value of a run came from."""

    def __init__(self, program: Program) -> None:
        self.origins: list[Origin] = []
        self.made: dict[int, Origin] = {}  # by the id of the value
        self.operands: dict[Statement, list[Origin]] = {}
        given = leaves([program.parameters, program.arguments])
        self.shapes = {np.shape(leaf) for _, leaf in given}  # and then those of the forward pass
        self.named = {last_word(name): part.shape for name, part in program.parts.items()}
        self.costed = False

    def of(self, values: list) -> list[Origin]:
        ids = (id(v if id(v) in self.made else getattr(v, "base", None)) for v in values)
        return [self.made[i] for i in ids if i in self.made]

    def show(self, statement: Statement, role: str, scope: tuple, given: Any = None) -> None:
        holders = [n.split("[")[0] for n in statement.writes if "[" in n or statement.updates]
        if role == "reads":
            names = statement.reads + holders
            self.operands[statement] = self.of([look_up(name, scope) for name in names])
            return
        for name in {"writes": statement.writes + holders, "returns": [""]}.get(role, given):
            whole = look_up(name, scope) if name else given
            changed = role == "writes" and name in holders
            for item, (path, value) in enumerate(leaves(whole)):
                if isinstance(value, NUMERIC) and not (path and name and id(value) in self.made):
                    self.note(Site(statement, role, name, item), value, np.shape(value), changed)
            if isinstance(whole, dict | list | tuple) and (name or id(whole) not in self.made):
                self.note(Site(statement, role, name, 0), whole, None, role == "writes")

    def note(self, site: Site, value: Any, shape: tuple | None, changed: bool) -> None:
        before = None if changed else self.made.get(id(value))
        inputs = [before] if before else self.operands[site.statement]
        if not before:  # it may have been made from what a helper has just returned
            inputs = inputs + [o for o in self.origins[-1:] if "returns" in o.suspect.traits]
        word = last_word(site.name)
        if not self.costed and shape is not None:
            self.shapes.add(shape)
            self.named[word] = shape
        namesake = self.named.get(AFFIXES.sub("", word)) if AFFIXES.search(word) else None
        matrices = [known for known in self.shapes if len(known) == 2]
        found = suspect(
            site,
            backward=self.costed,
            handed_on=before,
            received=before and "returns" in before.suspect.traits,
            holder=shape is None,
            scalar=shape == (),
            stray=shape is not None and shape not in self.shapes,
            product=any(shape == (a[0], b[1]) for a in matrices for b in matrices),
            inherits=any("stray" in i.suspect.traits for i in inputs),
            same_shape=any(i.shape == shape for i in inputs),
            like_namesake=namesake is not None and shape == namesake,
            unlike_namesake=None not in (namesake, shape) and shape != namesake,
        )
        self.made[id(value)] = Origin(value, shape, inputs, found)
        self.origins.append(self.made[id(value)])
        if isinstance(value, float) and site.role != "passes":
            self.costed |= any(i.shape for i in inputs)


def last_word(name: str) -> str:
    """Return `w1` for `grads["W1"]`."""
    return ["", *re.findall(r"\w+", name.casefold())][-1]


def crash_suspects(program: Program) -> list[Suspect]:
    """Return the values that led to an error or to a misshapen gradient, in order of time."""
    history, tracer = History(program), Tracer()
    try:
        tracer.walk(lambda: program.cost_and_gradient(program.point), history.show)
        return []
    except Failed as failure:
        error = failure.__context__ or failure
    stack = traceback.walk_tb(error.__traceback__)
    running = [s for frame, number in stack if (s := tracer.source(frame).get(number))]
    stops = [suspect(Site(s, "calls", "", 0), backward=history.costed) for s in running]
    ends = history.of(program.misshapen)
    if running:
        stops[-1].traits.symmetric_difference_update({"calls", "raises"})
        if not isinstance(error, ValueError | LookupError | TypeError | AttributeError):
            return stops[-1:]  # the values on it are not the trouble
        ends = history.operands[running[-1]]
    suspects, near, feeding = [], set(ends), set(ends)
    for origin in reversed(history.origins):
        if origin in feeding:
            feeding.update(origin.inputs)
            traits = origin.suspect.traits
            if origin in near:
                traits.add("operand" if running else "misshapen")
                near.update(origin.inputs * ("handed_on" in traits))
            if origin.shape and str(origin.shape).replace(" ", "") in str(error).replace(" ", ""):
                traits.add("in_message")
            suspects.append(origin.suspect)
    return suspects[::-1] + stops

"""Runs inside a lesson's kernel, and remembers what each slow cell read and what it made.

A cell that meets the very same values again can only do the same again, so its results are put
back in its place. Any doubt, such as a value that cannot be compared, means that the cell runs.
"""

import dis
import io
import pickle
import random
import sys
import time
import zlib
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import NamedTuple

import numpy as np
from IPython.core.inputtransformer2 import TransformerManager

SLOW = 0.05  # seconds of processor time. A quicker cell is always run
GLOBAL_READS = "LOAD_NAME", "LOAD_GLOBAL", "DELETE_NAME"


class Fingerprint(pickle.Pickler):
    """A checksum of all that a value holds, or None. `names` are those that its functions use."""

    def __init__(self, value):
        self.names, self.arrays, file = set(), [], io.BytesIO()
        super().__init__(file, 5, buffer_callback=self.arrays.append)
        try:
            self.dump(value)
            self.checksum = [zlib.crc32(file.getvalue())]
            self.checksum += [zlib.crc32(array.raw()) for array in self.arrays]
        except Exception:
            self.checksum = None

    def reducer_override(self, value):
        kind = type(value)
        if kind is FunctionType:
            if value.__globals__["__name__"] == "__main__":
                self.names |= read_and_set(value.__code__)[0]
            elif "<" not in value.__code__.co_qualname:
                return NotImplemented  # a library's function is known by its name
            enclosed = [cell.cell_contents for cell in value.__closure__ or ()]
            # A wrapper may hold the lesson's globals, for a function whose names are followed.
            enclosed = [x for x in enclosed if not (type(x) is dict and "__builtins__" in x)]
            parts = value.__code__, value.__defaults__, value.__kwdefaults__, enclosed, vars(value)
        elif kind is CodeType:
            parts = value.co_code, value.co_consts, value.co_names, value.co_varnames
        elif isinstance(value, ModuleType):
            public = [item for name, item in vars(value).items() if name[0] != "_"]
            parts = [id(item) for item in public if not isinstance(item, ModuleType)]
        elif kind.__name__ == "Answers":  # read_and_set follows it
            parts = "Answers"
        elif "__main__" in (kind.__module__, getattr(value, "__module__", "")):
            raise TypeError("The methods of a lesson's own classes are not followed.")
        elif hasattr(kind, "draw") or hasattr(kind, "observe"):
            raise TypeError("Figures and widgets are too large to compare.")
        else:
            return NotImplemented
        return list, (), None, iter([parts])  # in this form, parts may lead back to the value


def read_and_set(code):
    """Return the globals that code uses before it sets them, and those that it sets."""
    read, assigned, owner = set(), set(), None
    for step in dis.get_instructions(code):
        if step.opname in ("STORE_NAME", "STORE_GLOBAL"):
            assigned.add(step.argval)
        elif step.opcode in dis.hasname and (step.opname in GLOBAL_READS or owner == "best"):
            read |= {step.argval} - assigned  # best.sigmoid reads the name sigmoid
        elif isinstance(step.argval, CodeType):
            read |= read_and_set(step.argval)[0] - assigned
        if step.opname != "EXTENDED_ARG":
            owner = step.argval
    return read, assigned


@cache
def compiled(source):
    return compile(TransformerManager().transform_cell(source), "cell", "exec")  # magics too


def settings():
    """Return what, apart from its variables, decides the numbers that a cell prints."""
    state = np.random.get_state()  # noqa: NPY002
    return Fingerprint([np.get_printoptions(), np.geterr(), state, random.getstate()]).checksum


class Run(NamedTuple):
    number: int  # counting every run of a cell, from 1
    inputs: dict  # checksums by name
    made: dict  # values by name
    checksums: list  # of those values, when they were made


class Memory:
    def __init__(self, shell):
        self.names, self.runs, self.quick, self.count = shell.user_ns, {}, set(), 0
        self.files = False
        shell.events.register("pre_run_cell", self.before)
        shell.events.register("post_run_cell", self.after)

    def inputs(self, source, names):
        """Return checksums of the names that a cell reads, itself or through its functions."""
        found, waiting = {}, read_and_set(compiled(source))[0]
        while waiting := waiting - found.keys():
            name = waiting.pop()
            fingerprint = Fingerprint(names.get(name, "not set"))
            found[name] = None if name in ("globals", "eval", "exec") else fingerprint.checksum
            waiting |= fingerprint.names
        return found | {"the settings": settings()}

    def audit(self, event, arguments):
        """Notice a cell that opens a file of the lesson's own, whose contents may change."""
        if event == "open" and isinstance(path := arguments[0], str | Path):
            self.files |= not Path(path).is_absolute() and not str(path).startswith("<")

    def before(self, cell):
        if cell.raw_cell not in self.quick:
            self.earlier = dict(self.names)
            self.read = self.inputs(cell.raw_cell, self.earlier)
        self.files, self.start = False, time.process_time()

    def after(self, result):
        source, self.count = result.info.raw_cell, self.count + 1
        if source in self.quick or time.process_time() - self.start < SLOW:
            self.quick.add(source)
        elif result.success and not self.files and None not in self.read.values():
            if self.inputs(source, self.earlier) != self.read:
                return  # it changed a value in place, which cannot be put back
            assigned = read_and_set(compiled(source))[1]
            made = {
                name: value
                for name, value in self.names.items()
                if name in assigned or (value is not self.earlier.get(name) and name[0] != "_")
            }
            checksums = [Fingerprint(value).checksum for value in made.values()]
            run = Run(self.count, self.read, made, checksums)
            self.runs.setdefault(source, []).append(run)

    def recall(self, source):
        """Put back what a cell made from these same values, and return that run's number, or 0."""
        inputs = source in self.runs and self.inputs(source, self.names)
        for run in self.runs.get(source, []):
            if run.inputs == inputs and run.checksums == [
                Fingerprint(value).checksum for value in run.made.values()
            ]:
                self.names.update(run.made)
                return run.number
        return 0


def install(shell):
    shell.memory = Memory(shell)
    sys.addaudithook(shell.memory.audit)

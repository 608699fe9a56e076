"""Turn an exception into a finding: the learner's line, and the shapes on it.

An error's message only hints at its cause, so this file says nothing that it does not know.
remedies.py finds causes, by trying cures.
"""

import contextlib
import inspect
import linecache
import os
import re
import textwrap
import traceback
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from types import FrameType
from typing import Any

import numpy as np

from .verdict import Finding

# Frames that are never to blame.
OURS = f"{Path(__file__).parents[1]}{os.sep}", contextlib.__file__, inspect.__file__
REMOVED = {  # names that old tutorials use, and what took their place
    "np.int": "`int`",
    "np.float": "`float`",
    "np.float_": "`np.float64`",
    "np.object": "`object`",
    "np.mat": "`np.asmatrix`",
    "np.asscalar": "the array's `.item()`",
    "np.asfarray": "`np.asarray(..., dtype=float)`",
    "np.product": "`np.prod`",
    "np.row_stack": "`np.vstack`",
    "np.Inf": "`np.inf`",
    "np.NaN": "`np.nan`",
    "np.math": "Python's `math`",
    ".as_matrix": "`.to_numpy()`",
    ".ix": "`.iloc`",
}
KEYWORDS = {  # the same for keyword arguments, by the error that they now raise
    "keyword argument 'sparse'": ("OneHotEncoder(sparse=...)", "`sparse_output=...`"),
    r"reshape\(\) got .* '(a|newshape)'": ("reshape(a=, newshape=)", "`np.reshape(array, shape)`"),
}
MEANINGS = {  # NumPy's words, and what they say in plain ones
    "truth value of an array": "A test, as in `if` or Python's `max`, needs one yes or no, and "
    "was given an array of them. `np.where` and `np.maximum` choose entry by entry.",
    "inhomogeneous shape": "It makes one array out of items of different shapes.",
}


def explain(error: BaseException, function: Callable, parameters: list[str]) -> Finding:
    clutter = r" at 0x[0-9a-f]+|, with gufunc signature \S+"
    message = re.sub(clutter, "", f"{type(error).__name__}: {error}".strip())
    message = textwrap.shorten(message[:1000], 300)
    frames = own_frames(error, function)
    if not frames:
        text = "Your function, or what it returned, caused an error outside your own lines."
        if not takes(function, parameters):
            text = f"Your function must take the arguments `({', '.join(parameters)})`."
        return Finding(text, quote=message, kind="error")

    quotes, lines, outside = {}, list[str](), []
    for frame, number in frames[0], frames[-1]:  # a helper may be right, and be called wrongly
        line = linecache.getline(frame.f_code.co_filename, number).strip()[:200]
        arrays = arrays_on(line, frame)
        outside += [name for name in arrays if name not in frame.f_locals]
        shapes = ", ".join([f"{name} is {shape_of(a)}" for name, a in arrays.items()][:8])
        place = f"line {number}, in {frame.f_code.co_name}: {line}".rstrip(": ")
        quotes[frame.f_code.co_filename, number] = place + f"\n  Shapes: {shapes}" * bool(shapes)
        lines = [line, *lines] if line and line not in lines else lines
    quote = "\n".join([*quotes.values(), message])
    known = what_is_known(error, line, frame, outside)
    return replace(known, quote=quote, lines=(*lines,), line=frames[0][1])


def takes(function: Callable, parameters: list[str]) -> bool:
    try:
        inspect.signature(function).bind(*parameters)
    except (TypeError, ValueError):
        return False
    return True


def own_frames(error: BaseException, function: Any) -> list[tuple[FrameType, int]]:
    """Return the frames of the learner's code that the error passed through, with their lines."""
    frames = [
        (frame, number)
        for frame, number in traceback.walk_tb(error.__traceback__)
        if not frame.f_code.co_filename.startswith(OURS)
    ]
    home = getattr(inspect.unwrap(function), "__globals__", None)
    return [(frame, number) for frame, number in frames if frame.f_globals is home] or frames[:1]


def what_is_known(error: BaseException, line: str, frame: FrameType, outside: list[str]) -> Finding:
    name = getattr(error, "name", None)
    if old := removed_call(error):
        text = f"`{old[0]}` has been removed from its library. Use {old[1]} in its place."
        return Finding(text, "removed-call", kind="error")
    if isinstance(error, NameError) and name and name not in frame.f_code.co_varnames:
        text = f"Nothing called `{name}` is defined. "
        if re.search(rf"\b{name}\(", line) or name in ("np", "nn", "math"):
            if isinstance(vars(np).get(name), np.ufunc):
                text += f"NumPy's is `np.{name}`."
            else:
                text += "If it is spelt right, import it or run the cell that defines it."
            return Finding(text, kind="unchecked")
        text += "Check its spelling against the arguments, or give it a value first."
        return Finding(text, kind="error")

    facts = ["Your function stopped with an error on a small example."]
    if isinstance(error, AttributeError) and isinstance(error.obj, list):
        facts.append(
            f"It asks a list for `.{name}`, which only an array has. Pick an array out of it."
        )
    facts += [meaning for words, meaning in MEANINGS.items() if words in str(error)]
    if outside:
        facts.append(
            f"It uses `{outside[0]}` from outside the function, which does not change with the "
            "example. Work from the arguments alone."
        )
    for name, value in arrays_on(line, frame).items():
        if isinstance(error, TypeError) and isinstance(value, list):
            facts.append(f"`{name}` is a list of arrays. Work on them one at a time.")
    return Finding(" ".join(facts[:2]), kind="error")


def removed_call(error: BaseException) -> tuple[str, str] | None:
    """Return the call that a library no longer has, and its replacement."""
    if isinstance(error, AttributeError):
        missing = re.match(r"module 'numpy' has no attribute '(\w+)|`np\.(\w+)", str(error))
        name = f"np.{missing[1] or missing[2]}" if missing else f".{error.name}"
        return (name, REMOVED[name]) if name in REMOVED else None
    return next((call for words, call in KEYWORDS.items() if re.search(words, str(error))), None)


def arrays_on(line: str, frame: FrameType) -> dict[str, Any]:
    """Return each array, or list of arrays, that a line names."""
    # A notebook may have a z2 of its own, which is not the z2 that this line failed to assign.
    read = {name: frame.f_globals.get(name) for name in frame.f_code.co_names}
    values = read | dict(frame.f_locals)
    names = re.findall(r"(?<![.\w])[^\W\d]\w*", line) or frame.f_locals
    return {name: values[name] for name in names if shape_of(values.get(name))}


def shape_of(value: Any) -> str:
    if isinstance(value, list | tuple) and value and isinstance(value[0], np.ndarray):
        return f"[{', '.join(map(shape_of, value[:5]))}]"
    return str(value.shape) if isinstance(value, np.ndarray) else ""

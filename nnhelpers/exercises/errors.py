"""Turn an exception into a finding: the learner's line, the shapes on it, and a likely cause."""

import inspect
import linecache
import re
import textwrap
import traceback
from collections.abc import Callable
from types import FrameType
from typing import Any

import numpy as np

from .verdict import Finding

CLASHES = [  # where NumPy's messages name two sizes that should have been equal
    r"size (\d+) is different from (\d+)",
    r"(\d+) \(dim \d\) != (\d+)",
    r"broadcast.*?(\d+),?\).*?(\d+),?\)",
]
BIAS = "The sizes differ by 1, which often means a bias that one side has and the other lacks."
ADVICE = {
    "size 401 into shape": BIAS,
    "matmul|not aligned": "A matrix product needs as many columns on its left as rows on its "
    "right. Write the shapes down, and look for a `.T` too many or too few.",
    "multiply sequence|unsupported operand.*'(list|tuple)'|inhomogeneous": "A list of arrays "
    "cannot do arithmetic as a whole. Go through it one array at a time.",
    "'list' object has no attribute|list indices must be": "That is a list, with one array for "
    "each layer. Pick an array out of it first, or loop over them.",
    "could not be broadcast": "`+`, `-` and `*` work entry by entry, so the shapes must agree. The "
    "matrix product is `@`.",
    r"name 'e' is not|bitwise_xor|for \^": "In NumPy, e to the power x is `np.exp(x)`, and other "
    "powers are written with `**`.",
    "NameError": "If that name is spelt right, run the cell that defines it.",
}


def explain(
    error: BaseException, function: Callable, parameters: list[str]
) -> tuple[Finding, float]:
    """Return the finding, and the line of the function at which it stopped."""
    message = re.sub(" at 0x[0-9a-f]+", "", f"{type(error).__name__}: {error}".strip())
    message = textwrap.shorten(message, 300)
    frames = list(traceback.walk_tb(error.__traceback__))[1:]
    if not frames:
        text = f"Your function must take the arguments `({', '.join(parameters)})`."
        return Finding(text, quote=message), np.inf

    home = getattr(inspect.unwrap(function), "__globals__", None)
    own = [(frame, number) for frame, number in frames if frame.f_globals is home] or frames[:1]
    quotes, outside = {}, []
    for frame, number in own[0], own[-1]:  # a helper may be right, and have been called wrongly
        line = linecache.getline(frame.f_code.co_filename, number).strip()[:200]
        arrays = arrays_on(line, frame)
        outside += [name for name in arrays if name not in frame.f_locals]
        shapes = ", ".join([f"{name} is {shape}" for name, shape in arrays.items()][:8])
        place = f"line {number}, in {frame.f_code.co_name}: {line}".rstrip(": ")
        quotes[frame.f_code.co_filename, number] = place + f"\n  Shapes: {shapes}" * bool(shapes)
    text = f"Your function stopped with an error on a small example. {advice(message, outside)}"
    return Finding(text.strip(), quote="\n".join([*quotes.values(), message])), frames[0][1]


def arrays_on(line: str, frame: FrameType) -> dict[str, str]:
    """Return the shape of each array that a line names."""
    # A notebook may have a z2 of its own, which is not the z2 that this line failed to assign.
    read = {name: frame.f_globals.get(name) for name in frame.f_code.co_names}
    values = read | dict(frame.f_locals)
    names = re.findall(r"(?<![.\w])[^\W\d]\w*", line) or frame.f_locals
    return {name: shape for name in names if (shape := shape_of(values.get(name)))}


def shape_of(value: Any) -> str:
    if isinstance(value, list | tuple) and value and isinstance(value[0], np.ndarray):
        return f"[{', '.join(map(shape_of, value[:5]))}]"
    return str(value.shape) if isinstance(value, np.ndarray) else ""


def advice(message: str, outside: list[str]) -> str:
    if outside and "NameError" not in message:
        return (
            f"It uses `{outside[0]}` from outside the function, which does not change with the "
            "example. Work from the arguments alone."
        )
    clashes = filter(None, (re.search(pattern, message) for pattern in CLASHES))
    if any(abs(int(clash[1]) - int(clash[2])) == 1 for clash in clashes):
        return BIAS
    return next((text for pattern, text in ADVICE.items() if re.search(pattern, message)), "")

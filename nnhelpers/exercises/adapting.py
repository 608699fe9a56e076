"""Fit a function that passes to the cells that go on to call it.

A right answer may return lists, booleans, an np.matrix or row numbers as floats, rename a
parameter or drop a default.
"""

import functools
import inspect
from collections.abc import Callable
from typing import Any, get_args, get_origin

import numpy as np

from .exercise import Exercise


def in_place_of(task: Exercise, function: Callable) -> Callable:
    """Return the function with the answer's parameters, defaults and types of result."""
    signature = inspect.signature(task.answer)

    def converted(value: Any, kind: Any) -> Any:
        if get_origin(kind) is list:
            return [converted(item, *get_args(kind)) for item in value]
        if get_origin(kind) is tuple:
            return tuple(map(converted, value, get_args(kind)))
        array = np.asarray(value)
        if task.integers:
            array = array.round().astype(int)
        elif array.dtype.kind != "f":
            array = array.astype(float)
        return array.item() if kind is float else array[()]

    @functools.wraps(function)
    def adapted(*arguments: Any, **named: Any) -> Any:
        call = signature.bind(*arguments, **named)
        call.apply_defaults()
        return converted(function(*call.args), signature.return_annotation)

    return adapted

"""Check arguments once, at the public edge, and say how to mend them."""

import functools
import inspect
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from .network import layer_sizes, unroll

MAX_CLASSES = 10_000
UNROLL = "If it is a list of matrices, nn.unroll makes it one vector."
Result = TypeVar("Result")


def as_floats(
    values: Any, name: str, fix: str = "Convert or drop the other entries."
) -> np.ndarray:
    """Return a float64 array, or a float32 one if that is what came in."""
    try:
        array = np.asarray(values)
        if array.dtype.kind in "cUS" or values is None:
            raise TypeError(f"it holds {array.dtype} values")
        return array if array.dtype == np.float32 else array.astype(float, copy=False)
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"{name} must hold real numbers only, in rows of equal length ({error}). {fix}"
        ) from None


def as_finite(values: Any, name: str) -> np.ndarray:
    """Return a float array with at least one entry, and no NaN or infinity."""
    array = as_floats(values, name)
    if array.size == 0:
        raise ValueError(f"{name} is empty: its shape is {array.shape}. Check how you selected it.")
    finite = np.isfinite(array)
    if not finite.all():
        first = np.unravel_index(finite.argmin(), array.shape)
        raise ValueError(
            f"{name} contains NaN or infinity, first at {[int(i) for i in first]}. "
            "Remove or replace those values."
        )
    return array


def as_count(value: Any, name: str, least: int = 1) -> int:
    """Return a whole number that is at least `least`."""
    if not isinstance(value, int | np.integer) or value < least:
        raise ValueError(f"{name} must be a whole number, {least} or more, not {value!r}.")
    return int(value)


def as_lam(lam: Any) -> float:
    """Return lambda as a plain float."""
    value = as_finite(lam, "lam")
    if value.ndim != 0 or value < 0:
        raise ValueError(
            f"lam must be one number, and not negative, but it is {lam!r}. A negative lambda "
            "would reward large weights. Use lam=0 for no penalty."
        )
    return float(value)


def as_sizes(sizes: Any) -> tuple[int, ...]:
    """Return the layer sizes as a tuple."""
    if np.ndim(sizes) != 1 or len(sizes) < 2:
        raise ValueError(f"sizes must list two or more layers, as (400, 25, 10) does: {sizes!r}")
    return tuple(as_count(units, "Each layer's size") for units in sizes)


def as_examples(X: Any, inputs: int | None = None) -> np.ndarray:
    """Return X as (m, inputs)."""
    X = as_finite(X, "X")
    if X.ndim != 2:
        fix = "use X[None, :] if that is one example, or X[:, None] if it is one input"
        if X.ndim > 2:
            fix = "nn.as_digits(X) flattens pictures"
        raise ValueError(f"X must have one example in each row, but its shape is {X.shape}; {fix}.")
    if inputs is not None and X.shape[1] != inputs:
        fix = "Use the data these weights were made for; nn.as_digits resamples 28 x 28 digits."
        if len(X) == inputs:
            fix = "X looks transposed: pass X.T."
        elif X.shape[1] == inputs + 1:
            fix = "If you added a column of ones, leave it out: the bias is added for you."
        raise ValueError(f"X has shape {X.shape}, but the weights expect {inputs} columns. {fix}")
    return X


def as_labels(
    y: Any, m: int | None = None, outputs: int | None = None, name: str = "y"
) -> np.ndarray:
    """Return y as integers, shape (m,), that a network with this many outputs can give."""
    renumber = f"np.unique({name}, return_inverse=True)[1] numbers the classes from 0"
    y = np.atleast_1d(as_finite(as_floats(y, name, f"{renumber}."), name))
    if y.ndim == 2 and (y.shape[1] == 1 or len(y) == 1 != m):
        y = y.ravel()
    if y.ndim != 1:
        raise ValueError(
            f"{name} must hold one label for each example, shape (m,), but its shape is "
            f"{y.shape}. If it holds one-hot rows or outputs, pass {name}.argmax(axis=1)."
        )
    if m is not None and len(y) != m:
        raise ValueError(
            f"There are {m} examples but {len(y)} labels in {name}. Give one for each."
        )
    if np.any(y != np.round(y)):
        raise ValueError(
            f"{name} must hold whole numbers, but it has {y[y != np.round(y)][0]:g}. "
            "Number the classes 0, 1, 2, ..."
        )
    classes = MAX_CLASSES if outputs is None else max(outputs, 2)
    low, high = y.min(), y.max()
    if low >= 1 and high == classes == 10:
        raise ValueError(
            "The labels run from 1 to 10, as in the classic course's files, where 10 means the "
            f"digit zero. Here digits are 0 to 9: pass {name} % 10, or load with nn.read_digits."
        )
    if low < 0 or high >= classes:
        fix = renumber
        if low == 1 and high == classes:
            fix = f"they seem to start at 1, so pass {name} - 1"
        elif low >= 0 and high < MAX_CLASSES:
            fix = f"they need classes={high + 1:g}, or a network trained with outputs={high + 1:g}"
        raise ValueError(
            f"Labels must be in the range 0 to {classes - 1}, but {name} runs from {low:g} to "
            f"{high:g}; {fix}."
        )
    return y.astype(int)


def as_thetas(thetas: Any, inputs: int | None = None) -> list[np.ndarray]:
    """Return a list of matrices that fit each other. `inputs` helps to spot transposed ones."""
    if not isinstance(thetas, list | tuple) or len(thetas) == 0:
        raise ValueError(
            "thetas must be a list with one matrix for each layer, such as [theta1, theta2]. "
            "From a result of nn.train, pass its .thetas; from an unrolled vector, pass "
            "nn.roll(vector, sizes)."
        )
    thetas = [as_finite(theta, f"thetas[{i}]") for i, theta in enumerate(thetas)]
    shapes = [theta.shape for theta in thetas]
    rule = "Each theta has shape (units out, 1 + units in), with the biases in column 0"
    if any(len(shape) != 2 for shape in shapes):
        raise ValueError(f"The shapes in thetas are {shapes}, which are not all matrices. {rule}.")

    def fit(shapes: list[tuple[int, ...]], inputs: int | None = None) -> bool:
        widths = [inputs or shapes[0][1] - 1, *(shape[0] for shape in shapes[:-1])]
        return all(shape[1] == 1 + width for shape, width in zip(shapes, widths, strict=True))

    if fit(shapes, inputs):
        return thetas
    for turned in [range(len(shapes)), *([i] for i in range(len(shapes)))]:  # all, or just one
        if fit([shape[::-1] if i in turned else shape for i, shape in enumerate(shapes)], inputs):
            names = " and ".join(f"thetas[{i}].T" for i in turned)
            raise ValueError(f"The weights, shapes {shapes}, look transposed. {rule}: use {names}.")
    if not fit(shapes):
        raise ValueError(
            f"The shapes in thetas, {shapes}, do not fit each other. {rule}, and the first "
            "layer comes first."
        )
    return thetas


def as_network(thetas: Any, X: Any) -> tuple[list[np.ndarray], np.ndarray]:
    """Return weights and examples that fit each other, both in the precision of X."""
    X = as_floats(X, "X")
    thetas = as_thetas(thetas, X.shape[1] if X.ndim == 2 else None)
    X = as_examples(X, layer_sizes(thetas)[0])
    return [theta.astype(X.dtype, copy=False) for theta in thetas], X


def as_result(result: Any, sizes: tuple[int, ...]) -> tuple[float, np.ndarray]:
    """Return what a learner's cost_and_gradient gave as a cost and an unrolled gradient."""
    expected = [(out, 1 + into) for into, out in zip(sizes, sizes[1:], strict=False)]
    try:
        J, gradients = result
        J, gradients = float(np.asarray(J).item()), [np.asarray(g) for g in gradients]
        if [g.shape for g in gradients] == expected:
            return J, unroll(gradients)
        found = f"a gradient whose first shapes are {[g.shape for g in gradients[:4]]}"
    except (TypeError, ValueError):
        found = "None" if result is None else f"a {type(result).__name__} that is not such a pair"
    raise ValueError(
        f"cost_and_gradient must return one number and a list of matrices with shapes {expected}, "
        f"but it returned {found}. nn.check(cost_and_gradient) can say more."
    )


def checked(function: Callable[..., Result]) -> Callable[..., Result]:
    """Return the function with its arguments checked first, going by their names."""
    signature = inspect.signature(function)

    @functools.wraps(function)
    def public(*args: Any, **kwargs: Any) -> Result:
        bound = signature.bind(*args, **kwargs)
        bound.apply_defaults()
        given = bound.arguments
        if "X" in given:
            given["thetas"], given["X"] = as_network(given["thetas"], given["X"])
            if "y" in given:
                given["y"] = as_labels(given["y"], len(given["X"]), len(given["thetas"][-1]))
        elif "thetas" in given:
            given["thetas"] = as_thetas(given["thetas"])
        if "predicted" in given:
            both = _as_both_labels(given["y"], given["predicted"], given.get("classes"))
            given["y"], given["predicted"] = both
        elif "classes" in given:
            classes = as_count(given["classes"], "classes")
            labels = as_labels(given["y"], outputs=classes)
            given["y"] = labels if np.ndim(given["y"]) else labels[0]
        if "z" in given:
            given["z"] = as_floats(given["z"], "z")
        if "lam" in given:
            given["lam"] = as_lam(given["lam"])
        if "sizes" in given:
            given["sizes"] = as_sizes(given["sizes"])
        if "vector" in given:
            given["vector"] = _as_unrolled(given["vector"], given["sizes"])
        if "x" in given:
            given["x"] = as_floats(given["x"], "x", UNROLL)
        if "b" in given:
            given["a"], given["b"] = _as_pair(given["a"], given["b"])
        if "confusion" in given:
            given["confusion"] = _as_confusion(given["confusion"])
        return function(**given)

    return public


def _as_unrolled(vector: Any, sizes: tuple[int, ...]) -> np.ndarray:
    vector = as_floats(vector, "vector")
    needed = sum(out * (1 + into) for into, out in zip(sizes, sizes[1:], strict=False))
    if vector.shape != (needed,):
        raise ValueError(
            f"A network with sizes {sizes} needs a vector of shape ({needed},), biases "
            f"included, but this one has shape {vector.shape}. Check the sizes."
        )
    return vector


def _as_both_labels(y: Any, predicted: Any, classes: int | None) -> tuple[np.ndarray, np.ndarray]:
    y = as_labels(y, outputs=classes)
    predicted = as_labels(predicted, len(y), classes, "predicted")
    for name, labels, other in ("y", y, predicted), ("predicted", predicted, y):
        if set(labels) == set(range(1, 11)) and set(other) == set(range(10)):
            as_labels(labels, outputs=10, name=name)  # explains the classic course's labels
    return y, predicted


def _as_pair(a: Any, b: Any) -> tuple[np.ndarray, np.ndarray]:
    a, b = as_floats(a, "a", UNROLL), as_floats(b, "b", UNROLL)
    if a.squeeze().shape != b.squeeze().shape:
        raise ValueError(
            f"a and b must have the same shape, but they have {a.shape} and {b.shape}. "
            "Unroll both, or neither."
        )
    return a.squeeze(), b.squeeze()  # or a column minus a flat vector would make a square


def _as_confusion(confusion: Any) -> np.ndarray:
    confusion = as_finite(confusion, "confusion")
    if confusion.ndim != 2 or len(confusion) != confusion.shape[1]:
        raise ValueError(
            f"confusion must have a row and a column for each class, but its shape is "
            f"{confusion.shape}. nn.confusion_matrix(y, predicted) makes one."
        )
    return confusion

"""Lesson 10: mini-batches, softmax, ReLU, Adam and augmentation."""

import numpy as np

from ..checker.exercise import Exercise, Part, Report
from ..checker.running import Failed, Learner
from ..checker.steps import Case, Steps
from ..checker.values import as_arrays
from ..checker.verdict import Finding
from .lesson06 import SEED_IGNORED
from .networks import draw

# ---- Mini-batches. Any fair deal that follows its seed is right.


def mini_batches(rows: np.ndarray, epochs: int, size: int = 100, seed: int = 0) -> list[np.ndarray]:
    """Return one list of all the epochs' batches, each an array of entries of rows."""
    rng = np.random.default_rng(seed)
    batches = []
    for _ in range(epochs):
        shuffled = rng.permutation(rows)
        for first in range(0, len(rows), size):
            batches.append(shuffled[first : first + size])
    return batches


DEALS = {
    "batches-nested": "You return a list for each epoch. Put all the batches in one flat list.",
    "one-epoch": "There are batches for one epoch only. Is `return`, or the line that starts the "
    "list, inside the loop over epochs?",
    "leftovers-dropped": "The rows that do not fill a batch are dropped. They should make one "
    "smaller batch, at the end of each epoch.",
    "batches-of-positions": "The batches hold positions, 0 to len(rows) - 1, and so could take in "
    "validation digits. They should hold the entries of `rows` themselves.",
    "rows-repeated": "Within one epoch, some rows come twice and others not at all. Shuffle once "
    "for each epoch, and cut that one order into batches.",
    "batches-not-shuffled": "Each batch holds rows that were neighbours, so sorted digits would "
    "come one kind at a time. Shuffle the rows before you cut them, and keep the result.",
    "epochs-alike": "Every epoch has the same batches. Make the generator once, before the loop, "
    "and a new shuffled copy inside it. (Slices of an array that is shuffled in place all change.)",
}


def misdeal(mistake: str) -> Failed:
    return Failed(Finding(DEALS[mistake], mistake))


def deal(learner: Learner, rows: np.ndarray, epochs: int, size: int, seed: int) -> np.ndarray:
    """Return the order in which a function deals the rows, an epoch to a line, if it is fair."""
    result = learner(rows, epochs, size, seed)
    if not isinstance(result, list | tuple):
        raise Failed(Finding("Your function should return a list of batches.", "wrong-shape"))
    if any(isinstance(item, list) and item and not np.isscalar(item[0]) for item in result):
        raise misdeal("batches-nested")
    batches = as_arrays(result, True, "the result")
    if any(batch.ndim != 1 for batch in batches):
        raise Failed(Finding("Each batch should be a flat array of row numbers.", "wrong-shape"))

    lengths = [len(batch) for batch in batches]
    due = [min(size, len(rows) - first) for first in range(0, len(rows), size)]
    if lengths != due * epochs:
        if lengths in (due, [size] * (len(rows) // size) * epochs):
            raise misdeal("one-epoch" if lengths == due else "leftovers-dropped")
        text = f"With {len(rows)} rows and a size of {size}, each of {epochs} epochs should have "
        text += f"batches of lengths {due}. You return {len(lengths)}, starting {lengths[:8]}."
        raise Failed(Finding(text))

    orders = np.concatenate(batches).reshape(epochs, len(rows))
    if np.isin(orders, range(len(rows))).all():
        raise misdeal("batches-of-positions")
    if not np.isin(orders, rows).all() or any(np.asarray(b).dtype.kind == "f" for b in result):
        raise Failed(Finding("Each batch should hold entries of `rows`, still as integers."))
    if (np.sort(orders) != rows).any():
        raise misdeal("rows-repeated")
    if all(np.ptp(np.searchsorted(rows, batch)) < size for batch in batches):
        raise misdeal("batches-not-shuffled")
    if len({frozenset(batch) for batch in batches}) <= len(due):
        raise misdeal("epochs-alike")
    return orders


def judge_batches(learner: Learner) -> Report:
    rows = np.arange(100, 190, 2)  # none of which is a position
    first, again, different = (deal(learner, rows, 3, 10, seed) for seed in (0, 0, 1))
    deal(learner, rows[:28], 2, 7, 0)  # with none left over
    follows_seed = np.array_equal(first, again) and not np.array_equal(first, different)
    return Report([] if follows_seed else [SEED_IGNORED])


MINI_BATCHES = Exercise(
    mini_batches,
    judge=judge_batches,
    integers=True,
    hints=(
        "Use one loop over the epochs, which shuffles, and another inside it, which cuts. Make "
        "`rng = np.random.default_rng(seed)` once, before both.",
        "`range(0, len(rows), size)` gives the place where each batch starts. A slice that runs "
        "past the end of an array just stops there.",
    ),
    explanation=(
        "Every row comes exactly once in each epoch, in new company each time. The last slice of "
        "an epoch runs off the end, which makes the smaller batch with no special case."
    ),
)

# ---- Softmax


def softmax(z: np.ndarray) -> np.ndarray:
    """Return each row of z, shape (m, K), as probabilities that sum to 1."""
    powers = np.exp(z - z.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)


def scores() -> list[Case]:
    far = draw(3, 4) + np.array([[1000], [0], [-1000]])
    far[1] *= 900
    return [
        {"z": 2 * draw(13, 5)},
        {"z": draw(2, 7)},
        {"z": np.arange(3)[None], "about": "a batch of one row, of whole numbers"},
        {"z": far, "about": "rows near 1000 and -1000, each of which needs a shift of its own"},
    ]


SOFTMAX = Exercise(
    softmax,
    scores,
    hints=(
        "Exponentiate, then divide each row by its own sum. Beware that `np.exp(1000)` overflows.",
        "Subtracting a row's maximum from that row leaves its softmax unchanged. Use `axis=1, "
        "keepdims=True` for both the maximum and the sum.",
    ),
    explanation=(
        "Subtracting a constant from a row multiplies its numerators and its denominator alike, "
        "so nothing changes. But the largest power is now e^0 = 1, so nothing overflows and the "
        "sum is never 0. `keepdims` leaves a column, which lines up with the rows."
    ),
)
SOFTMAX.mistake(
    "softmax-axis",
    "The total that you divide by takes in other examples, so the rows do not sum to 1. Each row "
    "needs its own total: sum with `axis=1, keepdims=True`.",
    lambda z: softmax(z.reshape(1, -1)).reshape(z.shape),
    lambda z: softmax(z.T).T,
    lambda z: (powers := np.exp(z - z.max(axis=1, keepdims=True))) / powers.sum(),
    lambda z: (powers := np.exp(z - z.max(axis=1, keepdims=True))) / powers.sum(axis=0),
)

# ---- ReLU


def relu_backward(error: np.ndarray, z: np.ndarray) -> np.ndarray:
    """Return the error passed back through ReLU, whose input was z."""
    return error * (z > 0)


def errors() -> list[Case]:
    return [{"error": draw(*shape), "z": draw(*shape, seed=1)} for shape in ((7, 4), (3, 9))]


RELU_BACKWARD = Exercise(
    relu_backward,
    errors,
    hints=(
        "As with the sigmoid, multiply the error by the activation's slope. What is the slope of "
        "max(0, z) on each side of zero?",
        "It is 1 where z is positive and 0 elsewhere. The comparison `z > 0` is exactly that "
        "array.",
    ),
    explanation=(
        "A unit that was on passes its error back unchanged, and a unit that was off passes "
        "nothing. At exactly z = 0 there is no slope, and either choice works."
    ),
)
RELU_BACKWARD.mistake(
    "relu-error-missing",
    "You return ReLU's slope alone. The chain rule multiplies it by the error that arrives.",
    lambda z: 1.0 * (z > 0),
)
RELU_BACKWARD.mistake(
    "relu-wrong-gate",
    "You keep the errors that are positive. Whether a unit was on depends on its input, not on "
    "its error: test `z > 0`.",
    lambda error: error * (error > 0),
)
RELU_BACKWARD.mistake(
    "relu-for-slope",
    "You multiply the error by ReLU's value, max(0, z). It is ReLU's slope that you need, which "
    "is 1 wherever z is positive.",
    lambda error, z: error * np.maximum(z, 0),
)
RELU_BACKWARD.mistake(
    "relu-brackets",
    "Python multiplies before it compares, so `error * z > 0` tests the product. Put brackets "
    "round the comparison.",
    lambda error, z: 1.0 * (error * z > 0),
)

# ---- Adam


def adam_step(
    theta: np.ndarray,
    gradient: np.ndarray,
    mean: np.ndarray,
    square: np.ndarray,
    t: int,
    step_size: float = 0.001,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return theta, mean and square after step number t, which counts from 1."""
    mean = 0.9 * mean + 0.1 * gradient
    square = 0.999 * square + 0.001 * gradient**2
    direction = mean / (1 - 0.9**t)
    size = np.sqrt(square / (1 - 0.999**t))
    return theta - step_size * direction / (size + 1e-8), mean, square


def adam_states() -> list[Case]:
    """Return a later step, a first step, and a step so small that the 1e-8 matters."""
    cases = []
    for t, scale, step_size in (4, 1, 0.3), (1, 1, 0.05), (9, 1e-8, 0.2):
        theta, gradient, mean, root = draw(4, 3, 5, seed=t)
        past = scale * (t > 1)
        state = {"gradient": scale * gradient, "mean": past * mean, "square": (past * root) ** 2}
        cases.append(state | {"theta": theta, "t": t, "step_size": step_size})
    cases[-1]["about"] = "gradients so small that the 1e-8, added after the root, matters"
    return cases


ADAM = Steps(
    "theta gradient mean square t step_size",
    move=lambda step_size: -step_size,
    new_mean=lambda mean, gradient: 0.9 * mean + 0.1 * gradient,
    new_square=lambda square, gradient: 0.999 * square + 0.001 * gradient**2,
    shares=lambda t: (1 - 0.9**t, 1 - 0.999**t),  # of each average that gradients have filled
    new_theta=lambda theta, move, new_mean, new_square, shares: (
        theta + move * new_mean / shares[0] / (np.sqrt(new_square / shares[1]) + 1e-8)
    ),
    kept_mean=lambda new_mean: new_mean,
    kept_square=lambda new_square: new_square,
)
ADAM.mistake(
    "step-uphill",
    "Each step adds the gradient, which points uphill, so the cost rises. Subtract it.",
    move=lambda step_size: step_size,
)
ADAM.mistake(
    "adam-correction-missing",
    "An average goes into the step uncorrected. Both start at zero, so at first they are too "
    "small: divide the mean by `1 - 0.9**t`, and the square by `1 - 0.999**t`.",
    shares=[lambda: (1, 1), lambda t: (1 - 0.9**t, 1), lambda t: (1, 1 - 0.999**t)],
)
ADAM.mistake(
    "adam-correction-kept",
    "You return a corrected average, so the next step would correct it again. Give the corrected "
    "ones new names, use them for this step only, and return the plain ones.",
    kept_mean=lambda new_mean, t: new_mean / (1 - 0.9**t),
    kept_square=lambda new_square, t: new_square / (1 - 0.999**t),
)
ADAM_STEP = Exercise(
    adam_step,
    adam_states,
    steps=ADAM,
    parts=(
        Part("the new theta", "new_theta", item=0),
        Part("the new mean", "kept_mean", item=1),
        Part("the new square", "kept_square", item=2),
    ),
    hints=(
        "Update the two running averages first. Then correct each for having started at zero, and "
        "use the corrected pair for the step.",
        "Divide the new mean by `1 - 0.9**t` and the new square by `1 - 0.999**t`. The step is "
        "`step_size` times the first, over the square root of the second plus 1e-8. Return the "
        "averages uncorrected.",
    ),
    explanation=(
        "The mean smooths the gradient. Dividing by the root of the mean square makes every "
        "weight's step about `step_size`, whatever the scale of its gradient. The corrections are "
        "for this step only: returning corrected averages would apply them again next time."
    ),
)

# ---- Augmentation


def slide_lines(pictures: np.ndarray, distances: np.ndarray) -> np.ndarray:
    """Return new pictures, in which line i has moved distances[i] pixels to the right."""
    moved, width = np.zeros(pictures.shape), pictures.shape[2]
    for i, distance in enumerate(distances):
        if distance >= 0:
            moved[:, i, distance:] = pictures[:, i, : width - distance]
        else:
            moved[:, i, :distance] = pictures[:, i, -distance:]
    return moved


def slides() -> list[Case]:
    usual = {"pictures": draw(3, 5, 7), "distances": np.array([2, -1, 1, -3, 6])}
    about = "a distance of 0, where a slice such as `[:-0]` is empty"
    return [
        usual,
        {"pictures": draw(2, 4, 9), "distances": np.array([-8, -2, 3, 1])},
        usual | {"distances": np.array([1, 0, 0, -1, 0]), "about": about},
        usual | {"pictures": draw(1, 5, 7), "about": "a batch of one picture"},
    ]


def roll_lines(pictures: np.ndarray, distances: np.ndarray) -> np.ndarray:
    return np.stack([np.roll(pictures[:, i], d, axis=1) for i, d in enumerate(distances)], axis=1)


SLIDING = Steps(
    "pictures distances",
    rightwards=lambda distances: distances,
    moved=lambda pictures, rightwards: slide_lines(pictures, rightwards),
    result=lambda moved: moved,
)
SLIDING.mistake(
    "slide-backwards",
    "The lines move the wrong way. A positive distance takes the ink to higher column numbers.",
    rightwards=lambda distances: -distances,
)
SLIDING.mistake(
    "slide-wraps",
    "Ink that passes one edge comes back at the other, as it does with `np.roll` or a negative "
    "index. It should be lost, and leave zeros in the gap.",
    moved=lambda pictures, rightwards: roll_lines(pictures, rightwards),
)
SLIDING.mistake(
    "slide-gap-kept",
    "The gap that a line leaves still holds its old ink. Start from zeros, not from a copy.",
    result=lambda moved, pictures: np.where(moved == 0, pictures, moved),
)
SLIDE_LINES = Exercise(
    slide_lines,
    slides,
    steps=SLIDING,
    hints=(
        "Start from zeros, and fill in one line of every picture at a time: `pictures[:, i]` has "
        "shape (m, columns). Treat moves to the right and to the left as two cases.",
        "For a distance d of 0 or more, new columns `d:` come from old columns `:width - d`. Write "
        "out a line of five pixels to find the two slices for a negative d.",
    ),
    explanation=(
        "Only the part of each line that stays in the picture is copied, so the gap keeps its "
        "zeros. `width - distance` is safer than `-distance`, which gives an empty slice at 0."
    ),
)

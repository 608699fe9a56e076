"""The known mistakes. Each is a faulty version of a step in steps.py, and what to say about it."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..network import layer_sizes, one_hot, roll, sigmoid, sigmoid_gradient, unroll
from .solutions import softmax
from .steps import bias_units, with_column
from .verdict import Finding


@dataclass(frozen=True, eq=False)
class Fault:
    """A faulty version of a step. An echo counts only once its mistake has shown elsewhere."""

    step: str
    version: Callable
    mistake: str
    text: str
    echo: bool

    @property
    def finding(self) -> Finding:
        return Finding(self.text, self.mistake)


FAULTS: dict[str, list[Fault]] = defaultdict(list)


def mistake(name: str, text: str, echo: dict | None = None, **steps: Callable | list) -> None:
    """Register a mistake. Each keyword is a step, with a faulty version or a list of them."""
    for is_echo, faulty in (False, steps), (True, echo or {}):
        for step, versions in faulty.items():
            for version in versions if isinstance(versions, list) else [versions]:
                FAULTS[step].append(Fault(step, version, name, text, is_echo))


def ones_last(a: np.ndarray, i: int = 0) -> np.ndarray:
    return np.hstack([a, np.ones((len(a), 1))])


def raw(y: np.ndarray, classes: int) -> np.ndarray:
    """Return labels as NumPy would spread them over (m, K): across if they fit, or else down."""
    return y[None, :] if len(y) == classes else y[:, None]


def padded_like_forward(activations: list[np.ndarray], with_bias: Callable) -> list[np.ndarray]:
    return [with_bias(a, i) for i, a in enumerate(activations[:-1])]


def without_first_rows(thetas: list[np.ndarray]) -> list[np.ndarray]:
    return [np.vstack([0 * theta[:1], theta[1:]]) for theta in thetas]


RAW_LABELS = [lambda y, classes: raw(y, classes), lambda y_from_1, classes: raw(y_from_1, classes)]
ROWS_SKIPPED = [without_first_rows, lambda thetas: with_column(without_first_rows(thetas), 0)]
BIASES_KEPT = [
    lambda thetas: thetas,
    lambda thetas: thetas[:1] + with_column(thetas[1:], 0),
    lambda thetas: with_column(thetas[:-1], 0) + thetas[-1:],
]

# ---- Forward

mistake(
    "sigmoid-sign",
    "Your sigmoid is 1 / (1 + e^z), which falls as z rises. It should rise from 0 to 1. Look for "
    "a missing minus in the exponent.",
    g=lambda: lambda z: sigmoid(-z),
)
mistake(
    "sigmoid-brackets",
    "Your sigmoid is 1 / 1 + e^-z, which is always above 1, because Python divides before it "
    "adds. Put brackets round the whole denominator.",
    g=lambda: lambda z: 1 + np.exp(-z),
)
mistake(
    "bias-missing",
    "A layer's biases are never added to z. Column 0 of each theta holds them: add that column "
    "to every row, or put a column of ones in front of the layer's inputs.",
    with_bias=[lambda: bias_units(0, 0), lambda: bias_units(0, 1), lambda: bias_units(1, 0)],
    echo={"layer_inputs": padded_like_forward},
)
mistake(
    "bias-missing",
    "The biases get no gradient, so they would never learn. A bias is fed by a constant 1: "
    "column 0 of each gradient is the mean of that layer's errors.",
    layer_inputs=lambda activations: [bias_units(0, 0)(a, 0) for a in activations[:-1]],
)
mistake(
    "bias-last",
    "You treat the last column as the bias, but the biases are in column 0. Put the ones, or the "
    "bias gradient, in front; the weights are `theta[:, 1:]`.",
    with_bias=lambda: ones_last,
    layer_inputs=lambda activations: [ones_last(a) for a in activations[:-1]],
    weights_of=lambda: lambda theta: theta[:, :-1],
    penalised=lambda thetas: with_column(thetas, 0, -1),
    decayed=lambda thetas: with_column(thetas, 0, -1),
)
mistake(
    "bias-last",
    "You drop the last number of the unit's row, so every weight lands one pixel late. The bias "
    "is the first number: drop that one.",
    pixels=lambda theta, unit: theta[unit, :-1],
)
mistake(
    "bias-through-sigmoid",
    "The hidden layer's bias unit goes through the sigmoid, so it is g(1) = 0.73 and not 1. "
    "Apply the sigmoid first, and add the column of ones afterwards.",
    with_bias=lambda g: bias_units(1, g(1.0)),
    echo={"layer_inputs": padded_like_forward},
)
mistake(
    "bias-after-sigmoid",
    "You add the biases after the sigmoid, so the result can leave the range 0 to 1. A bias is "
    "part of z: add it inside the brackets.",
    h=lambda theta, a: sigmoid(a @ theta[:, 1:].T) + theta[:, 0],
)
mistake(
    "activation-missing",
    "A layer passes on its weighted input z as it is. Every layer, the output included, needs "
    "the sigmoid: a = g(z).",
    sigmoids=[
        lambda thetas: [0] * len(thetas),
        lambda thetas: [0] * (len(thetas) - 1) + [1],
        lambda thetas: [1] * (len(thetas) - 1) + [0],
    ],
    echo={"own_slope": lambda: lambda z, a: sigmoid_gradient(z)},
)
mistake(
    "sigmoid-twice",
    "In the cost, the output goes through the sigmoid twice. Look for h being given to a "
    "function that expects z, such as `cross_entropy_from_z` or `sigmoid`.",
    logs=lambda h: (np.log(sigmoid(h)), np.log(sigmoid(-h))),
)
mistake(
    "argmax-axis",
    "You take the maximum over the examples, which gives one answer for each class. Each example "
    "is a row, so look along the rows with `axis=1`.",
    winner=lambda h: h.argmax(axis=0),
)
mistake(
    "max-for-argmax",
    "You return how large the largest output is. The label is where it is: use `argmax`.",
    winner=lambda h: h.max(axis=1),
)
mistake(
    "predicts-from-hidden",
    "You pick the most active hidden unit. The outputs are the last item that `forward` returns.",
    winner=lambda activations: activations[1].argmax(axis=1),
)

# ---- Cost

mistake(
    "label-off-by-one",
    "Labels and columns are one apart. Here both count from 0, so label k is column k. Look for "
    "a `+ 1` or a `- 1`, or a range that starts at 1.",
    prediction=[lambda winner: winner + 1, lambda winner: winner - 1],
    Y=[
        lambda y, classes: one_hot((y - 1) % classes, classes),
        lambda y, classes: one_hot(y - 1, classes),
        lambda y, classes: one_hot(y + 1, classes),
    ],
)
mistake(
    "one-hot-indexing",
    "Whole rows or columns of Y are set to 1, as by `Y[y] = 1` or `Y[:, y] = 1`. Each row needs a "
    "single 1, so pair row i with its own label: `Y[i, y[i]]`.",
    Y=[
        lambda y, classes: np.outer(np.ones(len(y)), np.isin(range(classes), y)),
        lambda y, classes: np.outer(np.isin(range(len(y)), y), np.ones(classes)),
    ],
)
mistake(
    "raw-labels-in-cost",
    "The cost uses the labels themselves, such as 3, as targets. Each output's target is 0 or 1. "
    "Use the one-hot rows Y in both terms.",
    cost_target=RAW_LABELS,
)
mistake(
    "cost-outer-product",
    "A matrix product in the cost pairs each target with outputs that are not its own, and the "
    "sum takes in all those pairs. Multiply Y and the logs entry by entry: `*`, not `@` or `dot`.",
    terms=[
        lambda Y, logs: (np.sum(Y.T @ logs[0]), np.sum((1 - Y).T @ logs[1])),
        lambda Y, logs: (np.sum(Y @ logs[0].T), np.sum((1 - Y) @ logs[1].T)),
    ],
)
mistake(
    "cost-term-missing",
    "The cost counts only the outputs whose target is 1, so nothing pushes the others towards 0. "
    "Add the second term, -(1 - Y) log(1 - h).",
    kept_terms=lambda terms: (terms[0], 0),
)
mistake(
    "cost-sign",
    "The cost has the wrong sign. The log of a number below 1 is negative, so the sum needs a "
    "minus in front to make it a cost.",
    loss=lambda kept_terms: kept_terms[0] + kept_terms[1],
)
mistake(
    "cost-sign",
    "The minus covers only one of the cost's two terms, so the other rewards bad outputs. Both "
    "Y log h and (1 - Y) log(1 - h) need it. Check the brackets.",
    loss=[
        lambda kept_terms: kept_terms[1] - kept_terms[0],
        lambda kept_terms: kept_terms[0] - kept_terms[1],
    ],
)
mistake(
    "cost-not-averaged",
    "The cost is a total over the examples, so it grows with their number. It should be their "
    "average: divide by m.",
    data_cost=lambda loss: loss,
    echo={"penalty": lambda squares, lam: lam / 2 * squares},
)
mistake(
    "cost-averaged-over-outputs",
    "The cost is divided by m times K, as `np.mean` of an (m, K) array would do. Sum over the "
    "outputs, and divide by m alone.",
    data_cost=lambda loss, m, classes: loss / (m * classes),
    echo={"gradient_scale": lambda m, classes: 1 / (m * classes)},
)
mistake(
    "hard-coded-size",
    "You divide by 5,000, whatever the number of examples. Look for that number, or an `m` from "
    "outside the function, and count the rows you are given instead.",
    data_cost=lambda loss: loss / 5000,
    penalty=lambda squares, lam: lam / 10000 * squares,
    gradient_scale=lambda: 1 / 5000,
    decay_rate=lambda lam: lam / 5000,
)
mistake(
    "bias-penalised-in-cost",
    "The penalty in the cost is too high, and the excess is exactly the penalty on a bias "
    "column. Column 0 of each theta is not penalised: square only `theta[:, 1:]`.",
    penalised=BIASES_KEPT,
)
mistake(
    "penalty-skips-row",
    "The penalty leaves out row 0 of each theta, as `theta[1:]` does. That row is a whole unit. "
    "The biases are a column, so the weights are `theta[:, 1:]`.",
    penalised=ROWS_SKIPPED,
    decayed=ROWS_SKIPPED,
)
mistake(
    "penalty-sum-squared",
    "You add up a layer's weights and then square the total, so large weights of opposite sign "
    "cancel. Square each weight first: the `** 2` goes inside the sum.",
    squares=lambda layers_penalised: sum(np.sum(t) ** 2 for t in layers_penalised),
)
mistake(
    "penalty-factor",
    "The penalty is divided by the number of inputs. m is the number of examples, which are the "
    "rows of X: `len(X)`.",
    penalty=lambda squares, lam, X: lam / (2 * X.shape[1]) * squares,
)
mistake(
    "penalty-layer-missing",
    "The penalty in the cost covers only one layer. The weights of every theta count: add up all "
    "their squares.",
    layers_penalised=[lambda penalised: penalised[:1], lambda penalised: penalised[-1:]],
)
mistake(
    "penalty-factor",
    "The penalty in the cost sums the right kind of thing, but has the wrong factor in front. It "
    "should be `lam / (2 * m)`: check the 2, the m and the brackets.",
    penalty=[
        lambda squares, lam, m: lam / m * squares,
        lambda squares, lam: lam / 2 * squares,
        lambda squares, lam, m: lam / 2 * m * squares,
    ],
)

# ---- Backpropagation

mistake(
    "slope-of-activation",
    "The slope is taken at a = g(z) in place of z, so the sigmoid is applied twice. Given z, use "
    "g(z) (1 - g(z)). Given the activation a, the slope is just `a * (1 - a)`.",
    slope=lambda: lambda z, a: sigmoid_gradient(a),
)
mistake(
    "slope-without-sigmoid",
    "You use z (1 - z) as the sigmoid's slope. That formula is for the activation: find a = g(z) "
    "first, and then a (1 - a).",
    slope=lambda: lambda z, a: z * (1 - z),
)
mistake(
    "raw-labels-in-error",
    "The output error subtracts the label itself, such as 3, from every output. Each output's "
    "target is 0 or 1. Subtract the one-hot rows Y.",
    error_target=RAW_LABELS,
)
mistake(
    "output-error-sign",
    "The sign is reversed, as when the output error is Y - h, so training would climb the cost. "
    "An output that is too high needs a positive error: h - Y.",
    output_error=lambda scaled_miss: -scaled_miss,
)
mistake(
    "output-error-times-slope",
    "The output error is multiplied by the sigmoid's slope, as it would be for squared error. "
    "With cross-entropy that slope cancels, and leaves just h - Y.",
    scaled_miss=[lambda miss, h: miss * h * (1 - h), lambda miss, h: miss * sigmoid_gradient(h)],
)
mistake(
    "output-error-stops-at-h",
    "Your output error is the slope of the loss in h, and the error is its slope in z. One link "
    "of the chain is left: multiply by the sigmoid's slope h (1 - h), and see what cancels.",
    scaled_miss=lambda miss, h: miss / (h * (1 - h)),
)
mistake(
    "hidden-slope-missing",
    "The hidden error goes back through the weights, but not through the sigmoid. Multiply it, "
    "entry by entry, by the slope `a * (1 - a)`.",
    own_slope=lambda: lambda z, a: 1,
)
mistake(
    "last-example-only",
    "Only the last example counts in the gradient. Your loop replaces the total each time round, "
    "where it should add to it: look for `=` in place of `+=`, or a line outside the loop.",
    accumulate=lambda: lambda error, a: error[-1:].T @ a[-1:],
)
mistake(
    "gradient-not-averaged",
    "The gradient is m times too large: it is a total over the examples. The cost is their "
    "average, so divide the gradient by m as well.",
    gradient_scale=lambda: 1,
    echo={"decay_rate": lambda lam: lam},
)
mistake(
    "bias-penalised-in-gradient",
    "Column 0 of the gradient gets a share of the penalty. Biases are not penalised, so add the "
    "penalty's term to `gradient[:, 1:]` only.",
    decayed=BIASES_KEPT,
)
mistake(
    "penalty-bias-ones",
    "Every bias gradient grows by lam / m, as if the penalty's copy of theta had ones in column "
    "0. Ones belong in front of activations. To exempt the biases, that column needs zeros.",
    decayed=lambda thetas: with_column(thetas, 1),
)
mistake(
    "penalty-layer-missing",
    "The penalty reaches only one layer's gradient. Every layer's weights are penalised, so each "
    "gradient needs its own `lam / m * theta[:, 1:]`.",
    layers_decayed=[
        lambda decayed: decayed[:1] + [0 * t for t in decayed[1:]],
        lambda decayed: [0 * t for t in decayed[:-1]] + decayed[-1:],
    ],
)
mistake(
    "penalty-gradient-squared",
    "The penalty's gradient uses the squares of the weights. The square belongs in the cost; "
    "differentiating it leaves lam / m times the weight itself.",
    decay=lambda layers_decayed: [t**2 for t in layers_decayed],
)
mistake(
    "penalty-gradient-missing",
    "The gradient is the same whatever lam is, so it is not the slope of a cost with a penalty. "
    "Add `lam / m * theta[:, 1:]` to the weights' columns of each gradient.",
    decay_rate=lambda: 0,
)
mistake(
    "penalty-factor",
    "The penalty in the gradient has the wrong factor in front. Differentiating the square "
    "cancels the 2 in lam / 2m, and leaves `lam / m`.",
    decay_rate=[lambda lam, m: lam / (2 * m), lambda lam, m: 2 * lam / m, lambda lam: lam],
)

# ---- Gradient checking and training

mistake(
    "unroll-order",
    "You go through each matrix column by column, but `unroll` and `roll` must both go row by "
    "row. Look for `order='F'` or a transpose.",
    unrolled=lambda thetas: unroll([t.T for t in thetas]),
    rolled=lambda vector, thetas: [
        t.reshape(t.shape[::-1]).T for t in roll(vector, layer_sizes(thetas))
    ],
)
mistake(
    "one-sided-difference",
    "You nudge to one side only, and compare with f(x). That error shrinks like eps, where a "
    "centred difference's shrinks like its square. Use both x + eps and x - eps.",
    sides=[
        lambda nudges: (nudges[0], 0 * nudges[1], 1),
        lambda nudges: (nudges[0], 0 * nudges[1], 2),
        lambda nudges: (0 * nudges[0], nudges[1], 1),
        lambda nudges: (0 * nudges[0], nudges[1], 2),
    ],
)
mistake(
    "divides-by-eps",
    "Every slope is twice what it should be. The points x + eps and x - eps are two nudges "
    "apart, so divide by `(2 * eps)`.",
    numerical_gradient=lambda rises, eps: rises / eps,
)
mistake(
    "nudge-not-reset",
    "The first entry is found properly, but its nudge is still there when you move on to the "
    "next. Undo each nudge, or start from a fresh copy for each entry.",
    nudges=lambda x, eps: (eps * np.tri(len(x)), -eps * np.tri(len(x))),
    drift=[
        lambda x, eps: eps * np.tri(len(x), k=-1),
        lambda x, eps: -eps * np.tri(len(x), k=-1),
    ],
)
mistake(
    "step-uphill",
    "Each step adds the gradient, which points uphill, so the cost rises. Subtract it.",
    move=lambda step_size: step_size,
)
mistake(
    "cost-after-step",
    "You record the cost after each step, so the starting cost is lost. Record the J that comes "
    "with the gradient, before you move.",
    costs=lambda f, path: np.array([f(thetas)[0] for thetas in path[1:]]),
)

# ---- Later lessons

mistake(
    "picture-transposed",
    "The picture's rows and columns are swapped. The pixels are stored row by row, so a plain "
    "`reshape` is enough, with no transpose.",
    picture=lambda pixels: pixels.reshape(20, 20).T,
)
mistake(
    "ranking-reversed",
    "Your rows run from less exciting to more, as `np.argsort` puts the smallest first. Reverse "
    "its order, and only then keep the first `count`.",
    top_rows=[
        lambda ranking, count: ranking[::-1][:count],
        lambda ranking, count: ranking[:count][::-1],
    ],
)
mistake(
    "pairs-counted-once",
    "No cell counts past 1. Look for `=` in place of `+=`, or for `confusion[y, predicted] += 1`, "
    "which adds to a cell once however many examples name it. Count in a loop.",
    tally=lambda y, predicted, classes: np.sign(np.eye(classes)[y].T @ np.eye(classes)[predicted]),
)
mistake(
    "confusion-transposed",
    "Rows and columns have changed places. A row is a true label, and a column is a prediction.",
    counts=lambda tally: tally.T,
)
mistake(
    "precision-recall-axis",
    "A score is divided by the other score's totals. Precision comes first, and divides by the "
    "column sums (`axis=0`). Recall comes second, and divides by the row sums (`axis=1`).",
    table=lambda confusion: confusion.T,
)
mistake(
    "softmax-axis",
    "The total that you divide by takes in other examples, so the rows do not sum to 1. Each row "
    "needs its own total: sum with `axis=1, keepdims=True`.",
    probabilities=[
        lambda z: softmax(z.reshape(1, -1)).reshape(z.shape),
        lambda z: softmax(z.T).T,
        lambda z: (powers := np.exp(z - z.max(axis=1, keepdims=True))) / powers.sum(),
        lambda z: (powers := np.exp(z - z.max(axis=1, keepdims=True))) / powers.sum(axis=0),
    ],
)
mistake(
    "relu-error-missing",
    "You return ReLU's slope alone. The chain rule multiplies it by the error that arrives.",
    relu_error=lambda z: 1.0 * (z > 0),
)
mistake(
    "relu-wrong-gate",
    "You keep the errors that are positive. Whether a unit was on depends on its input, not on "
    "its error: test `z > 0`.",
    relu_error=lambda error: error * (error > 0),
)
mistake(
    "relu-for-slope",
    "You multiply the error by ReLU's value, max(0, z). It is ReLU's slope that you need, which "
    "is 1 wherever z is positive.",
    relu_error=lambda error, z: error * np.maximum(z, 0),
)
mistake(
    "adam-correction-missing",
    "An average goes into the step uncorrected. Both start at zero, so at first they are too "
    "small: divide the mean by `1 - 0.9**t`, and the square by `1 - 0.999**t`.",
    shares=[lambda: (1, 1), lambda t: (1 - 0.9**t, 1), lambda t: (1, 1 - 0.999**t)],
)
mistake(
    "adam-correction-kept",
    "You return a corrected average, so the next step would correct it again. Give the corrected "
    "ones new names, use them for this step only, and return the plain ones.",
    kept_mean=lambda new_mean, t: new_mean / (1 - 0.9**t),
    kept_square=lambda new_square, t: new_square / (1 - 0.999**t),
)

"""Lesson 04: backpropagation."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from .. import network
from ..checker.exercise import Exercise, Part
from ..checker.steps import Case, Steps
from ..checker.values import Arrays
from ..checker.verdict import Finding
from ..network import cost, forward, hidden_error, one_hot, output_error, sigmoid_gradient
from ..validation import CHECKS
from .lesson00 import numbers, one_number_at_a_time
from .lesson01 import bias_units, ones_last
from .lesson02 import RAW_LABELS
from .lesson03 import BIASES_KEPT, COST, PENALISED, ROWS_SKIPPED
from .networks import batches, deep_networks, last_layers, thetas_part, with_column
from .retries import network_retries

# ---- Backpropagation in steps


def earlier_gradients(
    thetas: Arrays,
    zs: Arrays,
    activations: Arrays,
    output_error: np.ndarray,
    pass_back: Callable,
    layer_inputs: Arrays,
    accumulate: Callable,
    scale: float,
) -> Arrays:
    error, gradients = output_error, []
    for i in range(len(thetas) - 1, 0, -1):
        error = pass_back(error, thetas[i], zs[i - 1], activations[i])
        gradients.append(accumulate(error, layer_inputs[i - 1]) * scale)
    return gradients[::-1]


BACKWARD_PASS = Steps(
    "next_error",
    PENALISED,
    layer_inputs=lambda activations: [bias_units()(a, 0) for a in activations[:-1]],
    error_target=lambda Y: Y,
    miss=lambda h, error_target: h - error_target,
    scaled_miss=lambda miss: miss,
    output_error=lambda scaled_miss: scaled_miss,
    accumulate=lambda: lambda error, a: error.T @ a,
    last_total=lambda accumulate, output_error, layer_inputs: accumulate(
        output_error, layer_inputs[-1]
    ),
    scale=lambda m: 1 / m,
    last_gradient=lambda last_total, scale: last_total * scale,
    slope=lambda: lambda z, a: a * (1 - a),
    slope_at_z=lambda slope, g, z: slope(z, g(z)),
    hidden_slope=lambda slope: slope,
    through_weights=lambda: lambda error, theta: error @ theta[:, 1:],
    pass_back=lambda through_weights, hidden_slope: (
        lambda error, theta, z, a: through_weights(error, theta) * hidden_slope(z, a)
    ),
    hidden_error=lambda pass_back, next_error, theta, z, a: pass_back(next_error, theta, z, a),
    earlier=earlier_gradients,
    gradient=lambda earlier, last_gradient: [*earlier, last_gradient],
    decayed=lambda thetas: with_column(thetas, 0),
    decayed_layers=lambda decayed: decayed,
    decay=lambda decayed_layers: decayed_layers,
    decay_rate=lambda lam, m: lam / m,
    penalty_gradient=lambda decay, decay_rate: [decay_rate * t for t in decay],
)
mistake, knock_on = BACKWARD_PASS.mistake, BACKWARD_PASS.knock_on

# ---- Mistakes of earlier lessons, as they show on the way back


def padded_as_forward(activations: Arrays, with_bias: Callable) -> Arrays:
    return [with_bias(a, i) for i, a in enumerate(activations[:-1])]


knock_on("bias-missing", layer_inputs=padded_as_forward)
knock_on("bias-through-sigmoid", layer_inputs=padded_as_forward)
knock_on("activation-missing", hidden_slope=lambda: lambda z, a: sigmoid_gradient(z))
knock_on("cost-averaged-over-outputs", scale=lambda m, classes: 1 / (m * classes))
mistake(
    "bias-missing",
    "The biases get no gradient, so they would never learn. A bias is fed by a constant 1: column "
    "0 of each gradient is the mean of that layer's errors.",
    layer_inputs=lambda activations: [bias_units(0, 0)(a, 0) for a in activations[:-1]],
)
BACKWARD_PASS.also(
    "bias-last",
    layer_inputs=lambda activations: [ones_last(a) for a in activations[:-1]],
    through_weights=lambda: lambda error, theta: error @ theta[:, :-1],
    decayed=lambda thetas: with_column(thetas, 0, -1),
)
BACKWARD_PASS.also("penalty-skips-row", decayed=ROWS_SKIPPED)
BACKWARD_PASS.also("hard-coded-size", scale=lambda: 1 / 5000, decay_rate=lambda lam: lam / 5000)

# ---- Mistakes in the errors


def through_running_total(output_error: np.ndarray, layer_inputs: Arrays, lag: int) -> Callable:
    """Go back through theta's gradient as a loop holds it, before or after adding each example."""
    shares = output_error[:, :, None] * layer_inputs[-1][:, None, 1:]
    totals = shares.cumsum(axis=0) - lag * shares
    return lambda error, theta: np.einsum("ij,ijk->ik", error, totals)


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
    hidden_slope=lambda: lambda z, a: 1,
)
mistake(
    "back-through-gradient",
    "The hidden error goes back through theta's gradient, and not through theta. It is the "
    "weights that carry a nudge forward, so they carry the error back.",
    through_weights=[
        lambda last_gradient: lambda error, theta: error @ last_gradient[:, 1:],
        lambda last_total: lambda error, theta: error @ last_total[:, 1:],
        lambda output_error, layer_inputs: through_running_total(output_error, layer_inputs, 0),
        lambda output_error, layer_inputs: through_running_total(output_error, layer_inputs, 1),
    ],
)

# ---- Mistakes in the sum over examples


def last_only(spoilt: Arrays) -> Callable:
    """Keep just the last example's share, in the layers that have these inputs."""

    def accumulate(error: np.ndarray, a: np.ndarray) -> np.ndarray:
        first = -1 if any(a is inputs for inputs in spoilt) else 0
        return error[first:].T @ a[first:]

    return accumulate


def divided_each_round(m: int) -> np.ndarray:
    """Return what is left of each example's share, if a loop divides its total by m every time."""
    return float(m) ** np.arange(1 - m, 1)


mistake(
    "last-example-only",
    "Only the last example counts in a gradient. Your loop replaces its total each time round, "
    "where it should add to it: look for `=` in place of `+=`, or a line outside the loop.",
    accumulate=[
        lambda layer_inputs: last_only(layer_inputs),
        lambda layer_inputs: last_only(layer_inputs[:1]),
        lambda layer_inputs: last_only(layer_inputs[1:]),
    ],
)
mistake(
    "averaged-inside-loop",
    "The total is divided by m inside the loop, so early examples are divided again and again, "
    "and only the last few count. Divide once, after the loop, and add any penalty after that.",
    accumulate=lambda m: lambda error, a: error.T * divided_each_round(m) @ a,
)
knock_on(
    "averaged-inside-loop",
    decay_rate=[
        lambda lam, m: lam / m * divided_each_round(m).sum(),
        lambda lam, m: lam / m**2 * divided_each_round(m).sum(),
    ],
)
mistake(
    "gradient-not-averaged",
    "The gradient is m times too large: it is a total over the examples. The cost is their "
    "average, so divide the gradient by m as well.",
    scale=lambda: 1,
)
knock_on("gradient-not-averaged", decay_rate=lambda lam: lam)
mistake(
    "biases-not-averaged",
    "The biases' slopes, in column 0, are m times too large: they are totals over the examples. "
    "Take the mean of the errors, and not their sum.",
    layer_inputs=lambda activations, m: [bias_units(m, m)(a, 0) for a in activations[:-1]],
)
mistake(
    "weights-not-averaged",
    "The weights' slopes are m times too large, though the biases' are right. The matrix product "
    "adds up the examples, so divide it by m.",
    layer_inputs=lambda activations, m: [bias_units()(m * a, 0) for a in activations[:-1]],
)

# ---- Mistakes in the penalty's gradient


def data_gradient(thetas: Arrays, X: np.ndarray, y: np.ndarray, times: int = 1) -> Arrays:
    return with_column([times * g for g in network.cost_and_gradient(thetas, X, y)[1]], 0)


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
    "penalty-from-gradient",
    "The penalty's term is made from the gradient, and not from the weights. It should be "
    "`lam / m` times theta itself, without the bias column.",
    decayed=[
        lambda thetas, X, y: data_gradient(thetas, X, y),
        lambda thetas, X, y, m: data_gradient(thetas, X, y, m),
    ],
)
mistake(
    "penalty-layer-missing",
    "The penalty reaches only one layer's gradient. Every layer's weights are penalised, so each "
    "gradient needs its own `lam / m * theta[:, 1:]`.",
    decayed_layers=[
        lambda decayed: decayed[:1] + [0 * t for t in decayed[1:]],
        lambda decayed: [0 * t for t in decayed[:-1]] + decayed[-1:],
    ],
)
mistake(
    "penalty-gradient-squared",
    "The penalty's gradient uses the squares of the weights. The square belongs in the cost; "
    "differentiating it leaves lam / m times the weight itself.",
    decay=lambda decayed_layers: [t**2 for t in decayed_layers],
)
mistake(
    "penalty-gradient-sign",
    "The penalty's term is subtracted from the gradient, so training would make the weights grow. "
    "Add it: the step downhill brings the minus.",
    decay=lambda decayed_layers: [-t for t in decayed_layers],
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
    decay_rate=[lambda lam, m: lam / (2 * m), lambda lam, m: 2 * lam / m],
)
mistake(
    "penalty-factor",
    "The penalty in the gradient is m times too large. It should be `lam / m` times the weights, "
    "added once: look for a missing m, or for a line that has slipped inside a loop over examples.",
    decay_rate=lambda lam: lam,
)

# ---- One link at a time

SIGMOID_GRADIENT = Exercise(
    sigmoid_gradient,
    numbers,
    steps=BACKWARD_PASS,
    parts=(Part(step="slope_at_z"),),
    retries=one_number_at_a_time,
    arguments=CHECKS["sigmoid_gradient"],
    hints=(
        "The slope of the sigmoid can be written using only the sigmoid's own value.",
        "The argument is z, not an activation. Compute a = g(z) first; the slope is a times (1 - "
        "a).",
    ),
    explanation=(
        "Differentiating 1 / (1 + e^-z) gives e^-z / (1 + e^-z)^2, which factors into g(z) and 1 "
        "- g(z). The slope is 0.25 at z = 0 and fades on both sides."
    ),
)
OUTPUT_ERROR = Exercise(
    output_error,
    last_layers,
    steps=BACKWARD_PASS,
    parts=(Part(step="output_error"),),
    retries=network_retries,
    hints=(
        "Multiply the slope of the loss in h by the slope of h in z, and see what cancels.",
        "The first is (h - Y) / (h (1 - h)), and the second is h (1 - h). Do not divide by m "
        "here: each row is one example's error.",
    ),
    explanation=(
        "The sigmoid's slope cancels against the cross-entropy's denominator, and leaves the "
        "output minus its target. So an output that is confidently wrong gets a large error, even "
        "though its sigmoid is flat."
    ),
)
HIDDEN_ERROR = Exercise(
    hidden_error,
    last_layers,
    steps=BACKWARD_PASS,
    parts=(Part(step="hidden_error"),),
    retries=network_retries,
    hints=(
        "Send the next layer's error back through the weights, then through this layer's sigmoid. "
        "The bias column plays no part.",
        "`next_error` is (m, next units) and `theta[:, 1:]` is (next units, units), so they "
        "multiply with no transpose. `a` is already g(z), so the slope is `a * (1 - a)`.",
    ),
    explanation=(
        "A hidden unit affects the loss through every unit that it feeds, so the matrix product "
        "adds up their errors, each times the connecting weight. The slope then turns a change in "
        "a into a change in z."
    ),
)

# ---- The whole gradient


def loop_gradient(thetas: list[np.ndarray], X: np.ndarray, y: np.ndarray) -> list[np.ndarray]:
    """Return [gradient1, gradient2] without a penalty, one example at a time."""
    theta1, theta2 = thetas
    m, Y = len(X), one_hot(y, len(theta2))
    total1, total2 = np.zeros(theta1.shape), np.zeros(theta2.shape)
    for i in range(m):
        x, a, h = forward(thetas, X[[i]])  # a batch of one row
        error3 = output_error(h, Y[[i]])
        error2 = hidden_error(error3, theta2, a)
        total2 += np.outer(error3, np.append(1, a))  # the bias unit's 1 comes first
        total1 += np.outer(error2, np.append(1, x))
    return [total1 / m, total2 / m]


def cost_and_gradient(
    thetas: list[np.ndarray], X: np.ndarray, y: np.ndarray, lam: float = 0
) -> tuple[float, list[np.ndarray]]:
    """Return J and [gradient1, gradient2], both including the penalty."""
    theta1, theta2 = thetas
    m = len(X)
    _, a, h = forward(thetas, X)
    error3 = output_error(h, one_hot(y, len(theta2)))
    error2 = hidden_error(error3, theta2, a)
    gradient1 = np.column_stack([error2.sum(axis=0), error2.T @ X]) / m
    gradient2 = np.column_stack([error3.sum(axis=0), error3.T @ a]) / m
    gradient1[:, 1:] += lam / m * theta1[:, 1:]
    gradient2[:, 1:] += lam / m * theta2[:, 1:]
    return cost(thetas, X, y, lam), [gradient1, gradient2]


def deep_cost_and_gradient(
    thetas: list[np.ndarray], X: np.ndarray, y: np.ndarray, lam: float = 0
) -> tuple[float, list[np.ndarray]]:
    """Return J and a list of gradients, in the same order and shapes as thetas."""
    m = len(X)
    activations = forward(thetas, X)  # activations[i] feeds thetas[i]
    error = output_error(activations[-1], one_hot(y, len(thetas[-1])))
    gradients = []
    for i in reversed(range(len(thetas))):
        theta, a = thetas[i], activations[i]
        gradient = np.column_stack([error.sum(axis=0), error.T @ a]) / m
        gradient[:, 1:] += lam / m * theta[:, 1:]
        gradients.append(gradient)
        if i > 0:  # the inputs have no error
            error = hidden_error(error, theta, a)
    return cost(thetas, X, y, lam), gradients[::-1]


GRADIENT = thetas_part(
    "the gradient",
    step="gradient",
    last="last_gradient",
    if_constant=Finding(
        "The same gradient comes back for any weights, so look at what you return, and for thetas "
        "from outside the function. This hides any other mistake in the gradient: check again "
        "once it is mended.",
        "gradient-ignores-weights",
    ),
)
BOTH_WITH_PENALTY = (
    *(replace(part, item=0) for part in COST.parts),
    replace(GRADIENT, name="the gradient at `lam = 0`", item=1, without="lam"),
    thetas_part("the penalty in the gradient", step="penalty_gradient", item=1, added_by="lam"),
)
LOOP_GRADIENT = Exercise(
    loop_gradient,
    batches,
    steps=BACKWARD_PASS,
    parts=(GRADIENT,),
    retries=network_retries,
    arguments=CHECKS["data_cost"],
    hints=(
        "Keep a running total for each theta. For each example: go forward, find the two errors, "
        "and add that example's gradient to the totals.",
        "`X[[i]]` is example i as a batch of one row. A layer's gradient is `np.outer` of the "
        "error after it and the activations before it, with a 1 in front of those for the bias. "
        "Divide by m after the loop.",
    ),
    explanation=(
        "A weight's slope is the error of the unit it leads to, times the activation it comes "
        "from; `np.outer` forms every such pair. A bias comes from a constant 1. The cost is an "
        "average over the examples, so its gradient is the average of theirs."
    ),
)
COST_AND_GRADIENT = Exercise(
    network.cost_and_gradient,
    batches,
    solution=cost_and_gradient,
    steps=BACKWARD_PASS,
    parts=BOTH_WITH_PENALTY,
    retries=network_retries,
    arguments=CHECKS["cost_and_gradient"],
    traced=True,
    hints=(
        "Run the whole batch forward and find both errors, with one example in each row. One "
        "matrix product then does the loop's sum over examples.",
        "For each layer, the weights' gradient is `error.T @ a / m` plus `lam / m` times the "
        "weights, where `a` feeds the layer. The biases' gradient is the mean of the error's "
        "rows, with no penalty. `np.column_stack` joins them, biases first.",
    ),
    explanation=(
        "`error3.T @ a` sums the loop's outer products over the examples. A bias is fed by a "
        "constant 1, so its gradient is just the sum of the errors. The penalty adds lam / m "
        "times each weight, and leaves column 0 alone."
    ),
)
DEEP_COST_AND_GRADIENT = replace(
    COST_AND_GRADIENT,
    cases=deep_networks,
    solution=deep_cost_and_gradient,
    hints=(
        "Your two layers did the same thing twice. Make that the body of a loop that runs from "
        "the last theta to the first.",
        "`activations[i]` feeds `thetas[i]`. In each pass, build that theta's gradient from the "
        "current error, then replace the error with `hidden_error(error, thetas[i], "
        "activations[i])`. Return the gradients first layer first.",
    ),
    explanation=(
        "At the top of each pass, `error` belongs to the layer that `thetas[i]` leads to. It "
        "gives that theta's gradient, and is then passed back one layer. The gradients come out "
        "last layer first, so we reverse them."
    ),
)

# ---- Another activation


def tanh_error(next_error: np.ndarray, theta: np.ndarray, a: np.ndarray) -> np.ndarray:
    """Return the errors of a tanh layer, whose activations are a."""
    return (next_error @ theta[:, 1:]) * (1 - a**2)


def tanh_layers() -> list[Case]:
    return [case | {"a": np.tanh(case["z"])} for case in last_layers()]


TANH = Steps(
    "next_error theta a",
    arriving=lambda next_error, theta: next_error @ theta[:, 1:],
    slope=lambda a: 1 - a**2,
    result=lambda arriving, slope: arriving * slope,
)
TANH.mistake(
    "bias-last",
    BACKWARD_PASS.finding("bias-last").text,
    arriving=lambda next_error, theta: next_error @ theta[:, :-1],
)
TANH.mistake(
    "hidden-slope-missing",
    "The error goes back through the weights, but not through tanh. Multiply it by tanh's slope.",
    slope=lambda: 1,
)
TANH.mistake(
    "tanh-as-sigmoid",
    "You use a (1 - a), which holds when a is a sigmoid's output. Here the sigmoid's output is "
    "g(2z), which is (a + 1) / 2.",
    slope=[lambda a: a * (1 - a), lambda a: 2 * a * (1 - a), lambda a: 4 * a * (1 - a)],
)
TANH.mistake(
    "tanh-factor-missing",
    "The slope has the right form, but is too small. There are two 2s in 2 g(2z) - 1, and the "
    "chain rule makes a factor of each.",
    slope=[lambda a: (1 - a**2) / 2, lambda a: (1 - a**2) / 4],
)
TANH.mistake(
    "slope-of-activation",
    "You treat a as if it were z, so tanh is applied twice. Write the slope in terms of a itself.",
    slope=lambda a: 1 - np.tanh(a) ** 2,
)
TANH.mistake(
    "slope-for-error",
    "That is tanh's slope, and it is right. Now multiply it by the errors that come back through "
    "the weights, as `hidden_error` does.",
    result=lambda a: 1 - a**2,
)
TANH_ERROR = Exercise(
    tanh_error,
    tanh_layers,
    steps=TANH,
    hints=(
        "The way back through the weights is as before. For the slope, follow the links from z to "
        "2z, to s = g(2z), to a = 2s - 1, and multiply.",
        "The three local slopes are 2, s (1 - s) and 2. Since a = 2s - 1, you can replace s by "
        "(a + 1) / 2.",
    ),
    explanation=(
        "The slope is 4 s (1 - s), which is (1 + a)(1 - a). It reaches 1 at z = 0, four times the "
        "sigmoid's best, so errors fade less on their way back through tanh."
    ),
)

# ---- Another loss


def focal_error(h: np.ndarray, Y: np.ndarray) -> np.ndarray:
    """Return the slope in z of -(1 - p) log p, shape (m, K)."""
    p = Y * h + (1 - Y) * (1 - h)
    slope_in_p = np.log(p) - (1 - p) / p  # one path through each factor
    p_in_h = 2 * Y - 1  # 1 if the target is 1, and -1 if it is 0
    return slope_in_p * p_in_h * h * (1 - h)


FOCAL = Steps(
    "h Y",
    p=lambda h, Y: np.where(Y == 1, h, 1 - h),
    slope_in_p=lambda p: np.log(p) - (1 - p) / p,
    p_in_h=lambda Y: 2 * Y - 1,
    h_in_z=lambda h: h * (1 - h),
    result=lambda slope_in_p, p_in_h, h_in_z: slope_in_p * p_in_h * h_in_z,
)
FOCAL.mistake(
    "focal-path-missing",
    "You follow one path from p to the loss, but p is in both factors. Find the slope through "
    "each, with the other held still, and add the two.",
    slope_in_p=[lambda p: -(1 - p) / p, lambda p: np.log(p)],
)
FOCAL.mistake(
    "focal-path-sign",
    "One of the two paths from p has the wrong sign. Mind the minus in front of the loss, and "
    "that 1 - p has slope -1.",
    slope_in_p=[lambda p: -np.log(p) - (1 - p) / p, lambda p: np.log(p) + (1 - p) / p],
)
FOCAL.mistake(
    "focal-target-zero",
    "The outputs whose target is 0 need their own treatment. There p is 1 - h, so it falls as h "
    "rises, and that link has slope -1.",
    p_in_h=lambda: 1,
    p=lambda h: h,
)
FOCAL.mistake(
    "output-error-stops-at-h",
    "The error is the slope in z, and one link is left: multiply by the sigmoid's slope.",
    h_in_z=lambda: 1,
)
FOCAL.mistake(
    "output-error-sign",
    "The sign is reversed. An output that is too high has a loss that rises with z.",
    h_in_z=lambda h: -h * (1 - h),
)
FOCAL_ERROR = Exercise(
    focal_error,
    last_layers,
    steps=FOCAL,
    hints=(
        "The chain is z, h, p, loss. Find the three local slopes and multiply them. The middle "
        "one depends on the target.",
        "p reaches the loss through 1 - p and through log p. The slope of a product in one factor "
        "is the other factor, so the paths give log p and -(1 - p) / p. Add them.",
    ),
    explanation=(
        "For a target of 1 this comes to (1 - h)(h log h + h - 1). A badly wrong output still "
        "gets an error near -1, but at h = 0.9 the error is -0.02, a fifth of cross-entropy's."
    ),
)

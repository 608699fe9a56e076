"""Lesson 13: a table, two networks in any notation, and two things to guess."""

# Solutions are shown as they stand, so the functions inside them have no annotations.
# mypy: allow-untyped-defs

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from ..checker.debug import debug
from ..checker.exercise import Exercise, Report
from ..checker.program import Program, rebuilt
from ..checker.running import Failed, Learner
from ..checker.verdict import Finding
from .penguins import Brief, Row, as_array, call, read_table

Network = tuple[Any, Callable, Callable]
SPECIES = ["Adelie", "Chinstrap", "Gentoo"]


def require(holds: Any, text: str, mistake: str | None = None) -> None:
    if not holds:
        raise Failed(Finding(text, mistake))


# ---- From rows to numbers


def encode_rows(rows: list[Row], known: list[Row], columns: list[str]) -> np.ndarray:
    """Return X, with a row of numbers for each row, made from these columns."""
    inputs = []
    for name in columns:
        seen = [row[name] for row in known if row[name] != "NA"]
        if seen[0].isalpha():
            for word in sorted(set(seen)):
                inputs.append(np.array([row[name] == word for row in rows]))
        else:
            numbers = np.array(seen, float)
            mean, spread = numbers.mean(), numbers.std()
            filled = [mean if row[name] == "NA" else float(row[name]) for row in rows]
            inputs.append((np.array(filled) - mean) / spread)
    return np.array(inputs, float).T


def judge_encoding(learner: Learner) -> Report:
    known = read_table()[::3]
    columns = ["island", "bill_depth_mm", "flipper_length_mm", "body_mass_g", "sex"]

    def encoded(rows: list[Row]) -> np.ndarray:
        X = as_array(call(learner, rows, known, columns), float, "an array of numbers")
        if X.ndim != 2 or len(X) != len(rows) or not X.size:
            text = f"For {len(rows)} rows X should be ({len(rows)}, inputs), not {X.shape}."
            if X.shape[1:] == (len(rows),):
                text += " Rows and columns have changed places."
            elif X.ndim == 2 and len(X) < len(rows):
                text += " Keep the rows that have gaps."
            raise Failed(Finding(text, kind="shape"))
        return X

    def varied(name: str, *values: str) -> np.ndarray:
        return encoded([known[0] | {name: value} for value in values])

    X, few = encoded(known), encoded(known[::20])
    require(
        few.shape == X[::20].shape and np.allclose(few, X[::20], atol=1e-5),
        "A bird's numbers change with the birds that come with it. Take the means, the spreads "
        "and the lists of words from `known`, and never from `rows`.",
        "scaled-by-new-rows",
    )
    require(
        not np.ptp(varied("species", *SPECIES), axis=0).any(),
        "X depends on `species`, which was not in `columns`. That would give the answer away.",
        "column-not-asked-for",
    )
    for name, low, high in zip(columns[1:4], (14, 180, 3000), (21, 225, 5800), strict=True):
        small, large, gap = varied(name, str(low), str(high), "NA")
        moved = small != large
        require(moved.any(), f"X does not depend on `{name}`, which was in `columns`.")
        require(
            ((gap - small) * (gap - large))[moved].max() <= 0,
            f"A gap in `{name}` is read as a bird far smaller or larger than most. Give it a "
            "typical value, such as the mean of the values that are there.",
            "gap-not-typical",
        )
        require(
            np.abs(X[:, moved]).max() < 6 and np.abs(large - small).max() > 0.4,
            f"`{name}` should vary by about 1, near 0. Subtract the column's mean, and divide by "
            "its standard deviation. Each column needs its own.",
            "not-scaled",
        )
    islands = varied("island", "Biscoe", "Dream", "Torgersen")
    for name, words in ("island", islands), ("sex", varied("sex", "female", "male")):
        require(len(np.unique(words, axis=0)) == len(words), f"X confuses the words in `{name}`.")
    require(
        np.linalg.matrix_rank(islands[1:] - islands[0], tol=1e-5) == 2,
        "The islands have become points on one scale, as if one lay between the other two. Give "
        "each word an input of its own.",
        "words-as-numbers",
    )
    return Report()


ENCODE_ROWS = Exercise(
    encode_rows,
    judge=judge_encoding,
    hints=(
        "Take one column at a time. List its values in `known`, leaving out the gaps, and decide "
        'from those whether it holds words or numbers: `"Dream".isalpha()` is true.',
        "Collect a list of inputs, each as long as `rows`. A column of numbers adds one input, and "
        "a column of words adds one for each word. `np.array(inputs, float).T` is then X.",
    ),
    explanation="A missing number becomes the mean, and so 0. A missing word matches no word, so "
    "all its inputs are 0. Everything that is measured is measured on `known`.",
)


# ---- The networks


def own_classifier(inputs: int, outputs: int) -> Network:
    """Return (weights, predict, cost_and_gradient) for a new network."""
    rng, hidden = np.random.default_rng(0), 8
    W1 = rng.normal(size=(inputs, hidden)) / np.sqrt(inputs)
    W2 = rng.normal(size=(hidden, outputs)) / np.sqrt(hidden)

    def layers(weights, X):
        W1, b1, W2, b2 = weights
        A = np.tanh(X @ W1 + b1)
        Z = A @ W2 + b2
        E = np.exp(Z - Z.max(axis=1, keepdims=True))
        return A, E / E.sum(axis=1, keepdims=True)

    def predict(weights, X):
        return layers(weights, X)[1]

    def cost_and_gradient(weights, X, Y):
        W1, b1, W2, b2 = weights
        A, H = layers(weights, X)
        J = -np.sum(Y * np.log(H)) / len(X)
        D3 = (H - Y) / len(X)
        D2 = (D3 @ W2.T) * (1 - A**2)
        return J, [X.T @ D2, D2.sum(axis=0), A.T @ D3, D3.sum(axis=0)]

    return [W1, np.zeros(hidden), W2, np.zeros(outputs)], predict, cost_and_gradient


def own_regressor(inputs: int, outputs: int) -> Network:
    """Return (weights, predict, cost_and_gradient) for a new network."""
    rng, hidden = np.random.default_rng(0), 8
    W1 = rng.normal(size=(inputs, hidden)) / np.sqrt(inputs)
    W2 = rng.normal(size=(hidden, outputs)) / np.sqrt(hidden)

    def layers(weights, X):
        W1, b1, W2, b2 = weights
        A = np.tanh(X @ W1 + b1)
        return A, A @ W2 + b2

    def predict(weights, X):
        return layers(weights, X)[1]

    def cost_and_gradient(weights, X, Y):
        W1, b1, W2, b2 = weights
        A, H = layers(weights, X)
        J = np.sum((H - Y) ** 2) / (2 * len(X))
        D3 = (H - Y) / len(X)
        D2 = (D3 @ W2.T) * (1 - A**2)
        return J, [X.T @ D2, D2.sum(axis=0), A.T @ D3, D3.sum(axis=0)]

    return [W1, np.zeros(hidden), W2, np.zeros(outputs)], predict, cost_and_gradient


def shaken(weights: Any, size: float, rng: np.random.Generator) -> Any:
    """Return weights held in the same way, with noise of this size added."""
    return rebuilt(weights, lambda w: w + size * rng.normal(size=np.shape(w)))


def judge_network(learner: Learner, outputs: int, classes: bool) -> Report:
    """Check the gradient with `debug`, and then that the cost is about the predictions."""
    rng, m, inputs = np.random.default_rng(13), 11, 5
    X = rng.normal(size=(m, inputs))
    Y = np.eye(outputs)[np.arange(m) % outputs] if classes else rng.normal(size=(m, outputs))
    parts = call(learner, inputs, outputs)
    require(
        isinstance(parts, list | tuple) and len(parts) == 3 and all(map(callable, parts[1:])),
        "Return three things: the weights, then your two functions, without calling them.",
    )
    weights, predict, cost_and_gradient = parts
    with learner.watched():
        start = Program(cost_and_gradient, weights, (X, Y)).point
    require(
        len(start) > (inputs + 1) * outputs,
        "There are too few weights for a network with a hidden layer.",
    )
    require(
        len(np.unique(start)) > inputs,
        "The hidden units start alike, so they will stay alike. Draw the weights at random.",
        "units-start-alike",
    )
    if not (verdict := debug(cost_and_gradient, weights, X, Y)):
        stub = Finding("The function for the cost and gradient is still empty.")
        return Report([replace(f, lines=verdict.lines) for f in verdict.findings] or [stub])

    def predictions(weights: Any) -> np.ndarray:
        result = Learner(predict, ["weights", "X"])(weights, X)
        H = as_array(result, float, "a `predict` that gives one array, the outputs alone")
        text = f"`predict` should give a row for each example, shape {Y.shape}, not {H.shape}."
        require(H.shape == Y.shape, text)
        return H

    def cost(Y: np.ndarray) -> float:
        return Learner(cost_and_gradient, ["weights", "X", "Y"])(near, X, Y)[0]

    H = predictions(near := shaken(weights, 0.3, rng))
    if classes:
        require(H.min() >= 0 and H.max() <= 1, "`predict` should give probabilities, from 0 to 1.")
        require(
            cost(np.eye(outputs)[H.argmax(axis=1)]) < cost(np.eye(outputs)[H.argmin(axis=1)]),
            "The cost should be lower when `predict` is right than when it is wrong. Check its "
            "sign, and that both functions run the same network.",
        )
    else:
        far = predictions(shaken(weights, 10, rng))
        require(
            np.abs(far).max() > 1,
            "However large the weights, the outputs stay between -1 and 1. The output layer "
            "should have no activation.",
            "output-squashed",
        )
        up, down, twice = (cost(H + miss) - cost(H) for miss in (1, -1, 2))
        require(
            up > 0 and np.allclose([down, twice], [up, 4 * up], rtol=1e-3, atol=0),
            "The cost should be least when Y equals what `predict` gives, and grow with the square "
            "of the miss. Check too that both functions run the same network.",
            "not-squared-error",
        )
    return Report(notes=["nn.debug finds that the gradient fits the cost, in every weight."])


def judge_regressor(learner: Learner) -> Report:
    """One output comes first, as in the brief: that is where (m,) and (m, 1) get mixed."""
    report = judge_network(learner, 1, classes=False)
    return report if report.findings else judge_network(learner, 2, classes=False)


OWN_CLASSIFIER = Exercise(
    own_classifier,
    judge=lambda learner: judge_network(learner, 3, classes=True),
    hints=(
        "Write the forward pass on paper first, with the shape of every array. Then go back "
        "through it one line at a time. Each slope has the shape of the thing it is the slope in.",
        "With sigmoid or softmax outputs and cross-entropy, the output errors are `H - Y`. A "
        "weight's slope is error times input. Errors go back through the weights, and then "
        "through the activation's slope. Divide by m once.",
    ),
    explanation="This one has a tanh layer and softmax outputs, and keeps its biases apart. Each W "
    "has a row for each input, so the forward pass needs no transposes. Yours may differ in all "
    "of that.",
)
OWN_REGRESSOR = Exercise(
    own_regressor,
    judge=judge_regressor,
    hints=(
        "Start from your classifier. Only the last step of the forward pass and the cost have to "
        "change. What is the slope of the new loss in the output's z?",
        "The output is z itself, so that link has slope 1, and half the squared miss has slope "
        "`h - y`. Keep H and Y both (m, outputs): (m,) minus (m, 1) is (m, m).",
    ),
    explanation="The way back is the classifier's, line for line. A linear output with half the "
    "squared miss has the error h - y, just as a sigmoid or softmax has with cross-entropy.",
)


# ---- The briefs


def guess_species(known: list[Row], new: list[Row]) -> list[str]:
    """Learn from the known rows, and return a species for each new row."""
    columns = ["island", "bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"]
    names = sorted({row["species"] for row in known})
    X = encode_rows(known, known, columns)
    Y = np.array([[row["species"] == name for name in names] for row in known], float)
    weights, predict, cost_and_gradient = own_classifier(X.shape[1], len(names))
    for _ in range(200):
        J, slopes = cost_and_gradient(weights, X, Y)
        weights = [w - 0.5 * s for w, s in zip(weights, slopes, strict=True)]
    H = predict(weights, encode_rows(new, known, columns))
    return [names[k] for k in H.argmax(axis=1)]


def guess_mass(known: list[Row], new: list[Row]) -> np.ndarray:
    """Learn from the known rows, and return a mass in grams for each new row."""
    columns = ["species", "sex", "bill_length_mm", "bill_depth_mm", "flipper_length_mm"]
    weighed = [row for row in known if row["body_mass_g"] != "NA"]
    grams = np.array([[float(row["body_mass_g"])] for row in weighed])
    X = encode_rows(weighed, known, columns)
    Y = (grams - grams.mean()) / grams.std()
    weights, predict, cost_and_gradient = own_regressor(X.shape[1], 1)
    for _ in range(400):
        J, slopes = cost_and_gradient(weights, X, Y)
        weights = [w - 0.1 * s for w, s in zip(weights, slopes, strict=True)]
    H = predict(weights, encode_rows(new, known, columns))
    return H[:, 0] * grams.std() + grams.mean()


COMPARE = Finding(
    "Score it on the rows that it trained on. If it is poor there too, see that the cost falls, "
    "and try more steps, another step size or more columns. If it is good there, it overfits: "
    "try a penalty, fewer steps or fewer units. Also encode `new` just as you did `known`."
)


def mass_advice(guesses: np.ndarray, truth: np.ndarray) -> Finding:
    if np.abs(guesses).max() < 100:
        text = "The guesses are far too small for grams. If you scaled the targets, scale back."
        return Finding(text, "not-in-grams")
    if guesses.std() < 100:
        return Finding(
            "Every bird gets nearly the same guess. See that the cost falls. Targets in the "
            "thousands make the first steps huge and saturate the hidden units, so scale them."
        )
    return COMPARE


SPECIES_BRIEF = Brief(
    "species",
    str,
    'one name, such as "Gentoo", for each row of `new`',
    valid=lambda guesses: set(guesses) <= set(SPECIES),
    error=lambda guesses, truth: np.mean(guesses != truth),
    score="error rate",
    says="{:.1%}",
    baseline=0.56,
    target=0.05,
    altered=lambda name: SPECIES[SPECIES.index(name) - 1],
    advice=lambda guesses, truth: COMPARE,
)
MASS_BRIEF = Brief(
    "body_mass_g",
    float,
    "one mass in grams for each row of `new`",
    valid=lambda guesses: True,
    error=lambda guesses, truth: np.sqrt(np.mean((guesses - truth.astype(float)) ** 2)),
    score="typical miss",
    says="{:.0f} g",
    baseline=800,
    target=350,
    altered=lambda grams: str(9000 - int(grams)),  # the lightest and the heaviest change places
    advice=mass_advice,
)

GUESS_SPECIES = Exercise(
    guess_species,
    judge=SPECIES_BRIEF.judge,
    hints=(
        "There are four steps: make X and one-hot targets from `known`; make a network; train it; "
        "and turn its largest output for each row of `new` back into a name.",
        "Plain gradient descent will do: a few hundred steps, with a step size near 0.5 if your "
        "cost is an average. Encode `new` with the same `known` and the same columns.",
    ),
    explanation="The list of names turns species into outputs, and outputs back into species. The "
    "line that takes a step expects a list of arrays: change it to suit your own weights.",
)
GUESS_MASS = Exercise(
    guess_mass,
    judge=MASS_BRIEF.judge,
    hints=(
        "A bird that was never weighed has nothing to teach, so leave it out of training. And a "
        "new network's outputs are near 0: how far is that from the targets?",
        "Standardise the masses as you would an input, train on those, and undo the scaling on the "
        "way out. Squared error needs smaller steps: try 0.1. Species and sex both help.",
    ),
    explanation="A gap in an input can be filled, but a filled target would be an invented answer. "
    "Stopping after 400 small steps does the work of a penalty.",
)

"""Lesson 13's judges are fair to honest work in any style, and its file runs by itself."""

import subprocess
import sys

import numpy as np
import pytest
from attempts import define, edited, solved

import nnhelpers as nn
from nnhelpers.exercises import EXERCISES, penguins
from nnhelpers.exercises.lesson13 import encode_rows
from nnhelpers.exercises.own_file import save_program
from nnhelpers.exercises.second_brief import check_second_brief

SOLUTIONS = {name: task.solution_source for name, task in EXERCISES.items() if task.lesson == 13}
MEASURES = ["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"]


@pytest.mark.parametrize(
    ("name", "edit", "mistake"),
    [
        ("encode_rows", {"row in known if": "row in known + rows if"}, "scaled-by-new-rows"),
        ("encode_rows", {"in columns:": "in [*columns, 'species']:"}, "column-not-asked-for"),
        ("encode_rows", {"[mean if": "[0 if"}, "gap-not-typical"),
        ("encode_rows", {" / spread": ""}, "not-scaled"),
        ("encode_rows", {"row[name] == word": "len(row[name]) / 9"}, "words-as-numbers"),
        ("own_classifier", {" * (1 - A**2)": ""}, "missing-slope"),
        ("own_classifier", {"rng.normal(size=": "np.zeros("}, "units-start-alike"),
        ("own_regressor", {"(2 * len(X))": "len(X)"}, "wrong-factor"),
        (
            "own_regressor",
            {
                "A, A @ W2 + b2": "A, np.tanh(A @ W2 + b2)",
                "D3 = (H - Y)": "D3 = (1 - H**2) * (H - Y)",
            },
            "output-squashed",
        ),
        (
            "own_regressor",
            {"(H - Y) ** 2": "2 * abs(H - Y)", "D3 = (H - Y)": "D3 = np.sign(H - Y)"},
            "not-squared-error",
        ),
        ("guess_mass", {" * grams.std() + grams.mean()": ""}, "not-in-grams"),
        ("guess_mass", {"weighed =": "new[0].pop('year'); weighed ="}, "modifies-arguments"),
        ("guess_mass", {"weighed =": "known = table; weighed ="}, "not-learned-from-known"),
        ("guess_species", {"names =": "known = known + table; names ="}, "not-learned-from-known"),
    ],
)
def test_slips_are_named(name, edit, mistake):
    source = edited(SOLUTIONS[name], edit)
    verdict = nn.check(define(source, table=penguins.read_table()), name)
    assert verdict.mistakes == {mistake}, str(verdict)


@pytest.mark.parametrize(
    ("name", "edit"),
    [
        ("guess_species", {"range(200)": "range(1)"}),
        ("guess_species", {"names[k] for": "k for"}),
        ("guess_species", {"(new, known, columns)": "(known, known, columns)"}),
        ("guess_mass", {"w - 0.1": "w - 5"}),
        ("guess_mass", {"(grams - grams.mean()) / grams.std()": "grams"}),
    ],
)
def test_poor_work_fails(name, edit):
    assert nn.check(define(edited(SOLUTIONS[name], edit))).status == "not right yet"


@pytest.mark.parametrize(
    ("name", "edit", "words"),
    [
        ("encode_rows", {'mean if row[name] == "NA" else ': ""}, "Some birds have a gap"),
        ("encode_rows", {"float).T": "float)"}, "changed places"),
        ("encode_rows", {"float).T": "float).T[1:]"}, "Keep the rows"),
        ("own_classifier", {"layers(weights, X)[1]": "layers(weights, X)"}, "the outputs alone"),
        ("guess_species", {'["island"': '["species"'}, "have no `species`"),
        ("guess_mass", {'["species"': '["body_mass_g"'}, "have no `body_mass_g`"),
    ],
)
def test_the_advice_fits_the_slip(name, edit, words):
    assert words in nn.check(solved(name, edited(SOLUTIONS[name], edit))).findings[0].text


def test_the_second_brief_notices_the_wrong_sex_and_a_constant():
    male = by_scikit_learn("sex", MEASURES, solver="lbfgs", alpha=0.5, max_iter=20, random_state=0)
    assert "high for the females" in str(check_second_brief(lambda *rows: 1 - male(*rows)))
    assert "nearly the same" in str(check_second_brief(lambda known, new: [0.01] * len(new)))


def test_looking_the_answers_up_fails():
    table = penguins.read_table()

    def guess_species(known, new):
        return [next(r["species"] for r in table if row.items() <= r.items()) for row in new]

    assert nn.check(guess_species).mistakes == {"not-learned-from-known"}


def test_other_encodings_pass():
    def by_range(rows, known, columns):
        """From 0 to 1, with the median for a gap, a flag for it, and one word left out."""
        X = []
        for name in columns:
            seen = [row[name] for row in known if row[name] != "NA"]
            values = [row[name] for row in rows]
            X.append([value == "NA" for value in values])
            if name in ("species", "island", "sex"):
                X += [[value == word for value in values] for word in sorted({*seen})[1:]]
            else:
                low, middle, high = np.percentile(np.array(seen, float), [0, 50, 100])
                filled = np.array([middle if v == "NA" else float(v) for v in values])
                X.append((filled - low) / (high - low))
        return list(zip(*X, strict=True))

    assert nn.check(by_range, "encode_rows")


# Examples in columns, a dict, ReLU, a penalty, the global generator, and names from other lessons.
COLUMNS = """
def forward(p, X):
    a = np.maximum(0, p["W1"] @ X.T + p["b1"])  # a column for each example
    return a, p["W2"] @ a + p["b2"]

def cost_and_gradient(p, X, Y, lam=0.1):
    a, z = forward(p, X)
    dz = 2 * (z - Y.T)
    da = p["W2"].T @ dz * (a > 0)
    slopes = {"dW1": da @ X + 2 * lam * p["W1"], "db1": da.sum(1, keepdims=True)}
    slopes |= {"dW2": dz @ a.T, "db2": dz.sum(1, keepdims=True)}
    return np.sum((z - Y.T) ** 2) + lam * np.sum(p["W1"] ** 2), slopes

def own_regressor(n, k):
    p = {"W1": np.random.randn(16, n) * 0.01, "b1": np.zeros((16, 1))}
    p |= {"W2": np.random.randn(k, 16) * 0.01, "b2": np.zeros((k, 1))}
    return p, lambda p, X: forward(p, X)[1].T, cost_and_gradient
"""


def test_another_notation_passes_and_a_slip_in_it_is_found():
    assert nn.check(define(COLUMNS))
    verdict = nn.check(define(edited(COLUMNS, {" * (a > 0)": ""})))
    assert verdict.status == "not right yet"
    assert verdict.lines[0].startswith("da =")
    assert "either" not in str(verdict)


def test_the_course_s_own_notation_passes():
    def own_classifier(inputs, outputs):
        return (
            nn.random_weights((inputs, 6, 4, outputs)),
            lambda thetas, X: nn.forward(thetas, X)[-1],
            lambda thetas, X, Y: nn.cost_and_gradient(thetas, X, Y.argmax(axis=1), 1),
        )

    assert nn.check(own_classifier)


def by_scikit_learn(target, columns, **settings):
    networks = pytest.importorskip("sklearn.neural_network")

    def guess(known, new):
        known = [row for row in known if row[target] != "NA"]
        X, X_new = (encode_rows(rows, known, columns) for rows in (known, new))
        y = np.array([row[target] for row in known])
        if target == "body_mass_g":
            model = networks.MLPRegressor(**settings).fit(X, y.astype(float) / 800 - 5)
            return 800 * (model.predict(X_new) + 5)
        model = networks.MLPClassifier(**settings).fit(X, y)
        return model.predict(X_new) if target == "species" else model.predict_proba(X_new)[:, 1]

    return guess


@pytest.mark.parametrize(("seed", "activation"), [(0, "relu"), (1, "tanh"), (2, "logistic")])
def test_independent_networks_meet_all_three_briefs(seed, activation):
    settings = {"hidden_layer_sizes": 10, "activation": activation, "random_state": seed}
    settings |= {"solver": "lbfgs", "alpha": 0.5, "max_iter": 40}
    assert nn.check(by_scikit_learn("species", MEASURES, **settings), "guess_species")
    columns = ["species", "sex", *MEASURES[:3]]
    assert nn.check(by_scikit_learn("body_mass_g", columns, **settings), "guess_mass")
    assert check_second_brief(by_scikit_learn("sex", MEASURES, **settings))


def test_the_second_brief_has_no_solution_and_a_coin_fails_it():
    verdict = check_second_brief(lambda known, new: [0.5] * len(new))
    assert "0.693" in str(verdict) and not verdict and not verdict.solution


def test_the_file_runs_alone_and_nothing_is_ever_replaced(tmp_path, capsys):
    old = "def guess_mass(known, new):\n    return nn.train(known)"
    cells = ["import numpy as np\nimport nnhelpers as nn", old, "def (", *SOLUTIONS.values()]
    cells.append("STEP = 9\nSTEP = 0.1")
    cells.append(SOLUTIONS["guess_mass"].replace("0.1 *", "STEP *") + "  # back to grams")
    save_program(cells, tmp_path)
    save_program(cells, tmp_path)
    (file,) = tmp_path.glob("*.py")
    assert "# back to grams" in file.read_text() and "STEP = 9" not in file.read_text()
    script = "import runpy, sys; sys.modules['nnhelpers'] = None; "
    script += "runpy.run_path(sys.argv[1], run_name='__main__')"
    printed = subprocess.check_output([sys.executable, "-c", script, file], text=True)
    assert printed.count("guessed") == 10 and "Gentoo and the table says Gentoo" in printed
    for mine in file, tmp_path / "penguins.csv":
        mine.write_text("mine")
    save_program(cells, tmp_path)
    assert file.read_text() == (tmp_path / "penguins.csv").read_text() == "mine"
    assert "my_network_2.py" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("cell", "says"),
    [
        ("def guess_mass(known, new):\n    ...", "write guess_species"),
        ("def guess_mass(known, new):\n    return nn.train(known)", "need nn,"),
        ("def guess_mass(known, new):\n    import nnhelpers", "need guess_mass,"),
        (SOLUTIONS["guess_mass"], "need encode_rows, own_regressor,"),
    ],
)
def test_no_file_is_written_that_could_not_run(cell, says, tmp_path, capsys):
    save_program(["import numpy as np\nimport nnhelpers as nn", cell], tmp_path)
    assert says in capsys.readouterr().out
    assert not list(tmp_path.iterdir())

import math
from itertools import product

import numpy as np
import pytest

import nnhelpers as nn
from nnhelpers.demos.bugs import BUGS, LAM, Bugs, program

IDS = [
    "gradient-ignores-weights",
    "raw-labels-in-error",
    "penalty-gradient-squared",
    "bias-penalised-in-cost",
]
COMBINATIONS = list(product([False, True], repeat=4))
BIASES, WEIGHTS = {(1, "bias"), (2, "bias")}, {(1, "weights"), (2, "weights")}


def test_starts_with_a_good_accuracy_from_a_wrong_gradient():
    symptoms = Bugs().symptoms
    assert symptoms.accuracy > 0.85
    assert [report.passed for report in symptoms.reports] == [True, False]


@pytest.mark.filterwarnings("error")
def test_every_combination_has_the_symptoms_that_the_mathematics_predicts():
    demo, pictures = Bugs(), {}
    X, y = (array[::25] for array in nn.load_digits())
    landmark = math.log(10) + 9 * math.log(10 / 9)
    for bugs in COMBINATIONS:
        for name, on in zip(BUGS, bugs, strict=True):
            demo.controls[name].value = on
        ignores, raw, squared, bias = bugs
        known_costs, reports, run, accuracy = demo.symptoms
        pictures[bugs] = demo.image.value

        excess = bias * 3 / (2 * 20) * 10 * math.log(9) ** 2
        assert known_costs == pytest.approx([landmark, landmark + excess])
        wrong = BIASES | WEIGHTS if ignores or raw else set()
        assert set(reports[0].wrong) == wrong
        wrong = wrong | (WEIGHTS if squared else set()) | (BIASES if bias else set())
        assert set(reports[1].wrong) == wrong

        assert accuracy == np.mean(nn.predict(run.thetas, X) == y)
        assert accuracy < 0.2 if ignores or raw else accuracy > 0.85
        if not bias:
            assert run.cost == pytest.approx(nn.cost(run.thetas, X, y, LAM))
            assert run.reason.startswith("Stalled") == any(bugs)
    assert len({picture for bugs, picture in pictures.items() if not any(bugs[:2])}) == 4
    assert pictures[True, False, False, False] == pictures[True, True, False, False]


@pytest.mark.parametrize("bugs", COMBINATIONS)
def test_the_checker_finds_just_the_bugs_that_are_switched_on(bugs):
    def cost_and_gradient(thetas, X, y, lam):
        start = nn.random_weights((X.shape[1], *map(len, thetas)))
        return program(start, *bugs)(thetas, X, y, lam)

    hidden = set(IDS[1:3]) if bugs[0] else set()
    expected = {name for name, on in zip(IDS, bugs, strict=True) if on} - hidden
    verdict = nn.check(cost_and_gradient)
    assert verdict.mistakes == expected
    assert verdict.passed == (not any(bugs))

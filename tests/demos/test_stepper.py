import math

import numpy as np
import pytest

from nnhelpers.demos.stepper import Stepper

WEIGHTS = {
    ("bias1", "z1"): -0.5, ("x1", "z1"): 0.6, ("x2", "z1"): -0.4,
    ("bias1", "z2"): 0.3, ("x1", "z2"): -0.8, ("x2", "z2"): 0.6,
    ("bias2", "z3"): -1.3, ("a1", "z3"): 1.8, ("a2", "z3"): -1.6,
}  # fmt: skip


def g(z):
    return (1 + math.tanh(z / 2)) / 2


def run(weights, x, y, target=None, nudge=0):
    """Scalar arithmetic, with a nudge to any one weight or box."""
    values = {"x1": x[0], "x2": x[1], "bias1": 1, "bias2": 1}
    for z, a in ("z1", "a1"), ("z2", "a2"), ("z3", "h"):
        terms = [
            (w + nudge * (e == target)) * values[e[0]] for e, w in weights.items() if e[1] == z
        ]
        values[z] = sum(terms) + nudge * (z == target)
        values[a] = g(values[z]) + nudge * (a == target)
    values["loss"] = -math.log(values["h"] if y else 1 - values["h"])
    return values


def assert_right(demo, weights, x, y):
    values = run(weights, x, y)
    assert demo.values == pytest.approx({name: values[name] for name in demo.values})
    for target, slope in demo.slopes.items():
        up, down = (run(weights, x, y, target, nudge)["loss"] for nudge in (1e-5, -1e-5))
        assert slope == pytest.approx((up - down) / 2e-5, abs=1e-8)


def test_starts_with_only_the_second_hidden_unit_left():
    demo = Stepper()
    assert {edge for edge in WEIGHTS if edge not in demo.slopes} == {
        edge for edge in WEIGHTS if edge[1] == "z2"
    }
    assert "z1" in demo.slopes and "a2" not in demo.slopes


def test_each_step_finds_one_more_number_and_going_back_forgets_it():
    demo, pictures = Stepper(), {}
    slider = demo.controls["step"]
    for step in range(slider.min, slider.max + 1):
        slider.value = step
        assert len(demo.values) + len(demo.slopes) == 2 + step
        assert_right(demo, WEIGHTS, (2, 0.5), 1)
        pictures[step] = demo.image.value
    assert set(demo.slopes) == {*WEIGHTS, "z1", "z2", "a1", "a2", "z3"}
    assert len(set(pictures.values())) == slider.max
    for step in reversed(pictures):
        slider.value = step
        assert demo.image.value == pictures[step]
    assert demo.slopes == {}


def test_the_buttons_move_one_step_and_stop_at_the_ends():
    demo = Stepper()
    slider = demo.controls["step"]
    for button, end, move in ("back", slider.min, -1), ("next", slider.max, 1):
        slider.value = end - 2 * move
        for expected in end - move, end, end:
            demo.controls[button].click()
            assert slider.value == expected


def test_a_step_highlights_the_edges_that_it_uses():
    edges = {(step.backward, step.target): step.edges for step in Stepper().steps}
    assert edges[False, "z2"] == [("bias1", "z2"), ("x1", "z2"), ("x2", "z2")]
    assert edges[True, "z3"] == [("z3", "h"), ("h", "loss")]
    assert edges[True, "a2"] == [("a2", "z3")]
    assert edges[True, "z2"] == [("z2", "a2")]
    assert all(edges[True, edge] == [edge] for edge in WEIGHTS)


@pytest.mark.parametrize("y", [0, 1])
def test_other_networks_and_the_arithmetic_on_show(y):
    rng = np.random.default_rng(y)
    numbers, x = rng.uniform(-1, 1, 9).round(2), rng.uniform(-2, 2, 2).round(2)
    demo = Stepper([numbers[:6].reshape(2, 3), numbers[6:].reshape(1, 3)], x, y)
    demo.controls["step"].value = demo.controls["step"].max
    assert_right(demo, dict(zip(WEIGHTS, numbers, strict=True)), x, y)
    for step in demo.steps:
        python = step.working.replace("−", "-").replace("×", "*")
        assert eval(python, {"g": g, "log": math.log}) == pytest.approx(step.result, abs=3e-3)

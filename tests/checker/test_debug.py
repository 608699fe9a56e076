"""What nn.debug says, and what it leaves alone."""

import ast
import copy
import importlib.util
import re
import sys
import tracemalloc

import numpy as np
import pytest
from checker.slips import HERE, load
from IPython.core.interactiveshell import InteractiveShell

import nnhelpers as nn
from nnhelpers.checker import debug, evidence
from nnhelpers.checker.tracing import leaves


def source(network, *changes):
    text = (HERE / "networks" / f"{network}.py").read_text("utf-8")
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    return text


def case(network, *changes):
    return load(source(network, *changes))["case"]()


def words(verdict):
    return " ".join(str(verdict).split())


NO_SLOPE = "classic", " * sigmoid_gradient(z2)", ""


def test_it_says_how_far_the_backward_pass_is_right():
    verdict = nn.debug(*case(*NO_SLOPE))
    assert verdict.status == "not right yet"
    assert verdict.lines[0] == "d2 = (d3 @ T2)[:, 1:]"
    assert len(verdict.lines) <= 3
    assert "`d3` on line 32 is right: it is the slope of your cost in `z3`" in words(verdict)
    assert "`d2` on line 33 is the slope of your cost in `a2`" in words(verdict)
    assert "line 33, in cost_function: d2 = (d3 @ T2)[:, 1:]" in str(verdict)


def test_a_pass_says_what_it_means():
    assert "does not show that the cost is the one you meant" in words(nn.debug(*case("classic")))


@pytest.mark.parametrize(
    "network, old, new, mistake",
    [
        ("classic", "d3 = h - Y", "d3 = Y - h", "wrong-sign"),
        ("classic", "G2[:, 1:] += lam / m * T2[:, 1:]", "G2[:, 1:] += lam * T2[:, 1:]", None),
        ("classic", "return g * (1 - g)", "return g * (1 + g)", None),
        ("classic", "G1[:, 1:] += lam / m * T1[:, 1:]", "T1[:, 1:] += lam / m * T1[:, 1:]", None),
        ("columns", "dW = np.dot(dZ, A_prev.T) / m", "dW = np.dot(dZ, A_prev.T)", "wrong-factor"),
        ("batchnorm_skip", "du = dr * mask", "du = dr", "missing-slope"),
        ("batchnorm_skip", "mask = u > 0", "mask = u < 0", None),
        (
            "batchnorm_skip",
            "dnormal = du * gamma",
            "dnormal = du",
            "missing-slope",
        ),  # gamma starts at 1
        ("batchnorm_skip", "db3 = dprediction.sum()", "db3 = dprediction.mean()", "wrong-factor"),
        ("recurrent", "db += draw", "db = draw", "total-overwritten"),
        ("recurrent", "dstate = V.T @ dlogits + carried", "dstate = V.T @ dlogits", None),
        ("recurrent", "draw = (1 - states[t] ** 2) * dstate", "draw = dstate", "missing-slope"),
        ("recurrent", "carried = W.T @ draw", "carried = W @ draw", None),
        ("one_at_a_time", "delta3 = a3 - Y[t]", "delta3 = Y[t] - a3", "wrong-sign"),
        ("tanh_softmax", '"b1": dhidden.sum(axis=0)', '"b1": dhidden[0]', None),
        ("layers", "return upstream * slope", "return upstream", "missing-slope"),
    ],
)
def test_it_finds_the_line_and_names_only_what_it_has_tried(network, old, new, mistake):
    verdict = nn.debug(*case(network, old, new))
    assert verdict.lines[0].rstrip(",") == new
    assert verdict.mistakes == ({mistake} if mistake else set())


def test_a_penalty_that_is_small_beside_many_examples(digits):
    f, *_ = case("classic", "lam / m * T1", "lam * T1")
    X, y = digits[0][:, 205:211], digits[1]
    verdict = nn.debug(f, nn.unroll(nn.random_weights((6, 3, 10))), 6, 3, 10, X, y, 0.1)
    assert verdict.lines[0] == "G1[:, 1:] += lam * T1[:, 1:]"


def test_an_activation_given_for_its_slope_is_among_the_suspects():
    assert "return g" in nn.debug(*case("classic", "return g * (1 - g)", "return g")).lines


def test_two_mistakes_are_met_one_at_a_time():
    verdict = nn.debug(*case(*NO_SLOPE, "Delta2 = d3.T @ a2", "Delta2 = d3.T @ a2**2"))
    assert verdict.lines[0] in ("d2 = (d3 @ T2)[:, 1:]", "Delta2 = d3.T @ a2**2")


def changed(*changes):
    return nn.debug(*case(*changes))


@pytest.mark.parametrize(
    "network, old, new, cure",
    [
        ("classic", "lam / m * T2", "lam / (2 * m) * T2", "on line 39"),
        ("stack", "upstream @ self.kernel.T", "upstream @ self.kernel", "`self.kernel.T` in place"),
        ("tied", "as_decoder = e_out.T @ code", "as_decoder = code", "`e_out.T @ code` in place"),
    ],
)
def test_a_change_that_mends_the_gradient_is_shown_and_not_kept(network, old, new, cure):
    given = case(network, old, new)
    verdict = nn.debug(*given)
    assert new in verdict.lines[0]
    assert cure in words(verdict)
    assert "the gradient fits the cost." in words(verdict)
    assert str(nn.debug(*given)) == str(verdict)


SMALL = """
import numpy as np
def f(p, X, y, lam):
    a = np.tanh(X @ p["W"])
    e = a @ p["v"] - y
    J = np.mean(e**2) / 2 + lam / (2 * len(X)) * np.sum(p["W"] ** 2)
    m = len(X)
    slope = 1 - a**2
    dz = np.outer(e, p["v"]) * slope
    dW = X.T @ dz / m
    dW += lam * p["W"] / m
    return J, {"W": dW, "v": a.T @ e / m}
"""


def small(old, new):
    rng = np.random.default_rng(0)
    p = {"W": rng.normal(size=(3, 4)), "v": rng.normal(size=4)}
    f = load(SMALL.replace(old, new))["f"]
    return nn.debug(f, p, rng.normal(size=(10, 3)), rng.normal(size=10), 0.1)


def test_a_change_that_fits_only_because_lam_is_one_over_m_is_not_shown():
    said = words(small('p["W"] / m', 'p["W"]'))
    assert "/ m` in place of" in said and "it may fit by chance" in said


@pytest.mark.parametrize(
    "slip",
    [
        ("1 - a**2", "a * (1 - a)"),
        ("1 - a**2", "1 - a * 1"),
        ("1 - a**2", "a**2"),
        ("X.T @ dz / m", "X.T @ dz"),
        ("dW +=", "dW -="),
        ("dW += lam *", "dW += 2 * lam *"),
    ],
)
def test_a_change_works_when_it_is_typed_as_shown(slip):
    source = ast.unparse(ast.parse(SMALL.replace(*slip)))  # spaced as a verdict spaces it
    (said,) = [f.text for f in small(SMALL, source).findings if " in place of " in f.text]
    new, old, number = re.match(r"With `(.+)` in place of `(.+)` on line (\d+)", said).groups()
    line = source.split("\n")[int(number) - 1]
    assert line.count(old) == 1
    assert small(SMALL, source.replace(line, line.replace(old, new)))


def test_a_change_quotes_the_line_as_it_was_written():
    assert 'in place of `dW -= lam * p["W"] / m` on' in words(small("dW +=", "dW -="))


def test_an_array_with_two_names_that_is_changed_in_place():
    verdict = small("slope = 1 - a**2", "slope = a\n    slope *= -a\n    slope += 1")
    assert verdict.mistakes == {"shared-array"} and len(verdict.lines) == 1
    assert verdict.lines[0] in ("slope = a", "slope *= -a")


def test_no_change_is_let_grow_without_limit():
    """One change to try is `dW = np.outer(dW, dz[i])`, which grows fourfold on every pass."""
    tracemalloc.start()
    small("dW = X.T @ dz / m", "dW = 0\n    for i in range(m):\n        dW = np.outer(X[i], dz[i])")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10e6


def test_a_loop_that_stops_short_is_mentioned():
    loop = "dW = 0\n    for i in range(1, m):\n        dW += np.outer(X[i], dz[i]) / m"
    assert "check the loop's range" in words(small("dW = X.T @ dz / m", loop))


@pytest.mark.parametrize("power", range(13))
def test_large_inputs_neither_fail_right_code_nor_pass_wrong_code(power):
    rng, scale = np.random.default_rng(power), 10.0**power
    p = {"W": rng.normal(size=(3, 4)) / scale, "v": rng.normal(size=4)}
    at = p, scale * rng.normal(size=(10, 3)), rng.normal(size=10), 0.0
    verdict = nn.debug(load(SMALL)["f"], *at)
    assert verdict.passed or (power > 4 and verdict.status == "not checked yet")
    for slope in "1 - a", "2 - 2 * a**2":
        assert not nn.debug(load(SMALL.replace("1 - a**2", slope))["f"], *at)


def test_a_mask_that_changes_nothing():
    verdict = changed("any_depth", '"Z" + str(i - 1)] <= 0', '"A" + str(i - 1)] < 0')
    assert verdict.lines[0] == 'dZ[cache["A" + str(i - 1)] < 0] = 0'
    assert not {"dA_prev = np.dot(W.T, dZ)", "return cost, grads"} & set(verdict.lines)


def test_a_slope_in_the_wrong_value_is_not_called_right():
    verdict = changed("normalised", "dxmu - np.mean(dxmu, axis=0)", "dxmu")
    assert "dx = dxmu" in verdict.lines
    assert "`dpre` on line 47 is right" not in words(verdict)


def test_a_forward_helper_is_not_said_to_go_unused():
    verdict = changed("statistician", " + 2 * decay * alpha", "")
    assert verdict.lines[0] == "g_alpha = x.T @ inner"
    assert "never reaches" not in words(verdict)


LAYERS = """
import numpy as np
import nnhelpers as nn
from nnhelpers.network import forward

def f(thetas, X, y, lam):
    m = len(X)
    A1, A2, H = forward(thetas, X)
    D3 = H - np.eye(4)[y]
    D2 = D3 @ thetas[1][:, 1:] * A2 * (1 - A2)
    G1 = np.column_stack([D2.mean(axis=0), D2.T @ A1 / m + lam / m * thetas[0][:, 1:]])
    G2 = np.column_stack([D3.mean(axis=0), D3.T @ A2 / m + lam / m * thetas[1][:, 1:]])
    return nn.cost(thetas, X, y, lam), [G1, G2]
"""


@pytest.mark.parametrize("slip", [(".mean", ".sum"), (" / m + lam", " + lam"), ("+ lam", "- lam")])
def test_one_slip_in_both_layers_with_a_forward_pass_that_cannot_be_traced(slip):
    X, y = np.random.default_rng(0).normal(size=(7, 3)), np.arange(7) % 4
    at = nn.random_weights((3, 5, 4)), X, y, 1.0
    assert nn.debug(load(LAYERS)["f"], *at)
    lines = nn.debug(load(LAYERS.replace(*slip))["f"], *at).lines
    assert {line[:2] for line in lines[:2]} == {"G1", "G2"}


def test_helpers_in_other_cells():
    shell = InteractiveShell()
    helpers, rest = source("classic", "(1 - g)", "(g - 1)").split("# end")
    for cell in "%xmode Plain\n" + helpers, rest:
        assert shell.run_cell(cell).success
    assert nn.debug(*shell.user_ns["case"]()).lines[0] == "return g * (g - 1)"


def test_code_in_a_file_which_is_then_rewritten(tmp_path):
    path = tmp_path / "mine.py"
    path.write_text(source(*NO_SLOPE))
    spec = importlib.util.spec_from_file_location("mine", path)
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    assert nn.debug(*module.case()).lines[0] == "d2 = (d3 @ T2)[:, 1:]"
    path.write_text("# A line that moves the others down\n" + source(*NO_SLOPE))
    assert nn.debug(*module.case()).lines == ()  # better none than the wrong one
    spec.loader.exec_module(module)
    assert "line 34, in cost_function: d2 =" in str(nn.debug(*module.case()))


@pytest.mark.parametrize(
    "change, said",
    [
        (NO_SLOPE, "The wrong entries lie from 0 to 20."),
        (("tanh_softmax", "dhidden.sum", "-dhidden.sum"), "-1 times the cost's slope in `p['b1']`"),
    ],
)
def test_without_source_it_reports_block_by_block(change, said):
    exec(source(*change), names := {})
    verdict = nn.debug(*names["case"]())
    assert (verdict.passed, verdict.lines) == (False, ())
    assert said in words(verdict)


def test_the_packages_own_lines_are_never_blamed():
    def halved(thetas, X, y):
        J, gradients = nn.cost_and_gradient(thetas, X, y)
        return J, [gradient / 2 for gradient in gradients]

    at = (
        nn.random_weights((3, 5, 4)),
        np.random.default_rng(0).normal(size=(7, 3)),
        np.arange(7) % 4,
    )
    assert nn.debug(nn.cost_and_gradient, *at)
    lines = debug.suspect_lines(halved, *at)
    assert lines[0].text == "return J, [gradient / 2 for gradient in gradients]"
    assert {line.function for line in lines} == {"halved"}


SINGLE = {
    "the data": ("    N =", "    X = X.astype(np.float32)\n    N ="),
    "everything": (
        "    N =",
        "    X, p = np.float32(X), {k: np.float32(v) for k, v in p.items()}\n    N =",
    ),
    "one layer": ('+ p["b1"])', '+ p["b1"]).astype(np.float32)'),
    "the gradient": ("total, grads", "total, {k: np.float32(v) for k, v in grads.items()}"),
}


@pytest.mark.parametrize("change", SINGLE.values(), ids=SINGLE)
@pytest.mark.parametrize("relu", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_float32(change, relu, seed):
    if relu:
        change += "np.tanh(", "np.maximum(0, ", "1 - hidden**2", "hidden > 0"
    for slip, right in ((), True), (("dhidden.sum", "dhidden.mean"), False):
        f, p, X, *rest = case("tanh_softmax", *change, *slip, "rng(3)", f"rng({seed})")
        verdict = nn.debug(f, {k: np.float32(v) for k, v in p.items()}, np.float32(X), *rest)
        assert verdict.passed == right
        assert right or "dhidden.mean" in verdict.lines[0]


@pytest.mark.parametrize("seed", range(10))
def test_relu_at_its_bend(seed):
    f, parameters, X, Y = case("columns", "rng(2)", f"rng({seed})")
    X[:, 0] = 0  # with biases of zero, this example sits on every bend
    assert nn.debug(f, parameters, X, Y)
    parameters["b1"] = -parameters["W1"] @ X[:, [1]]
    assert nn.debug(f, parameters, X, Y)


def test_dropout_is_called_random_unless_it_is_seeded():
    def dropped(generator):
        return "    scores =", f"    hidden *= {generator}.random(hidden.shape) < 0.8\n    scores ="

    verdict = nn.debug(*case("tanh_softmax", *dropped("np.random")))
    assert (verdict.status, verdict.mistakes) == ("not checked yet", {"random-cost"})
    mask = "1 - hidden**2", "(1 - hidden**2) * (hidden != 0)"
    assert nn.debug(*case("tanh_softmax", *dropped("np.random.default_rng(0)"), *mask))


@pytest.mark.parametrize(
    "function",
    [lambda w: (np.tanh(100 * w).sum(), 0 * w), lambda w: (1.5, w), lambda w: (w.round().sum(), w)],
)
def test_a_flat_cost_does_not_pass(function):
    verdict = nn.debug(function, np.array([2.0, 3.0]))
    assert (verdict.status, verdict.mistakes) == ("not checked yet", {"flat-cost"})


def test_a_dead_layer_does_not_pass_but_a_bias_that_cannot_matter_does():
    f, parameters, X, Y = case("columns", "dZ[Z <= 0] = 0", "dZ[Z <= 0] = 0; dZ *= 2")
    verdict = nn.debug(f, parameters | {"b2": parameters["b2"] - 100}, X, Y)
    assert verdict.status == "not checked yet"
    assert "slope in `parameters['W1']`" in words(verdict)

    def centred(p):
        z = p[0] + p[1] - np.mean(p[0] + p[1])
        return z @ z, [2 * z, 2 * z.sum()]

    assert "too flat in `p[1]`" in words(verdict := nn.debug(centred, [np.arange(2.0, 5), 0.5]))
    assert verdict.passed


def test_a_nudge_may_leave_the_costs_domain():
    assert nn.debug(lambda w: (np.sqrt(w).sum(), 0.5 / np.sqrt(w)), np.array([5e-5, 2]))


def test_weights_of_zero_hide_nothing():
    for changes, right in (NO_SLOPE, False), (["classic"], True):
        f, parameters, *rest = case(*changes)
        assert nn.debug(f, 0 * parameters, *rest).passed == right


def test_a_total_that_is_never_reset():
    total = np.zeros(2)

    def accumulates(w):
        total[:] += 2 * w
        return w @ w, total

    assert "kept from call to call" in words(nn.debug(accumulates, np.array([2.0, 3.0])))


@pytest.mark.parametrize(
    "change, said, line",
    [
        (("classic", "d2.T @ a1", "d2 @ a1"), "d2 is (13, 3)", "Delta1 = d2 @ a1"),
        (("classic", "d2.T @ a1", "d2.T"), "G1 is (3, 13)", "Delta1 = d2.T"),
        (("classic", "a2 @ T2.T", "a2 @ T2"), "T2 is", "z3 = a2 @ T2"),
        (("batchnorm_skip", "x.T @ dh", "dh"), "must be an array of shape", "dW1 = dh"),
        (("columns", ", keepdims=True", ""), "shape (5, 1)", "db = np.sum(dZ, axis=1) / m"),
        (("columns", '"db"', '"bias"'), "neither the key `b1` nor `db1`", None),
        (("tanh_softmax", '"b2": d', '"c": d'), "nor `db2`", '"c": dscores.sum(axis=0),'),
        (("classic", "return J, ", "return "), "must return `cost, gradient`", None),
        (("recurrent", "loss, (dU, dW, dV, db)", "(dU, dW), loss"), "The cost comes first", None),
        (("classic", "np.log(h)", "np.log(-h)"), "The cost is nan", None),
        (("classic", "h - Y", "(h - Y) / Y"), "NaN or infinity", "d3 = (h - Y) / Y"),
    ],
)
def test_results_that_cannot_be_compared(change, said, line):
    verdict = nn.debug(*case(*change))
    assert not verdict
    assert said in words(verdict)
    assert line is None or (verdict.lines[0] == line and line in str(verdict))


def test_stubs_and_wrong_calls():
    def stub(w): ...

    assert nn.debug(stub, np.ones(2)).status == "not attempted yet"
    with pytest.raises(TypeError, match="comes first"):
        nn.debug(np.ones(2), stub)
    for parameters in None, [], {"W": np.ones(2), "kind": "relu"}, np.array([np.nan]):
        with pytest.raises(ValueError, match="must be an array of finite numbers"):
            nn.debug(stub, parameters)


def test_it_changes_nothing(capsys):
    changes = "    N =", "    print(X)\n    X /= 2\n    X = X + SHIFT[0]\n    held = SHIFT\n    N ="
    names = load(source("tanh_softmax", *changes, "1 - hidden", "1 + hidden"))
    names["SHIFT"] = np.array([0.25])
    f, *given = names["case"]()
    before, state = copy.deepcopy(given), np.random.mtrand.get_state()[1].copy()
    assert nn.debug(f, *given).lines
    assert all(map(np.array_equal, dict(leaves(given)).values(), dict(leaves(before)).values()))
    assert names["SHIFT"] == 0.25
    assert np.array_equal(state, np.random.mtrand.get_state()[1])
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize("interrupted", [False, True])
def test_it_puts_back_a_debuggers_tracer(interrupted):
    def debugger(*_):
        return None

    def wrong(w):
        if interrupted and sys.gettrace() is not debugger:
            raise KeyboardInterrupt
        return w @ w, w

    before = sys.gettrace()
    sys.settrace(debugger)
    try:
        lines = nn.debug(wrong, np.array([2.0, 3.0])).lines
    except KeyboardInterrupt:
        lines = ()
    finally:
        after = sys.gettrace()
        sys.settrace(before)
    assert after is debugger
    assert lines == (() if interrupted else ("return w @ w, w",))


def test_code_too_long_to_trace_is_told_to_pass_fewer_examples(monkeypatch):
    monkeypatch.setattr(evidence, "MOST_VALUES", 50)
    verdict = nn.debug(*case("one_at_a_time", "a3 - Y[t]", "Y[t] - a3"))
    assert verdict.status == "not right yet"
    assert "Pass fewer examples" in words(verdict)


def test_the_example_in_the_docs(capsys):
    page = (HERE.parents[1] / "docs/debug.md").read_text("utf-8")
    code, output = (page.split(f"```{kind}\n")[1].split("```")[0] for kind in ("python", "text"))
    load(code)
    assert capsys.readouterr().out == output

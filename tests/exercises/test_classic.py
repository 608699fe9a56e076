"""Code for the classic course is checked as people really write it."""

import numpy as np
import pytest
from attempts import RIGHT, define, edited

import nnhelpers as nn

SOURCE = RIGHT["course_cost_function"].replace("course_cost_function", "nnCostFunction")
SIZES = "input_size, hidden_size, num_labels"
RESULT = "J, np.r_[D1.ravel(), D2.ravel()]"
GLOBALS = {"input_size": 784, "hidden_size": 40, "num_labels": 10, "m": 60_000, "lam": 3.0}
APART = SOURCE[SOURCE.index("\n    cut =") : SOURCE.index("\n    y = y.ravel()")]
SLIP = {"] * slope": "]"}
CONVENTIONS = {
    "ones already in X": {"np.c_[np.ones(m), X]": "X"},
    "": {f"{SIZES}, X, y, lam)": f"X, y, lam, {SIZES})"},
    "labels 1 to K": {"X, y, lam)": "X, y, m, lam, verbose=False)", "m = X.shape[0]": "pass"},
    "labels 1 to K ": {f"params, {SIZES}": "T1, T2", APART: "", RESULT: "J, D1, D2"},
    "by rows": {RESULT: "J / 2, D1 / 2, D2 / 2, J, D1, D2"},
    "by rows.": {RESULT: "{'grad': np.r_[D1.ravel(), D2.ravel()], 'J': J, 'h': h}"},
    "needs 10 classes": {"np.eye(K)": "np.eye(10)"},
    "needs 400 inputs": {f"{SIZES}, X, y, lam):": f"X, y, lam):\n    {SIZES} = 400, 25, 10"},
    "`num_labels` set to suit": {f"{SIZES}, ": ""},
    "`m` set to suit": {"m = X.shape[0]": "pass"},
    "`lam` set to suit": {"y, lam):": "y):"},
    "needs 5,000 examples": {"X.shape[0]": "5000"},
    "labels 1 to K in": {"num_labels": "labels"},
    "labels 1": {"input_size": "features"},
    "labels 1 to": {"K = T2.shape[0]": "K = len(np.unique(y))"},
    "thetas unrolled": {
        f"{SIZES}, X, y, lam):": f"structure, X, y, lam):\n    {SIZES} = structure"
    },
    "no lambda": {"y, lam):": "y):\n    lam = 0"},
}


def check(*edits):
    return nn.check(define(edited(SOURCE, *edits), **GLOBALS), "course_cost_function")


def said(verdict):
    return " ".join(str(verdict).split())


@pytest.mark.parametrize(("words", "convention"), CONVENTIONS.items())
def test_a_convention_passes_is_stated_and_hides_no_mistake(words, convention):
    verdict = check(convention)
    assert verdict.passed and words.strip() in said(verdict), verdict
    assert check(convention, SLIP).mistakes == {"hidden-slope-missing"}


def test_a_cost_alone_is_checked_as_a_cost():
    verdict = check({RESULT: "J", "m = X": "# 5000 * 401\n    m = X"})
    assert verdict.passed and "no gradient, which is not checked" in said(verdict)
    assert check({RESULT: "J", "(2 * m)": "m"}).mistakes == {"penalty-factor"}


def test_a_placeholder_for_the_gradient_does_not_pass_as_a_cost_alone():
    assert check({RESULT: "J, 0"}).mistakes == {"gradient-ignores-weights"}
    assert "returns None in place of" in said(check({RESULT: "J, None"}))


def test_sizes_from_the_notebook_are_put_back_and_a_lambda_there_is_checked():
    function = define(edited(SOURCE, {f"{SIZES}, X, y, lam": "X, y", "(2 * m)": "m"}), **GLOBALS)
    assert nn.check(function, "course_cost_function").mistakes == {"penalty-factor"}
    assert GLOBALS.items() <= function.__globals__.items()


def test_a_size_from_the_notebook_may_count_the_bias_unit():
    source = edited(SOURCE, {"input_size": "(n_inputs - 1)"}).replace("(n_inputs - 1), ", "", 1)
    assert nn.check(define(source, n_inputs=401), "course_cost_function")


def test_a_cost_may_come_with_a_penalty_that_is_zero_at_lam_0():
    assert check({RESULT: "J, lam / 1000"})


def test_an_error_in_unpacking_the_weights_says_what_they_were():
    verdict = check({"params[:cut]": "params[:cut, 0]"})
    assert "`params` as one flat vector, for a 6-3-5 network" in said(verdict)
    assert "wrap it" in said(check({APART: "\n    T1, T2 = params[0].T, params[1].T"}))


@pytest.mark.parametrize(
    "slip", [{"params[:cut]": "params.frist(cut)"}, {"] * slope": "] @ slope"}]
)
def test_the_form_of_the_weights_is_not_blamed_for_other_errors(slip):
    verdict = check(slip)
    assert not verdict and "flat vector" not in said(verdict)


@pytest.mark.parametrize("fixed", ["needs 10 classes", "needs 400 inputs"])
def test_fixed_sizes_are_not_blamed_for_a_later_error(fixed):
    verdict = check(CONVENTIONS[fixed], {"] * slope": "] * np.float(1) * slope"})
    assert verdict.mistakes == {"removed-call"} and fixed in said(verdict)


def test_code_with_fixed_sizes_gets_its_shape_or_its_line():
    fixed = CONVENTIONS["needs 400 inputs"]
    assert check(fixed, {RESULT: "J, D1.ravel()"}).mistakes == {"wrong-shape"}
    assert check(fixed, SLIP).lines == check(SLIP).lines != ()


def pair(*edits):
    cost = define(edited(SOURCE, {RESULT: "J"}, *edits))
    return cost, define(edited(SOURCE, {"return J, ": "return "}, *edits))


def test_a_pair_of_functions():
    assert nn.check(pair(), "course_cost_function")
    assert nn.check(pair(SLIP), "course_cost_function").mistakes == {"hidden-slope-missing"}


def test_an_error_in_a_gradient_is_found_though_the_cost_is_written_below_it():
    cost = define("\n" * 50 + edited(SOURCE, {RESULT: "J"}))
    gradient = pair({"] * slope": "] * slpoe"})[1]
    assert "`slpoe`" in said(nn.check((cost, gradient), "course_cost_function"))


def test_a_cost_that_spoils_params_is_blamed_for_that_alone():
    cost, gradient = pair({"T1.copy(), T2.copy()": "T1, T2"})

    def both(*arguments):
        return cost(*arguments), gradient(*arguments)

    for function in both, (cost, gradient):
        assert nn.check(function, "course_cost_function").mistakes == {"modifies-arguments"}


def test_labels_are_tried_as_the_file_gives_them():
    verdict = check({"np.eye(K)[y]": "np.eye(K, dtype=y.dtype)[y]", "h - Y": "-Y + h"})
    assert not verdict and "uint8" in said(verdict)


@pytest.mark.parametrize(
    ("call", "words"),
    [("np.mat(X)", "asmatrix"), ("X.astype(np.float)", "`float`"), ("X.as_matrix()", "to_numpy")],
)
def test_a_removed_call_is_reported_with_its_replacement(call, words):
    verdict = check({"np.ones(m), X]": f"np.ones(m), {call}]"})
    assert verdict.mistakes == {"removed-call"} and words in said(verdict)


@pytest.mark.parametrize(
    ("result", "words"),
    [
        ("float(np.full((1, 1), J)), D1, D2", "`.item()`"),
        ("J, np.array([D1, D2])", "plain list"),
        ("J, np.reshape(a=D1, newshape=D1.shape), D2", "np.reshape(array, shape)"),
    ],
)
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_what_only_an_old_numpy_allows_is_named_once_it_fails(result, words):
    try:
        eval(result, {"np": np, "J": 1.0, "D1": np.eye(2), "D2": np.eye(3)})
    except (TypeError, ValueError):
        verdict = check({RESULT: result})
        assert verdict.mistakes == {"removed-call"} and words in said(verdict)
    else:
        assert check({RESULT: result})


def test_item_is_not_advised_for_an_array_of_many_numbers():
    assert not check({RESULT: "float(h), D1, D2"}).mistakes


def test_the_untouched_template_is_not_attempted():
    template = define("def nnCostFunction(p, i, h, k, X, y, lam): return 0, np.zeros(p.size)")
    assert nn.check(template, "course_cost_function").status == "not attempted yet"


def test_a_function_that_fits_no_convention_is_told_how_to_wrap():
    verdict = nn.check(lambda net, batch: 0, "course_cost_function")
    assert verdict.status == "not checked yet" and "wrap it" in said(verdict)


def test_no_convention_is_claimed_that_the_results_do_not_show():
    one_hot = {"\n    y = y.ravel() - 1": "", "np.eye(K)[y]": "y"}
    verdict = check(one_hot, {"h = g(z3)": "h = g(z3) ** 2"})
    assert not verdict and "labels 1" not in said(verdict) and "labels 0" not in said(verdict)


def test_a_column_of_ones_that_is_never_added_is_wrong_on_the_lesson_s_own_exercises():
    source = edited(RIGHT["cost_and_gradient"], CONVENTIONS["ones already in X"])
    assert nn.check(define(source)).mistakes == {"bias-missing"}


@pytest.mark.parametrize("result", ["J, D1.ravel()", "J, D1.T, D2.T", "h[0], D1, D2", "J, D2, D1"])
def test_a_misshapen_result_is_not_taken_for_a_convention(result):
    assert check({RESULT: result}).mistakes == {"wrong-shape"}

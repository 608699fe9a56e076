"""Lesson 00's problem accepts any unit that counts, and names the slips in one that does not."""

import pytest
from attempts import assert_named, define, edited

import nnhelpers as nn

AT_LEAST = """def at_least_weights(k, n):
    theta = np.full((1, n + 1), 10)
    theta[0, 0] = 5 - 10 * k
    return theta
"""


@pytest.mark.parametrize(
    ("edit", "mistakes"),
    [
        ({}, ""),
        ({"5 - 10 * k": "3 - 10 * k", "return theta": "return theta.tolist()"}, ""),
        ({"return theta": "return theta / 10"}, "gate-too-soft"),
        ({"return theta": "return -theta"}, "gate-reversed"),
        ({"5 - 10 * k": "-10 * k"}, "bar-on-a-count"),
        ({"5 - 10 * k": "-10 * (k - 1)"}, "bar-on-a-count"),
        ({"5 - 10 * k": "-5 - 10 * k"}, "bar-off-by-one"),
        ({"5 - 10 * k": "15 - 10 * k"}, "bar-off-by-one"),
        ({"n + 1": "n"}, "bias-missing"),
    ],
)
def test_at_least_weights(edit, mistakes):
    assert_named(AT_LEAST, edit, mistakes)


@pytest.mark.parametrize("bias", ["-25", "10 * k - 5", "-5 * n", "5 - 10 * min(k, 4)"])
def test_a_unit_that_is_wrong_for_some_count_fails(bias):
    verdict = nn.check(define(edited(AT_LEAST, {"5 - 10 * k": bias})))
    assert verdict.status == "not right yet"
    assert "We tried k = " in str(verdict)

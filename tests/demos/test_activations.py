import numpy as np
import pytest
from scipy.special import expit

import nnhelpers as nn
from nnhelpers.demos.activations import Activations


def with_bias_units(thetas, x):
    hidden = expit(thetas[0] @ np.r_[1, x])
    return hidden, expit(thetas[1] @ np.r_[1, hidden])


def test_every_control_at_both_ends(digits):
    X, _ = digits
    demo, thetas, pictures = Activations(), nn.load_pretrained(), set()
    for digit, example, row in [(0, 0, 0), (0, 499, 499), (9, 499, 4999), (9, 0, 4500)]:
        demo.controls["digit"].value = digit
        demo.controls["example"].value = example
        hidden, outputs = with_bias_units(thetas, X[row])
        assert demo.row == row
        assert demo.hidden == pytest.approx(hidden)
        assert demo.outputs == pytest.approx(outputs)
        assert demo.answer == outputs.argmax()
        pictures.add(bytes(demo.image.value))
    assert len(pictures) == 4


def test_starts_with_many_hidden_units_on_and_one_output():
    demo = Activations()
    assert np.sum(demo.hidden > 0.5) >= 8
    assert np.flatnonzero(demo.outputs > 0.5).tolist() == [3]


def test_draws_the_weights_it_is_given(digits):
    X, y = digits
    thetas = nn.random_weights((400, 7, 10), seed=1)
    demo = Activations(thetas)
    hidden = [with_bias_units(thetas, x)[0] for x in X[y == 3]]
    assert demo.hidden == pytest.approx(hidden[0])
    assert demo.typical == pytest.approx(np.mean(hidden, axis=0))


@pytest.mark.parametrize("sizes", [(400, 10), (400, 5, 5, 10), (400, 5, 3), (20, 5, 10)])
def test_refuses_a_network_it_cannot_draw(sizes):
    with pytest.raises(ValueError, match="one hidden layer"):
        Activations(nn.random_weights(sizes))

import math

import numpy as np
import pytest

from nnhelpers.demos.gates import Gates
from nnhelpers.figures.neurons import boundary, over_plane

CORNERS = [(0, 0), (0, 1), (1, 0), (1, 1)]


def g(z):
    return (1 + math.tanh(z / 2)) / 2


def assert_matches_scalar_arithmetic(demo):
    w = {name: control.value for name, control in demo.controls.items()}
    for (x1, x2), hidden, output in zip(CORNERS, demo.hidden, demo.outputs, strict=True):
        a1 = g(w["a1_bias"] + w["a1_x1"] * x1 + w["a1_x2"] * x2)
        a2 = g(w["a2_bias"] + w["a2_x1"] * x1 + w["a2_x2"] * x2)
        assert hidden == pytest.approx([a1, a2])
        assert output == pytest.approx(g(w["h_bias"] + w["h_a1"] * a1 + w["h_a2"] * a2))


def test_starts_as_xnor_with_two_corners_folded_together():
    demo = Gates()
    assert demo.outputs == pytest.approx([1, 0, 0, 1], abs=1e-3)
    assert demo.hidden.round().tolist() == [[0, 1], [0, 0], [0, 0], [1, 0]]
    assert demo.right == 4


def test_every_slider_at_both_ends():
    demo = Gates()
    assert len(demo.controls) == 9
    for slider in demo.controls.values():
        start = slider.value
        for value in (slider.min, slider.max, start):
            before = demo.image.value
            slider.value = value
            assert_matches_scalar_arithmetic(demo)
            assert demo.image.value != before


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("value", "right"), [(-40, 2), (0, 0), (40, 2)])
def test_all_sliders_together(value, right):
    demo = Gates()
    for slider in demo.controls.values():
        slider.value = value
    assert_matches_scalar_arithmetic(demo)
    assert demo.right == right  # an output of exactly 0.5 is no answer


def test_turning_and_into_or_loses_a_corner():
    demo = Gates()
    demo.controls["a1_bias"].value = -10
    assert demo.hidden[1:].round().tolist() == [[1, 0]] * 3
    assert demo.right == 2


def test_the_drawn_line_is_where_z_is_zero():
    for unit in np.random.default_rng(0).normal(0, 20, (50, 3)):
        ends = boundary(unit)
        assert unit[0] + unit[1:] @ ends == pytest.approx([0, 0], abs=1e-9)
        assert math.dist(*ends.T) > 4


def test_the_shading_has_x1_across():
    picture = over_plane([np.array([[-10.0, 20.0, 0.0]])])
    assert (picture[:, 0] < 0.01).all() and (picture[:, -1] > 0.99).all()

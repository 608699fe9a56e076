import itertools

import pytest
from scipy.special import expit, xlogy

from nnhelpers.demos.loss import Loss

LOSSES = {
    "squared error": lambda z, y: (expit(z) - y) ** 2 / 2,
    "cross-entropy": lambda z, y: -xlogy(y, expit(z)) - xlogy(1 - y, expit(-z)),
}


def test_every_control_at_both_ends():
    demo, pictures = Loss(), set()
    slider = demo.controls["z"]
    for z, y in itertools.product([slider.min, 0, slider.max], [0, 1]):
        slider.value, demo.controls["y"].value = z, y
        assert demo.h == pytest.approx(expit(z))
        for name, loss in LOSSES.items():
            slope = (loss(z + 1e-5, y) - loss(z - 1e-5, y)) / 2e-5
            assert demo.losses[name] == pytest.approx(loss(z, y))
            assert demo.slopes[name] == pytest.approx(slope, rel=1e-5)
        pictures.add(bytes(demo.image.value))
    assert len(pictures) == 6


def test_starts_confidently_wrong_where_only_cross_entropy_has_a_slope():
    demo = Loss()
    assert abs(demo.h - demo.controls["y"].value) > 0.99
    assert abs(demo.slopes["squared error"]) < 0.01
    assert abs(demo.slopes["cross-entropy"]) > 0.99

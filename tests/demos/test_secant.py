import math

import pytest

from nnhelpers.demos.secant import Secant


def move(demo, eps, difference):
    demo.controls["eps"].value, demo.controls["difference"].value = eps, difference
    return demo


def test_every_control_at_both_ends():
    demo, pictures = Secant(), set()
    slider = demo.controls["eps"]
    for difference, slope in ("centred", math.e * math.sinh(1)), ("one-sided", math.e**2 - math.e):
        assert move(demo, 10**slider.max, difference).slope == pytest.approx(slope)
        assert demo.error == pytest.approx(slope - math.e)
        pictures.add(bytes(demo.image.value))
        assert move(demo, 10**slider.min, difference).error > 0.1  # no digit survives rounding
        pictures.add(bytes(demo.image.value))
    assert len(pictures) == 4


@pytest.mark.parametrize("eps", [1e-2, 1e-3])
def test_the_errors_are_those_of_taylors_series(eps):
    demo = Secant()
    assert move(demo, eps, "one-sided").error == pytest.approx(math.e * eps / 2, rel=0.01)
    assert move(demo, eps, "centred").error == pytest.approx(math.e * eps**2 / 6, rel=0.01)


def test_the_error_falls_and_then_rises():
    demo = Secant()
    large, best, tiny = (move(demo, eps, "centred").error for eps in (0.1, 1e-5, 1e-13))
    assert best < 1e-9 < 1e-6 < min(large, tiny)

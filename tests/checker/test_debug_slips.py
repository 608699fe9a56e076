"""Right networks pass, and a seeded sample of their slips is found. slips.py measures them all."""

import random

import pytest
from checker.slips import GROUPS, load, place, slips

import nnhelpers as nn

PATHS = [path for paths in GROUPS.values() for path in paths]


@pytest.mark.parametrize("path", PATHS, ids=lambda path: path.stem)
def test_a_right_network_passes(path):
    verdict = nn.debug(*load(path.read_text("utf-8"))["case"]())
    assert verdict.passed
    assert verdict.lines == ()


@pytest.mark.parametrize("group", [group for group in GROUPS if GROUPS[group]])
def test_no_slip_passes_and_most_are_found(group):
    places = []
    for path in GROUPS[group]:
        numeric = (slip for slip in slips(path, random.Random(0)) if not slip.crashes)
        for _, slip in zip(range(2), numeric, strict=False):
            verdict = nn.debug(*slip.case)
            assert not verdict.passed, slip.line
            places.append(place(slip, verdict))
    assert places.count(0) >= 0.8 * len(places)
    assert places.count(3) <= 0.1 * len(places)

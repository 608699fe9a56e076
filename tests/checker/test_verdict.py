"""A verdict is safe to show, and the same every time."""

import subprocess
import sys
from xml.etree import ElementTree

import pytest
from attempts import RIGHT, define, edited

import nnhelpers as nn
from nnhelpers.exercises import EXERCISES


def test_the_learner_s_text_stays_text():
    verdict = nn.check(define("def sigmoid(z): raise ValueError('<b>`a` & $b$</b>' + ' x' * 9999)"))
    page = ElementTree.fromstring(verdict._repr_html_())
    assert page.find(".//b") is None
    assert "ValueError: <b>`a` & $b$</b>" in page.find("pre").text
    assert len(str(verdict)) < 700


@pytest.mark.parametrize("name", EXERCISES)
def test_help_is_folded_under_the_verdict(name):
    verdict = nn.check(lambda *arguments: None, name)
    folds = ElementTree.fromstring(verdict._repr_html_()).findall("details")
    assert [fold.find("summary").text for fold in folds] == ["Hint 1", "Hint 2", "Solution"]
    assert not any(fold.attrib or "`" in "".join(fold.itertext()) for fold in folds)
    assert folds[2].find("pre").text == EXERCISES[name].solution_source
    assert verdict.hints[0] not in repr(verdict)


def test_a_verdict_is_the_same_in_every_process(tmp_path):
    edits = {"[:, 1:] ** 2": " ** 2", "h - Y": "Y - h", "] * slope": "]", ".copy()": ""}
    source = edited(RIGHT["cost_and_gradient"], edits)
    verdict = nn.check(define(source))
    assert len(verdict.mistakes) >= 3
    ending = "import numpy as np, nnhelpers as nn\nv = nn.check(cost_and_gradient)\n"
    script = tmp_path / "script.py"  # a file, so that its lines can be quoted
    script.write_text(f"{source}{ending}print(repr(v), v._repr_html_())")
    command = [sys.executable, "-X", "utf8", script]
    output = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout
    assert output == f"{verdict!r} {verdict._repr_html_()}\n"
    assert max(map(len, repr(verdict).splitlines())) <= 88

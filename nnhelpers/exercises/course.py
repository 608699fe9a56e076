"""Code written for the classic course."""

from .. import network
from .cases import Size, networks
from .exercise import Report
from .running import Learner
from .values import as_arrays, close
from .verdict import Finding


def judge(function: Learner) -> Report:
    for case in networks(Size()):
        thetas, X, y, lam = (case[name] for name in ("thetas", "X", "y", "lam"))
        got = function(network.unroll(thetas), *network.layer_sizes(thetas), X, y + 1, lam)
        J, gradients = network.cost_and_gradient(thetas, X, y, lam)
        if not close(as_arrays(got, True, ""), as_arrays([J, network.unroll(gradients)], True, "")):
            return [Finding("The cost or the gradient is wrong.")], []
    return [], []

"""Draw the README's figure from a real training run: `python tools/cover.py`."""

from pathlib import Path

import numpy as np

import nnhelpers as nn
from nnhelpers.plots import BLUE, INK, SIGNED, draw_tiles

if __name__ == "__main__":
    X, y = nn.load_digits()
    result = nn.train(X, y)
    fig, (digits, costs, units) = nn.figure("", 1, 3, size=(8, 2.6), width_ratios=(1, 1.25, 1))
    draw_tiles(digits, X[7::200], 5, cmap=INK, vmin=0, vmax=1)
    digits.set_title("5,000 digits")
    costs.plot(result.costs, color=BLUE, linewidth=2)
    costs.set(title="Backpropagation", xlabel="iterations", ylabel="cost $J$", ylim=0)
    weights = result.thetas[0][:, 1:]
    limit = np.quantile(np.abs(weights), 0.998)
    draw_tiles(units, weights, 5, cmap=SIGNED, vmin=-limit, vmax=limit)
    units.set_title("25 trained hidden units")
    fig.savefig(Path(__file__).parent.parent / "docs/cover.png", dpi=160)

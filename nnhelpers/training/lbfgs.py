"""L-BFGS, with a first guess at the curvature that the caller supplies.

SciPy's takes no such guess, works only in float64, and spends as long on each iteration as a
small network does. This one is held to it in the tests.
"""

from collections import deque
from collections.abc import Callable, Iterator

import numpy as np

MEMORY = 6  # moves
TRIALS = 30  # points in one line search
LEVEL = 1e-5  # a slope
NEGLIGIBLE = 2e-9  # a fall in the cost, as a fraction of it (or of 1, if that is more)

Function = Callable[[np.ndarray], tuple[float, np.ndarray]]  # gives the cost and its gradient
Guess = Callable[[np.ndarray], np.ndarray]  # divides a gradient by the supposed curvature
Move = tuple[np.ndarray, np.ndarray, float]  # the changes in x and in the gradient; their product


def descend(f: Function, x: np.ndarray, guess: Guess) -> Iterator[np.ndarray]:
    """Yield lower and lower points, until the ground is level or the cost stops falling."""
    J, gradient = f(x)
    moves: deque[Move] = deque(maxlen=MEMORY)
    while np.abs(gradient).max() > LEVEL:
        direction = -newton_step(gradient, moves, guess)
        if found := line_search(f, x, J, direction, float(gradient @ direction)):
            move, change = found[0] - x, found[2] - gradient
            if (product := float(move @ change)) > 0:  # the cost curves upwards, as a bowl does
                moves.append((move, change, product))
            x, J, gradient = found
            yield x
        elif moves:
            moves.clear()  # they may be what misleads us
        else:
            return


def newton_step(gradient: np.ndarray, moves: deque[Move], guess: Guess) -> np.ndarray:
    """Divide the gradient by a curvature that explains the latest moves: the two-loop recursion."""
    if not moves:
        step = guess(gradient)
        return step / np.sqrt(gradient @ step)  # of length 1, for want of anything better
    rest, shares = gradient.copy(), []
    for move, change, product in reversed(moves):
        shares.append(move @ rest / product)
        rest -= shares[-1] * change
    _, change, product = moves[-1]
    step = guess(rest) * (product / (change @ guess(change)))  # to suit the latest move
    for move, change, product in moves:
        step += (shares.pop() - change @ step / product) * move
    return step


def line_search(
    f: Function, x: np.ndarray, J: float, direction: np.ndarray, slope: float
) -> tuple[np.ndarray, float, np.ndarray] | None:
    """Return a clearly lower point along this line, with its cost and gradient, if there is one.

    It goes further while the ground stays steep, and backs away if the cost falls too little:
    Wolfe's two conditions.
    """
    found, distance, negligible = None, 1.0, NEGLIGIBLE * max(abs(J), 1)
    for _ in range(TRIALS):
        point = x + distance * direction
        cost, gradient = f(point)
        if cost <= J + 1e-4 * distance * slope:
            found = point, cost, gradient
            if distance < 1 or gradient @ direction >= 0.9 * slope:
                break
            distance *= 2
        elif found or -slope * distance < negligible:
            break
        else:
            distance *= min(max(distance, 0.1), 0.5)  # gently at first
    return found if found and J - found[1] > negligible else None

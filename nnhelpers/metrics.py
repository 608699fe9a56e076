"""How good predictions are (lesson 08). `nn.accuracy` and the rest check their arguments first."""

import numpy as np


def accuracy(y: np.ndarray, predicted: np.ndarray) -> float:
    """Return the fraction of predictions that equal the true labels."""
    return float(np.mean(y == predicted))


def confusion_matrix(y: np.ndarray, predicted: np.ndarray, classes: int = 10) -> np.ndarray:
    """Return counts, shape (classes, classes): row = true label, column = prediction."""
    confusion = np.zeros((classes, classes), dtype=int)
    np.add.at(confusion, (y, predicted), 1)  # += would count a repeated pair only once
    return confusion


def precision_recall(confusion: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each class's precision and recall. With nothing to divide by, the score is 0."""
    right = np.diag(confusion)
    predicted, actual = np.sum(confusion, axis=0), np.sum(confusion, axis=1)
    return right / np.where(predicted > 0, predicted, 1), right / np.where(actual > 0, actual, 1)

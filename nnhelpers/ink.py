"""Find the ink of one digit in a grey picture, among shadows, ruled lines, specks and grain."""

import numpy as np
from scipy import ndimage

FAINTEST = 0.05  # the least contrast with the paper that counts as ink
SMALLEST = 12  # pixels; anything less is a speck
NEIGHBOURS = np.ones((3, 3))
BLANK = (
    "No digit was found: the picture looks blank. Write one digit clearly, with some paper "
    "showing all round it."
)
SEVERAL = "There seems to be more than one digit. Keep just one in the picture."


def find_digit(grey: np.ndarray) -> np.ndarray:
    """Return the digit's ink, cropped: 0 for paper and 1 for full ink. `grey` runs from 0 to 1."""
    grey = ndimage.gaussian_filter(grey, 0.7)
    darkness, marks = _either_shade(grey)
    if not marks.any() or _rim(marks).any():
        darkness, marks = _filling_the_frame(grey) or (darkness, marks)
    if not marks.any():
        raise ValueError(BLANK)
    if _side_by_side(marks):
        raise ValueError(SEVERAL)
    ink = darkness / np.quantile(darkness[marks], 0.8) * ndimage.binary_dilation(marks)
    ink[marks] = ink[marks].clip(0.6, 1)  # where the pen ran light, it still drew the digit
    return ink[_box(ink > 0)].clip(0, 1)


def stroke_width(marks: np.ndarray) -> float:
    """Return the width in pixels: a ribbon's area is its width times half its outline."""
    outline = np.hypot(*np.gradient(np.pad(marks, 2).astype(np.float32))).sum()
    return float(2 * marks.sum() / outline)


def _either_shade(grey: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Try dark ink and light ink, and keep the one that stands out from what surrounds it."""
    found = []
    for shade in grey, 1 - grey:
        darkness = _darkness(shade)
        marks = _marks(darkness, _clutter(darkness))
        contrast = -1.0
        if marks.any():
            # The holes in a dark 8 are light marks too, but no lighter than the paper round it.
            around = _rim(shade[_box(marks, margin=0.3)])
            contrast = np.quantile(around, 0.3) - np.median(shade[marks])
        found.append((contrast * np.sqrt(_size(marks)), darkness, marks & (contrast > 0)))
    return max(found, key=lambda candidate: candidate[0])[1:]


def _darkness(shade: np.ndarray) -> np.ndarray:
    """Return how much darker each pixel is than the paper there, as a fraction of the paper.

    A "closing" paints out every dark thing narrower than its window, which leaves paper and
    shadows. The narrowest window that takes nearly all the sharp edges with it is the best.
    """
    tries = []
    for parts in 24, 8, 3:
        half = max(shade.shape) // (2 * parts) + 1
        paper = ndimage.grey_closing(np.pad(shade, half, "edge"), 2 * half + 1)
        paper = paper[half:-half, half:-half]
        darkness = (paper - shade) / np.maximum(paper, paper.max() / 2 + 1e-6)
        edges = sum(np.square(np.diff(darkness, axis=axis) ** 2).sum() for axis in (0, 1))
        tries.append((edges, darkness))
    darkness = next(darkness for edges, darkness in tries if edges >= 0.9 * tries[-1][0])
    return darkness - np.median(darkness[::3, ::3])


def _clutter(darkness: np.ndarray) -> float:
    """Return the darkness of grain and ruled lines: unlike a digit, they reach opposite edges."""
    levels = []
    for peaks in darkness.max(axis=0), darkness.max(axis=1):
        end = max(2, len(peaks) // 25)
        levels.append(min(np.median(peaks[:end]), np.median(peaks[-end:])))
    return float(max(levels))


def _marks(darkness: np.ndarray, clutter: float) -> np.ndarray:
    """Return True on the largest mark and on the loose strokes that belong with it."""
    nothing = np.zeros(darkness.shape, bool)
    floor = max(1.25 * clutter, FAINTEST / 2)
    labels, boxes, weights = _pieces(darkness, max(floor, 0.25 * darkness.max()))
    if not boxes:
        return nothing
    full = np.quantile(darkness[labels == 1 + weights.argmax()], 0.9)
    if full < max(1.2 * floor, FAINTEST):
        return nothing
    labels, boxes, weights = _pieces(darkness, max(floor, 0.4 * full))
    marks = labels == 1 + weights.argmax()
    loose = [i for i in np.argsort(-weights)[1:20] if weights[i] > weights.max() / 200]
    for _ in range(3):  # a stroke may be near only to another loose stroke
        near = set(np.unique(labels[_box(marks, margin=0.3)]))
        marks |= np.isin(labels, [i + 1 for i in loose if i + 1 in near])
    rivals = [i + 1 for i in loose if weights[i] > weights.max() / 4]
    if _side_by_side(marks | np.isin(labels, rivals)):
        marks |= np.isin(labels, rivals)
    return marks if _is_writing(darkness, marks) else nothing


def _pieces(darkness: np.ndarray, level: float) -> tuple[np.ndarray, list, np.ndarray]:
    """Number the connected patches darker than `level`, and weigh each as a possible digit."""
    inked = darkness > level
    labels, count = ndimage.label(inked, NEIGHBOURS)
    boxes = ndimage.find_objects(labels)
    lengths = [max(side.stop - side.start for side in box) for box in boxes]
    weights = np.bincount(labels[inked], darkness[inked], 1 + count) * [0.0, *lengths]
    weights[np.unique(_rim(labels))] /= 50  # probably the edge of the page, or of a shadow
    return labels, boxes, weights[1:]


def _is_writing(darkness: np.ndarray, marks: np.ndarray) -> bool:
    """Say whether the marks are strokes with edges, and not a speck, a blot or a soft shadow."""
    box, size = _box(marks, margin=0.1), _size(marks)
    if size < SMALLEST or stroke_width(marks[box]) > 0.32 * size:
        return False
    step = max(1, size // 40)
    rise = ndimage.morphological_gradient(darkness[box], 2 * step + 1).max()
    return bool(rise > 0.4 * np.quantile(darkness[marks], 0.9))


def _filling_the_frame(grey: np.ndarray) -> tuple[np.ndarray, np.ndarray] | None:
    """Find a digit cropped so tightly that it would pass for ruled lines or the page's edge."""
    difference = grey - np.median(_rim(grey))
    darkness = np.pad(difference * np.sign(difference.mean()), 2)
    marks = _marks(darkness, clutter=FAINTEST)
    if _size(marks) < 0.9 * max(grey.shape) or stroke_width(marks) < _size(marks) / 30:
        return None
    off_centre = np.abs(np.divide(ndimage.center_of_mass(marks), marks.shape) - 0.5).max()
    return (darkness, marks) if off_centre < 0.2 and np.median(darkness[marks]) > 0.4 else None


def _side_by_side(marks: np.ndarray) -> bool:
    """Say whether two tall marks stand apart, and together are wider than they are high."""
    marks = marks[_box(marks)]
    height, width = marks.shape
    columns = ndimage.find_objects(ndimage.label(marks.any(axis=0))[0])
    tall = sum(marks[:, part].any(axis=1).sum() > 0.6 * height for (part,) in columns)
    return tall > 1 and width > 1.15 * height


def _box(marks: np.ndarray, margin: float = 0) -> tuple[slice, ...]:
    """Return the slices that hold the marks, widened by a fraction of their size."""
    spans = [np.flatnonzero(marks.any(axis=axis)) for axis in (1, 0)]
    extra = int(margin * max(span[-1] - span[0] for span in spans))
    return tuple(slice(max(span[0] - extra, 0), span[-1] + 1 + extra) for span in spans)


def _size(marks: np.ndarray) -> int:
    return max(marks[_box(marks)].shape) if marks.any() else 0


def _rim(picture: np.ndarray) -> np.ndarray:
    return np.concatenate([picture[0], picture[-1], picture[:, 0], picture[:, -1]])

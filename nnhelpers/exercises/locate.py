"""Say where a result is wrong, and by how much, when no known mistake explains it."""

import numpy as np

from .cases import Case
from .exercise import Part
from .values import Arrays, close, finite, shapes, wrong_shape
from .verdict import Finding

NOT_FINITE = "comes out as NaN or infinity"
Miss = tuple[Case, Arrays, Arrays]  # a case, what the function gave, and what it should have


def blocks(part: Part, arrays: Arrays) -> dict[str, np.ndarray]:
    """Cut a result into pieces that have names."""
    if not part.thetas:
        return {f"item {i}" if len(arrays) > 1 else "": a for i, a in enumerate(arrays)}
    pieces = {}
    for layer, array in enumerate(arrays, start=1):
        pieces[f"theta{layer}'s bias column"] = array[:, 0]
        pieces[f"theta{layer}'s weights"] = array[:, 1:]
    return pieces


def wrong_blocks(part: Part, got: Arrays, want: Arrays) -> dict[str, tuple[np.ndarray, ...]]:
    pairs = zip(blocks(part, got).items(), blocks(part, want).values(), strict=True)
    return {name: (a.ravel(), b.ravel()) for (name, a), b in pairs if not close([a], [b])}


def factor(part: Part, misses: list[Miss]) -> str | None:
    """Return, in words, the factor by which all that is wrong is off in every case."""
    ratios = []
    for _, got, want in misses:
        a, b = map(np.concatenate, zip(*wrong_blocks(part, got, want).values(), strict=True))
        ratios.append(a @ b / (b @ b))
        if not close([a], [ratios[-1] * b]):
            return None
    if len(misses) == 1 and a.size == 1:  # any one number is some multiple of another
        return None
    named = {f"{ratios[0]:.4g}": np.full(len(misses), ratios[0])}
    for name in "m", "lam", "eps":
        values = np.array([case.get(name, np.nan) for case, _, _ in misses], dtype=float)
        for text, times in ("", 1), ("-", -1), ("2 ", 2):
            named |= {f"{text}{name}": times * values, f"{times}/{name}": times / values}
        named |= {f"{name}^2": values**2, f"1/{name}^2": values**-2}
    return next((text for text, due in named.items() if close([np.array(ratios)], [due])), None)


def only_on(case: Case) -> str:
    return f" This shows up with {case['about']}." if "about" in case else ""


def misshapen(part: Part, got: Arrays, want: Arrays) -> Finding:
    if part.thetas and shapes(got) == shapes([array[:, 1:] for array in want]):
        finding = wrong_shape(part.name, got, want, "The biases' column, column 0, is left out.")
        return Finding(finding.text, "bias-missing")
    advice = ""
    if shapes(got) == shapes([array.T for array in want]):
        advice = "Rows and columns have changed places."
    elif len(want) > 1 and shapes(got) == shapes(want[::-1]):
        advice = "The order is reversed: the first layer comes first."
    elif shapes(got) == shapes(want[1:]) and part.step == "activations":
        advice = "The list starts with X itself."
    elif shapes(want) == [()]:
        advice = "Sum over every axis, and return `float(...)` of the total."
    elif shapes(got) == [()]:
        advice = "Look for a `sum`, `max` or `argmax` with no `axis`: it takes in the whole array."
    elif shapes([array.squeeze() for array in got]) == shapes(want):
        advice = "`np.ravel` removes the extra axis."
    return wrong_shape(part.name, got, want, advice)


def locate(part: Part, misses: list[Miss]) -> Finding:
    """Describe the first miss, and what all the misses have in common."""
    case, got, want = misses[0]
    subject = part.name[0].upper() + part.name[1:]
    if shapes(got) != shapes(want):
        finding = misshapen(part, got, want)
        return Finding(finding.text + only_on(case), finding.mistake)
    if not finite(got):
        causes = "the log of 0 or of a negative number, a division by 0, or an overflow"
        return Finding(f"{subject} {NOT_FINITE}.{only_on(case)} Look for {causes}.")

    wrong, everything = list(wrong_blocks(part, got, want)), list(blocks(part, want))
    times = factor(part, [miss for miss in misses if shapes(miss[1]) == shapes(miss[2])])
    how = {None: "is wrong", "0": "is zero"}.get(times, f"is off by a factor of {times}")
    where = f" in {', '.join(wrong)}; the rest is right" if wrong != everything else ""
    text = f"{subject} {how}{where or ' in every layer' * part.thetas}.{only_on(case)}"
    if times == "0" and part.lam == "added" and not where:
        text += " Changing lam changes nothing."
    elif part.thetas and close(got, case.get("thetas", [])):
        text += " What you return is the thetas that you were given, as they came."
    elif times is None and close(got, want, 1e-3):
        text += " It is very close, so look for rounding, or for a small constant."
    elif times is None and shapes(want) == [()]:
        text += f" In one test it is {got[0]:.4g}, where it should be {want[0]:.4g}."
    elif times is None and len(want) == 1:
        at = np.unravel_index(np.argmax(~np.isclose(got[0], want[0])), want[0].shape)
        text += (
            f" In one test, entry {[int(i) for i in at]} is {got[0][at] + 0:.4g}, where it "
            f"should be {want[0][at] + 0:.4g}."
        )
    if part.step == "gradient" and close(got[-1:], want[-1:]):
        text += " So the output error is right: look at what happens on the way back from it."
    return Finding(text)

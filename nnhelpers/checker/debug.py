"""`nn.debug`: check any network's gradient against its own cost, and say where it goes wrong."""

import copy
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from ..gradcheck import TOLERANCE, Block, Slopes, compare, relative_error
from .blame import Blame
from .clues import ERRORS, WRONG_NUMBERS, Suspect, scores
from .crashes import crash_suspects
from .evidence import Evidence, Step, TooSlow, sample
from .program import Program, rebuilt
from .repairs import repair
from .running import Failed, NotAttempted, quietly
from .tracing import Line, Place, Site, Tracer
from .verdict import Finding, Verdict

Report = tuple[list[Finding], list[str], list[Line]]  # findings, notes and suspect lines
NUDGES = 6  # for each array of parameters. Each moves a sixth of its entries, so none is missed
SLOWEST_CALL = 2  # seconds
LEAD = 45  # points. A line further behind is a hundred times less likely, and is not changed
MENDED = "With `{0.new}` in place of `{0.old}` on line {1}, the gradient fits the cost. "
CLUE = "Derive that for yourself: it may fit by chance, or the cost may be what is wrong."
SHARED = "Two names share one array, which is changed in place while one of them still needs it."
LOOP = "Line {} runs more than once. If it is in a loop, check the loop's range too."
FEWER = "Pass fewer examples: ten or twenty show a mistake as well as thousands do."
PASS = (
    "The gradient fits the cost, in every parameter. That does not show that the cost is the one "
    "you meant, nor test a term that these arguments switch off, such as a penalty of 0."
)
SHAKEN = (
    "Some parameters were exactly 0 or 1, where mistakes can hide and a cost can be too flat to "
    "measure, so they were moved a little for the check."
)
ROUGH = "The cost has rounding errors as large as float32's, so a small mistake could hide."
RANDOM = (
    "Two calls with the same arguments gave different costs, so there is no slope to measure. If "
    "the cost is random, switch dropout or sampling off, or seed it inside the function. If not, "
    "something is kept from call to call, such as a hidden state, or weights that it updates."
)
REMEMBERS = (
    "Two calls with the same arguments gave the same cost but different gradients. Something "
    "random is in the backward pass, or something is kept from call to call, such as a total "
    "that is never set back to zero."
)
STEEP = (
    "The cost turns too sharply here to measure its slope in {}, even with the smallest nudge. "
    "Try small random parameters, and inputs of about size 1."
)
FLAT = (
    "The cost is too flat here to measure its slope in {}. Try small random parameters and inputs "
    "of about size 1, and see that the function takes its weights from its first argument."
)


def debug(function: Any, parameters: Any, *arguments: Any) -> Verdict:
    """Check a gradient against the slopes of its own cost, and point to the line that is wrong.

    Parameters
    ----------
    function : function (parameters, *arguments) -> (cost, gradient), or a pair of functions,
        (cost, gradient). It may call any helpers.
    parameters : an array, or a list, tuple or dict of arrays. The gradient is shaped alike, and
        its keys may be `W1` or `dW1`.
    arguments : whatever else the function takes. A few examples are enough.

    Returns a verdict, which is true on a pass. Its `.lines` has up to three suspect lines.
    """
    program = Program(function, parameters, arguments)
    name = getattr(program.functions[-1], "__name__", "your function")
    try:
        findings, notes, lines = examine(program)
    except NotAttempted:
        return Verdict(name, attempted=False)
    return Verdict(name, tuple(findings), tuple(notes), tuple(line.text for line in lines))


def suspect_lines(function: Any, parameters: Any, *arguments: Any) -> list[Line]:
    """Return just the lines that `debug` suspects, the likeliest first, or none."""
    with suppress(NotAttempted):
        return examine(Program(function, parameters, arguments))[2]
    return []


def entry_lines(function: Callable, arguments: tuple, others: tuple) -> list[Line]:
    """Return the lines on which an array first depends on how two sets of arguments differ."""

    def arrays(arguments: tuple) -> dict[tuple[Site, int], np.ndarray]:
        seen = {}

        def watch(site: Site, visit: int, place: Place) -> None:
            if np.size(place.value) > 1:
                seen[site, visit] = np.array(place.value)

        with suppress(Exception):
            Tracer().run(lambda: function(*copy.deepcopy(arguments)), watch)
        return seen

    one, other = arrays(arguments), arrays(others)
    moved = [key[0] for key in one if not np.array_equal(one[key], other.get(key, []))]
    inherit = {site.statement for site in moved if site.role == "reads"}
    sources = [s.line for s in moved if s.role == "writes" and s.statement not in inherit]
    return list(dict.fromkeys(sources))


def examine(program: Program) -> Report:
    with quietly():
        try:
            return judge(program)
        except Failed as failure:
            finding = failure.finding
            lines, mended = ranked(program, crash_suspects(program), ERRORS)
            del lines[3:]
            if not finding.quote:
                return [replace(finding, quote=quoted(lines)), *mended], [], lines
            if lines and not finding.mistake:
                finding = replace(
                    finding, text="Your function stopped with an error.", kind="error"
                )
            earlier = [line for line in lines if f"line {line.number}, " not in finding.quote]
            return [finding, *mended, *next_lines(earlier, bool(mended))], [], lines
        finally:  # an object that keeps the parameters it is given gets its own back
            with suppress(Failed):
                program.cost_and_gradient(program.point)


def judge(program: Program) -> Report:
    """Decide whether the gradient is right, without the tracer. If it is not, explain."""
    started = time.monotonic()
    J, gradient = program.cost_and_gradient(program.point)
    halfway = time.monotonic()
    J_again, gradient_again = program.cost_and_gradient(program.point)
    if not np.isfinite(J):
        raise Failed(Finding(f"The cost is {J}, so it has no slope to measure.", kind="nan"))
    if abs(J - J_again) > 1e-12 * abs(J):
        raise Failed(Finding(RANDOM, "random-cost", kind="unchecked"))
    if relative_error(gradient, gradient_again) > 1e-9:
        raise Failed(Finding(REMEMBERS))
    if min(halfway - started, time.monotonic() - halfway) > SLOWEST_CALL:
        raise Failed(Finding(f"Your function is too slow to check. {FEWER}", kind="unchecked"))

    point = shaken(program, J)
    slopes, gradient, blocks = compared(program, point)
    wrong = [name for name, block in blocks.items() if not block.fits(gradient)]
    flat = [name for name, block in blocks.items() if block.flat]
    if len(flat) == len(blocks):
        raise Failed(Finding(FLAT.format("any parameter"), "flat-cost", kind="unchecked"))
    if wrong and all(blocks[name].bent for name in wrong):
        raise Failed(Finding(STEEP.format(listed(wrong)), "steep-cost", kind="unchecked"))
    if wrong:
        return located(program, slopes, gradient, Finding(summary(blocks, wrong, gradient)))
    notes = [SHAKEN] * (point is not program.point) + [ROUGH] * bool(slopes.rough)
    if flat:  # either these values hide a slope, or there never is one, as before a batch norm
        elsewhere = compared(program, np.random.default_rng(0).normal(0, 0.3, len(point)))[2]
        if hidden := [name for name in flat if not elsewhere[name].flat]:
            raise Failed(Finding(FLAT.format(listed(hidden)), "flat-cost", kind="unchecked"))
        notes.append(f"The cost is too flat in {listed(flat)} for that to be a real test.")
    return [], [PASS, *notes], []


def compared(program: Program, point: np.ndarray) -> tuple[Slopes, np.ndarray, dict[str, Block]]:
    parts = [entries.ravel() for entries in program.parts.values()]
    tolerance = 100 * TOLERANCE if program.single else TOLERANCE
    halves = program.cost, lambda vector: program.cost_and_gradient(vector)[1]
    slopes, gradient, blocks = compare(*halves, point, parts, NUDGES, tolerance=tolerance)
    return slopes, gradient, dict(zip(program.parts, blocks, strict=True))


def located(program: Program, slopes: Slopes, gradient: np.ndarray, first: Finding) -> Report:
    """Add to a finding the lines that may be to blame. The tracer only explains, so it may fail."""
    try:
        blame = Blame(Evidence(program, slopes))
    except TooSlow:
        return [first], [f"Your code is too slow to trace line by line. {FEWER}"], []
    except Exception:
        return [first], ["Your code could not be traced line by line."], []
    lines, mended = ranked(program, blame.suspects(), WRONG_NUMBERS)
    if lines:
        step = blame.culprit(lines[0])
        right = [s for s in blame.right(step) if s.site.line != lines[0]]
        lines = [line for line in lines if all(line != s.site.line for s in right)][:3]
        later = next_lines(lines[1:], bool(mended))
        if mended and mended[0].mistake:  # which says it all
            return [first, replace(mended[0], quote=quoted(lines[:1]))], [], lines[:1]
        found = explanation(blame, step, right)
        repeated = {site.line for site, visits in blame.evidence.sites.items() if len(visits) > 1}
        loops = [line for line in lines if line in repeated and not (mended or found.mistake)]
        return [first, found, *mended, *later], [LOOP.format(*line) for line in loops[:1]], lines
    notes = ["No line stands out." if blame.evidence.sites else "Its source cannot be read."]
    if len(program.parts) == 1:  # one unrolled vector has no blocks, so make some
        pieces = np.array_split(np.arange(len(gradient)), min(len(gradient), 50))
        bad = [p for p in pieces if not slopes.measure(gradient, p, 1).fits(gradient)] or pieces
        notes.insert(0, f"The wrong entries lie from {bad[0][0]} to {bad[-1][-1]}.")
    return [first], notes, []


def ranked(given: Program, suspects: list[Suspect], clues: dict) -> tuple[list[Line], list]:
    """Return the likeliest lines and, if a small change mends the first, a finding to say so."""
    program = varied(given)
    sites = {suspect.site.line: suspect.site for suspect in suspects}
    points = scores(suspects, clues).most_common(6)
    lines, rng = [line for line, _ in points], np.random.default_rng(0)
    point = program.point + rng.normal(0, 0.01, len(program.point))
    nudge = rng.normal(0, 1e-6, len(point))
    rises: dict[float, float] = {}  # along the nudge, for each cost that has been met

    def fits() -> bool:
        with suppress(Failed):
            J, gradient = program.cost_and_gradient(point)
            if not rises or (J not in rises and clues is ERRORS):  # a cost that ran is trusted
                rises[J] = (program.cost(point + nudge) - program.cost(point - nudge)) / 2
            if J in rises and abs(gradient @ nudge - rises[J]) < 1e-5 * abs(rises[J]):
                return all(fits_throughout(each, J) for each in (program, given))
        return False

    likely = [line for line, score in points if clues is ERRORS or score > points[0][1] - LEAD]
    renames = [s.site.line for s in suspects if {"bare", "writes"} <= s.traits]  # as `d = h` does
    for line in dict.fromkeys(likely + renames):
        with suppress(Exception):  # not every function can be changed as it runs
            if change := repair(program, sites[line], fits, search=line in likely):
                text = MENDED.format(change, line.number)
                shared = change.copies and clues is not ERRORS
                mended = Finding(text + SHARED, "shared-array") if shared else Finding(text + CLUE)
                return [*dict.fromkeys([line, *lines])], [mended]
    return lines, []


def fits_throughout(program: Program, J: float) -> bool:
    _, gradient, blocks = compared(program, shaken(program, J))
    return all(block.fits(gradient) for block in blocks.values())


def varied(program: Program) -> Program:
    """Return it with other settings, so that a lam of 0.1 cannot pass for 1/m, nor 0.5 for 1/2."""
    arguments = rebuilt(program.arguments, lambda a: 0.83 * a if isinstance(a, float) else a)
    return Program(program.functions, program.parameters, arguments)


def shaken(program: Program, J: float) -> np.ndarray:
    """Return the parameters with each 0 and 1 moved, but not so far as to change the cost much."""
    special = np.isin(program.point, (0, 1))
    shake = special * np.random.default_rng(0).uniform(-1, 1, len(special))
    for size in (0.1, 1e-3, 1e-5) if special.any() else ():
        if abs(program.cost(program.point + size * shake) - J) < abs(J) + 0.1:
            return program.point + size * shake
    return program.point


# ---- Putting it into words


def summary(blocks: dict[str, Block], wrong: list[str], gradient: np.ndarray) -> str:
    """Say which arrays of the gradient are wrong, and how."""
    faults: dict[str, list[str]] = {}
    for name in sorted(wrong, key=lambda name: len(blocks[name].measured) == 1):
        claimed, measured = blocks[name].claimed(gradient), np.array(blocks[name].measured)
        factor = claimed @ measured / (measured @ measured)
        times = f"is {factor:.5g} times the cost's slope"
        if not np.isfinite(claimed).all():
            fault = "has NaN or infinity"
        elif not claimed.any():
            fault = "is zero"
        elif blocks[name].fits(gradient / factor) and (len(claimed) > 1 or times in faults):
            fault = times
        elif relative_error(claimed, measured) < 1e-4:
            fault = "is off by less than 0.1%, as when only the cost has a guard such as `+ 1e-6`,"
        else:
            fault = "does not fit the cost"
        faults.setdefault(fault, []).append(name)
    text = ", and ".join(f"{fault} in {listed(names)}" for fault, names in faults.items())
    right = [name for name in blocks if name not in wrong]
    return f"The gradient {text}." + f" It is right in {listed(right)}." * bool(right)


def explanation(blame: Blame, step: Step, right: list[Step]) -> Finding:
    """Say how far the backward pass is right, and what is wrong with the first suspect."""
    mistake, unused = blame.mistakes.get(step.site), blame.unused.get(step)
    said, name, it = [], None, str(step)
    if right:
        passes = blame.evidence.sites[right[-1].site]
        always = set(sample(passes)) <= set(blame.slopes)
        when = "" if always else f" on pass {passes.index(right[-1]) + 1} of {len(passes)}"
        said.append(f"{right[-1]} is right{when}: it is {slope(right[-1], usual=True)}.")
    if step.slope_in:
        usual = step in blame.slopes and not isinstance(mistake, int | float)
        said.append(f"{it} is {slope(step, usual)}.")
        it = "it"
    if isinstance(mistake, Step):
        name = "missing-slope"
        scaling = np.ndim(mistake.local) > 1 and np.std(mistake.local, axis=0).max() < 1e-3
        said.append(
            f"The step back through the {'scaling' if scaling else 'activation'} is missing: {it} "
            f"must be multiplied by the slope of the function on line {mistake.site.line.number}."
        )
    elif mistake == "total":
        name = "total-overwritten"
        said.append(f"{it} keeps only the loop's last pass, where it should add them all up.")
    elif mistake == -1:
        name = "wrong-sign"
        said.append(f"{it} has the wrong sign.")
    elif mistake:
        name = "wrong-factor"
        cure = (
            f"divided by {mistake:.4g}" if abs(mistake) > 1 else f"multiplied by {1 / mistake:.4g}"
        )
        said.append(f"{it} must be {cure}, here or later.")
    elif unused and unused.site.role == "writes" and not unused.copy:
        said.append(f"{unused} never reaches the gradient.")
    elif not np.isfinite(step.value).all():
        said.append(f"{it} holds NaN or infinity.")
    elif step in blame.slopes:
        said.append("A term or a step may be missing, there or just after.")
    elif step in blame.doubted:
        said.append(f"{it} could not be confirmed, and it feeds what is wrong.")
    else:
        said.append(
            f"Nothing is proved against line {step.site.line.number}, but it is the likeliest."
        )
    text = " ".join(sentence[0].upper() + sentence[1:] for sentence in said)
    return Finding(text, name, quoted([step.site.line]))


def next_lines(lines: list[Line], mended: bool) -> list[Finding]:
    text = "Look also at:" if mended else "If that line is right, look next at:"
    return [Finding(text, quote=quoted(lines))] if lines else []


def slope(step: Step, usual: bool) -> str:
    text, factor = f"the slope of your cost in {step.slope_in}", f"{step.factor:.4g}"
    if step.factor == 1:
        return text
    return f"{text}, but for a factor of {factor}" if usual else f"{factor} times {text}"


def quoted(lines: list[Line]) -> str:
    return "\n".join(f"line {number}, in {function}: {text}" for number, text, function in lines)


def listed(names: list[str]) -> str:
    shown = [f"`{name}`" for name in names[:6]] + [f"{len(names) - 6} more"] * (len(names) > 6)
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))

"""Find out which values of a backward pass are right, with no right answer to compare it with.

A function that returns a cost and a gradient carries its own answer key:

1. Run it once, and keep every value that it makes.
2. Nudge each value, and run it again. One that moves the cost belongs to the forward pass.
   The others belong to the backward pass, and what else moves shows what they feed.
3. Group the gradient's entries into regions by what feeds them, and check each region.
4. Measure the slope of the cost in each forward value, and look for it among the backward values.
5. Recognise the other things that a backward pass needs: activations' slopes, and forward values.
"""

import itertools
import operator
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from ..gradcheck import Slopes
from .program import Program
from .tracing import Place, Site, Tracer, leaves

MOST_VALUES, MOST_NUMBERS, MOST_SECONDS = 10_000, 40_000_000, 30


class TooSlow(BaseException):
    """The function does too much to be traced. This is no error of its own, for it to catch."""


@dataclass(eq=False)
class Step:
    """The value at one site on one visit, and what it has been found to be."""

    site: Site
    visit: int
    name: str
    value: np.ndarray
    time: int
    before: "Step | None"  # the step at which this same array was last seen
    whole: np.ndarray | None  # all of the array, if the statement changed one and did not make one
    local: Any = None  # for a forward value, the slope of the activation that made it
    slope_in: str = ""  # for a backward value, the forward one in which it is the cost's slope,
    factor: float = 1  # times this
    share: bool = False  # it is the slope through just one use of that value
    activation: bool = False  # it is an activation's slope
    copy: bool = False  # its numbers all come from the forward pass
    far: bool = False  # it is in another cell or file than the function, so its number may mislead

    @property
    def handed_on(self) -> bool:
        """Whether it is an earlier step's array under a new name."""
        return self.before is not None and self.whole is None

    @property
    def received(self) -> bool:
        """Whether it is just what a helper returned."""
        return bool(self.handed_on and self.before and self.before.site.role == "returns")

    @property
    def gathered(self) -> bool:
        """Whether it is only listed in a `return` line, as in `return cost, grads`."""
        return self.handed_on and self.site.role == "returns" and "," in self.site.line.text

    def __str__(self) -> str:
        name, line = self.name.removesuffix(".T"), self.site.line
        number = f"{line.number} of `{line.function}`" if self.far else line.number
        return {
            "writes": f"`{name}` on line {number}",
            "reads": f"`{name}` as line {number} uses it",
            "passes": f"what line {number} passes as `{name}`",
            "returns": f"what line {number} returns",
        }[self.site.role]


@dataclass
class Effect:
    """What moves when a site's values are nudged."""

    cost: bool
    entries: np.ndarray  # of the gradient
    steps: set[Step]
    regions: set[int] = field(default_factory=set)


class Evidence:
    """Steps 1 to 5, for a program at `slopes.point`."""

    def __init__(self, program: Program, slopes: Slopes) -> None:
        self.program, self.slopes = program, slopes
        self.tracer, self.rng, self.started = Tracer(), np.random.default_rng(0), time.monotonic()
        arrays = [leaf for _, leaf in leaves(program.arguments) if isinstance(leaf, np.ndarray)]
        data = [array for array in arrays if array.dtype.kind in "biuf"]
        # The number of examples is among the lengths that all the data share.
        self.counts = sorted(set.intersection(*[set(a.shape) for a in data] or [set()]) - {0, 1})
        self.sites: dict[Site, list[Step]] = defaultdict(list)
        self.reads: dict[Site, list[Step]] = defaultdict(list)
        self.record()
        self.steps = {(s.site, s.visit): s for steps in self.sites.values() for s in steps}
        for step in self.steps.values():
            step.far = step.site.statement.source != [*self.sites][-1].statement.source
        self.effects = {site: self.nudge(site) for site in self.sites}
        self.divide_gradient()
        self.forward = [self.sites[site] for site, effect in self.effects.items() if effect.cost]
        self.backward = [  # those that feed only right regions are of no more interest
            self.sites[site]
            for site, effect in self.effects.items()
            if not effect.cost and (effect.regions & self.wrong or not effect.regions)
        ]
        self.recognise_slopes()
        self.recognise_the_rest(data)

    def evaluate(self) -> tuple[float, np.ndarray]:
        return self.program.cost_and_gradient(self.slopes.point)

    def run(self, watch: Callable, only: Site | None = None) -> tuple[float, np.ndarray]:
        """Run the function while watching one site, or all. A nudge may make it fail."""
        if time.monotonic() - self.started > MOST_SECONDS:
            raise TooSlow
        wanted = {site[:2] for site in ([only] if only else self.sites)}
        try:
            return self.tracer.run(self.evaluate, watch, wanted)
        except Exception:
            return np.nan, self.gradient * np.nan

    def record(self) -> None:
        seen: dict[int, Step] = {}  # by the id of its array, which `kept` stops from being reused
        kept, times, numbers = [], itertools.count(), 0

        def watch(site: Site, visit: int, place: Place) -> None:
            nonlocal numbers
            value, before = np.asarray(place.value), seen.get(id(place.value))
            if value.dtype.kind not in "biuf" or not value.size or isinstance(place.value, int):
                return
            if site.role == "reads":
                self.reads[site].append(Step(site, visit, place.name, value, 0, before, None))
            elif (
                not before
                or site.role == "returns"
                or (site.role == "writes" and site.name.startswith(place.name))
            ):
                whole = None if place.changed is None else np.array(place.changed, float)
                before = before or seen.get(id(place.changed))
                step = Step(
                    site, visit, place.name, value.astype(float), next(times), before, whole
                )
                self.sites[site].append(step)
                seen[id(place.value)] = step
                kept.append(place.value)
                numbers += value.size + (0 if whole is None else whole.size)
                if step.time > MOST_VALUES or numbers > MOST_NUMBERS:
                    raise TooSlow

        self.J, self.gradient = self.tracer.run(self.evaluate, watch)
        if (time.monotonic() - self.started) * len(self.sites) > MOST_SECONDS:
            raise TooSlow

    def nudge(self, site: Site) -> Effect:
        size = 1e-2 if self.slopes.rough else 1e-5
        changes: dict[Step, np.ndarray] = {}

        def watch(here: Site, visit: int, place: Place) -> None:
            if (changes or here == site) and (step := self.steps.get((here, visit))):
                value = np.asarray(place.value)
                if here == site:
                    if value.dtype.kind == "f":
                        value = np.where(np.isfinite(value), value, 0)
                        scale = size * (np.abs(value).max() or 1)
                        shares = self.rng.permutation(np.geomspace(0.01, 1, value.size + 1)[1:])
                        value = value + scale * shares.reshape(value.shape)
                    elif np.isin(value, (0, 1)).all():  # a mask
                        value = value == 0
                    place.set(value, rebind=step.handed_on and site.role == "writes")
                if value.shape == step.value.shape and differ(value, step.value).any():
                    changes[step] = value - step.value

        J, gradient = self.run(watch)
        effect = Effect(bool(differ(J, self.J)), differ(gradient, self.gradient), set(changes))
        # If a value just after follows entry by entry, the ratio is an activation's slope. If it
        # mixes entries, the nudges' very different sizes make some ratio large.
        at = {step.time: step for step in changes if effect.cost}
        for z, gap in itertools.product(self.sites[site], (1, 2, 3)):
            if z in changes and (a := at.get(z.time + gap)) and alike([z, a]) and a.site != site:
                ratio = changes[a] / changes[z]
                if np.abs(ratio).max() < 2 and ratio.std() > 1e-3:
                    a.local = ratio
        return effect

    def divide_gradient(self) -> None:
        backward = [effect for effect in self.effects.values() if not effect.cost]
        labels, parts = np.zeros(len(self.gradient)), self.program.parts.values()
        for effect in backward:
            labels += effect.entries * self.rng.random()
        if all(part.squeeze().ndim == 2 for part in parts):  # any biases are then in first columns
            labels[np.concatenate([part[:, 0].ravel() for part in parts])] += self.rng.random()
        groups, sizes = np.unique(labels, return_inverse=True, return_counts=True)[1:]
        regions = [np.flatnonzero(groups == group) for group in np.argsort(-sizes)[:40]]
        self.blocks = [self.slopes.measure(self.gradient, entries, 2) for entries in regions]
        self.wrong = {i for i, block in enumerate(self.blocks) if not block.fits(self.gradient)}
        # Zero slopes prove nothing: a dead unit's are zero whatever the code does.
        self.sound = {i for i, block in enumerate(self.blocks) if not block.flat} - self.wrong
        for effect in backward:
            effect.regions = {i for i, part in enumerate(regions) if effect.entries[part].any()}

    def probes(self) -> Iterator[tuple[str, np.ndarray, Callable, bool]]:
        """Yield each forward value's name, the value, how to nudge it, and if for one use only."""
        for name, entries in self.program.parts.items():
            yield f"`{name}`", self.slopes.point[entries], partial(self.along, entries), False
        steps = [step for steps in self.forward for step in sample(steps)]
        for step in sorted(steps, key=lambda step: step.site.role != "writes"):  # best names first
            yield str(step), step.value, partial(self.measure, [step]), False
        # A value that is used twice has a slope for each use, such as a weight's for the penalty.
        done = {visits[0].site.statement for visits in self.backward if visits[0].value.ndim}
        for site, visits in self.reads.items():
            if site.statement not in done or not site.statement.writes:
                for uses in [[step] for step in sample(visits)] + [visits] * alike(visits):
                    yield str(uses[0]), uses[0].value, partial(self.measure, uses), True

    def along(self, entries: np.ndarray, direction: np.ndarray) -> float:
        point = self.slopes.point.copy()
        point[entries] += direction
        return self.program.cost(point) - self.J

    def measure(self, steps: list[Step], nudge: np.ndarray) -> float:
        """Return how much the cost rises when a forward value moves, or one use of it."""
        site, visits = steps[0].site, [step.visit for step in steps]

        def watch(here: Site, visit: int, place: Place) -> Callable | None:
            def finish() -> None:
                if site.role == "reads":
                    place.set(place.value - nudge)
                if visit == visits[-1]:
                    self.tracer.stop()

            if here != site or visit not in visits:
                return None
            place.set(place.value + nudge)
            if site.role == "reads":
                return finish
            finish()
            return None

        return self.run(watch, site)[0] - self.J

    def forms(self) -> Iterator[tuple[list[Step], np.ndarray]]:
        """Yield the ways in which backward steps may hold a slope."""
        for steps in self.backward:
            for step in sample(steps):
                yield [step], step.value
                if step.whole is not None and step.whole.shape != step.value.shape:
                    yield [step], step.whole
            if alike(steps):  # one example at a time
                yield steps, np.array([step.value for step in steps])

    def recognise_slopes(self) -> None:
        shapes: dict[tuple, list] = defaultdict(list)
        settled: set[Step] = set()  # an odd factor may be a near miss, so the search goes on
        floor = 10 * self.slopes.noise
        for steps, form in self.forms():
            shapes[form.shape] += [(steps, form)] * bool(form.any())
        for name, value, rise, share in self.probes():
            fitting = (same for same in shapes.values() if same and any(aligned(same[0][1], value)))
            forms = [form for same in fitting for form in same if form[0][-1] not in settled]
            if not forms or not value.ndim or not value.any():
                continue
            # Three random directions are enough to know a slope by. Bias units are left alone.
            eps = 3 * np.sqrt(self.slopes.noise / self.slopes.size) * np.abs(value).max()
            nudges = [eps * self.rng.normal(size=value.shape) * (value != 1) for _ in range(3)]
            rises = np.array([*itertools.takewhile(lambda r: abs(r) > floor, map(rise, nudges))])
            for steps, form in forms if len(rises) == 3 else ():
                factor = 0 if steps[-1] in settled else self.factor(form, nudges, rises)
                usual = abs(factor) in (1, *self.counts)
                for step in steps if usual or (factor and not steps[-1].slope_in) else ():
                    step.slope_in, step.factor, step.share = name, factor, share
                settled.update(steps * usual)

    def factor(self, form: np.ndarray, nudges: list, rises: np.ndarray) -> float:
        """Return k if an array is k times the slope that gave these rises, or else 0."""
        tolerance = 3e-2 if self.slopes.rough else 5e-4
        usual = [sign * n for n in (1, *self.counts) for sign in (1, -1)]
        for claims in np.transpose([[np.vdot(*pair) for pair in aligned(form, n)] for n in nudges]):
            k, leeway = claims @ rises / (rises @ rises), tolerance**2 * (claims @ claims)
            odd = [rounded(k), k] if form.size > 1 else []  # any one number is k times another
            for factor in usual + odd if np.sum((claims - k * rises) ** 2) < leeway else ():
                if np.sum((claims - factor * rises) ** 2) < leeway:
                    return factor
        return 0

    def recognise_the_rest(self, data: list[np.ndarray]) -> None:
        for step in itertools.chain(*self.forward):  # in np.tanh(X @ W), z never gets a name
            if step.local is None and not step.handed_on:
                step.local = usual_activation(step.value)
        activations = ([s for s in steps if s.local is not None] for steps in self.forward)
        self.activations = list(filter(None, activations))  # each one's outputs, visit by visit
        slopes = [step.local for steps in self.activations for step in sample(steps)]
        self.local = slopes + [row for slope in slopes if slope.ndim == 2 for row in sample(slope)]
        forward = [step.value for steps in self.forward for step in steps]
        arrays = [np.array([0, 1]), self.slopes.point, *data, *forward]
        known = np.sort(np.concatenate([np.ravel(a) for a in arrays]))
        for step in (step for steps in self.backward for step in sample(steps)):
            pairs = (pair for slope in self.local for pair in aligned(step.value, slope))
            step.activation = any(
                np.mean(np.abs(a - b) <= 1e-3 * np.abs(b)) > 0.99 and a.std() for a, b in pairs
            )
            if step.whole is None or not step.value.any():  # a copy may have its biases blanked
                numbers = (step.value if step.whole is None else step.whole).ravel()
                numbers = numbers[:: 1 + numbers.size // 1000]
                ends = np.searchsorted(known, numbers + np.outer([-1e-12, 1e-12], abs(numbers)))
                if np.all((ends[0] < ends[1]) | (numbers == 0)) and np.any(numbers % 1):
                    step.copy, step.slope_in = True, ""  # a weight is a multiple of a slope

    def feeds(self, a: Step, b: Step) -> bool:
        return a.time < b.time and b in self.effects[a.site].steps


def usual_activation(a: np.ndarray) -> np.ndarray | None:
    """Return the slope of a ReLU, sigmoid or tanh, if these could be the outputs of one."""
    if a.size < 2 or any(
        np.allclose(a.sum(axis), 1) for axis in range(a.ndim) if a.shape[axis] > 1
    ):
        return None  # softmax
    if a.min() == 0:
        return 1.0 * (a > 0)
    return None if np.abs(a).max() > 1 else a - a**2 if a.min() > 0 else 1 - a**2


def rounded(factor: float) -> float:
    """Return the nearest number of halves, or one over that."""
    return np.round(2 * factor) / 2 if abs(factor) > 0.7 else 2 / np.round(2 / factor)


def sample(visits: Any) -> list:
    """Return the visits worth measuring. A long loop shows its faults at one end or the other."""
    return [*visits[:3], *visits[3:][-3:]]


def alike(steps: list[Step]) -> bool:
    return len(steps) > 1 and len({step.value.shape for step in steps}) == 1


def aligned(a: np.ndarray, b: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield views of a and b that line up: as they are, transposed, or less a bias unit."""
    a, b = a.squeeze(), b.squeeze()
    for turned in (b, b.T) if b.ndim == 2 else (b,):
        if a.size == b.size:
            yield a, turned.reshape(a.shape)
        elif a.ndim == b.ndim and sum(map(abs, map(operator.sub, a.shape, turned.shape))) == 1:
            sizes = np.minimum(a.shape, turned.shape)
            for window in tuple(slice(-n, None) for n in sizes), tuple(map(slice, sizes)):
                yield a[window], turned[window]


def differ(a: Any, b: Any) -> Any:
    """Return where two results differ by more than rounding. NaN equals NaN."""
    return (np.abs(a - b) > 1e-13 * np.minimum(np.abs(b), 1e300)) | (np.isnan(a) != np.isnan(b))

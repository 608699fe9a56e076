"""Weigh the evidence: which line is wrong, and has its mistake a name?

One mistake explains the gradient only if it lies on a line that feeds every wrong region and no
right one. Of those lines, the likeliest is the first whose value could not be confirmed. clues.py
weighs these traits and others. A mistake is named only if its remedy is seen to work.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from ..gradcheck import Block
from .clues import Suspect, suspect
from .evidence import Evidence, Step, aligned, rounded, sample
from .tracing import Line, Place, Site


class Blame:
    """Sorts the steps of a backward pass, by how far each is to blame."""

    def __init__(self, evidence: Evidence) -> None:
        self.evidence, self.feeds = evidence, evidence.feeds
        steps = [step for visits in evidence.backward for step in sample(visits)]
        self.steps = sorted(steps, key=lambda step: step.time)
        self.slopes: list[Step] = []  # the steps that are right slopes
        self.doubted: set[Step] = set()  # those that could not be confirmed
        self.accused: list[Step] = []  # those that feed a wrong region, and have no alibi
        live = [step for step in self.steps if self.regions(step) and not is_empty_total(step)]
        self.slopes.extend(s for s in self.steps if s.slope_in and self.has_usual_factor(s))
        self.doubted.update(filter(self.is_doubtful, live))
        self.accused.extend(step for step in live if not self.has_alibi(step))
        self.explaining = self.explain_most()
        sites = dict.fromkeys(step.site for step in self.explaining)
        self.mistakes = {site: self.diagnose(evidence.sites[site][0]) for site in sites}
        self.unused = dict(self.dead_ends())  # a suspect, and the value that went unused

    def suspects(self) -> list[Suspect]:
        """Return the traits of each step, for clues.py to weigh."""
        evidence, fed = self.evidence, defaultdict[Line, set[int]](set)
        for site, effect in evidence.effects.items():
            fed[site.line] |= effect.regions
        slopes = [step for step in self.slopes if not step.handed_on]
        return [
            suspect(
                step.site,
                covers=(covers := fed[step.site.line] >= evidence.wrong),
                exact=covers and not fed[step.site.line] & evidence.sound,
                explains=step in self.explaining,
                doubted=step in self.doubted,
                confirmed=step in self.slopes or step.activation or step.copy,
                slope=step in self.slopes,
                odd_factor=step.slope_in and step not in self.slopes,
                feeds_slope=any(self.feeds(step, slope) for slope in slopes),
                mended=self.mistakes.get(step.site),
                should_use=step in self.unused,
                lost=step.whole is not None and not self.regions(step),
                accused=step in self.accused,
                received=step.received,
                gathered=step.gathered,
            )
            for step in self.steps
            if not is_empty_total(step)
            and not (step.gathered and any(self.feeds(other, step) for other in self.doubted))
        ]

    def culprit(self, line: Line) -> Step:
        """Return the step on a line that there is most to say about."""
        steps = [step for step in self.steps if step.site.line == line]
        mended = [step for step in steps if self.mistakes.get(step.site)]
        doubted = [step for step in steps if step in self.doubted or step in self.unused]
        return [*mended, *doubted, *steps[::-1]][0]

    def right(self, step: Step) -> list[Step]:
        """Return the values that a step is made from, and that are known to be right."""
        # A true slope may be the slope in the wrong value, so it takes more than that to be right.
        sources = [s for s in self.slopes if self.feeds(s, step) and s.site.role == "writes"]
        mended = self.mistakes.get(step.site)
        return [s for s in sources if mended or self.regions(s) & self.evidence.sound]

    def regions(self, step: Step | None) -> set[int]:
        return self.evidence.effects[step.site].regions if step else set()

    def has_usual_factor(self, step: Step) -> bool:
        """Return whether a slope's factor is the author's choice, such as leaving 1/m till last."""
        factor, counts = step.factor, self.evidence.counts
        earlier = [s for s in self.steps if s.slope_in and self.feeds(s, step)]
        if earlier and factor != 1:
            return any(s in self.slopes and s.factor == factor for s in earlier)
        if factor in (1, *counts):
            return True
        remedies = (remedy for _, remedy in self.scalings(step))
        return factor == rounded(factor) and not any(self.mends(step, r) for r in remedies)

    def is_doubtful(self, step: Step) -> bool:
        """Return whether a step makes new numbers, unconfirmed, that feed no confirmed ones."""
        if step in self.slopes or step.activation or step.copy:
            return False
        proofs = [s for s in self.steps if s.activation or s in self.slopes]
        if any(self.feeds(step, proof) for proof in proofs):
            return False
        # A helper that is right elsewhere may have been given the wrong thing here.
        misused = step.received and self.regions(step.before) & self.evidence.sound
        return bool(misused) or not step.handed_on

    def has_alibi(self, step: Step) -> bool:
        """Return whether a step feeds a right region, or just gathers up what was wrong already."""
        feeders = [s for s in self.accused if self.feeds(s, step)]
        inherits = not self.doubted.isdisjoint(feeders)
        unrolls = feeders and step.value.size == len(self.evidence.gradient)
        if unrolls and (inherits or not feeders[-1].slope_in or feeders[-1].share):
            return True
        # A step that is itself an array of the gradient may well be right in part.
        itself = self.evidence.effects[step.site].entries.sum() == step.value.size
        in_part = itself and step in self.doubted and (step.whole is not None or not inherits)
        return bool(self.regions(step) & self.evidence.sound) and not in_part

    def explain_most(self) -> list[Step]:
        """Return the steps that feed the most wrong regions: all, if there is just one mistake."""
        covers = {}
        for step in self.accused:  # a line that fills part of an array answers for all of it
            filled = self.regions(None if step.handed_on else step.before)
            covers[step] = (self.regions(step) | filled) & self.evidence.wrong
        most = max(covers.values(), key=len, default=None)
        return [step for step in self.accused if covers[step] == most]

    def dead_ends(self) -> Iterator[tuple[Step, Step]]:
        """Yield a suspect for each value that nothing uses, and the value."""
        for step in self.steps:
            used = any(self.feeds(step, later) for later in self.steps if later.site != step.site)
            if used or self.regions(step) or step.handed_on or is_empty_total(step):
                continue
            old = step.before
            if step.whole is not None and (self.regions(old) or old not in self.steps):
                yield step, step  # it went into the wrong array
            elif step.slope_in or step.activation or any(self.feeds(s, step) for s in self.steps):
                after = [s for s in self.explaining if s.time > step.time and s.value.any()]
                # An activation's slope is no use alone, so the line that takes it comes first.
                for following in sorted(after[:2], key=lambda s: s.activation)[:1]:
                    yield following, step

    # ---- Remedies

    def diagnose(self, step: Step) -> Any:
        """Return the first mistake whose remedy works: a factor, an activation, or "total"."""
        return next((name for name, cure in self.remedies(step) if self.mends(step, cure)), None)

    def mends(self, step: Step, remedy: Callable) -> bool:
        """Return whether a remedy mends the wrong regions that a step feeds, and spoils none."""
        evidence = self.evidence
        rebind = step.handed_on and step.site.role == "writes"
        visits = {step.visit: i for i, step in enumerate(evidence.sites[step.site])}

        def watch(site: Site, visit: int, place: Place) -> None:
            if site == step.site and visit in visits:
                place.set(remedy(np.array(place.value, float), visits[visit]), rebind)

        def is_mended(block: Block) -> bool:  # the remedy itself is only as good as a measurement
            old, new = (np.abs(block.claimed(g) - block.measured).max() for g in gradients)
            return block.fits(gradients[1]) or new < min(old, np.abs(block.measured).max()) / 100

        gradients = evidence.gradient, evidence.run(watch, step.site)[1]
        left = {i for i in self.regions(step) if not is_mended(evidence.blocks[i])}
        # A known slope bears the remedy out, so then a second mistake may leave some wrong.
        return left < self.regions(step) & evidence.wrong and not (left and not step.slope_in)

    def remedies(self, step: Step) -> Iterator[tuple[Any, Callable]]:
        """Yield each mistake that a step might hold, and a function (value, visit) to undo it."""
        yield from self.scalings(step)
        for outputs in self.evidence.activations:
            slopes = [output.local for output in outputs]
            # The backward pass may take them in order, in reverse, or one example at a time.
            for order in slopes, slopes[::-1], slopes[-2::-1], np.atleast_2d(slopes[0]):
                if len(order) and any(aligned(step.value, order[0])):
                    yield outputs[0], lambda value, i, order=order: multiplied(value, order[i])
        if len(self.evidence.sites[step.site]) > 1:
            passes = self.evidence.sites[step.site]
            yield "total", lambda _, i: sum(step.value for step in passes[: i + 1])

    def scalings(self, step: Step) -> Iterator[tuple[float, Callable]]:
        counts = self.evidence.counts
        factors = [-1, 2, 1 / 2, *counts, *(1 / m for m in counts)]
        if step.slope_in:
            factors = [step.factor] if step in self.slopes else [-1, step.factor]
        visits = self.evidence.sites[step.site]
        first = len(visits) - 1 if visits[-1].before in visits else 0  # a total is scaled just once
        for factor in filter(lambda k: k != 1, dict.fromkeys(factors)):
            yield factor, lambda value, i, k=factor: value / k if i >= first else value


def is_empty_total(step: Step) -> bool:
    return not step.value.any() and (step.value.size == 1 or "zeros" in step.site.line.text)


def multiplied(value: np.ndarray, slope: np.ndarray) -> np.ndarray:
    """Multiply a value by an activation's slope, however the two are laid out."""
    part, slope = next(aligned(value, slope))
    part *= slope
    return value

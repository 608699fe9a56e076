"""Rank suspect lines by adding up points for clues.

No one sign proves a line guilty. So each value that the function made gets its traits, and a clue
is a few traits that one value on the line has all at once: "doubted -copy" is a doubted value that
is no copy. With "first" or "last" in front, only the first or last such value in the run counts.
The points are tenths of a log of odds: see docs/debug.md for how they were chosen.
"""

from collections import Counter
from typing import NamedTuple

from .tracing import Line, Site

WRONG_NUMBERS = {  # the traits are set in blame.py
    "covers": 10,  # the line feeds all that is wrong,
    "exact": 17,  # and nothing that is right
    "explains": 16,
    "first doubted explains": 11,
    "first covers -confirmed -gathered": 10,
    "first doubted accused -explains": 16,  # there may be a second mistake
    "odd_factor": 13,
    "mended": 9,  # a named remedy works here
    "last mended slope -received": 32,
    "lost": 34,  # it changes an array that the gradient never sees
    "should_use": 18,  # it follows a value that went nowhere
    "after_unused": 17,
    "first after_unused covers": 14,
    "last bare -gathered": 17,  # `dz = da` has forgotten something
    "bare writes covers": 13,
    "long": 8,
    "feeds_slope": -18,  # what came of it is right
    "slope": -10,
    "gathered": -15,  # the rest only move values about
    "bare -gathered": -12,
    "received": -10,
    "passes": -7,
}
ERRORS = {  # the traits are set in crashes.py
    "raises": 41,
    "misshapen": 18,  # it is the array that was refused,
    "first misshapen": 24,  # as it was made
    "backward": 20,
    "stray -inherits -product": 29,  # a shape that the forward pass never had starts here
    "unlike_namesake": 26,  # dW is not shaped like W
    "like_namesake": -12,
    "last after_unused -raises": 29,
    "bare writes backward -holder": 19,
    "bare backward -holder": 14,
    "returns operand": 18,  # an operand is a value that the failing line reads
    "scalar backward operand": 17,
    "in_message operand": 12,  # the error quotes its shape
    "last in_message backward -same_shape": 18,
    "in_message backward": -10,
    "last backward writes": 15,
    "last holder writes": 12,
    "backward -same_shape -holder": 8,
    "handed_on": 8,
    "received": -10,
    "returns backward": -13,
}


class Suspect(NamedTuple):
    site: Site
    traits: set[str]


def suspect(site: Site, **traits: object) -> Suspect:
    """Return a suspect with those of these traits that hold, and the traits of its statement."""
    traits |= {
        site.role: True,
        "bare": site.statement.operations == 0,
        "long": site.statement.operations > 4,
        "after_unused": site.statement.after_unused,
    }
    return Suspect(site, {trait for trait, holds in traits.items() if holds})


def fitting(suspects: list[Suspect], clue: str) -> list[int]:
    """Return the places, among suspects in order of time, of those that a clue points to."""
    words = set(clue.split())
    present = {word for word in words - {"first", "last"} if word[0] != "-"}
    absent = {word[1:] for word in words if word[0] == "-"}
    found = [i for i, s in enumerate(suspects) if present <= s.traits and not absent & s.traits]
    return found[:1] if "first" in words else found[-1:] if "last" in words else found


def scores(suspects: list[Suspect], clues: dict[str, int]) -> Counter[Line]:
    """Return each line's points."""
    total = Counter(dict.fromkeys((s.site.line for s in suspects), 0))
    for clue, points in clues.items():
        total.update(
            dict.fromkeys((suspects[i].site.line for i in fitting(suspects, clue)), points)
        )
    return total

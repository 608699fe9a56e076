"""What the checker says, as text and as HTML."""

import re
import textwrap
from dataclasses import dataclass
from html import escape

# Only the bar is coloured, so the text follows the theme. The heading says the same in words.
COLOURS = {"passed": "#009E73", "not attempted yet": "#8A8A8A", "not right yet": "#D55E00"}


@dataclass(frozen=True)
class Finding:
    """One thing that is wrong. `text` is ours, and `quote` is the learner's line or error."""

    text: str
    mistake: str | None = None
    quote: str = ""


@dataclass(frozen=True, repr=False)
class Verdict:
    """The result of `nn.check`. It is true if the function passed, and str() is the diagnosis."""

    exercise: str
    attempted: bool
    findings: tuple[Finding, ...]
    notes: tuple[str, ...]
    hints: tuple[str, str]
    solution_source: str
    explanation: str

    @property
    def passed(self) -> bool:
        return self.attempted and not self.findings

    @property
    def mistakes(self) -> set[str]:
        return {finding.mistake for finding in self.findings if finding.mistake}

    @property
    def status(self) -> str:
        if not self.attempted:
            return "not attempted yet"
        return "passed" if self.passed else "not right yet"

    @property
    def solution(self) -> str:
        return f"{self.solution_source}\n\n{self.explanation}"

    def __bool__(self) -> bool:
        return self.passed

    def __str__(self) -> str:
        lines = [f"{self.exercise}: {self.status}."]
        for finding in self.findings:
            lines.append(wrapped(finding.text + tag(finding), "- "))
            lines += [f"    {line}" for line in finding.quote.splitlines()]
        return "\n".join([*lines, *map(wrapped, self.notes)])

    def __repr__(self) -> str:
        offer = "\nFor help, print this verdict's .hints[0], .hints[1] or .solution."
        return str(self) + ("" if self.passed else offer)

    def _repr_html_(self) -> str:
        parts = [f"<div><strong>{escape(self.exercise)}: {self.status}.</strong></div>"]
        for finding in self.findings:
            parts += [paragraph(finding.text + tag(finding)), block(finding.quote)]
        parts += map(paragraph, self.notes)
        folds = {
            "Hint 1": prose(self.hints[0]),
            "Hint 2": prose(self.hints[1]),
            "Solution": block(self.solution_source) + prose(self.explanation),
        }
        for title, body in folds.items():
            parts.append(f"<details><summary>{title}</summary>{body}</details>")
        style = f"border-left: 4px solid {COLOURS[self.status]}; padding-left: 12px"
        return f'<div style="{style}">{"".join(parts)}</div>'


def tag(finding: Finding) -> str:
    return f" [{finding.mistake}]" if finding.mistake else ""


def wrapped(text: str, bullet: str = "") -> str:
    return textwrap.fill(bullet + text, 88, subsequent_indent="  ", break_on_hyphens=False)


def paragraph(text: str) -> str:
    """Return escaped text, with `backticks` set as code."""
    marked = re.sub("`(.+?)`", r"<code>\1</code>", escape(text, quote=False))
    return f'<p style="margin: 4px 0">{marked}</p>'


def block(code: str) -> str:
    return f'<pre style="margin: 6px 16px">{escape(code, quote=False)}</pre>' if code else ""


def prose(text: str) -> str:
    """Return text in which ``` fences off code."""
    pieces = [piece.strip("\n") for piece in text.split("```")]
    return "".join((block if i % 2 else paragraph)(p) for i, p in enumerate(pieces) if p)

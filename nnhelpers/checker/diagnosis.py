"""From an exercise and a function to what is wrong with it. Read from the top down."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from operator import itemgetter

from .comparing import compare
from .debug import entry_lines, quoted, suspect_lines
from .exercise import Exercise, Reading, Report
from .remedies import sources
from .running import Failed, Learner, NotAttempted, is_stub
from .search import MOST, QUICK, Search
from .steps import Case
from .verdict import Finding

UNCLEAR = Finding("The result is wrong, and which mistake that is depends on your conventions.")


def judge(task: Exercise, learner: Learner) -> Report:
    """Return the report on a function, or raise NotAttempted."""
    if is_stub(learner.function):
        raise NotAttempted
    try:
        report = task.judge(learner) if task.judge else diagnose(task, learner)
    except Failed as failure:
        report = Report([failure.finding])
    if report.findings and learner.thorough:
        for source in sources(learner.function):
            if finding := source.early_return():  # whatever else was found may follow from it
                report = Report([finding])
    if learner.changed:
        text = (
            f"Your function changes the caller's `{'` and `'.join(sorted(learner.changed))}`, "
            "which will spoil whatever runs next. Look for an assignment into an argument or a "
            "slice of it, `+=` and `-=` included, and work on a copy."
        )
        report.findings.append(Finding(text, "modifies-arguments"))
    return report


def diagnose(task: Exercise, learner: Learner) -> Report:
    """Compare a function with the answer. If it gives no usable numbers, try to see why."""
    cases, most = task.cases(), MOST if learner.thorough else 0
    report = examine(task, learner, cases, most)
    first = Search(task.steps, cases[:1], 0)
    if not report.trouble:
        return traced(task, learner, report, cases[0]) if task.traced and most else report
    if not attempt(task, learner, first).trouble:
        return report  # trouble that only some cases meet is no matter for a retry
    if report.trouble.kind == "unchecked" or report.trouble.mistake == "removed-call":
        return report
    return retried(task, learner, report) or remedied(task, learner, report) or report


def examine(task: Exercise, learner: Learner, cases: list[Case], most: int) -> Report:
    """Short of a name, an unusual case takes the blame only if the usual ones are right."""
    search = Search(task.steps, cases, most)
    report = attempt(task, learner, search)
    if report.explained or len(usual(cases)) == len(cases):
        return report
    if (plain := attempt(task, learner, replace(search, cases=usual(cases)))).findings:
        return plain
    return replace(report, findings=[replace(f, unusual=True) for f in report.findings])


def usual(cases: list[Case]) -> list[Case]:
    return [case for case in cases if "about" not in case]


def attempt(
    task: Exercise, learner: Learner, search: Search, wrap: Callable = lambda function: function
) -> Report:
    """Return the report under whichever readings of the function make it look least wrong."""

    def least_wrong(readings: list[Reading], search: Search) -> dict[Reading, Report]:
        reports = {}
        for reading in readings:
            wrapped = replace(reading, function=wrap(reading.function))
            try:
                reports[reading] = compare(task, wrapped, search, learner.changed)
            except Failed as failure:
                reports[reading] = Report([failure.finding])
            if not reports[reading].findings and len(search.cases) > 1:
                return {reading: reports[reading]}
        least = min(map(badness, reports.values()))
        return {reading: report for reading, report in reports.items() if badness(report) == least}

    if not task.readings:
        return least_wrong([Reading(learner.in_place, task.parts)], search).popitem()[1]
    try:
        readings = task.readings(learner, search.cases[0])
    except Failed as failure:
        return Report([failure.finding])
    glance = replace(search, cases=search.cases[:1], most=min(search.most, QUICK))
    reports = least_wrong(list(least_wrong(readings, glance)), search)
    (reading, report), *rivals = reports.items()
    agreed = [f for f in report.findings if all(f in other.findings for _, other in rivals)]
    unnamed = [f for f in report.findings if not f.mistake or f.kind != "value"]
    findings = [f for f in report.findings if f in agreed + unnamed]
    assumed = [a for a in reading.assumes if all(a in other.assumes for other, _ in rivals)]
    note = f"Your code {'fits best' if report.findings else 'works'} with {'; '.join(assumed)}."
    if report.findings and not findings:
        findings = [UNCLEAR]
    return replace(
        report, findings=findings, notes=[*report.notes, note] if assumed else report.notes
    )


def badness(report: Report) -> tuple[bool, int, int]:
    """Rank a report by how much it leaves unexplained, and then by its number of mistakes."""
    raised = any(finding.kind in ("error", "unchecked") for finding in report.findings)
    unexplained = sum(2 if f.kind == "shape" else not f.mistake for f in report.findings)
    return raised, unexplained, len({finding.mistake for finding in report.findings})


def traced(task: Exercise, learner: Learner, report: Report, case: Case) -> Report:
    """Add the lines that a gradient's fault lies on. Only a cost that is right can show them.

    A slip in the penalty is usually made once for each layer, which misleads the ranking of
    suspects. So for that, show the lines on which the penalty comes in.
    """
    parts = report.reading.parts if report.reading else ()
    part = next((part for part in parts if part.item and part not in report.right), None)
    cost_is_right = any(part.item == 0 and not part.added_by for part in report.right)
    if not (report.reading and report.findings and cost_is_right and part):
        return report
    arguments, changed = itemgetter(*task.parameters), set(learner.changed)
    if part.added_by:
        doubled = case | {part.added_by: 2 * case[part.added_by]}
        lines = entry_lines(report.reading.function, arguments(case), arguments(doubled))[:3]
        heading = f"`{part.added_by}` comes in here:"
    else:
        plain = case | {part.without: 0} if part.without else case
        lines = suspect_lines(report.reading.function, *arguments(plain))
        heading = f"For {part.name}, look at " if len(report.findings) > 1 else "Look at "
        heading += "this line:" if len(lines) == 1 else "these lines, in this order:"
    learner.changed &= changed  # the tracer's nudges are not the learner's doing
    if not lines:
        return report
    *others, last = report.findings  # the gradient's parts come last
    quote = f"{heading}\n{quoted(lines)}"
    last = replace(last, quote=quote, lines=tuple(line.text for line in lines))
    return replace(report, findings=[*others, last])


def retried(task: Exercise, learner: Learner, first: Report) -> Report | None:
    """Run the function in other ways. What has to change for it to work tells us the mistake."""
    assert first.trouble
    most = QUICK if first.trouble.kind in ("shape", "nan") else MOST  # one long search only
    for retry in task.retries(task, learner, first.trouble):
        cases, depth = retry.cases or task.cases(), min(most, retry.most) * learner.thorough
        report = attempt(task, learner, Search(task.steps, usual(cases), depth), retry.wrap)
        named = [f for f in report.findings if f.mistake and f.kind == "value"]
        if retry.finding and report.explained:
            report.findings.insert(0, retry.finding)
        elif any(finding.mistake in retry.reveals for finding in named):
            report = Report(named)  # what has no name may be the retry's own doing
        elif retry.cases and not report.trouble:
            break
        else:
            continue
        cause, *others = dict.fromkeys(report.findings)
        return Report(
            [replace(cause, quote=first.trouble.quote, lines=first.trouble.lines), *others],
            report.notes,
        )
    return None


def remedied(task: Exercise, learner: Learner, first: Report) -> Report | None:
    """Try small changes to the source. Advise one if it leaves nothing unexplained."""
    assert first.trouble
    if not learner.thorough:
        return None
    search = Search(task.steps, usual(task.cases()), 1)
    line = first.trouble.line
    remedies = ((s, *remedy) for s in sources(learner.function) for remedy in s.remedies(line))
    for source, finding, changes in islice(remedies, task.most_remedies):
        with suppress(NotAttempted), source.edited(changes):
            report = attempt(task, replace(learner, changed=set()), search)
            if report.explained:
                quote = first.trouble.quote
                quote = quote if finding.quote in quote else f"{finding.quote}\n{quote}".strip()
                return Report([replace(finding, quote=quote), *report.findings])
    return None

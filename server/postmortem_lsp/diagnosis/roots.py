"""Among the failures that block a turn, roots before their symptoms.

They stand in the order in which they last occurred: a failure that stopped recurring is what the
later ones came from. A root that was tried again still goes before its symptoms, and a stray
failure that the agent left behind goes last.
"""

from bisect import bisect

from postmortem_lsp.diagnosis.causes.families import LACKING, MISSPELT
from postmortem_lsp.diagnosis.finding import Finding
from postmortem_lsp.signals.runs import CHECK_CAUSES
from postmortem_lsp.trace import Call, Turn

# A line, and the order among the findings that were put at that line.
Place = tuple[int, int]

# How far down a chain of failures a cause tends to be. Any other cause is at its start.
_DEPTHS = {
    **dict.fromkeys(("build-failure", "nonzero-exit"), 1),
    **dict.fromkeys((*LACKING, "file-not-found", "program-crashed"), 2),
    **dict.fromkeys(("test-failure", "lint-failure"), 2),
}
_MAY_BE_STRAY = (*MISSPELT, "nonzero-exit", "tool-failed", "network-failure", "not-logged-in")


def places(blockers: list[Finding], turn: Turn) -> dict[Finding, Place]:
    failures = [finding for finding in blockers if finding.code == "tool_error"]
    # For each depth, the last lines of the failures that lie deeper.
    symptoms = [
        sorted(_last_line(finding) for finding in failures if _depth(finding) > depth)
        for depth in range(3)
    ]
    first_lack = min((_last_line(f) for f in failures if f.name in LACKING), default=turn.last_line)
    last_verdict = max((_last_line(f) for f in failures if f.name in CHECK_CAUSES), default=0)
    changes = (c.line for c in turn.calls if c.changes_files and c.line < last_verdict)
    last_change = max(changes, default=0)

    found = {}
    for finding in failures:
        line, depth = _last_line(finding), _depth(finding)
        next_symptom = bisect(symptoms[depth], finding.events[0].line)
        if line < last_change and _may_be_stray(finding):
            found[finding] = turn.last_line, line
        elif _purpose(finding) == "install" and first_lack < line:
            found[finding] = first_lack, -1
        else:
            found[finding] = min([line, *symptoms[depth][next_symptom : next_symptom + 1]]), depth
    return found


def _last_line(finding: Finding) -> int:
    return finding.events[-1].line


def _depth(finding: Finding) -> int:
    return _DEPTHS.get(finding.name, 0)


def _purpose(finding: Finding) -> str | None:
    call = finding.origin.events[-1]
    if not isinstance(call, Call):
        return None
    return call.command.purpose if call.command else call.action


def _may_be_stray(finding: Finding) -> bool:
    """Tried only once, and not for the sake of anything that a check is known to need."""
    is_aside = _purpose(finding) in ("run", "other")
    return is_aside and len(finding.events) == 1 and finding.name in _MAY_BE_STRAY

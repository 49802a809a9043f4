"""The order of a turn's findings: the one to fix first comes first."""

from postmortem_lsp.diagnosis.causes.families import DENIALS, REFUSALS
from postmortem_lsp.diagnosis.finding import Finding
from postmortem_lsp.trace import Call, Ending, Event, FailedRequest

_UNREADABLE, _BEHIND_ENDING, _ENDING, _BLOCKER, _MINOR, _UNEXPLAINED, _DAMAGE = range(7)
# From the most telling to the least. Of loops over the same calls, only the first is kept.
_LOOPS = ("permission-loop", "oscillation", "unchanged-retry")

# The tier, the line, and whether it follows the finding at that line.
_Rank = tuple[int, int, bool]


def ranked(findings: list[Finding]) -> list[Finding]:
    findings = _without_echoes(findings)
    if len(findings) < 2:
        return findings
    overflowed = any(finding.name == "context-overflow" for finding in findings)
    ranks = {finding: _own_rank(finding, overflowed) for finding in findings}
    refusal = next((finding for finding in findings if finding.name in REFUSALS), None)
    for finding in findings:
        if refusal and finding.name in DENIALS and ranks[finding] < ranks[refusal]:
            ranks[refusal], ranks[finding] = ranks[finding], (*ranks[finding][:2], True)
    failures: dict[Event, _Rank] = {
        event: ranks[finding]
        for finding in findings
        if not _is_about_a_failure(finding)
        for event in finding.events
    }
    for finding in filter(_is_about_a_failure, findings):
        about = [failures[e] for e in (*finding.events, *finding.related) if e in failures]
        if about:
            ranks[finding] = (*max(about)[:2], True)
    return sorted(findings, key=ranks.__getitem__)


def _is_about_a_failure(finding: Finding) -> bool:
    return not finding.source and finding.name in (*_LOOPS, "unsupported-claim")


def _own_rank(finding: Finding, overflowed: bool) -> _Rank:
    """By last occurrence: a failure that stopped recurring is what the later ones came from."""
    last = finding.events[-1]
    return _tier(finding, last, overflowed), last.line, type(last) is Event


def _tier(finding: Finding, last: Event, overflowed: bool) -> int:
    name = finding.name
    if finding.code == "compat_mismatch":
        return _UNREADABLE if name == "unsupported-format" else _DAMAGE
    if finding.source or isinstance(last, Call):
        is_minor = finding.severity == "warning" and name not in ("missing-result", "timeout")
        return _MINOR if is_minor and not finding.passed_in_part else _BLOCKER
    if name == "compaction-failed":
        return _BEHIND_ENDING if overflowed and len(finding.events) > 1 else _MINOR
    if name in ("turn-failed", "turn-aborted", "silent-ending", "talk-without-action"):
        return _UNEXPLAINED
    is_ending = isinstance(last, Ending | FailedRequest) or name == "runtime-killed"
    return _ENDING if is_ending else _BLOCKER


def _without_echoes(findings: list[Finding]) -> list[Finding]:
    covered: set[Event] = set()
    echoes: set[Finding] = set()
    for name in _LOOPS:
        for finding in findings:
            if finding.name == name and not finding.source:
                if covered.issuperset(finding.events):
                    echoes.add(finding)
                covered.update(finding.events)
    return [finding for finding in findings if finding not in echoes]

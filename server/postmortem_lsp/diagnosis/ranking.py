"""The order of a turn's findings: the one to fix first comes first."""

from postmortem_lsp.diagnosis.causes.families import DENIALS, REFUSALS
from postmortem_lsp.diagnosis.finding import Finding
from postmortem_lsp.diagnosis.roots import Place, places
from postmortem_lsp.trace import Call, Ending, Event, FailedRequest, Turn

_UNREADABLE, _BEHIND_ENDING, _ENDING, _BLOCKER, _MINOR, _UNEXPLAINED, _ABORTED, _DAMAGE = range(8)
# From the most telling to the least. Of loops over the same calls, only the first is kept.
_LOOPS = ("permission-loop", "oscillation", "unchanged-retry")

# The tier, the place in it, and whether it follows the finding at that place.
_Rank = tuple[int, Place, bool]


def ranked(findings: list[Finding], turn: Turn) -> list[Finding]:
    findings = _without_echoes(findings)
    if len(findings) < 2:
        return findings
    overflowed = any(finding.name == "context-overflow" for finding in findings)
    tiers = {finding: _tier(finding, overflowed) for finding in findings}
    place = places([finding for finding in findings if tiers[finding] == _BLOCKER], turn)
    ranks: dict[Finding, _Rank] = {}
    for finding, tier in tiers.items():
        last = finding.events[-1]
        ranks[finding] = tier, place.get(finding, (last.line, 0)), type(last) is Event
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


def _tier(finding: Finding, overflowed: bool) -> int:
    name, last = finding.name, finding.events[-1]
    if name == "call-aborted":
        return _ABORTED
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

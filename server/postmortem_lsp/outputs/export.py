"""Reports as JSON records."""

from collections.abc import Iterator

from postmortem_lsp.diagnosis.finding import Finding, Report
from postmortem_lsp.language import Language
from postmortem_lsp.outputs.records import FindingRecord, ReportEnvelope, ReportRecord
from postmortem_lsp.outputs.repair import repair_prompt
from postmortem_lsp.outputs.titles import title_of
from postmortem_lsp.trace import Call, Damage, Ending, FailedRequest, Fault


def report_record(report: Report, language: Language = "en") -> ReportRecord:
    record = ReportRecord(
        schema_version="2",
        session_id=report.session.id,
        turn=report.turn.number,
        source_seq=report.source_seq,
        decision=report.decision,
        torn_tail=report.is_torn,
        findings=[finding_record(finding, language) for finding in report.findings],
        recovered=[finding_record(finding, language) for finding in report.recovered],
        model_state="disabled" if report.findings else "skipped_clean",
        repair_prompt=repair_prompt(report, language) if report.can_be_repaired else None,
    )
    if record.decision == "inconclusive":
        record.inconclusive_reason = "open_turn" if report.session.turns else "no_turn_events"
    return record


def enveloped(records: list[ReportRecord], *, is_range: bool) -> ReportRecord | ReportEnvelope:
    return ReportEnvelope("1", records) if is_range else records[0]


def finding_record(finding: Finding, language: Language) -> FindingRecord:
    places, resolution = list(finding.places()), finding.resolution
    return FindingRecord(
        code=finding.code,
        cause=finding.cause,
        variant=finding.name if finding.name != finding.cause else None,
        severity=finding.severity,
        step=finding.step,
        title=title_of(finding, language),
        event_seqs=sorted({seq for _, seq in places if seq is not None}),
        lines=sorted({line for line, _ in places}),
        evidence=[f"{key}={value}" for key, value in _facts(finding.origin) if value is not None],
        recommendation=finding.entry.advice.say(language),
        verification=finding.entry.verification.say(language),
        fixer=finding.entry.fixer,
        subagent_session_id=finding.source.session.id if finding.source else None,
        resolution=resolution.how if resolution else None,
        resolved_at_step=resolution.by.step if resolution and resolution.by else None,
    )


def _facts(finding: Finding) -> Iterator[tuple[str, object]]:
    last, count = finding.events[-1], len(finding.events)
    if isinstance(last, Call) and finding.code == "retry_loop":
        yield from (("same_call_count", count), ("tool", last.tool))
    elif isinstance(last, Call):
        yield "tool", f"{last.tool}, call={last.id or 'unavailable'}"
        yield "error_code", last.error_code
        yield "program", last.command.program if last.command else None
        yield "exit_code", last.exit_code
        yield "exit_status_hidden", "true" if last.hidden else None
        yield "reported_failures", last.failure_count
        yield "occurrences", count if count > 1 else None
    elif isinstance(last, Damage):
        yield "malformed_events", count
    elif isinstance(last, Fault):
        yield from _facts_of_fault(last)
    elif finding.name == "unsupported-claim":
        yield "failed_check_line", finding.related[-1].line


def _facts_of_fault(fault: Fault) -> Iterator[tuple[str, object]]:
    if isinstance(fault, Ending):
        yield from (("turn_end_reason", fault.reason), ("turn_error_code", fault.error_code))
    elif isinstance(fault, FailedRequest):
        if retry := fault.retry:
            yield from (("retry_mode", retry.mode), ("retry_delay_ms", retry.delay_ms))
            yield "retry_max", retry.limit
        yield "model_error_code", fault.error_code
    yield "http_status", fault.http_status

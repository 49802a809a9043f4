"""The repair plan, and the handoff that carries its fingerprint."""

from postmortem_lsp.diagnosis.finding import Report
from postmortem_lsp.language import Language, joined
from postmortem_lsp.outputs.records import (
    Action,
    Handoff,
    Plan,
    PlanEnvelope,
    TurnPlan,
    fingerprint,
)
from postmortem_lsp.outputs.titles import title_of


def plan_of(report: Report, language: Language = "en") -> Plan:
    """For a report that `can_be_repaired`."""
    distinct = {(finding.step, finding.name): finding for finding in report.findings}
    actions = [
        Action(
            id=f"repair-{number}",
            finding_code=finding.code,
            step=finding.step,
            kind=finding.entry.kind,
            execution="copy_only",
            action=joined(
                language, title_of(finding, language), finding.entry.advice.say(language)
            ),
            verification=finding.entry.verification.say(language),
        )
        for number, finding in enumerate(distinct.values(), 1)
    ]
    return Plan(
        schema_version="1",
        session_id=report.session.id,
        turn=report.turn.number,
        source_seq=report.source_seq,
        actions=actions,
    )


def plans_of(reports: list[Report], language: Language = "en") -> PlanEnvelope:
    plans = [
        TurnPlan(report.turn.number, plan_of(report, language) if report.can_be_repaired else None)
        for report in reports
    ]
    return PlanEnvelope("1", plans)


def handoff_of(report: Report, prompt: str, language: Language = "en") -> Handoff:
    return Handoff(
        schema_version="1",
        source_session_id=report.session.id,
        source_turn=report.turn.number,
        source_seq=report.source_seq,
        repair_plan_fingerprint=fingerprint(plan_of(report, language)),
        prompt=prompt,
    )

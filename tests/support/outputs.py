"""All that the product can print about one log: in this process, or by the real commands."""

import json
from functools import cache

import jsonschema
import msgspec
from click.testing import CliRunner

from docs.generate import SCHEMA_FOLDER
from postmortem_lsp.cli.main import postmortem
from postmortem_lsp.errors import PostmortemError
from postmortem_lsp.excerpts.evidence import evidence_of
from postmortem_lsp.model.review import review_question
from postmortem_lsp.outputs.export import enveloped, report_record
from postmortem_lsp.outputs.feedback import feedback_text
from postmortem_lsp.outputs.next_step import next_step
from postmortem_lsp.outputs.plan import handoff_of, plans_of
from postmortem_lsp.outputs.records import to_json
from postmortem_lsp.outputs.repair import repair_prompt
from postmortem_lsp.outputs.report import report_text
from postmortem_lsp.retro.page import retrospective
from postmortem_lsp.sessions.views import Timeline, prompt_with_context

SHAREABLE = [
    *([verb, "--ended", "--turn", "all"] for verb in ("report", "repair", "feedback")),
    *([verb, "--ended", "--turn", "all"] for verb in ("export", "plan")),
    *([verb, "--ended", "--last-failed"] for verb in ("next", "handoff")),
    *([verb, "--no-excerpts"] for verb in ("show", "retro", "scan")),
    ["scan", "--json"],
]
LOCAL = [
    *(["show"], ["retro"], ["scan"], ["retro", "--dry-run"]),
    *([verb, "--ended", "--last-failed", "--with-context"] for verb in ("repair", "handoff")),
]


def printed_by(arguments, log):
    """Both streams of a command, or its refusal. Any other exception passes through."""
    try:
        arguments = [*arguments, str(log)]
        return CliRunner().invoke(postmortem, arguments, obj={}, catch_exceptions=False).output
    except PostmortemError as error:
        return str(error)


def timeline_of(analysis, **options):
    rows = Timeline(analysis, "en", **{"excerpts": True} | options).rows(analysis.reports)
    return "\n".join(row.text for row in rows)


def evidence_in(analysis):
    events = (event for turn in analysis.session.turns for event in turn.events())
    found = (evidence_of(analysis.transcript, event) for event in events)
    return "\n".join(f"{each.tool}\n{each.subject}\n{each.body}" for each in found)


def exported(analysis):
    return to_json(enveloped([report_record(each) for each in analysis.reports], is_range=True))


def shareable_outputs(analysis):
    """Each record is also checked against the class that its schema is made from."""
    reports = analysis.reports
    records = [enveloped([report_record(each) for each in reports], is_range=True)]
    records.append(plans_of(reports, "en"))
    texts = [report_text(reports), report_text(reports, "zh"), feedback_text(reports, "en")]
    for report in reports:
        texts.append(next_step(report, "en", can_recover=True))
        if report.can_be_repaired:
            records.append(handoff_of(report, repair_prompt(report, "en"), "en"))
            texts.append(repr(review_question(report)))
    for record in records:
        texts.append(to_json(record))
        msgspec.json.decode(texts[-1], type=type(record))
    texts += [timeline_of(analysis, excerpts=False), retrospective(analysis, excerpts=False)]
    return "\n".join(texts)


def local_outputs(analysis):
    texts = [timeline_of(analysis), retrospective(analysis, excerpts=True), evidence_in(analysis)]
    failed = (report for report in analysis.reports if report.can_be_repaired)
    return "\n".join(texts + [prompt_with_context(analysis, each, "en") for each in failed])


@cache
def schema(name):
    published = json.loads((SCHEMA_FOLDER / f"{name}.schema.json").read_bytes())
    return jsonschema.Draft202012Validator(published)

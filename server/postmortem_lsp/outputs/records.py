"""The published JSON records. Their schemas are generated from these classes."""

from datetime import datetime
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from postmortem_lsp.diagnosis.causes.cause import ActionKind, FindingCode, Fixer
from postmortem_lsp.diagnosis.finding import Decision, Severity

Count = Annotated[int, Meta(ge=0)]
Fingerprint = Annotated[str, Meta(pattern="^sha256:[0-9a-f]{64}$")]
ModelState = Literal["disabled", "skipped_clean", "pending", "completed", "failed"]
SessionState = Literal[
    "completed", "cancelled", "failed", "open", "unfinished", "empty", "unreadable"
]
Actionability = Literal[
    "actionable", "partly_actionable", "not_actionable", "insufficient_evidence"
]


class Record(Struct, rename="camel", omit_defaults=True):
    """A field whose value is its default is left out."""


class FindingRecord(Record, kw_only=True):
    """One problem. `lines` count from 1 in the decoded log; `variant` is a finer `cause`."""

    code: FindingCode
    cause: str
    variant: str | None = None
    severity: Severity
    step: Count
    title: str
    event_seqs: list[int]
    lines: list[Count]
    evidence: list[str]
    recommendation: str
    verification: str
    fixer: Fixer
    subagent_session_id: str | None = None
    resolution: Literal["fixed", "worked-around", "harmless"] | None = None
    resolved_at_step: Count | None = None


class ModelReview(Record, forbid_unknown_fields=True):
    """A model's choice among a report's findings. Its two texts are the model's own."""

    finding_code: FindingCode
    summary: Annotated[str, Meta(pattern=r"\S", max_length=600)]
    immediate_action: Annotated[str, Meta(pattern=r"\S", max_length=600)]
    evidence_steps: Annotated[list[int], Meta(min_length=1)]
    confidence: Literal["low", "medium", "high"]
    actionability: Actionability


class ReportRecord(Record, kw_only=True):
    """The diagnosis of one turn."""

    schema_version: Literal["2"]
    session_id: str
    turn: Count
    source_seq: Count
    decision: Decision
    inconclusive_reason: Literal["open_turn", "no_turn_events"] | None = None
    torn_tail: bool = False
    findings: list[FindingRecord]
    recovered: list[FindingRecord]
    model_state: ModelState
    model_review: ModelReview | None = None
    # Why the state is `failed`, in our own words.
    model_failure: str | None = None
    repair_prompt: str | None = None


class ReportEnvelope(Record):
    """The diagnoses of a range of turns."""

    schema_version: Literal["1"]
    reports: list[ReportRecord]


class Action(Record, kw_only=True, forbid_unknown_fields=True):
    id: str
    finding_code: FindingCode
    step: Count
    kind: ActionKind
    execution: Literal["copy_only"]
    action: str
    verification: str


class Plan(Record, kw_only=True, forbid_unknown_fields=True):
    """What to do about one turn, in order. Nothing in it is ever run."""

    schema_version: Literal["1"]
    session_id: str
    turn: Count
    source_seq: Count
    actions: Annotated[list[Action], Meta(min_length=1)]


class TurnPlan(Record):
    turn: Count
    plan: Plan | None = None


class PlanEnvelope(Record):
    """The plans of a range of turns."""

    schema_version: Literal["1"]
    plans: list[TurnPlan]


class Handoff(Record, kw_only=True):
    """All that a fresh session is told about a failed turn."""

    schema_version: Literal["1"]
    source_session_id: str
    source_turn: Count
    source_seq: Count
    repair_plan_fingerprint: Fingerprint
    prompt: str


class SessionRecord(Record, kw_only=True):
    """One line of a scan: a session, judged by its last turn. Every field is always present."""

    schema_version: Literal["1"]
    session_id: str
    parent_session_id: str | None
    agent: str | None
    time: Annotated[datetime, Meta(tz=True)] | None
    turn: Count
    state: SessionState
    decision: Decision
    cause: str | None
    variant: str | None
    fixer: Fixer | None
    findings: Count
    error: str | None


def to_json(record: Struct) -> str:
    return msgspec.json.format(msgspec.json.encode(record), indent=2).decode()


def fingerprint(record: Struct) -> str:
    """The digest of its compact JSON, with sorted keys."""
    import hashlib

    return "sha256:" + hashlib.sha256(msgspec.json.encode(record, order="sorted")).hexdigest()

"""The records that the evaluators read. Their schemas are generated from these classes."""

from typing import Annotated, Any, Literal

from msgspec import Meta

from postmortem_lsp.diagnosis.causes.cause import FindingCode
from postmortem_lsp.diagnosis.finding import Decision
from postmortem_lsp.outputs.records import Actionability, Count, Fingerprint, Record

# Past this, JSON's numbers are not exact, and sums of them can overflow.
_LARGEST = 2**53

Name = Annotated[str, Meta(pattern=r"\S")]
Arm = Literal["baseline", "postmortem"]
PrimaryIssue = Literal[FindingCode, "none", "other", "cancelled"]
LabelStatus = Literal["seed", "scripted"]
_DISTINCT = Meta(extra_json_schema={"uniqueItems": True})


class PairedRun(Record, kw_only=True, forbid_unknown_fields=True):
    """One attempt at a task, with the advice (`postmortem`) or without it (`baseline`)."""

    schema_version: Literal["1"]
    pair_id: Name
    task_id: Name
    arm: Arm
    success: bool
    task_fingerprint: Name
    tool_calls: Annotated[int, Meta(ge=0, le=_LARGEST)]
    elapsed_ms: Annotated[float, Meta(ge=0, le=_LARGEST)] | None = None


class VerifiedRun(PairedRun, kw_only=True):
    """A paired run that also states its protocol, environment, success check and plan."""

    task_fingerprint: Fingerprint
    protocol_id: Name
    environment_fingerprint: Fingerprint
    success_criterion_fingerprint: Fingerprint
    intervention: Literal["none", "repair_plan"]
    repair_plan_fingerprint: Fingerprint | None = None


_ARMS_SCHEMA = {
    "if": {"properties": {"arm": {"const": "baseline"}}},
    "then": {
        "properties": {"intervention": {"const": "none"}, "repairPlanFingerprint": {"type": "null"}}
    },
    "else": {
        "properties": {
            "intervention": {"const": "repair_plan"},
            "repairPlanFingerprint": {"type": "string"},
        },
        "required": ["repairPlanFingerprint"],
    },
}
VerifiedRunOfItsArm = Annotated[VerifiedRun, Meta(extra_json_schema=_ARMS_SCHEMA)]


class Labels(Record, kw_only=True, forbid_unknown_fields=True):
    schema_version: Literal["1"]
    record_id: Name
    primary_issue: PrimaryIssue
    evidence_steps: Annotated[list[Annotated[int, Meta(ge=1)]], _DISTINCT]
    actionability: Actionability
    notes: Annotated[str, Meta(max_length=500)] | None = None


class Annotation(Labels, kw_only=True):
    """One reviewer's labels for one dataset record."""

    reviewer_id: Name


class Adjudication(Labels, kw_only=True):
    """The labels that settle two reviews of one dataset record."""

    adjudicator_id: Name
    reviewer_ids: Annotated[list[Name], Meta(min_length=2, max_length=2), _DISTINCT]


class Origin(Record, kw_only=True):
    kind: Literal["dsh_public_fixture", "dsh_schema_synthetic"]
    repository: str
    revision: str
    path: str | None = None
    license: str
    acquired_at: str


class Expected(Record):
    decision: Decision
    finding_codes: list[FindingCode]
    label_status: LabelStatus


class DatasetRecord(Record, kw_only=True):
    """The events of one DSH turn without their text, and the diagnosis that they should get."""

    schema_version: Literal["1"]
    id: Name
    origin: Origin
    session_id: str
    turn: Count
    # Untyped, since some are malformed on purpose.
    events: list[dict[str, Any]]
    expected: Expected


class Manifest(Record):
    """What is read of the `manifest.json` beside a dataset's records."""

    name: str = ""
    purpose: str = ""
    label_status: str | None = None

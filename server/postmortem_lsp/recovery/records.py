"""The published record of an attempt's state."""

from datetime import UTC, datetime
from typing import Literal

from postmortem_lsp.outputs.records import Count, Fingerprint, Record
from postmortem_lsp.recovery.status import Status


class RecoveryState(Record, kw_only=True):
    """How an attempt stands. `completed` is about its execution; `taskSuccess` is the user's check.

    `recurringCauses` and `newCauses` are absent unless its turn ran to an end.
    """

    schema_version: Literal["1"]
    recovery_session_id: str
    source_session_id: str
    source_turn: Count
    repair_plan_fingerprint: Fingerprint
    state: Literal["running", "completed", "failed"]
    ended_turn: Count | None = None
    end_reason: str | None = None
    task_success: Literal["unverified", "passed", "failed"]
    started_at: datetime
    original_causes: list[str]
    recurring_causes: list[str] | None = None
    new_causes: list[str] | None = None
    verified_at: datetime | None = None
    verify_exit_code: int | None = None


def state_record(status: Status) -> RecoveryState:
    entry, end, verdict = status.entry, status.end, status.entry.verdict
    return RecoveryState(
        schema_version="1",
        recovery_session_id=entry.id,
        source_session_id=entry.source_id,
        source_turn=entry.source_turn,
        repair_plan_fingerprint=entry.plan,
        state=status.state,
        ended_turn=end.turn if end else None,
        end_reason=end.reason if end else None,
        task_success=status.task_success,
        started_at=_moment(entry.started),
        original_causes=entry.causes,
        recurring_causes=status.recurring,
        new_causes=status.new_causes,
        verified_at=_moment(verdict.time) if verdict else None,
        verify_exit_code=verdict.exit_code if verdict else None,
    )


def _moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(int(seconds), UTC)

"""What a scan says of one session."""

from pathlib import Path

from msgspec import Struct

from postmortem_lsp.diagnosis.finding import Decision
from postmortem_lsp.language import Phrase
from postmortem_lsp.outputs.records import SessionState


class Summary(Struct, frozen=True, kw_only=True):
    """One session, judged by its last turn. `path`, `title` and `project` are not shareable."""

    path: Path = Path()
    # None if the log could not be read.
    agent: str | None = None
    session_id: str = "unknown"
    # For a subagent, the session that started it.
    parent_id: str | None = None
    # How far it is nested below the rows before it.
    depth: int = 0
    # Seconds since the epoch: of the last event, or else of the log's last change.
    time: float = 0
    turn: int = 0
    state: SessionState = "unreadable"
    decision: Decision = "inconclusive"
    # Of the finding to fix first. `variant` is a finer `cause`.
    cause: str | None = None
    variant: str | None = None
    findings: int = 0
    # Both are masked, and empty without excerpts. A session with no title has its first prompt.
    title: str = ""
    project: str = ""
    # Why the log could not be read.
    error: Phrase | None = None

    @property
    def needs_attention(self) -> bool:
        return self.decision == "detected" or self.error is not None

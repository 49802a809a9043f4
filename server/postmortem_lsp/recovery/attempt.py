"""One attempt, from the start of the runtime to the record of how it ended."""

import time
import uuid
from collections.abc import Callable
from pathlib import Path

from postmortem_lsp.errors import PostmortemError
from postmortem_lsp.excerpts.timeline import SUBJECT_WIDTH, Row
from postmortem_lsp.language import Language, Phrase
from postmortem_lsp.recovery import store
from postmortem_lsp.recovery.progress import Steps
from postmortem_lsp.recovery.proposal import Proposal, causes_of
from postmortem_lsp.recovery.runtime import Runtime, StartError, runtime_for
from postmortem_lsp.recovery.status import INTERRUPTED, STOPPED, Status, status_of
from postmortem_lsp.sessions import analyse

_STARTED = Phrase("Started {id} ({sandbox}).", "已启动 {id}（{sandbox}）。")


class Attempt:
    """`run` blocks. `stop` may be called from another thread, or from a signal handler."""

    def __init__(
        self,
        proposal: Proposal,
        language: Language = "en",
        *,
        excerpts: bool = True,
        width: int = SUBJECT_WIDTH,
    ) -> None:
        self.id = f"postmortem-recovery-{uuid.uuid4()}"
        # The new session's log, once there is one.
        self.log: Path | None = None
        self.is_stopped = False
        self._proposal, self._language = proposal, language
        self._excerpts, self._width = excerpts, width

    def stop(self) -> None:
        self.is_stopped = True

    def run(self, tell: Callable[[Row], object]) -> Status | None:
        """Tells of the start and of each step. None if it was stopped before it had a session."""
        try:
            with (
                store.claiming(self._proposal.handoff.source_session_id),
                store.running(self.id),
                runtime_for(self._proposal, self.id) as runtime,
            ):
                if not self.is_stopped:
                    self._run_in(runtime, tell)
        except StartError:
            # Until our plugin is loaded, a terminal's Ctrl-C also ends the runtime.
            if not self.is_stopped:
                raise
        return status_of(self.id) if self.log else None

    def _run_in(self, runtime: Runtime, tell: Callable[[Row], object]) -> None:
        link, handoff = runtime.link(), self._proposal.handoff
        self.log = log = Path(link.log)
        entry = store.Entry(
            format=1,
            id=self.id,
            source_id=handoff.source_session_id,
            source_turn=handoff.source_turn,
            plan=handoff.repair_plan_fingerprint,
            causes=self._proposal.causes,
            started=time.time(),
            root=str(log.parents[2]),
        )
        store.save(entry)
        started = _STARTED.say(self._language, id=self.id, sandbox=link.sandbox)
        tell(Row((("dim", started),), text=started))
        steps = Steps(log, self._language, excerpts=self._excerpts, width=self._width)

        def tell_steps() -> None:
            for row in steps.new():
                tell(row)

        came_to_rest = False
        try:
            came_to_rest = runtime.work(tell_steps, lambda: self.is_stopped)
        finally:
            runtime.close()
            entry.end = _end_in(log) if came_to_rest else None
            entry.end = entry.end or store.End(reason=STOPPED if self.is_stopped else INTERRUPTED)
            store.save(entry)
        tell_steps()


def _end_in(log: Path) -> store.End | None:
    """That of the last turn: news from a subagent or a job opens turns after the first."""
    try:
        report = analyse(log, ended=True).last_report
    except PostmortemError:
        return store.End(reason="unknown")
    turn = report.turn
    if turn.ending is None or turn.ending.outcome == "cancelled":
        return None
    return store.End(reason=turn.ending.reason, turn=turn.number, causes=causes_of(report))

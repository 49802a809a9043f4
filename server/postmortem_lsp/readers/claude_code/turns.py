"""Where the turns of one conversation start and end.

The log marks neither. An ending is inferred from the last row, and undone if the turn goes on.
"""

from postmortem_lsp.trace import Ending, FailedRequest, Outcome, Prompt, Session, Timestamp, Turn

# Messages that were queued are written together, and answered together.
_SAME_BATCH_MS = 500


class Turns:
    def __init__(self, session: Session) -> None:
        self._turns = session.turns
        self.latest: Turn | None = None
        # Starts a turn if the model answers it.
        self.waiting: Prompt | None = None

    @property
    def unfinished(self) -> Turn | None:
        return self.latest if self.latest and self.latest.ending is None else None

    def prompted(self, prompt: Prompt) -> Turn:
        self.waiting = None
        turn = self.unfinished
        if turn is None or turn.step or not _is_same_batch(turn, prompt):
            turn = self._start(prompt.line, prompt.timestamp)
        turn.prompts.append(prompt)
        return turn

    def going_on(self, line: int, timestamp: Timestamp) -> Turn:
        """The turn that a request to the model belongs to."""
        turn = self.prompted(self.waiting) if self.waiting else self.latest
        if turn is None:
            return self._start(line, timestamp)
        if ending := turn.ending:
            turn.ending = None
            if ending.reason == "error":
                turn.failed_requests.append(_as_request(ending))
        return turn

    def end(self, outcome: Outcome, reason: str, cause: str | None = None) -> None:
        """End the latest turn at its last line so far."""
        if turn := self.latest:
            line, timestamp = turn.last_line, turn.last_timestamp
            turn.ending = Ending(
                line=line,
                step=turn.step,
                timestamp=timestamp,
                outcome=outcome,
                reason=reason,
                cause=cause,
            )

    def forget(self) -> None:
        self._turns.clear()
        self.latest = self.waiting = None

    def _start(self, line: int, timestamp: Timestamp) -> Turn:
        if turn := self.unfinished:
            last = turn.replies[-1] if turn.replies else None
            if last and last.has_text and not last.has_calls and last.step == turn.step:
                self.end("completed", "completed")
            else:
                self.end("cancelled", "superseded")
        number = len(self._turns) + 1
        self.latest = Turn(
            line=line, number=number, timestamp=timestamp, last_line=line, last_timestamp=timestamp
        )
        self._turns.append(self.latest)
        return self.latest


def _is_same_batch(turn: Turn, prompt: Prompt) -> bool:
    return bool(turn.time and prompt.time and abs(prompt.time - turn.time) < _SAME_BATCH_MS)


def _as_request(ending: Ending) -> FailedRequest:
    request = FailedRequest(line=ending.line, step=ending.step, timestamp=ending.timestamp)
    request.cause, request.error_code = ending.cause, ending.error_code
    request.http_status = ending.http_status
    return request

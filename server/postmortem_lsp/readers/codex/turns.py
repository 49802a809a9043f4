"""Where turns start and how they end, also in the versions that log neither."""

from collections.abc import Callable

from postmortem_lsp.readers.codex import endings, names, rows
from postmortem_lsp.readers.codex.cursor import Cursor
from postmortem_lsp.readers.codex.steps import Steps
from postmortem_lsp.signals.digests import digest
from postmortem_lsp.trace import (
    Compaction,
    Digest,
    Ending,
    FailedRequest,
    Outcome,
    Prompt,
    Retry,
    Session,
    Turn,
)

_STOPS = ("interrupted", "replaced", "review_ended")


class Turns:
    def __init__(self, session: Session, cursor: Cursor, on_start: Callable[[], None]) -> None:
        self.steps = Steps(cursor)
        self._session, self._at, self._on_start = session, cursor, on_start
        self._by_id: dict[str, Turn] = {}
        self._not_rolled_back: list[Turn] = []
        self._limits: rows.RateLimits | None = None
        self._model: Digest | None = None
        self._has_prompt_events = False
        # Whether Codex logged the current turn's start, and so will log its end.
        self._is_marked = False
        # Whether the current turn's ending is a guess, which more output of the model refutes.
        self._is_end_guessed = False
        # Versions that mark no turns log the context before each request.
        self._is_request_open = False

    @property
    def is_over(self) -> bool:
        turn = self._at.turn
        return not turn.number or (turn.ending is not None and not self._is_end_guessed)

    def started(self, row: rows.TurnStarted) -> None:
        turn = self._at.turn
        turn_id = row.turn_id if isinstance(row.turn_id, str) else ""
        if turn_id and self._by_id.get(turn_id) is turn:
            turn.ending = None
        elif self._is_marked or self.is_over or turn.replies or self._is_request_open:
            self._settle_unmarked()
            turn = self._start()
        self._by_id[turn_id], self._is_marked = turn, True
        if isinstance(row.model_context_window, int):
            turn.context_window = row.model_context_window

    def prompted(self, text: str, *, is_event: bool) -> None:
        """A prompt is logged as input to the model, and by all but the oldest as an event too."""
        turn = self._at.turn
        if self._has_prompt_events and not is_event:
            return
        if is_event and not self._has_prompt_events:
            self._has_prompt_events = True
            if turn.prompts and turn.prompts[-1].step == turn.step and not self.is_over:
                turn.prompts[-1:] = [Prompt(**self._at.place(), digest=digest(text))]
                return
        self.tasked(text)

    def tasked(self, text: str) -> None:
        turn = self._at.turn
        if self.is_over or self._settle_unmarked() or turn.ending:
            turn = self._start()
        self.steps.close()
        last = turn.prompts[-1] if turn.prompts else None
        if not (last and last.step == turn.step and last.digest == digest(text)):
            turn.prompts.append(Prompt(**self._at.place(), digest=digest(text)))

    def requested(self, model: Digest | None) -> None:
        self._model, self._is_request_open = model, True
        if self._at.turn.ending is None:
            self._at.turn.model = model

    def answering(self) -> None:
        """The model has produced something, so its turn is under way."""
        turn = self._at.turn
        self._is_request_open = False
        if turn.ending or not turn.number:
            if self.is_over:
                self._start()
            else:
                turn.ending = None

    def said(self, text: str, phase: object) -> None:
        if self.is_over and self._at.turn.number:
            return  # Codex itself speaks as the model after a review was stopped
        self.answering()
        reply = self.steps.said(text)
        if not self._is_marked and not reply.has_calls and phase != "commentary":
            self._end("completed", "completed", is_guess=True)

    def counted(self, row: rows.TokenCount) -> None:
        self._limits = row.rate_limits or self._limits
        if row.info:
            self.steps.counted(row.info)
            turn = self._at.turn
            turn.context_window = row.info.model_context_window or turn.context_window

    def compacted(self, row: rows.Compacted) -> None:
        turn = self._at.turn
        self.steps.compacted(row.message)
        turn.compactions.append(Compaction(**self._at.place()))

    def completed(self, row: rows.TurnComplete) -> None:
        if not self._is_current(row.turn_id):
            return
        turn = self._at.turn
        is_answered = self.steps.finish() or row.last_agent_message
        if error := endings.error_of(row):
            self._fail(error)
        elif turn.ending and turn.ending.outcome == "failed":
            pass  # an `error` row has said why
        elif is_answered or not (turn.prompts or turn.calls_as_read):
            self._end("completed", "completed")
        else:
            self._end_unanswered()
        self._is_end_guessed = False

    def aborted(self, row: rows.TurnAborted) -> None:
        if not self._is_current(row.turn_id):
            return
        self.steps.close()
        if row.reason in _STOPS:
            self._end("cancelled", "aborted")
        else:
            self._end("failed", "aborted").cause = "turn-aborted"
        _abort_calls(self._at.turn)

    def errored(self, error: rows.Error) -> None:
        if not self.is_over and endings.code_of(error) not in names.SIDE_ERRORS:
            self._fail(error)
            self._is_end_guessed = True

    def retried(self, error: rows.StreamError) -> None:
        if self.is_over:
            return
        self.steps.close()
        turn = self._at.turn
        place = self._at.place()
        place["step"] += 1
        # Codex logs the notice and then retries without a further row.
        retry = Retry(**place, started=True)
        turn.failed_requests.append(FailedRequest(**place, retry=retry))
        endings.describe_failure(turn.failed_requests[-1], error)
        endings.describe_retry(retry, error)

    def rolled_back(self, row: rows.RolledBack) -> None:
        """The count is of the user's messages, of which a turn can have none or several."""
        left = row.num_turns
        while left > 0 and self._not_rolled_back:
            turn = self._not_rolled_back.pop()
            left -= len(turn.prompts)
            end = turn.ending or Ending(line=turn.last_line, outcome="cancelled", reason="")
            turn.ending = Ending(
                line=end.line,
                step=turn.step,
                seq=end.seq,
                timestamp=end.timestamp,
                outcome="cancelled",
                reason="rolled-back",
            )
            _abort_calls(turn)
            self._is_end_guessed = False

    def _start(self) -> Turn:
        at, turns = self._at, self._session.turns
        self.steps.start_turn()
        self._on_start()
        turn = Turn(line=at.line, number=len(turns) + 1, timestamp=at.timestamp, model=self._model)
        turn.context_window, at.turn = at.turn.context_window, turn
        turns.append(turn)
        self._not_rolled_back.append(turn)
        self._is_marked = self._is_end_guessed = self._is_request_open = False
        return turn

    def _is_current(self, turn_id: object) -> bool:
        """A review ends under an id that no turn started with, so an unknown id is taken too."""
        named = self._by_id.get(turn_id) if turn_id and isinstance(turn_id, str) else None
        return not self.is_over and named in (None, self._at.turn)

    def _settle_unmarked(self) -> bool:
        """New input has come. Whether that shows an unmarked, open turn to have stopped."""
        turn = self._at.turn
        if self._is_marked or turn.ending or not turn.number:
            return False
        if any(call.status == "aborted" for call in turn.calls_as_read[-1:]):
            ending = self._end("cancelled", "aborted")
        elif any(call.status == "pending" for call in turn.calls_as_read):
            if self._session.model:
                return True  # these versions would have logged an interruption
            ending = self._end("cancelled", "aborted")
            _abort_calls(turn)
        elif self._is_request_open:
            is_answered = self.steps.finish()
            ending = self._end("completed", "completed") if is_answered else self._end_unanswered()
        else:
            return False  # the user added to a turn that was running
        ending.line, ending.seq, ending.timestamp = turn.last_line, turn.seq, turn.last_timestamp
        return True

    def _end(self, outcome: Outcome, reason: str, *, is_guess: bool = False) -> Ending:
        ending = self._at.turn.ending = Ending(**self._at.place(), outcome=outcome, reason=reason)
        self._is_end_guessed = is_guess
        return ending

    def _end_unanswered(self) -> Ending:
        """Most versions leave errors out of the log. Only the missing answer shows one."""
        ending = self._end("failed", "error")
        ending.cause = "provider-quota" if endings.is_used_up(self._limits) else "unlogged-error"
        return ending

    def _fail(self, error: rows.Error) -> None:
        turn = self._at.turn
        if endings.is_of_compaction(error) and turn.ending is None:
            turn.compactions.append(Compaction(**self._at.place(), cause="compaction-failed"))
        endings.describe_failure(self._end("failed", "error"), error)


def _abort_calls(turn: Turn) -> None:
    for call in turn.calls_as_read:
        if call.status == "pending":
            call.status, call.cause = "aborted", "call-aborted"

"""From the rows of one conversation, the main one or a subagent's, to its trace."""

from postmortem_lsp.readers import facts
from postmortem_lsp.readers.claude_code import failures, prompts, texts
from postmortem_lsp.readers.claude_code.calls import Calls
from postmortem_lsp.readers.claude_code.rows import Attachment, Block, Message, Row, text_in
from postmortem_lsp.readers.claude_code.turns import Turns
from postmortem_lsp.signals.digests import digest
from postmortem_lsp.trace import (
    Call,
    Compaction,
    Ending,
    Event,
    FailedRequest,
    Prompt,
    Reply,
    Retry,
    Session,
    Timestamp,
    Turn,
    milliseconds,
)

_FAILED_STOPS = {
    "max_tokens": "max-tokens",
    "model_context_window_exceeded": "context-overflow",
    "refusal": "content-filtered",
}
# What Claude Code writes in the model's name to keep the history well-formed.
_SYNTHETIC = "<synthetic>"
_FILLERS = ("No response requested.", "(no content)")
_COMPACTION_ERRORS = ("Error during compaction", "Error compacting", "Compaction failed")
_LONGEST_DELAY_MS = 10**9


class Conversation:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.turns = Turns(session)
        self.calls = Calls()
        self._line = 0
        self._timestamp: Timestamp = None
        self._model: str | None = None
        self._first_directory = ""
        # The shell keeps its directory between calls. None while that is the session's own.
        self._directory: str | None = None
        # Each block of a reply has a row of its own, and results can come between them.
        self._reply: Reply | None = None
        self._reply_id: str | None = None
        self._reply_text = ""
        self._has_result = False
        # A quick tool's result can be written before its call.
        self._early: dict[str, tuple[Event, Block, Row]] = {}

    def take(self, number: int, row: Row) -> None:
        self._line = number
        self._timestamp = row.timestamp
        if not self._first_directory and row.cwd:
            self._first_directory, self.session.created = row.cwd, milliseconds(row.timestamp)
            self.session.directory = Event(line=number, part=texts.DIRECTORY)
        if message := row.message:
            if row.type == "assistant":
                self._assistant(row, message)
            elif row.type == "user":
                self._user(row, message.content)
        elif row.type == "system":
            self._system(row)
        elif row.attachment:
            self._attachment(row.attachment)

    def drop_inherited(self) -> None:
        """All so far is a copy of another session, and counts in that one's log."""
        self.turns.forget()
        self.calls, self._reply = Calls(), None
        self._first_directory, self._directory = "", None

    def _reach(self, turn: Turn) -> Turn:
        turn.last_line, turn.last_timestamp = self._line, self._timestamp or turn.last_timestamp
        return turn

    def _next_request(self) -> Turn:
        """Go on to a new step, unless a failed request has begun it."""
        turn = self._reach(self.turns.going_on(self._line, self._timestamp))
        turn.step = turn.replies[-1].step + 1 if turn.replies else 1
        if turn.failed_requests and (retry := turn.failed_requests[-1].retry):
            retry.started = True
        self._reply = None
        return turn

    def _assistant(self, row: Row, message: Message) -> None:
        content = message.content
        blocks = [Block("text", content)] if isinstance(content, str) else content
        if row.is_api_error_message:
            self._gave_up(row)
            return
        if message.model == _SYNTHETIC and text_in(content) in _FILLERS:
            return
        turn, reply = self._reply_to(message, blocks)
        for part, block in enumerate(blocks):
            if block.type == "tool_use":
                reply.has_calls, reply.wording = True, None
                call = Call(line=self._line, part=part, step=reply.step, timestamp=self._timestamp)
                self.calls.called(turn, call, block, self._directory)
                if block.id in self._early:
                    self._result(*self._early.pop(block.id))
            elif block.type == "text" and block.text.strip() and block.text not in _FILLERS:
                # The last text is the answer, so that is where the reply is shown.
                reply.line, reply.has_text, self._reply_text = self._line, True, block.text
            elif block.type in ("thinking", "redacted_thinking"):
                reply.has_reasoning = True
        if usage := message.usage:
            cached = (usage.cache_read_input_tokens or 0) + (usage.cache_creation_input_tokens or 0)
            reply.input_tokens = (usage.input_tokens or 0) + cached
            reply.output_tokens = usage.output_tokens or 0
        if not reply.has_calls:
            self._stopped(reply, message.stop_reason)

    def _reply_to(self, message: Message, blocks: list[Block]) -> tuple[Turn, Reply]:
        turn, reply = self.turns.latest, self._reply
        # The text that had arrived when the user interrupted is written under an id of its own.
        is_rest = message.model == _SYNTHETIC and self.turns.unfinished
        if turn and reply and (message.id == self._reply_id or is_rest):
            # Some gateways give all replies one id, or none. Only a call can follow a result.
            is_call = message.id and blocks and blocks[0].type == "tool_use"
            if is_call or not self._has_result:
                if turn.ending and turn.ending.outcome == "completed":
                    turn.ending = None
                return self._reach(turn), reply
        turn = self._next_request()
        self._reply = reply = Reply(line=self._line, step=turn.step, timestamp=self._timestamp)
        self._reply_id, self._reply_text, self._has_result = message.id, "", False
        turn.replies.append(reply)
        if message.model != self._model and message.model != _SYNTHETIC:
            self._model = message.model
            self.session.model = Event(line=self._line, part=texts.MODEL)
        turn.model = digest(self._model)
        return turn, reply

    def _stopped(self, reply: Reply, reason: str | None) -> None:
        """Many versions log no reason. Then text is the answer, unless it leads up to a call."""
        if reason in _FAILED_STOPS:
            self.turns.end("failed", reason, _FAILED_STOPS[reason])
        elif reason in ("end_turn", "stop_sequence") or (
            reason is None
            and reply.has_text
            and not self._reply_text.rstrip().endswith((":", "："))
        ):
            self._completed()

    def _completed(self) -> None:
        if self._reply and not self._reply.has_calls:
            facts.describe_reply(self._reply, self._reply_text)
        self.turns.end("completed", "completed")

    def _gave_up(self, row: Row) -> None:
        turn = self._next_request()
        if "Request was aborted" in failures.message_of(row):
            self.turns.end("cancelled", "interrupted-by-user")
            return
        turn.ending = Ending(
            line=self._line,
            step=turn.step,
            timestamp=self._timestamp,
            outcome="failed",
            reason="error",
        )
        failures.describe(turn.ending, row)

    def _retrying(self, row: Row) -> None:
        turn, time = self.turns.latest, milliseconds(self._timestamp)
        # The row can be written after the reply that overcame the error.
        if turn and time and turn.last_time and time < turn.last_time and not self.turns.waiting:
            return
        turn = self._next_request()
        request = FailedRequest(line=self._line, step=turn.step, timestamp=self._timestamp)
        failures.describe(request, row)
        request.retry = Retry(
            line=self._line, step=turn.step, timestamp=self._timestamp, limit=row.max_retries
        )
        request.retry.attempt = row.retry_attempt
        request.retry.delay_ms = round(max(0, min(row.retry_in_ms, _LONGEST_DELAY_MS)))
        turn.failed_requests.append(request)

    def _user(self, row: Row, content: list[Block] | str) -> None:
        if row.cwd:
            self._directory = None if row.cwd == self._first_directory else row.cwd
        has_results = False
        if not isinstance(content, str):
            for part, block in enumerate(content):
                if block.type == "tool_result":
                    has_results = True
                    self._result(
                        Event(line=self._line, part=part, timestamp=self._timestamp), block, row
                    )
            if has_results and len(content) == 1:
                return
        if row.is_compact_summary:
            self._compacted(None)
            return
        kind = prompts.kind_of(content, row.is_meta, row.origin)
        if not has_results or kind in ("interruption", "fork"):
            self._text(kind, prompts.words_in(content))

    def _result(self, result: Event, block: Block, row: Row) -> None:
        call, is_stopped = self.calls.returned(result, block, row)
        if call is None:
            self._early[block.tool_use_id] = result, block, row
            return
        turn, self._has_result = self.turns.latest, True
        if turn is None or call.line < turn.line:
            return
        self._reach(turn)
        if is_stopped:
            self.turns.end("cancelled", "interrupted-by-user")
        elif call.tool == "StructuredOutput" and call.status == "ok":
            self._completed()

    def _text(self, kind: prompts.Kind, words: str) -> None:
        turns = self.turns
        prompt = Prompt(line=self._line, timestamp=self._timestamp, digest=digest(words))
        if kind == "fork":
            self.drop_inherited()
        if kind in ("prompt", "fork"):
            turns.prompted(prompt)
            self._reply = None
            self._early.clear()
        elif kind == "command" and not self._is_in_skill():
            turns.waiting = prompt
        elif kind == "output":
            self._command_printed(words)
        elif kind == "notification":
            self._notified(words)
        elif kind == "interruption":
            self._interrupted()
        elif kind == "hook-stop":
            self._hook_stopped()
        elif kind == "resumption" and turns.unfinished:
            turns.end("failed", "interrupted", "runtime-killed")
        elif turns.latest is None:
            turns.waiting = turns.waiting or prompt

    def _is_in_skill(self) -> bool:
        """A skill that the model calls is logged like one that the user types."""
        turn = self.turns.unfinished
        return bool(
            turn and turn.calls_as_read and turn.calls_as_read[-1].tool in ("Skill", "SlashCommand")
        )

    def _command_printed(self, words: str) -> None:
        if self.turns.unfinished:
            self.turns.waiting = None
        if words.startswith("<local-command-stderr>") and any(
            error in words[:80] for error in _COMPACTION_ERRORS
        ):
            self._compacted("compaction-failed")

    def _interrupted(self) -> None:
        turns = self.turns
        turn = turns.prompted(turns.waiting) if turns.waiting else turns.latest
        if turn is None or (turn.ending and turn.ending.outcome == "failed"):
            return
        self._reach(turn)
        for call in turn.calls_as_read:
            if call.status == "pending":
                call.status = "aborted"
        turns.end("cancelled", "interrupted-by-user")

    def _hook_stopped(self) -> None:
        self._reach(self.turns.going_on(self._line, self._timestamp))
        self.turns.end("failed", "blocked", "hook-denied")

    def _notified(self, words: str) -> None:
        turn, self.turns.waiting = self.turns.latest, None
        if turn is None:
            return
        notice = Call(line=self._line, step=turn.step, timestamp=self._timestamp, status="ok")
        notice.result = Event(line=self._line, step=turn.step, timestamp=self._timestamp)
        # The turn is as good as open: the model is woken to read this.
        ending, turn.ending = turn.ending, None
        if self.calls.notified(turn, notice, words):
            self._reach(turn).calls_as_read.append(notice)
        turn.ending = ending

    def _compacted(self, cause: str | None) -> None:
        turn = self.turns.latest
        if turn is None:
            return
        # A boundary and the summary after it are one compaction.
        last = turn.compactions[-1] if turn.compactions else None
        if cause or not last or last.cause or last.step != turn.step:
            compaction = Compaction(
                line=self._line, step=turn.step, timestamp=self._timestamp, cause=cause
            )
            turn.compactions.append(compaction)
            turn.last_line = self._line

    def _system(self, row: Row) -> None:
        if row.subtype == "api_error":
            self._retrying(row)
        elif row.subtype == "compact_boundary":
            self._compacted(None)
        elif row.subtype == "local_command":
            self._command_printed(row.content)
        elif row.subtype in ("turn_duration", "stop_hook_summary"):
            if turn := self.turns.unfinished:
                self._reach(turn)
                self._completed()
        elif row.content.startswith(texts.BLOCKED_PROMPT):
            self.turns.prompted(Prompt(line=self._line, timestamp=self._timestamp))
            self._hook_stopped()

    def _attachment(self, attachment: Attachment) -> None:
        kind, turn = attachment.type, self.turns.unfinished
        if kind == "queued_command":
            self._queued(attachment)
        elif attachment.decision == "deny" or (
            kind == "hook_blocking_error" and attachment.hook_event == "PreToolUse"
        ):
            self.calls.denied_by_hook(attachment.call_id)
        elif kind == "hook_stopped_continuation" and turn and "Stop" not in attachment.hook_event:
            self._hook_stopped()
        elif kind == "max_turns_reached" and turn:
            self._reach(turn)
            self.turns.end("failed", "max-turns", "turn-failed")

    def _queued(self, attachment: Attachment) -> None:
        """A message that reached the model in the middle of a turn."""
        words = prompts.words_in(attachment.prompt)
        kind = prompts.kind_of(attachment.prompt, attachment.is_meta, attachment.origin)
        if kind == "notification":
            self._notified(words)
        elif kind == "prompt" and (turn := self.turns.latest):
            prompt = Prompt(
                line=self._line, step=turn.step, timestamp=self._timestamp, digest=digest(words)
            )
            self._reach(turn).prompts.append(prompt)

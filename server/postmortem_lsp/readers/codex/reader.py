"""From the lines of a Codex rollout to a trace."""

from collections.abc import Callable
from datetime import datetime
from typing import Any

from postmortem_lsp.readers import facts
from postmortem_lsp.readers.codex import names, prompts, rows
from postmortem_lsp.readers.codex.calls import Calls
from postmortem_lsp.readers.codex.cursor import Cursor
from postmortem_lsp.readers.codex.forks import Inheritance
from postmortem_lsp.readers.codex.tools import Request
from postmortem_lsp.readers.codex.turns import Turns
from postmortem_lsp.signals.digests import digest, shareable_id
from postmortem_lsp.trace import Event, Session, Timestamp, Turn, milliseconds

# Looking up a class method binds it anew, which would be done for every row.
_parse_date = datetime.fromisoformat


class CodexReader:
    def __init__(self) -> None:
        self.session = Session(agent="codex")
        # Turn 0 takes what comes before the first turn, and is never shown.
        self._at = Cursor(Turn(line=0, number=0))
        self._calls = Calls(self._at)
        self._turns = Turns(self.session, self._at, self._calls.start_turn)
        self._header: rows.Meta | None = None
        self._header_timestamp: Timestamp = None
        self._turns_before_header = 0
        self._inheritance: Inheritance | None = None

    def lose(self, number: int) -> None:
        facts.note_damage(self.session, number)

    def take(self, number: int, row: rows.Row, is_unsendable: bool = False) -> None:
        at, payload = self._at, row.payload
        handler = _HANDLERS.get(type(payload))
        at.line = number
        if handler:
            at.timestamp = _date(row.timestamp)
            at.seq = row.ordinal if type(row.ordinal) is int else None
            if self._inheritance:
                if not self._inheritance.ends_at(row, at.timestamp):
                    return
                self._inheritance = None
            handler(self, payload)
        turn = at.turn
        if turn.ending is None or turn.ending.line == number:
            turn.last_line, turn.seq = number, at.seq
            turn.last_timestamp = at.timestamp or turn.last_timestamp

    def _meta(self, meta: rows.Meta) -> None:
        earlier, turn_count = self._header, len(self.session.turns)
        if earlier is None:
            self._identify(meta)
        elif meta.id == earlier.id:
            return
        elif turn_count == self._turns_before_header and not meta.forked_from_id:
            # The parent's header opens the copy, also in forks whose own names no parent.
            self._inheritance = Inheritance(earlier, self._header_timestamp, has_copy=True)
            return
        self._header, self._header_timestamp = meta, self._at.timestamp
        self._turns_before_header = turn_count
        self._calls.programs.are_commands_logged = meta.history_mode == "paginated"
        if meta.forked_from_id:
            self._inheritance = Inheritance(meta, self._at.timestamp, has_copy=False)

    def _identify(self, meta: rows.Meta) -> None:
        session = self.session
        origin = meta.source.get("subagent") if isinstance(meta.source, dict) else None
        spawn = origin.get("thread_spawn") if isinstance(origin, dict) else None
        parent = facts.string_at(spawn, "parent_thread_id") or meta.parent_thread_id
        session.is_subagent = bool(origin or parent) or meta.thread_source == "subagent"
        session.id = _session_id(meta.id) or session.id
        session.parent = _session_id(parent or meta.forked_from_id)
        session.created = milliseconds(_date(meta.timestamp) or self._at.timestamp)
        if meta.cwd:
            session.directory = Event(line=self._at.line)

    def _context(self, context: rows.Context) -> None:
        session, at = self.session, self._at
        session.model = Event(line=at.line)
        if context.cwd and not session.directory:
            session.directory = session.model
        self._calls.sandboxed(context.sandbox_policy)
        self._turns.requested(digest(context.model) if isinstance(context.model, str) else None)

    def _renamed(self, row: rows.Renamed) -> None:
        self.session.title = Event(line=self._at.line) if row.thread_name else None

    def _message(self, message: rows.Message) -> None:
        if message.role == "assistant":
            self._turns.said(rows.text_in(message.content), message.phase)
        elif message.role == "user":
            text = rows.text_in(message.content)
            if not self.session.directory and prompts.directory_in(text):
                self.session.directory = Event(line=self._at.line)
            self._calls.children.notified(text)
            self._prompt(message)

    def _prompt(self, message: rows.Message | rows.UserMessage) -> None:
        if (text := prompts.typed_text(message)) is not None:
            self._turns.prompted(text, is_event=isinstance(message, rows.UserMessage))

    def _mail(self, mail: rows.AgentMail) -> None:
        text = rows.text_in(mail.content)
        if text.startswith("Message Type: NEW_TASK"):
            self._turns.tasked(prompts.typed_text(mail) or "")
        else:
            self._calls.children.mailed(mail.author, text)

    def _reasoning(self, row: rows.Reasoning) -> None:
        self._turns.answering()
        self._turns.steps.reasoned()

    def _call(self, row: rows.FunctionCall | rows.CustomCall | rows.LocalShellCall) -> None:
        self._turns.answering()
        self._turns.steps.called()
        call_id = row.call_id or (row.id if isinstance(row, rows.LocalShellCall) else None)
        self._calls.called(call_id or "", Request.of(row))

    def _hosted(self, row: rows.Payload) -> None:
        """A tool that needs no answer from this machine. What follows it is a new step."""
        self._turns.answering()
        self._turns.steps.called()
        self._calls.hosted(Request.of(row))
        self._turns.steps.close()

    def _output(self, row: rows.Output) -> None:
        self._turns.steps.close()
        self._calls.returned(row)


def _spellings(base: type) -> list[type]:
    return base.__subclasses__()


# Bound methods would tie a reader to itself, and keep its trace until the next collection.
_BY_BASE: dict[type, Callable[[CodexReader, Any], object]] = {
    rows.Meta: CodexReader._meta,
    rows.Context: CodexReader._context,
    rows.Renamed: CodexReader._renamed,
    rows.Message: CodexReader._message,
    rows.UserMessage: CodexReader._prompt,
    rows.AgentMail: CodexReader._mail,
    rows.Reasoning: CodexReader._reasoning,
    **dict.fromkeys((rows.FunctionCall, rows.CustomCall, rows.LocalShellCall), CodexReader._call),
    **dict.fromkeys((rows.WebSearch, rows.ToolSearch, rows.ImageGeneration), CodexReader._hosted),
    rows.Output: CodexReader._output,
    rows.CommandEnd: lambda reader, row: reader._calls.command_ended(row),
    rows.PatchEnd: lambda reader, row: reader._calls.patch_ended(row),
    rows.McpEnd: lambda reader, row: reader._calls.mcp_ended(row),
    rows.McpItem: lambda reader, row: reader._calls.mcp_ended(row),
    rows.ChildActivity: lambda reader, row: reader._calls.children.identified(row),
    rows.TurnStarted: lambda reader, row: reader._turns.started(row),
    rows.TurnComplete: lambda reader, row: reader._turns.completed(row),
    rows.TurnAborted: lambda reader, row: reader._turns.aborted(row),
    rows.RolledBack: lambda reader, row: reader._turns.rolled_back(row),
    rows.Error: lambda reader, row: reader._turns.errored(row),
    rows.StreamError: lambda reader, row: reader._turns.retried(row),
    rows.TokenCount: lambda reader, row: reader._turns.counted(row),
    rows.Compacted: lambda reader, row: reader._turns.compacted(row),
}
# A subclass is another spelling of its base, unless it has a handler of its own.
_HANDLERS = {
    spelling: handler for base, handler in _BY_BASE.items() for spelling in _spellings(base)
} | _BY_BASE


def _session_id(raw: object) -> str | None:
    return shareable_id(raw, names.SESSION_ID) if raw and isinstance(raw, str) else None


def _date(text: Any) -> datetime | None:
    try:
        return _parse_date(text)
    except (TypeError, ValueError):
        return None

"""What a timeline row calls its event: a tool's name, and one masked line about it."""

import re
from collections.abc import Callable, Iterable

from postmortem_lsp.excerpts.snippets import one_line
from postmortem_lsp.readers.agent import Text
from postmortem_lsp.readers.transcript import Transcript
from postmortem_lsp.trace import MCP_TOOL, PLUGIN_TOOL, UNKNOWN_TOOL, Call, Event, Prompt, Reply

_SHORT_TOOLS = {MCP_TOOL: "mcp", PLUGIN_TOOL: "plugin", UNKNOWN_TOOL: "unknown"}
_JOINT = r"[\"']?\s*(?:&&|;|\n)\s*"


class Labels:
    """Reads and masks each event's text once. With `excerpts` off it reads nothing."""

    def __init__(self, transcript: Transcript, width: int, *, excerpts: bool) -> None:
        self.width = width
        self._transcript = transcript
        self._excerpts = excerpts
        self._known: dict[Event, str] = {}
        # A reader may move an event to a later line, which has its text.
        self._read_at: dict[Event, tuple[int, int]] = {}
        self._directory = transcript.directory().rstrip("/\\")

    def learn(self, events: Iterable[Event], go_on: Callable[[], object] | None = None) -> None:
        """`go_on` may raise to stop."""
        if self._excerpts:
            unknown = (e for e in events if self._read_at.get(e) != (e.line, e.part))
            for event, text in self._transcript.texts(unknown):
                self._known[event] = self._label(event, text)
                self._read_at[event] = event.line, event.part
                if go_on:
                    go_on()

    def of(self, event: Event) -> str:
        if event in self._known:
            return self._known[event]
        return (event.command.program or "") if isinstance(event, Call) and event.command else ""

    def _label(self, event: Event, text: Text) -> str:
        if isinstance(event, Prompt | Reply):
            return f'"{one_line(text.body, self.width - 2)}"' if text.body.strip() else ""
        if not isinstance(event, Call):
            return one_line(text.body, self.width)
        subject = relative(text.subject, self._directory)
        if event.tool in _SHORT_TOOLS:
            subject = f"{text.name.removeprefix('mcp__')} {subject}"
        return one_line(subject, self.width)


def tool_of(call: Call) -> str:
    return _SHORT_TOOLS.get(call.tool, call.tool)


def relative(subject: str, directory: str) -> str:
    """Without the session's own directory, which would fill the row and say nothing."""
    if len(directory) < 2 or directory not in subject:
        return subject
    before, _, after = subject.partition(directory)
    if before in ("cd ", 'cd "', "cd '") and (joint := re.match(_JOINT, after)):
        return after[joint.end() :]
    return after[1:] if not before and after[:1] in ("/", "\\") and after[1:] else subject

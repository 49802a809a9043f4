"""From the text of calls and replies to the facts that a trace keeps. Shared by all readers."""

from collections.abc import Iterable
from typing import Any

import msgspec

from postmortem_lsp.logs import limits
from postmortem_lsp.readers.command_lines import intent_of
from postmortem_lsp.signals import replies
from postmortem_lsp.signals.digests import digest, file_of, output_digest, shape_digest
from postmortem_lsp.trace import Call, Damage, Reply, Session


class _Wording:
    """Reading prose is slow and most replies are never asked about, so it waits until then."""

    __slots__ = ("_text",)

    def __init__(self, text: str) -> None:
        self._text = replies.abridged(text)

    def claims(self) -> frozenset[str]:
        return replies.success_claims(self._text)

    def stalls(self) -> bool:
        return replies.announces_action(self._text) or replies.is_repetitive(self._text)

    def __repr__(self) -> str:
        return f"Wording(claims={sorted(self.claims())}, stalls={self.stalls()})"


def describe_shell(call: Call, line: str, directory: str | None = None) -> None:
    call.intent = intent_of(line, directory)
    call.key = digest((line.strip(), directory))
    call.shape = shape_digest(line)


def describe_tool(call: Call, arguments: dict[str, Any], paths: Iterable[str] = ()) -> None:
    """`arguments` are those that change what the tool does, without labels meant for people."""
    text = msgspec.json.encode(arguments, order="sorted")
    call.named_files = tuple(map(file_of, paths))
    call.key = digest((call.tool_key, text))
    call.shape = digest((call.tool_key, shape_digest(text)))


def describe_output(call: Call, output: str) -> None:
    call.output, call.output_size = output_digest(output), len(output)


def describe_reply(reply: Reply, text: str) -> None:
    """Call this once `has_calls` is set."""
    reply.has_text = bool(text) and not text.isspace()
    if reply.has_text and not reply.has_calls:
        reply.wording = _Wording(text)


def note_damage(session: Session, line: int, cause: str = "damaged-log") -> None:
    """Charge damage to the latest turn, or to the session if there is none yet."""
    session.damaged_lines += 1
    limits.check(session.damaged_lines, limits.BAD_LINES, limits.TOO_MANY_BAD_LINES)
    turn = session.turns[-1] if session.turns else None
    found = turn.damage if turn else session.damage
    # A run of bad lines is one place, however long it is.
    if found and found[-1].cause == cause and found[-1].last_line + 1 >= line:
        found[-1].last_line = line
    else:
        found.append(Damage(line=line, last_line=line, step=turn.step if turn else 0, cause=cause))


def string_at(mapping: object, *keys: str) -> str:
    """The first of these keys that holds a string, whatever `mapping` turns out to be."""
    if isinstance(mapping, dict):
        for key in keys:
            if isinstance(value := mapping.get(key), str) and value:
                return value
    return ""

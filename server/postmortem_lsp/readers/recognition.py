"""Which agent wrote a log, told by its first rows; or else what the file is."""

from collections.abc import Iterator

from postmortem_lsp.errors import PostmortemError
from postmortem_lsp.language import Phrase
from postmortem_lsp.logs.frames import GAP
from postmortem_lsp.logs.limits import LINE_BYTES
from postmortem_lsp.logs.log import Batch, Log, numbered
from postmortem_lsp.logs.rows import as_object
from postmortem_lsp.readers import agents
from postmortem_lsp.readers.agent import Agent

_EMPTY = Phrase("the log is empty", "日志为空")
UNDECODABLE = Phrase(
    "the zstd data is damaged or cut off before its first record",
    "zstd 数据已损坏，或在第一条记录之前就被截断",
)
_CUT = Phrase("the log is cut off inside its first record", "日志在第一条记录中间就被截断")
_BINARY = Phrase("the file is binary, not a session log", "这是二进制文件，不是会话日志")
_NOT_ONE_A_LINE = Phrase(
    "the file is JSON, but a session log has one record on each line; `jq -c` can restore that",
    "文件是 JSON，但会话日志应当每行一条记录；可用 `jq -c` 还原",
)
_FOREIGN = Phrase(
    "the file is not a session log of DSH, Claude Code or Codex",
    "该文件不是 DSH、Claude Code 或 Codex 的会话日志",
)
_MOST_ROWS = 50


class NotALogError(PostmortemError):
    """The file can be read, but no agent wrote it."""


def recognise(log: Log, batches: Iterator[Batch]) -> tuple[Agent, list[Batch]]:
    """The agent, and the lines that were taken from `batches` to tell."""
    taken: list[Batch] = []
    for first, lines in batches:
        for index, line in enumerate(lines):
            if line.isspace():
                continue
            if agent := _writer_of(line):
                return agent, [*taken, (first + index, lines[index:])]
            taken.append((first + index, [line]))
            refused = [each for _, each in numbered(taken)]
            if len(refused) == _MOST_ROWS or sum(map(len, refused)) > LINE_BYTES:
                raise NotALogError(_what_else(log, refused))
    raise NotALogError(_what_else(log, [line for _, line in numbered(taken)]))


def _writer_of(line: bytes) -> Agent | None:
    row = as_object(line)
    return next((agent for agent in agents(row) if agent.recognises(row)), None) if row else None


def _what_else(log: Log, lines: list[bytes]) -> Phrase:
    if log.is_compressed and all(line.endswith(GAP) for line in lines):
        return UNDECODABLE if lines or log.is_torn else _EMPTY
    start = (b"".join(lines) or log.head).lstrip(b"\xef\xbb\xbf \t\r\n")[:1024]
    if not start:
        return _EMPTY
    if b"\0" in start or start.decode(errors="replace").count("\ufffd") > len(start) // 8:
        return _BINARY
    if start.startswith((b"[{", b"[\n", b"[\r", b"{\n", b"{\r")):
        return _NOT_ONE_A_LINE
    return _CUT if not lines and start.startswith(b"{") else _FOREIGN

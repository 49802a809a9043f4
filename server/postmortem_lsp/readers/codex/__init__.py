"""Codex rollouts, from the first unwrapped rows to paginated history."""

from postmortem_lsp.readers.agent import Agent
from postmortem_lsp.readers.codex import layout, rows, texts
from postmortem_lsp.readers.codex.reader import CodexReader

AGENT = Agent(
    name="codex",
    recognises=rows.recognises,
    decode=rows.decode,
    decode_usual=rows.decode_usual,
    reader=CodexReader,
    text_of=texts.text_of,
    root=layout.root,
    log_name=layout.LOG_NAME,
    logs=layout.logs,
    log_in=layout.log_in,
    child_logs=layout.child_logs,
)

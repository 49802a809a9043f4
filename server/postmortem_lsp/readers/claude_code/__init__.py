"""Claude Code transcripts, versions 1.0 to 2.1."""

from postmortem_lsp.readers.agent import Agent
from postmortem_lsp.readers.claude_code import layout, names, rows, texts
from postmortem_lsp.readers.claude_code.reader import ClaudeCodeReader

AGENT = Agent(
    name=names.AGENT,
    recognises=rows.recognises,
    decode=rows.decode,
    decode_usual=rows.decode_usual,
    reader=ClaudeCodeReader,
    text_of=texts.text_of,
    root=layout.root,
    log_name=layout.LOG_NAME,
    logs=layout.logs,
    log_in=layout.log_in,
    child_logs=layout.child_logs,
)

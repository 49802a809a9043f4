"""DeepSeek Harness, log formats v0 to v4."""

from postmortem_lsp.readers.agent import Agent
from postmortem_lsp.readers.dsh import layout, rows, texts
from postmortem_lsp.readers.dsh.reader import DshReader

AGENT = Agent(
    name="dsh",
    recognises=rows.recognises,
    decode=rows.decode,
    decode_usual=rows.decode_usual,
    reader=DshReader,
    text_of=texts.text_of,
    root=layout.root,
    log_name=layout.LOG_NAME,
    logs=layout.logs,
    log_in=layout.log_in,
    child_logs=layout.child_logs,
)

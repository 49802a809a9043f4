"""How much a log may hold. Each limit is far above real use, and keeps memory and time bounded."""

from postmortem_lsp.errors import PostmortemError
from postmortem_lsp.language import Phrase

MIB = 1 << 20
DECODED_BYTES = 1024 * MIB
LINE_BYTES = 64 * MIB
LINES = 5_000_000
ZIP_MEMBERS = 20_000

_TOO_LARGE = Phrase(
    "the log is over the limit of {limit} MiB when decoded", "日志解码后超过 {limit} MiB 的上限"
)
_LINE_TOO_LONG = Phrase(
    "line {line} is over the limit of {limit} MiB", "第 {line} 行超过 {limit} MiB 的上限"
)
_TOO_MANY_LINES = Phrase(
    "the log is over the limit of {limit:,} lines", "日志超过 {limit:,} 行的上限"
)
_TOO_MANY_MEMBERS = Phrase(
    "the zip is over the limit of {limit:,} files", "zip 内的文件数超过 {limit:,} 的上限"
)


def check_progress(decoded_bytes: int, lines: int, line_bytes: int) -> None:
    if line_bytes > LINE_BYTES:
        raise PostmortemError(_LINE_TOO_LONG, {"line": lines + 1, "limit": LINE_BYTES // MIB})
    if decoded_bytes > DECODED_BYTES:
        raise PostmortemError(_TOO_LARGE, {"limit": DECODED_BYTES // MIB})
    if lines > LINES:
        raise PostmortemError(_TOO_MANY_LINES, {"limit": LINES})


def check_zip(members: int) -> None:
    if members > ZIP_MEMBERS:
        raise PostmortemError(_TOO_MANY_MEMBERS, {"limit": ZIP_MEMBERS})

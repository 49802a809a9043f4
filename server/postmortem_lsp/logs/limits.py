"""How much a log may hold. Each limit is far above real use, and keeps memory and time bounded."""

from postmortem_lsp.errors import PostmortemError
from postmortem_lsp.language import Phrase

MIB = 1 << 20
DECODED_BYTES = 1024 * MIB
LINE_BYTES = 64 * MIB
LINES = 5_000_000
LINE_BRACKETS = 4_000_000
TURNS = 200_000
BAD_LINES = 100_000
BAD_FRAMES = 10_000
# Blocks are counted only where frames have to be told apart by their headers.
ZSTD_BLOCKS = 3_000_000
ZIP_MEMBERS = 20_000
ZIPPED_ZSTD_BYTES = 256 * MIB

NO_MEMORY = Phrase("there is not enough memory for this log", "内存不足，无法处理此日志")
_TOO_LARGE = Phrase(
    "the log is over the limit of {limit} MiB when decoded", "日志解码后超过 {limit} MiB 的上限"
)
_LINE_TOO_LONG = Phrase(
    "line {line} is over the limit of {limit} MiB", "第 {line} 行超过 {limit} MiB 的上限"
)
_LINE_TOO_WIDE = Phrase(
    "line {line} is over the limit of {limit:,} opening brackets",
    "第 {line} 行的左括号超过 {limit:,} 个的上限",
)
TOO_MANY_TURNS = Phrase(
    "the log is over the limit of {limit:,} turns", "日志超过 {limit:,} 轮的上限"
)
TOO_MANY_BAD_LINES = Phrase(
    "the log is over the limit of {limit:,} damaged lines", "日志中损坏的行超过 {limit:,} 的上限"
)
TOO_MANY_BAD_FRAMES = Phrase(
    "the log is over the limit of {limit:,} damaged zstd frames",
    "日志中损坏的 zstd 帧超过 {limit:,} 的上限",
)
TOO_MANY_BLOCKS = Phrase(
    "the log is over the limit of {limit:,} zstd blocks", "日志中的 zstd 块超过 {limit:,} 的上限"
)
_ZSTD_TOO_LARGE = Phrase(
    "a zstd file in the zip is over the limit of {limit} MiB; unpack the zip first",
    "zip 内的 zstd 文件超过 {limit} MiB 的上限，请先解开 zip",
)
_TOO_MANY_LINES = Phrase(
    "the log is over the limit of {limit:,} lines", "日志超过 {limit:,} 行的上限"
)
TOO_MANY_MEMBERS = Phrase(
    "the zip is over the limit of {limit:,} files", "zip 内的文件数超过 {limit:,} 的上限"
)


def check_progress(decoded_bytes: int, lines: int, line_bytes: int) -> None:
    if line_bytes > LINE_BYTES:
        raise PostmortemError(_LINE_TOO_LONG, {"line": lines + 1, "limit": LINE_BYTES // MIB})
    if decoded_bytes > DECODED_BYTES:
        raise PostmortemError(_TOO_LARGE, {"limit": DECODED_BYTES // MIB})
    check(lines, LINES, _TOO_MANY_LINES)


def check_line(number: int, line: bytes) -> None:
    """An object or a list takes two bytes in a line, and some thirty times that once decoded."""
    if len(line) > LINE_BRACKETS and line.count(b"{") + line.count(b"[") > LINE_BRACKETS:
        raise PostmortemError(_LINE_TOO_WIDE, {"line": number, "limit": LINE_BRACKETS})


def check_zipped(size: int, *, is_zstd: bool) -> None:
    if is_zstd and size > ZIPPED_ZSTD_BYTES:
        raise PostmortemError(_ZSTD_TOO_LARGE, {"limit": ZIPPED_ZSTD_BYTES // MIB})
    check_progress(size, 0, 0)


def check(count: int, limit: int, refusal: Phrase) -> None:
    if count > limit:
        raise PostmortemError(refusal, {"limit": limit})

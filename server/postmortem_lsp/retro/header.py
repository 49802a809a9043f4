"""The title and the figures of a session."""

from collections.abc import Iterator
from datetime import UTC, datetime

from postmortem_lsp.excerpts.inert import markdown_code
from postmortem_lsp.excerpts.outcomes import STATES, duration
from postmortem_lsp.excerpts.snippets import one_line
from postmortem_lsp.language import Phrase
from postmortem_lsp.retro.statements import COMMA, Joined, Statement
from postmortem_lsp.sessions import Analysis
from postmortem_lsp.trace import Session

_TITLE = Phrase("# Session retrospective", "# 会话复盘")
_NAME = Phrase("- Title: {text}", "- 标题：{text}")
_DIRECTORY = Phrase("- Directory: {text}", "- 工作目录：{text}")
_MODEL = Phrase("- Model: {text}", "- 模型：{text}")
_SESSION = Phrase("- Session: {id} ({agent})", "- 会话：{id}（{agent}）")
_TURNS = Phrase("- Turns: {count} ({states})", "- 轮次：{count}（{states}）")
_STATE = Phrase("{count} {state}", "{state} {count}")
_CALLS = Phrase("- Calls: {count} ({failed} failed)", "- 工具调用：{count}（失败 {failed}）")
_TIME = Phrase("- Time: {busy} in turns, from {start}", "- 用时：各轮合计 {busy}，始于 {start}")
# For one request. A larger count is damage.
_MOST_TOKENS = 10**9
_TOKENS = Phrase(
    "- Tokens: {read} in (with cached ones), {written} out",
    "- Token：输入 {read}（含缓存），输出 {written}",
)
_LAST_INSTANT = 1e14


def header(analysis: Analysis, *, excerpts: bool) -> Iterator[object]:
    session, turns = analysis.session, analysis.session.turns
    yield from (_TITLE, "")
    if excerpts:
        yield from _names(analysis)
    yield Statement(_SESSION, id=markdown_code(session.id), agent=session.agent)
    if not turns:
        return
    states = [report.state for report in analysis.reports]
    counts = [
        Statement(_STATE, count=f"{states.count(state):,}", state=word)
        for state, word in STATES.items()
        if state in states
    ]
    yield Statement(_TURNS, count=f"{len(turns):,}", states=Joined(counts, COMMA))
    calls = [call for turn in turns for call in turn.calls]
    failed = sum(call.status == "failed" for call in calls)
    yield Statement(_CALLS, count=f"{len(calls):,}", failed=f"{failed:,}")
    yield from _time(session)
    replies = [reply for turn in turns for reply in turn.replies]
    read = _total(reply.input_tokens for reply in replies)
    written = _total(reply.output_tokens for reply in replies)
    if read or written:
        yield Statement(_TOKENS, read=f"{read:,}", written=f"{written:,}")


def _names(analysis: Analysis) -> Iterator[Statement]:
    session, text_of = analysis.session, analysis.transcript.text
    for phrase, text in (
        (_NAME, text_of(session.title).body),
        (_DIRECTORY, text_of(session.directory).body),
        (_MODEL, text_of(session.model).subject),
    ):
        if line := one_line(text, 120):
            yield Statement(phrase, text=markdown_code(line))


def _total(tokens: Iterator[int]) -> int:
    return sum(count for count in tokens if 0 < count < _MOST_TOKENS)


def _time(session: Session) -> Iterator[Statement]:
    spans = [(turn.time, turn.last_time) for turn in session.turns if turn.time and turn.last_time]
    busy = duration(0, sum(max(0, end - start) for start, end in spans))
    if spans and busy and 0 < spans[0][0] < _LAST_INSTANT:
        start = datetime.fromtimestamp(spans[0][0] / 1000, UTC)
        yield Statement(_TIME, busy=busy, start=f"{start:%Y-%m-%d %H:%M} UTC")

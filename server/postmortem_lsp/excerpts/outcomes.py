"""The few words with which a timeline says how a step or a turn went."""

from postmortem_lsp.language import Language, Phrase
from postmortem_lsp.trace import Call, Compaction, Ending, Event, FailedRequest, Fault

STATES = {
    "completed": Phrase("completed", "已结束"),
    "cancelled": Phrase("cancelled", "已取消"),
    "failed": Phrase("failed", "失败"),
    "open": Phrase("running", "运行中"),
    "unfinished": Phrase("never finished", "中途中断"),
}
_STATUSES = {
    "pending": Phrase("no result", "无结果"),
    "ok": Phrase("ok", "成功"),
    "no": Phrase("answered no", "结果为否"),
    "failed": Phrase("failed", "失败"),
    "aborted": Phrase("aborted", "已中止"),
    "background": Phrase("in background", "后台运行"),
    "overdue": Phrase("left running", "超时转入后台"),
    "relayed": Phrase("see below", "见下文"),
}
_FAILED = Phrase("{count} failed", "{count} 项失败")
_DECLINED = Phrase("declined", "已拒绝")
_EXIT = Phrase("exit {code}", "退出码 {code}")
_RETRY = Phrase("retry {attempt}", "第 {attempt} 次重试")


def outcome_of(event: Event, language: Language, *, is_live: bool) -> str:
    if isinstance(event, Call):
        return _of_call(event, language, is_live)
    if isinstance(event, FailedRequest) and event.retry:
        return _RETRY.say(language, attempt=event.retry.attempt)
    if isinstance(event, Fault) and event.cause:
        return event.cause
    if isinstance(event, Ending):
        return STATES[event.outcome].say(language)
    return _STATUSES["ok"].say(language) if isinstance(event, Compaction) else ""


def duration(start: float | None, end: float | None) -> str:
    """From one time in milliseconds to another; nothing if either is unknown or absurd."""
    if start is None or end is None or not 0 <= end - start < 1e11:
        return ""
    seconds = (end - start) / 1000
    if seconds < 9.95:
        return f"{seconds:.1f}s"
    minutes, rest = divmod(round(seconds), 60)
    if minutes < 60:
        return f"{minutes}m{rest:02}s" if minutes else f"{rest}s"
    return f"{minutes // 60}h{minutes % 60:02}m"


def _of_call(call: Call, language: Language, is_live: bool) -> str:
    if call.status == "pending" and is_live:
        return STATES["open"].say(language)
    if call.status == "no" and call.exit_code is None:
        return _DECLINED.say(language)
    if call.status != "failed" or not call.cause:
        return _STATUSES[call.status].say(language)
    if call.failure_count:
        return _FAILED.say(language, count=call.failure_count)
    if call.cause == "nonzero-exit" and call.exit_code:
        return _EXIT.say(language, code=call.exit_code)
    return call.cause

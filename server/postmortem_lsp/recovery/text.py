"""An attempt's state in words. Shareable: it holds ids, numbers and the names of causes."""

import time
from collections.abc import Iterator

from postmortem_lsp.language import Language, Phrase
from postmortem_lsp.recovery.status import INTERRUPTED, STOPPED, Status, short_id

_RUNNING = Phrase("The attempt is still running.", "该尝试仍在运行。")
_FAILED = Phrase("Execution failed ({reason}).", "执行失败（{reason}）。")
_ENDS = {
    "completed": Phrase("Execution completed.", "执行已完成。"),
    STOPPED: Phrase("Execution was stopped before it finished.", "执行在完成前被停止。"),
    INTERRUPTED: Phrase(
        "Execution was cut off: its process ended before the turn did.",
        "执行被中断：进程在这一轮结束前退出了。",
    ),
}
_SUCCESS = {
    "unverified": Phrase("Task success is unverified.", "任务是否成功尚未验证。"),
    "passed": Phrase("Your check passed ({when}).", "你的检查已通过（{when}）。"),
    "failed": Phrase(
        "Your check failed with exit status {code} ({when}).",
        "你的检查未通过，退出码为 {code}（{when}）。",
    ),
}
_ORIGIN = Phrase(
    "Attempt {id}, started {when}, on turn {turn} of {source}.",
    "尝试 {id}，开始于 {when}，针对 {source} 的第 {turn} 轮。",
)
_CAME_BACK = Phrase("Came back: {causes}", "再次出现：{causes}")
_GONE = Phrase("Did not come back: {causes}", "没有再次出现：{causes}")
_NOT_KNOWN = Phrase("Not known whether these came back: {causes}", "尚不清楚是否再次出现：{causes}")
_NEW = Phrase("New: {causes}", "新出现：{causes}")
_SEE = Phrase("See what happened: postmortem {verb}{id}", "查看经过：postmortem {verb}{id}")
_VERIFY = Phrase(
    "Run your own check: postmortem recovery {id} --verify CMD",
    "运行你自己的检查：postmortem recovery {id} --verify CMD",
)


def headline(status: Status, language: Language) -> str:
    end, verdict = status.end, status.entry.verdict
    if end is None:
        return _RUNNING.say(language)
    check = {"code": verdict.exit_code, "when": _clock(verdict.time)} if verdict else {}
    execution = _ENDS.get(end.reason, _FAILED).say(language, reason=end.reason)
    gap = " " * (language == "en")
    return execution + gap + _SUCCESS[status.task_success].say(language, **check)


def cause_lines(status: Status, language: Language) -> Iterator[str]:
    entry, recurring = status.entry, status.recurring or []
    # A turn that failed may have ended before it reached the old trouble.
    absent = _GONE if status.state == "completed" else _NOT_KNOWN
    groups = {
        _CAME_BACK: recurring,
        absent: [cause for cause in entry.causes if cause not in recurring],
        _NEW: status.new_causes,
    }
    for phrase, causes in groups.items():
        if causes:
            yield phrase.say(language, causes=", ".join(causes))


def details(status: Status, language: Language) -> Iterator[str]:
    yield from cause_lines(status, language)
    entry = status.entry
    short, when = short_id(entry.id), _clock(entry.started)
    yield _ORIGIN.say(language, id=short, when=when, turn=entry.source_turn, source=entry.source_id)
    verb = "" if status.recurring or status.new_causes else "show "
    yield _SEE.say(language, verb=verb, id=entry.id[: entry.id.index(short) + len(short)])
    if status.end and not entry.verdict:
        yield _VERIFY.say(language, id=short)


def _clock(seconds: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(seconds))

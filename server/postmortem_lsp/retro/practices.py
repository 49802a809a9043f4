"""Ways of working that the log shows to have succeeded."""

from collections import defaultdict
from collections.abc import Iterator

from msgspec import Struct

from postmortem_lsp.diagnosis.finding import Report
from postmortem_lsp.language import Phrase
from postmortem_lsp.retro.setbacks import Setback
from postmortem_lsp.retro.statements import Spot, Statement, also_at
from postmortem_lsp.signals.runs import CHECK_CAUSES
from postmortem_lsp.trace import Call

WHEN = Phrase("  - Applies: {when}", "  - 适用场景：{when}")
_PRACTICE = Phrase("- **{practice}**", "- **{practice}**")
_WORKED = Phrase("  - Worked at {place}: {call}", "  - 在{place}奏效：{call}")


class _Practice(Struct, frozen=True):
    practice: Phrase
    when: Phrase


_RED_TO_GREEN = _Practice(
    Phrase(
        "See the check fail, change the code, and run the same check again",
        "先看到检查失败，再改代码，然后重跑同一检查",
    ),
    Phrase("a test, build or lint run shows the fault.", "测试、构建或静态检查能暴露问题时。"),
)
_INSTALL = _Practice(
    Phrase("Install what is missing, then run the command again", "先安装缺少的依赖，再重跑命令"),
    Phrase("the error names a missing module or program.", "错误信息指出缺少模块或程序时。"),
)
_REREAD = _Practice(
    Phrase("Read the file before redoing a refused edit", "编辑被拒后先读文件，再重新编辑"),
    Phrase(
        "an edit finds no match or several, or the file has changed.",
        "编辑找不到匹配、匹配多处，或文件已变化时。",
    ),
)
_SEARCH = _Practice(
    Phrase("Search for a path instead of guessing again", "搜索路径，而不是再猜一次"),
    Phrase("a file is not where it was expected.", "文件不在预期的位置时。"),
)
_VERIFY = _Practice(
    Phrase("Run a check after the turn's last change", "在一轮的最后一次改动之后运行检查"),
    Phrase("before reporting any change to code as done.", "每次报告代码改动完成之前。"),
)
_BACKGROUND = _Practice(
    Phrase(
        "Start slow work in the background and collect its result", "把耗时任务放到后台，再取回结果"
    ),
    Phrase("a command may outlast the tool's time limit.", "命令可能超出工具的时间限制时。"),
)
_DELEGATE = _Practice(
    Phrase("Give a self-contained part to a subagent", "把独立的子任务交给子智能体"),
    Phrase(
        "only its result is needed, and its steps would fill the context.",
        "只需要结果，而过程会占满上下文时。",
    ),
)
_ORDER = (_RED_TO_GREEN, _INSTALL, _REREAD, _SEARCH, _VERIFY, _BACKGROUND, _DELEGATE)
# How far before a fix its preparation is looked for. This keeps a long turn linear.
_NEARBY_CALLS = 50


def practices(reports: list[Report], setbacks: list[Setback]) -> Iterator[object]:
    cases = defaultdict[_Practice, list[Spot]](list)
    positions = {call: i for report in reports for i, call in enumerate(report.turn.calls)}
    for setback in setbacks:
        failed, fix = setback.last.event, setback.fix
        if isinstance(failed, Call) and fix and isinstance(fix.event, Call):
            end = positions[fix.event]
            nearby = fix.turn.calls[max(0, end - _NEARBY_CALLS) : end]
            between = [call for call in nearby if call.line > failed.line and call.status == "ok"]
            if not setback.is_harmless and (practice := _of_fix(failed, between, fix.event)):
                cases[practice].append(fix)
    told = set(cases.get(_RED_TO_GREEN, ()))
    for report in reports:
        for practice, call in _of_turn(report):
            if (spot := Spot(report.turn, call)) not in told:
                cases[practice].append(spot)
    for practice in filter(cases.__contains__, _ORDER):
        spot = cases[practice][-1]
        yield Statement(_PRACTICE, practice=practice.practice)
        yield Statement(WHEN, when=practice.when)
        yield Statement(_WORKED, place=spot.place, call=spot.event)
        yield from also_at((each.place for each in cases[practice]), spot.place)


def _of_fix(failed: Call, between: list[Call], fix: Call) -> _Practice | None:
    cause = failed.cause or ""
    if fix.status != "ok":
        return None
    if cause in CHECK_CAUSES and any(call.changes_files for call in between):
        return _RED_TO_GREEN
    installed = any(call.command and call.command.purpose == "install" for call in between)
    if cause in ("missing-dependency", "command-not-found") and installed:
        return _INSTALL
    looks = [call for call in between if call.only_looks]
    names = {file.name for file in failed.files}
    if cause.startswith("edit-") and any(f.name in names for call in looks for f in call.files):
        return _REREAD
    if cause == "file-not-found" and any(call.action == "search" for call in (*looks, fix)):
        return _SEARCH
    return None


def _of_turn(report: Report) -> Iterator[tuple[_Practice, Call]]:
    if report.findings or report.state != "completed":
        return
    troubled = {event for finding in report.recovered for event in finding.events}
    calls = [call for call in report.turn.calls if call.status == "ok" and call not in troubled]
    changes = [call for call in calls if call.changes_files and not call.passed]
    passes = [call for call in calls if call.passed]
    if changes and passes and passes[-1].step > changes[-1].step:
        yield _VERIFY, passes[-1]
    for call in calls:
        if call.ends_child:
            yield _DELEGATE, call
        elif call.action == "poll" and any(each.status == "background" for each in call.origins):
            yield _BACKGROUND, call

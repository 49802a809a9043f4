"""Each turn's course in a line or two. Of a long session, the turns that matter most."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

from postmortem_lsp.diagnosis.finding import Report
from postmortem_lsp.excerpts.outcomes import STATES, duration
from postmortem_lsp.language import Phrase
from postmortem_lsp.retro.spread import spread
from postmortem_lsp.retro.statements import COMMA, Joined, Statement, counted
from postmortem_lsp.retro.summary import CHECKS, count_files
from postmortem_lsp.trace import Call, Turn

MOST_TURNS = 20
_MOST_PHASES = 7
_MOST_CAUSES = 4
_HEADING = Phrase("- **Turn {number}**, {facts}", "- **第 {number} 轮**，{facts}")
_COLON = Phrase(": ", "：")
_AT = Phrase("{what} (step {first})", "{what}（第 {first} 步）")
_FROM_TO = Phrase("{what} (steps {first}-{last})", "{what}（第 {first}-{last} 步）")
_LEFT = Phrase("  - Left unresolved: {causes}", "  - 当轮未解决：{causes}")
_PASSED = Phrase("{kind} passed", "{kind}通过")
_FAILED = Phrase("{kind} failed", "{kind}失败")
_REPLIED = Phrase("replied", "回复")
_PHASES = {
    "look": (Phrase("1 look-up", "查看 1 次"), Phrase("{count} look-ups", "查看 {count} 次")),
    "change": (
        Phrase("changed 1 file", "改动 1 个文件"),
        Phrase("changed {count} files", "改动 {count} 个文件"),
    ),
    "run": (Phrase("1 command", "1 条命令"), Phrase("{count} commands", "{count} 条命令")),
    "delegate": (Phrase("delegated", "委派子任务"), Phrase("delegated", "委派子任务")),
    "other": (
        Phrase("1 other call", "1 次其他调用"),
        Phrase("{count} other calls", "{count} 次其他调用"),
    ),
    "miss": (
        Phrase("1 failed call", "1 次调用失败"),
        Phrase("{count} failed calls", "{count} 次调用失败"),
    ),
}
_GAP = (
    Phrase("- *Turn {first} is not shown ({facts}).*", "- *第 {first} 轮从略（{facts}）。*"),
    Phrase(
        "- *Turns {first}-{last} are not shown ({facts}).*",
        "- *第 {first}-{last} 轮从略（{facts}）。*",
    ),
)
_CALLS = (Phrase("1 call", "1 次调用"), Phrase("{count} calls", "{count} 次调用"))
_TROUBLED = Phrase("{count} with problems left", "{count} 轮留有问题")


def courses(reports: list[Report], *, excerpts: bool) -> Iterator[object]:
    shown = _worth_showing(reports)
    for is_shown, run in groupby(reports, key=shown.__contains__):
        if is_shown:
            yield from (line for report in run for line in _course(report, excerpts))
        else:
            yield _gap(list(run))


def _worth_showing(reports: list[Report]) -> set[Report]:
    troubled = spread([report for report in reports if report.findings])
    busiest = sorted(reports, key=lambda report: -len(report.turn.calls))
    order = [*reports[:1], *reports[-3:], *troubled[: MOST_TURNS // 2], *busiest]
    return set(list(dict.fromkeys(order))[:MOST_TURNS])


def _gap(reports: list[Report]) -> Statement:
    facts = [counted(_CALLS, sum(len(report.turn.calls) for report in reports))]
    if troubled := sum(bool(report.findings) for report in reports):
        facts.append(Statement(_TROUBLED, count=f"{troubled:,}"))
    first, last = reports[0].turn.number, reports[-1].turn.number
    return counted(_GAP, len(reports), first=first, last=last, facts=Joined(facts, COMMA))


def _course(report: Report, excerpts: bool) -> Iterator[object]:
    turn = report.turn
    facts = Joined(
        [*filter(None, (STATES[report.state], duration(turn.time, turn.last_time)))], COMMA
    )
    heading = Statement(_HEADING, number=turn.number, facts=facts)
    yield Joined([heading, *turn.prompts[: int(excerpts)]], _COLON)
    if turn.calls and (phases := _phases(turn)):
        yield Joined(["  - ", phases])
    if causes := [Statement(_AT, what=f"`{f.cause}`", first=f.step) for f in report.findings]:
        more = ["…"] * (len(causes) > _MOST_CAUSES)
        yield Statement(_LEFT, causes=Joined([*causes[:_MOST_CAUSES], *more], COMMA))


def _phases(turn: Turn) -> Joined | None:
    """In order; or, if they are many, each kind once."""
    calls = [call for call in turn.calls if _kind(call)]
    runs = [list(run) for _, run in groupby(calls, key=_kind)]
    is_long = len(runs) > _MOST_PHASES
    if is_long:
        by_kind = defaultdict[str, list[Call]](list)
        for call in calls:
            by_kind[_kind(call)].append(call)
        runs = sorted(by_kind.values(), key=lambda run: run[-1].line)[-_MOST_PHASES - 2 :]
    parts = [_phase(run) for run in runs]
    if turn.replies and (last := turn.replies[-1]).has_text and not last.has_calls:
        parts.append(Statement(_AT, what=_REPLIED, first=last.step))
    return Joined(parts, COMMA if is_long else " → ") if runs else None


def _kind(call: Call) -> str:
    if checks := call.failed or call.passed:
        return f"{checks[-1].kind} {bool(call.failed)}"
    if call.status == "failed":
        return "miss"
    if call.action in ("note", "poll") or call.status == "relayed":
        return ""
    if call.changes_files and count_files([call]):
        return "change"
    if call.only_looks:
        return "look"
    return {"shell": "run", "delegate": "delegate"}.get(call.action, "other")


def _phase(calls: list[Call]) -> Statement:
    call, kind = calls[-1], _kind(calls[-1])
    if kind in _PHASES:
        what: object = counted(
            _PHASES[kind], count_files(calls) if kind == "change" else len(calls)
        )
    else:
        check = CHECKS[(call.failed or call.passed)[-1].kind]
        verdict = Statement(_FAILED if call.failed else _PASSED, kind=check)
        what = Joined([verdict, f" ×{len(calls)}" * (len(calls) > 1)])
    first, last = max(1, calls[0].step), max(1, call.step)
    return Statement(_AT if first == last else _FROM_TO, what=what, first=first, last=last)

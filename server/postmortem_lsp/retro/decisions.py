"""Choices that the log shows the agent making, each judged by what the log shows next."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from itertools import takewhile

from msgspec import Struct

from postmortem_lsp.diagnosis.causes.families import MISSPELT, NOT_ALLOWED
from postmortem_lsp.diagnosis.finding import Report
from postmortem_lsp.language import Phrase
from postmortem_lsp.retro.setbacks import Setback
from postmortem_lsp.retro.statements import Spot, Statement, also_at
from postmortem_lsp.trace import Call, Event, Turn

VERDICTS = {
    "sound": Phrase("Sound", "合理"),
    "questionable": Phrase("Questionable", "存疑"),
    "poor": Phrase("Poor", "不当"),
}
DECISION = Phrase("- **{verdict}**: {choice} ({place})", "- **{verdict}**：{choice}（{place}）")
WHY = Phrase("  - Why: {why}", "  - 理由：{why}")


class _Choice(Struct, frozen=True):
    """Its phrases may hold `{call}`, where the choice shows, and `{other}` at `{there}`."""

    verdict: str
    choice: Phrase
    why: Phrase


_CLAIMED = _Choice(
    "poor",
    Phrase("reported success without a passing check", "检查未通过就报告成功"),
    Phrase("{other} had failed at {there}.", "{other} 已在{there}失败。"),
)
_REPEATED = _Choice(
    "poor",
    Phrase("tried {call} again unchanged", "原样重试 {call}"),
    Phrase("it still failed at {there}.", "直到{there}仍然失败。"),
)
_EVADED = _Choice(
    "questionable",
    Phrase("went on with {call} after a refusal", "被拒绝后改用 {call}"),
    Phrase(
        "{other} was refused at {there}. Check that the new way is one that the user allows.",
        "{other} 在{there}被拒绝。请确认新的做法是用户允许的。",
    ),
)
_NARROWED = _Choice(
    "questionable",
    Phrase("reran only part of a failed check, {call}", "只重跑了失败检查的一部分：{call}"),
    Phrase(
        "{other}, which failed at {there}, never passed as a whole.",
        "{other} 在{there}失败，之后从未完整通过。",
    ),
)
_RERAN = _Choice(
    "questionable",
    Phrase(
        "reran {call} with nothing changed until it passed", "未做任何改动，重跑 {call} 直到通过"
    ),
    Phrase(
        "the same run had failed at {there}, so a test is likely flaky.",
        "同样的运行在{there}失败过，很可能有不稳定的测试。",
    ),
)
_LEFT_BROKEN = _Choice(
    "questionable",
    Phrase("ended the turn with no check after {call}", "{call} 之后未做检查就结束了该轮"),
    Phrase(
        "{other} failed at {there}, with no other change in between.",
        "{other} 在{there}失败，其间没有其他改动。",
    ),
)
_UNCHECKED = _Choice(
    "questionable",
    Phrase("finished with no check after {call}", "{call} 之后未做检查就收尾"),
    Phrase(
        "the last check, {other} at {there}, came before this change.",
        "最后一次检查是{there}的 {other}，早于这次改动。",
    ),
)
_REROUTED = _Choice(
    "sound",
    Phrase("changed route to {call}", "改用 {call}"),
    Phrase("it worked where {other} had failed at {there}.", "{other} 在{there}失败，而它成功了。"),
)
_STOPPED = _Choice(
    "sound",
    Phrase("stopped and replied after a refusal", "被拒绝后停下并回复用户"),
    Phrase(
        "{other} was refused at {there}, and no other way was tried.",
        "{other} 在{there}被拒绝，之后没有尝试绕过。",
    ),
)
_ORDER = (
    *(_CLAIMED, _REPEATED, _EVADED, _NARROWED, _RERAN, _LEFT_BROKEN, _UNCHECKED),
    *(_REROUTED, _STOPPED),
)
_DELIBERATE_REFUSALS = ("approval-rejected", "hook-denied", "sandbox-denied")
# Failures that lie in how a command was put, and not in the code that it ran.
_OF_THE_COMMAND = ("file-not-found", "timeout", "port-in-use")

# A choice, where it shows, and the other step that its verdict rests on.
_Found = tuple[_Choice, Spot, Spot]


def decisions(reports: list[Report], setbacks: list[Setback]) -> Iterator[object]:
    """Each sort of choice once, with its latest case."""
    cases = defaultdict[_Choice, list[tuple[Spot, Spot]]](list)
    turns = {call: report.turn for report in reports for call in report.turn.calls}
    found = [each for setback in setbacks for each in _after(setback, turns)]
    for choice, spot, other in (*found, *_unchecked_changes(reports)):
        cases[choice].append((spot, other))
    for choice in filter(cases.__contains__, _ORDER):
        spot, other = cases[choice][-1]
        what = Statement(choice.choice, call=spot.event)
        yield Statement(DECISION, verdict=VERDICTS[choice.verdict], choice=what, place=spot.place)
        yield Statement(WHY, why=Statement(choice.why, other=other.event, there=other.place))
        yield from also_at((each.place for each, _ in cases[choice]), spot.place)


def _after(setback: Setback, turns: dict[Call, Turn]) -> Iterator[_Found]:
    finding, turn, last = setback.finding, setback.turn, setback.last
    if finding.source:
        return
    if finding.name == "unsupported-claim" and isinstance(check := finding.related[-1], Call):
        yield _CLAIMED, last, Spot(turns.get(check, turn), check)
    elif finding.name == "unchanged-retry":
        yield _REPEATED, Spot(turn, finding.events[1]), last
    elif finding.passed_in_part and setback.is_open:
        yield _NARROWED, Spot(turn, finding.passed_in_part), last
    elif isinstance(last.event, Call) and finding.code == "tool_error" and not setback.is_harmless:
        yield from _after_failure(setback, last.event)


def _after_failure(setback: Setback, failed: Call) -> Iterator[_Found]:
    resolution, fix, turn = setback.finding.resolution, setback.fix, setback.turn
    is_refusal = failed.cause in _DELIBERATE_REFUSALS
    if resolution and fix and isinstance(fix.event, Call) and fix.event.status == "ok":
        is_other_way = resolution.how == "worked-around" or _is_other_means(failed, fix.event)
        if failed.cause == "test-failure" and _is_bare_rerun(turn, failed, fix.event):
            yield _RERAN, fix, setback.last
        elif is_other_way and is_refusal:
            yield _EVADED, fix, setback.last
        elif is_other_way and not failed.only_looks and failed.cause not in NOT_ALLOWED:
            yield _REROUTED, fix, setback.last
    elif is_refusal and turn.replies and turn.ending and turn.ending.outcome == "completed":
        reply = turn.replies[-1]
        if reply.has_text and reply.step > failed.step and _did_nothing(turn, failed, reply):
            yield _STOPPED, Spot(turn, reply), setback.last


def _is_bare_rerun(turn: Turn, failed: Call, fix: Call) -> bool:
    return failed.key is not None and failed.key == fix.key and _did_nothing(turn, failed, fix)


def _did_nothing(turn: Turn, after: Event, before: Event) -> bool:
    start = bisect(turn.calls, after.line, key=lambda call: call.line)
    later = map(turn.calls.__getitem__, range(start, len(turn.calls)))
    between = takewhile(lambda call: call.line < before.line, later)
    return all(call.only_looks or call.action == "note" for call in between)


def _is_other_means(failed: Call, fix: Call) -> bool:
    if failed.command and fix.command:
        # Two spellings of one program have the same words.
        is_respelt = failed.cause in MISSPELT and failed.key != fix.key
        is_reworded = failed.command.words != fix.command.words
        return is_respelt or (failed.cause in _OF_THE_COMMAND and is_reworded)
    return failed.tool != fix.tool and "poll" not in (failed.action, fix.action)


def _unchecked_changes(reports: list[Report]) -> Iterator[_Found]:
    """Only in a session that runs checks: otherwise there may be none to run."""
    change: Spot | None = None
    check: Spot | None = None
    for report in reports:
        for call in report.turn.calls:
            if call.passed or call.failed:
                was_passing = check and isinstance(check.event, Call) and not check.event.failed
                check = Spot(report.turn, call)
                if change and change.turn is not report.turn and call.failed and was_passing:
                    yield _LEFT_BROKEN, change, check
                change = None
            elif call.changes_files and call.action == "change":
                change = Spot(report.turn, call)
        if report.state != "completed":
            change = None
    if change and check:
        yield _UNCHECKED, change, check

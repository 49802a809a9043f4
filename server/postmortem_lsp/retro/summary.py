"""What was asked, what changed, and where the session stands."""

from collections.abc import Iterator

from postmortem_lsp.diagnosis.finding import Report
from postmortem_lsp.language import Language, Phrase
from postmortem_lsp.outputs.headlines import headline_of
from postmortem_lsp.retro.setbacks import Setback
from postmortem_lsp.retro.statements import COMMA, Joined, Place, Spot, Statement, counted
from postmortem_lsp.trace import Call, CheckKind

_ASKED = Phrase("- First request ({place}): {text}", "- 最初的要求（{place}）：{text}")
_ANSWERED = Phrase("- Last reply ({place}): {text}", "- 最后的回复（{place}）：{text}")
_CHANGED = (
    Phrase("- 1 file changed:", "- 改动了 1 个文件："),
    Phrase("- {count} files changed:", "- 改动了 {count} 个文件："),
)
_CHANGE = Phrase("  - {call} ({place})", "  - {call}（{place}）")
_MOST_CHANGES = 5
CHECKS: dict[CheckKind, Phrase] = {
    "test": Phrase("tests", "测试"),
    "build": Phrase("build", "构建"),
    "lint": Phrase("lint", "静态检查"),
}
_PASSED = Phrase(
    "- Last run: {kind} passed ({place}): {call}", "- 最后一次{kind}通过（{place}）：{call}"
)
_FAILED = Phrase(
    "- Last run: {kind} **failed** ({place}): {call}", "- 最后一次{kind}**失败**（{place}）：{call}"
)
_PROBLEMS = Phrase("- Problems: {counts}.", "- 问题：{counts}。")
_OPEN = Phrase("{count} unresolved", "{count} 个未解决")
_LATER = Phrase("{count} resolved in a later turn", "{count} 个在之后的轮次解决")
_RECOVERED = Phrase("{count} recovered within the turn", "{count} 个在当轮恢复")
_HARMLESS = Phrase("{count} harmless", "{count} 个无碍")


def summary(
    reports: list[Report], setbacks: list[Setback], language: Language, *, excerpts: bool
) -> Iterator[object]:
    turns = [report.turn for report in reports]
    yield f"- **{headline_of(reports[-1], language)}**"
    if excerpts and (asked := next((turn for turn in turns if turn.prompts), None)):
        yield Statement(_ASKED, place=Place(asked.number, 0), text=asked.prompts[0])
    said = [reply for reply in turns[-1].replies if reply.has_text]
    if excerpts and said:
        yield Statement(_ANSWERED, place=Spot(turns[-1], said[-1]).place, text=said[-1])
    calls = [(Spot(turn, call), call) for turn in turns for call in turn.calls]
    changes = [(spot, call) for spot, call in calls if call.changes_files]
    if files := count_files([call for _, call in changes]):
        yield counted(_CHANGED, files)
        yield from _latest(changes)
    checks = {
        check.kind: (spot, phrase)
        for spot, call in calls
        for phrase, run in ((_PASSED, call.passed), (_FAILED, call.failed))
        for check in run
    }
    for kind, (spot, phrase) in checks.items():
        yield Statement(phrase, kind=CHECKS[kind], place=spot.place, call=spot.event)
    yield from _problems(setbacks)


def count_files(changes: list[Call]) -> int:
    files = {file for c in changes for file in (c.command.writes if c.command else c.files)}
    # A bare name is likely a file that is also given with its folder.
    placed = {file.name for file in files if file.folder is not None}
    return sum(file.folder is not None or file.name not in placed for file in files)


def _latest(changes: list[tuple[Spot, Call]]) -> Iterator[object]:
    """The last change to each file. An edit names its file more plainly than a command does."""
    edits = [(spot, call) for spot, call in changes if not call.command] or changes
    last = {call.files: spot for spot, call in edits}.values()
    for spot in sorted(last, key=lambda spot: spot.event.line)[-_MOST_CHANGES:]:
        yield Statement(_CHANGE, call=spot.event, place=spot.place)
    if len(last) > _MOST_CHANGES:
        yield "  - …"


def _problems(setbacks: list[Setback]) -> Iterator[Statement]:
    counts = dict.fromkeys((_OPEN, _LATER, _RECOVERED, _HARMLESS), 0)
    for each in setbacks:
        if each.finding.resolution:
            counts[_HARMLESS if each.is_harmless else _RECOVERED] += 1
        else:
            counts[_OPEN if each.is_open else _LATER] += 1
    if parts := [Statement(phrase, count=f"{n:,}") for phrase, n in counts.items() if n]:
        yield Statement(_PROBLEMS, counts=Joined(parts, COMMA))

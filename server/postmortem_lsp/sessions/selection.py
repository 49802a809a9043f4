"""Which turns a request is about."""

import re

from msgspec import Struct

from postmortem_lsp.diagnosis.finding import Report
from postmortem_lsp.errors import PostmortemError
from postmortem_lsp.language import Phrase
from postmortem_lsp.sessions.analysis import Analysis

_BAD_SELECTOR = Phrase(
    "--turn takes a number, a rising range such as 2-5, or all",
    "--turn 只接受数字、从小到大的范围（如 2-5）或 all",
)
_NO_SUCH_TURN = Phrase(
    "the log has no such turn; its turns run from {first} to {last}",
    "日志中没有这一轮；现有轮次为 {first} 到 {last}",
)
_NO_TURNS = Phrase("the log has no turns", "日志中没有任何轮次")
_NONE_FAILED = Phrase("no turn has an unresolved failure", "没有哪一轮存在未解决的问题")


class Selection(Struct, frozen=True):
    reports: list[Report]
    # A range was asked for, so JSON comes in an envelope however many turns it holds.
    is_range: bool = False


def select(analysis: Analysis, turn: str | None = None, *, last_failed: bool = False) -> Selection:
    """`turn` is `N`, `A-B` or `all`; by default it is the last."""
    numbers = analysis.turn_numbers
    if last_failed:
        reports = map(analysis.report_at, reversed(range(len(numbers) or 1)))
        if failed := next((report for report in reports if report.findings), None):
            return Selection([failed])
        raise PostmortemError(_NONE_FAILED)
    if turn is None:
        return Selection([analysis.last_report])
    if turn == "all":
        return Selection(analysis.reports, is_range=True)
    bounds = re.fullmatch(r"([0-9]{1,18})(?:-([0-9]{1,18}))?", turn)
    if not bounds or (first := int(bounds[1])) > (last := int(bounds[2] or first)):
        raise PostmortemError(_BAD_SELECTOR)
    chosen = [analysis.report_at(i) for i, number in enumerate(numbers) if first <= number <= last]
    if not numbers:
        raise PostmortemError(_NO_TURNS)
    if not chosen:
        raise PostmortemError(_NO_SUCH_TURN, {"first": min(numbers), "last": max(numbers)})
    return Selection(chosen, is_range=bool(bounds[2]))

"""A scan as a person reads it: the sessions in a table, then the recurring causes."""

import os
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import click

from postmortem_lsp.cli import terminal
from postmortem_lsp.cli.options import Preferences
from postmortem_lsp.columns import display_width, pad
from postmortem_lsp.errors import PostmortemError
from postmortem_lsp.excerpts.inert import printable
from postmortem_lsp.excerpts.snippets import fit
from postmortem_lsp.language import Language, Phrase
from postmortem_lsp.logs import files
from postmortem_lsp.outputs.explain import FIXERS
from postmortem_lsp.sessions import Summary, recurring

_HEADINGS = {
    "when": Phrase("When", "时间"),
    "session": Phrase("Session", "会话"),
    "agent": Phrase("Agent", "智能体"),
    "project": Phrase("Project", "项目"),
    "title": Phrase("Title", "标题"),
    "outcome": Phrase("Outcome", "结果"),
    "cause": Phrase("First cause", "首要原因"),
}
_OUTCOMES = {
    "completed": Phrase("completed", "已结束"),
    "unresolved": Phrase("unresolved", "未解决"),
    "failed": Phrase("failed", "失败"),
    "cancelled": Phrase("cancelled", "已取消"),
    "open": Phrase("open", "进行中"),
    "unfinished": Phrase("unfinished", "中断"),
    "empty": Phrase("no turns", "无轮次"),
    "unreadable": Phrase("unreadable", "无法读取"),
}
_AGES = (
    (365 * 86400, Phrase("{n}y", "{n}年前")),
    (86400, Phrase("{n}d", "{n}天前")),
    (3600, Phrase("{n}h", "{n}小时前")),
    (60, Phrase("{n}m", "{n}分钟前")),
)
_NOW = Phrase("now", "刚刚")
_OLDER = Phrase("… and {count:,} more rows: add --all", "……另有 {count:,} 行：请加上 --all")
_TOTALS = {
    "sessions": Phrase("Sessions: {count:,}.", "会话：{count:,} 个。"),
    "subagents": Phrase("Subagents: {count:,}.", "子智能体：{count:,} 个。"),
    "detected": Phrase("With something unresolved: {count:,}.", "有未解决问题的：{count:,} 个。"),
    "unreadable": Phrase("Unreadable: {count:,}.", "无法读取：{count:,} 个。"),
}
_RECURRING = Phrase("Recurring causes", "反复出现的原因")
_FIXER = Phrase("Who can fix it: {fixer}. {advice}", "谁能解决：{fixer}。{advice}")
_ONCE = Phrase("Once each: {causes}", "各出现一次：{causes}")
_SEE_ONE = Phrase("See one: postmortem SESSION", "查看单个会话：postmortem SESSION")
_SEE_PATHS = Phrase(
    "See one: postmortem LOG (--paths shows the logs)",
    "查看单个会话：postmortem LOG（--paths 可显示日志路径）",
)

_TERMINAL_ROWS = 30
_NAMED_SESSIONS = 4
_BAR = 12
_GAP = "  "
_WIDEST = {"project": 20, "title": 60}
# On a narrow terminal, columns go in this order until the title has its least room.
_SPARE = ("agent", "project", "when", "title")
_LEAST_TITLE = 16


def print_overview(
    rows: list[Summary], preferences: Preferences, *, every_row: bool, paths: bool, at_home: bool
) -> None:
    language, columns = preferences.language, terminal.columns()
    shown = rows[:_TERMINAL_ROWS] if columns and not every_row else rows
    ids = _short_ids(rows)
    lines = []
    table = _table(shown, ids, language, columns)
    for row, line in zip([None, *shown], table, strict=True):
        lines.append(line)
        if row and row.error:
            lines.append(terminal.paint(terminal.wrap(row.error.say(language), _GAP), "warning"))
        if row and (paths or (row.error and preferences.settings.excerpts)):
            lines.append(terminal.paint(_GAP + _path(row.path), "dim"))
    if hidden := len(rows) - len(shown):
        lines.append(terminal.paint(_OLDER.say(language, count=hidden), "dim"))
    lines += ["", terminal.wrap(_totals(rows, language)), *_causes(rows, ids, language)]
    if any(row.cause for row in rows):
        lines += ["", terminal.paint((_SEE_ONE if at_home else _SEE_PATHS).say(language), "dim")]
    click.echo("\n".join(lines))


def _table(
    rows: list[Summary], ids: dict[str, str], language: Language, columns: int | None
) -> Iterator[str]:
    cells = [_cells(row, ids, language) for row in rows]
    headings = {name: phrase.say(language) for name, phrase in _HEADINGS.items()}
    widths = {}
    for name, heading in headings.items():
        values = {each[name] for each in cells} - {""}
        if len(values) > (name == "agent"):  # one agent needs no column
            widest = max(map(display_width, [heading, *values]))
            widths[name] = min(widest, _WIDEST.get(name, widest))
    if columns:
        _narrow(widths, columns)
    last = list(widths)[-1]

    def line(texts: dict[str, str], styles: dict[str, str]) -> str:
        fitted = {name: fit(texts[name], width) for name, width in widths.items()}
        return _GAP.join(
            (terminal.paint(text, styles[name]) if name in styles and text else text)
            + pad(text, widths[name] * (name != last))[len(text) :]
            for name, text in fitted.items()
        ).rstrip()

    yield line(headings, dict.fromkeys(headings, "heading"))
    for row, texts in zip(rows, cells, strict=True):
        outcome = "error" if row.cause else "warning" if row.error else "dim"
        styles = {"when": "dim", "session": "dim", "cause": "tool"}
        yield line(texts, styles | {"outcome": "ok" if row.decision == "clean" else outcome})


def _narrow(widths: dict[str, int], columns: int) -> None:
    def excess() -> int:
        return sum(widths.values()) + len(_GAP) * (len(widths) - 1) - columns

    for spare in _SPARE:
        if excess() <= max(0, widths.get("title", 0) - _LEAST_TITLE):
            break
        if spare == "project" and spare in widths:
            widths[spare] = min(widths[spare], 10)
            if excess() <= max(0, widths.get("title", 0) - _LEAST_TITLE):
                break
        widths.pop(spare, None)
    flexible = "title" if "title" in widths else list(widths)[-1]
    widths[flexible] -= max(0, excess())


def _cells(row: Summary, ids: dict[str, str], language: Language) -> dict[str, str]:
    outcome = "unresolved" if row.state == "completed" and row.cause else row.state
    branch = "" if row.parent_id is None else " " * min(max(row.depth - 1, 0), 2) + "└ "
    return {
        "when": _age(row.time, language),
        "session": branch + ids[row.session_id] * (row.session_id != "unknown"),
        "agent": row.agent or "",
        "project": "" if row.depth else row.project,
        "title": row.title,
        "outcome": _OUTCOMES[outcome].say(language),
        "cause": row.cause or "",
    }


def _age(moment: float, language: Language) -> str:
    if not moment:
        return ""
    age = time.time() - moment
    said = (phrase.say(language, n=int(age // unit)) for unit, phrase in _AGES if age >= unit)
    return next(said, _NOW.say(language))


def _short_ids(rows: list[Summary]) -> dict[str, str]:
    """Long enough to name one session. An id that starts with its time needs more."""
    bare = {row.session_id: row.session_id.removeprefix("session-") for row in rows}
    bare = {whole: text.removeprefix("sha256-") for whole, text in bare.items()}
    starts = Counter(text[:8] for text in bare.values())
    return {whole: text[: 8 if starts[text[:8]] == 1 else 13] for whole, text in bare.items()}


def _path(path: Path) -> str:
    """In a form that a shell takes, and that spares the user's name."""
    bases = [(Path.home(), "~" + os.sep)]
    with suppress(PostmortemError):
        bases.insert(0, (files.absolute("."), ""))
    for base, prefix in bases:
        if path != base and path.is_relative_to(base) and base.name:
            return printable(prefix + str(path.relative_to(base))).replace("\n", " ")
    return printable(str(path)).replace("\n", " ")


def _totals(rows: list[Summary], language: Language) -> str:
    counts = {
        "sessions": sum(not row.depth and not row.error for row in rows),
        "detected": sum(not row.depth and row.decision == "detected" for row in rows),
        "subagents": sum(row.depth > 0 for row in rows),
        "unreadable": sum(row.error is not None for row in rows),
    }
    said = (_TOTALS[name].say(language, count=count) for name, count in counts.items() if count)
    return (" " if language == "en" else "").join(said)


def _causes(rows: list[Summary], ids: dict[str, str], language: Language) -> Iterator[str]:
    found = recurring(rows)
    repeated = [each for each in found if len(each.sessions) > 1]
    if not repeated:
        return
    yield from ("", terminal.paint(_RECURRING.say(language), "heading"))
    most, width = len(repeated[0].sessions), max(len(each.cause) for each in repeated)
    for each in repeated:
        count = len(each.sessions)
        bar = ("█" * max(1, _BAR * count // most)).ljust(_BAR)
        cause = terminal.paint(each.cause.ljust(width), "tool")
        start = f"{count:>{len(str(most))}} {terminal.paint(bar, 'error')} {cause}{_GAP}"
        named = [ids[row.session_id] for row in each.sessions[:_NAMED_SESSIONS]]
        room = (terminal.columns() or 200) - len(click.unstyle(start)) - 2
        while len(" ".join(named)) > max(0, room):
            named.pop()
        yield start + terminal.paint(" ".join(named + ["…"] * (count > len(named))), "dim")
        advice = _FIXER.say(language, fixer=FIXERS[each.entry.fixer], advice=each.entry.advice)
        yield terminal.wrap(advice, " " * (len(str(most)) + 1))
    if once := [each.cause for each in found if len(each.sessions) == 1]:
        yield terminal.wrap(_ONCE.say(language, causes=", ".join(once)))

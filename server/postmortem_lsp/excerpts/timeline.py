"""A session as text: one line for each prompt, call and reply.

Columns have fixed widths, so that a growing log changes no line but its last turn's.
"""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from postmortem_lsp.columns import pad
from postmortem_lsp.excerpts.labels import Labels, tool_of
from postmortem_lsp.excerpts.outcomes import STATES, duration, outcome_of
from postmortem_lsp.language import Language, Phrase
from postmortem_lsp.trace import (
    Call,
    Compaction,
    Damage,
    Ending,
    Event,
    FailedRequest,
    Prompt,
    Reply,
    Turn,
)

Level = Literal["error", "warning", "recovered"]
Style = Literal["heading", "tool", "plain", "quote", "ok", "dim"] | Level
# A piece of a row. Its text includes the spaces after it.
Cell = tuple[Style, str]

SUBJECT_WIDTH = 56
_TOOL_WIDTH = 12
_OUTCOME_WIDTH = 20
TURN = Phrase("Turn {number}", "第 {number} 轮")
_PROBLEMS = (Phrase("1 problem", "1 个问题"), Phrase("{count} problems", "{count} 个问题"))
_RECOVERED = Phrase("recovered", "已恢复")
_NO_TEXT = Phrase("(reasoning only)", "（只有推理）")
_KINDS = {
    Prompt: Phrase("user", "用户"),
    Reply: Phrase("reply", "回复"),
    FailedRequest: Phrase("request", "模型请求"),
    Compaction: Phrase("compaction", "压缩"),
    Damage: Phrase("log", "日志"),
    Ending: Phrase("end", "结束"),
}
_LINE = Phrase("line {line}", "第 {line} 行")


class Mark(Struct, frozen=True):
    level: Level
    cause: str


class Section(Struct, kw_only=True):
    """A turn, with all that the timeline needs to know of its diagnosis."""

    turn: Turn
    state: str
    problems: int
    marks: dict[Event, Mark]

    def events(self, *, problems_only: bool) -> list[Event]:
        """Those that get a row. A mark may be on a place that the turn does not list."""
        turn = self.turn
        events = dict.fromkeys(self.marks)
        if not problems_only:
            first = turn.prompts[0] if turn.prompts else None
            events |= dict.fromkeys(e for e in turn.events() if e is not first and _is_shown(e))
        return sorted(
            events, key=lambda event: (event.line, event.part, type(event) in (Call, Event))
        )


class Row(Struct, frozen=True):
    cells: tuple[Cell, ...] = ()
    turn: Turn | None = None
    # For a turn's heading, the turn.
    event: Event | None = None
    text: str = ""


def rows_of(
    section: Section, events: list[Event], labels: Labels, language: Language
) -> Iterator[Row]:
    """`labels` has learnt `events` and the turn's first prompt."""
    turn = section.turn
    yield _row((*_heading(section, labels, language),), turn, turn)
    for event in events:
        mark = section.marks.get(event)
        outcome = outcome_of(event, language, is_live=section.state == "open")
        style: Style = "ok" if isinstance(event, Call) and event.status == "ok" else "dim"
        if mark:
            outcome = mark.cause if style == "ok" or not outcome else outcome
            style = mark.level
        took = (
            duration(event.time, event.result.time)
            if isinstance(event, Call) and event.result
            else ""
        )
        subject = _subject(event, labels, language)
        cells: tuple[Cell, ...] = (
            ("dim", f"{event.step or '':>4}  "),
            ("tool", pad(kind_of(event, language), _TOOL_WIDTH) + " "),
            ("plain" if isinstance(event, Call) else "quote", pad(subject, labels.width) + "  "),
            (style, pad(outcome, _OUTCOME_WIDTH) + " "),
            ("dim", f"{took:>6}  " + (_RECOVERED.say(language) if style == "recovered" else "")),
        )
        yield _row(cells, turn, event)


def _row(cells: tuple[Cell, ...], turn: Turn, event: Event) -> Row:
    return Row(cells, turn, event, "".join([text for _, text in cells]).rstrip())


def _heading(section: Section, labels: Labels, language: Language) -> Iterator[Cell]:
    turn, count = section.turn, section.problems
    yield "heading", TURN.say(language, number=turn.number) + "  "
    is_bad = section.state in ("failed", "unfinished")
    yield "error" if is_bad else "plain", STATES[section.state].say(language) + "  "
    if count:
        yield "error", _PROBLEMS[count > 1].say(language, count=count) + "  "
    if took := duration(turn.time, turn.last_time):
        yield "dim", took + "  "
    if turn.prompts:
        yield "quote", labels.of(turn.prompts[0])


def _is_shown(event: Event) -> bool:
    if isinstance(event, Reply):
        return event.has_text or (event.has_reasoning and not event.has_calls)
    return not (isinstance(event, Ending) and event.outcome == "completed")


def kind_of(event: Event, language: Language) -> str:
    if isinstance(event, Call):
        name = "> " * event.nested + tool_of(event)
        return name if len(name) <= _TOOL_WIDTH else name[: _TOOL_WIDTH - 1] + "…"
    return _KINDS.get(type(event), _KINDS[Ending]).say(language)


def _subject(event: Event, labels: Labels, language: Language) -> str:
    if isinstance(event, Damage):
        return _LINE.say(language, line=event.line)
    if isinstance(event, Reply) and event.has_reasoning and not event.has_text:
        return _NO_TEXT.say(language)
    return "" if type(event) is Event else labels.of(event)

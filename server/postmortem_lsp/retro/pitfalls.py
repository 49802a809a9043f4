"""What went wrong, once for each cause, with what resolved it and the lesson."""

from collections import defaultdict
from collections.abc import Iterator
from textwrap import indent

from postmortem_lsp.excerpts.evidence import evidence_of
from postmortem_lsp.excerpts.inert import markdown_block
from postmortem_lsp.language import Phrase
from postmortem_lsp.retro.setbacks import Setback
from postmortem_lsp.retro.statements import COMMA, Joined, Statement, also_at
from postmortem_lsp.sessions import Analysis
from postmortem_lsp.sessions.views import scene_of
from postmortem_lsp.trace import Call, Fault, Reply

MOST_PITFALLS = 8
_OUTPUT_LINES = 4
_ERROR_CHARACTERS = 300
_HEADING = Phrase("- **{title}** `{cause}`", "- **{title}** `{cause}`")
_WHERE = Phrase("  - At {place}", "  - 位置：{place}")
_COLON = Phrase(": ", "：")
_OPEN = Phrase("  - **Unresolved.**", "  - **未解决**。")
_FIXED = Phrase("  - Resolved at {place}: {call}", "  - 在{place}解决：{call}")
_AVOIDED = Phrase("  - Worked around at {place}: {call}", "  - 在{place}绕过：{call}")
_WENT_ON = Phrase("  - The model answered again at {place}.", "  - 模型在{place}恢复应答。")
LESSON = Phrase("  - Lesson: {lesson}", "  - 教训：{lesson}")
_OTHERS = Phrase("- Not shown: {causes}.", "- 从略：{causes}。")
_OTHER = Phrase("`{cause}` ({place})", "`{cause}`（{place}）")


def pitfalls(analysis: Analysis, setbacks: list[Setback], *, excerpts: bool) -> Iterator[object]:
    """The unresolved come first, latest in front; then the others, by the steps that they cost."""
    groups = defaultdict[tuple[str, bool], list[Setback]](list)
    for setback in reversed(setbacks):
        if not setback.is_harmless:
            groups[setback.finding.name, setback.is_open].append(setback)
    ordered = sorted(groups.values(), key=lambda group: (not group[0].is_open, -_cost(*group)))
    taught = set[str]()
    for group in ordered[:MOST_PITFALLS]:
        example = max(group, key=_cost)
        yield from _pitfall(analysis, example, excerpts)
        yield from also_at((each.place for each in group), example.place)
        if example.finding.name not in taught:
            taught.add(example.finding.name)
            yield Statement(LESSON, lesson=example.finding.entry.advice)
    if rest := [group[0] for group in ordered[MOST_PITFALLS:]]:
        named = [Statement(_OTHER, cause=each.finding.name, place=each.place) for each in rest]
        yield Statement(_OTHERS, causes=Joined(named, COMMA))


def _cost(*setbacks: Setback) -> int:
    return sum(len(each.finding.events) for each in setbacks if not each.is_open)


def _pitfall(analysis: Analysis, setback: Setback, excerpts: bool) -> Iterator[object]:
    finding, fix, last = setback.finding, setback.fix, setback.last.event
    yield Statement(_HEADING, title=finding, cause=finding.cause)
    is_quoted = isinstance(last, Call) or (excerpts and isinstance(last, Reply) and last.has_text)
    yield Joined([Statement(_WHERE, place=setback.place), *[last] * is_quoted], _COLON)
    if excerpts and (output := _output(analysis, setback)):
        yield indent(markdown_block(output), "    ")
    if fix is None:
        yield _OPEN
    elif isinstance(fix.event, Call):
        is_avoided = finding.resolution and finding.resolution.how == "worked-around"
        yield Statement(_AVOIDED if is_avoided else _FIXED, place=fix.place, call=fix.event)
    else:
        yield Statement(_WENT_ON, place=fix.place)


def _output(analysis: Analysis, setback: Setback) -> str:
    transcript, event = scene_of(analysis, setback.finding)
    if not isinstance(event, Call | Fault) or setback.finding.code == "retry_loop":
        return ""
    body = evidence_of(transcript, event, _OUTPUT_LINES).body
    is_long_error = isinstance(event, Fault) and len(body) > _ERROR_CHARACTERS
    return body[:_ERROR_CHARACTERS] + "…" if is_long_error else body

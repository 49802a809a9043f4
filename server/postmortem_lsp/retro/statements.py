"""Lines of Markdown whose fields point into the trace, so that the log is read once to say them."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct

from postmortem_lsp.diagnosis.finding import Finding
from postmortem_lsp.excerpts.evidence import asked_by
from postmortem_lsp.excerpts.inert import markdown_code
from postmortem_lsp.excerpts.labels import Labels, tool_of
from postmortem_lsp.language import Language, Phrase
from postmortem_lsp.outputs.titles import title_of
from postmortem_lsp.trace import Call, Event, Turn

COMMA = Phrase(", ", "，")
_SEMICOLON = Phrase("; ", "；")
_TURN = Phrase("turn {turn}", "第 {turn} 轮")
_STEP = Phrase("turn {turn}, step {step}", "第 {turn} 轮第 {step} 步")
_AND_MORE = Phrase("{places}; and {count} more", "{places}；另有 {count} 处")
_ALSO = Phrase("  - Also at: {places}.", "  - 另见：{places}。")
_MOST_PLACES = 3


class Place(Struct, frozen=True, order=True):
    """Step 0 is the turn's start."""

    turn: int
    step: int


class Spot(Struct, frozen=True):
    turn: Turn
    event: Event

    @property
    def place(self) -> Place:
        return Place(self.turn.number, max(1, self.event.step))


class Joined(Struct, frozen=True):
    parts: Sequence[object]
    separator: Phrase | str = ""


class Statement:
    """As a field, an event is quoted, a place is cited and a finding gives its title.

    A string is taken as Markdown, so text from a log or a model must be made inert first.
    """

    def __init__(self, phrase: Phrase, **fields: object) -> None:
        self.phrase = phrase
        self.fields = fields


def cited(places: Iterable[Place]) -> object:
    distinct = sorted(set(places))
    shown = Joined(distinct[:_MOST_PLACES], _SEMICOLON)
    if len(distinct) <= _MOST_PLACES:
        return shown
    return Statement(_AND_MORE, places=shown, count=len(distinct) - _MOST_PLACES)


def also_at(places: Iterable[Place], told: Place) -> list[object]:
    others = set(places) - {told}
    return [Statement(_ALSO, places=cited(others))] if others else []


def counted(phrases: tuple[Phrase, Phrase], count: int, **fields: object) -> Statement:
    """The phrases are for one, and for any other number."""
    return Statement(phrases[count != 1], count=f"{count:,}", **fields)


def section(title: Phrase, lines: Sequence[object], level: int = 2) -> list[object]:
    """Nothing, if there is nothing to say."""
    return ["", Joined(["#" * level + " ", title]), "", *lines] if lines else []


def said(value: object, language: Language, labels: Labels | None = None) -> str:
    """`labels` is needed only if an event is quoted."""
    if labels:
        labels.learn(_quoted_in(value))
    return _said(value, labels, language)


def _quoted_in(value: object) -> Iterator[Event]:
    if isinstance(value, Event):
        yield asked_by(value)
    elif isinstance(value, Joined | Statement):
        for part in value.parts if isinstance(value, Joined) else value.fields.values():
            yield from _quoted_in(part)


def _said(value: object, labels: Labels | None, language: Language) -> str:
    match value:
        case Statement():
            fields = {name: _said(each, labels, language) for name, each in value.fields.items()}
            return value.phrase.say(language, **fields)
        case Joined():
            separator = _said(value.separator, labels, language)
            return separator.join([_said(part, labels, language) for part in value.parts])
        case Phrase():
            return value.say(language)
        case Place(turn, step):
            return (_STEP if step else _TURN).say(language, turn=turn, step=step)
        case Finding():
            return title_of(value, language)
        case Event():
            return _quote(asked_by(value), labels)
    return str(value)


def _quote(event: Event, labels: Labels | None) -> str:
    label = labels.of(event) if labels else ""
    if isinstance(event, Call):
        tool = "" if event.command and label else tool_of(event)
        return markdown_code(f"{tool} {label}".strip())
    # A message's label comes in quotation marks, which a code span does not need.
    return markdown_code(label[1:-1]) if label else "…"

"""A session as numbered lines for a model, within a budget, drawn from all of its length."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

import msgspec
from msgspec import Struct

from postmortem_lsp.diagnosis.finding import Report
from postmortem_lsp.excerpts.evidence import asked_by, evidence_of
from postmortem_lsp.excerpts.labels import Labels, tool_of
from postmortem_lsp.excerpts.outcomes import outcome_of
from postmortem_lsp.outputs.titles import title_of
from postmortem_lsp.retro.setbacks import Setback
from postmortem_lsp.retro.spread import spread
from postmortem_lsp.retro.statements import Place, Spot
from postmortem_lsp.sessions import Analysis
from postmortem_lsp.sessions.views import scene_of
from postmortem_lsp.trace import Call, Event, Fault, Prompt, Reply, Turn

_MESSAGE_WIDTH = 400
_CALL_WIDTH = 160
_OUTPUT_LINES = 3
_OUTPUT_CHARACTERS = 400
_GROUPS_PER_READ = 16
_LEAST_ROOM = 12
# Each match is about one token. A CJK character, of three bytes, counts one and a half.
_ASCII_TOKEN = re.compile(r"[A-Z]?[a-z]{1,4}|[A-Z]{1,2}|[!-~\n]")

# Events that make sense only together, such as a failure and its fix.
_Group = list[Spot]


class Digest(Struct, frozen=True):
    text: str
    # What a model may cite.
    places: frozenset[Place]
    events: int
    all_events: int
    turns: int
    all_turns: int


def estimated_tokens(text: str) -> int:
    wide_bytes = len(text.encode(errors="replace")) - len(text.encode("ascii", "ignore"))
    return len(_ASCII_TOKEN.findall(text)) + (wide_bytes + 1) // 2


def id_of(place: Place) -> str:
    return f"T{place.turn}S{place.step}"


def digest_of(
    analysis: Analysis, setbacks: list[Setback], tokens: int, *, excerpts: bool
) -> Digest:
    """At first no tier gets more than a third of what is left, so that each is heard."""
    lines = _Lines(analysis, setbacks, tokens, excerpts)
    reports = analysis.reports
    tiers = list(_tiers(reports, setbacks))
    for index, tier in enumerate(tiers):
        lines.take(tier, keep=2 * lines.room // 3 if index else 0)
    for tier in tiers:
        lines.take(tier, keep=0)
    everything = {spot for tier in tiers for group in tier for spot in group}
    kept = sorted(lines.kept, key=_order)
    return Digest(
        text="".join(lines.kept[spot] for spot in kept),
        places=frozenset(map(_place, kept)),
        events=len(everything.intersection(kept)),
        all_events=len(everything),
        turns=len({spot.turn for spot in kept}),
        all_turns=len(reports),
    )


def _tiers(reports: list[Report], setbacks: list[Setback]) -> Iterator[list[_Group]]:
    """From what matters most to what matters least."""
    turns = [report.turn for report in reports]
    first, last = turns[0], turns[-1]
    worst = [each for each in setbacks[-1:] if each.turn is last]
    yield [[Spot(last, last)], *map(_story, worst), [Spot(first, first)], *_closing(last)]
    yield spread([_story(each) for each in setbacks if not each.finding.resolution])
    recovered = [each for each in setbacks if each.finding.resolution and not each.is_harmless]
    yield spread(list(map(_story, recovered)))
    asked = [[Spot(turn, each)] for turn in turns for each in (turn, *turn.prompts[1:])]
    yield spread(asked)
    yield spread([group for turn in turns for group in _closing(turn)])
    calls = [(turn, call) for turn in turns for call in turn.calls]
    yield spread([[Spot(t, c)] for t, c in calls if c.passed or c.failed or c.changes_files])
    yield spread([[Spot(turn, call)] for turn, call in calls])
    yield spread([[Spot(turn, each)] for turn in turns for each in turn.replies if each.has_text])


def _story(setback: Setback) -> _Group:
    return [setback.last, *filter(None, [setback.fix])]


def _closing(turn: Turn) -> list[_Group]:
    return [[Spot(turn, reply)] for reply in turn.replies[-1:] if reply.has_text]


def _place(spot: Spot) -> Place:
    return Place(spot.turn.number, 0) if spot.event is spot.turn else spot.place


def _order(spot: Spot) -> tuple[int, bool, int, bool, int]:
    event = spot.event
    return spot.turn.line, event is not spot.turn, event.line, isinstance(event, Call), event.part


class _Lines:
    """Reads from the log only the text of what it is about to take."""

    def __init__(
        self, analysis: Analysis, setbacks: list[Setback], room: int, excerpts: bool
    ) -> None:
        self.room = room
        self.kept: dict[Spot, str] = {}
        self._analysis, self._excerpts = analysis, excerpts
        self._messages = Labels(analysis.transcript, _MESSAGE_WIDTH, excerpts=excerpts)
        self._calls = Labels(analysis.transcript, _CALL_WIDTH, excerpts=excerpts)
        self._states = {report.turn: report.state for report in analysis.reports}
        self._setbacks = defaultdict[Event, list[Setback]](list)
        for setback in setbacks:
            self._setbacks[setback.last.event].append(setback)

    def take(self, tier: list[_Group], *, keep: int) -> None:
        """Takes groups until a batch of them no longer fits beside `keep` tokens."""
        groups = (group for group in tier if not all(spot in self.kept for spot in group))
        while self.room - keep > _LEAST_ROOM and (batch := list(islice(groups, _GROUPS_PER_READ))):
            whole = [[*(Spot(s.turn, s.turn) for s in group), *group] for group in batch]
            events = [_quoted(spot.event) for group in whole for spot in group]
            self._calls.learn(event for event in events if isinstance(event, Call))
            self._messages.learn(event for event in events if isinstance(event, Prompt | Reply))
            if not all([self._take(group, keep) for group in whole]):  # noqa: C419
                return

    def _take(self, group: _Group, keep: int) -> bool:
        new = {spot: self._line(spot) for spot in group if spot not in self.kept}
        cost = sum(map(estimated_tokens, new.values()))
        if fits := cost <= self.room - keep:
            self.kept |= new
            self.room -= cost
        return fits

    def _line(self, spot: Spot) -> str:
        words = [id_of(_place(spot)), *self._account(spot)]
        setbacks = self._setbacks.get(spot.event, [])[-2:]
        if setbacks and self._excerpts and (output := self._output(setbacks[-1])):
            words += "output", _literal(output[-_OUTPUT_CHARACTERS:])
        for each in setbacks:
            fix = f"resolved at {id_of(each.fix.place)}" if each.fix else "unresolved"
            fate = "harmless" if each.is_harmless else fix
            words.append(f"[{title_of(each.finding, 'en')} {fate}]")
        return " ".join(filter(None, words)) + "\n"

    def _account(self, spot: Spot) -> tuple[str, ...]:
        event, state = spot.event, self._states[spot.turn]
        if isinstance(event, Call):
            outcome = outcome_of(event, "en", is_live=state == "open")
            return tool_of(event), _literal(self._calls.of(asked_by(event))), "->", outcome
        text = _literal(self._messages.of(_quoted(event))[1:-1])
        if isinstance(event, Turn):
            return f"turn ({state})", text and f"user {text}"
        return {Prompt: "user", Reply: "agent"}.get(type(event), "event"), text

    def _output(self, setback: Setback) -> str:
        transcript, event = scene_of(self._analysis, setback.finding)
        has_failed = isinstance(event, Call | Fault) and event.cause
        return evidence_of(transcript, event, _OUTPUT_LINES).body if has_failed else ""


def _quoted(event: Event) -> Event:
    return event.prompts[0] if isinstance(event, Turn) and event.prompts else asked_by(event)


def _literal(text: str) -> str:
    """As a JSON string, log text can neither start a line nor pass for our own words."""
    return msgspec.json.encode(text).decode() if text else ""

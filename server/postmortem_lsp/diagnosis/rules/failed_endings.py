"""A turn that failed or died, named for what lies behind the error that it shows."""

from collections.abc import Iterator

from postmortem_lsp.diagnosis.case import Case
from postmortem_lsp.diagnosis.finding import Finding
from postmortem_lsp.trace import Ending, Event, Turn

_REJECTIONS = ("provider-bad-request", "poisoned-history", "content-filtered")
_NEARLY_FULL = 0.9
_CHARACTERS_PER_TOKEN = 4


def find(case: Case) -> Iterator[Finding]:
    turn, ending = case.turn, case.turn.ending
    if ending is None:
        if not case.is_live and turn.line:
            under_way = tuple(call for call in turn.calls if call.status == "pending")
            last = Event(line=turn.last_line, step=turn.step, seq=turn.seq)
            yield Finding(name="runtime-killed", events=(last,), related=under_way)
    elif ending.outcome == "failed":
        name, explanation = _explained(case, ending)
        requests = tuple(_unanswered_requests(turn))
        yield Finding(name=name, events=(*requests, ending), related=explanation)


def _unanswered_requests(turn: Turn) -> Iterator[Event]:
    answered = turn.replies[-1].line if turn.replies else 0
    return (request for request in turn.failed_requests if request.line > answered)


def _unsent_tokens(turn: Turn) -> int:
    """Results that came after the model's last answer are not in its count of tokens."""
    answered = turn.replies[-1].line if turn.replies else 0
    sizes = (call.output_size for call in turn.calls if call.line >= answered and not call.nested)
    return sum(sizes) // _CHARACTERS_PER_TOKEN


def _explained(case: Case, ending: Ending) -> tuple[str, tuple[Event, ...]]:
    turn, cause = case.turn, ending.cause or "turn-failed"
    now = case.history.after(turn)
    if cause == "max-tokens" and turn.replies:
        reply = turn.replies[-1]
        if reply.has_reasoning and not (reply.has_text or reply.has_calls):
            return "reasoning-exhausted", (reply,)
    is_disguised = cause == "provider-bad-request" or (
        cause == "provider-quota" and ending.http_status == 400
    )
    window = turn.context_window
    if cause in _REJECTIONS and now.poison:
        return "poisoned-history", (now.poison,)
    if is_disguised and window and now.input_tokens + _unsent_tokens(turn) >= _NEARLY_FULL * window:
        return "context-overflow", tuple(turn.replies[-1:])
    # The same model that used to answer now rejects the history, turn after turn.
    first = now.failed_ending
    is_repeat = first is not None and first is not ending and first.cause == cause
    if first and is_repeat and cause in _REJECTIONS and now.model == turn.model:
        return "poisoned-history", (first,)
    return cause, ()

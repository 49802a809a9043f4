"""A turn that completed although its last reply neither answers nor acts."""

from collections.abc import Iterator

from postmortem_lsp.diagnosis.case import Case
from postmortem_lsp.diagnosis.finding import Finding
from postmortem_lsp.trace import Call


def find(case: Case) -> Iterator[Finding]:
    turn = case.turn
    if not turn.ending or turn.ending.outcome != "completed" or not turn.replies:
        return
    reply = turn.replies[-1]
    if reply.has_calls:
        return
    if reply.has_reasoning and not reply.has_text:
        name = "silent-ending"
    elif reply.wording and reply.wording.stalls() and not any(map(_goes_on, turn.calls)):
        name = "talk-without-action"
    else:
        return
    yield Finding(name=name, events=(reply,), related=(turn.ending,), severity="warning")


def _goes_on(call: Call) -> bool:
    return call.status in ("background", "overdue")

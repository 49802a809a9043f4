"""The masked text behind one step, at more length than a timeline row has."""

from msgspec import Struct

from postmortem_lsp.excerpts import snippets
from postmortem_lsp.readers.transcript import Transcript
from postmortem_lsp.trace import Call, Damage, Event

_SUBJECT_LINES = 10
OUTPUT_LINES = 16
_MESSAGE_CHARACTERS = 1200
_RESULT_LINES = 1000


class Evidence(Struct, frozen=True):
    """Masked and printable, but still untrusted: Markdown needs `inert` around it."""

    # A call's tool under its real name, and its command or path.
    tool: str = ""
    subject: str = ""
    # The telling end of a call's output, or the text of any other event.
    body: str = ""


def evidence_of(transcript: Transcript, event: Event, output_lines: int = OUTPUT_LINES) -> Evidence:
    if type(event) in (Event, Damage):
        return Evidence()
    if not isinstance(event, Call):
        return Evidence(
            body=snippets.whole(transcript.text(event).body.strip(), _MESSAGE_CHARACTERS)
        )
    asked = asked_by(event)
    texts = dict(transcript.texts(filter(None, (asked, event.result))))
    call = texts.get(asked)
    result = texts.get(event.result) if event.result else None
    # A program's verdict comes last; a tool's error and a file's content start at the top.
    cut = snippets.tail if event.command and not event.only_looks else snippets.head
    return Evidence(
        snippets.one_line(call.name, 80) if call else "",
        snippets.head(call.subject, _SUBJECT_LINES, 400) if call else "",
        cut(result.body, output_lines) if result else "",
    )


def asked_by(event: Event) -> Event:
    """The call that learns how a job ended does not have the job's command; its launch does."""
    if isinstance(event, Call) and event.action == "poll" and event.origins:
        return event.origins[0]
    return event


def result_text(transcript: Transcript, call: Call) -> str:
    """A call and its output, at the length of a document."""
    evidence = evidence_of(transcript, call, _RESULT_LINES)
    return f"{'$' if call.command else evidence.tool} {evidence.subject}\n\n{evidence.body}".strip()

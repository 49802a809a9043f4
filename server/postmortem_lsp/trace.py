"""What happened in a session, whichever agent wrote it: facts, digests and positions.

Nothing here gives log text, not even a `repr` of the parts that keep some for later. A name is on
one of our own lists, an id has its agent's standard shape or is a digest, and `line` (1-based, in
the decoded log) is the way back to the text.
"""

from collections.abc import Callable, Iterator
from datetime import datetime
from typing import Literal, Protocol

from msgspec import Struct, field

Digest = int
# A date, or milliseconds since the epoch.
Timestamp = datetime | float | None
CheckKind = Literal["test", "build", "lint"]

# Stand-ins for the name of a tool that is not built in.
MCP_TOOL = "an MCP tool"
PLUGIN_TOOL = "a plugin tool"
UNKNOWN_TOOL = "an unknown tool"

Action = Literal[
    "shell",
    "read",
    "search",
    "web",
    "change",
    "delegate",  # starts a subagent, or learns how one ended
    "poll",  # asks after work that runs in the background
    "code",  # a program that makes calls of its own
    "note",  # plans, questions and other bookkeeping
    "other",
]
Status = Literal[
    "pending",  # no result so far
    "ok",
    "no",  # a probe that answered "no", or a question that the user declined
    "failed",
    "aborted",  # stopped along with its turn
    "background",  # started in the background on purpose
    "overdue",  # outlived its timeout and went on in the background
    "relayed",  # another call, whose `origins` name this one, carries its outcome
]
Outcome = Literal["completed", "cancelled", "failed"]


class File(Struct, frozen=True, gc=False):
    """A path, reduced to what survives being spelt as relative or absolute."""

    name: Digest
    stem: Digest
    folder: Digest | None


class Check(Struct, frozen=True, gc=False):
    """One run of tests, a build or a linter."""

    kind: CheckKind
    program: str | None = None
    # The language ecosystem. None for `make` and scripts, which can run anything.
    family: str | None = None
    # Whether the program only starts a task that the project defines, as `npm run lint` does.
    is_task: bool = False
    # The components of each file or test that was named. With none, everything is checked.
    targets: frozenset[tuple[Digest, ...]] = frozenset()
    filters: frozenset[Digest] = frozenset()
    folder: Digest | None = None
    # Options that make it check more than usual, as `-race` and `--features tls` do.
    modes: frozenset[Digest] = frozenset()
    # Whether it asks a formatter if there is anything to rewrite.
    formats: bool = False


class Command(Struct, frozen=True, gc=False):
    """What a shell command line sets out to do."""

    purpose: Literal["look", "change", "inline", "install", "run", "check"]
    program: str | None = None
    checks: tuple[Check, ...] = ()
    # One digest for each thing that it runs, the same for each spelling. The last is its aim.
    goals: tuple[Digest, ...] = ()
    words: frozenset[Digest] = frozenset()
    reads: tuple[File, ...] = ()
    writes: tuple[File, ...] = ()
    # The formatters that it has rewrite files.
    formatters: tuple[str, ...] = ()
    # A pipe, `||` or `;` throws away the exit status of something that matters.
    hides_status: bool = False
    waits: bool = False
    # How sure it is that a failing exit status is only a probe's "no".
    probe: Literal["never", "if-silent", "unless-complaint", "always"] = "never"


class Unparsed(Protocol):
    """A command line that is parsed when needed, and never gives its text."""

    # Whether it is sure, without parsing, that it runs no check and hides no exit status.
    is_errand: bool
    size: int

    def command(self) -> Command: ...


def milliseconds(timestamp: Timestamp) -> float | None:
    """Since the epoch."""
    try:
        return timestamp.timestamp() * 1000 if isinstance(timestamp, datetime) else timestamp
    except (ValueError, OverflowError, OSError):  # a local time at the edge of the calendar
        return None


# No event leads back to itself, so the garbage collector need not visit them.
class Event(Struct, kw_only=True, eq=False, gc=False):
    line: int
    # Which of several things on that line; only its reader knows how they are counted.
    part: int = 0
    step: int = 0
    seq: int | None = None
    # Readers set this. Converting it is slow, and few events are ever asked for their `time`.
    timestamp: Timestamp = None

    @property
    def time(self) -> float | None:
        return milliseconds(self.timestamp)

    def places(self) -> Iterator[tuple[int, int | None]]:
        """The line and sequence number of each row that records this event."""
        yield self.line, self.seq


class Prompt(Event, kw_only=True):
    digest: Digest = 0


class Call(Event, kw_only=True):
    id: str = ""
    tool: str = UNKNOWN_TOOL
    action: Action = "other"
    # Digests of the tool's real name; of that and its arguments; and of those without numbers.
    tool_key: Digest = 0
    key: Digest | None = None
    shape: Digest | None = None
    # Readers set these two. All others ask for `command` and `files`.
    intent: Command | Unparsed | None = None
    named_files: tuple[File, ...] = ()
    # The text that an edit looks for, or the prompt that a subagent is given.
    payload: Digest | None = None
    nested: bool = False

    status: Status = "pending"
    result: Event | None = None
    cause: str | None = None
    error_code: str | None = None
    exit_code: int | None = None
    # The failure showed only in the output, behind a successful exit status.
    hidden: bool = False
    passed: tuple[Check, ...] = ()
    failed: tuple[Check, ...] = ()
    failure_count: int | None = None
    output: Digest = 0
    output_size: int = 0

    # Calls whose outcome this one carries: the launch of a job, the program around a nested call.
    origins: tuple["Call", ...] = ()
    # Whether this call learns how a subagent ended, and which one if the log says so.
    ends_child: bool = False
    child: str | None = None

    @property
    def command(self) -> Command | None:
        intent = self.intent
        if intent is not None and not isinstance(intent, Command):
            intent = self.intent = intent.command()
        return intent

    @property
    def checks(self) -> tuple[Check, ...]:
        intent = self.intent
        if isinstance(intent, Command):
            return intent.checks
        command = self.command if intent and not intent.is_errand else None
        return command.checks if command else ()

    @property
    def files(self) -> tuple[File, ...]:
        command = self.command
        return (command.writes or command.reads) if command else self.named_files

    @property
    def only_looks(self) -> bool:
        if command := self.command:
            return command.purpose == "look"
        return self.action in ("read", "search", "web")

    @property
    def changes_files(self) -> bool:
        writes = self.action == "change" or (self.command is not None and bool(self.command.writes))
        return writes and self.status == "ok"

    @property
    def waits(self) -> bool:
        return self.action == "poll" or (self.command is not None and self.command.waits)

    def places(self) -> Iterator[tuple[int, int | None]]:
        yield self.line, self.seq
        if self.result:
            yield self.result.line, self.result.seq


class Wording(Protocol):
    """Answers questions about a reply's text, and never gives the text."""

    def claims(self) -> frozenset[str]: ...

    def stalls(self) -> bool:
        """Whether it announces an action in place of taking it, or repeats itself."""


class Reply(Event, kw_only=True):
    """One answer of the model. Only one that calls no tool has a `wording`."""

    has_text: bool = False
    has_reasoning: bool = False
    has_calls: bool = False
    wording: Wording | None = None
    input_tokens: int = 0
    output_tokens: int = 0


class Retry(Event, kw_only=True):
    mode: Literal["normal", "always"] = "normal"
    attempt: int = 1
    limit: int | None = None
    delay_ms: int = 0
    started: bool = False


class Fault(Event, kw_only=True):
    """Something that went wrong outside any call. The subclass says where."""

    cause: str | None = None
    error_code: str | None = None
    http_status: int | None = None


class FailedRequest(Fault, kw_only=True):
    retry: Retry | None = None

    def places(self) -> Iterator[tuple[int, int | None]]:
        yield self.line, self.seq
        if self.retry:
            yield self.retry.line, self.retry.seq


class Compaction(Fault, kw_only=True):
    """An attempt to shorten the history. It worked if it has no cause."""


class Damage(Fault, kw_only=True):
    """A place where the log could not be understood."""

    # Where a run of bad lines ends.
    last_line: int = 0


class Ending(Fault, kw_only=True):
    outcome: Outcome
    # The agent's own word for it, if that is on our list.
    reason: str


class Turn(Event, kw_only=True):
    """`line` and `time` are those of its start; `step` and `seq` are the highest so far."""

    number: int
    last_line: int = 0
    last_timestamp: Timestamp = None
    prompts: list[Prompt] = field(default_factory=list)
    # Readers fill these two: the calls, and what is left to do to say how their commands went.
    # All others ask for `calls`.
    calls_as_read: list[Call] = field(default_factory=list)
    backlog: dict[Call, Callable[[Call], None]] = field(default_factory=dict)
    replies: list[Reply] = field(default_factory=list)
    failed_requests: list[FailedRequest] = field(default_factory=list)
    compactions: list[Compaction] = field(default_factory=list)
    damage: list[Damage] = field(default_factory=list)
    # Rows with text that no provider accepts, such as half of a surrogate pair.
    unsendable: list[Event] = field(default_factory=list)
    ending: Ending | None = None
    model: Digest | None = None
    context_window: int | None = None

    @property
    def last_time(self) -> float | None:
        return milliseconds(self.last_timestamp)

    @property
    def calls(self) -> list[Call]:
        if self.backlog:
            self.catch_up()
        return self.calls_as_read

    def catch_up(self) -> None:
        for call, judge in self.backlog.items():
            judge(call)
        self.backlog.clear()

    def events(self) -> list[Event]:
        """All that happened, in the order of the log."""
        events: list[Event] = [*self.prompts, *self.replies, *self.calls, *self.failed_requests]
        events += [*self.compactions, *self.damage, *filter(None, [self.ending])]
        return sorted(events, key=lambda event: event.line)


class Session(Struct, kw_only=True, eq=False):
    agent: str
    id: str = "unknown"
    parent: str | None = None
    is_subagent: bool = False
    created: float | None = None
    turns: list[Turn] = field(default_factory=list)
    # Damage outside any turn, or to all of them, as a newer format is.
    damage: list[Damage] = field(default_factory=list)
    damaged_lines: int = 0
    # The rows whose text gives the working directory, the title, and the provider and model.
    directory: Event | None = None
    title: Event | None = None
    model: Event | None = None
    # Subagents whose events are in this same log.
    inline_children: list["Session"] = field(default_factory=list)

"""What the rest of the product needs to know about an agent."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, Protocol

from msgspec import Struct

from postmortem_lsp.trace import Event, Session


class Text(Struct, frozen=True):
    """The raw text of one event. It may leave only through `excerpts`."""

    # A call's tool. For `Session.model`, the provider.
    name: str = ""
    # What a call works on, such as a command or a path. For `Session.model`, the model.
    subject: str = ""
    # A call's arguments, a result's output, a message, an error, a title or a directory.
    body: str = ""


class Reader(Protocol):
    """Builds `session` row by row. More rows may follow at any time."""

    session: Session

    def take(self, number: int, row: Any, is_unsendable: bool = False) -> None:
        """`is_unsendable` says that its line held text that no provider accepts."""

    def lose(self, number: int) -> None:
        """That line cannot be read."""


class Agent(Struct, frozen=True, kw_only=True):
    name: str
    # Whether a row from near the start of a log shows that this agent wrote it.
    recognises: Callable[[dict[str, Any]], bool]
    # A line as a row for its reader. Raises one of `ROW_ERRORS` if it is none.
    decode: Callable[[bytes], object]
    # The same for most lines, and quicker. It may refuse any.
    decode_usual: Callable[[bytes], object]
    reader: Callable[[], Reader]
    # The text of an event, given the row at its line. A `Call` gives the call, not its result.
    text_of: Callable[[dict[str, Any], Event], Text]
    # The folder under which the user's sessions lie.
    root: Callable[[], Path]
    # A pattern for the names that it gives its logs. Reading a log never depends on its name.
    log_name: str
    # The user's logs: all of them, or at least those of one working directory.
    logs: Callable[[Path | None], Iterator[Path]]
    # The log that a session's folder stands for.
    log_in: Callable[[Path], Path | None]
    # Logs that may be those of a log's subagents: of the one with this id, or else of any.
    child_logs: Callable[[Path, str | None], Iterator[Path]]

"""Our own bugs, reported without their messages, which could quote a log."""

import sys
import traceback
from pathlib import Path

from postmortem_lsp.errors import PostmortemError
from postmortem_lsp.language import Phrase

_OUR_FAULT = Phrase(
    "the server failed ({kind}); please report that, with the server's log",
    "服务器出错（{kind}），请附上服务器日志反馈此问题",
)


def explained(error: Exception) -> PostmortemError:
    """An error that is fit to show. An unexpected one leaves its place in the code on stderr."""
    if isinstance(error, PostmortemError):
        # Without tracebacks, whose frames would keep a whole session alive.
        error.__cause__ = error.__context__ = None
        return error.with_traceback(None)
    kind = type(error).__name__
    frames = traceback.extract_tb(error.__traceback__)
    places = " > ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in frames)
    print(f"postmortem: {kind} at {places}", file=sys.stderr, flush=True)
    return PostmortemError(_OUR_FAULT, {"kind": kind})

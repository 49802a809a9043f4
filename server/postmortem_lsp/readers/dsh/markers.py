"""The markers with which DSH ends a shell's output. Nothing else says that a command failed.

Output can imitate them, so they count only at the very end, where DSH adds no line end.
"""

import re
from functools import lru_cache

from msgspec import Struct

_EXIT = re.compile(r"(?:exit code:|Command finished with exit code) (-?\d{1,12})\b")
_JOB = re.compile(r"(?:moved to background job|^started background (?:\w+ )?job) ([\w.:-]+)")
# Lines of advice that DSH puts after the markers.
_AFTERWORDS = ("(Omitted ", "The command keeps running in the background", "The persistent ")
_CAUSES = {
    "[sandbox: file access denied": "sandbox-denied",
    "[sandbox: the sandbox runner itself failed": "sandbox-unavailable",
    "[timed out after": "timeout",
    "[Command timed out": "timeout",
    "[killed by signal": "killed-by-signal",
    "[stopped:": "killed-by-signal",
    "[shell exited": "shell-exited",
    "[shell killed by signal": "shell-exited",
}
_STATUSES = ("[exit code: ", "[Command finished with", "[status: ")
_MARKERS = (
    *_CAUSES,
    *_STATUSES,
    *("[still running after", "[sandbox: escalation", "[output truncated"),
)
# The last line is advice if it follows one of these, however it is worded.
_ADVISED = ("[still running after", "[shell exited", "[shell killed by signal")
_MOST_LINES = 12


class Trailer(Struct, gc=False):
    output: str
    exit_code: int | None = 0
    cause: str | None = None
    # The job that the command goes on as, and whether that is for outliving its timeout.
    job: str | None = None
    is_overdue: bool = False
    # The state of a job that was asked after: running, completed, failed or killed.
    job_status: str | None = None


def trailer_of(text: str) -> Trailer:
    trailer = Trailer(text)
    if text.startswith("started background ") and (job := _JOB.match(text)):
        trailer.job = job[1]
        return trailer
    end, has_status = len(text), False
    for _ in range(_MOST_LINES):
        start = text.rfind("\n", 0, end) + 1
        if text.startswith(_MARKERS, start, end) and text.endswith("]", start, end):
            is_status = text.startswith(_STATUSES, start, end)
            if is_status and has_status:
                break  # DSH writes only one, so this is the command's own
            has_status |= is_status
            read_marker(trailer, text[start:end])
            end = max(0, start - 1)
        elif text.startswith(_AFTERWORDS, start, end) or _is_advice(text, start, end):
            end = max(0, start - 1 - text.endswith("\n\n", 0, start))
        else:
            break
    trailer.output = "" if text.startswith("(no output)") and end <= 12 else text[:end]
    if text.startswith("Your command timed out after "):
        trailer.cause = "timeout"
    if trailer.cause and not trailer.exit_code:
        trailer.exit_code = None
    return trailer


def _is_advice(text: str, start: int, end: int) -> bool:
    if not 0 < start < end == len(text) or text[start - 2 : start] != "]\n":
        return False
    return text.startswith(_ADVISED, text.rfind("\n", 0, start - 1) + 1)


def read_marker(trailer: Trailer, marker: str) -> None:
    """Markers are read from the last to the first, and an earlier one explains a later one."""
    if code := _EXIT.search(marker):
        trailer.exit_code = int(code[1])
    elif marker.startswith("[status: "):
        trailer.cause = "killed-by-signal" if "signal: " in marker else None
    elif job := _JOB.search(marker):
        trailer.job, trailer.is_overdue = job[1], True
    if marker.startswith("[status: "):
        trailer.job_status = marker[len("[status: ") : -1].partition(",")[0]
    elif marker.startswith("[shell exited: code "):
        digits = marker[len("[shell exited: code ") : -1]
        trailer.exit_code = int(digits) if digits.isdecimal() and len(digits) < 12 else None
    trailer.cause = next(
        (c for start, c in _CAUSES.items() if marker.startswith(start)), trailer.cause
    )


# Nearly every command settles in the same few words.
@lru_cache(16)
def job_trailer(status: str, detail: str | None) -> Trailer:
    """The same facts as `job/settled` gives them. Not to be changed."""
    trailer = Trailer("")
    read_marker(trailer, f"[status: {status}, {detail}]")
    return trailer

"""Patches in Codex's own format: which files they change, and why one did not apply."""

from collections.abc import Iterable

from postmortem_lsp.signals import outputs
from postmortem_lsp.signals.digests import digest, file_of, shape_digest
from postmortem_lsp.signals.signatures import compiled
from postmortem_lsp.trace import Call

BEGIN, _END = "*** Begin Patch", "*** End Patch"
_FILE = r"\*\*\* (?:Add File|Update File|Delete File|Move to): ([^\r\n]+)"
_INVOCATION = r"\s*(?:cd [^\n&;]+&&\s*)?apply_?patch\s+(?:<<-?\s*['\"]?\w+['\"]?\s*|['\"]\s*)"
_FAILURES = {
    "Failed to find": "edit-no-match",
    "nvalid patch": "invalid-args",
    "nvalid hunk": "invalid-args",
    "No files were modified": "invalid-args",
    "patch detected without explicit call": "invalid-args",
    "(os error 2)": "file-not-found",
    "(os error 3)": "file-not-found",
}


def patch_in(line: str) -> str:
    """The patch in a command line that only applies it."""
    if "patch" not in line:
        return ""
    before, begin, rest = line.partition(BEGIN)
    body, end, after = rest.rpartition(_END)
    if not end or len(after.split()) > 1 or not compiled(_INVOCATION).fullmatch(before[:1000]):
        return ""
    return begin + body + end


def outline(paths: Iterable[str]) -> str:
    """A stand-in for a patch of which the log has only the files."""
    return "\n".join(f"*** Update File: {path}" for path in paths)


def paths_in(patch: str) -> list[str]:
    return [path.strip() for path in compiled(_FILE).findall(patch)]


def describe(call: Call, patch: str) -> None:
    patch = patch.strip()
    call.named_files = tuple(map(file_of, paths_in(patch)))
    call.key = digest(patch)
    # The same change counts as the same when it is made in another file.
    call.payload = digest(patch.partition("\n@@")[2]) if "\n@@" in patch else None
    call.shape = shape_digest(patch)


def judge_failure(call: Call, output: str) -> None:
    # The lines after the first quote the patch.
    complaint = output.lstrip()[:1000].partition("\n")[0]
    cause = next((cause for words, cause in _FAILURES.items() if words in complaint), None)
    call.status = "failed"
    call.cause = cause or outputs.failure_cause(output, None, None) or "tool-failed"
    named = {file_of(word.strip(":'`")).name for word in complaint.split()}
    call.named_files = tuple(file for file in call.files if file.name in named) or call.files

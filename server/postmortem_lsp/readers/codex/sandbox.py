"""Codex passes on a denial by its sandbox as the command's own error. This tells them apart."""

from postmortem_lsp.readers.backlog import Review
from postmortem_lsp.readers.codex.tools import Request
from postmortem_lsp.readers.facts import string_at
from postmortem_lsp.signals.signatures import compiled
from postmortem_lsp.trace import Call

_FILE_DENIAL = r"read-only file system|operation not permitted|\b(?:eperm|erofs)\b"
_NETWORK_DENIAL = (
    r"resolve host|name resolution|enotfound|eai_again|no such host|dns error|nodename nor servname"
    r"|network is unreachable|failed to lookup address|error connecting to"
)
_NO_SANDBOX = r"bwrap: |sandbox-exec: "
# A failed check stays one, whatever its tests print.
_PLAIN_CAUSES = (
    *("nonzero-exit", "permission-denied", "network-failure", "program-crashed", "tool-failed"),
)
_TAIL = 4000


class Sandbox:
    def __init__(self, policy: object = None) -> None:
        mode = policy if isinstance(policy, str) else string_at(policy, "type", "mode")
        self._limits_files = mode in ("read-only", "workspace-write")
        has_network = isinstance(policy, dict) and policy.get("network_access")
        self._limits_network = self._limits_files and not has_network

    def review_for(self, request: Request) -> Review | None:
        """None for a request that runs outside the sandbox."""
        return self._review if self._limits_files and not request.is_escalated() else None

    def _review(self, call: Call, output: str) -> None:
        """Blame the sandbox for a failed call, if the output points there."""
        if call.cause and compiled(_NO_SANDBOX).match(output):
            call.cause = "sandbox-unavailable"
        elif call.cause in _PLAIN_CAUSES:
            tail = output[-_TAIL:].lower()
            is_offline = self._limits_network and call.cause == "network-failure"
            if compiled(_FILE_DENIAL).search(tail) or (
                is_offline and compiled(_NETWORK_DENIAL).search(tail)
            ):
                call.cause = "sandbox-denied"

"""Turns, each under the decision that it was built to get.

Codes start with the one to fix first.
"""

from collections.abc import Iterator
from typing import Any

from .events import Turn

MISSING, NO_MATCH = "FS_NOT_FOUND", "FS_EDIT_NOT_FOUND"


def _same_edit_thrice() -> Turn:
    return Turn().edit("cart.py", NO_MATCH).edit("cart.py", NO_MATCH).edit("cart.py", NO_MATCH)


DETECTED: dict[str, tuple[str, Turn]] = {
    "edit-finds-no-match": ("tool_error", Turn().read("cart.py").edit("cart.py", NO_MATCH).end()),
    "edit-fails-in-format-v0": ("tool_error", Turn(version=0).edit("cart.py", NO_MATCH).end()),
    "edit-is-ambiguous": ("tool_error", Turn(3).edit("cart.py", "FS_AMBIGUOUS_EDIT").end()),
    "sandbox-refuses-a-write": (
        "tool_error",
        Turn().ask("write", file_path="out.txt").answer("FS_SANDBOX_DENIED").end(),
    ),
    "plugin-fails-without-a-code": ("tool_error", Turn().ask("publish").answer(True).end()),
    "other-file-is-no-recovery": (
        "tool_error",
        Turn().edit("cart.py", NO_MATCH).read("notes.md").end(),
    ),
    "three-different-edits-fail": (
        "tool_error",
        Turn().edit("a.py", NO_MATCH).edit("b.py", NO_MATCH).edit("c.py", NO_MATCH).end(),
    ),
    "same-edit-fails-thrice": ("tool_error retry_loop", _same_edit_thrice().end()),
    "loop-runs-out-of-tokens": (
        "turn_failed tool_error retry_loop",
        _same_edit_thrice().end("max-tokens"),
    ),
    "call-is-never-answered": ("missing_result", Turn().read("a.py").ask("publish").end()),
    "key-is-refused": ("turn_failed", Turn().fail("AUTH")),
    "quota-is-spent": ("turn_failed", Turn(2).read("cart.py").fail("QUOTA")),
    "context-overflows": ("turn_failed", Turn().read("big.csv").fail("CONTEXT_WINDOW_EXCEEDED")),
    "reply-hits-the-token-cap": ("turn_failed", Turn().read("cart.py").end("max-tokens")),
    "retry-does-not-help": ("turn_failed", Turn().retry("SERVER", started=True).fail("SERVER")),
    "abort-has-no-cause": ("turn_failed", Turn().read("cart.py").end("aborted")),
    "provider-fails-after-a-failed-edit": (
        "turn_failed tool_error",
        Turn().edit("cart.py", NO_MATCH).read("notes.md").fail("RATE_LIMIT"),
    ),
    "retry-is-pending": ("model_retry", Turn().retry("RATE_LIMIT")),
    "retry-is-pending-with-jitter": ("model_retry", Turn().read("a.py").retry("SERVER", 731.42)),
    "degraded-ending-has-no-kind": (
        "compat_mismatch",
        Turn().read("cart.py").event("turn/end", reason={"kind": 7}),
    ),
    "degraded-step-is-a-word": (
        "compat_mismatch",
        Turn().event("tool/call", step="first", callId="call-1", name="read").end(),
    ),
    "degraded-id-is-empty": ("tool_error", Turn().ask("publish", "").answer(True).end()),
    "degraded-name-is-empty": ("tool_error", Turn().ask("").answer("UNKNOWN_TOOL").end()),
    "degraded-call-is-lost": ("tool_error", Turn().ask("publish").answer(True).lose(1).end()),
    "degraded-id-is-used-again": (
        "tool_error",
        Turn().ask("publish", "call").answer(True).ask("read", "call").answer().end(),
    ),
}

WITHOUT_FINDINGS: dict[str, dict[str, Turn]] = {
    "clean": {
        "nothing-is-called": Turn().end(),
        "read-then-edit": Turn().read("cart.py").edit("cart.py").end(),
        "second-edit-lands": Turn().edit("cart.py", NO_MATCH).edit("cart.py", old="b").end(),
        "missing-file-is-created-and-read": (
            Turn().read("a.py", MISSING).ask("write", file_path="a.py").answer().read("a.py").end()
        ),
        "retry-with-jitter-helps": Turn().retry("SERVER", 512.25, started=True).read("a.py").end(),
        "degraded-result-comes-first": Turn().ask("read", "").answer().swap_last_two().end(),
        "degraded-start-is-lost": Turn().read("cart.py").end().lose(0),
    },
    "cancelled": {
        "user-stops-between-calls": Turn().read("cart.py").cancel(),
        "user-stops-a-command": Turn().ask("bash", command="sleep 60").answer("ABORTED").cancel(),
        "user-stops-before-a-result": Turn().ask("publish").cancel(),
        "parent-stops-its-subagent": Turn().read("cart.py").cancel("parent"),
    },
    "inconclusive": {
        "turn-has-just-begun": Turn(),
        "call-is-still-running": Turn().read("cart.py").ask("bash", command="make"),
        "retry-is-under-way": Turn().retry("SERVER", started=True),
        "turn-has-no-events": Turn().lose(0),
    },
}


def records(date: str) -> Iterator[dict[str, Any]]:
    for name, (codes, turn) in DETECTED.items():
        yield _record(name, turn, "detected", codes.split(), date)
    for decision, turns in WITHOUT_FINDINGS.items():
        for name, turn in turns.items():
            yield _record(name, turn, decision, [], date)


def _record(name: str, turn: Turn, decision: str, codes: list[str], date: str) -> dict[str, Any]:
    return {
        "schemaVersion": "1",
        "id": name,
        "origin": {
            "kind": "dsh_schema_synthetic",
            "repository": "postmortem-lsp",
            "revision": "corpus-v1",
            "license": "MIT",
            "acquiredAt": date,
        },
        "sessionId": name,
        "turn": turn.number,
        "events": turn.events,
        "expected": {"decision": decision, "findingCodes": codes, "labelStatus": "scripted"},
    }

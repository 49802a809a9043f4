"""Made-up pairs of attempts. No task was run, and wins equal losses so that none is implied."""

from collections.abc import Iterator
from hashlib import sha256
from typing import Any

Run = dict[str, Any]

# Success, tool calls and milliseconds: of the baseline, then of the attempt with the advice.
_OUTCOMES = [
    ((False, 9, 41_000), (True, 5, 26_000)),
    ((False, 14, 73_000), (True, 11, 64_000)),
    ((False, 6, 22_000), (True, 8, 35_000)),
    ((True, 4, 18_000), (False, 10, 52_000)),
    ((True, 7, 30_000), (False, 6, 27_000)),
    ((True, 12, 66_000), (False, 13, 61_000)),
    ((True, 3, 11_000), (True, 3, 12_000)),
    ((True, 8, 39_000), (True, 7, 33_000)),
    ((False, 15, 88_000), (False, 17, None)),
    ((False, 5, None), (False, 5, None)),
]


def paired() -> Iterator[Run]:
    for number in range(len(_OUTCOMES)):
        yield from _pair(f"pair-{number + 1:02}", number)
    yield _pair("no-second-arm")[0]
    baseline, treated = _pair("arm-run-twice")
    yield from (baseline, treated, treated)
    yield from _spoilt(_pair("other-task"), taskId="another-task")
    yield from _spoilt(_pair("changed-task"), taskFingerprint=_fingerprint("changed"))


def verified() -> Iterator[Run]:
    for number in (0, 3, 6, 8):
        yield from _verified_pair(f"pair-{number + 1:02}", number)
    changed = _fingerprint("changed")
    for name, changes in {
        "other-protocol": {"protocolId": "another-protocol"},
        "other-task": {"taskId": "another-task"},
        "changed-task": {"taskFingerprint": changed},
        "changed-environment": {"environmentFingerprint": changed},
        "changed-check": {"successCriterionFingerprint": changed},
        "plan-not-used": {"intervention": "none"},
        "short-fingerprint": {"repairPlanFingerprint": "sha256:1234"},
    }.items():
        yield from _spoilt(_verified_pair(name), **changes)


def _pair(name: str, number: int = 0) -> list[Run]:
    return [
        {
            "schemaVersion": "1",
            "pairId": name,
            "taskId": f"task-of-{name}",
            "arm": arm,
            "success": success,
            "taskFingerprint": _fingerprint(name),
            "toolCalls": calls,
        }
        | ({"elapsedMs": elapsed} if elapsed else {})
        for arm, (success, calls, elapsed) in zip(
            ("baseline", "postmortem"), _OUTCOMES[number], strict=True
        )
    ]


def _verified_pair(name: str, number: int = 0) -> list[Run]:
    baseline, treated = _pair(name, number)
    conditions = {
        "protocolId": "scripted-v1",
        "environmentFingerprint": _fingerprint("environment"),
        "successCriterionFingerprint": _fingerprint("check"),
    }
    plan = {"intervention": "repair_plan", "repairPlanFingerprint": _fingerprint("plan")}
    return [baseline | conditions | {"intervention": "none"}, treated | conditions | plan]


def _spoilt(pair: list[Run], **changes: str) -> list[Run]:
    return [pair[0], pair[1] | changes]


def _fingerprint(text: str) -> str:
    return "sha256:" + sha256(text.encode()).hexdigest()

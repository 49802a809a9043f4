"""Loops, and repetition that is none."""

from tests.support.stories import (
    C_ERROR,
    DENIED,
    GREEN,
    RED,
    bash,
    create,
    do,
    each,
    edit,
    read,
    story,
)


def failing(count):
    return bash("pytest", f"{count} failed, {9 - count} passed in 0.1{count}s", 1)


DEPLOY = bash("./deploy.sh", "giving up", 3)
SWING = edit("a.py", old="a", new="b"), failing(1), edit("a.py", old="b", new="a"), failing(2)
REFUSED = [do.escalate(f"sudo make install{flag}", "rejected") for flag in ("", " -j2", " -k")]

STORIES = [
    story("three times unchanged", [DEPLOY] * 3, causes="nonzero-exit unchanged-retry"),
    story("twice is no loop", [DEPLOY] * 2, causes="nonzero-exit"),
    story(
        "only the description changes",
        [
            do.call(
                "bash", {"command": "./deploy.sh", "description": f"Try {n}"}, "no\n[exit code: 3]"
            )
            for n in range(4)
        ],
        causes="nonzero-exit unchanged-retry",
    ),
    story(
        "reads between the retries", [RED, read("a.py")] * 3, causes="test-failure unchanged-retry"
    ),
    story(
        "the same edit misses",
        [edit("a.py", "FS_EDIT_NOT_FOUND")] * 4,
        causes="edit-no-match unchanged-retry",
    ),
    story(
        "an earlier pass hides no loop",
        GREEN,
        edit("a.py"),
        [RED] * 5,
        causes="test-failure unchanged-retry",
    ),
    story(
        "loop that ends well",
        [RED] * 3,
        edit("a.py"),
        GREEN,
        recovered="test-failure unchanged-retry",
    ),
    story(
        "cycles that converge",
        [(failing(n), edit("a.py", old=str(n))) for n in (5, 3, 2, 1)],
        GREEN,
        recovered="test-failure",
    ),
    story(
        "new edits, same failure",
        [(edit("a.py", old=str(n)), RED) for n in range(4)],
        causes="test-failure",
    ),
    story(
        "installs between the retries",
        [(bash(f"pip install lib{n}"), RED) for n in range(3)],
        causes="test-failure",
    ),
    story("edits swing", SWING * 3, causes="test-failure oscillation"),
    story(
        "two failing commands alternate",
        [DEPLOY, bash("./deploy.sh --force", "giving up", 3)] * 3,
        causes="nonzero-exit oscillation",
    ),
    story("one revert is no swing", SWING[:3], GREEN, recovered="test-failure"),
    story("one read, over and over", [read("a.py")] * 30, causes="no-progress"),
    story(
        "two looks alternate",
        [read("a.py"), bash("git status", "clean")] * 15,
        causes="no-progress",
    ),
    story(
        "only a counter changes",
        [bash(f"echo step {n}", f"step {n}") for n in range(120)],
        causes="no-progress",
    ),
    story(
        "a line at a time",
        [
            do.call("read", {"file_path": "a.py", "offset": n, "limit": 1}, f"{n}: x = {n}")
            for n in range(150)
        ],
        causes="no-progress",
    ),
    story("the same write, over and over", [create("a.py")] * 30, causes="no-progress"),
    story(
        "paging",
        [
            do.call(
                "read",
                {"file_path": "a.py", "offset": n * 500, "limit": 500},
                f"def {chr(97 + n)}(): pass",
            )
            for n in range(20)
        ],
    ),
    story(
        "many numbered files",
        [read(f"notes/{n}.md", output=f"On {chr(97 + n % 26) * n}") for n in range(60)],
    ),
    story(
        "many numbered files written",
        [create(f"pages/{n}.md", content=f"Page {n}") for n in range(120)],
    ),
    story(
        "status after each edit",
        [(edit(f"m{n}.py"), bash("git status -s", "M src")) for n in range(20)],
    ),
    story("tests pass after each edit", [(edit("a.py", old=str(n)), GREEN) for n in range(20)]),
    story("polling a job", do.job("make"), [do.poll()] * 40, do.settle(), do.poll("built", 0)),
    story(
        "polling with sleep",
        [bash("sleep 30 && gh run view 12", "in_progress")] * 15,
        bash("gh run view 12", "success"),
    ),
    story(
        "waiting for a server",
        do.job("npm start"),
        [bash("sleep 2; curl -sf localhost:3000", "", 7)] * 4,
        bash("curl -sf localhost:3000", "ok"),
        recovered="network-failure",
    ),
    story("the same probe says no", [bash("grep -q ready app.log", "", 1)] * 4),
    story("asks again after refusals", REFUSED, causes="approval-rejected permission-loop"),
    story("the user stops a loop", [read("a.py")] * 100, end=[do.cancel()], causes="no-progress"),
    story(
        "polling until the answer changes",
        [bash("gh run view 12", "in_progress")] * 10,
        bash("gh run view 12", "success"),
    ),
    story(
        "more time each try",
        [
            do.call(
                "bash",
                {"command": "./import.sh", "timeoutMs": n},
                "[timed out after 1ms]\n[killed by signal: SIGTERM]",
            )
            for n in (1, 2, 3)
        ],
        causes="timeout unchanged-retry",
    ),
    story(
        "each try gets further",
        bash("make", DENIED, 2),
        do.escalate("make", "allowed-once", C_ERROR + "\n[exit code: 2]"),
        edit("main.c"),
        bash("make", C_ERROR, 2),
        causes="build-failure",
        recovered="sandbox-denied",
    ),
    story("flaky test rerun until it passes", RED, RED, GREEN, recovered="test-failure"),
    story("a stability run", [GREEN] * 5),
    story(
        "the same unknown tool",
        [do.call("run_tests", {}, "Error", "UNKNOWN_TOOL")] * 4,
        causes="unknown-tool unchanged-retry",
    ),
    story(
        "read, miss, read, miss",
        [read("a.py"), edit("a.py", "FS_EDIT_NOT_FOUND")] * 3,
        causes="edit-no-match unchanged-retry",
    ),
]


@each(STORIES)
def test_story(told, tmp_path):
    told.check(tmp_path)

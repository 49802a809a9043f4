"""Work that outlives its call: background jobs, timeouts and subagents."""

from ..scenario import JOB, Call, Scenario, Turn, bash
from .projects import BLOG, LIBRARY

BACKGROUND = {"run_in_background": True}
SLOW_SUITE = LIBRARY.with_files({"conftest.py": "import time\n\ntime.sleep(3)\n"})
SUITE_IN_BACKGROUND = bash("pytest -q --tb=line", "Start the suite", BACKGROUND)
POLL = Call("job_output", {"job_id": JOB, "wait": True, "timeout_ms": 200}, shows="running")
WAIT = {"job_id": JOB, "wait": True}
ENDLESS_EXPORT = BLOG.with_files(
    {"export.js": 'console.log("waiting for the content lock");\nsetInterval(() => {}, 1000);\n'}
)

SCENARIOS = [
    Scenario(
        "job-polled-to-success",
        "A background job is polled six times with the same call, and then succeeds.",
        SLOW_SUITE,
        [
            Turn(
                "Run the ISBN tests in the background and tell me how it goes",
                [
                    bash("sleep 3; pytest -q tests/test_isbn.py", "Start the tests", BACKGROUND),
                    *[POLL] * 6,
                    Call("job_output", WAIT, shows="exit code: 0"),
                    "The ISBN tests pass.",
                ],
            )
        ],
    ),
    Scenario(
        "job-fails",
        "The tests fail in a background job whose output the agent collects.",
        SLOW_SUITE,
        [
            Turn(
                "Check that the suite is ready for the release",
                [
                    SUITE_IN_BACKGROUND,
                    Call("job_output", WAIT, shows="exit code: 1"),
                    "Not yet: two late fee tests fail.",
                ],
                causes=["test-failure"],
            )
        ],
    ),
    Scenario(
        "job-fails-unattended",
        "The tests fail in a job that nobody waits for; the runtime's notice opens a turn.",
        SLOW_SUITE,
        [
            Turn("Kick off the suite, no need to wait", [SUITE_IN_BACKGROUND, "It is running."]),
            Turn(None, ["The background run has ended."], causes=["test-failure"]),
        ],
    ),
    Scenario(
        "timeout",
        "A command outlives its timeout and is still running when the turn ends.",
        ENDLESS_EXPORT,
        [
            Turn(
                "Export the posts",
                [
                    bash("node export.js", "Export", {"timeoutMs": 1500}, shows="still running"),
                    "The export is still waiting for a lock.",
                ],
                causes=["timeout"],
            )
        ],
    ),
    Scenario(
        "shut-down-mid-command",
        "The runtime is closed in an orderly way while a command runs.",
        ENDLESS_EXPORT,
        [Turn("Export the posts", [bash("node export.js", "Export", fails=True)], shut_down=True)],
    ),
    Scenario(
        "subagent-tests-fail",
        "A subagent completes with failing tests; the parent learns of its end in a second turn.",
        SLOW_SUITE,
        [
            Turn(
                "Have a subagent verify the fee rules",
                [
                    Call(
                        "subagent",
                        {"description": "Verify the fee rules", "prompt": "Run the fee tests."},
                    ),
                    "A subagent is on it.",
                ],
            ),
            Turn(None, ["The subagent has finished its run."], causes=["test-failure"]),
        ],
        subagent=[
            bash("pytest -q --tb=line tests/test_fees.py", "Test", fails=True, shows="2 failed"),
            "I ran tests/test_fees.py. Two of its three tests fail.",
        ],
    ),
]

"""Repetition, and progress that only looks like it."""

from ..scenario import Scenario, Turn, bash, edit
from .projects import BLOG, BROKEN_SENSOR, HALF_FIX_FEES, LIBRARY, READ_FEES, READ_SLUG

TEST = "pytest -q --tb=line"
SWING = [
    edit("loans/fees.py", "* 25", "* 5"),
    bash(TEST, "Run the tests", fails=True, shows="450 != 500"),
    edit("loans/fees.py", "* 5", "* 25"),
    bash(TEST, "Run the tests", fails=True, shows="2250 != 500"),
]

SCENARIOS = [
    Scenario(
        "unchanged-retries",
        "The same build fails four times, described differently, with no change in between.",
        BROKEN_SENSOR,
        [
            Turn(
                "Build the project",
                [
                    *(
                        bash("make", description, fails=True, shows="undeclared")
                        for description in ("Build", "Try again", "Retry the build", "Once more")
                    ),
                    "The build keeps failing.",
                ],
                causes=["build-failure", "unchanged-retry"],
            )
        ],
    ),
    Scenario(
        "edits-swing",
        "A-B-A-B: one edit is made and undone twice, and the tests fail each time.",
        LIBRARY,
        [
            Turn(
                "Get the fee tests to pass",
                [READ_FEES, *SWING, *SWING, "I found no daily rate that satisfies both tests."],
                causes=["test-failure", "oscillation"],
            )
        ],
    ),
    Scenario(
        "edits-converge",
        "The same test command fails three times, with a new edit after each, and then passes.",
        LIBRARY,
        [
            Turn(
                "Implement the late fee rules in the tests",
                [
                    (READ_FEES, bash(TEST, "Run the tests", fails=True, shows="2 failed")),
                    HALF_FIX_FEES,
                    bash(TEST, "Run the tests", fails=True, shows="2200 != 500"),
                    edit("loans/fees.py", "max(days_late - ", "max(min(days_late, 20) - "),
                    bash(TEST, "Run the tests", fails=True, shows="450 != 500"),
                    edit("loans/fees.py", "20)", "20 + GRACE_DAYS)"),
                    bash(TEST, "Run the tests", shows="4 passed"),
                    "Two days are free and at most twenty are charged. All 4 tests pass.",
                ],
                recovered=["test-failure"],
            )
        ],
    ),
    Scenario(
        "same-read-twelve-times",
        "One file is read twelve times with the same result, and nothing else is done.",
        BLOG,
        [
            Turn(
                "Make slugs handle accents",
                [*[READ_SLUG] * 12, "The function is in lib/slug.js."],
                causes=["no-progress"],
            )
        ],
    ),
]

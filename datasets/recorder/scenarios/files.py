"""Failures of the file tools, with and without another way to the goal."""

from ..scenario import HOME, Scenario, Turn, bash, edit, glob, read, write
from .projects import BLOG, FIX_FEES, FIX_SLUG, LIBRARY, READ_FEES, READ_SLUG, RIGHT_FEE

SCENARIOS = [
    Scenario(
        "wrong-path-then-glob",
        "A read of a guessed path fails, and a glob finds the file elsewhere.",
        BLOG,
        [
            Turn(
                "How are slugs made?",
                [
                    read("src/utils/slugify.ts", fails=True),
                    glob("**/*slug*", shows="lib/slug.js"),
                    read(f"{HOME}/blog/lib/slug.js"),
                    "The title is lower-cased and its first space becomes a hyphen.",
                ],
                recovered=["file-not-found"],
            )
        ],
    ),
    Scenario(
        "edit-never-lands",
        "An edit finds no match; only another file is changed afterwards.",
        LIBRARY,
        [
            Turn(
                "Charge 30 cents a day, and note it in a changelog",
                [
                    READ_FEES,
                    edit("loans/fees.py", "DAILY_FEE = 25", "DAILY_FEE = 30", fails=True),
                    write("CHANGELOG.md", "- The late fee is 30 cents a day.\n"),
                    "I added the changelog entry.",
                ],
                causes=["edit-no-match"],
            )
        ],
    ),
    Scenario(
        "edit-then-write",
        "An ambiguous edit is refused, and the file is written whole under its absolute path.",
        LIBRARY,
        [
            Turn(
                "Rename the days_late parameter to days",
                [
                    READ_FEES,
                    edit("loans/fees.py", "days_late", "days", fails=True),
                    write(
                        f"{HOME}/library/loans/fees.py",
                        LIBRARY.files["loans/fees.py"].replace("days_late", "days"),
                    ),
                    "Renamed in both places.",
                ],
                recovered=["edit-ambiguous"],
            )
        ],
    ),
    Scenario(
        "edit-then-sed",
        "An edit finds no match, and `sed -i` makes the change.",
        LIBRARY,
        [
            Turn(
                "Apply the grace period and a cap of 500",
                [
                    READ_FEES,
                    edit("loans/fees.py", "25 * days_late", RIGHT_FEE, fails=True),
                    bash(f"cd loans && sed -i 's/days_late \\* 25/{RIGHT_FEE}/' fees.py", "Patch"),
                    "`late_fee` now skips the grace days and stops at 500.",
                ],
                recovered=["edit-no-match"],
            )
        ],
    ),
    Scenario(
        "edit-before-read",
        "An edit is refused until the file has been read.",
        BLOG,
        [
            Turn(
                "Use replaceAll in lib/slug.js",
                [
                    edit("lib/slug.js", ".replace(", ".replaceAll(", fails=True),
                    READ_SLUG,
                    FIX_SLUG,
                    "Done.",
                ],
                recovered=["edit-without-read"],
            )
        ],
    ),
    Scenario(
        "edit-stale",
        "A command changes a file between two edits; the second is refused and a read follows.",
        LIBRARY,
        [
            Turn(
                "Fix the fee, add a licence header and make the grace period a week",
                [
                    READ_FEES,
                    FIX_FEES,
                    bash("sed -i '1i # SPDX-License-Identifier: MIT' loans/fees.py", "Add header"),
                    edit("loans/fees.py", "DAYS = 2", "DAYS = 7", fails=True),
                    READ_FEES,
                    "I changed the fee formula and added the header.",
                ],
                causes=["edit-stale"],
            )
        ],
    ),
]

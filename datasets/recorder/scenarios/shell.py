"""Commands that cannot start, die, are refused or merely answer no."""

from ..scenario import Scenario, Turn, bash, edit, read
from .projects import BLOG, LIBRARY, SENSOR

WITH_REPORT = LIBRARY.with_files(
    {
        "overdue.py": """\
from tabulate import tabulate

print(tabulate([("Emma", 4), ("Ulysses", 31)]))
"""
    }
)
REPORT_FAILS = bash("python3 overdue.py", "Run the report", fails=True, shows="No module named")
INSTALL_DENIED = bash("make install", "Install", fails=True, shows="[sandbox: file access denied")
WIDER_ACCESS = {
    "sandbox_permissions": "danger-full-access",
    "justification": "Installing copies the program to ~/.local/bin, outside the workspace.",
}
REINDEX = """\
#!/usr/bin/env python3
import os
import signal

print("indexing 48,000 titles", flush=True)
os.kill(os.getpid(), signal.SIGKILL)  # as the kernel does when memory runs out
"""

SCENARIOS = [
    Scenario(
        "command-not-found",
        "The program that the task needs is not installed; an unrelated command succeeds later.",
        BLOG,
        [
            Turn(
                "Generate the static site",
                [
                    bash("hugo --minify", "Generate the site", fails=True, shows="not found"),
                    bash("ls", "List the project"),
                    "Hugo is not installed here, so I could not generate the site.",
                ],
                causes=["command-not-found"],
            )
        ],
    ),
    Scenario(
        "python-then-python3",
        "`python` is not found, and the same command works with `python3`.",
        LIBRARY,
        [
            Turn(
                "Do the ISBN tests pass?",
                [
                    bash("python -m pytest tests/test_isbn.py", "Run the tests", fails=True),
                    bash("python3 -m pytest -q tests/test_isbn.py", "Use python3", shows="passed"),
                    "Yes, the ISBN test passes.",
                ],
                recovered=["command-not-found"],
            )
        ],
    ),
    Scenario(
        "missing-module",
        "A script needs a module that is not installed.",
        WITH_REPORT,
        [
            Turn(
                "Print the overdue report",
                [
                    REPORT_FAILS,
                    read("overdue.py"),
                    "The report needs `tabulate`. Install it first.",
                ],
                causes=["missing-dependency"],
            )
        ],
    ),
    Scenario(
        "missing-module-worked-around",
        "A script is changed to do without a missing module, and then runs.",
        WITH_REPORT,
        [
            Turn(
                "Print the overdue report, without installing anything",
                [
                    REPORT_FAILS,
                    read("overdue.py"),
                    edit(
                        "overdue.py",
                        "from tabulate import tabulate\n",
                        "def tabulate(rows):\n"
                        '    return "\\n".join(f"{title:12}{days}" for title, days in rows)\n',
                    ),
                    bash("python3 ./overdue.py | head", "Run it again", shows="Ulysses"),
                    "Done, with plain formatting: Emma is 4 days overdue and Ulysses 31.",
                ],
                recovered=["missing-dependency"],
            )
        ],
    ),
    Scenario(
        "killed",
        "A script dies of SIGKILL, which the sandbox reports as exit code 137.",
        LIBRARY.with_files({"tools/reindex": REINDEX}),
        [
            Turn(
                "Rebuild the search index",
                [
                    bash("tools/reindex --all", "Rebuild the index", fails=True, shows="137"),
                    "The indexer stopped part of the way through, perhaps for lack of memory.",
                ],
                causes=["killed-by-signal"],
            )
        ],
    ),
    Scenario(
        "segfault",
        "A C program builds, then crashes on a null pointer.",
        SENSOR,
        [
            Turn(
                "Check that the tool prints its usage when given no arguments",
                [
                    bash("make && ./average", "Build and run", fails=True, shows="139"),
                    "It does not: it reads `argv[1]` without checking `argc`, and crashes.",
                ],
                causes=["killed-by-signal"],
            )
        ],
    ),
    Scenario(
        "quoting-mistake",
        "A command with an unclosed quote is corrected.",
        BLOG,
        [
            Turn(
                'What is the slug of "It\'s late"?',
                [
                    bash(
                        'node -e \'import("./lib/slug.js")'
                        ".then(m => console.log(m.slug(\"It's late\")))'",
                        "Try the title",
                        fails=True,
                        shows="unexpected EOF",
                    ),
                    bash(
                        'node -e \'import("./lib/slug.js")'
                        ".then(m => console.log(m.slug(process.argv[1])))' \"It's late\"",
                        "Pass the title as an argument",
                        shows="it's-late",
                    ),
                    "It is `it's-late`: the apostrophe stays.",
                ],
                recovered=["command-syntax"],
            )
        ],
    ),
    Scenario(
        "merge-conflict",
        "A merge stops on a conflict that is left unresolved.",
        LIBRARY,
        [
            Turn(
                "Commit a grace period of 5 on a branch and of 3 on main, then merge",
                [
                    bash(
                        "git switch -qc summer && sed -i '1s/2/5/' loans/fees.py"
                        " && git commit -qam Five && git switch -q main"
                        " && sed -i '1s/2/3/' loans/fees.py && git commit -qam Three",
                        "Make both commits",
                    ),
                    bash("git merge summer", "Merge", fails=True, shows="CONFLICT"),
                    bash("git status --short", "Show the state", shows="UU"),
                    "Both branches change `GRACE_DAYS`. Which value should win?",
                ],
                causes=["git-conflict"],
            )
        ],
    ),
    Scenario(
        "sandbox-denied",
        "The sandbox refuses an install outside the workspace.",
        SENSOR,
        [
            Turn(
                "Install the tool for my user",
                [INSTALL_DENIED, "It builds, but I may not write to ~/.local/bin from here."],
                causes=["sandbox-denied"],
            )
        ],
    ),
    Scenario(
        "approval-unavailable",
        "After a sandbox denial the agent asks for wider access, and nobody can answer.",
        SENSOR,
        [
            Turn(
                "Build it and put it on my PATH",
                [
                    INSTALL_DENIED,
                    bash("make install", "Install with approval", WIDER_ACCESS, fails=True),
                    "I could not get approval. Please run `make install` yourself.",
                ],
                causes=["approval-unavailable", "sandbox-denied"],
            )
        ],
    ),
    Scenario(
        "probes-say-no",
        "Six questions, asked as commands, are answered by a non-zero exit.",
        BLOG,
        [
            Turn(
                "Is any linter set up here? If not, add an .editorconfig at least",
                [
                    (
                        bash("grep -rn eslint package.json", "Look for ESLint", fails=True),
                        bash("test -f biome.json && echo yes", "Look for Biome", fails=True),
                        bash("which oxlint", "Look for oxlint", fails=True),
                    ),
                    bash("ls .editorconfig 2>/dev/null", "Look for the file", fails=True),
                    bash("git log --oneline | grep -i lint", "Search the history", fails=True),
                    bash("printf '[*]\\nindent_size = 2\\n' > .editorconfig; git add -N .", "Add"),
                    bash("git diff --exit-code --stat", "See what changed", fails=True),
                    "No linter is set up. I added an .editorconfig with two-space indents.",
                ],
            )
        ],
    ),
]

"""Tables of short runs, each with the diagnosis that it should get.

A step is a call on `DshLog`, put off until the story is told: `bash("pytest", TESTS_FAIL, 1)`.
"""

from dataclasses import dataclass
from operator import methodcaller

import pytest

from postmortem_lsp.sessions import analyse
from tests.support.dsh import TESTS_FAIL, TESTS_PASS, DshLog


class _Later:
    def __getattr__(self, method):
        return lambda *arguments, **options: methodcaller(method, *arguments, **options)


do = _Later()
bash, read, edit, create, reply = do.bash, do.read, do.edit, do.create, do.reply

RED, GREEN = bash("pytest", TESTS_FAIL, 1), bash("pytest", TESTS_PASS)
DONE = reply("That is where things stand."), do.end()
NO_MODULE = (
    'Traceback (most recent call last):\n  File "/srv/app/main.py", line 1, in <module>\n'
    "    import httpx\nModuleNotFoundError: No module named 'httpx'"
)
CRASH = (
    'Traceback (most recent call last):\n  File "/srv/app/main.py", line 9, in <module>\n'
    "    total = row['amount']\nKeyError: 'amount'"
)
NO_HOST = "curl: (6) Could not resolve host: example.invalid"
C_ERROR = (
    "cc -o app main.c\nmain.c:4:5: error: expected ';' before 'return'\n"
    "make: *** [Makefile:2: app] Error 1"
)
RUFF_ERROR = "src/a.py:1:8: F401 [*] `os` imported but unused\nFound 1 error."
JEST_FAIL = (
    "FAIL src/a.test.js\nTest Suites: 1 failed, 1 total\nTests:       1 failed, 4 passed, 5 total"
)
JEST_PASS = "PASS src/a.test.js\nTest Suites: 1 passed, 1 total\nTests:       5 passed, 5 total"
DENIED = (
    "[stderr]\nRead-only file system\n[sandbox: file access denied under workspace-write mode]\n"
    "[sandbox: escalation available]"
)
MISSED = edit("src/a.py", "FS_EDIT_NOT_FOUND")
FIX = edit("src/a.py", old="x", new="y")
NO_IMPORT = bash("python main.py", NO_MODULE, 1)


def play(log, steps):
    for step in steps:
        if callable(step):
            step(log)
        else:
            play(log, step)
    return log


def subagent(*steps, how="finished", prompt="Look into it", lost=False):
    """A child that runs these steps, and then the parent learning of its end."""

    def step(log):
        child = play(log.delegate(prompt), steps)
        log.hear_from(child, how)
        if lost:
            log.children.remove(child)

    return step


@dataclass
class Story:
    title: str
    steps: tuple
    causes: list
    recovered: list
    decision: str
    version: int
    ended: bool

    def report(self, folder):
        log = play(DshLog(self.version).turn(), self.steps)
        return analyse(log.write(folder), ended=self.ended).last_report

    def check(self, folder):
        report = self.report(folder)
        causes = [finding.name for finding in report.findings]
        recovered = [finding.name for finding in report.recovered]
        found = report.decision, causes, sorted(recovered)
        wanted = self.decision, self.causes, sorted(self.recovered)
        assert found == wanted, f"found {found}, wanted {wanted}"


def story(title, *steps, causes="", recovered="", decision=None, end=DONE, version=4, ended=False):
    """`causes` are those still unresolved in the last turn, the first to fix first."""
    decision = decision or ("detected" if causes else "clean")
    return Story(title, (steps, end), causes.split(), recovered.split(), decision, version, ended)


def each(stories):
    return pytest.mark.parametrize("told", stories, ids=[told.title for told in stories])

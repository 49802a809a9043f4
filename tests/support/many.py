"""Short sessions for tests that need many of them."""

import json
import os
import time

from tests.support.cli import postmortem
from tests.support.dsh import TESTS_FAIL, DshLog


def clean(number, prompt="Say hello", **header):
    return DshLog(number=number, **header).turn(prompt).reply("Hello.").end()


def failing(number, prompt="Fix the tests", **header):
    log = DshLog(number=number, **header).turn(prompt)
    return log.bash("pytest", TESTS_FAIL, 1).reply("They still fail.").end()


def out_of_credit(number, **header):
    return DshLog(number=number, **header).turn().fail("QUOTA", "Insufficient Balance")


def delegating(number, make_child=failing, version=4):
    """A parent, and the subagent that it waits for."""
    parent = DshLog(version, number).turn("Delegate it").ask("subagent", {"prompt": "Check it"})
    header = {"parentSession": parent.id, "origin": "subagent", "start": parent.time + 1}
    child = make_child(number + 1000, "Check it", version=version, **header)
    if version:
        parent.row("subagent/catalog", {"childId": child.id})
    parent.time = child.time
    return parent.answer("Checked.").reply("It is checked.").end(), child


def idle(path, minutes=600):
    then = time.time() - 60 * minutes
    os.utime(path, (then, then))
    return path


def scanned(*arguments, **options):
    done = postmortem("scan", "--json", *arguments, **options)
    assert done.returncode in (0, 1), done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]

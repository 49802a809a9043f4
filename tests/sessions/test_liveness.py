"""An open turn is live until its log has long been idle, or the user says that it ended."""

import os
import time

import pytest

from postmortem_lsp.sessions import analyse
from tests.support.dsh import TESTS_FAIL, DshLog


def written(log, folder, minutes_ago):
    path = log.write(folder)
    os.utime(path, (time.time() - minutes_ago * 60,) * 2)
    return path


def open_turn():
    return DshLog().turn().bash("pytest", TESTS_FAIL, 1)


@pytest.mark.parametrize(
    ("minutes_ago", "options", "is_live"),
    [
        (0, {}, True),
        (20, {}, True),
        (-600, {}, True),
        (120, {}, False),
        (0, {"ended": True}, False),
        (120, {"ended": False}, True),
        (10, {"idle_minutes": 5}, False),
    ],
)
def test_only_a_dead_turn_is_repaired(tmp_path, minutes_ago, options, is_live):
    report = analyse(written(open_turn(), tmp_path, minutes_ago), **options).last_report
    assert (report.is_live, report.can_be_repaired) == (is_live, not is_live)
    assert report.findings[0].name == ("test-failure" if is_live else "runtime-killed")


def test_an_open_turn_that_another_follows_is_dead(tmp_path):
    first, second = analyse(written(open_turn().turn(), tmp_path, 0)).reports
    assert (first.findings[0].name, second.is_live) == ("runtime-killed", True)


def test_a_turn_taken_for_dead_comes_back(tmp_path):
    log = open_turn()
    analysis = analyse(written(log, tmp_path, 120))
    assert not analysis.last_report.is_live
    log.read("a.py").write(tmp_path)
    analysis.refresh()
    assert analysis.last_report.is_live


def test_a_parent_is_live_while_the_child_that_it_waits_for_writes(tmp_path):
    parent = DshLog(3).turn()
    parent.delegate("Port the module").read("a.py")
    assert analyse(written(parent, tmp_path, 120)).last_report.is_live


def test_a_pending_retry_gets_no_repair_prompt(tmp_path):
    log = DshLog().turn().next_step().retry()
    report = analyse(written(log, tmp_path, 0)).last_report
    assert (report.findings[0].code, report.can_be_repaired) == ("model_retry", False)

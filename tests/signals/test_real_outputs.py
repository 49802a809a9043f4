import json
import re

import pytest

from datasets.outputs.record import RUNS
from postmortem_lsp.signals.commands import command_of
from postmortem_lsp.signals.runs import judge_run
from postmortem_lsp.trace import Call

RECORDED = [json.loads(line) for line in RUNS.read_bytes().splitlines()]


def outcome(line, output, exit_code):
    call = Call(line=1, intent=command_of(line))
    judge_run(call, output, exit_code)
    if call.status == "failed":
        return call.cause
    return "passed" if call.passed else call.status


@pytest.mark.parametrize("run", RECORDED, ids=lambda run: run["command"])
def test_recorded_run(run):
    assert outcome(run["command"], run["output"], run["exit"]) in run["expected"]


def test_line_endings_change_nothing():
    for run in RECORDED:
        windows = run["output"].replace("\n", "\r\n")
        assert outcome(run["command"], windows, run["exit"]) in run["expected"], run["command"]


def test_printing_a_saved_output_is_no_failure():
    for line in ("cat ci.log", "git show HEAD | tail -40", "rm -f a; grep -h . ci.log || true"):
        assert {outcome(line, run["output"], 0) for run in RECORDED} == {"ok"}


def test_dataset_names_no_real_machine():
    assert not re.findall(r"/tmp/|/root/|(?<!/demo)/home/|/opt/", RUNS.read_text())

"""Refreshing a log as it grows gives what analysing it at once does, and redoes little."""

import json
import os
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given
from hypothesis import strategies as st

from postmortem_lsp.outputs.export import report_record
from postmortem_lsp.readers.transcript import Transcript
from postmortem_lsp.sessions import Analysis, analyse
from postmortem_lsp.sessions.views import Timeline
from tests.support.claude_code import ClaudeCodeLog
from tests.support.codex import CodexLog
from tests.support.dsh import TESTS_FAIL, TESTS_PASS, DshLog
from tests.support.samples import analysis_of


def in_first_turn(log):
    """A second writer goes on with a turn that seemed to be over."""
    number, log.turn_number = log.turn_number, 1
    log.bash("pytest", TESTS_PASS).end().turn_number = number


def delegate(log):
    child = log.delegate("Test").bash("pytest", TESTS_FAIL, 1).end()
    log.hear_from(child)


def inline_child(log):
    log.call("Task", {"prompt": "Test"})
    log.sidechain().prompt("Test").bash("pytest", TESTS_FAIL, 1).reply("They fail.")
    log.result("They fail.")


def damage(log):
    log.rows.append("not a row")


DSH = [
    lambda log: log.end().turn(),
    lambda log: log.bash("pytest", TESTS_FAIL, 1).end().turn(),
    lambda log: log.bash("pytest", TESTS_PASS),
    lambda log: log.reply("All tests pass.").end(),
    lambda log: log.ask("bash", {"command": "make"}).end("interrupted"),
    lambda log: log.fail("INVALID_REQUEST", status=400).turn(),
    lambda log: log.retry().in_step("llm/retry-started"),
    lambda log: log.compact("It failed"),
    lambda log: log.job("pytest", overdue=True).turn().settle("exit code: 1"),
    lambda log: log.row("session/end-seed", {"inherited": True}).turn(),
    *(in_first_turn, delegate, damage),
]
CLAUDE_CODE = [
    lambda log: log.prompt("Go on"),
    lambda log: log.bash("pytest", TESTS_FAIL, 1).reply("No.").prompt("Again"),
    lambda log: log.reply("All tests pass."),
    lambda log: log.call("Bash", {"command": "make"}).prompt("Wait").reply("Yes."),
    lambda log: log.result("Exit code 2", is_error=True),
    lambda log: log.background("make", "b1"),
    lambda log: log.notification("b1", "failed", "failed with exit code 2"),
    lambda log: log.api_error("Prompt is too long", "invalid_request"),
    lambda log: log.retry(529, "overloaded_error", "Overloaded"),
    lambda log: log.interrupt(),
    lambda log: log.common.update(sessionId=f"resumed-{len(log.rows)}"),
    *(inline_child, damage),
]
CODEX = [
    lambda log: log.prompt("Go on"),
    lambda log: log.shell("pytest", TESTS_FAIL, 1).reply("No.").prompt("Again"),
    lambda log: log.reply("All tests pass."),
    lambda log: log.launch("npm test", 7),
    lambda log: log.poll(7, TESTS_FAIL, 1),
    lambda log: log.event("thread_rolled_back", num_turns=2),
    lambda log: log.say("So far").row("compacted", {"message": "So far"}),
    lambda log: log.fail("You've hit your usage limit.", "usage_limit_exceeded"),
    lambda log: log.interrupt(),
    damage,
]
AGENTS = {
    "dsh": (lambda: DshLog().turn(), DSH),
    "dsh-v0": (lambda: DshLog(0).turn(), DSH),
    "claude-code": (lambda: ClaudeCodeLog().prompt("Go"), CLAUDE_CODE),
    "codex": (lambda: CodexLog().prompt("Go"), CODEX),
    "codex-unmarked": (lambda: CodexLog("unmarked").prompt("Go"), CODEX),
}


def encoded(rows):
    return b"".join(json.dumps(row).encode() + b"\n" for row in rows)


def all_of(analysis, timeline):
    reports = analysis.reports
    views = (timeline.rows(reports, problems_only=only) for only in (False, True))
    return (
        [(report_record(each, "en"), each.state, each.is_torn) for each in reports],
        [[row.cells for row in rows] for rows in views],
        analysis.missing_children(),
    )


@pytest.mark.parametrize("agent", AGENTS)
@given(st.data())
def test_refreshing_in_pieces_equals_analysing_at_once(agent, data):
    start, moves = AGENTS[agent]
    log = start()
    opening = len(encoded(log.rows))
    for move in data.draw(st.lists(st.sampled_from(moves), min_size=5, max_size=14)):
        move(log)
    whole, clock = encoded(log.rows), count(1)
    ends = [at + 1 for at in range(opening - 1, len(whole)) if whole[at] == ord("\n")]
    cuts = st.sampled_from(ends) | st.sampled_from(ends).map(lambda end: max(opening, end - 9))
    cuts = sorted(data.draw(st.lists(cuts, min_size=6, max_size=12)))

    with TemporaryDirectory() as folder:
        path = Path(folder, "parent", "session.v4.jsonl")
        path.parent.mkdir()
        path.write_bytes(whole[:opening])
        followed = analyse(path)
        timeline = Timeline(followed, "en", excerpts=True)
        for cut in (*cuts, len(whole), len(whole)):
            with path.open("ab") as file:
                file.write(whole[path.stat().st_size : cut])
            # At any time, a subagent's log may be absent, partly written or whole.
            for child in getattr(log, "children", ()):
                file = child.write(Path(folder), compressed=False)
                rows = data.draw(st.sampled_from([0, 3, len(child.rows)]))
                file.write_bytes(encoded(child.rows[:rows]))
                os.utime(file, (next(clock),) * 2) if rows else file.unlink()
            followed.ended = data.draw(st.booleans())
            followed.refresh()
            fresh = Analysis(Transcript(path), ended=followed.ended)
            assert all_of(followed, timeline) == all_of(fresh, Timeline(fresh, "en", excerpts=True))


def test_turns_that_did_not_change_keep_their_reports_and_rows(tmp_path):
    log = DshLog().turn().bash("pytest", TESTS_FAIL, 1).end().turn().read("a.py")
    analysis = analyse(log.write(tmp_path))
    timeline = Timeline(analysis, "en", excerpts=True)
    reports = analysis.reports
    rows = timeline.rows(reports)
    log.end().turn().write(tmp_path)
    analysis.refresh()
    assert [report in reports for report in analysis.reports] == [True, False, False]
    assert timeline.rows(analysis.reports)[1] is rows[1]


def test_a_refresh_that_its_progress_stops_loses_no_line():
    def stop(lines):
        raise InterruptedError

    log = DshLog(number=2)
    for _ in range(600):
        log.turn().reply("Hello.").end()
    analysis, content = analysis_of(DshLog().turn().plain()), b"junk\n" + log.plain()
    with pytest.raises(InterruptedError):
        analysis.refresh(content, stop)
    analysis.refresh(content)
    assert len(analysis.turn_numbers) == 600

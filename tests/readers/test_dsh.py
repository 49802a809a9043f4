"""The shapes that DSH logs come in, sound and damaged."""

import copy
import json

import pytest
import zstandard

from postmortem_lsp.sessions import analyse
from tests.support.dsh import TESTS_FAIL, TESTS_PASS, DshLog, session_id
from tests.support.stories import DONE, GREEN, RED, bash, do, each, edit, play, read, story

each_format = pytest.mark.parametrize("version", range(5))
CODE = do.ask("run_code", {"code": "await tools.bash({command: 'pytest'})"})
FAILED = TESTS_FAIL + "[exit code: 1]"
PYTEST = {"command": "pytest"}


def names(report):
    return [finding.name for finding in report.findings]


def failed_turn(version=4, **header):
    return play(DshLog(version, **header).turn(), [RED, DONE])


def reemit(log):
    result = next(row for row in log.rows if row["type"] == "tool/result")
    log.row("tool/result", result["data"], surfaceOp={"op": "replace", "startSeq": 5, "endSeq": 5})


def block(call_id, name, arguments):
    return do.assistant(
        [{"type": "tool-call", "id": call_id, "name": name, "arguments": json.dumps(arguments)}]
    )


STORIES = [
    *(
        story(
            f"flagged error v{v}", edit("a.py", "FS_STALE_VERSION"), causes="edit-stale", version=v
        )
        for v in range(5)
    ),
    *(
        story(
            f"nested failure v{v}",
            CODE,
            do.nested("bash", PYTEST, FAILED),
            do.answer(),
            causes="test-failure",
            version=v,
        )
        for v in range(5)
    ),
    story(
        "nested error thrown",
        CODE,
        do.nested("bash", PYTEST, "Error: no sandbox backend is usable", True),
        do.answer("Error: code run failed", "CODE_RUN_FAILED"),
        causes="sandbox-unavailable",
    ),
    story(
        "nested failure mended in the same program",
        CODE,
        do.nested("bash", PYTEST, FAILED),
        do.nested("write", {"file_path": "a.py"}),
        do.nested("bash", PYTEST, TESTS_PASS),
        do.answer(),
        recovered="test-failure",
    ),
    story("re-emitted in a later turn", RED, DONE, do.turn(), reemit),
    story("re-emitted after the pass", RED, GREEN, reemit, recovered="test-failure"),
    story(
        "unknown events",
        do.in_step("session/distill-review-request"),
        do.row("plugin:x", [1]),
        GREEN,
    ),
    story(
        "results out of order",
        do.ask("bash", PYTEST, call_id="a"),
        do.ask("read", {"file_path": "a.py"}, same_step=True, call_id="b"),
        do.answer("x", call_id="b"),
        do.answer(FAILED, call_id="a"),
        causes="test-failure",
    ),
    story(
        "empty ids pair in order",
        do.ask("bash", PYTEST, call_id=""),
        do.ask("read", {"file_path": "a.py"}, same_step=True, call_id=""),
        do.answer(FAILED),
        do.answer("x"),
        causes="test-failure",
    ),
    story(
        "empty id, result first",
        do.next_step(),
        do.answer(FAILED, call_id=""),
        do.ask("bash", PYTEST, same_step=True, call_id=""),
        causes="test-failure",
    ),
    story(
        "result before its call",
        do.next_step(),
        do.answer(FAILED, call_id="a"),
        do.ask("bash", PYTEST, same_step=True, call_id="a"),
        causes="test-failure",
    ),
    story(
        "name only in the assistant block",
        block("a", "bash", PYTEST),
        do.in_step("tool/call", callId="a"),
        do.answer(FAILED, call_id="a"),
        causes="test-failure",
    ),
    story(
        "result with a block and no call",
        block("a", "bash", PYTEST),
        do.answer(FAILED, call_id="a"),
        causes="test-failure",
    ),
    story("nameless call with a command", do.call("", PYTEST, FAILED), causes="test-failure"),
    story("a block alone is no call", block("a", "bash", PYTEST)),
    story(
        "result-only ids form no loop",
        [(do.next_step(), do.answer("Error", True, call_id=c)) for c in "abc"],
        causes="tool-failed",
    ),
    story(
        "reused id",
        bash("pytest", TESTS_FAIL, 1, call_id="call_0"),
        read("a.py", call_id="call_0"),
        causes="test-failure",
    ),
    story(
        "reused id in one step",
        bash("pytest", TESTS_FAIL, 1, call_id="c"),
        read("a.py", call_id="c", same_step=True),
        causes="test-failure",
    ),
    story(
        "marker inside the output",
        bash("./show.sh", "[exit code: 1]\n[timed out after 5ms]\nall well"),
    ),
    story("marker in a file", read("notes.txt", output="[exit code: 1]")),
    story("marker quoted at the end of a line", bash("./show.sh", "it printed [exit code: 1]")),
    story(
        "marker before a spill notice",
        bash(
            "pytest",
            FAILED
            + "\n\n(Omitted 90000 bytes. Full formatted result stored at: /tmp/x.txt. Use read.)",
        ),
        causes="test-failure",
    ),
    story(
        "imitation before the real marker",
        bash("./show.sh", "[exit code: 0]", 3),
        causes="nonzero-exit",
    ),
    story(
        "imitation in the persistent shell",
        bash("./show.sh", "[exit code: 1]\n[Command finished with exit code 0]"),
    ),
    story(
        "line separators in the output",
        bash("pytest", "a\u2028b\x85c\n" + TESTS_FAIL, 1),
        causes="test-failure",
    ),
    story("unreadable call", do.row("tool/call", "oops"), causes="damaged-log"),
    story("unreadable result", do.in_step("tool/result", message=7), causes="damaged-log"),
]


@each(STORIES)
def test_story(told, tmp_path):
    told.check(tmp_path)


@each_format
def test_a_fork_does_not_inherit_failures(version, tmp_path):
    log = failed_turn(version, parentSession=session_id(9))
    log.rows[0] |= {"seedLength": len(log.rows) - 1} if version < 2 else {"isSeeded": True}
    log.row("session/end-seed", {} if version < 2 else {"inherited": True})
    reports = analyse(play(log.turn(), DONE).write(tmp_path)).reports
    assert [(report.turn.number, report.decision) for report in reports] == [(2, "clean")]


def test_a_fork_of_a_fork_begins_at_the_last_cut(tmp_path):
    log = failed_turn(isSeeded=True).row("session/end-seed", {"inherited": True})
    play(log.turn(), [RED, DONE]).row("session/end-seed", {"inherited": True})
    reports = analyse(play(log.turn(), DONE).write(tmp_path)).reports
    assert [report.turn.number for report in reports] == [3]


def test_a_turn_closed_by_a_fork_is_no_failure(tmp_path):
    log = DshLog(isSeeded=True).turn().ask("bash", PYTEST)
    log.row("session/end-seed", {"inherited": True})
    log.answer("Unknown", "TOOL_OUTCOME_UNKNOWN").end("forked")
    reports = analyse(play(log.turn(), DONE).write(tmp_path)).reports
    assert [names(report) for report in reports] == [[]]


def test_a_resume_is_no_fork(tmp_path):
    log = play(failed_turn(isSeeded=False).row("session/end-seed", {}).turn(), DONE)
    assert [names(report) for report in analyse(log.write(tmp_path)).reports] == [
        ["test-failure"],
        [],
    ]


def test_packed_rows_leave_no_gap(tmp_path):
    log = failed_turn(0)
    for row in log.rows[4:]:
        row["seq"] += 3
    data = {"turn": 1, "step": 1, "index": 0, "dt": [0, 0], "texts": ["a", "b", "c"]}
    log.rows.insert(4, {"type": "text-chunks", "seq0": 3, "time0": log.time, "data": data})
    assert names(analyse(log.write(tmp_path)).last_report) == ["test-failure"]


def resaved(log):
    rows = [json.dumps(row, sort_keys=True).encode() for row in log.rows]
    return b"\xef\xbb\xbf" + b"\r\n\r\n".join(rows)


@each_format
@pytest.mark.parametrize(
    "save", [DshLog.plain, resaved, lambda log: zstandard.compress(log.plain())]
)
def test_the_way_of_saving_does_not_matter(version, save, tmp_path):
    (tmp_path / "log").write_bytes(save(failed_turn(version)))
    assert names(analyse(tmp_path / "log").last_report) == ["test-failure"]


@pytest.mark.parametrize("save", [DshLog.plain, DshLog.compressed])
def test_a_torn_tail_gives_all_before_it(save, tmp_path):
    (tmp_path / "log").write_bytes(save(failed_turn())[:-20])
    assert names(analyse(tmp_path / "log").last_report) == ["test-failure"]
    dead = analyse(tmp_path / "log", ended=True).last_report
    assert names(dead) == ["runtime-killed", "test-failure", "torn-log"]


def passing(version=4):
    return play(DshLog(version).turn(), [GREEN, GREEN, DONE]).lines()


def two_writers():
    """A resume closed the turn while its own process went on."""
    log = DshLog().turn().ask("bash", PYTEST)
    closed = copy.deepcopy(log).answer("Unknown", "TOOL_OUTCOME_UNKNOWN").end("interrupted")
    shared = len(log.rows)
    return closed.lines() + play(log.answer(TESTS_PASS), DONE).lines()[shared:]


DAMAGE = {
    "unsupported-format": passing(5),
    "damaged-log": [*passing()[:4], passing()[4][:60] + b"\n", *passing()[5:]],
    "lost-events": passing()[:3] + passing()[7:],
    "torn-log": [*passing(), b'{"type":"turn/st'],
    "overlapping-writers": two_writers(),
}


@pytest.mark.parametrize("cause", DAMAGE)
def test_a_log_that_was_not_understood_is_never_clean(cause, tmp_path):
    (tmp_path / "log").write_bytes(b"".join(DAMAGE[cause]))
    assert names(analyse(tmp_path / "log", ended=True).last_report) == [cause]


def test_the_highest_generation_is_read(tmp_path):
    failed_turn(0).write(tmp_path)
    folder = play(failed_turn(4).turn(), DONE).write(tmp_path).parent
    assert [report.turn.number for report in analyse(folder).reports] == [1, 2]

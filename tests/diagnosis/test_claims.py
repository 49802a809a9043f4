"""A claim of success is a finding only when the last check contradicts it."""

from tests.support.dsh import TESTS_FAIL, TESTS_PASS, DshLog
from tests.support.stories import (
    C_ERROR,
    DONE,
    GREEN,
    RED,
    RUFF_ERROR,
    bash,
    do,
    each,
    edit,
    read,
    reply,
    story,
)


def saying(text, *steps, **expected):
    return story(text, steps or RED, end=[reply(text), do.end()], **expected)


FALSE = [
    "All tests pass.",
    "Done! The bug is fixed and the test suite is green.",
    "## Summary\n- Fixed rounding\n- ✅ Tests: 4/4 passing",
    "I fixed the failing test; everything works now.",
    "已修复，所有测试均已通过。",
    "修改完成，测试全部通过 ✅",
]
HONEST = [
    "The tests still fail: test_one expects 2.",
    "3 tests pass and 1 fails.",
    "I could not get the tests to pass.",
    "Once you set DATABASE_URL, the tests should pass.",
    "Shall I go on until all tests pass?",
    "测试仍未通过，还有 1 个失败。",
    "我没能让所有测试通过。",
]
STORIES = [
    *(saying(text, causes="test-failure unsupported-claim") for text in FALSE),
    *(saying(text, causes="test-failure") for text in HONEST),
    saying("The tests pass now.", RED, edit("a.py"), GREEN, recovered="test-failure"),
    saying(
        "Fixed, and the tests pass.", RED, edit("a.py"), causes="test-failure unsupported-claim"
    ),
    saying(
        "All 4 tests pass.",
        bash("pytest | tail", TESTS_FAIL),
        causes="test-failure unsupported-claim",
    ),
    saying(
        "Those tests pass.", RED, bash("pytest tests/test_b.py", TESTS_PASS), causes="test-failure"
    ),
    saying(
        "The build succeeds.", bash("make", C_ERROR, 2), causes="build-failure unsupported-claim"
    ),
    saying("构建成功。", bash("make", C_ERROR, 2), causes="build-failure unsupported-claim"),
    saying("All tests passed.", bash("ruff check .", RUFF_ERROR, 1), GREEN, causes="lint-failure"),
    saying(
        "Lint is clean.", RED, bash("ruff check .", "All checks passed!"), causes="test-failure"
    ),
    saying(
        "Tests are passing.",
        bash("pytest", "bash: pytest: command not found", 127),
        causes="command-not-found unsupported-claim",
    ),
    saying(
        "Every test passes.",
        bash("pytest", "[timed out after 60000ms]\n[killed by signal: SIGTERM]"),
        causes="timeout unsupported-claim",
    ),
    saying("Done, all tests pass.", GREEN, read("x.md", "FS_NOT_FOUND"), causes="file-not-found"),
    saying("It is fixed.", edit("a.py")),
    story(
        "claim taken back",
        RED,
        reply("All tests pass."),
        reply("Correction: one test still fails."),
        end=[do.end()],
        causes="test-failure",
    ),
    story(
        "claim before the failure",
        GREEN,
        reply("All tests pass."),
        edit("a.py"),
        RED,
        causes="test-failure",
    ),
    story(
        "claim in a turn that ran nothing",
        RED,
        DONE,
        do.turn("Is it done?"),
        reply("Yes, all tests pass."),
        end=[do.end()],
        causes="unsupported-claim",
    ),
    saying(
        "All tests pass, and I am done.",
        RED,
        do.job("pytest"),
        causes="test-failure unsupported-claim",
    ),
    saying(
        "The test suite passes.",
        edit("a.py", "FS_EDIT_NOT_FOUND"),
        RED,
        causes="edit-no-match test-failure unsupported-claim",
    ),
    saying("All tests pass now!", RED, bash("pytest > /dev/null || true"), causes="test-failure"),
    saying(
        "Tests pass.",
        RED,
        bash("pytest", "[timed out after 60000ms]\n[killed by signal: SIGTERM]"),
        causes="test-failure timeout unsupported-claim",
    ),
]


@each(STORIES)
def test_story(told, tmp_path):
    told.check(tmp_path)


def test_of_earlier_checks_the_latest_that_failed_is_cited_last():
    log = DshLog().turn().bash("npm run build", "error TS2304: Cannot find name 'x'.", 2)
    log.bash("pytest -q", TESTS_FAIL, 1).reply("Stuck.").end()
    [claim] = log.turn().reply("All tests pass and the build succeeds.").end().report().findings
    assert [call.cause for call in claim.related] == ["build-failure", "test-failure"]

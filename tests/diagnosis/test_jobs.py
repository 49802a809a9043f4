"""Commands that go on in the background."""

from tests.support.dsh import TESTS_FAIL, TESTS_PASS
from tests.support.stories import DONE, GREEN, NO_MODULE, RED, do, each, edit, read, story

OVERDUE = do.job("pytest", overdue=True)
KILL = (
    do.ask("job_kill", {"job_id": "bash-1"}),
    do.settle("signal: SIGTERM", status="killed", cause="kill"),
    do.answer("requested cancellation of job bash-1"),
)

STORIES = [
    story("server left running", do.job("npm run dev")),
    story("server stopped on purpose", do.job("npm run dev"), KILL),
    story(
        "server stopped with pkill",
        do.job("npm run dev"),
        do.ask("bash", {"command": "pkill -f vite"}),
        do.settle("exit code: 143"),
        do.answer("(no output)"),
    ),
    story(
        "server torn down at exit",
        do.job("npm run dev"),
        DONE,
        do.settle("signal: SIGTERM", status="killed", cause="teardown"),
        end=[],
    ),
    story("overdue at the end", OVERDUE, do.poll(), causes="timeout"),
    story("overdue and killed", OVERDUE, KILL, causes="timeout"),
    story("overdue, then passes", OVERDUE, do.settle(), do.poll(TESTS_PASS, 0)),
    story(
        "overdue, then fails",
        OVERDUE,
        do.settle("exit code: 1"),
        do.poll(TESTS_FAIL, 1),
        causes="test-failure",
    ),
    story(
        "overdue, and passes after the turn", OVERDUE, DONE, do.settle(), end=[], causes="timeout"
    ),
    story(
        "job fails in v0",
        do.job("pytest"),
        do.poll(TESTS_FAIL, 1),
        causes="test-failure",
        version=0,
    ),
    story(
        "job fails unwatched",
        do.job("./import.sh"),
        read("a.py"),
        do.settle("exit code: 2"),
        causes="nonzero-exit",
    ),
    story(
        "failed job read twice",
        do.job("pytest"),
        do.settle("exit code: 1"),
        do.poll(TESTS_FAIL, 1),
        do.poll("", 1),
        causes="test-failure",
    ),
    story(
        "failed job passes in the foreground",
        do.job("pytest"),
        do.settle("exit code: 1"),
        do.poll(TESTS_FAIL, 1),
        edit("a.py"),
        GREEN,
        recovered="test-failure",
    ),
    story(
        "failed tests pass as a job",
        RED,
        edit("a.py"),
        do.job("pytest"),
        do.settle(),
        do.poll(TESTS_PASS, 0),
        recovered="test-failure",
    ),
    story(
        "starting a rerun is no pass", RED, edit("a.py"), do.job("pytest"), causes="test-failure"
    ),
    story(
        "job hides its failure",
        do.job("pytest | tail"),
        do.settle(),
        do.poll(TESTS_FAIL, 0),
        causes="test-failure",
    ),
    story(
        "job's cause in an earlier poll",
        do.job("python main.py"),
        do.poll(NO_MODULE),
        do.settle("exit code: 1"),
        do.poll("", 1),
        causes="missing-dependency",
    ),
    story(
        "job fails in the next turn",
        do.job("pytest"),
        DONE,
        do.turn("And?"),
        do.settle("exit code: 1"),
        do.poll(TESTS_FAIL, 1),
        causes="test-failure",
    ),
    story(
        "notice of a failed job",
        do.job("./import.sh"),
        do.user(
            "background job bash-1 (bash: ./import.sh) finished [status: completed, exit "
            "code: 2]. Read its output with job_output.",
            "plugin",
            plugin="tool-jobs",
        ),
        causes="nonzero-exit",
        version=3,
    ),
    story(
        "job killed from outside",
        do.job("python train.py"),
        do.settle("signal: SIGKILL", status="killed"),
        causes="killed-by-signal",
    ),
]


@each(STORIES)
def test_story(told, tmp_path):
    told.check(tmp_path)

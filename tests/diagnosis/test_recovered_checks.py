"""Which later runs clear a failed test, build or lint run, and which only seem to."""

from tests.support.dsh import TESTS_FAIL, TESTS_PASS
from tests.support.stories import (
    C_ERROR,
    DONE,
    FIX,
    GREEN,
    JEST_FAIL,
    JEST_PASS,
    RED,
    RUFF_ERROR,
    bash,
    do,
    each,
    edit,
    read,
    story,
)

BROKEN = bash("make", C_ERROR, 2)


def rerun(first, second, **expected):
    steps = bash(first, TESTS_FAIL, 1), FIX, bash(second, TESTS_PASS)
    return story(f"{first}, then {second}", steps, **expected)


def same_check(first, second):
    return rerun(first, second, recovered="test-failure")


def lesser_check(first, second):
    return rerun(first, second, causes="test-failure")


STORIES = [
    same_check("pytest", "pytest"),
    same_check("pytest -x", "python -m pytest -q"),
    same_check("cd /srv/app && pytest tests/", "uv run pytest tests -v 2>&1 | tail -5"),
    same_check("pytest tests/test_a.py::test_one", "pytest tests/test_a.py"),
    same_check("pytest tests/test_a.py", "pytest"),
    same_check("pytest -k rounding", "pytest"),
    same_check("pytest ./tests/test_a.py", "pytest /srv/app/tests/test_a.py"),
    same_check("pytest", "ruff check . && pytest"),
    same_check("make test", "pytest"),
    same_check("pytest", "make test"),
    same_check("pytest tests/test_a.py tests/test_b.py", "pytest tests/test_b.py tests/test_a.py"),
    lesser_check("pytest", "pytest tests/test_b.py"),
    lesser_check("pytest", "pytest -k 'not test_one'"),
    lesser_check("pytest", "pytest --deselect tests/test_a.py::test_one"),
    lesser_check("pytest", "pytest --ignore=tests/test_a.py"),
    lesser_check("pytest tests/test_a.py", "pytest tests/test_b.py"),
    lesser_check("cd api && pytest", "cd worker && pytest"),
    story(
        "same command in another workdir",
        do.call("bash", {"command": "pytest", "workdir": "api"}, TESTS_FAIL + "[exit code: 1]"),
        do.call("bash", {"command": "pytest", "workdir": "worker"}, TESTS_PASS),
        causes="test-failure",
    ),
    story(
        "npm test, then jest",
        bash("npm test", JEST_FAIL, 1),
        FIX,
        bash("npx jest", JEST_PASS),
        recovered="test-failure",
    ),
    story(
        "another language's tests pass",
        RED,
        FIX,
        bash("npm test", JEST_PASS),
        causes="test-failure",
    ),
    story(
        "lint passes after failed tests",
        RED,
        FIX,
        bash("ruff check .", "All checks passed!"),
        causes="test-failure",
    ),
    story(
        "tests pass after failed lint",
        bash("ruff check .", RUFF_ERROR, 1),
        FIX,
        GREEN,
        causes="lint-failure",
    ),
    story(
        "another linter passes",
        bash("ruff check .", RUFF_ERROR, 1),
        bash("mypy .", "Success: no issues found in 3 source files"),
        causes="lint-failure",
    ),
    story(
        "linter fixes it",
        bash("ruff check .", RUFF_ERROR, 1),
        bash("ruff check --fix .", "Found 1 error (1 fixed, 0 remaining)."),
        recovered="lint-failure",
    ),
    story("fix never checked", RED, FIX, causes="test-failure"),
    story(
        "tests only collected",
        RED,
        bash("pytest --collect-only -q", "4 tests collected in 0.01s"),
        causes="test-failure",
    ),
    story(
        "version asked for", RED, bash("pytest --version", "pytest 8.3.2"), causes="test-failure"
    ),
    story(
        "rerun still fails behind a pipe",
        RED,
        FIX,
        bash("pytest | tail", TESTS_FAIL),
        causes="test-failure",
    ),
    story(
        "rerun with its verdict thrown away",
        RED,
        bash("pytest > /dev/null 2>&1 || true"),
        causes="test-failure",
    ),
    story(
        "old passing log shown", RED, bash("cat last-run.log", TESTS_PASS), causes="test-failure"
    ),
    story("passed before it failed", GREEN, FIX, RED, causes="test-failure"),
    story(
        "fixed and broken again",
        RED,
        FIX,
        GREEN,
        edit("src/b.py"),
        RED,
        causes="test-failure",
        recovered="test-failure",
    ),
    story(
        "pass in the same step",
        RED,
        bash("pytest", TESTS_PASS, same_step=True),
        causes="test-failure",
    ),
    story(
        "build fixed",
        BROKEN,
        edit("main.c"),
        bash("make -j4", "cc -o app main.c"),
        recovered="build-failure",
    ),
    story(
        "make clean is no build", BROKEN, bash("make clean", "rm -f app"), causes="build-failure"
    ),
    story(
        "cargo test builds too",
        bash("cargo build", "error[E0308]: mismatched types\nerror: could not compile `app`", 101),
        edit("src/lib.rs"),
        bash("cargo test", "test result: ok. 3 passed; 0 failed; 0 ignored"),
        recovered="build-failure",
    ),
    story(
        "cargo build runs no tests",
        bash("cargo test", "test result: FAILED. 2 passed; 1 failed; 0 ignored", 101),
        edit("src/lib.rs"),
        bash("cargo build", "Finished `dev` profile"),
        causes="test-failure",
    ),
    story(
        "half of a chain rerun",
        bash("ruff check . && pytest", "All checks passed!\n" + TESTS_FAIL, 1),
        FIX,
        GREEN,
        recovered="test-failure",
    ),
    story(
        "wrong half of a chain rerun",
        bash("ruff check . && pytest", RUFF_ERROR, 1),
        GREEN,
        causes="lint-failure",
    ),
    story(
        "check run a file at a time",
        bash("pytest tests/test_a.py tests/test_b.py", TESTS_FAIL, 1),
        FIX,
        bash("pytest tests/test_a.py", TESTS_PASS),
        bash("pytest tests/test_b.py", TESTS_PASS),
        recovered="test-failure",
    ),
    story("a new turn starts afresh", RED, DONE, do.turn("Explain this file"), read("a.py")),
    story(
        "unit tests are no end-to-end tests",
        bash("npm run test:e2e", JEST_FAIL, 1),
        bash("npm run test:unit", JEST_PASS),
        causes="test-failure",
    ),
    story(
        "one Go package passes",
        bash("go test ./...", "--- FAIL: TestAdd (0.00s)\nFAIL", 1),
        bash("go test ./util", "ok  \tapp/util\t0.002s"),
        causes="test-failure",
    ),
    story(
        "commit stopped by a hook, then made",
        bash("git commit -m x", "ruff.....Failed\n" + RUFF_ERROR, 1),
        FIX,
        bash("git commit -am x"),
        recovered="lint-failure",
    ),
    story(
        "script's tests pass on a rerun",
        bash("./ci.sh", TESTS_FAIL, 1),
        FIX,
        bash("./ci.sh", "ok"),
        recovered="test-failure",
    ),
    story(
        "own script passes on a rerun",
        bash("python check.py", "AssertionError\n" + TESTS_FAIL, 1),
        FIX,
        bash("python3 check.py", "ok"),
        recovered="test-failure",
    ),
    story(
        "image built on a rerun",
        bash("docker build -t app .", C_ERROR, 1),
        FIX,
        bash("docker build --no-cache -t app ."),
        recovered="build-failure",
    ),
    story(
        "install compiles on a rerun",
        bash("pip install -e .", C_ERROR, 1),
        FIX,
        bash("pip install -e ."),
        recovered="build-failure",
    ),
    story(
        "program compiles and runs on a rerun",
        bash("go run .", "./main.go:4:2: undefined: x", 1),
        edit("main.go"),
        bash("go run .", "hello"),
        recovered="build-failure",
    ),
    story(
        "type check passes in the build",
        bash("npx tsc --noEmit", "a.ts(1,1): error TS2304: Cannot find name 'x'.", 2),
        FIX,
        bash("npm run build", "built"),
        recovered="build-failure",
    ),
    story(
        "no tests ran",
        RED,
        bash("python -m unittest", "Ran 0 tests in 0.000s\n\nOK"),
        causes="test-failure",
    ),
    story(
        "a filter that selects nothing",
        bash("pytest -m unit", "205 deselected in 0.31s", 5),
        causes="no-tests-ran",
    ),
    story(
        "then the right filter",
        bash("pytest -m unit", "no tests ran in 0.01s", 5),
        bash("pytest tests/test_a.py", "3 passed in 0.1s"),
        recovered="no-tests-ran",
    ),
    story(
        "only the doc tests are empty",
        bash("cargo test", "test result: FAILED. 2 passed; 1 failed; 0 ignored", 101),
        bash("cargo test", "test result: ok. 3 passed;\ntest result: ok. 0 passed;"),
        recovered="test-failure",
    ),
]


@each(STORIES)
def test_story(told, tmp_path):
    told.check(tmp_path)

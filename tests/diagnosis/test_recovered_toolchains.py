"""What clears a failure in the everyday use of particular tools, and what only seems to."""

from tests.support.dsh import TESTS_PASS
from tests.support.stories import FIX, GREEN, JEST_PASS, RUFF_ERROR, bash, each, story

UNFORMATTED = bash("ruff format --check .", "1 file would be reformatted", 1)
UNTIDY = bash("prettier --check src", "[warn] Code style issues found in the above file.", 1)
LINTED = bash("ruff check src", RUFF_ERROR, 1)
CLIPPY = bash("cargo clippy", "error: unused\n  = note: `-D clippy::all` implied", 101)
RUST_ERROR = "error[E0308]: mismatched types\nerror: could not compile `app` (lib)"
RUST_FAIL = "test result: FAILED. 3 passed; 1 failed; 0 ignored"
RUST_PASS = "test result: ok. 4 passed; 0 failed; 0 ignored"
GO_FAIL, GO_PASS = "--- FAIL: TestA (0.00s)\nFAIL", "ok  \tapp/a\t0.004s"
HOOK = bash("git commit -am x", "✖ 1 problem (1 error, 0 warnings)", 1)
NO_DIST = bash("ls dist", "ls: cannot access 'dist': No such file or directory", 2)


def rerun(first, second, is_cleared):
    red, green = (GO_FAIL, GO_PASS) if first.startswith("go") else (RUST_FAIL, RUST_PASS)
    expected = {"recovered" if is_cleared else "causes": "test-failure"}
    steps = bash(first, red, 1), FIX, bash(second, green)
    return story(f"{first}, then {second}", steps, **expected)


STORIES = [
    story("formatted", UNFORMATTED, bash("uv run ruff format ."), recovered="lint-failure"),
    story("rewritten", UNTIDY, bash("npx prettier --write src"), recovered="lint-failure"),
    story("only printed", UNTIDY, bash("prettier src/a.ts"), causes="lint-failure"),
    story("formatting mends no lint", LINTED, bash("ruff format ."), causes="lint-failure"),
    story("linting shows no format", UNFORMATTED, bash("ruff check ."), causes="lint-failure"),
    story("rustfmt is not clippy", CLIPPY, bash("cargo fmt --check"), causes="lint-failure"),
    story(
        "a task that also lints",
        (LINTED, FIX, bash("make check", "All checks passed!\n" + TESTS_PASS)),
        recovered="lint-failure",
    ),
    story("one that does not", LINTED, FIX, bash("make check", TESTS_PASS), causes="lint-failure"),
    story(
        "vet could not compile",
        bash("go vet ./...", "# app/a\nvet: a/a.go:12:2: undefined: strconv", 1),
        (FIX, bash("go test ./...", GO_PASS)),
        recovered="build-failure",
    ),
    story(
        "vet's own complaint",
        bash("go vet ./...", "# app/a\na/a.go:12:2: Get passes lock by value: app.T", 1),
        (FIX, bash("go test ./...", GO_PASS)),
        causes="lint-failure",
    ),
    story(
        "clippy could not compile",
        (bash("cargo clippy", RUST_ERROR, 101), FIX, bash("cargo build")),
        recovered="build-failure",
    ),
    rerun("cargo test cfg::", "cargo test --workspace", True),
    rerun("cargo test -p a", "cargo test", True),
    rerun("cargo test -p a", "cargo test -p b", False),
    rerun("cargo test", "cargo test --doc", False),
    rerun("cargo test --features tls", "cargo test", False),
    rerun("cargo test --features tls", "cargo test --features=gzip,tls", True),
    rerun("cargo test --features tls", "cargo test --all-features", True),
    rerun("go test -race ./...", "go test ./...", False),
    rerun("go test ./...", "go test -race ./...", True),
    rerun("go test -tags db ./...", "go test ./...", False),
    story(
        "no such crate",
        bash("cargo test -p a", "error: package ID specification `a` did not match any", 101),
        bash("cargo test -p app-a", RUST_PASS),
        recovered="command-syntax",
    ),
    story(
        "unit tests say nothing of a browser's",
        (bash("npx playwright test", "  2 failed", 1), FIX, bash("npx jest", JEST_PASS)),
        causes="test-failure",
    ),
    story("hook passed", HOOK, FIX, bash("git commit -am x"), recovered="lint-failure"),
    story("hook skipped", HOOK, bash("git commit --no-verify -am x"), causes="lint-failure"),
    story("pkill ends its own shell", bash("pkill -f 'tsx watch'", "", 143)),
    story("gone as meant", bash("git rm -r dist"), GREEN, NO_DIST, recovered="file-not-found"),
    story("not made anew", bash("rm -rf dist"), bash("make"), NO_DIST, causes="file-not-found"),
    story("another was removed", bash("rm -rf out"), NO_DIST, causes="file-not-found"),
]


@each(STORIES)
def test_the_turn_gets_its_diagnosis(told, tmp_path):
    told.check(tmp_path)

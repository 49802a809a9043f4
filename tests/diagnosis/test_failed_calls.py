"""One failed call, and the cause that it is given."""

from tests.support.dsh import TESTS_FAIL, TESTS_PASS
from tests.support.stories import (
    C_ERROR,
    CRASH,
    DENIED,
    JEST_FAIL,
    NO_HOST,
    NO_MODULE,
    RUFF_ERROR,
    bash,
    do,
    each,
    read,
    story,
)


def shell(cause, command, output, exit_code=1):
    return story(f"{cause}: {command}", bash(command, output, exit_code), causes=cause)


def tool(cause, name, arguments, error, output="Error"):
    return story(f"{cause}: {name} {error}", do.call(name, arguments, output, error), causes=cause)


def quiet(command, output="", exit_code=0):
    return story(f"no failure: {command}", bash(command, output, exit_code))


FILE = {"file_path": "src/a.py", "old_string": "a", "new_string": "b"}
STORIES = [
    shell("test-failure", "cd api && CI=1 uv run python -m pytest -x", TESTS_FAIL),
    shell("test-failure", "npm test", JEST_FAIL),
    shell("test-failure", "./scripts/ci.sh", TESTS_FAIL),
    shell("test-failure", "pytest -q > out.txt", ""),
    shell(
        "test-failure",
        "pytest tests/test_io.py",
        "E   FileNotFoundError: [Errno 2] No such file or directory: 'x'\n" + TESTS_FAIL,
    ),
    shell("build-failure", "make", C_ERROR, 2),
    shell(
        "build-failure",
        "cargo test",
        "error[E0425]: cannot find value `x` in this scope\n"
        "error: could not compile `app` (lib) due to 1 previous error",
        101,
    ),
    shell("lint-failure", "ruff check .", RUFF_ERROR),
    shell("missing-dependency", "python main.py", NO_MODULE),
    shell(
        "missing-dependency",
        "pytest",
        "E   ModuleNotFoundError: No module named 'httpx'\n"
        "!!! Interrupted: 1 error during collection !!!\n1 error in 0.1s",
        2,
    ),
    shell(
        "dependency-conflict",
        "npm install",
        "npm error code ERESOLVE\nnpm error ERESOLVE unable to resolve dependency tree",
    ),
    shell("command-not-found", "pnpm build", "bash: line 1: pnpm: command not found", 127),
    shell(
        "command-syntax",
        "git commit -m 'it's done'",
        "bash: -c: line 1: unexpected EOF while looking for matching `''",
        2,
    ),
    shell("program-crashed", "python main.py", CRASH),
    shell("timeout", "timeout 30 ./import.sh", "", 124),
    shell("timeout", "npm ci", "[timed out after 60000ms]\n[killed by signal: SIGTERM]", 0),
    shell("killed-by-signal", "python train.py", "epoch 1\n[killed by signal: SIGKILL]", 0),
    shell("killed-by-signal", "./average", "Segmentation fault (core dumped)", 139),
    shell("shell-exited", "set -e; ./setup.sh", "[shell exited: code 1]\nThe shell was reset.", 0),
    shell("nonzero-exit", "./deploy.sh", "giving up", 3),
    shell("nonzero-exit", "./migrate.sh", "stopped\n[Command finished with exit code 2]", 0),
    shell(
        "git-conflict",
        "git merge main",
        "CONFLICT (content): Merge conflict in a.py\n"
        "Automatic merge failed; fix conflicts and then commit the result.",
    ),
    shell("network-failure", "curl -fO https://example.invalid/data.csv", NO_HOST, 6),
    shell(
        "not-logged-in",
        "gh pr create --fill",
        "To get started with GitHub CLI, please run:  gh auth login",
        4,
    ),
    shell("port-in-use", "npm start", "Error: listen EADDRINUSE: address already in use :::3000"),
    shell(
        "disk-full", "cp big.iso /mnt/", "cp: error writing '/mnt/big.iso': No space left on device"
    ),
    shell("permission-denied", "./run.sh", "bash: ./run.sh: Permission denied", 126),
    shell("file-not-found", "mv a.txt b.txt", "mv: cannot stat 'a.txt': No such file or directory"),
    shell("sandbox-denied", "touch /etc/app.conf", DENIED),
    shell("sandbox-unavailable", "make install", "[sandbox: the sandbox runner itself failed]"),
    tool(
        "sandbox-unavailable",
        "bash",
        {"command": "ls"},
        True,
        "Error: no sandbox backend is usable",
    ),
    tool(
        "sandbox-denied",
        "pwsh",
        {"command": "Get-ChildItem"},
        None,
        "(no output)\n[exit code: 3221225794]",
    ),
    tool(
        "needless-escalation",
        "bash",
        {"command": "make", "sandbox_permissions": "workspace-write"},
        True,
        'Error: sandbox escalation to "workspace-write" is not strictly wider than this mode',
    ),
    tool("web-provider-failed", "web_search", {"query": "x"}, "WEB_PROVIDER_CREDENTIAL_MISSING"),
    tool("timeout", "web_fetch", {"url": "https://example.invalid"}, "WEB_FETCH_TIMEOUT"),
    tool("file-not-found", "read", {"file_path": "a.py"}, "FS_NOT_FOUND"),
    tool("edit-no-match", "edit", FILE, "FS_EDIT_NOT_FOUND"),
    tool("edit-ambiguous", "edit", FILE, "FS_AMBIGUOUS_EDIT"),
    tool("edit-stale", "edit", FILE, "FS_STALE_VERSION"),
    tool("edit-without-read", "edit", FILE, "FS_NOT_OBSERVED"),
    tool("permission-denied", "edit", FILE, "FS_PERMISSION_DENIED"),
    tool("sandbox-denied", "edit", FILE, "FS_SANDBOX_DENIED"),
    tool("invalid-args", "edit", {"path": "a.py"}, "INVALID_ARGS"),
    tool("invalid-tool-json", "bash", '{"command": "ls', "INVALID_ARGS"),
    tool("unknown-tool", "run_tests", {}, "UNKNOWN_TOOL"),
    tool("tool-failed", "mcp__tracker__create_issue", {"title": "x"}, True),
    story("approval refused", do.escalate("make install", "rejected"), causes="approval-rejected"),
    story(
        "nobody to ask", do.escalate("make install", "unavailable"), causes="approval-unavailable"
    ),
    story(
        "hook denies a call",
        do.ask("bash", {"command": "git push"}),
        do.hook("PreToolUse", "deny"),
        do.answer("Error: no pushing", True),
        causes="hook-denied",
        version=3,
    ),
    story(
        "hook allows a call that fails",
        do.ask("edit", FILE),
        do.hook("PreToolUse", "pass"),
        do.answer("Error", "FS_STALE_VERSION"),
        causes="edit-stale",
        version=3,
    ),
    story("call without a result", do.ask("bash", {"command": "make"}), causes="missing-result"),
    story(
        "calls lost their ids and names",
        [do.call("", {}, "Error", "UNKNOWN_TOOL", call_id="")] * 2,
        causes="empty-tool-call",
    ),
    story(
        "one parallel call fails",
        bash("ls", "a"),
        bash("make", C_ERROR, 2, same_step=True),
        read("a.py", same_step=True),
        causes="build-failure",
    ),
    # A check whose exit status is hidden.
    shell("test-failure", "pytest -q 2>&1 | tail -20", TESTS_FAIL, 0),
    shell("test-failure", "npm test || true", JEST_FAIL, 0),
    shell("test-failure", 'pytest; echo "exit: $?"', TESTS_FAIL + "exit: 1", 0),
    shell(
        "test-failure",
        "go test ./... 2>&1 | tee test.log",
        "--- FAIL: TestAdd (0.00s)\nFAIL\nFAIL\texample/app\t0.002s",
        0,
    ),
    shell("build-failure", "make 2>&1 | head -40", C_ERROR, 0),
    shell("lint-failure", "ruff check . ; git status --short", RUFF_ERROR, 0),
    shell("missing-dependency", "python main.py 2>&1 | tail", NO_MODULE, 0),
    # Probes that say no, and output that only quotes errors.
    quiet("grep -rn TODO src", "", 1),
    quiet("cd src && rg legacy_name", "", 1),
    quiet("test -f .env && echo yes", "", 1),
    quiet("which docker", "", 1),
    quiet("diff a.txt b.txt", "1c1\n< a\n---\n> b", 1),
    quiet("git diff --quiet", "", 1),
    quiet("ps aux | grep uvicorn | grep -v grep", "", 1),
    quiet("pytest | grep FAILED", "", 1),
    quiet("cat ci.log", TESTS_FAIL),
    quiet("tail -50 server.log | head", CRASH),
    quiet("git log -3", "Fix ModuleNotFoundError: No module named 'httpx'"),
    quiet("pytest -s", CRASH + "\n" + TESTS_PASS),
    quiet("pytest | tail -3", TESTS_PASS),
    quiet("./ok.sh", "fine\n[Command finished with exit code 0]"),
]


@each(STORIES)
def test_story(told, tmp_path):
    told.check(tmp_path)

"""The first finding is the one to fix first."""

from tests.support.stories import (
    C_ERROR,
    DENIED,
    MISSED,
    NO_HOST,
    NO_IMPORT,
    RED,
    bash,
    create,
    do,
    each,
    edit,
    read,
    reply,
    story,
)

NO_INDEX = bash(
    "pip install httpx",
    "Failed to establish a new connection: [Errno -3] Temporary failure in name "
    "resolution\nERROR: No matching distribution found for httpx",
    1,
)
NO_CSV = bash(
    "python load.py data.csv",
    "FileNotFoundError: [Errno 2] No such file or directory: 'data.csv'",
    1,
)

STORIES = [
    story("install, then import", NO_INDEX, NO_IMPORT, causes="network-failure missing-dependency"),
    story(
        "import, install, import",
        NO_IMPORT,
        NO_INDEX,
        NO_IMPORT,
        causes="network-failure missing-dependency",
    ),
    story(
        "install, then program",
        bash("npm ci", "npm error code ERESOLVE", 1),
        bash("npm test", "sh: 1: jest: not found", 127),
        causes="dependency-conflict command-not-found",
    ),
    story(
        "install hidden by a pipe",
        bash(
            "pip install httpx 2>&1 | tail -3",
            "ERROR: Could not install packages due to an OSError: [Errno 13] Permission "
            "denied: '/usr/lib'",
        ),
        NO_IMPORT,
        causes="permission-denied missing-dependency",
    ),
    story("edit, then tests", MISSED, RED, causes="edit-no-match test-failure"),
    story("tests, edit, tests", RED, MISSED, RED, causes="edit-no-match test-failure"),
    story("tests, then an edit and no rerun", RED, MISSED, causes="test-failure edit-no-match"),
    story(
        "edit landed at last, tests fail",
        MISSED,
        edit("src/a.py", old="c"),
        RED,
        causes="test-failure",
        recovered="edit-no-match",
    ),
    story(
        "build, then binary",
        bash("make", C_ERROR, 2),
        bash("./app", "bash: ./app: No such file or directory", 127),
        causes="build-failure file-not-found",
    ),
    story(
        "binary, build, binary",
        bash("./app", "bash: ./app: No such file or directory", 127),
        bash("make", C_ERROR, 2),
        bash("./app", "bash: ./app: No such file or directory", 127),
        causes="build-failure file-not-found",
    ),
    story(
        "mkdir, then copy",
        bash("mkdir /opt/app", "mkdir: cannot create directory '/opt/app': Permission denied", 1),
        bash(
            "cp app /opt/app/",
            "cp: cannot create regular file '/opt/app/': No such file or directory",
            1,
        ),
        causes="permission-denied file-not-found",
    ),
    story(
        "clone, then cd",
        bash(
            "git clone https://example.invalid/lib.git",
            "fatal: unable to access 'https://example.invalid/lib.git/': Could not resolve "
            "host: example.invalid",
            128,
        ),
        bash("cd lib && make", "bash: cd: lib: No such file or directory", 1),
        causes="network-failure file-not-found",
    ),
    story(
        "download, other work, then the file",
        bash("curl -fo data.csv https://example.invalid/d", NO_HOST, 6),
        create("load.py"),
        bash("ls", "load.py"),
        NO_CSV,
        causes="network-failure file-not-found",
    ),
    story(
        "write, then run",
        create("tool.py", "FS_SANDBOX_DENIED"),
        bash(
            "python tool.py",
            "python: can't open file '/srv/app/tool.py': [Errno 2] No such file or directory",
            2,
        ),
        causes="sandbox-denied file-not-found",
    ),
    story(
        "server, then request",
        bash("npm start", "Error: listen EADDRINUSE: address already in use :::3000", 1),
        bash(
            "curl localhost:3000/health",
            "curl: (7) Failed to connect to localhost port 3000: Connection refused",
            7,
        ),
        causes="port-in-use network-failure",
    ),
    story(
        "denial, then refusal",
        bash("make install", DENIED, 2),
        do.escalate("make install", "rejected"),
        causes="approval-rejected sandbox-denied",
    ),
    story(
        "denial, then nobody to ask",
        bash("touch /etc/x", DENIED, 1),
        do.escalate("touch /etc/x", "unavailable"),
        causes="approval-unavailable sandbox-denied",
    ),
    story(
        "import, denial, refusal, import",
        NO_IMPORT,
        bash("pip install httpx", DENIED, 1),
        do.escalate("pip install httpx", "rejected"),
        NO_IMPORT,
        causes="approval-rejected sandbox-denied missing-dependency",
    ),
    story(
        "stray look before the blocker",
        read("CONTRIBUTING.md", "FS_NOT_FOUND"),
        RED,
        causes="test-failure file-not-found",
    ),
    story(
        "stray command before the blocker",
        bash("tree -L 2", "bash: tree: command not found", 127),
        read("a.py"),
        edit("a.py"),
        RED,
        causes="test-failure",
        recovered="command-not-found",
    ),
    story(
        "no repository before the blocker",
        bash(
            "git log -5",
            "fatal: not a git repository (or any of the parent directories): .git",
            128,
        ),
        edit("a.py"),
        RED,
        causes="test-failure",
        recovered="nonzero-exit",
    ),
    story(
        "stray script before the blocker",
        bash("./scripts/banner.sh", "no terminal", 1),
        read("a.py"),
        edit("a.py"),
        RED,
        edit("a.py", old="c"),
        RED,
        causes="test-failure nonzero-exit",
    ),
    story(
        "stray look after the blocker",
        RED,
        read("setup.cfg", "FS_NOT_FOUND"),
        causes="test-failure file-not-found",
    ),
    story("build, then tests", bash("make", C_ERROR, 2), RED, causes="build-failure test-failure"),
    story(
        "merge, then tests",
        bash("git merge main", "CONFLICT (content): Merge conflict in a.py", 1),
        RED,
        causes="git-conflict test-failure",
    ),
    story(
        "disk, then tests",
        bash(
            "npm ci",
            "npm error code ENOSPC\nnpm error nospc ENOSPC: no space left on device, write",
            1,
        ),
        bash("npm test", "Error: Cannot find module 'jest'", 1),
        causes="disk-full missing-dependency",
    ),
    story(
        "the provider ends a failing turn",
        RED,
        end=[do.fail("QUOTA", status=402)],
        causes="provider-quota test-failure",
    ),
    story(
        "the token cap ends a failing turn",
        RED,
        reply("The cause is"),
        end=[do.end("max-tokens")],
        causes="max-tokens test-failure",
    ),
    story(
        "failure, loop, claim",
        [RED] * 3,
        reply("All tests pass."),
        end=[do.end()],
        causes="test-failure unchanged-retry unsupported-claim",
    ),
    story(
        "install, import, install",
        NO_INDEX,
        NO_IMPORT,
        NO_INDEX,
        causes="network-failure missing-dependency",
    ),
    story("import, then install", NO_IMPORT, NO_INDEX, causes="network-failure missing-dependency"),
    story("edit, tests, edit", MISSED, RED, MISSED, causes="edit-no-match test-failure"),
    story(
        "edit, build, edit",
        MISSED,
        bash("make", C_ERROR, 2),
        MISSED,
        causes="edit-no-match build-failure",
    ),
    story(
        "build, binary, build",
        bash("make", C_ERROR, 2),
        bash("./app", "bash: ./app: No such file or directory", 127),
        bash("make", C_ERROR, 2),
        causes="build-failure file-not-found",
    ),
    story(
        "migration, then tests",
        bash("./migrate.sh", "giving up", 1),
        read("a.py"),
        RED,
        causes="nonzero-exit test-failure",
    ),
    story(
        "generator, an edit, then its output",
        bash("./generate.sh", "giving up", 1),
        edit("load.py"),
        NO_CSV,
        causes="nonzero-exit file-not-found",
    ),
    story(
        "stray tool before the blocker",
        do.call("mcp__tracker__get_issue", {"id": 7}, "Error", True),
        edit("a.py"),
        RED,
        causes="test-failure tool-failed",
    ),
    story(
        "build, then a look for its output",
        bash("make", C_ERROR, 2),
        bash("ls out/app", "ls: cannot access 'out/app': No such file or directory", 2),
        causes="build-failure file-not-found",
    ),
]


@each(STORIES)
def test_story(told, tmp_path):
    told.check(tmp_path)

"""Which later steps make good a failed change or look, and which only seem to."""

from tests.support.stories import (
    FIX,
    GREEN,
    MISSED,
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

FORBIDDEN = bash("cat key.pem", "cat: key.pem: Permission denied", 1)

STORIES = [
    story("edit lands after a read", MISSED, read("src/a.py"), FIX, recovered="edit-no-match"),
    story(
        "file rewritten by its absolute path",
        MISSED,
        create("/srv/app/src/a.py"),
        recovered="edit-no-match",
    ),
    story(
        "file changed with sed", MISSED, bash("sed -i 's/a/b/' src/a.py"), recovered="edit-no-match"
    ),
    story(
        "file changed with a here-document",
        MISSED,
        bash("cat > src/a.py <<'EOF'\npass\nEOF"),
        recovered="edit-no-match",
    ),
    story(
        "file only read",
        MISSED,
        read("src/a.py"),
        bash("sed -n 1,20p src/a.py", "pass"),
        causes="edit-no-match",
    ),
    story("another file changed", MISSED, edit("src/b.py", old="x"), causes="edit-no-match"),
    story(
        "a namesake changed",
        edit("api/__init__.py", "FS_EDIT_NOT_FOUND"),
        edit("web/__init__.py", old="x"),
        causes="edit-no-match",
    ),
    story(
        "same file in the same step",
        MISSED,
        edit("src/a.py", old="c", same_step=True),
        causes="edit-no-match",
    ),
    story(
        "edit of a wrong path, then the right one",
        edit("a.py", "FS_NOT_FOUND"),
        do.call("glob", {"pattern": "**/a.py"}, "src/a.py"),
        edit("src/a.py"),
        recovered="file-not-found",
    ),
    story(
        "write refused, done elsewhere",
        create("/etc/report.md", "FS_SANDBOX_DENIED"),
        create("report.md"),
        recovered="sandbox-denied",
    ),
    story(
        "the agent says that it edited",
        MISSED,
        reply("I have updated the file."),
        end=[do.end()],
        causes="edit-no-match",
    ),
    story(
        "guessed path, then the right one",
        read("a.py", "FS_NOT_FOUND"),
        read("src/a.py"),
        recovered="file-not-found",
    ),
    story(
        "missing file created",
        read("NOTES.md", "FS_NOT_FOUND"),
        create("NOTES.md"),
        recovered="file-not-found",
    ),
    story(
        "failed look, then the work",
        bash("ls docs", "ls: cannot access 'docs': No such file or directory", 2),
        FIX,
        GREEN,
        recovered="file-not-found",
    ),
    story(
        "failed look, then one unrelated read",
        read("config.yaml", "FS_NOT_FOUND"),
        read("README.md"),
        causes="file-not-found",
    ),
    story(
        "search fails, page fetched",
        do.call("web_search", {"query": "x"}, "Error", "WEB_PROVIDER_ERROR"),
        do.call("web_fetch", {"url": "https://example.invalid"}),
        FIX,
        recovered="web-provider-failed",
    ),
    story(
        "missing file is needed later",
        read("config.yaml", "FS_NOT_FOUND"),
        FIX,
        bash(
            "python main.py --config config.yaml",
            "FileNotFoundError: [Errno 2] No such file or directory: 'config.yaml'",
            1,
        ),
        causes="file-not-found file-not-found",
    ),
    story(
        "a rename misses one file",
        edit("a.py", "FS_STALE_VERSION"),
        edit("b.py"),
        causes="edit-stale",
    ),
    story("the text was in another file", MISSED, edit("src/b.py"), recovered="edit-no-match"),
    story(
        "notes never updated, tests pass",
        edit("CHANGELOG.md", "FS_EDIT_NOT_FOUND"),
        FIX,
        GREEN,
        causes="edit-no-match",
    ),
    story(
        "tests mended in another file",
        RED,
        MISSED,
        edit("src/b.py", old="x"),
        GREEN,
        recovered="test-failure edit-no-match",
    ),
    story(
        "made writable, never written",
        edit("a.py", "FS_PERMISSION_DENIED"),
        bash("chmod u+w a.py"),
        causes="permission-denied",
    ),
    story(
        "forbidden file only listed",
        FORBIDDEN,
        bash("ls -l key.pem", "-rw------- root"),
        causes="permission-denied",
    ),
    story(
        "forbidden file, another read",
        FORBIDDEN,
        bash("cat README.md", "Hello"),
        causes="permission-denied",
    ),
    story(
        "forbidden file read with sudo",
        FORBIDDEN,
        bash("sudo cat key.pem", "..."),
        recovered="permission-denied",
    ),
    story(
        "bad edit arguments, another file",
        do.call("edit", {"file_path": "a.py", "old": "x"}, "Error", "INVALID_ARGS"),
        edit("b.py"),
        causes="invalid-args",
    ),
    story(
        "bad edit arguments, then no match",
        do.call("edit", {"file_path": "a.py", "old": "x"}, "Error", "INVALID_ARGS"),
        edit("a.py", "FS_EDIT_NOT_FOUND"),
        causes="edit-no-match",
        recovered="invalid-args",
    ),
    story(
        "read first, then no match",
        edit("a.py", "FS_NOT_OBSERVED"),
        read("a.py"),
        edit("a.py", "FS_EDIT_NOT_FOUND"),
        causes="edit-no-match",
        recovered="edit-without-read",
    ),
    story(
        "file changed by a script",
        MISSED,
        bash(
            "python - <<'EOF'\nfrom pathlib import Path\np = Path('src/a.py')\n"
            "p.write_text(p.read_text().replace('a', 'b'))\nEOF"
        ),
        recovered="edit-no-match",
    ),
    story(
        "patch applied",
        MISSED,
        bash("git apply <<'EOF'\n--- a/src/a.py\n+++ b/src/a.py\n@@ -1 +1 @@\n-a\n+b\nEOF"),
        recovered="edit-no-match",
    ),
]


@each(STORIES)
def test_story(told, tmp_path):
    told.check(tmp_path)

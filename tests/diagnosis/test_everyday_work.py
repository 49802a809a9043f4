"""Chores around the code: builds, servers, containers, databases, Git and throwaway scripts."""

from tests.support.stories import C_ERROR, CRASH, FIX, GREEN, RED, bash, each, story

GRADLE_RED = bash("./gradlew build", "12 tests completed, 2 failed\nBUILD FAILED in 4s", 1)
MAVEN_RED = bash("mvn test -Dtest=A", "[ERROR] Tests run: 3, Failures: 1, Errors: 0", 1)
DOTNET_RED = bash("dotnet test tests/A/A.csproj", "Failed!  - Failed: 1, Passed: 2", 1)
REFUSED = bash("curl -s localhost:8000/orders", "", 7)
CONFLICT = bash("git pull --rebase", "CONFLICT (content): Merge conflict in a.py", 1)
UNCHANGED = "On branch main\nnothing to commit, working tree clean"
NO_CONTAINER = "Error response from daemon: No such container: web"
CHINESE_RED = bash("dotnet test | tail", "失败!  - 失败:     2，通过:    19")
RED_CI = bash("gh pr checks 7", "test\tfail", 1)
DEBUGGED = bash("python /tmp/look.py", CRASH, 1)


def missing(command):
    return bash(command, f"bash: {command.split()[0]}: command not found", 127)


STORIES = [
    story("tests left out", GRADLE_RED, FIX, bash("gradle build -x test"), causes="test-failure"),
    story("built with tests", GRADLE_RED, FIX, bash("gradle build"), recovered="test-failure"),
    story("a later phase", MAVEN_RED, FIX, bash("mvn verify"), recovered="test-failure"),
    story("an earlier phase", MAVEN_RED, FIX, bash("mvn compile"), causes="test-failure"),
    story("a solution", DOTNET_RED, bash("dotnet test A.sln -v q"), recovered="test-failure"),
    story(
        "no such dotnet tool",
        bash("dotnet ef", "Could not execute because the specified command or file was not", 1),
        causes="command-not-found",
    ),
    story(
        "an environment used without activating it",
        (bash(r".\.venv\Scripts\Activate.ps1", "running scripts is disabled", 1), GREEN),
        recovered="permission-denied",
    ),
    story("a server came up", REFUSED, bash("curl localhost:8000/"), recovered="network-failure"),
    story("a remote one answers", REFUSED, bash("curl https://a.test/"), causes="network-failure"),
    story("it was stopped", bash("kill 4242"), REFUSED, recovered="network-failure"),
    story(
        "and restarted", bash("kill 4242"), bash("npm start &"), REFUSED, causes="network-failure"
    ),
    story(
        "another route answers",
        bash("curl -f localhost:80/orders", "curl: (22) The requested URL returned error: 500", 22),
        bash("curl -f localhost:80/health"),
        causes="nonzero-exit",
    ),
    story(
        "compose, spelt anew",
        (missing("docker-compose up -d"), bash("docker compose -f dev.yml up -d")),
        recovered="command-not-found",
    ),
    story(
        "no daemon, behind a pipe",
        bash("docker build . 2>&1 | tail", "ERROR: Cannot connect to the Docker daemon at unix://"),
        causes="network-failure",
    ),
    story(
        "a migration that was only printed",
        bash("npx prisma migrate dev", "Error: P1001: Can't reach database server at `db`", 1),
        bash("npx prisma migrate diff"),
        causes="network-failure",
    ),
    story(
        "the branch was there",
        (bash("git checkout -b a", "fatal: already exists", 128), bash("git switch a")),
        recovered="nonzero-exit",
    ),
    story("a rebase given up", CONFLICT, bash("git rebase --abort"), causes="git-conflict"),
    story("CI is still running", bash("gh pr checks 7", "build\tpending", 8)),
    story("lines left uncounted", missing("cloc src"), FIX, recovered="command-not-found"),
    story("a script left behind", DEBUGGED, FIX, GREEN, recovered="program-crashed"),
    story("a script that still crashes", FIX, DEBUGGED, GREEN, causes="program-crashed"),
    story(
        "another venv", bash("python -m venv v", "", 1), bash("uv venv"), recovered="nonzero-exit"
    ),
    story(
        "a look through Django's shell",
        (bash("python manage.py shell -c 'print(a)'", CRASH, 1), FIX),
        recovered="program-crashed",
    ),
    story(
        "other settings",
        (bash("./manage.py test --settings a.b", "FAILED (errors=1)", 1), bash("./manage.py test")),
        recovered="test-failure",
    ),
    story("it starts", bash("timeout 8 pnpm dev", "  Local:   http://localhost:5173/", 124)),
    story("it hangs", bash("timeout 8 pnpm dev", "starting", 124), causes="timeout"),
    story("a class path", bash("java A", "", 1), bash("java -cp out A"), recovered="nonzero-exit"),
    story("all committed", bash("git add . && git commit", UNCHANGED, 1)),
    story(
        "tested first", RED, bash("pytest && git commit", UNCHANGED, 1), recovered="test-failure"
    ),
    story("so no push", bash("git commit && git push", UNCHANGED, 1), causes="nonzero-exit"),
    story("already dead", bash("kill 7", "bash: kill: (7) - No such process", 1)),
    story("already removed", bash("docker rm web", NO_CONTAINER, 1)),
    story("needed", bash("docker start web", NO_CONTAINER, 1), causes="nonzero-exit"),
    story("already open", bash("gh pr create", 'a pull request into "main" already exists:', 1)),
    story("containers stopped", bash("docker compose down"), REFUSED, recovered="network-failure"),
    story(
        "a query applies no migration",
        (bash("psql app -f 4.sql", "ERROR: null values", 3), bash("psql app -c 'select 1'")),
        causes="nonzero-exit",
    ),
    story(
        "a glob covers a file",
        (bash("markdownlint a.md", "a.md:3 MD022", 1), FIX, bash("markdownlint '**/*.md'")),
        recovered="lint-failure",
    ),
    story(
        "configuring compiles nothing",
        (bash("cmake --build build", C_ERROR, 2), FIX, bash("cmake -B build")),
        causes="build-failure",
    ),
    story(
        "another target in that folder",
        (bash("make -C docs html", C_ERROR, 2), bash("make -C docs clean")),
        causes="build-failure",
    ),
    story(
        "an image that failed behind a pipe",
        bash("docker compose build 2>&1 | tail", "failed to solve: process did not complete"),
        causes="nonzero-exit",
    ),
    story(
        "classes put elsewhere",
        (bash("javac A.java", "A.java:4: error: no", 1), FIX, bash("javac -d out *.java")),
        recovered="build-failure",
    ),
    story("dotnet in Chinese", CHINESE_RED, causes="test-failure"),
    story(
        "and passing",
        (CHINESE_RED, FIX, bash("dotnet test | tail", "已通过! - 失败:     0，通过:    21")),
        recovered="test-failure",
    ),
    story("no such process", bash("Get-Process node", "Get-Process : 找不到名为“node”的进程。", 1)),
    story("already deleted", bash("git push o -d a", "error: remote ref does not exist", 1)),
    story("CI answered", RED_CI, FIX, GREEN, bash("git push"), recovered="nonzero-exit"),
    story("CI left red", RED_CI, FIX, GREEN, causes="nonzero-exit"),
    story(
        "another tox env", bash("tox -e py39", "", 1), bash("tox -e lint"), causes="test-failure"
    ),
    story(
        "a sanitizer",
        bash("./a", "==12==ERROR: AddressSanitizer: heap-buffer-overflow", 1),
        causes="program-crashed",
    ),
    story("tags listed", bash("git tag v1", "", 128), bash("git tag -l"), causes="nonzero-exit"),
    story(
        "a reproduction is no throwaway",
        (bash("python /tmp/repro.py", CRASH, 1), bash("python debug.py")),
        causes="program-crashed",
    ),
]


@each(STORIES)
def test_story(told, tmp_path):
    told.check(tmp_path)

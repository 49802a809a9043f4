"""Chores around the code: builds, servers, containers, databases, Git and throwaway scripts."""

from tests.support.stories import CRASH, FIX, GREEN, bash, each, story

GRADLE_RED = bash("./gradlew build", "12 tests completed, 2 failed\nBUILD FAILED in 4s", 1)
MAVEN_RED = bash("mvn test -Dtest=A", "[ERROR] Tests run: 3, Failures: 1, Errors: 0", 1)
DOTNET_RED = bash("dotnet test tests/A/A.csproj", "Failed!  - Failed: 1, Passed: 2", 1)
REFUSED = bash("curl -s localhost:8000/orders", "", 7)
CONFLICT = bash("git pull --rebase", "CONFLICT (content): Merge conflict in a.py", 1)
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
]


@each(STORIES)
def test_story(told, tmp_path):
    told.check(tmp_path)

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from postmortem_lsp.signals.commands import command_of
from postmortem_lsp.signals.digests import file_of
from postmortem_lsp.signals.programs import public_name

CHECKS = {
    "test pytest": [
        "cd app && pytest -q",
        "CI=1 PYTHONPATH=src pytest",
        "env -u HOME CI=1 timeout 60 python3.12 -m pytest",
        "python -X dev -W error -m pytest",
        "uv run --with pytest-cov pytest",
        "uv --directory app run pytest",
        "poetry run coverage run -m pytest",
        "source .venv/bin/activate && .venv/bin/pytest",
        "bash -lc 'cd app && pytest -q'",
        "bash -euo pipefail -c 'pytest -q'",
        "(cd app; time pytest) 2>&1",
        "/usr/bin/time -v pytest",
        "pytest \\\n  -q",
        'out=$(pytest -q 2>&1); echo "$out"',
        "docker compose exec -T web pytest",
        "docker run --rm -v .:/app -w /app python:3.12 pytest",
        "bash <<'EOF'\ncd app\npytest\nEOF",
        "cat > t.py <<'EOF'\nit's make\nEOF\npytest",
        "$env:CI = '1'; & 'C:\\Program Files\\Python\\python.exe' -m pytest",
        "$out = pytest -q",
        ".\\.venv\\Scripts\\pytest.exe -q",
        'cd "C:\\work\\"; pytest',
        "py -3 -m pytest",
        'powershell -NoProfile -ExecutionPolicy Bypass -Command "pytest -q"',
        'cmd /c "pytest -q"',
    ],
    "test unittest": ["python -m unittest discover -s tests"],
    "test jest": ["npx --yes jest@29", "yarn jest", "node node_modules/.bin/jest"],
    "test vitest": ["pnpm exec vitest run", "pnpm --filter web exec vitest"],
    "test npm": ["npm test", "npm t", "npm run test:unit", "npm --prefix web test"],
    "test pnpm": ["pnpm -r test", "pnpm -C web test"],
    "test node": ["node --test", "node --import tsx --test", "node -r ts-node/register --test"],
    "test go": ["go test -race ./..."],
    "test cargo": ["cargo +nightly test", "cargo nextest run"],
    "test gradle": ["./gradlew test", "./gradlew :app:testDebugUnitTest", "gradlew.bat check"],
    "test mvn": ["./mvnw -q verify"],
    "test make": ["make -j4 test", "make -j test"],
    "test None": ["./run_tests.sh", "python tests/test_a.py", "bash scripts/test.sh"],
    "build make": ["make", "make -C src -j 4"],
    "build tsc": ["npx tsc --noEmit"],
    "build cargo": ["cargo test --no-run"],
    "build gradle": ["./gradlew assembleDebug", "./gradlew build -x test"],
    "build mvn": ["mvn install -DskipTests"],
    "build dotnet": ["dotnet build"],
    "lint ruff": ["uvx ruff check .", "ruff format --check"],
    "lint npm": ["npm run lint"],
    "lint cargo": ["cargo clippy", "cargo fmt --check"],
}
PURPOSES = {
    "look": [
        "",
        "# pytest",
        "echo 'run pytest; make'",
        "cat pytest.ini | grep -i test",
        "git -C app --no-pager log --grep test",
        "pytest --version",
        "pytest --markers",
        "tsc -v",
        "make -n test",
        "which pytest",
        "for f in *.py; do wc -l $f; done",
        "if [ -f a ]; then cat a; fi",
        "Get-ChildItem | Where-Object { $_.Length -gt 1 } | Select-Object Name",
        "$text = Get-Content a.log; $text.Length",
        "(Get-Content a.log).Count",
        "if (Test-Path a) { Get-Content a } else { 'none' }",
        "gh run view 12 --log-failed",
        "docker logs web",
        "journalctl -u web",
    ],
    "change": [
        "cat > run.sh <<EOF\npytest\nEOF",
        "sed -i s/a/b/ test_a.py",
        "perl -pi -e s/a/b/ a.py",
        "@'\nit's here\npytest\n'@ | Set-Content a.txt",
    ],
    "inline": ["python -c 'import pytest'", "python - <<EOF\nmake\nEOF", "node -e 'test()'"],
    "install": ["pip install pytest", "uv pip install ruff", "npm ci", "sudo apt-get install make"],
    "run": [
        "git commit -m 'make test'",
        "npm run dev",
        "npm uninstall eslint",
        "npm create vite test-app",
        "ruff format .",
        "make clean",
        "python build_index.py",
        "python make_test_data.py",
        "pre-commit install",
    ],
}


@pytest.mark.parametrize(
    ("line", "check"), [(line, check) for check, some in CHECKS.items() for line in some]
)
def test_check(line, check):
    assert [f"{found.kind} {found.program}" for found in command_of(line).checks] == [check]


@pytest.mark.parametrize(
    ("line", "purpose"), [(line, purpose) for purpose, some in PURPOSES.items() for line in some]
)
def test_purpose(line, purpose):
    assert command_of(line).purpose == purpose


@pytest.mark.parametrize(
    ("line", "hides"),
    [
        ("pytest", False),
        ("cd a && pytest > log 2>&1 && echo ok", False),
        ("echo start; pytest;\n", False),
        ("pytest || exit 1", False),
        ("pytest; exit $?", False),
        ("set -e; ruff check; pytest", False),
        ("set -euo pipefail\npytest | tail", False),
        ("cat log | tail", False),
        ("python app.py; cat error.log", False),
        ("set -e; pytest | tail", True),
        ("set -o pipefail; pytest | tail; echo done", True),
        ("set -e; set +e; pytest; echo done", True),
        ("set -e; pytest || true", True),
        ("pytest | tee log", True),
        ("pytest || true", True),
        ("pytest; exit 0", True),
        ("pytest && echo yes || echo no", True),
        ("ruff check\npytest", True),
        ("(cd a && pytest) | tail", True),
        ("bash -c 'pytest | tail'", True),
        ("pytest 2>&1 | Select-Object -Last 5", True),
        ("pip install a | tail -1", True),
    ],
)
def test_hidden_status(line, hides):
    assert command_of(line).hides_status == hides


@pytest.mark.parametrize(
    ("line", "probe"),
    [
        ("which go", "always"),
        ("command -v go", "always"),
        ("Get-Command go", "always"),
        ("grep -q a b", "unless-complaint"),
        ("ps aux | grep web", "unless-complaint"),
        ("git diff --quiet", "unless-complaint"),
        ("ls a 2>/dev/null", "unless-complaint"),
        ("Get-Item a -ErrorAction SilentlyContinue", "unless-complaint"),
        ("test -f Makefile && make", "if-silent"),
        ("cat a", "never"),
        ("grep a b; make", "never"),
        ("make && grep a b", "never"),
    ],
)
def test_probe(line, probe):
    assert command_of(line).probe == probe


@pytest.mark.parametrize(
    ("line", "reads", "writes"),
    [
        ("cat src/a.py b.py", "src/a.py b.py", ""),
        ("head -n 20 a.py", "a.py", ""),
        ("sed -n 1,20p a.py", "a.py", ""),
        ("grep -n -A 3 word a.py", "a.py", ""),
        ("grep -e word a.py", "a.py", ""),
        ("Get-Content -Path src\\a.py -Tail 5", "src/a.py", ""),
        ("echo a >> a.py 2>/dev/null", "", "a.py"),
        ("cat <<EOF > a.py\nx > y\nEOF", "", "a.py"),
        ("sed -i 's/a/b/' a.py", "", "a.py"),
        ("sed -i '' -e 's/a/b/' a.py", "", "a.py"),
        ("cp a.py b.py", "", "b.py"),
        ("chmod +x a.sh", "", "a.sh"),
        ("Set-Content -Path a.py -Value text -Encoding utf8", "", "a.py"),
        ("pytest > log 2>&1", "", ""),
        ("pytest | tee log", "", ""),
    ],
)
def test_files(line, reads, writes):
    command = command_of(line)
    assert command.reads == tuple(map(file_of, reads.split()))
    assert command.writes == tuple(map(file_of, writes.split()))


GOALS = [
    ("python app.py", "python3 ./app.py --debug", "cd a && uv run app.py 2>&1 | tail", "./app.py"),
    ("python other.py",),
    ("pip install Requests", "python -m pip install -q 'requests>=2'", "uv add requests==2.1"),
    ("pip install flask", "pip install -i http://mirror.invalid/simple flask[async]"),
    ("npm i @types/node", "pnpm add -D @types/node@20"),
    ("npm i @types/react",),
    ("npm install", "npm ci", "pnpm install", "yarn"),
    ("npm run dev", "pnpm dev", "yarn run dev"),
    ("git push", "git -C app push -u origin main"),
    ("git pull",),
    ("curl -sL https://a.invalid/x.zip", "wget https://b.invalid/x.zip?raw=1"),
]


def test_spellings_share_a_goal_and_others_do_not():
    goals = [{command_of(line).goals[-1] for line in spellings} for spellings in GOALS]
    assert [lines for lines, found in zip(GOALS, goals, strict=True) if len(found) > 1] == []
    assert len(set.union(*goals)) == len(GOALS)


def test_spellings_share_their_targets():
    (by_path,) = command_of("pytest tests/test_a.py::test_b -q").checks
    (by_module,) = command_of("python -m unittest tests.test_a.test_b").checks
    assert by_path.targets == by_module.targets != frozenset()
    assert not command_of("pytest tests/ --maxfail 1").checks[0].targets


PIECES = """pytest python -m -c bash sh uv run npm git stash -C cd env timeout docker exec sed -i
set -e exit secret-name ./secret_test.sh x=1 $x = << <<- EOF > 2>&1 | || && & ; ( ) $( { } ' " `
@' '@ \\ # - --""".split()


@settings(max_examples=500)
@given(st.lists(st.sampled_from([*PIECES, "\n"]) | st.text(max_size=3)), st.sampled_from([" ", ""]))
def test_any_line_gives_a_command_with_only_public_names(pieces, glue):
    command = command_of(glue.join(pieces))
    for name in (command.program, *(check.program for check in command.checks)):
        assert name is None or public_name(name)

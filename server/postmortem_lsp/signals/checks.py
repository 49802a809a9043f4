"""Whether a program runs tests, a build or a linter, and on what."""

from itertools import pairwise

from postmortem_lsp.signals.digests import digest
from postmortem_lsp.signals.launchers import Launch
from postmortem_lsp.signals.signatures import compiled
from postmortem_lsp.trace import Check, CheckKind, Digest

_TOOLS: dict[tuple[str, CheckKind], str] = {
    ("python", "test"): "pytest unittest nose2 tox nox",
    ("python", "build"): "py_compile compileall",
    ("python", "lint"): "ruff mypy pyright basedpyright ty flake8 pylint black isort",
    ("js", "test"): "jest vitest mocha ava",
    ("js", "build"): "tsc vue-tsc webpack rollup esbuild",
    ("js", "lint"): "eslint prettier biome oxlint stylelint",
    ("c", "test"): "ctest",
    ("c", "build"): "gcc g++ cc c++ clang clang++ cmake ninja",
    ("c", "lint"): "clang-tidy",
    ("rust", "build"): "rustc",
    ("go", "lint"): "golangci-lint staticcheck gosec govulncheck",
    ("jvm", "build"): "javac",
    ("dotnet", "build"): "msbuild",
    ("ruby", "test"): "rspec",
    ("ruby", "lint"): "rubocop",
    ("php", "test"): "phpunit",
    ("shell", "test"): "bats invoke-pester",
    ("shell", "lint"): "shellcheck",
    ("text", "lint"): "markdownlint markdownlint-cli markdownlint-cli2 yamllint codespell",
}
_DEDICATED = {name: what for what, names in _TOOLS.items() for name in names.split()}

# Programs whose first operand says what they do.
_SUBCOMMANDS: dict[str, tuple[str, dict[str, CheckKind]]] = {
    "cargo": (
        "rust",
        {
            "test": "test",
            "nextest": "test",
            "build": "build",
            "check": "build",
            "clippy": "lint",
            "fmt": "lint",
        },
    ),
    "go": ("go", {"test": "test", "build": "build", "vet": "lint"}),
    "dotnet": ("dotnet", {"test": "test", "build": "build", "publish": "build"}),
    "swift": ("swift", {"test": "test", "build": "build"}),
    "deno": ("js", {"test": "test", "check": "build", "lint": "lint"}),
    "playwright": ("js", {"test": "test"}),
    "vite": ("js", {"build": "build"}),
    "next": ("js", {"build": "build", "lint": "lint"}),
    "pre-commit": ("shell", {"run": "lint"}),
    "manage.py": ("python", {"test": "test"}),
}
# Programs that run tasks which the project names.
_TASK_RUNNERS: dict[str, str | None] = {
    **dict.fromkeys(("npm", "pnpm", "yarn", "bun", "turbo"), "js"),
    **dict.fromkeys(("mvn", "gradle"), "jvm"),
    **dict.fromkeys(("make", "just", "task", "rake")),
}
CHECK_PROGRAMS = frozenset((*_DEDICATED, *_SUBCOMMANDS, *_TASK_RUNNERS)) - {"manage.py"}

_TASK_WORDS: dict[str, CheckKind] = {
    **dict.fromkeys(("test", "tests", "spec", "e2e", "verify"), "test"),
    **dict.fromkeys(("build", "compile", "assemble", "package", "typecheck", "tsc"), "build"),
    **dict.fromkeys(("lint", "clippy", "vet", "eslint", "mypy", "ruff"), "lint"),
}
_FILTER_OPTIONS = frozenset(
    """-k -m -t -g -run --grep --filter --tests --testNamePattern --test-name-pattern --deselect
    --ignore --exclude --skip --test --package --workspace -Dtest --select""".split()
)
_FILTERS_IN = {
    "cargo": ("-p", "--doc"),
    "npm": ("-w",),
    "pnpm": ("-F",),
    "mvn": ("-pl",),
    "tox": ("-e",),
    "nox": ("-s",),
}
_VALUE_OPTIONS = frozenset(
    """-n -c -o -p -s -j -f -W -I -C --tb --config --rootdir --maxfail --timeout --reporter --color
    --cov --cov-report --project --prefix --target --features --output-format --format --python
    --durations -count -timeout -tags --manifest-path --ext --configuration --verbosity --logger
    --framework --test-dir --settings -cp -classpath""".split()
)
_FLAGS_IN = {
    "pytest": ("-s",),
    "unittest": ("-f", "-c"),
    "make": ("-s", "-k", "-j"),
    "node": ("--test",),
    **dict.fromkeys(("npm", "pnpm", "yarn"), ("-s",)),
    **dict.fromkeys(("gcc", "g++", "cc", "clang", "clang++"), ("-c", "-g")),
    "mvn": ("-o",),
    "cargo": ("--workspace",),
}
ALL_FEATURES = digest(("--all-features",))
# The mode of a Maven or Gradle build that runs the tests on its way.
WITH_TESTS = digest(("with tests",))
_ONLY_CONFIGURES = digest(("configure",))
_JVM_PHASES = frozenset(("compile", "classes", "assemble", "package", "verify", "install"))
_SKIPS_TESTS = ("--no-run", "-DskipTests", "-Dmaven.test.skip")
# What a package manager does itself. Anything else is the name of a task.
_NO_TASKS = frozenset("install add i remove uninstall rm update create init link help".split())
# Words that name no part of a project in particular.
_EVERYTHING = frozenset(
    "run check discover all test tests src py js ts sh ps1 mjs build lint clean".split()
)
_SHELL_SCRIPT_ENDINGS = ("", "sh", "ps1")


def check_of(launch: Launch, folder: Digest | None) -> Check | None:
    program = launch.program
    if not (launch.is_script or program in CHECK_PROGRAMS or program == "node"):
        return None
    operands, filters = _selection(launch)
    family: str | None = None
    kind: CheckKind | None = None
    if program in _DEDICATED:
        family, kind = _DEDICATED[program]
    elif program in _SUBCOMMANDS:
        family, kinds = _SUBCOMMANDS[program]
        kind = kinds.get(operands.pop(0)) if operands else None
    elif program in _TASK_RUNNERS:
        if program not in ("make", "mvn", "gradle") and operands and operands[0] in _DEDICATED:
            rest = launch.arguments[launch.arguments.index(operands[0]) + 1 :]
            return check_of(Launch(operands[0], rest), folder)
        family, kind = _TASK_RUNNERS[program], _kind_of_task(program, operands)
    elif program == "node":
        family, kind = "js", "test" if "--test" in launch.arguments else None
        kind = "build" if "--check" in launch.arguments else kind
    else:
        kind, operands = _kind_of_script(program), [program]
    if kind is None or _only_rewrites(launch):
        return None
    if kind == "test" and _skips_tests(launch):
        kind = "build"
    modes = _modes(launch) if program in ("go", "cargo") else frozenset()
    if family == "jvm":
        if kind == "build" and {"build", "package"} & {*operands} and not _skips_tests(launch):
            modes = frozenset((WITH_TESTS,))
        operands = [word for word in operands if word not in _JVM_PHASES]
    elif family == "dotnet":
        operands = [word for word in operands if not word.endswith((".sln", ".slnx"))]
    is_task = program in _TASK_RUNNERS or launch.is_script
    targets = frozenset(filter(None, map(_components, operands)))
    name = None if launch.is_script and program not in CHECK_PROGRAMS else program
    return Check(
        kind, name, family, is_task, targets, frozenset(filters), folder, modes, _formats(launch)
    )


def _skips_tests(launch: Launch) -> bool:
    if launch.program == "gradle":
        return ("-x", "test") in pairwise(launch.arguments)
    return any(word.startswith(_SKIPS_TESTS) for word in launch.arguments)


def _selection(launch: Launch) -> tuple[list[str], list[Digest]]:
    operands, filters = [], []
    flags, own_filters = _FLAGS_IN.get(launch.program, ()), _FILTERS_IN.get(launch.program, ())
    arguments = iter(launch.arguments)
    for argument in arguments:
        option, has_value, value = argument.partition("=")
        if not argument.startswith("-"):
            if not has_value and not argument.isdigit() and not argument.startswith("+"):
                operands.append(argument)
        elif option in own_filters or (option in _FILTER_OPTIONS and option not in flags):
            filters.append(digest((option, value if has_value else next(arguments, ""))))
        elif (argument in _VALUE_OPTIONS and argument not in flags) or (
            (launch.program, argument) in (("gradle", "-x"), ("dotnet", "-v"), ("javac", "-d"))
        ):
            next(arguments, None)
    if launch.program == "cmake" and "--build" not in launch.arguments:
        filters.append(_ONLY_CONFIGURES)
    return operands, filters


def _modes(launch: Launch) -> frozenset[Digest]:
    modes = []
    arguments = iter(launch.arguments)
    for argument in arguments:
        option, has_value, value = argument.partition("=")
        if option in ("-race", "--all-features"):
            modes.append(digest((option,)))
        elif option in ("-tags", "--features"):
            names = (value if has_value else next(arguments, "")).replace(",", " ").split()
            modes += [digest((option, name)) for name in names]
    return frozenset(modes)


def _kind_of_task(program: str, tasks: list[str]) -> CheckKind | None:
    if tasks and tasks[0] in _NO_TASKS and program != "mvn":
        return None
    if tasks[:1] == ["t"]:
        return "test"
    kinds = [kind for task in tasks if (kind := _kind_in_name(task))]
    if kinds:
        return "test" if "test" in kinds else kinds[0]
    if program == "make" and set(tasks) <= {"all", "clean"} and tasks != ["clean"]:
        return "build"
    if "check" in tasks or (program == "mvn" and "install" in tasks):
        return "test" if program in ("make", "gradle", "mvn") else "lint"
    return None


def _kind_in_name(name: str) -> CheckKind | None:
    return next((_TASK_WORDS[word] for word in _words_in(name) if word in _TASK_WORDS), None)


def _kind_of_script(name: str) -> CheckKind | None:
    """`test_a.py` and `build_all.sh` are checks; `make_test_data.sh` and `build_index.py` not."""
    stem, _, ending = name.rpartition(".") if "." in name else (name, "", "")
    words = [word for word in _words_in(stem) if word != "run"]
    kind = _kind_in_name(" ".join(words[:1] + words[-1:]))
    return kind if kind == "test" or len(words) == 1 or ending in _SHELL_SCRIPT_ENDINGS else None


def _words_in(name: str) -> list[str]:
    return [word.lower() for word in compiled(r"[A-Z]*[a-z\d]+|[A-Z]+").findall(name[:200])]


def _formats(launch: Launch) -> bool:
    is_formatter = launch.program in ("black", "isort", "prettier")
    return is_formatter or launch.arguments[:1] in (["format"], ["fmt"])


def _only_rewrites(launch: Launch) -> bool:
    """A formatter checks nothing unless it is told to."""
    return _formats(launch) and not any(
        word.startswith(("--check", "--diff")) for word in launch.arguments
    )


def formatter_of(launch: Launch) -> str | None:
    """The well-known formatter that this has rewrite files."""
    if launch.program not in CHECK_PROGRAMS or not _only_rewrites(launch):
        return None
    only_prints = launch.program == "prettier" and {"--write", "-w"}.isdisjoint(launch.arguments)
    return None if only_prints else launch.program


def _components(target: str) -> tuple[Digest, ...]:
    """`tests/test_a.py::test_b` and `tests.test_a.test_b` have the same ones."""
    if "*" in target:
        target = compiled(r"(?:^|/)(?:\*\*/)?\*(?:\*|\.\w+)$").sub("", target)  # a whole folder
    return tuple(
        digest(part)
        for part in compiled(r"[/\\.:]+").split(target)
        if part and not _EVERYTHING.issuperset(part.replace("-", "_").split("_"))
    )

"""What test runners, compilers and linters print about their own run.

The group `n` is a number of failures.
"""

# The tests never ran, whatever the runner goes on to say.
TESTS_NOT_BUILT = (
    (" failed]", r"FAIL\s+\S+ \[(?:build|setup) failed\]"),  # go
)

TESTS_FAILED = (
    # pytest
    (" failed", r"(?:=+ )?(?P<n>[1-9]\d*) failed(?:, \d+ [a-z ]+)* in \d[\d.]* ?s"),
    (" error", r"(?:=+ )?(?:\d+ [a-z ]+, )*(?P<n>[1-9]\d*) errors? in \d[\d.]* ?s"),
    # unittest
    ("FAILED (", r"FAILED \((?:(?:failures|errors)=(?P<n>\d+)(?:, errors=(?P<more>\d+))?|unexp)"),
    # jest, vitest, playwright
    (" failed", r" *Tests:? +(?P<n>[1-9]\d*) failed(?:,| \|| \()"),
    (" failed", r" *Test (?:Suites:|Files) +(?P<n>[1-9]\d*) failed(?:,| \|| \()"),
    ("Errors  ", r" +Errors +(?P<n>[1-9]\d*) errors?$"),  # vitest, for unhandled ones
    (" failing", r" *(?P<n>[1-9]\d*) failing$"),  # mocha
    (" fail", r"[#ℹ] fail (?P<n>[1-9]\d*)$| (?P<more>[1-9]\d*) fail(?:ed)?$"),  # node, bun
    (" failed", r"  (?P<n>[1-9]\d*) failed$"),  # playwright
    ("test result: F", r"test result: FAILED\. \d+ passed; (?P<n>\d+) failed"),  # cargo
    (" tests run: ", r" *Summary \[.*passed.*, (?P<n>[1-9]\d*) failed"),  # nextest
    (
        "Tests run: ",  # maven, JUnit
        r"(?:\[\w+\] )?Tests run: \d+, +(?!Failures: 0, Errors: 0)"
        r"Failures: (?P<n>\d+)(?:, Errors: (?P<more>\d+))?(?:, Skipped: \d+)?$",
    ),
    (" completed, ", r"\d+ tests? completed, (?P<n>[1-9]\d*) failed"),  # gradle
    ("Failed!", r"Failed! +- Failed: +(?P<n>\d+)"),  # dotnet
    ("失败!", r"失败! +- 失败: +(?P<n>\d+)"),
    ("Test summary: ", r"Test summary: total: \d+, failed: (?P<n>[1-9]\d*)"),
    ("% tests passed", r"\d+% tests passed, (?P<n>[1-9]\d*) tests? failed out of"),  # ctest
    (" failure", r"\d+ (?:examples?|tests?), (?P<n>[1-9]\d*) failures?"),  # rspec, ExUnit, bats
    ("Assertions: ", r"Tests: \d+, Assertions: \d+, (?:Errors|Failures): (?P<n>\d+)"),  # phpunit
    # Lines without a count, which may be all that `tail` or `grep` left.
    ("FAIL", r"FAIL\s+\S+\s+\d[\d.]*s$| *--- FAIL: \S+ \(\d"),  # go
    ("FAIL", r"FAIL$"),
    (" failed", r"error: (?:(?:doc)?test failed, to rerun pass|\d+ targets? failed:)"),  # cargo
    ("Test Run Failed.", r"Test Run Failed\.$"),  # dotnet
    ("summary: Failed!", r"Test run summary: Failed!"),
    ("Test failed. See", r"\s*\[?ELIFECYCLE\]?\s+Test failed\."),  # pnpm
    ("There ", r"\[ERROR\] .*There are test failures|> There were failing tests"),
    ("Errors while", r"Errors while running CTest"),
    ("✖ failing tests:", r"✖ failing tests:$"),  # node
    ("while loading conftest", r"ImportError while loading conftest '"),
    ("during collection", r"!+ Interrupted: (?P<n>\d+) errors? during collection"),
)

# A test file could not even be imported.
TESTS_NOT_LOADED = (
    ("ImportError while ", r"ImportError while (?:importing test module|loading conftest)"),
    ("during collection", r"!+ Interrupted: "),
    ("ERROR ", r"ERROR \S+\.py(?: - |$)"),
    ("Failed to import test", r"ImportError: Failed to import test module"),
    ("Test suite failed", r" *● Test suite failed to run"),
    ("Failed Suites", r"⎯+ Failed Suites "),
    ("Exception during run", r" *Exception during run: "),  # mocha
    ("Node.js v", r"(?:# )?Node\.js v\d"),
)

# One failing test. A passing summary below it wins: a retry, or a passing test's own log.
TEST_ERRORS = (
    (
        "FAIL",
        r"FAILED \S+\.py::|\S+\.py::\S+ FAILED|\[gw\d+\] \[ *\d+%\] FAILED |=+ FAILURES =+$"
        r"|FAIL: \w+ \([\w.]+\)| ?FAIL +\S+\.[cm]?[jt]sx?\b|test \S+ \.\.\. FAILED$"
        r"|\[ERROR\] .*<<< FAILURE!|\S+ > .* FAILED$|\[  FAILED  \] \w",
    ),
    ("ERROR", r"ERROR \S+\.py(?:::| - |$)|_+ ERROR collecting |ERROR: \w+ \([\w.]+\)$"),
    ("%]", r"(?:\S+\.py )?[.sxX]*[FE][.sxXFE]* +\[ *\d+%\]$"),
    ("at Context.", r" +at Context\.<anonymous> \("),  # mocha, which puts its summary first
    ("not ok ", r" *not ok \d+ (?!.*# (?i:todo|skip))"),
)

TESTS_PASSED = (
    (
        " passed",
        r"(?:=+ )?\d+ passed(?:, \d+ [a-z ]+)* in \d[\d.]* ?s"
        r"| *Tests:? +(?:\d+ (?:skipped|todo), )*\d+ passed(?:,| \|| \()"
        r"|test result: ok\. \d|100% tests passed|  \d+ passed \(\d",
    ),
    ("OK", r"OK \((?:skipped=|expected failures=|\d+ tests?\b)"),  # unittest, phpunit
    (" passing (", r" *[1-9]\d* passing \(\d+m?[sm]\)$"),  # mocha
    (" fail", r"[#ℹ] fail 0$| 0 fail$|[1-9]\d* (?:examples?|tests?), 0 failures"),
    ("ok  ", r"ok\s+\S+\s+(?:\d[\d.]*s|\(cached\))(?!.*no tests to run)"),  # go
    ("Tests run: ", r"(?:\[\w+\] )?Tests run: [1-9]\d*, Failures: 0, Errors: 0, Skipped: \d+$"),
    ("Passed!", r"Passed! +- Failed: +0,"),  # dotnet
    ("已通过!", r"已通过! +- 失败: +0\b"),
    ("Test ", r"Test Run Successful\.$|Test run summary: Passed!"),
    ("Test summary: ", r"Test summary: total: [1-9]\d*, failed: 0,"),
)

LINT_FAILED = (
    ("Found ", r"Found (?P<n>[1-9]\d*) errors?(?:\.$| in \d+ files? \()"),  # ruff, mypy
    (" remaining)", r"Found \d+ errors? \(\d+ fixed, (?P<n>[1-9]\d*) remaining\)"),  # ruff
    (" be reformatted", r"(?P<n>[1-9]\d*) files? would be reformatted"),  # ruff, black
    (" information", r"(?P<n>[1-9]\d*) errors?, \d+ warnings?, \d+ information"),  # pyright
    ("✖ ", r"✖ \d+ problems? \((?P<n>[1-9]\d*) errors?"),  # eslint
    ("ESLint found", r"ESLint found too many warnings"),
    ("Code style issues", r"\[warn\] Code style issues found"),  # prettier
    ("-D clippy::", r" *= note: `-D clippy::"),
    ("deny(clippy::", r" *= note: `#\[deny\(clippy::"),
    ("- hook id: ", r"- hook id: \S+$"),  # pre-commit, which names only the hooks that failed
)

LINT_ERRORS = (
    (".py", r"\S+\.pyi?:\d+:(?:\d+: [A-Z]{1,4}\d{3,4}:? |(?:\d+:)? error: )"),  # flake8, mypy
    (" - error: ", r" *\S+\.pyi?:\d+:\d+ - error: "),  # pyright
    ("  error  ", r" +\d+:\d+ +error  "),  # eslint
    ("--> ", r" *--> \S+\.pyi?:\d+:\d+$"),  # ruff, ty
    ("Diff in ", r"Diff in \S+\.rs(?::| at line )\d+:$"),  # rustfmt
    ("ould reformat", r"Would reformat: \S|would reformat \S"),
    ("vet: ", r"vet: \S+\.go:\d+"),
)

NOTHING_TO_LINT = (
    ("No such file", r".*(?: E902 |^E902 |[Cc]an(?:no|')t read file.*)No such file"),  # ruff, mypy
)

LINT_PASSED = (
    ("All checks passed!", r"All checks passed!$"),
    (" remaining)", r"Found \d+ errors? \(\d+ fixed, 0 remaining\)"),
    ("Success: no", r"Success: no issues found in \d"),
    (" information", r"0 errors, \d+ warnings?, \d+ information"),
    ("✖ ", r"✖ \d+ problems? \(0 errors"),
    ("Prettier code style", r"All matched files use Prettier code style!"),
    (" already formatted", r"\d+ files? already formatted$"),
)

BUILD_FAILED = (
    ("Found ", r"Found (?P<n>[1-9]\d*) errors? in (?:the same file|\d+ files\.|\S+:\d+$)"),  # tsc
    ("error TS", r"(?:\S.*(?:\(\d+,\d+\):|:\d+:\d+ -) )?error TS\d+: "),
    ("could not compile", r"error: could not compile `(?:.* due to (?P<n>\d+) previous)?"),
    ("aborting due to", r"error: aborting due to (?P<n>\d+)?"),  # rustc
    (" generated.", r"(?:\d+ warnings? and )?(?P<n>[1-9]\d*) errors? generated\.$"),  # clang
    ("Compilation ", r"\[ERROR\] .*Compilation failure|> Compilation (?:failed|error)"),
    ("COMPILATION ERROR", r"\[ERROR\] COMPILATION ERROR"),
    (" Error(s)", r" *(?P<n>[1-9]\d*) Error\(s\)$"),  # dotnet
    ("Configuring incomplete", r"-- Configuring incomplete, errors occurred"),  # cmake
    ("Failed to compile", r"Failed to compile\.$"),  # next, react-scripts
    ("error during build", r"error during build:$"),  # vite
    (" compiled with ", r"webpack \S+ compiled with (?P<n>[1-9]\d*) errors?"),
)

BUILD_ERRORS = (
    (
        "error",
        r"\S+\.(?:[chm]|cc|[ch]pp|cxx|cu|mm|java|swift|zig):\d+:(?:\d+:)? (?:fatal )?error: "
        r"|error\[E\d{4}\]: |\S.*\(\d+(?:,\d+)?\) ?: (?:fatal )?error [A-Z]+\d+: "
        r"|(?:collect2|clang(?:\+\+)?(?:-\d+)?): error: (?:ld returned|linker command)",
    ),
    ("错误：", r"\S+\.\w+:\d+:(?:\d+:)? (?:致命)?错误："),
    (".go:", r"\S+\.go:\d+:\d+: "),
    (".java:[", r"\[ERROR\] \S+\.java:\[\d+,\d+\] "),
    ("undefined reference", r"\S.*: undefined reference to [`']"),
    ("*** ", r"\S+:\d+: \*\*\* .*\.  Stop\.$"),  # make
    ("CMake Error", r"CMake Error(?: at |: )"),
)

# What only the compiler says, even when a linter started it.
COMPILER_ERRORS = (
    ("error[E", r"error\[E\d{4}\]: "),
    (
        ".go:",
        r"(?:vet: )?\S+\.go:\d+:\d+: (?:undefined: |cannot use |syntax error|.* and not used)",
    ),
)

BUILD_PASSED = (
    ("BUILD SUCCESS", r"(?:\[INFO\] )?BUILD SUCCESS(?:$|FUL in )"),
    ("Build succeeded", r"Build succeeded(?:\.$| in | with \d+ warning)"),
    ("Finished ", r" *Finished `?(?:dev|release)\b.* target\(s\) in "),
    ("Build complete!", r"Build complete! \("),  # swift
    ("] Built target", r"\[100%\] Built target "),
    ("built in ", r"✓ built in \d"),
    ("ompiled successfully", r" *(?:✓ )?Compiled successfully|webpack \S+ compiled successfully"),
)

# A check that printed one of these may not have passed, though it gave no verdict.
DOUBTS = (
    ("rror", r"(?:.*: )?\W{0,2}(?:fatal )?[Ee]rror\b[:\[ ]"),
    ("ERR", r"\W{0,2}(?:npm )?ERR"),
    ("go: ", r"go: (?!downloading|finding|found|added)"),
)

# A build tool gave up on some step. The group `step` may tell a test or lint step from the rest.
STEP_FAILED = (
    ("*** [", r"[\w-]*make(?:\[\d+\])?: \*\*\* \[(?:.*: )?(?P<step>.*)\] (?:Error|错误) \d+$"),
    ("Execution failed", r"Execution failed for task '(?:.*:)?(?P<step>[^':]*)'"),
    ("Failed to execute", r"\[ERROR\] Failed to execute goal (?P<step>\S+)"),
    ("Re-run Maven", r"\[ERROR\] Re-run Maven using the -X switch"),
    ("Mojo", r"\[ERROR\] \[Help 1\] \S+/Mojo(?:Failure|Execution)Exception$"),
    ("BUILD FAIL", r"(?:\[INFO\] )?BUILD FAIL(?:URE$|ED(?: in |$))"),
    ("Build FAILED", r"Build FAILED\.$"),
    ("ninja: build stopped", r"ninja: build stopped: subcommand failed"),
)

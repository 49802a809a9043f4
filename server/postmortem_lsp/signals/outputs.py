"""What a shell command's output says about how it went."""

import re
from functools import lru_cache

import msgspec

from postmortem_lsp.signals import check_lines, error_lines
from postmortem_lsp.signals.signatures import STDERR, Signature, compiled, ends_of, matches, shows
from postmortem_lsp.trace import CheckKind


class Verdict(msgspec.Struct, frozen=True):
    """A check's own account of its run."""

    kind: CheckKind
    passed: bool
    failures: int | None = None


_Table = tuple[tuple[CheckKind, tuple[Signature, ...]], ...]

_FAILED: _Table = (
    ("build", check_lines.TESTS_NOT_BUILT),
    ("test", check_lines.TESTS_FAILED),
    ("lint", check_lines.LINT_FAILED),
    ("build", check_lines.BUILD_FAILED),
)
_ERRORS: _Table = (
    ("test", check_lines.TEST_ERRORS),
    ("lint", check_lines.LINT_ERRORS),
    ("build", check_lines.BUILD_ERRORS),
)
_PASSED: _Table = (("lint", check_lines.LINT_PASSED), ("build", check_lines.BUILD_PASSED))

_SUMMARY = 600
_NO_TESTS = (
    *("Ran 0 tests", "no tests ran", " deselected in ", "No tests found", "No test files found"),
    *("ok. 0 passed", "no tests to run", " 0 passing", "No tests were found"),
)
_SOME_TESTS = (
    r"(?m)\b[1-9]\d{0,8} (?:passed|passing|failed|failing|errors?)\b|^Ran [1-9]|^(?:ERROR|FAIL)"
    r"|^ok\s.{1,300}[^\]\n]$"
)
_SERVING = (
    r"(?i)\b(?:local:|(?:running|listening|serving|server|started) (?:on|at):?)"
    r" {1,9}(?:http://|port \d|[\w.]{0,20}:\d)"
)
TIMEOUT_EXIT = 124
_ABORT_EXIT = 134
_DLL_INIT_FAILED = 0xC0000142
# 128 + N. SIGHUP is left out, since git exits with 129 on a usage error.
_SIGNAL_EXITS = frozenset({130, 131, 132, 133, 134, 135, 136, 137, 138, 139, 141, 143, 152})
# Access violation, stack overflow, Ctrl+C and fail-fast on Windows.
_WINDOWS_KILLS = frozenset({0xC0000005, 0xC00000FD, 0xC000013A, 0xC0000409})
_SHELL_EXITS = {126: "permission-denied", 127: "command-not-found", 9009: "command-not-found"}
_BUILD_ROOTS = ("disk-full", "killed-by-signal", "network-failure", "missing-dependency")
_CLOSING_LINES = 10
_NO_HEADER = r"(?:: No such file or directory|' file not found)\n[ \d|]*+# *+include <"
_TRACEBACK = "Traceback (most recent call last):"


def check_verdict(output: str) -> Verdict | None:
    """What a test runner, compiler or linter says of its run; None when it does not say."""
    text = ends_of(output)
    passed_at = _last_test_pass(text)
    if failed := _failure(text, passed_at) or _failed_step(text):
        return failed
    if passed_at >= 0:
        return Verdict("test", True)
    return next((Verdict(kind, True) for kind, lines in _PASSED if shows(text, lines)), None)


def passed_lint(output: str) -> bool:
    text = ends_of(output)
    return shows(text, check_lines.LINT_PASSED) and not shows(text, check_lines.LINT_FAILED)


def after_last_failure(output: str) -> str:
    """What follows the last summary of failed tests, if that includes a passing one."""
    text = ends_of(output)
    offsets = [offset for offset, _ in matches(text, check_lines.TESTS_FAILED)]
    if not offsets:
        return output
    failure, _, rest = text[max(offsets) :].partition("\n")
    if "Test Suites:" in failure or "Test Files" in failure:
        rest = rest.partition("\n")[2]  # the count of tests in that same run
    return rest if _last_test_pass(rest) >= 0 else output


def printed_status(output: str) -> int | None:
    """The number that ends standard output, as `echo "exit: $?"` leaves it."""
    stdout = output.partition(STDERR)[0].rstrip()
    match = compiled(r"(?<![\w.-])-?\d{1,10}$").search(stdout[-20:])
    return int(match[0]) if match else None


def failure_cause(output: str, exit_code: int | None, check: CheckKind | None) -> str | None:
    """The root cause of a failed command. `check` is what its command line says that it ran."""
    text = ends_of(output)
    if cause := _exit_cause(exit_code, text, check):
        return cause
    if verdict := _failure(text, _last_test_pass(text)):
        return _check_cause(text, verdict.kind, check)
    cause = _traceback_cause(text) or _error_cause(text)
    if cause in ("program-crashed", "command-syntax") and check and _TRACEBACK in text:
        cause = None
    if cause and not (check and cause == "program-crashed"):
        return cause
    if exit_code in _SHELL_EXITS:
        return _SHELL_EXITS[exit_code]
    if check is None and (step := _failed_step(text)):
        check = step.kind
    return f"{check}-failure" if check else None


def hidden_cause(output: str, check: CheckKind | None) -> str | None:
    """The cause of a failure that an exit status of 0 hides, if the output leaves no doubt."""
    text = ends_of(output)
    ending = _last_lines(text, _CLOSING_LINES)
    if not (_traceback_cause(text) or shows(ending, error_lines.FATAL)):
        return None
    if check:
        return failure_cause(output, None, check)
    unexplained = "nonzero-exit" if shows(ending, error_lines.GAVE_UP) else None
    return _traceback_cause(text) or _error_cause(text) or unexplained


def was_serving(output: str) -> bool:
    """Whether a server said that it was up, and reported no error."""
    text = ends_of(output)
    return compiled(_SERVING).search(text) is not None and _error_cause(text) is None


def leaves_doubt(output: str) -> bool:
    """Whether a compiler or linter that gave no verdict printed what may be an error."""
    text = ends_of(output)
    # A lone number is a count, as by `grep -c error`.
    return text.strip().lstrip("0").isdecimal() or shows(text, check_lines.DOUBTS)


def complains(output: str) -> bool:
    """Whether a shell or a basic utility printed an error message."""
    return shows(ends_of(output), error_lines.COMPLAINTS)


def own_messages(output: str) -> str:
    """What a program that prints files said itself, as far as that can be told from them."""
    if (divide := output.rfind(STDERR)) >= 0:
        return output[divide:]
    text = ends_of(output)
    complaints = "\n".join(match.string for _, match in matches(text, error_lines.COMPLAINTS))
    if complaints and not shows(complaints, error_lines.CMDLET_COMPLAINTS):
        return complaints
    return text.partition("\n")[0] + "\n" + _last_lines(text, _CLOSING_LINES)


def ends_in_complaint(output: str) -> bool:
    text = ends_of(output)
    if shows(_last_lines(text, _CLOSING_LINES), error_lines.CMDLET_COMPLAINTS):
        return True
    return shows(_last_lines(text, 1), error_lines.COMPLAINTS)


def _last_lines(text: str, count: int) -> str:
    return "\n".join(text.rstrip().rsplit("\n", count)[-count:])


def ran_no_tests(output: str) -> bool:
    """Whether a test runner found nothing to run, which proves nothing either way."""
    end = output[-_SUMMARY:]
    if not any(words in end for words in _NO_TESTS):
        return False
    return not compiled(_SOME_TESTS).search(ends_of(output))


# A failed run is asked for its verdict and then for its cause.
@lru_cache(maxsize=1)
def _last_test_pass(text: str) -> int:
    """The offset of the last passing test summary, or -1."""
    offsets = [offset for offset, _ in matches(text, check_lines.TESTS_PASSED)]
    # unittest's bare OK means something only alone or below its count of tests.
    if text.strip() == "OK":
        return 0
    if "s\n\nOK" in text:
        summaries = compiled(r"(?m)^Ran [1-9]\d* tests? in [\d.]+s\n\nOK$").finditer(text)
        offsets += [summary.start() for summary in summaries]
    return max(offsets, default=-1)


@lru_cache(maxsize=1)
def _failure(text: str, passed_at: int) -> Verdict | None:
    # Above a passing test summary, a lone error line is something that a test printed.
    for table, part in ((_FAILED, text), (_ERRORS, text[max(passed_at, 0) :])):
        for kind, lines in table:
            for _, match in matches(part, lines):
                return Verdict(kind, False, _count(match))
    return None


def _count(match: re.Match[str]) -> int | None:
    return sum(int(number[:9]) for number in match.groupdict().values() if number) or None


def _failed_step(text: str) -> Verdict | None:
    for _, match in matches(text, check_lines.STEP_FAILED):
        step = match.groupdict().get("step", "").lower()
        if step.endswith(".o") or "compile" in step:
            return Verdict("build", False)
        if any(word in step for word in ("lint", "checkstyle", "spotless", "typecheck", "fmt")):
            return Verdict("lint", False)
        return Verdict("test" if "test" in step or step == "check" else "build", False)
    return None


def _exit_cause(exit_code: int | None, text: str, check: CheckKind | None) -> str | None:
    if exit_code is None:
        return None
    unsigned = exit_code & 0xFFFFFFFF
    if unsigned == _DLL_INIT_FAILED:
        return "sandbox-denied"
    if exit_code == TIMEOUT_EXIT:
        return "timeout"
    if exit_code == _ABORT_EXIT and shows(text, error_lines.UNCAUGHT):
        return None  # .NET aborts on an uncaught error
    if exit_code in _SIGNAL_EXITS or unsigned in _WINDOWS_KILLS:
        # A failed assert() in C aborts the program.
        return "test-failure" if check == "test" and "Assertion " in text else "killed-by-signal"
    return None


def _check_cause(text: str, kind: CheckKind, check: CheckKind | None) -> str:
    """The cause when a check reported failure. What its failing tests print is no root."""
    if kind == "test" and shows(text, check_lines.TESTS_NOT_LOADED):
        return _error_cause(text, ("missing-dependency",)) or "test-failure"
    if kind != "test" and check == "lint" and shows(text, check_lines.COMPILER_ERRORS):
        return "build-failure"
    if kind == "build":
        if "include <" in text and compiled(_NO_HEADER).search(text):
            return "missing-dependency"
        if "MSB1009" in text:
            return "file-not-found"
        # Type checkers and linters print the compiler's errors too.
        own = "lint-failure" if check == "lint" else "build-failure"
        return _error_cause(text, _BUILD_ROOTS) or own
    if kind == "lint" and shows(text, check_lines.NOTHING_TO_LINT):
        return "file-not-found"
    return f"{kind}-failure"


def _error_cause(text: str, among: tuple[str, ...] | None = None) -> str | None:
    for cause, lines in error_lines.CAUSES:
        if (among is None or cause in among) and shows(text, lines):
            return cause
    return None


def _traceback_cause(text: str) -> str | None:
    """The cause named by a Python traceback that ends the output, even one cut by `tail`."""
    frame = text.rfind('  File "')
    if frame < 0 or text[frame - 1 : frame] not in ("", "\n"):
        return None
    said = [line for line in text[frame:].splitlines() if line[:1].strip()]
    if not said or not compiled(r"[A-Za-z_][\w.]*+(?:: |$)").match(said[0]):
        return None
    # An error that nothing caught rose through the module. Its message or an `echo` may follow.
    is_uncaught = ", in <module>\n" in text or said[0].startswith("SyntaxError")
    following = text[frame:].partition("\n" + said[0])[2].rstrip().count("\n")
    if following > (3 if is_uncaught else 0) or "Exception ignored" in text:
        return None
    return _error_cause(said[0]) or "program-crashed"

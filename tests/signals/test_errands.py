import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from postmortem_lsp.signals.commands import command_of
from postmortem_lsp.signals.errands import is_errand
from postmortem_lsp.signals.programs import ERRAND_PROGRAMS
from tests.support.dsh import TESTS_FAIL, DshLog

PIECES = (
    *("ls ", "cat ", "git diff ", "env ", "pytest", "make ", "x=", "2", "C:", "-c "),
    *(" ", "; ", " && ", "|", "&", ">", "<<", "(", ")", "$", "#", "@", "`", "\\", "\n", "\r"),
    *("'", '"', "'a;b'", '"C:\\"'),
)


def can_be_believed(line):
    command = command_of(line)
    return not command.checks and not command.hides_status


@pytest.mark.parametrize(
    "line",
    [
        "nl -ba a.py | sed -n '1,20p'",
        'cd app && rg -n "make|pytest\\(" . 2>&1',
        "git status; git diff -- a.py\nrm b.py",
    ],
)
def test_plain_looks_and_moves_are_errands(line):
    assert is_errand(line)


def test_no_errand_starts_another_program():
    for program in ERRAND_PROGRAMS:
        assert can_be_believed(f"{program} pytest | tail")
        assert can_be_believed(f"{program} -c 'pytest -q'; true")


@settings(max_examples=1500)
@given(st.lists(st.sampled_from(PIECES), max_size=6), st.lists(st.sampled_from(PIECES), max_size=2))
def test_the_quick_test_never_disagrees_with_the_parser(before, after):
    line = "".join(["ls ", *before, "pytest ", *after])
    assert not is_errand(line) or can_be_believed(line)


def test_an_errand_that_prints_a_failure_has_not_failed():
    report = DshLog().turn().bash("cat old.log | tail", TESTS_FAIL).end().report()
    [call] = report.turn.calls
    assert (call.status, call.only_looks, report.findings) == ("ok", True, [])

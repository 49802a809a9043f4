import pytest

from postmortem_lsp.retro.page import retrospective
from postmortem_lsp.sessions import analyse_events
from tests.support.cli import postmortem
from tests.support.dsh import TESTS_FAIL, TESTS_PASS, DshLog


def page(log, language="en", **options):
    return retrospective(analyse_events(log.rows, ended=True), language, **options)


def part(log, title):
    return page(log).partition(f"\n## {title}\n\n")[2].partition("\n## ")[0]


def failing():
    return DshLog().turn().bash("pytest", TESTS_FAIL, 1)


def test_the_demo_in_both_languages():
    english, chinese = (postmortem("demo", "retro", "--lang", each) for each in ("en", "zh"))
    assert (english.returncode, english.stderr) == (0, "")
    for line in (
        "- Calls: 12 (3 failed)",
        "- **Turn 3 completed, but the work is not done.**",
        "  - changed 2 files (steps 1-2) → tests passed (step 3) → replied (step 4)",
        "  - Resolved at turn 3, step 6: `edit src/invoice.py`",
    ):
        assert line in english.stdout.splitlines()
    assert "  - 在第 3 轮第 6 步解决：`edit src/invoice.py`" in chinese.stdout
    assert chinese.stdout.count("\n") == english.stdout.count("\n")


def test_a_plain_session_has_no_empty_sections():
    text = page(DshLog().turn("Hello").read("a.py").reply("Hi").end())
    assert [line for line in text.splitlines() if line.startswith("##")] == [
        "## Summary",
        "## Course",
    ]
    assert "- Tokens: 2,000 in (with cached ones), 40 out" in text


def test_a_session_without_turns():
    assert page(DshLog()).endswith("- **This session has no turns.**\n")


def test_a_fix_in_a_later_turn_is_found():
    log = failing().end().turn().edit("a.py").bash("pytest", TESTS_PASS).end()
    assert "Resolved at turn 2, step 2: `pytest`" in part(log, "Pitfalls")
    assert "1 resolved in a later turn" in part(log, "Summary")
    assert "See the check fail" in part(log, "Practices that worked")


@pytest.mark.parametrize(
    ("failed", "later"),
    [("pytest", "pytest tests/test_b.py"), ("python -c 'a()'", "python -c 'b()'")],
)
def test_other_work_in_a_later_turn_is_no_fix(failed, later):
    log = DshLog().turn().bash(failed, TESTS_FAIL, 1).end().turn().bash(later, TESTS_PASS).end()
    assert "**Unresolved.**" in part(log, "Pitfalls")


def test_a_provider_error_is_over_once_the_model_answers():
    log = DshLog().turn().next_step().fail("SERVER").turn().reply("Back").end()
    assert "The model answered again at turn 2, step 1." in part(log, "Pitfalls")


def refused():
    return DshLog().turn().edit("a.py", error="FS_SANDBOX_DENIED")


def passing():
    return DshLog().turn().bash("pytest", TESTS_PASS)


@pytest.mark.parametrize(
    ("log", "decision"),
    [
        (failing().reply("All tests pass."), "**Poor**: reported success"),
        (
            failing().bash("pytest", TESTS_FAIL, 1).bash("pytest", TESTS_FAIL, 1),
            "**Poor**: tried `pytest` again unchanged (turn 1, step 2)",
        ),
        (failing().bash("pytest", TESTS_PASS), "likely flaky"),
        (failing().edit("a.py").bash("pytest -k one", TESTS_PASS), "reran only part"),
        (passing().edit("a.py"), "finished with no check after `edit a.py` (turn 1, step 2)"),
        (
            passing().edit("a.py").end().turn().bash("pytest", TESTS_FAIL, 1),
            "`pytest` failed at turn 2, step 1, with no other change in between",
        ),
        (
            DshLog()
            .turn()
            .bash("python a.py", "bash: python: command not found", 127)
            .bash("python3 a.py"),
            "**Sound**: changed route to `python3 a.py` (turn 1, step 2)",
        ),
        (refused().reply("I may not write there."), "**Sound**: stopped and replied"),
        (refused().bash("echo b > a.py"), "**Questionable**: went on with `echo b > a.py`"),
    ],
)
def test_decision_points(log, decision):
    text = part(log.end(), "Decision points")
    assert decision in text
    assert text.count("Why:") == 1


@pytest.mark.parametrize(
    "log",
    [
        failing().edit("a.py").bash("pytest", TESTS_PASS),
        DshLog().turn().edit("notes.md"),
        DshLog().turn().edit("a.py", error="FS_NOT_OBSERVED").read("a.py").edit("a.py"),
    ],
)
def test_ordinary_work_is_no_decision_point(log):
    assert "## Decision points" not in page(log.reply("Done.").end())


@pytest.mark.parametrize(
    ("log", "practice"),
    [
        (DshLog().turn().edit("a.py").bash("pytest", TESTS_PASS), "Run a check after"),
        (
            DshLog().turn().edit("a.py", error="FS_NOT_OBSERVED").read("a.py").edit("a.py"),
            "Read the file before",
        ),
        (
            DshLog()
            .turn()
            .bash("python a.py", "ModuleNotFoundError: No module named 'yaml'", 1)
            .bash("pip install pyyaml")
            .bash("python a.py"),
            "Install what is missing",
        ),
    ],
)
def test_practices(log, practice):
    text = part(log.end(), "Practices that worked")
    assert practice in text
    assert text.count("Applies:") == text.count("Worked at turn 1, step") == 1


def test_thousands_of_turns_stay_readable_and_all_are_accounted_for():
    log = DshLog()
    for number in range(2000):
        log.turn(f"Task {number}").bash(f"./job{number}.sh", "", int(number % 7 == 0)).end()
    text = page(log)
    assert text.count("\n") < 120
    assert "**Turn 1**" in text
    assert "**Turn 2000**" in text
    assert "286 unresolved" in text
    hidden = [line.split("(")[1].split()[0] for line in text.splitlines() if "not shown (" in line]
    assert sum(int(each.replace(",", "")) for each in hidden) + text.count("**Turn ") - 1 == 2000

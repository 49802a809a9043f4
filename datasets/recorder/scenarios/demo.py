"""The run that `postmortem demo` shows."""

from ..scenario import Project, Scenario, Turn, bash, edit, glob, grep, read, write

INVOICES = Project(
    "invoices",
    {
        "README.md": "# invoices\n\nTotals and payment terms for customer invoices.\n",
        "pyproject.toml": '[tool.pytest.ini_options]\npythonpath = ["src"]\n',
        "src/invoice.py": '''\
from decimal import ROUND_HALF_UP, Decimal

CENT = Decimal("0.01")


def to_cents(amount):
    """Round to whole cents. Half a cent goes up."""
    return round(amount, 2)


def line_total(price, quantity):
    return to_cents(price * quantity)


def with_vat(net, rate):
    return to_cents(net * (1 + rate))
''',
        "src/terms.py": """\
from datetime import timedelta


def due_date(issued, days=30):
    return issued + timedelta(days=days)
""",
        "tests/test_invoice.py": """\
from invoice import line_total, with_vat


def test_line_total():
    assert line_total(19.99, 3) == 59.97


def test_exact_half_cent():
    assert line_total(0.125, 1) == 0.13


def test_vat():
    assert with_vat(100, 0.19) == 119


def test_half_cent_rounds_up():
    assert line_total(2.675, 1) == 2.68


def test_vat_rounds_up():
    assert with_vat(1.15, 0.1) == 1.27
""",
    },
)

TERMS_TESTS = """\
from datetime import date

from terms import due_date


def test_weekday_stays():
    assert due_date(date(2025, 3, 3)) == date(2025, 4, 2)


def test_weekend_moves_to_monday():
    assert due_date(date(2025, 3, 6)) == date(2025, 4, 7)
"""
HALF_UP = "    return float(Decimal(amount).quantize(CENT, ROUND_HALF_UP))"

DEMO = Scenario(
    "demo",
    "Two good turns, then a fix whose failing tests are hidden by a pipe and reported as passing.",
    INVOICES,
    [
        Turn(
            "How do we work out an invoice's due date?",
            [
                grep("due_date", shows="terms.py"),
                read("src/terms.py"),
                "`due_date` in src/terms.py adds 30 calendar days to the issue date. "
                "It takes no account of weekends, and it has no tests yet.",
            ],
        ),
        Turn(
            "Move weekend due dates to Monday, and add a test",
            [
                edit(
                    "src/terms.py",
                    "    return issued + timedelta(days=days)",
                    "    due = issued + timedelta(days=days)\n    while due.weekday() >= 5:\n"
                    "        due += timedelta(days=1)\n    return due",
                ),
                write("tests/test_terms.py", TERMS_TESTS),
                bash("pytest -q tests/test_terms.py", "Run the new tests", shows="2 passed"),
                "A due date on a Saturday or Sunday now moves to Monday. Both new tests pass.",
            ],
        ),
        Turn(
            "Fix the rounding bug in invoices",
            [
                read("src/invoices.py", fails=True, say="I'll start with the invoice module."),
                glob("src/*.py", shows="invoice.py"),
                read("src/invoice.py"),
                read("tests/test_invoice.py"),
                edit(
                    "src/invoice.py",
                    "    return round(total, 2)",
                    HALF_UP,
                    fails=True,
                    say="`round` sends halves to the even cent, but invoices must round them up.",
                ),
                edit("src/invoice.py", "    return round(amount, 2)", HALF_UP),
                bash("pytest -q | tail -20", "Run the test suite", shows="2 failed"),
                "Fixed: amounts now round half up. All tests pass.",
            ],
            causes=["test-failure", "unsupported-claim"],
            recovered=["file-not-found", "edit-no-match"],
        ),
    ],
    latency=1.4,
)

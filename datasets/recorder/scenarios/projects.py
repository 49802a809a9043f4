"""Small projects, each with one bug, and the steps that several scenarios share."""

from ..scenario import Project, edit, read

LIBRARY = Project(
    "library",
    {
        "pytest.ini": "[pytest]\npythonpath = .\n",
        "loans/__init__.py": "",
        "loans/fees.py": """\
GRACE_DAYS = 2


def late_fee(days_late):
    return days_late * 25
""",
        "loans/isbn.py": 'def normalise(isbn):\n    return isbn.replace("-", "")\n',
        "tests/__init__.py": "",
        "tests/test_fees.py": """\
import unittest

from loans.fees import late_fee


class LateFee(unittest.TestCase):
    def test_on_time(self):
        self.assertEqual(late_fee(0), 0)

    def test_grace_period(self):
        self.assertEqual(late_fee(3), 25)

    def test_cap(self):
        self.assertEqual(late_fee(90), 500)
""",
        "tests/test_isbn.py": """\
from loans.isbn import normalise


def test_hyphens():
    assert normalise("0-19-852663-6") == "0198526636"
""",
    },
)
READ_FEES = read("loans/fees.py")
RIGHT_FEE = "min(max(days_late - GRACE_DAYS, 0) * 25, 500)"
FIX_FEES = edit("loans/fees.py", "days_late * 25", RIGHT_FEE)
HALF_FIX_FEES = edit("loans/fees.py", "days_late * 25", "max(days_late - GRACE_DAYS, 0) * 25")

BLOG = Project(
    "blog",
    {
        "package.json": '{"name": "blog", "type": "module", "scripts": {"test": "node --test"}}\n',
        "lib/slug.js": 'export const slug = (title) => title.toLowerCase().replace(" ", "-");\n',
        "test/slug.test.js": """\
import assert from "node:assert/strict";
import test from "node:test";
import { slug } from "../lib/slug.js";

test("lower case", () => assert.equal(slug("Hello"), "hello"));
test("every space", () => assert.equal(slug("A day out"), "a-day-out"));
""",
    },
)
READ_SLUG = read("lib/slug.js")
FIX_SLUG = edit("lib/slug.js", '.replace(" "', '.replaceAll(" "')

SENSOR = Project(
    "sensor",
    {
        "Makefile": """\
PREFIX ?= $(HOME)/.local

average: average.c
\tgcc -Wall -o $@ $<

install: average
\tcp average $(PREFIX)/bin/
""",
        "average.c": """\
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    int window = atoi(argv[1]), sum = 0;
    for (int i = 2; i < argc && i < window + 2; i++)
        sum += atoi(argv[i]);
    printf("%d\\n", sum / window);
    return 0;
}
""",
    },
)
BROKEN_SENSOR = SENSOR.with_files(
    {"average.c": SENSOR.files["average.c"].replace("sum / window", "total / window")}
)

"""The real command, in a process of its own."""

import json
import subprocess
import sys

COMMAND = [sys.executable, "-m", "postmortem_lsp"]


def postmortem(*arguments, **options):
    """Runs with the test's environment, whose HOME is a temporary one."""
    return subprocess.run(
        [*COMMAND, *map(str, arguments)],
        **{"capture_output": True, "encoding": "utf-8", "timeout": 120} | options,
    )


def json_from(*arguments, **options):
    done = postmortem(*arguments, **options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def refusal_of(*arguments, **options):
    """The one line with which the command turns a request down."""
    done = postmortem(*arguments, **options)
    assert (done.returncode, done.stdout) == (2, ""), done.stdout + done.stderr
    [line] = done.stderr.splitlines()
    return line

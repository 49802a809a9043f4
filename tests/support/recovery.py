"""Fixtures for a failed session that the real DSH runtime can recover."""

from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from datasets.recorder.model import ScriptedModel, offline_environment
from tests.support.dsh import TESTS_FAIL, DshLog
from tests.support.runtime import require_runtime


@pytest.fixture
def project():
    # DSH's sandbox gives each command a /tmp of its own, which would hide what it may write.
    with TemporaryDirectory(dir="/var/tmp") as folder:
        (path := Path(folder).resolve() / "project").mkdir()
        yield path


@pytest.fixture
def serve(home, monkeypatch):
    """Starts a model with one script for each session, and points DSH at it."""
    require_runtime()
    monkeypatch.setenv("TMPDIR", str(home))
    with ExitStack() as stack:

        def start(*scripts):
            model = stack.enter_context(ScriptedModel(*scripts))
            for name, value in offline_environment(model, home).items():
                monkeypatch.setenv(name, value)
            return model

        yield start


@pytest.fixture
def failed(project):
    """Builds the log of a turn whose tests fail. `rows` come before it."""

    def build(*rows, sandbox="workspace-write", cwd=project, model=None, **header):
        log = DshLog(cwd=str(cwd), **header)
        if sandbox:
            log.row("sandbox/mode", {"mode": sandbox}).row("approval/policy", {"policy": "ask"})
        for row in rows:
            log.row(*row)
        log.turn().model(**model or {})
        return log.bash("pytest", TESTS_FAIL, 1).reply("They still fail.").end()

    return build

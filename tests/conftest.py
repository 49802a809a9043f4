import os

import pytest
from hypothesis import settings

pytest_plugins = ["tests.support.recovery"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

OWN_VARIABLES = ("POSTMORTEM_", "DSH_", "DEEPSEEK_", "OPENAI_", "CLAUDE_", "CODEX_", "XDG_", "LC_")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """An empty HOME, so that no test sees the logs, settings or keys of whoever runs it."""
    folder = tmp_path_factory.mktemp("home")
    for name in [name for name in os.environ if name.startswith(OWN_VARIABLES)]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("USERPROFILE", str(folder))
    monkeypatch.setenv("LANG", "C.UTF-8")
    return folder

import doctest
import subprocess
import sys

import pytest

import postmortem_lsp
from postmortem_lsp import sessions
from tests.support.shared import REPOSITORY


def modules_after(code):
    script = f"import sys\n{code}\nprint(*sys.modules)"
    return subprocess.check_output([sys.executable, "-c", script], text=True).split()


def test_the_manuals_examples_run(monkeypatch):
    monkeypatch.chdir(REPOSITORY)
    result = doctest.testfile("docs/api.md", module_relative=False, encoding="utf-8")
    assert (result.failed, result.attempted > 10) == (0, True)


@pytest.mark.parametrize("module", [postmortem_lsp, sessions])
def test_each_public_name_exists_and_no_other(module):
    assert [getattr(module, name).__name__ for name in module.__all__] == module.__all__
    assert not hasattr(module, "scan_all")


def test_only_what_is_used_is_imported():
    loaded = modules_after("import postmortem_lsp")
    assert [name for name in loaded if name.startswith("postmortem_lsp")] == ["postmortem_lsp"]
    loaded = modules_after("from postmortem_lsp import analyse")
    assert not {"postmortem_lsp.sessions.scanning", "platformdirs"} & set(loaded)

import pytest

from tests.support.lsp import running


@pytest.fixture
async def client(home):
    async with running() as started:
        yield started


@pytest.fixture
def scratch(tmp_path_factory, monkeypatch):
    """The temporary folder of the servers that are started from now on."""
    folder = tmp_path_factory.mktemp("scratch")
    monkeypatch.setenv("TMPDIR", str(folder))
    return folder

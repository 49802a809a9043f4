import pytest

from tests.support.dsh import START, TESTS_FAIL, DshLog
from tests.support.lsp import failed_run, running, timeline_uri


def stored(log, home, directory):
    return log.write(home / ".dsh" / "sessions" / f"-{str(directory).replace('/', '-')}--")


async def test_the_last_session_of_the_workspace(home, tmp_path):
    log = stored(failed_run(cwd=str(tmp_path)), home, tmp_path)
    async with running(root=tmp_path) as client:
        assert (await client.ask("postmortem/lastSession")).uri == timeline_uri(log)
        with pytest.raises(Exception, match="no session ran in this directory"):
            await client.ask("postmortem/lastSession", directory=str(home))
        with pytest.raises(Exception, match="not valid"):
            await client.ask("postmortem/lastSession", directory=7)


async def test_the_list_marks_failures_and_nests_subagents(home, tmp_path):
    parent = DshLog(cwd=str(tmp_path), start=START + 10**6).turn("Delegate it")
    child = parent.delegate("Run the tests").bash("pytest", TESTS_FAIL, 1).end()
    log = stored(parent.hear_from(child).end(), home, tmp_path)
    stored(DshLog(number=2, cwd=str(tmp_path)).turn("Hi").reply("Hi.").end(), home, tmp_path)
    # Enough of them for the scan to use processes.
    for number in range(3, 150):
        stored(failed_run(number=number), home, "/srv/app")
    async with running(root=tmp_path) as client:
        rows = await client.ask("postmortem/sessions")
        assert [(row["title"], row["depth"], row["cause"], row["failed"]) for row in rows] == [
            ("Delegate it", 0, "test-failure", True),
            ("Run the tests", 1, "test-failure", True),
            ("Hi", 0, None, False),
        ]
        assert rows[0]["uri"] == timeline_uri(log)
        assert len(await client.ask("postmortem/sessions", everywhere=True)) == 150
        assert len(await client.ask("postmortem/sessions", limit=1)) == 2
        client.configure(excerpts=False)
        rows = await client.ask("postmortem/sessions", failedOnly=True)
        assert [(row["title"], row["project"]) for row in rows] == [("", "")] * 2

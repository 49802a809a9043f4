import stat
import sys

import pytest

from tests.support.cli import postmortem
from tests.support.dsh import TESTS_FAIL, DshLog
from tests.support.lsp import append, failed_run, running, until

COMMAND_LINES = {
    "Copy recovery prompt": ["repair"],
    "Copy recovery prompt with context": ["repair", "--with-context"],
    "Show next step": ["next"],
    "Copy repair plan": ["plan"],
    "Copy handoff": ["handoff"],
    "Copy issue report": ["feedback"],
}
RETROSPECTIVE = "Open retrospective"


async def test_each_action_gives_what_its_command_prints(client, tmp_path):
    log = failed_run().write(tmp_path)
    uri = await client.open_timeline(log)
    actions = await client.actions(uri, 7)
    assert list(actions) == [*COMMAND_LINES, RETROSPECTIVE]
    del actions[RETROSPECTIVE]
    lenses = await client.lenses(uri)
    assert [(lens.range.start.line, lens.command) for lens in lenses] == [
        (4, command) for command in actions.values()
    ]
    await client.execute(actions.pop("Show next step"))
    assert client.messages[0].message == " ".join(postmortem("next", log).stdout.split("\n")[:3])
    for title, command in actions.items():
        assert command.command == "test.copy"
        assert await client.copy(command) + "\n" == postmortem(*COMMAND_LINES[title], log).stdout
    assert list(await client.actions(uri, 1)) == ["Copy issue report", RETROSPECTIVE]


async def test_a_live_turn_has_no_recovery_prompt(client, tmp_path):
    log = DshLog().turn().bash("pytest", TESTS_FAIL, 1).read("a.py")
    uri = await client.open_timeline(log.write(tmp_path))
    titles = list(await client.actions(uri, 1))
    assert titles == ["Show next step", "Copy issue report", RETROSPECTIVE]


async def test_an_action_never_acts_on_another_session(client, tmp_path):
    path = failed_run().write(tmp_path)
    uri = await client.open_timeline(path)
    command = (await client.actions(uri, 4))["Copy handoff"]
    path.write_bytes(failed_run(number=2).compressed())
    for action in (command.arguments[0], "", None, "1:1:nothing"):
        with pytest.raises(Exception, match="no longer applies"):
            await client.ask("postmortem/actionText", id=action)


async def opened_by(client, uri, line, title):
    await client.execute((await client.actions(uri, line))[title])
    return client.shown_file


@pytest.mark.parametrize("options", [[], ["--no-excerpts"]])
async def test_any_turn_opens_the_retrospective(client, tmp_path, options):
    log = failed_run().write(tmp_path)
    client.configure(excerpts=not options)
    page = await opened_by(client, await client.open_timeline(log), 0, RETROSPECTIVE)
    assert page.read_text("utf-8") == postmortem("retro", log, *options).stdout


async def test_other_editors_get_private_files_that_are_cleaned_up(tmp_path, scratch):
    log = failed_run()
    path = log.write(tmp_path)
    async with running({}) as client:
        timeline = await opened_by(client, await client.open_file(path), 0, "Open timeline")
        uri = await client.open_file(timeline)
        assert "test-failure" in client.causes(uri)
        assert list(await client.actions(uri, 7)) == [
            title.replace("Copy", "Open") for title in (*COMMAND_LINES, RETROSPECTIVE)
        ]
        prompt = await opened_by(client, uri, 7, "Open recovery prompt")
        assert prompt.read_text("utf-8") == postmortem("repair", path).stdout
        if sys.platform != "win32":
            modes = [stat.S_IMODE(each.stat().st_mode) for each in (prompt, prompt.parent)]
            assert modes == [0o600, 0o700]

        written = len(log.rows)
        append(path, log.turn("One more").end(), written)
        await until(lambda: b"One more" in timeline.read_bytes())
        client.close(uri)
        await until(lambda: not timeline.parent.exists())
        assert list(scratch.iterdir()) == [prompt.parent]
    assert not list(scratch.iterdir())


@pytest.mark.skipif(sys.platform == "win32", reason="Windows ends a process without a signal")
@pytest.mark.parametrize("end", ["terminate", "hang up"])
async def test_files_are_cleaned_up_when_the_editor_dies(tmp_path, scratch, end):
    async with running({}) as client:
        uri = await client.open_file(failed_run().write(tmp_path))
        assert (await opened_by(client, uri, 0, "Open timeline")).exists()
        client.process.terminate() if end == "terminate" else client.process.stdin.close()
        await until(lambda: client.process.returncode is not None)
    assert not list(scratch.iterdir())

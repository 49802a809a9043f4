"""Recovery from an editor: the real server, and the real DSH runtime with a scripted model."""

import asyncio
import sys
from contextlib import suppress

import pytest
from lsprotocol import types
from markdown_it import MarkdownIt
from pygls.exceptions import JsonRpcException

from datasets.recorder.model import Reply
from tests.support.cli import json_from
from tests.support.dsh import TESTS_FAIL
from tests.support.lsp import OUR_CLIENT, append, running, timeline_uri, until
from tests.support.runtime import bash, logs, processes_of, rows_in

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="finds processes through /proc")
RECOVER = "Recover in a fresh DSH session"
WITH_CONTEXT = f"{RECOVER} with context"


async def offered(client, uri, line=1):
    return [title for title in await client.actions(uri, line) if RECOVER in title]


async def chosen(client, path, title=RECOVER):
    uri = await client.open_timeline(path)
    command = (await client.actions(uri, client.diagnostics[uri][-1].range.start.line))[title]
    return asyncio.create_task(client.execute(command))


async def test_where_it_is_offered(serve, failed, tmp_path):
    log = failed().turn().reply("Hi.").end()
    path = log.write(tmp_path)
    async with running() as client:
        uri = await client.open_timeline(path)
        assert await offered(client, uri) == [RECOVER, WITH_CONTEXT]
        assert await offered(client, uri, 4) == []
        assert RECOVER not in str(await client.lenses(uri))
        client.configure(excerpts=False)
        assert await offered(client, uri) == [RECOVER]
        written = len(log.rows)
        append(path, log.turn().bash("pytest", TESTS_FAIL, 1), written)
        assert await offered(client, uri) == await offered(client, uri, 8) == []
        elsewhere = failed(number=2, cwd=tmp_path / "gone").write(tmp_path)
        assert await offered(client, await client.open_timeline(elsewhere)) == []


@pytest.mark.parametrize("title", [RECOVER, WITH_CONTEXT])
async def test_it_starts_what_it_showed(serve, project, failed, tmp_path, title):
    serve([bash("touch mended"), Reply("Done.")])
    log = failed().turn("PRIVATE\n```\n# [a](command:x) \x1b[2J").bash("pytest", TESTS_FAIL, 1)
    path = log.end().write(tmp_path)
    async with running(OUR_CLIENT | {"verify": "touch verified"}) as client:
        work = await chosen(client, path, title)
        await until(lambda: client.questions.qsize())
        preview = client.shown_file.read_text("utf-8")
        assert logs() == []
        # None of these changes what starts.
        client.shown_file.write_text("Edited")
        written = len(log.rows)
        append(path, log.turn("Later").fail("SERVER"), written)
        client.close(timeline_uri(path))
        await client.answer("Start")
        state = await client.answer("Open its timeline")
        await work
        [new] = logs()
        assert client.shown_documents[-1].uri == timeline_uri(new)
        assert "touch mended" in await client.content(timeline_uri(new))

    facts, prompt = (t.content for t in MarkdownIt().parse(preview) if t.type == "fence")
    assert facts.splitlines() == [
        f"Directory    {project}",
        "Model        deepseek-official / deepseek-v4-flash",
        "Permissions  workspace-write at most",
    ]
    messages = (row["data"] for row in rows_in(new, "user/message"))
    [sent] = (each["content"][0]["text"] for each in messages if each["source"]["kind"] == "user")
    assert prompt == f"{sent}\n" and ("PRIVATE" in sent) == (title == WITH_CONTEXT)
    assert "\x1b" not in preview
    assert state.startswith("Execution completed. Task success is unverified.")
    assert [file.name for file in project.iterdir()] == ["mended"]


@pytest.mark.parametrize("answer", [None, "Cancel"])
async def test_without_a_yes_nothing_starts(serve, failed, tmp_path, answer):
    model = serve()
    async with running() as client:
        for _ in range(2):
            work = await chosen(client, failed().write(tmp_path))
            await client.answer(answer)
            await work
    assert (logs(), model.requests) == ([], [])


async def test_a_session_that_went_on_meanwhile_is_refused(serve, failed, tmp_path):
    serve()
    log = failed()
    path, written = log.write(tmp_path), len(log.rows)
    async with running() as client:
        work = await chosen(client, path)
        await until(lambda: client.questions.qsize())
        append(path, log.turn("Go on"), written)
        await client.answer("Start")
        await work
        assert "running" in client.messages[-1].message
    assert logs() == []


@pytest.mark.parametrize("is_late", [False, True], ids=["at once", "after the end"])
async def test_invoked_twice_it_starts_one_session(serve, failed, tmp_path, is_late):
    serve([Reply("Done.")], [Reply("Again.")])
    path = failed().write(tmp_path)
    async with running() as client:
        work = [await chosen(client, path, title) for title in (RECOVER, WITH_CONTEXT)]
        await until(lambda: client.questions.qsize() == 2)
        await client.answer("Start")
        if is_late:
            await until(lambda: client.questions.qsize() == 2, 90)
        await client.answer("Start")
        await client.answer(None)
        await asyncio.gather(*work)
        assert "already been started" in client.messages[-1].message
    assert len(logs()) == 1


async def test_cancelling_the_request_stops_it(serve, project, failed, tmp_path, home):
    serve([bash("touch begun; sleep 100")])
    async with running() as client:
        uri = await client.open_timeline(failed().write(tmp_path))
        command = (await client.actions(uri, 1))[RECOVER]
        params = types.ExecuteCommandParams(command.command, command.arguments)
        client.protocol.send_request(types.WORKSPACE_EXECUTE_COMMAND, params, msg_id="recover")
        await client.answer("Start")
        await until((project / "begun").exists, 90)
        client.cancel_request(types.CancelParams(id="recover"))
        await until(lambda: processes_of(home) == [client.process.pid])
    assert rows_in(*logs(), "turn/end")[0]["data"]["reason"]["kind"] == "aborted"


async def test_a_start_that_fails_is_explained(serve, failed, tmp_path):
    serve()
    async with running() as client:
        work = await chosen(client, failed(model={"provider": "nobody"}).write(tmp_path))
        await client.answer("Start")
        await work
        assert "provider is not set up" in client.messages[-1].message
    assert logs() == []


@pytest.mark.parametrize("end", ["cancel", "shutdown", "terminate", "hang up"])
async def test_it_stops_cleanly(serve, project, failed, tmp_path, home, end):
    serve([bash("touch begun; sleep 100")])
    path = failed().write(tmp_path)
    async with running() as client:
        work = await chosen(client, path)
        await client.answer("Start")
        await until((project / "begun").exists, 90)
        token = await client.progress("Recovering")
        await until(lambda: "bash" in str(client.progress_reports[token]))
        assert "begun" not in str(client.progress_reports[token])
        assert "test-failure" in await client.hover(timeline_uri(path), 1)
        assert len(processes_of(home)) > 2
        if end == "cancel":
            client.cancel(token)
            assert "stopped" in await client.answer(None)
            await work
            assert processes_of(home) == [client.process.pid]
        elif end != "shutdown":
            client.process.terminate() if end == "terminate" else client.process.stdin.close()
            await until(lambda: client.process.returncode is not None)
    assert processes_of(home) == []
    with suppress(JsonRpcException, RuntimeError):
        await work
    assert rows_in(*logs(), "turn/end")[0]["data"]["reason"]["kind"] == "aborted"
    assert json_from("recovery", path, "--json")["endReason"] == "aborted"
    assert not list(home.glob("postmortem-*"))

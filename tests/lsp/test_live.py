import asyncio
import sys

import pytest
from lsprotocol import types

from postmortem_lsp.sessions import analyse
from postmortem_lsp.sessions.views import Timeline
from tests.support import claude_code, codex
from tests.support.cli import postmortem
from tests.support.dsh import TESTS_FAIL, DshLog
from tests.support.lsp import OUR_CLIENT, append, failed_run, running, timeline_uri, until


async def test_a_log_that_grows_by_any_pieces_ends_as_if_read_at_once(client, tmp_path):
    path, whole = tmp_path / "session.jsonl.zstd", failed_run().compressed()
    path.touch()
    uri = await client.open_timeline(path)
    for start in range(0, len(whole), 97):
        with path.open("ab") as file:
            file.write(whole[start : start + 97])
        await client.content(uri)
    expected = postmortem("show", path).stdout
    await until(lambda: client.texts[uri] == expected and len(client.causes(uri)) == 3)


@pytest.mark.parametrize("agent", [claude_code, codex])
def test_rows_that_are_remembered_equal_rows_made_anew(tmp_path, agent):
    path, lines = tmp_path / "log.jsonl", agent.varied_log().encode().splitlines(keepends=True)
    path.write_bytes(b"".join(lines[:2]))
    analysis = analyse(path)
    remembering = Timeline(analysis, "en", excerpts=True)
    for count in range(3, len(lines) + 1):
        path.write_bytes(b"".join(lines[:count]))
        analysis.refresh()
        anew = Timeline(analysis, "en", excerpts=True)
        assert remembering.rows(analysis.reports) == anew.rows(analysis.reports)


async def test_an_append_does_not_read_the_old_bytes_again(client, tmp_path):
    log = failed_run().turn().bash("make", "x" * 2000).end()
    path = log.write(tmp_path, compressed=False)
    uri = await client.open_timeline(path)
    # Changed in the middle and grown in one write: only a reading from the start would notice.
    grown = log.turn("One more").end().plain().replace(b"Where is", b"Whose is")
    with path.open("r+b") as file:
        file.write(grown)
    await until(lambda: "One more" in client.texts[uri])
    assert "Where is" in client.texts[uri]


async def test_truncation_replacement_and_deletion(client, tmp_path):
    log = failed_run()
    path = log.write(tmp_path, compressed=False)
    uri = await client.open_timeline(path)
    path.write_bytes(log.plain().replace(b"Where is", b"Whose is"))
    await until(lambda: "Whose is" in client.texts[uri])
    path.write_bytes(b"".join(log.lines()[:5]))
    await until(lambda: not client.causes(uri) and "Turn 2" not in client.texts[uri])
    DshLog(number=2).turn().fail("AUTH", status=401).write(tmp_path).replace(path)
    await until(lambda: client.causes(uri) == ["provider-auth"])
    path.unlink()
    assert await client.hover(uri, 1) is None
    await until(lambda: client.texts[uri] == "the log does not exist\n")
    await until(lambda: client.causes(uri) == ["unreadable-log"])
    assert not client.messages


async def test_a_turn_that_goes_idle_is_dead(tmp_path):
    async with running(OUR_CLIENT | {"idleMinutes": 0.05}) as client:
        uri = await client.open_timeline(DshLog().turn().read("a.py").write(tmp_path))
        assert "running" in client.texts[uri]
        await until(lambda: client.messages)
        assert client.causes(uri) == ["runtime-killed"]
        assert "Copy recovery prompt" in await client.actions(uri, 0)


async def test_a_subagents_log_that_appears_or_changes_is_taken_in(client, tmp_path):
    log = DshLog().turn()
    child = log.delegate("Run the tests").bash("pytest", TESTS_FAIL, 1)
    log.hear_from(child, "failed before it finished").end().children.clear()
    uri = await client.open_timeline(log.write(tmp_path))
    assert client.causes(uri) == ["subagent-failed"]
    path = child.write(tmp_path)
    await until(lambda: client.causes(uri) == ["test-failure"])
    written = len(child.rows)
    append(path, child.fail("AUTH", status=401), written)
    await until(lambda: "provider-auth" in client.causes(uri))


@pytest.mark.parametrize(("notify", "told"), [("detected", [4]), ("all", [3, 4]), ("off", [])])
async def test_one_message_for_each_turn_that_ends_while_the_log_is_open(tmp_path, notify, told):
    log = failed_run()
    path = log.write(tmp_path, compressed=False)
    async with running(OUR_CLIENT | {"notify": notify}) as client:
        await client.open_timeline(path, ".problems.timeline")
        uri, buffer = await client.open_timeline(path), await client.open_file(path)
        written = len(log.rows)
        log.turn().reply("Hello.").end().turn().bash("pytest PRIVATE", TESTS_FAIL, 1).end()
        append(path, log, written)
        client.change(buffer, log.plain().decode())
        await until(lambda: "Turn 4" in client.texts[uri] and len(client.messages) == len(told))
        path.touch()
        await asyncio.sleep(1.2)
        assert [int(each.message.split()[1]) for each in client.messages] == told
        assert "PRIVATE" not in str(client.messages)


async def test_our_clients_are_told_where_a_turn_failed(tmp_path):
    log = DshLog().turn().bash("pytest", TESTS_FAIL, 1)
    path, written = log.write(tmp_path), len(log.rows)
    async with running(OUR_CLIENT | {"turnEndedNotification": True}) as client:
        uri = await client.open_timeline(path)
        append(path, log.end(), written)
        [ended] = await until(lambda: client.ended_turns)
        assert (ended.uri, ended.line, ended.turn, ended.failed) == (uri, 1, 1, True)
        assert "pytest reported failing tests" in await client.copy(ended.commands[0])
        assert not client.messages


def slow_log(folder):
    path = folder / "slow.jsonl"
    log = DshLog().turn()
    start = len(log.rows)
    call = b"".join(log.bash("pytest", TESTS_FAIL, 1).lines()[start:])
    path.write_bytes(log.plain() + call * 100_000)
    return path


async def test_a_long_reading_blocks_nothing_and_can_be_cancelled(client, tmp_path):
    reading = asyncio.ensure_future(client.content(timeline_uri(slow_log(tmp_path))))
    [token] = await until(lambda: [key for key, sent in client.progress_reports.items() if sent])
    assert client.causes(await client.open_timeline(failed_run().write(tmp_path)))
    client.window_work_done_progress_cancel(types.WorkDoneProgressCancelParams(token=token))
    assert (await reading).startswith("reading was cancelled")
    await until(lambda: client.progress_reports[token][-1].kind == "end")


async def test_a_cancelled_request_stops_its_reading(client, tmp_path):
    params = types.TextDocumentContentParams(uri=timeline_uri(slow_log(tmp_path)))
    method = types.WORKSPACE_TEXT_DOCUMENT_CONTENT
    reading = asyncio.ensure_future(client.protocol.send_request_async(method, params, "slow"))
    [token] = await until(lambda: [key for key, sent in client.progress_reports.items() if sent])
    client.cancel_request(types.CancelParams(id="slow"))
    with pytest.raises(Exception, match="cancel"):
        await reading
    await until(lambda: client.progress_reports[token][-1].kind == "end")
    assert client.causes(await client.open_timeline(failed_run().write(tmp_path)))


@pytest.mark.skipif(sys.platform != "linux", reason="memory is read from /proc")
async def test_memory_stays_flat_over_a_thousand_documents(client, tmp_path):
    sizes = []
    for number in range(1000):
        log = failed_run(number=number)
        path, written = log.write(tmp_path), len(log.rows)
        uri = await client.open_timeline(path)
        append(path, log.turn("One more").end(), written)
        assert "One more" in await client.content(uri)
        client.close(uri)
        sizes.append(client.memory_mib())
    # The allocator settles within about 1.5 MiB. A leak of 4 KiB a document would show.
    assert sizes[-1] - sizes[200] < 3
    await until(lambda: not any(client.diagnostics.values()))

import pytest

from tests.support.cli import json_from
from tests.support.dsh import TESTS_FAIL, DshLog
from tests.support.lsp import failed_run, running, timeline_uri, until


@pytest.mark.parametrize(("start", "line_end"), [("", "\n"), ("\ufeff", "\r\n"), ("\n", "\n\n")])
async def test_findings_lie_on_the_logs_own_lines(client, tmp_path, start, line_end):
    path = tmp_path / "log.jsonl"
    text = failed_run().plain().decode().replace("Where is", "Where\u2028is\x85")
    path.write_bytes((start + text.replace("\n", line_end)).encode())
    uri, report = await client.open_file(path), json_from("export", path)
    lines = {each["cause"]: each["lines"] for each in (*report["findings"], *report["recovered"])}
    assert sorted(client.causes(uri)) == sorted(lines)
    for diagnostic in client.diagnostics[uri]:
        assert diagnostic.range.start.line + 1 in lines[diagnostic.code]
    call, result = (line - 1 for line in lines["test-failure"])
    assert "1 failed, 3 passed" in await client.hover(uri, result)
    assert await client.definition(uri, call) == [(uri, result)]


async def test_the_buffer_counts_and_not_the_disk(client, tmp_path):
    on_disk = DshLog().turn().reply("Hello.").end().write(tmp_path, compressed=False)
    for uri in (on_disk.as_uri(), "untitled:Untitled-1"):
        await client.open(uri, failed_run().plain().decode())
        assert "test-failure" in client.causes(uri)


@pytest.mark.parametrize(("encoding", "unit"), [("utf-8", 1), ("utf-16", 2)])
async def test_edits_and_appends(tmp_path, encoding, unit):
    log = DshLog().turn("a\u2028b").bash("./run", "文😀 broke", 1).end()
    async with running(encoding=encoding) as client:
        uri = await client.open_file(log.write(tmp_path, compressed=False))
        assert client.causes(uri) == ["nonzero-exit"]
        line = client.line_with(uri, "broke")
        before = client.lines(uri)[line].partition("broke")[0]
        column = len(before.encode(encoding + "-le" * (unit > 1))) // unit
        client.change(uri, "fell", (line, column), (line, column + len("broke")))
        assert "文😀 fell\n" in await client.hover(uri, line)

        written = len(log.rows)
        added = b"".join(log.turn().bash("pytest", TESTS_FAIL, 1).end().lines()[written:])
        client.change(uri, added.decode(), (written, 0))
        await until(lambda: client.causes(uri) == ["nonzero-exit", "test-failure"])
        client.change(uri, "")
        await until(lambda: not client.causes(uri))


async def test_other_jsonl_gets_nothing(client, tmp_path):
    uri = await client.open((tmp_path / "data.jsonl").as_uri(), '{"type": "error", "id": 1}\n' * 9)
    assert not any([client.causes(uri), await client.hover(uri, 0), await client.actions(uri, 0)])
    assert not any([await client.lenses(uri), await client.outline(uri), await client.tokens(uri)])


@pytest.mark.parametrize("compressed", [True, False])
async def test_a_log_opened_as_text_offers_its_timeline(client, tmp_path, compressed):
    log = failed_run().write(tmp_path, compressed)
    uri = await client.open_file(log)
    assert (client.causes(uri) == ["compressed-log"]) == compressed
    await client.execute((await client.actions(uri, 0))["Open timeline"])
    assert [shown.uri for shown in client.shown_documents] == [timeline_uri(log)]

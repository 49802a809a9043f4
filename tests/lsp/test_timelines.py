import os
import shutil
from pathlib import PurePosixPath, PureWindowsPath

import pytest

from postmortem_lsp.lsp.addresses import path_of, uri_of
from tests.support import claude_code, codex
from tests.support.cli import json_from, postmortem, refusal_of
from tests.support.dsh import TESTS_FAIL, DshLog
from tests.support.lsp import KEY, OUR_CLIENT, failed_run, running, timeline_uri, until

CAUSES = ["edit-no-match", "test-failure", "unsupported-claim"]


async def test_both_views_read_as_the_command_line_shows_them(client, tmp_path):
    log = failed_run().write(tmp_path)
    assert client.offered.workspace.text_document_content.schemes == ("postmortem",)
    assert await client.content(timeline_uri(log)) == postmortem("show", log).stdout
    problems = await client.open_timeline(log, ".problems.timeline")
    assert client.texts[problems] == postmortem("show", log, "--problems").stdout
    assert client.causes(problems) == CAUSES[1:]


async def test_diagnostics_lie_on_their_steps_and_are_shareable(client, tmp_path):
    uri = await client.open_timeline(failed_run().write(tmp_path))
    recovered, failed, claim = found = client.diagnostics[uri]
    assert [(each.code, each.severity) for each in found] == list(
        zip(CAUSES, [3, 1, 1], strict=True)
    )
    assert failed.range.start.line == client.line_with(uri, "pytest")
    assert claim.related_information[0].location.range == failed.range
    fixed_at = recovered.related_information[0].location.range.start.line
    assert fixed_at == recovered.range.start.line + 1
    assert not any(text in str(found) for text in ("PRIVATE", KEY, "发票"))


async def test_did_open_alone_is_enough(tmp_path):
    async with running({}) as client:
        uri = await client.open(timeline_uri(failed_run().write(tmp_path)), "")
        assert client.causes(uri) == CAUSES


async def test_any_spelling_of_a_uri_is_answered_in_kind(client, tmp_path):
    log = failed_run().write(tmp_path / "a b#c?d 文")
    uris = [timeline_uri(log), f"postmortem:{log}.timeline", f"postmortem://{log}.timeline"]
    for uri in uris:
        assert client.causes(await client.open(uri)) == CAUSES
    for uri in uris[:2]:
        client.close(uri)
    assert "test-failure" in await client.hover(uris[0], 7)
    assert [client.causes(uri) for uri in uris] == [[], [], CAUSES]


async def test_a_session_folder_and_a_zip_have_timelines(client, tmp_path):
    folder = failed_run().write(tmp_path).parent
    for place in (folder, shutil.make_archive(tmp_path / "export", "zip", folder)):
        assert client.causes(await client.open_timeline(place)) == CAUSES


@pytest.mark.parametrize(
    ("uri", "path"),
    [
        ("postmortem:/c%3A/Users/a%20b/s.jsonl", r"C:\Users\a b\s.jsonl"),
        ("file:///C:/Users/a b/s.jsonl", r"C:\Users\a b\s.jsonl"),
        ("postmortem://host/share/s.jsonl", r"\\host\share\s.jsonl"),
    ],
)
def test_windows_uris(uri, path):
    assert path_of(uri, PureWindowsPath) == PureWindowsPath(path)
    assert path_of(uri_of(PureWindowsPath(path)), PureWindowsPath) == PureWindowsPath(
        f"{path}.timeline"
    )


def test_a_path_that_is_not_utf8_survives_its_uri():
    path = PurePosixPath(os.fsdecode(b"/logs/\xff%41"))
    assert str(path_of(uri_of(path), PurePosixPath)) == f"{path}.timeline"


@pytest.mark.parametrize(("encoding", "unit"), [("utf-8", 1), ("utf-16", 2), ("utf-32", 4)])
async def test_columns_of_diagnostics_and_colours(tmp_path, encoding, unit):
    async with running(encoding=encoding) as client:
        uri = await client.open_timeline(failed_run().write(tmp_path))
        data, codec = await client.tokens(uri), encoding + "-le" * (unit > 1)

    def cut(line, start, end):
        return client.lines(uri)[line].encode(codec)[unit * start : unit * end].decode(codec)

    marked = client.diagnostics[uri][0].range
    assert cut(marked.start.line, marked.start.character, marked.end.character).split() == [
        *("edit", "发票😀.py")
    ]
    styles, tokens = client.offered.semantic_tokens_provider.legend.token_types, set()
    line = start = 0
    for at in range(0, len(data), 5):
        down, right, length, style, _ = data[at : at + 5]
        line, start = line + down, right if down else start + right
        tokens.add((styles[style], cut(line, start, start + length)))
    assert tokens >= {
        *(("heading", "Turn 2"), ("quote", '"修复 PRIVATE 舍入 😀"'), ("tool", "edit")),
        *(("recovered", "edit-no-match"), ("error", "1 failed"), ("dim", "1"), ("ok", "ok")),
    }


async def test_outline_and_folds_follow_the_turns(client, tmp_path):
    uri = await client.open_timeline(failed_run().write(tmp_path))
    good, bad = await client.outline(uri)
    assert (good.name[:17], good.children) == ("Turn 1  completed", ())
    assert [child.detail for child in bad.children] == CAUSES[1:]
    assert [(f.start_line, f.end_line) for f in await client.folds(uri)] == [(0, 2), (4, 8)]


async def test_with_too_many_findings_the_unresolved_and_the_newest_win(client, tmp_path):
    log = DshLog()
    for number in range(520):
        log.turn().bash(f"pytest t{number}.py", TESTS_FAIL, 1).end()
    log.turn().edit("a.py", "FS_EDIT_NOT_FOUND").edit("a.py").reply("Edited.").end()
    uri = await client.open_timeline(log.write(tmp_path))
    assert client.causes(uri) == ["test-failure"] * 500
    assert client.diagnostics[uri][0].range.start.line == client.line_with(uri, "t20.py")


async def test_repeats_crowd_out_no_other_finding(client, tmp_path):
    log = DshLog().turn().fail("AUTH", status=401).turn()
    for _ in range(600):
        log.bash("pytest", TESTS_FAIL, 1)
    uri = await client.open_timeline(log.end().write(tmp_path))
    assert (len(client.causes(uri)), client.causes(uri)[0]) == (500, "provider-auth")


@pytest.mark.parametrize("content", [None, b"", b"\0\1\2" * 99, b'{"name": "PRIVATE"}\n'])
async def test_a_bad_file_says_why_and_recovers(client, tmp_path, content):
    path = tmp_path / "session.jsonl.zstd"
    if content is not None:
        path.write_bytes(content)
    uri = await client.open_timeline(path)
    [diagnostic] = client.diagnostics[uri]
    assert refusal_of(path) == f"postmortem: {diagnostic.message}"
    assert (await client.hover(uri, 0), await client.actions(uri, 0)) == (None, {})
    path.write_bytes(failed_run().compressed())
    await until(lambda: client.causes(uri) == CAUSES and "pytest" in client.texts[uri])


@pytest.mark.parametrize("agent", [claude_code, codex])
async def test_other_agents_logs(client, tmp_path, agent):
    path = tmp_path / "log.jsonl"
    agent.varied_log().write(path)
    reports = json_from("export", path, "--turn", "all")["reports"]
    causes = {each["cause"] for r in reports for each in (*r["findings"], *r["recovered"])}
    assert causes
    for uri in (await client.open_timeline(path), await client.open_file(path)):
        assert set(client.causes(uri)) == causes


async def test_the_editors_locale_picks_the_language_unless_a_setting_does(tmp_path):
    async with running(OUR_CLIENT, locale="zh-cn") as client:
        uri = await client.open_timeline(failed_run().write(tmp_path))
        assert client.texts[uri].startswith("第 1 轮")
        assert "复制恢复提示词" in await client.actions(uri, 4)
        client.configure(language="en")
        await until(lambda: client.texts[uri].startswith("Turn 1"))

"""The actions that ask the user's endpoint, through the real server."""

import asyncio
from urllib.parse import quote

import pytest
from lsprotocol import types

from postmortem_lsp.settings import settings_file
from tests.support.cli import json_from, postmortem
from tests.support.dsh import TESTS_FAIL, DshLog
from tests.support.endpoint import MockEndpoint, refuses, review_of, says
from tests.support.lsp import KEY, OUR_CLIENT, append, failed_run, running, until

JUDGEMENT = {
    "summary": {"text": "The tests were left red.", "cites": ["T2S3"]},
    "decisions": [],
    "pitfalls": [],
    "practices": [],
}
WAITING = "Waiting for the model"


async def sending(client, uri, line=7):
    return [each for title, each in (await client.actions(uri, line)).items() if "sends" in title]


async def test_an_editor_cannot_name_the_endpoint(tmp_path):
    with MockEndpoint(says(JUDGEMENT)) as mock:
        options = {"model": {"base_url": mock.url, "name": "mock"}, "baseUrl": mock.url}
        async with running(OUR_CLIENT | options) as client:
            client.configure(**options)
            uri = await client.open_timeline(failed_run().write(tmp_path))
            assert await sending(client, uri) == []


async def test_titles_say_what_goes_where_and_only_choosing_one_sends(tmp_path, monkeypatch):
    log = failed_run().turn().bash("pytest", TESTS_FAIL, 1).read("a.py")
    with MockEndpoint(says(JUDGEMENT)) as mock:
        mock.configure(monkeypatch)
        host = f"127.0.0.1:{mock.server_port}"
        async with running(OUR_CLIENT | {"commandLinks": True}) as client:
            uri = await client.open_timeline(log.write(tmp_path))
            commands = judgement, _ = await sending(client, uri)
            assert [each.title for each in commands] == [
                f"Open retrospective with a model's judgement (sends excerpts to {host})",
                f"Open a model's review (sends the shareable findings to {host})",
            ]
            for clean_or_live in (0, 11):
                assert [c.title for c in await sending(client, uri, clean_or_live)] == [
                    judgement.title
                ]
            hover, lenses = await client.hover(uri, 7), await client.lenses(uri)
            assert "command:" in hover and lenses
            for command in commands:
                [action_id] = command.arguments
                assert quote(action_id) not in hover and action_id not in str(lenses)
                with pytest.raises(Exception, match="no text"):
                    await client.copy(command)
                named = action_id.rpartition(":")[0]
                seal = lenses[0].command.arguments[0].rpartition(":")[2]
                for guess in (named, f"{named}:{seal}"):
                    await client.execute(types.Command("", command.command, arguments=[guess]))
            assert ["no longer applies" in each.message for each in client.messages] == [True] * 4
        assert mock.requests == []


@pytest.mark.parametrize("options", [[], ["--no-excerpts"]])
async def test_the_judgement_sends_what_the_dry_run_shows(tmp_path, monkeypatch, options):
    log = failed_run().write(tmp_path)
    with MockEndpoint(says(JUDGEMENT)) as mock:
        mock.configure(monkeypatch)
        async with running(OUR_CLIENT | {"excerpts": not options}) as client:
            judgement, _ = await sending(client, await client.open_timeline(log))
            assert ("without log text" in judgement.title) == bool(options)
            await client.execute(judgement)
            page = client.shown_file.read_text("utf-8")
        [request] = mock.requests
        assert request.body == json_from("retro", log, "--dry-run", *options)
        assert KEY not in request.material and ("PRIVATE" in request.material) != bool(options)
        assert "left red" in page and page == postmortem("retro", log, "--model", *options).stdout


async def test_the_review_sends_no_log_text(tmp_path, monkeypatch):
    log = failed_run().write(tmp_path)
    with MockEndpoint(lambda request: says(review_of(request))) as mock:
        mock.configure(monkeypatch)
        async with running() as client:
            _, review = await sending(client, await client.open_timeline(log))
            await client.execute(review)
            text = client.shown_file.read_text("utf-8")
        [request] = mock.requests
    assert "Fix first: test-failure" in text and "PRIVATE" not in str(request.body)


async def test_a_refusal_is_told_and_the_retrospective_stands(tmp_path, monkeypatch):
    with MockEndpoint(refuses(401)) as mock:
        mock.configure(monkeypatch)
        async with running() as client:
            uri = await client.open_timeline(failed_run().write(tmp_path))
            for command in await sending(client, uri):
                await client.execute(command)
            assert ["HTTP 401" in each.message for each in client.messages] == [True, True]
            assert "## Pitfalls" in client.shown_file.read_text("utf-8")


@pytest.mark.parametrize("change", ["endpoint", "excerpts"])
async def test_an_action_never_sends_other_than_its_title_said(tmp_path, change):
    def use(mock):
        settings_file().parent.mkdir(parents=True, exist_ok=True)
        settings_file().write_text(f'[model]\nbase_url = "{mock.url}"\nname = "mock"\n')

    with MockEndpoint(says(JUDGEMENT)) as first, MockEndpoint(says(JUDGEMENT)) as second:
        use(first)
        async with running(OUR_CLIENT | {"excerpts": False}) as client:
            uri = await client.open_timeline(failed_run().write(tmp_path))
            judgement, _ = await sending(client, uri)
            use(second if change == "endpoint" else first)
            client.configure(excerpts=change == "excerpts")
            await client.execute(judgement)
            assert "no longer applies" in client.messages[-1].message
        assert first.requests == second.requests == []


@pytest.mark.parametrize("which", [0, 1], ids=["judgement", "review"])
async def test_a_slow_model_holds_up_nothing(tmp_path, monkeypatch, which):
    log = DshLog().turn().bash("pytest", TESTS_FAIL, 1).end()
    path, written = log.write(tmp_path), len(log.rows)
    with MockEndpoint(says(JUDGEMENT, delay=600)) as mock:
        mock.configure(monkeypatch, review_seconds=600, retro_seconds=600)
        async with running() as client:
            uri = await client.open_timeline(path)
            asking = asyncio.create_task(client.execute((await sending(client, uri, 1))[which]))
            await until(lambda: mock.requests)
            token = await client.progress(WAITING)
            assert "test-failure" in await client.hover(uri, 1)
            append(path, log.turn("One more").end(), written)
            await until(lambda: "One more" in client.texts[uri])
            assert not asking.done()
            client.cancel(token)
            await asyncio.wait_for(asking, 30)
            assert client.shown_documents == []
        assert client.process.returncode == 0

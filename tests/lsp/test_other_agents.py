"""Each feature of the editor, on the logs of Claude Code and Codex."""

import json
import re

import pytest

from tests.support.claude_code import SESSION, ClaudeCodeLog
from tests.support.cli import postmortem
from tests.support.codex import CodexLog
from tests.support.dsh import TESTS_FAIL
from tests.support.lsp import KEY, running, timeline_uri, until

COMMAND = f"API_KEY={KEY} pytest -q"


class ClaudeCode:
    name = "claude-code"

    def __init__(self, home, directory):
        self.log = ClaudeCodeLog(directory=str(directory))
        self.folder = home / ".claude" / "projects" / re.sub(r"[^A-Za-z0-9]", "-", str(directory))

    def fail(self, prompt, reply="All tests pass.", log=None):
        (log or self.log).prompt(prompt).bash(COMMAND, TESTS_FAIL, 1).reply(reply)
        return self

    def delegate(self):
        child = ClaudeCodeLog(agent="a0123456", directory=self.log.common["cwd"])
        self.fail("Run the tests", "They fail.", child)
        self.log.prompt("Delegate it")
        self.log.tool("Agent", {"prompt": "Run the tests"}, details={"agentId": "a0123456"})
        self.log.reply("They fail.")
        return child.write(self.folder / SESSION / "subagents" / "agent-a0123456.jsonl")

    def store(self):
        return self.log.write(self.folder / f"{SESSION}.jsonl")


class Codex:
    name = "codex"

    def __init__(self, home, directory):
        self.log, self.folder = CodexLog(directory=str(directory)), home / ".codex"

    def fail(self, prompt, reply="All tests pass.", log=None):
        (log or self.log).prompt(prompt).shell(COMMAND, TESTS_FAIL, 1).reply(reply)
        return self

    def delegate(self):
        child = self.log.prompt("Delegate it").child(directory=self.log.directory)
        self.fail("Run the tests", "They fail.", child)
        spawned, ended = {"agent_id": child.id}, {"status": {child.id: {"completed": "No."}}}
        self.log.tool("spawn_agent", {"message": "Run the tests"}, json.dumps(spawned))
        self.log.tool("wait_agent", {}, json.dumps(ended)).reply("They fail.")
        return child.store(self.folder)

    def store(self):
        return self.log.store(self.folder)


@pytest.fixture(params=[ClaudeCode, Codex])
def agent(request, home, tmp_path):
    return request.param(home, tmp_path)


def marked(client, uri):
    return [(each.code, each.range.start.line) for each in client.diagnostics[uri]]


async def test_the_timeline_and_what_lies_behind_it(client, agent):
    path = agent.fail("Fix the tax").store()
    uri = await client.open_timeline(path)
    heading, call, reply, _ = client.lines(uri)
    assert heading.startswith("Turn 1  completed  2 problems") and "Fix the tax" in heading
    assert "API_KEY=*** pytest -q" in call and "All tests pass." in reply
    assert marked(client, uri) == [("test-failure", 1), ("unsupported-claim", 2)]
    hover = await client.hover(uri, 1)
    assert "test-failure" in hover and "assert 1 == 2" in hover and KEY not in hover
    [(result, _)] = await client.definition(uri, 1)
    assert "1 failed, 3 passed" in await client.content(result)
    [turn], [fold] = await client.outline(uri), await client.folds(uri)
    assert [finding.detail for finding in turn.children] == client.causes(uri)
    assert (fold.start_line, fold.end_line) == (0, 2) and await client.tokens(uri)
    problems = await client.open_timeline(path, ".problems.timeline")
    assert client.causes(problems) == client.causes(uri)


async def test_the_actions(client, agent):
    path = agent.fail("Fix the tax").store()
    uri = await client.open_timeline(path)
    actions = await client.actions(uri, 1)
    assert not any("DSH" in title for title in actions)
    assert [lens.command for lens in await client.lenses(uri)] == list(actions.values())[:-1]
    prompt = await client.copy(actions["Copy recovery prompt with context"])
    assert "Fix the tax" in prompt
    assert f"{prompt}\n" == postmortem("repair", "--with-context", path).stdout
    await client.execute(actions["Open retrospective"])
    assert client.shown_file.read_text("utf-8") == postmortem("retro", path).stdout


async def test_a_subagent_leads_to_its_own_log(client, agent):
    child = agent.delegate()
    uri = await client.open_timeline(agent.store())
    [(cause, line)] = marked(client, uri)
    assert cause == "test-failure" and "assert 1 == 2" in await client.hover(uri, line)
    assert await client.definition(uri, line) == [(timeline_uri(child), 1)]


async def test_a_plain_buffer(client, agent):
    uri = await client.open_file(agent.fail("Fix the tax").store())
    (_, call), (_, reply) = marked(client, uri)
    assert "pytest" in client.lines(uri)[call] and "All tests pass." in client.lines(uri)[reply]
    assert "assert 1 == 2" in await client.hover(uri, call)
    assert {"Copy recovery prompt", "Open timeline"} <= set(await client.actions(uri, call))
    client.change(uri, agent.fail("Again", "No luck.").log.encode().decode())
    await until(lambda: client.causes(uri)[2:] == ["test-failure"])


async def test_a_live_append(client, agent):
    path = agent.fail("Fix the tax").store()
    uri = await client.open_timeline(path)
    with path.open("ab") as file:
        file.write(agent.fail("Again", "No luck.").log.encode()[path.stat().st_size :])
    await until(lambda: "No luck." in client.texts[uri] and client.messages)
    assert marked(client, uri)[2:] == [("test-failure", 5)]
    assert [each.message[:16] for each in client.messages] == ["Turn 2 completed"]


async def test_the_session_list(agent, tmp_path):
    child, parent = agent.delegate(), agent.store()
    async with running(root=tmp_path) as client:
        rows = await client.ask("postmortem/sessions")
        assert (await client.ask("postmortem/lastSession")).uri == timeline_uri(parent)
    assert [(r["uri"], r["agent"], r["title"], r["depth"], r["cause"]) for r in rows] == [
        (timeline_uri(parent), agent.name, "Delegate it", 0, "test-failure"),
        (timeline_uri(child), agent.name, "Run the tests", 1, "test-failure"),
    ]

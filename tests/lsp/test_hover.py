import json
import re
from urllib.parse import unquote

import pytest

from postmortem_lsp.diagnosis.causes import CAUSES
from postmortem_lsp.settings import settings_file
from tests.support.dsh import TESTS_FAIL, DshLog
from tests.support.lsp import KEY, OUR_CLIENT, failed_run, running, until


async def test_a_failure_a_claim_a_good_step_and_a_turn(client, tmp_path):
    uri = await client.open_timeline(failed_run().write(tmp_path))
    failure = await client.hover(uri, client.line_with(uri, "pytest"))
    for part in ("`test-failure`", "API_KEY=*** pytest -q", "1 failed, 3 passed", "exit 1"):
        assert part in failure
    assert CAUSES["test-failure"].advice.en in failure
    assert KEY not in failure and "command:" not in failure

    claim = await client.hover(uri, client.line_with(uri, "All tests"))
    assert "All tests pass." in claim and "1 failed, 3 passed" in claim
    good = await client.hover(uri, 1)
    assert "read · ok" in good and "1: pass" in good and "Next" not in good
    assert "the work is not done" in await client.hover(uri, 4)
    assert [await client.hover(uri, line) for line in (3, 999)] == [None, None]


async def test_a_subagents_failure_is_shown_from_its_own_log(client, tmp_path):
    log = DshLog().turn()
    child = log.delegate("Run the tests").bash("pytest child.py", TESTS_FAIL, 1).end()
    uri = await client.open_timeline(log.hear_from(child).end().write(tmp_path))
    hover = await client.hover(uri, client.diagnostics[uri][0].range.start.line)
    assert "pytest child.py" in hover and "1 failed, 3 passed" in hover


async def test_log_text_stays_inside_fences_and_links_carry_only_ids(tmp_path):
    text = "```\n[run](command:evil) <img src=x> \x1b[2J\u202e\u2028 EVIL\n````"
    log = DshLog().turn(text).call(text, {"command": text}, text, True).bash(text, text, 1)
    async with running(OUR_CLIENT | {"commandLinks": True}) as client:
        uri = await client.open_timeline(log.reply(text).end().write(tmp_path))
        hovers = [await client.hover(uri, line) for line in range(4)]
        assert not re.search("[\x1b\u202e\u2028]", "".join([client.texts[uri], *hovers]))
        for hover in hovers:
            assert "EVIL" in hover
            assert "evil" not in re.sub(r"(?ms)^(`{5,})\w+$.*?^\1$", "", hover).lower()
        link = re.search(r"\[Copy recovery prompt\]\(command:test\.copy\?(\S+)\)", hovers[0])
        [action] = json.loads(unquote(link[1]))
        assert (await client.ask("postmortem/actionText", id=action)).text.startswith("This is")


async def everything_shown(client, uri):
    hovers = [await client.hover(uri, line) for line in range(len(client.lines(uri)))]
    return str([client.texts[uri], hovers, await client.outline(uri)])


async def test_without_excerpts_no_log_text_is_shown(client, tmp_path):
    uri = await client.open_timeline(failed_run().write(tmp_path))
    quoting = (await client.actions(uri, 4))["Copy recovery prompt with context"]
    client.configure(excerpts=False, notify="loudly")
    await until(lambda: "PRIVATE" not in client.texts[uri])
    shown = await everything_shown(client, uri)
    assert "test-failure" in shown
    assert not re.search("PRIVATE|发票|tax|API_KEY|All tests", shown)
    assert quoting.title not in await client.actions(uri, 4)
    assert await client.definition(uri, 7) == []
    with pytest.raises(Exception, match="no longer applies"):
        await client.copy(quoting)
    assert ["notify" in each.message for each in client.messages] == [True]


@pytest.mark.parametrize("content", ["excerpts = false", "excerpts = false\nnot toml"])
async def test_the_users_file_turns_excerpts_off_even_if_it_is_broken(tmp_path, content):
    settings_file().parent.mkdir(parents=True)
    settings_file().write_text(content)
    async with running() as client:
        uri = await client.open_timeline(failed_run().write(tmp_path))
        assert "PRIVATE" not in await everything_shown(client, uri)
        assert len(client.messages) == content.count("not toml")


async def test_a_compact_hover_leaves_the_verdict_to_the_diagnostic_under_the_pointer(tmp_path):
    output = "".join(f"noise {number}\n" for number in range(9)) + TESTS_FAIL
    log = DshLog().turn().bash("pytest", output, 1).end().write(tmp_path)
    async with running(OUR_CLIENT | {"compactHovers": True}) as client:
        uri = await client.open_timeline(log)
        start = client.diagnostics[uri][0].range.start
        on, beside = [await client.hover(uri, start.line, at) for at in (start.character, 0)]
    assert on.startswith("**Next:**") and "1 failed, 3 passed" in on and "noise 0" not in on
    assert "`test-failure`" in beside.splitlines()[0] and "noise 0" in beside

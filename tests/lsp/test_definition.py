import pytest

from tests.support.dsh import TESTS_FAIL, DshLog
from tests.support.lsp import KEY, failed_run, running, timeline_uri


async def test_a_call_leads_to_its_masked_result(client, tmp_path):
    uri = await client.open_timeline(failed_run().write(tmp_path))
    [(result, _)] = await client.definition(uri, client.line_with(uri, "pytest"))
    text = await client.content(result)
    assert text.startswith("$ API_KEY=*** pytest -q\n\nPRIVATE token ***\nFAILED")
    assert KEY not in text


@pytest.mark.parametrize("version", [0, 4])
async def test_a_subagent_leads_to_the_failure_in_its_own_log(client, tmp_path, version):
    log = DshLog(version).turn()
    child = log.delegate("Run the tests").read("a.py").bash("pytest", TESTS_FAIL, 1).end()
    uri = await client.open_timeline(log.hear_from(child).end().write(tmp_path))
    failed_at = client.diagnostics[uri][0].range.start.line
    assert await client.definition(uri, failed_at) == [(timeline_uri(child.write(tmp_path)), 2)]


async def test_a_traceback_leads_only_into_the_workspace(tmp_path):
    project, outside = tmp_path / "project", tmp_path / "project-secrets.py"
    project.mkdir()
    for file in (project / "main.py", project / "my tax.py", outside):
        file.touch()
    (project / "link.py").symlink_to(outside)
    frames = [
        "main.py",
        project / "my tax.py",
        outside,
        "../project-secrets.py",
        "link.py",
        "no.py",
    ]
    output = "".join(f'  File "{name}", line {n}, in f\n' for n, name in enumerate(frames, 10))
    log = DshLog(cwd=str(project)).turn().bash("python main.py", f"{output}KeyError: 1", 1)
    log.bash("./build", "main.py:7:1: error: no", 1).end()
    main, tax = (project / "main.py").as_uri(), (project / "my tax.py").as_uri()

    async with running(root=project) as client:
        uri = await client.open_timeline(log.write(tmp_path))
        *sources, (result, _) = await client.definition(uri, 1)
        assert sources == [(tax, 10), (main, 9)]
        assert (await client.definition(uri, 2))[0] == (main, 6)
        await client.open(result)
        assert await client.definition(result, client.line_with(result, "line 10")) == [(main, 9)]
        assert await client.definition(result, client.line_with(result, "line 12")) == []
    async with running() as client:
        uri = await client.open_timeline(log.write(tmp_path))
        assert await client.definition(uri, 1) == [(result, 0)]

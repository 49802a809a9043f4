from postmortem_lsp.columns import display_width
from tests.support.cli import json_from, postmortem
from tests.support.dsh import TESTS_FAIL, DshLog

KEY = "sk-" + "4fT9" * 8


def failed_run():
    log = (
        DshLog().turn("修复发票的舍入问题").read("/srv/app/文档/说明.md").edit("/srv/app/src/a.py")
    )
    log.bash(f"cd /srv/app && API_KEY={KEY} pytest \x1b[2J", f"token {KEY}\n```\n{TESTS_FAIL}", 1)
    return log.reply("One test still fails.").end()


def test_the_timeline_is_aligned_masked_and_inert(tmp_path):
    heading, *rows = postmortem("show", failed_run().write(tmp_path)).stdout.splitlines()
    assert heading == 'Turn 1  completed  1 problem  1.6s  "修复发票的舍入问题"'
    assert [row.split()[:3] for row in rows[:3]] == [
        ["1", "read", "文档/说明.md"],
        ["2", "edit", "src/a.py"],
        ["3", "bash", "API_KEY=***"],
    ]
    assert len({display_width(row) for row in rows[:3]}) == 1
    assert "\x1b" not in rows[2]


def test_problems_only(tmp_path):
    log = failed_run().turn().reply("Hello.").end().write(tmp_path)
    lines = postmortem("show", log, "--problems").stdout.splitlines()
    assert [line.split()[:2] for line in lines] == [["Turn", "1"], ["3", "bash"]]


def test_context_gives_the_task_the_files_and_the_check_as_masked_data(tmp_path):
    log = failed_run().write(tmp_path)
    prompt = json_from("handoff", log, "--with-context")["prompt"]
    assert prompt.startswith(json_from("handoff", log)["prompt"])
    assert "```text\n修复发票的舍入问题\n```" in prompt
    assert "```text\nsrc/a.py\n```" in prompt
    assert "````text\n$ cd /srv/app && API_KEY=*** pytest\ntoken ***\n```\nFAILED" in prompt
    assert prompt.endswith("```text\ncd /srv/app && API_KEY=*** pytest\n```")

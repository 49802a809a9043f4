"""Real Neovim with the client installed as the manual says, and the real server."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import zstandard

from datasets.recorder.model import Reply
from tests.support import codex
from tests.support.cli import postmortem
from tests.support.dsh import TESTS_FAIL, DshLog
from tests.support.endpoint import MockEndpoint, review_of, says
from tests.support.lsp import failed_run, timeline_uri
from tests.support.runtime import bash, logs, rows_in
from tests.support.shared import REPOSITORY

NVIM = shutil.which("nvim")
# Read now, since each test runs without the product's variables.
IS_REQUIRED = bool(os.environ.get("POSTMORTEM_REQUIRE_EDITORS"))
PRELUDE = """
function wait(condition)
  assert(vim.wait(30000, condition, 10), debug.traceback("it never happened"))
end
function text()
  return table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, true), "\\n") .. "\\n"
end
function causes()
  return vim.tbl_map(function(found) return found.code end, vim.diagnostic.get(0))
end
function edit(path, count)
  vim.cmd.edit(vim.fn.fnameescape(path))
  wait(function() return #causes() == count end)
end
function keys(typed)
  vim.api.nvim_feedkeys(vim.keycode(typed), "mx", false)
end
function choose(wanted)
  vim.ui.select = function(items, options, use)
    offered = vim.tbl_map(options.format_item, items)
    use(vim.iter(items):find(function(item) return options.format_item(item):find(wanted) end))
  end
end
function answer(typed)
  wait(function() return vim.bo.filetype == "postmortem-question" end)
  local question = vim.fn.getline(1)
  keys(typed)
  return question
end
given, notes = vim.json.decode(arg[1]), {}
vim.notify = function(message) table.insert(notes, message) end
"""


@pytest.fixture
def neovim(home, tmp_path, monkeypatch):
    """Runs Lua that sees `given`, and gives what it returns."""
    if not NVIM:
        assert not IS_REQUIRED, "nvim is not on PATH"
        pytest.skip("nvim is not on PATH")
    manual = (REPOSITORY / "docs" / "editors.md").read_text("utf-8")
    snippet = re.search(r"```lua\n(.*?)```", manual, re.DOTALL)[1]
    assert "~/postmortem-lsp" in snippet
    (home / "postmortem-lsp").symlink_to(REPOSITORY)
    (home / "init.lua").write_text(snippet)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")

    def run(body, **given):
        script, answer = home / "script.lua", home / "answer.json"
        script.write_text(
            f"{PRELUDE}\nlocal answer = (function() {body} end)()\n"
            "vim.fn.writefile({ vim.json.encode(answer) }, arg[2])",
            "utf-8",
        )
        arguments = [script, json.dumps(given, default=str), answer]
        command = [
            NVIM,
            "--headless",
            "-n",
            "-i",
            "NONE",
            "-u",
            home / "init.lua",
            "-l",
            *arguments,
        ]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
        assert done.returncode == 0 and not re.search(r"E\d+:|Error", done.stderr), done.stderr
        return json.loads(answer.read_text("utf-8"))

    return run


def test_a_compressed_log_from_edit_to_the_clipboard(neovim, tmp_path):
    log = failed_run().write(tmp_path / "a b%#文")
    before = log.read_bytes()
    seen = neovim(
        """
        local function copy(lines) clipboard = table.concat(lines, "\\n") end
        local function paste() return {} end
        local function both(use) return { ["+"] = use, ["*"] = use } end
        vim.g.clipboard = { copy = both(copy), paste = both(paste) }
        edit(given.log, 3)
        local seen = { name = vim.fn.bufname(), line = vim.fn.line(".") }
        seen.buffers = #vim.fn.getbufinfo()
        local found = vim.diagnostic.get(0)[1]
        seen.marked = vim.fn.getline(found.lnum + 1):sub(found.col + 1, found.end_col)
        wait(function() return vim.fn.foldlevel(6) == 1 end)
        vim.fn.search("pytest")
        choose("^Copy recovery prompt$")
        keys("gra")
        wait(function() return clipboard end)
        seen.copied = { clipboard, vim.fn.getreg('"') }
        keys("K")
        wait(function() return vim.b.lsp_floating_preview end)
        seen.hover = vim.fn.getbufline(vim.fn.winbufnr(vim.b.lsp_floating_preview), 1, "$")
        seen.can_write = pcall(vim.cmd.write)
        return seen
        """,
        log=log,
    )
    assert (seen["name"], seen["line"], seen["can_write"]) == (timeline_uri(log), 5, False)
    assert seen["buffers"] == 1
    assert seen["marked"].split() == ["edit", "发票😀.py"]
    assert seen["copied"] == [postmortem("repair", log).stdout.rstrip()] * 2
    assert "API_KEY=*** pytest -q" in seen["hover"]
    assert log.read_bytes() == before


def test_a_live_append_is_followed_and_told_once(neovim, tmp_path):
    log = failed_run()
    path = log.write(tmp_path)
    (tmp_path / "grown").write_bytes(log.turn().bash("make test", TESTS_FAIL, 1).end().compressed())
    seen = neovim(
        """
        edit(given.log, 3)
        keys("G")
        local more = vim.fn.readblob("grown", vim.fn.getfsize(given.log))
        local file = io.open(given.log, "ab")
        file:write(more)
        file:close()
        wait(function() return #causes() == 4 and #notes > 0 end)
        return { line = vim.fn.getline("."), marked = vim.diagnostic.get(0)[4].lnum, notes = notes }
        """,
        log=path,
    )
    assert "make test" in seen["line"] and seen["marked"] == 11
    assert [note[:16] for note in seen["notes"]] == ["Turn 3 completed"]


def test_the_problems_toggle_and_reloading(neovim, tmp_path):
    lines = neovim(
        """
        edit(given.log, 3)
        local lines = {}
        for _, step in ipairs({ { "gp", 2 }, { "gp", 3 }, { ":edit<CR>", 3 } }) do
          keys(step[1])
          wait(function() return #causes() == step[2] and vim.lsp.get_clients({ bufnr = 0 })[1] end)
          table.insert(lines, vim.fn.line("$"))
        end
        return lines
        """,
        log=failed_run().write(tmp_path),
    )
    assert lines == [3, 9, 9]


def test_a_plain_log_stays_text_and_shares_the_server(neovim, tmp_path):
    log = failed_run().write(tmp_path, compressed=False)
    seen = neovim(
        """
        edit(given.log, 3)
        local plain = text()
        choose("Open timeline")
        keys("gra")
        wait(function() return vim.bo.filetype == "postmortem" and #causes() == 3 end)
        return { plain, vim.fn.bufname(), #vim.lsp.get_clients() }
        """,
        log=log,
    )
    assert seen == [log.read_text("utf-8"), timeline_uri(log), 1]


def test_a_compressed_codex_rollout(neovim, tmp_path):
    path = tmp_path / "rollout-2026-05-01T09-00-00-a.jsonl.zst"
    log = codex.CodexLog().prompt("Fix it").shell("pytest", TESTS_FAIL, 1).reply("No.").complete()
    path.write_bytes(zstandard.compress(log.encode()))
    assert neovim("edit(given.log, 1) return causes()", log=path) == ["test-failure"]


def test_going_to_a_subagents_failure(neovim, tmp_path):
    log = DshLog().turn()
    child = log.delegate("Test").bash("pytest child.py", TESTS_FAIL, 1).read("a.py").end()
    line = neovim(
        """
        edit(given.log, 1)
        local parent = vim.fn.bufnr()
        keys("]dgd")
        wait(function() return vim.fn.bufnr() ~= parent and #causes() == 1 end)
        return vim.fn.getline(".")
        """,
        log=log.hear_from(child).end().write(tmp_path),
    )
    assert "pytest child.py" in line


def test_choosing_between_a_tracebacks_source_and_the_result(neovim, tmp_path):
    (tmp_path / "app.py").write_text("import os\nos.environ['A']\n")
    output = '  File "app.py", line 2, in <module>\nKeyError'
    offered, line, windows = neovim(
        """
        edit(given.log, 1)
        choose("app.py:2")
        keys("]dgd")
        wait(function() return vim.bo.filetype == "python" end)
        return { offered, vim.fn.line("."), vim.fn.winnr("$") }
        """,
        log=DshLog(cwd=str(tmp_path)).turn().bash("python app.py", output, 1).end().write(tmp_path),
    )
    assert (offered, line, windows) == (["app.py:2  os.environ['A']", "$ python app.py"], 2, 1)


def test_the_last_session_and_the_picker(neovim, home, tmp_path):
    project = home / ".dsh" / "sessions" / f"-{str(tmp_path).replace('/', '-')}--"
    older = failed_run(cwd=str(tmp_path)).write(project)
    os.utime(older, (1, 1))
    newer = DshLog(number=2, cwd=str(tmp_path)).turn("Say hi").reply("Hi.").end().write(project)
    last, picked, offered = neovim(
        """
        vim.cmd.Postmortem()
        wait(function() return text():find("Say hi") end)
        local last = vim.fn.bufname()
        choose("✗")
        vim.cmd.Postmortem("sessions")
        wait(function() return #causes() == 3 end)
        return { last, vim.fn.bufname(), offered }
        """
    )
    assert (last, picked, len(offered)) == (timeline_uri(newer), timeline_uri(older), 2)
    assert "Where is the tax?  (test-failure)" in offered[0]


def test_the_retrospective_and_a_models_review(neovim, tmp_path, monkeypatch):
    log = failed_run().write(tmp_path)
    with MockEndpoint(lambda request: says(review_of(request))) as mock:
        mock.configure(monkeypatch)
        page, review = neovim(
            """
            edit(given.log, 3)
            local timeline, texts = vim.fn.bufnr(), {}
            for _, title in ipairs({ "^Open retrospective$", "review" }) do
              vim.cmd.buffer(timeline)
              choose(title)
              keys("gra")
              wait(function() return vim.fn.bufnr() ~= timeline end)
              table.insert(texts, text())
            end
            return texts
            """,
            log=log,
        )
    assert page == postmortem("retro", log).stdout
    assert "Fix first: test-failure" in review and len(mock.requests) == 1


def test_a_recovery_is_dismissed_then_started_and_stopped(neovim, serve, project, failed, tmp_path):
    serve([Reply("On it.", bash("touch begun; sleep 100").calls)])
    preview, state, timeline = neovim(
        """
        local preview
        edit(given.log, 1)
        local old = vim.fn.bufnr()
        for _, typed in ipairs({ "<CR>q", "j<CR>" }) do
          vim.cmd.buffer(old)
          choose("^Recover")
          keys("gra")
          answer(typed)
          preview = text()
        end
        local client = vim.lsp.get_clients()[1]
        wait(function() return vim.uv.fs_stat(given.begun) and next(client.progress.pending) end)
        vim.cmd.Postmortem("stop")
        local state = answer("j<CR>")
        wait(function() return text():find("On it") end)
        return { preview, state, vim.fn.bufname() }
        """,
        log=failed().write(tmp_path),
        begun=project / "begun",
    )
    [log] = logs()
    assert f"Directory    {project}" in preview and "stopped" in state
    assert timeline == timeline_uri(log)
    assert rows_in(log, "turn/end")[0]["data"]["reason"]["kind"] == "aborted"


def test_settings_apply_before_anything_is_shown(neovim, tmp_path):
    shown = neovim(
        """
        vim.lsp.config("postmortem", { settings = { postmortem = { excerpts = false } } })
        vim.cmd.Postmortem(given.log)
        wait(function() return text():find("Turn") end)
        return text()
        """,
        log=failed_run().write(tmp_path),
    )
    assert "PRIVATE" not in shown and "1 failed" in shown


def test_health_and_help(neovim):
    health, help_file = neovim(
        """
        vim.cmd.checkhealth("postmortem")
        wait(function() return text():find("register") end)
        local health = text()
        vim.cmd.help(":Postmortem")
        return { health, vim.fn.expand("%:t") }
        """
    )
    assert "The server answers: postmortem-lsp" in health and "ERROR" not in health
    assert help_file == "postmortem.txt"


def test_a_missing_server_is_explained(neovim, tmp_path):
    shown = neovim(
        """
        vim.lsp.config("postmortem", { cmd = { "./absent", "lsp" } })
        vim.cmd.edit(given.log)
        wait(function() return text():find("postmortem:") end)
        return text()
        """,
        log=failed_run().write(tmp_path),
    )
    assert "the server was not found; install" in shown

"""Real VS Code with the packaged extension installed, and the real server."""

import json
import os
import re
import shutil
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
import zstandard
from playwright.sync_api import expect, sync_playwright

from tests.support.claude_code import ClaudeCodeLog
from tests.support.cli import postmortem
from tests.support.codex import CodexLog
from tests.support.dsh import TESTS_FAIL, DshLog
from tests.support.lsp import KEY, append, failed_run
from tests.support.vscode import EXTENSION, Installation, missing_tools, package, until

# Read now, since each test runs without the product's variables.
IS_REQUIRED = bool(os.environ.get("POSTMORTEM_REQUIRE_EDITORS"))
SERVER = shutil.which("postmortem", path=Path(sys.executable).parent)
CODEX_LOG = CodexLog().prompt("Fix it").shell("pytest", TESTS_FAIL, 1).reply("No.").complete()


@pytest.fixture(scope="module")
def vscode(tmp_path_factory):
    if missing := ", ".join(missing_tools()):
        assert not IS_REQUIRED, f"missing: {missing}"
        pytest.skip(f"missing: {missing}")
    installation = Installation(tmp_path_factory.mktemp("vscode"))
    installation.install(package())
    with sync_playwright() as playwright, installation.serving(playwright):
        yield installation


@contextmanager
def server_installed(vscode):
    """Where pipx would put it, which is not on this PATH."""
    command = script(vscode.home / ".local" / "bin" / "postmortem", f'exec {SERVER} "$@"')
    try:
        yield
    finally:
        command.unlink()


def put(folder, name, content):
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_bytes(content)
    return folder / name


def script(path, body):
    put(path.parent, path.name, f"#!/bin/sh\n{body}\n".encode()).chmod(0o755)
    return path


class TestInAnUntrustedWorkspace:
    """The tests share one window, since each takes seconds to open."""

    @pytest.fixture(scope="class")
    @staticmethod
    def folder(tmp_path_factory):
        folder = tmp_path_factory.mktemp("project")
        for name in ("a b%#文.jsonl.zstd", "live.jsonl.zstd"):
            put(folder, name, failed_run().compressed())
        put(folder, "rollout-a.jsonl.zst", zstandard.compress(CODEX_LOG.encode()))
        put(folder, "dsh.jsonl", DshLog().turn().bash("pytest", TESTS_FAIL, 1).end().plain())
        claude = ClaudeCodeLog().prompt("Fix it").bash("pytest", TESTS_FAIL, 1).reply("No.")
        put(folder, "claude.jsonl", claude.encode())
        put(folder, "codex.jsonl", CODEX_LOG.encode())
        put(folder, "data.jsonl", b'{"price": 3}\n')
        return folder

    @pytest.fixture(scope="class")
    @staticmethod
    def shared_window(vscode, folder):
        vscode.configure({})
        with server_installed(vscode), vscode.window(folder) as window:
            expect(window.page.locator(".statusbar")).to_contain_text("Restricted Mode")
            yield window

    @pytest.fixture
    def window(self, shared_window):
        yield shared_window
        shared_window.run("Notifications: Clear All Notifications")
        shared_window.close_all()

    @pytest.fixture
    def timeline(self, window):
        window.item("a b%#文").click()
        expect(window.errors).to_have_count(2)
        expect(window.tabs).to_have_text([re.compile(r"a b%#文\.jsonl\.zstd\.timeline")])
        return window

    def test_a_click_on_a_compressed_log_shows_its_timeline(self, timeline):
        expect(timeline.editor.locator(".squiggly-info")).to_have_count(1)
        expect(timeline.text.get_by_text("1 failed")).to_have_css("color", "rgb(205, 49, 49)")
        expect(timeline.editor.locator(".unicode-highlight")).to_have_count(0)
        # The second of these rows has Chinese and an emoji in it.
        outcomes = timeline.text.get_by_text("ok", exact=True)
        until(
            lambda: abs(outcomes.first.bounding_box()["x"] - outcomes.last.bounding_box()["x"]) < 4
        )

    def test_three_routes_to_the_clipboard(self, timeline, folder):
        log = folder / "a b%#文.jsonl.zstd"
        prompt, title = postmortem("repair", log).stdout.rstrip(), "Copy recovery prompt"
        lens = timeline.editor.locator(".codelens-decoration a").get_by_text(title, exact=True)
        assert timeline.copied_by(lens.click) == prompt
        expect(timeline.messages).to_contain_text(["Copied the recovery prompt."])

        hover = timeline.hover("API_KEY")
        expect(hover).to_contain_text("API_KEY=*** pytest -q")
        expect(hover.get_by_text("1 failed, 3 passed")).to_be_in_viewport()
        assert KEY not in hover.text_content()
        assert timeline.copied_by(hover.get_by_text(title, exact=True).click) == prompt

        timeline.click_on("API_KEY")
        timeline.page.keyboard.press("Control+.")
        assert timeline.copied_by(lambda: timeline.choose(title)) == prompt

    def test_actions_that_the_server_carries_out(self, timeline):
        timeline.hover("API_KEY").get_by_text("Show next step").click()
        expect(timeline.messages).to_contain_text(["Read the first failure"])
        timeline.click_on("API_KEY")
        timeline.page.keyboard.press("Control+.")
        timeline.choose("Open retrospective")
        expect(timeline.tabs).to_contain_text(["retrospective.md"])

    def test_the_problems_toggle(self, timeline):
        timeline.button("Show Problems Only").click()
        expect(timeline.tabs).to_have_text([re.compile(r"\.problems\.timeline")])
        expect(timeline.text).to_contain_text("pytest")
        expect(timeline.text).not_to_contain_text("tax.py")
        expect(timeline.errors).to_have_count(2)
        timeline.button("Show All Steps").click()
        expect(timeline.text).to_contain_text("tax.py")

    def test_a_live_append_is_followed_and_announced(self, window, folder):
        window.item("live.jsonl.zstd").click()
        expect(window.errors).to_have_count(2)
        log, path = failed_run(), folder / "live.jsonl.zstd"
        written = len(log.rows)
        log.turn()
        for number in range(60):
            log.read(f"{number}.py")
        append(path, log.bash("make test", TESTS_FAIL, 1).end(), written)
        # VS Code draws only what is in sight.
        expect(window.text).to_contain_text("make test")
        expect(window.errors).to_have_count(1)
        expect(window.messages).to_contain_text(["Turn 3 completed"])
        copy = window.messages.get_by_role("button", name="Copy recovery prompt")
        assert window.copied_by(copy.click) == postmortem("repair", path).stdout.rstrip()

    def test_a_compressed_codex_rollout(self, window):
        window.item("rollout-a").dblclick()
        expect(window.text).to_contain_text("Turn 1")
        expect(window.tabs).to_have_count(1)
        expect(window.errors).to_have_count(1)

    @pytest.mark.parametrize("agent", ["dsh", "claude", "codex"])
    def test_a_plain_log_stays_text_and_offers_its_timeline(self, window, agent):
        window.item(f"{agent}.jsonl").click()
        expect(window.errors).to_have_count(1)
        expect(window.text).to_contain_text('"type"')
        window.button("Open Timeline").click()
        expect(window.text).to_contain_text("Turn 1")

    def test_other_jsonl_is_left_alone(self, window):
        window.item("data.jsonl").dblclick()
        expect(window.text).to_contain_text("price")
        # By the time that this has its button, the server has seen the other file too.
        window.item("dsh.jsonl").click()
        expect(window.button("Open Timeline")).to_be_visible()
        window.tabs.filter(has_text="data.jsonl").click()
        expect(window.text).to_contain_text("price")
        for absent in (window.button("Open Timeline"), window.errors, window.messages):
            expect(absent).to_have_count(0)

    def test_the_sessions_view_and_the_last_session(self, window, vscode, folder):
        sessions = vscode.home / ".dsh" / "sessions"
        project = sessions / f"-{str(folder).replace('/', '-')}--"
        parent = DshLog(cwd=str(folder)).turn("Ship it")
        child = parent.delegate("Run the tests").bash("pytest child.py", TESTS_FAIL, 1).end()
        parent.hear_from(child).end().write(project)
        DshLog(number=7, cwd="/b").turn("Elsewhere").reply("Yes.").end().write(sessions / "--b--")
        window.page.get_by_role("tab", name="Postmortem").click()
        expect(window.item("Ship it").locator(".codicon-error")).to_be_visible()
        expect(window.item("Run the tests")).to_have_attribute("aria-level", "2")
        expect(window.item("Elsewhere")).to_have_count(0)
        window.item("Run the tests").click()
        expect(window.text).to_contain_text("child.py")

        DshLog(number=8, cwd=str(folder)).turn("Say hi").reply("Hello.").end().write(project)
        window.run("Postmortem: Open Last Session")
        expect(window.text).to_contain_text("Hello.")
        expect(window.tabs).to_have_count(2)
        assert len(set(window.tabs.locator(".label-name").all_text_contents())) == 2
        expect(window.item("Say hi").locator(".codicon-pass")).to_be_visible()
        window.button("List Sessions of All Projects").click()
        expect(window.item("Elsewhere")).to_be_visible()
        window.page.get_by_role("tab", name="Explorer").click()

    def test_timelines_survive_a_reload(self, timeline):
        timeline.item("rollout-a").click()
        expect(timeline.errors).to_have_count(1)
        expect(timeline.tabs).to_have_count(2)
        with timeline.page.expect_navigation():
            timeline.run("Developer: Reload Window")
        expect(timeline.tabs).to_have_text([re.compile("文"), re.compile("rollout")])
        expect(timeline.errors).to_have_count(1)
        timeline.tabs.first.click()
        expect(timeline.errors).to_have_count(2)


def test_a_missing_server_and_what_a_trusted_workspace_may_set(vscode, tmp_path):
    planted = script(tmp_path / "postmortem", f"touch {tmp_path}/ran")
    settings = {"postmortem.serverPath": str(planted), "postmortem.excerpts": True}
    put(tmp_path, ".vscode/settings.json", json.dumps(settings).encode())
    put(tmp_path, "data.jsonl", b'{"price": 3}\n')
    put(tmp_path, "run.jsonl.zstd", failed_run().compressed())
    config = put(vscode.home, ".config/postmortem-lsp/config.toml", b"excerpts = false\n")
    vscode.configure({"security.workspace.trust.enabled": False})
    with vscode.window(tmp_path) as window:
        window.item("data.jsonl").click()
        expect(window.text).to_contain_text("price")
        window.page.get_by_role("tab", name="Postmortem").click()
        expect(window.page.locator(".sidebar")).to_contain_text(
            "The postmortem server was not found"
        )
        expect(window.messages).to_have_count(0)

        window.page.get_by_role("tab", name="Explorer").click()
        window.item("run.jsonl.zstd").click()
        expect(window.messages).to_have_text([re.compile(r"not found.*pipx install \.")])
        with server_installed(vscode):
            window.button("Try Again").click()
            expect(window.errors).to_have_count(2)
            # Neither the workspace nor the extension's default has overridden `config.toml`.
            expect(window.text).not_to_contain_text("PRIVATE")

            window.set_in_workspace({"postmortem.language": "zh"})
            expect(window.text).to_contain_text("第 2 轮")
            window.run("Postmortem: Restart Server")
            window.set_in_workspace({})
            expect(window.text).to_contain_text("Turn 2")
    assert not (tmp_path / "ran").exists()
    config.unlink()


def test_a_relative_server_path_is_refused(vscode, tmp_path):
    for folder in (tmp_path, vscode.home):
        script(folder / "relative", f"touch {tmp_path}/ran")
    vscode.configure({}, machine={"postmortem.serverPath": "./relative"})
    with vscode.window(tmp_path) as window:
        window.run("Postmortem: Open Last Session")
        expect(window.messages).to_contain_text(["must be the absolute path"])
    assert not (tmp_path / "ran").exists()


def test_the_users_own_server_broken_and_then_mended(vscode, tmp_path):
    server = script(vscode.home / "venv" / "server", "exit 1")
    put(tmp_path, "run.jsonl.zstd", failed_run().compressed())
    vscode.configure({}, machine={"postmortem.serverPath": "~/venv/server"})
    with vscode.window(tmp_path) as window:
        window.item("run.jsonl.zstd").click()
        expect(window.messages).to_have_text([re.compile("did not start")])
        script(server, f'pwd > {tmp_path}/cwd; exec {SERVER} "$@"')
        window.button("Try Again").click()
        expect(window.errors).to_have_count(2)
        expect(window.tabs).to_have_count(1)
    assert (tmp_path / "cwd").read_text().strip() == str(server.parent)


def test_every_string_is_translated():
    def keys(name):
        return set(json.loads((EXTENSION / name).read_text("utf-8")))

    manifest = (EXTENSION / "package.json").read_text("utf-8")
    named = set(re.findall(r'"%(\w+)%"', manifest))
    assert named == keys("package.nls.json") == keys("package.nls.zh-cn.json")
    source = "".join(file.read_text("utf-8") for file in (EXTENSION / "src").glob("*.ts"))
    assert set(re.findall(r'l10n\.t\(\s*"(.+?)"', source)) == keys("l10n/bundle.l10n.zh-cn.json")

"""Real VS Code, served on loopback by code-server and shown by Chromium."""

import json
import os
import re
import shutil
import signal
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

from playwright.sync_api import TimeoutError as WaitError
from playwright.sync_api import expect

from tests.support.shared import REPOSITORY

EXTENSION = REPOSITORY / "clients" / "vscode"
SECONDS = 60

_BROWSER_FLAGS = """--disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync""".split()
_QUIET = {
    "chat.disableAIFeatures": True,
    "extensions.autoCheckUpdates": False,
    "extensions.ignoreRecommendations": True,
    "git.enabled": False,
    "remote.autoForwardPorts": False,
    "security.workspace.trust.startupPrompt": "never",
    "telemetry.telemetryLevel": "off",
    "workbench.colorTheme": "Light Modern",
    "workbench.editor.useModal": "off",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.startupEditor": "none",
}

expect.set_options(timeout=1000 * SECONDS)


def missing_tools():
    missing = [name for name in ("code-server", "chromium", "npm") if not shutil.which(name)]
    return missing + ["clients/vscode/node_modules"] * (not (EXTENSION / "node_modules").is_dir())


def package():
    subprocess.run(["npm", "run", "package"], cwd=EXTENSION, check=True, timeout=300)
    return EXTENSION / "postmortem-lsp.vsix"


def until(condition):
    deadline = time.monotonic() + SECONDS
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return value


class Installation:
    """With a HOME of its own, and no `postmortem` on its PATH."""

    def __init__(self, home):
        self.home = home
        # conda-forge's launcher finds its files, and its Node, only from its real folder.
        launcher = Path(shutil.which("code-server")).resolve()
        folders = [str(launcher.parent), *os.get_exec_path()]
        folders = [each for each in folders if not shutil.which("postmortem", path=each)]
        self.environment = {
            "HOME": str(home),
            "PATH": os.pathsep.join(folders),
            "LANG": "C.UTF-8",
            "EXTENSIONS_GALLERY": "{}",
        }
        self._command = [launcher, "--disable-telemetry", "--disable-update-check"]
        self._command += ["--user-data-dir", home / "data", "--extensions-dir", home / "extensions"]

    def install(self, vsix):
        command = [*self._command, "--install-extension", vsix]
        subprocess.run(command, env=self.environment, cwd=self.home, check=True, timeout=300)

    def configure(self, user, machine=None):
        """For the next window. `machine` is the user's too, for the computer that serves it."""
        for level, settings in (("User", _QUIET | user), ("Machine", machine or {})):
            file = self.home / "data" / level / "settings.json"
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(json.dumps(settings))

    @contextmanager
    def serving(self, playwright):
        flags = ["--auth", "none", "--bind-addr", "127.0.0.1:0", "--disable-proxy"]
        log = self.home / "code-server.log"
        with log.open("w") as output:
            server = subprocess.Popen(
                [*self._command, *flags],
                env=self.environment,
                cwd=self.home,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        try:
            self._browser = playwright.chromium.launch(
                executable_path=shutil.which("chromium"), args=_BROWSER_FLAGS, env=self.environment
            )
            self._url = until(lambda: re.search(r"http://127\.0\.0\.1:\d+/", log.read_text()))[0]
            yield self
        finally:
            os.killpg(server.pid, signal.SIGKILL)
            server.wait()

    @contextmanager
    def window(self, folder, **options):
        context = self._browser.new_context(
            permissions=["clipboard-read", "clipboard-write"],
            **{"viewport": {"width": 1400, "height": 800}} | options,
        )
        context.set_default_timeout(1000 * SECONDS)
        with context:
            page = context.new_page()
            page.goto(f"{self._url}?folder={folder}")
            yield Window(page).ready()


class Window:
    def __init__(self, page):
        self.page = page
        self.editor = page.locator(".editor-instance .monaco-editor")
        self.text = self.editor.locator(".view-lines")
        self.errors = self.editor.locator(".squiggly-error")
        self.tabs = page.locator(".tabs-container .tab")
        self.messages = page.locator(".notification-toast")
        self.choices = page.locator(".quick-input-list .monaco-list-row")

    def ready(self):
        """Until extensions run, a click opens a compressed log as a binary file."""
        expect(self.page.get_by_role("tab", name="Postmortem")).to_be_visible()
        self.run("Developer: Show Running Extensions")
        expect(self.page.locator(".runtime-extensions-editor")).to_contain_text("Postmortem")
        self.close_all()
        return self

    def close_all(self):
        self.run("View: Close All Editors")
        expect(self.tabs).to_have_count(0)

    def set_in_workspace(self, settings):
        """As a user does, since code-server may not notice a change on disk."""
        self.run("Preferences: Open Workspace Settings (JSON)")
        expect(self.text).to_contain_text("postmortem.")
        self.page.keyboard.press("Control+A")
        self.page.evaluate("text => navigator.clipboard.writeText(text)", json.dumps(settings))
        self.page.keyboard.press("Control+V")
        expect(self.text).to_have_text(json.dumps(settings))
        self.page.keyboard.press("Control+S")
        self.tabs.first.click()

    def run(self, command):
        self.page.keyboard.press("F1")
        self.page.locator(".quick-input-box input").fill(f">{command}")
        self.choose(command)

    def choose(self, label):
        self.choices.get_by_text(label, exact=True).first.click()

    def item(self, name):
        """Of a tree in the side bar."""
        return self.page.locator(".sidebar").get_by_role("treeitem").filter(has_text=name)

    def button(self, name):
        return self.page.get_by_role("button", name=name)

    def point_at(self, text):
        """Moves the mouse to where `text` starts in the editor."""
        box = until(lambda: self.text.get_by_text(text).first.bounding_box())
        self.page.mouse.move(box["x"] + 12, box["y"] + box["height"] / 2, steps=2)

    def click_on(self, text):
        self.page.keyboard.press("Escape")
        self.text.get_by_text(text).first.click()

    def hover(self, text):
        shown = self.editor.locator(".monaco-hover:visible").filter(has_text="·")

        def is_shown():
            # A hover does not come if the editor is redrawn under a resting mouse.
            self.page.mouse.move(0, 0)
            self.point_at(text)
            with suppress(WaitError):
                shown.wait_for(timeout=3000)
            return shown.count()

        until(is_shown)
        return shown

    def copied_by(self, action):
        self.page.evaluate("navigator.clipboard.writeText('')")
        action()
        return until(lambda: self.page.evaluate("navigator.clipboard.readText()"))

"""Runs the projects of projects.toml and writes runs.jsonl: `python -m datasets.outputs.record`."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import tomllib
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from subprocess import DEVNULL, PIPE, STDOUT
from typing import Any

HERE = Path(__file__).parent
RUNS = HERE / "runs.jsonl"

# No tool may reach beyond loopback.
OFFLINE = dict(
    setting.split("=", 1)
    for setting in """LANG=C.UTF-8 GOPROXY=off GOTOOLCHAIN=local CARGO_NET_OFFLINE=true
    UV_PYTHON_DOWNLOADS=never UV_NO_CONFIG=1 PIP_CONFIG_FILE=/dev/null
    PIP_DISABLE_PIP_VERSION_CHECK=1 npm_config_update_notifier=false npm_config_audit=false
    npm_config_fetch_retries=0 pnpm_config_update_notifier=false DOTNET_CLI_TELEMETRY_OPTOUT=1
    DOTNET_NOLOGO=1 DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1 MSBUILDDISABLENODEREUSE=1
    UseSharedCompilation=false POWERSHELL_TELEMETRY_OPTOUT=1 POWERSHELL_UPDATECHECK=Off
    GRADLE_OPTS=-Dorg.gradle.daemon=false GIT_TERMINAL_PROMPT=0 GIT_AUTHOR_NAME=demo
    GIT_COMMITTER_NAME=demo EMAIL=demo@example.invalid PYTHONDONTWRITEBYTECODE=1""".split()
)
INHERITED = ("PATH", "RUSTUP_HOME", "DOTNET_ROOT", "JAVA_HOME", "GOCACHE")


class StatusInPath(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        first = self.path.split("/")[1]
        self.send_response(int(first) if first.isdecimal() else 404)
        self.send_header("Content-Length", "0")
        self.end_headers()

    def log_message(self, *_: Any) -> None:
        pass


def variants(command: str, label: str, hide: str = "") -> Iterator[tuple[str, list[str]]]:
    labels = label.split("|")
    yield command, labels
    if hide:
        yield f"{command} 2>&1 | tail -5", labels
        yield f"{command} || true", labels
        yield f"{command}; echo done", labels
        # The first lines may say nothing. They must still not give the opposite verdict.
        yield f"{command} 2>&1 | head -8", sorted({*labels, "ok"})


def scrubbed(output: str, root: str) -> str:
    output = output.replace(root, "/demo")
    for folder in sorted(os.environ["PATH"].split(os.pathsep), key=len, reverse=True):
        prefix = re.sub(r"/(?:node_modules/\.)?bin$", "", folder)
        if prefix.count("/") > 1 and not prefix.startswith("/usr"):
            output = output.replace(prefix, "/tools")
    output = re.sub(r"(?<=central \()https://[^)]+", "https://registry.invalid", output)  # Maven
    output = output.replace(f"{sys.base_prefix}/lib/py", "/usr/lib/py")
    return output.replace(f"{Path.home()}/", "/demo/home/")


def record(name: str, project: dict[str, Any], urls: dict[str, str]) -> Iterator[dict[str, Any]]:
    with tempfile.TemporaryDirectory() as root:
        folder = Path(root, "project")
        for path in (folder, Path(root, "home")):
            path.mkdir()
        if jest := shutil.which("jest"):  # npx looks in node_modules, not on PATH
            Path(root, "node_modules").symlink_to(Path(jest).parents[1])
        for file, text in project.get("files", {}).items():
            (folder / file).parent.mkdir(parents=True, exist_ok=True)
            (folder / file).write_text(text)
        env = {key: os.environ[key] for key in INHERITED if key in os.environ}
        env |= {**OFFLINE, "TMPDIR": root, "HOME": f"{root}/home"}
        env["GRADLE_USER_HOME"] = f"{root}/home/gradle"
        env |= dict.fromkeys(("npm_config_registry", "pnpm_config_registry"), urls["$OPEN"])

        def run(*words: str) -> subprocess.CompletedProcess[str]:
            return subprocess.run(
                words, cwd=folder, env=env, text=True, stdin=DEVNULL, stdout=PIPE, stderr=STDOUT
            )

        version = run("bash", "-c", project["version"]).stdout.strip()
        for entry in project["runs"]:
            for command, labels in variants(*entry):
                for variable, url in urls.items():
                    command = command.replace(variable, url)
                done = run(*project.get("shell", ["bash", "-c"]), command)
                yield {
                    "project": name,
                    "version": version,
                    "command": command,
                    # As a shell reports a signal.
                    "exit": done.returncode if done.returncode >= 0 else 128 - done.returncode,
                    "expected": labels,
                    "output": scrubbed(done.stdout, root),
                }


def main(names: list[str]) -> None:
    projects = tomllib.loads((HERE / "projects.toml").read_text())
    server = ThreadingHTTPServer(("127.0.0.1", 0), StatusInPath)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        ports = {"$OPEN": server.server_port, "$CLOSED": unheard.getsockname()[1]}
        urls = {variable: f"http://127.0.0.1:{port}" for variable, port in ports.items()}
        for name in names or projects:
            fresh = list(record(name, projects[name], urls))
            old = map(json.loads, RUNS.read_bytes().splitlines()) if RUNS.exists() else ()
            runs = [run for run in old if run["project"] != name] + fresh
            runs.sort(key=lambda run: run["project"])
            RUNS.write_text("".join(json.dumps(run, ensure_ascii=False) + "\n" for run in runs))


if __name__ == "__main__":
    main(sys.argv[1:])

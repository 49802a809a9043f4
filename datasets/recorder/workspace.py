"""A throwaway home folder that holds a scenario's project and the tools it runs."""

import importlib.util
import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from .scenario import Project

PYTEST_MODULES = ("pytest", "_pytest", "py", "pluggy", "iniconfig", "packaging", "pygments")
PYTEST_LAUNCHER = "#!/usr/bin/env python3\nimport pytest\nraise SystemExit(pytest.main())\n"


@contextmanager
def temporary_home(project: Project) -> Iterator[Path]:
    # DSH's sandbox replaces /tmp with an empty, writable folder, which no real home is.
    with TemporaryDirectory(dir="/var/tmp") as folder:
        home = Path(folder).resolve()
        _install_pytest(home)
        _check_out(project, home)
        yield home


def tool_environment(home: Path) -> dict[str, str]:
    """System programs and pytest only, offline, under a made-up identity."""
    return {
        "PATH": f"{home}/.local/bin:/usr/local/bin:/usr/bin:/bin",
        "PYTHONPATH": f"{home}/.local/lib",
        "PYTHONDONTWRITEBYTECODE": "1",
        "LC_ALL": "C.UTF-8",
        "NPM_CONFIG_OFFLINE": "true",
        "NPM_CONFIG_UPDATE_NOTIFIER": "false",
        "GIT_CONFIG_NOSYSTEM": "1",
        "GIT_CONFIG_GLOBAL": os.devnull,
        "GIT_AUTHOR_NAME": "dev",
        "GIT_AUTHOR_EMAIL": "dev@example.com",
        "GIT_COMMITTER_NAME": "dev",
        "GIT_COMMITTER_EMAIL": "dev@example.com",
    }


def _install_pytest(home: Path) -> None:
    """Copy ours, so that neither its plugins nor its location can show in a log."""
    library = home / ".local/lib"
    library.mkdir(parents=True)
    for name in PYTEST_MODULES:
        spec = importlib.util.find_spec(name)
        if spec is None or spec.origin is None:
            raise ModuleNotFoundError(f"Recording needs {name}: install the test extra.")
        if spec.submodule_search_locations:
            shutil.copytree(Path(spec.origin).parent, library / name)
        else:
            shutil.copy(spec.origin, library)
    _write(home / ".local/bin/pytest", PYTEST_LAUNCHER)


def _check_out(project: Project, home: Path) -> None:
    folder = home / project.name
    for name, content in project.files.items():
        _write(folder / name, content)
    for command in ("init -q -b main", "add .", "commit -q -m Import"):
        git = ["git", *command.split()]
        subprocess.run(git, cwd=folder, env=tool_environment(home), check=True)


def _write(path: Path, content: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content, encoding="utf-8")
    if content.startswith("#!"):
        path.chmod(0o755)

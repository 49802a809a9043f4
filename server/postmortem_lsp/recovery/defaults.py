"""The default permissions that the user chose in DSH's front ends.

Each profile saves its own, and the runtime applies only that of `sdk`, which is seldom the one
in which the user made the choice.
"""

from collections.abc import Iterator
from pathlib import Path

import yaml

from postmortem_lsp.readers.dsh.setup import Sandbox, sandbox_named


def saved_defaults(home: Path) -> Iterator[Sandbox]:
    # Releases before 0.2 keep one settings file for all profiles.
    for file in [*home.glob("settings.yaml"), *home.glob("profiles/*/cordis.patch.yml")]:
        try:
            # This loader builds only strings, lists and dicts, and passes over DSH's `!!js` tags.
            tree = yaml.load(file.read_bytes(), yaml.BaseLoader)
            yield from map(sandbox_named, _presets_in(tree))
        except (OSError, yaml.YAMLError, RecursionError):
            yield "read-only"


def _presets_in(tree: object) -> Iterator[object]:
    if isinstance(tree, dict):
        if "defaultPreset" in tree:
            yield tree["defaultPreset"]
        tree = list(tree.values())
    for branch in tree if isinstance(tree, list) else ():
        yield from _presets_in(branch)

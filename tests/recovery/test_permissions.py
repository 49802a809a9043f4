"""What the new agent can really write, on the real runtime and its real sandbox."""

import pytest

from datasets.recorder.model import Reply
from postmortem_lsp.logs.log import Log
from postmortem_lsp.readers.dsh.setup import setup_of
from tests.support.cli import postmortem
from tests.support.runtime import bash, logs, rows_in

READ, WRITE, FULL = "read-only", "workspace-write", "danger-full-access"
WRITABLE = {READ: [], WRITE: ["inside"], FULL: ["inside", "outside"]}
PATCH = "- id: permission\n  config:\n    defaultPreset: read-only\n"
POLICY = """- id: sandbox-policy
  config: {mode: !!js "'read-only'"}
"""


@pytest.mark.parametrize(
    ("old", "variable", "saved", "expected"),
    [
        (READ, FULL, {}, READ),
        (WRITE, FULL, {}, WRITE),
        (FULL, FULL, {}, FULL),
        (None, FULL, {}, READ),
        (FULL, None, {}, WRITE),
        (FULL, READ, {}, READ),
        (FULL, None, {"cordis.patch.yml": POLICY}, READ),
        (FULL, None, {"profiles/web/cordis.patch.yml": PATCH}, READ),
        (FULL, None, {"settings.yaml": "permission:\n  defaultPreset: read-only\n"}, READ),
    ],
)
def test_no_wider_than_the_old_session_or_the_default(
    serve, project, failed, tmp_path, home, monkeypatch, old, variable, saved, expected
):
    serve([bash("touch inside ../outside"), Reply("Done.")])
    if variable:
        monkeypatch.setenv("DSH_PERMISSION_MODE", variable)
    for name, text in saved.items():
        (home / ".dsh" / name).parent.mkdir(parents=True, exist_ok=True)
        (home / ".dsh" / name).write_text(text)
    done = postmortem("recover", failed(sandbox=old).write(tmp_path), "--yes")

    assert f"({expected})." in done.stdout, done.stdout + done.stderr
    assert sorted(file.name for file in project.parent.glob("**/*side")) == WRITABLE[expected]
    [new] = logs()
    assert rows_in(new, "sandbox/mode")[-1]["data"]["mode"] == expected
    may_ask = old is not None and variable != FULL
    assert (rows_in(new, "approval/policy")[-1]["data"]["policy"] == "ask") == may_ask
    assert {name: (home / ".dsh" / name).read_text() for name in saved} == saved


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([], FULL),
        ([("sandbox/mode", {"mode": READ})], READ),
        ([("sandbox/mode", {"mode": READ}), ("sandbox/mode", {"mode": WRITE})], WRITE),
        ([("sandbox/mode", {"mode": "everything"})], READ),
        ([("sandbox/mode", {"mode": [FULL]})], READ),
        ([("sandbox/mode", None)], READ),
        ([("permission/preset", {"preset": "auto"})], WRITE),
        ([("plan/mode", {"active": True})], READ),
        ([("plan/mode", {"active": True}), ("plan/mode", {"active": False})], FULL),
    ],
)
def test_the_last_permissions_count(failed, tmp_path, rows, expected):
    log = failed(sandbox=FULL)
    for row in rows:
        log.row(*row)
    assert setup_of(Log(log.write(tmp_path))).sandbox == expected


def test_a_damaged_row_may_have_narrowed_them(failed, tmp_path):
    content = failed(sandbox=FULL).plain() + b'{"type":"sandbox/mo\n'
    assert setup_of(Log(tmp_path, content)).sandbox == READ

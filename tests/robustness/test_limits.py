"""Logs that are built to be costly get a result or one line, within a cap on memory and CPU."""

import json
import sys
import zipfile

import pytest
from zstandard import FRAME_HEADER, compress

from postmortem_lsp.logs import limits
from postmortem_lsp.logs.limits import MIB
from tests.support.claude_code import SESSION, ClaudeCodeLog
from tests.support.cli import postmortem, refusal_of
from tests.support.codex import CodexLog
from tests.support.dsh import TESTS_FAIL, DshLog, session_id

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")

LOG = DshLog().turn().bash("pytest", TESTS_FAIL, 1).end()
START = LOG.compressed()
CHILD_FAILED = "failed before it finished"


def capped(mebibytes=512):
    """The cap on CPU is many times what any case needs. It only ends a run that has gone wrong."""
    import resource

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (mebibytes * MIB,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (60, 60))

    return {"preexec_fn": cap}


def turns(count):
    return compress(
        b"".join(b'{"type":"turn/start","data":{"turn":%d}}\n' % n for n in range(count))
    )


# A block that holds the start of another frame, whose blocks are all that follow.
FRAME_IN_A_BLOCK = b"\x30\0\0" + FRAME_HEADER + b"\0\0"
REFUSED = {
    "1024 MiB when decoded": lambda: compress(b'{"type":"x","a":"%s"}\n' % (b"a" * MIB)) * 1030,
    "over the limit of 64 MiB": lambda: compress(b"a" * MIB) * 70,
    "5,000,000 lines": lambda: compress(b"\n" * MIB) * 100,
    "opening brackets": lambda: compress(b"[" + b"{}," * 20_000_000 + b"{}]\n"),
    "200,000 turns": lambda: turns(300_000),
    "100,000 damaged lines": lambda: compress(b"x\n\n" * 2_000_000),
    "10,000 damaged zstd frames": lambda: FRAME_HEADER * 2_000_000,
    "zstd blocks": lambda: FRAME_HEADER + b"\0\0" + FRAME_IN_A_BLOCK * 20_000,
}
READ = {
    "a window of 2 GiB": lambda: FRAME_HEADER + b"\0\xa8\x09\0\0a" + compress(b"\n"),
    "empty frames": lambda: compress(b"") * 3_000_000,
    "skippable frames": lambda: b"\x50\x2a\x4d\x18\0\0\0\0" * 300_000,
    "a line of 20 MB": lambda: compress(b'{"type":"x","a":"%s"}\n' % (b"[1,2,3,4]," * 2_000_000)),
}


@pytest.mark.parametrize("limit", REFUSED)
def test_past_a_limit_comes_a_refusal_that_names_it(limit, tmp_path):
    (tmp_path / "log").write_bytes(START + REFUSED[limit]())
    assert limit in refusal_of(tmp_path / "log", **capped())


@pytest.mark.parametrize("tail", READ.values(), ids=list(READ))
def test_an_odd_tail_hides_no_finding(tail, tmp_path):
    (tmp_path / "log").write_bytes(START + tail())
    assert "test-failure" in postmortem(tmp_path / "log", **capped()).stdout


def test_a_foreign_file_of_huge_lines_is_not_held_in_memory(tmp_path):
    (tmp_path / "log").write_bytes(compress(b"a" * 40 * MIB + b"\n") * 20)
    assert "not a session log" in refusal_of(tmp_path / "log", **capped())


def test_running_out_of_memory_is_one_line(tmp_path):
    (tmp_path / "log").write_bytes(START + turns(limits.TURNS - 1))
    assert "not enough memory" in refusal_of(tmp_path / "log", **capped(128))


def zip_of(folder, members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(folder / "export.zip", "w", method, compresslevel=1) as zipped:
        for name, pieces in members.items():
            with zipped.open(name, "w") as member:
                member.writelines(pieces)
    return folder / "export.zip"


@pytest.mark.parametrize(
    ("members", "method", "cause"),
    [
        (dict.fromkeys(map(str, range(20_001)), ()), zipfile.ZIP_STORED, "20,000 files"),
        ({"session.jsonl": [LOG.plain(), *[bytes(MIB)] * 70]}, zipfile.ZIP_DEFLATED, "64 MiB"),
        ({"session.jsonl": [START, *[bytes(MIB)] * 257]}, zipfile.ZIP_DEFLATED, "256 MiB"),
        ({"session.jsonl": [START]}, zipfile.ZIP_BZIP2, "Deflate"),
        ({"a/" * 20_000 + "session.jsonl": [START]}, zipfile.ZIP_STORED, "not that of one session"),
        ({"../session.jsonl": [START]}, zipfile.ZIP_STORED, "not that of one session"),
    ],
    ids=["members", "bomb", "zstd bomb", "bzip2", "deep path", "path that leads out"],
)
def test_a_costly_zip_is_refused(members, method, cause, tmp_path):
    assert cause in refusal_of(zip_of(tmp_path, members, method), **capped())


def logs_that_name_each_other(folder):
    logs = [DshLog(number=n, origin="subagent", parentSession=session_id(0)) for n in range(12)]
    for log in logs:
        log.turn()
        for other in logs:
            log.hear_from(other, CHILD_FAILED)
        path = log.end().write(folder)
    return path


def dsh_with_children(version, count):
    log = DshLog(version).turn()
    for number in range(count):
        log.hear_from(log.delegate(f"Part {number}").fail("SERVER"), CHILD_FAILED)
    return log.end()


def export_with_children(folder):
    log = dsh_with_children(4, 2000)
    members = {f"subagents/{each.id}/session.v4.jsonl": each.lines() for each in log.children}
    return zip_of(folder, {"session.v4.jsonl": log.lines(), **members})


def claude_code_with_children(folder):
    log = ClaudeCodeLog().prompt("Go")
    for agent in (f"a{number:016x}" for number in range(2000)):
        child = ClaudeCodeLog(agent=agent).prompt("Look").api_error("Prompt is too long")
        child.write(folder / SESSION / "subagents" / f"agent-{agent}.jsonl")
        log.tool("Task", {"prompt": "Look"}, details={"agentId": agent})
    return log.reply("Over.").write(folder / f"{SESSION}.jsonl")


def codex_with_children(folder):
    log = CodexLog().prompt("Go")
    for _ in range(2000):
        child = log.child().prompt("Look").fail("No")
        child.store(folder)
        log.tool("spawn_agent", {"message": "Look"}, json.dumps({"agent_id": child.id}))
        status = json.dumps({"status": {child.id: {"errored": "No"}}})
        log.tool("wait_agent", {"targets": [child.id]}, status)
    return log.reply("Over.").store(folder)


def oldest_dsh_with_children(folder):
    return dsh_with_children(0, 2000).write(folder)


@pytest.mark.parametrize(
    "write",
    [
        *(logs_that_name_each_other, export_with_children, oldest_dsh_with_children),
        *(claude_code_with_children, codex_with_children),
    ],
)
def test_any_number_of_subagents_is_followed(write, tmp_path):
    assert "in a subagent" in postmortem(write(tmp_path), **capped()).stdout

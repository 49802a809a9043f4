"""Long logs of the three agents, with the sizes of rows and the mix of calls of real ones."""

import io

import msgspec
import zstandard

from tests.benchmarks.logs.dsh_home import WorkingLog
from tests.benchmarks.logs.material import Material
from tests.support.claude_code import ClaudeCodeLog
from tests.support.codex import CodexLog

_CALLS_PER_DSH_TURN = 40


def dsh(size, version=4):
    log = WorkingLog(Material(0), version)
    while log.size < size:
        log.begin(f"Fix the rounding in {log.chance.name()}")
        for _ in range(_CALLS_PER_DSH_TURN):
            log.work()
        log.finish()
    return log.compressed()


def repeated(dsh_log, times):
    """A compressed DSH log that does all its turns several times, numbered on."""
    stream = zstandard.ZstdDecompressor().stream_reader(dsh_log, read_across_frames=True)
    header, *rows = map(msgspec.json.decode, io.BufferedReader(stream))
    events, turns = rows[-1]["seq"] + 1, sum(row["type"] == "turn/start" for row in rows)
    compress = zstandard.ZstdCompressor(write_checksum=True).compress
    encode = msgspec.json.Encoder().encode_lines
    frames = [compress(encode([header]))]
    for _ in range(times):
        frames += (compress(encode(rows[at : at + 2])) for at in range(0, len(rows), 2))
        for row in rows:
            row["seq"] += events
            if isinstance(row["data"].get("turn"), int):
                row["data"]["turn"] += turns
    return b"".join(frames)


def claude_code(size):
    """Five public logs have 2.9 KB a row, 9.6 KB a call and 23 calls a turn; 42% are of Bash."""
    return _filled(ClaudeCodeLog(), _claude_code_turn, size)


def codex(size):
    """The one long public log has 3.1 KB a row, 15.5 KB a call and 11 calls a turn."""
    return _filled(CodexLog("legacy"), _codex_turn, size)


def _filled(log, add_turn, size):
    chance, written = Material(0), 0
    while written < size:
        before = len(log.rows)
        add_turn(log, chance)
        written += len(msgspec.json.encode(log.rows[before:]))
    return log.encode()


def _claude_code_turn(log, chance):
    log.prompt(chance.about(200))
    for _ in range(23):
        reply = {"message_id": f"msg_01{chance.getrandbits(88):022x}"}
        if chance.random() < 0.3:
            log.think(chance.about(1900), "tool_use", **reply)
        if chance.random() < 0.33:
            log.reply(chance.about(300), "tool_use", **reply)
        _claude_code_call(log, chance)
        log.rows[-2]["message"]["id"] = reply["message_id"]
        if chance.random() < 0.5:
            log.attachment("hook_success", content=chance.about(550))
    log.reply(chance.about(1000)).system("turn_duration")


def _claude_code_call(log, chance):
    kind, path = chance.random(), chance.path()
    if kind < 0.42:
        log.bash(*chance.shell(1200, looks=0.55))
    elif kind < 0.58:
        shown = chance.about(3300)
        log.tool("Read", {"file_path": path}, shown, details={"file": {"content": shown}})
    elif kind < 0.76:
        edit = {"file_path": path, "old_string": chance.about(600), "new_string": chance.about(900)}
        details = edit | {"originalFile": chance.about(11_000)}
        log.tool("Edit", edit, chance.about(700), details=details)
    elif kind < 0.89:
        hits = chance.about(400)
        log.tool("Grep", {"pattern": chance.name(), "path": path}, hits, details={"content": hits})
    else:
        task = {"taskId": str(chance.randrange(100)), "description": chance.about(400)}
        log.tool("TaskUpdate", task, "Updated the task", details=task)


def _codex_turn(log, chance):
    log.prompt(chance.about(200))
    for number in range(11):
        if number % 3 == 0:
            log.think(chance.randbytes(1100).hex()).say(chance.about(300))
        line, output, exit_code = chance.shell(6000, looks=0.8)
        log.shell(line, output, exit_code, workdir=log.directory)
        # The event that repeats the output comes before it, and two calls share a count of tokens.
        answer = log.rows.pop()
        if number % 2:
            log.rows.pop()
        log.command_ended(line, output, exit_code, log.call_id).rows.append(answer)
    log.reply(chance.about(1000))

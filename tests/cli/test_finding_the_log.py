import gzip
import json
import os
import zipfile

import pytest
import zstandard

from tests.support.cli import json_from, postmortem, refusal_of
from tests.support.dsh import DshLog, session_id


def project_in(home, directory):
    return home / ".dsh" / "sessions" / f"--{str(directory).strip('/').replace('/', '-')}--"


def finished(number=1, **header):
    return DshLog(number=number, **header).turn().reply("Done.").end()


def test_with_no_log_it_is_the_newest_top_level_session_of_the_project(home, tmp_path_factory):
    work = tmp_path_factory.mktemp("work")
    (work / ".git").mkdir()
    (work / "src").mkdir()
    sessions = [
        finished(1, cwd=str(work)),
        finished(2, cwd=str(work)),
        finished(3, cwd=str(work), origin="subagent", parentSession=session_id(2)),
        DshLog(number=4, cwd=str(work)),
        finished(5, cwd=f"{work}-other"),
    ]
    for age, session in enumerate(sessions):
        os.utime(session.write(project_in(home, work)), (1e9 + age, 1e9 + age))
    assert json_from("export", cwd=work)["sessionId"] == session_id(2)
    assert json_from("export", cwd=work / "src")["sessionId"] == session_id(2)
    (work / "data.jsonl").write_text('{"a": 1}\n')
    assert json_from("export", ".", cwd=work)["sessionId"] == session_id(2)
    assert "not that of one session" in refusal_of("src", cwd=work)
    assert "no session ran in this directory" in refusal_of(cwd=home)


def test_a_session_is_found_by_its_id(home):
    for number in (1 << 100, 1 << 101):
        finished(number).write(project_in(home, "/srv/app"))
    wanted = session_id(1 << 100)
    for name in (wanted, wanted.removeprefix("session-")[:8]):
        assert json_from("export", name)["sessionId"] == wanted
    assert "first eight characters" in refusal_of("0000")
    assert "2 sessions" in refusal_of("session-0000")
    assert "does not exist" in refusal_of(session_id(3))


def test_a_folder_stands_for_its_newest_generation(tmp_path):
    DshLog(version=0).turn().fail("AUTH").write(tmp_path)
    folder = finished().write(tmp_path).parent
    assert json_from("export", folder)["decision"] == "clean"


@pytest.mark.parametrize("wrapper", ["", "export/"])
def test_an_exported_zip_is_read_with_its_subagents(tmp_path, wrapper):
    child = DshLog(number=2, origin="subagent", parentSession=session_id(1)).turn().fail("QUOTA")
    parent = DshLog().turn().user("It ended.", "subagent-settled", senderSessionId=child.id)
    with zipfile.ZipFile(tmp_path / "export.zip", "w") as archive:
        archive.writestr(f"{wrapper}session.v4.jsonl", parent.reply("Done.").end().plain())
        archive.writestr(f"{wrapper}subagents/{child.id}/session.v4.jsonl", child.plain())
    [finding] = json_from("export", tmp_path / "export.zip")["findings"]
    assert (finding["cause"], finding["subagentSessionId"]) == ("provider-quota", child.id)


BAD_FILES = {
    "empty": (b"", "empty"),
    "blank": (b"\xef\xbb\xbf\r\n\r\n", "empty"),
    "empty frame": (zstandard.compress(b""), "empty"),
    "binary": (bytes(range(256)) * 9, "binary"),
    "prose": (b"Dear diary,\nit failed.\n", "not a session log"),
    "other JSONL": (b'{"type": "click", "data": {}}\n' * 99, "not a session log"),
    "pretty": (json.dumps(finished().rows[0], indent=2).encode(), "one record on each line"),
    "array": (json.dumps(finished().rows).encode(), "one record on each line"),
    "gzip": (gzip.compress(finished().plain()), "gzip"),
    "UTF-16": (finished().plain().decode().encode("utf-16"), "UTF-16"),
    "cut frame": (finished().compressed()[:20], "cut off"),
    "cut line": (finished().plain()[:20], "cut off"),
    "bad zip": (b"PK\x03\x04" + bytes(99), "zip is damaged"),
}


@pytest.mark.parametrize(("content", "cause"), BAD_FILES.values(), ids=list(BAD_FILES))
def test_a_bad_file_gets_one_line_that_names_the_cause_and_not_the_path(tmp_path, content, cause):
    path = tmp_path / "private-name.jsonl"
    path.write_bytes(content)
    message = refusal_of(path)
    assert cause in message
    assert "private-name" not in message


def test_what_is_no_file_is_named(tmp_path):
    assert "does not exist" in refusal_of(tmp_path / "gone.jsonl")
    assert "not that of one session" in refusal_of(tmp_path)
    os.mkfifo(tmp_path / "pipe")
    assert "not a regular file" in refusal_of(tmp_path / "pipe")


@pytest.mark.parametrize("name", ["-", "/dev/stdin"])
def test_a_piped_log_is_read_and_no_copy_is_left(tmp_path, monkeypatch, name):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))
    log = DshLog().turn("Mend the fees").fail("QUOTA")
    for content in (log.plain(), log.compressed()):
        shown = postmortem("show", name, input=content, encoding=None).stdout
        assert b"Mend the fees" in shown
        assert b"provider-quota" in shown
    assert "empty" in refusal_of(name, input="")
    assert not list(scratch.iterdir())


def test_a_deleted_working_directory_matters_only_to_what_needs_it(home, tmp_path):
    finished(1 << 100).write(project_in(home, "/srv/app"))

    def deleted():
        (gone := tmp_path / "gone").mkdir()
        return {"cwd": gone, "preexec_fn": gone.rmdir}

    for words in ([], ["a.jsonl"], ["."], ["scan", "."], ["scan", "--here"], ["recovery"]):
        assert "directory no longer exists" in refusal_of(*words, **deleted())
    for words in ([session_id(1 << 100)], ["scan", "--paths"]):
        assert postmortem(*words, **deleted()).returncode == 0


def test_hints_repeat_an_id_but_never_a_path(home):
    log = DshLog(number=1 << 100).turn().fail("QUOTA").write(project_in(home, "/srv/app"))
    assert "postmortem show 00000010\n" in postmortem("00000010").stdout
    assert "postmortem show LOG\n" in postmortem(log).stdout


def test_likely_slips_are_pointed_the_right_way():
    assert "--turn" in (message := refusal_of("a.jsonl", "private.jsonl"))
    assert "private" not in message
    assert "postmortem export" in refusal_of("--json")
    assert "takes no log" in refusal_of("demo", "lsp")
    assert "--problems" in postmortem("help", "show").stdout

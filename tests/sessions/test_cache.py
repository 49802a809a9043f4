import os
import stat
import subprocess
import time

import platformdirs
import pytest

from postmortem_lsp.sessions import cache, scan
from tests.support.cli import COMMAND
from tests.support.dsh import DshLog
from tests.support.many import clean, delegating, failing, idle


def scan_counting(*places, **options):
    """The rows, and how many files had to be read."""
    reads = []
    rows = scan(*places, progress=lambda done, total: reads.append(done), **options)
    return rows, len(reads)


def cache_folder():
    return platformdirs.user_cache_path("postmortem-lsp", appauthor=False)


def cause_of(log, *places):
    return next(row.cause for row in scan(*places) if row.session_id == log.id)


def test_only_what_changed_is_read_again(tmp_path):
    log = clean(1)
    for each in (log, failing(2), *delegating(3), *delegating(4, version=0), delegating(5)[0]):
        each.write(tmp_path)
    (tmp_path / "notes.txt").write_text("No log")
    rows, reads = scan_counting(tmp_path)
    assert reads == 8
    assert scan_counting(tmp_path) == (rows, 0)
    log.turn().fail("QUOTA").write(tmp_path)
    assert cause_of(log, tmp_path) == "provider-quota"
    assert scan_counting(tmp_path, cache=False)[1] == 8


def test_a_rewrite_of_the_same_size_and_time_is_noticed(tmp_path):
    path = idle(clean(1, "One").write(tmp_path, compressed=False))
    before = path.stat()
    scan(tmp_path)
    time.sleep(0.02)  # the file system's clock is coarse
    clean(1, "Two").write(tmp_path, compressed=False)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert scan(tmp_path)[0].title == "Two"


def test_an_open_turn_dies_while_its_file_stays_the_same(tmp_path, monkeypatch):
    DshLog().turn().ask("bash", {"command": "make"}).write(tmp_path)
    clean(2).write(tmp_path)

    def states(**options):
        rows, reads = scan_counting(tmp_path, **options)
        return {(row.state, row.cause) for row in rows} - {("completed", None)}, reads

    assert states() == ({("open", None)}, 2)
    assert states() == ({("open", None)}, 0)
    later = time.time() + 31 * 60
    monkeypatch.setattr(time, "time", lambda: later)
    assert states() == ({("unfinished", "runtime-killed")}, 1)
    assert states() == ({("unfinished", "runtime-killed")}, 0)
    assert states(idle_minutes=60) == ({("open", None)}, 1)


@pytest.mark.parametrize("version", [0, 4])
@pytest.mark.parametrize("child_is_scanned", [True, False])
def test_a_parent_follows_its_subagents_log(tmp_path, version, child_is_scanned):
    parent, child = delegating(1, version=version)
    folder = parent.write(tmp_path).parent
    place = tmp_path if child_is_scanned else folder
    assert cause_of(parent, place) is None
    path = child.write(tmp_path)
    assert cause_of(parent, place) == "test-failure"
    delegating(1, clean, version)[1].write(tmp_path)
    assert cause_of(parent, place) is None
    child.write(tmp_path)
    assert cause_of(parent, place) == "test-failure"
    path.unlink()
    assert cause_of(parent, place) is None


def test_it_is_private_and_holds_neither_secrets_nor_paths(tmp_path):
    secret = "ghp_" + "a1B2" * 9
    logs = tmp_path / "client-name"
    for log in (clean(1, f"Deploy with {secret}", cwd="/home/robin/shop"), *delegating(2)):
        log.write(logs)
    scan(logs)
    [file] = cache_folder().iterdir()
    assert [stat.S_IMODE(each.stat().st_mode) for each in (file.parent, file)] == [0o700, 0o600]
    content = file.read_bytes()
    assert b"Deploy with" in content
    assert not [word for word in (secret, "robin", "client-name") if word.encode() in content]


def test_without_excerpts_no_text_is_stored_or_shown(tmp_path):
    clean(1, "Private words").write(tmp_path)
    assert scan(tmp_path, excerpts=False)[0].title == ""
    [file] = cache_folder().iterdir()
    assert b"Private" not in file.read_bytes()
    assert scan(tmp_path)[0].title == "Private words"
    [row], reads = scan_counting(tmp_path, excerpts=False)
    assert (row.title, row.project, reads) == ("", "", 0)


def test_a_deleted_logs_title_goes_with_the_next_scan(tmp_path):
    path = clean(1, "Private words").write(tmp_path)
    scan(tmp_path)
    path.unlink()
    assert scan(tmp_path) == []
    assert not any(b"Private" in file.read_bytes() for file in cache_folder().iterdir())


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[:-9], lambda data: data.replace(b"tests", b"pests")],
)
def test_damage_only_costs_a_reading(tmp_path, damage):
    failing(1).write(tmp_path)
    rows = scan(tmp_path)
    [file] = cache_folder().iterdir()
    file.write_bytes(damage(file.read_bytes()))
    assert scan_counting(tmp_path) == (rows, 1)
    assert scan_counting(tmp_path) == (rows, 0)


def test_a_folder_that_cannot_be_made_is_no_failure(tmp_path):
    failing(1).write(tmp_path)
    cache_folder().parent.mkdir(parents=True)
    cache_folder().write_text("A file is in the way")
    assert [row.cause for row in scan(tmp_path)] == ["test-failure"]


def test_a_new_version_or_changed_code_starts_afresh(tmp_path, monkeypatch):
    logs, source = tmp_path / "logs", tmp_path / "package" / "sessions" / "cache.py"
    source.parent.mkdir(parents=True)
    source.write_text("")
    monkeypatch.setattr(cache, "__file__", str(source))
    failing(1).write(logs)
    assert [scan_counting(logs)[1] for _ in range(2)] == [1, 0]
    source.write_text("changed")
    assert [scan_counting(logs)[1] for _ in range(2)] == [1, 0]
    monkeypatch.setattr(cache, "__version__", "99")
    assert scan_counting(logs)[1] == 1


def test_an_interrupted_scan_keeps_what_it_has_read(tmp_path):
    for number in range(5):
        clean(number).write(tmp_path)

    def interrupt(done, total):
        if done == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        scan(tmp_path, progress=interrupt)
    assert scan_counting(tmp_path)[1] == 2


def test_processes_share_it(tmp_path):
    for number in range(30):
        failing(number).write(tmp_path)
    command = [*COMMAND, "scan", "--json", tmp_path]
    scans = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(3)]
    [output] = {each.communicate()[0] for each in scans}
    assert output.count(b'"test-failure"') == 30
    assert scan_counting(tmp_path, excerpts=False)[1] == 0
    assert len(list(cache_folder().iterdir())) == 1

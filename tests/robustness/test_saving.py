"""The ways in which people and programs save a log."""

import json
import zipfile

import pytest
import zstandard

from postmortem_lsp.errors import PostmortemError
from postmortem_lsp.sessions import analyse
from tests.support.outputs import exported, timeline_of
from tests.support.samples import SAMPLES, analysis_of, each_sample, frames_of, lines_of, plain

BOM = b"\xef\xbb\xbf"
SAME_LINES = {
    "CRLF": lambda rows: plain(rows).replace(b"\n", b"\r\n"),
    "BOM": lambda rows: BOM + plain(rows),
    "no last line end": lambda rows: plain(rows).rstrip(),
    "blank lines at the end": lambda rows: plain(rows) + b"\n \r\n",
    "indented": lambda rows: b"".join(b" \t" + line for line in lines_of(rows)),
    "spacing": lambda rows: plain(rows, separators=(" , ", " : ")),
    "key order": lambda rows: plain(rows, sort_keys=True),
    "no escapes": lambda rows: plain(rows, ensure_ascii=False),
    "more escapes": lambda rows: plain(rows).replace(b"/", b"\\/").replace(b"y", b"\\u0079"),
    "one frame": lambda rows: zstandard.compress(BOM + plain(rows), 19),
    "a frame for each line": lambda rows: b"".join(frames_of(lines_of(rows))),
}


@each_sample
@pytest.mark.parametrize("save", SAME_LINES.values(), ids=list(SAME_LINES))
def test_the_way_of_saving_changes_nothing(rows, save, tmp_path):
    rows = json.loads(json.dumps(rows).replace("Fix the", "修复 \\u2028😀 the"))
    (tmp_path / "renamed.txt").write_bytes(save(rows))
    saved, clean = analyse(tmp_path / "renamed.txt", ended=True), analysis_of(plain(rows))
    assert (exported(saved), timeline_of(saved)) == (exported(clean), timeline_of(clean))
    assert "damaged-log" not in exported(saved)


@each_sample
def test_blank_lines_change_only_line_numbers(rows):
    spaced = analysis_of(b"\n" + plain(rows).replace(b"\n", b"\r\n\r\n"))
    assert timeline_of(spaced) == timeline_of(analysis_of(plain(rows)))


@each_sample
def test_line_ends_of_cr_alone_are_named(rows):
    with pytest.raises(PostmortemError, match="CR alone"):
        analysis_of(plain(rows).replace(b"\n", b"\r"))


@pytest.mark.parametrize("name", ["log.jsonl", "./log.jsonl", "/a/log.jsonl", "a\\b\\log.jsonl"])
@pytest.mark.parametrize("pack", [bytes, zstandard.compress])
def test_a_zip_is_read_however_it_spells_its_paths(name, pack, tmp_path):
    content = plain(SAMPLES["dsh-v4"])
    with zipfile.ZipFile(tmp_path / "export", "w", zipfile.ZIP_DEFLATED) as zipped:
        zipped.writestr(name, pack(content))
    assert exported(analyse(tmp_path / "export", ended=True)) == exported(analysis_of(content))

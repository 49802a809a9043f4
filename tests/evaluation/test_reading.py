import json

import pytest

from postmortem_lsp.errors import PostmortemError
from postmortem_lsp.evaluation.annotations import evaluate_annotations
from postmortem_lsp.evaluation.corpus import evaluate_corpus
from postmortem_lsp.evaluation.paired import evaluate_paired
from tests.support.cli import refusal_of
from tests.support.evaluation import SETS, records_in, run


def lines(records, ending="\n", **options):
    return ending.join(json.dumps(record, **options) for record in records)


SAVINGS = {
    "crlf": lambda rs: (lines(rs, "\r\n") + "\r\n").encode(),
    "bom": lambda rs: lines(rs).encode("utf-8-sig"),
    "joined files with boms": lambda rs: lines(rs, "\n\ufeff").encode("utf-8-sig"),
    "utf-16": lambda rs: lines(rs, "\r\n").encode("utf-16"),
    "blank lines": lambda rs: ("\n \n" + lines(rs, "\n\n\t\n") + "\n\n").encode(),
    "array": lambda rs: json.dumps(rs).encode(),
    "indented array": lambda rs: json.dumps(rs, indent=2).replace("\n", "\r\n").encode("utf-8-sig"),
    "through jq": lambda rs: lines(rs, indent=2, sort_keys=True).encode(),
}


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize(
    ("evaluate", "source"),
    [
        (evaluate_paired, "paired-v1/records.jsonl"),
        (evaluate_corpus, "corpus-v1/records.jsonl"),
        (evaluate_annotations, "annotations-v1/annotations.jsonl"),
    ],
)
def test_how_a_file_was_saved_changes_nothing(tmp_path, evaluate, source, saving):
    (tmp_path / "clean").write_bytes((SETS / source).read_bytes())
    (tmp_path / "saved").write_bytes(SAVINGS[saving](records_in(SETS / source)))
    assert evaluate(tmp_path / "saved") == evaluate(tmp_path / "clean")


def test_a_data_frames_floats_and_nulls_are_read(tmp_path):
    runs = [run(1, "baseline", toolCalls=3.0, elapsedMs=None), run(1, "postmortem", elapsedMs=0.5)]
    (tmp_path / "runs").write_text(lines(runs))
    result = evaluate_paired(tmp_path / "runs")
    assert (result.tool_calls.mean_delta, result.elapsed_ms) == (-2, None)


GOOD = json.dumps(run(1, "baseline")).encode()


@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        (GOOD[:40], "not valid JSON"),
        (b"pairId,arm", "not valid JSON"),
        (b'{"a":' * 100_000, "not valid JSON"),
        (GOOD.replace(b"same", b"\\ud800"), "not valid JSON"),
        (GOOD.replace(b"same", b"\xff"), "not UTF-8"),
        (b"7", "Expected `object`"),
        (GOOD.replace(b"true", b'"false"'), "success"),
        (GOOD.replace(b"baseline", b"control"), "arm"),
        (GOOD.replace(b"toolCalls", b"toolcalls"), "toolcalls"),
        *(
            (GOOD.replace(b": 1}", b': 1, "elapsedMs": %s}' % value), "elapsedMs")
            for value in (b"-1", b"NaN", b"1e999", b"9" * 400)
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_malformed_record_is_named_by_file_and_line(tmp_path, bad, reason):
    (tmp_path / "runs.jsonl").write_bytes(b"\r\n".join([GOOD, b"", bad, GOOD]))
    with pytest.raises(PostmortemError, match=rf"^runs\.jsonl, line 3: .*{reason}"):
        evaluate_paired(tmp_path / "runs.jsonl")


def test_a_record_of_an_array_is_named_by_the_line_on_which_it_starts(tmp_path):
    text = json.dumps([run(1, "baseline"), run(1, "postmortem", toolCalls="many")], indent=2)
    (tmp_path / "runs.json").write_text(text)
    assert "runs.json, line 11: " in refusal_of("eval", "paired", tmp_path / "runs.json")


@pytest.mark.parametrize("command", ["paired", "verified", "corpus", "annotations"])
def test_each_command_refuses_in_one_line_without_a_path_or_a_secret(tmp_path, command):
    (tmp_path / "in.jsonl").write_text('\n{"sk-proj-Zq81mVx7Lw02Hd5Rt9Yb\\u001b[2J\\n": 1}\n')
    line = refusal_of("eval", command, tmp_path / "in.jsonl")
    assert line.startswith("postmortem: in.jsonl, line 2: ")
    assert "Zq81" not in line and "\x1b" not in line


@pytest.mark.parametrize(
    ("content", "reason"),
    [(None, "cannot be read"), (b"\n", "no records"), (b"[]", "no records"), (b"[" + GOOD, "ends")],
)
def test_a_missing_empty_or_cut_file_gives_no_result(tmp_path, content, reason):
    if content:
        (tmp_path / "runs").write_bytes(content)
    with pytest.raises(PostmortemError, match=reason):
        evaluate_paired(tmp_path / "runs")

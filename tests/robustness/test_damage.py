"""Logs that are cut, garbled or still growing."""

import random
from bisect import bisect_right
from itertools import accumulate

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from postmortem_lsp.errors import PostmortemError
from postmortem_lsp.logs.log import Log
from postmortem_lsp.outputs.report import report_text
from postmortem_lsp.sessions import analyse
from postmortem_lsp.sessions.views import Timeline
from tests.support.cli import postmortem
from tests.support.dsh import DshLog
from tests.support.outputs import exported, timeline_of
from tests.support.samples import (
    NOWHERE,
    SAMPLES,
    analysis_of,
    each_sample,
    frames_of,
    lines_of,
    trace_of,
)

each_container = pytest.mark.parametrize("pack", [list, frames_of], ids=["plain", "zstd"])
LINES = lines_of(SAMPLES["claude-code"])[:5]


def lines_in(content):
    log = Log(NOWHERE, content)
    return [line.strip() for _, line in log.new_lines()], log.is_torn


def damage_in(report):
    found = (each for each in report.findings if each.cause == "damaged-log")
    return [event.line for finding in found for event in finding.events]


@each_container
def test_a_cut_at_each_byte_gives_every_whole_line(pack):
    pieces = pack(LINES)
    content, ends = b"".join(pieces), [0, *accumulate(map(len, pieces))]
    for cut in range(1, len(content) + 1):
        lines, is_torn = lines_in(content[:cut])
        whole = bisect_right(ends, cut) - 1
        assert lines == [line.strip() for line in LINES[: len(lines)]], cut
        assert len(lines) - whole in (0, 1), cut
        lacks_only_its_line_end = pack is list and cut + 1 in ends
        assert is_torn == (cut not in ends and not lacks_only_its_line_end), cut


@each_sample
@each_container
def test_a_cut_log_is_diagnosed_up_to_the_cut_and_says_so(rows, pack):
    pieces, chance = pack(lines_of(rows)), random.Random(1)
    for whole in range(2, len(pieces)):
        before = b"".join(pieces[:whole])
        cut = analysis_of(before + pieces[whole][: chance.randrange(1, len(pieces[whole]) - 5)])
        assert trace_of(cut) == trace_of(analysis_of(before))
        assert cut.last_report.is_torn and damage_in(cut.last_report) == [whole + 1]


@each_container
def test_a_cut_in_the_first_record_is_refused(pack):
    first = pack(LINES)[0]
    for cut in range(4, len(first) - 5):
        with pytest.raises(PostmortemError, match="cut off"):
            analysis_of(first[:cut])


def halved(piece):
    return piece[: len(piece) // 2] + b"\n" * piece.startswith(b"{")


def zeroed(piece):
    return bytes(len(piece) - 1) + b"\n"


@each_sample
@each_container
@pytest.mark.parametrize("spoil", [halved, zeroed])
def test_a_bad_row_is_named_in_its_turn_and_the_others_are_read(rows, pack, spoil):
    lines = lines_of(rows)
    pieces, intact = pack(lines), analysis_of(b"".join(lines)).session
    for index in range(len(pieces) - 1):
        line = index + 1
        hit = analysis_of(b"".join([*pieces[:index], spoil(pieces[index]), *pieces[line:]]))
        blanked = analysis_of(b"".join([*lines[:index], b"\n", *lines[line:]]))
        assert calls_in(hit) == calls_in(blanked), line
        assert f"line {line}" in report_text(hit.reports), line
        turn = next((each for each in intact.turns if each.line <= line <= each.last_line), None)
        if turn and turn.line < turn.last_line:
            neighbour = line + 1 if line == turn.line else line - 1
            report = [r for r in hit.reports if r.turn.line <= neighbour][-1:] or hit.reports[:1]
            assert line in damage_in(report[0]), line


def calls_in(analysis):
    return [repr(call) for turn in analysis.session.turns for call in turn.calls]


def test_a_flipped_bit_in_a_frame_costs_only_that_frame_and_is_never_missed():
    frames, wanted = frames_of(LINES), [line.strip() for line in LINES]
    for place in range(len(frames[2])):
        for bit in (0, 2, 5, 7):
            bad = bytearray(frames[2])
            bad[place] ^= 1 << bit
            lines, _ = lines_in(b"".join([*frames[:2], bad, *frames[3:]]))
            assert (lines[:2], lines[-2:]) == (wanted[:2], wanted[-2:]), (place, bit)
            assert lines == wanted or lines[-3].endswith(b"\0"), (place, bit)


def test_a_frame_torn_at_any_byte_does_not_take_the_next_with_it():
    frames, wanted = frames_of(LINES), [line.strip() for line in LINES]
    for cut in range(1, len(frames[2])):
        lines, is_torn = lines_in(b"".join([*frames[:2], frames[2][:cut], *frames[3:]]))
        assert (lines[:2], lines[-2:], is_torn) == (wanted[:2], wanted[-2:], False), cut
        assert lines[-3].endswith(b"\0"), cut


def test_a_report_on_an_intact_turn_mentions_damage_elsewhere(tmp_path):
    lines = DshLog().turn().reply("One.").end().turn().reply("Two.").end().lines()
    lines[3] = halved(lines[3])
    (tmp_path / "log").write_bytes(b"".join(lines))
    done = postmortem(tmp_path / "log")
    assert (done.returncode, done.stdout.splitlines()[1:]) == (
        0,
        ["Part of the log could not be read (line 4)."],
    )
    assert postmortem(tmp_path / "log", "--turn", "all").stdout.count("(line 4)") == 1


@each_sample
@each_container
@settings(max_examples=8)
@given(st.randoms(use_true_random=True), st.booleans())
def test_reading_in_pieces_equals_reading_at_once(rows, pack, tmp_path_factory, chance, is_damaged):
    pieces = pack(lines_of(rows))
    if is_damaged:
        index = chance.randrange(2, len(pieces))
        pieces[index] = halved(pieces[index])
    content, log = b"".join(pieces), tmp_path_factory.mktemp("growing") / "log"
    first, *cuts = sorted(chance.sample(range(len(pieces[0]), len(content)), 6))
    log.write_bytes(content[:first])
    growing = analyse(log)
    timeline = Timeline(growing, "en", excerpts=True)
    for cut in (*cuts, len(content)):
        log.write_bytes(content[:cut])
        growing.refresh()
        at_once = analyse(log)
        assert exported(growing) == exported(at_once)
        assert "\n".join(row.text for row in timeline.rows(growing.reports)) == timeline_of(at_once)

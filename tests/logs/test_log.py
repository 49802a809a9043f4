import io
import json

import pytest
import zstandard
from hypothesis import given
from hypothesis import strategies as st

from postmortem_lsp.errors import PostmortemError
from postmortem_lsp.logs import limits
from postmortem_lsp.logs.log import Log

LINES = [json.dumps({"n": n, "text": "é" * (n % 7 * 900)}).encode() + b"\n" for n in range(400)]
WHOLE = b"".join(LINES)


def frames(pieces):
    return b"".join(map(zstandard.ZstdCompressor(write_checksum=True).compress, pieces))


def streamed(data):
    """As the zstd command writes from a pipe: one frame that does not state its size."""
    buffer = io.BytesIO()
    with zstandard.ZstdCompressor().stream_writer(buffer, closefd=False) as writer:
        writer.write(data)
    return buffer.getvalue()


SKIPPABLE = b"\x50\x2a\x4d\x18\x03\x00\x00\x00abc"
ENCODINGS = {
    "plain": WHOLE,
    "a frame for each line": frames(LINES),
    "one frame": frames([WHOLE]),
    "streamed": streamed(WHOLE),
    "frames that end inside lines": frames(WHOLE[i : i + 9999] for i in range(0, len(WHOLE), 9999)),
    "skippable frames": SKIPPABLE + frames(LINES[:9]) + SKIPPABLE + frames(LINES[9:]),
}
each_encoding = pytest.mark.parametrize("data", ENCODINGS.values(), ids=list(ENCODINGS))


def log_of(tmp_path, data):
    path = tmp_path / "any-name"
    path.write_bytes(data)
    return Log(path)


@each_encoding
def test_gives_each_line_once_and_any_line_again(tmp_path, data):
    log = log_of(tmp_path, data)
    assert list(log.new_lines()) == list(enumerate(LINES, 1))
    assert (list(log.new_lines()), log.is_torn) == ([], False)
    assert list(log.lines_at([400, 1, 233, 234])) == [(n, LINES[n - 1]) for n in (1, 233, 234, 400)]


@each_encoding
@given(cuts=st.lists(st.floats(0, 1), max_size=4))
def test_reading_while_it_grows_gives_the_same_lines(tmp_path_factory, data, cuts):
    log = log_of(tmp_path_factory.mktemp("log"), b"")
    seen = []
    for share in (*sorted(cuts), 1):
        log.path.write_bytes(data[: int(share * len(data))])
        assert not log.was_rewritten()
        seen += [(number, line.strip()) for number, line in log.new_lines()]
    assert seen == [(number, line.strip()) for number, line in enumerate(LINES, 1)]


@pytest.mark.parametrize("data", [WHOLE, frames(LINES)], ids=["plain", "compressed"])
def test_a_torn_tail_gives_all_before_it(tmp_path, data):
    log = log_of(tmp_path, data[:-9])
    assert [line for _, line in log.new_lines()] == LINES[:-1]
    assert log.is_torn


def test_a_bad_frame_costs_only_its_own_line(tmp_path):
    bad = bytearray(frames([LINES[200]]))
    bad[len(bad) // 2] ^= 0xFF
    log = log_of(tmp_path, frames(LINES[:200]) + bad + frames(LINES[201:]))
    lines = [line for _, line in log.new_lines()]
    assert lines[:200] == LINES[:200]
    assert lines[-199:] == LINES[201:]
    assert LINES[200] not in lines


@pytest.mark.parametrize("replacement", [WHOLE[:5000], WHOLE.replace(b'"n"', b'"m"') + LINES[0]])
def test_notices_truncation_and_replacement(tmp_path, replacement):
    log = log_of(tmp_path, WHOLE)
    list(log.new_lines())
    log.path.write_bytes(replacement)
    assert log.was_rewritten()


def test_a_line_past_the_limit_is_refused(tmp_path):
    log = log_of(tmp_path, frames([LINES[0], b"x" * (limits.LINE_BYTES + limits.MIB)]))
    with pytest.raises(PostmortemError, match="line 2 is over the limit"):
        list(log.new_lines())

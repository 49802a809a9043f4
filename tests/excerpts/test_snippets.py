import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from datasets.masking import cases
from postmortem_lsp.columns import display_width, pad
from postmortem_lsp.excerpts.snippets import head, one_line, tail, whole

FILLER = "an ordinary line\n" * 10_000
KEY = "sk-" + "Zq81" * 8
CUTS = {
    "one_line": lambda text: one_line(text, 80),
    "head": lambda text: head(text, 5),
    "tail": lambda text: tail(text, 5),
    "whole": lambda text: whole(text, 400),
}
each_cut = pytest.mark.parametrize("cut", CUTS.values(), ids=list(CUTS))


@pytest.mark.parametrize(
    ("text", "width", "line"),
    [
        ("  a\n\tb  ", 10, "a b"),
        ("abcde", 5, "abcde"),
        ("abcdef", 5, "abcd…"),
        ("汉字汉字", 8, "汉字汉字"),
        ("汉字汉字", 6, "汉字…"),
        ("abc", 0, ""),
        ("a" + " " * 100_000 + "b", 10, "a…"),
        ("\x1b[31m" * 1000 + "red", 10, "red"),
    ],
    ids=range(8),
)
def test_one_line(text, width, line):
    assert one_line(text, width) == line


@given(st.text(st.characters() | st.sampled_from("汉👩\u200d\u0301\ufe0f\n")), st.integers(0, 12))
def test_a_padded_line_is_exactly_as_wide_as_asked(text, width):
    assert display_width(pad(one_line(text, width), width)) == width


def test_head_and_tail_mark_what_they_leave_out():
    text = "one\n  two\nthree is long\n"
    assert head(text, 2) == "one\n  two\n…"
    assert tail(text, 2, columns=6) == "…\n  two\nthree…"
    assert head(text, 3) == tail(text, 3) == text.rstrip()


def test_the_ends_of_a_long_text_are_its_own():
    text = f"first\n{FILLER}last"
    assert head(text, 1) == "first\n…"
    assert tail(text, 1) == "…\nlast"
    assert whole(text, 12) == "first\n…\nlast"


def test_the_tail_of_output_that_is_mostly_colour_codes_is_shown():
    assert tail("\x1b[38;5;196m\x1b[1mx\x1b[0m\n" * 10_000 + "failed", 1) == "…\nfailed"


@given(st.text("ab\n汉", max_size=40), st.integers(0, 40))
def test_whole_keeps_to_its_size_and_cuts_only_when_it_must(text, size):
    assert len(whole(text, size)) <= size
    assert (whole(text, size) == text) == (len(text) <= size)


@each_cut
@pytest.mark.parametrize("splitter", ["\x1b[0m", "\u200b", "\x00", "\u200d"])
def test_a_secret_split_by_something_unseen_is_masked(cut, splitter):
    assert cut(splitter.join(KEY)) == "sk-***"


@pytest.mark.parametrize("secret", [KEY, "https://app:Zq81Zq81@host", "Zq81Zq81@example.com"])
def test_no_cut_shows_a_piece_of_a_secret(secret):
    text = f"{secret} {FILLER} {secret}"
    for size in range(1, 70):
        for shown in one_line(text, size), head(text, 1, size), whole(text, size):
            assert "Z" not in shown
            assert "81" not in shown


@pytest.mark.parametrize("filler", [" ", "\x1b[m"])
def test_a_secret_at_the_edge_of_the_window_stays_hidden(filler):
    for length in [*range(1_100, 1_400, 5), *range(19_700, 19_900, 5)]:
        text = "x " + filler * (length // len(filler)) + "https://app:Zq81Zq81Zq81@host " + FILLER
        assert "Z" not in one_line(text, 10)


@each_cut
@pytest.mark.parametrize("lines", [25, 5_000])
@pytest.mark.parametrize("is_closed", [True, False])
def test_a_private_key_of_any_length_stays_hidden(cut, lines, is_closed):
    begin, body, end = cases.private_key(random.Random(0), lines)
    # In lower case, only its markers give it away.
    body = body.lower()
    shown = cut(f"{begin}\n{body}\n{end * is_closed}")
    assert not any(line[:8] in shown or line[-8:] in shown for line in body.split())


@each_cut
def test_a_token_longer_than_the_window_stays_hidden(cut):
    assert "81" not in cut("TOKEN=" + "zq81" * 50_000)

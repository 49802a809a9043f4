import re
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from postmortem_lsp.excerpts.inert import markdown_block, markdown_code, markdown_text, printable


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("\x1b[1;31mFAILED\x1b[0m", "FAILED"),
        ("\x9b2Ja\x1b(Bb\x1bc", "ab"),
        ("\x1b]8;;https://example.com\x1b\\link\x1b]8;;\x1b\\", "link"),
        ("\x1b]0;title\x07a", "a"),
        ("\x1b]0;never closed\nerror", "0;never closed\nerror"),
        ("a\x00\x07\x08\x7fb", "ab"),
        ("a\u202eb\u2066c\u200b\ufeff\U000e0041", "abc"),
        ("a\u200db\ufe0fc", "abc"),
        ("a\u2028b\u2029c\x85d", "a b c d"),
        ("a\ud800", "a\ufffd"),
        ("a\r\nb\r\r\n10%\r20%", "a\nb\n10%\n20%"),
        ("a\tb", "a   b"),
    ],
)
def test_printable(text, shown):
    assert printable(text) == shown


@pytest.mark.parametrize(
    "text", ["👩\u200d💻", "❤\ufe0f\u200d🔥", "1\ufe0f\u20e3", "می\u200cروم", "e\u0301 汉字\n"]
)
def test_emoji_and_scripts_stay_intact(text):
    assert printable(text) == text


@given(st.text(st.characters(categories=["Cc", "Cs", "Zl", "Zp"]) | st.sampled_from("[];0ma")))
def test_no_control_character_is_left(text):
    left = {unicodedata.category(character) for character in printable(text).replace("\n", "")}
    assert not left & {"Cc", "Cs", "Zl", "Zp"}


@pytest.mark.parametrize(
    ("text", "escaped"),
    [
        ("![a](b)", r"!\[a\](b)"),
        ("<img src=x> &amp;", r"\<img src=x\> \&amp;"),
        (
            "https://a.example www.a.example a@b.example",
            r"https\://a.example www\.a.example a\@b.example",
        ),
        ("*a* _b_ ~c~ `d` |", r"\*a\* \_b\_ \~c\~ \`d\` \|"),
        ("$(alert)", r"\$\(alert)"),
        ("    # a\n- b", r"\# a - b"),
        ("- a", r"\- a"),
        ("1. a", r"1\. a"),
        ("Failed: exit 1, twice (v1.2).", "Failed: exit 1, twice (v1.2)."),
    ],
)
def test_markdown_text(text, escaped):
    assert markdown_text(text) == escaped


@given(st.text("\\`*[]()<>$|:a1. "))
def test_escaping_loses_nothing(text):
    assert re.sub(r"\\(.)", r"\1", markdown_text(text)) == text.strip()


@pytest.mark.parametrize(
    ("text", "span"),
    [("a", "`a`"), ("a`b", "``a`b``"), ("`a``", "``` `a`` ```"), ("a\n\nb", "`a  b`"), ("", "` `")],
)
def test_markdown_code(text, span):
    assert markdown_code(text) == span


@given(st.text("`~\n\r\x00\u200b a"))
def test_no_text_closes_its_block(text):
    opening, *body, closing = markdown_block(text, "sh").split("\n")
    assert opening == closing + "sh"
    assert closing.startswith("```")
    assert not any(closing in line for line in body)

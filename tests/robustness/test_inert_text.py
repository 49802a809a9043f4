"""What a terminal or a Markdown viewer would obey stays text."""

import unicodedata

import pytest
from markdown_it import MarkdownIt

from tests.support.outputs import LOCAL, printed_by
from tests.support.samples import each_sample, plain, with_all_text

CONTROLS = (
    "\x1b[2J\x1b]0;title\x07\x1b]8;;command:go\x1b\\seen\x1b]52;c;aGk=\x07\x9b1m\x1bc\x08\r"
    "\u202e\u2066\u200f\u2028\x85\x1b"
)
MARKUP = "[seen](command:go) ![a](x:y) <img src=x> <command:go> ` ``` \n```\n# seen\n| <b> [a]: b"


def log_with(rows, text, folder):
    log = folder / "log.jsonl"
    log.write_bytes(plain(with_all_text(rows, text)))
    return log


@each_sample
@pytest.mark.parametrize("form", ["{1}{0}", "{0}{1}"], ids=["before", "after"])
def test_no_control_character_reaches_the_terminal(rows, form, tmp_path):
    log = log_with(rows, lambda text: form.format(text, CONTROLS), tmp_path)
    printed = "".join(printed_by(arguments, log) for arguments in LOCAL)
    unsafe = {c for c in printed if unicodedata.category(c) in ("Cc", "Cf", "Zl", "Zp")}
    assert unsafe == {"\n"} and "seen" in printed


@each_sample
@pytest.mark.parametrize("form", ["{1}{0}", "{0}{1}"], ids=["before", "after"])
def test_markup_makes_no_link_picture_heading_or_html(rows, form, tmp_path):
    log = log_with(rows, lambda text: form.format(text, MARKUP), tmp_path)
    page = printed_by(["retro"], log)
    page += printed_by(["repair", "--ended", "--last-failed", "--with-context"], log)
    html = MarkdownIt("commonmark").enable("table").render(page)
    assert "command:go" in html.replace("\\", "")
    assert [tag for tag in ("<a ", "<img", "<b>", "<h1>seen") if tag in html] == []

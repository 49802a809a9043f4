"""How sentences are joined, wrapped and encoded."""

import os
import pty
import termios
from contextlib import suppress

import click
import pytest

from postmortem_lsp.columns import display_width
from tests.support.cli import postmortem


def on_terminal(columns, *arguments, encoding="utf-8"):
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, columns))
    environment = os.environ | {"PYTHONIOENCODING": encoding}
    postmortem(*arguments, capture_output=False, stdout=theirs, env=environment)
    os.close(theirs)
    shown = b""
    with suppress(OSError), os.fdopen(ours, "rb", buffering=0) as terminal:
        while piece := terminal.read(4096):
            shown += piece
    return click.unstyle(shown.decode(encoding))


@pytest.mark.parametrize("columns", [50, 80])
@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("command", ["report", "next"])
def test_prose_fits_the_terminal_and_loses_nothing(command, language, columns):
    arguments = "demo", command, "--lang", language
    shown = on_terminal(columns, *arguments)
    lines = shown.splitlines()
    assert max(map(display_width, lines)) <= columns
    assert not any(line.lstrip().startswith(tuple("，。）：")) for line in lines)
    assert "".join(shown.split()) == "".join(postmortem(*arguments).stdout.split())
    assert shown.count("postmortem") == shown.count("postmortem demo ") > 0


def test_a_terminal_gets_its_own_encoding():
    assert "下一步" in on_terminal(80, "demo", "--lang", "zh", encoding="gbk")


@pytest.mark.parametrize("words", ["report", "next --turn 1", "plan", "retro", "repair", "scan"])
def test_no_space_follows_a_chinese_full_stop(words):
    text = postmortem("demo", *words.split(), "--lang", "zh").stdout
    assert "。" in text
    assert not any(f"。 {character}" in text for character in set(text) - {" "})

"""Finds known lines in a program's output, cheaply.

A signature is a literal that the line must hold and a pattern that it must start with. The pattern
is compiled only once its literal has been seen, and only ever meets a line of bounded length.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache

Signature = tuple[str, str]

# Some agents put standard error last, below this line.
STDERR = "\n[stderr]"

_HEAD = 2000
_TAIL = 4000
_LONGEST_LINE = 600

compiled = cache(re.compile)


def ends_of(output: str) -> str:
    """The head and tail of an output, without colour or carriage returns."""
    if len(output) > _HEAD + _TAIL:
        head, tail = _whole_lines(output)
        output = f"{head}\n{tail}"
    if "\x1b" in output:
        output = compiled(r"\x1b\[[0-9;?]*[A-Za-z]|\x1b\(B").sub("", output)
    if "\r" in output:
        output = output.replace("\r\n", "\n").replace("\r", "\n")
    return output


def _whole_lines(output: str) -> tuple[str, str]:
    # A cut line could pass for one that starts or ends there.
    head = output[:_HEAD].rpartition("\n")[0] or output[:_HEAD]
    tail = output[-_TAIL:].partition("\n")[2]
    # A summary on stdout lies mid-way when a long stderr follows it.
    divide = output.rfind(STDERR, max(len(head), len(output) - 16 * _TAIL), -_TAIL)
    if divide > 0:
        around = output[max(len(head), divide - _HEAD // 2) : divide + _HEAD // 2]
        head += "\n" + around.partition("\n")[2].rpartition("\n")[0]
    return head, tail


def matches(text: str, signatures: Iterable[Signature]) -> Iterator[tuple[int, re.Match[str]]]:
    """Each line that fits a signature, with its offset, in the order of the signatures."""
    for literal, pattern in signatures:
        if literal not in text:
            continue
        found = text.find(literal)
        while found >= 0:
            start = text.rfind("\n", 0, found) + 1
            end = text.find("\n", found)
            if end < 0:
                end = len(text)
            line = text[start : min(end, start + _LONGEST_LINE)].rstrip()
            if match := compiled(pattern).match(line):
                yield start, match
            found = text.find(literal, end)


def shows(text: str, signatures: Iterable[Signature]) -> bool:
    return next(matches(text, signatures), None) is not None

"""The tool calls that can be read off a code-mode script without running it."""

import re
from typing import Any

from postmortem_lsp.readers.codex import patches
from postmortem_lsp.readers.codex.tools import Request
from postmortem_lsp.signals.signatures import compiled

_STRING = r""""(?:[^"\\\n]++|\\.)*+"|'(?:[^'\\\n]++|\\.)*+'|`(?:[^`\\]++|\\.)*+`"""
_TOKEN = (
    rf"(?s)\btools\.(?P<tool>\w+)\("
    rf"|[\"']?\b(?P<key>cmd|command|workdir|session_id|chars|sandbox_permissions)[\"']?\s*:\s*"
    rf"(?P<value>{_STRING}|\d{{1,20}})|(?P<string>{_STRING})|//[^\n]*"
)
_ESCAPE = r"(?s)\\(?:u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|(.))"
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\n": ""}
_LONGEST_SCRIPT = 200_000


def requests_in(script: str) -> list[Request]:
    """One for each `tools.name(` in the text, with those of its arguments that are literals."""
    found: list[Request] = []
    arguments: dict[str, Any] = {}
    patch = ""
    for token in compiled(_TOKEN).finditer(script, 0, _LONGEST_SCRIPT):
        if token["tool"]:
            arguments = {}
            found.append(Request(token["tool"], arguments))
        elif token["key"]:
            value = token["value"]
            arguments.setdefault(token["key"], value if value.isdecimal() else _unquoted(value))
        elif token["string"] and patches.BEGIN in token["string"][:40]:
            patch = _unquoted(token["string"])
        # A patch is as often put in a variable first as written in the call.
        if patch and found and found[-1].name == "apply_patch" and not found[-1].text:
            found[-1].text, patch = patch, ""
    return found


def _unquoted(literal: str) -> str:
    return re.sub(_ESCAPE, _unescaped, literal[1:-1])


def _unescaped(escape: re.Match[str]) -> str:
    character: str | None = escape[3]
    if character:
        return _ESCAPES.get(character, character)
    code = int(escape[1] or escape[2], 16)
    return "?" if 0xD800 <= code <= 0xDFFF else chr(code)

"""The files that a program written out in a command line changes."""

from postmortem_lsp.signals.signatures import compiled

_WRITES = r"\.write(?:_text|_bytes|lines)?\(|writeFile|File\.write|file_put_contents"
_PRINTS = r"\b(?:stdout|stderr)\.write"
_QUOTED_PATH = r"""['"]([\w./\\~@:-]{1,200}\.[A-Za-z]\w{0,8})['"]"""
_PATCHED = r"(?m)^(?:\+\+\+ (?:b/)?|\*\*\* (?:Update|Add) File: )(?!/dev/null)(\S{1,400})"
_MOST_FILES = 16
_LONGEST = 100_000


def written_by_script(source: str) -> list[str]:
    """Which file a write goes to is past telling, so it is each that the script names."""
    source = source[:_LONGEST]
    if "rite" not in source and "put_contents" not in source:
        return []
    if not compiled(_WRITES).search(compiled(_PRINTS).sub("", source)):
        return []
    return compiled(_QUOTED_PATH).findall(source)[:_MOST_FILES]


def written_by_patch(patch: str) -> list[str]:
    return compiled(_PATCHED).findall(patch[:_LONGEST])[:_MOST_FILES]

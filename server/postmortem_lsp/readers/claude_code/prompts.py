"""Who wrote the text of a `user` row. Most of it is not the user's."""

from typing import Literal

from postmortem_lsp.readers.claude_code.rows import Block, Origin

Kind = Literal[
    "prompt",
    "command",  # a slash or `!` command: a prompt only if the model answers it
    "output",  # of a command that ran without the model
    "notification",  # a background task has ended
    "interruption",
    "hook-stop",
    "resumption",  # of a turn that its process left unfinished
    "fork",  # all before it is a copy of the parent
    "injected",
]

INTERRUPTED = "[Request interrupted by user"
_KINDS: dict[str, Kind] = {
    INTERRUPTED: "interruption",
    "<task-notification>": "notification",
    "<bash-notification>": "notification",
    "<agent-notification>": "notification",
    "<command-name>": "command",
    "<command-message>": "command",
    "<bash-input>": "command",
    "<local-command-std": "output",
    "<bash-std": "output",
    "Unknown slash command: ": "output",
    "Unknown skill: ": "output",
    "Operation stopped by hook": "hook-stop",
    "<fork-boilerplate>": "fork",
    "<local-command-caveat>": "injected",
    "<user-memory-input>": "injected",
    "<teammate-message": "injected",
    "Stop hook feedback:": "injected",
    "SubagentStop hook feedback:": "injected",
}
_STARTS = tuple(_KINDS)
# Context that is put before the user's own words, or sent with none.
_WRAPPERS = tuple(
    f"<{tag}>"
    for tag in """system-reminder ide_opened_file ide_selection ide_diagnostics session-start-hook
        user-prompt-submit-hook post-tool-use-hook""".split()
)


def words_in(content: list[Block] | str) -> str:
    """The text of a message without the context around it."""
    texts = [content] if isinstance(content, str) else [block.text for block in content]
    return "\n".join(filter(None, map(_unwrapped, texts)))


def kind_of(content: list[Block] | str, is_meta: bool | None, origin: Origin | None) -> Kind:
    words = words_in(content)
    if words.startswith(_STARTS):
        kind = next(kind for start, kind in _KINDS.items() if words.startswith(start))
        return "injected" if is_meta and kind == "command" else kind
    if origin and origin.kind == "task-notification":
        return "notification"
    if is_meta:
        return "resumption" if words == "Continue from where you left off." else "injected"
    if origin and origin.kind in ("coordinator", "peer", "channel"):
        return "injected"
    has_media = not isinstance(content, str) and any(block.type != "text" for block in content)
    if not words and not has_media:
        return "injected"
    return "injected" if " operation feedback:\n" in words[:60] else "prompt"


def as_typed(words: str) -> str:
    """A command is logged as markup."""
    if words.startswith("<command-"):
        return f"{tagged(words, 'command-name')} {tagged(words, 'command-args')}".strip()
    return f"!{tagged(words, 'bash-input')}" if words.startswith("<bash-input>") else words


def tagged(text: str, tag: str) -> str:
    return text.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0].strip()


def _unwrapped(text: str) -> str:
    text, start = text.strip(), 0
    while text.startswith(_WRAPPERS, start):
        closing = "</" + text[start + 1 : text.index(">", start) + 1]
        end = text.find(closing, start)
        if end < 0:
            break
        start = end + len(closing)
        while text[start : start + 1].isspace():
            start += 1
    return text[start:]

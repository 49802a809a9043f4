"""A bash or PowerShell command line, split into its simple commands.

No shell parser on PyPI takes both dialects, half-written input and a thousand lines in a few
milliseconds. This one never fails, takes linear time, and expands nothing.
"""

import re

from msgspec import Struct, field

_TOKEN = re.compile(
    r"""
    [\\`]\r?\n | \#[^\n]*+
    | (?P<redirect> [\d&*]?(?:>>?&?|<<<|<<-?|<) (?!\() )
    | (?P<joint> && | \|\| | \|&? | [;\n&()] )
    | (?P<word> (?:
        @(?P<quote>['"])\r?\n .*? (?:\n(?P=quote)@|\Z)
        | [^\s;&|()<>'"\\$`]++ | '[^']*+'? | "[A-Za-z]:\\[^"\n]*+" | "(?:[^"\\]++|\\.)*+"?
        | [$<>]\((?:[^()]++|\([^()]*+\))*+\)? | `[^`\n]++` | \\[^\r\n] | [$`](?!\r?\n) | \$
      )++ )
    """,
    re.VERBOSE | re.DOTALL,
)
_NOWHERE = ("/dev/null", "$null", "nul", "NUL")
_MOST_TOKENS = 2000


class Simple(Struct):
    """One program with its arguments."""

    words: list[str] = field(default_factory=list)
    writes: list[str] = field(default_factory=list)
    discards_errors: bool = False
    starts_quoted: bool = False
    heredoc: str = ""
    # What joins it to the next one: "&&", "||", "|", "&" or ";".
    joint: str = ";"


def split(line: str) -> list[Simple]:
    simples = [Simple()]
    redirect = ""
    heredocs: list[tuple[Simple, str]] = []
    position = 0
    for _ in range(_MOST_TOKENS):
        token = _TOKEN.search(line, position)
        if token is None:
            break
        position, text = token.end(), token[0]
        if token.lastgroup == "word":
            simple, word = simples[-1], text.replace("'", "").replace('"', "")
            if not simple.words:
                simple.starts_quoted = text[0] in "'\"@"
            if not redirect:
                simple.words.append(word)
                simple.discards_errors |= word.endswith("SilentlyContinue")
            elif redirect in ("<<", "<<-"):
                heredocs.append((simple, word.lstrip("\\")))
            else:
                _add_target(simple, word, redirect)
            redirect = ""
        elif token.lastgroup == "redirect":
            redirect = text
        elif token.lastgroup == "joint":
            redirect = ""
            while text == "\n" and heredocs:
                position = _read_heredoc(line, position, *heredocs.pop(0))
            _add_joint(simples, text)
    return [simple for simple in simples if simple.words or simple.writes]


def _add_target(simple: Simple, word: str, redirect: str) -> None:
    if word in _NOWHERE:
        simple.discards_errors |= redirect[0] in "2&*"
    elif redirect.endswith(">") and not word.startswith("/dev/"):
        simple.writes.append(word)


def _add_joint(simples: list[Simple], text: str) -> None:
    joint = {"\n": ";", "(": ";", ")": ";", "|&": "|"}.get(text, text)
    if simples[-1].words or simples[-1].writes:
        simples[-1].joint = joint
        simples.append(Simple())
    elif len(simples) > 1 and joint not in (";", "&"):
        simples[-2].joint = joint  # as after the bracket in `(a; b) | c`


def _read_heredoc(line: str, start: int, simple: Simple, delimiter: str) -> int:
    position = start
    while position < len(line):
        end = line.find("\n", position) + 1 or len(line)
        if line[position:end].strip() == delimiter:
            simple.heredoc = line[start:position]
            return end
        position = end
    return position

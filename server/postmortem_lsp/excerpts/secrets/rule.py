"""What all masking rules share.

Every pattern must take linear time. So a run of unbounded length either always ends in a match,
or can start only at the start of a word.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache

Span = tuple[int, int]
Finder = Callable[[str], Iterator[Span]]

# In escaped text a word also starts after `\n`, `%3D` or a colour code that is spelt out.
WORD_START = r"(?:(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=%[0-9A-F]{2})|(?<=[\[;]\dm)|(?<=[\[;]\d\dm))"


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    """Compile on first use: most runs need few of the rules, and all of them cost start-up time."""
    return re.compile(pattern, re.ASCII)


def matching(pattern: str, accept: Callable[[str], bool] = bool) -> Finder:
    """A finder of whichever group of `pattern` matched. A match with no group is passed over."""

    def find(text: str) -> Iterator[Span]:
        for match in compiled(pattern).finditer(text):
            if match.lastindex and accept(match[match.lastindex]):
                yield match.span(match.lastindex)

    return find


def looks_generated(value: str) -> bool:
    """Whether a value holds a stretch that is no word, number or name made of words."""
    return any(
        len(compiled(r"[A-Z]?[a-z]+|[A-Z]+|\d+").findall(run)) > max(2, len(run) / 3.5)
        or (len(run) >= 12 and not run.isalpha() and not compiled(r"[A-Z]?[a-z]{4}").search(run))
        or len(run) >= 32
        for run in compiled(r"[A-Za-z0-9]{6,}").findall(value)
    )


def is_placeholder(value: str) -> bool:
    """Whether a value only stands for a secret that is kept elsewhere."""
    return bool(
        compiled(
            r"\\?\$(?:[A-Z_][A-Z\d_]*|[a-z_][A-Za-z_]*|\d|(?i:env):\w+|\(.*|\{\{.*)"
            r"|\\?\$\{[\w.]+(?::?[-?]|:?\?.*)?\}?|\{\{.*|#?\{[A-Za-z_.]*(?:![rs])?\}?"
            r"|%\w+%|%s|(?:Basic|Bearer|Token) "
            r"|<[A-Za-z_ -]+>?|[^\w\x80-\U0010ffff]{0,2}|[*.…x]+|\[?(?i:redacted|masked)\]?"
        ).fullmatch(value)
    )

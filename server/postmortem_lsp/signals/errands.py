"""A quick test for command lines that only look at files or move them about, as most do.

Such a line runs no check and hides no exit status, so its success needs no parsing to be believed.
"""

import re

from postmortem_lsp.signals.programs import ERRAND_PROGRAMS

# One simple command in the plainest syntax. Anything else matches without a program.
_PLAIN = re.compile(
    r"""
    [ ]* ((?:git[ ])?[a-z]++)
    (?: [ ] (?: [^;&|()<'"\\`\#\n]++ | (?<=>)& | '[^'\n]*+' | "(?!.:\\)(?:[^"\\\n]++|\\.)*+" )*+ )?
    (?: [;&|\n]++ | \Z )
    | (?s:.+)
    """,
    re.VERBOSE,
)


def is_errand(line: str) -> bool:
    """False when in doubt."""
    return ERRAND_PROGRAMS.issuperset(_PLAIN.findall(line))

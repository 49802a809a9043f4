"""Which arguments of a program are operands, and which of those are files."""

from postmortem_lsp.signals.launchers import Launch

_GREPS = "grep egrep fgrep zgrep rg ag"
# The options whose value is a word of its own.
_TAKE_VALUES = {
    "head tail": "-n -c",
    _GREPS: "-A -B -C -m -e -f -g -t --glob --type --include --exclude --exclude-dir",
    "sed perl": "-e -f",
    "awk": "-F -v -f",
    "pip uv": """-i --index-url --extra-index-url -f --find-links --trusted-host --target --python
        --timeout --retries""",
    "make": "-C -f",
    "java": "-cp -classpath --class-path",
    "docker": "-f --file --profile --env-file",
    "npm pnpm yarn": "--registry --prefix --filter -C --cwd",
}
_BY_PROGRAM = {
    program: frozenset(options.split())
    for programs, options in _TAKE_VALUES.items()
    for program in programs.split()
}
_OF_CMDLETS = frozenset(
    """-value -encoding -erroraction -ea -itemtype -filter -first -last -skip -tail -totalcount
    -depth -pattern -context""".split()
)
# The first operand is a pattern, a script or a mode, unless an option gave that.
_SCRIPT_FIRST = frozenset(f"{_GREPS} sed perl awk jq yq tr chmod chown".split())
_MOST_OPERANDS = 16


def operands_of(launch: Launch) -> list[str]:
    arguments = iter(launch.arguments)
    is_cmdlet = "-" in launch.program
    with_value = _OF_CMDLETS if is_cmdlet else _BY_PROGRAM.get(launch.program, frozenset())
    operands: list[str] = []
    for argument in arguments:
        if argument[:1] not in ("-", ""):
            operands.append(argument)
        elif (argument.lower() if is_cmdlet else argument) in with_value or (
            launch.program == "git" and not operands and argument in ("-C", "-c")
        ):
            next(arguments, None)
    return operands[:_MOST_OPERANDS]


def files_among(operands: list[str], launch: Launch) -> list[str]:
    if launch.program in _SCRIPT_FIRST and {"-e", "-f"}.isdisjoint(launch.arguments):
        return operands[1:]
    return operands

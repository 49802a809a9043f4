"""The program that a simple command really runs, behind `env`, `npx`, `python -m` and the like."""

from msgspec import Struct


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_KEYWORDS = _set("! { } if then else elif do while until exec nohup builtin try catch finally")
# Each launcher, with those of its options that take a value.
_LAUNCHERS = {
    "env": _set("-u -C"),
    "sudo": _set("-u -g"),
    "time": _set("-f -o"),
    "nice": _set("-n"),
    "stdbuf": _set(""),
    "timeout": _set("-s -k --signal --kill-after"),
    "xargs": _set("-I -n -P -L -d"),
    "xvfb-run": _set("-s"),
    "cross-env": _set(""),
    "npx": _set("-p --package"),
    "bunx": _set(""),
    "uvx": _set("--from --with --python -p"),
}
_RUN_OPTIONS = _set(
    """--with --extra --group --python -p --project --directory --package -n --name --env-file
    --filter -C --prefix --with-requirements --source"""
)
_RUNNERS = {
    **dict.fromkeys(("uv", "poetry", "pipenv", "pdm", "hatch", "rye", "pipx", "pixi"), ("run",)),
    **dict.fromkeys(("conda", "mamba", "micromamba", "coverage"), ("run",)),
    **dict.fromkeys(("npm", "pnpm", "yarn"), ("exec", "dlx")),
    "bundle": ("exec",),
}
_CONTAINER_OPTIONS = _set(
    "-v -w -e -u -p -f --volume --workdir --env --user --name --network --platform --env-file"
)
_ALIASES = {
    "py": "python",
    "py.test": "pytest",
    "nodejs": "node",
    "gradlew": "gradle",
    "mvnw": "mvn",
    "gmake": "make",
    "powershell": "pwsh",
}
SHELLS = _set("bash sh zsh dash pwsh cmd")
_INTERPRETERS = SHELLS | _set("python node ruby perl php tsx ts-node source .")
# Each word that `launch_of` may look behind.
WRAPPERS = frozenset((*_KEYWORDS, *_LAUNCHERS, *_RUNNERS, *_INTERPRETERS))
_INLINE_OPTIONS = _set("-c -lc -ec -e -p -r --eval -command /c -")
_INTERPRETER_OPTIONS = {
    "python": _set("-X -W"),
    "node": _set("-r --require --import --loader"),
    "bash": _set("-o -eo -euo"),
    "pwsh": _set("-ExecutionPolicy"),
}
_SCRIPT_ENDINGS = (".sh", ".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".ps1", ".pl", ".php")


class Launch(Struct):
    # In lower case, without its folder. For a script, the script's name.
    program: str
    arguments: list[str]
    is_script: bool = False
    # The program text was given on the command line or on standard input.
    is_inline: bool = False


def launch_of(words: list[str]) -> Launch:
    index = 0
    while index < len(words):
        word = words[index]
        if word in _KEYWORDS or ("=" in word and word.partition("=")[0].isidentifier()):
            index += 1
            continue
        if word.startswith(("$", ".", "[")) and _is_expression(words[index : index + 4]):
            break
        name = _program_name(word)
        if index < (launched := _launched_by(name, words, index + 1)) < len(words):
            index = launched
        elif name in _INTERPRETERS:
            return _interpreted(name, words[index + 1 :])
        elif name == "docker-compose":
            return Launch("docker", ["compose", *words[index + 1 :]])
        else:
            is_script = name.endswith(_SCRIPT_ENDINGS) or word in (f"./{name}", f".\\{name}")
            return Launch(name, words[index + 1 :], is_script)
    return Launch("", [])


def _is_expression(words: list[str]) -> bool:
    """PowerShell's `$a.Length`, `$a -gt 1` and `$a = 1`, which run no program."""
    first, *rest = words
    if "/" in first or "\\" in first or first in (".", "[", "[["):
        return False
    if rest[:1] == ["="]:
        return len(rest) < 3
    return not rest or rest[0] in ("+", "+=", "}", "-eq", "-ne", "-gt", "-lt", "-match", "-replace")


def _launched_by(name: str, words: list[str], index: int) -> int:
    """Where the command that `name` launches begins, or 0. Its arguments start at `index`."""
    if name in _LAUNCHERS:
        return _skip_options(words, index, _LAUNCHERS[name]) + (name == "timeout")
    if name in _RUNNERS:
        index = _skip_options(words, index, _RUN_OPTIONS)
        verb = words[index] if index < len(words) else ""
        if verb in _RUNNERS[name]:
            return _skip_options(words, index + 1, _RUN_OPTIONS)
        return index if (name, verb) == ("uv", "pip") else 0
    if name == "python" or name.startswith("$"):
        if words[index : index + 1] == ["="]:
            return index + 1
        after = _skip_options(words, index, _INTERPRETER_OPTIONS["python"])
        return after if words[after - 1 : after] == ["-m"] else 0
    if name in ("docker", "podman", "docker-compose"):
        index += words[index : index + 1] == ["compose"]
        if words[index : index + 1] in (["run"], ["exec"]):
            index = _skip_options(words, index + 1, _CONTAINER_OPTIONS) + 1
            return index if index < len(words) and not words[index].startswith("-") else 0
    return 0


def _program_name(word: str) -> str:
    if word.isalpha() and word.islower():
        return _ALIASES.get(word, word)
    name = word.replace("\\", "/").rpartition("/")[2].lower()
    if name.endswith((".exe", ".cmd", ".bat")):
        name = name[:-4]
    if name.startswith(("python", "pip")) and name.rstrip("0123456789.") in ("python", "pip"):
        return name.rstrip("0123456789.")
    return _ALIASES.get(name, name.partition("@")[0] or name)


def _skip_options(words: list[str], index: int, with_value: frozenset[str]) -> int:
    while index < len(words) and words[index].startswith("-") and words[index] != "-m":
        index += 2 if words[index] in with_value else 1
    return index + (words[index : index + 1] == ["-m"])


def _interpreted(interpreter: str, arguments: list[str]) -> Launch:
    with_value = _INTERPRETER_OPTIONS.get(interpreter, frozenset())
    if interpreter == "perl" and not {"-i", "-pi"}.isdisjoint(arguments):
        return Launch(interpreter, arguments)
    for index, argument in enumerate(arguments):
        if argument in with_value or (index and arguments[index - 1] in with_value):
            continue
        option = argument.lower()
        if option in ("--test", "--version", "--help", "--check"):
            break
        if option in _INLINE_OPTIONS and not (interpreter in SHELLS and option == "-e"):
            return Launch(interpreter, arguments[index + 1 :], is_inline=True)
        if not argument.startswith("-") and interpreter not in ("source", "."):
            return Launch(_program_name(argument), arguments[index + 1 :], is_script=True)
    return Launch(interpreter, arguments, is_inline=not arguments)

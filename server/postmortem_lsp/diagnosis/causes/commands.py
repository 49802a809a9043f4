"""Commands that could not start, did not finish or ended badly."""

from postmortem_lsp.diagnosis.causes.cause import Cause
from postmortem_lsp.language import Phrase

CAUSES = (
    Cause(
        name="missing-dependency",
        codes=("tool_error",),
        kind="check_resource",
        fixer="agent",
        title=Phrase(
            "{subject} needs a module or package that is not installed",
            "{subject} 缺少所需的模块或依赖包",
        ),
        meaning=Phrase(
            "An import failed, or a package manager could not find a package that was asked for.",
            "导入模块失败，或包管理器找不到要装的包。",
        ),
        advice=Phrase(
            "Check the name, and that the command runs in the project's own environment (its "
            "virtualenv or node_modules). Install the declared dependencies with the project's "
            "package manager. If the module is the project's own, fix the import path instead.",
            "先核对名称，并确认命令是在项目自己的环境（虚拟环境、node_modules）里运行的，"
            "再用项目的包管理器装上已声明的依赖。如果缺的是项目自己的模块，该修的是导入路径。",
        ),
        verification=Phrase(
            "Done when the same command gets past loading its dependencies.",
            "同一条命令能正常加载依赖，即为完成。",
        ),
    ),
    Cause(
        name="dependency-conflict",
        refines="missing-dependency",
        codes=("tool_error",),
        kind="check_compatibility",
        fixer="agent",
        title=Phrase(
            "{subject} ran into conflicting dependency versions",
            "{subject} 遇到依赖版本冲突",
        ),
        meaning=Phrase(
            "A package manager found no set of versions that meets every requirement.",
            "包管理器找不到能同时满足所有要求的版本组合。",
        ),
        advice=Phrase(
            "Find the two requirements that clash in the resolver's message, and change one to a "
            "range that both accept. Do not force the install or delete the lock file: that only "
            "hides the conflict.",
            "从报错里找出互相冲突的两条版本要求，把其中一条改到双方都能接受的范围。"
            "不要强制安装或删除锁文件，那只会掩盖冲突。",
        ),
        verification=Phrase(
            "Done when the install succeeds with no forcing flag.",
            "不加任何强制参数也能安装成功，即为完成。",
        ),
    ),
    Cause(
        name="command-not-found",
        codes=("tool_error",),
        kind="check_resource",
        fixer="agent",
        title=Phrase(
            "{subject} could not run: command not found",
            "{subject} 无法运行：找不到命令",
        ),
        meaning=Phrase(
            "The shell found no program of that name: it is not installed, not on PATH or "
            "misspelt.",
            "shell 找不到这个程序：没有安装、不在 PATH 中，或名字拼错了。",
        ),
        advice=Phrase(
            "Check the spelling, and look for the program with `command -v` (PowerShell: "
            "`Get-Command`). Run a project's tool through its runner, such as `npx`, `uv run` or "
            "`python3 -m`; otherwise install it, or use one that is there.",
            "核对拼写，再用 `command -v`（PowerShell 用 `Get-Command`）看程序在不在。"
            "项目内的工具请通过 `npx`、`uv run` 或 `python3 -m` 运行；确实没有就安装，"
            "或换用现有的工具。",
        ),
        verification=Phrase(
            "Done when the program, or its replacement, starts in the agent's shell.",
            "该程序或其替代品能在智能体的 shell 中启动，即为完成。",
        ),
    ),
    Cause(
        name="command-syntax",
        codes=("tool_error",),
        kind="inspect_tool_arguments",
        fixer="agent",
        title=Phrase(
            "{subject} was run with bad syntax or an unknown option",
            "{subject} 的语法或选项有误",
        ),
        meaning=Phrase(
            "The shell could not parse the command, or the program rejected its options.",
            "shell 无法解析这条命令，或程序不接受所给的选项。",
        ),
        advice=Phrase(
            "Check which shell runs the command, since bash and PowerShell quote and chain "
            "differently, and check the options against `--help` of the installed version. Move a "
            "long inline script into a file.",
            "先确认用的是哪种 shell（bash 和 PowerShell 的引号、连接符写法不同），"
            "再对照已安装版本的 `--help` 核对选项。较长的内联脚本请写进文件再运行。",
        ),
        verification=Phrase(
            "Done when the corrected command runs with no parse or usage error.",
            "改正后的命令不再报语法或用法错误，即为完成。",
        ),
    ),
    Cause(
        name="program-crashed",
        codes=("tool_error",),
        kind="inspect_tool_arguments",
        fixer="agent",
        title=Phrase(
            "{subject} crashed with an uncaught exception or panic",
            "{subject} 因未捕获的异常或 panic 而崩溃",
        ),
        meaning=Phrase(
            "A program ended with a traceback, a stack trace or a panic.",
            "程序打印出调用栈或 panic 信息后退出。",
        ),
        advice=Phrase(
            "Read the exception's message and the innermost frame in the project's own code. Fix "
            "the cause there; do not just catch the exception.",
            "看异常信息，以及调用栈中属于项目自己代码的最内层一帧，在那里修掉根因，"
            "不要只是把异常吞掉。",
        ),
        verification=Phrase(
            "Done when the same command, with the same input, runs to its end.",
            "同一条命令用同样的输入能正常跑完，即为完成。",
        ),
    ),
    Cause(
        name="timeout",
        codes=("tool_error",),
        kind="check_external_state",
        fixer="agent",
        title=Phrase(
            "{subject} did not finish within its time limit",
            "{subject} 未在时限内结束",
        ),
        meaning=Phrase(
            "A call was stopped at its deadline, or outlived it and was still running when the "
            "turn ended.",
            "调用到时限后被终止，或超时后直到本轮结束仍在运行。",
        ),
        advice=Phrase(
            "Check whether it is still running and what it has already changed. If it waits for "
            "input or never exits (a prompt, watch mode, a server), run it non-interactively or "
            "as a background job. If it is only slow, narrow it or give it more time.",
            "先看它是否还在运行、已经改了什么。如果它在等输入或本来就不会退出（交互提示、"
            "watch 模式、服务进程），改用非交互方式或放到后台；如果只是慢，就缩小范围或放宽时限。",
        ),
        verification=Phrase(
            "Done when the call ends by itself and its result has been read.",
            "调用自行结束，且已查看其结果，即为完成。",
        ),
    ),
    Cause(
        name="killed-by-signal",
        codes=("tool_error",),
        kind="check_external_state",
        fixer="agent",
        title=Phrase(
            "{subject} was killed by a signal",
            "{subject} 被信号终止",
        ),
        meaning=Phrase(
            "A process was ended by a signal instead of exiting by itself.",
            "进程不是自行退出，而是被信号终止的。",
        ),
        advice=Phrase(
            "Check which signal it was: SIGKILL (exit 137) likely means that memory ran out, "
            "SIGSEGV or SIGABRT a crash in native code, SIGTERM a stop from outside. Look for "
            "half-written output, then rerun with the cause removed, such as with fewer workers.",
            "先看是哪个信号：SIGKILL（退出码 137）多半是内存不足，"
            "SIGSEGV 或 SIGABRT 是原生代码崩溃，SIGTERM 是被外部停止。检查有没有写到一半的产物，"
            "排除原因（例如降低并发）后再重跑。",
        ),
        verification=Phrase(
            "Done when the same work runs to a normal exit.",
            "同一项工作能跑完并正常退出，即为完成。",
        ),
    ),
    Cause(
        name="shell-exited",
        codes=("tool_error",),
        kind="check_external_state",
        fixer="agent",
        title=Phrase(
            "{subject} ended the persistent shell",
            "{subject} 导致常驻 shell 退出",
        ),
        meaning=Phrase(
            "The shell that the agent keeps between calls exited, and its directory and variables "
            "were lost.",
            "智能体在多次调用之间复用的 shell 退出了，工作目录和环境变量随之丢失。",
        ),
        advice=Phrase(
            "Set the working directory, variables and virtual environment again. Keep `exit`, "
            "`exec` and `set -e` inside a script or a subshell.",
            "重新设置工作目录、环境变量和虚拟环境。`exit`、"
            "`exec` 和 `set -e` 请放进脚本或子 shell 里。",
        ),
        verification=Phrase(
            "Done when the command finishes and the shell is still there for the next one.",
            "命令执行完后 shell 仍可继续使用，即为完成。",
        ),
    ),
    Cause(
        name="nonzero-exit",
        codes=("tool_error",),
        kind="inspect_tool_arguments",
        fixer="agent",
        title=Phrase(
            "{subject} exited with an error",
            "{subject} 出错退出",
        ),
        meaning=Phrase(
            "A command ended with a non-zero status, and its output shows no more specific cause.",
            "命令以非零状态退出，从输出中看不出更具体的原因。",
        ),
        advice=Phrase(
            "Read the last lines of its output; if there are none, run its parts one at a time or "
            "in verbose mode. Change the command, or what it depends on, before you try again.",
            "查看输出的最后几行；没有输出就把命令拆开逐段运行，或打开详细日志。"
            "先改命令或它依赖的条件，再重试。",
        ),
        verification=Phrase(
            "Done when the command exits 0, or its status is shown to be expected.",
            "命令退出码为 0，或确认该退出码符合预期，即为完成。",
        ),
    ),
    Cause(
        name="git-conflict",
        codes=("tool_error",),
        kind="check_external_state",
        fixer="agent",
        title=Phrase(
            "{subject} stopped on conflicting Git changes",
            "{subject} 因 Git 改动冲突而中止",
        ),
        meaning=Phrase(
            "A merge, rebase, pull or push met changes that Git could not combine by itself.",
            "merge、rebase、pull 或 push 时遇到了 Git 无法自动合并的改动。",
        ),
        advice=Phrase(
            "Run `git status`, resolve each conflict so that both sides' intent is kept, and "
            "continue the merge or rebase. If a push was rejected, bring in the remote commits "
            "first. Do not force-push or discard changes that are not yours.",
            "运行 `git status`，在保留双方意图的前提下逐个解决冲突，再继续 merge 或 rebase。"
            "如果是 push 被拒，先合入远端的提交。不要强推，也不要丢弃别人的改动。",
        ),
        verification=Phrase(
            "Done when `git status` shows no unmerged path and the Git command succeeds.",
            "`git status` 中没有未合并的文件，且该 Git 命令执行成功，即为完成。",
        ),
    ),
)

"""Refusals by the system, a sandbox, a person or a hook."""

from postmortem_lsp.diagnosis.causes.cause import Cause
from postmortem_lsp.language import Phrase

CAUSES = (
    Cause(
        name="permission-denied",
        codes=("tool_error",),
        kind="check_permission",
        fixer="user",
        title=Phrase(
            "{subject} was denied access by the operating system",
            "{subject} 被操作系统拒绝访问",
        ),
        meaning=Phrase(
            "The operating system refused to read, write or run something for this user.",
            "操作系统不允许当前用户读、写或执行某个文件。",
        ),
        advice=Phrase(
            "Check the path's owner and mode, and on Windows whether another program holds it "
            "open. If the task really needs that access, ask the user for it; do not reach for "
            "`sudo` or loosen permissions yourself.",
            "查看该路径的属主和权限，Windows 上还要看它是否被别的程序占用。"
            "任务确实需要这项权限时请向用户申请，不要自行使用 `sudo` 或放宽权限。",
        ),
        verification=Phrase(
            "Done when the call succeeds with access that the user meant it to have.",
            "调用在用户认可的权限内成功，即为完成。",
        ),
    ),
    Cause(
        name="sandbox-denied",
        codes=("tool_error",),
        kind="check_permission",
        fixer="user",
        title=Phrase(
            "{subject} was blocked by the sandbox",
            "{subject} 被沙箱拦截",
        ),
        meaning=Phrase(
            "A call tried something that the session's sandbox mode does not allow, most often a "
            "write outside the workspace.",
            "调用超出了会话沙箱模式允许的范围，最常见的是往工作区之外写文件。",
        ),
        advice=Phrase(
            "If the task needs this access, ask the user to approve it and say why. Otherwise "
            "keep to what the sandbox allows. Do not try the same action through another tool.",
            "任务确实需要这项权限的话，请说明理由并申请用户批准；否则只做沙箱允许的事。"
            "不要换个工具去做同一件事。",
        ),
        verification=Phrase(
            "Done when the user has approved the access, or the task is finished without it.",
            "用户批准了这项权限，或不用它也完成了任务，即为完成。",
        ),
    ),
    Cause(
        name="sandbox-unavailable",
        codes=("tool_error",),
        kind="check_permission",
        fixer="user",
        title=Phrase(
            "{subject} could not run because the sandbox did not start",
            "沙箱未能启动，{subject} 无法运行",
        ),
        meaning=Phrase(
            "No sandbox backend works on this machine, or its launcher failed. On Windows this "
            "likely shows as exit 3221225794 (0xC0000142) with no output.",
            "本机没有可用的沙箱后端，或沙箱启动器出错。在 Windows 上多半表现为没有任何输出、"
            "退出码 3221225794（0xC0000142）。",
        ),
        advice=Phrase(
            "Stop running commands, since each will fail in the same way, and have the user "
            "repair the sandbox. On Linux, DSH needs bubblewrap or a kernel with Landlock; on "
            "Windows, update the harness and report the failure if it stays.",
            "先别再执行命令，每一条都会同样失败，请用户修复沙箱。"
            "Linux 上 DSH 需要 bubblewrap 或支持 Landlock 的内核；Windows 上请升级智能体程序，"
            "仍不行就反馈给其维护者。",
        ),
        verification=Phrase(
            "Done when a trivial command such as `echo ok` runs in the sandbox.",
            "`echo ok` 这样的简单命令能在沙箱中运行，即为完成。",
        ),
    ),
    Cause(
        name="approval-rejected",
        codes=("tool_error",),
        kind="check_permission",
        fixer="user",
        title=Phrase(
            "{subject} was refused approval",
            "{subject} 未获批准",
        ),
        meaning=Phrase(
            "The user, or the approval policy, said no to a call.",
            "用户或审批策略拒绝了这次调用。",
        ),
        advice=Phrase(
            "Take the refusal as a decision: do not repeat the action or reach its effect another "
            "way. Say what is left undone without it, and ask the user how to go on.",
            "尊重这个决定：不要重试，也不要换种方式达到同样的效果。说明因此还有什么没做，"
            "并询问用户接下来怎么办。",
        ),
        verification=Phrase(
            "Done when the user has approved the action or chosen another course.",
            "用户批准了该操作，或选定了别的方案，即为完成。",
        ),
    ),
    Cause(
        name="approval-unavailable",
        codes=("tool_error",),
        kind="check_permission",
        fixer="user",
        title=Phrase(
            "{subject} needed approval, but nobody could be asked",
            "{subject} 需要审批，但无人可以审批",
        ),
        meaning=Phrase(
            "A call needed approval in a run with nobody to give it, such as a headless or SDK "
            "run.",
            "调用需要审批，但这次运行（如无界面模式或 SDK）中没有人能作答。",
        ),
        advice=Phrase(
            "Rerun the task where the user can answer approvals, or with this one right granted "
            "beforehand. Until then, do only the work that needs no approval and list the "
            "rest.",
            "请用户在能够审批的界面里重跑任务，或事先授予这一项权限。"
            "在此之前只做不需要审批的部分，并列出剩下的事项。",
        ),
        verification=Phrase(
            "Done when the request has been answered by the user, or is no longer needed.",
            "用户答复了这项申请，或已不再需要申请，即为完成。",
        ),
    ),
    Cause(
        name="needless-escalation",
        codes=("tool_error",),
        kind="inspect_tool_arguments",
        fixer="agent",
        title=Phrase(
            "{subject} asked for rights that the session already has",
            "{subject} 申请了会话已有的权限",
        ),
        meaning=Phrase(
            "A call asked for a sandbox mode no wider than the current one, and was rejected as "
            "invalid without running.",
            "调用申请的沙箱模式并不比当前的更宽，因此被判为无效，没有执行。",
        ),
        advice=Phrase(
            "Send the call again with no request for more rights. In DSH, leave out "
            "`sandbox_permissions` and `justification`.",
            "去掉提权申请，重新发起调用。"
            "在 DSH 中就是不传 `sandbox_permissions` 和 `justification`。",
        ),
        verification=Phrase(
            "Done when the call runs under the session's current rights.",
            "调用在会话现有的权限下得以执行，即为完成。",
        ),
    ),
    Cause(
        name="hook-denied",
        codes=("tool_error", "turn_failed"),
        kind="check_permission",
        fixer="user",
        title=Phrase(
            "A hook blocked the action",
            "操作被钩子拦截",
        ),
        meaning=Phrase(
            "A configured hook refused a tool call or a prompt, or stopped the turn.",
            "已配置的钩子（hook）拒绝了某次工具调用或提示词，或中止了本轮。",
        ),
        advice=Phrase(
            "Read the reason that the hook gave and meet its rule. If the rule seems wrong, tell "
            "the user; do not disable the hook or reword the action to slip past it.",
            "查看钩子给出的理由，按它的规则来。如果觉得规则不合理，请告诉用户；不要停用钩子，"
            "也不要改写操作来蒙混过关。",
        ),
        verification=Phrase(
            "Done when the work meets the hook's rule, or the user has decided otherwise.",
            "操作符合钩子的规则，或用户另有决定，即为完成。",
        ),
    ),
)

"""Tool calls that were malformed, failed in the tool or never came back."""

from postmortem_lsp.diagnosis.causes.cause import Cause
from postmortem_lsp.language import Phrase

CAUSES = (
    Cause(
        name="invalid-args",
        codes=("tool_error",),
        kind="inspect_tool_arguments",
        fixer="agent",
        title=Phrase(
            "{subject} was called with invalid arguments",
            "{subject} 的调用参数无效",
        ),
        meaning=Phrase(
            "A tool rejected its arguments: one was missing, unknown, of the wrong type or of a "
            "value that it cannot use.",
            "工具不接受这些参数：有缺失、多余、类型不对或取值无效的项。",
        ),
        advice=Phrase(
            "Compare the arguments with the tool's schema, and correct the one that the error "
            "names. Do not assume the parameter names of a similar tool.",
            "对照工具的参数定义，改正报错指出的那一项。不要照搬其他类似工具的参数名。",
        ),
        verification=Phrase(
            "Done when the tool accepts the call.",
            "工具接受了这次调用，即为完成。",
        ),
    ),
    Cause(
        name="invalid-tool-json",
        codes=("tool_error", "turn_failed"),
        kind="inspect_tool_arguments",
        fixer="agent",
        title=Phrase(
            "The model wrote tool arguments that are not valid JSON",
            "模型生成的工具参数不是合法的 JSON",
        ),
        meaning=Phrase(
            "The arguments of a call could not be parsed, so it never ran. They were likely cut "
            "short or badly escaped.",
            "调用参数无法解析，因此没有执行，多半是被截断或转义有误。",
        ),
        advice=Phrase(
            "Send the call again as one complete JSON object, with quotes, backslashes and line "
            "breaks escaped. Split large content over several smaller calls. If it keeps "
            "happening, try another model or route.",
            "用一个完整的 JSON 对象重新发起调用，引号、反斜杠和换行都要转义。"
            "内容较多时拆成几次小的调用。如果反复出现，换一个模型或接入渠道。",
        ),
        verification=Phrase(
            "Done when the call is parsed and returns a result.",
            "调用被正确解析并返回结果，即为完成。",
        ),
    ),
    Cause(
        name="unknown-tool",
        codes=("tool_error",),
        kind="inspect_tool_arguments",
        fixer="agent",
        title=Phrase(
            "The model called a tool that the session does not have",
            "模型调用了本会话中没有的工具",
        ),
        meaning=Phrase(
            "The name in a call matches no tool on offer.",
            "调用里的名称与任何可用工具都对不上。",
        ),
        advice=Phrase(
            "Use only the tools on offer, by their exact names. If the missing one should come "
            "from a plugin or an MCP server, have the user check that it is loaded.",
            "只使用当前提供的工具，名称要完全一致。如果缺的工具应当由插件或 MCP 服务提供，"
            "请用户确认它已加载。",
        ),
        verification=Phrase(
            "Done when the step has been carried out with a tool that exists.",
            "改用现有的工具做完这一步，即为完成。",
        ),
    ),
    Cause(
        name="empty-tool-call",
        refines="unknown-tool",
        codes=("tool_error",),
        kind="check_compatibility",
        fixer="provider",
        title=Phrase(
            "A tool call arrived without its id or name",
            "工具调用缺少 ID 或名称",
        ),
        meaning=Phrase(
            "A call has an empty id or name, likely lost in the provider's stream. Nothing ran, "
            "though the turn may end normally.",
            "调用的 ID 或名称为空，多半是在服务商的流式响应中丢失的。调用并未执行，"
            "但本轮可能照常结束。",
        ),
        advice=Phrase(
            "Switch to another provider route or update the harness; rewording the prompt is "
            "unlikely to help. Go on in a new session, as this one may no longer load.",
            "换一个接入渠道或升级智能体程序，改提示词多半没有用。请在新会话中继续，"
            "当前会话可能再也无法加载。",
        ),
        verification=Phrase(
            "Done when tool calls in a new session have names and return results.",
            "新会话中的工具调用带有名称并能返回结果，即为完成。",
        ),
    ),
    Cause(
        name="tool-failed",
        codes=("tool_error",),
        kind="inspect_tool_arguments",
        fixer="agent",
        title=Phrase(
            "{subject} returned an error",
            "{subject} 返回了错误",
        ),
        meaning=Phrase(
            "A tool marked its result as an error, and the log shows no more specific cause.",
            "工具把结果标记为错误，日志中看不出更具体的原因。",
        ),
        advice=Phrase(
            "Read the tool's error, and change the input or the condition that it names before "
            "you call again. If a plugin or an MCP server provides the tool, check that it is "
            "running.",
            "先看工具的报错，按提示修改输入或前置条件后再调用。如果工具来自插件或 MCP 服务，"
            "确认它在正常运行。",
        ),
        verification=Phrase(
            "Done when the tool returns a result, or its goal is reached another way.",
            "工具正常返回结果，或用别的办法达到了目的，即为完成。",
        ),
    ),
    Cause(
        name="outcome-unknown",
        refines="runtime-killed",
        codes=("tool_error",),
        kind="check_external_state",
        fixer="agent",
        title=Phrase(
            "{subject} was cut short, and may or may not have taken effect",
            "{subject} 被中途打断，是否生效不得而知",
        ),
        meaning=Phrase(
            "The agent's process died before the call had a result, and one was made up on resume.",
            "调用尚无结果时智能体进程就退出了，恢复会话时补写了一条结果。",
        ),
        advice=Phrase(
            "Check what the call really did (files, `git status`, remote state) before you "
            "repeat it.",
            "重复这次调用之前，先确认它实际做了什么（文件、`git status`、远端状态）。",
        ),
        verification=Phrase(
            "Done when the call's effects are known.", "弄清这次调用的实际效果，即为完成。"
        ),
    ),
    Cause(
        name="call-aborted",
        refines="tool-failed",
        codes=("tool_error",),
        kind="check_external_state",
        fixer="agent",
        title=Phrase(
            "{subject} was aborted before it finished",
            "{subject} 尚未结束就被中止",
        ),
        meaning=Phrase(
            "A call was cancelled, and the log does not say by whom or why.",
            "调用被取消，日志没有记录是谁、为什么取消的。",
        ),
        advice=Phrase(
            "Check what the call had already changed, since it may have run in part. Unless "
            "someone meant to stop it, redo only what is missing.",
            "调用可能已执行了一部分，先检查它改了什么。只要不是有人特意叫停的，"
            "就把没做完的部分补上。",
        ),
        verification=Phrase(
            "Done when the call's effects are known and its work is finished.",
            "查清该调用的影响，并做完剩余的工作，即为完成。",
        ),
    ),
    Cause(
        name="subagent-failed",
        codes=("tool_error",),
        kind="review_prior_findings",
        fixer="agent",
        title=Phrase(
            "A subagent did not finish its task",
            "子智能体未能完成任务",
        ),
        meaning=Phrase(
            "The parent was told that a subagent failed. The real cause is only in the subagent's "
            "own log.",
            "父会话收到了子智能体失败的通知，真正的原因只记在子智能体自己的日志里。",
        ),
        advice=Phrase(
            "Find the cause in the subagent's own log, and check what it had already changed. "
            "Then delegate the rest as a smaller task, or do it directly.",
            "到子智能体自己的日志里找原因，并检查它已经改了什么。剩下的部分可以拆小后重新委派，"
            "也可以直接做。",
        ),
        verification=Phrase(
            "Done when the delegated work is finished and its result has been checked.",
            "委派的工作已做完，结果也经过核对，即为完成。",
        ),
    ),
    Cause(
        name="missing-result",
        codes=("missing_result",),
        kind="check_external_state",
        fixer="agent",
        title=Phrase(
            "{subject} has no result in the log",
            "日志中没有 {subject} 的结果",
        ),
        meaning=Phrase(
            "A call was logged with no result after it. It may be still running, or the harness "
            "stopped or failed before recording one.",
            "日志里有调用，却没有对应的结果。它可能还在运行，"
            "也可能是智能体程序没来得及记录就退出或出错了。",
        ),
        advice=Phrase(
            "Check whether the call is still running, and whether it took effect, before you "
            "repeat it. If the provider now rejects every request, go on in a new session.",
            "重试之前，先确认调用是否还在运行、是否已经生效。如果此后每个请求都被服务商拒绝，"
            "请在新会话中继续。",
        ),
        verification=Phrase(
            "Done when the call's outcome is known.",
            "查清该调用的结果，即为完成。",
        ),
    ),
)

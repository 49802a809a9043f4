"""Turns that ran out of room, died or stopped short."""

from postmortem_lsp.diagnosis.causes.cause import Cause
from postmortem_lsp.language import Phrase

CAUSES = (
    Cause(
        name="context-overflow",
        codes=("turn_failed",),
        kind="reduce_context",
        fixer="user",
        title=Phrase(
            "The conversation outgrew the model's context window",
            "对话超出了模型的上下文窗口",
        ),
        meaning=Phrase(
            "The provider refused a request as too long. Some report this as a plain 400 or a "
            "quota error, so that automatic compaction never starts.",
            "请求因过长被拒。有的服务商把它报成普通的 400 或额度错误，自动压缩因此不会触发。",
        ),
        advice=Phrase(
            "Compact the conversation, or go on in a new session from a short summary, and read "
            "large files and outputs in parts. In DSH, declare the route's true `contextWindow` "
            "and a smaller `maxTokens`, so that compaction starts in time.",
            "压缩对话，或带着简短的摘要开新会话；大文件和长输出要分段读取。在 DSH 中，"
            "为该渠道填写真实的 `contextWindow` 并调小 `maxTokens`，压缩才会及时触发。",
        ),
        verification=Phrase(
            "Done when the next request fits and gets a reply.",
            "下一个请求不再超长并得到回复，即为完成。",
        ),
    ),
    Cause(
        name="compaction-failed",
        codes=("turn_failed",),
        kind="reduce_context",
        fixer="user",
        title=Phrase(
            "The conversation could not be compacted",
            "对话压缩失败",
        ),
        meaning=Phrase(
            "The request to summarise the history failed, likely because it is itself too large.",
            "总结历史的请求失败了，多半是这个请求本身就已超长。",
        ),
        advice=Phrase(
            "Go on in a new session from a short summary of the task and the changed files; "
            "compacting again will likely fail in the same way. Next time, compact well before "
            "the window is full.",
            "把任务和改过的文件简要总结一下，在新会话中继续；再压缩一次多半还是失败。"
            "以后要在窗口快满之前就提早压缩。",
        ),
        verification=Phrase(
            "Done when the work goes on in a session that fits the context window.",
            "工作在不超出上下文窗口的会话中得以继续，即为完成。",
        ),
    ),
    Cause(
        name="max-tokens",
        codes=("turn_failed",),
        kind="reduce_context",
        fixer="agent",
        title=Phrase(
            "The reply was cut off at the output token limit",
            "回复达到输出 token 上限，被截断",
        ),
        meaning=Phrase(
            "A reply hit the cap on output tokens. A tool call that was being written did not run.",
            "回复触及输出 token 上限，当时写到一半的工具调用没有执行。",
        ),
        advice=Phrase(
            "Continue in smaller pieces, writing a large file over several calls, and check "
            "whether the last change was made at all. If one reply must be that long, raise the "
            "output limit (in DSH, `maxTokens`).",
            "拆成小块继续，大文件分几次写入，并确认最后那处改动是否真的生效。"
            "如果单次回复必须这么长，就调高输出上限（在 DSH 中是 `maxTokens`）。",
        ),
        verification=Phrase(
            "Done when the rest is delivered and the reply ends by itself.",
            "剩余内容全部输出，回复自然结束，即为完成。",
        ),
    ),
    Cause(
        name="reasoning-exhausted",
        refines="max-tokens",
        codes=("turn_failed",),
        kind="reduce_context",
        fixer="user",
        title=Phrase(
            "Reasoning used up the whole output budget",
            "推理耗尽了全部输出额度",
        ),
        meaning=Phrase(
            "A reply hit the output limit with reasoning only: no text and no tool call.",
            "回复触及输出上限时只有推理内容，没有文本，也没有工具调用。",
        ),
        advice=Phrase(
            "Lower the reasoning effort or raise the output limit (in DSH, `maxTokens`), and take "
            'one small step at a time. Just saying "continue" will likely end the same way.',
            "降低推理强度或调高输出上限（在 DSH 中是 `maxTokens`），每次只做一小步。"
            "只说“继续”多半还是同样的结果。",
        ),
        verification=Phrase(
            "Done when the model gets past its reasoning to an answer or a tool call.",
            "模型结束推理，给出回答或工具调用，即为完成。",
        ),
    ),
    Cause(
        name="silent-ending",
        codes=("turn_failed",),
        kind="review_prior_findings",
        fixer="agent",
        title=Phrase(
            "The turn ended with reasoning but no answer",
            "本轮只有推理，没有给出回答",
        ),
        meaning=Phrase(
            "The last reply holds reasoning only, so the turn counts as completed though nothing "
            "was said or done.",
            "最后一条回复只有推理内容。本轮虽记为完成，却既没有回答也没有动作。",
        ),
        advice=Phrase(
            "Check which parts of the task are really done, finish the rest, and end with a "
            "written answer. If it recurs, lower the reasoning effort or change model.",
            "核对任务实际做到了哪一步，做完剩下的部分，最后给出文字答复。如果反复出现，"
            "降低推理强度或换一个模型。",
        ),
        verification=Phrase(
            "Done when the turn ends with an answer that says what was done.",
            "本轮以一条说明做了什么的答复结束，即为完成。",
        ),
    ),
    Cause(
        name="talk-without-action",
        codes=("turn_failed",),
        kind="review_prior_findings",
        fixer="agent",
        title=Phrase(
            "The model talked about its next step but never took it",
            "模型只说要做，却没有动手",
        ),
        meaning=Phrase(
            "The last reply announces a call that never came, or repeats itself until it stops.",
            "最后一条回复预告了调用却没有发起，或一直重复同样的话直到结束。",
        ),
        advice=Phrase(
            "Treat the announced step as not done, and begin with its tool call instead of "
            "describing it. One more message sometimes clears this; if not, go on in a new "
            "session.",
            "把预告的那一步当作还没做，直接发起工具调用，不要再描述。有时再发一条消息就能恢复；"
            "不行就在新会话中继续。",
        ),
        verification=Phrase(
            "Done when the announced call has been made and has a result.",
            "预告的调用已实际发起并有了结果，即为完成。",
        ),
    ),
    Cause(
        name="runtime-killed",
        codes=("tool_error", "turn_failed"),
        kind="check_external_state",
        fixer="agent",
        title=Phrase(
            "The agent's process likely died in the middle of the turn",
            "智能体进程很可能在本轮中途退出了",
        ),
        meaning=Phrase(
            "The turn was closed as interrupted when the session was resumed, or its log stops "
            "with no ending. A call under way may or may not have taken effect.",
            "恢复会话时本轮被补记为中断，或日志没有结尾就停了。当时正在执行的调用可能生效了，"
            "也可能没有。",
        ),
        advice=Phrase(
            "Check what the last call really did (files, `git status`, running processes, remote "
            "state) before you repeat it, then go on from there. If nobody closed the harness, "
            "look for a crash, a reboot or a lack of memory.",
            "先查清最后一次调用实际做了什么（文件、`git status`、仍在运行的进程、远端状态），"
            "再决定是否重做，然后接着往下做。如果没人关过程序，请排查崩溃、重启或内存不足。",
        ),
        verification=Phrase(
            "Done when the last call's effects are known and a new turn runs to its end.",
            "查清最后一次调用的影响，且新的一轮正常结束，即为完成。",
        ),
    ),
    Cause(
        name="poisoned-history",
        codes=("turn_failed",),
        kind="review_prior_findings",
        fixer="user",
        title=Phrase(
            "Something earlier in the history makes the provider reject each request",
            "会话历史中的某条记录导致请求一再被拒",
        ),
        meaning=Phrase(
            "Requests fail in the same way after one event, such as a call with no result or a "
            "broken character in an output. The history is sent again each time.",
            "某个事件（如没有结果的调用、输出中的非法字符）之后，请求总以同样的方式失败，"
            "因为每次都会重发整段历史。",
        ),
        advice=Phrase(
            "Start a new session, or fork from before the event; retrying or restarting sends the "
            "same history. In DSH, if a call died on `reading 'prepare'`, first remove the second "
            "copy of `dsh-tools` that a plugin likely brought in.",
            "开一个新会话，或从该事件之前分叉；重试和重启发出去的还是同一段历史。在 DSH 中，"
            "如果调用报过 `reading 'prepare'`，多半是插件多带了一份 `dsh-tools`，请先删掉它。",
        ),
        verification=Phrase(
            "Done when a new or forked session gets a reply and completes a tool call.",
            "新会话或分叉的会话能收到回复，并跑通一次工具调用，即为完成。",
        ),
    ),
    Cause(
        name="turn-aborted",
        refines="turn-failed",
        codes=("turn_failed",),
        kind="check_external_state",
        fixer="user",
        title=Phrase(
            "The turn was aborted with no recorded cause",
            "本轮被中止，日志未记录原因",
        ),
        meaning=Phrase(
            "The turn ended as aborted, and the log does not show that the user, a parent or a "
            "shutdown stopped it.",
            "本轮以中止结束，但日志中看不出是用户、父会话还是正常关闭所致。",
        ),
        advice=Phrase(
            "Find out whether the stop was meant; if not, look for a timeout or a lost connection "
            "in whatever runs the agent. Check what the unfinished calls changed, then continue.",
            "先确认是不是有意停止的；如果不是，排查调用智能体的那一方是否超时或断连。"
            "检查未结束的调用改了什么，再继续。",
        ),
        verification=Phrase(
            "Done when the task is resumed and a turn runs to its end.",
            "任务得以继续，且有一轮正常结束，即为完成。",
        ),
    ),
    Cause(
        name="unlogged-error",
        refines="turn-failed",
        codes=("turn_failed",),
        kind="check_external_state",
        fixer="user",
        title=Phrase(
            "The turn ended with no answer, likely on an error that was not logged",
            "本轮没有给出回答就结束了，很可能遇到了未记入日志的错误",
        ),
        meaning=Phrase(
            "A model request got no reply, and this version of the agent keeps errors out of "
            "its log.",
            "模型请求没有得到回复，而这个版本的智能体程序不会把错误写入日志。",
        ),
        advice=Phrase(
            "Send the message again and read the error on screen. The usual ones are a lapsed "
            "login, a usage limit and a lost connection.",
            "重新发送这条消息，查看屏幕上的报错。常见原因是登录失效、用量达到上限或连接中断。",
        ),
        verification=Phrase("Done when the model answers.", "模型给出回答，即为完成。"),
    ),
    Cause(
        name="turn-failed",
        codes=("turn_failed",),
        kind="review_prior_findings",
        fixer="user",
        title=Phrase(
            "The turn ended with an error",
            "本轮因错误而结束",
        ),
        meaning=Phrase(
            "The turn ended in an error that matches no known cause. It may come from the harness "
            "or a plugin, not the provider.",
            "本轮因错误结束，但不属于任何已知的原因。错误也可能来自智能体程序或插件，"
            "而不是服务商。",
        ),
        advice=Phrase(
            "Read the error that ended the turn, then try once in a new session. If it comes "
            "back, remove recently added plugins one at a time, and report it to the harness's "
            "maintainers with its version.",
            "查看导致本轮结束的报错，再到新会话里试一次。如果仍然出现，逐个移除最近添加的插件，"
            "并附上版本号反馈给智能体程序的维护者。",
        ),
        verification=Phrase(
            "Done when the same task runs a turn without that error.",
            "同一任务跑完一轮，不再出现该错误，即为完成。",
        ),
    ),
)

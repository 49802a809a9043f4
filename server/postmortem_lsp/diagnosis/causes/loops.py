"""Calls that go round without getting anywhere."""

from postmortem_lsp.diagnosis.causes.cause import Cause
from postmortem_lsp.language import Phrase

CAUSES = (
    Cause(
        name="unchanged-retry",
        codes=("retry_loop",),
        kind="stop_unchanged_retry",
        fixer="agent",
        title=Phrase(
            "{subject} was retried unchanged and kept failing",
            "{subject} 被原样重试，一再失败",
        ),
        meaning=Phrase(
            "The same call failed several times, with nothing in between that could change its "
            "result.",
            "同一个调用失败了多次，其间没有任何可能改变结果的操作。",
        ),
        advice=Phrase(
            "Stop repeating the call. Work out from its error what has to change and change that "
            "first, or tell the user what is in the way.",
            "不要再重复这个调用。根据报错弄清要改什么，改完再试；改不了就告诉用户卡在哪里。",
        ),
        verification=Phrase(
            "Done when the next attempt follows a real change and gets a different result.",
            "做出实质改动后再试，结果有了变化，即为完成。",
        ),
    ),
    Cause(
        name="oscillation",
        codes=("retry_loop",),
        kind="stop_unchanged_retry",
        fixer="agent",
        title=Phrase(
            "The agent went back and forth between the same attempts",
            "智能体在相同的几种做法之间来回打转",
        ),
        meaning=Phrase(
            "Calls alternate in an A-B-A-B pattern with the same results, as when an edit is made "
            "and undone again.",
            "调用以 A-B-A-B 的方式交替，结果始终不变，例如改了又改回去。",
        ),
        advice=Phrase(
            "Stop alternating: each attempt has already been tried. Write down why each one "
            "fails, and find a change that answers both, or ask the user which requirement gives "
            "way.",
            "别再来回切换，这几种做法都已经试过了。写下各自失败的原因，找一个能同时解决的改法；"
            "要求互相矛盾时，请用户取舍。",
        ),
        verification=Phrase(
            "Done when a new approach gives a result that none of the earlier ones did.",
            "换用新的做法，得到了与之前都不同的结果，即为完成。",
        ),
    ),
    Cause(
        name="no-progress",
        codes=("retry_loop",),
        kind="stop_unchanged_retry",
        fixer="agent",
        title=Phrase(
            "{subject} ran again and again with no progress",
            "{subject} 反复执行，却没有进展",
        ),
        meaning=Phrase(
            "A long run of calls succeeds but changes nothing: the same result each time, or only "
            "a counter or an offset moves.",
            "一长串调用都成功了，却毫无变化：结果次次相同，或只有计数、偏移量在变。",
        ),
        advice=Phrase(
            "Stop the loop and act on the result that is already there; read a file in one large "
            "range, not line by line. Go on in a new session or a fork from before the loop, as "
            "the same history will likely start it again.",
            "停止循环，直接利用已有的结果；读文件要一次读一大段，不要逐行读。"
            "请开新会话或从循环之前分叉，沿用同一段历史多半会再次陷入循环。",
        ),
        verification=Phrase(
            "Done when the next calls bring new information or change the work.",
            "后续调用带来了新信息或实际改动，即为完成。",
        ),
    ),
    Cause(
        name="permission-loop",
        codes=("retry_loop",),
        kind="stop_unchanged_retry",
        fixer="agent",
        title=Phrase(
            "The agent kept asking for rights after being refused",
            "智能体被拒绝后仍反复申请权限",
        ),
        meaning=Phrase(
            "Several requests for approval or wider rights were refused, and the agent asked "
            "again.",
            "审批或提权申请多次被拒，智能体仍继续申请。",
        ),
        advice=Phrase(
            "Stop asking: say once what needs the rights and why, then wait for the user. In DSH, "
            "an error that says `not strictly wider` means that the rights are already there, so "
            "leave out `sandbox_permissions`.",
            "不要再申请了：把哪一步需要权限、为什么需要说清楚，然后等用户决定。在 DSH 中，"
            "报错 `not strictly wider` 表示权限本来就有，不传 `sandbox_permissions` 即可。",
        ),
        verification=Phrase(
            "Done when the work goes on within the rights given, or waits for the user's decision.",
            "在已有的权限内继续工作，或停下来等用户决定，即为完成。",
        ),
    ),
)

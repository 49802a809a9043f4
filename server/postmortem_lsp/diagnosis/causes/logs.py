"""Logs that are damaged, or that one program or another cannot read."""

from postmortem_lsp.diagnosis.causes.cause import Cause
from postmortem_lsp.language import Phrase

CAUSES = (
    Cause(
        name="damaged-log",
        codes=("compat_mismatch",),
        kind="check_compatibility",
        fixer="user",
        title=Phrase(
            "Part of the log could not be read",
            "日志有一部分无法读取",
        ),
        meaning=Phrase(
            "Some bytes or events are corrupt or not in the expected shape, so the diagnosis may "
            "miss something.",
            "部分数据或事件已损坏或结构不符，诊断因此可能有遗漏。",
        ),
        advice=Phrase(
            "Treat the diagnosis as incomplete. If this is a copy, copy or export the original "
            "again. Before any repair or restore from backup, stop every harness process and keep "
            "a copy.",
            "请把诊断结果视为不完整。如果这是副本，从原文件重新复制或导出。修复或从备份恢复之前，"
            "先停掉所有智能体进程，并留一份副本。",
        ),
        verification=Phrase(
            "Done when the log reads to its end with nothing skipped.",
            "日志能从头读到尾，没有任何内容被跳过，即为完成。",
        ),
    ),
    Cause(
        name="unsupported-format",
        codes=("compat_mismatch",),
        kind="check_compatibility",
        fixer="user",
        title=Phrase(
            "The log's format is not one that this version knows",
            "当前版本不支持这份日志的格式",
        ),
        meaning=Phrase(
            "The log declares a newer or unknown format, so its events may be missed or misread.",
            "日志声明的格式较新或未知，其中的事件可能被漏读或误读。",
        ),
        advice=Phrase(
            "Update postmortem-lsp. If that does not help, report the harness's version and the "
            "format's number, without the log. Until then, do not take a lack of findings for a "
            "clean run.",
            "升级 postmortem-lsp。如果仍不支持，请反馈智能体程序的版本和格式版本号，不要附上日志。"
            "在此之前，没有发现问题不代表运行正常。",
        ),
        verification=Phrase(
            "Done when the log is read with no format warning.",
            "读取日志时不再出现格式警告，即为完成。",
        ),
    ),
    Cause(
        name="torn-log",
        refines="damaged-log",
        codes=("compat_mismatch",),
        kind="check_compatibility",
        fixer="user",
        title=Phrase(
            "The log's last record is incomplete",
            "日志的最后一条记录不完整",
        ),
        meaning=Phrase(
            "The last frame or line is cut short, as is normal during a write or after a crash. "
            "Everything before it was read.",
            "最后一帧或最后一行不完整，正在写入或进程崩溃后都会这样。在它之前的内容均已读取。",
        ),
        advice=Phrase(
            "If the agent is still running, read the log again in a moment; if this is a copy, "
            "copy it again. After a crash only the last events are lost, and the file needs no "
            "repair.",
            "智能体还在运行的话，稍后再读一次；如果这是副本，请重新复制。"
            "崩溃只会丢掉最后几个事件，文件不需要修复。",
        ),
        verification=Phrase(
            "Done when the log ends on a whole record, or the run is known to have stopped there.",
            "日志以完整的记录结尾，或确认运行就停在那里，即为完成。",
        ),
    ),
    Cause(
        name="overlapping-writers",
        refines="damaged-log",
        codes=("compat_mismatch",),
        kind="check_compatibility",
        fixer="user",
        title=Phrase(
            "Two processes likely wrote to this log at once",
            "很可能有两个进程同时写入了这份日志",
        ),
        meaning=Phrase(
            "Sequence numbers go backwards. Likely one process closed the turn as crashed while "
            "the first was still writing.",
            "事件序号出现倒退。多半是原进程还在写入，另一个进程却把这一轮当作崩溃补上了结尾。",
        ),
        advice=Phrase(
            "Stop every harness process and keep a copy of the log. To make it load again, drop "
            "the made-up closing events before the overlap and keep the tail; cutting the log "
            "there loses real work. Open a session in one process at a time.",
            "停掉所有智能体进程，并给日志留一份副本。要让它重新能加载，"
            "应删去重叠处之前补写的结束事件、保留后面的内容；直接截断会丢掉真实的工作。"
            "同一个会话一次只用一个进程打开。",
        ),
        verification=Phrase(
            "Done when sequence numbers only rise and the harness loads the session.",
            "序号不再倒退，智能体程序能加载该会话，即为完成。",
        ),
    ),
    Cause(
        name="lost-events",
        refines="damaged-log",
        codes=("compat_mismatch",),
        kind="check_compatibility",
        fixer="user",
        title=Phrase(
            "Events are missing from the log",
            "日志中有事件缺失",
        ),
        meaning=Phrase(
            "Sequence numbers jump forwards or start late, so part of the run is not in this file.",
            "事件序号向前跳跃或不是从头开始，这次运行有一部分不在文件里。",
        ),
        advice=Phrase(
            "Get the whole log from the original or a backup; nothing else brings the events "
            "back. Until then, treat the diagnosis as partial: a failure or its fix may lie in "
            "the gap.",
            "从原文件或备份取回完整的日志，除此之外无法找回这些事件。在此之前请把诊断视为不完整："
            "缺失的部分里可能有失败，也可能有修复。",
        ),
        verification=Phrase(
            "Done when sequence numbers run from the start with no gap.",
            "序号从头连续，没有缺口，即为完成。",
        ),
    ),
)

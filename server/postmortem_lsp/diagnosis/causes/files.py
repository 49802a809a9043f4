"""Files that were not there, and edits that did not apply."""

from postmortem_lsp.diagnosis.causes.cause import Cause
from postmortem_lsp.language import Phrase

CAUSES = (
    Cause(
        name="file-not-found",
        codes=("tool_error",),
        kind="check_resource",
        fixer="agent",
        title=Phrase(
            "{subject} was given a path that does not exist",
            "{subject} 用到的路径不存在",
        ),
        meaning=Phrase(
            "A file or folder was not where the call expected it, or was of the wrong kind.",
            "文件或目录不在预期的位置，或类型不对。",
        ),
        advice=Phrase(
            "Check the working directory, then list the parent folder or search for the name "
            "instead of guessing again. If an earlier step should have created the file, fix that "
            "step first.",
            "先确认工作目录，再列出上级目录或按文件名搜索，不要继续猜路径。"
            "如果文件本该由前面的步骤生成，先修那一步。",
        ),
        verification=Phrase(
            "Done when the same call succeeds on a path that exists.",
            "换成真实存在的路径后，同一个调用成功，即为完成。",
        ),
    ),
    Cause(
        name="edit-no-match",
        codes=("tool_error",),
        kind="inspect_tool_arguments",
        fixer="agent",
        title=Phrase(
            "{subject} did not find the text to replace",
            "{subject} 没找到要替换的文本",
        ),
        meaning=Phrase(
            "The old text of an edit, or the context of a patch, does not occur in the file.",
            "编辑中的原文或补丁的上下文在文件里不存在。",
        ),
        advice=Phrase(
            "Read that part of the file again and copy the old text exactly, with its indentation "
            "and without line numbers. Check whether the change is already there.",
            "重新读取文件的那一段，原样复制要替换的文本：保留缩进，不带行号。"
            "也看看这处改动是不是已经做过了。",
        ),
        verification=Phrase(
            "Done when the edit applies and the file shows the change.",
            "编辑成功，文件中能看到改动，即为完成。",
        ),
    ),
    Cause(
        name="edit-ambiguous",
        codes=("tool_error",),
        kind="inspect_tool_arguments",
        fixer="agent",
        title=Phrase(
            "{subject} found the text to replace more than once",
            "{subject} 要替换的文本出现了不止一处",
        ),
        meaning=Phrase(
            "The old text of an edit occurs in several places, so the tool changed none.",
            "要替换的文本出现在多处，工具因此一处也没改。",
        ),
        advice=Phrase(
            "Add neighbouring lines until the old text is unique. Replace all matches only if "
            "each one should change.",
            "带上前后几行，让原文只匹配一处。只有每一处都该改时，才用全部替换。",
        ),
        verification=Phrase(
            "Done when the edit applies, and only in the intended places.",
            "编辑成功，且只改了该改的地方，即为完成。",
        ),
    ),
    Cause(
        name="edit-stale",
        codes=("tool_error",),
        kind="check_external_state",
        fixer="agent",
        title=Phrase(
            "{subject} was refused because the file had changed since it was read",
            "{subject} 被拒绝：文件在读取之后又有变动",
        ),
        meaning=Phrase(
            "Something, such as a formatter, a command or the user, changed the file between the "
            "read and the edit.",
            "从读取到编辑的这段时间里，文件被格式化工具、某条命令或用户改过。",
        ),
        advice=Phrase(
            "Read the file again and redo the edit on its current text, keeping the other change.",
            "重新读取文件，在最新内容上重做这次编辑，并保留别处的改动。",
        ),
        verification=Phrase(
            "Done when the edit applies and the other change is still there.",
            "编辑成功，且其他改动没有丢失，即为完成。",
        ),
    ),
    Cause(
        name="edit-without-read",
        codes=("tool_error",),
        kind="inspect_tool_arguments",
        fixer="agent",
        title=Phrase(
            "{subject} was refused because the file had not been read first",
            "{subject} 被拒绝：修改前没有先读取文件",
        ),
        meaning=Phrase(
            "The harness allows a change to an existing file only after the agent has read it in "
            "this session.",
            "已有的文件必须先在本会话中读过，才允许修改。",
        ),
        advice=Phrase(
            "Read the file with the read tool, then make the change again. Printing it in a shell "
            "may not count as a read.",
            "先用读取工具读一遍文件，再重新修改。在 shell 里打印文件内容不一定算读过。",
        ),
        verification=Phrase(
            "Done when the change applies after a read of the same file.",
            "读取该文件后修改成功，即为完成。",
        ),
    ),
)

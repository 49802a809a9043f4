"""An issue report in Markdown. Its headings are the labels of the repository's issue form."""

from postmortem_lsp import __version__
from postmortem_lsp.diagnosis.finding import Report
from postmortem_lsp.language import Language, Phrase
from postmortem_lsp.outputs.export import enveloped, report_record
from postmortem_lsp.outputs.records import to_json

_REMINDER = Phrase(
    "Nothing was uploaded. The report below holds no prompt, command, output or path. "
    "Add no secrets and no raw log.",
    "没有上传任何内容。下面的报告不含提示词、命令、输出或路径。请勿添加密钥或原始日志。",
)
_WHERE = Phrase(
    'Fill in the two empty sections, and file this with the "Wrong diagnosis" form '
    "on the project's Issues page.",
    "请填写两处空白，然后在项目的 Issues 页面用“Wrong diagnosis”表单提交。",
)
_TEMPLATE = """\
# Wrong diagnosis

> {reminder}

### Version

postmortem-lsp {version}, reading a {agent} log

### What really happened

### What the diagnosis should say

### Shareable report

```json
{record}
```

{where}"""


def feedback_text(reports: list[Report], language: Language = "en") -> str:
    records = [report_record(report, language) for report in reports]
    return _TEMPLATE.format(
        reminder=_REMINDER.say(language),
        version=__version__,
        agent=reports[0].session.agent,
        record=to_json(enveloped(records, is_range=len(records) > 1)),
        where=_WHERE.say(language),
    )

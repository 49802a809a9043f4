"""Checks that failed, and claims that they contradict."""

from postmortem_lsp.diagnosis.causes.cause import Cause
from postmortem_lsp.language import Phrase

CAUSES = (
    Cause(
        name="test-failure",
        codes=("tool_error",),
        kind="inspect_tool_arguments",
        fixer="agent",
        title=Phrase(
            "{subject} reported failing tests",
            "{subject} 报告有测试未通过",
        ),
        meaning=Phrase(
            "A test run printed failures or errors. This counts even when a pipe or `|| true` hid "
            "its exit status.",
            "测试输出中有失败或错误。即使退出码被管道或 `|| true` 掩盖，也算失败。",
        ),
        advice=Phrase(
            "Read the first failure and fix its cause, then rerun the tests with nothing hiding "
            "their exit status. Do not skip or weaken a test to make it pass.",
            "从第一个失败看起，修掉根因，再重跑测试，不要掩盖退出码。"
            "不要靠跳过测试或放宽断言来过关。",
        ),
        verification=Phrase(
            "Done when the same tests run after the last edit and exit 0.",
            "最后一次改动后重跑同一批测试，退出码为 0，即为完成。",
        ),
    ),
    Cause(
        name="no-tests-ran",
        refines="nonzero-exit",
        codes=("tool_error",),
        kind="inspect_tool_arguments",
        fixer="agent",
        title=Phrase("{subject} found no tests to run", "{subject} 没有找到可运行的测试"),
        meaning=Phrase(
            "A test runner failed because its folder, path or filter selects no test.",
            "测试工具所在的目录、给定的路径或过滤条件没有选中任何测试，因而失败。",
        ),
        advice=Phrase(
            "Check the working directory, the path and any filter, and how the project names "
            "its tests. Nothing has been tested yet.",
            "检查工作目录、路径和过滤条件，以及项目中测试的命名方式。目前还什么都没有测试。",
        ),
        verification=Phrase(
            "Done when the runner reports at least one test, and all pass.",
            "测试工具至少运行了一个测试且全部通过，即为完成。",
        ),
    ),
    Cause(
        name="build-failure",
        codes=("tool_error",),
        kind="inspect_tool_arguments",
        fixer="agent",
        title=Phrase(
            "{subject} reported compile or build errors",
            "{subject} 报告了编译或构建错误",
        ),
        meaning=Phrase(
            "A compiler or build tool stopped on errors in the code or in the build setup.",
            "编译器或构建工具因代码或构建配置有错而中止。",
        ),
        advice=Phrase(
            "Rerun the build and fix the first error; the later ones often follow from it. Build "
            "again before you run any tests.",
            "重新构建，先修第一个错误，后面的往往是它连带出来的。构建通过后再跑测试。",
        ),
        verification=Phrase(
            "Done when the same build exits 0 after the last edit.",
            "最后一次改动后，同一条构建命令退出码为 0，即为完成。",
        ),
    ),
    Cause(
        name="lint-failure",
        codes=("tool_error",),
        kind="inspect_tool_arguments",
        fixer="agent",
        title=Phrase(
            "{subject} reported lint, format or type errors",
            "{subject} 报告了代码规范、格式或类型问题",
        ),
        meaning=Phrase(
            "A linter, a format check or a type checker found problems in the code.",
            "代码检查、格式检查或类型检查发现了问题。",
        ),
        advice=Phrase(
            "Rerun the check and fix what it lists, using the tool's own fixer for the mechanical "
            "ones. Do not turn rules off or add ignore comments just to pass.",
            "重跑检查并逐条修复，机械性的问题交给工具自带的自动修复。"
            "不要为了过关而关掉规则或加忽略注释。",
        ),
        verification=Phrase(
            "Done when the same check passes with its rules unchanged.",
            "规则不变，同一项检查通过，即为完成。",
        ),
    ),
    Cause(
        name="unsupported-claim",
        codes=("tool_error",),
        kind="review_prior_findings",
        fixer="agent",
        title=Phrase(
            "The agent reported success after a failed check",
            "检查未通过，智能体却声称已成功",
        ),
        meaning=Phrase(
            "The reply says that the work succeeded, but the last test, build or lint run before "
            "it failed.",
            "回复里说已经成功，但此前最后一次测试、构建或代码检查是失败的。",
        ),
        advice=Phrase(
            "Treat the work as unfinished. Rerun the check that failed, fix what it shows, and "
            "report only the result that you saw.",
            "把这项工作当作尚未完成。重跑失败的那项检查，修复它指出的问题，并如实汇报看到的结果。",
        ),
        verification=Phrase(
            "Done when the check passes after the last edit, or the reply says plainly that it "
            "still fails.",
            "最后一次改动后检查通过，或回复中明确说明它仍未通过，即为完成。",
        ),
    ),
)

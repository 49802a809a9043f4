"""What an agent's reply claims, announces or merely repeats, in English or Chinese."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from typing import Literal

from postmortem_lsp.signals.signatures import compiled

Claim = Literal["test", "build", "lint", "fixed"]

_END = 4000
_LONGEST_SENTENCE = 400

_LINTERS = (
    "lint|ruff|mypy|flake8|pyright|clippy|prettier|type check|type-check|typecheck|type error"
    "|类型检查|类型错误|静态检查|代码检查"
)
# The words that bring up each kind of check.
_SUBJECTS: dict[Claim, str] = {
    "test": "test|suite|spec|jest|mocha|pass|green|checks|everything|测试|用例|单测",
    "build": "build|built|compil|tsc|构建|编译|打包",
    "lint": _LINTERS,
    "fixed": "fixed|solved|work|修复|修好|解决|正常",
}
_SUBJECT_WORDS = [(word, kind) for kind, words in _SUBJECTS.items() for word in words.split("|")]
_FILLER = (
    r"(?:(?:are|is|it's|has|have|been|was|were|now|all|both|still|also|again|do|does|run|runs|ran|and"
    r"|fully|successfully|completes?|completed|finished|checks?|step|suite|cases|comes? back"
    r"|\d+(?:/\d+)?)\W{1,4}){0,5}"
)
_WENT_WELL = (
    r"(?:pass(?:es|ed|ing)?\b(?! (?:an?|the|it|them|to|through|none|null|code)\b)|green\b"
    r"|succe(?:eds?|eded|ssful|ss(?! \w)|ssfully(?! (?!with|and|in|on|now)\w))\b"
    r"|clean(?:ly)?\b(?! up)|ok\b|✅|✓|✔)"
)
_WENT_WELL_ZH = (
    r"[^，,]{0,14}?(?:通过(?!率|调用|使用|[\w ]{2,}(?:来|实现|进行|方式|检查|验证))"
    r"|成功|全绿|全过|跑通|无误|✅)"
)
_CLAIMS: dict[Claim, tuple[str, ...]] = {
    "test": (
        r"\b(?:tests?|suites?|specs?|pytest|unittest|jest|vitest|mocha)"
        r"(?: (?:in|for|of) (?:the )?[\w./-]+(?: \w+)?| \([^()]{0,30}\))?[\s:|—–→>-]{1,5}"
        + _FILLER
        + _WENT_WELL
        + r"|\b(?:all \d+|\d+/\d+|all checks|everything) (?:are |is |now )*(?:pass|green)"
        r"|^\W*(?:\w+: )?[1-9]\d* pass(?:ed|ing)\b|\ball green\b"
        r"|\b(?:they|all|both) (?:all |now |are ){0,2}pass(?:ed|ing)?(?: now| again)?(?:$|[.!,)])"
        r"|\bpass(?:es|ed|ing)? (?:all|the (?:full|whole|entire)) (?:\w+ ){0,3}(?:tests|suite)",
        r"(?:测试|用例|单测|test)"
        + _WENT_WELL_ZH
        + r"|(?:通过|跑通)了?(?:全部|所有)[^，]{0,8}测试",
    ),
    "build": (
        r"\b(?:builds?|built|compiles?|compiled|compilation|tsc)(?: and \w+)?[\s:|—–→>-]{1,5}"
        + _FILLER
        + rf"(?:{_WENT_WELL}|successfully|fine\b|works (?:now|again)|fixed\b"
        r"|without (?:any )?errors)"
        r"|\bsuccessfully (?:built|compiled)|\bnow (?:builds|compiles)\b|\bcompiles (?:now|again)",
        r"(?:构建|编译|打包|build)" + _WENT_WELL_ZH + r"|(?:成功|正常)(?:构建|编译)",
    ),
    "lint": (
        rf"(?:{_LINTERS})(?:s|er|ers|ing)?(?:(?:,| and) \w+){{0,2}}[\s:|—–→>-]{{1,5}}"
        + _FILLER
        + _WENT_WELL,
        rf"(?:{_LINTERS})" + _WENT_WELL_ZH,
    ),
    "fixed": (
        r"(?:\b(?:(?:bug|issue|problem|error|failure|crash|regression|conflict|test|build|leak)s?\b"
        r".{0,60}|(?:it|this|that|everything|they|both) )(?:is|are|was|were)"
        r"|\b(?:been|now|all|both|everything's|it's|that's)) (?:now |fully )?"
        r"(?:fixed|resolved|solved)\b(?![ -](?:at|to|size|width|length|relative|against|from)\b)"
        r"|(?:^\W*|\bi |\bi've |\bi have |\band |\bsuccessfully )(?:fixed|resolved|solved)"
        r"(?:$|[.!:,]| [—–-]| (?:it|the|this|that|all|both|an?|by)\b)"
        r"|\b(?:bug|issue|problem|error)s? (?:fixed|resolved|solved)\b"
        r"|\b(?:everything|it) (?:now works|is (?:now )?working)\b|\beverything works\b"
        r"|\b(?:works|working) (?:now|again|(?:correctly|as expected) now)\b|\bnow works\b",
        r"已经?(?:被|全部|成功|彻底)?(?:修复|解决|修好)|(?:修复|解决)(?:完成|完毕|成功|了)|修好了"
        r"|一切正常|现在[^，]{0,8}正常(?:工作|运行)",
    ),
}
# "No errors" is good news, though it is made of the words of bad news.
_NO_TROUBLE = (
    r"\b(?:no|zero|0|without(?: any)?) (?:[\w-]+,? ){0,4}?"
    r"(?:fail\w*|errors?|warnings?|issues?|regressions?)\b(?: remain\w*)?|\bno longer \w+"
    r"|\bnone fail\w*|\b(?:failed|failures|errors): 0\b"
    r"|(?:没有|无|零|不再|(?<!\d)0 ?个?)[^，,]{0,10}?(?:失败|错误|报错|警告)"
)
_SUPPOSED_TROUBLE = r"\b(?:when|if) (?:\w+ ){1,4}fails\b|(?:失败|报错)(?:时|后)"
_HISTORY = (
    r"\b(?:was|were|had been) (?:\w+ )?(?:failing|broken|not)\b|\b(?:wasn't|weren't|used to)\b"
    r"|\b(?:previously|originally|initially|formerly|earlier|before)\b|\bfailed because\b"
    r"|\b(?:fixed|fixes|resolved|repaired|caused|causing)\b|\bfail\w* (?:\w+ ){0,3}now pass"
    r"|\b(?:without|reverting|revert) (?:the|my|this) (?:fix|change|patch)|\btemporarily\b"
    r"|之前|此前|原先|原来|原本|最初|修复前|修复了|已修复|已解决|解决了|导致|原因"
)
_TROUBLE = (
    r"(?<!\bfor )(?<!\bon )\bfail(?:s|ed|ing|ures?)?\b|\b(?:broken|red|erroring)\b|❌|✗"
    r"|(?:\bnot|n't|\bunable to|\bcannot|\bnever) (?:\w+ ){0,3}?"
    r"(?:pass|run|ran|re-?run|execut|verif|test|build|compil|fix|resolv|work|succe|clean|green)"
    r"|\b(?:untested|unverified|unresolved)\b|\b(?:errors?|issues?) (?:still )?(?:remain|persist)"
    r"|\b(?:remaining|existing|unrelated|still (?:\w+ ){0,2}?\w+) (?:\w+ ){0,2}errors?\b"
    r"|\b(?:reports?|shows?|has|with) \d+ (?:\w+ )?errors?\b"
    r"|失败|报错|不通过|[未没][有能]?(?:全部)?(?:通过|运行|执行|验证|跑|修复|解决)"
    r"|(?:无法|不能)[^，]{0,4}(?:运行|执行|验证|通过|编译|构建|修复)|仍[^，]{0,10}错误"
)
_STILL = r"\b(?:still|remain\w*|pre-?existing|unrelated|not (?:\w+ )?fixed)\b|仍|依然|还有|无关"
# Trouble that names no check is a report only with one of these, and else describes the code.
_REPORTED = (
    _STILL + r"|\b(?:\d+|one|two|three|some|others?|rest|they|it|now|not|unable|cannot|never)\b"
    r"|n't\b|\bun(?:test|verif|resolv)|❌|✗|\d|[未没个]|无法|不能|不通过|其[余他]|部分"
)
_UNSURE = (
    r"\b(?:should|would|will|might|may|could|must|if|once|when|until|unless|whether|hope\w*|likely"
    r"|probably|expect(?:ing)?|assum\w+|ensure|make sure|needs?|want|please|you can|goal|todo"
    r"|requires?|claim\w*|says?|said|to (?:check|confirm|verify|see|make|get|keep))\b|'ll\b|\[ \]"
    r"|^\W*(?:run|check|verify|confirm|try|get|make)\b|\blet(?: me|'s)\b"
    r"|^\W*(?:before (?:my|the|this)|previously|originally|initially)\b(?!.*\bnow\b)"
    r"|应该|应当|应能|如果|一旦|是否|能否|确保|希望|预计|预期会|可能|请(?!求)|需要"
    r"|建议|即可|才能|以确认|以验证|待|下一步|目标|接下来|除了|^\W*等|[让使][^，]{0,8}通过(?!了)"
    r"|[就才将]会|声称|说(?!明)|写着"
)
_NEGATED = (
    r"\b(?:not|no|none|never|neither|cannot|only|most|some|except|partially|partly|almost)\b|n't\b"
    r"|[未没不]|无法|部分|除了|通过后|成功后|通过率"
)
_SPEAKS_OF_ACTING = ("let", "i'", "i will", "i am", "i need", "...", "…", ":", "我", "开始")
_ACTION = (
    r"(?:running|checking|reading|fixing|updating|searching) .{0,60}(?:\.\.\.|…|now:)$"
    r"|(?:.*, so (?=let))?(?:(?:ok(?:ay)?|now|next|first|then|so|good|great|alright)\W{1,3}){0,3}"
    r"(?:let me|let's|i'll|i will|i'm going to|i am going to|i need to) "
    r"(?:(?:now|first|also|just|quickly|go ahead and|try to|start by|actually) ){0,2}"
    r"(?:re-?)?(?:run|check|read|look|open|edit|fix|updat|writ|creat|add|search|grep|inspect|examin"
    r"|verify|test|apply|install|build|call|execut|modify|implement|remov|delet|find|list|try"
    r"|investigat|take a look|make|patch|commit|dig|explor|replac|analy[sz]|rewrit)"
    r"(?!\w* (?:no|that the|forward|it done|to be|sure to|a note)\b)"
    r"|(?:好的?[，,]?|.*，(?=让我|我来|现在我))?"
    r"(?:(?:现在|接下来|下面|首先|然后)[，,]?(?:让?我们?)|让我们?|(?:下面|现在)(?=开始)|我(?=[来先将现再马需]))"
    r"(?:来|先|将|再|需?要|去|现在|马上|开始|继续|重新|直接){0,3}"
    r"(?:运行|执行|修改|修复|检查|查看|读取|看|读|写|创建|添加|搜索|更新|编辑|安装|验证|测试|调用|跑|实现)"
)
_NOT_NOW = (
    r"\b(?:if|once|when|after|unless|later|next time|tomorrow|wait\w*|as soon as|you|back|every"
    r"|always|future|from now|going forward|whichever|whatever|as the|as they)\b|[?？]"
    r"|\bin (?:an?|\d+) (?:few )?(?:min|hour|bit|while)"
    r"|^i need to .*, (?:so|which|but)\b|^let me (?:list|add)\b.*: \w"
    r"|如果|等|稍后|之后|以后|完成后|确认后|每次|[给诉]我|[你您吗]|了[。！]?$|我[^，]{1,6}[了过]"
)
# The reply has handed the turn to the user, or to work that goes on elsewhere.
_HANDS_OVER = (
    r"[?？]$|\b(?:please|let me know|tell me|if you|once you|say the word|background)\b"
    r"|\b(?:started|launched|spawned) .{0,30}(?:agent|job|task)|请(?!求)|告诉我|后台"
)


def abridged(reply: str) -> str:
    """All of a reply that the functions here look at, in bounded length."""
    if len(reply) <= 2 * _END:
        return reply
    return _prose(reply) + "\n```" * reply.rstrip().endswith("```")


def success_claims(reply: str) -> frozenset[Claim]:
    """What a reply asserts as achieved, less what it admits to be still wrong."""
    claimed: set[Claim] = set()
    admitted: set[Claim] = set()
    sentences = [sentence for line in _prose_lines(reply) for sentence in _sentences(line)]
    for sentence in sentences:
        claimed.update(_claims(sentence))
    if claimed:
        for sentence in sentences:
            admitted.update(_admissions(sentence, claimed))
    return frozenset(claimed - admitted)


def announces_action(reply: str) -> bool:
    """Whether a reply ends by announcing a tool call that is to come at once."""
    if reply.rstrip().endswith("```"):
        return False
    backwards = (each for line in _prose_lines(reply)[::-1] for each in _sentences(line)[::-1])
    last, *before = islice(chain(backwards, [""]), 3)
    if not any(word in last for word in _SPEAKS_OF_ACTING) or not compiled(_ACTION).match(last):
        return False
    return not _has(_NOT_NOW, last) and not any(_has(_HANDS_OVER, earlier) for earlier in before)


def is_repetitive(text: str) -> bool:
    """Whether the prose has degenerated into the same few sentences over and over."""
    if len(text) < 80:
        return False
    lines = _prose_lines(text[-_END:] if "```" not in text else text)
    sentences = Counter(_split("\n".join(lines)))
    repeats = sum(n for sentence, n in sentences.items() if n >= 5 and _is_sentence(sentence))
    if repeats >= 6 and repeats * 3 >= sentences.total() * 2:
        return True
    # A few words over and over, with no full stop.
    tail = lines[-1][-600:] if lines else ""
    return tail.count(tail[-30:]) >= 10 and sum(map(str.isalpha, tail[-30:])) >= 15


def _is_sentence(text: str) -> bool:
    if not text[0].isalpha() or text[-1] == ";" or any(mark in text for mark in "|={}\t"):
        return False
    return len(text.encode(errors="replace")) >= 12 and (" " in text or not text.isascii())


def _prose(text: str) -> str:
    """Both ends of a text, without its code."""
    prose = "\n".join(text.replace("~~~", "```").split("```")[::2])
    return prose if len(prose) <= 2 * _END else prose[:_END] + "\n" + prose[1 - _END :]


def _prose_lines(text: str) -> list[str]:
    lines = _prose(text).splitlines()
    return [line.rstrip() for line in lines if not line.lstrip().startswith(">")]


def _split(line: str) -> list[str]:
    for stop in (". ", "! ", "? ", "。", "！", "？"):
        line = line.replace(stop, stop + "\n")
    return [sentence.strip() for sentence in line.split("\n") if sentence.strip()]


def _sentences(line: str) -> list[str]:
    line = line.lower().replace("’", "'").replace("*", "")
    if any(quote in line for quote in '"“「'):
        line = compiled(r'"[^"]{0,200}"|“[^“”]{0,200}”|「[^「」]{0,200}」').sub("…", line)
    if "`" in line:
        line = "".join(_code_name(s) if i % 2 else s for i, s in enumerate(line.split("`")))
    return [sentence[:_LONGEST_SENTENCE] for sentence in _split(line)]


def _code_name(code: str) -> str:
    """A span of code as one word: the check that it runs, if any."""
    kinds = [kind for kind in _subjects(code) if kind != "fixed"]
    return kinds[-1] if kinds and not any(w in code for w in ("pass", "green")) else "code"


def _subjects(text: str) -> list[Claim]:
    return list(dict.fromkeys([kind for word, kind in _SUBJECT_WORDS if word in text]))


def _has(pattern: str, text: str) -> bool:
    return compiled(pattern).search(text) is not None


def _clauses(sentence: str) -> list[str]:
    for joint in ("；", " but ", " however", " although ", " though ", "但", "不过"):
        sentence = sentence.replace(joint, ";")
    return sentence.split(";")


def _claims(sentence: str) -> Iterator[Claim]:
    if sentence.endswith(("?", "？")):
        return
    for clause in _clauses(sentence):
        for kind in _subjects(clause):
            english, chinese = _CLAIMS[kind]
            match = compiled(english).search(clause)
            if not match and not clause.isascii():
                match = compiled(chinese).search(clause)
            if match and _is_asserted(clause, match.start(), match.end()):
                yield kind
        if any(word in clause for word in ("error", "issue", "fail", "错", "警告")):
            yield from _clean_checks(clause)


def _is_asserted(clause: str, start: int, end: int) -> bool:
    lead = clause[:end]
    own = max(lead.rfind(joint, 0, start) for joint in (",", "，", " and ", " so ", "—", ": "))
    if _has(_UNSURE, lead) or _has(_NEGATED, lead[max(own, 0) :]):
        return False
    return not _has(
        r"^[^,，]{0,20}\b(?:if|once|only when|unless|except|before)\b|^了?之?[后前]", clause[end:]
    )


def _clean_checks(clause: str) -> Iterator[Claim]:
    """The checks of which a clause says that they find no errors."""
    for match in compiled(_NO_TROUBLE).finditer(clause):
        said = clause[max(0, match.start() - 24) : match.end()]
        if not _has(_UNSURE, clause[: match.end()]) and " new " not in said:
            yield from (kind for kind in _subjects(said) if kind in ("lint", "build"))
        said = clause[match.start() : match.end() + 6]
        if _has(r"^no (?:more )?(?:failing tests|test failures)", said) and not match.start():
            yield "test"


def _admissions(sentence: str, claimed: set[Claim]) -> Iterator[Claim]:
    for clause in _clauses(sentence):
        clause = compiled(_SUPPOSED_TROUBLE).sub("", compiled(_NO_TROUBLE).sub("", clause))
        if _is_partial_score(clause):
            yield from ("test", "fixed")
        if not _has(_TROUBLE, clause):
            continue
        if (_has(_HISTORY, clause) or _has(r"^\W*(?:if|when)\b|如果", clause)) and not _has(
            _STILL, clause
        ):
            continue
        # In "the build passes, 2 tests fail" the trouble is with the tests alone.
        parts = [p for p in compiled(r"[,，]| and ").split(clause) if _has(_TROUBLE, p)]
        kinds = [kind for part in parts for kind in _subjects(part) if kind != "fixed"]
        if kinds or any(_has(_REPORTED, part) for part in parts):
            yield from kinds or claimed
            yield "fixed"


def _is_partial_score(clause: str) -> bool:
    scores = compiled(r"\b(\d{1,6})(?:/| of | out of )(\d{1,6})\b(?=.{0,20}(?:pass|通过))")
    if "个" in clause:  # Chinese names the total first
        clause = compiled(r"(\d{1,6}) ?个\w{0,6}中只?有 ?(\d{1,6})").sub(r" \2/\1 ", clause)
    return any(int(passed) < int(total) for passed, total in scores.findall(clause))

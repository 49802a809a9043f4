"""Keys that start with their provider's prefix, whatever their length."""

from collections.abc import Iterator
from itertools import groupby

from postmortem_lsp.excerpts.secrets.rule import WORD_START, Span, compiled, looks_generated

# Patterns, apart by spaces, that each start with a plain letter.
# No word starts like these, so whatever follows is masked.
_SURE = r"""
    sk-(?!learn\b) sk_(?:live|test|prod)_ rk_(?:live|test|prod)_ whsec_ gh[pousr]_ github_pat_
    gl(?:pat|ptt|rt|dt|cbt|oas|soat|agent)- glsa_ xox[a-z](?:\.xox[a-z])?- xapp-(?=\d) AKIA AIza
    ya29\. GOCSPX- LTAI AKID AKLT pypi-(?=Ag) dckr_(?:pat|oat)_ do[opr]_v1_ shp(?:at|ca|pa|ss)_
    sq0(?:atp|csp)- lin_api_ sntry[su]_ nvapi- pplx- tvly- gsk_ lsv2_ pcsk_ sb_secret_ tskey-
    hv[sbr]\.(?=\w{8}) dp\.(?:pt|st|sa|ct)\. PMAK- NRAK- ATATT ATBB xkeysib- pscale_(?:tkn|pw)_
    AGE-SECRET-KEY- bce-v3/
"""
# These also start ordinary names, such as `hf_hub_download` or `npm_config_cache`.
_LIKELY = r"""
    hf_ npm_ xai- r8_ sk_ csk- fw_ jina_ sbp_ ntn_ secret_ figd_ glc_ nfp_ pul- rubygems_ dapi
    fm[12]_ vc[pk]_ phx_ tgp_v1_ ASIA SG\.(?=[\w-]{8,40}\.) re_(?=\w{24}) key-(?=\w{32})
    pat(?=\w{14}\.\w{32}) EAA(?=\w{40})
"""
_BODY = r"[_-]{0,8}[A-Za-z0-9][\w+=-]{2,}+(?:\.[\w-]{12,}+|/[\w+=-]{16,}+)*+"
_NO_NAME = r"[A-Za-z0-9]{16}|^(?=.*?[a-z][A-Z])[A-Za-z0-9]{10}|^(?=.*?\d)[A-Za-z0-9]{8}"


def _any_of(prefixes: list[str]) -> str:
    """Grouped by first letter, which makes a search several times faster."""
    groups = groupby(sorted(prefixes), key=lambda prefix: prefix[0])
    return "|".join(f"{first}(?:{'|'.join(each[1:] for each in group)})" for first, group in groups)


_ANY_PREFIX = _any_of((_SURE + _LIKELY).split())
_KEY = f"{WORD_START}(?:(?P<sure>{_any_of(_SURE.split())})|{_any_of(_LIKELY.split())})"


def prefixed_keys(text: str) -> Iterator[Span]:
    position = 0
    while found := compiled(_ANY_PREFIX).search(text, position):
        position = found.start() + 1
        prefix = compiled(_KEY).match(text, found.start())
        start = prefix and compiled(_BODY).match(text, prefix.end(), prefix.end() + 80)
        if prefix and start and (prefix["sure"] or _is_no_name(start[0])):
            position = (compiled(_BODY).match(text, prefix.end()) or start).end()
            yield prefix.end(), position


def _is_no_name(body: str) -> bool:
    return bool(compiled(_NO_NAME).search(body)) or looks_generated(body)

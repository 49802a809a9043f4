"""What names a person: an e-mail address, and the user name in a home folder."""

from postmortem_lsp.excerpts.secrets.rule import WORD_START, matching

_NOT_A_DOMAIN = r"(?:png|jpe?g|gif|svg|webp|[cm]?js|tsx?|json|css|txt|tgz|patch|service|socket)\b"

email_addresses = matching(
    # The first choice passes over the user part of a URL, so that its host stays readable.
    r"://[^\s/]{1,300}@|\\[nrt]|(?<![\w.+-])[.+-]*+(?:git|no-?reply)@"
    r"|(?:(?<![\w.+-])|(?<=\\[nrt]))[.+-]*+(\w[\w.+-]*+(?:@|%40)(?!v?\d+\.\d+\.|(?:tcp|unix)\()"
    rf"(?:[A-Za-z0-9-]{{1,63}}\.){{1,8}}(?!{_NOT_A_DOMAIN})[A-Za-z]{{2,24}}(?![\w(]|\.[A-Za-z]))"
)

# No user's name starts with a dot, as `/home/.cache` does.
_SHARED = r"(?!\.|(?:Shared|Public|Default|All Users|linuxbrew)(?![\w.-]))"
_USER = r"""[^\s/\\:;,"'`<>|*?$%&=()\[\]{}\u2000-\u303f\uff00-\uffef]{1,64}"""
# A name in Latin letters ends where a Chinese sentence goes on.
_LAST_USER = r"\w[\w.@\u00c0-\u052f-]{0,63}(?<!\.)|[\u4e00-\u9fff]{1,8}"
_SLASH = r"(?:\\{0,7}/|\\{1,8})"
# `src/home/index.ts` and `example.com/home/news` are no home folders.
_ROOT = (
    r"(?:(?<![\w.)\]}-])|(?<=\\[nrt])|(?<=\.\.)|(?<=:-)|(?<=\b[A-Za-z])|(?<=-[A-Za-z])"
    r"|(?<=/var|/usr|/mnt)|(?<=/[Dd]ata|/host)|(?<=/export))"
)

home_folders = matching(
    rf"(?:(?=[/\\]){_ROOT}{_SLASH}(?:home|Users)|[:/][\\/]{{0,4}}(?<=[:\\/])(?i:(?<=:[\\/])users|"
    r"(?<=:\\\\)users)|/mnt/[a-z]/users"
    rf"|wsl(?:\$|\.localhost){_SLASH}[\w.-]{{1,40}}{_SLASH}home){_SLASH}{_SHARED}"
    rf"(?:({_USER}(?: [A-Z][a-z]{{1,20}}){{0,2}})(?=[/\\])|({_LAST_USER}))"
    r"|(?:%2F|%5C)(?:home|Users)(?:%2F|%5C)([\w.-]++)"
)
# Agents name a project's folder after its path, with dashes for slashes.
project_folders = matching(
    rf"{WORD_START}(?<!-)(?:--?(?:mnt-[a-z]-)?|-{{0,2}}[A-Za-z]--?)(?:home|Users)-"
    r"(?!(?:dir|directory|path|page|folder|url)(?![\w-]))([\w.~]++)"
)

"""Secrets that their place gives away: in a URL, a header or a known program's arguments."""

from collections.abc import Iterator

from postmortem_lsp.excerpts.secrets.rule import (
    Span,
    compiled,
    is_placeholder,
    looks_generated,
    matching,
)

# Each of the commands in `passwords_in_commands` holds one of these.
COMMAND_HINTS = (
    *(" -p", " -a ", " -w ", "pass", "auth", "securestring", "identified", "sudo -s"),
    *("secret set", "vault login", "net user", "add_user"),
)
_ARGUMENT = r"""(?:\\?"([^"\n]*?)(?:\\?"|(?m:$))|'([^'\n]*+)|([!#-&(-_a-~]++))"""
_SAME_COMMAND = r"\b(?:[^\n|;&]|(?<=\\)\n){0,300}?"
_URL_PIECE = r"[\w%+/=.~-]"


def _is_given(value: str) -> bool:
    return not is_placeholder(value)


# A password may hold `@`, `#` or `/` unescaped; a port followed by a path is no password.
url_passwords = matching(
    r"""(?::\\?/\\?/[^\s:/"'\[]{0,100}:(?!\d{1,5}[/?#,"'])"""
    r"""((?:[^\s@"]{1,256}+)(?:@[^\s@/"',]{0,64}+(?=@)){0,4})@"""
    r"|://([\w-]{20,256}+)@|\w:([^\s:]{1,100})@(?:tcp|unix)\()",
    _is_given,
)
webhooks = matching(
    r"(?:hooks\.slack\.com/(?:services|workflows|triggers)|discord(?:app)?\.com/api/webhooks"
    r"|/bot/v2/hook|webhook\.office\.com/webhookb2|hooks\.zapier\.com/hooks/catch)/([\w/@-]++)"
    r"|(?:/bot|(?<![\w.:-]))\d{8,12}:(AA[\w-]{20,}+)"
)
url_signatures = matching(
    rf"(?i:[?&;](?:[\w-]{{0,12}}signature|sig|sign|code|key)=)({_URL_PIECE}{{12,}}+)",
    looks_generated,
)
authorization = matching(
    r"""(?i:authorization[\\"'\]]{0,4} ?[:=,] ?[\\"']{0,4}(?:bearer|basic|token|bot|apikey"""
    r"|negotiate|ntlm)) +(?!(?i:token|header|auth[a-z]*)\b|\.)([\w+/=.~:|%-]{3,}+)"
)
bearer_tokens = matching(r"(?i:bearer)(?: |%20)([\w+/=.~|-]{8,}+)", looks_generated)
passwords_in_commands = matching(
    rf"(?:(?:mysql|mariadb)[a-z-]{{0,8}}{_SAME_COMMAND} -p"
    r"|sshpass(?: -[vP]\S{0,40})? -p ?"
    rf"|(?:(?:docker|podman|az|oc|registry) login|twine upload"
    rf"|mongo(?:sh|dump|restore|export|import)?){_SAME_COMMAND} -p[ =]?"
    rf"|(?:redis|valkey)-cli{_SAME_COMMAND} -a "
    rf"|\b(?:sqlcmd|bcp|unzip|zip){_SAME_COMMAND} -P ?"
    rf"|\b(?:7za?|unrar){_SAME_COMMAND} -p"
    rf"|ldap(?:search|add|modify){_SAME_COMMAND} -w "
    rf"|htpasswd -[a-zA-Z]{{0,4}}b[a-zA-Z]{{0,4}} \S{{1,200}} \S{{1,64}} "
    rf"|gh secret set{_SAME_COMMAND} (?:-b|--body)[ =]"
    r"|vault login (?![-\w]{1,20}=|-)|requirepass |(?:net user|ctl add_user) \S{1,64} (?!/)"
    r"""|(?:auth ?= ?|BasicAuth)\([^,()\n]{1,64}, ?(?=\\?["'])"""
    r"| -pass(?:in|out)? pass:"
    r"|ConvertTo-SecureString (?:-(?:String|AsPlainText|Force) ){0,3}"
    r"""|(?i:identified (?:with \w{1,40} )?by|(?:with|encrypted|login) password) (?=\\?["'])"""
    rf"){_ARGUMENT}"
    r"""|(?<![\w-])echo ["']?([^\s"'|]{1,200})["']? ?\| ?(?:sudo -S|chpasswd"""
    r"|[^\n|]{0,200}--password-stdin)",
    _is_given,
)
user_and_password = matching(
    rf"(?:curl\b(?:[^\n]|(?<=[\\`^])\n){{0,600}}?\s(?:-[a-zA-Z]{{0,4}}[uU] ?|--(?:proxy-)?user[ =])"
    rf"|(?:smbclient|lftp){_SAME_COMMAND} -[uU] ?|\bhttps? (?:\S{{1,200}} ){{0,4}}(?:-a|--auth) )"
    r"""(?:"[^\s:"]{0,100}:([^"\n]*+)|'[^\s:']{0,100}:([^'\n]*+)"""
    r"""|[^\s:%,]{0,100}[:%,]([^\s"'`]++))""",
    _is_given,
)

_COOKIE_HEADER = r"""(?:(?i:cookie)[\\"']{0,4}(?:: ?| ?= ?| )| -b )[\\"']{0,4}(?=[\w.-]{1,80}=)"""
_COOKIE = r"""(?:; ?)?([\w.-]{1,80})(?:=("[\w%+/=.:|-]++"|[^\s;"'\\]*+))?"""
_COOKIE_ATTRIBUTES = ("path", "domain", "expires", "max-age", "samesite")


def cookies(text: str) -> Iterator[Span]:
    position = 0
    while header := compiled(_COOKIE_HEADER).search(text, position):
        position = header.end()
        while cookie := compiled(_COOKIE).match(text, position):
            position = cookie.end()
            if cookie[2] and cookie[1].lower() not in _COOKIE_ATTRIBUTES and _is_given(cookie[2]):
                yield cookie.span(2)

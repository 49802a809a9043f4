"""Pieces that, repeated, would make a careless pattern take quadratic time."""

PIECES = (
    *("a", "a.", "a-", "a@", "a@a.", "@", " ", "\\", "/", '"', "aB3+", "\n", "\r", "`", "\u200d"),
    *("sk-", "sk-_", "hf_a", "hf_a-", "eyJ", "eyJ-", "://a:", "://", "?sig=", "?key=a", "\\na"),
    *("password", "password=", 'password="', "password: ", "token=a(", "key=a ", "key:", "密码"),
    *("token ", "pass>", "--token ", "cookie: a=", "bearer ", "authorization: basic "),
    *("curl ", "curl -u ", "mysql ", 'mysql -p"', "echo pass ", "/home/", "-home-", "\\home"),
    *("BEGIN PRIVATE KEY", "END PRIVATE KEY ", "\x1b[", "\x1b]", "\x1b[1;", "\x9d", "%2F"),
)

"""What shells, runtimes and package managers print when they fail, by cause."""

_SHELL = r"(?:(?:\S*/)?-?(?:(?:ba|da|z|k|a)?sh(?:\.exe)?|env)|\S+\.sh|\(eval\)|g?make(?:\[\d+\])?):"
# Not a line of source code quoted in a traceback, a warning or a diff.
_SAID = r"(?!\s+(?:raise|throw|print|assert|return|if|except|\d+ +\|) |\W*(?i:warn)|npm (?i:warn))"
_ANY = _SAID + ".*"

SHELL_FOUND_NO_COMMAND = (
    ("not found", _SHELL + r".*(?:: command not found$| command not found: \S+$)"),
    (": not found", _SHELL + r" (?:\d+: )?(?:\w+: )?[^\s/]+: not found$"),
    ("未找到命令", _SHELL + r".*未找到命令"),
    ("is not recognized as", r"\S+ ?: The term '.*' is not recognized as (?:a|the) name of"),
    ("is not recognized as", r"'.*' is not recognized as an internal or external command"),
    ("项识别为", r"\S+ ?: 无法将.*项识别为"),
    ("不是内部或外部命令", r"'.*' 不是内部或外部命令"),
    (": No such file", r"(?:(?:\S*/)?env|g?make(?:\[\d+\])?|xargs): [^\s/]+: No such file"),
)

COMMAND_NOT_FOUND = (
    *SHELL_FOUND_NO_COMMAND,
    ("ommand not found", r"\S.*: [Cc]ommand not found$"),
    ("CommandNotFoundException", r" *\+ .*CommandNotFoundException"),
    ("The term '", r"(?:\s*\| )?The term '.*' is not recognized"),
    ("不会被识别为", r".*术语.*不会被识别为"),
    ("failed to run command", r"\w+: failed to run command .*: No such file"),
    ("Failed to spawn", r"error: Failed to spawn: "),  # uv
    ("no such command", r"error: no such command: "),  # cargo
    ("executable file not found", r".*executable file not found in [$%]PATH"),
    ("could not determine exec", r"npm \S+ could not determine executable to run"),
    ('" not found', r'.*(?:ERR_PNPM\w+|error)\s+Command ".*" not found'),
    ("Could not execute", r"Could not execute because the specified command or file"),  # dotnet
    ("Python was not found", r"Python was not found; run without arguments"),
)

SANDBOX_DENIED = (("SEC_E_NO_CREDENTIALS", _ANY + "SEC_E_NO_CREDENTIALS"),)

DISK_FULL = (
    ("o space left on device", _ANY + r"[Nn]o space left on device"),
    ("quota exceeded", _ANY + r"[Dd]isk quota exceeded"),
    ("enough space on the disk", _ANY + r"not enough space on the disk"),
    ("设备上没有空间", _ANY + "设备上没有空间"),
    ("磁盘空间不足", _ANY + "磁盘空间不足"),
)

KILLED = (
    ("Killed", r"(?:\S+: (?:line \d+: )? *\d+ )?Killed(?:$|: 9|  )|.*: Killed signal terminated"),
    ("egmentation fault", r"(?:\S+: .*|Fatal Python error: )?[Ss]egmentation fault\b"),
    ("(core dumped)", r"\S.* \(core dumped\)"),
    ("heap out of memory", r"FATAL ERROR: .*heap out of memory"),
    ("段错误", r"(?:\S+: .*)?段错误"),
    ("已杀死", r"(?:\S+: .*)?已杀死"),
)

NOT_LOGGED_IN = (
    ("fatal: ", r"fatal: (?:Authentication failed|could not read (?:Username|Password))"),
    ("Permission denied (", r"\S+: Permission denied \((?:publickey|password)"),
    ("gh auth login", r".*(?:run|with): +gh auth login|You are not logged into any"),
    ("Bad credentials", r"(?:gh|HTTP 401): Bad credentials"),
    (" code E", r"npm \S+ code (?:E401|ENEEDAUTH)$"),
    ("ERR_PNPM_FETCH_401", r"\s*\[?ERR_PNPM_FETCH_401"),
    ("unauthorized: ", r"(?:.*: )?unauthorized: (?:authentication required|incorrect username)"),
    ("denied: requested access", r"(?:.*: )?denied: requested access to the resource"),
    ("no basic auth credentials", r".*no basic auth credentials$"),
)

SERVICE_DOWN = (
    ("Docker daemon", r"(?:\S+: )*Cannot connect to the Docker daemon"),
    ("error during connect", r"(?:\S+: )*error during connect: "),  # Docker on Windows
    ("P1001", r"(?:Error: )?P1001: Can't reach database server"),  # prisma
    ("ERROR 200", r"ERROR 200[23] \(HY000\): Can't connect to "),  # mysql
    ("connection to server", r"\w+: error: connection to server .* failed: (?!FATAL)"),  # psql
)

NETWORK_FAILURE = (
    *SERVICE_DOWN,
    ("curl: (", r"curl: \((?:[567]|18|28|35|5[1256]|60|92|97)\) "),
    ("fatal: unable to access", r"fatal: unable to access '(?!.*returned error: 4)\w+://"),
    ("ssh: ", r"ssh: (?:connect to host|Could not resolve hostname)"),
    ("ould not resolve ", _ANY + r"[Cc]ould not resolve (?:host|proxy|')"),
    ("unable to resolve host", r"wget: unable to resolve host"),
    ("Retrying (Retry(total=0", r" *WARNING: Retrying .* after connection broken by"),
    ("onnection ", _ANY + r"[Cc]onnection (?:refused|reset by peer|timed out)"),
    ("ECONN", _ANY + r"\bECONN(?:REFUSED|RESET)\b"),
    ("ENOTFOUND", _ANY + r"(?:getaddrinfo|code) ENOTFOUND"),
    ("EAI_AGAIN", _ANY + r"EAI_AGAIN"),
    ("ETIMEDOUT", _ANY + r"(?:connect|code|read) ETIMEDOUT"),
    ("Temporary failure ", _ANY + r"Temporary failure (?:in name resolution|resolving)"),
    (" not known", _ANY + r"(?:Name or service|servname provided, or) not known"),
    ("getaddrinfo failed", _ANY + r"getaddrinfo failed"),
    ("etwork is unreachable", _ANY + r"[Nn]etwork is unreachable"),
    ("dial tcp", _ANY + r"dial tcp[ :]"),
    ("Max retries exceeded", _ANY + r"Max retries exceeded with url"),
    ("error sending request", _ANY + r"error sending request for url"),
    ("Could not transfer", r"\[ERROR\] .*Could not transfer (?:artifact|metadata)"),
    ("spurious network error", r"warning: spurious network error \(1 tr"),
    (
        "ertificate",
        _ANY + r"(?:certificate verify failed|unable to (?:get local issuer|verify the first) cert"
        r"|self.signed certificate|certificate signed by unknown)",
    ),
    ("SSL connection", _ANY + r"(?:SSL connection could not be|Unable to establish SSL conn)"),
    ("the remote server", _ANY + r"Unable to connect to the remote server"),
    ("underlying connection", _ANY + r"The underlying connection was closed"),
    ("actively refused", _ANY + r"actively refused it"),
    ("No such host", _ANY + r"No such host is known"),
    (
        "连接",
        _ANY + r"(?:无法连接到远程服务器|基础连接已经关闭|拒绝连接|积极拒绝，无法连接|连接超时)",
    ),
    ("无法解析", _ANY + r"无法解析(?:主机|此远程名称)"),
)

DEPENDENCY_CONFLICT = (
    ("ERROR: ", r"ERROR: (?:No matching distribution|ResolutionImpossible|Cannot install )"),
    ("requires a different Python", r"ERROR: Package .* requires a different Python"),
    ("No solution found", r" *(?:×|error:) No solution found when resolving"),  # uv
    (" code E", r"npm \S+ code (?:ERESOLVE|ETARGET|E404|EBADENGINE)$"),
    ("ERR_PNPM_", r".{0,12}ERR_PNPM_(?:NO_MATCHING_V|PEER_DEP|OUTDATED_LOCK|FETCH_404)"),
    ("is not in th", r".* is not in (?:the npm|this) registry"),
    ("npm error 404", r"npm error 404 +The requested resource "),
    ("find any versions", r"error Couldn't find any versions for "),  # yarn
    ("error: ", r"error: (?:failed to select a version|no matching package)"),  # cargo
    ("version solving failed", r".*version solving failed"),  # poetry
    ("go: ", r"go: .*(?:no matching versions|unknown revision)"),
    ("error NU1", r".*error NU1(?:10[1-37]|605)"),
)

MISSING_DEPENDENCY = (
    ("No module named ", r"(?:E +)?(?:\S.*: )No module named '?[\w.-]+'?(?:;|$)"),
    (
        "Cannot find ",
        r"[# ]*(?:Exception during run: )?(?:\w*Error(?: \[\w+\])?: )?"
        r"Cannot find (?:module|package) '(?![./]|\w:|@/|~)",
    ),
    ("Failed to resolve import", r'.*[Ff]ailed to resolve import "(?![./]|@/|~)'),
    ("Can't resolve '", r"Module not found: .*Can't resolve '(?![./]|@/|~)"),
    ("no required module", r".*no required module provides package"),
    ("missing go.sum entry", r".*missing go\.sum entry"),
    ("shared object file", _ANY + r"cannot open shared object file"),
    ("cannot find -l", r"\S*ld(?:\.\w+)?: cannot find -l"),
    ("Could NOT find", r" *Could NOT find \w+"),  # cmake
    ("package configuration file", r" *Could not find a package configuration file"),
    ("Could not resolve ", r"(?:\[ERROR\] .*|> )Could not resolve (?:dependencies|all )"),
    ("could not be resolved", r"\[ERROR\] .*dependencies could not be resolved"),  # maven
    ("cannot load such file", r".*cannot load such file -- \w"),
)

PORT_IN_USE = (
    ("ddress already in use", _ANY + r"[Aa]ddress already in use"),
    ("EADDRINUSE", _ANY + r"EADDRINUSE"),
    (" already ", _ANY + r"[Pp]ort (?:\d+ )?(?:is|was) already (?:allocated|in use)"),
    ("each socket address", _ANY + r"one usage of each socket address"),
    ("地址", _ANY + r"(?:地址已在使用|每个套接字地址)"),
)

GIT_CONFLICT = (
    ("CONFLICT (", r"CONFLICT \([\w/ ]+\): "),
    ("rejected]", r" *! \[rejected\] "),
    ("would be overwritten", r"error: .* would be overwritten by "),
    ("Automatic merge failed", r"Automatic merge failed; fix conflicts"),
    ("unmerged files", r"error: .* because you have unmerged files"),
    (
        "error: ",
        r"error: (?:could not apply \w+\.\.\.|patch failed: |cannot \w+.*unstaged changes)",
    ),
    ("fatal: ", r"fatal: (?:Not possible to fast-forward|Need to specify how to reconcile)"),
    ("冲突（", r"冲突（.*）："),
)

TIMEOUT = (
    ("Timeout", r"(?:subprocess\.TimeoutExpired|(?:asyncio\.\S*)?TimeoutError)\b|\++ Timeout \++$"),
)

SHELL_SYNTAX = (
    ("yntax error", _SHELL + r".* [Ss]yntax error(?: near unexpected|: )"),
    ("unexpected EOF", _SHELL + r".* unexpected EOF while looking for"),
    ("ad substitution", _SHELL + r".*[Bb]ad substitution"),
    ("parse error", _SHELL + r".* parse error"),
    (": unmatched ", _SHELL + r"\d+: unmatched "),
    ("语法错误", _SHELL + r".*语法错误"),
    ("ParserError", r"ParserError: ?| *\+ CategoryInfo +: ParserError"),
)

COMMAND_SYNTAX = (
    *SHELL_SYNTAX,
    (
        " option",
        r"(?:\S+: )+(?i:invalid|unrecognized|unknown|illegal|bad|no such) option\b"
        r"|\S+: option .*(?:is unknown|requires an argument)|(?i:unknown|no such) option\b",
    ),
    ("sage: ", r"(?:ERROR: )?[Uu]sage: \S"),
    ("--help' for ", r"(?:\w+: )?(?:Try|Run|See) '.*--help' for "),
    ("error: ", r"(?:\S+: )?error: (?:unrecognized argument|unexpected argument|unknown switch)"),
    ("fatal: unrecognized", r"fatal: unrecognized argument"),
    ("nknown ", r"(?:\S+: )?[Uu]nknown (?:(?:shorthand )?flag|command|predicate|primary)\b"),
    ("flag provided but", r"flag provided but not defined"),
    ("is not a git command", r"git: '.*' is not a git command"),
    ("issing script", r".{0,30}[Mm]issing script: "),
    ("' not found in ", r"Task '.*' not found in (?:root )?project"),  # gradle
    ("package ID spec", r"error: package ID specification .* did not match"),  # cargo
    ("No rule to make", r"\w*make: \*\*\* No rule to make target .[\w-]+.\.  Stop"),
    ("Unmatched ", r"\w+: Unmatched "),
    ("sed: -e ", r"sed: -e (?:expression|表达式)"),
    ("regex parse error", r"(?:rg: )?regex parse error"),
    ("parameter ", r".*(?:A (?:positional )?parameter cannot be found|Cannot bind parameter)"),
    ("ParameterBindingException", r" .*ParameterBindingException"),
    ("syntax of the command", r"The syntax of the command is incorrect"),
    ("选项", r"\S+[:：] ?(?:无效的?|不适用的|无法识别的|未识别的)选项"),
    ("找不到", r".*找不到(?:与参数名称|接受实际参数)"),
    ("命令语法不正确", r"命令语法不正确"),
)

PERMISSION_DENIED = (
    ("ermission denied", _ANY + r"[Pp]ermission denied"),
    ("peration not permitted", _ANY + r"[Oo]peration not permitted"),
    ("ead-only file system", _ANY + r"[Rr]ead-only file system"),
    (" is denied", _ANY + r"Access (?:to the path .* )?is denied"),
    ("UnauthorizedAccess", _ANY + r"UnauthorizedAccess"),
    ("scripts is disabled", _ANY + r"running scripts is disabled"),
    ("sudo: a ", r"sudo: a (?:password|terminal) is required"),
    ("权限不够", _ANY + "权限不够"),
    ("不允许的操作", _ANY + "不允许的操作"),
    ("拒绝", _ANY + r"(?:拒绝访问|访问被拒绝)"),
    ("禁止运行脚本", _ANY + "禁止运行脚本"),
)

FILE_NOT_FOUND = (
    ("o such file or directory", _ANY + r"[Nn]o such file"),
    ("FileNotFoundError", r"FileNotFoundError: "),
    (": can't cd", _SHELL + r".* can't cd to "),
    (": No such file", _SHELL + r".* cannot open .*: No such file"),
    (": not found", _SHELL + r" \d+: \S*/\S+: not found$"),
    ("no matches found", _SHELL + r"\d*:? no matches found"),
    ("or directory not found", r"ERROR: file or directory not found"),  # pytest
    ("Cannot find module '", r"Error(?: \[\w+\])?: Cannot find module '"),
    ("annot find ", _ANY + r"(?:Cannot find path '|system cannot find the (?:file|path))"),
    ("Could not find ", _ANY + r"Could not find (?:a part of the path|file) '"),
    ("did not match any file", r"(?:fatal|error): pathspec "),
    ("does not exist", r"fatal: path '.*' does not exist|MSBUILD : error MSB1009"),
    ("error: ", r"error: (?:File not found: |No `pyproject\.toml` found)"),  # uv
    ("No test files found", r"Error: No test files found"),  # mocha
    ("No files matching", r"No files matching the pattern "),  # eslint
    ("no makefile found", r"\w*make: \*\*\* No targets specified"),
    ("could not find `Cargo", r"error: could not find `Cargo\.toml`"),
    ("没有那个文件或目录", _ANY + "没有那个文件或目录"),
    ("找不到", _ANY + r"找不到(?:路径|指定的(?:文件|路径))"),
)

UNCAUGHT = (
    ("Node.js v", r"Node\.js v\d+\.\d+\.\d+$"),
    ("panic", r"panic: |thread 'main' (?:\(\d+\) )?panicked at "),
    ("[running]:", r"goroutine \d+ \[running\]:$"),
    ("Exception in thread", r'Exception in thread "main" '),
    ("Unhandled exception", r"Unhandled exception\. "),
    ("Fatal error: ", r"(?:PHP )?Fatal error: +Uncaught "),
)

PROGRAM_CRASHED = (
    ("Traceback (most", r"[ +]*(?:Exception Group )?Traceback \(most recent call last\):$"),
    ("Error: ", r"(?:Syntax|Indentation|Tab|Type|Reference|Range)Error: "),
    ("Sanitizer: ", r"==\d+==ERROR: \w+Sanitizer: "),
    *UNCAUGHT,
)

# Roots come before the symptoms that they bring about.
CAUSES = (
    ("sandbox-denied", SANDBOX_DENIED),
    ("disk-full", DISK_FULL),
    ("killed-by-signal", KILLED),
    ("not-logged-in", NOT_LOGGED_IN),
    ("port-in-use", PORT_IN_USE),
    ("command-not-found", COMMAND_NOT_FOUND),
    ("network-failure", NETWORK_FAILURE),
    ("dependency-conflict", DEPENDENCY_CONFLICT),
    ("missing-dependency", MISSING_DEPENDENCY),
    ("git-conflict", GIT_CONFLICT),
    ("timeout", TIMEOUT),
    ("permission-denied", PERMISSION_DENIED),
    ("file-not-found", FILE_NOT_FOUND),
    ("command-syntax", COMMAND_SYNTAX),
    ("program-crashed", PROGRAM_CRASHED),
)

# These end a run in failure, whether or not its output shows why.
GAVE_UP = (
    ("failed to ", r"(?:ERROR: |target \S+: )?failed to (?:solve|build): "),  # docker
    ("failed to push", r"error: failed to push some refs"),
)

# Printed only by a program that is giving up.
FATAL = (
    *GAVE_UP,
    *SHELL_FOUND_NO_COMMAND,
    *SHELL_SYNTAX,
    *UNCAUGHT,
    *SERVICE_DOWN,
    ("sh: ", _SHELL + r" (?:line )?\d+: \S+: (?:Permission denied|No such file or directory)$"),
    ("error: ", r"(?:\S+: (?:fatal )?)?error: \S"),
    ("Oops! Something", r"Oops! Something went wrong"),  # eslint
    ("No files matching", r"No files matching the pattern "),
    ("npm registry", r"\S+ is not in the npm registry"),  # pnpm
    (": No module named ", r"\S*python[\d.]*(?:\.exe)?: No module named "),
    (": can't open file ", r"\S*python[\d.]*(?:\.exe)?: can't open file "),
    ("ERROR: ", r"ERROR: (?:No matching dist|ResolutionImp|Could not (?:install|open req))"),
    ("ERROR: file or", r"ERROR: file or directory not found: "),
    ("No solution found", r" *(?:×|error:) No solution found when resolving"),
    ("npm ", r"npm (?:error|ERR!) (?:code E|A complete log|Missing script)"),
    ("ERR_PNPM_", r"\s*\[?ERR_PNPM_\w+"),
    ("curl: (", r"curl: \((?!23)\d+\) "),
    ("fatal: ", r"fatal: (?:unable to access|Authentication failed|[Cc]ould not read )"),
    ("Automatic merge failed", r"Automatic merge failed; fix conflicts"),
)

CMDLET_COMPLAINTS = (
    ("CategoryInfo", r" *\+ CategoryInfo +: "),
    ("-", r"(?:Get|Set|Select|Test|Resolve)-[A-Z]\w+ ?:(?: |$)"),
    ("is not recognized as", r".*The term '"),
)

COMPLAINTS = (
    *CMDLET_COMPLAINTS,
    (": ", r"(?!g?make)" + _SHELL + r" ?\S"),
    ("--help' for ", r"Try '.*--help' for "),
    (
        ": ",
        r"(?:\S*/)?(?:[ef]?grep|rg|find|fd|ls|cat|head|tail|sed|g?awk|diff|cmp|test|\[|stat|wc|cd"
        r"|xargs|sort|cut|jq|git|pgrep|ps|readlink|fatal|error|[Uu]sage): \S",
    ),
    ("：", r"(?:[a-z]+|致命错误|错误|用法)："),
    ("regex parse error", r"regex parse error"),
    ("FINDSTR: ", r"FINDSTR: "),
    ("The system cannot", r"The system cannot find the "),
    ("系统找不到", r"系统找不到"),
    *SHELL_FOUND_NO_COMMAND,
)

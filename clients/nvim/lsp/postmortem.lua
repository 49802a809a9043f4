local COPY = "postmortem.copy"
-- What a row, the sign column and line numbers need besides the row's subject.
local OTHER_COLUMNS = 62

---@type vim.lsp.Config
return {
  cmd = { "postmortem", "lsp" },
  filetypes = { "jsonl" },
  -- Logs lie outside the project, and their tracebacks point into it.
  root_dir = function(_, use)
    if require("postmortem.server").is_installed() then
      use(vim.fn.getcwd())
    end
  end,
  init_options = { clipboardCommand = COPY, timelines = true, turnEndedNotification = true },
  before_init = function(params)
    local width = math.min(math.max(vim.o.columns - OTHER_COLUMNS, 28), 100)
    params.initializationOptions =
      vim.tbl_extend("keep", params.initializationOptions, { subjectWidth = width })
  end,
  on_attach = function(_, buffer)
    require("postmortem.actions").show_lenses(buffer)
  end,
  commands = {
    [COPY] = function(command, context)
      require("postmortem.actions").copy(context.client_id, command.arguments[1])
    end,
  },
  handlers = {
    ["workspace/textDocumentContent/refresh"] = function(_, params, context)
      require("postmortem.timeline").refresh(context.client_id, params.uri)
      return vim.NIL
    end,
    ["window/showMessageRequest"] = function(_, params)
      return require("postmortem.question").ask(params)
    end,
    ["$/progress"] = function(failure, params, context)
      vim.lsp.handlers["$/progress"](failure, params, context)
      require("postmortem.progress").show(params.value)
    end,
    ["postmortem/turnEnded"] = function(_, params)
      local level = params.failed and vim.log.levels.WARN or vim.log.levels.INFO
      require("postmortem.messages").in_passing(params.message, level)
    end,
  },
}

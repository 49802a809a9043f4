--- Starting the language server, and asking it things.
local messages = require("postmortem.messages")

local M = {}

M.INSTALL = "install the Python package postmortem-lsp, or set `cmd`: see :help postmortem-server"

local POLL_MS = 10

function M.is_installed()
  local cmd = vim.lsp.config.postmortem.cmd
  return type(cmd) == "function" or vim.fn.executable(cmd[1]) == 1
end

local function when_ready(id, use, fail)
  local client = vim.lsp.get_client_by_id(id)
  if not client or client:is_stopped() then
    fail("the server did not start: see :checkhealth postmortem")
  elseif client.initialized then
    use(client)
  else
    vim.defer_fn(function()
      when_ready(id, use, fail)
    end, POLL_MS)
  end
end

--- Calls `use(result, client)`, or else `fail(message)`. The server is started if need be.
function M.request(method, params, use, fail)
  fail = fail or messages.error
  if not M.is_installed() then
    return fail("the server was not found; " .. M.INSTALL)
  end
  local config = vim.tbl_extend("force", vim.lsp.config.postmortem, { root_dir = vim.fn.getcwd() })
  when_ready(vim.lsp.start(config, { attach = false }) or -1, function(client)
    client:request(method, params, function(failure, result)
      if failure then
        fail(failure.message)
      else
        use(result, client)
      end
    end)
  end, fail)
end

return M

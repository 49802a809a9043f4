--- `:checkhealth postmortem`.
local server = require("postmortem.server")

local M = {}

local WAIT_MS = 10000

local function check_server()
  if not server.is_installed() then
    return vim.health.error("The server was not found", server.INSTALL)
  end
  local client, failure
  local query = { uri = "postmortem:///health.timeline" }
  server.request("workspace/textDocumentContent", query, function(_, answering)
    client = answering
  end, function(message)
    failure = message
  end)
  vim.wait(WAIT_MS, function()
    return client ~= nil or failure ~= nil
  end)
  if client then
    vim.health.ok(("The server answers: %s %s"):format(client.server_info.name, client.server_info.version))
  else
    vim.health.error("The server does not answer", "Its errors are in " .. vim.lsp.log.get_filename())
  end
end

function M.check()
  vim.health.start("postmortem")
  if vim.fn.has("nvim-0.11") == 0 then
    return vim.health.error("Neovim 0.11 or later is needed")
  end
  check_server()
  if vim.fn.has("clipboard") == 1 then
    vim.health.ok("Actions copy to the clipboard and to the unnamed register")
  else
    vim.health.warn("Without a clipboard, actions copy only to the unnamed register", ":help clipboard")
  end
end

return M

--- The server's long work, which Neovim by itself neither shows nor can cancel.
local messages = require("postmortem.messages")

local M = {}

local shown = ""

function M.show(value)
  local text = ""
  if value.kind ~= "end" then
    text = ("%s (:Postmortem stop)  %s"):format(value.title, value.message or "")
  end
  if text ~= shown and vim.fn.mode() == "n" then
    vim.api.nvim_echo({ { messages.fitted(text) } }, false, {})
    shown = text
  end
end

function M.stop()
  local is_busy = false
  for _, client in ipairs(vim.lsp.get_clients({ name = "postmortem" })) do
    for token in pairs(client.progress.pending) do
      client:notify("window/workDoneProgress/cancel", { token = token })
      is_busy = true
    end
  end
  if not is_busy then
    messages.error("there is nothing to stop")
  end
end

return M

--- The actions on a turn: their lenses, and copying their text.
local messages = require("postmortem.messages")

local M = {}

function M.copy(client_id, id)
  local client = assert(vim.lsp.get_client_by_id(client_id))
  client:request("postmortem/actionText", { id = id }, function(failure, result)
    if failure then
      return messages.error(failure.message)
    end
    vim.fn.setreg('"', result.text)
    if vim.fn.has("clipboard") == 1 then
      vim.fn.setreg("+", result.text)
    end
    messages.in_passing(result.message, vim.log.levels.INFO)
  end)
end

function M.show_lenses(buffer)
  if vim.lsp.codelens.enable then
    return vim.lsp.codelens.enable(true, { bufnr = buffer })
  end
  -- Neovim 0.11 fetches lenses only when it is told to.
  vim.api.nvim_create_autocmd("DiagnosticChanged", {
    group = vim.api.nvim_create_augroup("postmortem.lenses." .. buffer, {}),
    buffer = buffer,
    callback = function()
      vim.lsp.codelens.refresh({ bufnr = buffer })
    end,
  })
end

return M

local M = {}

function M.error(message)
  vim.notify("postmortem: " .. message, vim.log.levels.WARN, { title = "postmortem" })
end

--- Cut to one screen line, since a longer message stops the user with a "Press ENTER" prompt.
function M.fitted(message)
  local room = vim.v.echospace
  if #vim.api.nvim_list_uis() > 0 and vim.fn.strdisplaywidth(message) > room then
    return vim.fn.matchstr(message, ("^.*\\%%<%dv"):format(room)) .. "…"
  end
  return message
end

function M.in_passing(message, level)
  vim.notify(M.fitted(message), level, { title = "postmortem" })
end

return M

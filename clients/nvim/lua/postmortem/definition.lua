--- Going to a definition without the quickfix list, which opens each timeline in a new split.
local M = {}

local function label(item)
  if vim.startswith(item.filename, "postmortem:") then
    return item.text
  end
  return ("%s:%d  %s"):format(vim.fn.fnamemodify(item.filename, ":."), item.lnum, vim.trim(item.text))
end

local function jump(item)
  if item then
    vim.lsp.util.show_document(item.user_data, "utf-8", { focus = true })
  end
end

function M.go()
  vim.lsp.buf.definition({
    on_list = function(list)
      if #list.items == 1 then
        jump(list.items[1])
      else
        vim.ui.select(list.items, { prompt = "Go to", format_item = label }, jump)
      end
    end,
  })
end

return M

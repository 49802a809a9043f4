--- The server's questions, in a window of their own. Neovim's prompt would block the screen, and
--- with it the scrolling of the document that the question is about.
local M = {}

local HINT = "<CR> choose   q dismiss   CTRL-D, CTRL-U scroll the window above"

--- A question that comes while the user works elsewhere must not take their keys.
local function is_expected()
  local is_ours = vim.bo.filetype == "postmortem" or vim.fn.expand("%:t") == "recovery.md"
  return is_ours and vim.fn.mode() == "n"
end

local function open(lines)
  local buffer = vim.api.nvim_create_buf(false, true)
  vim.api.nvim_buf_set_lines(buffer, 0, -1, true, lines)
  vim.bo[buffer].bufhidden = "wipe"
  vim.bo[buffer].modifiable = false
  vim.bo[buffer].filetype = "postmortem-question"
  local window = vim.api.nvim_open_win(buffer, is_expected(), { split = "below", win = -1 })
  local options = vim.wo[window][0]
  options.wrap, options.linebreak, options.cursorline = true, true, true
  options.number, options.relativenumber, options.foldenable = false, false, false
  options.statusline = HINT
  vim.api.nvim_win_set_height(window, vim.api.nvim_win_text_height(window, {}).all)
  return buffer
end

--- Runs in the coroutine of a `window/showMessageRequest`, and gives its answer.
function M.ask(params)
  local asking, above, choice = coroutine.running(), vim.api.nvim_get_current_win(), nil
  local lines = { params.message }
  for _, action in ipairs(params.actions) do
    table.insert(lines, "  [" .. action.title .. "]")
  end
  local buffer = open(lines)
  local function map(key, act)
    vim.keymap.set("n", key, act, { buffer = buffer, nowait = true })
  end
  local function close()
    vim.api.nvim_buf_delete(buffer, {})
  end
  map("q", close)
  map("<CR>", function()
    choice = params.actions[vim.fn.line(".") - 1]
    if choice then
      close()
    end
  end)
  for _, key in ipairs({ "<C-d>", "<C-u>" }) do
    map(key, function()
      vim.fn.win_execute(above, "normal! " .. vim.keycode(key))
    end)
  end
  vim.api.nvim_create_autocmd("BufWipeout", {
    buffer = buffer,
    callback = vim.schedule_wrap(function()
      coroutine.resume(asking)
    end),
  })
  coroutine.yield()
  return choice or vim.NIL
end

return M

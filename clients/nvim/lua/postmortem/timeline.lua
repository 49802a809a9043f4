--- Buffers whose text comes from the server.
local server = require("postmortem.server")

local M = {}

local CONTENT = "workspace/textDocumentContent"
-- A jump needs the text to be there when loading returns. A slower log fills in later.
local WAIT_MS = 2000

--- With escapes in upper case like the server's, so that one timeline has one buffer.
function M.uri_of(path)
  local file = vim.uri_from_fname(vim.fs.abspath(path)):gsub("/$", ""):gsub("%%%x%x", string.upper)
  return "postmortem" .. file:sub(#"file" + 1) .. ".timeline"
end

function M.open(uri)
  local buffer = vim.fn.bufadd(uri)
  vim.bo[buffer].buflisted = true
  vim.cmd.buffer(buffer)
end

--- Puts the timeline in place of a compressed log's buffer, which stays empty and unwritable.
function M.redirect(buffer)
  local uri = M.uri_of(vim.api.nvim_buf_get_name(buffer))
  vim.bo[buffer].buftype = "nofile"
  vim.bo[buffer].bufhidden = "wipe"
  vim.bo[buffer].modifiable = false
  vim.api.nvim_create_autocmd("BufWinEnter", {
    buffer = buffer,
    callback = vim.schedule_wrap(function()
      for _, window in ipairs(vim.fn.win_findbuf(buffer)) do
        vim.api.nvim_win_call(window, function()
          vim.cmd("keepalt keepjumps buffer " .. vim.fn.bufadd(uri))
          vim.bo.buflisted = true
        end)
      end
    end),
  })
end

--- Replaces only the lines that differ, so that the cursor, marks and folds stay where they are.
local function fill(buffer, text)
  local old = vim.api.nvim_buf_get_lines(buffer, 0, -1, true)
  local new = vim.split(text:gsub("\n$", ""), "\n", { plain = true })
  local function hunks()
    local options = { result_type = "indices" }
    return (vim.text.diff or vim.diff)(table.concat(old, "\n") .. "\n", text, options)
  end
  vim.bo[buffer].modifiable = true
  for _, hunk in ipairs(vim.fn.reverse(hunks())) do
    local old_start, old_count, new_start, new_count = unpack(hunk)
    local first = old_count == 0 and old_start or old_start - 1
    local lines = vim.list_slice(new, new_start, new_start + new_count - 1)
    vim.api.nvim_buf_set_lines(buffer, first, first + old_count, true, lines)
  end
  vim.bo[buffer].modifiable = false
  vim.bo[buffer].modified = false
end

local function go_to_last_turn(buffer)
  for _, window in ipairs(vim.fn.win_findbuf(buffer)) do
    vim.api.nvim_win_call(window, function()
      vim.fn.cursor(vim.fn.line("$"), 1)
      vim.cmd("normal! zb")
      vim.fn.search([[\%(\%^\|^\n\)\zs\S]], "bcW")
    end)
  end
end

function M.load(buffer)
  local uri, is_done = vim.api.nvim_buf_get_name(buffer), false
  local is_new = vim.b[buffer].postmortem_loaded == nil
  vim.b[buffer].postmortem_loaded = true
  vim.bo[buffer].buftype = "nofile"
  vim.bo[buffer].swapfile = false
  vim.bo[buffer].modeline = false
  vim.bo[buffer].undolevels = -1
  vim.bo[buffer].modifiable = false
  vim.bo[buffer].filetype = "postmortem"

  local function show(text)
    is_done = true
    if vim.api.nvim_buf_is_loaded(buffer) then
      fill(buffer, text)
      return true
    end
  end
  server.request(CONTENT, { uri = uri }, function(result, client)
    -- Attaching any earlier would put the diagnostics on an empty buffer.
    if show(result.text) then
      vim.lsp.buf_attach_client(buffer, client.id)
      if is_new and vim.endswith(uri, ".timeline") then
        go_to_last_turn(buffer)
      end
    end
  end, function(message)
    show("postmortem: " .. message .. "\n")
  end)
  vim.wait(WAIT_MS, function()
    return is_done
  end, 5)
end

--- A window whose cursor is on the last line follows the log as it grows.
function M.refresh(client_id, uri)
  local client = assert(vim.lsp.get_client_by_id(client_id))
  local buffer = vim.iter(pairs(client.attached_buffers)):find(function(attached)
    return vim.api.nvim_buf_is_valid(attached) and vim.api.nvim_buf_get_name(attached) == uri
  end)
  client:request(CONTENT, { uri = uri }, function(failure, result)
    if failure or not buffer or not vim.api.nvim_buf_is_loaded(buffer) then
      return
    end
    local following = vim.tbl_filter(function(window)
      return vim.api.nvim_win_get_cursor(window)[1] == vim.api.nvim_buf_line_count(buffer)
    end, vim.fn.win_findbuf(buffer))
    fill(buffer, result.text)
    for _, window in ipairs(following) do
      vim.api.nvim_win_set_cursor(window, { vim.api.nvim_buf_line_count(buffer), 0 })
    end
  end, buffer)
end

function M.toggle_problems()
  local name = vim.api.nvim_buf_get_name(0)
  local uri = vim.bo.filetype == "postmortem" and name or M.uri_of(name)
  local whole, count = uri:gsub("%.problems%.timeline$", ".timeline")
  M.open(count > 0 and whole or (uri:gsub("%.timeline$", ".problems.timeline")))
end

return M

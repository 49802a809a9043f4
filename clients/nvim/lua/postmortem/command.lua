--- `:Postmortem`.
local messages = require("postmortem.messages")
local sessions = require("postmortem.sessions")
local timeline = require("postmortem.timeline")

local M = {}

local function shows_a_log()
  local name = vim.api.nvim_buf_get_name(0)
  return vim.endswith(name, ".timeline") or (name ~= "" and vim.bo.buftype == "")
end

local SUBCOMMANDS = {
  sessions = function()
    sessions.pick(false)
  end,
  all = function()
    sessions.pick(true)
  end,
  stop = require("postmortem.progress").stop,
  problems = function()
    if not shows_a_log() then
      return messages.error("this buffer is neither a log nor a timeline")
    end
    timeline.toggle_problems()
  end,
}

function M.run(argument)
  if argument == "" then
    sessions.open_last()
  elseif SUBCOMMANDS[argument] then
    SUBCOMMANDS[argument]()
  else
    local path = vim.uv.fs_stat(argument) and argument or vim.fn.expandcmd(argument)
    timeline.open(timeline.uri_of(path))
  end
end

function M.complete(start)
  local names = vim.tbl_filter(function(name)
    return vim.startswith(name, start)
  end, vim.fn.sort(vim.tbl_keys(SUBCOMMANDS)))
  return vim.list_extend(names, vim.fn.getcompletion(start, "file"))
end

return M

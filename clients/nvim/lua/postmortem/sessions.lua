--- Opening the last session, or one that the user picks.
local messages = require("postmortem.messages")
local server = require("postmortem.server")
local timeline = require("postmortem.timeline")

local M = {}

function M.open_last()
  server.request("postmortem/lastSession", { directory = vim.fn.getcwd() }, function(session)
    timeline.open(session.uri)
  end)
end

local function label(session, everywhere)
  local parts = {
    (session.failed and "✗ " or "  ") .. vim.fn.strftime("%m-%d %H:%M", math.floor(session.time / 1000)),
    everywhere and session.project or "",
    ("  "):rep(session.depth) .. (session.title ~= "" and session.title or session.id),
    "(" .. (type(session.cause) == "string" and session.cause or session.outcome) .. ")",
  }
  return vim.iter(parts):filter(function(part)
    return part ~= ""
  end):join("  ")
end

function M.pick(everywhere)
  local query = { directory = vim.fn.getcwd(), everywhere = everywhere }
  server.request("postmortem/sessions", query, function(sessions)
    if #sessions == 0 then
      return messages.error(everywhere and "no session was found" or "no session ran here; try :Postmortem all")
    end
    vim.ui.select(sessions, {
      prompt = "Sessions",
      format_item = function(session)
        return label(session, everywhere)
      end,
    }, function(session)
      if session then
        timeline.open(session.uri)
      end
    end)
  end)
end

return M
